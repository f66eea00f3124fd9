/* SPDX-License-Identifier: MIT */
/* With a limit, the finishes of the requests in flight form a heap, soonest first. */

#include "sim/model/feed.h"

#include "sim/model/vault.h"

static void push_finish(struct feed *feed, uint64_t time)
{
    uint32_t place = feed->count++;
    for (; place > 0 && feed->finishes[(place - 1) / 2] > time; place = (place - 1) / 2)
        feed->finishes[place] = feed->finishes[(place - 1) / 2];
    feed->finishes[place] = time;
}

static uint64_t pop_finish(struct feed *feed)
{
    uint64_t *heap = feed->finishes;
    const uint64_t soonest = heap[0], moved = heap[--feed->count];
    uint32_t place = 0;
    for (uint32_t child = 1; child < feed->count; place = child, child = 2 * child + 1) {
        child += child + 1 < feed->count && heap[child + 1] < heap[child];
        if (heap[child] >= moved)
            break;
        heap[place] = heap[child];
    }
    heap[place] = moved;
    return soonest;
}

void pimsim_feed(struct feed *feed, uint64_t address, uint32_t bytes, bool writes,
                 uint64_t earliest)
{
    struct cube *cube = feed->cube;
    feed->now = later(feed->now, earliest);
    if (feed->outstanding > 0 && feed->count == feed->outstanding)
        feed->now = later(feed->now, pop_finish(feed));

    uint64_t done = 0;
    for (uint32_t part; bytes > 0; address += part, bytes -= part) {
        part = cube_bytes_in_block(cube, address, bytes);
        const struct request request =
            vault_request(cube, address, part, feed->now, CUBE_FROM_NOWHERE);
        const struct reply reply = writes ? vault_write(cube, request) : vault_read(cube, request);
        feed->now = reply.accepted;
        done = later(done, reply.done);
    }
    if (feed->outstanding > 0)
        push_finish(feed, done);
}
