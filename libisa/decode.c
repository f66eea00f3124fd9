/* SPDX-License-Identifier: MIT */
/* From a word to its instruction. One byte narrows the search to a few entries.
   The result is encoded again and compared, so a reserved value or a stray bit
   is never passed off as an instruction. */

#include "libisa/decode.h"

#include "libisa/bits.h"
#include "libisa/host.h"
#include "libisa/operand.h"

#include <string.h>

static bool matches(const struct pim_opcode *opcode, const uint8_t *word, size_t size)
{
    unsigned difference = 0;
    for (size_t i = 0; i < size; i++)
        difference |= (word[i] & opcode->mask[i]) ^ opcode->match[i];
    return difference == 0;
}

static bool get_selection(const struct pim_selector *selector, const uint8_t *word, uint32_t *bytes)
{
    const uint64_t code = field_get(word, &selector->field);
    if (code >= selector->count)
        return false;
    *bytes = selector->selections[code].bytes;
    return true;
}

static int8_t get_register(unsigned mode, unsigned number_at, unsigned present_at)
{
    return (int8_t)(mode >> present_at & 1 ? (int)(mode >> number_at & (HOST_GPRS - 1))
                                           : PIM_NO_REGISTER);
}

static struct pim_memory get_memory(const uint8_t *word, unsigned low)
{
    const unsigned mode = (unsigned)bits_get(word, low, MEMORY_DISPLACEMENT);
    return (struct pim_memory){
        .base = get_register(mode, MEMORY_BASE, MEMORY_HAS_BASE),
        .index = get_register(mode, MEMORY_INDEX, MEMORY_HAS_INDEX),
        .scale = (uint8_t)(1 << (mode >> MEMORY_LOG2_SCALE & 3)),
        .fs = mode >> MEMORY_FS & 1,
        .reference = (enum pim_reference)(mode >> MEMORY_REFERENCE),
        .displacement = (int32_t)bits_get(word, low + MEMORY_DISPLACEMENT, 32),
        .link = (int32_t)bits_get(word, low + MEMORY_LINK, 32),
    };
}

static void get_operand(const struct pim_operand *operand, const uint8_t *word,
                        struct pim_value *value)
{
    const struct pim_operand_type *type = operand->type;
    value->present = !operand->optional || bits_get(word, operand->present_bit, 1);
    if (!value->present)
        return;
    if (type->kind == PIM_HOST_MEMORY) {
        value->memory = get_memory(word, operand->field.ranges[0].low);
        return;
    }
    const uint64_t bits = field_get(word, &operand->field);
    if (type->kind == PIM_VECTOR) {
        value->vector.vault = (uint32_t)(bits & bits_ones(type->vault_bits));
        value->vector.index = (uint32_t)(bits >> type->vault_bits);
    } else if (type->kind == PIM_INTEGER) {
        const int64_t stored =
            type->is_signed ? bits_sign_extend(bits, field_width(&operand->field)) : (int64_t)bits;
        value->integer = stored * type->scale + type->bias;
    } else {
        value->number = (uint32_t)bits;
    }
}

static bool decode_as(const struct pim_isa *isa, const struct pim_opcode *opcode,
                      const uint8_t *word, struct pim_insn *insn)
{
    const struct pim_format *format = opcode->format;
    *insn = (struct pim_insn){isa, opcode, 0, opcode->lane_types[0].bytes};
    if ((format->has_size && !get_selection(&isa->sizes, word, &insn->bytes)) ||
        (format->has_lane && !get_selection(&isa->lanes, word, &insn->lane_bytes)))
        return false;
    for (size_t i = 0; i < format->operand_count; i++)
        get_operand(format->operands[i], word, &insn->values[i]);
    uint8_t again[PIM_MAX_WORD_BYTES];
    return pim_encode(insn, again, NULL) && memcmp(again, word, isa->word_bytes) == 0;
}

bool pim_decode_atom(const struct pim_isa *isa, unsigned slot_kind, const uint8_t *word,
                     struct pim_insn *insn)
{
    const uint32_t *bounds = &isa->first_candidate[word[isa->key_byte]];
    for (uint32_t i = bounds[0]; i < bounds[1]; i++) {
        const struct pim_opcode *opcode = &isa->opcodes[isa->candidates[i]];
        if (opcode->format->slot_kind == slot_kind && matches(opcode, word, isa->word_bytes) &&
            decode_as(isa, opcode, word, insn))
            return true;
    }
    return false;
}

bool pim_decode(const struct pim_isa *isa, const uint8_t *word, size_t size, struct pim_insn *insn)
{
    return size >= isa->word_bytes && pim_decode_atom(isa, 0, word, insn);
}
