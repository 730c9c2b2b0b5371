#!/usr/bin/env bash
# The report's second part: how many of a design's gates each recogniser names, before and after
# the library is hardened for that design.
# shellcheck disable=SC2154 # the settings are those of options.bash

read_cells() {
    lib2cell -q --rules "$rules" "${lefs[@]}" "${cell_files[@]}"
}

# Sets `gates` to the folder for these cells and options, and draws the cells in it.
open_gates() {
    gates=$work/gates-$(fingerprint "${cell_files[@]}" "$rules" "$cell_layer" "$architecture" "$seed")
    mkdir -p -- "$gates/$method"
    keep "$gates/cells" read_cells
    [[ $cell_layer ]] || cell_layer=$(rec2json <"$gates/cells" |
        jq -r 'select(.type == "library").rules / "\n" | .[] | [scan("\\S+")] | select(.[0] == "metal")[1]')
    keep "$gates/stock" rasterize --layer "$cell_layer" <"$gates/cells"
}

# usage: train LIBRARY ARCHITECTURE SEED
train() {
    note "training $2 on the ${1#*/} cells"
    morph --copies 7 --seed "$3" <"$gates/$1" | nntrain -q --arch "$2" --seed "$3"
}

harden() {
    local search=(-m "$gates/targeted.model" --seed "$seed")
    [[ $method != twin ]] || search=()
    note "hardening the cells"
    advgen -q --method "$method" "${search[@]}" --def "$layout" <"$gates/stock" | drcfilter -q
}

# Prints the design as it is wired to cells whose pins have moved.
rejoin() {
    note "joining the design to the redrawn cells"
    cell2lib -q --lef "$gates/$method/cells.lef" <"$gates/$method/hardened"
    swapcells -q --rules "$rules" "${lefs[@]}" --new-lef "$gates/$method/cells.lef" "$layout"
}

# usage: name_gates LIBRARY DEF MODEL
name_gates() {
    note "naming the ${1#*/} gates with the ${3#*/} recogniser"
    rasterize -q --layer "$cell_layer" --def "$2" <"$gates/$1" | morph --seed $((seed + 2)) |
        nnscore -m "$gates/$3.model" | evalgate -q --json | jq --arg library "${1#*/}" --arg attacker "${3#*/}" \
        '{attacker: $attacker, ($library): del(.classes, .orientations, .splits)}'
}

# Prints the figures, as one object. What depends on the method lies in a folder of its name.
measure_gates() {
    local attacker hardened=$method/hardened wired=$layout
    keep "$gates/targeted.model" train stock "$architecture" "$seed"
    keep "$gates/$hardened" harden
    if [[ $method != grow ]]; then
        wired=$gates/$method/design.def
        keep "$wired" rejoin
    fi
    keep "$gates/unseen.model" train stock narrow $((seed + 1))
    keep "$gates/template.model" train stock template "$seed"
    keep "$gates/$method/retrained.model" train "$hardened" "$architecture" "$seed"
    for attacker in targeted unseen template; do
        keep "$gates/$attacker.json" name_gates stock "$layout" $attacker
    done
    for attacker in targeted unseen template "$method/retrained"; do
        keep "$gates/$method/${attacker#*/}.json" name_gates "$hardened" "$wired" "$attacker"
    done
    jq -s --arg layer "$cell_layer" --arg method "$method" 'group_by(.attacker) | map(add) | INDEX(.attacker)
        | .retrained.stock = .targeted.stock
        | {gates: {layer: $layer, method: $method, attackers: [.targeted, .unseen, .template, .retrained]}}' \
        "$gates"/*.json "$gates/$method"/*.json
}
