/* A nest that goes along rows is run down them instead, a vector wide:

       for i: for j: c[j] += a[i] * b[i][j]    =>    for a vector of j: for i: ...

   A row that every i reads is then loaded once, and one that every i updates stays
   in a register. If the lanes keep to their own columns, as the guard checks for
   any nest, each element still sees its operations in the input's order.

   Stores before the inner loop are distributed into a part of their own, and the
   inner loop reads back what they stored. */

#include "opt/nest/interchange.h"

#include "opt/nest/view.h"

static bool has_interchangeable_form(const struct lift *nest)
{
    if (nest->inners.count != 1 || expr_varies(nest->inners.items[0]->trips) || nest->reload_depth)
        return false;
    VECTOR_EACH(access, &nest->accesses)
        if (access->is_cell || (access->value && access->segment == AFTER))
            return false;
    return is_memoryless(nest);
}

static bool is_same_place(const struct access *a, const struct access *b)
{
    return a->address == b->address && a->bytes == b->bytes;
}

/* The last store to a place that the inner loop does not move from, if every iteration makes it. */
static const struct access *row_to_keep(const struct lift *view)
{
    for (size_t i = view->accesses.count; i-- > 0;) {
        const struct access *store = &view->accesses.items[i];
        if (store->value && store->segment == INSIDE && !store->is_cell &&
            expr_is(store->condition, -1) && !(store->address->traits & (VARIES_INNER | HAS_DATA)))
            return store;
    }
    return NULL;
}

static expr as_carried(expr node, void *data)
{
    const struct variable *row = data;
    return node->op == OP_LOAD && node->args[0] == row->initial->args[0] &&
                   node->bits == row->phi->bits
               ? row->phi
               : NULL;
}

static void carry_in_access(struct variable *row, struct access *access)
{
    access->address = expr_rewrite(access->address, as_carried, row);
    access->condition = expr_rewrite(access->condition, as_carried, row);
    if (access->value)
        access->value = expr_rewrite(access->value, as_carried, row);
}

/* Makes a cell of the row, as lifting would have if the loops had been written this way round. */
static void keep_row(struct lift *view, struct access store)
{
    struct body *inner = view->inners.items[0];
    struct variable row =
        view_variable(inner, expr_load(8 * store.bytes, store.address, store.condition, BEFORE));
    row.next = expr_rewrite(store.value, as_carried, &row);
    VECTOR_EACH(earlier, &inner->variables)
        earlier->next = expr_rewrite(earlier->next, as_carried, &row);
    VECTOR_PUSH(view->arena, &inner->variables, row);

    const access_list old = view->accesses;
    view->accesses = (access_list){0};
    VECTOR_PUSH(view->arena, &view->accesses,
                {store.address, store.condition, NULL, store.bytes, BEFORE});
    VECTOR_EACH(access, &old) {
        if (is_same_place(access, &store))
            continue;
        if (access->segment != BEFORE)
            carry_in_access(&row, access);
        VECTOR_PUSH(view->arena, &view->accesses, *access);
    }
    VECTOR_PUSH(view->arena, &view->accesses,
                {store.address, store.condition, row.next, store.bytes, INSIDE, .is_cell = true});
    VECTOR_PUSH(view->arena, &view->accesses,
                {store.address, store.condition, expr_final(row.next, INSIDE), store.bytes, AFTER});
}

struct lift *interchanged(const struct lift *nest, expr iterations)
{
    if (!has_interchangeable_form(nest))
        return NULL;
    struct lift *view = view_new(nest, expr_offset(nest->inners.items[0]->trips, 1));
    const struct body *inner = view_add_inner(view, iterations);
    expr outer_iteration = expr_iteration(nest->pool, 0);
    expr inner_iteration = expr_iteration(nest->pool, INSIDE);
    struct restatement swap = {INSIDE};
    restate_as(&swap, outer_iteration, inner_iteration);
    restate_as(&swap, inner_iteration, outer_iteration);
    VECTOR_EACH(access, &nest->accesses) {
        if (access->value && access->segment != INSIDE)
            return NULL;
        VECTOR_PUSH(view->arena, &view->accesses, restated_access(&swap, access));
    }
    for (const struct access *store; (store = row_to_keep(view));) {
        if (inner->variables.count == MAX_CELLS)
            return NULL;
        keep_row(view, *store);
    }
    return view;
}

