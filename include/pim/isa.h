/* SPDX-License-Identifier: MIT */
/* libisa: one engine that moves an instruction between three forms.

       text  <- print / parse ->  struct pim_insn  <- decode / encode ->  bits

   It knows no instruction set. All that it needs is in a struct pim_isa, made
   from a description. Nothing here allocates, prints or exits. */

#ifndef PIM_ISA_H
#define PIM_ISA_H

#include <pim/error.h>
#include <pim/machine.h>
#include <pim/table.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Host registers go by x86's own numbers: rax, rcx, rdx, rbx, rsp, ... r15. */
enum { PIM_NO_REGISTER = -1 };

/* How a memory operand reaches its symbol. The numbers are encoded. */
enum pim_reference {
    PIM_REFERENCE_NONE = 0,
    PIM_REFERENCE_RELATIVE = 1, /* link: from the link field to the symbol */
    PIM_REFERENCE_GOT = 2,      /* link: from the link field to its GOT slot */
    PIM_REFERENCE_TPOFF = 3     /* link: the symbol's offset from the thread pointer */
};

/* fs + symbol + base + index * scale + displacement */
struct pim_memory {
    int8_t base, index;
    uint8_t scale; /* 1, 2, 4 or 8 */
    bool fs;
    enum pim_reference reference;
    int32_t displacement;
    int32_t link; /* the 32 bits that the host linker fills in */
};

struct pim_vector {
    uint32_t vault, index;
    bool is_virtual; /* then INDEX is its number, and it has no encoding */
};

struct pim_value {
    bool present; /* false only for an optional operand that is left out */
    union {
        struct pim_vector vector;
        uint32_t number; /* a host register, a plain register or a choice */
        int64_t integer;
        struct pim_memory memory;
    };
    /* From pim_parse: the integer or displacement as an expression, where it
       takes an assembler to evaluate it (without any @tpoff); else NULL.
       To pim_print: the symbol that the operand refers to, or NULL. */
    const char *expression;
    uint32_t column; /* from pim_parse: the operand's offset in the text */
};

struct pim_insn {
    const struct pim_isa *isa;
    const struct pim_opcode *opcode;
    uint32_t bytes;                            /* 0 if the format has no size */
    uint32_t lane_bytes;                       /* 0 if it has no lanes */
    struct pim_value values[PIM_MAX_OPERANDS]; /* in the order of the format's operands */
};

enum pim_syntax { PIM_SYNTAX_INTEL, PIM_SYNTAX_ATT };

/* The descriptions that are compiled in, ending with NULL; the default is first. */
extern const struct pim_isa *const pim_builtin_isas[];

/* Is this word a mnemonic of ISA, in any letter case? */
bool pim_is_mnemonic(const struct pim_isa *isa, const char *word, size_t length);

/* Calls VISIT once for each spelling of each mnemonic. */
void pim_each_mnemonic(const struct pim_isa *isa, void (*visit)(const char *, void *), void *data);

/* Parses one statement, without label or comment. Expressions are built in
   SCRATCH, for which 2 * LENGTH + 32 bytes always suffice. */
bool pim_parse(const struct pim_isa *isa, const char *text, size_t length, enum pim_syntax syntax,
               struct pim_insn *insn, char *scratch, size_t scratch_size, struct pim_error *error);

/* Writes INSN as snprintf would, and returns the full length. */
size_t pim_print(const struct pim_insn *insn, enum pim_syntax syntax, char *text, size_t size);

/* Writes the ISA's word_bytes bytes. An expression is left for pim_relocate. */
bool pim_encode(const struct pim_insn *insn, uint8_t *word, struct pim_error *error);

/* Succeeds only if encoding the result gives the same bytes again. */
bool pim_decode(const struct pim_isa *isa, const uint8_t *word, size_t size, struct pim_insn *insn);

/* Checks VALUE against the range of an integer operand or a displacement and
   inserts it in WORD, the encoding of INSN. Literals, late fixups and
   relocations all come through here. */
bool pim_relocate(const struct pim_insn *insn, size_t operand, int64_t value, uint8_t *word,
                  struct pim_error *error);

/* The values that pim_relocate accepts: LEAST, LEAST + STEP, and so on to MOST. */
struct pim_range {
    int64_t least, most, step;
};

struct pim_range pim_operand_range(const struct pim_insn *insn, size_t operand);

/* Where the link field of a memory operand starts, in bytes from the word. */
size_t pim_link_offset(const struct pim_operand *memory);

/* The size of a vector operand's register, and of one of its lanes. */
uint32_t pim_operand_bytes(const struct pim_insn *insn, size_t operand);
uint32_t pim_operand_lane_bytes(const struct pim_insn *insn, size_t operand);

/* Does MACHINE have the registers that INSN names, aligned as they must be? */
bool pim_fits_machine(const struct pim_insn *insn, const struct pim_machine *machine,
                      struct pim_error *error);

/* The entry that does= a generic operation on lanes of this size, or NULL. */
const struct pim_opcode *pim_find_operation(const struct pim_isa *isa, const char *does,
                                            uint32_t lane_bytes);

/* Is BYTES one of the sizes that a mnemonic can state? */
bool pim_has_size(const struct pim_isa *isa, uint32_t bytes);

#ifdef __cplusplus
}
#endif

#endif
