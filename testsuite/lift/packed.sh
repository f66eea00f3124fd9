#!/bin/bash
# Packed and unrolled loops, as compilers write them, are rolled back up.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"

need_program clang
cat >loops.c <<'END'
long add_f32(float *a, float *b, float *c, long n) { for (long i = 0; i < n; i++) a[i] = b[i] + c[i]; return 0; }
long fused_f64(double *a, double *b, double *c, int n, int k) { for (int i = 0; i < n; i++) a[i] += k * b[i]; return 0; }
long down_i32(int *a, int *b, int *c, long n) { for (long i = n - 1; i >= 0; i--) a[i] = b[i] - c[i]; return 0; }
long store_i32(int *a, int *b, int *c, long n) { for (long i = 0; i < n; i++) if (b[i] > 0) a[i] = c[i]; return 0; }
long sum_i32(int *a, int *b, int *c, long n) { int s = 5; for (long i = 0; i < n; i++) s += b[i]; return s; }
long filtered_i32(int *a, int *b, int *c, long n) { long s = 0; for (long i = 0; i < n; i++) if (a[i] > 2) s += (long)b[i] * c[i]; return s; }
END

rolled() {
    compiled loops.c "$@"
    for name in add_f32 fused_f64 down_i32 sum_i32; do
        grep -q "in $name offloaded.*rolled up" remarks || fail "$name is not rolled up: $(cat remarks)"
    done
}

rolled "gcc -O3 -masm=intel"
rolled "gcc -O2 -fno-tree-vectorize -funroll-loops"
rolled "clang -O3"
need_cpu avx2
rolled "gcc -O3 -march=x86-64-v3" --vector-size=64
rolled "clang -O3 -march=x86-64-v3 -masm=intel"
need_cpu avx512dq
rolled "gcc -O3 -march=x86-64-v4 -mprefer-vector-width=512 -masm=intel"
grep -q "in filtered_i32 offloaded.*rolled up" remarks || fail "$(cat remarks)"
rolled "clang -O3 -march=x86-64-v4 -mprefer-vector-width=512" --policy=primo --vector-size=primo
