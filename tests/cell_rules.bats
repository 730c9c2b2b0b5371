#!/usr/bin/env bats
# What makes an edited cell legal, in advgen, drcfilter and cell2lib alike.
load helpers
load cell_helpers

@test "edits: random edits of the toy cells have no fault in KLayout" {
    toy_library
    for layer in metal1 contact; do
        rasterize --layer $layer --width 80 --height 170 <imgs |
            advgen -q --method random --variants 6 | drcfilter -q | cell2lib -q --gds new.gds
        judge cell_faults before=toy.gds after=new.gds
    done
}

@test "edits: an island that takes a pin's last via site is dropped and refused" {
    cat >pin.lef <<'EOF'
MACRO INV_X1 SIZE 2 BY 1.4 ;
  PIN A PORT LAYER metal1 ; RECT 0.5 0.5 0.57 0.57 ; END END A
  OBS LAYER metal1 ; RECT 0.4 0.635 0.7 0.7 ; END
END INV_X1
EOF
    lib2cell -q --rules nangate45 --lef pin.lef | rasterize --layer metal1 >imgs
    propose INV_X1 0 island 635,500,700,570 <imgs >blocked
    [[ $(drcfilter -q <blocked | records filtered '.reasons[]') == "pin left without room for a via" ]]
    fails_with 1 "pin left without room for a via" cell2lib --gds new.gds <blocked
    propose INV_X1 0 island 670,500,735,570 <imgs | cell2lib -q --gds new.gds
}

@test "rules: contradictions are refused" {
    contradicts() {
        sed "$2" "$ROOT/common/data/nangate45.rules" >bad.rules
        fails_with 1 "$1" lib2cell --rules bad.rules --lef "$TOY/toy.lef"
    }
    contradicts "layer 'metal1' is the metal already" 's/^contact contact/contact metal1/'
    contradicts "layer 'active' is the active already" 's/^poly .*/poly active/'
    contradicts "layer 'contact' is the contact already" 's/^outline .*/via contact/'
    contradicts "put them in order" 's/^wider 500/wider 200/'
    contradicts "give all of wide-width" '/^wide-space/d'
}

@test "rules: a margin is never less than half the space" {
    sed 's/^metal-margin.*/metal-margin 0/' "$ROOT/common/data/nangate45.rules" >lax.rules
    lib2cell -q --rules lax.rules --lef "$TOY/toy.lef" | rasterize --layer metal1 >imgs
    propose NOR2_X1 0 tab 535,500,567.5,565 <imgs | cell2lib -q --gds new.gds
    propose NOR2_X1 0 tab 535,500,570,565 <imgs | fails_with 1 "too near the cell's edge" cell2lib --gds new.gds
}

@test "drcfilter: --contacts-kept is refused for images of metal alone" {
    toy_library
    rasterize --layer metal1 --width 80 --height 170 <imgs | advgen -q --method random --unconstrained >free
    drcfilter -q --metal-share 0.1 <free >/dev/null
    fails_with 2 "--contacts-kept does not apply" drcfilter --contacts-kept 1 <free
}
