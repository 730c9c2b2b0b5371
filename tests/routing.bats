#!/usr/bin/env bats
# What liftnets draws: legal by KLayout, and only where it is asked to.
load helpers

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    gzip -dc "$ROOT/examples/designs/crc.def.gz" >chip.def
    cp "$DEMO.lef" cells.lef
    sed -n '/^NETS/,/^END NETS/s/^- \(_[0-9]*_\) *$/\1/p' chip.def | sed -n 1~12p >nets.txt
}

lift() {
    liftnets -q --lef cells.lef --method plain --split metal3 --nets nets.txt chip.def -o safe.def
}

is_legal() {
    "$ROOT/tests/klayout/run" "$ROOT/tests/klayout/layout_faults.py" lefs=cells.lef before=chip.def after=safe.def
}

# usage: add_rule LAYER STATEMENT
add_rule() {
    sed -i "/^END $1\$/i $2" cells.lef
}

without_listed_nets() {
    awk 'NR == FNR { listed[$1]; next } $1 == "-" && $2 in listed { skips = 1 } !skips; /;/ { skips = 0 }' nets.txt "$1"
}

@test "routing: the default method breaks no rule, for listed nets and a budget at once" {
    liftnets -q --lef cells.lef --split metal3 --nets nets.txt --vias 40 --wire 40 chip.def -o safe.def
    is_legal
}

@test "routing: all but the rerouted nets comes out byte for byte" {
    lift
    run ! cmp -s chip.def safe.def
    cmp <(without_listed_nets chip.def) <(without_listed_nets safe.def)
}

@test "routing: tracks follow from the LEF where the DEF has none" {
    sed -i '/^TRACKS/d' chip.def
    lift
    is_legal
}

@test "routing: a net keeps the width of its non-default rule" {
    sed -i '/^COMPONENTS/i NONDEFAULTRULES 1 ;\n- wide + LAYER metal4 WIDTH 72 + LAYER metal5 WIDTH 72 ;\nEND NONDEFAULTRULES' chip.def
    sed -i 2q nets.txt
    while read -r net; do
        sed -i "/^- $net *\$/,/;/s/^+ ROUTED/+ NONDEFAULTRULE wide &/" chip.def
    done <nets.txt
    lift
    run ! grep TAPER safe.def
    grep -qE 'metal[45] \( [0-9]+ [0-9]+ 36 \)' safe.def
    is_legal
}

@test "routing: a rule that is not known is named, unless its layer is not used" {
    sed -i '/^END metal6$/a LAYER via6 TYPE CUT ; END via6\nLAYER metal7 TYPE ROUTING ; WIDTH 1 ; MINSTEP 1 ; END metal7' cells.lef
    lift
    rm safe.def
    add_rule metal4 'MINSTEP 0.1 ;'
    fails_with 1 "layer metal4 has the rule MINSTEP" lift
    [[ ! -e safe.def ]]
}

@test "routing: rules that a via of one cut on a plain wire keeps are no obstacle" {
    add_rule via3 'ENCLOSURE BELOW 0.03 0.09 ; ARRAYSPACING CUTSPACING 0.3 ARRAYCUTS 4 SPACING 0.4 ;'
    add_rule metal4 'MINWIDTH 0.2 ; MAXWIDTH 10 ; MINIMUMCUT 2 WIDTH 1.4 ;'
    lift
    add_rule metal2 'MINIMUMCUT 2 WIDTH 0.15 ;'
    fails_with 1 "its vias need several cuts" lift
    add_rule via3 'ENCLOSURE 0.1 0.1 WIDTH 0.15 ;'
    fails_with 1 "layer via3 has the rule ENCLOSURE WIDTH" lift
}

@test "routing: an unknown net, too high a split or a net with no room is named, and no file appears" {
    fails_with 1 "fewer than two routing layers above metal5" \
        liftnets --lef cells.lef --split metal5 --nets nets.txt chip.def -o safe.def
    sed -i '/^NETS/i BLOCKAGES 1 ;\n- LAYER metal4 RECT ( -999 -999 ) ( 99999 99999 ) ;\nEND BLOCKAGES' chip.def
    sed -i 1q nets.txt
    fails_with 1 "$(<nets.txt)" lift
    echo absent >nets.txt
    fails_with 1 "has no net 'absent'" lift
    [[ ! -e safe.def ]]
}

@test "routing: a net that is shorted already is left alone" {
    sed -i 1q nets.txt
    sed -i "/^- $(<nets.txt) *\$/,/;/s/^+ ROUTED/+ ROUTED metal2 ( 0 4800 ) ( 9600 * ) NEW/" chip.def
    fails_with 1 "it is shorted" lift
}

# usage: under_rule CLAUSES
# Puts the listed nets under a non-default rule.
under_rule() {
    sed -i "/^COMPONENTS/i NONDEFAULTRULES 1 ; - careful $1 ; END NONDEFAULTRULES" chip.def
    awk 'NR == FNR { listed[$1]; next } $1 == "-" { is_listed = $2 in listed }
        is_listed && /^[+] ROUTED/ { print "+ NONDEFAULTRULE careful"; is_listed = 0 } 1' nets.txt chip.def >ruled.def
    mv ruled.def chip.def
}

@test "routing: new wiring keeps a non-default rule's spacing, and leaves its vias alone" {
    sed -i '3,$d' nets.txt
    cp chip.def plain.def
    lift
    under_rule '+ LAYER metal4 WIDTH 40 SPACING 100000 + LAYER metal5 WIDTH 40 SPACING 100000'
    fails_with 1 'no room' lift
    cp plain.def chip.def
    under_rule '+ MINCUTS via3 2'
    fails_with 1 'chooses its vias' lift
}
