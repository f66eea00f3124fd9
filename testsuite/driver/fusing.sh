#!/bin/bash
# pim-cc warns where its flags could change what gcc fuses, and only there.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

export PIM_CC=gcc
cat >product.c <<'END'
void product(int n, double (*restrict c)[n], double (*restrict a)[n], double (*restrict b)[n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}
END
exits 0 pim-cc -O3 -march=skylake-avx512 -Werror -S product.c
contains err "product.c: warning: gcc may fuse other multiplications in product"
equal "$(wc -l <err)" 1
for remedy in -ffp-contract=off --pim-strict --pim-reassociate -w; do
    exits 0 pim-cc -O3 -march=skylake-avx512 $remedy -S product.c
    equal "$(cat err)" ""
done
