/* SPDX-License-Identifier: MIT */
/* Refresh, as a clock that stops. All vaults pause together at each multiple of the
   refresh interval. Banks and buses are booked in DRAM time, which leaves the pauses
   out, so nothing else needs to know of them. */

#ifndef SIM_MODEL_REFRESH_H
#define SIM_MODEL_REFRESH_H

#include <stdint.h>

struct refresh {
    uint64_t interval, pause;
    uint64_t work; /* the rest of an interval */
    /* The stretch of work that was last asked about. */
    uint64_t start; /* in DRAM time */
    uint64_t lost;  /* to all the pauses before it */
};

/* The first interval has no pause, and counts as if it began with one that lost no time. */
static inline struct refresh refresh_every(uint64_t interval, uint64_t pause)
{
    if (interval == 0)
        return (struct refresh){.interval = UINT64_MAX, .work = UINT64_MAX};
    return (struct refresh){interval, pause, interval - pause, pause, 0};
}

static inline void refresh_seek(struct refresh *refresh, uint64_t pauses)
{
    refresh->start = refresh->pause + pauses * refresh->work;
    refresh->lost = pauses * refresh->pause;
}

static inline uint64_t dram_time(struct refresh *refresh, uint64_t real)
{
    if (__builtin_expect(real - refresh->lost - refresh->start >= refresh->work, 0)) {
        refresh_seek(refresh, real / refresh->interval);
        if (refresh->lost && real - refresh->lost < refresh->start)
            return refresh->start;
    }
    return real - refresh->lost;
}

/* What ends just as a pause starts is not held up by it. */
static inline uint64_t real_time(const struct refresh *refresh, uint64_t dram)
{
    if (__builtin_expect(dram - refresh->start - 1 < refresh->work, 1))
        return dram + refresh->lost;
    if (dram <= refresh->pause)
        return dram;
    return dram + (dram - refresh->pause - 1) / refresh->work * refresh->pause;
}

#endif
