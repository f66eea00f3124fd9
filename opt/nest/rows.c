/* Planning a nest row by row (rows.h).

   Rounds, gaps and rows keep their order, so they may depend on each other freely. That
   leaves three things to check, which the lift took for granted: no store changes a load
   from a fixed address; a gap's accesses overlap only where they plainly do; and nothing
   else in a row touches its cells. */

#include "opt/nest/rows.h"

#include "opt/nest/view.h"

struct planner {
    struct shape *shape;
    struct rows *rows;
    struct lift *lift;
    bool is_rectangular, has_failed;
    unsigned segment;        /* being restated */
    definition_list results; /* what an inner loop's last iteration makes of its variable */
    expr_list phis;          /* that anything stored depends on */
};

static expr new_name(expr model)
{
    return expr_variable(model->pool, model->bits, NEEDS_VPU);
}

static expr failed(struct planner *planner, expr value)
{
    planner->has_failed = true;
    return value;
}

/* The round takes the outer iteration's place, and a row's iteration takes the lanes. */
static expr counter_in_round(expr node, void *data)
{
    struct planner *planner = data;
    if (node->op != OP_ITERATION)
        return NULL;
    if (node->number == 0)
        return planner->shape->round;
    return node->number == planner->segment ? expr_iteration(node->pool, 0) : failed(planner, node);
}

/* A value that the host must compute. */
static expr host_value(struct planner *planner, expr value)
{
    return value->traits & (HAS_DATA | NEEDS_VPU) ? failed(planner, value)
                                                  : expr_rewrite(value, counter_in_round, planner);
}

/* Where all rows are as long, a 32-bit index is checked once, at the corners of the nest. */
static expr address_in_round(struct planner *planner, expr address)
{
    if (planner->is_rectangular)
        address = widen_indices(address, VARIES_ANYHOW, &planner->lift->ranges);
    return host_value(planner, address);
}

static expr name_of(definition_list *definitions, expr value)
{
    VECTOR_EACH(definition, definitions)
        if (definition->value == value)
            return definition->name;
    expr name = new_name(value);
    VECTOR_PUSH(value->pool->arena, definitions, {name, value});
    return name;
}

static expr in_round(struct planner *planner, expr value);

static expr load_in_round(struct planner *planner, expr load)
{
    const unsigned segment = (unsigned)load->number;
    expr address = address_in_round(planner, load->args[0]);
    expr restated = expr_load(load->bits, address, in_round(planner, load->args[1]), 0);
    const bool is_scalar = !expr_varies(restated);
    if (segment % 2 == 0 && is_scalar)
        return name_of(&planner->rows->gaps[segment / 2].scalars, restated);
    if (segment % 2 == 0 || segment != planner->segment)
        return failed(planner, load);
    return is_scalar ? name_of(&planner->rows->rows[segment / 2].scalars, restated) : restated;
}

/* Of all that a row computes, only its reductions outlast it. */
static expr final_in_round(struct planner *planner, expr final)
{
    expr value = final->args[0];
    for (size_t i = planner->results.count; i-- > 0;)
        value =
            expr_substitute(value, planner->results.items[i].value, planner->results.items[i].name);
    return value->traits & VARIES_INNER ? failed(planner, final) : in_round(planner, value);
}

static expr node_in_round(expr node, void *data)
{
    if (node->op == OP_LOAD)
        return load_in_round(data, node);
    return node->op == OP_FINAL ? final_in_round(data, node) : counter_in_round(node, data);
}

static expr in_round(struct planner *planner, expr value)
{
    return expr_rewrite(value, node_in_round, planner);
}

/* For what must not depend on the iteration before. */
static expr without_phis(struct planner *planner, expr value)
{
    expr_list phis = {0};
    expr_collect(value, OP_PHI, &phis);
    return phis.count ? failed(planner, value) : value;
}

static struct access access_in_round(struct planner *planner, const struct access *access)
{
    struct access result = {address_in_round(planner, access->address), .bytes = access->bytes};
    result.condition = without_phis(planner, in_round(planner, access->condition));
    if (access->value)
        result.value = without_phis(planner, in_round(planner, access->value));
    return result;
}

static bool is_fixed_load(const struct access *access)
{
    return !access->value && !expr_varies(access->address) && expr_is(access->condition, -1);
}

