/* How many times a loop goes round, from its exit tests.

   Each test compares two values that step evenly. The formulas hold only if
   nothing wraps or overshoots, which becomes an assumption for the guard. */

#include "opt/lift/lift.h"

/* One side of a comparison: BASE + SLOPE * iteration. */
struct side {
    expr base, slope;
};

static void assume(struct lift *lift, expr condition)
{
    expr_list_add(&lift->assumptions, condition);
}

static bool split_side(struct lift *lift, const struct body *body, expr value, struct side *side)
{
    const unsigned varying = body->segment ? VARIES_INNER : VARIES_ANYHOW;
    if (!has_closed_form(value, body->segment))
        return lift_refuse(lift, "when it exits depends on its data");
    range_list assumed = {0};
    value = widen_indices(value, varying, &assumed);
    VECTOR_EACH(range, &assumed)
        VECTOR_PUSH(lift->arena, &lift->ranges,
                    {range->value, range->is_signed, .tests_exit = true});
    if (expr_linear(value, expr_iteration(lift->pool, body->segment), &side->base, &side->slope) &&
        !((side->base->traits | side->slope->traits) & varying))
        return true;
    return lift_refuse(lift, "the value that its exit tests does not step evenly");
}

/* The guard computes the count before it knows that the divisor is not zero. */
static expr safe_divisor(expr divisor)
{
    return expr_integer(OP_UMAX, expr_zext(divisor), expr_constant(divisor->pool, 64, 1));
}

static expr trips_until_equal(struct lift *lift, struct body *body, struct side a, struct side b)
{
    expr step = expr_sub(a.slope, b.slope), travel = expr_sub(b.base, a.base);
    expr zero = expr_like(step, 0), descends = expr_compare(OP_LT, step, zero);
    body->step = step = step->op == OP_CONSTANT && step->number < 0 ? expr_scale(step, -1) : step;
    body->travel = travel = expr_is(descends, -1) ? expr_scale(travel, -1) : travel;
    if (step->op != OP_CONSTANT) {
        travel = expr_select(descends, expr_scale(travel, -1), travel);
        step = expr_abs(step);
    }
    expr overshoot = expr_integer(OP_UREM, expr_zext(travel), safe_divisor(step));
    assume(lift, expr_not(expr_compare(OP_EQ, step, zero)));
    assume(lift, expr_compare(OP_EQ, overshoot, expr_like(overshoot, 0)));
    return expr_integer(OP_UDIV, expr_zext(travel), safe_divisor(step));
}

/* The loop goes on while LOW is below HIGH, or no more than it if not STRICT. */
static expr trips_until_passed(struct lift *lift, const struct body *body, enum op less,
                               struct side low, struct side high, bool strict)
{
    expr zero = expr_like(low.base, 0), speed = expr_sub(low.slope, high.slope);
    expr least = less == OP_LT ? expr_sign_bit(zero) : zero;
    assume(lift, expr_compare(OP_LT, zero, speed));
    expr repeats =
        strict ? expr_compare(less, low.base, high.base) : expr_at_most(less, low.base, high.base);
    /* Among a ragged loop's many rows, some are bound to have just one element. */
    const bool is_ragged = lift->follows_bypass && body->segment;
    if (!is_ragged)
        assume(lift, repeats);
    /* The last step may overshoot the other side, and must not wrap when it does. */
    if (low.slope != zero) {
        assume(lift, expr_compare(OP_LT, zero, low.slope));
        assume(lift, expr_at_most(less, high.base,
                                  expr_offset(expr_sub(least, low.slope), strict ? 0 : -1)));
    }
    if (high.slope != zero) {
        assume(lift, expr_compare(OP_LT, high.slope, zero));
        assume(lift, expr_at_most(less, expr_offset(expr_sub(least, high.slope), strict ? -1 : 0),
                                  low.base));
    }
    expr gap = expr_offset(expr_zext(expr_sub(high.base, low.base)), strict ? -1 : 0);
    expr trips = expr_offset(expr_integer(OP_UDIV, gap, safe_divisor(speed)), 1);
    return is_ragged ? expr_select(repeats, trips, expr_like(trips, 0)) : trips;
}

static expr trips_until(struct lift *lift, struct body *body, expr condition)
{
    bool negated;
    expr test = expr_comparison(condition, &negated);
    struct side a = {0}, b = {0};
    if (!test || op_is_float(test->op) || (test->op == OP_EQ && negated)) {
        lift_refuse(lift, has_closed_form(condition, body->segment)
                              ? "its exit test is not that of a counted loop"
                              : "when it exits depends on its data");
        return NULL;
    }
    if (!split_side(lift, body, test->args[0], &a) || !split_side(lift, body, test->args[1], &b))
        return NULL;
    if (test->op == OP_EQ)
        return trips_until_equal(lift, body, a, b);
    return negated ? trips_until_passed(lift, body, test->op, a, b, true)
                   : trips_until_passed(lift, body, test->op, b, a, false);
}

bool count_trips(struct lift *lift, struct body *body)
{
    const unsigned varying = body->segment ? VARIES_INNER : VARIES_ANYHOW;
    body->trips = body->step = NULL;
    VECTOR_EACH(exit, &body->exits) {
        if (!(exit->condition->traits & varying)) {
            assume(lift, expr_not(exit->condition));
            continue;
        }
        expr trips = trips_until(lift, body, exit->condition);
        if (!trips)
            return false;
        body->trips = body->trips ? expr_integer(OP_UMIN, body->trips, trips) : trips;
    }
    return body->trips ||
           lift_refuse(lift, "nothing that it does to registers or memory brings it to an end");
}
