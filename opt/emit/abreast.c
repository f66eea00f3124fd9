/* Several chunks abreast in one inner loop.

   A window that slides along an array, as a filter's does, loads the same blocks again and
   again. A bank serves one request at a time, so loading ahead gains nothing. But the next
   chunk's window lies in the next bank. The guard has shown that the lanes of a nest are
   independent, so those chunks can share the loop, and its broadcasts too. */

#include "opt/emit/vector.h"

#include "opt/nest/view.h"

enum { MOST_ABREAST = 4, PHI_SHIFT = 40 };

struct copy {
    int64_t number, lanes;
};

static bool slides(const struct plan *plan, expr load)
{
    const struct pim_machine *machine = &plan->options->assemble.target->machine;
    struct affine affine;
    return affine_address(plan->lift, load->args[0], (unsigned)load->number, &affine) &&
           expr_is(expr_abs(affine.stride), load->bits / 8) && affine.pitch->op == OP_CONSTANT &&
           expr_abs(affine.pitch)->number < machine->block_bytes;
}

unsigned chunks_abreast(const struct plan *plan)
{
    const struct opt_options *options = plan->options;
    if (!plan->lift->inners.count || options->unroll == 1 || !plan->counted || plan->unroll != 1 ||
        plan->limit || plan->cuts.count || plan->bails.count || plan->accumulators.count)
        return 1;
    VECTOR_EACH(carry, &plan->carries)
        if (carry->kind == CARRY_LAST && !expr_is(carry->condition, -1))
            return 1;

    expr_list roots = {0}, wanted = {0};
    plan_roots(plan, &roots);
    VECTOR_EACH(root, &roots) {
        expr_collect(*root, OP_PHI, &wanted);
        expr_collect(*root, OP_LOAD, &wanted);
    }
    unsigned each = 0; /* registers that a chunk needs */
    bool has_window = false;
    VECTOR_EACH(value, &wanted) {
        each += ((*value)->traits & VARIES_OUTER) != 0;
        has_window |=
            (*value)->op == OP_LOAD && (*value)->traits & VARIES_INNER && slides(plan, *value);
    }
    if (!has_window || each == 0)
        return 1;
    const unsigned room = (options->assemble.target->machine.vpu.registers - 1) / each;
    const unsigned most = options->unroll ? options->unroll : MOST_ABREAST;
    return room == 0 ? 1 : room < most ? room : most;
}

static expr copy_node(expr node, void *data)
{
    const struct copy *copy = data;
    if (node == expr_iteration(node->pool, 0))
        return expr_offset(node, copy->number * copy->lanes);
    if (node->op != OP_PHI)
        return NULL;
    return expr_leaf(node->pool, OP_PHI, node->bits, node->number + (copy->number << PHI_SHIFT),
                     node->traits);
}

static void add_copy(struct copy copy, const struct plan *single, struct plan *wide)
{
    struct arena *arena = single->lift->arena;
    VECTOR_EACH(store, &single->stores)
        VECTOR_PUSH(arena, &wide->stores,
                    {expr_rewrite(store->store, copy_node, &copy), store->segment});
    for (size_t i = 0; i < single->lift->inners.count; i++)
        VECTOR_EACH(variable, &single->lift->inners.items[i]->variables)
            VECTOR_PUSH(arena, &wide->lift->inners.items[i]->variables,
                        rewritten_variable(*variable, copy_node, &copy));
}

/* Last values come from the chunk that runs alone after these. */
static struct plan widened(const struct plan *single, unsigned chunks, uint32_t lanes)
{
    struct plan wide = *single;
    wide.lift = view_new(single->lift, single->iterations);
    wide.stores.count = wide.stores.capacity = wide.carries.count = 0;
    for (size_t i = 0; i < single->lift->inners.count; i++)
        view_add_inner(wide.lift, expr_offset(single->lift->inners.items[i]->trips, 1));
    for (unsigned number = 0; number < chunks; number++)
        add_copy((struct copy){number, lanes}, single, &wide);
    return wide;
}

void emit_abreast(struct vectors *vectors, expr total)
{
    struct host *host = vectors->host;
    const unsigned chunks = chunks_abreast(vectors->plan);
    if (chunks == 1)
        return;
    struct plan plan = widened(vectors->plan, chunks, vectors->lanes);
    struct vectors wide = *vectors;
    wide.plan = &plan;
    wide.held.count = wide.held.capacity = 0;
    VECTOR_EACH(held, &vectors->held)
        VECTOR_PUSH(plan.lift->arena, &wide.held, *held);

    /* The count is already set for the next chunk, and must stay right. */
    const char *top = host_new_label(host), *alone = host_new_label(host);
    expr lanes = expr_like(total, vectors->lanes), left = expr_sub(total, vectors->done);
    host_set(host, vectors->done, vectors->done); /* forgets what was computed from it */
    const size_t known = host->bindings.count;
    host_jump_unless(host, expr_compare(OP_EQ, vectors->count, lanes), alone);
    host_label(host, top);
    host_jump_unless(host, expr_at_most(OP_ULT, expr_scale(lanes, chunks + 1), left), alone);
    emit_body(&wide, &(struct reductions){0}, alone);
    host->bindings.count = known;
    host_set(host, vectors->done, expr_add(vectors->done, expr_scale(lanes, chunks)));
    host_jump(host, "mp", top);
    host_label(host, alone);

    vectors->next_register = wide.next_register;
    vectors->widest = wide.widest;
    if (plan.lift->refusal)
        lift_refuse(vectors->plan->lift, "%s", plan.lift->refusal);
}
