/* SPDX-License-Identifier: MIT */
/* The program's end of the channel's ring of events. */

#include "config.h"

#include "sim/runtime/log.h"

#include "sim/runtime/session.h"
#include "sim/runtime/system.h"

#include <errno.h>
#include <time.h>

bool pimsim_wait_for_reader(void)
{
    static const struct timespec moment = {.tv_nsec = 200000};
    if (SYSCALL(kill, pimsim_channel->reader, 0) == -ESRCH)
        return false;
    SYSCALL(nanosleep, &moment, NULL);
    return true;
}

void pimsim_log(struct channel_event event)
{
    struct channel_log *log = &pimsim_channel->log;
    const uint64_t number = atomic_fetch_add(&log->claimed, 1);
    while (number >= log->taken + CHANNEL_EVENTS)
        if (!pimsim_wait_for_reader())
            return;
    struct channel_slot *slot = &log->slots[number % CHANNEL_EVENTS];
    slot->event = event;
    atomic_store_explicit(&slot->stamp, number + 1, memory_order_release);
}
