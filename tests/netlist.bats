#!/usr/bin/env bats
# frag2net and evalfunc.
load helpers
load layout

# usage: choose [JQ_FILTER] < STREAM
# Adds the true choices, after the filter has edited their list of [sink, source].
choose() {
    rec2json | jq -cs '(map({(.type): .}) | add) as $all
        | [$all.fragments.kind[], $all.fragment_keys.source[]] | transpose
        | [to_entries[] | select(.value[0] == 2 and .value[1] >= 0) | [.key, .value[1]]] | '"${1:-.}"'
        | ($all.header, ($all | del(.header, .end)[]),
           {type: "choices", rows: length, sink: {"$i32": map(.[0])}, source: {"$i32": map(.[1])},
            probability: {"$f32": map(0.5)}}, $all.end)' | json2rec
}

# usage: port NAME DIRECTION X Y
port() {
    echo "- $1 + NET $1 + DIRECTION $2 + LAYER M2 ( -9 -9 ) ( 9 9 ) + PLACED ( $3 $4 ) N ;"
}

# usage: gate MASTER INPUT INPUT OUTPUT INSTANCE
# One two-input cell between three ports, all cut at M1. The fragments are, in order: the first and
# second inputs' ports, the output's port, the cell's first input, its output and its second input.
gate() {
    local pins=(A B Y)
    [[ $1 == DFF ]] && pins=(D CK QN)
    def "COMPONENTS 2 ; - $5 $1 + PLACED ( 0 0 ) N ; - fill FILL + PLACED ( 2000 0 ) N ; END COMPONENTS
        PINS 3 ; $(port "$2" INPUT 400 -900; port "$3" INPUT 900 -900; port "$4" OUTPUT 1600 -900) END PINS
        NETS 3 ; - $2 ( $5 ${pins[0]} ) + ROUTED M2 ( 400 -900 ) ( * 1000 ) via1 ;
        - $3 ( $5 ${pins[1]} ) + ROUTED M2 ( 900 -900 ) ( * 2000 ) ( 400 * ) via1 ;
        - $4 ( $5 ${pins[2]} ) + ROUTED M2 ( 1600 -900 ) ( * ${Y:-1000} ) via1 ; END NETS" |
        split_at M1 --lib "$LAYOUT/cells.lib"
}

# usage: rates_are JQ_CONDITION < STREAM
rates_are() {
    evalfunc --json | tee >(cat >&2) | jq -e "def near(\$x): (. - \$x | fabs) < 1.5; $1"
}

# usage: proves_equivalent DESIGN VERILOG
proves_equivalent() {
    zcat "$ROOT/examples/designs/$1.gates.v.gz" >gates.v
    yosys -q -p "read_liberty -ignore_miss_func $DEMO.lib
        read_verilog gates.v; rename $1 gold; read_verilog $2; rename $1 gate
        flatten; hierarchy; opt_clean -purge; async2sync
        miter -equiv -flatten -make_assert gold gate miter; hierarchy -top miter; opt -fast
        sat -verify -prove-asserts ${3:-} miter"
}

@test "frag2net: with the true choices Yosys proves the netlist equal to the synthesised one" {
    layout2frag "${DEMO_LIBRARY[@]}" --split metal2 "$ROOT/examples/designs/alu.def.gz" >frags
    choose <frags | frag2net >true.v
    proves_equivalent alu true.v
    choose <frags | rates_are '.hamming_distance == 0 and .output_error_rate == 0 and .loops == 0 and .outputs > 15'
    choose '.[0][1] = (.[1:] - [.[0]] | last[1])' <frags >wrong
    frag2net <wrong >wrong.v
    run ! proves_equivalent alu wrong.v
    rates_are '.output_error_rate > 0' <wrong
}

@test "frag2net: flip-flops and inputs tied to a supply" {
    layout2frag "${DEMO_LIBRARY[@]}" --split metal1 "$ROOT/examples/designs/crc.def.gz" | choose >true
    [[ $(frag2net <true) != *"1'b1"* ]]
    frag2net --true-ties <true >true.v
    grep -q "BUFX2.*1'b1" true.v
    proves_equivalent crc true.v '-seq 3 -set-init-zero'
    rates_are '.hamming_distance == 0 and .outputs > 32' <true
}

