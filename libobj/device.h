/* A device object: the code and data of a launched ISA before its link, held
   as plain arrays. On disk it is an ELF64 relocatable file (doc/pim-as.md); its
   tables of names, symbols, relocations, groups and lines, and its note, are
   parts of these structures and not sections of their own. */

#ifndef LIBOBJ_DEVICE_H
#define LIBOBJ_DEVICE_H

#include "support/file.h"

#include <elf.h>

/* For a symbol that is in no section. */
#define DEVICE_UNDEFINED UINT32_MAX
#define DEVICE_ABSOLUTE (UINT32_MAX - 1)
#define DEVICE_COMMON (UINT32_MAX - 2) /* its value is then its alignment */

/* The local symbol of value 0 that a relocation to a constant address names. */
#define DEVICE_ZERO_NAME "*ABS*"

struct device_symbol {
    const char *name; /* of an STT_SECTION symbol, its section's */
    uint32_t section; /* an index in the object's sections, or one of the above */
    uint64_t value, size;
    uint8_t binding, type, visibility; /* STB_*, STT_*, STV_* */
};

/* In an instruction, OFFSET is that of the word, and SLOT and OPERAND say which
   field it fills. Both are 0 in data, as SLOT is for an ISA without slots. The
   addend of a relative one has no bias: the value is symbol + addend - offset. */
struct device_relocation {
    uint64_t offset;
    uint16_t type; /* as the description numbers it */
    uint8_t slot, operand;
    uint32_t symbol; /* an index in the object's symbols */
    int64_t addend;
};

/* Where the instruction at OFFSET was written. */
struct device_line {
    uint64_t offset;
    const char *file;
    uint32_t line;
};

/* One without SHF_ALLOC, such as DWARF's, is for other tools, and a link may ignore it. */
struct device_section {
    const char *name;
    uint32_t type;  /* SHT_* */
    uint64_t flags; /* SHF_*, without SHF_GROUP */
    uint64_t alignment, entry_size, size;
    const uint8_t *bytes; /* NULL only for SHT_NOBITS */
    const char *group;    /* the signature of its group, or NULL */
    bool is_comdat;       /* a link keeps only the first group of that signature */
    VECTOR(struct device_relocation) relocations; /* by offset */
    VECTOR(struct device_line) lines;             /* by offset; empty without -g */
};

struct device_object {
    const char *name; /* for diagnostics */
    uint16_t machine; /* ELF's number for the ISA */
    const char *isa;
    uint32_t revision;
    const char *description; /* a user's, as .pim.isa records it; NULL if it is built in */
    VECTOR(struct device_section) sections;
    VECTOR(struct device_symbol) symbols; /* in any order, without ELF's null symbol */
};

/* Is this an ELF64 relocatable file with a PIM note, for a machine other than the host? */
bool device_is_object(const void *bytes, size_t length);

/* BYTES may have any alignment, and are not needed afterwards. On success every
   index is in range, alignments are powers of two, each relocation and line starts
   inside a section with contents, and each function's value is at most its
   section's size (other symbols may point anywhere). Whether a relocation's type
   and width suit its place is for the caller. */
bool device_read(struct arena *arena, const char *name, const void *bytes, size_t length,
                 struct device_object *object, struct diagnostics *diag);

/* The same for any ELF64 relocatable file, such as the host's assembler makes. */
bool device_read_plain(struct arena *arena, const char *name, const void *bytes, size_t length,
                       struct device_object *object, struct diagnostics *diag);

/* Puts each section's relocations and lines in order. */
void device_sort(struct device_object *object);

/* Makes the ELF file, in memory. */
bool device_write(struct arena *arena, const struct device_object *object, struct file *image,
                  struct diagnostics *diag);

#endif
