/* Skewing: a sweep in place, where each point needs its neighbours above and before,
   runs as a wavefront. Each lane takes a row, and starts SKEW steps after the lane
   above it. All lanes step together, so what one stores another loads a step later.

   The usual guard wants lanes that never meet. Here the accesses to the swept array
   are instead placed, by row and column, beside its first store. */

#include "opt/nest/shape.h"

#include "opt/nest/view.h"

enum { MAX_REACH = 4 }; /* rows or columns from the store */

struct neighbour {
    const struct access *access;
    int64_t rows, columns;
};

struct sweep {
    struct plan *input;
    struct affine store;
    VECTOR(struct neighbour) neighbours;
};

static int64_t magnitude(int64_t number)
{
    return number < 0 ? -number : number;
}

/* The code before the loop suggests where the access lies, and the guard makes sure. */
static bool place_access(struct sweep *sweep, const struct access *access)
{
    struct lift *nest = sweep->input->lift;
    struct affine at;
    if (!affine_address(nest, access->address, INSIDE, &at) || at.pitch != sweep->store.pitch ||
        !expr_is(at.pitch, access->bytes))
        return false;
    for (int64_t rows = -MAX_REACH; rows <= MAX_REACH; rows++) {
        expr rest =
            expr_sub(expr_sub(at.base, sweep->store.base), expr_scale(sweep->store.stride, rows));
        expr guess = as_first_entered(nest, rest);
        if (guess->op != OP_CONSTANT || guess->number % access->bytes ||
            guess->number / access->bytes > MAX_REACH || guess->number / access->bytes < -MAX_REACH)
            continue;
        expr_list_add(&sweep->input->checks, expr_compare(OP_EQ, rest, guess));
        expr_list_add(&sweep->input->checks, expr_compare(OP_EQ, at.stride, sweep->store.stride));
        VECTOR_PUSH(nest->arena, &sweep->neighbours, {access, rows, guess->number / access->bytes});
        return true;
    }
    return false;
}

/* The least skew that keeps every store in order with its neighbours. 0 if the rows are not
   serial, or do not depend on each other: then another shape is better. */
static int64_t least_skew(const struct sweep *sweep, int64_t *reach)
{
    int64_t skew = 0;
    bool is_serial = false, crosses_rows = false;
    VECTOR_EACH(store, &sweep->neighbours)
        VECTOR_EACH(other, &sweep->neighbours) {
            const int64_t down = other->rows - store->rows, along = other->columns - store->columns;
            if (!store->access->value)
                continue;
            /* Lifting did not see that these are one place, so it has not passed the value on. */
            if (!down && !along && other > store &&
                other->access->address != store->access->address)
                return 0;
            const int64_t lag = down > 0 ? -along : along;
            if (down && lag >= 0 && lag / magnitude(down) + 1 > skew)
                skew = lag / magnitude(down) + 1;
            if (magnitude(along) > *reach)
                *reach = magnitude(along);
            is_serial |= !down && along < 0;
            crosses_rows |= down != 0;
        }
    return is_serial && crosses_rows ? skew : 0;
}

/* The load of what the sweep's only store wrote a step earlier, if there is one. */
static const struct access *trailing_load(const struct sweep *sweep, const struct access **store)
{
    const struct access *load = NULL;
    size_t stores = 0;
    VECTOR_EACH(neighbour, &sweep->neighbours) {
        if (neighbour->access->value && stores++ == 0)
            *store = neighbour->access;
        if (neighbour->rows == 0 && neighbour->columns == -1)
            load = neighbour->access;
    }
    return stores == 1 && expr_is((*store)->condition, -1) ? load : NULL;
}

struct wavefront {
    expr in_row, starts_row;
    expr trailing, carried; /* an address that is loaded only at the start, and its stand-in */
};

static expr masked_load(expr node, void *data)
{
    const struct wavefront *front = data;
    if (node->op != OP_LOAD || !expr_varies(node))
        return NULL;
    expr address = node->args[0], condition = expr_rewrite(node->args[1], masked_load, data);
    const bool trails = address == front->trailing && node->bits == front->carried->bits;
    expr load = expr_load(node->bits, expr_rewrite(address, masked_load, data),
                          expr_and(trails ? front->starts_row : front->in_row, condition), INSIDE);
    return trails ? expr_select(front->starts_row, load, front->carried) : load;
}

