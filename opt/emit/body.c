/* One chunk of the vector loop, segment by segment: all of a segment's loads,
   then its stores. */

#include "opt/emit/body.h"

/* With fewer lanes than this at work in a typical iteration, the host's own loop is quicker
   than gathers that wait for one another. */
enum { LEAST_BUSY_LANES = 128 };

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

/* Those that depend on what an inner loop leaves are LATE. */
static void emit_bails(struct vectors *vectors, bool late, const char *give_up)
{
    VECTOR_EACH(bail, &vectors->plan->bails) {
        expr_list finals = {0};
        expr_collect(bail->condition, OP_FINAL, &finals);
        if (!expr_is(bail->condition, 0) && (finals.count > 0) == late)
            emit_bail(vectors, bail, give_up);
    }
}

/* A variable of the host's that holds the lanes' lengths, combined. */
static expr folded_lengths(struct vectors *vectors, const char *does)
{
    expr lengths = vectors->plan->lengths, result = expr_variable(lengths->pool, 64, VARIES_CHUNK);
    const struct operand place = host_reserve(vectors->host, 8);
    const vreg all = vector_of(vectors, lengths);
    vector_extract(vectors, 64, vector_emit(vectors, (struct operation){does, 64, {all}}),
                   expr_like(lengths, 0));
    host_emit(vectors->host, "mov", place, gpr_operand(X86_RAX, 8));
    host_bind(vectors->host, result, place);
    return result;
}

/* A ragged loop runs to its longest lane. If none runs, one iteration under an empty mask does
   no harm, unless it loads a scalar. */
static expr longest_trips(const struct chunk *chunk, const char *give_up)
{
    struct vectors *vectors = chunk->vectors;
    expr longest = folded_lengths(vectors, "fold_umax"), one = expr_like(longest, 1);
    expr goes_on = expr_truth(one->pool, true);
    VECTOR_EACH(load, &chunk->loads)
        if ((*load)->traits & VARIES_INNER && vector_is_uniform(*load))
            goes_on = expr_at_most(OP_ULT, one, longest);
    if (vectors->plan->options->offload == OFFLOAD_AUTO)
        goes_on = expr_and(goes_on, expr_at_most(OP_ULT, expr_scale(longest, LEAST_BUSY_LANES),
                                                 folded_lengths(vectors, "fold_add")));
    host_jump_unless(vectors->host, goes_on, give_up);
    return expr_sub(expr_integer(OP_UMAX, longest, one), one);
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

    emit_bails(vectors, false, give_up);
    VECTOR_EACH(inner, &lift->inners) {
        struct body counted = **inner;
        emit_stores(&chunk, counted.segment - 1);
        if (vectors->plan->lengths)
            counted.trips = longest_trips(&chunk, give_up);
        emit_inner_loop(&chunk, &counted);
    }
    emit_bails(vectors, true, give_up);
    reductions_update(vectors, reductions);
    emit_stores(&chunk, 2 * (unsigned)lift->inners.count);
}
