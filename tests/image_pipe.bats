#!/usr/bin/env bats
# Stages in any order: edits add up, outdated records go, and records of unknown type do no harm.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load cell_helpers
load gate_helpers

setup_file() {
    toy_library_and_templates
}

draw() {
    rasterize --layer "$1" --width 80 --height 170
}

harden() {
    advgen -q --method random --share 0.02 "$@" | drcfilter -q
}

search() {
    advgen -q -m "$TEMPLATES" --upright --samples 1 --queries 50 "$@"
}

edits() {
    records image '[.edit_kinds, .edit_metal[], .edit_contact[], .edit_removed[]]'
}

# usage: adds_edits BEFORE AFTER. Every cell keeps its edits, and some get more.
adds_edits() {
    jq -en --slurpfile before <(edits <"$1") --slurpfile after <(edits <"$2") '$before != $after and
        any($before[]; .[0] != []) and
        ([$before, $after] | transpose | all(transpose | all(.[0] == .[1][:.[0] | length])))'
}

# usage: with_unknown_records < STREAM. Puts one after every record.
with_unknown_records() {
    rec2json | jq -c 'if .type == "end" then .records |= 2 * . + 1 else ., {type: "mine", after: .name} end' |
        json2rec
}

count() {
    records "$1" .type | wc -l
}

@test "rasterize: draws edited cells with their edits, each once, and no others" {
    recshard --name 'N*' <"$IMAGES" | harden --variants 2 | tee hard | cell2lib -q --gds once.gds
    morph --copies 3 <hard | draw contact | tee again | cell2lib -q --gds twice.gds
    cmp once.gds twice.gds
    cmp <(draw metal1 <again | records image .) <(records image . <hard)
    advgen -q --method random --unconstrained <"$IMAGES" >free
    fails_with 1 "put drcfilter" draw contact <free
    fails_with 1 "put drcfilter" advgen --method random <free
}

@test "advgen: both layers in either order, and one layer twice, all reach the library" {
    for layers in "metal1 contact" "contact metal1" "metal1 metal1" "contact contact"; do
        draw "${layers% *}" <"$IMAGES" | harden >first
        draw "${layers#* }" <first | advgen -q --method random | tee proposed | drcfilter -q >second
        adds_edits first second
        cmp <(edits <proposed) <(edits <second)
        cell2lib -q --gds both.gds <second
        cmp <(lib2cell -q --rules nangate45 both.gds | draw metal1,contact | records image .bits) \
            <(draw metal1,contact <second | records image .bits)
    done
}

@test "advgen: a search adds to earlier edits, and a control replaces only those of the search" {
    draw contact <"$IMAGES" | harden | draw metal1 >first
    search --islands 2 <first >second
    adds_edits first second
    advgen -q --method random <second >control
    adds_edits first control
    run ! adds_edits second control
    draw contact <second | advgen -q --method random >third
    adds_edits second third
    harden --variants 1 <first | records image 'select(.name == "NOR2_X1").variant' | xargs | grep -x '0 1'
}

@test "advgen: twins keep their contacts under later searches, and lose no earlier edit" {
    draw contact <"$IMAGES" | advgen -q --method twin >twins
    draw metal1,contact <twins | harden >later
    adds_edits twins later
    (($(draw contact <later | records image 'select(.name | test("NAND|NOR")).bits' | uniq | wc -l) == 1))
    change_images 'del(.twinned)' <twins | draw contact | harden | records image .edit_kinds | tail -n 2 |
        cmp - <(records image .edit_kinds <twins | tail -n 2)
    draw contact <"$IMAGES" | harden --share 0.2 >moved
    fails_with 1 "before any other advgen" advgen --method twin <moved
    recshard --name NOR2_X1 <"$IMAGES" | advgen --method twin 2>err >lone
    grep -q 'NOR2_X1 hides nothing until its twin NAND2_X1' err
}

@test "advgen: a cell that was misread before does not count as fooled" {
    change_images 'if .class == "NOR" then .class = "INV" else . end' <"$IMAGES" | search >searched
    [[ $(records search 'select(.name == "NOR2_X1") | [.stopped, .edits]' <searched) == '["misread before",0]' ]]
    [[ $(records image 'select(.name == "NOR2_X1").against' <searched) == "" ]]
}

@test "evalgate: tells of edits after training, even in a library that was read back" {
    harden <"$IMAGES" | cell2lib -q --gds hard.gds
    lib2cell -q --rules nangate45 hard.gds | draw metal1 | morph | nnscore -m "$TEMPLATES" | evalgate >result
    grep -q '^caution   3 images show cells that were edited after' result
    morph --seed 2 <"$IMAGES" | nnscore -m "$TEMPLATES" | evalgate --json | jq -e '.edited_since_training == false'
}

@test "deisland: clears islands where the contacts share the metal's plane" {
    draw metal1+contact <"$IMAGES" >stock
    propose NOR2_X1 0 island 270,1000,335,1065 <stock | drcfilter -q >edited
    run ! cmp <(records image .bits <edited) <(records image .bits <stock)
    cmp <(deisland -q <edited | records image .bits) <(records image .bits <stock)
}

