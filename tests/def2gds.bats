#!/usr/bin/env bats
# def2gds: the chip's masks, the two sides of the split, and the check of the cells' real metal.
load helpers
load layout

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    printf '%s ALL %d 0\n' M1 11 V1 12 M2 13 V2 14 M3 15 V3 16 M4 17 >layers.map
    draw plain
}

draw() {
    python3 "$FIXTURES/streamout/draw_cells.py" "$@" >cells.gds
}

# usage: stream [OPTION...] < DEF
stream() {
    def2gds --map layers.map "${LEFS[@]}" --gds cells.gds "$@" -
}

# usage: same_masks WHOLE PART[,PART...]
same_masks() {
    "$ROOT/tests/klayout/run" "$ROOT/tests/klayout/same_masks.py" whole="$1" parts="$2"
}

# usage: klayout_streams DEF LEF[,LEF...] CELLS
klayout_streams() {
    "$ROOT/tests/klayout/run" "$ROOT/examples/bench/klayout_stream_out.py" layout="$1" lefs="$2" cells="$3" \
        map=layers.map out=klayout.gds
}

WIRE='- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) ( 10400 * )'

@test "def2gds: FEOL and BEOL add up to KLayout's stream-out, and the cut above the split is the BEOL's" {
    local layer number=8
    for layer in metal1 via1 metal2 via2 metal3 via3 metal4 via4 metal5 via5 metal6; do
        echo "$layer NET,SPNET,VIA,PIN $((number++)) 0"
    done >layers.map
    klayout_streams "$ROOT/examples/designs/crc.def.gz" "$DEMO.lef" "$DEMO.gds"
    def2gds --rules "$DEMO.rules" --lef "$DEMO.lef" --gds "$DEMO.gds" --split metal2 --feol f.gds --beol b.gds \
        "$ROOT/examples/designs/crc.def.gz"
    run -0 same_masks klayout.gds f.gds,b.gds
    [[ ${lines[0]} == "1/0 "*" 10/0 63/0" && ${lines[1]} == "11/0 12/0 "* ]]
    [[ $(grep -caE 'crc|clk|DFF|VIA' f.gds) == 0 ]]
    grep -qa crc b.gds
}

@test "def2gds: cells in all orientations, each purpose and the die are where KLayout puts them" {
    local turn cells='' x=0
    for turn in N W S E FN FW FS FE; do cells+="- c$turn INV + PLACED ( $((x += 6000)) 0 ) $turn ; "; done
    def "DIEAREA ( 0 0 ) ( 60000 20000 ) ; COMPONENTS 8 ; $cells END COMPONENTS
        PINS 1 ; - p + NET n + LAYER M3 ( -100 0 ) ( 100 400 ) + PLACED ( 0 9000 ) E ; END PINS
        SPECIALNETS 1 ; - v + ROUTED M2 400 ( 0 15000 ) ( 9000 * ) ( * 19000 ) ; END SPECIALNETS
        NETS 1 ; - n ( PIN p ) + ROUTED M3 ( 0 9000 ) ( 5000 * ) via2 ( * 12000 ) RECT ( 0 0 300 300 ) ; END NETS
        FILLS 1 ; - LAYER M2 RECT ( 20000 9000 ) ( 21000 9500 ) ; END FILLS" >a.def
    printf '%s\n' '# comment' 'M2 NET,VIA 13 0' 'M2 SPNET 13 1' 'M2 FILL 13 2' 'V2 VIA 14 0' 'M3 NET,SPNET,VIA,PIN 15 0' \
        'M3 PIN,LEFPIN 15 2' 'NAME M3/PIN 15 5' 'M1 NET,SPNET,VIA 11 0' 'DIEAREA ALL 99 0' >layers.map
    draw macro 1
    stream <a.def >chip.gds
    klayout_streams a.def "$LAYOUT/tech.lef,$LAYOUT/cells.lef" cells.gds
    run -0 same_masks klayout.gds chip.gds
    [[ $output == *"13/0 13/1 13/2 14/0 15/0 15/2 76/0 99/0" ]]
}

