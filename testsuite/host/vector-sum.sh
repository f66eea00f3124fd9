#!/bin/bash
# On the default machine, one core's sum of large arrays moves 10 to 30 GB/s,
# whether or not the arrays share their banks, and at any vector width.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

bytes=$((16 << 20))
cat >sum.c <<'EOF'
enum { LENGTH = BYTES / sizeof(int), SPACING = LENGTH + GAP / sizeof(int) };
_Alignas(4096) int arrays[3][SPACING];

int main(void)
{
    for (long i = 0; i < LENGTH; i++)
        arrays[0][i] = arrays[1][i] + arrays[2][i];
    return arrays[0][LENGTH - 1];
}
EOF

# moves GAP FLAG...
moves() {
    gcc -O3 -DBYTES=$bytes -DGAP="$1" "${@:2}" -S sum.c
    pim-as --profile sum.s -o sum.o
    pim-ld sum.o -o sum
    exits 0 pim-sim --json=report.json ./sum
    rate=$(json report.json "3 * $bytes / .time_ns | floor")
    ((rate >= 10 && rate < 30)) || fail "with a gap of $* the sum moves $rate GB/s"
}

moves 0 -msse2
need_cpu avx512f
moves 0 -mavx512f -mprefer-vector-width=512
moves 12352 -mavx512f -mprefer-vector-width=512
