/* An x86-64 object that GNU as has just made, viewed in memory and edited in place. */

#ifndef LIBASM_OBJECT_H
#define LIBASM_OBJECT_H

#include "support/file.h"

#include <elf.h>

struct object_section {
    char *name;
    Elf64_Shdr *header;
    uint8_t *bytes;                     /* NULL if it has no contents */
    struct object_section *relocations; /* or NULL */
};

struct object {
    uint8_t *image;
    size_t section_count, symbol_count;
    struct object_section *sections;
    const Elf64_Sym *symbols;
    const char *symbol_names;
    const uint32_t *large_indices; /* of sections, where a symbol has no room for one */
};

/* IMAGE must be aligned and writable, as what file_read gives is. */
bool object_open(struct arena *arena, const struct file *image, struct object *object);

/* Cuts each section's name short where it has SUFFIX. */
void object_cut_section_names(struct object *object, const char *suffix);

const char *object_symbol_name(const struct object *object, size_t symbol);

/* 0 if the symbol is undefined, absolute or common. */
size_t object_symbol_section(const struct object *object, size_t symbol);

Elf64_Rela *object_relocations(const struct object *object, size_t section, size_t *count);

/* For a section that has some. ENTRIES may lie outside the image. */
void object_set_relocations(struct object *object, size_t section, Elf64_Rela *entries,
                            size_t count);

/* A new image, with each section as it now is. */
struct file object_write(struct arena *arena, const struct object *object);

#endif
