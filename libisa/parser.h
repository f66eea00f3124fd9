/* SPDX-License-Identifier: MIT */
/* What the parts of the parser share. parse.c cuts a statement into operands
   and picks the entry; parse-operand.c and parse-memory.c read the values. */

#ifndef LIBISA_PARSER_H
#define LIBISA_PARSER_H

#include "libisa/host.h"
#include "libisa/writer.h"

struct parser {
    const char *text; /* columns count from here */
    enum pim_syntax syntax;
    bool overloaded; /* several entries have this mnemonic */
    struct pim_insn *insn;
    struct writer scratch;
    struct pim_error *error;
};

#define parser_fail(parser, at, ...)                                                               \
    pim_fail((parser)->error, (size_t)((at) - (parser)->text), __VA_ARGS__)

/* Does TEXT look like the kind of thing that OPERAND is? Its value is not judged. */
bool pim_looks_like(const struct parser *parser, const struct pim_operand *operand,
                    struct span text);

/* Reads TEXT, which looks like it, as an operand of the parser's instruction. */
bool pim_parse_operand(struct parser *parser, size_t operand, struct span text);

/* Is TEXT a register of the host or of the ISA, with or without a %? */
bool pim_is_register(const struct pim_isa *isa, struct span text);

/* Has TEXT brackets, a segment or a size, which only an Intel memory operand has? */
bool pim_has_memory_marks(struct span text);

bool pim_parse_memory(struct parser *parser, size_t operand, struct span text);

/* Rejects what must never reach the assembler as an expression: registers,
   huge numbers, unpaired brackets, stray bytes and missing parts. */
bool pim_check_expression(struct parser *parser, struct span text);

/* Ends the expression that began at offset START of the scratch space. */
bool pim_finish_expression(struct parser *parser, size_t start, struct pim_value *value);

#endif
