#!/usr/bin/env bats
# drcfilter, cell2lib and swapcells.
load helpers
load cell_helpers

ISLAND=270,1000,335,1065 # free in NOR2_X1

# usage: verdict CELL KIND METAL [CONTACT [REMOVED]]. Prints why drcfilter drops the edit.
verdict() {
    propose "$1" 0 "${@:2}" <imgs | drcfilter -q | records filtered '.reasons[]'
}

@test "drcfilter: says why it drops an edit" {
    toy_library
    [[ $(verdict NOR2_X1 island $ISLAND) == "" ]]
    [[ $(verdict NOR2_X1 island 270,1000,330,1065) == "metal too narrow" ]]
    [[ $(verdict NOR2_X1 island 195,1000,260,1065) == "metal too close" ]]
    [[ $(verdict NOR2_X1 island 271,1000,336,1065) == "off the grid" ]]
    [[ $(verdict NOR2_X1 tab 135,1000,465,1065) == "connectivity changed" ]]
    [[ $(verdict NOR2_X1 tab 535,1000,570,1065) == "too near the cell's edge" ]]
    [[ $(verdict NOR2_X1 contact 270,965,335,1100 $ISLAND) == "" ]]
    [[ $(verdict NOR2_X1 contact "" $ISLAND) == "contact without its metal pad" ]]
    [[ $(verdict NOR2_X1 contact 250,965,315,1100 250,1000,315,1065) == "contact too close to poly" ]]
    [[ $(verdict NOR2_X1 drop "" "" 70,200,135,265) == "" ]]
    [[ $(verdict NOR2_X1 drop "" "" 470,200,535,265) == "connectivity changed" ]]
    [[ $(verdict NOR2_X1 move "" 70,190,135,255 70,200,135,265) == "" ]]
    [[ $(verdict NOR2_X1 move "" 70,210,135,275 70,200,135,265) == "contacts too close" ]]
}

@test "drcfilter: keeps the legal edits among illegal ones, and draws them" {
    toy_library
    propose NOR2_X1 0 island $ISLAND <imgs | drcfilter -q >good
    propose NOR2_X1 0 island $ISLAND <imgs | propose NOR2_X1 0 island 270,1100,335,1165 |
        drcfilter 2>err >mixed
    grep -q 'dropped 1: metal too close' err
    cmp <(records image . <good) <(records image . <mixed)
    run ! cmp <(records image .bits <good) <(records image .bits <imgs)
}

@test "drcfilter: refuses fabricated images and layers without rules" {
    toy_library
    morph <imgs >copies
    fails_with 1 "put morph after drcfilter" drcfilter <copies
    rasterize --layer poly <imgs | change_images '.stage = "perturbed"' >changed
    fails_with 1 "layer poly cannot be edited" drcfilter <changed
    grep -v contact-inside "$ROOT/common/data/nangate45.rules" >less.rules
    lib2cell -q --rules less.rules toy.gds | rasterize --layer contact |
        change_images '.stage = "perturbed"' >changed
    fails_with 1 "lack 'contact-inside'" drcfilter <changed
}

@test "drcfilter: agrees with KLayout on random edits" {
    need_data
    gzip -dc "$DATA/nangate45/lib/NangateOpenCellLibrary.gds.gz" >stock.gds
    lib2cell -q --rules nangate45 stock.gds |
        rasterize --layer metal1 --pixel 200 --width 60 --height 12 | rec2json >stock.json
    judge random_edits gds=stock.gds json=stock.json cells=NAND2_X1,XOR2_X1,AOI22_X1,INV_X4 count=300
    json2rec <edited.json | drcfilter -q |
        records filtered 'select(.reasons != []) | "\(.name)__v\(.variant)"' | sort >ours
    run judge cell_faults before=before.gds after=after.gds
    sed -n 's/: .*//p' <<<"$output" | grep __v | sort -u | diff ours -
    (($(wc -l <ours) > 50 && $(wc -l <ours) < 250))
}

