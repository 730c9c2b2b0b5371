#!/usr/bin/env bash
# Shared by the bats files. The programs are found on PATH, as `make test` sets it.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/.." && pwd)
export ROOT
export FIXTURES=$ROOT/tests/fixtures
export DEMO=$ROOT/examples/library/demo # add .lef, .lib, .gds or .rules
DATA=$(cd "$ROOT" && realpath -m "${DATA:-$(make -s data-path)}")
export DATA

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
}

need_data() {
    [[ -f $DATA/layouts.tsv ]] || skip "no public data in $DATA"
}

# usage: fails_with STATUS TEXT COMMAND...
# The command must exit with STATUS and say TEXT on stderr.
fails_with() {
    local expected=$1 text=$2 status=0 message
    shift 2
    message=$("$@" 2>&1 >/dev/null) || status=$?
    [[ $status == "$expected" && $message == *"$text"* ]] && return
    echo "expected status $expected and '$text', got status $status and '$message'"
    return 1
}
