/* SPDX-License-Identifier: MIT */
/* The directory is a hash table with chains. Freed pages are used again first, so its
   memory follows what the caches hold and not the length of the run. */

#include "config.h"

#include "sim/model/directory.h"

#include <string.h>

/* It is full only when each page has one line cached, so half as many buckets are plenty. */
static uint32_t bucket_bits(size_t capacity)
{
    return (uint32_t)(63 - __builtin_clzll(capacity | NEIGHBOURS));
}

size_t pimsim_directory_size(size_t capacity)
{
    return (capacity + 1) * sizeof(struct page) + (sizeof(uint32_t) << bucket_bits(capacity));
}

void pimsim_directory_init(struct directory *directory, void *memory, size_t capacity)
{
    struct page *pages = memory;
    *directory = (struct directory){
        .pages = pages,
        .buckets = (uint32_t *)(pages + capacity + 1),
        .bucket_shift = 64 - bucket_bits(capacity),
    };
}

struct page *pimsim_directory_add(struct directory *directory, uint64_t number)
{
    const uint32_t index = directory->free ? directory->free : ++directory->used;
    struct page *page = &directory->pages[index];
    uint32_t *bucket = directory_bucket(directory, number);
    directory->free = page->next;
    memset(page, 0, offsetof(struct page, ways));
    page->number = number;
    page->index = index;
    page->next = *bucket;
    *bucket = index;
    return page;
}

void pimsim_directory_remove(struct directory *directory, struct page *page)
{
    uint32_t *link = directory_bucket(directory, page->number);
    while (*link != page->index)
        link = &directory->pages[*link].next;
    *link = page->next;
    page->next = directory->free;
    directory->free = page->index;
}
