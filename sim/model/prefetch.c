/* SPDX-License-Identifier: MIT */
/* A stream is the misses within one page. Once two steps in a row are equal, each
   further miss fetches two lines, so the stream pulls ahead until it is at its reach.
   A stream that runs off its page carries on in the next. */

#include "config.h"

#include "sim/model/prefetch.h"

#include <stdlib.h>

void prefetch_init(struct prefetcher *prefetcher, uint32_t streams, uint32_t reach)
{
    if (streams == 0)
        return;
    const uint32_t sets = (streams + CACHE_MAX_WAYS - 1) / CACHE_MAX_WAYS;
    cache_init(&prefetcher->pages, &prefetcher->storage, sets, streams / sets);
    prefetcher->reach = (int32_t)reach;
}

static struct stream *stream_at(struct prefetcher *prefetcher, const struct cache_way *way)
{
    return &prefetcher->streams[way - prefetcher->pages.ways];
}

/* Arrays advance in step, often a power of two apart: scatter their pages over the sets. */
static struct cache_place find_page(const struct prefetcher *prefetcher, uint64_t page)
{
    return cache_find(&prefetcher->pages, __builtin_bswap64(page * GOLDEN_RATIO));
}

/* The stream that enters a new page at LINE: a neighbour's, or a fresh one. */
static struct stream enter_page(struct prefetcher *prefetcher, uint64_t line)
{
    const uint64_t page = line >> PAGE_LINE_BITS;
    const bool is_from_below = line % PAGE_LINES < PAGE_LINES / 2;
    const struct cache_place place = find_page(prefetcher, is_from_below ? page - 1 : page + 1);
    if (place.way) {
        const struct stream neighbour = *stream_at(prefetcher, place.way);
        if (neighbour.last + (uint64_t)neighbour.step == line) {
            cache_drop(&prefetcher->pages, &place);
            return neighbour;
        }
    }
    return (struct stream){.last = line};
}

static struct stream *find_stream(struct prefetcher *prefetcher, uint64_t line)
{
    struct cache_place place = find_page(prefetcher, line >> PAGE_LINE_BITS);
    if (place.way) {
        cache_touch(&place);
    } else {
        const struct stream entering = enter_page(prefetcher, line);
        struct cache_way forgotten;
        cache_insert(&prefetcher->pages, &place, 0, &forgotten);
        *stream_at(prefetcher, place.way) = entering;
    }
    return stream_at(prefetcher, place.way);
}

/* Moves STREAM on to LINE. False if LINE is not where it was heading. */
static bool follow(struct stream *stream, uint64_t line)
{
    const int32_t step = (int32_t)(line - stream->last);
    /* Unrolled code may take consecutive lines a little out of order. */
    const int32_t steps = step == stream->step     ? 1
                          : abs(stream->step) == 1 ? step * stream->step
                                                   : 0;
    if (steps < 0 && -steps <= stream->ahead)
        return false;
    stream->last = line;
    if (steps == 1 || (steps > 1 && steps <= stream->ahead)) {
        stream->ahead = stream->ahead > steps ? stream->ahead - steps : 0;
        return step != 0;
    }
    stream->step = step;
    stream->ahead = 0;
    return false;
}

size_t prefetch_observe(struct prefetcher *prefetcher, uint64_t line,
                        uint64_t wanted[PREFETCH_DEGREE])
{
    if (prefetcher->reach == 0)
        return 0;
    struct stream *stream = find_stream(prefetcher, line);
    if (!follow(stream, line))
        return 0;
    size_t count = 0;
    while (count < PREFETCH_DEGREE && (stream->ahead + 1) * abs(stream->step) <= prefetcher->reach)
        wanted[count++] = line + (uint64_t)(++stream->ahead * (int64_t)stream->step);
    return count;
}
