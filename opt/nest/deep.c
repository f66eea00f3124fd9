/* A loop round a nest, run in rounds. Each child becomes a view in which the parent's
   iteration is the round: a number that stands still, so that the child is planned as
   any loop or nest is. The first shape jams as many rounds as the registers hold, and
   those after it take the rounds left over, fewer at a time. */

#include "opt/nest/deep.h"

#include "opt/lift/child.h"
#include "opt/nest/interchange.h"
#include "opt/nest/view.h"

struct deep {
    struct plan nest;
    /* A row's end and its start may be two registers, which only the guard can tell to move
       alike. It checks that each of these differences in speed is zero. */
    expr_list drifts;
};

/* One child in one round. */
struct viewer {
    const struct deep *deep;
    const struct child *child;
    expr round;
};

static expr drift_of(expr sum, expr *base)
{
    expr slope;
    const bool drifts = sum->op == OP_SUM &&
                        expr_linear(sum, expr_iteration(sum->pool, 0), base, &slope) &&
                        slope->op != OP_CONSTANT && !expr_varies(slope) && !expr_varies(*base);
    return drifts ? slope : NULL;
}

static void find_drifts(struct deep *deep, const struct child *child, expr trips)
{
    struct lift *lift = deep->nest.lift;
    expr_list sums = {0};
    expr_collect(in_parent(child, trips), OP_SUM, &sums);
    VECTOR_EACH(sum, &sums) {
        expr base, drift = drift_of(*sum, &base);
        if (drift) {
            expr_list_add(&deep->drifts, drift);
            expr_list_add(&lift->assumptions, expr_compare(OP_EQ, drift, expr_like(drift, 0)));
        }
    }
}

static expr without_drift(expr node, void *data)
{
    const expr_list *drifts = data;
    expr base, drift = drift_of(node, &base);
    return drift && (expr_list_has(drifts, drift) || expr_list_has(drifts, expr_scale(drift, -1)))
               ? base
               : NULL;
}

static expr steadied(const struct deep *deep, expr value)
{
    expr_list drifts = deep->drifts;
    return expr_rewrite(value, without_drift, &drifts);
}

/* The guard loads only what the assumptions before it show the input to load. So one that must
   be checked in every round is checked for the first in its place, too. */
static void steady_assumptions(struct deep *deep)
{
    struct lift *lift = deep->nest.lift;
    VECTOR_EACH(child, &lift->children) {
        if (!(*child)->has_run)
            continue;
        find_drifts(deep, *child, (*child)->lift->outer.trips);
        VECTOR_EACH(inner, &(*child)->lift->inners)
            find_drifts(deep, *child, (*inner)->trips);
    }
    expr iteration = expr_iteration(lift->pool, 0);
    expr_list steady = {0};
    VECTOR_EACH(assumption, &lift->assumptions) {
        expr each = steadied(deep, *assumption);
        expr_list_add(&steady, expr_substitute(each, iteration, expr_like(iteration, 0)));
        expr_list_add(&steady, each);
    }
    lift->assumptions = steady;
}

static expr as_round(expr node, void *data)
{
    const struct viewer *viewer = data;
    if (node->op == OP_PHI)
        return expr_opaque(node->pool, node->bits);
    return node->op == OP_ITERATION ? viewer->round : NULL;
}

static expr view_node(expr node, void *data)
{
    const struct viewer *viewer = data;
    if (expr_varies(node))
        return NULL;
    return expr_rewrite(steadied(viewer->deep, in_parent(viewer->child, node)), as_round, data);
}

static expr viewed(struct viewer *viewer, expr value)
{
    return value ? expr_rewrite(value, view_node, viewer) : NULL;
}

static void view_body(struct viewer *viewer, const struct body *own, struct body *body)
{
    body->loop = own->loop;
    VECTOR_EACH(variable, &own->variables)
        VECTOR_PUSH(viewer->round->pool->arena, &body->variables,
                    rewritten_variable(*variable, view_node, viewer));
}

static struct lift *view_of(struct viewer *viewer)
{
    const struct lift *own = viewer->child->lift;
    struct lift *view =
        view_new(viewer->deep->nest.lift, expr_offset(viewed(viewer, own->outer.trips), 1));
    view->is_packed = own->is_packed;
    view->reload_depth = own->reload_depth;
    VECTOR_EACH(inner, &own->inners)
        view_body(viewer, *inner,
                  view_add_inner(view, expr_offset(viewed(viewer, (*inner)->trips), 1)));
    VECTOR_EACH(access, &own->accesses)
        if (!is_fixed_access(access))
            VECTOR_PUSH(view->arena, &view->accesses,
                        {viewed(viewer, access->address), viewed(viewer, access->condition),
                         viewed(viewer, access->value), access->bytes, access->segment,
                         access->is_cell});
    return view;
}

/* What one child leaves without a closed form is unknown to the next. */
static bool uses_unknown(struct viewer *viewer)
{
    VECTOR_EACH(input, &viewer->child->inputs)
        if (expr_varies(viewed(viewer, *input)))
            return true;
    return false;
}

static bool has_recurrence(const struct lift *own)
{
    expr_list roots = {0}, phis = {0};
    observed_values(own, &own->outer, &roots);
    phis_of_nest(own, &(struct body){0}, &roots, &phis);
    VECTOR_EACH(phi, &phis)
        if (variable_of(&own->outer, *phi))
            return true;
    return false;
}

