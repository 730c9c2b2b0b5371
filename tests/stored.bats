#!/usr/bin/env bats
# What an earlier version wrote still opens, and gives what it gave then; see stored/README.md.
load helpers
load cell_helpers

STORED=$ROOT/tests/stored

stored() {
    xzcat "$STORED/$1.xz"
}

# usage: near JSON [TOLERANCE] < NUMBERS
near() {
    jq -es --argjson known "$1" --argjson tolerance "${2:-0.02}" \
        'length == ($known | length) and ([., $known] | transpose | all(.[0] - .[1] | fabs < $tolerance))'
}

@test "stored: a design with its key, candidates and choices" {
    stored choices | evalccr -q --json | jq -e '[.sink_pins, .source_fragments, .ccr, .nearest_ccr] == [4, 5, 100, 50]'
    stored choices | evalfunc --json | jq -e '[.outputs, .hamming_distance] == [2, 0]'
    stored choices | frag2net --format tsv | grep -v '^#' | tr '\t' ' ' | diff - <(
        printf '%s\n' 'u1 A PIN in[0] 0.998' 'u\[2\] A u1 Y 0.997' 'r D[0] u\[2\] Y 0.998' 'PIN out r Q 0.998'
    )
}

@test "stored: pairs, and the attack's model on them and on today's" {
    stored pairs >old
    frag2feat <old >new
    for pairs in old new; do
        nnscore -m "$STORED/split-context.model.xz" <$pairs | netmatch >chosen
        [[ $(records choices '.source[]' <chosen) == '[4,1,3,6]' ]]
        records choices '.probability[][]' <chosen | near '[0.998, 0.997, 0.998, 0.998]'
    done
}

@test "stored: the paper's two networks for pairs" {
    first_shares() {
        stored pairs | rasterize | nnscore -m "$STORED/$1.model.xz" | records candidates '.probability[][:5][]'
    }
    first_shares split-vec | near '[0.3237, 0.2628, 0.1720, 0.1250, 0.1145]' 0.0005
    first_shares split-vecimg | near '[0.2865, 0.2471, 0.1816, 0.1456, 0.1372]' 0.0005
}

@test "stored: a library with images and edits" {
    stored edits | cell2lib --gds new.gds --lef new.lef --lib new.lib 2>err
    grep -q '4 cells, 2 of them edited.* 0.035 µm² of metal and 4 contacts, removed 1' err
}

@test "stored: two networks and templates" {
    nand_shares() { stored edits | nnscore -m "$STORED/$1.model.xz" | records gate_score '.probabilities[][1]'; }
    nand_shares network | near '[0.194, 0.034, 0.672, 0.470]'
    nand_shares recognet | near '[0.2643, 0.2429, 0.1833, 0.1420]' 0.0005
    nand_shares template | near '[0, 0, 1, 0]'
}
