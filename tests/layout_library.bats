#!/usr/bin/env bats
# The forms of LEF and Liberty, each with the value that it must give.
load helpers
load layout

# usage: with_cell MACRO_BODY [OPTION...]
# Splits a layout of one such cell, at (10000, 20000), with its pin P on a net.
with_cell() {
    echo "MACRO C $1 END C" >cell.lef
    def "COMPONENTS 1 ; - u C + PLACED ( 10000 20000 ) ${TURN:-N} ; END COMPONENTS
        NETS 1 ; - n ( u P ) ; END NETS" | split_at "${SPLIT:-M4}" --lef cell.lef "${@:2}"
}

# usage: pin_shapes GEOMETRY JSON
pin_shapes() {
    with_cell "SIZE 1 BY 2 ; PIN P PORT $1 END END P" | shows 'patches(.terminals[0]; "shapes")' "$2"
}

# usage: with_liberty TEXT
with_liberty() {
    printf '%s\n' "$1" >cell.lib
    with_cell 'SIZE 1 BY 1 ; PIN P END P PIN Y DIRECTION OUTPUT ; END Y PIN D[2] END D[2]' --lib cell.lib "${@:2}"
}

PINS='.terminals | map({(.name): .}) | add'

@test "LEF: files in any order, joined, repeated, or without END LIBRARY give one design" {
    nets '- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) via1 ( 10400 * ) via1 ;' >a.def
    split_at M1 <a.def | geometry_of >expected
    cat "$LAYOUT/tech.lef" "$LAYOUT/cells.lef" >both.lef
    cat "$LAYOUT/cells.lef" "$LAYOUT/tech.lef" | sed '$d; s/ ;/;/g; s/^VIA/Via/; s/RECT/rect/' >odd.lef
    layout2frag --lef both.lef --split 1 a.def | geometry_of | cmp - expected
    layout2frag --lef odd.lef --split m1 a.def | geometry_of | cmp - expected
    layout2frag --lef "$LAYOUT/cells.lef" --lef both.lef --lef odd.lef --split M1 a.def | geometry_of |
        cmp - expected
}

@test "LEF: polygons, paths, vias and arrays in pins" {
    pin_shapes 'LAYER M1 ; POLYGON 0 0 1 0 1 .5 .5 .5 .5 2 0 2 ;' '[[1,0,0,2000,1000], [1,0,1000,1000,4000]]'
    pin_shapes 'LAYER M1 ; PATH 0 0 1 0 ; LAYER M2 ; WIDTH 0.2 ; PATH MASK 1 ( 1 1 ) ;' \
        '[[1,-100,-100,2100,100], [2,1800,1800,2200,2200]]'
    pin_shapes 'VIA 1 1 via1 ;' '[[1,1840,1900,2160,2100], [2,1900,1840,2100,2160]]'
    pin_shapes 'LAYER M1 ; RECT MASK 2 ITERATE 0 0 .1 .1 DO 2 BY 1 STEP 3 0 ; LAYER poly ; RECT 0 0 1 1 ;' \
        '[[1,0,0,200,200], [1,6000,0,6200,200]]'
    pin_shapes 'CLASS CORE ; LAYER M1 SPACING 1 ; RECT 1 1 0 0 ; END PORT LAYER M1 ; RECT -2 -2 -1 -1 ;' \
        '[[1,-4000,-4000,-2000,-2000], [1,0,0,2000,2000]]'
}

@test "LEF: decimals convert exactly" {
    pin_shapes 'LAYER M1 ; RECT -0.0145 1.005e0 +2.0350 4.35E+1 ;' '[[1,-29,2010,4070,87000]]'
}

@test "LEF: the origin is added before the cell is turned within its size" {
    TURN=FS with_cell 'ORIGIN 0.5 0.25 ; SIZE 1 BY 2 ; PIN P PORT LAYER M1 ; RECT -0.5 0 0 0.25 ; END END P' |
        shows '[(.cells[0], .pins[0]) | rect("box")]' '[[10000,20000,12000,24000], [10000,23000,11000,23500]]'
}

@test "LEF: a pin above the split is a virtual pin, whether or not it is wired" {
    SPLIT=M1 with_cell 'SIZE 9 BY 9 ; PIN P PORT LAYER M3 ; RECT 0 0 1 1 ; END END P
        PIN C PORT LAYER M2 ; RECT 2 2 3 3 ; END END C OBS LAYER M1 ; RECT 0 0 9 9 ; END' |
        shows '[.virtual_pins[] | [."at.x", ."at.y", .is_port]]' '[[11000,21000,0], [15000,25000,0]]'
}

