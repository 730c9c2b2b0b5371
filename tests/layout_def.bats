#!/usr/bin/env bats
# The forms of DEF, each with the value that it must give.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load layout

JOINS='- n ( u1 Y ) ( u2 A )'

@test "DEF: a via in mid-path moves the path up or down" {
    nets "$JOINS + ROUTED M1 ( 1600 1000 ) via1 ( * 3000 ) via2 ( 10400 * ) via2 ( * 1000 ) via1 ;" |
        split_at M4 | shows '[wires, groups]' '[[[2,1600,1000,1600,3000,200,100,100],
            [2,10400,1000,10400,3000,200,100,100], [3,1600,3000,10400,3000,200,100,100]],
            ["u1/Y u2/A"]]'
}

@test "DEF: a via may be turned" {
    nets '- n + ROUTED M1 ( 0 0 ) via1 NEW M1 ( 5000 0 ) via1 E ;' | split_at M1 |
        shows '[.virtual_pins[] | rect("pad")]' '[[4900,-160,5100,160], [-160,-100,160,100]]'
}

@test "DEF: extensions, wildcards and many points" {
    nets '- n + ROUTED M1 ( 0 0 30 ) ( 1000 * ) ( * 2000 0 ) via1 ( * * 70 ) ( * 3000 ) ;' |
        split_at M4 | shows wires '[[1,0,0,1000,0,200,30,100], [1,1000,0,1000,2000,200,100,0],
            [2,1000,2000,1000,3000,200,70,100]]'
}

@test "DEF: shapes join where they touch, in mid-segment too, and not one unit apart" {
    local trunk='- n ( u1 Y ) ( u2 A ) ( u3 A ) + ROUTED M1 ( 1600 1000 ) ( 10400 * )'
    nets "$trunk NEW M1 ( 5000 1200 ) ( * 9000 ) ( 10400 * ) ;" | split_at M4 |
        shows '[groups, unscored]' '[["u1/Y u2/A u3/A"], {}]'
    nets "$trunk NEW M1 ( 5000 1201 ) ( * 9000 ) ( 10400 * ) ;" | split_at M4 |
        shows '[groups, unscored]' '[["u1/Y u2/A", "u3/A"], {open: 1}]'
}

@test "DEF: RECT is relative and leaves the point alone; VIRTUAL moves it and draws nothing" {
    nets '- n + ROUTED M1 ( 100 200 ) RECT ( -10 -20 30 40 ) ( 500 * ) VIRTUAL ( 600 300 ) ( 900 * ) ;' |
        split_at M4 | shows '[wires, patches(.fragments[0]; "patches")]' \
        '[[[1,100,200,500,200,200,100,100], [1,600,300,900,300,200,100,100]], [[1,90,180,130,240]]]'
}

@test "DEF: masks, shields, subnets and several wiring clauses" {
    nets "- n ( u1 Y + SYNTHESIZED ) + SHIELDNET VSS + PROPERTY p \"a ; + b\"
        + FIXED M1 ( 1600 1000 ) MASK 2 ( 3000 * ) MASK 031 via1
        + COVER M2 ( 3000 1000 ) ( 5000 * ) + NOSHIELD M2 ( 5000 1000 ) ( 7000 * ) + WEIGHT 3
        + VPIN v LAYER M2 ( 0 0 ) ( 1 1 ) PLACED ( 7000 1000 ) N
        + SUBNET s ( u2 A ) ( VPIN v ) ROUTED M2 ( 7000 1000 ) ( 10400 * ) via1 ;
        - MUSTJOIN ( u2 A ) ;" | split_at M4 | shows '[wires, groups]' \
        '[[[1,1600,1000,3000,1000,200,100,100], [2,3000,1000,10400,1000,200,100,100]], ["u1/Y u2/A"]]'
}

