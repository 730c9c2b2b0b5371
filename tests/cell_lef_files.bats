#!/usr/bin/env bats
# A library whose macros are spread over several LEF files, or defined twice.
load helpers
load cell_helpers

# usage: macros_of LEF NAME
macros_of() {
    sed -n "/^MACRO $2\$/,/^END $2\$/p" "$1"
}

@test "cell2lib: the sites, vias and properties of every file with macros are written, once each" {
    {
        echo 'VERSION 5.8 ; UNITS DATABASE MICRONS 2000 ; END UNITS'
        echo 'PROPERTYDEFINITIONS MACRO vendor STRING ; END PROPERTYDEFINITIONS'
        echo 'SITE tall SIZE 0.2 BY 2.8 ; END tall'
        echo 'VIA own LAYER metal1 ; RECT 0 0 0.07 0.07 ; END own'
        sed -n '/^VIA via12/,/^END via12/p' "$TOY/toy.lef"
        macros_of "$TOY/toy.lef" FILL_X1 | sed 's/FILL_X1/TALL_X1/; s/CLASS CORE ;/& SITE tall ;/'
        echo 'END LIBRARY'
    } >more.lef
    echo 'SITE apart SIZE 1 BY 1 ; END apart' >tech.lef
    lib2cell -q --rules nangate45 --lef "$TOY/toy.lef" --lef more.lef --lef tech.lef | cell2lib -q --lef out.lef
    for once in VERSION ' UNITS$' 'vendor STRING' '^SITE tall' 'VIA own' 'VIA via12'; do
        [[ $(sed '/^MACRO/,$d' out.lef | grep -c "$once") == 1 ]]
    done
    grep -q '^MACRO TALL_X1' out.lef
    run ! grep -q apart out.lef
}

@test "cell2lib: a macro that is defined twice is written once, with its edits" {
    { sed '/^END LIBRARY/d' "$TOY/toy.lef" && macros_of "$TOY/toy.lef" NOR2_X1; } >twice.lef
    cp "$TOY/toy.lef" once.lef
    for lef in once twice; do
        lib2cell -q --rules nangate45 --lef $lef.lef | rasterize --layer metal1 --width 80 --height 170 |
            advgen -q --method random | drcfilter -q | cell2lib -q --lef $lef.out
        macros_of $lef.out NOR2_X1 >$lef.macro
    done
    cmp once.macro twice.macro
    run ! cmp -s once.macro <(macros_of once.lef NOR2_X1)
}
