/* A loop round a nest. Each loop directly inside it, a child, is lifted once and by
   itself, in terms of the registers and memory that it finds. Running the child is
   then a substitution: its inputs become what the parent holds at that point, and
   what it leaves becomes a closed form, or else unknown. */

#include "opt/lift/child.h"

#include "opt/lift/step.h"

static expr note_input(expr node, void *data)
{
    if (expr_varies(node))
        return NULL;
    if (node->op != OP_CONSTANT)
        expr_list_add(data, node);
    return node;
}

/* The largest parts that stand still, of ROOTS and of the variables that they depend on. */
static void find_inputs(const struct lift *child, expr_list *roots, expr_list *inputs)
{
    expr_list phis = {0};
    phis_of_nest(child, &child->outer, roots, &phis);
    for (size_t i = 0; i <= child->inners.count; i++) {
        const struct body *body = i ? child->inners.items[i - 1] : &child->outer;
        VECTOR_EACH(variable, &body->variables)
            if (expr_list_has(&phis, variable->phi)) {
                VECTOR_PUSH(child->arena, roots, variable->initial);
                VECTOR_PUSH(child->arena, roots, variable->next);
            }
    }
    VECTOR_EACH(root, roots)
        expr_rewrite(*root, note_input, inputs);
}

static void add_result(struct child *child, unsigned slot, unsigned half, expr value)
{
    struct lift *lift = child->lift;
    struct child_result result = {slot, half, value_after_loop(&lift->outer, value)};
    if (!result.value) {
        expr_list roots = {0};
        expr_list_add(&roots, value);
        result.unknown = expr_opaque(lift->pool, value->bits);
        find_inputs(lift, &roots, &result.inputs);
    }
    VECTOR_PUSH(lift->arena, &child->results, result);
}

static void find_results(struct child *child)
{
    const struct body *body = &child->lift->outer;
    const struct loop_exit *exit = body->exits.items;
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        bool is_written = false;
        VECTOR_EACH(variable, &body->variables)
            is_written |= variable->slot == slot;
        expr value = exit->state->slots[slot];
        if (is_written && value->op == OP_PAIR)
            for (unsigned half = 0; half < 2; half++)
                add_result(child, slot, half, value->args[half]);
        else if (is_written)
            add_result(child, slot, 0, value);
    }
}

static const char *objection_to(const struct lift *child)
{
    const struct loop_exit *exit = child->outer.exits.items;
    if (child->outer.exits.count != 1 || !exit->is_certain || exit->effects != child->effects)
        return "it has an exit in mid-body";
    if (child->bails.count)
        return "it has a square root that may set errno";
    for (unsigned i = 0; i < child->cell_count; i++)
        if (!expr_is(child->cells[i].stored, -1))
            return "only some iterations store to one fixed address";
    return NULL;
}

void forget_children(struct lift *lift)
{
    lift->handed_down.count = 0;
    VECTOR_EACH(child, &lift->children)
        (*child)->has_run = false;
}

/* Compilers turn "for k: if (n > 0) for j" into an idle loop for n <= 0, which the real one is a
   second exit of. Such a loop's blocks run as the parent's own, and must not come round. */
static bool is_passed_through(const struct loop *loop)
{
    size_t exits = 0;
    VECTOR_EACH(block, &loop->blocks)
        exits += (*block)->control == X86_BRANCH &&
                 !((*block)->taken && loop_contains(loop, (*block)->taken) && (*block)->next &&
                   loop_contains(loop, (*block)->next));
    return exits > 1;
}

struct child *child_at(const struct lift *lift, const struct block *header)
{
    VECTOR_EACH(child, &lift->children)
        if ((*child)->lift->outer.loop->header == header)
            return *child;
    return NULL;
}

bool lift_children(struct lift *lift)
{
    VECTOR_EACH(loop, &lift->outer.loop->children) {
        if (is_passed_through(*loop))
            continue;
        struct child *child = ARENA_NEW(lift->arena, struct child, 1);
        child->lift = ARENA_NEW(lift->arena, struct lift, 1);
        *child->lift = (struct lift){.arena = lift->arena,
                                     .pool = lift->pool,
                                     .flow = lift->flow,
                                     .outer.loop = *loop,
                                     .pim_lanes = 1,
                                     .is_child = true,
                                     .vector_slots = lift->vector_slots,
                                     .unknown_flag = lift->unknown_flag};
        const char *objection = (*loop)->header->live_in.flags ? "flags are live on entry"
                                : lift_loop(child->lift)       ? objection_to(child->lift)
                                                               : child->lift->refusal;
        if (objection)
            return lift_refuse(lift, "in a loop inside it, %s", objection);

        expr_list roots = {0};
        observed_values(child->lift, &child->lift->outer, &roots);
        find_inputs(child->lift, &roots, &child->inputs);
        find_results(child);
        VECTOR_PUSH(lift->arena, &lift->children, child);
    }
    return true;
}

