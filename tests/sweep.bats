#!/usr/bin/env bats
# Shards and sweeps. examples/sweep/prove-slurm does the same for Slurm.
load helpers
load cell_helpers
load make_helpers

HERE=$ROOT/examples/sweep
DESIGNS=("$ROOT"/examples/designs/{uart,fifo}.def.gz)

sweep() {
    "$HERE/sweep" "$@"
}

under_make() {
    make -j2 -f "$HERE/sweep.mk" JOBS="$1"
}

without_history() {
    rec2json | jq -c 'select(.type | test("header|history|end") | not)'
}

@test "shards: those of designs join to the whole" {
    layout2frag -q --lef "$DEMO.lef" --split 4 "${DESIGNS[@]}" >frags
    { recshard --part 1 --of 2 <frags && recshard --name 'fi*' <frags; } | recjoin | without_history |
        cmp - <(without_history <frags)
    fails_with 1 "would be empty" recshard --part 3 --of 3 <frags
    fails_with 2 "K at most N" recshard --part 3 --of 2 <frags
}

@test "shards: cells that are hardened one by one give the library that all at once give" {
    toy_library
    morph --copies 7 <imgs | nntrain -q --arch template -o model
    advgen -q -m model --seed 3 --queries 300 <imgs | drcfilter -q | cell2lib -q --gds whole.gds
    "$HERE/harden-jobs" imgs model 3 --queries 300 >list
    under_make list
    sweep join list | recjoin | cell2lib -q --gds joined.gds
    cmp whole.gds joined.gds
    run -1 cmp whole.gds toy.gds
}

@test "shards: recjoin keeps a library that differs" {
    toy_library
    lib2cell -q --rules "$DEMO.rules" --lef "$DEMO.lef" >other
    [[ $(cat imgs imgs other | recjoin | records library .type | wc -l) == 2 ]]
}

@test "sweep: the same bytes under make, under parallel, and after a kill" {
    "$HERE/attack-jobs" "$DEMO".{lef,lib} 4 '0 1' "${DESIGNS[0]}" >made
    # Once, this job kills its whole process group when half of its result is written.
    echo "$(head -n 1 made) | { head -c 9999; if rmdir trap; then kill -KILL 0; fi; cat; }" >>made
    cp made spread && cp made killed
    under_make made
    sweep numbers spread | parallel "$HERE/sweep" run spread
    mkdir trap
    run ! setsid --wait make -f "$HERE/sweep.mk" JOBS=killed
    [[ ! -d trap && $(sweep numbers killed) == 3 ]]
    fails_with 1 "1 jobs have no result" sweep join killed
    under_make killed
    sweep join made >expected
    sweep join spread | cmp - expected
    sweep join killed | cmp - expected
    [[ $(evalccr -q --json <expected | wc -l) == 3 ]]
}

@test "sweep: only a job whose line or input has changed runs again, and a failure leaves nothing" {
    echo 1 >"a b" && echo 2 >c
    printf '%s\n' 'cat "a b"' '' '# comment' $'cat <c\r' >list
    under_make list
    echo 3 >"a b"
    echo 'echo half; false | cat' >>list
    [[ $(sweep numbers list) == $'1\n5' ]]
    fails_with 1 "line 5 failed" sweep run list 5
    sed -i 5d list
    under_make list
    [[ $(sweep join list) == $'3\n2' && $(find list.results -type f | wc -l) == 3 ]]
}
