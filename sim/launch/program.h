/* SPDX-License-Identifier: MIT */
/* An embedded image, made ready to run. Each word becomes a plan when a lane first reaches it.

   A lane's registers are one array of 64-bit cells, a cell for each element, even of a mask. */

#ifndef SIM_LAUNCH_PROGRAM_H
#define SIM_LAUNCH_PROGRAM_H

#include "libisa/image.h"
#include "sim/launch/observer.h"
#include "sim/runtime/dialect.h"

enum {
    MAX_ELEMENTS = 64,
    MAX_BANKS = 16,
    MAX_COPIES = PIM_MAX_SLOTS * PIM_MAX_OPERANDS,
    NO_POSITION = -1
};

/* The registers of one type. */
struct bank {
    const struct pim_operand_type *type;
    uint32_t first_cell;
};

struct program {
    struct program *older;
    const struct pim_image *image;
    const struct pim_isa *isa; /* of its first part */
    struct dialect *dialects;  /* by part */
    struct plan **plans;       /* by word */
    size_t bank_count;
    struct bank banks[MAX_BANKS];
    uint32_t most_elements;  /* in any register */
    uint32_t register_cells; /* after them comes room for MAX_COPIES more registers */

    /* As they were, for another library may come to lie where this one did. */
    const void *image_copy, *addresses_copy;
};

/* One atom. An operand is at (the lane's registers & IN_LANE) + OFFSET. */
struct action {
    uintptr_t in_lane[PIM_MAX_OPERANDS], offsets[PIM_MAX_OPERANDS];
    meaning *run;
    const struct pim_opcode *opcode;
    bool repeats;
    uint8_t atom;

    /* Positions of operands. PICKER is a register that picks an element of the one before it. */
    int8_t picker, mask, base, stride, offset, index, data;
    uint8_t picked_elements;
    struct pim_lane_type element; /* in memory */
    bool moves_base;

    int64_t constants[PIM_MAX_OPERANDS];
};

/* All atoms see the registers as they were before the word. So one that runs after another
   has changed its source reads a copy. */
struct copy {
    uint32_t from, to, cells;
};

struct plan {
    struct word word;
    uint32_t count;     /* of repeats; or their most, if a register gives it */
    int32_t count_cell; /* that register, or NO_POSITION */
    enum pim_flow flow;
    int64_t target;   /* a code address */
    bool may_collide; /* it has several accesses, and one writes */
    bool has_masks;
    bool is_reported; /* by --check */
    uint8_t copy_count, computation_count, access_count;
    struct copy *copies;
    struct action *actions; /* computations, then accesses */
};

/* program.c. Returns NULL if KERNEL is none, or cannot run. */
struct program *pimsim_load_program(const struct pim_kernel *kernel, struct pim_error *error);

const struct bank *pimsim_bank_of(const struct program *program,
                                  const struct pim_operand_type *type);

/* plan.c. Fails the lane if the word cannot run. */
void pimsim_plan_word(const struct program *program, uint32_t index, struct plan *plan);

#endif
