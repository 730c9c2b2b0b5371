#!/usr/bin/env bash
# Small layouts on the technology in fixtures/layout, and views of what becomes of them.
LAYOUT=$FIXTURES/layout
LEFS=(--lef "$LAYOUT/tech.lef" --lef "$LAYOUT/cells.lef")
export DEMO_LIBRARY=(--lef "$DEMO.lef" --lib "$DEMO.lib")

# usage: def SECTIONS
def() {
    printf 'VERSION 5.8 ;\nDESIGN top ;\nUNITS DISTANCE MICRONS 2000 ;\n%s\nEND DESIGN\n' "$*"
}

# usage: nets ENTRIES [SECTIONS]
# Output u1/Y is at (1600, 1000), and inputs u2/A and u3/A at (10400, 1000) and (10400, 9000).
nets() {
    def "${2:-} COMPONENTS 3 ; - u1 INV + PLACED ( 0 0 ) N ; - u2 INV + PLACED ( 10000 0 ) N ;" \
        "- u3 INV + PLACED ( 10000 8000 ) N ; END COMPONENTS NETS 1 ; $1 END NETS"
}

# usage: split_at LAYER [OPTION...] < DEF
split_at() {
    layout2frag "${LEFS[@]}" --split "$@" -
}

# usage: shows FILTER JSON < STREAM
# The jq filter, given the design as design.jq arranges it, must give this JSON.
shows() {
    local found expected
    found=$(rec2json | jq -cn -L "$LAYOUT" "include \"design\"; design | $1") || return
    expected=$(jq -cn "$2") || return
    [[ $found == "$expected" ]] && return
    echo "$1: expected $expected, got $found"
    return 1
}

# usage: geometry_of < STREAM
# The design as text, without names, history or answer key.
geometry_of() {
    rec2json | jq -c 'select(.type | test("history|end|key") | not) | del(.file_units, .port_name)
        | if .type == "cells" or .type == "supplies" then del(.name) else . end'
}