@test "DEF: a style's polygon is swept along its wire" {
    local styles='STYLES 2 ; - STYLE 0 ( -10 -20 ) ( 30 * ) ( * 40 ) ( -10 * ) ;
        - STYLE 1 ( 0 900 ) ( 900 0 ) ( 0 -900 ) ( -900 0 ) ; END STYLES'
    nets '- n + ROUTED M1 STYLE 0 ( 5500 0 ) ( 5000 * ) NEW M1 ( 5000 0 ) ( * 700 ) ; END NETS SPECIALNETS 1 ;
        - n + ROUTED M1 9 + STYLE 0 ( 5000 700 ) ( * 900 ) ; END SPECIALNETS NETS 0 ;' "$styles" | split_at M4 |
        shows '[wires, patches(.fragments[0]; "patches")]' \
            '[[[1,5000,0,5000,700,200,100,100]], [[1,4990,-20,5530,40], [1,4990,680,5030,940]]]'
    nets '- n ( u1 Y ) ( u2 A ) ( u3 A ) + ROUTED M1 STYLE 1 ( 1600 1000 ) ( 2400 * ) ( 9800 9000 ) ;' \
        "$styles" | split_at M4 | shows groups '["u1/Y u3/A", "u2/A"]'
    nets '- n + ROUTED M1 STYLE 2 ( 0 0 ) ;' "$styles" | fails_with 1 "has style 2" split_at M1
}

@test "DEF: a bus pin is found with its brackets escaped, or with other brackets" {
    echo 'MACRO RAM PIN D<0> END D<0> PIN D[1] END D[1] PIN D[2] END D[2] END RAM' >ram.lef
    def 'COMPONENTS 1 ; - r RAM + PLACED ( 0 0 ) N ; END COMPONENTS
        NETS 1 ; - n ( r D[0] ) ( r D\[1\] ) ( r D<2> ) ; END NETS' | split_at M1 --lef ram.lef |
        shows groups '["r/D<0>", "r/D[1]", "r/D[2]"]'
}

@test "DEF: nets that touch are named in a note" {
    crossing() {
        nets "- a + ROUTED M2 ( 0 0 ) ( 9000 * ) ; - b + ROUTED M1 ( 0 0 ) ( * 5000 ) ;
            - c + ROUTED M1 ( 8000 $1 ) via1 ; $(seq -f '- far%g ;' 99)
            - d + ROUTED M2 ( 0 900 ) via2 DO 30 BY 30 STEP 400 400 ;" | { split_at M1 >/dev/null; } 2>&1
    }
    [[ $(crossing 260) == *"the wiring of 2 nets is shorted, such as a and c"* ]]
    [[ $(crossing 261) == "" ]]
}

@test "DEF: a wire across another net's pin is a short too" {
    across() {
        nets "- a ( u1 Y ) ; - b + ROUTED $1 ( 1600 -3000 ) ( * 1000 ) ;" | { split_at M4 >/dev/null; } 2>&1
    }
    [[ $(across M1) == *"2 nets is shorted, such as a and b"* ]]
    [[ $(across M2) != *shorted* ]]
}

@test "DEF: non-default rules of the DEF and the LEF, named before or after the wiring, and tapers" {
    echo 'NONDEFAULTRULE fat LAYER M1 WIDTH 0.3 ; END M1 SPACING SAMENET M1 M1 1 ; END SPACING
        VIA own LAYER M1 ; RECT 0 0 1 1 ; LAYER M2 ; RECT 0 0 1 1 ; END own END fat' >rule.lef
    nets '- a + ROUTED M1 ( 0 0 ) ( 9 * ) NEW M1 TAPER ( 0 1000 ) ( 9 * ) via1 ( * 1500 )
          NEW M1 TAPERRULE fat ( 0 3000 ) ( 9 * ) + NONDEFAULTRULE wide ;
        - b + NONDEFAULTRULE fat + ROUTED M1 ( 0 9000 ) ( 9 * ) own ( * 9500 ) ;' \
        'NONDEFAULTRULES 1 ; - wide + HARDSPACING + LAYER M1 WIDTH 400 SPACING 9
           + LAYER M2 WIDTH 500 ; END NONDEFAULTRULES' |
        split_at M4 --lef rule.lef | shows '[.wires[].width]' '[400, 200, 500, 600, 600, 200]'
}

@test "DEF: generated vias, polygon vias and via arrays" {
    local vias='VIAS 2 ; - made + VIARULE any + CUTSIZE 100 60 + LAYERS M1 V1 M2 + CUTSPACING 50 40
        + ENCLOSURE 10 20 30 40 + ROWCOL 2 3 + ORIGIN 1000 2000 + OFFSET 1 2 3 4 ;
        - drawn + POLYGON M1 + MASK 1 ( 0 0 ) ( 90 * ) ( * 70 ) ( 0 * ) + RECT M2 ( 0 0 ) ( 9 9 ) ; END VIAS'
    nets '- n + ROUTED M1 ( 0 0 ) made ;' "$vias" | split_at M2 |
        shows 'patches(.via_kinds[0]; "shapes") | [.[0, 1, 6, 7], length]' '[[1,791,1902,1211,2102],
            [1,800,1920,900,1980], [1,1100,2020,1200,2080], [2,773,1884,1233,2124], 8]'
    def "$vias SPECIALNETS 1 ; - n + ROUTED M1 0 ( 0 0 ) drawn DO 2 BY 2 STEP 500 700
        + VIA drawn S ( 0 5000 ) ( 900 * ) ; END SPECIALNETS NETS 1 ; - n ; END NETS" | split_at M1 |
        shows '[.virtual_pins[] | rect("pad")]' '[[0,0,90,70], [500,0,590,70], [0,700,90,770],
            [500,700,590,770], [-90,4930,0,5000], [810,4930,900,5000]]'
}

