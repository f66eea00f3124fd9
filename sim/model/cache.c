/* SPDX-License-Identifier: MIT */
/* What a cache does too seldom to be inline. */

#include "config.h"

#include "sim/model/cache.h"

size_t cache_size(uint32_t set_count, uint32_t way_count)
{
    return set_count * (sizeof(struct cache_set) + way_count * sizeof(struct cache_way));
}

void cache_init(struct cache *cache, void *memory, uint32_t set_count, uint32_t way_count)
{
    struct cache_way *ways = memory;
    *cache = (struct cache){
        .ways = ways,
        .sets = (struct cache_set *)(ways + (size_t)set_count * way_count),
        .set_count = set_count,
        .way_count = way_count,
        .set_bits = (uint32_t)(31 - __builtin_clz(set_count)),
    };
    for (uint32_t i = 0; i < set_count; i++)
        cache->sets[i].order = UINT64_C(0xfedcba9876543210);
}

void cache_drop(const struct cache *cache, const struct cache_place *place)
{
    struct cache_set *set = place->set;
    const uint64_t way = (uint64_t)(place->way - place->ways);
    set->prints[way % 2] &= ~(UINT64_C(0xff) << way / 2 * 8);

    /* An empty way is the next to be filled. */
    const uint64_t newer = cache_newer_than(set->order, way);
    const uint64_t others = (set->order & newer) | (set->order >> 4 & ~newer);
    const uint32_t last = 4 * (cache->way_count - 1);
    set->order = (others & ~(UINT64_C(15) << last)) | way << last;
}
