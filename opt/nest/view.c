/* Making views, and restating expressions for them. */

#include "opt/nest/view.h"

/* Without spare room, the next push moves a vector's items elsewhere. */
#define UNSHARE(vector) ((vector).capacity = (vector).count)

struct lift *lift_copy(const struct lift *lift)
{
    struct lift *copy = ARENA_NEW(lift->arena, struct lift, 1);
    *copy = *lift;
    copy->refusal = NULL;
    UNSHARE(copy->inners);
    UNSHARE(copy->accesses);
    UNSHARE(copy->ranges);
    UNSHARE(copy->openings);
    UNSHARE(copy->assumptions);
    return copy;
}

#define EMPTY(vector) ((vector).capacity = (vector).count = 0)

struct lift *view_new(const struct lift *lift, expr iterations)
{
    struct lift *view = lift_copy(lift);
    view->outer = (struct body){lift->outer.loop, .trips = expr_offset(iterations, -1)};
    view->cell_count = view->reload_depth = 0;
    EMPTY(view->inners);
    EMPTY(view->accesses);
    EMPTY(view->ranges);
    EMPTY(view->openings);
    EMPTY(view->assumptions);
    EMPTY(view->bails);
    EMPTY(view->divisions);
    return view;
}

struct body *view_add_inner(struct lift *view, expr iterations)
{
    struct body *inner = ARENA_NEW(view->arena, struct body, 1);
    inner->segment = 2 * (unsigned)view->inners.count + 1;
    inner->trips = expr_offset(iterations, -1);
    VECTOR_PUSH(view->arena, &view->inners, inner);
    return inner;
}

struct variable view_variable(const struct body *inner, expr initial)
{
    const unsigned slot = SLOT_CELL + (unsigned)inner->variables.count;
    expr phi =
        expr_leaf(initial->pool, OP_PHI, initial->bits, 2 * (inner->segment * SLOT_COUNT + slot),
                  VARIES_OUTER | VARIES_INNER | HAS_DATA | NEEDS_VPU);
    return (struct variable){slot, 0, phi, initial};
}

struct variable rewritten_variable(struct variable variable, expr (*replace)(expr node, void *data),
                                   void *data)
{
    expr *values[] = {&variable.phi, &variable.initial, &variable.next, &variable.closed,
                      &variable.step};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (*values[i])
            *values[i] = expr_rewrite(*values[i], replace, data);
    return variable;
}

expr access_expr(const struct access *access)
{
    return expr_store(access->address, access->condition,
                      access->value ? access->value : access->address);
}

bool is_memoryless(const struct lift *lift)
{
    expr_list carried = {0};
    VECTOR_EACH(access, &lift->accesses) {
        expr_collect(access_expr(access), OP_PHI, &carried);
        expr_collect(access_expr(access), OP_FINAL, &carried);
    }
    return !carried.count;
}

bool is_perfect_nest(const struct lift *nest)
{
    if (nest->inners.count != 1 || expr_varies(nest->inners.items[0]->trips) ||
        nest->reload_depth || nest->divisions.count)
        return false;
    VECTOR_EACH(access, &nest->accesses)
        if (access->is_cell ||
            (access->segment != INSIDE && (access->value || expr_varies(access->address))) ||
            (access->value && !expr_varies(access->address)))
            return false;
    return is_memoryless(nest);
}

void restate_as(struct restatement *restatement, expr from, expr to)
{
    VECTOR_PUSH(from->pool->arena, &restatement->from, from);
    VECTOR_PUSH(from->pool->arena, &restatement->to, to);
}

static expr replace(expr node, void *data)
{
    struct restatement *restatement = data;
    for (size_t i = 0; i < restatement->from.count; i++)
        if (node == restatement->from.items[i])
            return restatement->to.items[i];
    if (node->op == OP_LOAD && restatement->segment != KEEP_SEGMENTS)
        return expr_load(node->bits, restated(restatement, node->args[0]),
                         restated(restatement, node->args[1]), (unsigned)restatement->segment);
    return NULL;
}

expr restated(struct restatement *restatement, expr value)
{
    return expr_rewrite(value, replace, restatement);
}

struct access restated_access(struct restatement *restatement, const struct access *access)
{
    struct access result = *access;
    result.address = restated(restatement, access->address);
    result.condition = restated(restatement, access->condition);
    result.value = access->value ? restated(restatement, access->value) : NULL;
    if (restatement->segment != KEEP_SEGMENTS)
        result.segment = (unsigned)restatement->segment;
    return result;
}
