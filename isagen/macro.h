/* The C macro that stands for one form of an instruction, in a generated header. */

#ifndef ISAGEN_MACRO_H
#define ISAGEN_MACRO_H

#include "support/text.h"

#include <pim/isa.h>

/* One entry at one lane width, with some of its optional operands. */
struct form {
    struct arena *arena;
    struct pim_insn insn; /* its values say only which operands are present */
};

/* The pieces of a macro. */
struct macro {
    struct text parameters, locals, outputs, inputs, afterwards;
    const char *last_parameter, *result_type;
    bool touches_memory;
};

static inline size_t operand_count(const struct form *form)
{
    return form->insn.opcode->format->operand_count;
}

static inline bool is_host_register(const struct pim_operand *operand)
{
    return operand->type->kind == PIM_HOST_GPR || operand->type->kind == PIM_HOST_XMM;
}

/* What every generated header needs, once for a program however many it includes. */
extern const char macro_preamble[];

struct macro macro_of(const struct form *form);
void macro_define(struct text *out, const char *name, const struct form *form);

#endif