/* Ranges that mention a row whose length changes can only be checked round by round. */
static void move_ranges(struct planner *planner, struct lift *view)
{
    struct lift *lift = planner->lift;
    const struct lift before = *lift;
    lift->ranges.count = lift->ranges.capacity = 0;
    VECTOR_EACH(range, &before.ranges)
        if (expr_mentions(range->value, expr_iteration(lift->pool, planner->segment)))
            VECTOR_PUSH(lift->arena, &view->ranges,
                        {host_value(planner, range->value), range->is_signed, range->tests_exit});
        else
            VECTOR_PUSH(lift->arena, &lift->ranges, *range);
}

static bool add_reduction(struct planner *planner, struct row *row, const struct variable *variable)
{
    struct arena *arena = planner->lift->arena;
    struct variable *restated = ARENA_NEW(arena, struct variable, 1);
    *restated = *variable;
    restated->initial = in_round(planner, variable->initial);
    restated->next = in_round(planner, variable->next);
    struct carry carry = {restated};
    if (planner->has_failed || !plan_reduction(row->part, &carry) || !carry.terms.count)
        return false;
    VECTOR_EACH(term, &carry.terms)
        without_phis(planner, *term);
    expr total = new_name(variable->phi);
    VECTOR_PUSH(arena, &row->part->carries, carry);
    VECTOR_PUSH(arena, &row->totals, total);
    expr result = expr_binary(carry.op, total, restated->initial);
    /* The low half of a sum is a sum of its own, and does not show the whole. */
    if (result->bits == 64)
        VECTOR_PUSH(arena, &planner->results, {expr_half(result, 0), expr_half(variable->next, 0)});
    VECTOR_PUSH(arena, &planner->results, {result, variable->next});
    return true;
}

/* A closed form takes each load in it to give the same all along the row. */
static bool steps_by_load(const struct body *inner)
{
    expr_list loads = {0};
    VECTOR_EACH(variable, &inner->variables)
        if (variable->closed)
            expr_collect(variable->closed, OP_LOAD, &loads);
    VECTOR_EACH(load, &loads)
        if ((*load)->number == inner->segment)
            return true;
    return false;
}

static bool plan_row(struct planner *planner, const struct body *inner, struct row *row)
{
    row->length = expr_offset(host_value(planner, inner->trips), 1);
    struct lift *view = view_new(planner->lift, row->length);
    row->part = shape_new_part(planner->shape, view);
    if (!planner->is_rectangular)
        move_ranges(planner, view);
    VECTOR_EACH(access, &planner->lift->accesses)
        if (access->segment == inner->segment && !access->is_cell && !is_fixed_load(access))
            VECTOR_PUSH(view->arena, &view->accesses, access_in_round(planner, access));
    VECTOR_EACH(variable, &inner->variables)
        if (expr_list_has(&planner->phis, variable->phi) && !add_reduction(planner, row, variable))
            return false;
    return !planner->has_failed && shape_plan_part(planner->shape, row->part) &&
           !(row->part->cuts.count && steps_by_load(inner));
}

static void plan_gap(struct planner *planner, struct gap *gap)
{
    VECTOR_EACH(access, &planner->lift->accesses)
        if (access->segment == planner->segment && access->value) {
            const struct access store = access_in_round(planner, access);
            VECTOR_PUSH(planner->lift->arena, &gap->stores,
                        expr_store(store.address, store.condition, store.value));
        }
}

/* All that the access touches in one round. */
static struct interval reach_of(struct planner *planner, const struct access *access)
{
    planner->segment = access->segment;
    expr address = address_in_round(planner, access->address);
    struct affine affine = {address, expr_like(address, 0)};
    expr steps = expr_like(address, 0);
    if (access->segment % 2) {
        const struct row *row = &planner->rows->rows[access->segment / 2];
        steps = expr_offset(row->part->iterations, -1);
        /* The part's guard has checked the ranges that this assumes. */
        if (!affine_address(row->part->lift, address, 0, &affine))
            failed(planner, address);
    }
    return interval_sweep((struct interval){affine.base, expr_offset(affine.base, access->bytes)},
                          affine.stride, steps);
}

