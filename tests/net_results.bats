#!/usr/bin/env bats
# evalnets and evaldie.
load helpers
load layout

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

@test "evalnets: modules and roles sum their nets, and clocks are found without Liberty data" {
    gzip -dc "$ROOT/examples/designs/crc.def.gz" | sed -E 's|\bDFFX1_([0-9])|core/bank\1/ff\1|g; s|^- _100_ *$|- alu.sum|' >a.def
    layout2frag -q --lef "$DEMO.lef" --split 2 a.def | frag2feat | nnscore | netmatch >choices
    evalnets --json <choices >rows
    for by in module role; do
        evalnets --json --by $by <choices | jq -se --slurpfile nets rows --arg by $by '
            length > 1 and all(.[]; . as $group | $nets | map(select(.[$by] == $group[$by]))
                | [length, (map(.missed) | add)] == [$group.nets, $group.missed])'
    done
    evalnets --json --by module --depth 2 <choices | jq -se 'any(.["module"] == "core/bank1")'
    jq -se '(map(.["module"]) | unique) == ["", "alu", "core"]
        and all((.role == "clock") == (.net | test("^clk")))
        and all(.role == "clock" or (.role == "buffer") == (.driver | test("^(INV|BUF)")))' rows
    [[ $(evalnets --json --role clock <choices) == "$(grep '"clock"' rows)" ]]
}
