#!/usr/bin/env bats
# Cells with buses, bundles and several states, in evalfunc and frag2net.
load helpers
load layout

# usage: cell LIBERTY_BODY PIN...
# One cell, each of whose pins is cut from a port of its own: p0, p1 and so on. Pins that start with
# Q are outputs. Writes the stream `frags` and the library cell.lib.
cell() {
    local pin direction i=0 pins='' ports='' nets=''
    echo "library (l) { type (up) { bit_width : 2; bit_from : 0; bit_to : 1; downto : false; }
        type (down) { bit_width : 2; bit_from : 1; bit_to : 0; downto : true; }
        cell (C) { $1 } }" >cell.lib
    for pin in "${@:2}"; do
        [[ $pin == Q* ]] && direction=OUTPUT || direction=INPUT
        pins+="PIN $pin DIRECTION $direction ; PORT LAYER M1 ; RECT $i.1 0.4 $i.3 0.6 ; END END $pin "
        ports+="- p$i + NET p$i + DIRECTION $direction + LAYER M2 ( -9 -9 ) ( 9 9 )
            + PLACED ( $((2000 * i + 400)) -900 ) N ; "
        nets+="- p$i ( u $pin ) + ROUTED M2 ( $((2000 * i + 400)) -900 ) ( * 1000 ) via1 ; "
        i=$((i + 1))
    done
    echo "MACRO C SIZE $i BY 2 ; $pins END C" >cell.lef
    def "COMPONENTS 1 ; - u C + PLACED ( 0 0 ) N ; END COMPONENTS
        PINS $i ; $ports END PINS NETS $i ; $nets END NETS" |
        split_at M1 --lef cell.lef --lib cell.lib >frags
}

# usage: distance_is PERCENT PORT PORT
# The Hamming distance when two ports change places in an otherwise true netlist.
distance_is() {
    netmatch --method nearest <frags | rec2json | jq -c --argjson a "$2" --argjson b "$3" '
        def swapped: if . == $a then $b elif . == $b then $a else . end;
        if .type != "choices" then . else
            ([.sink[], .source[]] | transpose | map(map(swapped)) | sort | transpose) as [$sinks, $sources]
            | .sink[] = $sinks | .source[] = $sources end' |
        json2rec | evalfunc --json | tee /dev/stderr | jq -e "(.hamming_distance - $1 | fabs) < 1.5"
}

# usage: connects TEXT
connects() {
    netmatch --method nearest <frags | frag2net | tee netlist.v /dev/stderr | grep -F "$1"
}

@test "evalfunc: each bit of a bank has its own state, and its own inverse" {
    for bank in ff_bank latch_bank; do
        cell "$bank (IQ, IQN, 2) { }
            bundle (Q) { members (Q0, Q1); direction : output; function : \"IQ\"; }
            bus (QN) { bus_type : down; direction : output; function : \"IQN\"; }" Q0 Q1 'QN[1]' 'QN[0]'
        distance_is 0 0 0
        distance_is 25 0 1
        distance_is 50 0 2
        distance_is 25 0 3
    done
}

@test "evalfunc: each flip-flop of a cell has its own state" {
    cell 'ff (A, AN) { } ff (B, BN) { } pin (Q0) { function : "A"; } pin (Q1) { function : "B"; }
        pin (Q2) { function : "BN"; } pin (Q3) { function : "AN"; }' Q0 Q1 Q2 Q3
    distance_is 25 0 1
    distance_is 50 1 2
    distance_is 25 2 3
}

@test "evalfunc: a function of whole buses holds bit by bit, in their declared order" {
    cell 'bus (D) { bus_type : up; direction : input; }
        bus (Q) { bus_type : down; direction : output; function : "!D & E"; }' 'D[0]' 'D[1]' 'Q[1]' 'Q[0]' E
    shows '.terminals | map(.function)' '["", "", "!D[0] & E", "!D[1] & E", ""]' <frags
    distance_is 25 0 1
    cell 'bus (D) { bus_type : up; } bus (Q) { bus_type : up; pin (Q[0:1]) { function : "D[1:0]"; } }' \
        'D[0]' 'D[1]' 'Q[0]' 'Q[1]'
    shows '.terminals | map(.function)' '["", "", "D[1]", "D[0]"]' <frags
}

@test "frag2net: a cell's bus has the range and direction that Liberty declares" {
    cell 'bus (D) { bus_type : down; direction : input; }' 'D[0]' 'D[1]'
    connects '.D({p1, p0})'
    cell 'bus (D) { bus_type : up; direction : input; }' 'D[0]' 'D[1]'
    connects '.D({p0, p1})'
    cell 'bus (D) { direction : input; pin (D[2:3]) { } }' 'D<2>' 'D<3>'
    connects '.D({p0, p1})'
    cell 'type (own) { bit_width : 4; bit_from : 4; bit_to : 7; }
        bus (D) { bus_type : own; direction : input; }' 'D[6]' 'D[5]'
    connects '.D({unused, p1, p0, unused_1})'
}

# usage: manual_example_reads LIBERTY < FRAGMENTS
manual_example_reads() {
    gzip -dcf "$1" >cells.lib
    netmatch --method nearest | frag2net >recovered.v
    grep '^yosys ' "$ROOT/man/frag2net.1" >example
    bash example | grep -E 'Number of cells: +[1-9]|[1-9][0-9]* +cells'
}

@test "frag2net: Yosys reads the netlist as the manual says, though a cell has no function" {
    cell 'pin (D) { direction : input; } pin (Q) { direction : output; }' D Q
    manual_example_reads cell.lib <frags
}

@test "frag2net: the manual's Yosys command works on Nangate45 and sky130" {
    need_data
    "$ROOT/examples/attack/fragments" "$DATA" 3 'path ~ /tamu.c432/' |
        manual_example_reads "$DATA/nangate45/lib/NangateOpenCellLibrary_typical.lib.gz"
    "$ROOT/examples/attack/fragments" "$DATA" 3 'path ~ /nebula.team_07/' |
        manual_example_reads "$DATA/sky130hd/lib/sky130_fd_sc_hd__tt_025C_1v80.lib.gz"
}
