#!/bin/bash
# How fast does probed host code run through the models?
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

# simulate PROGRAM: leaves report.json, and its CPU time in seconds.
simulate() {
    local TIMEFORMAT='%U %S'
    { time pim-sim --json=report.json "$1" 2>report; } 2>seconds || { cat report >&2; exit 1; }
}

title "Probed host code under pim-sim"

cat >product.c <<'EOF'
enum { N = 250 };
double a[N][N], b[N][N], c[N][N];

int main(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            b[i][j] = i, c[i][j] = j;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                a[i][j] += b[i][k] * c[k][j];
    return a[2][3] != 2 * 3 * N;
}
EOF
gcc -O2 -fno-tree-vectorize -S product.c
pim-as --profile product.s -o product.o
pim-ld product.o -o product
for _ in {1..9}; do
    simulate ./product
    echo "$(jq -e .host.instructions report.json) $(<seconds)"
done >runs
awk '
{ rate = $1 / ($2 + $3) / 1e6; if (rate > best) best = rate }
END {
    printf "A scalar matrix product: %.0f million instructions a second   target 100: %s\n",
        best, (best >= 100 ? "met" : "MISSED")
}' runs

if ! grep -qw avx512f /proc/cpuinfo; then
    echo "skipped the vector sum: this processor has no AVX-512"
    exit
fi

cat >sum.h <<'EOF'
enum { LENGTH = (64 << 20) / sizeof(int) };
extern _Alignas(4096) int a[LENGTH], b[LENGTH], c[LENGTH];
void native(void), probed(void);
EOF
cat >sum.c <<'EOF'
#include "sum.h"

void NAME(void)
{
    for (long i = 0; i < LENGTH; i++)
        a[i] = b[i] + c[i];
}
EOF
cat >main.c <<'EOF'
#include "race.h"
#include "sum.h"

_Alignas(4096) int a[LENGTH], b[LENGTH], c[LENGTH];

static void reset(void)
{
    for (int i = 0; i < LENGTH; i++)
        a[i] = 0, b[i] = 3 * i, c[i] = i + 1;
}

static bool is_right(void)
{
    for (int i = 0; i < LENGTH; i++)
        if (a[i] != 4 * i + 1)
            return false;
    return true;
}

int main(void)
{
    static const struct runner runners[] = {{"native loop", native}, {"probed loop", probed, 20}};
    return !run_race(&(struct race){runners, sizeof runners / sizeof *runners, reset, is_right});
}
EOF
for name in native probed; do
    gcc -O3 -mavx512f -mprefer-vector-width=512 -DNAME=$name -S sum.c -o $name.s
done
gcc -O2 -I"$bench_dir" -c main.c "$bench_dir/race.c" native.s
pim-as --profile probed.s -o probed.o
pim-ld main.o race.o native.o probed.o -o sum

echo "The sum of two 64 MiB arrays, with AVX-512:"
simulate ./sum
