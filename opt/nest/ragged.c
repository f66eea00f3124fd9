/* A nest whose inner loop has a different length in each iteration, as over a sparse matrix:

       for v: for e from first[v] to first[v + 1]: sum += x[column[e]]

   The iterations are still the lanes, so each sum keeps its order. The inner loop runs to the
   longest of a chunk, and a lane that has ended loads nothing and keeps its variables.

   The guard cannot know where such a loop loads, nor what its count assumes. So each chunk
   checks its own lanes before it stores anything, and otherwise leaves the rest to the host. */

#include "opt/loop/stream.h"
#include "opt/nest/shape.h"
#include "opt/nest/view.h"

enum { FIRST_NEW_PHI = 1 << 30 };

struct ragged {
    struct lift *view;
    const struct body *inner; /* as lifted */
    struct body *masked;
    expr step, is_active; /* the inner iteration, and whether a lane runs it */
    range_list ranges;
    expr doubt; /* on which a lane cannot start */
};

static void doubt_if(struct ragged *ragged, expr condition)
{
    ragged->doubt = expr_or(ragged->doubt, condition);
}

static bool is_along(const struct ragged *ragged, expr value, expr *base, expr *slope)
{
    return expr_linear(value, ragged->step, base, slope) &&
           !(((*base)->traits | (*slope)->traits) & VARIES_INNER);
}

/* As widen_indices does, but the index may start from what a lane has loaded. */
static expr widen_along(expr node, void *data)
{
    struct ragged *ragged = data;
    expr base, slope;
    if (!(node->traits & VARIES_INNER) || node->op == OP_LOAD)
        return node;
    if (node->op != OP_SEXT && !(node->op == OP_PAIR && expr_is(node->args[1], 0)))
        return NULL;
    if (!is_along(ragged, node->args[0], &base, &slope))
        return node;
    expr wide = expr_add(node->op == OP_SEXT ? expr_sext(base) : expr_zext(base),
                         expr_mul(expr_sext(slope), ragged->step));
    VECTOR_PUSH(node->pool->arena, &ragged->ranges, {wide, node->op == OP_SEXT});
    return wide;
}

static expr masked(struct ragged *ragged, expr value);

static expr add_variable(struct ragged *ragged, expr initial)
{
    expr phi = expr_leaf(initial->pool, OP_PHI, initial->bits,
                         FIRST_NEW_PHI + (int64_t)ragged->masked->variables.count,
                         VARIES_OUTER | VARIES_INNER | HAS_DATA | NEEDS_VPU);
    VECTOR_PUSH(initial->pool->arena, &ragged->masked->variables,
                {SLOT_CELL, 0, phi, initial, phi});
    return phi;
}

static expr set_last_variable(struct ragged *ragged, expr next)
{
    ragged->masked->variables.items[ragged->masked->variables.count - 1].next = next;
    return expr_final(next, INSIDE);
}

/* What VALUE was in the lane's own last iteration. */
static expr kept_value(struct ragged *ragged, expr value)
{
    expr next = masked(ragged, value);
    VECTOR_EACH(variable, &ragged->masked->variables)
        if (variable->next == expr_select(ragged->is_active, next, variable->phi))
            return expr_final(variable->next, INSIDE);
    expr phi = add_variable(ragged, expr_like(value, 0));
    return set_last_variable(ragged, expr_select(ragged->is_active, next, phi));
}

/* The longest lane loads every scalar that all lanes share. */
static expr mask_node(expr node, void *data)
{
    struct ragged *ragged = data;
    if (node->op == OP_FINAL)
        return kept_value(ragged, node->args[0]);
    if (node->op != OP_LOAD || node->number != INSIDE)
        return NULL;
    expr address = expr_rewrite(masked(ragged, node->args[0]), widen_along, ragged);
    expr condition = masked(ragged, node->args[1]);
    address = widen_indices(address, VARIES_ANYHOW, &ragged->ranges);
    if (node->traits & (VARIES_OUTER | NEEDS_VPU))
        condition = expr_and(condition, node->traits & VARIES_INNER ? ragged->is_active
                                                                    : ragged->inner->entered);
    return expr_load(node->bits, address, condition, INSIDE);
}

static expr masked(struct ragged *ragged, expr value)
{
    return value ? expr_rewrite(value, mask_node, ragged) : NULL;
}

