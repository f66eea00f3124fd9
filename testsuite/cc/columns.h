/* What the programs that columns.sh writes have in common with their harness. */

#ifndef TESTSUITE_CC_COLUMNS_H
#define TESTSUITE_CC_COLUMNS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Iteration i may use rows i to i + REACH - 1 of the two tables, element i of SCALARS, all
   of EDGE, and WINDOW from element i. Each such row has N elements. */
enum { REACH = 5 };

struct program {
    void (*run)(void *a, void *b, void *edge, void *scalars, void *window, long n, long rows,
                long pitch);
    size_t bytes;
    bool is_float;
    unsigned used[2]; /* for each table, a bit for each of those rows that it does use */
};

/* The last has no function. */
extern const struct program programs[];

#endif
