/* Lifting: from a loop's instructions to expressions for what it does.

   The body is executed symbolically, both ways at every branch. Registers that
   step evenly get closed forms in the iteration number; others stay as phis.
   What comes out no longer shows whether the input was scalar x86, packed x86 or
   PIM code: it is stores, carried values and a trip count.

   A loop may hold inner loops, one level deep. They cut its body into segments:
   0 before the first, 1 inside it, 2 after it, and so on. A loop round such a nest
   has children instead (child.h). */

#ifndef OPT_LIFT_LIFT_H
#define OPT_LIFT_LIFT_H

#include "opt/expr/expr.h"
#include "opt/flow.h"

/* In the order of x86's condition codes, each of which tests one or its negation. */
enum flag {
    FLAG_OVERFLOW,
    FLAG_BELOW,
    FLAG_EQUAL,
    FLAG_BELOW_OR_EQUAL,
    FLAG_SIGN,
    FLAG_PARITY,
    FLAG_LESS,
    FLAG_LESS_OR_EQUAL,
    FLAG_COUNT
};

/* All state is kept in slots. A vector register is eight slots of 64 bits, a PIM
   register one slot for a typical lane, and a cell one place in memory. */
enum {
    SLOTS_PER_VECTOR = 8,
    MAX_PIM_REGISTERS = 64,
    MAX_CELLS = 32,
    SLOT_GPR = 0,
    SLOT_MASK = SLOT_GPR + X86_GPRS,
    SLOT_FLAG = SLOT_MASK + X86_MASKS,
    SLOT_VECTOR = SLOT_FLAG + FLAG_COUNT,
    SLOT_PIM = SLOT_VECTOR + X86_VECTORS * SLOTS_PER_VECTOR,
    SLOT_CELL = SLOT_PIM + MAX_PIM_REGISTERS,
    SLOT_COUNT = SLOT_CELL + MAX_CELLS
};

static inline bool is_pim_slot(size_t slot)
{
    return slot >= SLOT_PIM && slot < SLOT_CELL;
}

struct state {
    expr slots[SLOT_COUNT];
};

/* A place that a loop stores to again and again, treated as a register. */
struct cell {
    expr address;
    unsigned bits;
    expr stored; /* the condition on which this iteration has done so */
};

struct pim_register {
    struct pim_vector name;
    unsigned bits; /* of a lane */
    bool written;
    bool is_uniform; /* the loop finds one value in all its lanes */
};

/* One load or store that the input performs. They are listed in its order. */
struct access {
    expr address, condition;
    expr value; /* of a store, merged with earlier stores to the same place; else NULL */
    unsigned bytes, segment;
    bool is_cell;    /* stands for all the loads and stores of one */
    bool is_ordered; /* its view keeps it in order with the others that are, though they meet */
};

typedef VECTOR(struct access) access_list;

/* A slot that the loop writes, or one half of it. */
struct variable {
    unsigned slot, half;
    expr phi, initial, next;
    bool is_byte; /* only its low byte changes */
    expr closed;  /* its value in terms of the iteration; NULL if it has no such form */
    expr step;    /* if that form is "initial + step * iteration" */
};

struct loop_exit {
    expr condition;
    const struct state *state;     /* NULL if the loop goes on, but not in a way we can widen */
    const struct block *from, *to; /* TO is NULL if it is out of sight */
    bool is_certain;               /* every iteration comes to it */
    bool is_last;                  /* and has then done all its work */
    size_t effects;                /* the lift's count when it is reached */
};

struct body {
    const struct loop *loop;
    unsigned segment;
    struct state start, latch;
    VECTOR(struct variable) variables;
    VECTOR(struct loop_exit) exits;
    expr entered;      /* the condition on which an inner loop runs at all */
    expr trips;        /* how many iterations go back to the header */
    expr step, travel; /* where it is known that STEP * TRIPS is TRAVEL; else NULL */
};

/* A 32-bit index was taken to be VALUE, which is right if that stays in range. */
struct range {
    expr value;
    bool is_signed;
    bool tests_exit; /* so it must hold in the iteration that exits, too */
};

typedef VECTOR(struct range) range_list;

struct lift {
    struct arena *arena;
    struct expr_pool *pool; /* shared with its views */
    const struct flow *flow;
    const char *refusal; /* the first reason to leave the loop alone */
    bool is_tangled;     /* it is one that the compiler's own optimizations may have caused */

    struct body outer;
    VECTOR(struct body *) inners;
    VECTOR(struct child *) children; /* of a loop round a nest, in the order that they run */
    expr_list handed_down;           /* what they use of its values */
    access_list accesses;
    range_list ranges;
    expr_list openings;      /* checked first: the input gets to the end of its first iteration */
    expr_list assumptions;   /* for the guard to check */
    expr_list bails;         /* conditions on which an iteration must be left to the host */
    expr_list certain_loads; /* what is loaded on every path, by one instruction or another */
    expr_list divisions;     /* they may trap even if their result is not used */
    struct cell cells[MAX_CELLS];
    unsigned cell_count;
    struct pim_register pim_registers[MAX_PIM_REGISTERS];
    unsigned pim_register_count;

