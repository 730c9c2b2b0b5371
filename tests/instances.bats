#!/usr/bin/env bats
# Orientations, and figures for a placed design: rasterize --def, evalgate and advgen --def.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load helpers
load cell_helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export CELLS=$PWD/cells IMAGES=$PWD/images TEMPLATES=$PWD/templates GATES=$PWD/gates.def
    lib2cell -q --rules "$DEMO.rules" --lef "$DEMO.lef" --lib "$DEMO.lib" "$DEMO.gds" >"$CELLS"
    draw <"$CELLS" >"$IMAGES"
    nntrain -q --arch template -o "$TEMPLATES" <"$IMAGES"
    # y = !(a & b), and a flip-flop holds !a. The wire of a runs over the first inverter.
    cat >"$GATES" <<'DEF'
VERSION 5.8 ; DESIGN gates ; UNITS DISTANCE MICRONS 1000 ;
COMPONENTS 5 ;
- nand NAND2X1 + PLACED ( 0 0 ) N ;
- inv INVX1 + PLACED ( 4800 0 ) FN ;
- spare INVX1 + PLACED ( 9600 0 ) FS ;
- turned INVX1 + PLACED ( 14400 0 ) W ;
- flop DFFX1 + PLACED ( 0 4800 ) S ;
END COMPONENTS
PINS 3 ;
- a + NET a + DIRECTION INPUT ;
- b + NET b + DIRECTION INPUT ;
- y + NET y + DIRECTION OUTPUT ;
END PINS
NETS 4 ;
- a ( PIN a ) ( nand A ) ( inv A ) + ROUTED metal1 ( 4000 1000 ) ( 4900 * ) ;
- b ( PIN b ) ( nand B ) ( flop CLK ) ;
- y ( PIN y ) ( nand Y ) ;
- d ( inv Y ) ( flop D ) ;
END NETS
END DESIGN
DEF
}

draw() {
    rasterize --layer metal1 --width 400 --height 220 --pixel 25 "$@"
}

# usage: misname INSTANCE CLASS < SCORED
misname() {
    rec2json | jq -c --arg instance "$1" --arg class "$2" \
        'if .type == "gate_score" and .instance == $instance then .guess = $class else . end' | json2rec
}

@test "rasterize --def: each instance is what KLayout sees within its outline" {
    gzip -dc "$ROOT/examples/designs/crc.def.gz" >crc.def
    draw --def crc.def <"$CELLS" | records image . >all
    (($(wc -l <all) == 365))
    awk 'NR % 6 == 0' all >some
    (($(jq -r .orientation some | sort -u | wc -l) == 4))
    judge same_instances lef="$DEMO.lef" design=crc.def json=some layer=metal1
    draw --def "$GATES" <"$CELLS" | records image 'select(.instance != "turned")' >few
    judge same_instances lef="$DEMO.lef" design="$GATES" json=few layer=metal1
}

@test "rasterize --def: takes the technology from a LEF of its own" {
    sed '/^MACRO/,$d' "$DEMO.lef" >tech.lef
    sed -n '/^MACRO/,$p' "$DEMO.lef" >macros.lef
    lib2cell -q --rules "$DEMO.rules" --lef tech.lef --lef macros.lef "$DEMO.gds" >apart
    cmp <(draw --def "$GATES" <apart | records image .) <(draw --def "$GATES" <"$CELLS" | records image .)
    lib2cell -q --rules "$DEMO.rules" "$DEMO.gds" >bare
    fails_with 1 "give lib2cell the technology and the cells" draw --def "$GATES" <bare
}

@test "rasterize --def: edits in the stream look as they do in the written library" {
    advgen -q --method random <"$IMAGES" | drcfilter -q | tee legal | cell2lib -q --gds new.gds --lef new.lef
    lib2cell -q --rules "$DEMO.rules" --lef new.lef new.gds | draw --def "$GATES" | records image .bits >written
    draw --def "$GATES" <legal | tee instances | records image .bits | cmp - written
    run ! cmp written <(draw --def "$GATES" <"$CELLS" | records image .bits)
    fails_with 1 "images are of placed instances" advgen --method random <instances
}

