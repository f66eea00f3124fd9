/* SPDX-License-Identifier: MIT */
/* Limits come at two levels: what the encoding has room for, and what a given
   machine really has. */

#include "libisa/operand.h"

#include "libisa/bits.h"
#include "libisa/host.h"
#include "libisa/writer.h"

#include <inttypes.h>

uint32_t pim_operand_bytes(const struct pim_insn *insn, size_t operand)
{
    return insn->bytes >> operand_of(insn, operand)->half;
}

uint32_t pim_operand_lane_bytes(const struct pim_insn *insn, size_t operand)
{
    return insn->lane_bytes >> operand_of(insn, operand)->half;
}

uint32_t pim_longest_register(const struct pim_isa *isa)
{
    uint32_t longest = 1;
    for (size_t i = 0; i < isa->type_count; i++)
        if (isa->types[i]->elements > longest)
            longest = isa->types[i]->elements;
    return longest;
}

unsigned pim_integer_bits(const struct pim_insn *insn, size_t operand)
{
    const struct pim_operand *integer = operand_of(insn, operand);
    return integer->type->lane_sized ? 8 * pim_operand_lane_bytes(insn, operand)
                                     : field_width(&integer->field);
}

struct pim_range pim_operand_range(const struct pim_insn *insn, size_t operand)
{
    const struct pim_operand_type *type = operand_of(insn, operand)->type;
    if (type->kind == PIM_HOST_MEMORY)
        return (struct pim_range){INT32_MIN, INT32_MAX, 1};
    const unsigned bits = pim_integer_bits(insn, operand);
    if (bits == 64)
        return (struct pim_range){INT64_MIN, INT64_MAX, 1};

    /* A lane's bits may be written as a signed or as an unsigned number. */
    const int64_t largest_signed = (int64_t)(bits_ones(bits) >> 1);
    const int64_t least = type->is_signed || type->lane_sized ? -largest_signed - 1 : 0;
    int64_t most = type->is_signed ? largest_signed : (int64_t)bits_ones(bits);
    if (type->below_lanes && insn->lane_bytes && most >= insn->bytes / insn->lane_bytes)
        most = (int64_t)(insn->bytes / insn->lane_bytes) - 1;
    return (struct pim_range){least * type->scale + type->bias, most * type->scale + type->bias,
                              type->scale};
}

bool pim_check_integer(const struct pim_insn *insn, size_t operand, int64_t value,
                       struct pim_error *error)
{
    const struct pim_operand_type *type = operand_of(insn, operand)->type;
    const char *what = type->kind == PIM_HOST_MEMORY ? "displacement" : type->name;
    const struct pim_range range = pim_operand_range(insn, operand);
    const uint32_t column = insn->values[operand].column;
    if (value < range.least || value > range.most)
        return pim_fail(error, column, "%s %" PRId64 " is out of range: %" PRId64 " to %" PRId64,
                        what, value, range.least, range.most);
    if (range.step > 1 && (value - range.least) % range.step != 0)
        return pim_fail(error, column,
                        "%s %" PRId64 " is misaligned: %" PRId64 " to %" PRId64
                        " in steps of %" PRId64,
                        what, value, range.least, range.most, range.step);
    return true;
}

static bool check_number(const char *what, uint32_t number, uint64_t count, uint32_t column,
                         struct pim_error *error)
{
    return number < count ||
           pim_fail(error, column, "%s %" PRIu32 " is out of range: 0 to %" PRIu64, what, number,
                    count - 1);
}

static bool check_vector(const struct pim_operand_type *type, const struct pim_value *value,
                         struct pim_error *error)
{
    if (value->vector.is_virtual)
        return pim_fail(error, value->column,
                        "a virtual register has no encoding; run pim-opt to assign it");
    return check_number("vault", value->vector.vault, UINT64_C(1) << type->vault_bits,
                        value->column, error) &&
           check_number("register", value->vector.index, type->count, value->column, error);
}

static bool check_memory(const struct pim_value *value, struct pim_error *error)
{
    const struct pim_memory *memory = &value->memory;
    if (memory->base < PIM_NO_REGISTER || memory->base >= HOST_GPRS ||
        memory->index < PIM_NO_REGISTER || memory->index >= HOST_GPRS ||
        memory->reference > PIM_REFERENCE_TPOFF)
        return pim_fail(error, value->column, "the memory operand is malformed");
    if (memory->index == HOST_RSP)
        return pim_fail(error, value->column, "rsp cannot be an index");
    if (memory->index != PIM_NO_REGISTER && memory->scale != 1 && memory->scale != 2 &&
        memory->scale != 4 && memory->scale != 8)
        return pim_fail(error, value->column, "the scale must be 1, 2, 4 or 8");
    return true;
}

bool pim_check_value(const struct pim_insn *insn, size_t operand, struct pim_error *error)
{
    const struct pim_operand_type *type = operand_of(insn, operand)->type;
    const struct pim_value *value = &insn->values[operand];
    switch (type->kind) {
    case PIM_VECTOR:
        return check_vector(type, value, error);
    case PIM_INTEGER:
        return value->expression || pim_check_integer(insn, operand, value->integer, error);
    case PIM_HOST_MEMORY:
        return check_memory(value, error);
    default:
        return check_number(type->kind == PIM_CHOICE ? type->name : "register", value->number,
                            type->count, value->column, error);
    }
}

static bool vector_fits(const struct pim_value *value, uint32_t bytes,
                        const struct pim_machine *machine, struct pim_error *error)
{
    const struct pim_vector vector = value->vector;
    const uint32_t span = bytes > machine->vpu.bytes ? bytes / machine->vpu.bytes : 1;
    if (span > machine->vaults)
        return pim_fail(error, value->column,
                        "a register of %" PRIu32 " bytes needs %" PRIu32
                        " vaults, but %s has %" PRIu32,
                        bytes, span, machine->name, machine->vaults);
    if (vector.is_virtual)
        return true;
    if (vector.index >= machine->vpu.registers)
        return pim_fail(error, value->column,
                        "there is no register %" PRIu32 ": %s has registers 0 to %" PRIu32,
                        vector.index, machine->name, machine->vpu.registers - 1);
    if (vector.vault % span != 0)
        return pim_fail(error, value->column,
                        "a register of %" PRIu32 " bytes spans %" PRIu32
                        " vaults, so it must start at a multiple of %" PRIu32
                        ", not at vault %" PRIu32,
                        bytes, span, span, vector.vault);
    if (vector.vault > machine->vaults - span)
        return pim_fail(error, value->column,
                        "there is no vault %" PRIu32 ": %s has vaults 0 to %" PRIu32,
                        vector.vault > machine->vaults ? vector.vault : machine->vaults,
                        machine->name, machine->vaults - 1);
    return true;
}

bool pim_fits_machine(const struct pim_insn *insn, const struct pim_machine *machine,
                      struct pim_error *error)
{
    for (size_t i = 0; i < insn->opcode->format->operand_count; i++)
        if (operand_of(insn, i)->type->kind == PIM_VECTOR && operand_is_given(insn, i) &&
            !vector_fits(&insn->values[i], pim_operand_bytes(insn, i), machine, error))
            return false;
    return true;
}
