/* Runs each product of jam.sh on seeded sizes and prints a digest of its arrays.
   They lie against pages that fault, at one end or the other, or else over each other.

       jam-driver SEED RUNS */

#include "jam.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, ROOM = 128 * PAGE, ARRAYS = 3, MOST_ROWS = 14, MOST_TERMS = 7 };
enum layout { AT_START, AT_END, OVERLAPPING, LAYOUTS };

static uint64_t state;
static unsigned char *rooms[ARRAYS];

static size_t below(size_t bound)
{
    state = state * UINT64_C(6364136223846793005) + 1;
    return (size_t)(state >> 33) % bound;
}

/* Fractions that round, and that stay finite when overlaps feed them back in. */
static void fill(const struct product *product, unsigned char *array, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double wide = ((double)below(201) - 100) / 1001;
        const float narrow = (float)wide;
        memcpy(array + i * product->bytes,
               product->bytes == sizeof wide ? (const void *)&wide : &narrow, product->bytes);
    }
}

static uint64_t digest(uint64_t sum, const unsigned char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum = (sum ^ bytes[i]) * UINT64_C(0x100000001b3);
    return sum;
}

static void run(const struct product *product)
{
    static const size_t widths[] = {0, 1, 3, 4, 5, 31, 32, 33, 64, 70, 129, 257, 1025};
    const size_t rows = below(MOST_ROWS + 1), terms = below(MOST_TERMS + 1);
    const size_t width = product->is_square ? rows : widths[below(sizeof widths / sizeof *widths)];
    const size_t counts[ARRAYS] = {rows * width, rows * terms, terms * width};
    const size_t longest = counts[0] + counts[1] + counts[2];
    const enum layout layout = (enum layout)below(LAYOUTS);
    const size_t shared = 1 + below(3);
    unsigned char *arrays[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++) {
        arrays[i] = rooms[i] + (layout == AT_END ? ROOM - counts[i] * product->bytes : 0);
        if (layout == OVERLAPPING && (i == 0 || shared & i))
            arrays[i] =
                rooms[0] + (below(2) ? below(3) * width : below(longest + 1)) * product->bytes;
        fill(product, arrays[i], counts[i]);
    }
    product->run(arrays[0], arrays[1], arrays[2], (long)rows, (long)width, (long)terms);
    uint64_t sum = (uint64_t)outcome;
    for (size_t i = 0; i < ARRAYS; i++)
        sum = digest(sum, arrays[i], counts[i] * product->bytes);
    printf("%s %zu by %zu by %zu, layout %d: %" PRIx64 "\n", product->name, rows, width, terms,
           layout, sum);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    state = strtoul(argv[1], NULL, 10);
    for (size_t i = 0; i < ARRAYS; i++) {
        unsigned char *pages =
            mmap(NULL, ROOM + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED || mprotect(pages + PAGE, ROOM, PROT_READ | PROT_WRITE) != 0)
            return 2;
        rooms[i] = pages + PAGE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const struct product *product = products; product->name; product++)
        for (unsigned long runs = strtoul(argv[2], NULL, 10); runs > 0; runs--)
            run(product);
    return 0;
}
