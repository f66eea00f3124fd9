/* Runs generated programs at many lengths and overlaps, and prints a hash of all
   that each run leaves behind. An array that stands alone begins or ends at an
   unmapped page, so a byte too many is a crash. */

#include "random.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE = 4096, SPACE = 96 * PAGE, MOST_N = 2200, TRIALS = 24 };

static char *spaces[ARRAYS];
static int32_t indices[MOST_N + 1];
static uint64_t state;

static uint32_t below(long limit)
{
    return next_random(&state, limit > 0 ? (uint32_t)limit : 1);
}

static size_t size_of(enum type type)
{
    return type == INT64 || type == UINT64 || type == DOUBLE ? 8 : 4;
}

static long elements_in(const struct layout *layout, const struct arguments *arguments)
{
    const long n = arguments->n, rows = arguments->rows ? arguments->rows : 1;
    const long last[] = {[FORWARD] = n - 1,
                         [BACKWARD] = n - 1,
                         [DOUBLED] = 2 * (n - 1),
                         [STRIDED] = (n - 1) * arguments->stride,
                         [INDEXED] = n - 1,
                         [GUARDED] = arguments->m - 1,
                         [COLUMNS] = (rows - 1) * arguments->pitch + n - 1,
                         [ROWS] = (n - 1) * (arguments->rows + MOST_OFFSET) + rows - 1};
    return (n ? last[layout->walk] + 1 : 1) + layout->most_offset;
}

static void fill(char *start, enum type type, long count, bool tame)
{
    static const double edges[] = {0.0, -0.0, 1.0, -1.0, INFINITY, -INFINITY, NAN, 1e-40, 3e38};
    static const int64_t integer_edges[] = {0, 1, -1, INT32_MIN, INT32_MAX, INT64_MIN, INT64_MAX};
    for (long i = 0; i < count; i++) {
        const bool is_edge = !tame && below(16) == 0;
        const int64_t whole =
            is_edge ? integer_edges[below(7)] : (int64_t)below(2000) - (tame ? 0 : 1000);
        const double real = is_edge ? edges[below(9)] : (double)whole / 7;
        if (type == FLOAT)
            ((float *)start)[i] = (float)real;
        else if (type == DOUBLE)
            ((double *)start)[i] = real;
        else if (size_of(type) == 4)
            ((int32_t *)start)[i] = (int32_t)whole;
        else
            ((int64_t *)start)[i] = whole;
    }
}

static uint64_t hash_of(uint64_t hash, const char *start, enum type type, long count)
{
    for (long i = 0; i < count; i++)
        hash = type == FLOAT        ? mix_float(hash, ((const float *)start)[i])
               : type == DOUBLE     ? mix_float(hash, ((const double *)start)[i])
               : size_of(type) == 4 ? mix_integer(hash, ((const uint32_t *)start)[i])
                                    : mix_integer(hash, ((const uint64_t *)start)[i]);
    return hash;
}

static struct arguments choose_sizes(int trial)
{
    static const long first[] = {0, 1, 2, 3, 4, 5, 8, 17, 1024, 1025, 2049};
    const int fixed = sizeof first / sizeof *first;
    struct arguments arguments = {.n = trial < fixed ? first[trial]
                                                     : below(trial % 3 ? 200 : MOST_N)};
    arguments.m = below(arguments.n);
    arguments.rows = below(6);
    arguments.pitch = arguments.n + (below(4) ? MOST_OFFSET + below(3) : 0) -
                      (below(8) == 0 ? arguments.n / 2 : 0);
    arguments.stride = below(6);
    arguments.seed = (int32_t)below(40) - 8;
    arguments.index = indices;
    for (long i = 0; i < arguments.n; i++)
        indices[i] = (int32_t)below(arguments.n);
    return arguments;
}

static uint64_t run_trial(const struct program *program, int trial)
{
    static const int distances[] = {0, 0, 1, 2, 3, 4, 5, 16, 31, 64, 100, 1023, 1024};
    struct arguments arguments = choose_sizes(trial);
    const bool overlaps = program->may_overlap && below(2), tame = below(2);
    long counts[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        const enum type type = program->layouts[i].type;
        counts[i] = elements_in(&program->layouts[i], &arguments);
        char *start = spaces[i] + (below(3) ? SPACE - (size_t)counts[i] * size_of(type) : 0);
        if (overlaps && i < ARRAYS - 1 && (i == 0 || below(4)))
            start = spaces[0] + size_of(type) * (size_t)(1024 + (i == 0     ? 0
                                                                 : below(2) ? 1
                                                                            : -1) *
                                                                    distances[below(13)]);
        fill(start, type, counts[i], tame);
        arguments.arrays[i] = start;
    }
    const enum type type = program->layouts[0].type;
    double alone;
    fill((char *)&alone, type, 1, tame);
    arguments.scalar = overlaps && counts[0] && below(2)
                           ? (char *)arguments.arrays[0] + size_of(type) * below(counts[0])
                           : (char *)&alone;

    errno = 0;
    uint64_t hash = program->run(&arguments);
    hash = hash_of(mix_integer(hash, (uint64_t)errno), arguments.scalar, type, 1);
    for (int i = 0; i < ARRAYS; i++)
        hash = hash_of(hash, arguments.arrays[i], program->layouts[i].type, counts[i]);
    return hash;
}

int main(void)
{
    for (int i = 0; i < ARRAYS; i++) {
        char *start = mmap(NULL, SPACE + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED || mprotect(start + PAGE, SPACE, PROT_READ | PROT_WRITE) != 0)
            abort();
        spaces[i] = start + PAGE;
    }
    for (const struct program *program = programs; program->run; program++) {
        printf("%u:", program->seed);
        fflush(stdout);
        state = program->seed;
        for (int trial = 0; trial < TRIALS; trial++)
            printf(" %04x", (unsigned)(run_trial(program, trial) >> 40) & 0xffff);
        printf("\n");
    }
    return 0;
}
