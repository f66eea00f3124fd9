/* SPDX-License-Identifier: MIT */
/* Memory in one quadrant. It is an ordinary mapping, which the model places differently. */

#include "config.h"

#pragma GCC visibility push(default)
#include <pim/launch.h>
#pragma GCC visibility pop

#include "libisa/writer.h"
#include "sim/launch/job.h"
#include "sim/model/quadrant.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/system.h"

#include <sys/mman.h>

int pim_lane_quadrant(uint32_t lane)
{
    const struct pim_machine *machine = pimsim_lane_machine();
    return lane < machine->lane.count ? (int)quadrant_of_lane(machine, lane) : -1;
}

/* A page in front of the memory holds the length of the whole mapping. */
void *pim_alloc_local(size_t bytes, uint32_t lane, struct pim_error *error)
{
    const int quadrant = pim_lane_quadrant(lane);
    if (quadrant < 0) {
        pim_set_error(error, 0, "there is no lane %u; the last is %u", lane, pim_lane_count() - 1);
        return NULL;
    }
    const size_t length = PAGE_BYTES + round_up(bytes ? bytes : 1, PAGE_BYTES);
    const long start = length < bytes ? -1
                                      : SYSCALL(mmap, NULL, length, PROT_READ | PROT_WRITE,
                                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start < 0) {
        pim_set_error(error, 0, "out of memory (%zu bytes)", bytes);
        return NULL;
    }
    *(size_t *)start = length;
    char *memory = (char *)start + PAGE_BYTES;
    if (pimsim_make_local(memory, length - PAGE_BYTES, (uint32_t)quadrant))
        return memory;
    SYSCALL(munmap, start, length);
    pim_set_error(error, 0, "the simulator cannot keep track of another local area");
    return NULL;
}

void pim_free_local(void *memory)
{
    if (!memory)
        return;
    const size_t *start = (const void *)((char *)memory - PAGE_BYTES);
    pimsim_forget_local(memory);
    SYSCALL(munmap, start, *start);
}
