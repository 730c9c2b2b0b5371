#!/usr/bin/env bats
# What crosses the split, and what must not.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load layout

# usage: tied USE
# Input u2/A goes up to M3, where a supply takes it, and a rail of that supply holds u3/A on M1.
tied() {
    nets "- s ( u2 A ) ( u3 A ) + USE $1 + ROUTED M1 ( 10400 1000 ) via1 via2 ( 12000 * )
        NEW M1 ( 10400 9000 ) ( * $2 ) via1 via2 ;"
}

@test "blindness: no change to the BEOL shows in the FEOL's file, features, images, scores or choices" {
    local feol beol
    for feol in 1 2; do
        for beol in 1 2 3 4; do
            python3 "$LAYOUT/random_beol.py" $feol $feol$beol | split_at M2 -q --lib "$LAYOUT/cells.lib" >frags
            shows 'unscored | keys' '["tied"]' <frags
            {
                frag2def <frags
                frag2feat <frags | rasterize | tee pairs | geometry_of | jq -c 'del(.name)'
                nnscore <pairs | netmatch | rec2json | grep -E '^\{"type":"(candidates|choices)"'
            } >view$beol
            cmp view1 view$beol
            rec2json <frags | grep _keys >key$beol
        done
        run ! cmp key1 key2
    done
}

@test "blindness: a tie is one only where the FEOL makes it, also after resplit" {
    local view='[[.ties[] as $tie | .cells[$tie.cell].name, .supplies[$tie.supply].is_ground],
        groups, [.fragments[].kind], .tie_keys, unscored]'
    tied GROUND 8000 | split_at M2 | shows "$view" '[["u3", 1], ["u2/A"], [2], [{fragment: 0, is_ground: 1}], {tied: 1}]'
    tied POWER 12000 | split_at M2 | shows "$view" '[["u3", 0], ["u2/A"], [2], [{fragment: 0, is_ground: 0}], {tied: 1}]'
    tied GROUND 8000 | split_at M3 | resplit | shows "$view" '[["u3", 1], ["u2/A"], [2], [{fragment: 0, is_ground: 1}], {tied: 1}]'
    nets '- s ( u2 A ) + USE GROUND ;' | split_at M2 | frag2def |
        cmp - <(nets '- s ( u2 A ) + USE POWER ;' | split_at M2 | frag2def)
}

@test "blindness: no byte of a blind stream depends on the BEOL, not even a checksum" {
    tied GROUND 8000 | split_at M2 --blind >short
    tied GROUND 8000 | sed 's/( 12000 \* )/( 13000 * )/' >longer.def
    grep -q 13000 longer.def
    split_at M2 --blind <longer.def | cmp - short
}

@test "blindness: neither the layer that reaches a shapeless port nor the DEF's units show" {
    reached_on() {
        nets "- n ( PIN o ) ( u1 Y ) + ROUTED M1 ( 1600 1000 ) via1 $1 ( * 5000 ) ;" \
            'PINS 1 ; - o + NET n + DIRECTION OUTPUT + PLACED ( 1600 5000 ) N ; END PINS'
    }
    reached_on '' | split_at M1 | frag2def >expected
    reached_on 'via2 via3' | split_at M1 | frag2def | cmp - expected
    reached_on '' | sed -E 's/([0-9]00)\b/\10/g' >finer.def
    grep -q 'MICRONS 20000 ' finer.def
    split_at M1 <finer.def | frag2def | cmp - expected
}

@test "blindness: evalfunc knows the level of a tie that the attacker does not" {
    # An AND gate's input B is tied above the split, and the nearest source is the wrong one for A.
    gate() {
        def "COMPONENTS 1 ; - g AND + PLACED ( 0 0 ) N ; END COMPONENTS PINS 3 ;
            - i + NET a + DIRECTION INPUT + LAYER M2 ( 0 0 ) ( 9 9 ) + PLACED ( 400 -9000 ) N ;
            - near + NET b + DIRECTION INPUT + LAYER M2 ( 0 0 ) ( 9 9 ) + PLACED ( -400 1000 ) N ;
            - o + NET y + DIRECTION OUTPUT + LAYER M1 ( 0 0 ) ( 9 9 ) + PLACED ( 1600 1000 ) N ; END PINS
            NETS 3 ; - a ( g A ) + ROUTED M1 ( 400 1000 ) via1 ( * -9000 ) ; - y ( g Y ) ;
            - s ( g B ) + USE $1 + ROUTED M1 ( 400 2000 ) via1 ( * 9000 ) ; END NETS" |
            split_at M1 --lib "$LAYOUT/cells.lib" | frag2feat | netmatch --method nearest | evalfunc --json
    }
    gate GROUND | jq -e '.hamming_distance == 0'
    gate POWER | jq -e '.hamming_distance - 50 | fabs < 5'
}

