/* Executing one instruction symbolically. */

#ifndef OPT_LIFT_STEP_H
#define OPT_LIFT_STEP_H

#include "opt/lift/lift.h"

struct step {
    struct lift *lift;
    struct state *state;
    expr path; /* the condition on which the iteration gets here */
    const struct survey_section *section;
    const struct survey_insn *insn;
    ZydisDecodedInstruction decoded; /* of a host instruction */
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

/* step.c. Jumps do nothing here. What is not understood sets the lift's refusal. */
void step_execute(struct step *step, const struct survey_insn *insn);
expr step_constant(const struct step *step, unsigned bits, int64_t number);
/* The condition that a jump, set or conditional move tests. */
expr step_condition(struct step *step);
void step_forget_flags(struct step *step);
/* Integer operands. One narrower than 32 bits is read zero-extended to 32. */
expr step_read(struct step *step, size_t operand);
void step_write(struct step *step, size_t operand, expr value);
/* Without the vector index of a gather or scatter. */
expr step_address(struct step *step, size_t operand);
expr step_symbol(struct step *step, const struct survey_symbol *symbol);
expr step_divide(struct step *step, enum op op, expr dividend, expr divisor);

/* memory.c */
expr memory_load(struct lift *lift, const struct state *state, expr address, unsigned bits,
                 expr condition);
void memory_store(struct lift *lift, struct state *state, expr address, expr value, expr condition);

/* Each is false for an instruction that is not of its kind. */
bool execute_integer(struct step *step);
bool execute_simd(struct step *step);
void execute_pim(struct step *step);

/* pim.c: finds the loop's PIM registers and its number of lanes. */
bool scan_pim_instructions(struct lift *lift, const struct loop *loop);
/* Follows which of them hold a broadcast. NULL stands for code that may write any. */
void follow_broadcasts(struct lift *lift, const struct pim_insn *insn);

#endif
