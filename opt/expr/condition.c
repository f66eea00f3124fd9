/* Conditions as reduced, ordered binary decision diagrams over comparisons, and
   the selections that they steer. Comparisons are ordered by id. */

#include "opt/expr/expr.h"

/* A diagram can grow exponentially. Real loops stay far below this. */
enum { MAX_DECISIONS = 50000 };

expr expr_truth(struct expr_pool *pool, bool truth)
{
    return expr_constant(pool, 1, truth);
}

static expr decision(expr comparison, expr yes, expr no)
{
    if (yes == no)
        return yes;
    return expr_intern(yes->pool, (struct expr){OP_DECISION, 1, .count = 3,
                                                .args = (expr[]){comparison, yes, no}});
}

static expr given(expr p, expr comparison, bool holds)
{
    return p->op == OP_DECISION && p->args[0] == comparison ? p->args[holds ? 1 : 2] : p;
}

static expr if_then_else(expr p, expr q, expr r)
{
    struct expr_pool *pool = p->pool;
    if (p->op == OP_CONSTANT || q == r)
        return expr_is(p, 0) ? r : q;
    if (expr_is(q, -1) && expr_is(r, 0))
        return p;
    pool->exhausted |= pool->decisions.count > MAX_DECISIONS;
    if (pool->exhausted)
        return p;

    const expr key[] = {p, q, r};
    void **known = map_slot(&pool->decisions, key, sizeof key);
    if (*known)
        return *known;
    expr first = p->args[0];
    for (size_t i = 1; i < COUNT_OF(key); i++)
        if (key[i]->op == OP_DECISION && key[i]->args[0]->id < first->id)
            first = key[i]->args[0];
    expr yes = if_then_else(given(p, first, true), given(q, first, true), given(r, first, true));
    expr no = if_then_else(given(p, first, false), given(q, first, false), given(r, first, false));
    *known = (void *)decision(first, yes, no);
    return *known;
}

expr expr_not(expr p)
{
    return if_then_else(p, expr_like(p, 0), expr_like(p, -1));
}

expr expr_and(expr p, expr q)
{
    return if_then_else(p, q, expr_like(p, 0));
}

expr expr_or(expr p, expr q)
{
    return if_then_else(p, expr_like(p, -1), q);
}

bool expr_implies(expr p, expr q)
{
    return expr_is(if_then_else(p, q, expr_like(p, -1)), -1);
}

expr expr_comparison(expr p, bool *negated)
{
    if (p->op != OP_DECISION || p->args[1]->op != OP_CONSTANT || p->args[2]->op != OP_CONSTANT)
        return NULL;
    *negated = expr_is(p->args[1], 0);
    return p->args[0];
}

static bool has_halves(expr a)
{
    return a->op == OP_PAIR || a->op == OP_CONSTANT;
}

static expr simplify_comparison(enum op op, expr a, expr b)
{
    int64_t distance;
    if (op == OP_EQ && expr_distance(a, b, &distance))
        return expr_truth(a->pool, distance == 0);
    if (a == b || (op == OP_ULT && (expr_is(b, 0) || expr_is(a, -1))))
        return expr_truth(a->pool, false);
    if (a->op == OP_CONSTANT && b->op == OP_CONSTANT)
        return expr_truth(a->pool, op == OP_LT ? a->number < b->number
                                               : (uint64_t)a->number < (uint64_t)b->number);
    const int64_t largest = (int64_t)(UINT64_MAX >> (65 - a->bits));
    if (op == OP_LT && (expr_is(a, largest) || expr_is(b, -largest - 1)))
        return expr_truth(a->pool, false);
    if (op == OP_EQ && a->bits == 64 && has_halves(a) && has_halves(b))
        return expr_and(expr_compare(op, expr_half(a, 0), expr_half(b, 0)),
                        expr_compare(op, expr_half(a, 1), expr_half(b, 1)));

    /* Testing a mask gives back the condition that made it. */
    for (int side = 0; side < 2; side++) {
        expr mask = side ? b : a, other = side ? a : b;
        if (mask->op != OP_SELECT || other->op != OP_CONSTANT || mask->args[1]->op != OP_CONSTANT ||
            mask->args[2]->op != OP_CONSTANT)
            continue;
        expr yes = side ? expr_compare(op, a, mask->args[1]) : expr_compare(op, mask->args[1], b);
        expr no = side ? expr_compare(op, a, mask->args[2]) : expr_compare(op, mask->args[2], b);
        return if_then_else(mask->args[0], yes, no);
    }
    return NULL;
}

