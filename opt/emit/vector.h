/* The PIM code that we write. Instructions are chosen by the generic operation
   that their entries name, and registers are virtual. */

#ifndef OPT_EMIT_VECTOR_H
#define OPT_EMIT_VECTOR_H

#include "opt/emit/host.h"

typedef struct pim_vector vreg;

/* An instruction's operands. Those that its format does not have are ignored. */
struct operation {
    const char *does;
    unsigned bits; /* of its widest lane */
    vreg sources[3], mask;
    bool is_masked;
    const vreg *result; /* NULL for a new register */
    struct operand memory;
    int host_register;
    int64_t integer;
    /* Given these, vector_emit has the host compute MEMORY and HOST_REGISTER. */
    expr address, stride, scalar;
    const char *give_up; /* where to go if what the host extracts is not zero */
};

struct held {
    expr value;
    unsigned bits; /* a condition is held as a mask of this width */
    vreg in;
    enum level level; /* code further out comes too early to use it */
};

/* One version of the vector loop, at one size. */
struct vectors {
    struct host *host;
    struct plan *plan;
    uint32_t lanes;
    int count_register; /* PIM_NO_REGISTER while all lanes run */
    expr done, count;   /* lanes before this chunk, and in it */

    uint32_t next_register;
    unsigned widest, hoisted;
    VECTOR(struct held) held;
    struct trace *trace;       /* of the inner loop that is being recorded, or NULL */
    struct recorder *recorder; /* likewise of the chunk: see pattern.h */
};

static inline expr umin(expr a, expr b)
{
    return expr_integer(OP_UMIN, a, b);
}

static inline expr is_zero(expr value)
{
    return expr_compare(OP_EQ, value, expr_like(value, 0));
}

static inline expr is_nonzero(expr value)
{
    return expr_not(is_zero(value));
}

/* instruction.c */
vreg vector_new(struct vectors *vectors);
/* Are the numbers that wish for a place (alloc/wish.h) clear of the file's own and of new ones? */
bool vector_may_wish(const struct vectors *vectors);
vreg vector_emit(struct vectors *vectors, struct operation operation);
vreg vector_binary(struct vectors *vectors, const char *does, unsigned bits, vreg a, vreg b);
vreg vector_copy(struct vectors *vectors, unsigned bits, vreg source, const vreg *result);
/* Into rax. LANE is an expression for the host. */
void vector_extract(struct vectors *vectors, unsigned bits, vreg source, expr lane);

/* substitute.c */
bool vector_has(const struct vectors *vectors, const char *does, unsigned bits);
/* Does the operation with other instructions; false if it cannot. */
bool vector_substitute(struct vectors *vectors, const struct operation *operation, vreg result);

/* idiom.c: an operation of the ISA's that computes VALUE from one or two SOURCES, or NULL. */
const char *find_idiom(const struct vectors *vectors, expr value, expr sources[2]);

/* widen.c: the register that holds VALUE in every lane, computing it if need be. */
vreg vector_of(struct vectors *vectors, expr value);
vreg mask_of(struct vectors *vectors, expr condition, unsigned bits);
void vector_hold(struct vectors *vectors, expr value, vreg in);
/* Is it the same in all lanes, and can the host compute it? */
bool vector_is_uniform(expr value);
void vector_broadcast(struct vectors *vectors, expr value, vreg result); /* through the host */
/* Frees the registers of broadcasts, and of what was made further in. */
void vector_forget_cheap(struct vectors *vectors);
/* A new expression that stands for what a register holds. */
expr vector_name(struct vectors *vectors, unsigned bits, vreg in);
/* The iteration in lane 0 of this chunk. */
expr first_iteration(const struct vectors *vectors);

/* access.c */
struct prepared {
    expr access; /* a load or a store, with the registers that it reads computed */
    struct operation operation;
    struct affine affine;
};

/* That of the inner loop in which ADDRESS moves, or 0. */
unsigned moving_segment(expr address);
struct prepared vector_prepare(struct vectors *vectors, expr access);
vreg vector_access(struct vectors *vectors, struct prepared *prepared);
vreg vector_tile(struct vectors *vectors, expr tile);

/* reduce.c: the registers that carry reductions and last values from chunk to chunk. */
struct reductions {
    vreg *accumulators; /* one for each of the plan's */
    struct last_value {
        vreg value, when;
    } * lasts; /* one for each carry */
};

void reductions_start(struct vectors *vectors, struct reductions *reductions);
void reductions_update(struct vectors *vectors, struct reductions *reductions);
/* All the carry's terms combined, without its initial value, in lane 0. */
expr reduction_total(struct vectors *vectors, const struct reductions *reductions,
                     const struct carry *carry);
/* Leaves the outcome of each carry that needs a VPU in its place among RESULTS. */
void reductions_finish(struct vectors *vectors, const struct reductions *reductions,
                       const struct operand *results);

/* body.c: one chunk's loads, inner loops and stores. It jumps to GIVE_UP to bail out. */
void emit_body(struct vectors *vectors, struct reductions *reductions, const char *give_up);

/* abreast.c: if it pays, runs several whole chunks at a time while more than that are left. */
void emit_abreast(struct vectors *vectors, expr total);
/* How many that is; 1 if it does not pay. */
unsigned chunks_abreast(const struct plan *plan);

/* leave.c: sets the carried variables, after ITERATIONS of the input have been done. */
void emit_carries(struct host *host, const struct plan *plan, expr iterations,
                  const struct operand *results, const struct block *going_to);

#endif