/* Is it worth it: do the lanes go along the rows, and can some row stay in a register? */
static bool reuses_rows(const struct plan *part)
{
    expr_list accesses = {0};
    plan_accesses(part, &accesses);
    VECTOR_EACH(access, &accesses)
        if (((*access)->args[0]->traits & (VARIES_OUTER | VARIES_INNER)) == VARIES_OUTER)
            return !part->scattered;
    return !part->scattered && plan_reloads_rows(part);
}

static bool stores_before_inner_loop(const struct lift *nest)
{
    VECTOR_EACH(access, &nest->accesses)
        if (access->value && access->segment == BEFORE)
            return true;
    return false;
}

/* With no iteration touching what another stores, they may all take one step before the next. */
static bool require_independence(struct shape *shape)
{
    struct plan *input = shape->input, whole = *input;
    whole.checks = (expr_list){0};
    if (!plan_lanes(&whole) || !plan_sizes(&whole) || !plan_guard(&whole))
        return false;
    VECTOR_EACH(check, &whole.checks)
        expr_list_add(&input->checks, *check);
    return true;
}

/* Does the inner loop use an element as it was before the first part, which may change it? */
static bool wants_old_memory(const struct lift *rest)
{
    expr_list loads = {0};
    VECTOR_EACH(access, &rest->accesses)
        expr_collect(access_expr(access), OP_LOAD, &loads);
    VECTOR_EACH(load, &loads)
        if ((*load)->number == BEFORE && expr_varies(*load))
            return true;
    return false;
}

/* Plans the first segment as a part, and returns the nest that is left. */
static struct lift *distribute(struct shape *shape)
{
    struct lift *nest = shape->input->lift, *rest = lift_copy(nest);
    struct lift *first = view_new(nest, shape->input->iterations);
    struct restatement read_back = {KEEP_SEGMENTS};
    rest->accesses = (access_list){0};
    VECTOR_EACH(access, &nest->accesses) {
        if (access->segment != BEFORE)
            continue;
        VECTOR_PUSH(nest->arena, &first->accesses, *access);
        if (!access->value && !expr_varies(access->address))
            VECTOR_PUSH(nest->arena, &rest->accesses, *access);
        if (!access->value || is_superseded(nest, access) || !expr_is(access->condition, -1) ||
            !(access->value->traits & HAS_DATA))
            continue;
        restate_as(&read_back, access->value,
                   expr_load(8 * access->bytes, access->address, access->condition, INSIDE));
        VECTOR_PUSH(nest->arena, &rest->accesses,
                    {access->address, access->condition, NULL, access->bytes, INSIDE});
    }
    VECTOR_EACH(access, &nest->accesses)
        if (access->segment == INSIDE)
            VECTOR_PUSH(nest->arena, &rest->accesses, restated_access(&read_back, access));
    return !wants_old_memory(rest) && require_independence(shape) && shape_add_part(shape, first)
               ? rest
               : NULL;
}

void add_interchanged(const struct plan *nest, shape_list *shapes)
{
    if (!nest->options->reuses || !has_interchangeable_form(nest->lift))
        return;
    struct shape *shape = shape_new(nest, "down its rows, keeping some in registers", 0);
    if (!shape)
        return;
    const struct lift *lift = shape->input->lift;
    if (stores_before_inner_loop(lift))
        lift = distribute(shape);
    struct lift *view = lift ? interchanged(lift, shape->input->iterations) : NULL;
    const struct plan *part = view ? shape_add_part(shape, view) : NULL;
    if (part && reuses_rows(part))
        shape_offer(shape, shapes);
}
