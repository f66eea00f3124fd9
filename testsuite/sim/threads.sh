#!/bin/bash
# Each thread has its own registers, even on the smallest stack, and all are counted.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

make_kernels
compile main <<'EOF'
#include "kernels.h"
#include <limits.h>
#include <pthread.h>
static void *work(void *id)
{
    for (int i = 0; i < 10000; i++)
        assert(hold((long)id + i, 0) == 2 * ((long)id + i));
    return NULL;
}
int main(void)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    assert(pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN) == 0);
    for (int round = 0; round < 2; round++) {
        pthread_t threads[4];
        for (long i = 0; i < 4; i++)
            assert(pthread_create(&threads[i], &small, work, (void *)(i << 20)) == 0);
        for (int i = 0; i < 4; i++)
            pthread_join(threads[i], NULL);
    }
}
EOF
pim-ld main.o kernels.o -o prog
./prog
equal "$(counts '[.pim.instructions, .pim.bytes_read]' ./prog)" "[400000,$((80000 * 256))]"
