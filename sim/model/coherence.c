/* SPDX-License-Identifier: MIT */
/* Coherence between the host's caches and the VPUs, which see only the DRAM.

   Before a PIM access leaves the host, the caches write back its dirty lines, and a store
   also invalidates them. So the host's next access to what a PIM store wrote is always a
   miss, and only misses need to look for stores that are still in flight. */

#include "config.h"

#include "sim/model/core-state.h"

struct copies {
    bool exist, are_dirty;
    uint64_t ready;
};

/* Marks every copy of LINE clean, or DROPS it. Returns what they were. */
static struct copies clean_line(struct hierarchy *hierarchy, uint64_t line, bool drops)
{
    struct page_count *count = page_count_of(hierarchy, line);
    struct copies copies = {0};
    for (size_t i = 0; i < CORE_CACHE_LEVELS; i++) {
        const struct cache *cache = &hierarchy->levels[i].cache;
        const struct cache_place place = cache_find(cache, line);
        if (!place.way)
            continue;
        copies.exist = true;
        copies.are_dirty |= place.way->is_dirty;
        copies.ready = later_of(copies.ready, place.way->ready);
        count->dirty -= place.way->is_dirty;
        place.way->is_dirty = false;
        if (drops) {
            count->held--;
            cache_drop(cache, &place);
        }
    }
    return copies;
}

void coherence_discard(struct hierarchy *hierarchy, uint64_t line)
{
    if (page_count_of(hierarchy, line)->held > 0)
        clean_line(hierarchy, line, true);
}

/* Lines are dealt with one by one, at the last cache's rate. Returns when LINE is done. */
static uint64_t yield_line(struct hierarchy *hierarchy, uint64_t line, bool writes, uint64_t time)
{
    const struct copies copies = clean_line(hierarchy, line, writes);
    if (!(writes ? copies.exist : copies.are_dirty))
        return time;
    const struct level *last = &hierarchy->levels[L3];
    const uint64_t turn = later_of(time, hierarchy->flush_free);
    hierarchy->flush_free = turn + last->line_ps;
    hierarchy->counters->coherence_invalidations += writes;
    if (!copies.are_dirty)
        return turn + last->latency_ps;
    hierarchy->counters->coherence_write_backs++;
    return hierarchy_write(hierarchy, line, later_of(turn, copies.ready) + last->latency_ps);
}

uint64_t core_yield(struct core *core, uint64_t address, uint64_t bytes, bool writes, uint64_t time)
{
    if (bytes == 0)
        return time;
    struct hierarchy *hierarchy = &core->hierarchy;
    const uint64_t last = (address + bytes - 1) / CORE_LINE_BYTES;
    uint64_t done = time;
    for (uint64_t line = address / CORE_LINE_BYTES; line <= last; line++) {
        const struct page_count *count = page_count_of(hierarchy, line);
        if ((writes ? count->held : count->dirty) > 0)
            done = later_of(done, yield_line(hierarchy, line, writes, time));
        else
            line |= PAGE_LINES - 1;
    }
    hierarchy->counters->coherence_ps += done - time;
    return done;
}

void core_expect_store(struct core *core, uint64_t address, uint64_t bytes, uint64_t done)
{
    if (bytes == 0)
        return;
    struct hierarchy *hierarchy = &core->hierarchy;
    struct pim_store *store = &hierarchy->pim_stores[hierarchy->pim_store_count++ % MAX_PIM_STORES];
    hierarchy->forgotten_stores_done = store->all_done;
    hierarchy->pim_stores_done = later_of(hierarchy->pim_stores_done, done);
    *store = (struct pim_store){
        .first = address / CORE_LINE_BYTES,
        .last = (address + bytes - 1) / CORE_LINE_BYTES,
        .done = done,
        .all_done = hierarchy->pim_stores_done,
    };
}

uint64_t coherence_wait(struct hierarchy *hierarchy, uint64_t line, uint64_t time)
{
    /* A store that has left the list might have been to any line. */
    uint64_t done = later_of(time, hierarchy->forgotten_stores_done);
    for (uint64_t age = 1; age <= MAX_PIM_STORES; age++) {
        const struct pim_store *store =
            &hierarchy->pim_stores[(hierarchy->pim_store_count - age) % MAX_PIM_STORES];
        if (store->all_done <= done)
            break;
        if (store->first <= line && line <= store->last)
            done = later_of(done, store->done);
    }
    hierarchy->counters->pim_store_waits += done > time;
    return done;
}
