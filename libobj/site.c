/* A site holds the distance to its record. In an object that distance is still
   a relocation, which also tells which of several .pim.text sections is meant. */

#include "config.h"

#include "libobj/site.h"

#include "libisa/fat.h"
#include "libobj/relocations.h"
#include "libobj/symbols.h"

static asection *follow_link(struct object *object, asection *section, uint64_t link,
                             uint64_t *offset)
{
    if (object_is_linked(object)) {
        const uint8_t *field = object_section_bytes(object, section) + link;
        const uint64_t address = section->vma + link + (uint64_t)bfd_getl_signed_32(field);
        asection *records = object_section_at(object, address);
        *offset = records ? address - records->vma : 0;
        return records;
    }
    const arelent *relocation = relocations_at(relocations_of(object, section), link);
    const asymbol *symbol = relocation ? relocation_symbol(relocation) : NULL;
    if (!symbol || !relocation->howto || relocation->howto->type != R_X86_64_PC32)
        return NULL;
    *offset = symbol->value + relocation->addend;
    return symbol->section;
}

bool site_read(struct object *object, const struct target *target, asection *section,
               uint64_t offset, struct record *record)
{
    const uint8_t *code = object_section_bytes(object, section);
    if (!code || offset + FAT_SITE_BYTES > section->size || !fat_is_site(code + offset))
        return false;
    uint64_t start = 0;
    asection *records = follow_link(object, section, offset + FAT_SITE_LINK, &start);
    return records && section_holds_records(records) &&
           record_read(object, target, records, start, record);
}

struct site_description site_describe(struct object *object, const struct target *target,
                                      uint64_t address)
{
    struct site_description description = {0};
    asection *section = object_section_at(object, address);
    if (!section)
        return description;
    const uint64_t offset = address - section->vma;

    const struct symbol *symbol = symbols_function_at(object, section, address);
    description.function = symbol ? symbol->bfd->name : NULL;

    const char *file = NULL, *function = NULL;
    unsigned line = 0;
    if (bfd_find_nearest_line(object->bfd, section, symbols_of(object)->regular.items, offset,
                              &file, &function, &line) &&
        file && line) {
        description.file = arena_strdup(&object->arena, file);
        description.line = line;
    }

    struct record record;
    if (site_read(object, target, section, offset, &record)) {
        struct text text = {.arena = &object->arena};
        record_print(object, &record, PIM_SYNTAX_INTEL, &text);
        description.text = text_string(&text);
    }
    return description;
}
