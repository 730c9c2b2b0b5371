#!/usr/bin/env bats
# Every command of the manual and the READMEs runs.
load helpers
load cell_helpers
load stand_ins

setup_file() {
    set -o pipefail
    mkdir "$BATS_FILE_TMPDIR/files"
    cd "$BATS_FILE_TMPDIR/files" || return
    stand_in_library
    stand_in_layouts
    stand_in_images
    ln -s "$ROOT/examples" examples
}

# usage: commands_run DOCUMENT...
# Each document must have commands, and gets its own copy of the files. Names all that fail.
commands_run() {
    local document failed=
    export -f nntrain advgen python3 make
    for document in "$@"; do
        rm -rf files && cp -a "$BATS_FILE_TMPDIR/files" .
        [[ $document != */@(swapcells|evalgate).1 ]] || use_toy_chip files
        "$ROOT/tests/commands_of" "$document" >script
        [[ -s script ]] && (cd files && bash -euxo pipefail ../script </dev/null >../out 2>../err) && continue
        failed+=" $document"
        echo "$document:" && tail -n 8 err
    done
    [[ -z $failed ]]
}

@test "documents: the examples of each program's page run" {
    commands_run "$ROOT"/man/*.1
}

@test "documents: the examples of the other pages run" {
    mapfile -t pages < <(grep -l '^\.Sh EXAMPLES' "$ROOT"/man/*.[57])
    commands_run "${pages[@]}"
}

@test "documents: the tutorials run" {
    commands_run "$ROOT"/man/fabveil-{split,captive}-tutorial.7
}

@test "documents: the READMEs' commands run" {
    mapfile -t pages < <(grep -l '^```sh$' "$ROOT"/*.md "$ROOT"/{common,examples/*}/README.md)
    commands_run "${pages[@]}"
}

@test "documents: a command that fails is noticed, in a pipe too" {
    printf '.Sh EXAMPLES\n.Dl frag2feat --no-such < frags | cat\n.Dl true\n' >page.1
    run ! commands_run page.1
    [[ $output == *"unknown option '--no-such'"* ]]
    printf '%s\n' '```sh' 'make no-such-target' '```' >page.md
    run ! commands_run page.md
    [[ $output == *"No rule to make target"* ]]
}

@test "documents: the pages of formats and the overviews are clean" {
    mandoc -Tlint -Wwarning "$ROOT"/man/*.[57]
}

@test "documents: groff, which man runs, has no complaint and shows each page to its end" {
    for page in "$ROOT"/man/*.[157]; do
        groff -mandoc -Tutf8 -ww -Wbreak -P-cbou -rLL=78n "$page" 2>>complaints | tr -cd '[:alnum:]' >shown
        sed -n 's/^\.%T //p' "$page" | tr -cd '[:alnum:]\n' | while read -r title; do grep -qF "$title" shown; done
        grep -q SEEALSO shown
    done
    diff /dev/null complaints
}
