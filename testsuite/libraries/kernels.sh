#!/bin/bash
# Kernels written with <pim/rvu.h> agree with plain C, however they are compiled.
# shellcheck source=testsuite/libraries/lib.sh
. "$(dirname "$0")/lib.sh"

manual_example >kernels.c
cat >>kernels.c <<'END'
/* Its register must not be the caller's. */
static inline __attribute__((always_inline)) long long sum(const long long *p, long n)
{
    enum { T = PIM_NEW_REGISTER };
    rvu_load64(512, T, p, n);
    rvu_vhadd64(512, T, T);
    return (long long)rvu_extract_gpr64(512, T, 0);
}

static long long offset_by_sums(long long *p)
{
    enum { BIG, X };
    long long total = 0;
    rvu_broadcast_immediate64(8, BIG, 0x123456789abcdef0);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        rvu_broadcast_gpr64(8, X, sum(p, 10 * i));
        rvu_vsub64(8, X, X, BIG);
        total ^= (long long)rvu_extract_gpr_at64(8, X, i);
    }
    return total;
}

static void clear_negatives(int *a, long n)
{
    rvu_broadcast_immediate32(256, 0, 0);
    for (; n > 0; n -= 64, a += 64) {
        rvu_load32(256, 1, a, n);
        rvu_vcmplt32(256, 1, 1, 0);
        rvu_store32_masked(256, a, 0, 1, n);
    }
}

/* The compiler must neither drop the first store nor reuse its value. */
static double doubled(double x)
{
    double local[2] = {x, x + 1};
    rvu_load64(16, 0, local);
    rvu_vfadd64(16, 0, 0, 0);
    rvu_store64(16, local, 0);
    rvu_fence();
    return local[0] + rvu_extract_xmm64(16, 0, 1);
}

int main(void)
{
    enum { N = 2500 };
    static float x[N + 1], y[N + 1];
    static int a[N + 1];
    static long long b[N + 1];
    for (int i = 0; i <= N; i++)
        b[i] = a[i] = i % 7 - 3, x[i] = (float)i, y[i] = 1;
    saxpy(y, x, 3, N);
    clear_negatives(a, N);
    for (int i = 0; i <= N; i++)
        if (y[i] != (i < N ? 3 * x[i] + 1 : 1) || a[i] != (i < N && b[i] < 0 ? 0 : b[i]))
            return 1;
    long long total = 0, part = 0;
    for (int i = 0; i < 40; part += b[i++])
        if (i % 10 == 0)
            total ^= part - 0x123456789abcdef0;
    return offset_by_sums(b) != total ? 2 : doubled(2) != 10 ? 3 : 0;
}
END
while read -r compiler flags; do
    command -v "$compiler" >/dev/null || continue
    # shellcheck disable=SC2086
    PIM_CC=$compiler pim-cc $flags -pedantic -Wall -Wextra -Wshadow -Werror kernels.c -o kernels
    exits 0 ./kernels
done <<'END'
gcc -O0 -std=c99
gcc -O2 -masm=intel -funroll-loops
g++ -O2
clang -O2
clang -O0 -xc++
END
