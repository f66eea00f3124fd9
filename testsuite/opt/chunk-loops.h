/* The loops of chunks.sh. Each works on N elements of up to three arrays. */

#include <stdbool.h>
#include <stdint.h>

enum { ARRAYS = 3, MOST_REACH = 4 };

struct chunk_loop {
    const char *name;
    uint64_t (*run)(long n, int32_t *a, int32_t *b, int32_t *c);
    long reach;   /* it touches no more than N times this many elements of each array */
    bool indexes; /* C holds indices, and so must not be stored to */
};

extern const struct chunk_loop chunk_loops[];