@test "DEF: special wiring belongs to the net of its name, ends flush and fills its corners" {
    nets "$JOINS + ROUTED M1 ( 1600 1000 ) ( 3000 * ) ; END NETS SPECIALNETS 1 ;
        - n + ROUTED M1 80 + SHAPE STRIPE ( 3100 1000 ) ( 4000 * ) ( * 1500 )
        + RECT M1 ( 4000 1500 ) ( 6000 1600 ) + FIXED + MASK 1
        + POLYGON M1 ( 6000 1000 ) ( * 1600 ) ( 10200 * ) ( * 1000 ) ; END SPECIALNETS NETS 0 ;" |
        split_at M4 | shows '[(wires | .[0, 2]), groups]' \
        '[[1,3100,1000,4000,1000,80,0,40], [1,4000,1000,4000,1500,80,40,0], ["u1/Y u2/A"]]'
}

@test "DEF: entries that follow their section's END are read" {
    nets "$JOINS ; END NETS SPECIALNETS 0 ; END SPECIALNETS
        - n + ROUTED M1 80 ( 1600 1000 ) ( 10400 * ) ; END SPECIALNETS NETS 0 ;" | split_at M4 |
        shows groups '["u1/Y u2/A"]'
}

@test "DEF: a slanted wire joins its ends, and not what lies in the corner of its box" {
    nets '- n ( u1 Y ) ( u2 A ) ( u3 A ) + ROUTED M1 ( 1600 1000 ) ( 2400 * ) ( 10400 9000 ) ;' |
        split_at M4 | shows groups '["u1/Y u3/A", "u2/A"]'
}

@test "DEF: supplies are no signals, however they are declared, and their inputs are ties" {
    local ties='[.ties[] as $tie | .supplies[$tie.supply].is_ground] + [.fragments | length]'
    nets '- a ( u1 A ) + USE POWER ; - b ( u2 A ) ( u3 VSS ) ; - c ( * VDD ) ( u3 A ) ;' |
        split_at M1 | shows "$ties" '[0, 1, 0, 0]'
    nets '- VSS ( u1 A ) ; - rail ( u2 A ) ; END NETS SPECIALNETS 2 ;
        - rail + ROUTED M1 100 ( 0 4000 ) ( 900 * ) ;
        - shield + ROUTED M1 100 ( 0 7000 ) ( 900 * ) via1 ; END SPECIALNETS NETS 0 ;' |
        split_at M1 | shows "$ties" '[1, 0, 1]' # only the BEOL could tell the shield from a signal
}

@test "DEF: a wildcard connects signal pins too" {
    nets '- n ( u1 Y ) ( u* A ) ;' | split_at M1 |
        shows '[groups, ([.fragment_keys[].net] | unique)]' '[["u1/A", "u1/Y", "u2/A", "u3/A"], [0]]'
}

@test "DEF: ports with several parts, no shape, no direction, or the place first" {
    nets '- a ( PIN in ) ( u1 A ) + ROUTED M1 ( -900 1000 ) ( 400 * ) ;
        - b ( u1 Y ) + ROUTED M1 ( 1600 1000 ) via1 ( * 5000 ) ;
        - c ( u2 A ) ( u3 A ) + ROUTED M1 ( 9000 1000 ) ( 10400 * ) NEW M1 ( 9000 9000 ) ( 10400 * ) ;' \
        'PINS 3 ; - in + NET a + PLACED ( -1000 1000 ) E + LAYER M1 SPACING 5 ( -50 0 ) ( 50 300 ) ;
        - bare + NET b + FIXED ( 1600 5000 ) N ;
        - two + NET c + DIRECTION INPUT + PORT + POLYGON M1 ( 0 0 ) ( 9 0 ) ( 9 9 ) ( 0 9 )
          + PLACED ( 9000 1000 ) N + PORT + VIA via1 ( 0 1000 ) + COVER ( 9000 5000 ) N ;
        - two.extra1 + NET c + LAYER M1 ( 0 0 ) ( 9 9 ) + PLACED ( 9000 9000 ) N ; END PINS' |
        split_at M4 | shows '[groups, [.pins[] | select(.cell < 0) | [.port_name, .drives] + rect("box")]]' \
        '[["bare u1/Y", "in u1/A", "two u2/A u3/A"], [["in",1,-1000,950,-700,1050],
            ["bare",0,1600,5000,1600,5000], ["two",1,8840,1000,9160,9009]]]'
}

