#!/bin/bash
# When --offload-atomics wins and when it loses: a histogram whose bins fit in the caches or
# do not, with even or skewed keys, and with plain or locked increments.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

title "Modelled time of a histogram of 2^20 keys, in ns for each key"
printf '  %-30s %10s %8s %8s %9s  %s\n' bins "lines read" host cube speed-up "the cube's limit"

# measure NAME LOG2-BINS HOT-THOUSANDTHS [CC-OPTION]
measure() {
    pim-compare --offload=off --offload-atomics --region=count --json=report.json \
        --arg="$2" --arg="$3" -- -O2 "${@:4}" "$bench_dir/histogram.c" >log 2>&1 ||
        { cat log; exit 1; }
    local lines host cube ratio limit
    read -r lines host cube ratio limit < <(jq -r '1048576 as $keys |
        [.baseline.host.bytes_read / 64 / $keys, .baseline.time_ns / $keys,
         .offloaded.time_ns / $keys, .speedup, .offloaded.limited_by] | @tsv' report.json)
    printf '  %-30s %10.2f %8.2f %8.2f %9.2f  %s\n' "$1" "$lines" "$host" "$cube" "$ratio" "$limit"
}

measure "2 KiB" 8 0
measure "32 KiB" 12 0
measure "512 KiB" 16 0
measure "8 MiB" 20 0
measure "128 MiB" 24 0
measure "128 MiB, 1% in one bin" 24 10
measure "128 MiB, 10% in one bin" 24 100
measure "128 MiB, locked" 24 0 -DSHARED
