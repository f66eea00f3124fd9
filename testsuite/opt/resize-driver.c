/* Runs a function and its rewritten twin on equal memory, for many lengths and
   overlaps, and compares every byte and the result. The arrays also get to end,
   and to start, at an unmapped page.

   Both are  uint64_t f(void *a, const void *b, const void *c, size_t bytes). */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef uint64_t kernel(char *a, const char *b, const char *c, size_t bytes);
kernel original, rewritten;

enum { PAGE = 4096, STEP = 256, MOST_BYTES = 70 * STEP, SPACE = 16 * PAGE };

static char *fenced_space(void)
{
    char *start = mmap(NULL, SPACE + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + PAGE, SPACE, PROT_READ | PROT_WRITE) != 0)
        abort();
    return start + PAGE;
}

static uint32_t data[SPACE / 4];
static char *spaces[2];

static void compare(size_t a, size_t b, size_t c, size_t bytes)
{
    uint64_t results[2];
    for (int i = 0; i < 2; i++) {
        char *space = memcpy(spaces[i], data, SPACE);
        results[i] = (i ? rewritten : original)(space + a, space + b, space + c, bytes);
    }
    if (results[0] != results[1] || memcmp(spaces[0], spaces[1], SPACE) != 0) {
        printf("they differ for %zu bytes at %zu, %zu and %zu\n", bytes, a, b, c);
        exit(1);
    }
}

int main(int argc, char **argv)
{
    static const int distances[] = {0,   1,    4,    252,  256,  260,  508, 512,
                                    516, 1000, 4092, 4096, 4100, 8188, 8192};
    spaces[0] = fenced_space();
    spaces[1] = fenced_space();
    uint32_t seed = 1;
    for (size_t i = 0; i < SPACE / 4; i++) {
        seed = seed * 1664525 + 1013904223;
        data[i] = (seed >> 8 & 0x81ffffff) | 0x3e000000; /* also an ordinary float */
    }

    /* With an argument it makes one long call, whose instructions can be counted. */
    if (argc > 1) {
        const size_t bytes = 1 << 20;
        char *arrays = calloc(3, bytes);
        (strcmp(argv[1], "original") ? rewritten : original)(arrays, arrays + bytes,
                                                             arrays + 2 * bytes, bytes);
        free(arrays);
        return 0;
    }
    for (size_t bytes = 0; bytes <= MOST_BYTES; bytes += STEP) {
        const size_t middle = SPACE / 2 - MOST_BYTES / 2, end = SPACE - bytes;
        compare(0, middle, end, bytes);
        compare(end, 0, middle, bytes);
        compare(middle, end, 0, bytes);
        for (size_t i = 0; i < sizeof distances / sizeof *distances; i++) {
            compare(middle + (size_t)distances[i], middle, 0, bytes);
            compare(middle, end, middle + (size_t)distances[i], bytes);
            compare(middle, middle - (size_t)distances[i], middle - STEP, bytes);
        }
    }
    return 0;
}