@test "DEF: a port above the split is a virtual pin at its centre" {
    nets '- n ( PIN out ) ( u1 Y ) + ROUTED M1 ( 1600 1000 ) via1 ( * 5000 ) ;' \
        'PINS 1 ; - out + NET n + DIRECTION OUTPUT + LAYER M2 ( -100 0 ) ( 100 400 )
        + PLACED ( 1600 5000 ) N ; END PINS' | split_at M1 |
        shows '[[.virtual_pins[] | [."at.x", ."at.y", .is_port]], [.fragments[].kind], .fragment_keys]' \
            '[[[1600,1000,0], [1600,5200,1]], [1,2], [{net: 0, source: 0}, {net: 0, source: 0}]]'
}

@test "DEF: all eight orientations" {
    local turn
    for turn in N:200,800,600,1200 S:1400,2800,1800,3200 W:2800,200,3200,600 E:800,1400,1200,1800 \
        FN:1400,800,1800,1200 FS:200,2800,600,3200 FW:800,200,1200,600 FE:2800,1400,3200,1800; do
        def "COMPONENTS 1 ; - u INV + FIXED ( 0 0 ) ${turn%:*} ; END COMPONENTS
            NETS 1 ; - n ( u A ) ; END NETS" | split_at M1 |
            shows '.pins[0] | rect("box")' "[${turn#*:}]"
    done
}

@test "DEF: unplaced components are left out and open their nets; fillers stay" {
    def 'COMPONENTS 9 ; - a INV + UNPLACED ; - b INV + PLACED ( 0 0 ) N ;
        - fill FILL + SOURCE DIST + HALO 1 2 3 4 + COVER ( 2000 0 ) N ; END COMPONENTS
        NETS 0 ; - n ( a Y ) ( b A ) + ROUTED M1 ( 400 1000 ) ( 0 * ) ; END NETS' | split_at M1 2>notes |
        shows '[[.cells[].name], unscored]' '[["b", "fill"], {open: 1}]'
    grep -q "1 components are not placed" notes
}

@test "DEF: any units or none, decimals, and a polygon for a die" {
    local rest='DIEAREA ( 0 -320.0 ) ( 120.5 * ) ( * 50 ) ( 60 * ) ( * 100 ) ( 0 * ) ;' die
    die='.design | .units as $units | [.die[][] / $units]'
    echo "UNITS DISTANCE MICRONS 100 ; $rest END DESIGN" | split_at 1 | shows "$die" '[0,-3.2,1.205,1]'
    echo "$rest UNITS DISTANCE MICRONS 1000 ; END DESIGN" | split_at 1 | shows "$die" '[0,-0.32,0.1205,0.1]'
    echo "UNITS DISTANCE MICRONS 10000 ; $rest END DESIGN" | split_at 1 | shows "$die" '[0,-0.032,0.0121,0.01]'
    echo "$rest END DESIGN" | split_at 1 | shows "$die" '[0,-0.16,0.0605,0.05]'
}