static void mask_variables(struct ragged *ragged)
{
    struct lift *view = ragged->view;
    const struct body outer = view->outer;
    VECTOR_EACH(variable, &ragged->inner->variables) {
        struct variable copy = *variable;
        copy.next = expr_select(ragged->is_active, masked(ragged, copy.next), copy.phi);
        if (!copy.closed)
            VECTOR_PUSH(view->arena, &ragged->masked->variables, copy);
    }
    view->outer.variables.count = view->outer.variables.capacity = 0;
    VECTOR_EACH(variable, &outer.variables) {
        struct variable copy = *variable;
        copy.next = masked(ragged, copy.next);
        VECTOR_PUSH(view->arena, &view->outer.variables, copy);
    }
}

/* The guard sees only the accesses that stay where they are, and those outside the loop. */
static bool mask_accesses(struct ragged *ragged, const struct lift *lift)
{
    struct lift *view = ragged->view;
    view->accesses = (access_list){0};
    VECTOR_EACH(access, &lift->accesses) {
        const bool moves = expr_varies(access->address) || expr_varies(access->condition);
        if (access->segment == INSIDE &&
            (access->value || access->is_cell || (!moves && !expr_is(ragged->inner->entered, -1))))
            return false;
        if (access->segment == INSIDE && moves)
            continue;
        struct access copy = *access;
        copy.address = masked(ragged, access->address);
        copy.condition = masked(ragged, access->condition);
        copy.value = masked(ragged, access->value);
        VECTOR_PUSH(view->arena, &view->accesses, copy);
    }
    return true;
}

/* Whatever the guard cannot check, the lanes do. */
static void share_assumptions(struct ragged *ragged, const struct lift *lift)
{
    struct lift *view = ragged->view;
    view->assumptions = (expr_list){0};
    view->ranges = (range_list){0};
    VECTOR_EACH(assumption, &lift->assumptions)
        if (expr_varies(*assumption))
            doubt_if(ragged, expr_not(*assumption));
        else
            expr_list_add(&view->assumptions, *assumption);
    VECTOR_EACH(range, &lift->ranges)
        VECTOR_PUSH(view->arena,
                    range->value->traits & (VARIES_INNER | HAS_DATA) ? &ragged->ranges
                                                                     : &view->ranges,
                    *range);
}

static void doubt_ranges(struct ragged *ragged)
{
    const struct body *inner = ragged->inner;
    expr most = expr_like(inner->trips, INT32_MAX);
    expr is_outside = expr_not(expr_compare(OP_ULT, inner->trips, most));
    VECTOR_EACH(range, &ragged->ranges)
        for (int end = 0; end < 2; end++) {
            expr value = expr_substitute(range->value, ragged->step,
                                         end ? inner->trips : expr_like(most, 0));
            is_outside = expr_or(
                is_outside,
                expr_compare(OP_ULT, expr_like(most, UINT32_MAX),
                             expr_offset(value, range->is_signed ? -(int64_t)INT32_MIN : 0)));
        }
    doubt_if(ragged, expr_and(inner->entered, is_outside));
}

/* How far BYTES from START reach into STORED: less than *ROOM if they meet. */
static expr reach_into(struct interval stored, expr start, expr bytes, expr *room)
{
    *room = expr_offset(expr_add(expr_sub(stored.high, stored.low), bytes), -1);
    return expr_offset(expr_sub(expr_add(start, bytes), stored.low), -1);
}

/* A load that steps evenly is checked before the loop. Any other keeps the least of its
   distances, to be checked after it. */
static void check_load(struct ragged *ragged, struct plan *plan, expr load, struct interval stored)
{
    expr base, slope, room, bytes = expr_like(stored.low, load->bits / 8);
    if (is_along(ragged, load->args[0], &base, &slope)) {
        const struct interval all = interval_sweep((struct interval){base, expr_add(base, bytes)},
                                                   slope, ragged->inner->trips);
        expr reach = reach_into(stored, all.low, expr_sub(all.high, all.low), &room);
        doubt_if(ragged, expr_and(ragged->inner->entered, expr_compare(OP_ULT, reach, room)));
        return;
    }
    expr reach = reach_into(stored, load->args[0], bytes, &room);
    expr least = add_variable(ragged, expr_like(reach, -1));
    least = set_last_variable(ragged, expr_integer(OP_UMIN, least, reach));
    VECTOR_PUSH(plan->lift->arena, &plan->bails, {expr_compare(OP_ULT, least, room)});
}

/* What is checked only afterwards may be stale, so it must not steer a load. */
static bool is_steered_safely(const struct ragged *ragged, expr load)
{
    expr_list sources = {0};
    expr base, slope;
    for (size_t i = 0; i < load->count; i++) {
        expr_collect(load->args[i], OP_LOAD, &sources);
        expr_collect(load->args[i], OP_PHI, &sources);
    }
    VECTOR_EACH(source, &sources)
        if ((*source)->op == OP_PHI || !is_along(ragged, (*source)->args[0], &base, &slope))
            return false;
    return true;
}

