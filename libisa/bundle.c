/* SPDX-License-Identifier: MIT */
/* An atom is an ordinary instruction whose bits start at 0. A bundle only moves
   atoms in and out of their slots. */

#include "libisa/bits.h"
#include "libisa/decode.h"
#include "libisa/operand.h"
#include "libisa/scan.h"
#include "libisa/writer.h"

#include <pim/bundle.h>
#include <string.h>

static const uint8_t empty_atom[PIM_MAX_WORD_BYTES];

size_t pim_atom_count(const struct pim_isa *isa)
{
    return isa->slot_count ? isa->slot_count : 1;
}

int pim_register_owner(const struct pim_operand_type *type, uint32_t number)
{
    return type->owners ? (int)(number / (type->count / type->owners)) : PIM_NO_OWNER;
}

static void copy_bits(uint8_t *to, unsigned to_low, const uint8_t *from, unsigned from_low,
                      unsigned width)
{
    for (unsigned done = 0; done < width; done += 64) {
        const unsigned part = width - done < 64 ? width - done : 64;
        bits_put(to, to_low + done, part, bits_get(from, from_low + done, part));
    }
}

bool pim_bundle_decode(const struct pim_isa *isa, const uint8_t *word, size_t size,
                       struct pim_bundle *bundle)
{
    bundle->isa = isa;
    if (!isa->slot_count)
        return pim_decode(isa, word, size, &bundle->atoms[0]);
    if (size < isa->word_bytes)
        return false;
    for (size_t i = 0; i < isa->slot_count; i++) {
        const struct pim_slot *slot = &isa->slots[i];
        uint8_t atom[PIM_MAX_WORD_BYTES] = {0};
        copy_bits(atom, 0, word, slot->bits.low, slot->bits.width);
        if (!pim_decode_atom(isa, slot->kind, atom, &bundle->atoms[i]))
            return false;
    }
    return true;
}

bool pim_bundle_encode(const struct pim_bundle *bundle, uint8_t *word, struct pim_error *error)
{
    const struct pim_isa *isa = bundle->isa;
    if (!isa->slot_count)
        return pim_encode(&bundle->atoms[0], word, error);
    memset(word, 0, isa->word_bytes);
    for (size_t i = 0; i < isa->slot_count; i++) {
        const struct pim_slot *slot = &isa->slots[i];
        const struct pim_opcode *opcode = bundle->atoms[i].opcode;
        uint8_t atom[PIM_MAX_WORD_BYTES];
        if (opcode->format->slot_kind != slot->kind)
            return pim_fail(error, 0, "%s cannot go in a %s slot", opcode->name, slot->name);
        if (!pim_encode(&bundle->atoms[i], atom, error))
            return false;
        copy_bits(word, slot->bits.low, atom, 0, slot->bits.width);
    }
    return true;
}

bool pim_bundle_relocate(const struct pim_bundle *bundle, size_t slot, size_t operand,
                         int64_t value, uint8_t *word, struct pim_error *error)
{
    if (slot >= pim_atom_count(bundle->isa))
        return pim_fail(error, 0, "there is no slot %zu", slot);
    if (!bundle->isa->slot_count)
        return pim_relocate(&bundle->atoms[0], operand, value, word, error);
    const struct pim_bit_range bits = bundle->isa->slots[slot].bits;
    uint8_t atom[PIM_MAX_WORD_BYTES] = {0};
    copy_bits(atom, 0, word, bits.low, bits.width);
    if (!pim_relocate(&bundle->atoms[slot], operand, value, atom, error))
        return false;
    copy_bits(word, bits.low, atom, 0, bits.width);
    return true;
}

/* Takes text up to the next || outside parentheses; false if it was the last. */
static bool take_atom(struct span *rest, struct span *atom)
{
    *atom = span_trim(*rest);
    int depth = 0;
    for (struct span token; token = pim_take_token(rest), !span_is_empty(token);) {
        depth += (*token.start == '(') - (*token.start == ')');
        if (!depth && *token.start == '|' && span_starts(*rest, '|')) {
            atom->end = token.start;
            rest->start++;
            return true;
        }
    }
    return false;
}

int pim_atom_owner(const struct pim_insn *atom)
{
    const struct pim_format *format = atom->opcode->format;
    int owner = PIM_NO_OWNER;
    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        if (!operand->type->owners || !operand_is_given(atom, i) || operand->anywhere)
            continue;
        const int own = pim_register_owner(operand->type, atom->values[i].number);
        if (operand->writes)
            return own;
        if (owner == PIM_NO_OWNER && operand->type->is_private)
            owner = own;
    }
    return owner;
}

