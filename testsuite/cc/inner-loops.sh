#!/bin/bash
# Each pass over a widened nest's inner loop does what it is for, without spilling.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >loops.c <<'END'
#define LOOP __attribute__((noipa)) void
LOOP sums(long n, long rows, double *restrict y, const double *a, const double *x) {
    for (long j = 0; j < n; j++) {
        double sum = 0;
        for (long i = 0; i < rows; i++) sum += a[i * n + j] * x[i];
        y[j] = sum;
    }
}
LOOP stencil(long n, long rows, double *y, const double *a) {
    for (long j = 0; j < n; j++)
        for (long i = 0; i < rows; i++) y[i * n + j] = a[i * n + j] - a[(i + 2) * n + j];
}
LOOP filter(long n, long taps, double *restrict y, const double *a, const double *x) {
    for (long j = 0; j < n; j++) {
        double sum = 0;
        for (long i = 0; i < taps; i++) sum += a[i + j] * x[i];
        y[j] = sum;
    }
}
static double y[1 << 16], a[1 << 16], x[64];
int main(void) {
    sums(1024, 60, y, a, x);
    stencil(1024, 60, y, a);
    filter(20000, 16, y, a, x);
}
END

# build NAME OPTION...
build() {
    PIM_CC=gcc pim-cc -O2 -ffp-contract=off --pim-offload=always --pim-remarks "${@:2}" loops.c -o "$1" 2>remarks
    ! grep "spilled [0-9]" remarks || fail "$1 spills"
}

# measure PROGRAM FUNCTION FILTER
measure() {
    pim-sim --region="$2" --json=report.json "./$1" 2>err
    json report.json "$3 | floor"
}

build all
build batched --pim-pipeline=off --pim-reuse=off
build plain --pim-pipeline=off --pim-reuse=off --pim-unroll=1
build alone --pim-unroll=1

all=$(measure all sums .time_ns) batched=$(measure batched sums .time_ns) plain=$(measure plain sums .time_ns)
((all < batched && 3 * batched < 2 * plain)) || fail "sums took $all, $batched and $plain ns"
equal "$(measure all stencil .pim.bytes_read)" $((62 * 8192))
equal "$(measure batched stencil .pim.bytes_read)" $((120 * 8192))
all=$(measure all filter .time_ns) alone=$(measure alone filter .time_ns)
((3 * all < 2 * alone)) || fail "the filter took $all ns abreast and $alone ns alone"
