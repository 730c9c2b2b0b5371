#!/usr/bin/env bats
# From fragments to CCR: frag2feat, nntrain, nnscore, netmatch and evalccr.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load layout

DESIGNS=$ROOT/examples/designs

# usage: fragments LAYER DESIGN...
fragments() {
    local layer=$1 files
    shift
    mapfile -t files < <(printf "$DESIGNS/%s.def.gz\n" "$@")
    layout2frag --quiet "${DEMO_LIBRARY[@]}" --split "$layer" "${files[@]}"
}

attack() {
    frag2feat "$@" | nnscore "$@" | netmatch "$@"
}

conclusions() {
    rec2json | grep -E '^\{"type":"(candidates|choices)"'
}

# usage: holds JQ_CONDITION [EVALCCR_OPTION...] < STREAM
holds() {
    evalccr --json "${@:2}" | tee >(cat >&2) | jq -se "length > 0 and all($1)"
}

# usage: view FILTER < STREAM
view() {
    rec2json | jq -cn -L "$LAYOUT" "include \"design\"; design | $1"
}

# usage: edited FILTER < STREAM
edited() {
    rec2json | jq -c "$1" | json2rec
}

@test "attack: the built-in model doubles the nearest source on the demo, which it has not seen" {
    fragments metal2 multiplier | attack |
        holds '.ccr > 2 * .nearest_ccr and .coverage >= .ccr and (.trained_on_design | not)'
    "$ROOT/examples/attack/demo" >table
    [[ $(head -1 table) == design*CCR*nearest*coverage* && $(grep -c ^multiplier table) == 3 ]]
}

@test "attack: works without Liberty, whose features are then missing" {
    layout2frag --lef "$DEMO.lef" --split 2 "$DESIGNS/multiplier.def.gz" >frags
    attack <frags | holds '.ccr > 1.5 * .nearest_ccr'
    missing='.feature_names.pin as $names | [.pin_features.values[][:$names | length], $names]
        | transpose | map(select(.[0] == null)[1])'
    frag2feat <frags | shows "($missing) == (.feature_names.pin | map(select(test(\"^lib_\"))))" true
}

@test "attack: runs on public layouts of four routers and technologies" {
    need_data
    "$ROOT/examples/attack/fragments" "$DATA" 3 \
        'path ~ /tamu.c880|openroad.test_gcd|nebula.team_07|qflow-projects.map9v3/' | attack >chosen
    holds '.sink_pins > 10 and .ccr > .nearest_ccr' <chosen
    [[ $(evalccr --json <chosen | wc -l) == 4 ]]
}

@test "attack: trained on the suite's other folds, the network beats the nearest source" {
    need_data
    "$ROOT/examples/attack/fold" train "$DATA" split-context metal3 C model --epochs 4
    "$ROOT/examples/attack/fold" attack "$DATA" split-context metal3 C model |
        jq -se 'length == 4 and all(.ccr > .nearest_ccr + 10 and (.trained_on_design | not))'
}

@test "blind: renaming nets and instances and shuffling statements and pins changes no choice" {
    fragments 2 crc | attack | conclusions >expected
    zcat "$DESIGNS/crc.def.gz" | python3 "$LAYOUT/respell.py" 9 >respelled.def
    layout2frag "${DEMO_LIBRARY[@]}" --split 2 respelled.def | attack | conclusions | cmp - expected
}

@test "blind: dropping the answer key changes no choice" {
    fragments 2 crc | attack | frag2net --format tsv >expected
    layout2frag "${DEMO_LIBRARY[@]}" --blind --split 2 "$DESIGNS/crc.def.gz" | attack >blind
    frag2net --format tsv <blind | cmp - expected
    fails_with 1 "no answer key" evalccr <blind
}

@test "blind: the foundry's DEF gives the same choices as the whole layout" {
    fragments 2 fir >frags
    attack <frags | conclusions >expected
    frag2def <frags | layout2frag -q "${DEMO_LIBRARY[@]}" --split 2 - | attack | conclusions | cmp - expected
}