@test "LEF: properties, tables and pitches do not hide a layer's figures" {
    cat >more.lef <<'EOF'
PROPERTYDEFINITIONS LAYER LEF58_TYPE STRING ; MACRO w REAL ; END PROPERTYDEFINITIONS
LAYER M5 TYPE ROUTING ; PITCH 0.3 0.4 ; WIDTH 0.2 ; DIRECTION HORIZONTAL ;
  PROPERTY LEF58_SPACING "
    SPACING 1 ; # WIDTH 9 ;
    END M5 ; " ;
  PROPERTY LEF58_WIDTH "WIDTH 0.3 WRONGDIRECTION ;" ;
  ACCURRENTDENSITY RMS FREQUENCY 1 2 ; WIDTH 7 8 ; TABLEENTRIES 1 2 3 4 ;
END M5
LAYER M6 TYPE ROUTING ; PITCH 0.3 0.4 ; WIDTH 0.2 ; DIRECTION VERTICAL ; END M6
LAYER M7 TYPE ROUTING ; WIDTH 0.2 ; SPACINGTABLE PARALLELRUNLENGTH 0 WIDTH 0 0.5 WIDTH 3 0.9 ; END M7
VIARULE r GENERATE LAYER M5 ; ENCLOSURE 0 0 ; END r
VIA made VIARULE r ; CUTSIZE .1 .1 ; LAYERS M4 V3 M5 ; CUTSPACING .1 .1 ; ENCLOSURE .1 0 0 0 ; ROWCOL 1 2 ; END made
EOF
    nets '- n + ROUTED M5 ( 0 0 ) ( 900 * ) ( * 900 ) made ;' >a.def
    split_at M5 --lef more.lef <a.def | shows '[[.layers[4:][] | [.pitch, .width]], [.wires[].width]]' \
        '[[[800,400], [600,400], [1400,400]], [400, 600]]'
    split_at M4 --lef more.lef <a.def | shows '.virtual_pins[0] | rect("pad")' '[400,800,1400,1000]'
}

@test "LEF: a malformed, missing or contradictory file is refused" {
    def >a.def
    fails_with 1 "cell.lef:2: found 'x' where a number" with_cell $'\nSIZE x BY 1 ;'
    fails_with 1 "cell.lef:1: this shape has no layer" with_cell 'PIN P PORT RECT 0 0 1 1 ; END END P'
    fails_with 1 "found 'RECT' where ';'" with_cell 'PIN P PORT LAYER M1 RECT 0 0 1 1 ; END END P'
    fails_with 1 "found 'RCT' where RECT" with_cell 'PIN P PORT LAYER M1 ; RCT 0 0 1 1 ; END END P'
    fails_with 1 "cell.lef:1: found 'END Q' where 'END P'" with_cell 'PIN P END Q'
    fails_with 1 "cell.lef:1: this string is never closed" with_cell 'PROPERTY a "b ;'
    fails_with 1 "beyond the limit of 50000" with_cell 'SIZE 70000 BY 1 ;'
    echo 'MACRO C SIZE 2 BY 2 ; END C' >other.lef
    fails_with 1 "define cell 'C' in two ways" with_cell 'SIZE 1 BY 1 ;' --lef other.lef
    head -n 4 "$LAYOUT/cells.lef" >cut.lef
    fails_with 1 "cut.lef:2: 'INV' has no 'END INV'" split_at 1 --lef cut.lef <a.def
    fails_with 1 "a.def:1: this file is DEF; give a LEF" layout2frag --lef a.def --split 1 a.def
    fails_with 1 "add the technology LEF" layout2frag --lef "$LAYOUT/cells.lef" --split 1 a.def
    fails_with 1 "choose one of M1, M2, M3, M4, or a number from 1 to 4" split_at V1 <a.def
}

@test "Liberty: loose punctuation, quoted numbers and bare expressions" {
    with_liberty 'library(l)
{ /* } */ capacitive_load_unit(1,ff) // }
  cell("C")
  { leakage_power() { when : "}" }
    pin(Q, P) { direction:input
      capacitance\
        : "1.5" clock : true }
    pin(Y) { direction : output ; function : !(P & D[2]) | P
      max_capacitance : 60 /* fF */ ; three_state : "P" }
} }' | shows "$PINS | [.P.capacitance, .P.is_clock, .Y.function, .Y.max_load, .Y.three_state]" \
        '[1.5, 1, "!(P & D[2]) | P", 60, "P"]'
}

@test "Liberty: buses, ranges, bundles and state" {
    with_liberty 'library (l) { default_input_pin_cap : 0.004 ; cell (C) { latch ("S", "SN") { }
        bus (D) { capacitance : 0.001 ; pin (D[7:4]) { capacitance : 0.009 ; } }
        bundle (all) { members (P, Q) ; direction : input ; } } }' |
        shows "[(.masters[0] | .sequential, .inverse_state), ($PINS | .[\"D[2]\", \"P\"].capacitance)]" '[1, "SN", 1, 4]'
    with_liberty 'library (l) { cell (C) { bus (D) { capacitance : 1 ; pin (D[3:0]) { capacitance : 0.002 ; } } } }' |
        shows "[.masters[0].sequential, ($PINS | .[\"D[2]\"].capacitance)]" '[0, 2]'
}

