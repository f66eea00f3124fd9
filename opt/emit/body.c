/* One chunk of the vector loop, segment by segment: all of a segment's loads,
   then its stores. An inner loop is counted by the host and carries its
   variables in PIM registers. */

#include "opt/emit/vector.h"

struct chunk {
    struct vectors *vectors;
    expr_list roots, loads, phis, finals; /* all that the chunk computes */
};

static void emit_bail(struct vectors *vectors, const struct bail *bail, const char *give_up)
{
    struct host *host = vectors->host;
    expr condition = bail->condition;
    const unsigned bits = condition->op == OP_DECISION ? condition->args[0]->args[0]->bits : 32;
    const vreg mask = mask_of(vectors, condition, bits);

    /* Asking makes the host wait, so it asks only where the answer can be yes. */
    const char *elsewhere = bail->iteration ? host_new_label(host) : NULL;
    if (elsewhere)
        host_jump_unless(
            host, expr_compare(OP_ULT, expr_sub(bail->iteration, vectors->done), vectors->count),
            elsewhere);
    const vreg any = vector_emit(vectors, (struct operation){"fold_or", bits, {mask}});
    vector_extract(vectors, bits, any, expr_like(vectors->done, 0));
    host_emit(host, "test", gpr_operand(X86_RAX, 4), gpr_operand(X86_RAX, 4));
    host_jump(host, "ne", give_up);
    if (elsewhere)
        host_label(host, elsewhere);
}

static void emit_stores(const struct chunk *chunk, unsigned segment)
{
    struct vectors *vectors = chunk->vectors;
    const struct plan *plan = vectors->plan;
    VECTOR(struct prepared) stores = {0};
    VECTOR_EACH(store, &plan->stores)
        if (store->segment == segment)
            VECTOR_PUSH(plan->lift->arena, &stores, vector_prepare(vectors, store->store));
    /* A later segment may want what this one loads. */
    VECTOR_EACH(load, &chunk->loads)
        if (plan->lift->inners.count && (*load)->number == segment &&
            (*load)->traits & VARIES_OUTER)
            vector_of(vectors, *load);
    VECTOR_EACH(store, &stores)
        vector_access(vectors, store);
}

/* Is the old value dead once the new one is computed? Then they can share a register. */
static bool can_overwrite(const struct chunk *chunk, const struct variable *variable)
{
    expr stand_in = expr_opaque(variable->phi->pool, variable->next->bits);
    VECTOR_EACH(root, &chunk->roots)
        if (expr_mentions(expr_substitute(*root, variable->next, stand_in), variable->phi))
            return false;
    return true;
}

struct carried_register {
    const struct variable *variable;
    vreg current, next;
    bool in_place;
};

/* A register that is about to be overwritten must be copied if its value is still wanted. */
static vreg lasting(struct vectors *vectors, expr value)
{
    const vreg held = vector_of(vectors, value);
    return value->op == OP_PHI ? vector_copy(vectors, value->bits, held, NULL) : held;
}

static void emit_inner_loop(const struct chunk *chunk, const struct body *inner)
{
    struct vectors *vectors = chunk->vectors;
    struct host *host = vectors->host;
    VECTOR(struct carried_register) carried = {0};
    VECTOR_EACH(variable, &inner->variables) {
        if (!expr_list_has(&chunk->phis, variable->phi))
            continue;
        const vreg initial = vector_of(vectors, variable->initial);
        const vreg current = vector_copy(vectors, variable->phi->bits, initial, NULL);
        vector_hold(vectors, variable->phi, current);
        VECTOR_PUSH(host->lift->arena, &carried, {variable, current});
    }
    expr iteration = expr_iteration(&host->lift->pool, inner->segment);
    const struct operand counter = host_reserve(host, 8);
    host_bind(host, iteration, counter);
    host_assign(host, counter, expr_like(iteration, 0));
    const struct operand trips = host_operand(host, inner->trips);

    const char *top = host_new_label(host);
    host_switch(host, LEVEL_INNER);
    host_label(host, top);
    VECTOR_EACH(item, &carried)
        item->in_place = can_overwrite(chunk, item->variable) &&
                         vector_into(vectors, item->variable->next, item->current);
    VECTOR_EACH(item, &carried)
        item->next = lasting(vectors, item->variable->next);
    VECTOR_EACH(final, &chunk->finals)
        if ((*final)->number == inner->segment)
            vector_hold(vectors, *final, lasting(vectors, (*final)->args[0]));
    emit_stores(chunk, inner->segment);
    VECTOR_EACH(item, &carried)
        if (!item->in_place)
            vector_copy(vectors, item->variable->phi->bits, item->next, &item->current);

    const struct operand rax = gpr_operand(X86_RAX, 8);
    host_emit(host, "mov", rax, counter);
    host_emit(host, "add", rax, number_operand(1));
    host_emit(host, "mov", counter, rax);
    host_emit(host, "cmp", rax, trips);
    host_jump(host, "be", top);
    vector_close_level(vectors);
}

void emit_body(struct vectors *vectors, struct reductions *reductions, const char *give_up)
{
    const struct lift *lift = vectors->plan->lift;
    struct chunk chunk = {vectors};
    plan_roots(vectors->plan, &chunk.roots);
    VECTOR_EACH(root, &chunk.roots) {
        expr_collect(*root, OP_LOAD, &chunk.loads);
        expr_collect(*root, OP_PHI, &chunk.phis);
        expr_collect(*root, OP_FINAL, &chunk.finals);
    }

    VECTOR_EACH(bail, &vectors->plan->bails)
        if (!expr_is(bail->condition, 0))
            emit_bail(vectors, bail, give_up);
    VECTOR_EACH(inner, &lift->inners) {
        emit_stores(&chunk, (*inner)->segment - 1);
        emit_inner_loop(&chunk, *inner);
    }
    reductions_update(vectors, reductions);
    emit_stores(&chunk, 2 * (unsigned)lift->inners.count);
}
