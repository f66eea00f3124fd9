/* SPDX-License-Identifier: MIT */
/* The path of a miss. As in Skylake's server parts, memory fills the first two caches,
   and the third holds only what the second has evicted.

   A line is put in its cache as soon as it is asked for, with the time at which it will
   arrive. A second access to a line in flight is then just a hit that ends late. */

#include "config.h"

#include "sim/model/hierarchy.h"

#include "sim/model/cube.h"

#include <string.h>

static const struct pim_cache *shape_of(const struct pim_machine *machine, size_t level)
{
    return level == L1 ? &machine->host.l1 : level == L2 ? &machine->host.l2 : &machine->host.l3;
}

static uint32_t sets_of(const struct pim_cache *shape)
{
    return shape->kib * (1024 / CORE_LINE_BYTES) / shape->ways;
}

size_t hierarchy_size(const struct pim_machine *machine)
{
    size_t size = 0;
    for (size_t i = 0; i < CORE_CACHE_LEVELS; i++)
        size += cache_size(sets_of(shape_of(machine, i)), shape_of(machine, i)->ways);
    return size;
}

void hierarchy_init(struct hierarchy *hierarchy, void *memory, const struct pim_machine *machine,
                    struct cube *cube)
{
    char *next = memory;
    for (size_t i = 0; i < CORE_CACHE_LEVELS; i++) {
        const struct pim_cache *shape = shape_of(machine, i);
        struct level *level = &hierarchy->levels[i];
        cache_init(&level->cache, next, sets_of(shape), shape->ways);
        next += cache_size(sets_of(shape), shape->ways);
        level->latency_ps = host_ps(machine, shape->cycles, 1);
        level->line_ps = host_ps(machine, CORE_LINE_BYTES, shape->bytes_per_cycle);
    }
    hierarchy->cube = cube;
    hierarchy->uncore_ps = host_ps(machine, machine->host.uncore_cycles, 1);
    hierarchy->fills.count = machine->host.fill_buffers;
    hierarchy->requests.count = machine->host.memory_requests;
    memset(hierarchy->open_lines, 0xff, sizeof hierarchy->open_lines);
    prefetch_init(&hierarchy->prefetcher, machine->host.prefetch_streams,
                  machine->host.prefetch_lines);
}

/* Half of the uncore's time is on the way out, and half on the way back. */
uint64_t hierarchy_write(struct hierarchy *hierarchy, uint64_t line, uint64_t time)
{
    hierarchy->counters->lines_written++;
    return pimsim_cube_host_write(hierarchy->cube, line * CORE_LINE_BYTES, CORE_LINE_BYTES,
                                  time + hierarchy->uncore_ps / 2);
}

/* Sends a miss to the cube as soon as a buffer is free, which moves TIME on. */
static inline uint64_t read_line(struct hierarchy *hierarchy, uint64_t line, uint64_t *time)
{
    uint64_t *buffer = take_buffer(&hierarchy->requests);
    *time = later_of(*time, *buffer);
    uint64_t leaves = *time + hierarchy->levels[L3].latency_ps;
    if (leaves < hierarchy->pim_stores_done)
        leaves = coherence_wait(hierarchy, line, leaves);
    hierarchy->counters->lines_read++;
    const uint64_t leg = hierarchy->uncore_ps / 2;
    *buffer = leg + pimsim_cube_host_read(hierarchy->cube, line * CORE_LINE_BYTES, CORE_LINE_BYTES,
                                          leaves + leg);
    return *buffer;
}

/* Misses come in program order but not in order of time. So a path is booked from when
   the instruction was ISSUED: it bounds the rate, and a late miss holds up no other. */
static inline uint64_t cross(struct level *level, uint64_t issued, uint64_t time)
{
    const uint64_t turn = later_of(level->path_free, issued);
    level->path_free = turn + level->line_ps;
    return later_of(turn, time) + level->latency_ps;
}

static inline void uncount(struct hierarchy *hierarchy, const struct cache_way *way)
{
    struct page_count *count = page_count_of(hierarchy, way->line);
    count->held--;
    count->dirty -= way->is_dirty;
}

/* Puts an absent line in the second cache. Its victim moves to the third. */
static inline void fill_second(struct hierarchy *hierarchy, struct cache_place *place,
                               uint64_t ready, uint64_t time)
{
    struct cache_way victim, oldest;
    page_count_of(hierarchy, place->line)->held++;
    if (!cache_insert(&hierarchy->levels[L2].cache, place, ready, &victim))
        return;

    const struct level *third = &hierarchy->levels[L3];
    struct cache_place below = cache_place_of(&third->cache, victim.line);
    if (cache_insert(&third->cache, &below, 0, &oldest)) {
        uncount(hierarchy, &oldest);
        if (oldest.is_dirty)
            hierarchy_write(hierarchy, oldest.line, time + third->latency_ps);
    }
    *below.way = victim;
}

