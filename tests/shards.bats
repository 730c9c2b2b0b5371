#!/usr/bin/env bats
# Shards of a library must add up to the whole.
load helpers
load cell_helpers
load gate_helpers

setup_file() {
    toy_library_and_templates
    export SHARDS=$PWD
    for part in 1 2 3; do shard "$part" 3 <"$IMAGES" >"$SHARDS/$part"; done
}

# usage: shard PART OF [ADVGEN_OPTION]... < IMAGES
shard() {
    recshard --part "$1" --of "$2" | advgen -q --method random "${@:3}" | drcfilter -q
}

# usage: join_fails TEXT FILE...
join_fails() {
    cat "${@:2}" >joined
    fails_with 1 "$1" recjoin <joined
}

@test "shards: in any order, cut again or drawn again, they give the whole library" {
    advgen -q --method random <"$IMAGES" | drcfilter -q | cell2lib -q --gds whole.gds
    cat "$SHARDS"/{3,1,2} | recjoin | cell2lib -q --gds - | cmp - whole.gds
    for part in 1 2; do recshard --part $part --of 2 <"$SHARDS/1"; done | cat - "$SHARDS"/{2,3} |
        recjoin | cell2lib -q --gds - | cmp - whole.gds
    for part in 1 2 3; do rasterize --layer contact <"$SHARDS/$part"; done |
        recjoin | cell2lib -q --gds - | cmp - whole.gds
}

@test "shards: one that is missing, doubled or of another run is refused" {
    join_fails "part 2 of 3 is missing" "$SHARDS"/{1,3}
    join_fails "part 3 of 3 is given twice" "$SHARDS"/{1,2,3,3}
    shard 2 2 <"$IMAGES" >half
    join_fails "part 1 of 3 overlaps part 2 of 2" "$SHARDS"/{1,3} half
    shard 2 3 --seed 2 <"$IMAGES" >reseeded
    join_fails "of different runs" "$SHARDS"/{1,3} reseeded
    toy_images contact | shard 2 3 >foreign
    join_fails "cut from another stream" "$SHARDS"/{1,3} foreign
}

@test "shards: cell2lib and evalgate refuse a part of the whole" {
    fails_with 1 "part 2 of 3 is missing" cell2lib --gds out.gds <"$SHARDS/1"
    cat "$SHARDS"/{1,2,3} >all
    fails_with 1 "recjoin" cell2lib --gds out.gds <all
    [[ ! -e out.gds ]]
    nnscore -m "$TEMPLATES" <all | evalgate --json | jq -e '.images == 3'
    cat "$SHARDS"/{1,2} | nnscore -m "$TEMPLATES" >scored
    fails_with 1 "part 3 of 3 is missing" evalgate <scored
}

@test "shards: a choice by name is whole in itself, and says what edits it leaves out" {
    recshard --name 'NAND*' --name 'NOR*' <"$IMAGES" | nnscore -m "$TEMPLATES" >chosen
    evalgate --json <chosen | jq -e '.images == 2'
    join_fails "given twice" chosen chosen
    cat "$SHARDS"/{1,2,3} | recjoin | recshard --name 'NOR*' 2>err | cell2lib --gds nor.gds 2>said
    grep -q 'leaves out 2 images with their edits' err
    grep -q '4 cells, 1 of them edited' said
}
