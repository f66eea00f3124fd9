/* SPDX-License-Identifier: MIT */
/* The stream prefetcher, which watches the first cache's misses.

   A stream is the misses within one page. Once two steps in a row are equal, each further
   miss makes two fetches, so the stream pulls ahead until it is at its reach. */

#ifndef SIM_MODEL_PREFETCH_H
#define SIM_MODEL_PREFETCH_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { PREFETCH_DEGREE = 2, MOST_DISORDER = 4 /* lines */ };

struct stream {
    uint64_t last;   /* the line that missed last */
    uint64_t expiry; /* it is forgotten when so many streams have been started */
    int32_t step;    /* from the miss before, in lines */
    int32_t ahead;   /* how many steps beyond LAST have been fetched */
};

struct prefetcher {
    uint64_t started, capacity; /* streams */
    int32_t reach;              /* lines */
};

static inline bool stream_is_live(const struct prefetcher *prefetcher, const struct stream *stream)
{
    return prefetcher->started < stream->expiry;
}

static inline uint64_t stream_line(const struct stream *stream, int32_t steps)
{
    return stream->last + (uint64_t)((int64_t)steps * stream->step);
}

/* Starts STREAM at LINE, unless that is where the stream of the NEIGHBOUR page was heading. */
static inline void stream_start(struct prefetcher *prefetcher, struct stream *stream,
                                struct stream *neighbour, uint64_t line)
{
    if (neighbour && stream_is_live(prefetcher, neighbour) && stream_line(neighbour, 1) == line) {
        *stream = *neighbour;
        neighbour->expiry = 0;
    } else {
        *stream = (struct stream){.last = line};
        prefetcher->started++;
    }
}

/* Moves STREAM on to LINE. True if it was heading there, and should fetch. */
static inline bool stream_follow(const struct prefetcher *prefetcher, struct stream *stream,
                                 uint64_t line)
{
    stream->expiry = prefetcher->started + prefetcher->capacity;
    const int32_t step = (int32_t)(line - stream->last);
    if (step == stream->step) {
        stream->last = line;
        stream->ahead -= stream->ahead > 0;
        return step != 0;
    }
    /* Unrolled code may take consecutive lines a little out of order. */
    if (abs(stream->step) == 1 && abs(step) <= MOST_DISORDER && abs(step) <= stream->ahead) {
        if (step * stream->step <= 0)
            return false;
        stream->last = line;
        stream->ahead -= abs(step);
        return true;
    }
    stream->last = line;
    stream->step = step;
    stream->ahead = 0;
    return false;
}

static inline bool stream_can_fetch(const struct prefetcher *prefetcher,
                                    const struct stream *stream)
{
    return (stream->ahead + 1) * abs(stream->step) <= prefetcher->reach;
}

/* Takes STREAM's next line and, if its lines are adjacent, the rest of that line's aligned
   GROUP. Returns how many that is, from FIRST upwards. */
static inline size_t stream_fetch(struct stream *stream, size_t group, uint64_t *first)
{
    const uint64_t line = stream_line(stream, stream->ahead + 1);
    const size_t below = line & (group - 1);
    const size_t count = stream->step == 1 ? group - below : stream->step == -1 ? below + 1 : 1;
    *first = stream->step == -1 ? line - below : line;
    stream->ahead += (int32_t)count;
    return count;
}

#endif
