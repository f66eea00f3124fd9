#!/bin/bash
# The modelled gain of ordinary C kernels over the host, under our policy and the paper's.
# Usage: kernels.sh [KERNEL]... [PIM-COMPARE-OPTION]...     (doc/kernels.md has the method)
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

kernels=$bench_dir/kernels
names=() options=()
declare -A sizes flags
while read -r name size _ flag; do
    names+=("$name") sizes[$name]=$size flags[$name]=$flag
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

# compare KERNEL POLICY: leaves KERNEL.POLICY.json, unless there is trouble.
compare() {
    local name=$1 policy=$2 arguments extra
    IFS=, read -ra arguments <<<"${sizes[$name]}"
    read -ra extra <<<"${flags[$name]}"
    pim-compare --policy="$policy" "${options[@]}" --region="${name//-/_}" \
        "${arguments[@]/#/--arg=}" --json="$name.$policy.json" -- \
        "${host_flags[@]}" "${extra[@]}" "$kernels/$name.c" harness.o -lm >"$name.$policy.log" 2>&1 ||
        echo "$name, --policy=$policy: $(cat "$name.$policy.log")" >&2
}

mark() {
    case ${flags[$1]} in
    *-ffast-math*) echo '*' ;;
    *-ffp-contract=off*) echo + ;;
    esac
}

# figures KERNEL: one line of fields for print_table.
figures() {
    jq -rs --arg name "$1$(mark "$1")" '
        def ran: .identical and .offloaded.exit_status == 0;
        def gains: .speedup, .energy_gain,
            100 * .offloaded.bandwidth_gb_per_s / .offloaded.peak_gb_per_s;
        [$name, .[0].baseline.time_ns / 1e6, .[0].offloaded.time_ns / 1e6, (.[] | gains),
         (if all(ran) then "yes" else "NO" end),
         (.[0].offloaded | if .pim.instructions > 0 then .limited_by else "not offloaded" end)]
        | @tsv' "$1.auto.json" "$1.primo.json"
}

print_table() {
    awk -F '\t' '
        function means(name, of) {
            printf "  %-35s %8.2f %6.2f %5s  %8.2f %6.2f\n", name, of[4], of[5], "", of[7], of[8]
        }
        BEGIN {
            printf "  %-26s %-30s  %s\n", "", "--------- default policy -----", "--- --policy=primo ---"
            printf "  %-17s %8s %8s %8s %6s %5s  %8s %6s %5s  %-4s  %s\n", "kernel", "host ms", "ms",
                "speed-up", "energy", "peak", "speed-up", "energy", "peak", "same", "limited by"
        }
        {
            gsub(/_/, " ", $11)
            printf "  %-17s %8.3f %8.3f %8.2f %6.2f %4.0f%%  %8.2f %6.2f %4.0f%%  %-4s  %s\n",
                $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11
            for (i = 4; i <= 8; i++) {
                arithmetic[i] += $i
                geometric[i] += log($i)
            }
        }
        END {
            for (i = 4; i <= 8; i++) {
                arithmetic[i] /= NR
                geometric[i] = exp(geometric[i] / NR)
            }
            means("geometric mean", geometric)
            means("arithmetic mean", arithmetic)
            print "  * Reassociated on both sides, with data whose sums are exact."
            print "  + With no fused multiply-add on either side."
        }' "$1"
}

title "Modelled gains of C kernels over gcc ${host_flags[*]}$caveat"
pim-cc --pim-profile --pim-offload=off -O2 -c "$kernels/harness.c"

# Times are modelled, so runs may share the processor.
for name in "${names[@]}"; do
    for policy in auto primo; do
        [ "$(jobs -pr | wc -l)" -lt "$(nproc)" ] || wait -n
        compare "$name" $policy &
    done
done
wait

for name in "${names[@]}"; do
    [ -f "$name.auto.json" ] && [ -f "$name.primo.json" ] || exit 1 # compare has said why
    figures "$name"
done >rows
print_table rows
! grep -qw NO rows
