#!/usr/bin/env bats
# The LEF that cell2lib writes agrees with the GDSII, and lib2cell reads both as they are meant.
load helpers
load cell_helpers

# usage: strap_lef FOREIGN X Y [LAYER]. The abstract of make_gds's INV_X1, with its shapes moved by X Y.
strap_lef() {
    local layer=${4:-metal1}
    moved() { awk -v x="$2" -v y="$3" '{ print $1 + x, $2 + y, $3 + x, $4 + y }' <<<"$1"; }
    cat <<EOF
MACRO GATE
  FOREIGN $1 ;
  SIZE 0.6 BY 1.4 ;
  PIN Z
    ANTENNAPARTIALMETALAREA 0.04 LAYER $layer ;
    ANTENNAPARTIALMETALSIDEAREA 0.13 LAYER $layer ;
    ANTENNAPARTIALMETALAREA 0.5 LAYER metal2 ;
    PORT LAYER $layer ; RECT $(moved '0.1 0.4 0.2 0.8' "$2" "$3") ; END
  END Z
  PIN VSS USE GROUND ; PORT LAYER metal2 ; RECT 0 0 0.6 0.1 ; END END VSS
  OBS LAYER $layer ; RECT $(moved '0 -0.085 0.6 0.085' "$2" "$3") ; END
END GATE
EOF
}

# usage: grow VARIANT LEF. Puts a tab on the pin and one on the rail.
grow() {
    make_gds strap
    lib2cell -q --rules nangate45 --lef "$2" strap.gds | rasterize --layer metal1 |
        propose INV_X1 "$1" tab 200,500,300,570 | propose INV_X1 "$1" tab 400,85,470,200 |
        cell2lib -q --lef new.lef
}

# usage: section FROM TO
section() { sed -n "/$1/,/$2/p" new.lef | xargs; }

@test "cell2lib: a macro gets the new metal of the structure that FOREIGN names" {
    strap_lef INV_X1 0 0 >old.lef
    grow 0 old.lef
    [[ $(section 'PIN Z' 'END Z') == *"RECT 0.2 0.5 0.3 0.57 ;"* ]]
    grow 2 old.lef
    [[ $(section 'MACRO GATE__v2' 'END GATE__v2') == *"FOREIGN INV_X1__v2 ;"*"RECT 0.2 0.5 0.3 0.57 ;"* ]]
}

@test "cell2lib: FOREIGN's offset, of either sign, and its orientation move the new metal" {
    for offset in '-0.01 -0.02' '0.01 0.02' '( 0.01 0.02 ) N'; do
        strap_lef "INV_X1 $offset" 0.01 0.02 >old.lef
        grow 0 old.lef
        [[ $(section 'PIN Z' 'END Z') == *"RECT 0.21 0.52 0.31 0.59 ;"* ]]
    done
    strap_lef "INV_X1 0.6 0 FN" 0 0 | sed 's/0.1 0.4 0.2 0.8/0.4 0.4 0.5 0.8/' >old.lef
    grow 0 old.lef
    [[ $(section 'PIN Z' 'END Z') == *"RECT 0.3 0.5 0.4 0.57 ;"* ]]
}

@test "cell2lib: metal on a supply that the LEF lists as OBS is an obstruction" {
    strap_lef INV_X1 0 0 >old.lef
    grow 0 old.lef
    [[ $(section OBS 'END GATE') == *"RECT 0.4 0.085 0.47 0.2 ;"* ]]
    [[ $(grep -c 'RECT 0.4 0.085' new.lef) == 1 ]]
}

@test "cell2lib: a pin's antenna figures grow with its metal" {
    strap_lef INV_X1 0 0 >old.lef
    grow 0 old.lef
    [[ $(awk '/ANTENNA/ { print $2 + 0 }' new.lef | xargs) == "0.047 0.156 0.5" ]]
}

@test "cell2lib: the macro of a parent gets the new metal of the cells that it places" {
    make_gds strap
    printf '%s\n' 'MACRO SPARE SIZE 1.2 BY 1.4 ;' \
        'PIN LO PORT LAYER metal1 ; RECT 0.1 0.4 0.2 0.8 ; END END LO' \
        'OBS LAYER metal1 ; RECT 1 0.4 1.1 0.8 ; END' 'END SPARE' >old.lef
    grow 0 old.lef
    [[ $(section 'PIN LO' 'END LO') == *"RECT 0.2 0.5 0.3 0.57 ;"* ]]
    [[ $(section OBS 'END SPARE') == *"RECT 0.9 0.5 1 0.57 ;"* ]]
    [[ $(grep -o RECT new.lef | wc -l) == 6 ]]
}

@test "cell2lib: Liberty names a variant as the LEF does, or without one as the GDSII does" {
    make_gds strap
    strap_lef INV_X1 0 0 >old.lef
    for name in GATE INV_X1; do
        echo "library(l) { cell($name) { area : 1 ; } }" >old.lib
        [[ $name == GATE ]] && lef=(--lef old.lef) || lef=()
        lib2cell -q --rules nangate45 "${lef[@]}" --lib old.lib strap.gds | rasterize --layer metal1 |
            propose INV_X1 1 tab 200,500,300,570 | cell2lib -q --lib - | grep -F "cell(${name}__v1)"
    done
}

@test "lib2cell: a LEF that spells the metal otherwise is refused" {
    make_gds strap
    strap_lef INV_X1 0 0 M1 >old.lef
    fails_with 1 "no shape on layer metal1" lib2cell --rules nangate45 --lef old.lef strap.gds
    fails_with 1 "no shape on layer metal1" lib2cell --rules nangate45 --lef old.lef
    lib2cell --rules nangate45 --lef <(sed s/INV_X1/INV_X2/ "$TOY/toy.lef") --lef old.lef strap.gds 2>err >/dev/null
    grep -q "INV_X1 cannot be edited: its LEF macro has no shape on the rules' metal" err
}

@test "lib2cell: absolute angles, magnifications and widths ignore the parent's" {
    make_gds absolute
    lib2cell -q --rules nangate45 absolute.gds >cells
    cell() { records cell "select(.name == \"$1\") | $2" <cells; }
    [[ $(cell angle '.shape_rects[]') == '[0,0,60000,20000]' ]]
    [[ $(cell scale '.shape_rects[]') == '[-30000,0,0,90000]' ]]
    [[ $(cell width '.shape_rects[]') == '[-10000,0,10000,200000]' ]]
    [[ $(cell angle .frozen) == "it places a structure at an absolute angle" ]]
    [[ $(cell holed .frozen) == "it places a structure that the file lacks" ]]
}

@test "lib2cell: a cell that two files draw alike is no conflict" {
    for case in strap respelt relabelled; do make_gds $case; done
    lib2cell -q --rules nangate45 strap.gds respelt.gds | cell2lib -q --gds - | cmp - strap.gds
    fails_with 1 "structure INV_X1 differs" lib2cell --rules nangate45 strap.gds relabelled.gds
    make_gds wired
    fails_with 1 "structure INV_X1 differs" lib2cell --rules nangate45 strap.gds wired.gds
}

@test "lib2cell: an option that would have no effect is refused" {
    toy_library
    echo 'INV_X1 one' >map
    read_toy() { lib2cell --rules nangate45 "$@" toy.gds; }
    fails_with 2 "--classes does not apply" read_toy --classes name --class-map map
    fails_with 2 "only --classes function reads several" read_toy --lib "$TOY/toy.lib" --lib "$TOY/toy.lib"
    sed 's/_X1/_Y1/' "$TOY/toy.lib" >other.lib
    fails_with 1 "no cell of the Liberty file" read_toy --lib other.lib
}
