/* SPDX-License-Identifier: MIT */
/* One set-associative cache that evicts its least recently used line.

   A set keeps a one-byte fingerprint of each way and the ways' order of use, a nibble
   each, in a few words. So a search or an update is a little arithmetic on those words,
   with no loop over the ways. A line here is an address divided by the line's size. */

#ifndef SIM_MODEL_CACHE_H
#define SIM_MODEL_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CACHE_MAX_WAYS = 16, PAGE_LINE_BITS = 6, PAGE_LINES = 1 << PAGE_LINE_BITS };

struct cache_way {
    uint64_t line;
    uint64_t ready : 63; /* when its data arrives */
    bool is_dirty : 1;
};

struct cache_set {
    uint64_t prints[CACHE_MAX_WAYS / 8]; /* 0 for an empty way; otherwise the top bit is set */
    uint64_t order;                      /* the lowest nibble names the way used last */
};

struct cache {
    struct cache_set *sets;
    struct cache_way *ways;
    uint32_t set_count, way_count, set_bits;
};

/* Where a line is, or would be put. */
struct cache_place {
    struct cache_set *set;
    struct cache_way *ways; /* those of the set */
    struct cache_way *way;  /* NULL if the line is absent */
    uint64_t line, print;
};

/* MEMORY is cache_size bytes, zeroed. */
size_t cache_size(uint32_t set_count, uint32_t way_count);
void cache_init(struct cache *cache, void *memory, uint32_t set_count, uint32_t way_count);

/* Empties the way that a search found. */
void cache_drop(const struct cache *cache, const struct cache_place *place);

#define EACH_BYTE UINT64_C(0x0101010101010101)
#define EACH_NIBBLE UINT64_C(0x1111111111111111)
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* Real pages lie anywhere in memory, so strides of many pages do not crowd into one
   set. Mixing the tag into the page's part of the index has the same effect. */
static inline size_t cache_index(const struct cache *cache, uint64_t line)
{
    const uint64_t tag = line >> cache->set_bits;
    const uint64_t mixed = line ^ (tag ^ tag >> 4 ^ tag >> 8) << PAGE_LINE_BITS;
    const uint32_t mask = cache->set_count - 1;
    return cache->set_count & mask ? mixed % cache->set_count : mixed & mask;
}

/* The place for a line that is known to be absent. */
static inline struct cache_place cache_place_of(const struct cache *cache, uint64_t line)
{
    const size_t index = cache_index(cache, line);
    return (struct cache_place){
        .set = &cache->sets[index],
        .ways = &cache->ways[index * cache->way_count],
        .line = line,
        .print = (line >> cache->set_bits) * GOLDEN_RATIO >> 57 | 0x80,
    };
}

static inline __attribute__((always_inline)) struct cache_place
cache_find(const struct cache *cache, uint64_t line)
{
    struct cache_place place = cache_place_of(cache, line);
    /* Bit 8i + 7 marks a match in way 2i + 1, and bit 8i + 3 one in way 2i. */
    const uint64_t wanted = place.print * EACH_BYTE, tops = 0x80 * EACH_BYTE;
    const uint64_t even = place.set->prints[0], odd = place.set->prints[1];
    uint64_t matches = (even & ~(((even ^ wanted) | tops) - EACH_BYTE) & tops) >> 4 |
                       (odd & ~(((odd ^ wanted) | tops) - EACH_BYTE) & tops);
    for (; matches; matches &= matches - 1) {
        struct cache_way *way = &place.ways[__builtin_ctzll(matches) / 4];
        if (way->line == line) {
            place.way = way;
            break;
        }
    }
    return place;
}

/* A mask of the nibbles of ORDER that are more recent than WAY's. */
static inline uint64_t cache_newer_than(uint64_t order, uint64_t way)
{
    const uint64_t difference = order ^ way * EACH_NIBBLE;
    const uint64_t zeros = (difference - EACH_NIBBLE) & ~difference & 8 * EACH_NIBBLE;
    return ((zeros & -zeros) >> 3) - 1;
}

/* Makes the way that a search found the most recently used. */
static inline void cache_touch(const struct cache_place *place)
{
    const uint64_t way = (uint64_t)(place->way - place->ways), order = place->set->order;
    const uint64_t newer = cache_newer_than(order, way);
    place->set->order = (order & ~newer << 4) | (order & newer) << 4 | way;
}

/* Puts an absent line in its PLACE, clean. If that evicts another, sets VICTIM and is true. */
static inline bool cache_insert(const struct cache *cache, struct cache_place *place,
                                uint64_t ready, struct cache_way *victim)
{
    /* Nibbles beyond the last way are stale, and harmless: the first match counts. */
    const uint64_t way = place->set->order >> 4 * (cache->way_count - 1) & 15;
    place->set->order = place->set->order << 4 | way;

    uint64_t *prints = &place->set->prints[way % 2];
    const uint64_t shift = way / 2 * 8, old_print = *prints >> shift & 0xff;
    *prints ^= (old_print ^ place->print) << shift;

    place->way = &place->ways[way];
    *victim = *place->way;
    *place->way = (struct cache_way){.line = place->line, .ready = ready & INT64_MAX};
    return old_print != 0;
}

#endif
