/* SPDX-License-Identifier: MIT */
/* Everything between the core and the cube: three caches, the prefetcher, the buffers
   that bound the misses in flight, and what keeps them coherent with PIM accesses. */

#ifndef SIM_MODEL_HIERARCHY_H
#define SIM_MODEL_HIERARCHY_H

#include "sim/model/core.h"
#include "sim/model/prefetch.h"

enum { L1, L2, L3 };
enum { MAX_BUFFERS = 256, PAGE_COUNT_BITS = 16, MAX_PIM_STORES = 256, OPEN_LINE_BITS = 4 };

struct level {
    struct cache cache;
    uint64_t latency_ps; /* from a load to its use */
    uint64_t line_ps;    /* how long a line occupies the path towards the core */
    uint64_t path_free;
};

/* Buffers that are taken in turn, each until a known time. */
struct buffers {
    uint32_t count, next;
    uint64_t free_at[MAX_BUFFERS];
};

/* How many copies of a page's lines the caches hold. Pages may share one count, so only
   a zero is certain. */
struct page_count {
    uint32_t held, dirty;
};

struct pim_store {
    uint64_t first, last; /* lines */
    uint64_t done;
    uint64_t all_done; /* this store and every earlier one */
};

struct hierarchy {
    struct level levels[CORE_CACHE_LEVELS];
    struct cube *cube;
    struct core_counters *counters;
    uint64_t uncore_ps;
    struct buffers fills, requests;
    struct prefetcher prefetcher;
    uint64_t open_lines[1 << OPEN_LINE_BITS]; /* those that non-temporal stores are filling */

    uint64_t flush_free;      /* when coherence can next deal with a line */
    uint64_t pim_store_count; /* the latest MAX_PIM_STORES are kept */
    uint64_t pim_stores_done, forgotten_stores_done;
    struct pim_store pim_stores[MAX_PIM_STORES];
    struct page_count pages[1 << PAGE_COUNT_BITS];
};

/* HIERARCHY is zeroed, as are the hierarchy_size bytes of MEMORY for its caches. */
size_t hierarchy_size(const struct pim_machine *machine);
void hierarchy_init(struct hierarchy *hierarchy, void *memory, const struct pim_machine *machine,
                    struct cube *cube);

/* Brings LINE, which the first cache lacks, into it. See hierarchy_access for the times. */
struct cache_way *hierarchy_miss(struct hierarchy *hierarchy, uint64_t line, uint64_t issued,
                                 uint64_t time);

/* A non-temporal store to LINE. Returns when it has left the core. */
uint64_t hierarchy_stream(struct hierarchy *hierarchy, uint64_t line, uint64_t time);

/* Sends LINE from the last cache to the cube at TIME. Returns when its vault has taken it. */
uint64_t hierarchy_write(struct hierarchy *hierarchy, uint64_t line, uint64_t time);

/* In coherence.c. TIME, or when the last PIM store to LINE ends if that is later. */
uint64_t coherence_wait(struct hierarchy *hierarchy, uint64_t line, uint64_t time);

/* In coherence.c. Removes every copy of LINE, and writes nothing back. */
void coherence_discard(struct hierarchy *hierarchy, uint64_t line);

static inline uint64_t later_of(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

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

/* Neighbouring pages have neighbouring counts, which suits the real processor's caches. */
static inline struct page_count *page_count_of(struct hierarchy *hierarchy, uint64_t line)
{
    const uint64_t page = line >> PAGE_LINE_BITS;
    const uint64_t offset = (page >> PAGE_COUNT_BITS) * GOLDEN_RATIO >> (64 - PAGE_COUNT_BITS);
    return &hierarchy->pages[(page + offset) % (1 << PAGE_COUNT_BITS)];
}

static inline void make_dirty(struct hierarchy *hierarchy, struct cache_way *way)
{
    if (!way->is_dirty) {
        way->is_dirty = true;
        page_count_of(hierarchy, way->line)->dirty++;
    }
}

/* An access to LINE by an instruction that was ISSUED, and knew its address at TIME.
   Returns when the data can be used. */
static inline __attribute__((always_inline)) uint64_t hierarchy_access(struct hierarchy *hierarchy,
                                                                       uint64_t line, bool writes,
                                                                       uint64_t issued,
                                                                       uint64_t time)
{
    struct cache_place place = cache_find(&hierarchy->levels[L1].cache, line);
    if (place.way)
        cache_touch(&place);
    else
        place.way = hierarchy_miss(hierarchy, line, issued, time);
    if (writes)
        make_dirty(hierarchy, place.way);
    return later_of(time + hierarchy->levels[L1].latency_ps, place.way->ready);
}

#endif
