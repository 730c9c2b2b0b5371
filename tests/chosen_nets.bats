#!/usr/bin/env bats
# Figures that are restricted to some nets, and the curve of hit rates.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load layout

UART=$ROOT/examples/designs/uart.def.gz

setup_file() {
    export CHOICES=$BATS_FILE_TMPDIR/choices
    layout2frag -q "${DEMO_LIBRARY[@]}" --split 2 "$UART" | frag2feat | nnscore | netmatch >"$CHOICES"
}

# usage: nets_where CONDITION
nets_where() {
    evalnets --json <"$CHOICES" | jq -r "select($1).net"
}

@test "chosen nets: the figures of two halves add up to those of the whole" {
    nets_where '.missed > 0' >hard
    nets_where '.missed == 0' >easy
    for list in hard easy; do evalccr -q --json --nets $list <"$CHOICES"; done |
        jq -se --argjson all "$(evalccr -q --json <"$CHOICES")" '
            def pins($rate): map(.[$rate] * .sink_pins / 100 | round) | add;
            . as $halves | .[1].ccr == 100 and .[0].ccr < $all.ccr
            and all("sink_pins", "sink_fragments"; . as $count | $halves | map(.[$count]) | add == $all[$count])
            and all("ccr", "nearest_ccr", "coverage"; . as $rate | ($halves | pins($rate)) == ([$all] | pins($rate)))'
    evalnets --json --nets hard <"$CHOICES" | jq -r .net | cmp - hard
}

@test "chosen nets: only mistakes on them are simulated and drawn" {
    nets_where '.missed > 0' >hard
    nets_where '.missed == 0' >easy
    evalfunc --json --nets easy <"$CHOICES" | jq -e '.hamming_distance == 0'
    evalfunc --nets hard <"$CHOICES" | cmp - <(evalfunc <"$CHOICES")
    evaldie --size 200 <"$CHOICES" >all.png
    evaldie --size 200 --match '*' <"$CHOICES" | cmp - all.png
    evaldie --size 200 --nets easy <"$CHOICES" >easy.png
    run -1 cmp all.png easy.png
}

@test "chosen nets: a pattern takes brackets for themselves, and adds to a list" {
    nets '- bus\[0\] ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) ( 10400 * ) ; - spare ;
        - bus0 ( u2 Y ) ( u3 A ) + ROUTED M1 ( 11600 1000 ) ( * 9000 ) ( 10400 * ) ;' |
        split_at 1 | netmatch --method nearest >choices
    chosen() { evalnets --json "$@" <choices | jq -r .net | sort | paste -sd' '; }
    printf 'bus0\nspare\n' >list
    [[ $(chosen --match 'bus[*]') == 'bus\[0\]' && $(chosen --match 'bus\[0\]') == 'bus\[0\]' ]]
    [[ $(chosen --match 'b*s?') == bus0 && $(chosen --nets list) == bus0 ]]
    [[ $(chosen --nets list --match '*]' | wc -w) == 2 ]]
    fails_with 1 "no net that matches 'bus'" evalccr --match bus <choices
    echo bus1 >>list
    fails_with 1 "list:3: design 'top' has no net 'bus1'" evalccr --nets list <choices
}

@test "chosen nets: names are in the key alone, and a key without them says what to do" {
    secret() { nets '- secret ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) ( 10400 * ) ;' | split_at 1 "$@"; }
    [[ $(secret | rec2json | grep secret | jq -r .type) == net_keys ]]
    [[ $(secret --blind | grep -ac secret) == 0 ]]
    rec2json <"$CHOICES" | jq -c 'select(.type != "net_keys")' | json2rec >older
    fails_with 1 "make the stream again with layout2frag" evalccr --match '*' <older
    evalnets --lef "$DEMO.lef" --def "$UART" --match '*1*' <older | cmp - <(evalnets --match '*1*' <"$CHOICES")
}

@test "hit rates: one curve, past 32, holds the single figures" {
    layout2frag -q "${DEMO_LIBRARY[@]}" --split 1 "$UART" | frag2feat --count 64 | nnscore | netmatch |
        evalccr -q --json --top 40 --hit-rate 60 | jq -e '.hit_rates as $curve
            | $curve == ($curve | sort) and $curve[39] == .top_k_hit_rate and $curve[-1] > $curve[31]
            and ($curve | map(select(. < 60)) | length) + 1 == .list_size and $curve[-1] <= .coverage'
}
