/* Control flow of a whole file: blocks, dominators, natural loops, and the host
   registers that are live at each block.

   There are no functions here, only entries: blocks that code we cannot see may
   reach. So hand-written code and a function's cold part need no special care. */

#ifndef OPT_FLOW_H
#define OPT_FLOW_H

#include "libasm/survey.h"
#include "libasm/x86.h"

struct block {
    size_t number; /* its index in the flow's list */
    const struct survey_section *section;
    const struct survey_insn *insns; /* padding included */
    size_t insn_count;               /* never 0 */

    /* Of the last instruction. A call does not end a block, unless it is one
       that never returns: the last thing in its function. */
    enum x86_control control;
    bool has_call;       /* anywhere in it */
    struct block *taken; /* where its branch or jump goes; NULL if that is out of sight */
    struct block *next;  /* where it falls to; NULL if it does not, or runs off the end */
    VECTOR(struct block *) predecessors;

    /* It starts a function or a section, has a global label, or has its address
       taken by anything but debugging and unwind tables: a call, a jump table,
       a landing pad. Code that nothing visibly reaches is an entry too, so only
       padding is ever unreachable, and such padding is no block's predecessor. */
    bool is_entry;
    bool starts_function; /* or a section, or is called */
    const char *function; /* the name of the function that it lies in, or NULL */

    size_t order;            /* reverse postorder from the entries; SIZE_MAX if unreachable */
    struct block *dominator; /* immediate; NULL if only the outside world dominates it */
    struct loop *loop;       /* the innermost around it, or NULL */

    /* A register that a function never writes is live at its returns, since a
       caller in the same file may keep a value there. */
    struct x86_registers live_in, live_out;

    size_t tree_index, tree_size; /* its subtree in a preorder walk of the dominator tree */
};

struct loop {
    struct block *header;
    VECTOR(struct block *) blocks; /* in reverse postorder, those of inner loops included */
    struct loop *parent;
    size_t depth;                   /* 1 if it has no parent */
    VECTOR(struct loop *) children; /* in reverse postorder of their headers */
};

struct flow {
    const struct survey *survey;
    VECTOR(struct block *) blocks; /* by section and offset */
    VECTOR(struct loop *) loops;   /* by their headers' section and offset */
};

/* Takes time near-linear in the size of the file. VOID_FUNCTIONS, between spaces,
   leave no result in a register; if that is NULL, liveness is not worked out at all. */
void flow_build(struct arena *arena, const struct survey *survey, const char *void_functions,
                struct flow *flow);

bool block_is_padding(const struct block *block);
bool block_dominates(const struct block *dominator, const struct block *block);
bool loop_contains(const struct loop *loop, const struct block *block);

/* What one instruction, host or PIM, does to the host's registers. */
void flow_effects(const struct survey_section *section, const struct survey_insn *insn,
                  struct x86_effects *effects);

bool flow_is_call(const struct block *block, const struct survey_insn *insn);

/* Appends each block and loop, for --dump=flow. */
void flow_dump(const struct flow *flow, struct text *text);

#endif
