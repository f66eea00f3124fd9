#!/bin/bash
# The modelled gain of ordinary C kernels over the host, under our policy and the paper's,
# and at sizes that the host's caches hold.
# Usage: kernels.sh [KERNEL]... [PIM-COMPARE-OPTION]...     (doc/kernels.md has the method)
# shellcheck source=bench/kernels/lib.sh
. "$(dirname "$0")/kernels/lib.sh"

paper_mean=11.8

run() {
    local name=$1 tiny others size column=0
    sweep "$name" "${sizes[$name]}" policy=auto,primo "$name.json"
    read -r tiny others <<<"$(row_of sizes "$name")"
    [ "$tiny" ] || touch failed
    for size in $tiny ${small_sizes[$name]} $others; do
        sweep "$name" "$size" policy=auto "$name.$((++column)).json"
    done
}

mark() {
    case ${flags[$1]} in
    *-ffast-math*) echo '*' ;;
    *-ffp-contract=off*) echo + ;;
    esac
}

# figures KERNEL: one line of fields for print_gains.
figures() {
    local a b limits moved computed
    # shellcheck disable=SC2034 # the formulas use them
    IFS=, read -r a b <<<"${sizes[$1]}"
    limits=$(row_of limits "$1")
    read -r moved computed <<<"$limits"
    jq -r --arg name "$1$(mark "$1")" --argjson moved $((moved)) --argjson computed $((computed)) '
        def ran: .identical and .offloaded.exit_status == 0;
        def gains: .speedup, .energy_gain,
            100 * .offloaded.bandwidth_gb_per_s / .offloaded.peak_gb_per_s;
        def limits: {bandwidth: ($moved / .peak_gb_per_s),
            arithmetic: (.parameters |
                $computed / (.vaults * .["vpu.bytes"] * .["vpu.clock_mhz"] / 1000))};
        .points | .[0].offloaded as $run | ($run | limits | to_entries | max_by(.value)) as $limit |
        [$name, .[0].baseline.time_ns / 1e6, $run.time_ns / 1e6, (.[] | gains),
         (if all(ran) then "yes" else "NO" end),
         ($run | if .pim.instructions > 0 then .limited_by else "not offloaded" end),
         100 * $limit.value / $run.time_ns, $limit.key]
        | @tsv' "$1.json"
}

print_gains() {
    awk -F '\t' -v paper=$paper_mean '
        function means(name, of, remark) {
            printf "  %-35s %8.2f %6.2f %5s %16s  %8.2f %6.2f%s\n", name, of[4], of[5], "", "",
                of[7], of[8], remark
        }
        BEGIN {
            printf "  %-26s %-47s  %s\n", "", "---------------- default policy ---------------",
                "--- --policy=primo ---"
            printf "  %-17s %8s %8s %8s %6s %5s %16s  %8s %6s %5s  %-4s  %s\n", "kernel", "host ms",
                "ms", "speed-up", "energy", "peak", "of its own limit", "speed-up", "energy", "peak",
                "same", "limited by"
        }
        {
            gsub(/_/, " ", $11)
            printf "  %-17s %8.3f %8.3f %8.2f %6.2f %4.0f%% %4.0f%% %-10s  %8.2f %6.2f %4.0f%%  %-4s  %s\n",
                $1, $2, $3, $4, $5, $6, $12, $13, $7, $8, $9, $10, $11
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
            means("geometric mean", geometric, "")
            means("arithmetic mean", arithmetic, "  (the paper reports " paper ")")
            printf "  %-35s %8.2f %6.2f\n", "geometric mean over --policy=primo",
                geometric[4] / geometric[7], geometric[5] / geometric[8]
            print "  * Reassociated on both sides, with data whose sums are exact."
            print "  + With no fused multiply-add on either side."
        }' "$1"
}

print_small_sizes() {
    local name
    for name in "${names[@]}"; do
        jq -rs --arg name "$name" \
            '[$name, (.[].points[0] | .speedup, .offloaded.pim.instructions)] | @tsv' "$name".?.json
    done | awk -F '\t' '
        BEGIN {
            print "\nSpeed-ups at smaller sizes, under the default policy"
            printf "  %-17s %7s  %7s  %7s  %7s  %7s  %7s  %7s\n", "kernel", "tiny", "small", "in L1",
                "in L2", "in L3", "beyond", "least"
        }
        {
            printf "  %-17s", $1
            least = $2
            for (i = 2; i < NF; i += 2) {
                printf " %7.2f%s", $i, $(i + 1) ? "p" : " "
                if ($i < least)
                    least = $i
            }
            printf " %7.2f\n", least
            if (NR == 1 || least < worst) {
                worst = least
                name = $1
            }
        }
        END {
            printf "  %-71s %7.2f  (%s)\n", "least of all", worst, name
            print "  p Some of it ran in memory."
        }'
}

begin "Modelled gains of C kernels"
for_each_kernel run
for name in "${names[@]}"; do
    figures "$name"
done >rows
print_gains rows
print_small_sizes
[ ! -e different ] && ! grep -qw NO rows
