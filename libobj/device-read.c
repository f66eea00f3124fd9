/* From an ELF file to a device object. libelf finds the parts of a private copy
   of the file, and every number that leads from one part to another is checked
   here, so that no user of the result has to. */

#include "config.h"

#include "libobj/device-format.h"

#include <gelf.h>
#include <stdlib.h>

struct part {
    Elf64_Shdr header;
    const char *name;
    const uint8_t *bytes;
    uint32_t section; /* its index in the object, or DEVICE_UNDEFINED for a table */
};

struct reader {
    struct arena *arena;
    struct device_object *object;
    struct diagnostics *diag;
    Elf *elf;
    const uint8_t *image;
    size_t length;
    struct part *parts;
    size_t part_count;
    const struct part *symbols;
};

static bool damaged(const struct reader *reader, const char *what)
{
    return diag_error(reader->diag, "'%s' is damaged: %s", reader->object->name, what);
}

static bool is_power_of_two(uint64_t number)
{
    return number && !(number & (number - 1));
}

static const char *string_at(const struct reader *reader, size_t table, size_t offset)
{
    if (table >= reader->part_count || reader->parts[table].header.sh_type != SHT_STRTAB)
        return NULL;
    const struct part *part = &reader->parts[table];
    const size_t size = part->header.sh_size;
    return offset < size && !part->bytes[size - 1] ? (const char *)part->bytes + offset : NULL;
}

/* Tables need not be aligned in the file, so their entries are copied out. */
static bool entry_at(const struct part *part, size_t index, void *entry, size_t size)
{
    if (!part->bytes || index >= part->header.sh_size / size)
        return false;
    memcpy(entry, part->bytes + index * size, size);
    return true;
}

static struct device_section *section_at(const struct reader *reader, size_t index)
{
    return index < reader->part_count && reader->parts[index].section != DEVICE_UNDEFINED
               ? &reader->object->sections.items[reader->parts[index].section]
               : NULL;
}

static bool find_parts(struct reader *reader)
{
    size_t names = 0;
    if (elf_getshdrnum(reader->elf, &reader->part_count) != 0 || !reader->part_count ||
        reader->part_count > reader->length / sizeof(Elf64_Shdr) ||
        elf_getshdrstrndx(reader->elf, &names) != 0)
        return damaged(reader, "its section headers are missing");
    reader->parts = ARENA_NEW(reader->arena, struct part, reader->part_count);
    for (size_t i = 0; i < reader->part_count; i++) {
        struct part *part = &reader->parts[i];
        const Elf64_Shdr *header = &part->header;
        part->section = DEVICE_UNDEFINED;
        if (!gelf_getshdr(elf_getscn(reader->elf, i), &part->header))
            return damaged(reader, "its section headers are missing");
        if (header->sh_type == SHT_NULL || header->sh_type == SHT_NOBITS)
            continue;
        if (header->sh_offset > reader->length ||
            header->sh_size > reader->length - header->sh_offset)
            return damaged(reader, "a section lies beyond the end of the file");
        part->bytes = reader->image + header->sh_offset;
    }
    for (size_t i = 0; i < reader->part_count; i++)
        if (!(reader->parts[i].name = string_at(reader, names, reader->parts[i].header.sh_name)))
            return damaged(reader, "a section has no name");
    return true;
}

static bool is_note(const struct part *part)
{
    return part->header.sh_type == SHT_NOTE && strcmp(part->name, FAT_NOTE_SECTION) == 0;
}

static bool is_named(const struct part *part, const char *name)
{
    return part->header.sh_type == SHT_PROGBITS && strcmp(part->name, name) == 0;
}

static bool is_table(const struct part *part)
{
    const uint32_t type = part->header.sh_type;
    return type == SHT_NULL || type == SHT_SYMTAB || type == SHT_STRTAB || type == SHT_RELA ||
           type == SHT_REL || type == SHT_GROUP || type == SHT_SYMTAB_SHNDX || is_note(part) ||
           is_named(part, DEVICE_LINES_SECTION) || is_named(part, FAT_DESCRIPTION_SECTION);
}

static bool read_sections(struct reader *reader)
{
    for (struct part *part = reader->parts; part < reader->parts + reader->part_count; part++) {
        const Elf64_Shdr *header = &part->header;
        if (header->sh_type == SHT_SYMTAB && reader->symbols)
            return damaged(reader, "it has two symbol tables");
        if (header->sh_type == SHT_SYMTAB)
            reader->symbols = part;
        if (is_table(part))
            continue;
        const uint64_t alignment = header->sh_addralign ? header->sh_addralign : 1;
        if (!is_power_of_two(alignment))
            return damaged(reader, "a section's alignment is not a power of two");
        part->section = (uint32_t)reader->object->sections.count;
        VECTOR_PUSH(reader->arena, &reader->object->sections,
                    {part->name, header->sh_type, header->sh_flags & ~(uint64_t)SHF_GROUP,
                     alignment, header->sh_entsize, header->sh_size, part->bytes});
    }
    return true;
}

