/* Nests of three loops over C, which is ROWS by WIDTH, A, which is ROWS by TERMS,
   and B, which has TERMS times WIDTH elements. */

#ifndef TESTSUITE_LIFT_JAM_H
#define TESTSUITE_LIFT_JAM_H

#include <stdbool.h>
#include <stddef.h>

struct product {
    const char *name;
    void (*run)(void *c, void *a, void *b, long rows, long width, long terms);
    size_t bytes;   /* of an element */
    bool is_square; /* WIDTH must be ROWS */
};

/* What the last one run has computed besides C. */
extern long outcome;

/* It ends with a null name. */
extern const struct product products[];

#endif