/* Takes LINE out of the third cache into COPY, if it is there. */
static inline bool take_from_third(struct hierarchy *hierarchy, uint64_t line,
                                   struct cache_way *copy)
{
    const struct cache *third = &hierarchy->levels[L3].cache;
    const struct cache_place place = cache_find(third, line);
    if (!place.way)
        return false;
    *copy = *place.way;
    uncount(hierarchy, copy);
    cache_drop(third, &place);
    return true;
}

/* Brings an absent line to its PLACE in the second cache. True if it came from the cube. */
static inline __attribute__((always_inline)) bool
fetch(struct hierarchy *hierarchy, struct cache_place *place, uint64_t issued, uint64_t time)
{
    struct cache_way copy;
    if (take_from_third(hierarchy, place->line, &copy)) {
        const uint64_t ready = later_of(cross(&hierarchy->levels[L3], issued, time), copy.ready);
        fill_second(hierarchy, place, ready, time);
        if (copy.is_dirty)
            make_dirty(hierarchy, place->way);
        return false;
    }
    const uint64_t ready = read_line(hierarchy, place->line, &time);
    fill_second(hierarchy, place, ready, time);
    return true;
}

static void prefetch_after(struct hierarchy *hierarchy, uint64_t line, uint64_t issued,
                           uint64_t time)
{
    uint64_t wanted[PREFETCH_DEGREE];
    const size_t count = prefetch_observe(&hierarchy->prefetcher, line, wanted);
    for (size_t i = 0; i < count; i++) {
        struct cache_place place = cache_find(&hierarchy->levels[L2].cache, wanted[i]);
        if (!place.way) {
            hierarchy->counters->prefetches++;
            fetch(hierarchy, &place, issued, time);
        }
    }
}

/* A dirty line leaves the first cache for the second, which may have let it go. */
static void write_to_second(struct hierarchy *hierarchy, uint64_t line, uint64_t time)
{
    struct level *second = &hierarchy->levels[L2];
    struct cache_place place = cache_find(&second->cache, line);
    if (!place.way) {
        struct cache_way stale;
        take_from_third(hierarchy, line, &stale);
        fill_second(hierarchy, &place, time, time);
    }
    make_dirty(hierarchy, place.way);
    second->path_free += second->line_ps;
}

static struct cache_way *fill_first(struct hierarchy *hierarchy, uint64_t line, uint64_t ready,
                                    uint64_t time)
{
    const struct cache *first = &hierarchy->levels[L1].cache;
    struct cache_place place = cache_place_of(first, line);
    struct cache_way victim;
    page_count_of(hierarchy, line)->held++;
    if (cache_insert(first, &place, ready, &victim)) {
        uncount(hierarchy, &victim);
        if (victim.is_dirty)
            write_to_second(hierarchy, victim.line, time);
    }
    return place.way;
}

struct cache_way *hierarchy_miss(struct hierarchy *hierarchy, uint64_t line, uint64_t issued,
                                 uint64_t time)
{
    uint64_t *misses = hierarchy->counters->misses;
    uint64_t *buffer = take_buffer(&hierarchy->fills);
    time = later_of(time, *buffer);
    misses[L1]++;

    struct cache_place place = cache_find(&hierarchy->levels[L2].cache, line);
    if (place.way) {
        cache_touch(&place);
    } else {
        misses[L2]++;
        misses[L3] += fetch(hierarchy, &place, issued, time);
    }
    *buffer = later_of(cross(&hierarchy->levels[L2], issued, time), place.way->ready);
    prefetch_after(hierarchy, line, issued, time);
    return fill_first(hierarchy, line, *buffer, time);
}

/* Stores to one line combine, so only the first of them sends it. */
uint64_t hierarchy_stream(struct hierarchy *hierarchy, uint64_t line, uint64_t time)
{
    coherence_discard(hierarchy, line);
    const uint64_t page = line >> PAGE_LINE_BITS;
    uint64_t *open = &hierarchy->open_lines[page * GOLDEN_RATIO >> (64 - OPEN_LINE_BITS)];
    if (*open == line)
        return time;
    *open = line;

    uint64_t *buffer = take_buffer(&hierarchy->requests);
    time = coherence_wait(hierarchy, line, later_of(time, *buffer));
    *buffer = hierarchy_write(hierarchy, line, time + hierarchy->levels[L3].latency_ps);
    return time;
}
