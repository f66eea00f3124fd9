/* A user's description, from a file or from the record of it in an object. */

#include "config.h"

#include "isagen/reader.h"
#include "libisa/mnemonic.h"

#include <string.h>

/* A record is this, with the format's version, then the file's name, a newline and the text. */
#define RECORD_LEAD "pim-isa 1 "

bool description_owns(const struct description *description, const struct pim_opcode *opcode)
{
    return opcode->file == description->file.name;
}

const char *description_record(struct arena *arena, const struct description *description)
{
    char *name = arena_strdup(arena, base_name(description->file.name));
    for (char *at = name; (at = strchr(at, '\n'));)
        *at = '_';
    return arena_printf(arena, RECORD_LEAD "%s\n%s", name, description->file.bytes);
}

static void separate_own(struct reader *reader, struct description *description)
{
    const struct pim_isa *isa = reader->isa;
    struct pim_isa *own = ARENA_NEW(reader->arena, struct pim_isa, 1);
    struct pim_opcode *opcodes = ARENA_NEW(reader->arena, struct pim_opcode, isa->opcode_count);
    struct pim_opcode **copies = ARENA_NEW(reader->arena, struct pim_opcode *, isa->opcode_count);
    size_t *offsets = ARENA_NEW(reader->arena, size_t, isa->opcode_count), count = 0;
    for (size_t i = 0; i < isa->opcode_count; i++) {
        if (!description_owns(description, &isa->opcodes[i]))
            continue;
        offsets[count] = reader->drafts.items[i].expression_offset;
        copies[i] = &opcodes[count++];
        *copies[i] = isa->opcodes[i];
    }
    *own = *isa;
    own->opcodes = opcodes;
    own->opcode_count = count;
    index_build(reader->arena, own);

    for (size_t i = 0; i < count; i++) {
        if (!opcodes[i].folds)
            continue;
        struct pim_opcode **copy = &copies[opcodes[i].folds - isa->opcodes];
        if (!*copy) {
            *copy = &opcodes[own->opcode_count++];
            **copy = *opcodes[i].folds;
        }
        opcodes[i].folds = *copy;
    }
    description->own = own;
    description->expression_offsets = offsets;
}

static const struct description *read_as(struct arena *arena, const struct file *file,
                                         bool was_checked, struct diagnostics *diag)
{
    struct reader reader = {.was_checked = was_checked};
    if (!read_description(&reader, arena, file, diag))
        return NULL;
    struct description *description = ARENA_NEW(arena, struct description, 1);
    *description = (struct description){*file, reader.isa, reader.extended};

    /* pim_hash ignores case, which a meaning does not. */
    struct text spelt = {.arena = arena};
    for (const char *at = description_record(arena, description); *at; at++)
        text_printf(&spelt, "%02x", (unsigned char)*at);
    reader.isa->tag = pim_hash((struct span){spelt.bytes, spelt.bytes + spelt.length});
    separate_own(&reader, description);
    return description;
}

const struct description *description_read(struct arena *arena, const struct file *file,
                                           struct diagnostics *diag)
{
    if (strlen(file->bytes) == file->length)
        return read_as(arena, file, false, diag);
    diag_error_at(diag, file_place(file, strlen(file->bytes)), "stray byte 0x00");
    return NULL;
}

const struct description *description_from_record(struct arena *arena, const char *record,
                                                  struct diagnostics *diag)
{
    const char *name = skip_prefix(record, RECORD_LEAD);
    const char *newline = name ? strchr(name, '\n') : NULL;
    if (!newline)
        return NULL;
    const size_t length = strlen(newline + 1);
    const struct file file = {arena_strndup(arena, name, (size_t)(newline - name)),
                              arena_strndup(arena, newline + 1, length), length};
    return read_as(arena, &file, true, diag);
}