@test "blind: the thread count changes no byte, in the attack or in a model" {
    fragments 1 multiplier >frags
    attack --threads 1 <frags | cmp - <(attack --threads 3 <frags)
    frag2feat <frags >pairs
    nntrain -q --epochs 2 --threads 1 <pairs >one.model
    nntrain -q --epochs 2 --threads 3 <pairs | cmp - one.model
    run ! cmp -s one.model <(nntrain -q --epochs 2 --seed 2 <pairs)
}

@test "attack: joined streams give each design its own result, and unknown records pass" {
    fragments 2 fir | edited 'if .type == "design" then ., {type: "mine", x: 1} else . end' >a
    fragments 3 uart >b
    cat a b | attack >both
    evalccr -q --json <both | cmp - <(attack <a | evalccr -q --json; attack <b | evalccr -q --json)
    [[ $(rec2json <both | jq -r .type | grep -cE '^(mine|pairs|pin_features)$') == 1 ]]
}

@test "attack: a stream cut anywhere is an error in the next tool" {
    fragments 3 uart >frag2feat.in
    frag2feat <frag2feat.in | tee nntrain.in >nnscore.in
    nnscore <nnscore.in >netmatch.in
    netmatch <netmatch.in >evalccr.in
    for tool in frag2feat nntrain nnscore netmatch evalccr; do
        size=$(stat -c %s $tool.in)
        for length in 0 9 $((size / 3)) $((size * 2 / 3)) $((size - 20)) $((size - 1)); do
            head -c $length $tool.in >short
            fails_with 1 "$tool: stdin" $tool <short
        done
    done
    [[ -z $(evalccr <short 2>/dev/null) ]]
}

@test "attack: a stage that is left out is named" {
    fragments 3 uart >frags
    fails_with 1 "frag2feat first" nnscore <frags
    fails_with 1 "netmatch first" evalccr <frags
    frag2feat <frags >pairs
    fails_with 1 "put nnscore before netmatch" netmatch <pairs
    fails_with 1 "rasterize first" nntrain --arch split-vecimg <pairs
    fails_with 1 "not a model" nnscore -m frags <pairs
}

@test "attack: edited pairs and choices are refused, not followed" {
    fragments 3 uart | frag2feat >pairs
    edited 'if .type == "pairs" then .pins."$i32"[1] = 99999 else . end' <pairs >bad
    fails_with 1 "joins the wrong pins" nnscore <bad
    edited 'if .type == "feature_names" then .pin[0] = "other" else . end' <pairs >bad
    fails_with 1 "the feature 'sink_pins'" nnscore <bad
    nnscore <pairs | netmatch | edited 'if .type == "choices" then .source = .sink else . end' >bad
    fails_with 1 "does not join a sink fragment to a source" evalccr <bad
}

@test "attack: with nothing cut, CCR is null and the whole netlist is exposed" {
    fragments metal6 uart | frag2feat >pairs
    nnscore <pairs | netmatch | holds '.sink_pins == 0 and .ccr == null and .netlist_recovered == 100'
    fails_with 1 "no design has a cut net" nntrain <pairs
}

@test "frag2feat: every rule gives a sink its count of distinct sources" {
    fragments 2 fir >frags
    for rule in paper hinted nearest; do
        frag2feat --candidates $rule --count 5 <frags | netmatch --method argmax |
            shows '.candidates | group_by(.sink) | map(map(.source) | unique | length) | max' 5
    done
    frag2feat --candidates nearest <frags | netmatch --method argmax | holds '.ccr == .nearest_ccr'
}

@test "frag2feat: the paper's rule drops a source that both wires point away from" {
    # u2's input wire ends heading right, and u1's output wire, to its left, heading left.
    nets '- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) ( 1000 * ) via1 ( 12000 * ) via1 ( 10400 * ) ;' |
        split_at M1 >frags
    frag2feat --candidates paper <frags | shows '.pairs' null
    frag2feat --candidates nearest <frags | shows '.pairs.pins[] | length' 2
}

