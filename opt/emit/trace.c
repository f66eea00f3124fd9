/* Recording an inner loop. Its expressions are widened as any others are, but what would be
   written inside the loop is kept as a trace. What the loop does not change is written in
   front of it at once, except broadcasts, which are cheap enough to repeat. */

#include "opt/emit/trace.h"

vreg trace_add(struct vectors *vectors, struct action action)
{
    action.result = vector_new(vectors);
    VECTOR_PUSH(vectors->plan->lift->arena, &vectors->trace->actions, action);
    return action.result;
}

vreg *action_operand(struct operation *operation, unsigned operand)
{
    return operand < COUNT_OF(operation->sources) ? &operation->sources[operand] : &operation->mask;
}

bool action_is_invariant(const struct action *action)
{
    return action->kind == ACTION_BROADCAST && !(action->value->traits & VARIES_INNER);
}

static struct action *maker_of(const struct trace *trace, vreg result)
{
    VECTOR_EACH(action, &trace->actions)
        if (action->result.index == result.index)
            return action;
    return NULL;
}

/* An action of this iteration that makes VALUE. To be CARRIED, it must have no other
   meaning before the first iteration. */
static struct action *action_for(struct vectors *vectors, expr value, bool carried)
{
    const vreg held = vector_of(vectors, value);
    struct action *maker = maker_of(vectors->trace, held);
    if (maker && !action_is_invariant(maker) &&
        !(carried && (maker->initial || maker->kind == ACTION_LOAD)))
        return maker;
    const struct action copy = {ACTION_COMPUTE, {.operation = {"move", value->bits, {held}}}};
    return maker_of(vectors->trace, trace_add(vectors, copy));
}

/* A variable has a register's name while it is recorded, but no register. */
struct carried {
    const struct variable *variable;
    vreg name;
    size_t maker;
    bool is_used;
};

typedef VECTOR(struct carried) carried_list;
typedef VECTOR(uint32_t) register_set;

static void note_register(struct arena *arena, register_set *set, vreg name)
{
    VECTOR_EACH(known, set)
        if (*known == name.index)
            return;
    VECTOR_PUSH(arena, set, name.index);
}

/* Fills in the action's uses, and adds its other operands to OUTSIDE. */
static void link_action(struct arena *arena, const struct trace *trace, struct action *action,
                        const carried_list *carried, register_set *outside)
{
    for (unsigned operand = 0; operand < ACTION_OPERANDS; operand++) {
        const vreg name = *action_operand(&action->prepared.operation, operand);
        if (!name.is_virtual)
            continue;
        const size_t known = action->use_count;
        const struct action *maker = maker_of(trace, name);
        if (maker)
            action->uses[action->use_count++] =
                (struct use){operand, (size_t)(maker - trace->actions.items), 0};
        VECTOR_EACH(item, carried)
            if (item->name.index == name.index) {
                action->uses[action->use_count++] = (struct use){operand, item->maker, 1};
                item->is_used = true;
            }
        if (action->use_count == known)
            note_register(arena, outside, name);
    }
}

/* A broadcast from memory holds a bank for a whole row cycle, and the next element is likely to
   be in the same bank. So scalars come through the host, which has a line of them at a time. But
   if each is in another line and the loop stores, the host's misses would wait for those stores. */
static void choose_source(const struct vectors *vectors, const struct trace *trace,
                          struct action *action)
{
    expr load = action->value;
    struct affine affine;
    if (load->op != OP_LOAD || action_is_invariant(action) ||
        trace->actions.items[trace->actions.count - 1].kind != ACTION_STORE ||
        !vector_has(vectors, "broadcast_memory", load->bits) ||
        !affine_address(vectors->plan->lift, load->args[0], trace->inner->segment, &affine) ||
        (affine.pitch->op == OP_CONSTANT && expr_abs(affine.pitch)->number < LINE_BYTES))
        return;
    action->kind = ACTION_LOAD;
    action->prepared = (struct prepared){load, {"broadcast_memory", load->bits}, {load->args[0]}};
}

struct census {
    const struct vectors *vectors;
    unsigned segment;
    register_set *found;
};

static expr note_if_held(expr node, void *data)
{
    const struct census *census = data;
    bool is_held = false;
    VECTOR_EACH(held, &census->vectors->held)
        if (held->value == node) {
            note_register(node->pool->arena, census->found, held->in);
            is_held = true;
        }
    return is_held || (node->op == OP_FINAL && node->number == census->segment) ? node : NULL;
}

