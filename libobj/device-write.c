/* From a device object to an ELF file. The sections are numbered first, since
   they refer to each other: groups, the object's own, and then the tables. Each
   is built as bytes, and libelf lays them out. */

#include "config.h"

#include "libobj/device-format.h"
#include "support/map.h"

#include <errno.h>
#include <libelf.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STRINGS = 1, SYMBOLS };

struct part {
    Elf64_Shdr header;
    struct text contents;
};

struct writer {
    struct arena *arena;
    const struct device_object *object;
    VECTOR(struct part *) parts;
    struct map strings, groups, signatures;
    uint32_t first_section;
    uint32_t *symbol_numbers; /* in the file, of each of the object's symbols */
    struct text large_indices;
};

static void put(struct text *text, const void *bytes, size_t size)
{
    text_append(text, bytes, size);
}

static uint32_t add_string(struct writer *writer, const char *string)
{
    struct text *table = &writer->parts.items[STRINGS]->contents;
    void **slot = map_slot(&writer->strings, string, strlen(string));
    if (!*slot && *string) {
        *slot = (void *)(uintptr_t)table->length;
        put(table, string, strlen(string) + 1);
    }
    return (uint32_t)(uintptr_t)*slot;
}

static struct part *add_part(struct writer *writer, const char *name, Elf64_Shdr header)
{
    struct part *part = ARENA_NEW(writer->arena, struct part, 1);
    *part = (struct part){header, {.arena = writer->arena}};
    VECTOR_PUSH(writer->arena, &writer->parts, part);
    if (header.sh_type == SHT_STRTAB)
        put(&part->contents, "", 1);
    if (name)
        part->header.sh_name = add_string(writer, name);
    return part;
}

static Elf64_Shdr table_header(uint32_t type, size_t entry_size, uint32_t link)
{
    return (Elf64_Shdr){.sh_type = type,
                        .sh_link = link,
                        .sh_addralign = entry_size < 8 ? entry_size : 8,
                        .sh_entsize = entry_size};
}

static struct part *group_of(const struct writer *writer, const struct device_section *section)
{
    return section->group ? map_get(&writer->groups, section->group, strlen(section->group)) : NULL;
}

static void add_groups(struct writer *writer)
{
    VECTOR_EACH(section, &writer->object->sections) {
        if (!section->group || group_of(writer, section))
            continue;
        const uint32_t flags = section->is_comdat ? GRP_COMDAT : 0;
        struct part *group =
            add_part(writer, ".group", table_header(SHT_GROUP, sizeof flags, SYMBOLS));
        put(&group->contents, &flags, sizeof flags);
        *map_slot(&writer->groups, section->group, strlen(section->group)) = group;
    }
}

/* Adds a part that is kept or dropped with SECTION. */
static struct part *add_member(struct writer *writer, const struct device_section *section,
                               const char *name, Elf64_Shdr header)
{
    struct part *group = group_of(writer, section);
    const uint32_t number = (uint32_t)writer->parts.count;
    if (group) {
        header.sh_flags |= SHF_GROUP;
        put(&group->contents, &number, sizeof number);
    }
    return add_part(writer, name, header);
}

static void add_section(struct writer *writer, const struct device_section *section)
{
    struct part *part = add_member(writer, section, section->name,
                                   (Elf64_Shdr){.sh_type = section->type,
                                                .sh_flags = section->flags,
                                                .sh_size = section->size,
                                                .sh_addralign = section->alignment,
                                                .sh_entsize = section->entry_size});
    if (section->bytes)
        put(&part->contents, section->bytes, section->size);
}

static uint32_t add_symbol(struct writer *writer, const struct device_symbol *symbol)
{
    struct text *table = &writer->parts.items[SYMBOLS]->contents;
    const uint32_t number = (uint32_t)(table->length / sizeof(Elf64_Sym));
    const uint32_t index =
        symbol->section < DEVICE_COMMON ? writer->first_section + symbol->section : 0;
    const uint32_t large = index < SHN_LORESERVE ? 0 : index;
    const Elf64_Sym raw = {.st_name =
                               symbol->type == STT_SECTION ? 0 : add_string(writer, symbol->name),
                           .st_info = (uint8_t)ELF64_ST_INFO(symbol->binding, symbol->type),
                           .st_other = symbol->visibility,
                           .st_shndx = symbol->section == DEVICE_ABSOLUTE ? SHN_ABS
                                       : symbol->section == DEVICE_COMMON ? SHN_COMMON
                                       : large                            ? SHN_XINDEX
                                                                          : (uint16_t)index,
                           .st_value = symbol->value,
                           .st_size = symbol->size};
    put(table, &raw, sizeof raw);
    put(&writer->large_indices, &large, sizeof large);
    struct part *group = map_get(&writer->groups, symbol->name, strlen(symbol->name));
    if (group && number)
        group->header.sh_info = number;
    return number;
}

