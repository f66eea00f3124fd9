/* Specimen instructions, for the manual to show and the tests to vary. */

#ifndef ISAGEN_EXAMPLE_H
#define ISAGEN_EXAMPLE_H

#include "support/arena.h"

#include <pim/isa.h>

/* OPCODE with distinct, legal operands, leaving out the optional ones. BYTES
   and LANE_BYTES must be ones that it has. */
struct pim_insn example_of(const struct pim_isa *isa, const struct pim_opcode *opcode,
                           uint32_t bytes, uint32_t lane_bytes);

/* The entry's sizes that hold a lane of LANE_BYTES; both 0 if there are none. */
struct size_limits {
    uint32_t smallest, largest;
};

struct size_limits example_sizes(const struct pim_isa *isa, const struct pim_opcode *opcode,
                                 uint32_t lane_bytes);

const char *example_text(struct arena *arena, const struct pim_insn *insn);

#endif
