#!/usr/bin/env bats
# Names with quotes, backslashes, tabs, semicolons or slashes stay names in all that we write.
# netlist.bats has more for Verilog.
load helpers
load layout
load cell_helpers

FORMS=$FIXTURES/forms/forms
ODD='../a\"b\\c;d/*e'

odd_design() {
    local text
    text=$(<"$FORMS.def")
    text=${text/DESIGN forms/DESIGN "$ODD"forms}
    text=${text// out / "$ODD"out }
    echo "${text// u1 / "$ODD"u1 }" |
        layout2frag --lef "$FORMS.lef" --lib "$FORMS.lib" --split 1 -
}

@test "names: a design's, a port's and an instance's in JSON, tables, DEF and Verilog" {
    odd_design | frag2feat | nnscore | netmatch >choices
    [[ $(evalccr --json <choices | jq -r .design) == "${ODD}forms" ]]
    [[ $(evalfunc --json <choices | jq -r .design) == "${ODD}forms" ]]
    rec2json <choices | jq -c . | json2rec >again
    cmp again choices
    frag2net --format tsv <choices | cut -f 1,2 | grep -qxF "${ODD}u1"$'\tA'
    frag2def --keep-names <choices | layout2frag --lef "$FORMS.lef" --split 1 - | rec2json |
        jq -r '.port_name[]?' | grep -qxF "${ODD}out"
    frag2net <choices >odd.v
    yosys -q -p "read_verilog odd.v; select -assert-count 3 t:*; select -assert-count 1 o:*"
}

@test "names: a tab or a line end adds no column or row to a table, and is refused in DEF" {
    odd_design | rec2json | jq -c 'if .type == "design" then .name = "a\tb\nc" else . end' | json2rec |
        frag2feat | nnscore | netmatch >choices
    [[ $(evalccr <choices | wc -l) == 2 && $(evalccr <choices) != *$'\t'* ]]
    [[ $(frag2net --format tsv <choices | sed -n 1p) == '# design a\x09b\x0ac' ]]
    fails_with 1 "cannot be written in DEF" frag2def --keep-names <choices
    rec2json <choices | sed 's/a\\tb/a\\u0000b/' | json2rec | fails_with 1 "holds a NUL" evalccr
}

@test "names: each cell gets a picture of its own inside the folder, and keeps its name in GDSII" {
    make_gds hostile
    printf '%s\n' '../*,../../up' '*,..' >map
    mkdir -p deep/down
    lib2cell -q --rules nangate45 --class-map map hostile.gds |
        rasterize --layer metal1 --width 20 --height 20 >imgs
    rec2png --dir deep/down/pictures <imgs
    [[ $(find . -name '*.png' | grep -c '^./deep/down/pictures/[^/]*/[^/]*$') == 7 ]]
    cell2lib -q --gds copy.gds <imgs
    cmp hostile.gds copy.gds
    nntrain -q --arch template -o model <imgs
    nnscore -m model <imgs | evalgate --json | jq -e '.images == 7 and (tostring | contains("../../up"))'
}
