#!/usr/bin/env bats
# What every program in bin/ owes its users.
load helpers

# usage: for_each_program CHECK
# Names every program that fails the check.
for_each_program() {
    local source program failed=
    for source in "$ROOT"/bin/*; do
        program=$(basename "$source" .c)
        "$1" "$program" </dev/null || failed+=" $program"
    done
    echo "failed:$failed"
    [[ -z $failed ]]
}

prints_help() {
    "$1" --help >out 2>err && [[ ! -s err && $(<out) == "usage: $1 "*--threads* ]]
}

prints_version() {
    "$1" --version >out && grep -qxE "$1 \(fabveil\) [0-9]+\.[0-9]+\.[0-9]+" out
}

refuses_wrong_usage() {
    fails_with 2 "$1: unknown option '--no-such-option'" "$1" --no-such-option &&
        fails_with 2 "Try '$1 --help'" "$1" --threads 0
}

has_clean_manual() {
    mandoc -Tlint -Wwarning "$ROOT/man/$1.1"
}

manual_names_options() {
    local option status=0
    mandoc -Tascii -Owidth=1000 "$ROOT/man/$1.1" | sed 's/.\x08//g' >manual || return
    for option in $("$1" --help | sed -nE 's/^  (-.,|   ) (--[a-z0-9-]+).*/\2/p'); do
        [[ $option =~ ^--(threads|quiet|help|version)$ ]] && continue
        grep -qE -- "$option([^a-z0-9-]|$)" manual || { echo "$1.1 lacks $option" && status=1; }
    done
    return $status
}

@test "cli: --help prints the usage on stdout" {
    for_each_program prints_help
}

@test "cli: --version prints the name and version" {
    for_each_program prints_version
}

@test "cli: wrong usage exits with 2" {
    for_each_program refuses_wrong_usage
}

@test "cli: each program has a clean manual page" {
    for_each_program has_clean_manual
}

@test "cli: the manual page names every option" {
    for_each_program manual_names_options
}

@test "cli: each option that a message of the library advises is one that a program has" {
    for source in "$ROOT"/bin/*.c; do "$(basename "$source" .c)" --help; done |
        sed -nE 's/^  (-.,|   ) (--[a-z0-9-]+).*/\2/p' | sort -u >options
    grep -rhE '^[^/]*"' --include='*.c' "$ROOT/common" | sed 's/zstd -d --long//' |
        grep -oP '"(?:\\.|[^"\\])*"' | grep -oP -- '[ "]\K--[a-z][a-z0-9-]*' | sort -u >advised
    grep -qx -- --lef advised
    comm -23 advised options | diff /dev/null -
}
