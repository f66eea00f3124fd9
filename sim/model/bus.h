/* SPDX-License-Identifier: MIT */
/* A vault's data bus, as a calendar: when its bookings end, and its latest idle gaps.

   A real controller lets a request overtake one that waits for its bank. Here the
   earlier request is booked first and leaves a gap, which the later one fills. It may
   spread over several gaps, which stands for shifting the bookings between them. No
   moment is booked twice, so no run can exceed the bus's rate. */

#ifndef SIM_MODEL_BUS_H
#define SIM_MODEL_BUS_H

#include "sim/model/moments.h"

#include <stdbool.h>
#include <stdint.h>

enum { BUS_GAPS = 8 };

struct bus {
    uint64_t free;         /* the end of the last booking */
    uint64_t last_gap_end; /* no gap ends later */
    uint32_t oldest_gap;
    struct gap {
        uint64_t start, end;
    } gaps[BUS_GAPS]; /* a ring, in order of time */
};

/* Books as much of *LENGTH as fits in gaps after WANTED, and takes that from *LENGTH.
   Returns where that part ends. */
uint64_t pimsim_bus_fill_gaps(struct bus *bus, uint64_t wanted, uint64_t *length);

/* Books LENGTH from WANTED on, and returns its end. */
static inline uint64_t bus_book(struct bus *bus, uint64_t wanted, uint64_t length)
{
    if (wanted < bus->last_gap_end) {
        uint64_t rest = length;
        const uint64_t end = pimsim_bus_fill_gaps(bus, wanted, &rest);
        if (rest == 0)
            return end;
        length = rest;
    }
    if (wanted > bus->free) {
        bus->gaps[bus->oldest_gap++ % BUS_GAPS] = (struct gap){bus->free, wanted};
        bus->free = bus->last_gap_end = wanted;
    }
    return bus->free += length;
}

#endif
