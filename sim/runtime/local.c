/* SPDX-License-Identifier: MIT */
/* The areas of memory that are local to a quadrant: see sim/model/quadrant.h. */

#include "config.h"

#include "sim/model/quadrant.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/probe.h"
#include "sim/runtime/session.h"
#include "sim/runtime/timing.h"

#include <string.h>

enum { MAX_LOCAL_AREAS = 1 << 16 };

static struct local_area {
    uintptr_t start, end;
    uint32_t quadrant;
} areas[MAX_LOCAL_AREAS]; /* in order of address */

size_t pimsim_local_area_count;

/* The first area that ends after ADDRESS, or the place for one. */
static size_t area_from(uintptr_t address)
{
    size_t first = 0;
    for (size_t count = pimsim_local_area_count; count > 0; count /= 2)
        first += areas[first + count / 2].end <= address ? (count + 1) / 2 : 0;
    return first;
}

uint64_t pimsim_localize(uintptr_t address, uint64_t model)
{
    const size_t number = area_from(address);
    if (number == pimsim_local_area_count || address < areas[number].start)
        return model;
    return local_address(areas[number].quadrant, model);
}

/* What the host did before a change is placed by the old map. */
static bool begin_change(void)
{
    if (!timing_lock())
        return false;
    pimsim_drain_probes(pimsim_context);
    return true;
}

bool pimsim_make_local(const void *start, size_t bytes, uint32_t quadrant)
{
    if (!pimsim_channel)
        return true;
    if (!begin_change())
        return false;
    const bool has_room = pimsim_local_area_count < MAX_LOCAL_AREAS;
    if (has_room) {
        const size_t number = area_from((uintptr_t)start);
        memmove(&areas[number + 1], &areas[number],
                (pimsim_local_area_count++ - number) * sizeof *areas);
        areas[number] = (struct local_area){(uintptr_t)start, (uintptr_t)start + bytes, quadrant};
    }
    timing_unlock();
    return has_room;
}

void pimsim_forget_local(const void *start)
{
    if (!pimsim_channel || !begin_change())
        return;
    const size_t number = area_from((uintptr_t)start);
    if (number < pimsim_local_area_count && areas[number].start == (uintptr_t)start)
        memmove(&areas[number], &areas[number + 1],
                (--pimsim_local_area_count - number) * sizeof *areas);
    timing_unlock();
}