static struct lift *skewed(const struct sweep *sweep, int64_t skew, expr width)
{
    const struct plan *input = sweep->input;
    struct lift *view = view_new(input->lift, input->iterations);
    struct body *inner =
        view_add_inner(view, expr_add(width, expr_scale(expr_offset(input->iterations, -1), skew)));
    expr step = expr_iteration(view->pool, INSIDE);
    expr column = expr_sub(step, expr_scale(expr_iteration(view->pool, 0), skew));
    struct restatement delay = {KEEP_SEGMENTS};
    restate_as(&delay, step, column);

    const unsigned bits = 8 * (unsigned)sweep->store.pitch->number;
    const struct access *store = NULL, *trailing = trailing_load(sweep, &store);
    struct variable carried = view_variable(inner, expr_constant(view->pool, bits, 0));
    column = expr_resize(column, bits);
    struct wavefront front = {expr_compare(OP_ULT, column, expr_resize(width, bits)),
                              expr_compare(OP_ULT, column, expr_like(column, 1)),
                              trailing ? restated(&delay, trailing->address) : NULL, carried.phi};

    VECTOR_EACH(access, &input->lift->accesses) {
        struct access copy = restated_access(&delay, access);
        copy.condition = expr_rewrite(copy.condition, masked_load, &front);
        if (expr_varies(copy.address))
            copy.condition = expr_and(front.in_row, copy.condition);
        copy.address = expr_rewrite(copy.address, masked_load, &front);
        if (copy.value)
            carried.next = copy.value = expr_rewrite(copy.value, masked_load, &front);
        VECTOR_EACH(neighbour, &sweep->neighbours)
            copy.is_ordered |= neighbour->access == access;
        VECTOR_PUSH(view->arena, &view->accesses, copy);
    }
    if (trailing)
        VECTOR_PUSH(view->arena, &inner->variables, carried);
    return view;
}

/* Every store must go to the swept array. */
static bool find_sweep(struct sweep *sweep)
{
    struct lift *nest = sweep->input->lift;
    VECTOR_EACH(access, &nest->accesses)
        if (access->value) {
            if (!affine_address(nest, access->address, INSIDE, &sweep->store))
                return false;
            break;
        }
    if (!sweep->store.base)
        return false;
    VECTOR_EACH(access, &nest->accesses)
        if (!place_access(sweep, access) && access->value)
            return false;
    return true;
}

void add_skewed(const struct plan *nest, shape_list *shapes)
{
    if (!nest->options->skews || !is_perfect_nest(nest->lift))
        return;
    struct shape *shape = shape_new(nest, "as a wavefront, with a row to each lane", 0);
    struct sweep sweep = {shape ? shape->input : NULL};
    int64_t reach = 0;
    const int64_t skew = shape && find_sweep(&sweep) ? least_skew(&sweep, &reach) : 0;
    if (skew == 0)
        return;

    /* No neighbour may wrap into another row, and the steps must count in 32 bits. */
    struct plan *input = shape->input;
    expr width = expr_offset(input->lift->inners.items[0]->trips, 1);
    expr most = expr_like(width, INT32_MAX / (4 * MAX_REACH));
    expr_list_add(&input->checks, expr_compare(OP_ULT, expr_offset(width, -1), most));
    expr_list_add(&input->checks, expr_compare(OP_ULT, input->iterations, most));
    expr_list_add(&input->checks,
                  expr_at_most(OP_LT, expr_mul(expr_offset(width, reach), sweep.store.pitch),
                               sweep.store.stride));

    /* Each step loads what the one before it stored, so steps cannot overlap. */
    struct opt_options *in_step = ARENA_NEW(input->lift->arena, struct opt_options, 1);
    *in_step = *input->options;
    in_step->pipelines = in_step->reuses = in_step->peels = false;
    in_step->unroll = 1;
    input->options = in_step;
    if (shape_add_part(shape, skewed(&sweep, skew, width)))
        shape_offer(shape, shapes);
}
