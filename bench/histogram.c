/* Counts random keys into 64-bit bins, and prints a checksum. Its arguments are the log2 of
   the number of bins, and the share of the keys, in thousandths, that go to one hot bin. */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEYS = 1 << 20 };

#ifdef SHARED
typedef _Atomic uint64_t bin;
#else
typedef uint64_t bin;
#endif

void count(bin *bins, const uint32_t *keys);

__attribute__((noinline)) void count(bin *bins, const uint32_t *keys)
{
    for (size_t i = 0; i < KEYS; i++)
        bins[keys[i]]++;
}

int main(int argc, char **argv)
{
    static uint32_t keys[KEYS];
    if (argc != 3)
        return EXIT_FAILURE;
    const size_t length = (size_t)1 << strtoul(argv[1], NULL, 10);
    const uint64_t hot = strtoul(argv[2], NULL, 10);
    bin *bins = malloc(length * sizeof *bins);
    if (!bins)
        return EXIT_FAILURE;

    uint64_t seed = 1, sum = 0;
    for (size_t i = 0; i < KEYS; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        keys[i] = (seed >> 16) % 1000 < hot ? 0 : (uint32_t)((seed >> 36) % length);
    }
    /* This leaves as many bins in the caches as they hold. */
    for (size_t i = 0; i < length; i++)
        ((uint64_t *)bins)[i] = i;
    count(bins, keys);
    for (size_t i = 0; i < length; i++)
        sum = sum * 31 + bins[i];
    printf("%" PRIx64 "\n", sum);
    free((void *)bins);
    return EXIT_SUCCESS;
}
