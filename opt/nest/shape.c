/* Planning shapes and their parts. */

#include "opt/nest/shape.h"

#include "opt/nest/deep.h"
#include "opt/nest/interchange.h"
#include "opt/nest/view.h"

static struct shape *blank_shape(const struct plan *nest)
{
    struct shape *shape = ARENA_NEW(nest->lift->arena, struct shape, 1);
    shape->input = ARENA_NEW(nest->lift->arena, struct plan, 1);
    *shape->input = *nest;
    shape->input->lift = lift_copy(nest->lift);
    return shape;
}

static bool plan_work(struct plan *plan)
{
    return plan_lanes(plan) && plan_sizes(plan) && plan_guard(plan);
}

struct shape *shape_as_written(const struct plan *nest)
{
    struct shape *shape = blank_shape(nest);
    struct plan *plan = shape->input;
    plan->lift->is_tangled = false;
    if (plan_carries(plan) && (!plan->finishes || policy_finishes(plan)) && plan_work(plan))
        return shape;
    nest->lift->refusal = plan->lift->refusal;
    nest->lift->is_tangled = plan->lift->is_tangled;
    return NULL;
}

static bool can_check(const expr_list *conditions)
{
    VECTOR_EACH(condition, conditions)
        if ((*condition)->traits & (VARIES_ANYHOW | NEEDS_VPU) || expr_is(*condition, 0))
            return false;
    return true;
}

/* What is assumed of each iteration is checked in the round that does it. Unless all is to be
   right where the rounds stop, so is what makes the host's next iteration take the same path. */
static void assume_by_round(const struct shape *shape)
{
    struct lift *lift = shape->input->lift;
    expr iteration = expr_iteration(lift->pool, 0);
    expr_list restated = {0};
    /* In the input's order, from its start: it may reach what one loads only if those before hold.
     */
    for (int64_t i = -1; i < shape->round_step + !shape->input->stops_early; i++) {
        expr when = i < 0 ? expr_like(iteration, 0) : expr_offset(shape->round, i);
        VECTOR_EACH(assumption, &lift->assumptions)
            expr_list_add(&restated, expr_substitute(*assumption, iteration, when));
    }
    lift->assumptions = restated;
}

/* If a loop takes one path in every iteration, those left to the host set again
   whatever an iteration sets, so it need not be right where the rounds stop. */
static bool may_change_path(const struct lift *lift)
{
    VECTOR_EACH(assumption, &lift->assumptions)
        if (expr_varies(*assumption))
            return true;
    return false;
}

struct shape *shape_new(const struct plan *nest, const char *manner, int64_t round_step)
{
    struct shape *shape = blank_shape(nest);
    struct plan *input = shape->input;
    shape->manner = manner;
    shape->round_step = round_step;
    shape->round = round_step ? expr_variable(input->lift->pool, 64, 0) : NULL;
    input->stops_early =
        round_step && may_change_path(input->lift) && (input->finishes || input->lift->is_deep);
    input->unroll = input->copies = 1;
    input->least_iterations = round_step ? round_step : 1;
    if (!plan_carries(input))
        return NULL;
    /* Only a loop round a nest has its cells checked against the parts. */
    VECTOR_EACH(carry, &input->carries)
        if (carry->kind != CARRY_FORMULA ||
            (carry->variable->slot >= SLOT_CELL && !input->lift->is_deep))
            return NULL;
    /* The host would load such data before the stores of earlier iterations in its round. */
    VECTOR_EACH(assumption, &input->lift->assumptions)
        if ((*assumption)->traits & HAS_DATA)
            return NULL;
    if (round_step)
        assume_by_round(shape);
    const struct lift *lift = input->lift;
    return can_check(&lift->openings) && can_check(&lift->assumptions) && !lift->bails.count ? shape
                                                                                             : NULL;
}

struct plan *shape_new_part(const struct shape *shape, struct lift *view)
{
    struct plan *part = ARENA_NEW(view->arena, struct plan, 1);
    expr count = expr_offset(view->outer.trips, 1);
    *part = (struct plan){view, shape->input->options, shape->input->isa, .finishes = true,
                          .beyond_trips = 1};
    part->iterations = count->op == OP_CONSTANT ? count : expr_variable(view->pool, 64, 0);
    return part;
}

bool shape_plan_part(struct shape *shape, struct plan *part)
{
    /* Nothing can take over in the middle of a part. */
    if (!plan_work(part) || !part->counted || part->bails.count)
        return false;
    VECTOR_PUSH(part->lift->arena, &shape->parts, part);
    return true;
}

struct plan *shape_add_part(struct shape *shape, struct lift *view)
{
    struct plan *part = shape_new_part(shape, view);
    return shape_plan_part(shape, part) ? part : NULL;
}

bool shape_offer(struct shape *shape, shape_list *shapes)
{
    struct plan *input = shape->input;
    if (!plan_ranges(input) || !can_check(&input->checks) || input->lift->pool->exhausted)
        return false;
    VECTOR_PUSH(input->lift->arena, shapes, shape);
    return true;
}

void find_shapes(const struct plan *nest, shape_list *shapes)
{
    static shaper *const for_nests[] = {add_interchanged, add_flattened, add_skewed,
                                        add_ragged,       add_rows,      NULL};
    static shaper *const for_deep_nests[] = {add_jammed, NULL};
    shaper *const *shapers = nest->lift->is_deep ? for_deep_nests : for_nests;
    struct plan unfinished = *nest;
    unfinished.finishes = false;
    for (size_t i = 0; shapers[i] && nest->lift->outer.loop->children.count; i++) {
        const size_t known = shapes->count;
        shapers[i](nest, shapes);
        if (shapes->count == known && nest->finishes)
            shapers[i](&unfinished, shapes);
    }
}
