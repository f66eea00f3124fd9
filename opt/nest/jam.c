/* Unroll and jam: one pass of an inner loop does the work of several rounds. Each
   gets its own copy of the part's stores and carried variables. Expressions are
   interned, so a load that does not depend on the round is the same in every copy,
   and is made once. That is the gain: a row of B serves several rows of C.

   If the rounds differ in length, as over a triangle, the lanes run to the longest,
   and each copy touches memory under a mask. */

#include "opt/nest/deep.h"
#include "opt/nest/view.h"

enum {
    /* Copies leave these to the inner loop, for rows on their way and for broadcasts. */
    WORKING_REGISTERS = 4,
    FEWEST_WORKING_REGISTERS = 2,
    MOST_USEFUL_ROUNDS = 16, /* their instructions then take longer than the shared row */
    PHIS_PER_COPY = 1 << 20
};

struct copy {
    expr round;
    int64_t number;
    expr is_active; /* in this lane */
};

static bool is_shared_row(const struct shape *shape, const struct access *access)
{
    const unsigned both = VARIES_OUTER | VARIES_INNER;
    return !access->value && (access->address->traits & both) == both &&
           !expr_mentions(access->address, shape->round) &&
           !expr_mentions(access->condition, shape->round);
}

static expr_list nodes_in(const struct plan *part, enum op op)
{
    expr_list roots = {0}, nodes = {0};
    plan_roots(part, &roots);
    VECTOR_EACH(root, &roots)
        expr_collect(*root, op, &nodes);
    return nodes;
}

static bool divides(const struct plan *part)
{
    for (enum op op = OP_DIV; op <= OP_UREM; op++) {
        const expr_list divisions = nodes_in(part, op);
        VECTOR_EACH(division, &divisions)
            if (expr_varies(*division))
                return true;
    }
    return false;
}

static expr note_steady_operand(expr node, void *data)
{
    if (!(node->traits & VARIES_INNER))
        expr_list_add(data, node);
    const bool is_computed = node->traits & VARIES_INNER && node->traits & NEEDS_VPU;
    return is_computed && node->op != OP_LOAD && node->op != OP_DECISION ? NULL : node;
}

/* A round's own registers hold what it carries, and its rows that stay put. Its own scalars are
   broadcast again instead. Any other steady operand takes one register for all the rounds. */
static int64_t rounds_that_fit(const struct shape *shape, const struct plan *part,
                               const struct body *inner)
{
    const expr_list phis = nodes_in(part, OP_PHI);
    expr_list operands = {0};
    int64_t each = 0, shared = 0;
    VECTOR_EACH(phi, &phis)
        if (variable_of(inner, *phi)) {
            each++;
            expr_rewrite(variable_of(inner, *phi)->next, note_steady_operand, &operands);
        }
    VECTOR_EACH(operand, &operands)
        if (expr_mentions(*operand, shape->round))
            each += expr_varies(*operand);
        else
            shared++;
    each += each == 0;

    const int64_t registers = part->options->assemble.target->machine.vpu.registers;
    const int64_t rounds = (registers - WORKING_REGISTERS - shared) / each;
    return rounds > 1 ? rounds : registers >= 2 * each + FEWEST_WORKING_REGISTERS ? 2 : 1;
}

int64_t rounds_to_jam(const struct shape *shape, const struct plan *part)
{
    const struct lift *view = part->lift;
    bool shares = false;
    VECTOR_EACH(access, &view->accesses)
        shares |= is_shared_row(shape, access);
    VECTOR_EACH(inner, &view->inners)
        shares &= !expr_mentions((*inner)->trips, shape->round);
    /* A lane that a copy does not run could divide by zero. */
    if (!shares || (expr_mentions(view->outer.trips, shape->round) && divides(part)))
        return 1;
    if (part->options->jam)
        return part->options->jam;
    int64_t fewest = MOST_USEFUL_ROUNDS;
    VECTOR_EACH(inner, &view->inners) {
        const int64_t rounds = rounds_that_fit(shape, part, *inner);
        fewest = rounds < fewest ? rounds : fewest;
    }
    return fewest;
}

