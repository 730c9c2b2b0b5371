#!/usr/bin/env bash
# How fabveil-report keeps results, and runs jobs side by side.
# A result's name holds all that it depends on, so one that exists is never made again.
# shellcheck disable=SC2154 # the settings are those of options.bash

MOST_JOBS=4 # each holds a whole design in memory

# usage: fingerprint WORD... Covers the words, and the files and programs that they name.
fingerprint() {
    "$parts/fingerprint" stamp "$output/work/stamp" "$@" && cat -- "$output/work/stamp"
}

# Sets `work` to the folder for this layout, model and version of the programs, and drops any other.
open_work() {
    local old
    mkdir -p -- "$output/work"
    exec 9>"$output/work/lock"
    flock -n 9 || fail "$output: another report is being written here; wait for it, or choose another folder"
    work=$output/work/$(fingerprint "$parts"/*.bash "${technology[@]}" "$layout" "$model")
    for old in "$output"/work/*/.fabveil-report; do
        [[ ! -e $old || ${old%/*} == "$work" ]] || rm -r -- "${old%/*}"
    done
    mkdir -p -- "$work"
    touch -- "$work/.fabveil-report"
}

# usage: keep FILE COMMAND...
# Makes the file of the command's output, unless it is there. A killed run leaves no half of it.
keep() {
    [[ ! -e $1 ]] || return 0
    "${@:2}" >"$1.part"
    mv -- "$1.part" "$1"
}

# usage: noting FILE COMMAND...
# Saves the messages of a command, and shows them if it fails.
noting() {
    "${@:2}" 2>"$1" || { cat -- "$1" >&2 && exit 1; }
}

# usage: in_parallel JOB...
# A job is a function's name and its arguments, in one word. Each runs in a shell with our
# settings, which unlike a background job stops at an interrupt.
in_parallel() {
    local jobs=$(($# < threads ? $# : threads)) state=$work/state.bash
    (($#)) || return 0
    ((jobs <= MOST_JOBS)) || jobs=$MOST_JOBS
    { declare -p technology layout nets nets_key model depth seed quiet layers work && declare -f; } >"$state"
    # shellcheck disable=SC2016
    printf '%s\n' "$@" | OMP_NUM_THREADS=$((threads / jobs)) xargs -P $jobs -L 1 \
        bash -euo pipefail -c 'source "$0"; "$@"' "$state" || exit 1
}
