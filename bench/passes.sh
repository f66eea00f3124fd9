#!/bin/bash
# What each of the optimizer's passes gains: the kernels whose time changes without it.
# Usage: passes.sh [KERNEL]... [PIM-COMPARE-OPTION]...     (doc/kernels.md has the method)
# shellcheck source=bench/kernels/lib.sh
. "$(dirname "$0")/kernels/lib.sh"

# Each turns one pass off.
switches=(offload=always vpu=primo unroll=1 pipeline=off peel=off reuse=off jam=1 hoist=off
    flatten=off skew=off placement=off)
least_change=1.03

# An empty value leaves the option out. The cost model is for small sizes as much as large.
run() {
    local name=$1 switch
    for switch in "${switches[@]}"; do
        sweep "$name" "${sizes[$name]}" "${switch/=/=,}" "$name.$switch.json"
    done
    sweep "$name" "${small_sizes[$name]}" offload=,always "$name, small.offload=always.json"
}

print_switch() {
    local name file
    for name in "${names[@]}"; do
        for file in "$name.$1.json" "$name, small.$1.json"; do
            [ ! -f "$file" ] ||
                jq -r --arg name "${file%%.*}" '[$name, .points[].speedup] | @tsv' "$file"
        done
    done | awk -F '\t' -v switch="--$1" -v least=$least_change '
        $2 / $3 >= least || $3 / $2 >= least {
            printf "  %-17s %-22s %8.2f %8.2f %7.2f\n", shown++ ? "" : switch, $1, $2, $3, $2 / $3
        }
        END {
            if (!shown)
                printf "  %-17s %s\n", switch, "none"
        }'
}

begin "Modelled speed-ups with each pass and without it,"
for_each_kernel run
printf "  %-17s %-22s %8s %8s %7s\n" "turned off by" kernel with without gain
for switch in "${switches[@]}"; do
    print_switch "$switch"
done
[ ! -e different ]
