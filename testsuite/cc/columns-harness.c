/* Runs each program for every small number of rows, and prints a hash of what it leaves.
   In a fenced run, all but the rows that it should use are unmapped. In a packed run the
   tables are misaligned, and may be a few rows or elements apart. */

#include "columns.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    PAGE = 4096,
    MOST_ROWS = 23,
    FENCED_PITCH = 2 * PAGE,
    TABLE = (MOST_ROWS + 3 * REACH) * FENCED_PITCH,
    EDGE = 2 * TABLE,
    SCALARS = EDGE + FENCED_PITCH,
    WINDOW = SCALARS + FENCED_PITCH,
    SPACE = WINDOW + FENCED_PITCH + PAGE
};

static char *space;
static uint64_t state;

static long below(long limit)
{
    state = state * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (long)(state >> 33) % limit;
}

static void protect(char *start, size_t bytes, int protection)
{
    if (mprotect(start, bytes, protection) != 0)
        abort();
}

static void fill(const struct program *program, char *start, long count)
{
    for (char *at = start; count-- > 0; at += program->bytes) {
        const int64_t whole = below(1000) - 300;
        const double wide = (double)whole / 512;
        const float narrow = (float)wide;
        const void *real = program->bytes == sizeof wide ? (const void *)&wide : &narrow;
        memcpy(at, program->is_float ? real : &whole, program->bytes);
    }
}

static uint64_t hash_of(uint64_t hash, const char *start, long bytes)
{
    for (uint32_t word; (bytes -= (long)sizeof word) >= 0; start += sizeof word) {
        memcpy(&word, start, sizeof word);
        hash = ((hash << 7 | hash >> 57) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash;
}

static void fence(const struct program *program, long rows)
{
    for (long table = 0; table < 2; table++) {
        uint64_t used = 0;
        for (long i = 0; i < rows; i++)
            used |= (uint64_t)program->used[table] << i;
        for (long row = 0; row < rows + REACH; row++)
            if (!(used >> row & 1))
                protect(space + table * TABLE + row * FENCED_PITCH, FENCED_PITCH, PROT_NONE);
    }
    protect(space + EDGE + PAGE, PAGE, PROT_NONE);
    protect(space + SCALARS + PAGE, PAGE, PROT_NONE);
    protect(space + WINDOW + FENCED_PITCH, PAGE, PROT_NONE);
}

static uint64_t run_trial(const struct program *program, long rows, bool is_fenced)
{
    const long size = (long)program->bytes, n = 4 + below(below(4) ? 80 : PAGE / size - 8);
    const long pitch = is_fenced ? FENCED_PITCH / size : n + below(3);
    const long margin = is_fenced ? 0 : (REACH * pitch + below(9)) * size;
    char *a = space + margin, *b = space + TABLE + margin;
    char *edge = space + EDGE + PAGE - n * size, *scalars = space + SCALARS + PAGE - rows * size;
    char *window = space + WINDOW + FENCED_PITCH - (n + rows - 1) * size;
    if (!is_fenced && below(2))
        b = a + ((below(7) - 3) * pitch + (below(4) ? 0 : below(5) - 2)) * size;
    if (!is_fenced && below(8) == 0)
        scalars = a + below(n) * size;
    for (long row = 0; row < rows + REACH; row++) {
        fill(program, a + row * pitch * size, n);
        fill(program, b + row * pitch * size, n);
    }
    fill(program, window, n + rows - 1);
    fill(program, edge, n);
    fill(program, scalars, rows);

    if (is_fenced)
        fence(program, rows);
    program->run(a, b, edge, scalars, window, n, rows, pitch);
    protect(space, SPACE, PROT_READ | PROT_WRITE);
    uint64_t hash = hash_of(0, edge, n * size);
    for (long row = 0; row < rows + REACH; row++)
        hash = hash_of(hash_of(hash, a + row * pitch * size, (n + 1) * size),
                       b + row * pitch * size, (n + 1) * size);
    return hash;
}

int main(void)
{
    space = mmap(NULL, SPACE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (space == MAP_FAILED)
        abort();
    for (const struct program *program = programs; program->run; program++) {
        printf("%td:", program - programs);
        fflush(stdout);
        for (long trial = 0; trial <= 2 * MOST_ROWS + 1; trial++)
            printf(" %04x", (unsigned)(run_trial(program, trial / 2, trial % 2) >> 48));
        printf("\n");
    }
    return 0;
}
