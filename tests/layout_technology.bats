#!/usr/bin/env bats
# What a technology's LEF means for the layer stack, for wires and for pins.
load helpers
load layout

# usage: technology SED_SCRIPT
# Later splits use the fixture's technology with these edits.
technology() {
    sed "$1" "$LAYOUT/tech.lef" >tech.lef
    LEFS=(--lef tech.lef --lef "$LAYOUT/cells.lef")
}

# usage: metal NAME [STATEMENTS]
metal() {
    echo "LAYER $1 TYPE ROUTING ; DIRECTION HORIZONTAL ; PITCH 1 ; WIDTH 0.5 ; ${2:-} END $1"
}

# usage: via NAME LAYER...
via() {
    echo "VIA $1 $(printf 'LAYER %s ; RECT -.05 -.05 .05 .05 ; ' "${@:2}") END $1"
}

# usage: into_cell PINS NETS [OPTION...]
# Splits at M1 the usual inverters, and a cell c with these pins at (20000, 0).
into_cell() {
    echo "MACRO C SIZE 2 BY 2 ; $1 END C" >cell.lef
    nets "$2" 'COMPONENTS 1 ; - c C + PLACED ( 20000 0 ) N ; END COMPONENTS' |
        split_at M1 --lef cell.lef "${@:3}"
}

STACK='[.layers[] | .name, .cut_name] | join(" ")'
PLAIN='"M1 V1 M2 V2 M3 V3 M4 "'
SIZES='[wires[][5:]]'

@test "layers: one with another purpose, or on the back side, is not in the stack, nor is its cut" {
    local property
    for property in 'LEF58_BACKSIDE "BACKSIDE ;"' 'note 1 LEF58_TYPE " type HIGHR;"' \
        'LEF58_TYPE "TYPE '{MIMCAP,STACKEDMIMCAP,POLYROUTING,TSVMETAL,PADMETAL}' ;"'; do
        property="PROPERTY $property ;"
        technology "/^LAYER M1/i $(metal low "$property") LAYER a TYPE CUT ; END a
            /^LAYER V1/i LAYER b TYPE CUT ; $property END b
            /^LAYER V2/i LAYER c TYPE CUT ; END c $(metal plate "$property")
            /^LAYER V3/i $(metal lid "$property") LAYER d TYPE CUT ; END d $(via to_lid lid d M4)
            /^LAYER M4/a LAYER e TYPE CUT ; END e $(metal pad "$property")"
        nets '' | split_at 2 | shows "$STACK" "$PLAIN"
    done
    nets '' | fails_with 1 "plate is no routing layer" split_at plate
}

@test "layers: a path that leaves the stack by a via draws no metal until it comes back" {
    technology "/^END LIBRARY/i $(via contact poly M1)"
    nets '- n + ROUTED M1 ( 0 0 ) ( 900 * ) contact ( 5000 * ) contact ( 6000 * ) ;' | split_at M4 |
        shows '[wires[][:5]] | sort' '[[1,0,0,900,0], [1,5000,0,6000,0]]'
}

@test "layers: a signal is joined through poly, to a port there too, and no metal is made up" {
    technology "s/poly TYPE MASTERSLICE ;/poly TYPE ROUTING ; WIDTH .1 ; PROPERTY LEF58_TYPE \"TYPE POLYROUTING ;\" ;/
        /^END LIBRARY/i $(via contact poly M1)"
    local port='PINS 1 ; - o + NET n + DIRECTION OUTPUT + LAYER poly ( 0 0 ) ( 900 900 ) + PLACED ( 5000 5000 ) N ; END PINS'
    local net='- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) contact ( 10400 * ) contact NEW poly ( 5000 1000 )'
    nets "$net ( * 5000 ) ;" "$port" | split_at M1 | shows '[groups, unscored, patches(.fragments[0]; "patches")]' \
        '[["o u1/Y u2/A"], {}, [[1,1500,900,1700,1100], [1,10300,900,10500,1100]]]'
    nets "$net ( * 4000 ) ;" "$port" | split_at M1 | shows '[groups, unscored]' '[["o", "u1/Y u2/A"], {open: 1}]'
}

@test "layers: stubs, and a stack in several files, give one design in any order" {
    nets '- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) via1 ( 10400 * ) via1 ;' >a.def
    split_at M1 <a.def | geometry_of >expected
    printf 'LAYER %s TYPE ROUTING ; END %s\n' M4 M4 M3 M3 M2 M2 M1 M1 >stubs.lef
    layout2frag --lef stubs.lef "${LEFS[@]}" --split 1 a.def | geometry_of | cmp - expected
    grep '^LAYER [MV][12]' "$LAYOUT/tech.lef" >low.lef
    grep '^LAYER [MV][34]' "$LAYOUT/tech.lef" >high.lef
    grep -v '^LAYER' "$LAYOUT/tech.lef" | cat - "$LAYOUT/cells.lef" >rest.lef
    layout2frag --lef={rest,high,low}.lef --split 1 a.def | geometry_of | cmp - expected
    layout2frag --lef={low,rest,high}.lef --split 1 a.def | geometry_of | cmp - expected
    layout2frag --lef high.lef "${LEFS[@]}" --split 1 a.def | geometry_of | cmp - expected
}

