#!/usr/bin/env bats
# Redrawn cells and twins on the demo library, judged by KLayout.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load cell_helpers

# usage: draw LAYER CELL...
draw() {
    local names=("${@:2}")
    rasterize --layer "$1" --width 400 --height 220 <"$CELLS" | recshard "${names[@]/#/--name=}"
}

# The stream as if it had been whole, with the cells that it has no image of unedited.
whole() {
    rec2json | jq -c 'select(.type != "shard")' | json2rec
}

redraw() {
    advgen --method redraw -m "$TEMPLATES" --queries 100 "$@"
}

# usage: judge_library REGEX < STREAM
judge_library() {
    whole | cell2lib --gds new.gds --lef new.lef --lib new.lib 2>notes
    cp "$DEMO.rules" new.rules
    judge library_faults library=new least_crossings=1 abutting="$1" | grep -x '15 cells, 0 faults'
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export CELLS=$PWD/cells IMAGES=$PWD/images TEMPLATES=$PWD/templates REDRAWN=$PWD/redrawn
    lib2cell -q --rules "$DEMO.rules" --lef "$DEMO.lef" --lib "$DEMO.lib" "$DEMO.gds" >"$CELLS"
    draw metal1 '*' | morph --copies 2 | nntrain -q --arch template -o "$TEMPLATES"
    draw metal1 INVX1 >"$IMAGES"
    redraw -q <"$IMAGES" | drcfilter -q >"$REDRAWN"
}

@test "redraw: the cells work, keep the rules and match their LEF" {
    [[ $(records search .redrawn <"$REDRAWN") == true ]]
    judge_library INVX1 <"$REDRAWN"
    grep -q 'pins have moved in 1 of' notes
}

@test "redraw: the thread count changes nothing" {
    OMP_NUM_THREADS=3 redraw -q <"$IMAGES" | drcfilter -q | records image . | cmp - <(records image . <"$REDRAWN")
}

@test "redraw: a cell that cannot be drawn is grown, and named" {
    rec2json <"$IMAGES" | jq -c 'if .type == "library" then .rules |= sub("x-pitch +480\\s+x-offset 240"; "x-pitch 9600\nx-offset 0") else . end' |
        json2rec | redraw 2>err >grown
    grep -q 'grown instead.*INVX1' err
    records image '.edit_kinds | length > 0 and all(IN("island", "tab", "grow"))' <grown | grep -x true
}

@test "redraw: cell2lib refuses a redrawing that breaks a rail, a wire or a via site" {
    spoil() { change_images "if .name == \"INVX1\" then $1 else . end" <"$REDRAWN" | whole; }
    spoil '.edit_removed[][0:4] = [0, 0, 960000, 4800000]' >rail
    fails_with 1 "INVX1 is illegal" cell2lib --gds x.gds <rail
    spoil '(4 * (.edit_kinds | index("draw"))) as $i | .edit_metal[][$i:$i + 4] = [0, 0, 0, 0]' >wire
    fails_with 1 "INVX1 is illegal" cell2lib --gds x.gds <wire
    rec2json <"$REDRAWN" | jq -c 'if .type == "library" then .rules |= sub("y-offset 240"; "y-offset 0") else . end' |
        json2rec | whole >tracks
    fails_with 1 "room for a via" cell2lib --gds x.gds <tracks
}

@test "redraw: the marks of pins follow them" {
    judge pin_marks library="$DEMO.gds" marked=marked.gds
    lib2cell -q --rules "$DEMO.rules" marked.gds >cells
    CELLS=cells draw metal1 INVX1 | redraw -q >edited
    [[ $(records search .redrawn <edited) == true ]]
    whole <edited | cell2lib -q --gds new.gds
    judge pin_marks library=new.gds | grep -x '0 stray marks, 0 bare labels'
}

@test "redraw: it refuses to lose earlier edits" {
    advgen -q --method random --share 0.02 <"$IMAGES" >edited
    fails_with 1 "before any other advgen" redraw <edited
}

@test "twins: NAND and NOR share their metal, still work, and are left alone" {
    printf '%s\n' 'NAND2X1 NAND' 'NOR2X1 NOR' >classes # so that no other partner is tried
    lib2cell -q --rules "$DEMO.rules" --lef "$DEMO.lef" --lib "$DEMO.lib" --class-map classes "$DEMO.gds" >cells
    CELLS=cells draw metal1 NAND2X1 NOR2X1 | advgen -q --method twin | drcfilter -q >twins
    judge_library 'N(AND|OR)2X1' <twins
    (($(records image 'select(.twinned and .shares_metal).bits' <twins | wc -l) == 2))
    (($(records image .bits <twins | uniq | wc -l) == 1))
    advgen -q --method random <twins | records search .stopped | uniq | grep -x 'edited before'
}

@test "swapcells: a routed design is joined to the moved pins" {
    whole <"$REDRAWN" | cell2lib -q --lef new.lef
    mkdir old new
    cp "$ROOT/examples/designs/crc.def.gz" old
    run -1 judge opens_and_shorts lef=new.lef folder=old
    swapcells --rules "$DEMO.rules" --lef "$DEMO.lef" --new-lef new.lef old/crc.def.gz -o new/crc.def
    gzip new/crc.def
    judge opens_and_shorts lef=new.lef folder=new | grep '^1 designs, 0 with'
    fails_with 1 "differs in the new LEF" swapcells --rules "$DEMO.rules" --lef "$DEMO.lef" --new-lef "$DEMO.lef" old/crc.def.gz
}
