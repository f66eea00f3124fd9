/* SPDX-License-Identifier: MIT */
/* Each site that runs has an entry in the channel, into which it is counted. */

#ifndef SIM_RUNTIME_ENTRIES_H
#define SIM_RUNTIME_ENTRIES_H

#include "sim/runtime/session.h"

struct image;

/* A new entry in the channel for the site at CODE; NULL without pim-sim. */
struct channel_site *pimsim_register_site(const struct image *image, const uint8_t *code);

/* By which pim-sim knows the site. */
static inline uint32_t entry_number(const struct channel_site *entry)
{
    return (uint32_t)(entry - pimsim_channel->sites);
}

/* Under the models' lock, which keeps out other threads, but not other processes. */
static inline void channel_add(uint64_t *counter, uint64_t amount)
{
    if (pimsim_channel->processes == 1)
        *counter += amount;
    else
        __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

#endif
