/* One loop for each thing that peeling and overlapping chunks must respect. */

#include "chunk-loops.h"

// NOLINTBEGIN(readability-non-const-parameter): they all have one type
#define LOOP(name) static uint64_t name(long n, int32_t *a, int32_t *b, int32_t *c)

LOOP(adds)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] ^ c[i];
    return 0;
}

LOOP(updates)
{
    for (long i = 0; i < n; i++)
        a[i] = (a[i] ^ b[i]) & ~c[i];
    return 0;
}

LOOP(falls)
{
    for (long i = n - 1; i >= 0; i--)
        a[i] = b[i] | c[i];
    return 0;
}

LOOP(stores_twice)
{
    for (long i = 0; i < n; i++) {
        const int32_t value = c[i];
        a[i] = value ^ (int32_t)i;
        b[i] = ~value;
    }
    return 0;
}

LOOP(divides)
{
    for (long i = 0; i < n; i++)
        if (c[i] > 0)
            a[i] = b[i] / c[i];
    return 0;
}

LOOP(sums_where)
{
    int64_t sum = 0;
    for (long i = 0; i < n; i++)
        if (c[i] > 20)
            sum += (int64_t)a[i] * b[i];
    return (uint64_t)sum;
}

/* Each sum has its own lanes, which a peeled chunk shifts. */
LOOP(sums_in_fours)
{
    uint32_t sums[MOST_REACH] = {0};
    (void)c;
    for (long i = 0; i < n; i++) {
        sums[0] += (uint32_t)(a[4 * i] ^ b[4 * i]);
        sums[1] += (uint32_t)(a[4 * i + 1] ^ b[4 * i + 1]);
        sums[2] += (uint32_t)(a[4 * i + 2] ^ b[4 * i + 2]);
        sums[3] += (uint32_t)(a[4 * i + 3] ^ b[4 * i + 3]);
    }
    return sums[0] +
           UINT64_C(1009) * (sums[1] + UINT64_C(1009) * (sums[2] + UINT64_C(1009) * sums[3]));
}

/* So many that only whole chunks overlap. */
LOOP(reduces_four)
{
    uint32_t sum = 0, bits = 0;
    int32_t least = INT32_MAX, most = INT32_MIN;
    (void)c;
    for (long i = 0; i < n; i++) {
        sum += (uint32_t)a[i] + 1;
        bits ^= (uint32_t)b[i];
        least = a[i] < least ? a[i] : least;
        most = b[i] > most ? b[i] : most;
    }
    return ((uint64_t)(sum ^ (uint32_t)least) << 32) + (bits ^ (uint32_t)most);
}

LOOP(finds_last)
{
    int32_t last = -1;
    for (long i = 0; i < n; i++) {
        a[i] = ~b[i];
        last = c[i] == 3 ? (int32_t)i : last;
    }
    return (uint64_t)last;
}

LOOP(meets_fixed)
{
    (void)b;
    for (long i = 0; i < n; i++)
        a[i] = c[i] ^ a[n / 3];
    return 0;
}

/* A chunk that is handed back must have neither stored nor added. */
LOOP(gathers)
{
    uint32_t sum = 0;
    for (long i = 0; i < n; i++) {
        const int32_t value = b[c[i]];
        sum += (uint32_t)value;
        a[i] ^= value;
    }
    return sum;
}

LOOP(scatters)
{
    for (long i = 0; i < n; i++)
        a[c[i]] = b[i];
    return 0;
}

LOOP(strides)
{
    for (long i = 0; i < n; i++)
        a[i] = b[3 * i] ^ c[i];
    return 0;
}

// NOLINTEND(readability-non-const-parameter)

#define ENTRY(name, ...)                                                                           \
    {                                                                                              \
#name, name, __VA_ARGS__                                                                   \
    }
const struct chunk_loop chunk_loops[] = {ENTRY(adds, 1),          ENTRY(updates, 1),
                                         ENTRY(falls, 1),         ENTRY(stores_twice, 1),
                                         ENTRY(divides, 1),       ENTRY(sums_where, 1),
                                         ENTRY(sums_in_fours, 4), ENTRY(reduces_four, 1),
                                         ENTRY(finds_last, 1),    ENTRY(meets_fixed, 1),
                                         ENTRY(gathers, 1, true), ENTRY(scatters, 1, true),
                                         ENTRY(strides, 3),       {0}};
