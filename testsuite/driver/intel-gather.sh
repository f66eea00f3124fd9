#!/bin/bash
# clang's gathers and scatters assemble under -masm=intel.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"
need_program clang

cat >gather.c <<'END'
void move(float *restrict a, const float *restrict b, const int *restrict to, const long *from)
{
    for (int i = 0; i < 64; i++)
        a[to[i]] = b[from[i]];
}
END
for syntax in att intel; do
    PIM_CC=clang pim-cc -O3 -march=skylake-avx512 -masm=$syntax --pim-strict -c gather.c -o $syntax.o
    objdump -d $syntax.o | grep 'gather\|scatter' >$syntax.code
done
contains intel.code vgather
contains intel.code vscatter
cmp att.code intel.code
