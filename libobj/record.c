/* A record's tag tells its ISA, and so its length. It is printed as an
   instruction only if that text assembles to the same bits again. */

#include "config.h"

#include "libobj/record.h"

#include "libisa/fat.h"
#include "libobj/referent.h"
#include "libobj/spelling.h"

#include <inttypes.h>

enum { LONG_BYTES = 4, MAX_UNKNOWN_BYTES = 16, USUAL_TEXT_BYTES = 256 };

bool section_holds_records(const asection *section)
{
    return strcmp(section->name, FAT_TEXT_SECTION) == 0;
}

static const struct pim_isa *isa_at(struct object *object, const struct target *target,
                                    const uint8_t *bytes, size_t room)
{
    if (room < FAT_TAG_BYTES)
        return NULL;
    const uint32_t tag = (uint32_t)bfd_getl32(bytes);
    const description_list *descriptions = object_descriptions(object);
    VECTOR_EACH(description, descriptions)
        if ((*description)->own->tag == tag)
            return (*description)->own;
    return target_isa_by_tag(target, tag);
}

bool record_read(struct object *object, const struct target *target, asection *section,
                 uint64_t offset, struct record *record)
{
    const uint8_t *bytes = object_section_bytes(object, section);
    if (!bytes || offset >= section->size)
        return false;
    const size_t room = section->size - offset;
    record->section = section;
    record->offset = offset;
    record->bytes = bytes += offset;
    const struct pim_isa *isa = record->isa = isa_at(object, target, bytes, room);
    if (!isa) {
        size_t size = 1;
        while (size < room && size < MAX_UNKNOWN_BYTES &&
               !isa_at(object, target, bytes + size, room - size))
            size++;
        record->size = size;
        record->state = RECORD_UNKNOWN_ISA;
    } else if (room < FAT_TAG_BYTES + isa->word_bytes) {
        record->size = room;
        record->state = RECORD_TRUNCATED;
    } else {
        record->size = FAT_TAG_BYTES + isa->word_bytes;
        record->state = pim_decode(isa, bytes + FAT_TAG_BYTES, isa->word_bytes, &record->insn)
                            ? RECORD_VALID
                            : RECORD_INVALID;
    }
    return true;
}

static void print_data(const struct record *record, struct text *text)
{
    const bool in_longs = record->size % LONG_BYTES == 0;
    text_puts(text, in_longs ? ".long " : ".byte ");
    for (size_t i = 0; i < record->size; i += in_longs ? LONG_BYTES : 1)
        text_printf(text, "%s0x%0*" PRIx64, i ? ", " : "", in_longs ? 2 * LONG_BYTES : 2,
                    in_longs ? (uint64_t)bfd_getl32(record->bytes + i) : record->bytes[i]);
    if (record->state == RECORD_UNKNOWN_ISA)
        text_puts(text, "  # of no known ISA");
    else
        text_printf(text, "  # not %s instruction of %s",
                    record->state == RECORD_TRUNCATED ? "a whole" : "an", record->isa->name);
}

/* Without a symbol to print, libisa prints the link's bits; this says where they lead. */
static void note_place(const struct referent *referent, struct text *comment)
{
    if (referent->name)
        text_printf(comment, "  # %s", spelling_of(comment->arena, NULL, referent->name));
    else if (referent->section)
        text_printf(comment, "  # %s+0x%" PRIx64,
                    spelling_of(comment->arena, NULL, referent->section), referent->address);
    else if (referent->address)
        text_printf(comment, "  # %" PRIx64, referent->address);
}

static void name_symbols(struct object *object, const struct record *record, enum pim_syntax syntax,
                         struct pim_insn *insn, struct text *comment)
{
    const struct pim_format *format = insn->opcode->format;
    for (size_t i = 0; i < format->operand_count; i++) {
        struct pim_value *value = &insn->values[i];
        if (format->operands[i]->type->kind != PIM_HOST_MEMORY || !value->present ||
            value->memory.reference == PIM_REFERENCE_NONE)
            continue;
        const uint64_t field =
            record->offset + FAT_TAG_BYTES + pim_link_offset(format->operands[i]);
        const struct referent referent =
            referent_find(object, record->section, field, &value->memory);
        if (referent.name && spelling_exists(referent.name, syntax))
            value->expression = spelling_of(&object->arena, insn->isa, referent.name);
        else
            note_place(&referent, comment);
    }
}

void record_print(struct object *object, const struct record *record, enum pim_syntax syntax,
                  struct text *text)
{
    if (record->state != RECORD_VALID) {
        print_data(record, text);
        return;
    }
    struct pim_insn insn = record->insn;
    struct text comment = {.arena = &object->arena};
    name_symbols(object, record, syntax, &insn, &comment);
    char usual[USUAL_TEXT_BYTES], *printed = usual;
    const size_t length = pim_print(&insn, syntax, usual, sizeof usual);
    if (length >= sizeof usual) {
        printed = ARENA_NEW(&object->arena, char, length + 1);
        pim_print(&insn, syntax, printed, length + 1);
    }
    text_append(text, printed, length);
    text_append(text, comment.bytes, comment.length);
}