@test "Liberty: tables in either order and any units give one delay line" {
    delay_of() {
        with_liberty "library (l) { $1 lu_table_template (t) { $2 } cell (C) { pin (Y) { direction : output ;
            timing () { cell_fall (scalar) { values (\"0.001\") ; } } timing () { cell_rise (t) { $3 } } } } }" |
            shows "$PINS | .Y | [.delay, .resistance] | map(. * 1000 | round / 1000)" '[10, 2]'
    }
    local load=total_output_net_capacitance slew=input_net_transition
    delay_of 'time_unit : "1ps" ; capacitive_load_unit (1, fF) ;' "variable_1 : $load ; index_1 (\"1, 5\") ;" \
        'values ("12, 20") ;'
    delay_of 'time_unit : 1ns ; capacitive_load_unit (1, "PF") ;' "variable_1 : $slew ; variable_2 : $load ;" \
        'index_1 ("1, 2") ; index_2 ("0.001, 0.003, 0.005") ; values ("0.012, 0.015, 0.020", \
            "1, 2, 3") ;'
    delay_of 'time_unit : "10ps" ; capacitive_load_unit (0.001, pf) ;' \
        "variable_1 : $load ; variable_2 : $slew ; index_1 (\"7, 8\") ; index_2 (\"1, 2, 3\") ;" \
        'index_1 ("1, 5") ; values ("1.2, 9, 9", "2.0, 9, 9") ;'
}

@test "Liberty: included files and several libraries" {
    mkdir folder
    echo 'library (m) { capacitive_load_unit (1, ff) ; include_file (part.lib) ; }' >folder/main.lib
    echo 'cell (C) { pin (P) { capacitance : 3 ; } }' >folder/part.lib
    with_liberty 'library (l) { cell (other) { } }' --lib folder/main.lib | shows "$PINS | .P.capacitance" 3
}

@test "Liberty: one that lacks some cells gets a note, and one that lacks all is refused" {
    echo 'MACRO C PIN Y DIRECTION OUTPUT ; END Y END C' >more.lef
    nets '' 'COMPONENTS 1 ; - c C + PLACED ( 0 9000 ) N ; END COMPONENTS' |
        split_at M1 --lef more.lef --lib "$LAYOUT/cells.lib" 2>notes >/dev/null
    grep -q "no Liberty file describes 1 of its kinds of cell, such as C" notes
    fails_with 1 "no --lib file describes any cell of the LEF files" with_liberty 'library (l) { }'
}

@test "Liberty: a pg_pin is a supply pin, and its net a supply" {
    echo 'library (l) { cell (C) { pg_pin ("P") { pg_type : "pwell" ; } pg_pin (W) { pg_type : nwell ; } } }' >cell.lib
    echo 'MACRO C SIZE 1 BY 1 ; PIN A PORT LAYER M1 ; RECT 0 0 1 1 ; END END A
        PIN P USE SIGNAL ; PORT LAYER M1 ; RECT 0 2 1 3 ; END END P PIN W PORT LAYER nwell ; RECT 0 0 1 1 ; END END W END C' >cell.lef
    def 'COMPONENTS 1 ; - u C + PLACED ( 0 0 ) N ; END COMPONENTS
        NETS 1 ; - n ( u P ) ( u A ) + ROUTED M1 ( 1000 1000 ) ( * 5000 ) ; END NETS' |
        split_at M1 --lef cell.lef --lib cell.lib |
        shows '[.terminals[].name, .supplies[.ties[0].supply].is_ground, groups]' '["A", 1, []]'
}

@test "Liberty: a malformed file is refused with its line" {
    fails_with 1 "cell.lib:2: this group is never closed" with_liberty $'library (l) {\ncell (C) {'
    fails_with 1 "the file may be cut short" with_liberty 'library (l)'
    fails_with 1 "cell.lib:1: this comment is never closed" with_liberty 'library (l) { /* }'
    fails_with 1 "cell.lib:2: found 'big' where a number" with_liberty $'library (l) {\ncell (C) { pin (P) { capacitance : big ; } } }'
    for number in 1,5 2pf '2 * 3' inf; do
        fails_with 1 "found '$number' where a" with_liberty "library (l) { default_input_pin_cap : $number ; }"
    done
    fails_with 1 "cell.lib:1: found 'xs' where a unit" with_liberty 'library (l) { time_unit : 1xs ; }'
    fails_with 1 "cell.lib:1: found '}' where a Liberty" with_liberty 'library (l) { } }'
    fails_with 1 "nest deeper than the limit" with_liberty 'include_file (cell.lib) ;'
    fails_with 1 "cell.lib:1: this file is LEF" with_liberty 'MACRO C END C'
}
