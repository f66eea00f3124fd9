/* One chunk of the vector loop, segment by segment: all of a segment's loads,
   then its stores. */

#include "opt/emit/body.h"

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
    vector_emit(vectors, (struct operation){"extract_gpr", bits, {any}, .give_up = give_up});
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
