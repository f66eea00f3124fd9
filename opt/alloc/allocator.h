/* What the allocator's passes share.

   Only PIM instructions touch vector registers, so only they count as time. Step N
   reads its sources at point 2N and writes its result at point 2N + 1. A web is one
   value: the writes and reads that reach each other, and the points between them.
   Two webs may share a register if they share no point. */

#ifndef OPT_ALLOC_ALLOCATOR_H
#define OPT_ALLOC_ALLOCATOR_H

#include "opt/alloc/allocate.h"

/* One register of each of SPAN consecutive vaults. */
struct location {
    uint32_t vault, span, index;
};

/* An operand of a step. */
struct access {
    struct step *step;
    size_t operand;
};

enum web_kind {
    WEB_VIRTUAL,
    WEB_FIXED,    /* one vault's register, which the code names itself */
    WEB_TEMPORARY /* holds a spilled value for one step */
};

enum web_state {
    WEB_WAITING,
    WEB_PLACED,
    WEB_SPILLED,
    WEB_BORROWING /* a temporary whose register is saved before its step and restored after */
};

struct web {
    enum web_kind kind;
    enum web_state state;
    size_t number;                  /* in the list of webs or of temporaries */
    uint32_t name;                  /* the virtual register's number */
    uint32_t bytes;                 /* of its widest access */
    VECTOR(struct access) accesses; /* in order of steps */
    VECTOR(size_t) points;          /* in no order */
    size_t first, last;             /* the least and greatest of them */

    enum vpu_choice vpu; /* how its vault is chosen: a tuned loop has its own way */
    bool has_wish;       /* for its home, and for the index in LOCATION: see wish.h */
    uint32_t home;       /* the vault that it should be in */
    double weight;       /* what keeping it in a register saves, for each point that this takes */
    struct location location;
    int64_t slot;        /* in the spill area: of its value, or of the one that it displaces */
    struct web *spilled; /* the web that a temporary serves */

    struct web *leader; /* for joining sets: into webs at first, and later into chains */
    size_t stamp;
};

struct step {
    const struct survey_insn *insn;
    const struct block *block;
    size_t function;                    /* a number that its function's steps share */
    struct web *webs[PIM_MAX_OPERANDS]; /* NULL unless the operand is virtual */
};

typedef VECTOR(struct web *) web_list;

struct allocator {
    struct arena *arena;
    const struct opt_options *options;
    const struct pim_machine *machine;
    const struct draft *draft;
    const struct flow *flow;
    struct diagnostics *diag;
    uint64_t users_end; /* of virtual registers; pim-opt made those from there on */

    VECTOR(struct step) steps; /* in the order of the flow's blocks */
    web_list webs;             /* the virtual ones, by their first access */
    web_list fixed, temporaries;
};

/* The passes, in order. */
bool alloc_find_webs(struct allocator *allocator);
void alloc_choose_homes(const struct allocator *allocator);
bool alloc_assign(struct allocator *allocator);
bool alloc_lay_out_slots(const struct allocator *allocator);
bool alloc_emit(const struct allocator *allocator, struct edits *edits);
void alloc_remark(const struct allocator *allocator);
void alloc_dump(const struct allocator *allocator);

/* The description of an operand if it is a vector register and is present, or else NULL. */
const struct pim_operand *step_vector(const struct step *step, size_t operand);
uint32_t step_bytes(const struct step *step, size_t operand);

/* The register of a vector operand, once its web has one. */
struct location step_location(const struct allocator *allocator, const struct step *step,
                              size_t operand);

/* How many vaults a register of this size takes. */
uint32_t alloc_span(const struct allocator *allocator, uint32_t bytes);

struct web *web_leader(struct web *web);

typedef VECTOR(struct pim_insn) insn_list;

/* The spills and fills that go before a step and after it. */
void alloc_surround(const struct allocator *allocator, const struct step *step, insn_list *before,
                    insn_list *after);

const char *alloc_spell(struct arena *arena, const struct pim_insn *insn, size_t operand,
                        enum pim_syntax syntax);

/* The virtual register of an access, as the ISA spells it. */
const char *alloc_name(const struct allocator *allocator, struct access access);

/* The statement outside any body that gave rise to INSN, and the place of an access in it. */
struct place alloc_insn_place(const struct allocator *allocator, const struct survey_insn *insn);
struct place alloc_place(const struct allocator *allocator, struct access access);

#endif
