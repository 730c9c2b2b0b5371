#!/usr/bin/env bats
load helpers
load cell_helpers
load gate_helpers

setup_file() {
    toy_models
    export HARDENED=$PWD/hardened
    advgen -q -m "$NETWORK" --upright --queries 3000 --report report <"$IMAGES" >"$HARDENED"
}

quick() {
    advgen -q -m "$NETWORK" --upright --queries 600 "$@"
}

@test "advgen: the written library fools the network, and evalgate warns of the tailored edits" {
    drcfilter -q <"$HARDENED" | tee legal | cell2lib -q --gds hardened.gds
    lib2cell -q --rules nangate45 hardened.gds | rasterize --layer metal1 --width 80 --height 170 >seen
    (($(accuracy "$NETWORK" <seen) <= 40))
    morph <legal | nnscore -m "$NETWORK" | evalgate >result
    grep -q 'edited against this very model' result
    morph <legal | nnscore -m "$TEMPLATES" | evalgate --json | jq -e '.edited_against_model | not'
}

@test "advgen: each method's edits fool more than none, and all pass drcfilter" {
    for method in jsma deepfool square combined; do
        advgen -q -m "$NETWORK" --upright --method $method --queries 2000 <"$IMAGES" >proposed
        drcfilter -q <proposed >legal
        cmp <(records image .bits <proposed) <(records image .bits <legal)
        (($(accuracy "$NETWORK" <legal) <= 70))
    done
}

@test "advgen: edits contacts, and both layers at once for a model of each" {
    toy_images contact >contacts
    morph --copies 7 <contacts | nntrain -q --arch narrow --upright --epochs 40 -o model
    advgen -q -m model --upright --queries 2000 <contacts | drcfilter -q >legal
    (($(accuracy model <legal) <= 70))
    toy_images metal1,contact | quick -m model | records image '.edit_kinds[]' >kinds
    grep -qE 'island|tab|grow' kinds
    grep -qE 'contact|move|drop' kinds
    fails_with 1 "the model is for layer contact" quick -m model <"$IMAGES"
}

@test "advgen: narrows the lead of template matching too" {
    certainty() { nnscore -m "$TEMPLATES" | records gate_score 'select(.name == "NOR2_X1") | .probabilities[][2]'; }
    certainty <"$IMAGES" | jq -e '. > 0.999'
    advgen -q -m "$TEMPLATES" --upright --samples 2 --queries 3000 <"$IMAGES" | certainty | jq -e '. < 0.98'
}

@test "advgen: the same bytes at any thread count" {
    cmp <(quick --threads 1 <"$IMAGES") <(quick --threads 3 <"$IMAGES")
}

@test "advgen: the report agrees with drcfilter on the cost, and says why each search stopped" {
    grep -qP '^FILL_X1\t0\t\tno class\t0\t0\t0\t' "$BATS_FILE_TMPDIR/report"
    grep -qP '^NOR2_X1\t0\tNOR\t[a-z ]+\t[1-9]' "$BATS_FILE_TMPDIR/report"
    cost='select(.metal_um2 > 0) | [.name, .metal_um2, .capacitance_af]'
    records search "$cost" <"$HARDENED" >ours
    drcfilter -q <"$HARDENED" | records filtered "$cost" | cmp - ours
    (($(wc -l <ours) == 3))
}

@test "advgen: keeps to its budgets, and names the cells that they leave no room" {
    quick --tabs 2 --islands 0 --widenings 0 <"$IMAGES" | records image .edit_kinds >kinds
    jq -es 'all(length <= 2) and (add | unique) == ["tab"]' kinds
    advgen -m "$NETWORK" --metal 0 <"$IMAGES" 2>err >same
    grep -q 'lack of room: INV_X1, NAND2_X1, NOR2_X1' err
    cmp <(records image .bits <same) <(records image .bits <"$IMAGES")
}

@test "advgen: random matches the area of earlier edits with others" {
    advgen -q --method random <"$HARDENED" >control
    paste <(records search .pixels <"$HARDENED") <(records search 'select(.method == "random") | .pixels' <control) |
        awk '$2 < 0.7 * $1 || $2 > $1 + 800 { exit 1 }'
    run ! cmp <(records image .bits <control) <(records image .bits <"$HARDENED")
    advgen -q --method random <"$IMAGES" | drcfilter 2>err >legal
    grep -q 'in 3 of 4 images' err
}

@test "advgen: variants differ, and leave the cell itself as it was" {
    quick --variants 2 --queries 2000 <"$IMAGES" | drcfilter -q | cell2lib -q --gds variants.gds
    lib2cell -q --rules nangate45 variants.gds | rasterize --layer metal1 --width 80 --height 170 >seen
    (($(records image .bits <seen | sort -u | wc -l) == 10))
    cmp <(records image 'select(.name | contains("__v") | not) | .bits' <seen) <(records image .bits <"$IMAGES")
}

@test "advgen: twins have one contact image, and a later search leaves them alone" {
    toy_images contact | advgen -q --method twin | drcfilter -q >twins
    (($(records image 'select(.name | test("NAND|NOR")) | .bits' <twins | uniq | wc -l) == 1))
    morph --copies 7 <twins | nntrain -q --arch template -o model
    advgen -q -m model --queries 200 <twins >later
    [[ $(records search 'select(.stopped == "edited before") | .name' <later | xargs) == "NAND2_X1 NOR2_X1" ]]
}

@test "advgen: free squares fool the network, and the filter drops some of them" {
    quick --method square --unconstrained --queries 2000 <"$IMAGES" >free
    [[ $(records image .stage <free | xargs) == "original perturbed perturbed perturbed" ]]
    (($(accuracy "$NETWORK" <free) <= 40))
    drcfilter <free 2>err >legal
    grep -q dropped err
}

@test "advgen: refuses what it cannot edit" {
    fails_with 2 "needs a model" advgen <"$IMAGES"
    fails_with 1 "put morph after drcfilter" quick --report report <"$COPIES"
    [[ ! -e report ]]
    toy_images poly >gates
    fails_with 1 "layer poly cannot be edited" advgen --method random <gates
}
