/* The sum's inputs, and the check of its result. */

#include "sum.h"

#include <string.h>

_Alignas(4096) uint32_t a[LENGTH], b[LENGTH], c[LENGTH];

static void reset(void)
{
    memset(a, 0, sizeof a);
    for (uint32_t i = 0; i < LENGTH; i++) {
        b[i] = 3 * i;
        c[i] = i + 1;
    }
}

static bool is_right(void)
{
    for (uint32_t i = 0; i < LENGTH; i++)
        if (a[i] != 4 * i + 1)
            return false;
    return true;
}

bool race_sums(const struct runner *runners, size_t count)
{
    return run_race(&(struct race){runners, count, reset, is_right});
}
