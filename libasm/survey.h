/* What a source file really holds, learnt by assembling it: every instruction,
   macros expanded and expressions evaluated, tied to the statement it came from.
   So the optimizer needs no x86 parser and no macro expander of its own. */

#ifndef LIBASM_SURVEY_H
#define LIBASM_SURVEY_H

#include "libasm/assemble.h"
#include "libasm/source.h"

#include <Zydis/Zydis.h>

#define SURVEY_NONE SIZE_MAX

struct survey_symbol {
    const char *name; /* as it can be written in the source; NULL if it cannot be */
    size_t section;   /* SURVEY_NONE if it is not defined in one */
    uint64_t offset;
    bool is_local, is_function;
    bool is_far; /* code takes its address in 64 bits, as for large data under -mcmodel=medium */
};

/* A relocation. One against a section is restated against the nearest label
   before its target, or else the section's first, where it has a local label. */
struct survey_reference {
    uint64_t offset; /* in its section */
    uint32_t type;   /* R_X86_64_* */
    const struct survey_symbol *symbol;
    int64_t addend; /* as in ELF, with the bias of a PC-relative field */
};

enum survey_kind {
    SURVEY_HOST,
    SURVEY_PIM,     /* a whole issue site */
    SURVEY_PADDING, /* what an alignment directive made */
    SURVEY_DATA     /* bytes that do not decode */
};

struct survey_insn {
    enum survey_kind kind;
    uint64_t offset;
    uint32_t length;
    /* The statement of the main file, outside any body, that gave rise to it:
       itself, a macro's use, an .include, or the start of a repeated block. */
    size_t statement;

    /* Of a PIM instruction. It may name virtual registers; a memory operand's
       expression is its symbol's name, and the displacement the constant. */
    const struct pim_insn *pim;
    const struct survey_symbol *pim_symbol; /* that symbol, or NULL */
    size_t pim_statement; /* where its own text stands, in a body too; SURVEY_NONE if elsewhere */
    size_t pim_order;     /* how many PIM instructions the assembler met before it */
};

struct survey_section {
    const char *name;
    uint64_t flags;       /* SHF_* */
    const uint8_t *bytes; /* NULL if it has no contents */
    uint64_t size;
    VECTOR(struct survey_reference) references; /* by offset */
    VECTOR(struct survey_insn) insns;           /* by offset; empty unless it is executable */
};

/* Where the assembler stood when it reached a statement. */
struct survey_position {
    size_t section; /* SURVEY_NONE in a body, or in a conditional that was skipped */
    uint64_t offset;
};

struct survey {
    struct source source;
    VECTOR(struct survey_section) sections;
    VECTOR(struct survey_symbol) symbols; /* .L labels too */
    struct survey_position *positions;    /* one for each statement */
};

/* Errors in the source are reported as pim-as reports them. */
bool survey_file(struct arena *arena, const struct assemble_options *options,
                 const struct file *file, struct survey *survey, struct diagnostics *diag);

/* Decodes a SURVEY_HOST instruction. */
void survey_decode(const struct survey_section *section, const struct survey_insn *insn,
                   ZydisDecodedInstruction *decoded,
                   ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT]);

/* The relocation at exactly OFFSET, or NULL. */
const struct survey_reference *survey_reference_at(const struct survey_section *section,
                                                   uint64_t offset);

#endif