@test "stages: each drops the records that it outdates, and only those" {
    search <"$IMAGES" | drcfilter -q | nnscore -m "$TEMPLATES" >full
    left() { "$@" <full | rec2json | jq -sc '[("recogniser", "gate_score", "search", "filtered") as $type |
        map(select(.type == $type)) | length]'; }
    [[ $(left draw metal1) == '[0,0,0,0]' ]]
    [[ $(left search) == '[0,0,4,0]' ]]
    [[ $(left drcfilter -q) == '[0,0,4,4]' ]]
    [[ $(left morph --copies 2) == '[0,0,4,4]' ]]
    [[ $(left deisland -q) == '[0,0,4,4]' ]]
    [[ $(left nnscore -m "$TEMPLATES") == '[1,4,4,4]' ]]
    [[ $(advgen -q --method random --unconstrained <"$IMAGES" | drcfilter -q | records search .name) == FILL_X1 ]]
}

@test "stages: records stay with their image" {
    nntrain -q --arch template --seed 2 --validate 0.5 -o other <"$COPIES"
    search <"$IMAGES" | with_unknown_records | drcfilter -q | morph | nnscore -m "$TEMPLATES" |
        nnscore -m other | recshard -q --name NOR2_X1 >one
    evalgate --json <one | jq -es 'map(.images) == [1, 1]'
    [[ $(records search .name <one) == NOR2_X1 && $(records filtered .name <one) == NOR2_X1 ]]
}

@test "stages: a record of unknown type, anywhere, changes nothing and passes on" {
    with_unknown_records <"$COPIES" >odd
    with_unknown_records <"$TEMPLATES" >model
    nntrain -q --arch template <odd | cmp - "$TEMPLATES"
    cmp <(nnscore -m model <odd | evalgate) <(nnscore -m "$TEMPLATES" <"$COPIES" | evalgate)
    for stage in "draw contact" morph "deisland -q" "nnscore -m model" recjoin; do
        [[ $($stage <odd | count mine) == "$(count mine <odd)" ]]
    done
    with_unknown_records <"$IMAGES" >odd
    for part in 1 2; do recshard --part $part --of 2 <odd | harden; done | recjoin | cell2lib -q --gds odd.gds
    harden <"$IMAGES" | cell2lib -q --gds - | cmp - odd.gds
}

@test "nntrain: a photograph is held out with all its copies, and no figure is given without one" {
    rec2png --cell '[IN]*' --dir single <"$IMAGES"
    png2rec -q --width 80 --height 170 single | morph --copies 7 >copies
    nntrain --arch template <copies 2>err >model
    grep -q 'there is no accuracy' err
    [[ $(records model_property 'select(.name | startswith("held_out"))' <model) == "" ]]
    png2rec -q --width 80 --height 170 single | morph --seed 2 | nnscore -m model | evalgate --json |
        jq -e '.split == "training"'
    fails_with 2 "--by copy does not apply" nntrain --by copy <copies
    for class in INV NAND NOR; do
        morph --copies 2 <"$IMAGES" | change_images ".class = \"\"" | rec2png --cell "$class*" --dir "many-$class"
        mkdir -p "many/$class"
        mv "many-$class"/*.1.png "many/$class/1.png"
        mv "many-$class"/*.2.png "many/$class/2.png"
    done
    png2rec -q --width 80 --height 170 many | morph --copies 5 |
        nntrain --arch template --validate 0.5 2>err >model
    grep -q 'on 15 held-out images, split by photograph' err
}

@test "nntrain: a model that is trained further loses its old held-out figure" {
    nntrain -q --arch fc2 --epochs 1 -o first <"$COPIES"
    figures() { records model_property 'select(.name == "held_out_accuracy").values[]' | wc -l; }
    (($(figures <first) == 1 && $(nntrain -q -m first --epochs 1 --validate 0 <"$COPIES" | figures) == 0))
}

@test "options: those that do not apply are refused" {
    refuses() { fails_with 2 "--$1 does not apply" "${@:2}" <"$IMAGES"; }
    refuses model advgen --method random -m "$TEMPLATES"
    refuses tabs advgen --method twin --tabs 1
    refuses share search --share 0.1
    refuses upright advgen --method random --upright
    refuses metal search --unconstrained --metal 0.1
    refuses drops search --drops 1
    refuses kernel morph --kernel square
    refuses bias morph --operation erode --bias 1
    refuses loss nntrain --loss softmax
    refuses epochs nntrain --arch template --epochs 2
    refuses by nntrain --validate 0 --by cell
    refuses scale rec2png --dir out --scale 1
    refuses metal-share drcfilter --paper --metal-share 0.1
    refuses contacts-kept drcfilter --contacts-kept 1
    draw contact <"$IMAGES" >contacts
    IMAGES=contacts refuses area deisland --area 100
    IMAGES=contacts refuses tabs advgen --method random --tabs 1
    xzcat "$ROOT/tests/stored/pairs.xz" >pairs
    IMAGES=pairs refuses width rasterize --width 1049
    IMAGES=pairs refuses smoothing nntrain --smoothing 0.1
    IMAGES=pairs refuses gradient nnscore --gradient
}
