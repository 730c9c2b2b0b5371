#!/usr/bin/env bats
# Reading cell libraries: GDSII, rule files and classes.
load helpers
load cell_helpers

# usage: shapes_of CELL < STREAM. Prints its rectangles in nanometres, sorted.
shapes_of() {
    records cell "select(.name == \"$1\") | .shape_rects[] | map(. / 1000) |
        [range(0; length; 4) as \$i | .[\$i:\$i + 4]] | sort"
}

classes() {
    records cell '"\(.name)=\(.class)"' | xargs
}

reads_like_klayout() {
    gzip -dcf "$1" >plain.gds
    lib2cell -q --rules nangate45 plain.gds >cells
    rec2json <cells | grep -v '^{"type":"source"' >cells.json
    judge same_cells gds=plain.gds json=cells.json slack=10
    cell2lib -q --gds copy.gds <cells
    cmp -n "$(wc -c <copy.gds)" plain.gds copy.gds
}

@test "lib2cell: each GDSII form gives the right rectangles" {
    make_gds forms
    lib2cell -q --rules nangate45 forms.gds >cells
    [[ $(shapes_of flag <cells) == '[[0,0,30,10]]' ]]
    [[ $(shapes_of flush <cells) == '[[0,-10,100,10],[90,0,110,50],[100,-10,110,0]]' ]]
    [[ $(shapes_of square <cells) == '[[-10,-10,110,10]]' ]]
    [[ $(shapes_of custom <cells) == '[[-5,-10,85,10]]' ]]
    [[ $(shapes_of short <cells) == '[[0,-10,1,10]]' ]]
    [[ $(shapes_of back <cells) == '[[0,-10,100,10],[40,-10,100,10],[100,-10,110,10]]' ]]
    [[ $(shapes_of box <cells) == '[[0,0,8,4]]' ]]
    [[ $(shapes_of node <cells) == '[[0,0,2,2]]' ]]
    [[ $(shapes_of turned <cells) == '[[100,200,110,230]]' ]]
    [[ $(shapes_of nested <cells) == '[[200,-460,220,-400]]' ]]
    [[ $(shapes_of skew <cells | jq -c 'map(.[:2])') == \
        '[[0,0],[10,50],[20,100],[100,20],[110,70],[120,120]]' ]]
    [[ $(records library '.layer_names[-1]' <cells) == 40000/0 ]]
}

@test "lib2cell: KLayout reads the forms alike, and they are written back byte for byte" {
    make_gds forms
    reads_like_klayout forms.gds
}

@test "lib2cell: public libraries are read as in KLayout and written back unchanged" {
    need_data
    reads_like_klayout "$DATA/nangate45/lib/NangateOpenCellLibrary.gds.gz"
    reads_like_klayout "$DATA/asap7/lib/asap7sc7p5t_28_R_220121a.gds.gz"
    reads_like_klayout "$DATA/conformance/klayout-gds/t10.gds.gz"
}

@test "lib2cell: database units other than a nanometre" {
    make_gds quarter
    make_gds tenth
    [[ $(lib2cell -q --rules nangate45 quarter.gds | shapes_of flag) == '[[0,0,7.5,2.5]]' ]]
    [[ $(xz <tenth.gds | lib2cell -q --rules nangate45 - | shapes_of flag) == '[[0,0,3,1]]' ]]
    fails_with 1 "database unit differs" lib2cell --rules nangate45 quarter.gds tenth.gds
}

@test "lib2cell: several files make one library" {
    make_gds forms
    make_gds wide
    lib2cell -q --rules nangate45 forms.gds wide.gds forms.gds | cell2lib -q --gds both.gds
    [[ $(lib2cell -q --rules nangate45 both.gds | records cell .name | wc -l) == 15 ]]
}

@test "lib2cell: a damaged or wrong file is named, with the cause" {
    make_gds cycle
    make_gds twice
    make_gds placed-contacts
    fails_with 1 "cycle.gds: structure a places itself" lib2cell --rules nangate45 cycle.gds
    fails_with 1 "structure a is defined twice" lib2cell --rules nangate45 twice.gds
    cat placed-contacts.gds twice.gds >joined.gds
    fails_with 1 "a second library follows" lib2cell --rules nangate45 joined.gds
    fails_with 1 "not a GDSII file" lib2cell --rules nangate45 "$TOY/toy.lef"
    fails_with 1 "is empty" lib2cell --rules nangate45 /dev/null
    fails_with 2 "no cells are named" lib2cell --rules nangate45
    fails_with 1 "no macro of the LEF" \
        lib2cell --rules nangate45 --lef "$DEMO.lef" placed-contacts.gds
    for size in 7 61 100 150 201 400; do
        head -c $size placed-contacts.gds >cut.gds
        fails_with 1 "GDSII file is damaged" lib2cell --rules nangate45 cut.gds
    done
}

