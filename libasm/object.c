/* libelf checks the file and finds its names. The headers and contents are then used
   where they lie in the image, and only object_write moves them. */

#include "config.h"

#include "libasm/object.h"

#include <libelf.h>
#include <string.h>
#include <sys/param.h>

static bool find_sections(struct arena *arena, Elf *elf, size_t size, struct object *object)
{
    const Elf64_Ehdr *header = elf64_getehdr(elf);
    size_t names = 0;
    if (!header || header->e_machine != EM_X86_64 || elf_getshdrstrndx(elf, &names) != 0 ||
        elf_getshdrnum(elf, &object->section_count) != 0)
        return false;
    Elf64_Shdr *headers = (void *)(object->image + header->e_shoff);
    object->sections = ARENA_NEW(arena, struct object_section, object->section_count);
    for (size_t i = 0; i < object->section_count; i++) {
        struct object_section *section = &object->sections[i];
        if (!elf_strptr(elf, names, headers[i].sh_name))
            return false;
        section->name = (char *)object->image + headers[names].sh_offset + headers[i].sh_name;
        section->header = &headers[i];
        if (headers[i].sh_type == SHT_NOBITS || headers[i].sh_type == SHT_NULL)
            continue;
        if (headers[i].sh_offset > size || headers[i].sh_size > size - headers[i].sh_offset)
            return false;
        section->bytes = object->image + headers[i].sh_offset;
    }
    return true;
}

bool object_open(struct arena *arena, const struct file *image, struct object *object)
{
    *object = (struct object){.image = (uint8_t *)image->bytes};
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)object->image, image->length);
    const bool ok = elf && find_sections(arena, elf, image->length, object);
    elf_end(elf);
    for (size_t i = 0; ok && i < object->section_count; i++) {
        Elf64_Shdr *header = object->sections[i].header;
        const void *bytes = object->sections[i].bytes;
        if (header->sh_type == SHT_RELA && header->sh_info < object->section_count) {
            object->sections[header->sh_info].relocations = &object->sections[i];
        } else if (header->sh_type == SHT_SYMTAB_SHNDX) {
            object->large_indices = bytes;
        } else if (header->sh_type == SHT_SYMTAB && header->sh_link < object->section_count) {
            object->symbols = bytes;
            object->symbol_count = header->sh_size / sizeof(Elf64_Sym);
            object->symbol_names = (const char *)object->sections[header->sh_link].bytes;
        }
    }
    return ok;
}

void object_cut_section_names(struct object *object, const char *suffix)
{
    for (size_t i = 0; i < object->section_count; i++) {
        char *found = strstr(object->sections[i].name, suffix);
        if (found)
            *found = '\0';
    }
}

const char *object_symbol_name(const struct object *object, size_t symbol)
{
    return object->symbol_names + object->symbols[symbol].st_name;
}

size_t object_symbol_section(const struct object *object, size_t symbol)
{
    const size_t index = object->symbols[symbol].st_shndx;
    if (index == SHN_XINDEX)
        return object->large_indices[symbol];
    return index < SHN_LORESERVE ? index : 0;
}

Elf64_Rela *object_relocations(const struct object *object, size_t section, size_t *count)
{
    const struct object_section *table = object->sections[section].relocations;
    *count = table ? table->header->sh_size / sizeof(Elf64_Rela) : 0;
    return table ? (void *)table->bytes : NULL;
}

void object_set_relocations(struct object *object, size_t section, Elf64_Rela *entries,
                            size_t count)
{
    struct object_section *table = object->sections[section].relocations;
    table->bytes = (uint8_t *)entries;
    table->header->sh_size = count * sizeof *entries;
}

/* A linker aligns addresses; in the file, only tables that are read in place need it. */
static size_t padded_size(const struct object_section *section)
{
    return section->bytes ? roundup(section->header->sh_size, sizeof(uint64_t)) : 0;
}

struct file object_write(struct arena *arena, const struct object *object)
{
    size_t offset = sizeof(Elf64_Ehdr), end = offset;
    for (size_t i = 0; i < object->section_count; i++)
        end += padded_size(&object->sections[i]);
    const size_t size = end + object->section_count * sizeof(Elf64_Shdr);
    char *image = arena_alloc(arena, size, 1);
    Elf64_Ehdr *file_header = memcpy(image, object->image, sizeof *file_header);
    file_header->e_shoff = end;
    Elf64_Shdr *headers = (void *)(image + end);
    for (size_t i = 0; i < object->section_count; i++) {
        const struct object_section *section = &object->sections[i];
        headers[i] = *section->header;
        headers[i].sh_offset = i ? offset : 0;
        if (section->bytes)
            memcpy(image + offset, section->bytes, headers[i].sh_size);
        offset += padded_size(section);
    }
    return (struct file){.bytes = image, .length = size};
}
