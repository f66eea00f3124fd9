#!/bin/bash
# The report says how the time of threads was counted.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

make_kernels
compile main <<'END'
#include "kernels.h"
#include <pthread.h>
static void *work(void *data)
{
    for (int i = 0; i < 100; i++)
        add(data, data, data);
    return NULL;
}
int main(int argc, char **argv)
{
    static int data[8][64];
    pthread_t threads[8];
    const int count = atoi(argv[1]);
    for (int i = 0; i < count; i++)
        assert(pthread_create(&threads[i], NULL, work, data[i]) == 0);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}
END
pim-ld main.o kernels.o -o prog
equal "$(counts .threads ./prog 1)" 1
lacks err threads
equal "$(counts '[.threads, .pim.instructions]' ./prog 3)" '[3,1200]'
contains err '3 threads ran. Their times were added'