static bool place_symbol(const struct reader *reader, const Elf64_Sym *raw, uint32_t index,
                         struct device_symbol *symbol)
{
    if (raw->st_shndx == SHN_UNDEF || raw->st_shndx == SHN_ABS) {
        symbol->section = raw->st_shndx == SHN_ABS ? DEVICE_ABSOLUTE : DEVICE_UNDEFINED;
        return true;
    }
    /* A symbol that only names a group is put in that group's table. */
    if (index < reader->part_count && reader->parts[index].header.sh_type == SHT_GROUP) {
        symbol->section = DEVICE_ABSOLUTE;
        return true;
    }
    if (raw->st_shndx == SHN_COMMON) {
        symbol->section = DEVICE_COMMON;
        return is_power_of_two(symbol->value) ||
               damaged(reader, "a common symbol's alignment is not a power of two");
    }
    const struct device_section *section = section_at(reader, index);
    if (!section)
        return damaged(reader, "a symbol is in no section");
    symbol->section = reader->parts[index].section;
    if (symbol->type == STT_SECTION)
        symbol->name = section->name;
    return symbol->type != STT_FUNC || symbol->value <= section->size ||
           diag_error(reader->diag, "in '%s', the function '%s' lies outside its section",
                      reader->object->name, symbol->name);
}

static bool read_symbols(struct reader *reader)
{
    const struct part *large = &(struct part){0};
    for (size_t i = 0; i < reader->part_count; i++)
        if (reader->parts[i].header.sh_type == SHT_SYMTAB_SHNDX)
            large = &reader->parts[i];
    Elf64_Sym raw;
    for (size_t i = 1; reader->symbols && entry_at(reader->symbols, i, &raw, sizeof raw); i++) {
        struct device_symbol symbol = {
            .name = string_at(reader, reader->symbols->header.sh_link, raw.st_name),
            .value = raw.st_value,
            .size = raw.st_size,
            .binding = ELF64_ST_BIND(raw.st_info),
            .type = ELF64_ST_TYPE(raw.st_info),
            .visibility = ELF64_ST_VISIBILITY(raw.st_other)};
        uint32_t index = raw.st_shndx < SHN_LORESERVE ? raw.st_shndx : 0;
        if (raw.st_shndx == SHN_XINDEX)
            entry_at(large, i, &index, sizeof index);
        if (!symbol.name)
            return damaged(reader, "a symbol has no name");
        if (!place_symbol(reader, &raw, index, &symbol))
            return false;
        VECTOR_PUSH(reader->arena, &reader->object->symbols, symbol);
    }
    return true;
}

/* In the host's object a relocation may have no symbol; it gets one whose value is 0. */
static uint32_t zero_symbol(struct reader *reader)
{
    VECTOR_PUSH(reader->arena, &reader->object->symbols, {DEVICE_ZERO_NAME, DEVICE_ABSOLUTE});
    return (uint32_t)reader->object->symbols.count - 1;
}

static bool read_relocations(struct reader *reader, const struct part *part)
{
    struct device_section *section = section_at(reader, part->header.sh_info);
    if (!section || !section->bytes || !reader->symbols ||
        part->header.sh_size % sizeof(Elf64_Rela))
        return damaged(reader, "a table of relocations is malformed");
    Elf64_Rela raw;
    for (size_t i = 0; entry_at(part, i, &raw, sizeof raw); i++) {
        const uint32_t symbol = (uint32_t)ELF64_R_SYM(raw.r_info), type = (uint32_t)raw.r_info;
        if (symbol >= reader->symbols->header.sh_size / sizeof(Elf64_Sym))
            return damaged(reader, "a relocation names no symbol");
        if (raw.r_offset >= section->size)
            return damaged(reader, "a relocation lies outside its section");
        VECTOR_PUSH(reader->arena, &section->relocations,
                    {raw.r_offset, (uint16_t)type, (uint8_t)(type >> DEVICE_SLOT_SHIFT),
                     (uint8_t)(type >> DEVICE_OPERAND_SHIFT),
                     symbol ? symbol - 1 : zero_symbol(reader), raw.r_addend});
    }
    return true;
}

static bool read_lines(struct reader *reader, const struct part *part)
{
    struct device_section *section = section_at(reader, part->header.sh_info);
    struct device_line_entry entry;
    for (size_t i = 0; entry_at(part, i, &entry, sizeof entry); i++) {
        const char *file = string_at(reader, part->header.sh_link, entry.file);
        if (!section || !section->bytes || !file || entry.offset >= section->size)
            return damaged(reader, "a table of lines is malformed");
        VECTOR_PUSH(reader->arena, &section->lines, {entry.offset, file, entry.line});
    }
    return true;
}

