/* What a generated nest and the harness that runs it agree on.

   The generated file is compiled twice. With TRACED, its nests are the oracle, and
   report each element that they touch. */

#ifndef TESTSUITE_CC_NESTS_H
#define TESTSUITE_CC_NESTS_H

#include "testsuite/cc/random.h"

enum { MAX_DEPTH = 3, MARGIN = 4 /* the gaps between rows are shorter */ };

struct sizes {
    long lengths[MAX_DEPTH];
    long pitch, other_pitch; /* in elements */
};

struct nest {
    void (*run)(void *const *arrays, const struct sizes *sizes);
    unsigned seed;
    enum type type;
    bool may_overlap;
};

/* Each ends with a NULL function. */
extern const struct nest nests[], traced_nests[];

void *touch(void *element);

#endif
