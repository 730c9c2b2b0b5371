#!/usr/bin/env bash
# The report's second part: how many of a design's gates each recogniser names, before and after
# the library is hardened for that design.
# shellcheck disable=SC2154 # the settings are those of options.bash

draw_cells() {
    lib2cell -q --rules "$rules" "${lefs[@]}" "${cell_files[@]}" | rasterize --layer "$cell_layer"
}

# Sets `gates` to the folder for these cells and options, and draws the cells in it.
open_gates() {
    gates=$work/gates-$(fingerprint "${cell_files[@]}" "$rules" "$cell_layer" "$architecture" "$seed")
    mkdir -p -- "$gates"
    keep "$gates/stock" draw_cells
}

# usage: train LIBRARY ARCHITECTURE SEED
train() {
    note "training $2 on the $1 cells"
    morph --copies 7 --seed "$3" <"$gates/$1" | nntrain -q --arch "$2" --seed "$3"
}

harden() {
    note "hardening the cells"
    advgen -q -m "$gates/targeted.model" --def "$layout" --seed "$seed" <"$gates/stock" | drcfilter -q
}

# usage: name_gates LIBRARY ATTACKER
name_gates() {
    note "naming the $1 gates with the $2 recogniser"
    rasterize -q --layer "$cell_layer" --def "$layout" <"$gates/$1" | morph --seed $((seed + 2)) |
        nnscore -m "$gates/$2.model" | evalgate -q --json |
        jq --arg library "$1" --arg attacker "$2" '{attacker: $attacker, ($library): del(.classes, .orientations, .splits)}'
}

# Prints the figures, as one object.
measure_gates() {
    local attacker library
    keep "$gates/targeted.model" train stock "$architecture" "$seed"
    keep "$gates/hardened" harden
    keep "$gates/unseen.model" train stock narrow $((seed + 1))
    keep "$gates/template.model" train stock template "$seed"
    keep "$gates/retrained.model" train hardened "$architecture" "$seed"
    for attacker in targeted unseen template retrained; do
        for library in stock hardened; do
            [[ $attacker-$library != retrained-stock ]] || continue
            keep "$gates/$attacker-$library.json" name_gates $library $attacker
        done
    done
    jq -s --arg layer "$cell_layer" 'group_by(.attacker) | map(add) | INDEX(.attacker)
        | .retrained.stock = .targeted.stock
        | {gates: {layer: $layer, attackers: [.targeted, .unseen, .template, .retrained]}}' "$gates"/*.json
}
