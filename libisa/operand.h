/* SPDX-License-Identifier: MIT */
/* The values that an operand can hold. Parsing, encoding and relocating all
   ask here, so they agree on every limit. */

#ifndef LIBISA_OPERAND_H
#define LIBISA_OPERAND_H

#include <pim/isa.h>

static inline const struct pim_operand *operand_of(const struct pim_insn *insn, size_t operand)
{
    return insn->opcode->format->operands[operand];
}

static inline bool operand_is_given(const struct pim_insn *insn, size_t operand)
{
    return !operand_of(insn, operand)->optional || insn->values[operand].present;
}

/* The width of a general register operand. */
static inline uint32_t operand_gpr_bytes(const struct pim_insn *insn, size_t operand)
{
    return operand_of(insn, operand)->type->lane_sized ? pim_operand_lane_bytes(insn, operand) : 8;
}

/* Only a comma list among the host's own instructions has an AT&T form. */
static inline enum pim_syntax syntax_of(const struct pim_insn *insn, enum pim_syntax wanted)
{
    return insn->isa->model == PIM_ISSUED && insn->opcode->format->is_list ? wanted
                                                                           : PIM_SYNTAX_INTEL;
}

/* How many bits of its field an integer uses. */
unsigned pim_integer_bits(const struct pim_insn *insn, size_t operand);

/* Can an integer operand, or a memory operand's displacement, be VALUE? */
bool pim_check_integer(const struct pim_insn *insn, size_t operand, int64_t value,
                       struct pim_error *error);

/* Can the operand's field hold the value that INSN gives it? */
bool pim_check_value(const struct pim_insn *insn, size_t operand, struct pim_error *error);

/* The most elements that any register has, which is the most that a word can repeat. */
uint32_t pim_longest_register(const struct pim_isa *isa);

#endif
