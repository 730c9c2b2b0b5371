#!/usr/bin/env bash
# Yosys, KLayout, GNU parallel and Python would otherwise write to the user's home and to the tree.
setup_suite() {
    export GIT_CONFIG_GLOBAL=${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}
    export HOME=$BATS_SUITE_TMPDIR/home TMPDIR=$BATS_SUITE_TMPDIR/tmp PYTHONDONTWRITEBYTECODE=1
    unset "${!XDG_@}" KLAYOUT_HOME PARALLEL_HOME
    mkdir "$HOME" "$TMPDIR"
}