/* While a bundle is parsed, a free slot has no entry, for an empty atom can hold a place. */
static int find_slot(const struct pim_bundle *bundle, const struct pim_insn *atom, bool parsing,
                     uint32_t column, struct pim_error *error)
{
    const struct pim_isa *isa = bundle->isa;
    const int owner = pim_atom_owner(atom);
    const struct pim_slot *full = NULL;
    for (size_t i = 0; i < pim_atom_count(isa); i++) {
        const struct pim_slot *slot = &isa->slots[i];
        const struct pim_insn *held = &bundle->atoms[i];
        if (slot->kind != atom->opcode->format->slot_kind ||
            (slot->owner_name && owner != PIM_NO_OWNER && slot->owner != owner))
            continue;
        if (!held->opcode || (!parsing && isa->slot_count && pim_atom_is_empty(held)))
            return (int)i;
        full = slot;
    }
    if (!full || !isa->slot_count)
        pim_fail(error, column, "a word of %s has no room for %s", isa->name, atom->opcode->name);
    else if (full->owner_name && owner != PIM_NO_OWNER)
        pim_fail(error, column, "%s needs the %s slot of %s %d, which %s has", atom->opcode->name,
                 full->name, full->owner_name, owner,
                 bundle->atoms[full - isa->slots].opcode->name);
    else
        pim_fail(error, column, "no %s slot is left for %s", full->name, atom->opcode->name);
    return -1;
}

int pim_bundle_find_slot(const struct pim_bundle *bundle, const struct pim_insn *atom,
                         struct pim_error *error)
{
    return find_slot(bundle, atom, false, 0, error);
}

static bool place_atom(struct pim_bundle *bundle, const struct pim_insn *atom, uint32_t column,
                       struct pim_error *error)
{
    const int slot = find_slot(bundle, atom, true, column, error);
    if (slot < 0)
        return false;
    bundle->atoms[slot] = *atom;
    for (size_t i = 0; i < PIM_MAX_OPERANDS; i++)
        bundle->atoms[slot].values[i].column += column;
    return true;
}

static void fill_free_slots(struct pim_bundle *bundle)
{
    const struct pim_isa *isa = bundle->isa;
    for (size_t i = 0; i < isa->slot_count; i++)
        if (!bundle->atoms[i].opcode)
            pim_decode_atom(isa, isa->slots[i].kind, empty_atom, &bundle->atoms[i]);
}

void pim_bundle_clear(const struct pim_isa *isa, struct pim_bundle *bundle)
{
    *bundle = (struct pim_bundle){isa};
    fill_free_slots(bundle);
}

static size_t scratch_used(const struct pim_insn *atom)
{
    size_t used = 0;
    for (size_t i = 0; i < PIM_MAX_OPERANDS; i++)
        used += atom->values[i].expression ? strlen(atom->values[i].expression) + 1 : 0;
    return used;
}

bool pim_bundle_parse(const struct pim_isa *isa, const char *text, size_t length,
                      struct pim_bundle *bundle, char *scratch, size_t scratch_size,
                      struct pim_error *error)
{
    *bundle = (struct pim_bundle){isa};
    struct span rest = {text, text + length}, piece;
    size_t used = 0;
    for (bool more = true; more;) {
        struct pim_insn atom;
        more = take_atom(&rest, &piece);
        const uint32_t column = (uint32_t)(piece.start - text);
        if (!pim_parse(isa, piece.start, span_length(piece), PIM_SYNTAX_INTEL, &atom,
                       scratch + used, scratch_size - used, error)) {
            if (error)
                error->column += column;
            return false;
        }
        if (!place_atom(bundle, &atom, column, error))
            return false;
        used += scratch_used(&atom);
    }
    fill_free_slots(bundle);
    return true;
}

bool pim_atom_is_empty(const struct pim_insn *atom)
{
    uint8_t word[PIM_MAX_WORD_BYTES];
    return !scratch_used(atom) && pim_encode(atom, word, NULL) &&
           memcmp(word, empty_atom, atom->isa->word_bytes) == 0;
}

/* An empty atom is written only to hold the place of a later one of its kind
   whose registers do not say where it goes. */
static bool must_print(const struct pim_bundle *bundle, size_t slot)
{
    const struct pim_isa *isa = bundle->isa;
    if (!pim_atom_is_empty(&bundle->atoms[slot]))
        return true;
    for (size_t i = slot + 1; i < isa->slot_count; i++)
        if (isa->slots[i].kind == isa->slots[slot].kind && !pim_atom_is_empty(&bundle->atoms[i]) &&
            (!isa->slots[i].owner_name || pim_atom_owner(&bundle->atoms[i]) == PIM_NO_OWNER))
            return true;
    return false;
}

size_t pim_bundle_print(const struct pim_bundle *bundle, char *text, size_t size)
{
    struct writer writer = {text, size};
    for (size_t i = 0; i < bundle->isa->slot_count; i++) {
        if (!must_print(bundle, i))
            continue;
        write_string(&writer, writer.length ? " || " : "");
        const size_t room = writer.length < size ? size - writer.length : 0;
        writer.length += pim_print(&bundle->atoms[i], PIM_SYNTAX_INTEL,
                                   room ? text + writer.length : NULL, room);
    }
    return writer.length ? write_end(&writer)
                         : pim_print(&bundle->atoms[0], PIM_SYNTAX_INTEL, text, size);
}