/* ELF wants the local symbols first, and a symbol to name each group. */
static void add_symbols(struct writer *writer)
{
    const struct device_object *object = writer->object;
    Elf64_Shdr *header = &writer->parts.items[SYMBOLS]->header;
    header->sh_info = add_symbol(writer, &(struct device_symbol){"", DEVICE_UNDEFINED}) + 1;
    for (size_t i = 0; i < object->symbols.count; i++) {
        const struct device_symbol *symbol = &object->symbols.items[i];
        *map_slot(&writer->signatures, symbol->name, strlen(symbol->name)) = writer;
        if (symbol->binding == STB_LOCAL)
            header->sh_info = (writer->symbol_numbers[i] = add_symbol(writer, symbol)) + 1;
    }
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const char *group = object->sections.items[i].group;
        void **named = group ? map_slot(&writer->signatures, group, strlen(group)) : NULL;
        if (named && !*named) {
            header->sh_info = add_symbol(writer, &(struct device_symbol){group, i}) + 1;
            *named = writer;
        }
    }
    for (size_t i = 0; i < object->symbols.count; i++)
        if (object->symbols.items[i].binding != STB_LOCAL)
            writer->symbol_numbers[i] = add_symbol(writer, &object->symbols.items[i]);
    if (writer->parts.count > SHN_LORESERVE)
        add_part(writer, ".symtab_shndx", table_header(SHT_SYMTAB_SHNDX, sizeof(uint32_t), SYMBOLS))
            ->contents = writer->large_indices;
}

static struct text *add_table_for(struct writer *writer, uint32_t index, const char *name,
                                  Elf64_Shdr header)
{
    header.sh_flags = SHF_INFO_LINK;
    header.sh_info = writer->first_section + index;
    return &add_member(writer, &writer->object->sections.items[index], name, header)->contents;
}

static void add_relocations(struct writer *writer, uint32_t index)
{
    const struct device_section *section = &writer->object->sections.items[index];
    if (!section->relocations.count)
        return;
    struct text *table =
        add_table_for(writer, index, arena_printf(writer->arena, ".rela%s", section->name),
                      table_header(SHT_RELA, sizeof(Elf64_Rela), SYMBOLS));
    VECTOR_EACH(each, &section->relocations) {
        const uint32_t type = each->type | (uint32_t)each->slot << DEVICE_SLOT_SHIFT |
                              (uint32_t)each->operand << DEVICE_OPERAND_SHIFT;
        const Elf64_Rela raw = {
            each->offset, ELF64_R_INFO(writer->symbol_numbers[each->symbol], type), each->addend};
        put(table, &raw, sizeof raw);
    }
}

static void add_lines(struct writer *writer, uint32_t index)
{
    const struct device_section *section = &writer->object->sections.items[index];
    if (!section->lines.count)
        return;
    struct text *table =
        add_table_for(writer, index, DEVICE_LINES_SECTION,
                      table_header(SHT_PROGBITS, sizeof(struct device_line_entry), STRINGS));
    VECTOR_EACH(line, &section->lines) {
        const struct device_line_entry entry = {line->offset, add_string(writer, line->file),
                                                line->line};
        put(table, &entry, sizeof entry);
    }
}

