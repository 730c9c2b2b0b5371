#!/usr/bin/env bats
# The designer's report, and evalnets and evaldie, of which it is made.
load helpers
load layout
load make_helpers

LEF=$DEMO.lef
UART=$ROOT/examples/designs/uart.def.gz
# On M1 alone, from u1 to u2; the branch to u3 climbs to M2.
WIRED='- bus\[0\] ( u1 Y ) ( u2 A ) ( u3 A ) + ROUTED M1 ( 1600 1000 ) ( 10400 * ) via1
    NEW M2 ( 10400 1000 ) ( * 9000 ) via1 ;'

attack() {
    frag2feat | nnscore | netmatch
}

attack_uart() {
    layout2frag -q --lef "$LEF" --split "$@" "$UART" | attack
}

report() {
    make -sf "$ROOT/examples/report/report.mk" LEF="$LEF" DEF=chip.def "$@" >out 2>err
}

@test "evalnets: a net's pins are counted, under the DEF's name for it" {
    nets "$WIRED" >a.def
    layout2frag "${LEFS[@]}" --split 1 a.def | attack >choices
    evalnets "${LEFS[@]}" --def a.def --json <choices |
        jq -e '[.net, .driver, .uncut, .recovered, .missed] == ["bus\\[0\\]", "u1/Y", 1, 1, 0]'
    fails_with 1 "give the DEF that layout2frag read" evalnets --lef "$LEF" --def "$UART" <choices
    fails_with 2 "go together" evalnets --def a.def <choices
}

@test "evalnets: the nets add up to evalccr's figures, the most exposed first" {
    attack_uart 2 >choices
    evalnets --json <choices | jq -se --argjson all "$(evalccr -q --json <choices)" '
        (map(.recovered) | add) as $right | (map(.missed) | add) as $wrong | map(.uncut + .recovered)
        | $wrong > 0 and $right + $wrong == $all.sink_pins and . == (sort | reverse)
            and (100 * add / (add + $wrong) - $all.netlist_recovered | fabs) < 0.001'
}

@test "evaldie: the picture follows the choices, and needs one design with its key" {
    attack_uart 3 >choices
    evaldie --size 200 <choices >model.png
    layout2frag -q --lef "$LEF" --split 3 "$UART" | frag2feat | netmatch --method nearest |
        evaldie --size 200 -o nearest.png
    [[ $(head -c 4 model.png | tail -c 3) == PNG ]]
    run -1 cmp model.png nearest.png
    cat choices choices | fails_with 1 "several designs" evaldie -o two.png
    attack_uart 3 --blind | fails_with 1 "answer key" evaldie -o blind.png
    [[ ! -e two.png && ! -e blind.png ]]
}

@test "report: it gives the pipe's figures, and does again only what has changed" {
    gzip -dc "$UART" >chip.def
    report LAYERS='3 4' SPLIT=4
    netlist=$(attack_uart 4 | evalccr -q --json | jq .netlist_recovered)
    jq -se ".[1].netlist_recovered == $netlist" report/layers.json
    [[ $(head -n 1 out) == "uart, split at metal4: the foundry recovers at least "*"% of the netlist." ]]
    grep -q 'lower bound' out
    [[ -s report/layers.png && -s report/die.png ]]

    touch chip.def
    report LAYERS='3 4' SPLIT=3
    [[ ! -s err && $(head -n 1 out) == *metal3* ]]

    rm report/*.* report/work/routed-4.* # as if it had been killed
    report LAYERS='3 4' SPLIT=3
    [[ $(<err) == "attacking at layer 4"* && $(grep -c attacking err) == 1 ]]

    gzip -dc "$ROOT/examples/designs/fifo.def.gz" >chip.def
    touch -d 2001-01-01 chip.def
    report LAYERS=3 LIB="${DEMO%/*}/*.lib"
    [[ $(head -n 1 out) == fifo,* ]]
    jq -e '.hamming_distance >= 0' report/layers.json
}

@test "report: low coverage is called weak, and nearly all is not shown as all" {
    echo '{"design":"a","split":"m1","netlist_recovered":99.97,"coverage":40}' |
        jq -rs -L "$ROOT/examples/report" 'include "figures"; headline' >out
    grep -q 'at least 99.9%' out
    grep -q 'weak.* 40.0%' out
}

@test "report: a file that is missing is named" {
    run ! report
    grep -q 'chip.def: No such file' err
    run ! report LEF=
    grep -q 'give both LEF' err
}
