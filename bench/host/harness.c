/* Clocks, memory and random orders for the host benchmarks. */

#include "harness.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { HUGE_PAGE = 2 * MIB };

double now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

void *allocate(size_t bytes)
{
    bytes = (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    void *memory = aligned_alloc(HUGE_PAGE, bytes);
    if (!memory)
        err(1, "cannot allocate %zu bytes", bytes);
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memset(memory, 0, bytes);
}

uint32_t *shuffled(size_t count)
{
    uint32_t *order = allocate(count * sizeof *order);
    unsigned seed = 1;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = (uint32_t)rand_r(&seed) % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

void *link_lines(void *memory, size_t bytes)
{
    char(*lines)[LINE] = memory;
    const size_t count = bytes / LINE;
    uint32_t *order = shuffled(count);
    for (size_t i = 0; i < count; i++)
        *(void **)lines[order[i]] = lines[order[(i + 1) % count]];
    free(order);
    return memory;
}
