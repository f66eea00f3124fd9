/* SPDX-License-Identifier: MIT */
/* Everything between the core and the cube: three caches, the prefetcher, the buffers
   that bound the misses in flight, and what keeps them coherent with PIM accesses. */

#ifndef SIM_MODEL_HIERARCHY_H
#define SIM_MODEL_HIERARCHY_H

#include "sim/model/cache.h"
#include "sim/model/directory.h"
#include "sim/model/moments.h"

#define HOT static inline __attribute__((always_inline))

enum { MAX_BUFFERS = 256, MAX_PIM_STORES = 256, OPEN_LINE_BITS = 4 };

struct level {
    struct cache cache;
    uint64_t *arrivals;  /* of each slot's data; NULL in the last level, which fetches nothing */
    uint64_t latency_ps; /* from a load to its use */
    uint64_t line_ps;    /* how long a line occupies the path towards the core */
    uint64_t path_free;
};

/* Buffers that are taken in turn, each until a known time. */
struct buffers {
    uint32_t count, next;
    uint64_t free_at[MAX_BUFFERS];
};

/* The line used last among those that can share a set of the first cache. Using it again
   changes nothing, so most accesses need look no further. */
struct latest {
    uint64_t readable, writable; /* the line, or NO_LINE */
    uint64_t arrival;
};

#define NO_LINE UINT64_MAX

struct pim_store {
    uint64_t first, last; /* lines */
    uint64_t done;
    uint64_t all_done; /* this store and every earlier one */
};

struct hierarchy {
    struct level levels[CORE_CACHE_LEVELS];
    struct directory directory;
    struct latest latest[PAGE_LINES];
    uint64_t latest_mask;
    struct cube *cube;
    struct core_counters *counters;
    uint64_t uncore_ps;
    size_t request_lines; /* lines of one aligned group of so many may share a request */
    struct buffers fills, requests;
    struct prefetcher prefetcher;
    uint64_t open_lines[1 << OPEN_LINE_BITS]; /* those that non-temporal stores are filling */

    uint64_t flush_free;      /* when coherence can next deal with a line */
    uint64_t pim_store_count; /* the latest MAX_PIM_STORES are kept */
    uint64_t pim_stores_done, forgotten_stores_done;
    struct pim_store pim_stores[MAX_PIM_STORES];
};

/* HIERARCHY is zeroed, as are the pimsim_hierarchy_size bytes of MEMORY for its caches. */
size_t pimsim_hierarchy_size(const struct pim_machine *machine);
void pimsim_hierarchy_init(struct hierarchy *hierarchy, void *memory,
                           const struct pim_machine *machine, struct cube *cube);

/* The work of hierarchy_access for a line that is not the latest. Returns when it arrives. */
uint64_t pimsim_hierarchy_look_up(struct hierarchy *hierarchy, uint64_t line, bool writes,
                                  uint64_t issued, uint64_t time);

/* A non-temporal store to LINE. Returns when it has left the core. */
uint64_t pimsim_hierarchy_stream(struct hierarchy *hierarchy, uint64_t line, uint64_t time);

/* Sends the LINES of page NUMBER, all of one group, to the cube at TIME. Returns when their
   vault has taken them. */
uint64_t pimsim_hierarchy_write(struct hierarchy *hierarchy, uint64_t number, uint64_t lines,
                                uint64_t time);

/* In coherence.c. TIME, or when the last PIM store to LINE ends if that is later. */
uint64_t pimsim_coherence_wait(struct hierarchy *hierarchy, uint64_t line, uint64_t time);

/* In coherence.c. Removes every copy of LINE, and writes nothing back. */
void pimsim_coherence_discard(struct hierarchy *hierarchy, uint64_t line);

/* The time that COUNT things take at PER_CYCLE of them in each of the host's cycles. */
static inline uint64_t host_ps(const struct pim_machine *machine, uint64_t count,
                               uint64_t per_cycle)
{
    return count * 1000000 / (per_cycle * machine->host.clock_mhz);
}

/* The time at which the next buffer is free. The caller sets it anew. */
static inline uint64_t *take_buffer(struct buffers *buffers)
{
    uint64_t *free_at = &buffers->free_at[buffers->next];
    buffers->next = buffers->next + 1 == buffers->count ? 0 : buffers->next + 1;
    return free_at;
}

/* The lines that could share a request with the one at OFFSET. */
HOT uint64_t group_of(const struct hierarchy *hierarchy, size_t offset)
{
    const size_t others = hierarchy->request_lines - 1;
    return bits_between(offset & ~others, offset | others);
}

HOT size_t set_of(const struct hierarchy *hierarchy, size_t level, const struct page *page,
                  size_t offset)
{
    const size_t set = page->first_set[level] + offset;
    const size_t count = hierarchy->levels[level].cache.set_count;
    return __builtin_expect(set < count, 1) ? set : set % count;
}

HOT void drop_line(const struct hierarchy *hierarchy, size_t level, struct page *page,
                   size_t offset)
{
    page->held[level] &= ~bit_of(offset);
    cache_drop(&hierarchy->levels[level].cache, set_of(hierarchy, level, page, offset),
               page->ways[level][offset]);
}

HOT struct latest *latest_like(struct hierarchy *hierarchy, uint64_t line)
{
    return &hierarchy->latest[line & hierarchy->latest_mask];
}

/* An access to LINE by an instruction that was ISSUED, and knew its address at TIME.
   Returns when the data can be used. */
HOT uint64_t hierarchy_access(struct hierarchy *hierarchy, uint64_t line, bool writes,
                              uint64_t issued, uint64_t time)
{
    const struct latest *latest = latest_like(hierarchy, line);
    const uint64_t arrival = (writes ? latest->writable : latest->readable) == line
                                 ? latest->arrival
                                 : pimsim_hierarchy_look_up(hierarchy, line, writes, issued, time);
    return later(time + hierarchy->levels[L1].latency_ps, arrival);
}

#endif
