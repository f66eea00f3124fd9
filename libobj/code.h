/* The code of a launched ISA with its names and lines. It is the same to a tool
   whether it is an image in a program or a section of a device object. Addresses
   count bytes from its first word. */

#ifndef LIBOBJ_CODE_H
#define LIBOBJ_CODE_H

#include "libisa/image.h"
#include "libobj/device.h"
#include "libobj/object.h"
#include "target/target.h"

struct code_symbol {
    const char *name;
    uint64_t address, bytes;
    uint32_t flags; /* PIM_SYMBOL_* */
};

/* The words from here to the next part are of this ISA; NULL if it is not known. */
struct code_part {
    uint64_t address;
    const struct pim_isa *isa;
};

/* What an entry in an image's table of addresses was written as. */
struct code_datum {
    const char *symbol;
    int64_t addend;
};

struct device_code {
    const char *isa_name;
    uint32_t revision, word_bytes;
    const uint8_t *bytes;
    uint64_t size;
    VECTOR(struct code_part) parts;     /* by address */
    VECTOR(struct code_symbol) symbols; /* by address; functions first */
    VECTOR(struct device_line) lines;   /* by offset */

    /* Of an image: where its struct pim_image and its first word are in the file's addresses. */
    asection *section;
    uint64_t image_address, host_address;
    VECTOR(struct code_datum) data;

    /* Of a device object. */
    const struct device_object *object;
    const struct device_section *source;
};

typedef VECTOR(struct device_code) device_codes;

/* Appends the images in a host file, which last until it is closed. One that is
   damaged is reported and left out. */
bool code_read_images(struct object *object, const struct target *target, device_codes *codes);

/* The section at INDEX in OBJECT, which must have contents. Without an ISA, only its
   names and lines are of use. */
struct device_code code_of_section(struct arena *arena, const struct device_object *object,
                                   size_t index, const struct pim_isa *isa);

/* Each of these is NULL if there is none. */
const struct pim_isa *code_isa_at(const struct device_code *code, uint64_t address);
const struct device_line *code_line_at(const struct device_code *code, uint64_t address);
const struct code_symbol *code_function_at(const struct device_code *code, uint64_t address);

/* The first of the symbols at the nearest address that is not above ADDRESS. */
const struct code_symbol *code_symbol_near(const struct device_code *code, uint64_t address);

/* A device object's relocations in turn, from the first that is not below ADDRESS. */
const struct device_relocation *code_relocation_from(const struct device_code *code,
                                                     uint64_t address);
const struct device_relocation *code_relocation_after(const struct device_code *code,
                                                      const struct device_relocation *relocation);

/* Appends a statement that assembles to the word at ADDRESS, which must be in the code:
   an instruction with its targets and data by name, or else a data directive and a comment. */
void code_print(const struct device_code *code, uint64_t address, struct text *text);

#endif
