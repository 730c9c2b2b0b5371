#!/usr/bin/env bats
# Whole layouts: counts, identities, and the way back to DEF.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load layout

CRC=$ROOT/examples/designs/crc.def.gz

split_demo() {
    layout2frag "${DEMO_LIBRARY[@]}" --split "$@"
}

@test "split: the suite's counts" {
    need_data
    local layer circuits
    for layer in metal3 metal1; do
        awk -v layer=$layer '$3 == layer { print $4, $5, $6 }' "$DATA/suite.tsv" >expected
        mapfile -t circuits < <(awk -v layer=$layer -v folder="$DATA/nangate45/layouts/tamu" \
            '$3 == layer { print folder "/" $1 ".def.gz" }' "$DATA/suite.tsv")
        ((${#circuits[@]} == 14))
        layout2frag --lef "$DATA/nangate45/lib/NangateOpenCellLibrary.lef.gz" --split $layer \
            "${circuits[@]}" 2>notes | rec2json | grep '^{"type":"fragments"' |
            jq -r '[.kind[], ."pins.count"[]] | transpose | map(select(.[0] == 2)[1]) as $sinks
                | "\($sinks | add) \($sinks | length) \(map(select(.[0] == 1)) | length)"' | diff - expected
        [[ $(<notes) == *"b13.def.gz: the wiring of 4 nets is shorted"* && $(wc -l <notes) == 1 ]]
    done
}

@test "split: with nothing cut, each net is one whole fragment" {
    split_demo metal6 "$CRC" | shows '[([.fragments[].kind] | unique), unscored,
        (.fragment_keys | length == (map(.net) | unique | length))]' '[[0], {}, true]'
}

@test "split: virtual pins that the BEOL joins directly share a piece" {
    nets '- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) via1 ( 4000 * ) via1 ( 6000 * ) via1 ( 10400 * ) via1 ;' |
        split_at M1 | shows '[.virtual_pins, .virtual_pin_keys, [.virtual_pins[] as $pin | .fragments[$pin.fragment]]]
            | transpose | map([.[0]."at.x", .[1].piece, .[2].kind])' \
        '[[1600,0,1], [10400,1,2], [4000,0,3], [6000,1,3]]'
}

@test "split: names, order, the way paths are written and BEOL wiring do not show" {
    split_demo metal2 "$CRC" | geometry_of >expected
    zcat "$CRC" | python3 "$LAYOUT/respell.py" 3 | split_demo metal2 - 2>notes | geometry_of | cmp - expected
    grep -q "open" notes
    zcat "$CRC" | python3 "$LAYOUT/respell.py" 9 | split_demo metal2 - | rec2json | grep _key | grep -v net_keys >key
    split_demo metal2 "$CRC" | rec2json | grep _key | grep -v net_keys | cmp - key
}

@test "split: line ends, comments, tabs, one line and compression do not show" {
    zcat "$CRC" >plain
    split_demo 2 plain | geometry_of >expected
    { printf '\xef\xbb\xbf# caf\xe9 "\n' && sed 's/ /\t/g; s/;$/; # END DESIGN/; s/$/\r/' plain; } >windows
    tr '\n' ' ' <plain | xz >one-line.def
    tar czf all.tgz windows one-line.def
    split_demo 2 one-line.def | geometry_of | cmp - expected
    split_demo 2 'all.tgz!windows' | geometry_of | cmp - expected
    split_demo 2 <(zstd <plain) --threads 3 | geometry_of | cmp - expected
}

@test "split: --blind drops the key alone, and the fingerprint follows only the placement" {
    split_demo 2 --blind "$CRC" >blind
    split_demo 2 "$CRC" | geometry_of | cmp - <(geometry_of <blind)
    shows 'keys | map(select(test("key")))' '[]' <blind
    { split_demo 2 "$CRC" "${CRC/crc/uart}" && split_demo 4 "$CRC"; } | rec2json | jq -r '.fingerprint // empty' >prints
    [[ $(sed -n 1p prints) == $(sed -n 3p prints) && $(sed -n 1p prints) != $(sed -n 2p prints) ]]
}

@test "split: an edited design is refused, not followed" {
    local edit
    split_demo 2 "$CRC" | rec2json >text
    for edit in design:die design:split layers:pitch masters:terminal_count terminals:shapes.count \
        cells:master cells:box.x0 pins:cell pins:terminal pins:fragment fragments:wires.first \
        fragments:patches.count wires:line.y1 wires:width vias:kind via_kinds:shapes.first \
        virtual_pins:fragment virtual_pins:at.x patches:rect.x1 supplies:vias.count ties:supply \
        fragment_keys:net fragment_keys:source virtual_pin_keys:piece; do
        { grep -m1 "^{\"type\":\"${edit%:*}\"" text |
            jq -c --arg member "${edit#*:}" '.[$member] |= if type == "object" then .[][0] = 2000000000 else 60 end' \
                >row; }
        sed -e "/^{\"type\":\"${edit%:*}\"/{r row" -e 'd}' text | json2rec |
            fails_with 1 "of '${edit%:*}' is out of range" evalfunc
    done
    grep -v '^{"type":"ties"' text | json2rec | fails_with 1 "has no 'ties' record" frag2def
}

@test "frag2def: reading it back gives the same design with no key, and the same choices" {
    local layer
    for layer in 1 3; do
        split_demo $layer "$CRC" >whole
        frag2def --keep-names <whole | split_demo $layer - >front 2>notes
        grep -q "there is no answer key$" notes
        geometry_of <front | cmp - <(geometry_of <whole)
        shows '.answer_key' null <front
    done
    choices() { frag2feat | netmatch --method nearest | rec2json | grep '"type":"choices"'; }
    choices <whole | cmp - <(choices <front)
}

@test "frag2def: nothing of the BEOL shows, and KLayout finds only vias and ports above the split" {
    split_demo 2 "$CRC" | frag2def -o front.def
    zcat "$CRC" | python3 "$LAYOUT/respell.py" 3 | split_demo 2 - | frag2def >other.def
    cmp front.def other.def
    cat >load.py <<END
import pya
options = pya.LoadLayoutOptions()
options.lefdef_config.lef_files = ["$DEMO.lef"]
options.lefdef_config.dbu = 0.005
layout = pya.Layout()
layout.read("front.def", options)
top = layout.cell("unnamed")
names = {layout.get_info(i).name for i in layout.layer_indexes() if not top.shapes(i).is_empty()}
print(*sorted(name for name in names if "." not in name and name.startswith("metal")))
END
    [[ $("$ROOT/tests/klayout/run" load.py | tail -n 1) == "metal1 metal2" ]] # its warnings go to stdout too
}

@test "frag2def: wide wires, patches and odd ports come back as they were" {
    nets '- n ( u1 Y ) ( PIN a;b\[0\] ) + ROUTED M1 ( 1600 1000 7 ) ( 3001 * ) RECT ( 0 0 50 900 ) via1 FW
        ( * 5000 ) + NONDEFAULTRULE wide ; - m ( u2 A ) + ROUTED M1 ( 10400 1000 ) via1 ( * 0 ) ;' \
        'NONDEFAULTRULES 1 ; - wide + LAYER M1 WIDTH 330 ; END NONDEFAULTRULES
        PINS 1 ; - a;b\[0\] + NET n + LAYER M2 ( 0 0 ) ( 9 9 ) + LAYER M4 ( 0 0 ) ( 5 5 )
        + PLACED ( 3001 5000 ) N ; END PINS' | split_at M1 >whole
    frag2def --keep-names <whole | split_at M1 >front
    geometry_of <front | cmp - <(geometry_of <whole)
    shows groups '["a;b\\[0\\]", "c0/Y", "c1/A"]' <front
    cat whole whole | fails_with 1 "several designs" frag2def
    rec2json <whole | sed 's/"INV"/"I ; V"/' | json2rec | fails_with 1 "cannot be written in DEF" frag2def
}

@test "split: where the vias were dropped, loose ends and bare vias become virtual pins" {
    nets '- n_open_0 ( u1 Y ) + ROUTED M1 ( 1600 1000 ) via1 ( * 3000 ) ( 2000 * ) ;
        - n_open_1 ( u2 A ) ; - n_open_2 + ROUTED M1 ( 10400 1000 ) via1 ;
        - n_open_3 ( u3 A ) + ROUTED M1 ( 10400 9000 ) via1 ( * 8000 ) ;' | split_at M2 2>notes |
        shows '[.answer_key, [.fragments[].kind], [.virtual_pins[] | [."at.x", ."at.y"]]]' \
            '[null, [1,2,2], [[2000,3000], [10400,1000], [10400,8000]]]'
    grep -q "inferred from loose ends" notes
}

@test "split: a front end that keeps whole nets' names is known too, with or without its vias" {
    front() {
        nets "- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) via1 ( * 3000 ) $1
            NEW M1 ( 10400 1000 ) via1 ( * 3000 ) $1 ;" | split_at "$2" 2>notes
    }
    local view='[.answer_key, [.fragments[].kind], [.virtual_pins[] | [."at.x", ."at.y"]]]'
    front via2 M2 | shows "[unscored] + ($view)[1:]" '[{open: 1}, [1,2], [[1600,3000], [10400,3000]]]'
    grep -q "the wiring above M2 is missing, so the nets that need it are open" notes
    front '' M2 | shows "$view" '[null, [1,2], [[1600,3000], [10400,3000]]]'
    grep -q "inferred from loose ends" notes
    front '' M3 | shows unscored '{open: 1}'
}