static void add_isa(struct writer *writer)
{
    const struct device_object *object = writer->object;
    const struct fat_note fields = {FAT_FORMAT_VERSION, object->revision, 0};
    const size_t name_size = strlen(object->isa) + 1;
    const Elf64_Nhdr header = {sizeof FAT_NOTE_OWNER, (uint32_t)(sizeof fields + name_size),
                               FAT_NOTE_ISA};
    const Elf64_Shdr section = {.sh_type = SHT_NOTE,
                                .sh_flags = object->machine == EM_X86_64 ? SHF_ALLOC : 0,
                                .sh_addralign = 4};
    struct text *note = &add_part(writer, FAT_NOTE_SECTION, section)->contents;
    put(note, &header, sizeof header);
    put(note, FAT_NOTE_OWNER, sizeof FAT_NOTE_OWNER);
    put(note, &fields, sizeof fields);
    put(note, object->isa, name_size);
    put(note, "\0\0\0", -name_size % 4);
    if (!object->description)
        return;
    struct part *text = add_part(writer, FAT_DESCRIPTION_SECTION, table_header(SHT_PROGBITS, 1, 0));
    text->header.sh_flags = SHF_MERGE | SHF_STRINGS;
    put(&text->contents, object->description, strlen(object->description) + 1);
}

static bool hand_over(Elf *elf, const struct part *part)
{
    Elf_Scn *section = elf_newscn(elf);
    Elf64_Shdr *header = section ? elf64_getshdr(section) : NULL;
    Elf_Data *data = header ? elf_newdata(section) : NULL;
    if (!data)
        return false;
    *header = part->header;
    data->d_buf = part->contents.bytes;
    data->d_size = header->sh_type == SHT_NOBITS ? header->sh_size : part->contents.length;
    data->d_align = header->sh_addralign ? header->sh_addralign : 1;
    return true;
}

/* Returns the file's size, or -1. */
static int64_t write_parts(const struct writer *writer, Elf *elf)
{
    Elf64_Ehdr *header = elf ? elf64_newehdr(elf) : NULL;
    if (!header)
        return -1;
    header->e_ident[EI_DATA] = ELFDATA2LSB;
    header->e_type = ET_REL;
    header->e_machine = writer->object->machine;
    header->e_version = EV_CURRENT;
    header->e_shstrndx = STRINGS;
    /* Else libelf refuses a merged section whose size is no multiple of its entries'. */
    elf_flagelf(elf, ELF_C_SET, ELF_F_PERMISSIVE);
    for (size_t i = 1; i < writer->parts.count; i++) {
        if (writer->parts.items[i]->header.sh_flags & SHF_GNU_RETAIN)
            header->e_ident[EI_OSABI] = ELFOSABI_GNU;
        if (!hand_over(elf, writer->parts.items[i]))
            return -1;
    }
    return elf_update(elf, ELF_C_WRITE);
}

static bool make_image(const struct writer *writer, struct file *image, struct diagnostics *diag)
{
    const int descriptor = memfd_create("device object", MFD_CLOEXEC);
    if (descriptor < 0)
        return diag_error(diag, "cannot make the object: %s", strerror(errno));
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_WRITE, NULL);
    const int64_t size = write_parts(writer, elf);
    const char *failure = size < 0 ? elf_errmsg(-1) : NULL;
    elf_end(elf);
    if (!failure) {
        char *bytes = arena_alloc(writer->arena, (size_t)size + 1, 1);
        *image = (struct file){writer->object->name, bytes, (size_t)size};
        if (pread(descriptor, bytes, image->length, 0) != size)
            failure = "it is too large";
    }
    close(descriptor);
    return !failure || diag_error(diag, "cannot make the object: %s", failure);
}

bool device_write(struct arena *arena, const struct device_object *object, struct file *image,
                  struct diagnostics *diag)
{
    struct writer writer = {.arena = arena,
                            .object = object,
                            .strings.arena = arena,
                            .groups.arena = arena,
                            .signatures.arena = arena,
                            .symbol_numbers = ARENA_NEW(arena, uint32_t, object->symbols.count),
                            .large_indices.arena = arena};
    add_part(&writer, NULL, (Elf64_Shdr){0});
    add_part(&writer, ".strtab", (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_addralign = 1});
    add_part(&writer, ".symtab", table_header(SHT_SYMTAB, sizeof(Elf64_Sym), STRINGS));
    add_groups(&writer);
    writer.first_section = (uint32_t)writer.parts.count;
    VECTOR_EACH(section, &object->sections)
        add_section(&writer, section);
    add_symbols(&writer);
    for (uint32_t i = 0; i < object->sections.count; i++) {
        add_relocations(&writer, i);
        add_lines(&writer, i);
    }
    add_isa(&writer);
    return make_image(&writer, image, diag);
}