    const struct pim_isa *pim_isa; /* of the loop's own PIM instructions, if it has any */
    unsigned pim_lanes;            /* that each of them has; 1 if there are none */
    unsigned vector_slots;         /* in the widest x86 vector that the loop names */
    bool is_packed;                /* it loads or stores whole x86 vectors */
    bool is_deep, is_child;        /* it is a loop round a nest, or directly inside one such */
    bool follows_bypass;           /* as any other path, where it would be assumed not taken */
    bool has_bypass;               /* round an inner loop */
    bool retries;                  /* the guard runs before every iteration, not just the first */
    unsigned reload_depth;         /* iterations for which the input keeps what we load again */

    struct state before; /* at entry, in terms of what the code that leads there starts with */
    VECTOR(struct access) earlier_loads; /* by that code, in the same terms */

    unsigned segment; /* being executed */
    size_t effects;   /* counts what may fault or be seen */
    bool before_loop; /* executing the code that leads to it, where memory is unknown */
    expr unknown_flag;
};

/* Keeps the first reason, and returns false. */
bool lift_refuse(struct lift *lift, const char *format, ...) PRINTF_LIKE(2);

/* lift.c. Each is false, with LIFT's refusal set, if the loop is not understood. */
bool lift_prepare(struct arena *arena, const struct flow *flow, const struct loop *loop,
                  struct lift *lift);
bool lift_loop(struct lift *lift);
void lift_dump(const struct lift *lift, struct text *text);
const char *slot_name(const struct lift *lift, unsigned slot);
/* A bit for each 32-bit half of SLOT that is in the set. */
unsigned slot_halves(const struct x86_registers *registers, unsigned slot);
/* What lies beyond the loop's widest vector is not followed. May the loop clear that part of one
   of VECTORS, where it is live at BLOCK? */
bool clears_live_upper_part(const struct lift *lift, const struct block *block, uint32_t vectors);
/* If the block calls sqrt, which compilers do only to set errno. */
bool block_sets_errno(const struct block *block);

/* entry.c: the state in which the guard finds the loop. If it is retried, the
   registers of IN_STEP are supposed to stay as far apart as they start. */
void entry_state(struct lift *lift, const struct loop *loop, uint16_t in_step, struct state *state);
expr entry_value(struct lift *lift, unsigned slot);
expr as_first_entered(struct lift *lift, expr value); /* in terms of the code that leads there */
bool was_loaded_before_loop(struct lift *lift, expr load);
/* Adds what the instruction may change, or the function that it calls. */
void add_writes(const struct survey_section *section, const struct survey_insn *insn,
                struct x86_registers *set);
void loop_writes(const struct loop *loop, struct x86_registers *set);

/* induction.c: finds the closed forms, the cells and the trip count. */
bool solve_loop(struct lift *lift, struct body *body, const struct state *entry);
/* What the loop's effects and decisions are made from. */
void observed_values(const struct lift *lift, const struct body *body, expr_list *roots);
expr variable_part(const struct state *state, const struct variable *variable);
/* Is it part of a cell that only some iterations store to? */
bool is_seldom_stored(const struct lift *lift, const struct variable *variable);
const struct variable *variable_of(const struct body *body, expr phi);

/* inner.c: executes an inner loop whole, and returns the block that it leaves to. */
const struct block *run_inner_loop(struct lift *lift, const struct loop *loop, struct state *state);
/* VALUE in the iteration that leaves the loop; NULL unless it has a closed form. */
expr value_after_loop(const struct body *body, expr value);
/* Is it a function of that loop's iteration number alone? */
bool has_closed_form(expr value, unsigned segment);
/* The phis that ROOTS depend on, directly or through the variables of BODY and the inner loops. */
void phis_of_nest(const struct lift *lift, const struct body *body, const expr_list *roots,
                  expr_list *phis);

/* walk.c: executes one iteration from BODY's start, and sets its latch and exits. */
bool walk_body(struct lift *lift, struct body *body);

/* memory.c: are these bytes among those that STORE writes, so that a load gets them from it? */
bool store_covers(const struct access *store, expr address, unsigned bytes);
/* Looks at the accesses from FIRST on; true if it finds more of them. */
bool find_certain_loads(struct lift *lift, size_t first);

/* trip.c */
bool count_trips(struct lift *lift, struct body *body);

/* affine.c: moves sign and zero extensions inside sums, and adds the ranges that this assumes
   to ASSUMED, unless that is NULL. The parts that are not iteration or lane numbers must have
   none of VARYING. */
expr widen_indices(expr value, unsigned varying, range_list *assumed);

#endif
