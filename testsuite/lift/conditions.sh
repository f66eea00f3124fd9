#!/bin/bash
# Compare and select, conditional loads and stores, min and max, and sqrt with its errno.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"

cat >loops.c <<'END'
#include <math.h>
long select_ps(float *a, float *b, float *c, long n) { for (long i = 0; i < n; i++) a[i] = b[i] > c[i] ? b[i] : -1; return 0; }
long store_i32(int *a, int *b, int *c, long n) { for (long i = 0; i < n; i++) if (b[i] > 0 && c[i] != 2) a[i] = c[i]; return 0; }
long min_pd(double *a, double *b, double *c, long n) { for (long i = 0; i < n; i++) a[i] = b[i] < c[i] ? b[i] : c[i]; return 0; }
long path_i32(int *a, int *b, int *c, long n) { for (long i = 0; i < n; i++) a[i] = a[i] < a[2] + b[i] ? a[i] : a[2] + b[i]; return 0; }
long divide_i64(long *a, long *b, long *c, long n) { for (long i = 0; i < n; i++) if (b[i]) a[i] = c[i] % b[i]; return 0; }
long root_f64(double *a, double *b, double *c, long n) { for (long i = 0; i < n; i++) a[i] = sqrt(b[i] * b[i] + 250 - i); return 0; }
long found_i32(int *a, int *b, int *c, long n) { long at = -1; for (long i = 0; i < n; i++) if (b[i] == 4) at = i; return at; }
END
scalar loops.c
compiled loops.c "gcc -O2" --vector-size=64
contains want "errno 33"
