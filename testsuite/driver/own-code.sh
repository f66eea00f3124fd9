#!/bin/bash
# Only a function that gains by it is compiled more plainly, and none if strict.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

cat >three.c <<'END'
void smooth(double *restrict a, const double *restrict b, long n)
{
    for (long i = 1; i < n; i++)
        a[i] = b[i - 1] + b[i] + b[i + 1];
}
void copy(int *restrict a, const int *restrict b, long n)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i];
}
void bytes(char *restrict a, const char *restrict b, long n)
{
    for (long i = 0; i < n; i++)
        a[i] += b[i];
}
END
check() {
    "$PIM_CC" -O3 -S three.c -o stock.s
    exits 0 pim-cc -O3 --pim-offload=always --pim-remarks -S three.c
    contains err "was compiled more plainly"
    lacks err "bytes was compiled"
    pim-cc -O3 --pim-offload=always -S three.c
    body smooth three.s >lifted
    contains lifted PIM_
    equal "$(body bytes three.s)" "$(body bytes stock.s)"

    pim-cc -O3 --pim-offload=always --pim-strict -save-temps -c three.c
    equal "$(body smooth three.s; body copy three.s)" "$(body smooth stock.s; body copy stock.s)"
}
under_each_compiler check
