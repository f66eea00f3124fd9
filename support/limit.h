/* Limits that turn a runaway input into a refusal. Each is far above real use, and
   the environment can change it, as in PIM_LIMITS=memory=32G,file=4G (doc/limits.md). */

#ifndef SUPPORT_LIMIT_H
#define SUPPORT_LIMIT_H

#include "support/diag.h"

enum limit {
    LIMIT_MEMORY,
    LIMIT_FILE,
    LIMIT_STREAM,
    LIMIT_INCLUDE_DEPTH,
    LIMIT_EXPANSION,
    LIMIT_AS_MEMORY,
    LIMIT_AS_SECONDS,
    LIMIT_COUNT
};

/* Applies PIM_LIMITS. Until then the defaults hold. */
bool limits_read(struct arena *arena, struct diagnostics *diag);

uint64_t limit_value(enum limit limit);

/* Ends a refusal: "the limit is file=1G; PIM_LIMITS can raise it". */
struct limit_advice {
    char text[96];
};
struct limit_advice limit_advice(enum limit limit);

#endif
