/* Runs each of chunk-loops.c's loops at lengths, alignments and overlaps of some chunks, and
   prints a hash of what it leaves. Arrays often begin or end at an unmapped page.

       chunk-driver LANES TRIALS [SEED] */

#include "chunk-loops.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE = 4096, MOST_CHUNKS = 14, MOST_DISTANCE = 6, VALUES = 1 << 16 };

static uint64_t state;
static long lanes, room;
static int32_t *spaces[ARRAYS];

static long below(long limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (long)(state >> 33) % limit;
}

/* Half of them are within a few lanes of a whole number of chunks. */
static long some_chunks(long most)
{
    const long length = lanes * below(most) + (below(2) ? below(lanes) : below(9) - 4);
    return labs(length);
}

static int32_t *place(int array, long elements)
{
    const long spare = room - elements, choice = below(3);
    return spaces[array] + (choice == 0 ? 0 : choice == 1 ? spare : below(spare));
}

static uint64_t run_trial(const struct chunk_loop *loop)
{
    const long n = 1 + some_chunks(below(3) ? MOST_CHUNKS : 4) / loop->reach;
    const long elements = n * loop->reach;
    int32_t *arrays[ARRAYS];
    for (int i = 0; i < ARRAYS; i++)
        arrays[i] = place(i, elements);
    if (below(2)) {
        const long distance = below(2) ? some_chunks(MOST_DISTANCE) : below(2) * (n - below(n) / 8);
        const long first = below(2);
        arrays[first] = spaces[0] + below(lanes);
        arrays[!first] = arrays[first] + distance;
    }
    for (int i = 0; i < ARRAYS; i++)
        for (long j = 0; j < elements; j++)
            arrays[i][j] = (int32_t)(i < 2           ? below(VALUES) + 1
                                     : loop->indexes ? below(j + 1)
                                                     : below(40) - 8);

    uint64_t hash = loop->run(n, arrays[0], arrays[1], arrays[2]);
    for (int i = 0; i < ARRAYS; i++)
        for (long j = 0; j < elements; j++)
            hash = (hash ^ (uint32_t)arrays[i][j]) * 0x100000001b3U;
    return hash;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return EXIT_FAILURE;
    lanes = strtol(argv[1], NULL, 10);
    state = argc > 3 ? strtoul(argv[3], NULL, 10) : 0;
    room = (2 * (MOST_CHUNKS + 2) * lanes / PAGE + 1) * PAGE;
    for (int i = 0; i < ARRAYS; i++) {
        const size_t bytes = (size_t)room * sizeof(int32_t);
        char *pages =
            mmap(NULL, bytes + 2 * (size_t)PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED || mprotect(pages + PAGE, bytes, PROT_READ | PROT_WRITE))
            return EXIT_FAILURE;
        spaces[i] = (void *)(pages + PAGE);
    }
    for (const struct chunk_loop *loop = chunk_loops; loop->name; loop++)
        for (long trial = strtol(argv[2], NULL, 10); trial > 0; trial--)
            printf("%s %ld %016" PRIx64 "\n", loop->name, trial, run_trial(loop));
    return EXIT_SUCCESS;
}
