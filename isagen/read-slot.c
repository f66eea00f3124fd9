/* Slots divide a long instruction word. One statement lists every slot of a
   kind, and formats then name the kind that they fill. */

#include "config.h"

#include "isagen/reader.h"
#include "libisa/decode.h"

static const struct pim_slot *slot_at(const struct pim_isa *isa, unsigned bit)
{
    for (const struct pim_slot *slot = isa->slots; slot < isa->slots + isa->slot_count; slot++)
        if (bit >= slot->bits.low && bit < slot->bits.low + slot->bits.width)
            return slot;
    return NULL;
}

static bool add_slot(struct reader *reader, const struct token *bits, struct pim_slot *first)
{
    struct statement *statement = &reader->statement;
    struct pim_isa *isa = reader->isa;
    struct pim_slot slot = *first;
    if (!read_range(reader, bits, &slot.bits))
        return false;
    if (!first->bits.width)
        *first = slot;
    if (slot.bits.width != first->bits.width)
        return token_error(statement, bits, "slots of one kind must have one width");
    for (unsigned bit = slot.bits.low; bit < slot.bits.low + slot.bits.width; bit++)
        if (slot_at(isa, bit))
            return token_error(statement, bits, "bit %u belongs to both '%s' and '%s'", bit,
                               slot_at(isa, bit)->name, slot.name);
    if (isa->slot_count == PIM_MAX_SLOTS)
        return token_error(statement, bits, "a word has at most %d slots", PIM_MAX_SLOTS);
    slot.owner = slot.owner_name ? (uint8_t)(isa->slot_count + 1 - slot.kind) : 0;
    isa->slots[isa->slot_count++] = slot;
    return true;
}

bool read_slot(struct reader *reader)
{
    struct statement *statement = &reader->statement;
    if (reader->isa->model != PIM_LAUNCHED)
        return statement_error(statement, "slots need model=launched");
    VECTOR_EACH(earlier, &reader->definitions)
        if ((*earlier)->kind == DEFINES_FORMAT)
            return statement_error(statement, "slots come before the first format");
    struct definition *definition = define(reader, DEFINES_SLOT);
    const struct token *bits = definition ? need_token(statement, TOKEN_WORD, "the bits") : NULL;
    if (!bits)
        return false;
    definition->slot = (struct pim_slot){definition->name, (uint8_t)(reader->isa->slot_count + 1)};
    const struct token *owner = take_attribute(statement, "owner");
    if (owner && !token_is_name(statement, owner))
        return false;
    definition->slot.owner_name = owner ? owner->text : NULL;
    token_list places = token_split(statement, bits, ',');
    VECTOR_EACH(place, &places)
        if (!add_slot(reader, place, &definition->slot))
            return false;
    return definition->valid = statement_finish(statement);
}

void check_slots(struct reader *reader)
{
    static const uint8_t zeros[PIM_MAX_WORD_BYTES];
    const struct pim_isa *isa = reader->isa;
    struct place place = {0}; /* of the last slot statement, which may be a base's */
    VECTOR_EACH(each, &reader->definitions) {
        struct pim_insn atom;
        if ((*each)->kind != DEFINES_SLOT)
            continue;
        place = file_place((*each)->file, (*each)->offset);
        if (!pim_decode_atom(isa, (*each)->slot.kind, zeros, &atom))
            diag_error_at(reader->statement.diag, place,
                          "slot '%s' needs an entry of all zeros, for when it is left empty",
                          (*each)->name);
    }
    for (unsigned bit = 0; isa->slot_count && bit < 8 * isa->word_bytes; bit++) {
        if (!slot_at(isa, bit)) {
            diag_error_at(reader->statement.diag, place, "bit %u is in no slot", bit);
            return;
        }
    }
}
