/* SPDX-License-Identifier: MIT */
/* The stream prefetcher, which watches the first cache's misses and names the lines
   that are likely to come next. */

#ifndef SIM_MODEL_PREFETCH_H
#define SIM_MODEL_PREFETCH_H

#include "sim/model/cache.h"

enum { PREFETCH_MAX_STREAMS = 64, PREFETCH_DEGREE = 2 };

struct stream {
    uint64_t last; /* the line that missed last */
    int32_t step;  /* from the miss before it, in lines */
    int32_t ahead; /* how many steps beyond it have been fetched */
};

struct prefetcher {
    int32_t reach; /* in lines */
    struct cache pages;
    struct stream streams[PREFETCH_MAX_STREAMS]; /* one for each way of PAGES */
    struct {
        struct cache_way ways[PREFETCH_MAX_STREAMS];
        struct cache_set sets[PREFETCH_MAX_STREAMS / CACHE_MAX_WAYS];
    } storage;
};

/* PREFETCHER is zeroed. With no STREAMS or no REACH it never fetches. */
void prefetch_init(struct prefetcher *prefetcher, uint32_t streams, uint32_t reach);

/* Learns of a miss on LINE. Returns how many lines it has put in WANTED. */
size_t prefetch_observe(struct prefetcher *prefetcher, uint64_t line,
                        uint64_t wanted[PREFETCH_DEGREE]);

#endif
