#!/usr/bin/env bash
# Shared by the tests of recognisers and searches. Load it after `cell_helpers`.

# usage: toy_images LAYERS [OPTION]...
toy_images() {
    rasterize --layer "$1" --width 80 --height 170 "${@:2}" <"$BATS_FILE_TMPDIR/library"
}

# For setup_file: the toy library's metal1, seven copies of it, and templates learnt from those.
toy_library_and_templates() {
    cd "$BATS_FILE_TMPDIR" || return
    export IMAGES=$PWD/metal1 COPIES=$PWD/copies TEMPLATES=$PWD/templates
    toy_library
    lib2cell -q --rules nangate45 --lef toy.lef --lib "$TOY/toy.lib" toy.gds >library
    toy_images metal1 >"$IMAGES"
    morph --copies 7 <"$IMAGES" >"$COPIES"
    nntrain -q --arch template -o "$TEMPLATES" <"$COPIES"
}

# Those, and a network.
toy_models() {
    toy_library_and_templates
    export NETWORK=$PWD/network
    nntrain -q --arch narrow --upright --epochs 40 -o "$NETWORK" <"$COPIES"
}

# usage: accuracy MODEL < IMAGES. On fresh copies, rounded down.
accuracy() {
    morph --copies 10 --seed 2 | nnscore -m "$1" | evalgate --json | jq '.accuracy | floor'
}
