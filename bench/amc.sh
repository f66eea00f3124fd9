#!/bin/bash
# How do DAXPY and DGEMM scale over the Active Memory Cube's lanes, what limits them, and how
# fast are lanes simulated? doc/amc-scaling.md discusses the figures.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

top=$bench_dir/..
amc=$top/examples/amc
elements=131072 # of DAXPY, on each lane
rows=256        # of DGEMM, on each lane
n=64 k=96
bandwidth='(.launched.local_bytes + .launched.remote_bytes) / .time_ns'
share_of_peak='100 * .launched.share_of_peak'
load_latency=.launched.mean_load_latency_ns

# program NAME KERNEL [ARGUMENT]...
program() {
    pim-cc --pim-offload=off -O3 -march=native "${@:3}" "$amc/$2-host.c" "$amc/common.c" "$2.o" -lm -o "$1"
}

for kernel in daxpy dgemm; do
    pim-as --isa=amc "$amc/$kernel.s" -o $kernel.o
    program $kernel $kernel -I"$top" "$bench_dir/amc-stopwatch.c" -Wl,--wrap=start,--wrap=finish
done
program probed daxpy --pim-profile -mprefer-vector-width=512

# The same DGEMM with no element as an operand: each A[i][p] is first moved to a scalar.
element='\a[(\p) % WIDTH]'
moves="mov s0.r25, s0.$element || mov s1.r25, s1.$element ||"
moves+=" mov s2.r25, s2.$element || mov s3.r25, s3.$element"
sed -e '/^\tfma /s/\\a\[[^]]*\]/r25/' -e "/\.macro step /a ${moves//\\/\\\\}\nrepeat 1" "$amc/dgemm.s" |
    pim-as --isa=amc - -o dgemm.o
program moving dgemm

# measure FILTER ARGUMENT...: one run's figures. Each example checks its own results.
measure() {
    pim-sim --region=compute --json=report.json "${@:2}" >log 2>&1 || { cat log >&2; exit 1; }
    jq -r "[$1] | @tsv" report.json
}

# scale LABEL FIGURE SETTINGS KERNEL PLACEMENT WORK [SIZE]...: a row, with WORK on each lane.
scale() {
    local lanes time figure latency alone speed_ups="" ends="" settings
    read -ra settings <<<"$3"
    for lanes in 1 2 4 5 8 16 32; do
        measure ".time_ns, $2, $load_latency" "${settings[@]}" "./$4" --lanes=$lanes "$5" $((lanes * $6)) "${@:7}" >figures
        read -r time figure latency <figures
        : "${alone:=$time}"
        [ $lanes = 1 ] || speed_ups+=$(printf ' %5.2f' "$(jq -n "$lanes * $alone / $time")")
        case $lanes in 1 | 8 | 32) ends+=$(printf '  %5.1f %3.0f' "$figure" "$latency") ;; esac
    done
    printf '  %-30s%s%s\n' "$1" "$speed_ups" "$ends"
}

heading() {
    printf '  %-30s %-35s  %s\n' "" "speed-up, by lanes" "$1, and a load's ns"
    printf '  %-30s %5d %5d %5d %5d %5d %5d  %9d  %9d  %9d\n' "" 2 4 5 8 16 32 1 8 32
}

title "Weak scaling of DAXPY in modelled time: $elements elements on each lane"
heading GB/s
scale "local memory" "$bandwidth" --machine=hmc2 daxpy --local $elements
for setting in lane.queue={64,96,384} dram.burst_ps={1600,4800}; do
    scale "  $setting" "$bandwidth" --set="$setting" daxpy --local $elements
done
scale "  queue 64 and burst 4800" "$bandwidth" "--set=lane.queue=64 --set=dram.burst_ps=4800" \
    daxpy --local $elements
scale "  hmc2-gem5" "$bandwidth" --machine=hmc2-gem5 daxpy --local $elements
scale "ordinary memory" "$bandwidth" --machine=hmc2 daxpy -- $elements
scale "  lane.link_bytes_per_ns=16" "$bandwidth" --set=lane.link_bytes_per_ns=16 daxpy -- $elements

echo "Weak scaling of DGEMM: $rows rows on each lane, with n = $n and k = $k"
heading "% of peak"
scale "local memory" "$share_of_peak" --machine=hmc2 dgemm --local $rows $n $k
for other in 32 1024; do
    scale "  $other rows" "$share_of_peak" --machine=hmc2 dgemm --local $other $n $k
done
scale "  no element as an operand" "$share_of_peak" --machine=hmc2 moving --local $rows $n $k
scale "  dram.burst_ps=1600" "$share_of_peak" --set=dram.burst_ps=1600 dgemm --local $rows $n $k
scale "  lane.launch_ps=0" "$share_of_peak" --set=lane.launch_ps=0 dgemm --local $rows $n $k
scale "ordinary memory" "$share_of_peak" --machine=hmc2 dgemm -- $rows $n $k

length=$((32 * elements))
echo "One DAXPY of $length elements, split in proportion to each side's speed alone"
printf '  %-18s %5s %10s %10s %11s %10s %6s\n' \
    "" lanes "host, us" "lanes, us" "host's part" "both, us" gain

# split LABEL SETTINGS LANES...
split() {
    local settings lanes host alone percent both
    read -ra settings <<<"$2"
    local run=('.time_ns / 1000' "${settings[@]}" ./probed)
    host=$(measure "${run[@]}" --lanes=1 --host=100 $length)
    for lanes in "${@:3}"; do
        alone=$(measure "${run[@]}" --lanes="$lanes" --local $length)
        percent=$(jq -n "100 * $alone / ($alone + $host) | floor")
        both=$(measure "${run[@]}" --lanes="$lanes" --local --host="$percent" $length)
        printf '  %-18s %5d %10.0f %10.0f %10d%% %10.0f %6.2f\n' "$1" "$lanes" "$host" "$alone" \
            "$percent" "$both" "$(jq -n "([$host, $alone] | min) / $both")"
    done
}
split hmc2 --machine=hmc2 1 4 32
small="--set=host.l2.kib=64 --set=host.l3.kib=256"
split "  small caches" "$small" 32
split "  and burst 800" "$small --set=dram.burst_ps=800" 32

# rate OPERATIONS COMMAND...: the median of five runs.
rate() {
    local seconds
    for _ in 1 2 3 4 5; do
        "${@:2}" >log 2>&1 || { cat log >&2; exit 1; }
        seconds=$(sed -n 's/^seconds: //p' log)
        jq -n "$1 / $seconds / 1e6 | floor"
    done | sort -n | sed -n 3p
}

echo "Millions of lane element operations simulated in a second, on 32 lanes"
for job in "daxpy --local $length" "dgemm --local $((32 * rows)) $n $k"; do
    read -ra command <<<"./$job"
    operations=$(measure .launched.operations --functional "${command[@]}")
    direct=$(rate "$operations" "${command[@]}")
    functional=$(rate "$operations" pim-sim --functional "${command[@]}")
    timed=$(rate "$operations" pim-sim "${command[@]}")
    verdict=met
    ((direct >= 100 && functional >= 100 && timed >= 100)) || verdict=MISSED
    printf '  %s   direct %5d   functional %5d   timed %5d   target 100: %s\n' \
        "${job%% *}" "$direct" "$functional" "$timed" $verdict
done