@test "evalgate: a misnamed gate changes the outputs as its truth table says" {
    draw --def "$GATES" <"$CELLS" | nnscore -m "$TEMPLATES" >scored
    evalgate --json <scored | jq -e '.design == "gates" and .gates == 5 and .misnamed == 0 and
        .outputs == 2 and .hamming_distance == 0 and .orientations.N.images == 2'
    misname inv BUF <scored | evalgate --json |
        jq -e '.misnamed == 20 and .hamming_distance == 50 and .output_error_rate == 100'
    misname nand NOR <scored | evalgate --json | jq -e '(.output_error_rate | round) as $rate |
        $rate >= 48 and $rate <= 52 and (.hamming_distance * 2 - .output_error_rate | fabs) < 0.01'
    misname spare DFF <scored | evalgate --json | jq -e '.misnamed == 20 and .hamming_distance == 0'
}

@test "evalgate: compares the outputs that evalfunc does, and only with a Liberty file" {
    design=$ROOT/examples/designs/crc.def.gz
    outputs=$(layout2frag -q --lef "$DEMO.lef" --lib "$DEMO.lib" --split metal3 "$design" | frag2feat |
        netmatch --method nearest | evalfunc --json | jq .outputs)
    draw --def "$design" <"$CELLS" | nnscore -m "$TEMPLATES" | evalgate --json |
        jq -e ".outputs == $outputs and .accuracy == 100 and .output_error_rate == 0"
    lib2cell -q --rules "$DEMO.rules" --lef "$DEMO.lef" "$DEMO.gds" | draw --def "$GATES" |
        nnscore -m "$TEMPLATES" | evalgate | grep -q 'not simulated'
}

@test "nnscore: identical instances get the score that each gets alone" {
    draw --def "$ROOT/examples/designs/crc.def.gz" <"$CELLS" >instances
    scores() { nnscore -m "$TEMPLATES" | records gate_score 'select(.instance == "OAI21X1_35")'; }
    rec2json <instances | jq -c 'select(.type != "image" or .instance == "OAI21X1_35")' | json2rec | scores >alone
    [[ -s alone ]]
    scores <instances | cmp - alone
}

@test "nntrain: a network reads all four orientations, unless it is told to learn one" {
    coarse() { rasterize --layer metal1 --width 160 --height 88 --pixel 60 "$@" <"$CELLS"; }
    train() { coarse | morph --copies 7 | nntrain -q --arch conv8,pool3,fc32 --rate 0.003 "$@"; }
    score() { morph --seed 2 | nnscore -m "$1" | evalgate --json; }
    train --epochs 40 -o four
    train --epochs 15 --upright -o one
    coarse | score four | jq -e '.images == 14 and ([.orientations[].accuracy] | length == 4 and min > 85)'
    coarse | score one | jq -e '.accuracy > 85 and (.orientations | keys == ["N"])'
    coarse --def "$ROOT/examples/designs/crc.def.gz" >instances
    score four <instances | jq -e '.accuracy > 90'
    score one <instances | jq -e '.accuracy < 75'
}

@test "advgen --def: leaves alone the cells that the design does not use" {
    advgen -q --method random --def "$GATES" <"$IMAGES" >edited
    [[ $(records search 'select(.edits > 0) | .name' <edited | xargs) == "DFFX1 INVX1 NAND2X1" ]]
    [[ $(records search 'select(.name == "NOR2X1") | .stopped' <edited) == "not in the design" ]]
}

@test "advgen and cell2lib: say when the search has missed its goal for most cells" {
    advgen -m "$TEMPLATES" --def "$GATES" --queries 20 <"$IMAGES" 2>err >edited
    grep -q "met its goal for 0 of the design's 5 gates" err
    grep -q 'missed its goal for 3 of 3 cells' err
    drcfilter -q <edited | cell2lib --gds new.gds 2>err
    grep -q 'missed its goal for 3 of 3 cells' err
    advgen --method random --share 0.01 <"$IMAGES" 2>err | drcfilter -q | cell2lib --gds new.gds 2>>err
    run ! grep missed err
}
