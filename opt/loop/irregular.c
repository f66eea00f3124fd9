/* Gathers and scatters. Where they point is known only when their indices are
   loaded, so each chunk checks its own lanes against the streams, before it
   stores anything, and leaves the rest of the loop to the host if one strays. */

#include "opt/loop/stream.h"

static bool is_irregular(struct lift *lift, expr address, unsigned segment)
{
    struct affine affine;
    return !affine_address(lift, address, segment, &affine);
}

static void bail_if_inside(struct plan *plan, expr access, const struct stream *stream)
{
    const struct interval whole = stream_whole(plan, stream);
    expr first_overlap = expr_offset(whole.low, 1 - (int64_t)access->bits / 8);
    expr inside = expr_compare(OP_ULT, expr_sub(access->args[0], first_overlap),
                               expr_sub(whole.high, first_overlap));
    VECTOR_PUSH(plan->lift->arena, &plan->bails, {expr_and(access->args[1], inside)});
}

/* A lane that strays may change what later lanes load, but all their addresses must be worked
   out to find it. Could that fault on the old data? */
static bool may_fault_when_stale(struct plan *plan, expr scatter)
{
    expr_list risks = {0};
    for (int arg = 0; arg < 2; arg++) {
        expr_collect(scatter->args[arg], OP_LOAD, &risks);
        for (enum op op = OP_DIV; op <= OP_UREM; op++)
            expr_collect(scatter->args[arg], op, &risks);
    }
    VECTOR_EACH(risk, &risks) {
        expr steering = (*risk)->args[1]; /* a load's condition, or a divisor */
        const bool may_overflow = (*risk)->op == OP_DIV || (*risk)->op == OP_REM;
        if (steering->traits & HAS_DATA || (may_overflow && expr_varies(steering)))
            return true;
        if (may_overflow)
            expr_list_add(&plan->checks,
                          expr_not(expr_compare(OP_EQ, steering, expr_like(steering, -1))));
    }
    return false;
}

bool check_irregular(struct plan *plan, const stream_list *streams)
{
    struct lift *lift = plan->lift;
    size_t gathers = 0, scatters = 0;
    VECTOR_EACH(access, &lift->accesses)
        if (is_irregular(lift, access->address, access->segment))
            *(access->value ? &scatters : &gathers) += 1;
    if (gathers + scatters == 0)
        return true;
    if (lift->inners.count)
        return lift_refuse(lift, "it has both an inner loop and an address that is not affine");
    if (scatters > plan->copies || (scatters && (gathers || plan->reorders_stores)))
        return lift_refuse(lift,
                           "it scatters, and another indexed access may meet the same element");

    /* These go first, since other bails may use what is gathered. */
    const bail_list others = plan->bails;
    expr_list accesses = {0};
    plan_accesses(plan, &accesses);
    plan->bails = (bail_list){0};
    VECTOR_EACH(access, &accesses) {
        const bool stores = (*access)->op == OP_STORE;
        if (!is_irregular(lift, (*access)->args[0], 0))
            continue;
        if (stores && may_fault_when_stale(plan, *access))
            return lift_refuse(lift, "it scatters by a division or a conditional load that its "
                                     "own stores may steer");
        VECTOR_EACH(stream, streams)
            if (stream->is_store || stores)
                bail_if_inside(plan, *access, stream);
    }
    VECTOR_EACH(bail, &others)
        VECTOR_PUSH(lift->arena, &plan->bails, *bail);
    return true;
}
