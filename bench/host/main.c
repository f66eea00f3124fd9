/* With no arguments, lists the loops. With a loop's name and a number of trials, prints
   the least time that it took, in nanoseconds. */

#include "loops.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Keeps the arrays' elements of one index in different sets of the first cache. */
enum { STAGGER = 17 * LINE };

static double time_loop(const struct loop *loop, long trials)
{
    const size_t spacing = loop->bytes + STAGGER;
    char *memory = allocate(3 * spacing);
    struct data data = {
        .a = (double *)memory,
        .b = (double *)(memory + spacing),
        .c = (double *)(memory + 2 * spacing),
        .length = loop->bytes / sizeof(double),
    };
    if (loop->layout == LINKED)
        link_lines(data.a, loop->bytes);
    if (loop->layout == INDEXED)
        data.order = shuffled(data.length);

    warm(loop, &data);
    double best = INFINITY;
    for (long i = 0; i < trials; i++) {
        const double start = now_ns();
        measured(loop, &data);
        best = fmin(best, now_ns() - start);
    }
    free(memory);
    return best;
}

int main(int argc, char **argv)
{
    for (const struct loop *loop = loops; loop->name; loop++) {
        if (argc == 1)
            printf("%s %s\n", loop->name, loop->kind);
        if (argc == 3 && strcmp(argv[1], loop->name) == 0)
            return printf("%.0f\n", time_loop(loop, strtol(argv[2], NULL, 10))) < 0;
    }
    if (argc != 1)
        errx(2, "usage: %s [LOOP TRIALS]", argv[0]);
    return 0;
}
