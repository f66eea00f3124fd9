#!/bin/bash
# Unit-stride loops: invariants, both directions, in place or overlapping, any trip count.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"

cat >loops.c <<'END'
long add_f32(float *a, float *b, float *c, long n) { for (long i = 0; i < n; i++) a[i] = b[i] + c[i]; return 0; }
long scale_f64(double *a, double *b, double *c, int n, int k) { for (int i = 0; i < n; i++) a[i] += k * b[i]; return 0; }
long down_i32(int *a, int *b, int *c, long n) { for (long i = n - 1; i >= 0; i--) a[i] = b[i] - c[i]; return 0; }
long stencil_i64(long *a, long *b, long *c, long n) { for (long i = 1; i <= n; i++) a[i] = b[i - 1] + b[i] * b[i + 1]; return 0; }
long pointers_i32(int *a, int *b, int *c, long n) { int *p = a; while (n--) *p++ = *b++ ^ 5; return p - a; }
long invariant_i32(int *a, int *b, int *c, long n) { for (long i = 0; i < n; i++) a[i] += b[i] + *c; return 0; }
long unsigned_i32(int *a, int *b, int *c, unsigned n, unsigned k) { for (unsigned i = 0; i < n; i++) a[i + k] = b[i] + i; return 0; }
long last_i64(long *a, long *b, long *c, long n) { long x = 7; for (long i = 0; i < n; i++) a[i] = x = b[i] * 3; return x; }
END
scalar loops.c
compiled loops.c "gcc -Os" --vector-size=32
compiled loops.c "gcc -O0" --set=vpu.registers=4
