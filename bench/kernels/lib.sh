# shellcheck shell=bash
# Sourced by the benchmarks that run the kernels. Their arguments are [KERNEL]... and
# [PIM-COMPARE-OPTION]..., and NAMES is left with the kernels to run.
# shellcheck source=bench/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

kernels=$bench_dir/kernels
names=() options=()
declare -A sizes small_sizes flags
# shellcheck disable=SC2034 # the sizes are for the scripts
while read -r name size small flag; do
    names+=("$name") sizes[$name]=$size small_sizes[$name]=$small flags[$name]=$flag
done < <(grep '^[a-z]' "$kernels/list")

chosen=()
for argument; do
    if [[ $argument == -* ]]; then
        options+=("$argument")
    elif [[ $argument && ${sizes[$argument]:-} ]]; then
        chosen+=("$argument")
    else
        echo "$0: error: '$argument' is not in $kernels/list" >&2
        exit 2
    fi
done
[ ${#chosen[@]} = 0 ] || names=("${chosen[@]}")

if grep -qw avx512vl /proc/cpuinfo; then
    host_flags=(-O3 -march=skylake-avx512 -mprefer-vector-width=512) caveat=
else
    host_flags=(-O3 -march=native) caveat=" (this processor has no AVX-512)"
fi
export PIM_CC=gcc

# begin TEXT: the title, and what all the kernels share.
begin() {
    title "$1 over gcc ${host_flags[*]}$caveat"
    pim-cc --pim-profile --pim-offload=off -O2 -c "$kernels/harness.c"
}

# sweep KERNEL SIZES KEY=A,B JSON [OPTION]...: one run for each value. The store lets all the
# sweeps of a kernel at one size share their baseline, and any program that comes out the same.
sweep() {
    local name=$1 arguments extra status=0
    IFS=, read -ra arguments <<<"$2"
    read -ra extra <<<"${flags[$name]}"
    pim-compare "${options[@]}" "${@:5}" --vary="$3" --jobs=1 --no-progress \
        --region="${name//-/_}" "${arguments[@]/#/--arg=}" --json="$4" -- \
        "${host_flags[@]}" "${extra[@]}" "$kernels/$name.c" harness.o -lm >"$4.log" 2>&1 || status=$?
    [ $status = 0 ] || echo "$name at $2, with $3${5:+ ${*:5}}: $(cat "$4.log")" >&2
    [ $status != 1 ] || touch different
    [ $status -le 1 ] || touch failed
}

# for_each_kernel FUNCTION: times are modelled, so runs may share the processor.
for_each_kernel() {
    local name
    for name in "${names[@]}"; do
        [ "$(jobs -pr | wc -l)" -lt "$(nproc)" ] || wait -n
        "$1" "$name" &
    done
    wait
    [ ! -e failed ] # sweep has said why
}

# row_of FILE KERNEL: the fields after its name.
row_of() {
    awk -v name="$2" '$1 == name { $1 = ""; print; found = 1 } END { exit !found }' "$kernels/$1" ||
        { echo "$0: error: '$2' is not in $kernels/$1" >&2 && exit 2; }
}
