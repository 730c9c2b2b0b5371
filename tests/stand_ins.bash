#!/usr/bin/env bash
# Small files under the names that the documents' commands use, and the setting in which those run.
# Load it after `cell_helpers`.

# The layouts are on the demo library and the images of the toy cells, so cells.lef and cells.lib hold both.
stand_in_library() {
    sed '/^MACRO/,$d' "$DEMO.lef" >tech.lef
    toy_library
    mv toy.gds cells.gds
    { sed '/^END LIBRARY/d' "$DEMO.lef" && sed -n '/^MACRO/,$p' toy.lef; } >cells.lef
    tac "$DEMO.lib" | sed '0,/}/d' | tac >cells.lib
    sed -E '1,2d; s/pin \(A, B\)(.*)/pin (A)\1 pin (B)\1/' "$TOY/toy.lib" >>cells.lib # as Yosys wants it
}

stand_in_layouts() {
    gzip -dc "$ROOT/examples/designs/uart.def.gz" | tee a.def >chip.def
    tee design.def.gz <"$ROOT/examples/designs/fifo.def.gz" >b.def.gz
    layout2frag -q --lef cells.lef --lib cells.lib --split metal4 a.def b.def.gz >frags
    layout2frag -q --lef cells.lef --split metal4 --blind a.def >blind-frags
    frag2feat <frags | nntrain -q -o my.model
}

stand_in_images() {
    lib2cell -q --rules nangate45 --lef toy.lef cells.gds >cells
    rasterize --layer metal1 <cells >imgs
    morph --copies 2 <imgs | nntrain -q --arch template -o template.model
    morph --copies 2 <imgs | nntrain -q --arch narrow -o gate.model
    cp gate.model metal.model
    rasterize --layer contact <cells | morph --copies 2 | nntrain -q --arch narrow -o contact.model
    command advgen -q --method random <imgs | drcfilter -q | tee edited >legal
    rasterize --layer metal1 --width 80 --height 170 <cells | rec2png --dir known
    cp -r known/NAND unknown
}

# usage: use_toy_chip FOLDER. For commands that need a layout of the very cells in the images.
use_toy_chip() {
    cp "$TOY/toy.def" "$1/chip.def"
    cp "$1/toy.lef" "$1/cells.lef"
}

# Training and searches are cut short: what is tested is that each command runs.
nntrain() {
    if [[ " $* " == *[\ =]template\ * ]]; then command nntrain "$@"; else command nntrain "$@" --epochs 1; fi
}

advgen() {
    if [[ " $* " == *" -m "* ]]; then command advgen "$@" --queries 100; else command advgen "$@"; fi
}

# Debian's, which has python3-msgpack.
python3() {
    /usr/bin/python3 "$@"
}

# A target of the project's own Makefile, which would build, test, install or fetch, is only looked up.
make() {
    if [[ " $* " =~ \ -s?f\  ]]; then command make "$@"; else command make -n -C "$ROOT" MAKE=: "$@"; fi
}
