#!/usr/bin/env bash
# For tests that run make. They are no part of the make that may have started them.
unset MAKEFLAGS MFLAGS MAKELEVEL

# The project's Makefile, on the programs under test.
project_make() {
    local programs
    programs=$(dirname "$(command -v evalccr)")
    make -s -C "$ROOT" BUILD="$(realpath --relative-base="$ROOT" "$programs/..")" "$@"
}
