/* An update: host instructions that read some memory and write it back changed. */

#ifndef OPT_ATOMICS_UPDATE_H
#define OPT_ATOMICS_UPDATE_H

#include "opt/atomics/atomics.h"

/* The only width that is offloaded, and the alignment that it needs. */
enum { UPDATE_BYTES = 8 };

enum update_kind {
    UPDATE_INCREMENT,
    UPDATE_AND,
    UPDATE_OR,
    UPDATE_SWAP,        /* with the source register */
    UPDATE_COMPARE_SWAP /* as cmpxchg does, flags included */
};

struct update_address {
    struct pim_memory memory; /* without the symbol */
    const struct survey_symbol *symbol;
    bool is_relative; /* to rip */
};

struct update {
    size_t insn_count;
    const char *name;    /* of the instruction that computes */
    const char *refusal; /* or NULL; if there is one, what follows may be unset */

    enum update_kind kind;
    struct update_address address;
    int source; /* a register, or PIM_NO_REGISTER if it is CONSTANT */
    uint64_t constant;
    bool is_locked; /* so it is a fence too, and the host must wait for it */
    bool tests_bit; /* the carry flag is to get the old value of BIT */
    unsigned bit;
    uint16_t read_gprs, live_gprs; /* by it, and after it */
};

/* match.c: is there an update at instruction FIRST of BLOCK? LIVE has what is live after
   each of the block's instructions. */
bool match_update(struct arena *arena, const struct block *block, size_t first,
                  const struct x86_registers *live, struct update *update);

/* write.c: puts the operation in front of the statements FIRST to LAST, which stay for
   unaligned addresses. Returns its entry, or NULL with a refusal. */
const struct pim_opcode *write_update(struct atomics *pass, struct update *update, size_t first,
                                      size_t last);

#endif
