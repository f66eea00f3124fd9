#!/bin/bash
# Nests that run row by row: floating point, and what the switches and the host's part are.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"

# The sums are of whole numbers, and no result is fed back.
cat >sums.c <<'END'
long product_f64(double *a, double *b, double *c, long n, long k) { static double y[3]; for (long i = 0; i < k; i++) { double s = 0; for (long j = 0; j < n; j++) s += a[i * n + j] * b[j]; y[i] = s; } return y[0] + 3 * y[1] + 5 * y[2]; }
long residual_f32(float *a, float *b, float *c, long n, long k) { static float y[3]; for (long i = 0; i < k && n; i++) { float s = c[i]; for (long j = i; j < n; j++) s -= a[i * n + j] * b[j]; y[i] = s * c[i]; } return y[0] + 3 * y[1] + 5 * y[2]; }
long shifted_f64(double *a, double *b, double *c, long n, long k) { for (long i = 0; i < k; i++) { double m = -9; for (long j = 0; j < n; j++) m = b[i * n + j] > m ? b[i * n + j] : m; for (long j = 0; j < n; j++) a[i * n + j] = b[i * n + j] - m; } return 0; }
END
all_by_rows() {
    equal "$(grep -c "row by row" remarks)" "$1"
}
plain="gcc -O2 -fno-tree-vectorize"
compiled sums.c "$plain" --reassociate --vector-size=256
all_by_rows 3
! has_cpu fma || compiled sums.c "$plain -mfma" --reassociate

exits 0 pim-opt --offload=always --remarks compiled.s
lacks err "row by row"
exits 0 pim-opt --offload=always --remarks --reassociate --hoist=off compiled.s
lacks err "row by row"

cat >product.c <<'END'
enum { N = 100 };
static long a[N][N], x[N], y[N];
__attribute__((noipa)) void product(long n, long *y, const long *a, const long *x)
{
    for (long i = 0; i < n; i++) {
        long s = 0;
        for (long j = 0; j < n; j++)
            s += a[i * n + j] * x[j];
        y[i] = s;
    }
}
int main(void) { product(N, y, *a, x); }
END
# elements_read OPTION...
elements_read() {
    pim-cc -O2 --pim-offload=always "$@" product.c -o product
    pim-sim --json=report.json ./product 2>err
    json report.json '.pim.bytes_read / 8'
}
equal "$(elements_read)" $((100 * 100 + 100))
equal "$(elements_read --pim-reuse=off)" $((2 * 100 * 100))