/* Adds the registers that are wanted after the loop to FOUND. Returns how many more there
   are, which carry values from chunk to chunk. */
static unsigned note_lasting(const struct chunk *chunk, unsigned segment, register_set *found)
{
    const struct plan *plan = chunk->vectors->plan;
    struct census census = {chunk->vectors, segment, found};
    unsigned others = (unsigned)plan->accumulators.count;
    VECTOR_EACH(store, &plan->stores)
        if (store->segment > segment)
            expr_rewrite(store->store, note_if_held, &census);
    VECTOR_EACH(accumulator, &plan->accumulators)
        expr_rewrite(accumulator->term, note_if_held, &census);
    VECTOR_EACH(carry, &plan->carries)
        if (carry->kind == CARRY_LAST) {
            expr_rewrite(carry->value, note_if_held, &census);
            others += expr_is(carry->condition, -1) ? 0 : 2;
        }
    VECTOR_EACH(later, &plan->lift->inners)
        VECTOR_EACH(variable, &(*later)->variables)
            if ((*later)->segment > segment && expr_list_has(&chunk->phis, variable->phi)) {
                expr_rewrite(variable->initial, note_if_held, &census);
                expr_rewrite(variable->next, note_if_held, &census);
            }
    return others;
}

/* The rest of the chunk may want a row that the loop loads but never moves. */
static void load_what_stays(const struct chunk *chunk, const struct body *inner)
{
    VECTOR_EACH(load, &chunk->loads)
        if ((*load)->number == inner->segment && (*load)->traits & VARIES_OUTER &&
            !((*load)->traits & VARIES_INNER))
            vector_of(chunk->vectors, *load);
}

static void record_stores(struct vectors *vectors, unsigned segment)
{
    VECTOR(struct prepared) stores = {0};
    VECTOR_EACH(store, &vectors->plan->stores)
        if (store->segment == segment)
            VECTOR_PUSH(vectors->plan->lift->arena, &stores, vector_prepare(vectors, store->store));
    VECTOR_EACH(store, &stores)
        trace_add(vectors, (struct action){ACTION_STORE, *store});
}

struct trace trace_inner_loop(const struct chunk *chunk, const struct body *inner)
{
    struct vectors *vectors = chunk->vectors;
    struct arena *arena = vectors->plan->lift->arena;
    struct trace trace = {inner};
    carried_list carried = {0};
    VECTOR(struct held) finals = {0};
    load_what_stays(chunk, inner);
    VECTOR_EACH(variable, &inner->variables)
        if (expr_list_has(&chunk->phis, variable->phi)) {
            VECTOR_PUSH(arena, &carried, {variable, vector_new(vectors)});
            if (!vector_is_uniform(variable->initial))
                vector_of(vectors, variable->initial);
        }

    vector_forget_cheap(vectors);
    vectors->trace = &trace;
    host_switch(vectors->host, LEVEL_INNER);
    VECTOR_EACH(item, &carried)
        vector_hold(vectors, item->variable->phi, item->name);
    VECTOR_EACH(item, &carried) {
        struct action *maker = action_for(vectors, item->variable->next, true);
        maker->initial = item->variable->initial;
        item->maker = (size_t)(maker - trace.actions.items);
    }
    VECTOR_EACH(final, &chunk->finals)
        if ((*final)->number == inner->segment) {
            struct action *maker = action_for(vectors, (*final)->args[0], false);
            maker->final = *final;
            VECTOR_PUSH(arena, &finals, {*final, .in = maker->result});
        }
    record_stores(vectors, inner->segment);
    host_close_level(vectors->host);
    vectors->trace = NULL;
    vector_forget_cheap(vectors);

    register_set outside = {0};
    VECTOR_EACH(action, &trace.actions) {
        link_action(arena, &trace, action, &carried, &outside);
        if (action->kind == ACTION_BROADCAST)
            choose_source(vectors, &trace, action);
    }
    VECTOR_EACH(item, &carried)
        if (!item->is_used)
            trace.actions.items[item->maker].initial = NULL;
    trace.occupied = note_lasting(chunk, inner->segment, &outside);
    trace.occupied += (unsigned)outside.count;
    VECTOR_EACH(final, &finals)
        vector_hold(vectors, final->value, final->in);
    return trace;
}
