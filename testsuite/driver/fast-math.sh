#!/bin/bash
# A floating-point sum is reordered only with leave, and the last flag decides.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

cat >sum.c <<'END'
float sum(const float *a, long n)
{
    float total = 0;
    for (long i = 0; i < n; i++)
        total += a[i];
    return total;
}
END

# compiled contains|lacks OPTION...
compiled() {
    pim-cc "${lifting[@]}" "${@:2}" -S sum.c
    "$1" sum.s PIM_
}

check() {
    compiled lacks
    compiled contains -ffast-math
    compiled contains -Ofast
    compiled contains --pim-reassociate
    compiled lacks -ffast-math -fno-fast-math
}
under_each_compiler check
