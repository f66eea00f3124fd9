/* SPDX-License-Identifier: MIT */
/* From a tag in a file to an instruction set, and from one of its entries to the code that runs
   it. Issued and launched code both come this way. */

#ifndef SIM_RUNTIME_DIALECT_H
#define SIM_RUNTIME_DIALECT_H

#include "sim/runtime/meaning.h"

struct image;

struct dialect {
    const struct pim_isa *isa;
    meaning *const (*carried)[PIM_MAX_LANE_TYPES]; /* for a user's own entries, or NULL */
};

/* Looks among the built-in ISAs, and then at what IMAGE carries. Returns NULL, or why it failed. */
const char *pimsim_find_dialect(const struct image *image, uint32_t tag, struct dialect *dialect);

/* NULL if the simulator has none. */
meaning *pimsim_meaning_of(const struct dialect *dialect, const struct pim_opcode *opcode,
                           uint32_t lane_bytes);

/* Which of an entry's lane types has this width. */
static inline size_t lane_type_of(const struct pim_opcode *opcode, uint32_t lane_bytes)
{
    size_t type = 0;
    while (type + 1 < opcode->lane_type_count && opcode->lane_types[type].bytes != lane_bytes)
        type++;
    return type;
}

#endif