static expr copied(struct copy *copy, expr value);

/* The longest round touches all that the rounds share. */
static expr copied_condition(struct copy *copy, expr address, expr condition)
{
    const bool is_shared = expr_is(condition, -1) && (!(address->traits & VARIES_OUTER) ||
                                                      !expr_mentions(address, copy->round));
    return is_shared ? condition : expr_and(copied(copy, condition), copy->is_active);
}

static expr copy_node(expr node, void *data)
{
    struct copy *copy = data;
    const expr *args = node->args;
    if (node == copy->round)
        return expr_offset(node, copy->number);
    if (node->op == OP_PHI)
        return expr_leaf(node->pool, OP_PHI, node->bits,
                         node->number + copy->number * PHIS_PER_COPY, node->traits);
    if (node->op == OP_LOAD)
        return expr_load(node->bits, copied(copy, args[0]),
                         copied_condition(copy, args[0], args[1]), (unsigned)node->number);
    if (node->op == OP_STORE)
        return expr_store(copied(copy, args[0]), copied_condition(copy, args[0], args[1]),
                          copied(copy, args[2]));
    return NULL;
}

static expr copied(struct copy *copy, expr value)
{
    return value ? expr_rewrite(value, copy_node, copy) : NULL;
}

static void copy_accesses(struct copy *copy, const struct lift *single, struct lift *jammed)
{
    VECTOR_EACH(access, &single->accesses) {
        struct access added = *access;
        added.address = copied(copy, access->address);
        added.condition = copied_condition(copy, access->address, access->condition);
        added.value = copied(copy, access->value);
        if (copy->number == 0 || added.value || added.address != access->address ||
            !expr_is(added.condition, -1))
            VECTOR_PUSH(jammed->arena, &jammed->accesses, added);
    }
}

static void copy_variables(struct copy *copy, const struct body *single, struct body *jammed)
{
    VECTOR_EACH(variable, &single->variables)
        VECTOR_PUSH(copy->round->pool->arena, &jammed->variables,
                    rewritten_variable(*variable, copy_node, copy));
}

static void copy_list(struct copy *copy, const expr_list *single, expr_list *jammed)
{
    VECTOR_EACH(item, single)
        expr_list_add(jammed, copied(copy, *item));
}

static void add_copy(struct copy *copy, const struct plan *single, struct plan *jammed)
{
    struct lift *view = jammed->lift;
    copy_accesses(copy, single->lift, view);
    for (size_t i = 0; i < view->inners.count; i++)
        copy_variables(copy, single->lift->inners.items[i], view->inners.items[i]);
    VECTOR_EACH(store, &single->stores)
        VECTOR_PUSH(view->arena, &jammed->stores, {copied(copy, store->store), store->segment});
    copy_list(copy, &single->lift->openings, &view->openings);
    copy_list(copy, &single->lift->assumptions, &view->assumptions);
    copy_list(copy, &single->checks, &jammed->checks);
}

void jam_part(const struct shape *shape, struct plan *part)
{
    const struct plan single = *part;
    expr round = shape->round, trips = single.lift->outer.trips;
    struct lift *view = part->lift = view_new(single.lift, expr_offset(trips, 1));
    VECTOR_EACH(inner, &single.lift->inners)
        view_add_inner(view, expr_offset((*inner)->trips, 1));
    part->checks = (expr_list){0};
    part->stores.count = part->stores.capacity = 0;

    for (int64_t number = 0; number < shape->round_step; number++) {
        struct copy copy = {round, number, expr_truth(view->pool, true)};
        expr own_trips = copied(&copy, trips);
        if (expr_mentions(trips, round) && shape->round_step > 1) {
            copy.is_active = expr_at_most(OP_ULT, expr_iteration(view->pool, 0), own_trips);
            view->outer.trips = expr_integer(OP_UMAX, view->outer.trips, own_trips);
        }
        add_copy(&copy, &single, part);
    }
}
