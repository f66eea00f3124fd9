/* A kernel is the body of a loop that has several chunks under way: which step of which chunk
   comes when, and in which registers. It is for one group of VPUs. Where the machine has room
   for several groups, they all follow it, taking chunks in turn. */

#ifndef OPT_EMIT_KERNEL_H
#define OPT_EMIT_KERNEL_H

#include "opt/emit/pattern.h"

/* Chunks count from the first that this trip finishes. Those from COPIES on are begun for the
   next trip. */
struct issue {
    const struct pattern_step *step;
    uint32_t chunk;
};

struct kernel {
    const struct pattern *pattern;
    uint32_t groups, span; /* how many groups, and the vaults of each */
    uint32_t registers;    /* that the residents leave free */
    bool alternates;       /* half-width values go to each half of the group in turn */

    uint32_t copies; /* chunks that one trip finishes */
    uint32_t window; /* the most that are under way at once */
    size_t count;
    struct issue *issues;
    double depth;     /* by how many chunks its loads run ahead, for comparing kernels */
    uint8_t *indices; /* the register of each value in each copy: [copy][value] */
};

/* kernel.c. NULL if there is none that does better than a chunk at a time. */
const struct kernel *kernel_find(const struct plan *plan, const struct pattern *pattern,
                                 uint32_t lanes);

/* rename.c */
/* Are there never more values than registers? */
bool kernel_fits(struct arena *arena, const struct kernel *kernel);
/* Fills in the indices, so that each trip leaves its values where the next one expects them. */
bool kernel_rename(struct arena *arena, struct kernel *kernel);

static inline bool kernel_halves(const struct kernel *kernel, const struct pattern_value *value)
{
    return kernel->alternates && value->bytes < kernel->pattern->bytes;
}

#endif