@test "layers: definitions that disagree are refused, since their order would decide" {
    nets '- n + NONDEFAULTRULE r + ROUTED M1 ( 0 0 ) via1 ;' >a.def
    refuses() {
        echo "NONDEFAULTRULE r LAYER M1 WIDTH 1 ; END M1 END r $2" >more.lef
        fails_with 1 "$1" split_at 1 --lef more.lef <a.def
    }
    refuses "'M2' is defined again with another direction" 'LAYER M2 DIRECTION HORIZONTAL ; END M2'
    refuses "'M2' is defined again with another type" 'LAYER M2 TYPE CUT ; END M2'
    refuses "define via 'via1' in two ways" "$(via via1 M1 M2)"
    refuses "define rule 'r' in two ways" 'NONDEFAULTRULE r LAYER M1 WIDTH 2 ; END M1 END r'
    refuses "define cell 'INV' in two ways" 'MACRO INV SIZE 1 BY 2 ; END INV'
}

@test "pins: a direction that only one of two definitions gives holds in either order" {
    sed 's/DIRECTION [A-Z]* ;//' "$LAYOUT/cells.lef" >vague.lef
    nets '' | layout2frag --lef vague.lef "${LEFS[@]}" --split 1 - | shows '[.terminals[].is_output]' '[0, 1]'
}

@test "wires: the wrong way takes the next allowed width, and keeps its rule's extension" {
    local table rules='NONDEFAULTRULES 2 ; - mid + LAYER M1 WIDTH 320 ; - big + LAYER M1 WIDTH 900 ; END NONDEFAULTRULES'
    local bends='- n + ROUTED M1 ( 0 0 ) ( 2000 * ) ( * 2000 ) NEW M1 TAPERRULE mid ( 4000 0 ) ( * 2000 )
        NEW M1 TAPERRULE big ( 6000 0 ) ( * 2000 ) ;'
    for table in WIDTHTABLE SPANLENGTHTABLE; do
        technology "s/END M1/PROPERTY LEF58_$table \"$table .1 .12 .17 ; $table .15 .2 .3 WRONGDIRECTION;\" ; &/"
        nets "$bends" "$rules" | split_at M4 |
            shows "$SIZES | sort" '[[200,100,100], [300,100,100], [400,160,160], [900,450,450]]'
    done
    technology 's/END M1/PROPERTY LEF58_WIDTH "WIDTH .11 ; WIDTH .2 WRONGDIRECTION" ; &/'
    nets "$bends" "$rules" | split_at M4 |
        shows "$SIZES | sort" '[[200,100,100], [400,100,100], [400,160,160], [900,450,450]]'
}

@test "wires: an extension from a layer or a rule holds at vias, unless the point has its own" {
    technology 's/END M1/WIREEXTENSION 0.2 ; &/
        /^END LIBRARY/i NONDEFAULTRULE l LAYER M1 WIDTH .2 ; WIREEXTENSION .3 ; END M1 END l'
    ends() {
        nets "- n $1 ;" 'NONDEFAULTRULES 2 ; - d + LAYER M1 WIDTH 300 SPACING 9 WIREEXT 0 ;
            - bare + LAYER M1 WIDTH 500 ; END NONDEFAULTRULES' | split_at M4 | shows "$SIZES" "[$2]"
    }
    ends '+ ROUTED M1 ( 0 0 ) ( 2000 * ) via1' '[200,100,400]'
    ends '+ ROUTED M1 ( 0 0 ) ( 2000 * 70 ) via1 NEW M2 ( 0 0 ) via1' '[200,400,70]'
    ends '+ ROUTED M1 ( 0 0 ) ( 2000 * ) via1 + NONDEFAULTRULE l' '[400,200,600]'
    ends '+ SUBNET s NONDEFAULTRULE d ROUTED M1 ( 0 0 ) ( 2000 * ) + ROUTED M1 ( 2000 0 ) via1' '[300,150,0]'
    ends '+ ROUTED M1 TAPERRULE bare ( 0 0 ) ( 2000 * ) via1' '[500,250,250]'
}

@test "wires: a slanted one has the DIAGWIDTH of its layer or its rule" {
    local path='ROUTED M1 ( 0 0 ) ( 4000 4000 ) ;'
    local rule='NONDEFAULTRULES 1 ; - r + LAYER M1 WIDTH 200 DIAGWIDTH 600 ; END NONDEFAULTRULES'
    nets "- n + NONDEFAULTRULE r + $path" "${rule/200 DIAGWIDTH /}" | split_at M4 | geometry_of >expected
    nets "- n + NONDEFAULTRULE r + $path" "$rule" | split_at M4 | geometry_of | cmp - expected
    technology 's/END M1/DIAGWIDTH 0.3 ; &/'
    nets "- n + $path" | split_at M4 | geometry_of | cmp - expected
}