@test "netmatch: nearest agrees with a search of all sources" {
    fragments 3 fir | frag2feat | netmatch --method nearest | shows '
        . as $d | [.virtual_pins[] | select($d.fragments[.fragment].kind == 1)] as $sources
        | def gap($a; $b): ($a."at.x" - $b."at.x" | fabs) + ($a."at.y" - $b."at.y" | fabs);
        [.choices[] | . as $choice | [$d.fragments[.sink] | span("virtual_pins"; $d.virtual_pins)[] as $pin
            | $sources[] | [gap($pin; .), .fragment != $choice.source]] | min[1]] | unique' '[false]'
}

@test "netmatch: the default closes no loop, which Yosys confirms, and can use every source" {
    has_no_loop() {
        frag2net >netlist.v
        yosys -q -p "read_liberty -ignore_miss_func $DEMO.lib
            read_verilog netlist.v; hierarchy -top multiplier; flatten; scc -expect 0"
    }
    unused='([.fragments[] | select(.kind == 1)] | length) - (.choices | map(.source) | unique | length)'
    fragments 1 multiplier | frag2feat | nnscore >scored
    netmatch <scored | has_no_loop
    netmatch --regret 1000000 <scored >complete
    has_no_loop <complete
    (($(view "$unused" <complete) <= 4))
    netmatch --method argmax <scored >careless
    run ! has_no_loop <careless
    (($(view "$unused" <careless) > 20))
}

@test "netmatch: a source takes a sink from another only at a regret that is allowed" {
    # Two sinks of one pin prefer the first source to the second, by 0.2 and by 0.8.
    fragments 2 crc | frag2feat | nnscore >scored
    read -r a b first second < <(view '.fragments | to_entries
        | (map(select(.value.kind == 2 and .value."pins.count" == 1))[:2] + map(select(.value.kind == 1))[:2])
        | map(.key) | join(" ")' <scored | tr -d '"')
    edited "if .type == \"candidates\" then .rows = 4 | .sink[] = [$a, $a, $b, $b]
        | .source[] = [$first, $second, $first, $second] | .probability[] = [0.6, 0.4, 0.9, 0.1]
        else . end" <scored >contested
    netmatch <contested | shows '.choices | map(.source)' "[$second,$first]"
    netmatch --regret 0.1 <contested | shows '.choices | map(.source)' "[$first,$first]"
    fails_with 2 "does not apply" netmatch --method flow --regret 1 <contested
}

@test "netmatch: no driver passes its maximum load" {
    heaviest='. as $d | [.choices | group_by(.source)[] | select(length > 1)
        | select(any($d.fragments[.[0].source] | span("pins"; $d.pins)[]; .drives == 1 and .cell >= 0))
        | [.[] | $d.fragments[.sink] | span("pins"; $d.pins)[] | select(.cell >= 0)
            | $d.terminals[.terminal].capacitance] | add] | max | ceil'
    fragments 2 fir | edited 'if .type == "terminals" then .max_load."$f32"[] = 40 else . end' |
        frag2feat | nnscore >scored
    (($(netmatch --method argmax <scored | view "$heaviest") > 40))
    (($(netmatch <scored | view "$heaviest") <= 40))
    (($(netmatch --method flow <scored | view "$heaviest") <= 40))
}

@test "evalccr: its figures are those that jq works out from the key" {
    fragments 2 multiplier | attack >chosen
    view '. as $d | def pins: [$d.fragments[.sink] | span("pins"; $d.pins)[]] | length;
        def right: $d.fragment_keys[.sink].source == .source;
        ([.fragments[] | select(.kind == 2)."pins.count"] | add) as $cut
        | ([.pins[] | select(.drives == 0)] | length) as $all
        | def hits($k): [$d.candidates | group_by(.sink)[][:$k][] | select(right) | pins] | add * 100 / $cut;
        ([.choices[] | select(right) | pins] | add) as $right
        | {sink_pins: $cut, ccr: ($right * 100 / $cut), coverage: hits(99), top_k_hit_rate: hits(3),
           netlist_recovered: (($all - $cut + $right) * 100 / $all),
           list_size: first(range(1; 33) | select(hits(.) >= 70)),
           calibration_error: ([.choices | group_by([.probability * 10 | floor, 9] | min)[]
               | map(pins * (.probability - if right then 1 else 0 end)) | add | fabs] | add * 100 / $cut)}
    ' <chosen >expected
    holds ". as \$got | $(<expected) | to_entries | all(.value - \$got[.key] | fabs < 0.01)" \
        --top 3 --hit-rate 70 <chosen
}

