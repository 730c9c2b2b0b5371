#!/usr/bin/env bats
# What liftnets chooses to hide, and what that costs, on the example designs.
load helpers

FILES=(--lef "$DEMO.lef" --lib "$DEMO.lib" --split metal3)
UART=$ROOT/examples/designs/uart.def.gz

lift() {
    liftnets -q "${FILES[@]}" "$@" "$UART"
}

# usage: attack [EVALCCR_OPTION]... < DEF
attack() {
    layout2frag -q "${FILES[@]}" - | frag2feat | nnscore | netmatch | evalccr -q --json "$@"
}

# Prints the vias and the length of the wire in NETS, counted without fabveil.
measure() {
    awk '$1 == "NETS" { on = 1 } $1 == "END" && $2 == "NETS" { on = 0 }
        on { for (i = 1; i <= NF; i++) {
            if ($i == "-") routed = 0
            if ($i == "ROUTED" || $i == "NEW") { routed = 1; points = 0; i++ }
            else if (routed && $i == "RECT") i += 6
            else if (routed && $i == "(") {
                dx = $(i + 1) == "*" ? 0 : $(i + 1) - x; dy = $(i + 2) == "*" ? 0 : $(i + 2) - y
                if (points++) wire += (dx < 0 ? -dx : dx) + (dy < 0 ? -dy : dy)
                x += dx; y += dy
                while ($i != ")") i++
            } else if (routed && $i ~ /^[A-Za-z]/) vias++
        } }
        END { print vias, wire }'
}

# usage: entries LIST < DEF
entries() {
    awk 'NR == FNR { listed[$1]; next } $1 == "NETS" { on = 1 }
        on && $1 == "-" { shown = $2 in listed } shown; /;/ { shown = 0 }' "$1" -
}

choose() {
    zcat "$UART" | "$ROOT/examples/defence/choose-nets" "$@"
}

@test "lifting: each method keeps its budget, reports it, and ours hides the most" {
    read -r vias wire < <(zcat "$UART" | measure)
    for method in disguise plain random; do
        lift --method $method --vias 8 --wire 3 --cost cost.json -o safe.def
        read -r new_vias new_wire < <(measure <safe.def)
        ((new_vias > vias && new_vias * 100 <= vias * 108 && new_wire * 100 <= wire * 103))
        jq -e ".vias_after == $new_vias and .more_delay <= 2" cost.json
        attack <safe.def >$method.json
    done
    zcat "$UART" | attack >before.json
    jq -se '.[1].sink_pins > .[0].sink_pins and .[1].unscored_sink_pins == .[0].unscored_sink_pins
        and (map(.netlist_recovered) | .[1] + 5 < (del(.[1]) | min))' {before,disguise,plain,random}.json
}

@test "lifting: every sink of a listed net is cut, and cover hides it better than lifting alone" {
    choose 4 1 >key
    lift --nets key --cost cover.json | attack --nets key >covered.json
    lift --nets key --method plain --cost plain.json | attack --nets key >bare.json
    jq -e '.sink_fragments == .sink_pins and .netlist_recovered == .ccr' covered.json
    jq -se '.[0].sink_pins == .[1].sink_pins and .[0].ccr < .[1].ccr' covered.json bare.json
    jq -se '.[0].rerouted_nets > 2 * .[1].rerouted_nets' cover.json plain.json
}

@test "lifting: listed nets are protected within a budget, or the run says that they cannot be" {
    choose 1 1 >key
    fails_with 1 "the listed nets alone take" lift --nets key --vias 0 -o safe.def
    fails_with 1 "still have too little cover" lift --nets key --vias 1.5 -o safe.def
    [[ ! -e safe.def ]]
    lift --nets key --vias 15 --wire 15 --cost cost.json | attack --nets key | jq -e '.netlist_recovered == .ccr'
    jq -e '.more_vias > 12 and .more_vias <= 15' cost.json
}

@test "lifting: clocks and kept nets stay as they are" {
    { choose 30 2 && echo clk; } >kept
    zcat "$UART" | entries kept >expected
    lift --vias 10 | entries kept >changed
    run ! cmp -s expected changed
    grep -v '^clk$' kept >list
    lift --vias 10 --keep list | entries kept | diff expected -
    fails_with 1 "cannot be lifted: it is listed by --keep" lift --nets list --keep list
    run -1 liftnets "${FILES[@]}" --nets kept --keep list "$UART"
    [[ $(grep -c 'cannot be lifted' <<<"$output") == $(wc -l <kept) && $output == *"it is a clock"* ]]
}

@test "lifting: with no delay allowed, the critical path does not grow" {
    lift --vias 10 --delay 0 --cost cost.json -o safe.def
    jq -e '.rerouted_nets > 0 and .more_delay < 1e-6' cost.json
}

@test "lifting: the choices depend on the seed and on all of the input, but not on threads" {
    lift --vias 2 --threads 1 -o first.def
    lift --vias 2 --threads 3 | cmp - first.def
    lift --vias 2 --seed 2 -o second.def
    run ! cmp -s first.def second.def
    { echo '# a remark' && zcat "$UART"; } | liftnets -q "${FILES[@]}" --vias 2 - | tail -n +2 >third.def
    run ! cmp -s first.def third.def
}

@test "lifting: an option that would have no effect is refused" {
    choose 1 1 >key
    fails_with 2 "--wire does not apply without --vias" lift --nets key --wire 1
    fails_with 2 "--delay does not apply without --lib" liftnets --lef "$DEMO.lef" --split 2 --vias 1 --delay 1 "$UART"
}

@test "lifting: the budget is used where there are no cuts yet to hide among" {
    zcat "$UART" | awk '$1 == "NETS" { on = 1 } on && $1 == "-" { net = $2 }
        on && /metal[4-6]|via3/ { print net }' | uniq >cut.txt
    lift --vias 10 --keep cut.txt --cost cost.json -o safe.def
    jq -e '.more_vias > 5' cost.json
}
