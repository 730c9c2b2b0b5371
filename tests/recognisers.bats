#!/usr/bin/env bats
# nntrain and nnscore on images, evalgate and deisland.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load cell_helpers
load gate_helpers

setup_file() {
    toy_models
}

@test "nntrain: a network and templates both name fresh copies of the toy cells" {
    for model in "$NETWORK" "$TEMPLATES"; do
        morph --copies 10 --seed 2 <"$IMAGES" | nnscore -m "$model" | evalgate --json >result
        jq -e '.images == 30 and .accuracy == 100 and .unlabelled == 10 and .split == "copy"' result
        jq -e '.classes.NOR.taken_for == {"NOR": 10} and (.edited_against_model | not)' result
    done
}

@test "nnscore: a file of several recognisers is refused" {
    cat "$NETWORK" "$TEMPLATES" >joined
    fails_with 1 "give one model a file" nnscore -m joined <"$IMAGES"
}

@test "nnscore: --gradient adds a slope for each pixel of a box, and changes no score" {
    nnscore --gradient -m "$NETWORK" <"$IMAGES" >explained
    records gate_gradient '.box[] as [$x0, $y0, $x1, $y1] | .values[] | [length == ($x1 - $x0) * ($y1 - $y0), max > 0]' \
        <explained | jq -es 'length == 4 and (flatten | all)'
    cmp <(records gate_score . <explained) <(nnscore -m "$NETWORK" <"$IMAGES" | records gate_score .)
    fails_with 1 "starts with a convolution" nnscore --gradient -m "$TEMPLATES" <"$IMAGES"
}

@test "nntrain: RecoG-Net is the default, and has the paper's 47,482,787 weights" {
    lib2cell -q --rules "$DEMO.rules" --lef "$DEMO.lef" | rasterize --layer metal1 >cells
    nntrain --epochs 1 <cells 2>err >/dev/null
    grep -q 'recognet: 47482787 weights, 11 classes' err
}

@test "nntrain: the same model at any thread count, and another from another seed" {
    train() { nntrain -q --arch conv8,pool3,drop0.5,conv8,pool3,fc16 --epochs 2 "$@" <"$COPIES"; }
    cmp <(train --threads 1) <(train --threads 3)
    run ! cmp <(train | records weight_values .) <(train --seed 2 | records weight_values .)
}

@test "nntrain: holds out copies or whole cells, and evalgate names each split" {
    nnscore -m "$NETWORK" <"$COPIES" | evalgate --json >result
    jq -e '.split == "mixed" and .splits.copy.images + .splits.training.images == 21' result
    jq -e '.splits.copy.images >= 3 and .splits.copy.images <= 6' result
    change_images 'if .class == "NOR" then .class = "NAND" else . end' <"$COPIES" >two-classes
    nntrain --arch template --by cell --validate 0.5 <two-classes >model 2>err
    grep -q 'on 7 held-out images, split by cell' err
    nnscore -m model <two-classes | evalgate --json | jq -e '.splits.cell.images == 7'
}

@test "nntrain: continues from a model, which is then another" {
    nntrain -q -m "$NETWORK" --upright --epochs 1 -o further <"$COPIES"
    nnscore -m "$NETWORK" <"$IMAGES" | nnscore -m further | evalgate --json >results
    jq -es 'length == 2 and .[0].model != .[1].model and .[1].accuracy == 100' results
    fails_with 1 "is a narrow model, not deep" nntrain -m "$NETWORK" --arch deep <"$COPIES"
    fails_with 1 "cannot be trained further" nntrain -m "$TEMPLATES" <"$COPIES"
}

@test "nntrain: names what is wrong with a network or with the images, and writes nothing" {
    refuses() { fails_with 1 "$1" nntrain -o model --arch "$2" <"${3:-$IMAGES}" && [[ ! -e model ]]; }
    refuses "'recognit' is neither a layer" recognit
    refuses "'conv0' needs a width" conv0
    refuses "'conv8y' is neither" conv8y,fc4
    refuses "'pool2' follows a dense layer" fc8,pool2
    refuses "'drop1' needs" conv8,drop1
    refuses "larger than what is left" pool15,pool15
    refuses "more than 268 million" conv4096,fc4096
    change_images '.class = ""' <"$IMAGES" >unlabelled
    refuses "no image that has a class" narrow unlabelled
    toy_images contact | cat "$IMAGES" - >unlike
    refuses "has layer contact, but the first image has metal1" narrow unlike
}

@test "nnscore: refuses another layer, size or pixel, and a model of another kind" {
    refuses() { fails_with 1 "$1" nnscore -m "$NETWORK"; }
    toy_images contact >other
    refuses "for layer metal1, but the image of FILL_X1 has contact" <other
    toy_images metal1 --width 90 >other
    refuses "for image size 170 x 80, but the image of FILL_X1 has 170 x 90" <other
    toy_images metal1 --pixel 12 >other
    refuses "for pixel size 10 nm, but the image of FILL_X1 has 12 nm" <other
    fails_with 1 "give -m FILE" nnscore <"$IMAGES"
    rec2json <"$NETWORK" | jq -c 'select(.name != "layers")' | json2rec >foreign
    fails_with 1 "not one for cell images" nnscore -m foreign <"$IMAGES"
}

@test "evalgate: counts wrong guesses and unknown classes, and needs scores" {
    change_images 'if .class == "NOR" then .class = "MUX" elif .class == "INV" then .class = "NAND"
        else . end' <"$IMAGES" | nnscore -m "$TEMPLATES" >scored
    evalgate --json <scored >result
    jq -e '.accuracy == 33.333 and .classes.MUX.accuracy == 0' result
    jq -e '.classes.NAND.taken_for == {"INV": 1, "NAND": 1}' result
    evalgate <scored | grep -qE '^NAND +2 +50.0% +1 +1 +\.$'
    fails_with 1 "put nnscore before evalgate" evalgate <"$IMAGES"
}

@test "deisland: restores a cell that has an island, and leaves contacts alone" {
    toy_images metal1,contact >both
    propose NOR2_X1 0 island 270,1000,335,1065 <both | drcfilter -q >edited
    run ! cmp <(records image .bits <edited) <(records image .bits <both)
    cmp <(deisland -q <edited | records image .bits) <(records image .bits <both)
    cmp <(deisland -q --area 2000 <edited | records image .bits) <(records image .bits <edited)
}
