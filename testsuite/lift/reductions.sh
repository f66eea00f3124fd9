#!/bin/bash
# Reductions in registers and in memory: integers always, floating point under --reassociate.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"

cat >integers.c <<'END'
long sum_i32(int *a, int *b, int *c, long n) { long s = 5; for (long i = 0; i < n; i++) s += b[i]; return s; }
long both_bits(unsigned *a, unsigned *b, int *c, long n) { unsigned x = 1, m = 9; for (long i = 0; i < n; i++) { x ^= a[i]; m = b[i] > m ? b[i] : m; } return x * 3L + m; }
long memory_i64(long *a, long *b, long *c, long n) { for (long i = 0; i < n; i++) *a += b[i] * c[i]; return 0; }
long count_i32(int *a, int *b, int *c, long n, int k) { for (long i = 0; i < n; i++) if (b[i] > k) *a += 1; return 0; }
long latest_i64(long *a, long *b, long *c, long n) { for (long i = 0; i < n; i++) if (b[i] == 2) *a = i; return 0; }

/* What the input never touches need not be there. */
int *volatile nowhere;
long no_count_i32(int *a, int *b, int *c, long n) { int *p = nowhere; for (long i = 0; i < n; i++) if (b[i] > 50) *p += 1; return 0; }
long no_latest_i32(int *a, int *b, int *c, long n) { int *p = nowhere; for (long i = 0; i < n; i++) if (b[i] > 50) *p = i; return 0; }
END
scalar integers.c
compiled integers.c "gcc -O2" --policy=primo --vector-size=primo

# What it never changes need not be writable.
cat >largest.c <<'END'
static const int roof = 100;
int *volatile read_only = (int *)&roof;
long largest_i32(int *a, int *b, int *c, long n) { for (long i = 0; i < n; i++) if (b[i] > *a) *a = b[i]; return 0; }
long no_larger_i32(int *a, int *b, int *c, long n) { int *p = read_only; for (long i = 0; i < n; i++) if (b[i] > *p) *p = b[i]; return 0; }
END
compiled largest.c "gcc -O2"

cat >floats.c <<'END'
long dot_f64(double *a, double *b, double *c, long n) { double s = 1; for (long i = 0; i < n; i++) s -= b[i] * c[i]; return s; }
long some_f32(float *a, float *b, float *c, long n) { for (long i = 0; i < n; i++) if (b[i] > 2) *a += c[i]; return 0; }
long least_f32(float *a, float *b, float *c, long n) { float m = 4; for (long i = n; i > 0; i--) m = b[i] < m ? b[i] : m; return m; }
END
scalar floats.c --reassociate
contains remarks "with a reassociated reduction"
compiled floats.c "gcc -O3 -ffast-math" --reassociate
exits 0 pim-opt --offload=always compiled.s
lacks out PIM_

# The last iteration, which the host runs, loads the total that the others have stored.
cat >last.c <<'END'
__attribute__((noipa)) void add_up(long *total, long *b, long n, long k) { for (long i = 0; i < n; i++) *total += b[i] * k; }
long host_own_end_i64(long *a, long *b, long *c, long n, long k) { if (n) add_up(&b[n - 1], b, n, k); return 0; }
__attribute__((noipa)) void gather(long *total, long *b, long *c, long n, long k) { for (long i = 0; i < n; i++) *total += b[c[i]] * k; }
long host_gathered_i64(long *a, long *b, long *c, long n, long k) {
    static long indices[400];
    for (long i = 0; i < n; i++) indices[i] = i;
    if (n) gather(&b[n - 1], b, indices, n, k);
    return 0;
}
END
compiled last.c "gcc -O2"
compiled last.c "gcc -O2" --policy=primo
