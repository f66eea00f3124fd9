#!/bin/bash
# How do DAXPY and DGEMM scale over the Active Memory Cube's lanes, and how fast are lanes simulated?
# Arguments go to pim-sim, so "bench/amc.sh --set=lane.queue=96" varies one parameter.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

amc=$bench_dir/../examples/amc
machine=("$@")
daxpy_elements=131072 # on each lane
dgemm_rows=256        # on each lane
dgemm_n=64 dgemm_k=96

# program NAME KERNEL [OPTION]...
program() {
    pim-cc --pim-offload=off -O3 -march=native "${@:3}" "$amc/$2-host.c" "$amc/common.c" "$2.o" -lm -o "$1"
}

for kernel in daxpy dgemm; do
    pim-as --isa=amc "$amc/$kernel.s" -o $kernel.o
    program $kernel $kernel
done
program split daxpy --pim-profile -mprefer-vector-width=512

# simulate ARGUMENT...: leaves report.json. Every example checks its own results.
simulate() {
    pim-sim "${machine[@]}" --region=compute --json=report.json "$@" >log 2>&1 || { cat log >&2; exit 1; }
}

# scale KERNEL HEADING FIGURE WORK [SIZE]...: FIGURE is a filter on the report.
scale() {
    local lanes placement time figure latency
    local -A alone
    printf '  %5s   %-32s   %s\n' "" "memory local to the quadrant" "memory anywhere"
    printf '  %5s' lanes
    printf '   %8s %10s %12s' speed-up "$2" "load, cycles" speed-up "$2" "load, cycles"
    for lanes in 1 2 4 5 8 16 32; do
        printf '\n  %5d' $lanes
        for placement in --local --; do
            simulate "./$1" --lanes=$lanes $placement $((lanes * $4)) "${@:5}"
            read -r time figure latency < <(jq -r \
                "[.time_ns, $3, .launched.mean_load_latency_ns * 1.25] | @tsv" report.json)
            : "${alone[$placement]:=$time}"
            printf '   %8.2f %10.1f %12.0f' "$(jq -n "$lanes * ${alone[$placement]} / $time")" "$figure" "$latency"
        done
    done
    echo
}

title "Weak scaling of DAXPY in modelled time: $daxpy_elements elements on each lane"
scale daxpy GB/s '(.launched.local_bytes + .launched.remote_bytes) / .time_ns' $daxpy_elements

echo "Weak scaling of DGEMM: $dgemm_rows rows on each lane, with n = $dgemm_n and k = $dgemm_k"
scale dgemm "% of peak" '100 * .launched.share_of_peak' $dgemm_rows $dgemm_n $dgemm_k
