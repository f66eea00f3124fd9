/* The loops that the host model is checked against. */

#ifndef BENCH_HOST_LOOPS_H
#define BENCH_HOST_LOOPS_H

#include "harness.h"

/* Three arrays of the loop's size. */
struct data {
    double *a, *b, *c;
    size_t length;
    const uint32_t *order; /* a shuffle of the indices */
};

enum layout { PLAIN, LINKED, INDEXED };

struct loop {
    const char *name, *kind;
    void (*run)(struct data *data);
    size_t bytes; /* of each array */
    unsigned passes;
    enum layout layout;
};

/* They end with a NULL name. */
extern const struct loop loops[];

/* The first warms the caches; the second is the region to be timed. */
void warm(const struct loop *loop, struct data *data);
void measured(const struct loop *loop, struct data *data);

#endif