expr expr_compare(enum op op, expr a, expr b)
{
    const bool commutes = op == OP_EQ || op == OP_FEQ || op == OP_FUNORD;
    if (commutes && b->op != OP_CONSTANT && (a->op == OP_CONSTANT || a->id > b->id))
        return expr_compare(op, b, a);
    expr simpler = op_is_float(op) ? NULL : simplify_comparison(op, a, b);
    if (simpler)
        return simpler;
    expr comparison = expr_intern(a->pool, (struct expr){op, 1, op_is_float(op) ? NEEDS_VPU : 0,
                                                         .count = 2, .args = (expr[]){a, b}});
    return decision(comparison, expr_like(comparison, -1), expr_like(comparison, 0));
}

expr expr_at_most(enum op less, expr a, expr b)
{
    return expr_not(expr_compare(less, b, a));
}

/* Of a condition and its negation, selections use the one that is false when
   every comparison is. */
static bool is_negative(expr p)
{
    while (p->op == OP_DECISION)
        p = p->args[2];
    return expr_is(p, -1);
}

/* An extremum is a selection too, which P may be the very test for. */
static expr extremum_assuming(expr p, expr a)
{
    const bool is_least = a->op == OP_MIN || a->op == OP_UMIN;
    const enum op less = a->op == OP_MIN || a->op == OP_MAX ? OP_LT : OP_ULT;
    bool negated;
    expr test = expr_comparison(p, &negated);
    for (int side = 0; test && test->op == less && side < 2; side++)
        if (test->args[0] == a->args[side] && test->args[1] == a->args[!side])
            return test->args[is_least == negated];
    return a;
}

static expr assuming(expr p, expr a)
{
    while (a->op == OP_SELECT) {
        if (expr_implies(p, a->args[0]))
            a = a->args[1];
        else if (expr_implies(p, expr_not(a->args[0])))
            a = a->args[2];
        else
            break;
    }
    return a->op >= OP_MIN && a->op <= OP_UMAX ? extremum_assuming(p, a) : a;
}

static expr as_extremum(expr p, expr a, expr b)
{
    bool negated;
    expr test = expr_comparison(p, &negated);
    if (!test || (test->op != OP_LT && test->op != OP_ULT))
        return NULL;
    if (test->args[0] == a && test->args[1] == b)
        return expr_integer(test->op == OP_LT ? OP_MIN : OP_UMIN, a, b);
    if (test->args[0] == b && test->args[1] == a)
        return expr_integer(test->op == OP_LT ? OP_MAX : OP_UMAX, a, b);
    return NULL;
}

expr expr_select(expr p, expr a, expr b)
{
    if (a->bits == 1 || p->op == OP_CONSTANT || a == b)
        return if_then_else(p, a, b);
    if (p->pool->exhausted)
        return a;
    if (is_negative(p))
        return expr_select(expr_not(p), b, a);
    a = assuming(p, a);
    b = assuming(expr_not(p), b);
    if (a == b)
        return a;

    if ((a->op == OP_PAIR || b->op == OP_PAIR) && has_halves(a) && has_halves(b))
        return expr_pair(expr_select(p, expr_half(a, 0), expr_half(b, 0)),
                         expr_select(p, expr_half(a, 1), expr_half(b, 1)));
    /* Two tests that choose between only two values are one test. */
    if (a->op == OP_SELECT && (a->args[1] == b || a->args[2] == b))
        return a->args[2] == b ? expr_select(expr_and(p, a->args[0]), a->args[1], b)
                               : expr_select(expr_and(p, expr_not(a->args[0])), a->args[2], b);
    if (b->op == OP_SELECT && (b->args[1] == a || b->args[2] == a))
        return b->args[1] == a ? expr_select(expr_or(p, b->args[0]), a, b->args[2])
                               : expr_select(expr_or(p, expr_not(b->args[0])), a, b->args[1]);
    expr extremum = as_extremum(p, a, b);
    if (extremum)
        return extremum;
    return expr_intern(p->pool,
                       (struct expr){OP_SELECT, a->bits, .count = 3, .args = (expr[]){p, a, b}});
}

expr expr_mask(expr p, unsigned bits)
{
    return expr_select(p, expr_constant(p->pool, bits, -1), expr_constant(p->pool, bits, 0));
}
