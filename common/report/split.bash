#!/usr/bin/env bash
# Measures a layout at each split layer, and searches for the cheapest defence that meets the goal.
# A run is a LAYER, numbered from 1, and a DEFENCE: `none`, `nets` to hide just the secrets, or a
# budget of vias in percent.
# shellcheck disable=SC2154 # the settings are those of options.bash

tried=() # the result files of the runs so far

# Sets `layers` to the names of the routing layers, from index 1, and `split` to a number.
find_layers() {
    local found
    found=$(layout2frag -q "${technology[@]}" --split "${split:-1}" - <<<'DESIGN empty ; END DESIGN' | rec2json |
        jq -r 'if .type == "design" then .split + 1 elif .type == "layers" then .name[] else empty end') || exit 1
    mapfile -t layers <<<"$found"
    top=$((${#layers[@]} - 2)) # the highest that has a layer above it
    if [[ $split ]]; then split=${layers[0]}; else split=$((top < 3 ? top : 3)); fi
}

# usage: run_name LAYER DEFENCE
run_name() {
    if [[ $2 == none ]]; then echo "$work/$1-none"; else echo "$work/$1-$2-$seed-$nets_key"; fi
}

result_of() {
    echo "$(run_name "$@").$nets_key.json"
}

# usage: attack LAYER DEF MODEL. The user's own model comes before MODEL.
attack() {
    layout2frag "${technology[@]}" --split "$1" "$2" | frag2feat | nnscore -m "${model:-$3}" | netmatch
}

# usage: set_lifting LAYER DEFENCE. Sets `lifting` to the command that makes the defence.
set_lifting() {
    lifting=(liftnets "${technology[@]}" --split "${layers[$1]}" ${nets:+--nets "$nets"})
    if [[ $2 != nets ]]; then
        lifting+=(--vias "$2" ${model:+-m "$model"})
        (($2 <= 10)) || lifting+=(--wire $(($2 / 2)))
    fi
    ((seed == 1)) || lifting+=(--seed "$seed")
    lifting+=("$layout")
}

# usage: score RUN
score() {
    evalccr -q --json <"$1.choices" | jq '{all: del(.hit_rates, .file)}'
    [[ ! $nets ]] || evalccr -q --json --nets "$nets" <"$1.choices" | jq '{secrets: del(.hit_rates, .file)}'
    [[ ! -e $1.cost ]] || jq '{cost: .}' "$1.cost"
    jq -Rn '{notes: [inputs]}' "$1.notes"
}

# usage: describe LAYER DEFENCE. Joins the objects on stdin into the run's result.
describe() {
    local lifting=()
    [[ $2 == none ]] || set_lifting "$@"
    jq -s --argjson layer "$1" --arg split "${layers[$1]}" --arg defence "$2" \
        --arg words "$(printf '%s\n' "${lifting[@]}")" \
        '{layer: $layer, split: $split, defence: ($defence | tonumber? // .), words: ($words / "\n")} + add'
}

conclude() {
    score "$(run_name "$@")" | describe "$@"
}

# usage: defend LAYER DEFENCE RUN. Fails, and leaves the reason in RUN.refusal, if liftnets refuses.
defend() {
    local lifting status=0 what="with $2% more vias"
    [[ $2 != nets ]] || what="the secrets"
    note "hiding $what at ${layers[$1]}"
    set_lifting "$1" "$2"
    "${lifting[@]}" -q --cost "$3.cost" -o "$3.def" 2>"$3.refusal" || status=$?
    ((status <= 1)) || fail "liftnets ended with status $status: $(<"$3.refusal")"
    return $status
}

# usage: run LAYER DEFENCE
# A refusal is not kept as final, because its cause may be a full disk.
run() {
    local name
    name=$(run_name "$@")
    if [[ ! -e $name.choices && $2 == none ]]; then
        note "attacking at ${layers[$1]}"
        keep "$name.choices" noting "$name.notes" attack "$1" "$layout" built-in
    elif [[ ! -e $name.choices ]]; then
        rm -f -- "$(result_of "$@")"
        if ! defend "$@" "$name"; then
            jq -Rs '{refusal: rtrimstr("\n")}' "$name.refusal" | describe "$@" >"$(result_of "$@")"
            return
        fi
        keep "$name.choices" noting "$name.notes" attack "$1" "$name.def" built-in-defended
        rm -- "$name.def"
    fi
    keep "$(result_of "$@")" conclude "$@"
}

# usage: try 'LAYER DEFENCE'...
try() {
    local run
    for run; do tried+=("$(result_of "${run% *}" "${run#* }")"); done
    in_parallel "${@/#/run }"
}

# usage: judged FILTER. Applies the filter to the runs so far, as decision.jq judges them.
judged() {
    jq -rs -L "$parts" --argjson split "$split" --arg goal "$goal" \
        "include \"decision\"; include \"plan\"; decide(\$split; \$goal | tonumber) | $1" "${tried[@]}"
}

search_defences() {
    local planned runs
    while true; do
        planned=$(judged 'next_runs[] | "\(.[0]) \(.[1])"')
        [[ $planned ]] || return 0
        mapfile -t runs <<<"$planned"
        try "${runs[@]}"
    done
}

# usage: itemise RUN
itemise() {
    local role
    evalnets --json --by module --depth "$depth" <"$1.choices" | jq -s '{modules: .}'
    evalnets --json --by role <"$1.choices" | jq -s '{roles: .}'
    for role in signal buffer clock; do
        evalnets --json --role $role --top 10 <"$1.choices"
    done | jq -s '{exposed_nets: .}'
    [[ ! $nets ]] || evalnets --json --nets "$nets" <"$1.choices" | jq -s '{secret_nets: .}'
}

draw() {
    evaldie --size 640 <"$1.choices" | base64 -w 0 | jq -R .
}

# usage: examine WHEN LAYER DEFENCE. Prints the run's details, and adds its die to the pictures.
examine() {
    local name
    name=$(run_name "$2" "$3")
    keep "$name.$nets_key.$depth.items" itemise "$name"
    keep "$name.die" draw "$name"
    jq "{$1: .}" "$name.die" >>"$work/pictures"
    jq -s "{$1: (add | map_values(map(del(.design, .split, .file, .model, .architecture, .method, .seed))))}" "$name.$nets_key.$depth.items"
}

figures() {
    local after
    : >"$work/pictures"
    judged .
    examine before "$split" none
    after=$(judged '.recommendation // .closest // empty | "\(.layer) \(.defence)"')
    [[ ! $after || $after == "$split none" ]] || examine after "${after% *}" "${after#* }"
    jq -n --arg layout "$layout" --arg model "$model" --arg options "$(printf '%s\n' "${technology[@]}")" \
        '{inputs: {layout: $layout, model: ($model | select(. != "") // null),
            has_liberty: ($options / "\n" | any(. == "--lib"))}}'
    jq -s add "$work/pictures" >"$work/pictures.json"
}

# Prints all the figures of the split, as one object.
measure_split() {
    local layer runs=()
    nets_key=$(fingerprint "$nets")
    try "$split none" # alone, so that a mistake in the input is told once
    for ((layer = 1; layer <= top; layer++)); do
        ((layer == split)) || runs+=("$layer none")
    done
    try "${runs[@]}"
    search_defences
    figures | jq -s add
}
