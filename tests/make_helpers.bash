#!/usr/bin/env bash
# For tests that run make.

# The project's Makefile, on the programs under test.
project_make() {
    local programs
    programs=$(dirname "$(command -v evalccr)")
    make -s -C "$ROOT" BUILD="$(realpath --relative-base="$ROOT" "$programs/..")" "$@"
}
