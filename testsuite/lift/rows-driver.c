/* Runs nests over a matrix and two vectors, and prints a digest of what each leaves.

   A nest is "void f(T *a, T *x, T *y, long m, long n, long p)". It may touch the first N
   elements of X, of Y, and of each of A's N rows, which are P apart. Each array lies against
   a page that faults, first at its start and then at its end. Then they overlap. */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { PAGE = 4096, ARRAYS = 3, ROOM = 12 * PAGE };

struct nest {
    long element_bytes;
    void (*run)(void *a, void *x, void *y, long m, long n, long p);
};

/* The test's own table, which ends with zeros. */
extern const struct nest nests[];

static unsigned char *rooms[ARRAYS];

static void fill(unsigned char *bytes, long count)
{
    static uint32_t state = 1;
    for (long i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        bytes[i] = (unsigned char)(state >> 24);
    }
}

static uint64_t digest(uint64_t sum, const unsigned char *bytes, long count)
{
    for (long i = 0; i < count; i++)
        sum = (sum ^ bytes[i]) * UINT64_C(0x100000001b3);
    return sum;
}

static void run(const struct nest *nest, long m, long n, size_t layout)
{
    const long p = n + (long)layout % 3, size = nest->element_bytes;
    const long bytes[ARRAYS] = {((n - 1) * p + n) * size, n * size, n * size};
    unsigned char *a = rooms[0], *x = rooms[1] + PAGE, *y = rooms[2];
    unsigned char *const layouts[][ARRAYS] = {
        {a, rooms[1], y},
        {a + ROOM - bytes[0], rooms[1] + ROOM - bytes[1], y + ROOM - bytes[2]},
        {a, x, x},
        {a, x, x + 5 * size},
        {a, x, x - size},
        {a, a + 2 * p * size, y},
        {a, x, a + (p + 7) * size},
        {a, x, x + size / 2}};
    unsigned char *const *arrays = layouts[layout % COUNT_OF(layouts)];
    uint64_t sum = 0;
    for (size_t i = 0; i < ARRAYS; i++)
        fill(arrays[i], bytes[i]);
    nest->run(arrays[0], arrays[1], arrays[2], m, n, p);
    for (size_t i = 0; i < ARRAYS; i++)
        sum = digest(sum, arrays[i], bytes[i]);
    printf("nest %td m=%ld n=%ld layout %zu: %" PRIx64 "\n", nest - nests, m, n, layout, sum);
}

int main(void)
{
    static const long sizes[][2] = {{1, 4}, {5, 5}, {16, 16}, {4, 32}, {33, 33}, {9, 71}};
    for (size_t i = 0; i < ARRAYS; i++) {
        unsigned char *pages =
            mmap(NULL, ROOM + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED || mprotect(pages + PAGE, ROOM, PROT_READ | PROT_WRITE) != 0)
            return EXIT_FAILURE;
        rooms[i] = pages + PAGE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const struct nest *nest = nests; nest->run; nest++)
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            for (size_t layout = 0; layout < 8; layout++)
                run(nest, sizes[i][0], sizes[i][1], layout);
    return 0;
}
