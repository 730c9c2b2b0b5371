#!/usr/bin/env bats
# The attack's stages in any order, and the lists of candidates that they leave.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load layout

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    layout2frag -q "${DEMO_LIBRARY[@]}" --split 2 "$ROOT/examples/designs/uart.def.gz" >frags
    frag2feat <frags >pairs
    nnscore <pairs >scored
    netmatch <scored >chosen
}

# usage: saved NAME
saved() {
    cat "$BATS_FILE_TMPDIR/$1"
}

contents() {
    rec2json | grep -vE '^\{"type":"(header|history|end)"'
}

# usage: figure KEY [EVALCCR_OPTION...] < STREAM
figure() {
    evalccr -q --json "${@:2}" | jq ".$1"
}

# usage: is JQ_CONDITION
is() {
    echo "$1" >&2
    jq -ne "$1"
}

@test "stages: a baseline owes nothing to the stages before it" {
    for method in nearest flow; do
        saved frags | netmatch --method $method | tee plain | contents >expected
        for start in pairs scored chosen; do
            saved $start | netmatch --method $method | contents | cmp - expected
        done
        evalccr --json <plain | jq -e '(.trained_on_design | not) and .calibration_error == null'
        fails_with 1 "no scores" netmatch <plain
    done
    saved chosen | netmatch --method nearest | evalccr --top 1 --json | jq -e '.top_k_hit_rate == .ccr'
}

@test "stages: one that is run again leaves nothing of the earlier run or of those after it" {
    saved pairs | contents >expected
    saved chosen | frag2feat --count 3 | frag2feat | contents | cmp - expected
    saved chosen | frag2feat | nnscore | contents | cmp - <(saved scored | contents)
    saved scored | netmatch --method argmax | netmatch | contents | cmp - <(saved chosen | contents)
    saved chosen | resplit | contents | cmp - <(saved frags | resplit | contents)
    saved scored | fails_with 1 "frag2feat first" nnscore
}

@test "stages: candidates that were rescored are sorted again" {
    saved scored | rec2json |
        jq -c 'if .type == "candidates" then .probability[] |= map(1 - .) else . end' | json2rec >rescored
    netmatch --method argmax <rescored >chosen
    shows '(.candidates | group_by(.sink) | map(map(.probability))) as $lists
        | [($lists | all(. == (sort | reverse))), ($lists | map(max)) == (.choices | map(.probability))]' \
        '[true, true]' <chosen
    evalccr -q --top 1 --json <chosen | jq -e '.ccr < 10 and .top_k_hit_rate == .ccr'
}

@test "coverage: nnscore keeps every source that the search offered, so a wider one covers more" {
    offered=$(saved pairs | netmatch --method argmax | figure coverage)
    is "$(saved chosen | figure coverage) >= $offered"
    saved frags | frag2feat --candidates nearest --count 4 | nnscore | netmatch >narrow
    saved frags | frag2feat --candidates nearest --count 100 | tee pairs | nnscore | netmatch >wide
    offered=$(netmatch --method argmax <pairs | figure coverage)
    is "$(figure coverage <wide) >= $offered"
    nntrain --quiet --epochs 1 -o one-pass <pairs
    is "$(nnscore -m one-pass --no-fallback <pairs | netmatch | figure coverage) == $offered"
    is "$(figure coverage <wide) > $(figure coverage <narrow)"
}

@test "evalccr: the curve of hit rates goes past 32, and not past the lists" {
    saved frags | netmatch --method nearest --count 100 >long
    rate=$(figure top_k_hit_rate --top 100 <long)
    is "$rate > $(figure top_k_hit_rate --top 32 <long) and $rate == $(figure coverage <long)"
    length=$(figure list_size --hit-rate "$(jq -n "$rate - 0.01")" <long)
    is "$length > 32 and $(figure top_k_hit_rate --top "$length" <long) == $rate"
    saved frags | netmatch --method nearest | evalccr --top 100 --json 2>notes | jq -e '.top_k_hit_rate == null'
    grep "no sink has more than 31 candidates" notes
}

@test "netmatch: only a baseline takes a count" {
    fails_with 2 "--count does not apply" netmatch --count 31 <"$BATS_FILE_TMPDIR/scored"
    fails_with 2 "--count does not apply" netmatch --method argmax --count 5 <"$BATS_FILE_TMPDIR/scored"
}

@test "nntrain: an option that the pairs or the network have no use for is refused" {
    saved pairs >input
    fails_with 2 "has a loss of its own" nntrain --loss softmax <input
    fails_with 2 "--smoothing does not apply" nntrain --smoothing 0.1 <input
    fails_with 2 "--by does not apply" nntrain --by copy <input
}
