#!/bin/bash
# pim_alloc gives the vault and bank that are asked for, of the machine that is simulated.
# shellcheck source=testsuite/libraries/lib.sh
. "$(dirname "$0")/lib.sh"

cat >alloc.c <<'END'
#include <assert.h>
#include <errno.h>
#include <pim/alloc.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    const size_t vaults = argc > 1 ? atoi(argv[1]) : 32, bytes = 5000;
    const int wishes[][2] = {{3, 15},       {0, PIM_NEXT}, {0, PIM_NEXT},
                             {PIM_NEXT, 2}, {PIM_NEXT, 2}, {PIM_NEXT, PIM_NEXT}};
    for (int i = 0; i < 6; i++) {
        char *array = pim_alloc(bytes, wishes[i][0], wishes[i][1]);
        const size_t block = (size_t)array / 256;
        assert((size_t)array % 256 == 0 && array[0]++ == 0 && array[bytes - 1]++ == 0);
        printf("%zu:%zu ", block % vaults, block / vaults % 16);
        pim_free(array);
    }
    assert(!pim_alloc(1, vaults, 0) && errno == EINVAL);
    assert(!pim_alloc(-1, 0, 0) && errno == ENOMEM);
    assert(!pim_alloc(1, 0, -2) && errno == EINVAL);
    assert(!pim_alloc((size_t)1 << 60, 0, 0) && errno == ENOMEM);
    pim_free(pim_alloc(0, 0, 0));
    pim_free(NULL);
}
END
expected="3:15 0:0 0:3 0:2 1:2 2:6 "
for kind in -static -pie; do
    pim-cc -I"$top_srcdir/include" $kind alloc.c -o alloc
    equal "$(./alloc)" "$expected"
done
exits 0 pim-sim --set=vaults=4 ./alloc 4
equal "$(cat out)" "$expected"
