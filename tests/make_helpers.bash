#!/usr/bin/env bash
# For tests that run make.

# The project's Makefile, on the programs under test, which it is told not to build again.
project_make() {
    local build program as_they_are=()
    build=$(realpath --relative-base="$ROOT" "$(dirname "$(command -v evalccr)")/..")
    for program in "$ROOT"/bin/*.c; do as_they_are+=(-o "$build/bin/$(basename "$program" .c)"); done
    make -s -C "$ROOT" BUILD="$build" "${as_they_are[@]}" "$@"
}
