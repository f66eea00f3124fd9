#!/bin/bash
# Draws our counterparts of the PRIMO paper's Figures 5, 6 and 7 in the current directory.
# Usage: figures.sh [--small] [KERNEL]...     (doc/reports.md has the method)
output=$PWD
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/../lib.sh"

kernels=$bench_dir/kernels
operand_sizes=(128 256 512 1024 2048 4096)
# The paper names two of its four kernels.
sized=(vector-sum matrix-vector axpy laplace)

is_small=false
[ "${1:-}" != --small ] || { is_small=true && shift; }
names=()
declare -A sizes flags
while read -r name size small flag; do
    ! $is_small || size=$small
    names+=("$name") sizes[$name]=$size flags[$name]=$flag
done < <(grep '^[a-z]' "$kernels/list")
for name; do
    [[ $name && ${sizes[$name]:-} ]] ||
        { echo "$0: error: '$name' is not in $kernels/list" >&2 && exit 2; }
done
[ $# = 0 ] || names=("$@") sized=("$@")

if grep -qw avx512vl /proc/cpuinfo; then
    host_flags=(-O3 -march=skylake-avx512 -mprefer-vector-width=512) baseline="gcc -O3 with AVX-512"
else
    host_flags=(-O3 -march=native) baseline="gcc -O3 without AVX-512"
fi
! $is_small || baseline+=", at test sizes"
export PIM_CC=gcc

# run KERNEL VARIANT PIM-CC-OPTION...: leaves KERNEL.VARIANT.time, unless there is trouble.
run() {
    local name=$1 stem=$1.$2 arguments extra
    IFS=, read -ra arguments <<<"${sizes[$name]}"
    read -ra extra <<<"${flags[$name]}"
    pim-cc --pim-profile "${@:3}" "${host_flags[@]}" "${extra[@]}" "$kernels/$name.c" harness.o \
        -lm -o "$stem" &&
        pim-sim --region="${name//-/_}" --json="$stem.json" "./$stem" "${arguments[@]}" >"$stem.out" &&
        jq --arg kernel "$name" --arg variant "$2" '{$kernel, $variant, time_ns}' "$stem.json" \
            >"$stem.time"
}

# Times are modelled, so runs may share the processor.
started=()
start() {
    [ "$(jobs -pr | wc -l)" -lt "$(nproc)" ] || wait -n || true
    started+=("$1.$2")
    run "$@" 2>"$1.$2.log" &
}

pim-cc --pim-profile --pim-offload=off -O2 -c "$kernels/harness.c"
for name in "${names[@]}"; do
    echo "running $name"
    start "$name" host --pim-offload=off
    start "$name" auto
    start "$name" primo --pim-policy=primo
    start "$name" off --pim-policy=primo --pim-vpu=off
    [[ " ${sized[*]} " == *" $name "* ]] || continue
    for size in "${operand_sizes[@]}"; do
        start "$name" "primo-$size" --pim-policy=primo --pim-vector-size="$size"
        start "$name" "off-$size" --pim-policy=primo --pim-vector-size="$size" --pim-vpu=off
    done
done
wait

for stem in "${started[@]}"; do
    [ -s "$stem.time" ] || { echo "$0: error: $stem failed: $(cat "$stem.log")" >&2 && exit 1; }
    cmp -s "$stem.out" "${stem%.*}.host.out" ||
        { echo "$0: error: $stem does not give the host's checksum" >&2 && exit 1; }
done
for figure in 5 6 7; do
    jq -s -f "$bench_dir/figures/figures.jq" --arg figure $figure --arg baseline "$baseline" \
        --arg all "${names[*]}" --arg sized "${sized[*]}" --arg sizes "${operand_sizes[*]}" ./*.time |
        draw-columns >figure-$figure.svg
done
cp figure-?.svg "$output"
echo "drew figure-5.svg, figure-6.svg and figure-7.svg in $output"
