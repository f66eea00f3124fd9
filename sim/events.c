/* pim-sim's end of the channel's ring of events. */

#include "config.h"

#include "sim/run.h"
#include "sim/timeline.h"
#include "sim/write-requests.h"

/* Tries at a slot that was claimed and never filled, while the ring is full behind it. */
enum { PATIENCE = 2000 };

void record_event(struct run *run, const struct channel_event *event)
{
    if (run->timeline)
        timeline_add(run->timeline, event);
    if (run->requests && (event->kind == EVENT_READ || event->kind == EVENT_WRITE))
        write_request(run->requests, event);
}

/* A process may be killed between claiming a slot and filling it. */
static bool is_abandoned(struct run *run, uint64_t waiting, bool has_ended)
{
    return has_ended || (waiting > CHANNEL_EVENTS && ++run->vain_tries > PATIENCE);
}

bool take_events(struct run *run, bool has_ended)
{
    struct channel_log *log = &run->channel->log;
    const uint64_t first = log->taken, waiting = log->claimed - first;
    /* Room is given back in parts, so that the program runs while this works. */
    const uint64_t most = has_ended ? CHANNEL_EVENTS : CHANNEL_EVENTS / 8;
    uint64_t count = 0;
    for (; count < waiting && count < most; count++) {
        const struct channel_slot *slot = &log->slots[(first + count) % CHANNEL_EVENTS];
        if (slot->stamp == first + count + 1) {
            const struct channel_event event = slot->event;
            record_event(run, &event);
        } else if (!is_abandoned(run, waiting - count, has_ended)) {
            break;
        }
        run->vain_tries = 0;
    }
    log->taken = first + count;
    return count == most;
}