@test "cell2lib: edits reach the GDSII, and nothing else changes" {
    toy_library
    propose NOR2_X1 0 contact 270,965,335,1100 $ISLAND <imgs |
        propose NOR2_X1 0 drop "" "" 70,200,135,265 | drcfilter -q | tee legal |
        cell2lib -q --gds new.gds
    lib2cell -q --rules nangate45 new.gds | rasterize --layer metal1,contact --width 80 --height 170 |
        records image .bits | cmp - <(records image .bits <legal)
    judge new_markers before=toy.gds after=new.gds layer=11/0 rule=65 area=0
    morph --copies 2 <legal | cell2lib -q --gds - | cmp - new.gds
    cell2lib -q --gds - <imgs | cmp - toy.gds
}

@test "cell2lib: removes a contact that is a copy of another structure" {
    make_gds placed-contacts
    lib2cell -q --rules nangate45 placed-contacts.gds | rasterize --layer contact |
        propose INV_X1 0 drop "" "" 70,200,135,265 | cell2lib -q --gds new.gds
    [[ $(lib2cell -q --rules nangate45 new.gds |
        records cell 'select(.name == "INV_X1") | .shape_rects[][12:]') == \
        '[70000,340000,135000,405000]' ]]
}

@test "cell2lib: new metal is a pin or an obstruction in the LEF" {
    toy_library
    propose NOR2_X1 0 island $ISLAND <imgs | propose NOR2_X1 0 tab 535,500,555,565 |
        cell2lib -q --gds new.gds --lef new.lef
    [[ $(diff toy.lef new.lef | grep -c '^<') == 0 ]]
    sed -n '/^MACRO NOR2_X1/,$p' new.lef >macro
    sed -n '/PIN Z/,/END Z/p' macro | grep -q 'RECT 0.535 0.5 0.555 0.565 ;'
    sed -n '/OBS/,/END/p' macro | grep -q 'RECT 0.27 1 0.335 1.065 ;'
    cmp <(lib2cell -q --rules nangate45 new.gds | rasterize --layer metal1 | records image .bits) \
        <(lib2cell -q --rules nangate45 --lef new.lef | rasterize --layer metal1 | records image .bits)
}

@test "cell2lib: variants get entries of their own in all three files" {
    toy_library
    propose NAND2_X1 2 tab 535,500,555,565 <imgs | cell2lib -q --gds v.gds --lef v.lef --lib v.lib
    grep -q 'FOREIGN NAND2_X1__v2 ' v.lef
    grep -q 'not characterised' v.lib
    lib2cell -q --rules nangate45 --lef v.lef --lib v.lib --classes function v.gds >cells
    [[ $(records cell 'select(.class == "NAND2") | .name' <cells | xargs) == "NAND2_X1 NAND2_X1__v2" ]]
    cmp <(records cell 'select(.name == "NAND2_X1") | .shape_rects' <cells) \
        <(records cell 'select(.name == "NAND2_X1") | .shape_rects' <imgs)
    rasterize --layer metal1 <cells | propose NAND2_X1 2 tab 535,500,555,565 >again
    fails_with 1 "has a cell NAND2_X1__v2 already" cell2lib --gds w.gds <again
}

@test "cell2lib: refuses what is not legal, and leaves no file" {
    toy_library
    mkdir out
    refuses() { fails_with 1 "$1" cell2lib --gds out/h.gds --lef out/h.lef; }
    propose NOR2_X1 0 island 195,1000,260,1065 <imgs |
        refuses "cell NOR2_X1 is illegal near (135, "
    change_images '.stage = "perturbed"' <imgs >perturbed
    refuses "put drcfilter after advgen" <perturbed
    drcfilter -q --paper <perturbed >paper
    refuses "comes from drcfilter --paper" <paper
    head -c -20 imgs | refuses "stdin"
    lib2cell -q --rules nangate45 toy.gds | refuses "give lib2cell --lef"
    cat imgs imgs >two
    refuses "holds 2 libraries" <two
    # The edit is legal in the stream's cell, from which the output wire has been cut.
    rec2json <imgs | jq -c 'if .type == "cell" then .shape_layers[] |= map(0) else . end' | json2rec |
        propose NOR2_X1 0 island 400,1000,465,1065 | refuses "would differ on layer metal1"
    [[ -z $(ls out) ]]
}