@test "frag2def: the design and its ports keep their names only if asked" {
    nets '- n ( PIN secret ) ( u1 A ) ;' 'PINS 2 ; - secret + NET n ; - secret_supply + NET v + USE POWER
        + LAYER M4 ( 0 0 ) ( 9 9 ) + PLACED ( 0 0 ) N ; END PINS' | split_at M2 >frags
    [[ $(frag2def <frags | grep -cwE 'secret|secret_supply|top') == 0 ]]
    [[ $(frag2def --keep-names <frags | grep -cwE 'secret|secret_supply|top') == 4 ]]
}

@test "frag2def: an estimate is not written, however it got here" {
    nets '- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) ( 10400 * ) ;' | split_at M3 | rec2json |
        jq -c 'if .type == "design" then .is_estimate = true else . end' | json2rec >marked
    fails_with 1 "is marked as an estimate" frag2def -o front.def <marked
    resplit <marked | fails_with 1 "is marked as an estimate" frag2def -o front.def
    [[ ! -e front.def ]]
}

@test "frag2def: units are the LEF's at most, rules name every layer, and KLayout sees the same metal" {
    sed 's/MICRONS 2000/MICRONS 1000/' "$LAYOUT/tech.lef" >tech.lef
    nets '- n + NONDEFAULTRULE wide + ROUTED M2 ( 0 0 ) ( 0 900 ) ; END NETS SPECIALNETS 1 ;
        - v + USE POWER + ROUTED M1 210 ( 0 5000 ) ( 9000 * ) ; END SPECIALNETS NETS 0 ;' \
        'NONDEFAULTRULES 1 ; - wide + LAYER M2 WIDTH 400 ; END NONDEFAULTRULES' |
        layout2frag --lef tech.lef --lef "$LAYOUT/cells.lef" --split M2 - | frag2def >front.def
    grep -q 'MICRONS 1000 ;' front.def
    [[ $(grep -o 'M. WIDTH [0-9]*' front.def | xargs) == "M1 WIDTH 100 M2 WIDTH 200 M3 WIDTH 100 M4 WIDTH 100" ]]
    cat >load.py <<END
import pya
options = pya.LoadLayoutOptions()
options.lefdef_config.lef_files = ["tech.lef", "$LAYOUT/cells.lef"]
options.lefdef_config.read_lef_with_def = False
options.lefdef_config.dbu = 0.0005
layout = pya.Layout()
layout.read("front.def", options)
for index in sorted(layout.layer_indexes(), key=lambda index: layout.get_info(index).name):
    for shape in layout.cell("unnamed").shapes(index).each():
        if layout.get_info(index).name in ("M1", "M2"):
            print(shape.bbox(), end=" ")
END
    [[ $("$ROOT/tests/klayout/run" load.py 2>&1) == *"(0,4895;9000,5105) (-200,-200;200,1100) " ]]
}

@test "split: a sink that is alone on its net is counted as undriven" {
    nets '- a ( u1 A ) ; - o ( PIN o ) ; - y ( u1 Y ) ;' 'PINS 1 ; - o + NET o + DIRECTION OUTPUT ; END PINS' |
        split_at M2 | shows unscored '{undriven: 2}'
}

@test "a model knows its training layout after small changes and at any split" {
    local crc=$ROOT/examples/designs/crc.def.gz
    known() {
        frag2feat | nnscore -m model | rec2json | jq 'select(.type == "scoring").trained_on_it'
    }
    layout2frag "${DEMO_LIBRARY[@]}" --split 3 "$crc" | frag2feat | nntrain --epochs 1 -o model
    zcat "$crc" | sed -E '/^- \S+ FILL /d; s/^COMPONENTS.*/&\n- extra INVX1 + PLACED ( 0 0 ) N ;/' |
        layout2frag "${DEMO_LIBRARY[@]}" --split 4 - >changed
    [[ $(known <changed) == true && $(resplit <changed | known) == true ]]
    [[ $(layout2frag "${DEMO_LIBRARY[@]}" --split 4 "${crc/crc/uart}" | known) == false ]]
}
