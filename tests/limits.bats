#!/usr/bin/env bats
# Input past a limit of fabveil-limits(7) is refused, and not for want of memory.
# shellcheck disable=SC2016 # the JSON keys begin with a dollar sign
load helpers
load layout
load cell_helpers

# usage: refused TEXT COMMAND...
# With 4 GB of address space, but for sanitizers, which reserve terabytes.
refused() (
    [[ -n ${SANITIZED:-} ]] || ulimit -v 4000000
    fails_with 1 "$@"
)

# usage: repeated COUNT FILE
repeated() {
    seq "$1" | sed "s/.*/$2/" | xargs cat
}

@test "limits: a decompression bomb, in a file, a pipe or an archive" {
    local tool
    for tool in gzip bzip2 xz zstd; do
        head -c 4M /dev/zero | $tool -1 >part
        repeated 1024 part >bomb.$tool
        refused "limit of 200 times" layout2frag "${LEFS[@]}" --split 1 bomb.$tool
    done
    refused "limit of 200 times" split_at 1 < <(cat bomb.gzip)
    tar czf nested bomb.gzip
    refused "limit of 200 times" lib2cell --rules nangate45 nested
    truncate -s 5G huge
    echo >>huge
    tar cSf sparse huge
    refused "limit of 200 times" lib2cell --rules sparse --lef "$TOY/toy.lef"
    def | refused "limit of 3 GiB" split_at 1 --lib huge
    refused "limit of 3 GiB" split_at 1 </dev/zero
}

@test "limits: LEF, DEF and Liberty" {
    local array='RECT ITERATE 0 0 1 1 DO 1000 BY 1000 STEP 1 1 ;'
    echo "MACRO C OBS LAYER M1 ; $(printf "$array %.0s" {1..99}) END END C" >big.lef
    def | refused "more shapes than the limit" split_at 1 --lef big.lef
    seq -f 'LAYER x%g END' 1025 | sed 's/LAYER \(.*\) END/& \1/' >big.lef
    def | refused "more layers than the limit" split_at 1 --lef big.lef
    def "SPECIALNETS 1 ; - n + POLYGON M1 $(seq -f '( %g 0 )' 4097) ; END SPECIALNETS" |
        refused "4097 corners" split_at 1
    printf 'library (l) { %s' "$(printf 'cell (c) { %.0s' {1..99})" >deep.lib
    def | refused "nest deeper" split_at 1 --lib deep.lib
}

@test "limits: GDSII" {
    make_gds deep
    make_gds many
    refused "nested over 256 deep" lib2cell --rules nangate45 deep.gds
    refused "more shapes than the limit" lib2cell --rules nangate45 many.gds
}

@test "limits: sizes that a stream or a model only claims" {
    framed() { printf '%s\n' '{"type":"header","magic":"fabveil","version":1}' "$@" '{"type":"end"}' | json2rec; }
    framed '{"type":"model","architecture":"x"}' '{"type":"weight_values","values":{"$f32":[1]}}' \
        '{"type":"weights","name":"w","rows":20000,"columns":20000,"learns":true}' \
        '{"type":"weight_values","values":{"$f32":[1]}}' >model
    refused "do not fit their rows" nnscore -m model </dev/null
    lib2cell -q --rules nangate45 --lef "$TOY/toy.lef" | rasterize --layer metal1 --width 80 --height 170 >imgs
    change_images '.width = 16385' <imgs >wide
    refused "from 1 to 16384" morph <wide
    change_images '.width = 16384 | .height = 16384' <imgs >large
    refused "do not match" morph <large
}
