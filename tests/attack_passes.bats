#!/usr/bin/env bats
# How nnscore combines passes: the remainder, specialists, and the fallback on network flow.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load attack_helpers

# usage: pairs_and_settled < STREAM
# Prints {pairs: [[from, to], ...], settled: [a flag for each virtual pin]}.
pairs_and_settled() {
    rec2json | jq -cs '(.[] | select(.type == "feature_names") | .pin) as $names
        | [.[] | select(.type == "pairs") | .pins["$i32"][]] as $ends
        | [.[] | select(.type == "pin_features") | .values["$f32"][]] as $values
        | {pairs: [range(0; $ends | length; 2) as $i | $ends[$i:$i + 2]],
           settled: [range($names | index("first_pass_settled") // infinite; $values | length;
               $names | length) as $i | $values[$i] == 1]}'
}

# usage: probabilities < SCORED
probabilities() {
    candidates | jq -cs 'map([.sink["$i32"], .source["$i32"], .probability["$f32"]] | transpose[]
        | select(.[2] > 0) | {key: "\(.[0]) \(.[1])", value: .[2]}) | from_entries'
}

# usage: untrained [NNTRAIN_OPTION]... < PAIRS > MODEL
untrained() {
    nntrain --quiet --epochs 1 --rate 1e-9 --seed 7 "$@"
}

@test "nnscore: a remainder has new pairs only among unsettled pins, and offers more true sources" {
    pairs metal3 multiplier --count 4 >whole
    nnscore --remainder --threads 1 <whole >left
    nnscore --remainder --threads 3 <whole | cmp - left
    pairs_and_settled <whole >before
    pairs_and_settled <left | jq -e --slurpfile before before '
        ($before[0].pairs | map({key: tostring, value: true}) | from_entries) as $old
        | .settled as $settled | (.pairs | map(select($old[tostring] | not))) as $new
        | ($settled | any and (all | not)) and ($new | length > 0)
          and all($new[][]; $settled[.] | not) and (.pairs | length == (unique | length))'
    built_in_network 1 >first
    built_in_network 2 >second
    jq -ne "$(nnscore -m second <left | figures | jq .coverage) >
        $(nnscore -m first <whole | figures | jq .coverage)"
    fails_with 1 "the feature 'first_pass_settled'" nnscore -m second <whole
    fails_with 2 "does not apply" nnscore --remainder --band 1000 <whole
}

@test "nnscore: a remainder of a remainder has the same features, and nothing cut leaves nothing" {
    names() { rec2json | grep '^{"type":"feature_names"'; }
    pairs metal3 crc | nnscore --remainder >left
    built_in_network 2 >second
    nnscore -m second --remainder <left | names | cmp - <(names <left)
    pairs metal5 uart | nnscore --remainder | nnscore -m second | figures | jq -e '.sink_pins == 0'
}

@test "nnscore: a specialist that has learnt from remainders gets one, and two thirds of the vote" {
    pairs metal3 crc --count 8 >whole
    built_in_network 1 >first
    nnscore -m first --remainder <whole >left
    nntrain --quiet -m first --epochs 2 -o second <left
    cat first second >both
    { nnscore -m first <whole | probabilities && nnscore -m second <left | probabilities &&
        nnscore -m both <whole | probabilities; } | jq -se '. as [$first, $second, $both]
        | $first != $second and ($both | keys) == ($first + $second | keys) and
          all($both | to_entries[];
              (($first[.key] // 0) + 2 * ($second[.key] // 0)) / 3 - .value | fabs < 1e-5)'
}

@test "nnscore: a specialist that is not credible gives way to the models after it, unless they are worse" {
    pairs metal2 crc --count 8 >whole
    nntrain -m built-in --epochs 1 --rate 1e-9 -o general <whole 2>err
    grep -q 'leaving out its specialists' err
    untrained <whole >ignorant
    nntrain --quiet --epochs 30 --features across,along -o weak <whole
    score() { cat "$@" >joined && nnscore -m joined --no-fallback <whole | candidates; }
    score general general >twice
    score general general ignorant | cmp - twice
    score general ignorant general | cmp - twice
    score general weak >with-weak
    score general weak general | cmp - twice
    score general weak ignorant | cmp - with-weak
    nnscore -m joined <whole | figures | jq -e '.seed == 1'
    untrained --arch split-vec <whole >>joined
    fails_with 1 "join only models of one architecture" nnscore -m joined <whole
}

@test "nnscore: a lost network falls back on network flow, also in bands; the default does not need to" {
    pairs metal3 multiplier >whole
    untrained <whole >ignorant
    flow=$(ccr --method flow <whole)
    nnscore -m ignorant --no-fallback <whole | figures | jq -e ".ccr < $flow - 20 and (.fell_back | not)"
    nnscore -m ignorant <whole 2>err | figures | jq -e ".ccr > $flow - 5 and .fell_back"
    grep -q 'fewer sources than network flow' err
    nnscore -m ignorant --band 10000 <whole | figures | jq -e ".ccr > $flow - 5 and .fell_back"
    nnscore <whole | figures | jq -e ".ccr > $flow and (.fell_back | not)"
    untrained --arch split-vec <whole >paper
    nnscore -m paper <whole | figures | jq -e '.fell_back | not'
}

@test "nnscore: a second pass can read the pins' images" {
    pairs metal4 crc --candidates paper --count 2 | rasterize >whole
    untrained --arch split-vecimg <whole >first
    nnscore -m first --remainder <whole | rasterize | untrained -m first >second
    cat first second >both
    nnscore -m both <whole | figures | jq -e '.coverage == 100'
}
