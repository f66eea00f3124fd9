#!/bin/bash
# Does the host model, told about this processor, predict how long loops take on it?
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

compile() {
    gcc -O3 -march=native -D_GNU_SOURCE "$@"
}

title "The host model against this processor"
if ! grep -qw avx /proc/cpuinfo || [ ! -d /sys/devices/system/cpu/cpu0/cache/index3 ]; then
    echo "skipped: the survey needs AVX, and three cache levels in sysfs"
    exit
fi

sources=$bench_dir/host
compile -c "$sources/harness.c" "$sources/main.c"
compile "$sources/survey.c" harness.o -lm -o survey
compile -S "$sources/loops.c"
compile main.o harness.o loops.s -lm -o native
pim-as --profile loops.s -o loops.o
pim-ld main.o harness.o loops.o -lm -o probed

# A busy neighbour can spoil one survey, so each key takes its median of three.
for _ in 1 2 3; do ./survey; done | sort -k1,1 -k3,3n | awk 'NR % 3 == 2' >surveyed
cat "$sources/no-cube.machine" surveyed >this.machine
sed 's/^host\.//; s/ = /=/' surveyed | paste -sd' ' | fold -sw 100

./native | while read -r loop kind; do
    measured=$(./native "$loop" 15)
    simulate --machine=this.machine --region=measured ./probed "$loop" 1 >/dev/null
    echo "$loop $kind $measured $(jq -e .time_ns report.json)"
done >results

awk '
BEGIN { printf "  %-20s %-14s %12s %12s %7s\n", "loop", "kind", "measured ms", "modelled ms", "ratio" }
{
    printf "  %-20s %-14s %12.3f %12.3f %7.2f\n", $1, $2, $3 / 1e6, $4 / 1e6, $4 / $3
    sum += $4 > $3 ? log($4 / $3) : log($3 / $4)
}
END {
    error = 100 * (exp(sum / NR) - 1)
    printf "Geometric mean error: %.0f%% (target: under 35%%, %s)\n", error, error < 35 ? "met" : "MISSED"
}' results
