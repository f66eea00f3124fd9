/* SPDX-License-Identifier: MIT */
/* The slow half of booking a bus: a request that may fit before the last booking. */

#include "sim/model/bus.h"

static struct gap *gap_at(struct bus *bus, uint32_t age)
{
    return &bus->gaps[(bus->oldest_gap + age) % BUS_GAPS];
}

/* Keeps the part of a gap before TIME as a gap of its own, at the cost of the oldest. */
static void split_gap(struct bus *bus, uint32_t age, uint64_t time)
{
    if (age == 0)
        return;
    for (uint32_t i = 0; i < age; i++)
        *gap_at(bus, i) = *gap_at(bus, i + 1);
    gap_at(bus, age - 1)->end = time;
}

/* A gap that is used up goes to the old end of the ring, where it is the first to be reused. */
static void drop_gap(struct bus *bus, uint32_t age)
{
    for (uint32_t i = age; i > 0; i--)
        *gap_at(bus, i) = *gap_at(bus, i - 1);
    *gap_at(bus, 0) = (struct gap){0, 0};
}

uint64_t pimsim_bus_fill_gaps(struct bus *bus, uint64_t wanted, uint64_t *length)
{
    uint32_t age = BUS_GAPS - 1;
    while (age > 0 && gap_at(bus, age - 1)->end > wanted)
        age--;

    uint64_t end = wanted;
    for (; *length > 0 && age < BUS_GAPS; age++) {
        struct gap *gap = gap_at(bus, age);
        const uint64_t start = later(wanted, gap->start);
        end = earlier(start + *length, gap->end);
        *length -= end - start;
        if (end < gap->end) {
            if (start > gap->start)
                split_gap(bus, age, start);
            gap->start = end;
        } else if (start > gap->start) {
            gap->end = start;
        } else {
            drop_gap(bus, age);
        }
    }
    bus->last_gap_end = gap_at(bus, BUS_GAPS - 1)->end;
    return end;
}