@test "frag2net: buses, keywords and clashing names" {
    gate AND 'in[3]' 'in[1]' wire wire | choose | frag2net | diff - <(
        cat <<'END'
module top (
  input [3:1] in,
  output \wire 
);
  wire f4;
  assign \wire  = f4;
  AND wire_1 (.A(in[3]), .B(in[1]), .Y(f4));
endmodule
END
    )
    gate AND 'a\[0\]' 'b[0]' 'b[1]' f4 | choose | frag2net | grep -F 'AND f4 (.A(\a[0] ), .B(\b[0] ), .Y(f4_1));'
}

@test "frag2net: hostile names stay names" {
    gate AND 'a");endmodule//' 'b\\`x/*' 'é' 'u;v' | choose >choices
    frag2net <choices >odd.v
    yosys -q -p "read_liberty $LAYOUT/cells.lib; read_verilog odd.v; hierarchy -check -top top
        select -assert-count 2 top/i:*; select -assert-count 1 top/o:*; select -assert-count 1 top/t:AND"
    rec2json <choices | sed 's/"u;v"/"#u\\tv"/' | json2rec | frag2net --format tsv >table
    [[ $(grep -v '^#' table | awk -F '\t' '{ print NF }' | xargs) == "5 5 5" ]]
}

@test "frag2net: the table has a line for each cut sink pin, and needs no key" {
    gate AND 'a\[0\]' b y u | choose 'del(.[2])' | rec2json | grep -v _key | json2rec |
        frag2net --format tsv | grep -v '^#' | diff - <(tr ' ' '\t' <<'END'
PIN y u Y 0.500
u A PIN a\[0\] 0.500
u B - - -
END
        )
}

@test "evalfunc: wrong choices give the rates that the truth table predicts" {
    gate AND a b y u >frags
    # a & b against b & b, a & noise, a alone, and b & a.
    choose '.[1][1] = 1' <frags | rates_are '(.hamming_distance, .output_error_rate | near(25)) and .outputs == 1'
    choose 'del(.[2])' <frags | rates_are '.hamming_distance | near(25)'
    choose '.[0][1] = 0' <frags | rates_are '.hamming_distance | near(25)'
    choose '.[1][1] = 1 | .[2][1] = 0' <frags | rates_are '.hamming_distance == 0'
}

@test "evalfunc: a flip-flop's data input is an output, and its clock is not" {
    Y=2000 gate DFF d ck q u >frags
    choose '.[1][1] = 1' <frags |
        rates_are '.outputs == 2 and (.hamming_distance | near(25)) and (.output_error_rate | near(50))'
    choose '.[2][1] = 0' <frags | rates_are '.hamming_distance == 0'
}

@test "evalfunc: a loop is cut and counted" {
    gate AND a b y u | choose '.[1][1] = 4' | rates_are '.loops == 1 and (.hamming_distance | near(25))'
}

@test "evalfunc: the figures follow the seed and not the threads" {
    gate AND a b y u | choose '.[1][1] = 1' >choices
    evalfunc --json --patterns 10000 --threads 1 <choices >one
    evalfunc --json --patterns 10000 --threads 3 <choices | cmp - one
    evalfunc --json --patterns 10000 --seed 2 <choices >other
    run ! cmp one other
    evalfunc --json --patterns 1 <choices | jq -e '.hamming_distance | . == 0 or . == 100'
}

@test "evalfunc: says what the stream lacks" {
    nets '- n ( u1 Y ) ( u2 A ) + ROUTED M1 ( 1600 1000 ) via1 ( 10400 * ) via1 ;' | split_at M1 >frags
    choose <frags | fails_with 1 "give layout2frag the Liberty files" evalfunc
    fails_with 1 "no choices" evalfunc <frags
}
