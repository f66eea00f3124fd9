#!/bin/bash
# Outer loops are widened around their inner loops, without reordering any sum.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"

cat >loops.c <<'END'
long columns_f32(float *a, float *b, float *c, long n, long k) {
    for (long j = 0; j < n; j++) { a[j] = 0; for (long i = 0; i < k + 2; i++) a[j] += b[i * n + j] * c[i]; }
    return 0;
}
long recurrence_f64(double *a, double *b, double *c, long n, long k) {
    for (long j = 0; j < n; j++) { double y = c[j]; for (long i = 0; i < k; i++) a[i * n + j] = y = y / 3 + b[i * n + j]; }
    return 0;
}
long feeds_next_f64(double *a, double *b, double *c, long n, long k) {
    for (long j = 0; j < n; j++) { double y = c[j]; for (long i = 0; i < k; i++) y = y / 3 + b[i * n + j]; a[j + 1] = y; }
    return 0;
}
long two_passes_f32(float *a, float *b, float *c, long n, long k) {
    for (long j = 0; j < n; j++) {
        float sum = 0;
        for (long i = 0; i < k; i++) sum += b[i * n + j];
        for (long i = 0; i < k; i++) a[i * n + j] = b[i * n + j] - sum / 4;
    }
    return 0;
}
END
scalar loops.c
contains remarks "around its inner loop"
contains remarks "around its 2 inner loops"