static bool is_known_before_loop(expr value)
{
    expr_list sources = {0};
    expr_collect(value, OP_LOAD, &sources);
    expr_collect(value, OP_FINAL, &sources);
    VECTOR_EACH(source, &sources)
        if ((*source)->number != BEFORE)
            return false;
    return !(value->traits & VARIES_INNER);
}

/* All stores wait until the end, when the chunk is known to be sound. */
static bool add_bails(struct ragged *ragged, struct plan *plan)
{
    stream_list streams = {0};
    expr_list accesses = {0};
    bool stores_first = false;
    plan_accesses(plan, &accesses);
    if (!find_streams(plan, &streams))
        return false;
    VECTOR_EACH(store, &plan->stores) {
        stores_first |= store->segment == BEFORE;
        store->segment = AFTER;
    }
    VECTOR_EACH(access, &accesses) {
        expr load = *access;
        if (load->op != OP_LOAD || load->number == BEFORE)
            continue;
        if (load->number == AFTER ? stores_first : !is_steered_safely(ragged, load))
            return false;
        VECTOR_EACH(stream, &streams)
            if (stream->is_store && load->number == INSIDE)
                check_load(ragged, plan, load, stream_whole(plan, stream));
    }
    doubt_ranges(ragged);
    VECTOR_PUSH(plan->lift->arena, &plan->bails, {ragged->doubt});
    return is_known_before_loop(ragged->doubt) && !plan->lift->pool->exhausted;
}

/* The nest again, with the way round its inner loop as one more path. */
static struct lift *with_bypass(const struct lift *nest)
{
    struct lift *lift = ARENA_NEW(nest->arena, struct lift, 1);
    if (!lift_prepare(nest->arena, nest->flow, nest->outer.loop, lift))
        return NULL;
    lift->pool = nest->pool;
    lift->unknown_flag = nest->unknown_flag;
    lift->follows_bypass = true;
    /* A lane that has ended could divide by zero. */
    return lift_loop(lift) && lift->inners.count == 1 && !lift->divisions.count ? lift : NULL;
}

/* Gathers keep up with a host that finds its table in the second cache, and no more. The table's
   size is unknown, so the matrix is taken to be square. False if it is known to be too small. */
static bool require_large_table(struct plan *plan)
{
    const struct pim_machine *machine = &plan->options->assemble.target->machine;
    const int64_t rows = 2 * (int64_t)machine->host.l2.kib * 1024 / (int64_t)sizeof(double);
    if (plan->options->offload == OFFLOAD_AUTO && plan->lengths->traits & HAS_DATA &&
        rows > plan->least_iterations)
        plan->least_iterations = rows;
    return plan->iterations->op != OP_CONSTANT ||
           plan->iterations->number >= plan->least_iterations;
}

void add_ragged(const struct plan *nest, shape_list *shapes)
{
    if (!nest->options->flattens || nest->lift->inners.count != 1 ||
        !expr_varies(nest->lift->inners.items[0]->trips))
        return;
    const struct lift *lift = with_bypass(nest->lift);
    /* The way round may have an exit of its own, and code can finish only at a loop's one exit. */
    if (!lift ||
        (nest->finishes && (lift->outer.exits.count != 1 || !lift->outer.exits.items->is_last)))
        return;
    const struct body *inner = lift->inners.items[0];
    expr zero = expr_like(inner->trips, 0), step = expr_iteration(lift->pool, INSIDE);
    expr lengths = expr_select(inner->entered, expr_offset(inner->trips, 1), zero);
    struct ragged ragged = {lift_copy(lift), inner, .step = step,
                            .is_active = expr_compare(OP_ULT, step, lengths),
                            .doubt = expr_truth(lift->pool, false)};
    ragged.view->inners.count = ragged.view->inners.capacity = 0;
    ragged.masked = view_add_inner(ragged.view, expr_offset(zero, 1));
    ragged.masked->loop = inner->loop;
    mask_variables(&ragged);
    share_assumptions(&ragged, lift);
    if (!is_known_before_loop(lengths) || !mask_accesses(&ragged, lift))
        return;

    struct plan whole = *nest;
    whole.lift = ragged.view;
    whole.stops_early = true;
    struct shape *shape = shape_as_written(&whole);
    if (!shape || !add_bails(&ragged, shape->input))
        return;
    ragged.masked->trips = inner->trips;
    shape->input->lengths = lengths;
    shape->manner = "around its inner loop, to the longest of its lengths";
    if (require_large_table(shape->input))
        VECTOR_PUSH(lift->arena, shapes, shape);
}
