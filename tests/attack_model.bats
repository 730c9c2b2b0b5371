#!/usr/bin/env bats
# What a model of the split attack reads, and how nnscore bounds its memory.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load attack_helpers

# usage: property NAME < MODEL
property() {
    rec2json | jq -c --arg name "$1" 'select(.type == "model_property" and .name == $name) | .values'
}

# usage: with_columns JQ_FILTER < STREAM
# The filter turns the list of the pair features' names into the list of those to keep.
with_columns() {
    rec2json | jq -cs "(.[] | select(.type == \"feature_names\") | .pair) as \$all | (\$all | $1) as \$kept"'
        | [$kept[] as $name | $all | index($name)] as $columns | .[]
        | if .type == "feature_names" then .pair = $kept
          elif .type == "pairs" then .codes["$u8"] |=
            [range(0; length; $all | length) as $row | .[$row + $columns[]]]
          else . end' | json2rec
}

@test "nnscore: in bands it offers every sink the same sources, and recovers nearly as much" {
    pairs metal2 multiplier >whole
    nnscore <whole >at-once
    nnscore --band 100000 --threads 1 <whole >banded 2>err
    grep -q 'in bands by the first network alone' err
    nnscore --band 100000 --threads 3 <whole | cmp - banded
    run ! cmp <(candidates <at-once) <(candidates <banded)
    jq -ne "$(ccr <banded) > $(ccr <at-once) - 4"
    sinks() { candidates | jq -c '.sink["$i32"][]' | uniq; }
    cmp <(sinks <at-once) <(sinks <banded)
    cat whole whole | nnscore --band 100000 | ccr | uniq | cmp - <(ccr <banded)
}

@test "nnscore: a design that would fill two bands is scored whole" {
    pairs metal2 multiplier >whole
    nnscore --band 150000 <whole 2>err | candidates | cmp - <(nnscore <whole | candidates)
    [ ! -s err ]
}

@test "nnscore: features are found by name, and those that an older stream lacks are computed" {
    pairs metal3 crc --count 8 >whole
    nnscore <whole | candidates >expected
    with_columns reverse <whole | nnscore | candidates | cmp - expected
    with_columns '. - ["along", "detour", "to_excess"]' <whole | nnscore | candidates | cmp - expected
}

@test "nnscore: a model with unknown feedback or an absurd size is refused" {
    pairs metal3 crc --count 4 >whole
    nntrain --quiet --epochs 1 -o model <whole
    rec2json <model | sed 's/"parallel"/"diagonal"/' | json2rec >unknown
    fails_with 1 "unknown feedback 'diagonal'" nnscore -m unknown <whole
    rec2json <model | sed '/"rounds"/s/"[0-9]*"]/"1000"]/' | json2rec >absurd
    fails_with 1 "rounds is '1000'" nnscore -m absurd <whole
}

@test "nntrain: --features withholds all others" {
    pairs metal3 crc --count 4 >whole
    for arch in split-context split-vec; do
        nntrain --quiet --arch $arch --epochs 1 --features across,along -o model <whole
        nnscore -m model <whole | candidates >expected
        with_columns '["along", "across"]' <whole | nnscore -m model | candidates | cmp - expected
        [[ $(property pair_features <model) == '["across","along"]' ]]
    done
    fails_with 1 "no feature 'acros'" nntrain --features acros <whole
    fails_with 1 "no feature of pairs" nntrain --features sink_pins <whole
    fails_with 2 "does not apply" nntrain --features across -m built-in <whole
}

@test "nntrain: a model that is trained further takes up an added feature, and keeps what it knew" {
    pairs metal3 crc --count 8 >whole
    rec2json <whole | jq -cs '(.[] | select(.type == "feature_names") | .pin | length) as $width | .[]
        | if .type == "feature_names" then .pin += ["mine"]
          elif .type == "pin_features" then .values["$f32"] |=
            [range(0; length; $width) as $row | .[$row:$row + $width][], $row % 7]
          else . end' | json2rec >added
    nntrain --quiet -m built-in --epochs 1 --rate 1e-9 -o model <added
    [[ $(property pin_features <model) == *'"mine"]' ]]
    built_in_network 1 >general
    [[ $(nnscore -m model <added | ccr) == "$(nnscore -m general <whole | ccr)" ]]
    fails_with 1 "the feature 'mine'" nnscore -m model <whole
    fails_with 0 "does not read the added feature 'mine'" nnscore <added
    cat whole added | fails_with 1 "which the first design lacks" nntrain
}

@test "nnscore: the default has seen the benchmarks, and built-in-no-benchmarks has not" {
    need_data
    "$ROOT/examples/attack/fragments" "$DATA" 3 'path ~ /tamu.(c880|b07)/' | frag2feat >pairs
    score() { nnscore -m "$1" <pairs | figures; }
    score built-in | jq -se 'length == 2 and all(.trained_on_design)'
    score built-in-no-benchmarks | jq -se 'all(.ccr > 2 * .nearest_ccr and (.trained_on_design | not))'
}