@test "def2gds: a macro is parted at the split too, and a FOREIGN offset of either sign is followed" {
    draw macro 1
    nets "$WIRE ;" | stream -o chip.gds --split M2 --feol f.gds --beol b.gds --beol-layer 76/0
    run -0 same_masks chip.gds f.gds,b.gds
    [[ ${lines[0]} == "9/0 10/0 11/0 13/0" && ${lines[1]} == "14/0 15/0 76/0" ]]
    draw moved
    local offset
    for offset in '0.3 -0.2' '-0.3 0.2'; do
        sed "s/^MACRO INV/& FOREIGN drawn $offset ;/" "$LAYOUT/cells.lef" >moved.lef
        nets "$WIRE ;" | def2gds --map layers.map --lef "$LAYOUT/tech.lef" --lef moved.lef --gds cells.gds - >"$offset.gds"
    done
    cmp ./*0.2.gds
}

@test "def2gds: layouts and macros that differ only above the split give the same FEOL bytes" {
    local feol beol
    for feol in 1 2; do
        for beol in 1 2 3 4; do
            draw macro $feol$beol
            python3 "$LAYOUT/random_beol.py" $feol $feol$beol |
                stream -q --threads $beol --split M2 --beol-layer 76/0 --feol f$feol$beol --beol b$beol
            cmp f${feol}1 f$feol$beol
        done
        run ! cmp b1 b2
    done
    run ! cmp f11 f21
    run ! grep -aE 'secret|INV' f11
}

@test "def2gds: the FEOL shows neither where a wire was broken nor a pad that lies within it" {
    wide() {
        def "SPECIALNETS 1 ; - v + ROUTED M2 400 $1 ; END SPECIALNETS" | stream --split M2 --feol -
    }
    wide '( 0 0 ) ( 0 9000 )' >expected
    wide '( 0 9000 ) ( 0 4000 ) via2 NEW M2 400 ( 0 0 ) ( 0 5000 )' | cmp - expected
}

@test "def2gds: a wire over a cell's inner net is refused, and nothing is written" {
    nets "$WIRE NEW M1 ( 1600 1000 ) via1 ( * 2800 ) via1 ( 1000 * ) ;" >a.def
    fails_with 1 "short on M1 at (0.525, 1.400): net n touches inner metal of u1 (INV); in all, the cells' metal makes 1 short and 0" \
        stream -q -o chip.gds --split M1 --feol f.gds <a.def
    [[ ! -e chip.gds && ! -e f.gds ]]
    stream --unchecked -o chip.gds <a.def
    [[ -s chip.gds ]]
}

@test "def2gds: a wire over a floating island is refused too" {
    nets "$WIRE NEW M1 ( 1600 1000 ) ( * 1400 ) ;" | stream >/dev/null
    nets "$WIRE NEW M1 ( 1600 1000 ) ( * 1700 ) ;" | fails_with 1 "makes 1 short and 0 opens" stream
}

@test "def2gds: pins that are one conductor, and cells that touch, are shorts" {
    draw fused
    nets "$WIRE ;" | fails_with 1 "pin Y of u3 (INV)" stream
    draw reaching
    nets "$WIRE ;" | stream >/dev/null
    nets "$WIRE ;" | sed 's/( 10000 8000 )/( 12000 0 )/' |
        fails_with 1 "inner metal of u2 (INV) touches inner metal of u3 (INV)" stream
}

@test "def2gds: a pin that the wire misses is an open, unless the net reaches it another way" {
    draw shrunk
    nets "$WIRE ;" | fails_with 1 "open in net n: pin A of u2 (INV) is cut off from pin Y of u1 (INV)" stream
    nets "$WIRE NEW M1 ( 5000 1000 ) via1 ( 10200 * ) ( * 800 ) via1 ;" | stream >/dev/null
    draw broken
    nets "${WIRE/10400/10110} ;" | fails_with 1 "and 1 open" stream
}

@test "def2gds: faults that the LEF shows too are not the cells'" {
    draw shrunk
    nets '- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) ( 5000 * ) ; - m ( u3 Y ) + ROUTED M1 ( 1600 1000 ) ( * 600 ) ;
        - k + ROUTED M1 ( 10400 9000 ) ( 9000 * ) ;' | stream >/dev/null
}

@test "def2gds: what would be lost or changed is refused, with the cause" {
    nets '- n + ROUTED M2 ( 0 0 ) ( 900 900 ) ;' | fails_with 1 "a slanted wire" stream
    def 'SPECIALNETS 1 ; - v + RECT V1 ( 0 0 ) ( 80 80 ) ; END SPECIALNETS' | fails_with 1 "no routing layer" stream
    def 'COMPONENTS 1 ; - u INV ; END COMPONENTS' | fails_with 1 "component u is not placed" stream
    def 'COMPONENTS 1 ; - u AND + PLACED ( 0 0 ) N ; END COMPONENTS' | fails_with 1 "no GDSII file draws cell AND" stream
    nets '- n + ROUTED M2 ( 1 0 ) ( * 900 ) ;' | stream 2>&1 >/dev/null | grep -q '1 shapes or cells lie off'
    nets "$WIRE via1 via2 via3 ;" >a.def
    sed -i /M4/d layers.map
    fails_with 1 "the VIA shapes of layer M4 have no GDSII layer" stream <a.def
    nets "$WIRE ;" | fails_with 1 "shapes of layer M4 have no GDSII layer" stream --split M2 --feol f.gds
    echo 'M4 ALL 13 0' >>layers.map
    fails_with 1 "13/0 lies on both sides" stream --split M2 --feol f.gds <a.def
    echo 'M4 NET:MASK:1 17 1' >>layers.map
    fails_with 1 "layers.map:8: 'NET:MASK:1' is no purpose" stream <a.def
    echo 'M1 NET 11' >layers.map
    fails_with 1 "layers.map:1: a line takes" stream <a.def
    fails_with 2 "--feol does not apply without --split" stream --feol f.gds <a.def
    fails_with 2 "--split needs a file" stream --split M2 <a.def
}

@test "def2gds: the presets have the layers of the processes' own maps" {
    need_data
    local lib=$DATA/nangate45/lib sky=$DATA/sky130hd/lib/sky130_fd_sc_hd
    local design=(--lef "$lib/NangateOpenCellLibrary.lef.gz" --gds "$lib/NangateOpenCellLibrary.gds.gz"
        "$DATA/nangate45/layouts/cuhk/c432.def.gz" --split 9 --feol -)
    def2gds --rules nangate45 "${design[@]}" | cmp - <(def2gds --map "$lib/rtk-stream-out.map.gz" "${design[@]}")
    design=(--lef "$sky.tlef.gz" --lef "${sky}_merged.lef.gz" --gds "$sky.gds.gz" "$DATA/sky130hd/layouts/datc/gcd_1.def.gz")
    def2gds --rules sky130hd "${design[@]}" | cmp - <(def2gds --map "$FIXTURES/streamout/sky130hd.map" "${design[@]}")
    lib=$DATA/sg13g2/lib/sg13g2
    design=(--lef "${lib}_tech.lef.gz" --lef "${lib}_stdcell.lef.gz" --gds "${lib}_stdcell.gds.gz"
        "$DATA/sg13g2/layouts/jku-ams/counter_top.def.gz" --split 5 --feol -)
    def2gds --rules sg13g2 "${design[@]}" | cmp - <(def2gds --map "$lib.map.gz" "${design[@]}")
}
