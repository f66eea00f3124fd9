/* SPDX-License-Identifier: MIT */
/* Coherence between the host's caches and the VPUs, which see only the DRAM.

   Before a PIM access leaves the host, the caches write back its dirty lines, and a store
   also invalidates them. So the host's next access to what a PIM store wrote is always a
   miss, and only misses need to look for stores that are still in flight. */

#include "config.h"

#include "sim/model/core-state.h"

/* Marks the LINES of PAGE clean, and may DROP them. */
static void release(struct hierarchy *hierarchy, struct page *page, uint64_t lines, bool drops)
{
    for (uint64_t left = lines & page->held[L1]; left; left &= left - 1)
        *latest_like(hierarchy, lowest_bit(left)) = (struct latest){NO_LINE, NO_LINE};
    page->dirty &= ~lines;
    page->modified &= ~lines;
    if (!drops)
        return;
    for (size_t level = 0; level < CORE_CACHE_LEVELS; level++)
        for (uint64_t left = lines & page->held[level]; left; left &= left - 1)
            drop_line(hierarchy, level, page, lowest_bit(left));
    if (!held_anywhere(page))
        pimsim_directory_remove(&hierarchy->directory, page);
}

void pimsim_coherence_discard(struct hierarchy *hierarchy, uint64_t line)
{
    struct page *page = directory_find(&hierarchy->directory, line / PAGE_LINES);
    if (page)
        release(hierarchy, page, bit_of(line % PAGE_LINES), true);
}

/* A store's line may still be on its way to the first cache. */
static uint64_t stored_at(const struct hierarchy *hierarchy, const struct page *page, size_t offset)
{
    if (!(page->held[L1] & bit_of(offset)))
        return 0;
    const struct level *first = &hierarchy->levels[L1];
    const size_t set = set_of(hierarchy, L1, page, offset);
    return first->arrivals[cache_slot(&first->cache, set, page->ways[L1][offset])];
}

/* Deals with LINES of one group, at the last cache's rate. Returns when they are done. */
static uint64_t yield_group(struct hierarchy *hierarchy, const struct page *page, uint64_t lines,
                            bool writes, uint64_t time)
{
    const struct level *last = &hierarchy->levels[L3];
    uint64_t done = time;
    for (uint64_t left = lines; left; left &= left - 1) {
        const uint64_t turn = later(time, hierarchy->flush_free);
        hierarchy->flush_free = turn + last->line_ps;
        done = later(done, turn + last->latency_ps);
        hierarchy->counters->coherence_invalidations += writes;
        if (page->dirty & bit_of(lowest_bit(left))) {
            hierarchy->counters->coherence_write_backs++;
            done = later(done, stored_at(hierarchy, page, lowest_bit(left)));
        }
    }
    return pimsim_hierarchy_write(hierarchy, page->number, lines & page->dirty, done);
}

static uint64_t yield_lines(struct hierarchy *hierarchy, struct page *page, uint64_t lines,
                            bool writes, uint64_t time)
{
    uint64_t done = time;
    lines &= writes ? held_anywhere(page) : page->dirty;
    for (uint64_t left = lines, group; left; left &= ~group) {
        group = left & group_of(hierarchy, lowest_bit(left));
        done = later(done, yield_group(hierarchy, page, group, writes, time));
    }
    release(hierarchy, page, lines, writes);
    return done;
}

uint64_t pimsim_core_yield(struct core *core, uint64_t address, uint64_t bytes, bool writes,
                           uint64_t time)
{
    if (bytes == 0)
        return time;
    struct hierarchy *hierarchy = &core->hierarchy;
    const uint64_t last = (address + bytes - 1) / CORE_LINE_BYTES;
    uint64_t done = time;
    for (uint64_t line = address / CORE_LINE_BYTES, end; line <= last; line = end + 1) {
        end = line / PAGE_LINES == last / PAGE_LINES ? last : line | (PAGE_LINES - 1);
        struct page *page = directory_find(&hierarchy->directory, line / PAGE_LINES);
        const uint64_t lines = bits_between(line % PAGE_LINES, end % PAGE_LINES);
        if (page)
            done = later(done, yield_lines(hierarchy, page, lines, writes, time));
    }
    hierarchy->counters->coherence_ps += done - time;
    return done;
}

void pimsim_core_expect_store(struct core *core, uint64_t address, uint64_t bytes, uint64_t done)
{
    if (bytes == 0)
        return;
    struct hierarchy *hierarchy = &core->hierarchy;
    struct pim_store *store = &hierarchy->pim_stores[hierarchy->pim_store_count++ % MAX_PIM_STORES];
    hierarchy->forgotten_stores_done = store->all_done;
    hierarchy->pim_stores_done = later(hierarchy->pim_stores_done, done);
    *store = (struct pim_store){
        .first = address / CORE_LINE_BYTES,
        .last = (address + bytes - 1) / CORE_LINE_BYTES,
        .done = done,
        .all_done = hierarchy->pim_stores_done,
    };
}

uint64_t pimsim_coherence_wait(struct hierarchy *hierarchy, uint64_t line, uint64_t time)
{
    /* A store that has left the list might have been to any line. */
    uint64_t done = later(time, hierarchy->forgotten_stores_done);
    for (uint64_t age = 1; age <= MAX_PIM_STORES; age++) {
        const struct pim_store *store =
            &hierarchy->pim_stores[(hierarchy->pim_store_count - age) % MAX_PIM_STORES];
        if (store->all_done <= done)
            break;
        if (store->first <= line && line <= store->last)
            done = later(done, store->done);
    }
    hierarchy->counters->pim_store_waits += done > time;
    return done;
}