@test "vias: a PATTERN says which cuts are there" {
    cuts() {
        nets '- n + ROUTED M1 ( 0 0 ) v ;' "VIAS 1 ; - v + VIARULE r + CUTSIZE 2 2 + LAYERS M1 V1 M2 + CUTSPACING 8 8
            + ENCLOSURE 0 0 0 0 + ROWCOL 3 9 + ORIGIN 41 11 + PATTERN $1 ; END VIAS" | split_at M4
    }
    cuts 2_408_1_R210 | shows '[.patches[] | select(.is_cut == 1) | rect("rect")[:2]] | sort' \
        '[[10,0], [10,10], [30,20], [70,20], [80,0], [80,10]]'
    fails_with 1 "PATTERN is not pairs" cuts 2_4_1
}

@test "pins: one on poly, a well or a cut is reached through its contact" {
    local layer
    technology "/^LAYER M1/i LAYER well TYPE MASTERSLICE ; END well LAYER V0 TYPE CUT ; END V0
        /^END LIBRARY/i $(via to_poly poly V0 M1) $(via to_well well V0 M1) $(via to_V0 V0 M1) $(via to_V1 V1 M1)"
    for layer in poly well V0 V1; do
        into_cell "PIN P PORT LAYER $layer ; RECT .4 .4 .6 .6 ; END END P" \
            "- n ( u1 Y ) ( c P ) + ROUTED M1 ( 1600 1000 ) ( 21000 * ) to_$layer ;" |
            shows '[groups, unscored, (.pins[1] | rect("box"))]' '[["c/P u1/Y"], {}, [20800,800,21200,1200]]'
    done
}

@test "pins: a layer or a via that the technology lacks is named, where it matters" {
    fails_with 1 "cell.lef:1: no LEF file defines layer 'm1' of pin 'P' of cell 'C'" \
        into_cell 'PIN P PORT LAYER m1 ; RECT 0 0 1 1 ; END END P' ''
    fails_with 1 "no LEF file defines via 'lost' of pin 'P'" into_cell 'PIN P PORT VIA 0 0 lost ; END END P' ''
    into_cell 'PIN B USE POWER ; PORT LAYER nwell ; RECT 0 0 1 1 ; END END B' '' | shows '.cells | length' 4
    technology "/^END LIBRARY/i $(via odd M1 m2)"
    nets '- n + ROUTED M1 ( 0 0 ) odd ;' | fails_with 1 "defines layer 'm2' of this via" split_at 1
}

@test "MUSTJOIN: pins that must join are one, and their prewiring is part of their net" {
    local pins='PIN P PORT LAYER M1 ; RECT .4 .4 .6 .6 ; END END P
        PIN Q MUSTJOIN P ; PORT LAYER M1 ; RECT 1.4 1.4 1.6 1.6 ; END END Q'
    local net='- n ( u1 Y ) ( c P ) + ROUTED M1 ( 1600 1000 ) ( * 3000 ) ( 9000 * )'
    into_cell "$pins" "$net ( 23000 * ) ;" | shows '[groups, unscored]' '[["c/P u1/Y"], {}]'
    into_cell "$pins" "- MUSTJOIN ( c Q ) + FIXED M1 ( 9000 3000 ) ( 23000 * ) ; $net ;" |
        shows '[groups, unscored]' '[["c/P u1/Y"], {}]'
    into_cell "$pins" '- MUSTJOIN ( c Q ) + FIXED M1 ( 21000 1000 ) ( * 3000 ) ( 23000 * ) ;
        - MUSTJOIN ( u2 A ) + FIXED M1 ( 10400 1000 ) ( * 0 ) ;' |
        shows '[groups, ([.fragment_keys[].net] | unique)]' '[["c/P", "u2/A"], [0, 1]]'
}

@test "patterns: only * and % are wild" {
    tied() {
        def "COMPONENTS 5 ; $(printf -- '- %s INV + PLACED ( %s 0 ) N ; ' 'g[0]/u1' 0 'g\[0\]/u22' 2000 g0/u1 4000 'a*' 6000 'a?' 8000)
            END COMPONENTS SPECIALNETS 1 ; - VDD ( $1 A ) + USE POWER ; END SPECIALNETS" | split_at M1 |
            shows '[.cells[.ties[]?.cell]."box.x0" / 2000] | sort' "$2"
    }
    tied 'g[0]/u%' '[0]'
    tied 'g\[0\]/*' '[0, 1]'
    tied '*/*1' '[0, 2]'
    tied '%\*' '[3]'
    tied '*?' '[4]'
}

@test "macros: one may be as large as a reticle" {
    echo 'MACRO R SIZE 26000 BY 33000 ; PIN P PORT LAYER M1 ; PATH 25000.0005 32000 ; VIA 1 1 via1 ; END END P
        OBS LAYER M1 ; RECT ITERATE 0 0 1 1 DO 20 BY 1 STEP 1000 0 ; END END R' >big.lef
    def 'COMPONENTS 1 ; - r R + PLACED ( 0 0 ) N ; END COMPONENTS' | split_at M4 --lef big.lef |
        shows '[(.cells[0] | rect("box")), patches(.terminals[0]; "shapes")]' '[[0,0,52000000,66000000],
            [[1,1840,1900,2160,2100], [1,49999901,63999900,50000101,64000100], [2,1900,1840,2100,2160]]]'
}
