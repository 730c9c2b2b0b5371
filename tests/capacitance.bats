#!/usr/bin/env bats
# The capacitance that edits add.
load helpers
load cell_helpers

@test "capacitance: what the rules do not give is unknown, not 0" {
    local rule
    for rule in area edge; do
        grep -v "^$rule-capacitance" "$DEMO.rules" >partial.rules
        lib2cell --rules partial.rules "$DEMO.gds" | rasterize --layer metal1 | recshard --name NAND2X1 |
            advgen --method random --report report 2>notes | drcfilter >edited
        [[ $(records filtered 'select(.metal_um2 > 0) | has("capacitance_af")' <edited) == false ]]
        [[ $(grep ^NAND2X1 report | cut -f 9) == - ]]
        grep -q "an unknown capacitance" notes
    done
}

# usage: with_tab RULES LIBERTY. Prints the Liberty file in which NAND2_X1's pin Z has a tab of 20 by 65 nm.
with_tab() {
    lib2cell -q --rules "$1" --lef toy.lef --lib "$2" toy.gds | rasterize --layer metal1 |
        propose NAND2_X1 "${3:-0}" tab 535,500,555,565 | cell2lib --lib -
}

# usage: rules_with LINE... A square micron of metal has 10 fF, and a micron of its edge 1 fF.
rules_with() {
    grep -vE '^(end|.*-capacitance|coupling|sidewall)\b' "$ROOT/common/data/nangate45.rules"
    printf '%s\n' 'area-capacitance 10000' 'edge-capacitance 1000' "$@" end
}

@test "capacitance: a pin's figures grow by its new area and edges, in the file's unit, and no other text changes" {
    toy_library
    rules_with >big.rules
    cat >old.lib <<'END'
library (l) { capacitive_load_unit (10, ff); default_output_pin_cap : 0.5;
  cell (NAND2_X1) { pin (A) { capacitance : 1; }
    pin (Z) { direction : output; capacitance : "0.2"; rise_capacitance_range (0.1, 0.3); max_capacitance : 9; } }
}
END
    # 0.0013 um2 and 0.04 um give 53 aF.
    sed 's|direction|/* fabveil: +0.053 fF */ &|; s/"0.2"/"0.2053"/; s/0.1, 0.3/0.1053, 0.3053/' old.lib >expected
    with_tab big.rules old.lib | tail -n +3 | diff expected -
    sed -i 's/ capacitance : "0.2"; rise[^;]*;//' old.lib
    with_tab big.rules old.lib 1 >new.lib
    [[ $(grep -c fabveil: new.lib) == 1 ]]
    grep -A 1 NAND2_X1__v1 new.lib | grep -F 'pin (Z) { /* fabveil: +0.053 fF */ capacitance : 0.5053; direction'
    printf '\xef\xbb\xbflibrary (l) { cell (NAND2_X1) {\r\n bundle (b) { members (A, Z); capacitance : 0.002\r\n} } }' >old.lib
    with_tab big.rules old.lib | grep -F $'members (A, Z); capacitance : 0.002053\r'
}

@test "capacitance: a pin that has no new metal gains from a neighbour that has" {
    toy_library
    rules_with 'sidewall 1000 25' | sed 's/^area-capacitance.*/area-capacitance 1/; s/^edge-capacitance.*/edge-capacitance 0.001/' >side.rules
    lib2cell -q --rules side.rules --lef toy.lef --lib "$TOY/toy.lib" toy.gds | rasterize --layer metal1 |
        propose INV_X1 0 tab 255,540,265,740 | cell2lib --lib new.lib
    # The gap between the pins narrows from 75 to 65 nm, over 200 nm.
    grep -F 'pin (A) { /* fabveil: +0.222 fF */ direction : input; capacitance : 1.722; }' new.lib
}

@test "capacitance: a Liberty file that cannot take it says why" {
    toy_library
    rules_with | grep -v ^edge-capacitance >partial.rules
    with_tab partial.rules "$TOY/toy.lib" 2>notes | tail -n +3 | diff "$TOY/toy.lib" -
    grep 'keep their old capacitances, as the rules lack' notes
    echo 'cell (NAND2_X1) { pin (Z) { capacitance : 1; } }' >part.lib
    echo 'library (l) { capacitive_load_unit (1, ff); include_file (part.lib); }' >main.lib
    with_tab nangate45 main.lib 2>&1 | grep 'NAND2_X1 keeps its capacitances'
}
