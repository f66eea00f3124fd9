/* SPDX-License-Identifier: MIT */
/* The ways of one set-associative cache, and which of them to fill next.

   Nothing here searches: the directory knows which way holds a line. A set keeps its ways'
   order of use in one word, a nibble each, so replacing the least recently used takes a
   little arithmetic and no loop. */

#ifndef SIM_MODEL_CACHE_H
#define SIM_MODEL_CACHE_H

#include <stddef.h>
#include <stdint.h>

enum { CACHE_MAX_WAYS = 16, NO_OCCUPANT = 0 };

struct cache {
    uint64_t *orders;    /* for each set; the lowest nibble names the way used last */
    uint32_t *occupants; /* a row for each way, so that a stream walks along one row */
    size_t set_count, way_count, row_length;
    size_t last_nibble; /* the bit in an order where the least recently used way is */
};

/* MEMORY is pimsim_cache_size bytes, zeroed. */
size_t pimsim_cache_size(size_t set_count, size_t way_count);
void pimsim_cache_init(struct cache *cache, void *memory, size_t set_count, size_t way_count);

/* Slots number the ways of all sets, with some gaps. */
size_t pimsim_cache_slot_count(size_t set_count, size_t way_count);

static inline size_t cache_slot(const struct cache *cache, size_t set, size_t way)
{
    return way * cache->row_length + set;
}

/* A mask of the nibbles of ORDER that are more recent than WAY's. Nibbles beyond the
   last way are stale, and harmless, because the first match counts. */
static inline uint64_t cache_newer_than(uint64_t order, size_t way)
{
    const uint64_t ones = UINT64_C(0x1111111111111111), difference = order ^ way * ones;
    const uint64_t zeros = (difference - ones) & ~difference & 8 * ones;
    return ((zeros & -zeros) >> 3) - 1;
}

/* Makes WAY the most recently used. */
static inline void cache_touch(const struct cache *cache, size_t set, size_t way)
{
    const uint64_t order = cache->orders[set];
    if ((order & 15) == way)
        return;
    const uint64_t newer = cache_newer_than(order, way);
    cache->orders[set] = (order & ~newer << 4) | (order & newer) << 4 | way;
}

static inline size_t cache_oldest_way(const struct cache *cache, size_t set)
{
    return cache->orders[set] >> cache->last_nibble & 15;
}

/* Gives OCCUPANT an empty way, or else the least recently used, whose occupant is VICTIM. */
static inline size_t cache_insert(const struct cache *cache, size_t set, uint32_t occupant,
                                  uint32_t *victim)
{
    const uint64_t order = cache->orders[set];
    const size_t way = cache_oldest_way(cache, set);
    uint32_t *slot = &cache->occupants[cache_slot(cache, set, way)];
    cache->orders[set] = order << 4 | way;
    *victim = *slot;
    *slot = occupant;
    return way;
}

/* The occupant that SET would evict, if the COUNT sets from there on would evict
   consecutive ones. Otherwise NO_OCCUPANT. */
static inline uint32_t cache_oldest_run(const struct cache *cache, size_t set, uint32_t count)
{
    const uint32_t first = cache->occupants[cache_slot(cache, set, cache_oldest_way(cache, set))];
#pragma GCC unroll 4
    for (uint32_t i = 1; i < count; i++)
        if (cache->occupants[cache_slot(cache, set + i, cache_oldest_way(cache, set + i))] !=
            first + i)
            return NO_OCCUPANT;
    return first;
}

/* Empties WAY, which is then the next to be filled. */
static inline void cache_drop(const struct cache *cache, size_t set, size_t way)
{
    const uint64_t order = cache->orders[set], newer = cache_newer_than(order, way);
    const uint64_t others = (order & newer) | (order >> 4 & ~newer);
    const size_t last = cache->last_nibble;
    cache->occupants[cache_slot(cache, set, way)] = NO_OCCUPANT;
    cache->orders[set] = (others & ~(UINT64_C(15) << last)) | (uint64_t)way << last;
}

#endif
