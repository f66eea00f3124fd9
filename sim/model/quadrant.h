/* SPDX-License-Identifier: MIT */
/* A quadrant is a run of neighbouring vaults, and the lanes beside them. Addresses pass
   through the quadrants in turn, a stripe in each. In a cube with fewer vaults than
   quadrants, neighbouring quadrants share a vault and count as one.

   Memory that is local to a quadrant has consecutive model addresses like any other, with the
   quadrant's number in their high bits. The host's caches see those. The cube places them in
   that quadrant's stripes alone. */

#ifndef SIM_MODEL_QUADRANT_H
#define SIM_MODEL_QUADRANT_H

#include <pim/machine.h>

enum { MAX_QUADRANTS = 16, QUADRANT_SHIFT = 52 };

/* Beyond every other model address. */
#define LOCAL_ORIGIN ((uint64_t)MAX_QUADRANTS << QUADRANT_SHIFT)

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

/* Of an address that has been placed. */
static inline uint32_t quadrant_at(const struct quadrants *quadrants, uint64_t address)
{
    return (uint32_t)(address >> quadrants->stripe_shift) & ((1U << quadrants->count_shift) - 1);
}

/* Makes an ordinary model ADDRESS local to the machine's QUADRANT. */
static inline uint64_t local_address(uint32_t quadrant, uint64_t address)
{
    return LOCAL_ORIGIN + ((uint64_t)quadrant << QUADRANT_SHIFT) + address;
}

static inline bool is_local_address(uint64_t address)
{
    return __builtin_expect(address >= LOCAL_ORIGIN, 0);
}

/* Where a model address lies in the cube. */
static inline uint64_t placed_address(const struct quadrants *quadrants, uint64_t address)
{
    if (!is_local_address(address))
        return address;
    const uint32_t shift = quadrants->stripe_shift;
    const uint64_t quadrant = (address - LOCAL_ORIGIN) >> QUADRANT_SHIFT;
    const uint64_t offset = address & ((UINT64_C(1) << QUADRANT_SHIFT) - 1);
    const uint64_t stripe =
        (offset >> shift << quadrants->count_shift) + (quadrant >> quadrants->merged_shift);
    return LOCAL_ORIGIN + (stripe << shift) + (offset & ((UINT64_C(1) << shift) - 1));
}

#endif