@test "lib2cell: vast arrays are carried along, not flattened" {
    make_gds vast
    lib2cell -q --rules nangate45 vast.gds >cells
    cell2lib -q --gds copy.gds <cells
    cmp vast.gds copy.gds
    fails_with 1 "cell b is too large" rasterize --layer metal1 <cells
}

@test "lib2cell: a cell under its parent's wire is not edited, and the parent is not drawn" {
    make_gds wired
    lib2cell --rules nangate45 wired.gds 2>err | rasterize --layer metal1 >imgs
    [[ $(grep 'cannot be edited' err) == *"INV_X2 cannot be edited: a structure that places it"* ]]
    [[ $(records image .name <imgs | xargs) == "INV_X1 INV_X2" ]]
    propose INV_X1 0 island 100,600,165,665 <imgs | cell2lib -q --gds new.gds
    propose INV_X2 0 island 100,600,165,665 <imgs |
        fails_with 1 "cell INV_X2 cannot be edited" cell2lib --gds new.gds
}

@test "lib2cell: classes by name, by map and by function" {
    toy_library
    [[ $(classes <imgs) == "FILL_X1= INV_X1=INV NAND2_X1=NAND NOR2_X1=NOR" ]]
    printf '\xef\xbb\xbf"N*",two\r\nINV_X1\tone # caf\xe9' >map
    [[ $(lib2cell -q --rules nangate45 --class-map map toy.gds | classes) == \
        "FILL_X1= INV_X1=one NAND2_X1=two NOR2_X1=two" ]]
    [[ $(lib2cell -q --rules nangate45 --classes function --lib "$TOY/toy.lib" toy.gds | classes) == \
        "FILL_X1= INV_X1=INV NAND2_X1=NAND2 NOR2_X1=NOR2" ]]
    sed -e 's/!(A & B)/!A \& B/' -e "s/!(A | B)/A B'/" "$TOY/toy.lib" >swapped.lib
    [[ $(lib2cell -q --rules nangate45 --classes function --lib swapped.lib toy.gds | classes) == \
        *"NAND2_X1=NOR2 NOR2_X1=NOR2" ]]
    printf 'sep=;\rname;kind\rINV_X1; "not gate" ;\r;;\rNOR*  nor' >map
    [[ $(lib2cell --rules nangate45 --class-map map toy.gds 2>err | classes) == \
        "FILL_X1= INV_X1=not gate NAND2_X1= NOR2_X1=nor" ]]
    grep -q "1 of its lines match no cell, such as 'name'" err
    printf '%s\n' 'area,Class,note,Cell' '1,"a, b",,INV_X1' ',nor,x,NOR*' '2,,,NAND*' >map
    [[ $(lib2cell -q --rules nangate45 --class-map map toy.gds | classes) == \
        "FILL_X1= INV_X1=a, b NAND2_X1= NOR2_X1=nor" ]]
    printf 'cell,class\nINV_X1\tx,INV\n' >wide
    fails_with 1 "wide:2: this row has more columns" lib2cell --rules nangate45 --class-map wide toy.gds
    echo '3,and' >>map
    fails_with 1 "map:5: this row has fewer columns" lib2cell --rules nangate45 --class-map map toy.gds
    echo 'INV_X1 one two' >map
    fails_with 1 "map:1: found 3 fields" lib2cell --rules nangate45 --class-map map toy.gds
    echo 'one INV_X1' >map
    fails_with 1 "no line matches a cell" lib2cell --rules nangate45 --class-map map toy.gds
}

@test "lib2cell: the built-in classes cover Nangate45 and OSU" {
    need_data
    lib2cell --rules osu018 --lef "$DATA/osu018/lib/osu018_stdcells.lef.gz" 2>err >/dev/null
    grep -q '33 cells, 26 of them in 11 classes' err
    lib2cell --rules nangate45 "$DATA/nangate45/lib/NangateOpenCellLibrary.gds.gz" 2>err >/dev/null
    grep -q '135 cells, 102 of them in 11 classes' err
}

