/* SPDX-License-Identifier: MIT */
/* The directory: for each page that the caches hold any part of, where its lines are.

   One look-up then answers for every level, and a PIM access to a page that is not here
   needs nothing more. A line is an address divided by the line's size; its offset is its
   number within its page. */

#ifndef SIM_MODEL_DIRECTORY_H
#define SIM_MODEL_DIRECTORY_H

#include "sim/model/core.h"
#include "sim/model/prefetch.h"

enum { L1, L2, L3 };
enum { PAGE_LINES = 64 };
/* So many consecutive pages have their buckets together, in one line of the real cache. */
enum { NEIGHBOURS = 16 };

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* Each mask has a bit for each offset. */
struct page {
    _Alignas(64) uint64_t number;
    uint64_t held[CORE_CACHE_LEVELS];
    uint64_t dirty;    /* newer than memory */
    uint64_t modified; /* newer in the first cache than in the others */
    uint32_t first_set[CORE_CACHE_LEVELS];
    uint32_t index, next; /* its own place, and the next in its bucket or on the free list */
    struct stream stream;
    uint8_t ways[CORE_CACHE_LEVELS][PAGE_LINES];
};

struct directory {
    struct page *pages; /* index 0 is no page */
    uint32_t *buckets;
    uint32_t bucket_shift, used, free;
};

/* MEMORY is pimsim_directory_size bytes, zeroed and aligned like a page. Only what is needed is
 * touched.
 */
size_t pimsim_directory_size(size_t capacity);
void pimsim_directory_init(struct directory *directory, void *memory, size_t capacity);

/* Adds a page that is absent, with no lines. There must be room. */
struct page *pimsim_directory_add(struct directory *directory, uint64_t number);
void pimsim_directory_remove(struct directory *directory, struct page *page);

static inline uint32_t *directory_bucket(const struct directory *directory, uint64_t number)
{
    const uint64_t hash = number / NEIGHBOURS * GOLDEN_RATIO >> directory->bucket_shift;
    return &directory->buckets[hash ^ number % NEIGHBOURS];
}

static inline struct page *directory_find(const struct directory *directory, uint64_t number)
{
    for (uint32_t i = *directory_bucket(directory, number); i; i = directory->pages[i].next)
        if (__builtin_expect(directory->pages[i].number == number, 1))
            return &directory->pages[i];
    return NULL;
}

static inline uint64_t held_anywhere(const struct page *page)
{
    return page->held[L1] | page->held[L2] | page->held[L3];
}

static inline uint64_t bit_of(size_t offset)
{
    return UINT64_C(1) << offset;
}

static inline uint64_t bits_between(size_t first, size_t last)
{
    return 2 * bit_of(last) - bit_of(first);
}

static inline size_t lowest_bit(uint64_t bits)
{
    return (size_t)__builtin_ctzll(bits);
}

/* The lowest unbroken run of BITS. */
static inline uint64_t lowest_run(uint64_t bits)
{
    return bits & ~(bits + (bits & -bits));
}

static inline size_t run_length(uint64_t run)
{
    return PAGE_LINES - (size_t)__builtin_clzll(run) - lowest_bit(run);
}

#endif
