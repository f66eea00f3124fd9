/* An x86-64 ELF file as libelf sees it. This view is much cheaper to open than
   libbfd's (object.h), and shows what libbfd keeps to itself: segments, the
   dynamic section and the sizes of symbols. */

#ifndef LIBOBJ_IMAGE_H
#define LIBOBJ_IMAGE_H

#include "support/diag.h"

#include <gelf.h>

struct image {
    const char *name; /* for diagnostics */
    Elf *elf;
    GElf_Ehdr header;
    void *mapping;
    size_t mapped_bytes;
};

/* Opens the file that starts OFFSET bytes into PATH. False, and silent, unless
   that is a regular file for the host: others have more to say about those. */
bool image_open(struct image *image, const char *path, uint64_t offset);
void image_close(struct image *image);

/* Steps through the sections, from a zeroed cursor. */
struct image_section {
    Elf_Scn *section;
    GElf_Shdr header;
    const char *name;
};

bool image_next_section(const struct image *image, struct image_section *cursor);

/* Finds the first section of this TYPE, or the first segment. */
bool image_find_section(const struct image *image, uint32_t type, struct image_section *found);
bool image_find_segment(const struct image *image, uint32_t type, GElf_Phdr *found);

/* The first symbol table of some type. A file that has none gives an empty one. */
struct image_symbols {
    const struct image *image;
    Elf_Data *data;
    GElf_Shdr header; /* its sh_info is the index of the first that is not local */
    GElf_Sym symbol;  /* the last one read */
    const char *name; /* that one's; empty if it is damaged */
};
struct image_symbols image_symbols(const struct image *image, uint32_t type);
bool image_read_symbol(struct image_symbols *symbols, uint64_t index);

#endif
