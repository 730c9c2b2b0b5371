# For tests of the split attack's networks.
load layout

# usage: pairs LAYER DESIGN [FRAG2FEAT_OPTION...]
pairs() {
    layout2frag --quiet "${DEMO_LIBRARY[@]}" --split "$1" "$ROOT/examples/designs/$2.def.gz" |
        frag2feat "${@:3}"
}

# usage: figures [NETMATCH_OPTION]... < STREAM
figures() {
    netmatch "$@" | evalccr --quiet --json
}

ccr() {
    figures "$@" | jq .ccr
}

candidates() {
    rec2json | grep '^{"type":"candidates"'
}

# usage: built_in_network NUMBER
# Prints one of the default model's four networks.
built_in_network() {
    cat "$ROOT"/common/data/{split,defended}.model | rec2json |
        awk -v wanted="$1" 'ended + 1 == wanted; /^{"type":"end"/ { ended++ }' | json2rec
}
