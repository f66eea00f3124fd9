/* SPDX-License-Identifier: MIT */
/* A quadrant is a run of neighbouring vaults, and the lanes beside them. Addresses pass
   through the quadrants in turn, a stripe in each. In a cube with fewer vaults than
   quadrants, neighbouring quadrants share a vault and count as one. */

#ifndef SIM_MODEL_QUADRANT_H
#define SIM_MODEL_QUADRANT_H

#include <pim/machine.h>

enum { MAX_QUADRANTS = 16 };

struct quadrants {
    uint32_t stripe_shift, count_shift;
    uint32_t merged_shift; /* from the machine's quadrants to these */
};

static inline struct quadrants quadrants_of(const struct pim_machine *machine)
{
    const uint32_t wanted = machine->lane.quadrants;
    const uint32_t count = wanted < machine->vaults ? wanted : machine->vaults;
    return (struct quadrants){
        .stripe_shift = (uint32_t)__builtin_ctz(machine->vaults / count * machine->block_bytes),
        .count_shift = (uint32_t)__builtin_ctz(count),
        .merged_shift = (uint32_t)__builtin_ctz(wanted / count)};
}

/* As the machine numbers them. */
static inline uint32_t quadrant_of_lane(const struct pim_machine *machine, uint32_t lane)
{
    return lane * machine->lane.quadrants / machine->lane.count;
}

static inline uint32_t quadrant_at(const struct quadrants *quadrants, uint64_t address)
{
    return (uint32_t)(address >> quadrants->stripe_shift) & ((1U << quadrants->count_shift) - 1);
}

/* The address of the byte at OFFSET in the stripes of the machine's QUADRANT. */
static inline uint64_t quadrant_address(const struct quadrants *quadrants, uint32_t quadrant,
                                        uint64_t offset)
{
    const uint32_t shift = quadrants->stripe_shift;
    const uint64_t stripe =
        (offset >> shift << quadrants->count_shift) + (quadrant >> quadrants->merged_shift);
    return (stripe << shift) + (offset & ((UINT64_C(1) << shift) - 1));
}

#endif
