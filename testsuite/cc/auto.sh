#!/bin/bash
# By default, short and cache-resident loops stay on the host, and large ones go.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
need_program clang

cat >loops.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#define KERNEL __attribute__((noinline)) void
KERNEL flat(long n, float *a, const float *b)
{
    for (long i = 0; i < n * n; i++)
        a[i] += b[i];
}
KERNEL repeated(long n, float *a, const float *b)
{
    for (int round = 0; round < 9; round++) {
        for (long i = 0; i < n; i++)
            a[i] += b[i];
        __asm__ volatile("" ::: "memory");
    }
}
KERNEL rows(long n, float *a, const float *b)
{
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i * n + j] = b[i * n + j] - b[(i - 1) * n + j];
}
KERNEL columns(long n, float *a, const float *b)
{
    for (long j = 0; j < n; j++) {
        float sum = 0;
        for (long i = 0; i < n; i++)
            sum += b[i * n + j];
        a[j] = sum;
    }
}
int main(int argc, char **argv)
{
    const long n = atol(argv[argc - 1]);
    float *a = calloc(n * n, 4), *b = calloc(n * n, 4);
    for (long i = 0; i < n * n; i += 7)
        b[i] = rand() % 100;
    flat(n, a, b), repeated(n, a, b), rows(n, a, b), columns(n, a, b);
    double sum = 0;
    for (long i = 0; i < n * n; i++)
        sum += a[i] * (i % 5);
    printf("%.0f\n", sum);
}
END

# offloads N 'FUNCTION...': the result is right, and just these ran PIM instructions.
offloads() {
    exits 0 pim-sim --functional --report=/dev/null --json=report.json ./pim "$1"
    ./native "$1" | cmp - out
    json report.json '[.functions[] | select(.pim_instructions > 0).name] - ["repeated"] | sort | join(" ")' >busy
    equal "$(cat busy)" "$2"
}

for compiler in "gcc -O2" "gcc -O3" "clang -O3"; do
    $compiler loops.c -o native
    PIM_CC=${compiler% *} pim-cc "${compiler#* }" loops.c -o pim
    offloads 3 ""
    offloads 12 ""
    offloads 2100 "columns flat rows"
done

# The bound follows the machine's cache.
pim-cc -O2 --pim-set=host.l3.kib=2048 loops.c -o pim
offloads 700 "columns flat rows"
