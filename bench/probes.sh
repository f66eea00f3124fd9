#!/bin/bash
# How fast does probed host code run, directly and through the model?
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

cat >kernels.c <<'EOF'
#include <stddef.h>
#include <stdint.h>

#define PASTE(prefix, name) prefix##name
#define NAMED(prefix, name) PASTE(prefix, name)

#ifdef VECTOR
void NAMED(PREFIX, sum)(uint32_t *restrict a, const uint32_t *b, const uint32_t *c, size_t n)
{
    for (size_t i = 0; i < n; i++)
        a[i] = b[i] + c[i];
}
#else
void NAMED(PREFIX, product)(int n, double a[n][n], double b[n][n], double c[n][n])
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                a[i][j] += b[i][k] * c[k][j];
}

/* Short blocks, calls and unpredictable branches. */
void NAMED(PREFIX, sort)(int *first, int *last)
{
    if (first >= last)
        return;
    int *low = first, *high = last;
    for (const int pivot = first[(last - first) / 2]; low <= high;) {
        while (*low < pivot)
            low++;
        while (*high > pivot)
            high--;
        if (low <= high) {
            const int held = *low;
            *low++ = *high;
            *high-- = held;
        }
    }
    NAMED(PREFIX, sort)(first, high);
    NAMED(PREFIX, sort)(low, last);
}
#endif
EOF

cat >main.c <<'EOF'
#include "sum.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ORDER = 200, KEYS = 300000 };
static double x[ORDER][ORDER], y[ORDER][ORDER], z[ORDER][ORDER];
static int keys[KEYS];

void native_sum(uint32_t *, const uint32_t *, const uint32_t *, size_t);
__typeof__(native_sum) probed_sum;
void probed_product(int n, double[n][n], double[n][n], double[n][n]);
void probed_sort(int *first, int *last);

static void run_native(void)
{
    native_sum(a, b, c, LENGTH);
}

static void run_probed(void)
{
    probed_sum(a, b, c, LENGTH);
}

static bool multiply(void)
{
    for (int i = 0; i < ORDER * ORDER; i++)
        y[i / ORDER][i % ORDER] = 2, z[i / ORDER][i % ORDER] = i % ORDER;
    probed_product(ORDER, x, y, z);
    return x[ORDER - 1][7] == 2 * 7 * ORDER;
}

static bool sort(void)
{
    for (int i = 0; i < KEYS; i++)
        keys[i] = rand();
    probed_sort(keys, keys + KEYS - 1);
    for (int i = 1; i < KEYS; i++)
        if (keys[i - 1] > keys[i])
            return false;
    return true;
}

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "sum") == 0) {
        const struct runner runners[] = {{"native loop", run_native},
                                         {"probed loop", run_probed, argc > 2 ? 20 : 0}};
        return !race_sums(runners, 2);
    }
    const clock_t start = clock();
    const bool ok = strcmp(argv[1], "sort") == 0 ? sort() : multiply();
    printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    return !ok;
}
EOF

widest=(-O3 -march=native -mprefer-vector-width=512 -DVECTOR)
gcc "${widest[@]}" -DPREFIX=native_ -c kernels.c -o native.o
gcc "${widest[@]}" -DPREFIX=probed_ -S kernels.c -o - | pim-as --profile -o vector.o
gcc -O2 -fno-tree-vectorize -DPREFIX=probed_ -S kernels.c -o - | pim-as --profile -o scalar.o
gcc -O2 -I"$bench_dir" -c main.c "$bench_dir"/{race,sum}.c
pim-ld main.o race.o sum.o native.o vector.o scalar.o -o probes

title "Probed host code"
echo "Scalar code under pim-sim, best of 5 (target: 100 million instructions a second):"
for kernel in product sort; do
    for _ in 1 2 3 4 5; do simulate ./probes $kernel; done >seconds
    printf '  %-8s %4.0f million instructions a second\n' $kernel \
        "$(jq ".host.instructions / $(sort -n seconds | sed -n 1p) / 1e6" report.json)"
done
echo "The sum of two 16 MiB arrays in the host's widest vectors, run directly:"
./probes sum
echo "Under pim-sim:"
simulate ./probes sum timed
