#!/usr/bin/env bats
# What a researcher adds to the attack, with the programs that fabveil-research(7) prints.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load layout

DESIGNS=$ROOT/examples/designs

# Debian's, which has python3-msgpack.
python() {
    /usr/bin/python3 "$@"
}

write_programs() {
    "$ROOT/tests/commands_of" "$ROOT/man/fabveil-research.7" | sed -n '/^cat > /,/^END$/p' | bash
}

# usage: fragments LAYER DESIGN [OPTION...]
fragments() {
    layout2frag -q "${DEMO_LIBRARY[@]}" --split "$1" "${@:3}" "$DESIGNS/$2.def.gz"
}

# usage: checksum FILE
checksum() {
    gzip -dcf "$1" | python -c 'import sys, zlib
data = sys.stdin.buffer.read()
print(f"{zlib.crc32(data):08x}:{len(data)}")'
}

@test "research: the manual's scorer beats the nearest source, on each design and without the key" {
    write_programs
    { fragments 3 uart | frag2feat && fragments 3 crc | frag2feat; } | python scorer.py | netmatch |
        evalccr --json | jq -se 'length == 2 and all(.ccr > .nearest_ccr + 10 and .model == "my-scorer")'
    netlist() { fragments 3 uart "$@" | frag2feat | python scorer.py | netmatch | frag2net --format tsv; }
    netlist --blind | cmp - <(netlist)
}

@test "research: the manual's feature is learnt from, and leaves the others as they were" {
    write_programs
    fragments 3 uart | frag2feat | tee plain | python feature.py >added
    scores() { nnscore | rec2json | grep '"candidates"'; }
    scores <added | cmp - <(scores <plain)
    nntrain -q --epochs 1 -o model <added
    fails_with 1 "'straight_line', which the stream lacks" nnscore -m model <plain
}

@test "research: an added column that holds the answer raises CCR on another design" {
    write_programs
    sed -e 's/value = .*/value = net[a] == net[b]/' -e '/^def add_feature/a\
    nets = column(design, "fragment_keys", "net")\
    net = [nets[fragment] for fragment in column(design, "virtual_pins", "fragment")]' feature.py >answer.py
    # usage: ccr_through FILTER...
    ccr_through() {
        fragments 2 uart | frag2feat --count 8 | "$@" | nntrain -q --epochs 30 -o model
        fragments 2 crc | frag2feat --count 8 | "$@" | nnscore -m model | netmatch | evalccr --json | jq .ccr
    }
    jq -ne "$(ccr_through python answer.py) > $(ccr_through cat) + 10"
}

@test "research: each row says which file, model, method and seed made it" {
    fragments 3 crc | frag2feat | nntrain -q --epochs 1 --seed 7 -o my.model
    layout2frag -q "${DEMO_LIBRARY[@]}" --split 3 "$DESIGNS"/{uart,crc}.def.gz | frag2feat |
        nnscore -m my.model >scored
    { netmatch --method argmax <scored && netmatch --method flow <scored; } >choices
    uart=$(checksum "$DESIGNS/uart.def.gz") crc=$(checksum "$DESIGNS/crc.def.gz") model=$(checksum my.model)
    printf '%s\n' {"$uart","$crc"}" $model split-context argmax 7" {"$uart","$crc"}" null null flow null" >expected
    for tool in evalccr evalfunc evalnets; do
        $tool -q --json <choices | jq -r '"\(.file) \(.model) \(.architecture) \(.method) \(.seed)"' |
            uniq | diff - expected
    done
}