@test "DEF: odd names, keywords as names, and sections that we do not know" {
    def 'HISTORY a "quote that stays open ; BEGINEXT "x" END DESIGN ENDEXT
        PROPERTYDEFINITIONS DESIGN w REAL 1 ; END PROPERTYDEFINITIONS
        NOVELTIES 1 ; - NETS + END x ; END NOVELTIES
        COMPONENTS 3 ; - END INV + PLACED ( 0 0 ) N ; - a\[3\]/b;c#"d INV + PLACED ( 4000 0 ) N;
        -  PIN INV + PLACED (8000 0) N ; END COMPONENTS
        NETS 1 ; - NEW ( END Y ) ( a\[3\]/b;c#"d A ) (PIN A) + routed M1 (1600 1000) ( 8400 * ); END NETS' |
        split_at M1 | shows '[.design.name, groups]' '["top", ["END/Y PIN/A a\\[3\\]/b;c#\"d/A"]]'
}

@test "DEF: nets that cannot be scored are counted, noted and given no source" {
    local wire='+ ROUTED M1 ( 1600 1000 ) via1 ( 10400 * ) via1' view
    view='[unscored, ([.fragment_keys[].source] | unique)]'
    nets "$JOINS $wire ;" | split_at M1 2>notes | shows "$view" '[{}, [0]]'
    [[ ! -s notes ]]
    nets "$JOINS ;" | split_at M1 | shows "$view" '[{unrouted: 1}, [-1]]'
    nets "$JOINS ( u3 A ) $wire ;" | split_at M1 | shows "$view" '[{open: 1}, [-1]]'
    nets "$JOINS ( u3 Y ) $wire ;" | split_at M1 | shows "$view" '[{many_drivers: 1}, [-1]]'
    nets "- n ( u2 A ) $wire ;" | split_at M1 | shows "$view" '[{undriven: 1}, [-1]]'
    nets "$JOINS $wire ;" 'PINS 1 ; - p + NET n + DIRECTION INOUT ; END PINS' | split_at M1 2>notes |
        shows "$view" '[{inout: 1}, [-1]]'
    grep -q "stdin: nets that will not be scored: 1 inout" notes
}

@test "DEF: a malformed file is refused with its line" {
    refuses() { fails_with 1 "layout2frag: stdin:$1" split_at M1; }
    nets $'\n- n + ROUTED M1 ( 0 0 ) via9 ;' | refuses "5: via 'via9' is in no LEF file"
    nets '- n + ROUTED M9 ( 0 0 ) ;' | refuses "4: no LEF file defines layer 'M9'"
    nets '- n + ROUTED M1 ( 0 1x ) ;' | refuses "4: found '1x' where a number"
    nets '- n + ROUTD M1 ( 0 0 ) ( 1 0 ) ;' | refuses "4: found 'ROUTD' where ROUTED"
    nets '- n + ROUTED M1 ( 0 0 ) - m ;' | refuses "4: found '-' where ';'"
    nets '- n + NONDEFAULTRULE r ;' | refuses "4: rule 'r' is in no LEF file"
    nets '- n ( u9 A ) ;' | refuses "4: no COMPONENTS section above has 'u9'"
    nets '- n ( u1 Q ) ;' | refuses "4: cell 'INV' has no pin 'Q'"
    nets '- n ( PIN p ) ;' | refuses "4: no PINS section above has pin 'p'"
    nets '- n ( u1 A ) ; - m ( u1 A ) ;' | refuses "4: pin 'A' of 'u1' is on net 'n' already"
    def 'COMPONENTS 1 ; - u NOR ; END COMPONENTS' | refuses "4: no LEF file defines cell 'NOR'"
    def 'COMPONENTS 2 ; - u INV ; - u INV ; END COMPONENTS' | refuses "4: component 'u' is listed twice"
    { nets '' && nets ''; } | refuses "9: a second design follows"
    refuses "1: this file is LEF" <"$LAYOUT/cells.lef"
    refuses "1: this file is empty" </dev/null
}

@test "DEF: input past a limit is refused" {
    nets '- n + ROUTED M1 ( 0 500000001 ) ;' | fails_with 1 "beyond the limit of 500000000" split_at M1
    nets '- n + ROUTED M1 ( 0 1e99 ) ;' | fails_with 1 "beyond the limit" split_at M1
    nets '- n + ROUTED M1 ( 0 500000000 ) via1 ;' | fails_with 1 "beyond the limit" split_at M1
    nets '- n + ROUTED M1 ( 0 0 ) via1 DO 9999 BY 9999 STEP 1 1 ;' |
        fails_with 1 "beyond the limit of 1048576" split_at M1
    nets "- n + ROUTED M1 ( 0 0 ) $(printf 'via1 DO 1000 BY 1000 STEP 1 1 %.0s' {1..9}) ;" |
        fails_with 1 "more shapes than the limit" split_at M1
}

@test "DEF: a file cut anywhere is refused" {
    local text size
    text=$(nets "$JOINS + ROUTED M1 ( 1600 1000 ) via1 ( 10400 * ) via1 ;")
    for ((size = 1; size < ${#text}; size += 7)); do
        printf %s "${text:0:size}" | fails_with 1 "layout2frag: stdin:" split_at M1
    done
}
