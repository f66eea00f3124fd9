/* An inner loop within a chunk. The host counts it, and it carries its variables in
   PIM registers. */

#include "opt/emit/body.h"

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

void emit_inner_loop(const struct chunk *chunk, const struct body *inner)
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
    expr iteration = expr_iteration(host->lift->pool, inner->segment);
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
