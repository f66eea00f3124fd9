/* Expressions: what a loop computes, apart from how its instructions spell it.

   Every constructor simplifies and then interns its result, so two expressions
   are equal exactly when their pointers are. Values are untyped bits, 32 or 64
   wide, and the operator gives the type. Integer sums are kept as polynomials,
   which makes an affine address plain to see. Conditions are one bit wide and
   kept as binary decision diagrams, so "p or not p" is simply true. */

#ifndef OPT_EXPR_EXPR_H
#define OPT_EXPR_EXPR_H

#include "support/map.h"
#include "support/text.h"

#include <stdint.h>

/* Each operator's name is the generic operation (does=) that computes it, if any. */
// clang-format off
#define OPERATORS(X)                                                                               \
    X(CONSTANT, "constant") X(SYMBOL, "symbol")                                                    \
    X(ENTRY, "entry")         /* slot NUMBER as the loop finds it */                               \
    X(TILE, "tile")           /* likewise a PIM register, its lanes repeated to fill any size */   \
    X(ITERATION, "i")         /* of the loop whose segment is NUMBER, from 0 */                    \
    X(LANE, "lane")                                                                                \
    X(PHI, "phi")             /* a value carried from the previous iteration */                    \
    X(OPAQUE, "unknown")                                                                           \
    X(VARIABLE, "variable")   /* of the code that we write */                                      \
    X(LOAD, "load")           /* address, condition; memory as segment NUMBER finds it */          \
    X(STORE, "store")         /* address, condition, value */                                      \
    X(FINAL, "final")         /* its argument in the last iteration of inner segment NUMBER */     \
    X(SUM, "add")             /* NUMBER + the arguments times their coefficients */                \
    X(MUL, "mul") X(DIV, "div") X(UDIV, "udiv") X(REM, "rem") X(UREM, "urem")                      \
    X(MIN, "min") X(MAX, "max") X(UMIN, "umin") X(UMAX, "umax")                                    \
    X(AND, "and") X(OR, "or") X(XOR, "xor")                                                        \
    X(SHL, "shl") X(SHR, "shr") X(SAR, "sar") /* a count past the width shifts all out */          \
    X(PAIR, "pair") X(LOW, "trunc") X(HIGH, "high") X(SEXT, "sext")                                \
    X(BITS, "bits")           /* a mask register: one condition for each bit */                    \
    X(SELECT, "select")                                                                            \
    X(DECISION, "if")         /* a comparison, and the conditions if it holds and if not */        \
    X(EQ, "eq") X(LT, "lt") X(ULT, "ult")                                                          \
    X(FEQ, "feq") X(FLT, "flt") X(FLE, "fle") X(FUNORD, "funord")                                  \
    X(FADD, "fadd") X(FSUB, "fsub") X(FMUL, "fmul") X(FDIV, "fdiv")                                \
    X(FMIN, "fmin") X(FMAX, "fmax") X(FSQRT, "fsqrt")                                              \
    X(FMADD, "fmadd") X(FMSUB, "fmsub") X(FNMADD, "fnmadd") X(FNMSUB, "fnmsub")                    \
    X(ITOF, "itof") X(UTOF, "utof") X(FTOI, "ftoi") X(FTOU, "ftou") X(FROUND, "fround")            \
    X(FEXT, "fext") X(ITOF_WIDE, "itof_wide") X(FTOI_WIDE, "ftoi_wide")                            \
    X(FTRUNC, "ftrunc") X(ITOF_NARROW, "itof_narrow") X(FTOI_NARROW, "ftoi_narrow")

#define OPERATOR_ID(id, name) OP_##id,
enum op { OPERATORS(OPERATOR_ID) OP_COUNT };
// clang-format on

/* What an expression depends on, through all its arguments. */
enum {
    VARIES_OUTER = 1 << 0, /* the iteration of the loop being widened */
    VARIES_INNER = 1 << 1, /* that of a loop inside it */
    VARIES_LANE = 1 << 2,
    VARIES_CHUNK = 1 << 3, /* a variable of the vector loop */
    VARIES_ANYHOW = VARIES_OUTER | VARIES_INNER | VARIES_LANE | VARIES_CHUNK,
    HAS_DATA = 1 << 4, /* no closed form: a carried value, or a load that varies */
    HAS_LOAD = 1 << 5,
    NEEDS_VPU = 1 << 6 /* the host code that we write cannot compute it */
};

typedef const struct expr *expr;

struct expr {
    enum op op;
    unsigned bits, traits;
    int64_t number; /* constants are sign-extended; true is -1 */
    const struct survey_symbol *symbol;
    size_t count;
    const expr *args;
    const int64_t *coefficients;

