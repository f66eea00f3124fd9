/* Writing a plan out as assembly: the guard, the vector loop, and the way back. */

#ifndef OPT_EMIT_EMIT_H
#define OPT_EMIT_EMIT_H

#include "opt/nest/shape.h"

#define LABEL_PREFIX ".Lpim"

/* What the code must fit in with. */
struct setting {
    struct dialect dialect;
    bool cfi_follows_rsp;
    const char *label_prefix;
    const char *exit_label;  /* of a plan that finishes */
    uint32_t first_register; /* virtual registers from here up are free */
};

struct emitted {
    const char *text;
    uint32_t least_bytes, most_bytes; /* the vector sizes in it */
};

/* False, with the input's refusal set, if the ISA cannot do it. */
bool emit_shape(const struct shape *shape, const struct setting *setting, struct emitted *emitted);

#endif
