/* SPDX-License-Identifier: MIT */
/* The image that pim-ld embeds for the device objects of one launched ISA (doc/elf.md).

   An image is one block of read-only bytes in .pim.image: a header, then tables that
   the header finds by offset. It needs no relocation at run time, so it reads the
   same in a file as in memory. Its data is ordinary host memory, and its two tables
   of pointers lie beside that, where the host's linker and loader fill them in.

   A program or shared library has one note for each image, which strip keeps. The
   runtime walks PT_NOTE segments to them, and tools the segments or the sections. */

#ifndef LIBISA_IMAGE_H
#define LIBISA_IMAGE_H

#include <stddef.h>
#include <stdint.h>

#define PIM_IMAGE_SECTION ".pim.image"
#define PIM_IMAGE_NOTE_SECTION ".note.pim.image"

enum {
    PIM_IMAGE_VERSION = 1,
    PIM_IMAGE_NOTE = 3, /* the type of its note, whose owner is FAT_NOTE_OWNER */
    PIM_IMAGE_ALIGNMENT = 64,
    PIM_KERNEL_MAGIC = 0x4b4d4950 /* "PIMK" */
};

/* The descriptor of that note. */
struct pim_image_note {
    int32_t link; /* from this field to a struct pim_image */
};

struct pim_image_table {
    uint32_t offset; /* from the image's first byte; aligned to 8 */
    uint32_t count;
};

/* A "code address" counts bytes from the first word of CODE. Branches, and pointers to
   code in registers or data, use those. A "string" is an offset in STRINGS. */
struct pim_image {
    uint32_t version; /* a reader that meets another must read no further */
    uint32_t bytes;   /* of the header and all its tables */
    uint32_t isa;     /* a string: its name */
    uint32_t revision, word_bytes;
    uint32_t kernel_count;

    /* Distances from the image's first byte to the tables of pointers. */
    int64_t kernels;   /* struct pim_kernel, in the order of their names */
    int64_t addresses; /* uint64_t, one for each slot */

    struct pim_image_table code;    /* words */
    struct pim_image_table parts;   /* struct pim_image_part, in order; they cover the code */
    struct pim_image_table slots;   /* struct pim_image_slot */
    struct pim_image_table symbols; /* struct pim_image_symbol, by address; functions first */
    struct pim_image_table lines;   /* struct pim_image_line, by address */
    struct pim_image_table strings; /* bytes: the first and the last are NUL */
};

/* The code from here to the next part is decoded by the ISA with this tag: a built-in
   one, or a description in the file's .pim.isa. */
struct pim_image_part {
    uint32_t address, tag;
};

/* An instruction names data by the index of a slot, and the slot's entry in ADDRESSES
   holds the symbol's address plus the addend. This says how it was written. */
struct pim_image_slot {
    int64_t addend;
    uint32_t symbol; /* a string */
    uint32_t reserved;
};

enum {
    PIM_SYMBOL_FUNCTION = 1, /* else a label within one */
    PIM_SYMBOL_GLOBAL = 2,
    PIM_SYMBOL_WEAK = 4,
    PIM_SYMBOL_KERNEL = 8 /* it has a struct pim_kernel */
};

/* A name in the code. The names of data are in the host's symbol table. */
struct pim_image_symbol {
    uint32_t name; /* a string */
    uint32_t address, bytes;
    uint32_t flags;
};

/* The code from here to the next entry came from this line, or from none if it is 0. */
struct pim_image_line {
    uint32_t address;
    uint32_t file; /* a string */
    uint32_t line;
};

/* What a global device function's name stands for in host code. A program may hold a
   copy of a shared library's, so its pointers are absolute and its address says nothing. */
struct pim_kernel {
    uint32_t magic, version; /* PIM_KERNEL_MAGIC and PIM_IMAGE_VERSION */
    const struct pim_image *image;
    const char *name;
    uint32_t entry; /* a code address */
    uint32_t words; /* that it can reach, which need not be consecutive */
};

static inline const void *pim_image_items(const struct pim_image *image,
                                          struct pim_image_table table)
{
    return (const char *)image + table.offset;
}

static inline const char *pim_image_string(const struct pim_image *image, uint32_t string)
{
    return (const char *)pim_image_items(image, image->strings) + string;
}

/* The rest are for an image that is loaded. */

static inline const struct pim_image *pim_image_of_note(const struct pim_image_note *note)
{
    return (const void *)((const char *)note + note->link);
}

static inline const struct pim_kernel *pim_image_kernels(const struct pim_image *image)
{
    return (const void *)((const char *)image + image->kernels);
}

static inline const uint64_t *pim_image_addresses(const struct pim_image *image)
{
    return (const void *)((const char *)image + image->addresses);
}

#endif