@test "swapcells: swaps where the variant fits, and changes only macro names" {
    toy_library
    propose NOR2_X1 1 island $ISLAND <imgs | cell2lib -q --lef v.lef
    swapcells --rules nangate45 --lef v.lef "$TOY/toy.def" >new.def 2>err
    grep -q '2 of 6 instances (33.3%) are variants; 3 have none that fits, 1 have none at all' err
    [[ $(grep __v1 new.def | cut -d' ' -f2,3 | xargs) == "free NOR2_X1__v1 NOR2_X1 NOR2_X1__v1" ]]
    sed s/__v1// new.def | cmp - "$TOY/toy.def"
    fails_with 1 "has a variant NAME__vN" swapcells --rules nangate45 --lef toy.lef "$TOY/toy.def"
    fails_with 1 "no routing layer li1" swapcells --rules sky130hd --lef v.lef "$TOY/toy.def"
    sed '/^MACRO NOR2_X1__v1/,$s/SIZE 0.6/SIZE 0.8/' v.lef >wider.lef
    fails_with 1 "is not NOR2_X1 with metal added" \
        swapcells --rules nangate45 --lef wider.lef "$TOY/toy.def"
}

@test "swapcells: the seed chooses among the variants" {
    toy_library
    change_images 'if .name == "NOR2_X1" then .variant = (1, 2, 3) else . end' <imgs |
        cell2lib -q --lef v.lef
    swap() { swapcells -q --rules nangate45 --lef v.lef --seed "$1" "$TOY/toy.def"; }
    cmp <(swap 1) <(swap 1)
    run ! cmp <(swap 1) <(swap 2)
}

@test "edits: osu018's metal1, from its LEF alone, gets no new marker in KLayout" {
    need_data
    lib2cell -q --rules osu018 --lef "$DATA/osu018/lib/osu018_stdcells.lef.gz" | rasterize --layer metal1 >imgs
    cell2lib -q --gds old.gds <imgs
    advgen -q --method random --unconstrained <imgs | drcfilter -q | cell2lib -q --gds new.gds
    judge new_markers before=old.gds after=new.gds layer=49/0 rule=300 area=0.2
}

@test "edits: sky130hd's li1 gets no new marker in KLayout" {
    need_data
    local gds=$DATA/sky130hd/lib/sky130_fd_sc_hd.gds.gz
    lib2cell -q --rules sky130hd "$gds" | rasterize --layer li1 |
        advgen -q --method random --unconstrained | drcfilter -q | cell2lib -q --gds new.gds
    judge new_markers before="$gds" after=new.gds layer=67/20 rule=170 area=0.0561
}

@test "swapcells: a suite layout keeps its connectivity and gets no new marker in KLayout" {
    need_data
    local lib=$DATA/nangate45/lib/NangateOpenCellLibrary
    gzip -dc "$DATA/nangate45/layouts/tamu/c880.def.gz" >old.def
    lib2cell -q --rules nangate45 --lef "$lib.lef.gz" "$lib.gds.gz" | rasterize --layer metal1 |
        advgen -q --method random --unconstrained --variants 3 | drcfilter -q | cell2lib -q --lef v.lef
    swapcells -q --rules nangate45 --lef v.lef old.def >new.def
    judge new_markers before=old.def after=new.def lef=v.lef layer=metal1 rule=65 area=0
    sed 's/__v[0-9]//' new.def | cmp - old.def
}
