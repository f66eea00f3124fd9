#!/bin/bash
# Draws our counterparts of the PRIMO paper's Figures 5, 6 and 7 in the current directory.
# Usage: figures.sh [--small] [KERNEL]...     (doc/kernels.md has the method)
output=$PWD
is_small=false
[ "${1:-}" != --small ] || { is_small=true && shift; }
# shellcheck source=bench/kernels/lib.sh
. "$(dirname "$0")/../kernels/lib.sh"

# The captions name the machine and the policies.
[ ${#options[@]} = 0 ] || { echo "$0: error: unknown option '${options[0]}'" >&2 && exit 2; }
baseline="gcc -O3 with AVX-512"
[ ! "$caveat" ] || baseline="gcc -O3 without AVX-512"
! $is_small || baseline+=", at test sizes"

operand_sizes=(128 256 512 1024 2048 4096)
# The paper names two of its four kernels.
sized=(vector-sum matrix-vector axpy laplace)
[ $# = 0 ] || sized=("${names[@]}")

# variant KERNEL VARIANT POLICY [OPTION]...: leaves KERNEL.VARIANT.json.
variant() {
    local size=${sizes[$1]}
    ! $is_small || size=${small_sizes[$1]}
    sweep "$1" "$size" "policy=$3" "$1.$2.json" "${@:4}"
}

run() {
    local name=$1 bytes
    echo "running $name"
    variant "$name" auto auto
    variant "$name" primo primo
    variant "$name" off primo --vpu=off
    [[ " ${sized[*]} " == *" $name "* ]] || return 0
    for bytes in "${operand_sizes[@]}"; do
        variant "$name" "primo-$bytes" primo --vector-size="$bytes"
        variant "$name" "off-$bytes" primo --vector-size="$bytes" --vpu=off
    done
}

begin "The paper's figures, from speed-ups"
for_each_kernel run
[ ! -e different ] # sweep has said which

jq '(input_filename | split(".")) as [$kernel, $variant] | .points[0] |
    {$kernel, variant: "host", time_ns: .baseline.time_ns},
    {$kernel, $variant, time_ns: .offloaded.time_ns}' -- *.json >runs
for figure in 5 6 7; do
    jq -s -f "$bench_dir/figures/figures.jq" --arg figure $figure --arg baseline "$baseline" \
        --arg all "${names[*]}" --arg sized "${sized[*]}" --arg sizes "${operand_sizes[*]}" runs |
        draw-columns >figure-$figure.svg
done
cp figure-?.svg "$output"
echo "drew figure-5.svg, figure-6.svg and figure-7.svg in $output"