static bool read_group(struct reader *reader, const struct part *part)
{
    const size_t signature = (size_t)part->header.sh_info - 1;
    uint32_t flags = 0, member = 0;
    if (signature >= reader->object->symbols.count || !entry_at(part, 0, &flags, sizeof flags))
        return damaged(reader, "a group is malformed");
    for (size_t i = 1; entry_at(part, i, &member, sizeof member); i++) {
        struct device_section *section = section_at(reader, member);
        if (member >= reader->part_count)
            return damaged(reader, "a group is malformed");
        if (section) {
            section->group = reader->object->symbols.items[signature].name;
            section->is_comdat = flags & GRP_COMDAT;
        }
    }
    return true;
}

static bool read_note(struct reader *reader, const struct part *part)
{
    struct {
        Elf64_Nhdr header;
        char owner[sizeof FAT_NOTE_OWNER];
        struct fat_note fields;
    } note;
    if (!entry_at(part, 0, &note, sizeof note) || note.header.n_type != FAT_NOTE_ISA ||
        memcmp(note.owner, FAT_NOTE_OWNER, sizeof note.owner) != 0 ||
        !memchr(part->bytes + sizeof note, 0, part->header.sh_size - sizeof note))
        return damaged(reader, "its " FAT_NOTE_SECTION " section is malformed");
    if (note.fields.format_version != FAT_FORMAT_VERSION)
        return diag_error(reader->diag, "'%s' has format version %u, but only %d is known",
                          reader->object->name, note.fields.format_version, FAT_FORMAT_VERSION);
    reader->object->isa = (const char *)part->bytes + sizeof note;
    reader->object->revision = note.fields.revision;
    return true;
}

static bool read_table(struct reader *reader, const struct part *part)
{
    if (is_note(part))
        return read_note(reader, part);
    if (is_named(part, DEVICE_LINES_SECTION))
        return read_lines(reader, part);
    if (is_named(part, FAT_DESCRIPTION_SECTION)) {
        reader->object->description = (const char *)part->bytes;
        return memchr(part->bytes, 0, part->header.sh_size) ||
               damaged(reader, "its description has no end");
    }
    switch (part->header.sh_type) {
    case SHT_RELA:
        return read_relocations(reader, part);
    case SHT_GROUP:
        return read_group(reader, part);
    case SHT_REL:
        return damaged(reader, "it has relocations without addends");
    default:
        return true;
    }
}

static int compare_relocations(const void *left, const void *right)
{
    const struct device_relocation *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->slot != b->slot ? a->slot - b->slot : a->operand - b->operand;
}

static int compare_lines(const void *left, const void *right)
{
    const struct device_line *a = left, *b = right;
    return a->offset < b->offset ? -1 : a->offset > b->offset;
}

void device_sort(struct device_object *object)
{
    VECTOR_EACH(section, &object->sections) {
        if (section->relocations.count)
            qsort(section->relocations.items, section->relocations.count,
                  sizeof *section->relocations.items, compare_relocations);
        if (section->lines.count)
            qsort(section->lines.items, section->lines.count, sizeof *section->lines.items,
                  compare_lines);
    }
}

/* ELF's number for the machine of a relocatable file of our class; else EM_NONE. */
static uint16_t machine_of(const void *bytes, size_t length)
{
    Elf64_Ehdr header;
    if (length < sizeof header)
        return EM_NONE;
    memcpy(&header, bytes, sizeof header);
    return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64 &&
                   header.e_ident[EI_DATA] == ELFDATA2LSB && header.e_type == ET_REL
               ? header.e_machine
               : EM_NONE;
}

bool device_is_object(const void *bytes, size_t length)
{
    /* Only the note's owner and type are sought, so that damage elsewhere gets its message. */
    static const char mark[] = "\1\0\0\0" FAT_NOTE_OWNER;
    const uint16_t machine = machine_of(bytes, length);
    return machine != EM_NONE && machine != EM_X86_64 && memmem(bytes, length, mark, sizeof mark);
}

bool device_read_plain(struct arena *arena, const char *name, const void *bytes, size_t length,
                       struct device_object *object, struct diagnostics *diag)
{
    *object = (struct device_object){name, machine_of(bytes, length)};
    if (object->machine == EM_NONE)
        return diag_error(diag, "'%s' is not a 64-bit relocatable ELF file", name);
    char *image = memcpy(arena_alloc(arena, length, 1), bytes, length);
    elf_version(EV_CURRENT);
    struct reader reader = {arena, object, diag, elf_memory(image, length), (uint8_t *)image,
                            length};
    bool ok = find_parts(&reader) && read_sections(&reader) && read_symbols(&reader);
    elf_end(reader.elf);
    for (size_t i = 0; ok && i < reader.part_count; i++)
        ok = read_table(&reader, &reader.parts[i]);
    device_sort(object);
    return ok;
}

bool device_read(struct arena *arena, const char *name, const void *bytes, size_t length,
                 struct device_object *object, struct diagnostics *diag)
{
    if (!device_read_plain(arena, name, bytes, length, object, diag))
        return false;
    return (object->isa && object->machine != EM_X86_64) ||
           diag_error(diag, "'%s' is not a device object", name);
}
