/* SPDX-License-Identifier: MIT */
/* From an instruction to its word: the entry's fixed bits, then each operand's
   field. An instruction has exactly one encoding, for what it omits is zero. */

#include "libisa/bits.h"
#include "libisa/host.h"
#include "libisa/mnemonic.h"
#include "libisa/operand.h"

#include <inttypes.h>
#include <string.h>

size_t pim_link_offset(const struct pim_operand *memory)
{
    return ((size_t)memory->field.ranges[0].low + MEMORY_LINK) / 8;
}

static void put_integer(const struct pim_insn *insn, size_t index, int64_t value, uint8_t *word)
{
    const struct pim_operand *operand = operand_of(insn, index);
    if (operand->type->kind == PIM_HOST_MEMORY) {
        bits_put(word, operand->field.ranges[0].low + MEMORY_DISPLACEMENT, 32, (uint64_t)value);
        return;
    }
    const int64_t stored = (value - operand->type->bias) / operand->type->scale;
    field_put(word, &operand->field, (uint64_t)stored & bits_ones(pim_integer_bits(insn, index)));
}

static void put_memory(const struct pim_memory *memory, unsigned low, uint8_t *word)
{
    unsigned mode = (unsigned)memory->fs << MEMORY_FS | memory->reference << MEMORY_REFERENCE;
    if (memory->base != PIM_NO_REGISTER)
        mode |= 1U << MEMORY_HAS_BASE | (unsigned)memory->base << MEMORY_BASE;
    if (memory->index != PIM_NO_REGISTER)
        mode |= 1U << MEMORY_HAS_INDEX | (unsigned)memory->index << MEMORY_INDEX |
                (unsigned)__builtin_ctz(memory->scale) << MEMORY_LOG2_SCALE;
    bits_put(word, low, MEMORY_DISPLACEMENT, mode);
    bits_put(word, low + MEMORY_DISPLACEMENT, 32, (uint32_t)memory->displacement);
    if (memory->reference != PIM_REFERENCE_NONE)
        bits_put(word, low + MEMORY_LINK, 32, (uint32_t)memory->link);
}

static void put_operand(const struct pim_insn *insn, size_t index, uint8_t *word)
{
    const struct pim_operand *operand = operand_of(insn, index);
    const struct pim_value *value = &insn->values[index];
    if (operand->optional)
        bits_put(word, operand->present_bit, 1, 1);
    switch (operand->type->kind) {
    case PIM_VECTOR:
        field_put(word, &operand->field,
                  (uint64_t)value->vector.index << operand->type->vault_bits | value->vector.vault);
        break;
    case PIM_INTEGER:
        if (!value->expression)
            put_integer(insn, index, value->integer, word);
        break;
    case PIM_HOST_MEMORY:
        put_memory(&value->memory, operand->field.ranges[0].low, word);
        break;
    default:
        field_put(word, &operand->field, value->number);
    }
}

static void put_selection(const struct pim_selector *selector, uint32_t bytes, uint8_t *word)
{
    field_put(word, &selector->field, (uint64_t)pim_selector_code(selector, bytes));
}

bool pim_encode(const struct pim_insn *insn, uint8_t *word, struct pim_error *error)
{
    const struct pim_format *format = insn->opcode->format;
    if (!pim_has_shape(insn))
        return pim_fail(error, 0, "%s has no form of %" PRIu32 " bytes in lanes of %" PRIu32,
                        insn->opcode->name, insn->bytes, insn->lane_bytes);
    memcpy(word, insn->opcode->match, insn->isa->word_bytes);
    if (format->has_size)
        put_selection(&insn->isa->sizes, insn->bytes, word);
    if (format->has_lane)
        put_selection(&insn->isa->lanes, insn->lane_bytes, word);
    for (size_t i = 0; i < format->operand_count; i++) {
        if (!operand_is_given(insn, i))
            continue;
        if (!pim_check_value(insn, i, error))
            return false;
        put_operand(insn, i, word);
    }
    return true;
}

bool pim_relocate(const struct pim_insn *insn, size_t operand, int64_t value, uint8_t *word,
                  struct pim_error *error)
{
    if (operand >= insn->opcode->format->operand_count ||
        (operand_of(insn, operand)->type->kind != PIM_INTEGER &&
         operand_of(insn, operand)->type->kind != PIM_HOST_MEMORY))
        return pim_fail(error, 0, "operand %zu of %s holds no number", operand + 1,
                        insn->opcode->name);
    if (!pim_check_integer(insn, operand, value, error))
        return false;
    put_integer(insn, operand, value, word);
    return true;
}