/* The child's own exit tests may have assumed that 32-bit counters do not wrap. */
static bool check_counters(struct shape *shape, struct viewer *viewer, const struct lift *view)
{
    struct lift *counted = lift_copy(view);
    struct plan plan = {counted, shape->input->options, .beyond_trips = 1,
                        .iterations = expr_offset(view->outer.trips, 1)};
    VECTOR_EACH(range, &viewer->child->lift->ranges)
        VECTOR_PUSH(view->arena, &counted->ranges,
                    {viewed(viewer, range->value), range->is_signed, range->tests_exit});
    if (!plan_ranges(&plan))
        return false;
    VECTOR_EACH(check, &plan.checks)
        expr_list_add(&shape->input->checks, *check);
    return true;
}

/* A nest runs as written or interchanged, whichever scatters fewer accesses. */
static struct plan *plan_view(struct shape *shape, struct lift *view)
{
    struct lift *views[] = {view, shape->input->options->reuses
                                      ? interchanged(view, expr_offset(view->outer.trips, 1))
                                      : NULL};
    struct plan *best = NULL;
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        struct plan *part = views[i] ? shape_add_part(shape, views[i]) : NULL;
        shape->parts.count -= part != NULL;
        if (part && (!best || part->scattered < best->scattered))
            best = part;
    }
    return best;
}

static struct plan *plan_child(const struct deep *deep, struct shape *shape,
                               const struct child *child, int64_t round)
{
    struct lift *lift = shape->input->lift;
    struct viewer viewer = {deep, child, expr_offset(shape->round, round)};
    if (has_recurrence(child->lift))
        lift_refuse(lift, "a loop inside it carries a value from each iteration into the next");
    else if (uses_unknown(&viewer))
        lift_refuse(lift, "a loop inside it uses a value that only the code before it can compute");
    if (lift->refusal)
        return NULL;
    struct lift *view = view_of(&viewer);
    if (!check_counters(shape, &viewer, view))
        lift_refuse(lift, "in a loop inside it, a 32-bit index wraps round");
    struct plan *part = plan_view(shape, view);
    if (!part)
        lift_refuse(lift, "in a loop inside it, %s",
                    view->refusal ? view->refusal : "the host may have to take over");
    return lift->refusal ? NULL : part;
}

/* A part that shares nothing gains nothing from a jam, and runs once for each round. */
static void unroll_parts(const struct deep *deep, struct shape *shape)
{
    const plan_list singles = shape->parts;
    struct plan **single = singles.items;
    shape->parts = (plan_list){0};
    VECTOR_EACH(child, &deep->nest.lift->children) {
        if (!(*child)->has_run)
            continue;
        struct plan *part = *single++;
        const bool jams = rounds_to_jam(shape, part) > 1;
        VECTOR_PUSH(part->lift->arena, &shape->parts, part);
        for (int64_t round = 1; round < shape->round_step && !jams; round++) {
            struct plan *next = plan_child(deep, shape, *child, round);
            if (next)
                VECTOR_PUSH(part->lift->arena, &shape->parts, next);
        }
        if (jams)
            jam_part(shape, part);
    }
}

/* Checks of the input that change with the round must hold for each that is jammed. */
static void check_every_round(const struct shape *shape)
{
    expr_list *checks = &shape->input->checks;
    for (size_t i = 0, count = checks->count; i < count; i++)
        for (int64_t round = 1; round < shape->round_step; round++)
            expr_list_add(checks, expr_substitute(checks->items[i], shape->round,
                                                  expr_offset(shape->round, round)));
}

static struct shape *plan_rounds(const struct deep *deep, int64_t step, const char **refusal)
{
    struct arena *arena = deep->nest.lift->arena;
    const char *manner = step > 1 ? arena_printf(arena, "with %d iterations jammed", (int)step)
                                  : "one iteration at a time";
    struct shape *shape = shape_new(&deep->nest, manner, step);
    if (!shape) {
        *refusal = "what one iteration leaves to the next does not step evenly";
        return NULL;
    }
    struct lift *lift = shape->input->lift;
    VECTOR_EACH(child, &lift->children) {
        struct plan *part = (*child)->has_run ? plan_child(deep, shape, *child, 0) : NULL;
        if (part)
            VECTOR_PUSH(arena, &shape->parts, part);
    }
    if (!shape->parts.count)
        lift_refuse(lift, "no loop inside it runs");
    if (!lift->refusal && keep_rounds_apart(shape)) {
        check_every_round(shape);
        unroll_parts(deep, shape);
    }
    *refusal = lift->refusal;
    return lift->refusal ? NULL : shape;
}

static int64_t most_rounds(const struct shape *shape)
{
    int64_t most = 1;
    VECTOR_EACH(part, &shape->parts) {
        const int64_t rounds = rounds_to_jam(shape, *part);
        if (rounds > 1 && (most == 1 || rounds < most))
            most = rounds;
    }
    return most;
}

static int64_t power_of_two_below(int64_t number)
{
    return number > 1 ? INT64_C(1) << (63 - __builtin_clzll((uint64_t)number - 1)) : 0;
}

/* Returns why it adds none, or NULL. */
static const char *add_shapes(const struct deep *deep, shape_list *shapes)
{
    const char *refusal = NULL;
    struct shape *single = plan_rounds(deep, 1, &refusal);
    const int64_t most = single ? most_rounds(single) : 0;
    if (most == 1)
        return "its iterations share no row, or the registers cannot hold two of them";
    for (int64_t step = most; step > 0; step = power_of_two_below(step)) {
        struct shape *shape = step > 1 ? plan_rounds(deep, step, &refusal) : single;
        if (shape)
            shape->takes_leftovers = step < most;
        if (!(shape && shape_offer(shape, shapes)) && step == most)
            return shape ? "its 32-bit indices cannot be checked" : refusal;
    }
    return single ? NULL : refusal;
}

void add_jammed(const struct plan *nest, shape_list *shapes)
{
    struct deep deep = {*nest};
    deep.nest.lift = lift_copy(nest->lift);
    steady_assumptions(&deep);
    nest->lift->refusal = add_shapes(&deep, shapes);
}