@test "nntrain: learns from other designs, gives a validation figure, and evalccr knows its layouts" {
    fragments 2 crc fifo uart | frag2feat >pairs
    nntrain --epochs 15 --validate 0.1 -o my.model <pairs 2>notes
    grep -q "validation: CCR" notes
    fragments 2 fir | frag2feat | nnscore -m my.model | netmatch |
        holds '.ccr > .nearest_ccr + 10 and (.trained_on_design | not)'
    fragments 3 crc | frag2feat | nnscore -m my.model | netmatch | evalccr 2>&1 | grep "trained on this layout"
}

@test "nntrain: the paper's vector network learns with either loss" {
    fragments 2 crc fifo uart | frag2feat --candidates paper --count 12 >pairs
    for loss in softmax two-class; do
        nntrain -q --arch split-vec --loss $loss --epochs 4 -o $loss.model <pairs
        fragments 2 fir | frag2feat --candidates paper --count 12 | nnscore -m $loss.model |
            netmatch --method argmax | holds '.ccr > .nearest_ccr'
    done
    fails_with 2 "has a loss of its own" nntrain --loss two-class <pairs
}

# usage: with_columns EXPRESSION FIELD... < STREAM
# Replaces the bytes, `data`, of these columns with the value of a Python expression.
with_columns() {
    /usr/bin/python3 -c 'import sys, msgpack
for record in msgpack.Unpacker(sys.stdin.buffer):
    for field in record.keys() & sys.argv[2:]:
        record[field] = {kind: eval(sys.argv[1]) for kind, data in record[field].items()}
    msgpack.pack(record, sys.stdout.buffer)' "$@"
}

@test "nntrain: the paper's image network tells sources apart by their images alone" {
    fragments 3 uart | frag2feat --candidates paper --count 8 | rasterize |
        with_columns 'bytes(len(data))' codes values >pairs
    nntrain -q --arch split-vecimg --validate 0 --epochs 20 -o model <pairs
    (($(stat -c %s model) / 4 / 10000 == 117))
    ccr() { nnscore -m model | netmatch --method argmax | evalccr -q --json | jq .ccr; }
    own=$(ccr <pairs)
    others=$(with_columns 'data[99 * 99 * 3 * 5:] + data[:99 * 99 * 3 * 5]' pixels <pairs | ccr)
    jq -ne "$own > $others + 15"
}

@test "rasterize: each pin sits on its own metal in the middle of its image, at every scale" {
    fragments 4 uart | rasterize | rec2json | jq -se 'map(select(.type == "pin_images").pixels[]) | add
        | [range(0; length; 99 * 99 * 3) as $image | .[$image + (49 * 99 + 49) * 3:][:3][]]
        | length > 0 and all(. >= 128 + 8)'
}

@test "nntrain: continues from the built-in model on the attacked layers alone" {
    layout2frag "${DEMO_LIBRARY[@]}" --blind --split 3 "$DESIGNS/multiplier.def.gz" >blind
    resplit <blind | frag2feat | nntrain -q -m built-in --epochs 2 -o self.model
    fragments 2 multiplier | frag2feat >pairs
    nnscore -m self.model <pairs | netmatch | tee tuned | holds '.ccr > 2 * .nearest_ccr'
    holds .trained_on_design <tuned
    fragments 3 multiplier | frag2feat | nnscore -m self.model | netmatch | holds '.trained_on_design | not'
    run ! cmp -s <(conclusions <tuned) <(nnscore <pairs | netmatch | conclusions)
    fragments 1 uart | fails_with 1 "first layer" resplit
}

@test "nntrain: -o keeps links, and does not replace the file that stderr goes to" {
    fragments 4 uart | frag2feat >pairs
    mkdir models
    ln -s new.model models/link
    nntrain -q --epochs 1 -o models/link <pairs
    [[ -L models/link && -s models/new.model ]]
    ln -s log log-link
    echo before >log
    nntrain -q --epochs 1 -o log-link <pairs 2>>log
    cmp log <(echo before && cat models/new.model)
}
