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

# The first store changes what the later addresses are made from, which would else fault.
cat >stale.c <<'END'
#include <limits.h>
#include <sys/mman.h>
#define LOOP(name, body) \
    __attribute__((noipa)) static void name(int *a, int *b, int *c, long n, int k) { for (long i = 0; i < n; i++) body; }
LOOP(divides, a[b[i] / c[i]] = 1)
LOOP(overflows, a[b[i] / k] = ~i - 1)
LOOP(masks, if (c[i]) a[b[i]] = 0)
long host_divisor_bits(int *a, int *b, int *c, long n) {
    for (long i = 0; i < n; i++) b[i] = i + 1, c[i] = i == 0;
    divides(c, b, c, n, 0);
    return 0;
}
long host_dividend_bits(int *a, int *b, int *c, long n) {
    for (long i = 0; i < n; i++) b[i] = i ? INT_MIN : -1;
    overflows(b, b, c, n, -1);
    return 0;
}
long host_mask_bits(int *a, int *b, int *c, long n) {
    int *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int flags[32] = {1, 1};
    mprotect(pages + 1024, 4096, PROT_NONE);
    pages[1023] = 1;
    masks(flags, pages + 1023, flags, 32, 0);
    return flags[1];
}
END
compiled stale.c "gcc -O2"
