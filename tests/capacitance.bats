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
