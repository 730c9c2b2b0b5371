#!/usr/bin/env bats
# A full disk or a killed program upstream is an error in every program, and harms no file.
# shellcheck disable=SC2317 # for_each calls the checks
load helpers
load cell_helpers

FORMS=$FIXTURES/forms/forms
SPLIT="layout2frag --lef $FORMS.lef --lib $FORMS.lib --split 1 $FORMS.def"
CELLS="lib2cell -q --rules nangate45 --lef $TOY/toy.lef --lib $TOY/toy.lib"

# Each is its input and a command.
FILTERS=('frags frag2feat' 'frags frag2def' 'frags rasterize' 'pairs nnscore' 'pairs netmatch'
    'choices evalccr' 'choices evalfunc' 'choices frag2net' 'cells rasterize --layer metal1'
    'imgs morph' 'imgs advgen --method twin' 'imgs drcfilter' 'imgs nnscore -m model'
    'imgs rec2png' 'scores evalgate' 'imgs cell2lib --gds -')
FILE_WRITERS=('frags frag2def -o kept' 'imgs rec2png --scale 16 -o kept'
    'imgs nntrain --arch template -o kept' 'imgs cell2lib --gds new --lib other --lef kept')

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    $SPLIT >frags
    frag2feat <frags >pairs
    nnscore <pairs | netmatch >choices
    $CELLS >cells
    rasterize --layer metal1 --width 80 --height 170 <cells >imgs
    nntrain -q --arch template -o model <imgs
    nnscore -m model <imgs >scores
}

# usage: for_each CHECK ENTRY...
# Runs CHECK COMMAND with the entry's input on stdin.
for_each() {
    local check=$1 entry
    cp "$BATS_FILE_TMPDIR"/* .
    for entry in "${@:2}"; do
        "$check" "${entry#* }" <"${entry%% *}" || { echo "in: $entry" && return 1; }
    done
}

# Passes on all but the last bytes, and dies.
killed() {
    bash -c 'head -c -25; kill -KILL $$' || true
}

# usage: spares_files TEXT COMMAND
spares_files() {
    local before
    echo old >kept
    before=$(ls)
    fails_with 1 "$1" bash -c "$2" && [[ $(<kept) == old && $(ls) == "$before" ]]
}

@test "damage: a full disk under stdout" {
    check() { fails_with 1 "No space left" bash -c "$1 >/dev/full"; }
    for_each check "${FILTERS[@]}" "frags $SPLIT" "frags $CELLS"
}

@test "damage: a disk that fills up under a named file" {
    check() { spares_files "File too large" "ulimit -f 1; $1"; }
    for_each check "${FILE_WRITERS[@]}"
}

@test "damage: a killed program upstream leaves no report, and no stream that looks whole" {
    check() {
        killed | fails_with 1 "cut short" bash -c "$1 >out" &&
            { [[ ! -s out ]] || fails_with 1 "cut short" rec2json <out; }
    }
    for_each check "${FILTERS[@]}"
}

@test "damage: a killed program upstream changes no file" {
    check() { killed | spares_files "cut short" "$1"; }
    for_each check "${FILE_WRITERS[@]}" 'imgs rec2png --dir folder'
}
