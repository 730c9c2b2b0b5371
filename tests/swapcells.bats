#!/usr/bin/env bats
# What keeps swapcells from putting a variant in a place.
load helpers
load cell_helpers

# usage: swapped_with SECTION. Prints which of the toy design's cells become variants.
swapped_with() {
    sed "/^NETS/i $1" "$TOY/toy.def" | swapcells -q --rules nangate45 --lef v.lef - |
        awk '/__v1/ { print $2 }' | xargs
}

@test "swapcells: new metal keeps its distance from fill and from routing blockages" {
    toy_library
    propose NOR2_X1 1 island 270,1000,335,1065 <imgs | cell2lib -q --lef v.lef
    fill() { swapped_with "FILLS 1 ; - $1 ; END FILLS"; }
    [[ $(fill "LAYER metal1 RECT ( 270 1000 ) ( 335 1065 )") == NOR2_X1 ]]
    [[ $(fill "LAYER metal1 RECT ( 270 870 ) ( 335 940 )") == NOR2_X1 ]]
    [[ $(fill "LAYER metal1 RECT ( 270 870 ) ( 335 935 )") == "free NOR2_X1" ]]
    [[ $(fill "VIA via12 ( 300 1030 )") == NOR2_X1 ]]
    [[ $(fill "LAYER metal2 RECT ( 270 1000 ) ( 335 1065 )") == "free NOR2_X1" ]]
    block() { swapped_with "BLOCKAGES 1 ; - $1 RECT ( 0 0 ) ( 600 1400 ) ; END BLOCKAGES"; }
    [[ $(block "LAYER metal1") == NOR2_X1 ]]
    [[ $(block "LAYER metal1 + FILLS") == "free NOR2_X1" ]]
    [[ $(block PLACEMENT) == "free NOR2_X1" ]]
}

@test "swapcells: a wire is in the way in each of a cell's eight orientations" {
    toy_library
    propose NOR2_X1 1 island 270,1000,335,1065 <imgs | cell2lib -q --lef v.lef
    # The island's centre, in a cell of 600 by 1400.
    for place in N:302:1032 S:298:368 FN:298:1032 FS:302:368 W:368:302 E:1032:298 FW:1032:302 FE:368:298; do
        IFS=: read -r orientation x y <<<"$place"
        swapcells --rules nangate45 --lef v.lef - 2>&1 >/dev/null <<<"
            DESIGN d ; UNITS DISTANCE MICRONS 1000 ; COMPONENTS 2 ;
            - hit NOR2_X1 + PLACED ( 0 0 ) $orientation ;
            - free NOR2_X1 + PLACED ( 2000 0 ) $orientation ; END COMPONENTS
            NETS 1 ; - n + ROUTED metal1 ( $x $y ) RECT ( -5 -5 5 5 ) ; END NETS END DESIGN" |
            grep '1 of 2 instances'
    done
}
