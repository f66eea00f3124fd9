/* The rules of an exposed pipeline, for any launched instruction set.

   A word that starts in cycle T with a count of N lasts max(N, 1) cycles. An atom
   that repeats handles element I in cycle T + I; every other operand is read in
   cycle T. A result may be read its unit's latency after the cycle that made it.
   All atoms of a word see the registers as they were before it, and words do not
   overlap, so a write can never come too early for a read. A read that comes too
   early for a write has no meaning: these rules exist to refuse it. */

#ifndef TARGET_PIPELINE_H
#define TARGET_PIPELINE_H

#include "support/arena.h"

#include <pim/bundle.h>

/* How many elements a word runs. The two differ if the count is in a register. */
struct repeat {
    uint32_t least, most;
};

struct repeat pipeline_repeat(const struct pim_bundle *bundle);

/* Cycles until the next word may read a result: latency.UNIT, or 1 where the
   hardware interlocks or the machine does not time the unit. */
uint32_t pipeline_latency(const struct pim_machine *machine, const struct pim_opcode *opcode);

enum dependence {
    READ_AFTER_WRITE = 1,
    WRITE_AFTER_WRITE = 2,
    WRITE_AFTER_READ = 4 /* LATER may share EARLIER's word, but not come before it */
};

struct spacing {
    unsigned dependences; /* through registers; 0 if there is none */
    uint32_t cycles;      /* the least from the start of one's word to that of the other's */
};

/* What it takes for LATER to act as if EARLIER had finished. Each has the greatest
   count that its word can have. */
struct spacing pipeline_spacing(const struct pim_machine *machine, const struct pim_insn *earlier,
                                uint32_t earlier_count, const struct pim_insn *later,
                                uint32_t later_count);

/* Cycles from the start of ATOM's word until any reader or writer at all may start.
   So many must pass before control reaches code that the rules cannot see. */
uint32_t pipeline_drain(const struct pim_machine *machine, const struct pim_insn *atom,
                        uint32_t count);

#define PIPELINE_ELSEWHERE SIZE_MAX

struct pipeline_word {
    const struct pim_bundle *bundle; /* NULL for bytes that are no instruction */
    size_t target; /* the word that it jumps to, branches to or calls, or PIPELINE_ELSEWHERE */
};

enum hazard_kind {
    HAZARD_EARLY_READ,
    HAZARD_EARLY_WRITE,  /* it would land no later than an earlier one */
    HAZARD_IN_FLIGHT,    /* at a return, or on the way to code elsewhere */
    HAZARD_TWO_WRITERS,  /* in one word */
    HAZARD_FOREIGN_READ, /* of another owner's private register */
    HAZARD_FOREIGN_WRITE
};

struct atom_place {
    size_t word, slot;
};

struct hazard {
    enum hazard_kind kind;
    struct atom_place at, cause; /* CAUSE wrote the register */
    size_t operand;              /* of AT; 0 for HAZARD_IN_FLIGHT */
    bool has_cause;              /* false only for a foreign register that nothing writes */
    uint32_t missing_cycles;
    const char *message, *note; /* for AT's line and for CAUSE's */
};

typedef VECTOR(struct hazard) hazard_list;

/* Every hazard on every path through WORDS, one section's code, in the order of AT. */
hazard_list pipeline_check(struct arena *arena, const struct pim_machine *machine,
                           const struct pipeline_word *words, size_t count);

#endif
