/* SPDX-License-Identifier: MIT */
/* Lays a cache out in memory. */

#include "config.h"

#include "sim/model/cache.h"

/* Rows a power of two apart would collide in the real processor's caches. An even length
   keeps whatever follows the rows aligned. */
static size_t row_length(size_t set_count)
{
    enum { PADDING = 16 };
    return set_count + set_count % 2 + PADDING;
}

size_t pimsim_cache_slot_count(size_t set_count, size_t way_count)
{
    return way_count * row_length(set_count);
}

size_t pimsim_cache_size(size_t set_count, size_t way_count)
{
    return set_count * sizeof(uint64_t) +
           pimsim_cache_slot_count(set_count, way_count) * sizeof(uint32_t);
}

void pimsim_cache_init(struct cache *cache, void *memory, size_t set_count, size_t way_count)
{
    uint64_t *orders = memory;
    *cache = (struct cache){
        .orders = orders,
        .occupants = (uint32_t *)(orders + set_count),
        .set_count = set_count,
        .way_count = way_count,
        .last_nibble = 4 * (way_count - 1),
        .row_length = row_length(set_count),
    };
    for (size_t i = 0; i < set_count; i++)
        orders[i] = UINT64_C(0xfedcba9876543210);
}
