#!/usr/bin/env bash
# Shared by the tests of cell libraries. Load it after `helpers`.
export TOY=$FIXTURES/cells

make_gds() {
    python3 "$TOY/make_gds.py" "$1" >"$1.gds"
}

# Makes the toy library as a vendor would ship it: toy.gds, toy.lef, and its images in `imgs`.
toy_library() {
    lib2cell -q --rules nangate45 --lef "$TOY/toy.lef" | cell2lib -q --gds toy.gds
    sed '/^  OBS/,/^  END$/d' "$TOY/toy.lef" >toy.lef
    lib2cell -q --rules nangate45 --lef toy.lef --lib "$TOY/toy.lib" toy.gds |
        rasterize --layer metal1,contact --width 80 --height 170 >imgs
}

# usage: records TYPE FILTER < STREAM
records() {
    rec2json | jq -cr "select(.type == \"$1\") | $2"
}

# usage: change_images FILTER < STREAM
change_images() {
    rec2json | jq -c "if .type == \"image\" then $1 else . end" | json2rec
}

# usage: propose CELL VARIANT KIND METAL [CONTACT [REMOVED]] < STREAM
# Adds an edit to the cell's image. Rectangles are x0,y0,x1,y1 in nanometres.
propose() {
    local none=0,0,0,0
    change_images "if .name == \"$1\" then .stage = \"proposed\" | .variant = $2 |
        .edit_kinds += [\"$3\"] | .edit_metal[] += ([${4:-$none}] | map(. * 1000)) |
        .edit_contact[] += ([${5:-$none}] | map(. * 1000)) |
        .edit_removed[] += ([${6:-$none}] | map(. * 1000)) else . end"
}

# usage: judge SCRIPT NAME=VALUE...
judge() {
    "$ROOT/tests/klayout/run" "$ROOT/tests/klayout/$1.py" "${@:2}"
}
