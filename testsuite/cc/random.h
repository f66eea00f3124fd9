/* What a generated program and the harness that runs it agree on. */

#ifndef TESTSUITE_CC_RANDOM_H
#define TESTSUITE_CC_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum type { INT32, UINT32, INT64, UINT64, FLOAT, DOUBLE, TYPES };

/* Which element iteration i uses, before a small constant is added. Of an inner loop's k: */
enum walk {
    FORWARD,  /* i */
    BACKWARD, /* n - 1 - i */
    DOUBLED,  /* 2 * i */
    STRIDED,  /* i * stride */
    INDEXED,  /* index[i] */
    GUARDED,  /* i, and only while i < m */
    COLUMNS,  /* k * pitch + i, where pitch is a little more than n */
    ROWS      /* i * (rows + MOST_OFFSET) + k */
};

/* All but the last array have one type, and may overlap unless they are restrict. */
enum { ARRAYS = 4, MOST_OFFSET = 3 };

struct arguments {
    void *arrays[ARRAYS];
    void *scalar; /* it may be an element of the first array */
    const int32_t *index;
    long n, m, rows, pitch, stride;
    int32_t seed;
};

struct program {
    uint64_t (*run)(const struct arguments *arguments);
    unsigned seed;
    bool may_overlap;
    struct layout {
        enum type type;
        enum walk walk;
        int most_offset;
    } layouts[ARRAYS];
};

extern const struct program programs[]; /* ending with a NULL function */

static inline uint32_t next_random(uint64_t *state, uint32_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % limit;
}

/* A NaN's payload is not promised, so all NaNs count as one. */
static inline uint64_t mix_float(uint64_t hash, double value)
{
    union {
        double value;
        uint64_t bits;
    } both = {value};
    return (hash ^ hash >> 29 ^ (value != value ? 1 : both.bits)) * 0x100000001b3U;
}

static inline uint64_t mix_integer(uint64_t hash, uint64_t value)
{
    return (hash ^ hash >> 29 ^ value) * 0x100000001b3U;
}

#endif
