#!/bin/bash
# Strided access, gathers and scatters, which keep the order of stores to one element.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"

cat >loops.c <<'END'
long every_third_f64(double *a, double *b, double *c, long n) { for (long i = 0; i < n; i++) a[2 * i] = b[3 * i] + 1; return 0; }
long stride_i32(int *a, int *b, int *c, long n, long k) { for (long i = 0; i < n; i++) a[i * k] = b[(n - i) * k] + c[i * (k - 3)]; return 0; }
long reverse_f32(float *a, float *b, float *c, long n) { for (long i = 0; i < n; i++) a[i] = b[n - i]; return 0; }
long gather_i32(int *a, int *b, int *c, long n) { for (long i = 0; i < n; i++) a[i] = c[b[i]]; return 0; }
long scatter_i64(long *a, long *b, long *c, long n) { for (long i = 0; i < n; i++) a[b[i]] = c[i]; return 0; }
long scatter_down_i32(int *a, int *b, int *c, long n) { while (n--) a[b[n]] = c[n]; return 0; }
END
scalar loops.c
contains remarks "strided or indexed"
