/* SPDX-License-Identifier: MIT */
/* Model addresses. An address's low bits choose its vault, but address-space
   randomisation and the size of the environment move them. So the model counts each
   address from the start of its image, heap, mappings or stack, and gives each of
   those a range of its own. */

#ifndef SIM_RUNTIME_LAYOUT_H
#define SIM_RUNTIME_LAYOUT_H

#include "sim/runtime/context.h"

struct area {
    uintptr_t start, last_offset;
    uint64_t shift;      /* from an address to its model */
    uintptr_t kept_bits; /* all; or none, if the whole area has one model address */
};

/* Where two overlap, the first counts. The last holds every address. */
extern struct area pimsim_areas[];

/* Private memory starts the model's space. */
enum { PRIVATE_ORIGIN = 0 };

void pimsim_survey_layout(void);

/* From now on, addresses in the first thread's stack count from ORIGIN. */
void pimsim_move_stack_origin(const void *origin);

/* local.c. From now on, the BYTES at START lie in the vaults of QUADRANT. They are whole pages,
   and overlap no other such area. False if there are too many. Both take the timing's lock. */
bool pimsim_make_local(const void *start, size_t bytes, uint32_t quadrant);
void pimsim_forget_local(const void *start);

extern size_t pimsim_local_area_count;
uint64_t pimsim_localize(uintptr_t address, uint64_t model);

static inline uint64_t model_host_address(uintptr_t address)
{
    const struct area *area = pimsim_areas;
    while (address - area->start > area->last_offset)
        area++;
    const uint64_t model = (address & area->kept_bits) + area->shift;
    return __builtin_expect(pimsim_local_area_count > 0, 0) ? pimsim_localize(address, model)
                                                            : model;
}

static inline uint64_t model_address(const struct context *context, uintptr_t address)
{
    const uintptr_t private_offset = address - (uintptr_t)context->private_memory;
    if (private_offset < PRIVATE_BYTES && context->private_memory)
        return PRIVATE_ORIGIN + private_offset;
    return model_host_address(address);
}

#endif