@test "lib2cell: a rule file with the line ends of Windows or of old Macs" {
    toy_library
    { printf '\xef\xbb\xbf'; sed 's/$/\r/; s/ /\t/' "$ROOT/common/data/nangate45.rules"; } >my.rules
    cmp <(lib2cell -q --rules my.rules toy.gds | rasterize --layer all | records image .) \
        <(lib2cell -q --rules nangate45 toy.gds | rasterize --layer all | records image .)
    tr '\n' '\r' <"$ROOT/common/data/nangate45.rules" >my.rules
    lib2cell -q --rules my.rules toy.gds | classes | cmp - <(classes <imgs)
}

@test "lib2cell: a rule file cut at any byte is refused" {
    printf 'layer metal1 11/0\nmetal metal1\nmetal-width 65\nend' >whole.rules
    lib2cell -q --rules whole.rules --lef "$TOY/toy.lef" >/dev/null
    for ((size = 0; size < $(wc -c <whole.rules); size++)); do
        head -c $size whole.rules >cut.rules
        fails_with 1 cut.rules lib2cell --rules cut.rules --lef "$TOY/toy.lef"
    done
    head -n 3 whole.rules >cut.rules
    fails_with 1 "may be cut short" lib2cell --rules cut.rules --lef "$TOY/toy.lef"
}

@test "lib2cell: a class map cut within its last class is refused" {
    with_map() {
        printf '%b' "$1" >map.csv
        lib2cell -q --rules nangate45 --class-map map.csv --lef "$TOY/toy.lef" >/dev/null
    }
    fails_with 1 "ends in 'ga', which may be 'gate' cut short" with_map 'INV*,gate\nNAND*,ga'
    with_map 'INV*,gate\nNAND*,ga\n'
    with_map 'INV*,gate\nNAND*,gate'
}

@test "lib2cell: a wrong rule names its line" {
    bad_rules() {
        printf 'layer m1 11/0\n%s\n' "$2" >bad.rules
        fails_with 1 "$1" lib2cell --rules bad.rules --lef "$TOY/toy.lef"
    }
    bad_rules "bad.rules:2: 'metal-widht' is not a keyword" 'metal-widht 65'
    bad_rules "bad.rules:2: 'metal-width' is '0.065'; give nanometres" 'metal-width 0.065'
    bad_rules "bad.rules:2: layer 'm2' is unknown" 'metal m2'
    bad_rules "bad.rules:2: 'layer m2' repeats" 'layer m2 11/0'
    bad_rules "bad.rules:2: 'metal-margin' is '0.035'" 'metal-margin 0.035'
    bad_rules "bad.rules:3: 'metal-area 2' repeats" $'metal-area 1\nmetal-area 2'
    bad_rules "bad.rules:3: 'grid' follows 'end'" $'end\ngrid 5'
    bad_rules "give all of wide-width" 'wide-space 90'
    fails_with 1 "one of nangate45, sky130hd, gf180, sg13g2, osu018" lib2cell --rules sky130 --lef "$TOY/toy.lef"
}

@test "cell2lib: a structure that places a redrawn cell stays as it was" {
    cat >shapes.py <<'EOF'
import pya
layout = pya.Layout()
layout.read(gds)
for cell in sorted(layout.each_cell(), key=lambda cell: cell.name):
    print(cell.name, sorted(f"{info} {polygon}" for info in layout.layer_infos()
                            for polygon in pya.Region(cell.begin_shapes_rec(layout.layer(info))).each_merged()))
EOF
    make_gds wired
    lib2cell -q --rules nangate45 wired.gds | rasterize --layer metal1 |
        propose INV_X1 0 draw 100,600,165,665 | cell2lib --gds new.gds 2>notes
    grep -q 'keeps the stock drawing of the redrawn cells that it places, such as INV_X1' notes
    "$ROOT/tests/klayout/run" shapes.py gds=wired.gds >before
    "$ROOT/tests/klayout/run" shapes.py gds=new.gds >after
    [[ $(diff before after | grep '^>' | cut -d ' ' -f 2) == INV_X1 ]]
}