static bool must_be_apart(const struct access *store, const struct access *other)
{
    if (is_fixed_load(other))
        return true;
    if (store->segment != other->segment || store == other)
        return false;
    if (store->segment % 2)
        return store->is_cell;
    if (other < store)
        return false;
    return other->value ? store->address != other->address || store->bytes != other->bytes
                        : !store_covers(store, other->address, other->bytes);
}

static bool plan_checks(struct planner *planner)
{
    const struct lift *lift = planner->lift;
    struct interval *reaches = ARENA_NEW(lift->arena, struct interval, lift->accesses.count);
    for (size_t i = 0; i < lift->accesses.count; i++)
        reaches[i] = reach_of(planner, &lift->accesses.items[i]);
    for (size_t i = 0; i < lift->accesses.count; i++)
        for (size_t j = 0; lift->accesses.items[i].value && j < lift->accesses.count; j++)
            if (must_be_apart(&lift->accesses.items[i], &lift->accesses.items[j]))
                expr_list_add(&planner->rows->checks, intervals_apart(reaches[i], reaches[j]));
    return !planner->has_failed &&
           !expr_list_has(&planner->rows->checks, expr_truth(lift->pool, false));
}

static bool plan_segments(struct planner *planner)
{
    const struct lift *lift = planner->lift;
    expr_list observed = {0};
    observed_values(lift, &lift->outer, &observed);
    phis_of_nest(lift, &(struct body){0}, &observed, &planner->phis);
    planner->is_rectangular = true;
    VECTOR_EACH(inner, &lift->inners)
        planner->is_rectangular &= !expr_varies((*inner)->trips);
    for (size_t i = 0; i <= lift->inners.count; i++) {
        planner->segment = 2 * (unsigned)i;
        plan_gap(planner, &planner->rows->gaps[i]);
        planner->segment++;
        if (i < lift->inners.count &&
            !plan_row(planner, lift->inners.items[i], &planner->rows->rows[i]))
            return false;
    }
    return plan_checks(planner);
}

/* Rows that walk down columns lose to outer iterations as lanes, where those are possible. */
static bool is_better_as_written(const struct plan *nest, const struct shape *shape)
{
    size_t scattered = 0;
    VECTOR_EACH(part, &shape->parts)
        scattered += (*part)->scattered;
    struct plan trial = *nest;
    trial.lift = lift_copy(nest->lift);
    const struct shape *as_written = scattered ? shape_as_written(&trial) : NULL;
    return as_written && as_written->input->scattered < scattered;
}

/* Where a compiler made several versions of an inner loop, the lift follows only one of them,
   which may be the one that never runs. */
static bool is_plain(const struct lift *lift)
{
    return lift->inners.count == lift->outer.loop->children.count && !lift->is_packed &&
           !lift->cell_count && !lift->reload_depth;
}

/* A round's guard runs before the stores that lead up to it, so it must not read what varies. */
static bool is_steered_by_data(const struct lift *lift)
{
    VECTOR_EACH(assumption, &lift->assumptions)
        if ((*assumption)->traits & HAS_DATA)
            return true;
    return false;
}

void add_rows(const struct plan *nest, shape_list *shapes)
{
    const struct lift *lift = nest->lift;
    const bool has_single_lanes = pim_has_size(nest->isa, 4) && pim_has_size(nest->isa, 8);
    if (!nest->options->hoists || !has_single_lanes || !is_plain(lift) || is_steered_by_data(lift))
        return;
    struct shape *shape = shape_new(nest, "row by row", 1);
    if (!shape)
        return;
    struct rows *rows = ARENA_NEW(lift->arena, struct rows, 1);
    shape->rows = rows;
    rows->count = lift->inners.count;
    rows->rows = ARENA_NEW(lift->arena, struct row, rows->count);
    rows->gaps = ARENA_NEW(lift->arena, struct gap, rows->count + 1);
    if (!plan_segments(&(struct planner){shape, rows, shape->input->lift}) ||
        is_better_as_written(nest, shape))
        return;
    plan_feeds(rows, shape->round);
    VECTOR_EACH(part, &shape->parts)
        VECTOR_EACH(carry, &(*part)->carries)
            if (op_is_float(carry->op))
                shape->manner = "row by row, with a reassociated reduction";
    shape_offer(shape, shapes);
}
