/* Assembling the source of a launched ISA, for a tool that wants to see the
   instructions: macros expanded, operands parsed, and constants evaluated. */

#ifndef LIBASM_DEVICE_H
#define LIBASM_DEVICE_H

#include "libasm/assemble.h"
#include "libobj/device.h"

#include <pim/bundle.h>

struct device_instruction {
    const char *text;   /* as it reached the assembler, with computed registers filled in */
    struct place place; /* where it is written, in a macro's body too */
    struct place use;   /* the main file's statement, outside any body, that gave rise to it */
    size_t statement;   /* that one's index, as source_read cuts the file */
    struct pim_bundle bundle; /* an operand keeps its expression only if it has a relocation */
    uint32_t section;         /* in the object */
    uint64_t offset;
};

struct device_program {
    const struct pim_isa *isa;
    struct device_object object;
    VECTOR(struct device_instruction *) instructions; /* in the order they were reached */
};

/* Sets *ISA to the launched ISA that FILE is for, by its .isa directive or else by
   the options, or to NULL if it is for the host. */
bool device_isa_of(struct arena *arena, const struct assemble_options *options,
                   const struct file *file, const struct pim_isa **isa, struct diagnostics *diag);

/* Reports what pim-as does, except that the pipeline's rules are not applied. */
bool device_survey(struct arena *arena, const struct assemble_options *options,
                   const struct file *file, struct device_program *program,
                   struct diagnostics *diag);

#endif
