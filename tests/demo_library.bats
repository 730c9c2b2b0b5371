#!/usr/bin/env bats
# The demo library, and the example designs on it.
load helpers
load cell_helpers

@test "demo library: the files are those that its description gives" {
    python3 -B "$ROOT/examples/library/generate.py" .
    for suffix in lef lib gds; do
        cmp "demo.$suffix" "$DEMO.$suffix"
    done
}

@test "demo library: in KLayout the cells have their functions, keep their rules and equal their LEF" {
    judge library_faults library="$DEMO" | grep -x '15 cells, 0 faults'
}

@test "demo library: KLayout notices a wrong function, rule or pin" {
    cp "$DEMO.gds" .
    sed 's/"A^B"/"A|B"/; s/next_state : "D"/next_state : "!D"/' "$DEMO.lib" >demo.lib
    sed 's/^metal-space .*/metal-space 125/; s/^contact-overhang .*/contact-overhang 200/' "$DEMO.rules" >demo.rules
    sed 's/RECT 0.180 1.620/RECT 0.175 1.620/' "$DEMO.lef" >demo.lef
    run -1 judge library_faults library=demo
    for fault in 'XOR2X1 is wrong' 'DFFX1 is wrong' 'rows breaks '{metal-space,contact-overhang} 'INVX1/A is not the metal'; do
        [[ $output == *"$fault"* ]]
    done
}

@test "demo library: in KLayout no example design has an open or a short, unless a via is taken away" {
    cp "$ROOT"/examples/designs/*.def.gz .
    gzip -dc uart.def.gz | sed '0,/NEW metal1 .* via12 $/{//d}' | gzip >spoiled.def.gz
    run -1 judge opens_and_shorts lef="$DEMO.lef" folder=.
    [[ ${lines[-1]} == '8 designs, 1 with opens or shorts spoiled.def.gz' ]]
}

@test "demo library: its metal1 has room for edits, which get no new marker in KLayout" {
    lib2cell -q --rules "$DEMO.rules" --lef "$DEMO.lef" "$DEMO.gds" | rasterize --layer metal1 |
        advgen -q --method random --unconstrained | drcfilter -q | cell2lib -q --gds new.gds
    judge new_markers before="$DEMO.gds" after=new.gds layer=8/0 rule=100 area=0.04 | grep '^14 edited'
}