    struct expr_pool *pool;
    size_t id; /* in order of creation, which is the canonical order of arguments */
    struct expr_notes {
        expr halves[2], result;
        size_t visited, rewritten; /* the stamps of the last such walks */
    } * notes;
};

struct expr_pool {
    struct arena *arena;
    struct map nodes, decisions;
    size_t count, stamp;
    const struct expr_rewriter *rewriter; /* the innermost that is under way, or NULL */
    VECTOR(struct old_note) old_notes;    /* that inner ones have written over */
    int64_t unique_count;
    bool exhausted; /* conditions grew too large, and results since are meaningless */
};

typedef VECTOR(expr) expr_list;

/* Building: expr.c */
void expr_pool_init(struct expr_pool *pool, struct arena *arena);
const char *op_name(enum op op);
bool op_is_float(enum op op);
int64_t wrap_to_bits(uint64_t number, unsigned bits);
expr expr_intern(struct expr_pool *pool, struct expr shape); /* does not simplify */
expr expr_leaf(struct expr_pool *pool, enum op op, unsigned bits, int64_t number, unsigned traits);
expr expr_constant(struct expr_pool *pool, unsigned bits, int64_t number);
expr expr_like(expr model, int64_t number); /* a constant as wide as MODEL */
expr expr_sign_bit(expr model);             /* likewise, with only its top bit set */
expr expr_symbol(struct expr_pool *pool, const struct survey_symbol *symbol);
expr expr_iteration(struct expr_pool *pool, unsigned segment);
expr expr_lane(struct expr_pool *pool);
expr expr_opaque(struct expr_pool *pool, unsigned bits); /* equal to nothing else */
expr expr_variable(struct expr_pool *pool, unsigned bits, unsigned traits); /* likewise */
expr expr_load(unsigned bits, expr address, expr condition, unsigned segment);
expr expr_store(expr address, expr condition, expr value);
expr expr_final(expr value, unsigned segment);
expr expr_apply(enum op op, const expr *args, size_t count); /* any operator from OP_MUL on */
expr expr_unary(enum op op, expr a);
expr expr_binary(enum op op, expr a, expr b);

static inline bool expr_is(expr a, int64_t number)
{
    return a->op == OP_CONSTANT && a->number == number;
}

static inline bool expr_varies(expr a)
{
    return a->traits & VARIES_ANYHOW;
}

/* Polynomials: sum.c */
expr expr_add(expr a, expr b);
expr expr_sub(expr a, expr b);
expr expr_offset(expr a, int64_t number);
expr expr_scale(expr a, int64_t factor);
expr expr_mul(expr a, expr b);
int64_t expr_constant_part(expr a);
expr expr_variable_part(expr a);
expr expr_terms_with(expr a, unsigned traits);         /* the terms that have any of TRAITS */
bool expr_distance(expr a, expr b, int64_t *distance); /* is A - B a constant? */
/* A = *BASE + *SLOPE * VARIABLE, where neither mentions VARIABLE. */
bool expr_linear(expr a, expr variable, expr *base, expr *slope);

/* Bits and halves: bits.c */
expr expr_half(expr a, unsigned half);
expr expr_pair(expr low, expr high);
expr expr_zext(expr a);
expr expr_sext(expr a);
expr expr_resize(expr a, unsigned bits); /* truncates or zero-extends */
bool expr_is_made_of_halves(expr a);
expr expr_complement(expr a);
expr expr_abs(expr a);
expr expr_integer(enum op op, expr a, expr b); /* OP_DIV to OP_SAR */

/* Conditions: condition.c */
expr expr_truth(struct expr_pool *pool, bool truth);
expr expr_compare(enum op op, expr a, expr b);
expr expr_at_most(enum op less, expr a, expr b); /* a <= b, by OP_LT or OP_ULT */
expr expr_not(expr p);
expr expr_and(expr p, expr q);
expr expr_or(expr p, expr q);
bool expr_implies(expr p, expr q);
expr expr_select(expr p, expr a, expr b);
expr expr_mask(expr p, unsigned bits); /* all ones or zero */
/* The comparison, if P is just one or its negation; else NULL. */
expr expr_comparison(expr p, bool *negated);

/* Traversal: traverse.c */
/* REPLACE gives a node's replacement, or NULL to have it rebuilt from its rewritten arguments. */
expr expr_rewrite(expr root, expr (*replace)(expr node, void *data), void *data);
expr expr_substitute(expr root, expr from, expr to);
bool expr_mentions(expr root, expr part);
/* Adds the nodes with this operator that FOUND lacks, arguments before their users. */
void expr_collect(expr root, enum op op, expr_list *found);
bool expr_list_has(const expr_list *list, expr item);
void expr_list_add(expr_list *list, expr item); /* unless it is there */
void expr_print(struct text *text, expr root);

#endif
