#!/usr/bin/env bats
# rasterize for cells, morph, rec2png and png2rec.
load helpers
load cell_helpers

# usage: pixel_count CELL < STREAM
pixel_count() {
    records image "select(.name == \"$1\") | [.bits[][] | recurse(. / 2 | floor; . > 0) % 2] | add"
}

one_layer() {
    rasterize --layer "$1" --width 80 --height 170 <imgs
}

@test "rasterize: the paper's size by default, with true areas" {
    toy_library
    [[ $(rasterize --layer metal1 <imgs | records image '[.width, .height, .pixel]' | uniq) == \
        '[1049,258,10000]' ]]
    [[ $(one_layer metal1 | pixel_count FILL_X1) == $((2 * 20 * 17)) ]]
    [[ $(one_layer active | pixel_count INV_X1) == $((30 * (38 + 50))) ]]
    [[ $(one_layer metal1+contact | pixel_count INV_X1) == $(one_layer metal1 | pixel_count INV_X1) ]]
    [[ $(one_layer all | records image .layers | uniq) == active,poly,contact,metal1 ]]
}

@test "rasterize: a missing layer or a cell that does not fit is an error" {
    toy_library
    make_gds wide
    fails_with 1 "no layer 'metal9'; give one of active," rasterize --layer metal9 <imgs
    fails_with 1 "no cell has a shape on layer nwell (3/0)" rasterize --layer nwell <imgs
    fails_with 2 "--layer NAMES is missing" rasterize <imgs
    lib2cell -q --rules nangate45 wide.gds >cells
    fails_with 1 "cell INV_X99, 12 by 1.4 µm, is too large" rasterize --layer metal1 <cells
    fails_with 1 "holds no images; put rasterize" morph <cells
}

@test "morph: copies differ from each other, and depend on the seed alone" {
    toy_library
    morph --copies 3 --threads 1 <imgs >one
    morph --copies 3 --threads 4 <imgs | cmp - one
    [[ $(records image .copy <one | xargs) == "1 2 3 1 2 3 1 2 3 1 2 3" ]]
    [[ $({ cat one imgs && morph --seed 2 <imgs; } | records image .bits | sort -u | wc -l) == 20 ]]
}

@test "morph: no variation leaves the image as it is" {
    toy_library
    cmp <(records image .bits <imgs) \
        <(morph --bias 0 --roughness 0 --offset 0 --rounding 0 <imgs | records image .bits)
}

@test "morph: plain operations work in nanometres" {
    toy_library
    one_layer metal1 >metal
    rails() { morph --operation "$@" <metal | pixel_count FILL_X1; }
    [[ $(rails erode) == $((2 * 18 * 15)) ]]
    [[ $(rails dilate --radius 20) == $((2 * 24 * 21)) ]]
    [[ $(rails open --kernel diamond) == $((2 * (20 * 17 - 4))) ]]
    [[ $(rails close --radius 620) == $((20 * 157)) ]]
    fails_with 1 "under half a pixel" morph --operation erode --radius 1 <metal
}

@test "images: a stream edited by hand gets a clear error" {
    toy_library
    broken() {
        change_images "$2" <imgs >bad
        fails_with 1 "$1" morph <bad
    }
    broken "'bits' do not match" '.width = 800'
    broken "which its library lacks" '.name = "other"'
    broken "no stage or kind" '.stage = "done"'
    broken "1 'edit_kinds' for 0 edits" '.edit_kinds = ["tab"]'
    propose INV_X1 0 tab 9,9,1,1 <imgs >bad
    fails_with 1 "inverted" morph <bad
}

@test "rec2png and png2rec: pictures come back as the same images, with their classes" {
    toy_library
    one_layer metal1 | tee metal | rec2png --dir out
    [[ -f out/NAND/NAND2_X1.png && -f out/FILL_X1.png ]]
    png2rec -q --width 80 --height 170 out >back
    cmp <(records image '[.name, .class, .bits]' <metal) <(records image '[.name, .class, .bits]' <back)
    [[ $(records library .classes <back) == '["INV","NAND","NOR"]' ]]
    [[ $(png2rec -q out/INV/* | morph | records image '[.class, .width]') == '["",1049]' ]]
    fails_with 1 "too large for an image of 50 by 258" png2rec --width 50 out
    fails_with 1 "not a PNG file" png2rec toy.lef
    head -c 90 out/FILL_X1.png >cut.png
    fails_with 1 "cut.png: the PNG file is damaged" png2rec cut.png
    fails_with 1 "picture without a cell" drcfilter <back
}

@test "png2rec: every colour type and depth" {
    python3 "$TOY/make_pngs.py"
    [[ $(png2rec -q --width 4 --height 2 ./*.png | records image '.bits[]' | uniq -c | xargs) == \
        "17 [8,3]" ]]
    [[ $(png2rec -q --width 4 --height 2 --invert grey1.png | records image '.bits[]') == "[7,12]" ]]
    [[ $(png2rec -q --width 4 --height 2 --threshold 35 grey16.png | records image '.bits[]') == "[15,15]" ]]
    [[ $(png2rec -q --width 4 --height 2 --threshold 36 grey16.png | records image '.bits[]') == "[8,3]" ]]
}

@test "png2rec: a hot pixel does not hide a dim picture" {
    python3 "$TOY/make_pngs.py" hot
    [[ $(png2rec -q --width 200 --height 100 hot.png | pixel_count hot) == $((40 * 100 + 1)) ]]
}

@test "rec2png: the sheet shows new metal in a colour of its own" {
    toy_library
    one_layer metal1 >metal
    # Grey levels: added metal is the only shade between these thresholds.
    shade() { png2rec -q --width 300 --height 300 --threshold "$1" sheet.png | pixel_count sheet; }
    rec2png --cell 'NOR*' -o sheet.png <metal
    [[ $(shade 150) == $(shade 185) ]]
    propose NOR2_X1 0 island 250,1000,350,1100 <metal | drcfilter -q | rec2png --edited >sheet.png
    (($(shade 150) - $(shade 185) == 100))
    fails_with 1 "none of the 4 images" rec2png --edited <metal
}

@test "rec2png: names cannot lead out of the folder" {
    toy_library
    change_images '.class = "../up"' <imgs | rec2png --cell INV_X1 --dir out
    [[ $(echo out/*/*) == "out/_._up/INV_X1.contact.png out/_._up/INV_X1.metal1.png" ]]
}
