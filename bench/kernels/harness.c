/* The kernels' inputs and checksums. The runner compiles this file for the host
   alone, so both sides of a comparison start from the same caches. */

#include "harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t size_argument(int argc, char **argv, int position)
{
    if (argc <= position) {
        fprintf(stderr, "error: size %d is missing; the kernel's source names its sizes\n", argc);
        exit(EXIT_FAILURE);
    }
    char *end;
    const long size = strtol(argv[position], &end, 10);
    if (*end || size < 1 || size > INT32_MAX) {
        fprintf(stderr, "error: '%s' is not a size from 1 to %d\n", argv[position], INT32_MAX);
        exit(EXIT_FAILURE);
    }
    return (size_t)size;
}

static void *allocate(size_t count, size_t size)
{
    void *memory = count > 0 && count <= PTRDIFF_MAX / size ? malloc(count * size) : NULL;
    if (!memory) {
        fprintf(stderr, "error: no memory for %zu elements of %zu bytes\n", count, size);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *zeros(size_t count, size_t size)
{
    return memset(allocate(count, size), 0, count * size);
}

/* A linear congruential generator with Knuth's MMIX constants; its high bits are the good ones. */
static uint32_t random_bits(void)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

static int32_t random_below(size_t limit)
{
    return (int32_t)(random_bits() * (uint64_t)limit >> 32);
}

float *random_floats(size_t count)
{
    float *array = allocate(count, sizeof *array);
    for (size_t i = 0; i < count; i++)
        array[i] = (float)(random_bits() >> 8) * 0x1p-24F;
    return array;
}

double *random_doubles(size_t count)
{
    double *array = allocate(count, sizeof *array);
    for (size_t i = 0; i < count; i++)
        array[i] = random_bits() * (1 / (0x1p32 + 1)); /* no power of two: all 53 bits count */
    return array;
}

int32_t *random_integers(size_t count, size_t limit)
{
    int32_t *array = allocate(count, sizeof *array);
    for (size_t i = 0; i < count; i++)
        array[i] = random_below(limit);
    return array;
}

double *random_whole_doubles(size_t count, size_t limit)
{
    double *array = allocate(count, sizeof *array);
    for (size_t i = 0; i < count; i++)
        array[i] = random_below(limit);
    return array;
}

uint64_t *random_words(size_t count)
{
    uint64_t *array = allocate(count, sizeof *array);
    for (size_t i = 0; i < count; i++) {
        const uint64_t high = random_bits();
        array[i] = high << 32 | random_bits();
    }
    return array;
}

struct graph random_graph(size_t vertices, size_t mean_degree)
{
    size_t *first = allocate(vertices + 1, sizeof *first);
    first[0] = 0;
    for (size_t v = 0; v < vertices; v++)
        first[v + 1] = first[v] + 1 + (size_t)random_below(2 * mean_degree - 1);
    return (struct graph){vertices, first, random_integers(first[vertices], vertices)};
}

/* For a given word this permutes the sums, so no change to one word goes unseen. */
static uint64_t mix(uint64_t sum, uint64_t word)
{
    sum = (sum ^ word) * 0x9e3779b97f4a7c15U;
    return sum ^ sum >> 32;
}

void print_checksum(const void *data, size_t count, size_t size)
{
    const unsigned char *at = data, *const end = at + count * size;
    uint64_t sum = count;
    for (uint64_t word; end - at >= (ptrdiff_t)sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        sum = mix(sum, word);
    }
    while (at < end)
        sum = mix(sum, *at++);
    printf("checksum %016" PRIx64 "\n", sum);
}