static expr as_found(expr node, void *data)
{
    const struct child *child = *(const struct child **)data;
    if (node->op == OP_ENTRY)
        return child->found.slots[node->number];
    if (node->op != OP_LOAD && !expr_varies(node))
        return NULL;
    for (size_t i = 0; i < child->loads.count; i++)
        if (child->loads.items[i] == node)
            return child->loaded.items[i];
    return expr_opaque(node->pool, node->bits);
}

expr in_parent(const struct child *child, expr value)
{
    return expr_rewrite(value, as_found, &child);
}

/* The parent may hold what is loaded as a cell. Addresses come before the loads that use them. */
static void load_fixed(struct lift *lift, struct child *child, expr address, unsigned bits)
{
    expr always = expr_truth(lift->pool, true), load = expr_load(bits, address, always, 0);
    expr_list loads = {0};
    expr_collect(load, OP_LOAD, &loads);
    VECTOR_EACH(next, &loads) {
        if (expr_varies(*next) || expr_list_has(&child->loads, *next))
            continue;
        expr place = in_parent(child, (*next)->args[0]);
        expr value = memory_load(lift, &child->found, place, (*next)->bits, always);
        VECTOR_PUSH(lift->arena, &child->loads, *next);
        VECTOR_PUSH(lift->arena, &child->loaded, value);
    }
}

bool is_fixed_access(const struct access *access)
{
    return !expr_varies(access->address) && expr_is(access->condition, -1);
}

/* The child took different addresses for different places. Where the parent sees that they are
   not, it has one cell for both, and so no guard would compare them. */
static bool meets_cell(const struct child *child, const struct access *access)
{
    expr place = in_parent(child, access->address);
    VECTOR_EACH(cell, &child->lift->accesses) {
        int64_t offset;
        if (cell != access && cell->is_cell && is_fixed_access(cell) &&
            expr_distance(place, in_parent(child, cell->address), &offset) &&
            offset < cell->bytes && offset > -(int64_t)access->bytes)
            return true;
    }
    return false;
}

/* An unknown still mentions what it is made from, or a recurrence would go unseen. */
static expr result_value(const struct child *child, const struct child_result *result)
{
    if (result->value)
        return in_parent(child, result->value);
    expr value = result->unknown;
    VECTOR_EACH(input, &result->inputs) {
        expr_list phis = {0};
        expr_collect(in_parent(child, *input), OP_PHI, &phis);
        VECTOR_EACH(phi, &phis)
            value = expr_binary(OP_FADD, value, expr_resize(*phi, value->bits));
    }
    return value;
}

static void leave_results(struct lift *lift, const struct child *child, struct state *state)
{
    expr low = NULL;
    VECTOR_EACH(result, &child->results) {
        expr value = result_value(child, result);
        const bool is_cell = result->slot >= SLOT_CELL;
        const struct cell *cell = is_cell ? &child->lift->cells[result->slot - SLOT_CELL] : NULL;
        if (result->half) {
            value = expr_pair(low, value);
        } else if (value->bits < (is_cell ? cell->bits : 64)) {
            low = value;
            continue;
        }
        if (is_cell)
            memory_store(lift, state, in_parent(child, cell->address), value,
                         expr_truth(lift->pool, true));
        else
            state->slots[result->slot] = value;
    }
    for (unsigned flag = 0; flag < FLAG_COUNT; flag++)
        state->slots[SLOT_FLAG + flag] = lift->unknown_flag;
}

bool children_change_length(struct lift *lift)
{
    VECTOR_EACH(child, &lift->children) {
        const struct lift *own = (*child)->lift;
        for (size_t i = 0; (*child)->has_run && i <= own->inners.count; i++) {
            expr trips = in_parent(*child, i ? own->inners.items[i - 1]->trips : own->outer.trips);
            if (expr_mentions(as_first_entered(lift, trips), expr_iteration(lift->pool, 0)))
                return true;
        }
    }
    return false;
}

const struct block *run_child(struct lift *lift, const struct loop *loop, struct state *state)
{
    struct child *child = child_at(lift, loop->header);
    const struct lift *own = child->lift;
    child->found = *state;
    child->has_run = true;
    child->loads.count = child->loaded.count = 0;
    VECTOR_EACH(access, &own->accesses)
        if (is_fixed_access(access))
            load_fixed(lift, child, access->address, 8 * access->bytes);
    VECTOR_EACH(access, &own->accesses)
        if (is_fixed_access(access) && meets_cell(child, access))
            lift_refuse(lift, "a loop inside it has two names for one variable in memory");

    const expr_list *conditions[] = {&own->openings, &own->assumptions};
    for (size_t i = 0; i < COUNT_OF(conditions); i++)
        VECTOR_EACH(condition, conditions[i])
            expr_list_add(&lift->assumptions, in_parent(child, *condition));
    VECTOR_EACH(input, &child->inputs)
        expr_list_add(&lift->handed_down, in_parent(child, *input));
    lift->effects++;
    leave_results(lift, child, state);
    return own->outer.exits.items->to;
}
