#!/usr/bin/env bats
# No experiment, report or sweep returns a result that a changed input, option or program outdates.
load helpers

# usage: notices COMMAND FILE
# The fingerprint of the command must follow the file's contents, and not its age.
notices() {
    local before
    before=$("$ROOT/examples/fingerprint" lines <<<"$1")
    touch -d 2001-01-01 "$2"
    [[ $("$ROOT/examples/fingerprint" lines <<<"$1") == "$before" ]]
    echo '# more' >>"$2"
    [[ $("$ROOT/examples/fingerprint" lines <<<"$1") != "$before" ]] || { echo "missed $2 in: $1" && false; }
}

# Stand-ins for the programs, which pass on stdin and their last argument's contents, and keep a log.
fake_programs() {
    mkdir -p bin && touch log
    cat >bin/lib2cell <<'END'
#!/bin/sh
echo "${0##*/}" >>"$LOG"
for last; do
    [ "$before" != -o ] && [ "$before" != --gds ] || exec >"$last"
    before=$last
done
if [ "${0##*/}" = lib2cell ]; then cat "$last"; else cat; fi
END
    chmod +x bin/lib2cell
    for name in rasterize morph nntrain advgen drcfilter cell2lib nnscore evalgate; do cp bin/lib2cell bin/$name; done
    export PATH=$PWD/bin:$PATH LOG=$PWD/log
}

@test "fingerprint: a file counts however the command names it" {
    mkdir folder && touch 'a!b (1).def' a.tar x=y.def n1.def folder/p.png part.txt
    echo 'include_file ( "../part.txt" ) ;' >folder/cells.lib
    export PLACE=folder
    while read -r file command; do notices "$command" "$file"; done <<'END'
a.tar cat 'a.tar!inner!.def'
x=y.def cat --lef=x=y.def
n1.def cat -mn1.def
n1.def cat n*.def
n1.def cat <n{1,2}.def|cat
n1.def for n in 1 2; do cat "n$n.def"; done
n1.def sh -c 'cat n1.def'
folder/p.png cat "$PLACE"/p.png
folder/p.png cd folder && cat p.png
part.txt cat folder/cells.lib
END
    notices "cat 'a!b (1).def'" 'a!b (1).def'
    # shellcheck disable=SC2016
    fails_with 1 "command substitution" "$ROOT/examples/fingerprint" lines <<<'cat $(cat list)'
}

@test "fingerprint: a program counts, also where a script calls it" {
    fake_programs
    printf '#!/bin/sh\nmorph | advgen\n' >mine
    notices 'true | advgen' bin/advgen
    notices './mine' bin/advgen
}

@test "sweep: a job whose input changes under it leaves no result" {
    echo 1 >input && echo 'cat input; echo 2 >>input' >list
    fails_with 1 "changed while it ran" "$ROOT/examples/sweep/sweep" run list 1
    [[ -z $(ls list.results) ]]
}

@test "experiments: another library, setting or program makes again just what depends on it" {
    fake_programs
    score() {
        : >log
        make -sf "$ROOT/examples/captive/experiments.mk" "$@" recognet.grow.metal1.1.score
        echo "$(<recognet.grow.metal1.1.score)" "$(grep -xE 'nntrain|advgen|evalgate' log | xargs)"
    }
    echo '{"accuracy":1}' >stock.gds && echo '{"accuracy":2}' >'my! cells.gds'
    [[ $(score GDS=stock.gds) == '1 nntrain advgen evalgate' ]]
    [[ $(score GDS=stock.gds) == '1 ' ]]
    [[ $(score GDS=stock.gds COPIES=9) == '1 evalgate' ]]
    [[ $(score GDS=stock.gds SEARCH=--upright) == '1 advgen evalgate' ]]
    [[ $(score GDS='my! cells.gds') == '2 nntrain advgen evalgate' ]]
    echo '# newer' >>bin/morph
    [[ $(score GDS='my! cells.gds') == '2 nntrain advgen evalgate' ]]
}

@test "suite: its models are outdated by other training options or data, and by nothing else" {
    mkdir data && touch data/{suite,layouts}.tsv
    age() {
        make -s -C "$ROOT" BUILD="$PWD" PROGRAMS= DATA="$PWD/data" "$@" "$PWD/suite/flow.1.A.model"
        stat -c %y suite/flow.1.A.model
    }
    first=$(age)
    [[ $(age) == "$first" ]]
    second=$(age TRAINING='--epochs 1')
    echo >>data/layouts.tsv
    [[ $second != "$first" && $(age TRAINING='--epochs 1') != "$second" ]]
}
