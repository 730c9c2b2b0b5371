#!/usr/bin/env bash
# Shared by the benchmarks, whose arguments are DATA FOLDER.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
HERE=$(cd "$(dirname "$0")" && pwd)
export HERE DATA=$1
cd "$2"

# usage: measure PIPELINE
# Sets `seconds` to the best wall time of RUNS, and `megabytes` to the largest process's peak.
measure() {
    local run start times=()
    for ((run = 0; run < ${RUNS:-5}; run++)); do
        start=$EPOCHREALTIME
        if ((run == 0)); then
            command time -f %M -o memory bash -o pipefail -c "$1"
        else
            eval "$1" # two programs fewer, which a small input would notice
        fi
        times+=("$EPOCHREALTIME - $start")
    done
    seconds=$(IFS=, && jq -n "[${times[*]}] | min")
    megabytes=$(($(<memory) / 1024))
}

# usage: heading TITLE UNIT_NAME
heading() {
    printf '\n%-52s %9s %12s %7s\n' "$1" seconds "$2" MB
}

# usage: stage LABEL PIPELINE
# Prints a row, with the time in multiples of `unit` too.
stage() {
    measure "$2"
    printf '  %-50s %9.3f %12.2f %7d\n' "$1" "$seconds" "$(jq -n "$seconds / ${unit:?}")" "$megabytes"
}

# usage: beside_peer LABEL PEER_SECONDS OUR_SECONDS
beside_peer() {
    printf '  %-50s %9.4f  ours %.4f, %.1f times as fast\n' "$1" "$2" "$(jq -n "$3")" "$(jq -n "$2 / ($3)")"
}

# usage: pytorch_seconds NAME
# Fails if there is no PyTorch. Its timer, which takes minutes, runs once for each make.
pytorch_seconds() {
    [[ -n $PYTORCH ]] || return
    [[ -s pytorch.tsv ]] || MALLOC_TRIM_THRESHOLD_=$((1 << 33)) MALLOC_MMAP_MAX_=0 \
        "$PYTORCH" "$HERE/torch_peer.py" "$(nproc)" >pytorch.tsv
    awk -v name="$1" '$1 == name { print $2 }' pytorch.tsv
}
