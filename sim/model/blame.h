/* SPDX-License-Identifier: MIT */
/* Why the host stalls. The time from now to the end of all PIM work is cut into stretches,
   each owned by the instruction that pushed the end that far, with a cause. A stretch
   that passes while the host runs its own code costs nothing. One that passes while it
   waits is blamed on its owner: the instruction waited for, not the one that waited. */

#ifndef SIM_MODEL_BLAME_H
#define SIM_MODEL_BLAME_H

#include "sim/model/cause.h"

#include <stdint.h>

enum { BLAME_STRETCHES = 1 << 12 };

struct blame {
    void (*observe)(void *observer, uint32_t site, enum stall_cause cause, uint64_t length);
    void *observer;

    uint64_t end; /* of the last stretch */
    uint32_t first, next;
    struct stretch {
        uint64_t end;
        uint32_t site;
        enum stall_cause cause;
    } stretches[BLAME_STRETCHES]; /* a ring */
};

/* Extends the work to END, if that is later. In a full ring, the last owner takes it. */
static inline void blame_extend(struct blame *blame, uint64_t end, uint32_t site,
                                enum stall_cause cause)
{
    if (end <= blame->end)
        return;
    blame->end = end;
    if (blame->next - blame->first < BLAME_STRETCHES)
        blame->stretches[blame->next++ % BLAME_STRETCHES] = (struct stretch){end, site, cause};
    else
        blame->stretches[(blame->next - 1) % BLAME_STRETCHES].end = end;
}

/* The host ran until FROM, and waits until TO, which is no later than the end of the work. */
static inline void blame_stall(struct blame *blame, uint64_t from, uint64_t to)
{
    for (; blame->first != blame->next; blame->first++) {
        const struct stretch *stretch = &blame->stretches[blame->first % BLAME_STRETCHES];
        const uint64_t end = stretch->end < to ? stretch->end : to;
        if (end > from) {
            if (blame->observe)
                blame->observe(blame->observer, stretch->site, stretch->cause, end - from);
            from = end;
        }
        if (stretch->end > to)
            break;
    }
}

#endif
