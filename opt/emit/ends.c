/* Working from both ends. What the host wrote last is still dirty in its caches, and that is
   most often the end of an array. The caches give up lines more slowly than the vaults take
   them, so a loop that goes in order is held to their pace once it gets there. One that takes
   chunks from each end in turn spreads the write-backs over twice as long. */

#include "opt/emit/overlap.h"

#include "opt/loop/stream.h"

/* Does one vector's write-back take the caches longer than it and a chunk take the vaults? */
static bool is_paced_by_caches(const struct pim_machine *machine, const struct pattern *pattern)
{
    uint64_t vectors = 1;
    VECTOR_EACH(step, &pattern->steps)
        vectors += (*step)->loads || (*step)->stores;
    const double caches = 1e-6 * machine->host.l3.bytes_per_cycle * machine->host.clock_mhz;
    const double vaults =
        1.0 * machine->vaults * machine->dram.burst_bytes / machine->dram.burst_ps;
    return (double)vectors * caches < vaults;
}

/* Does no iteration touch what another stores? */
static expr keeps_apart(const struct plan *plan, const struct stream *store,
                        const struct stream *other)
{
    const struct affine *a = &store->affine, *b = &other->affine;
    if (a->base == b->base && a->stride == b->stride && store->low == other->low &&
        store->high == other->high && expr_is(a->pitch, 0) && expr_is(b->pitch, 0))
        return expr_at_most(OP_LT, expr_like(a->stride, 0),
                            expr_offset(expr_abs(a->stride), store->low - store->high));
    const struct interval stored = stream_whole(plan, store);
    return intervals_apart(stored, stream_whole(plan, other));
}

expr_list both_ends_conditions(const struct plan *plan, const struct kernel *kernel, uint32_t lanes)
{
    const struct pim_machine *machine = &plan->options->assemble.target->machine;
    const int64_t cache = (int64_t)machine->host.l3.kib * 1024;
    stream_list streams = {0};
    const bool may = plan->options->pipelines && kernel->groups == 1 && !kernel->alternates &&
                     kernel->copies > 1 && !plan->bails.count && !plan->cuts.count &&
                     !plan->scattered && !keeps_last_values(plan) &&
                     is_paced_by_caches(machine, kernel->pattern) && find_streams(plan, &streams);
    if (!may)
        return (expr_list){0};

    /* An array that the last cache could hold may be dirty throughout. */
    expr_list conditions = {0};
    const int64_t cached = cache * lanes / kernel->pattern->bytes / plan->unroll;
    expr_list_add(&conditions,
                  expr_compare(OP_ULT, expr_like(plan->iterations, cached), plan->iterations));
    VECTOR_EACH(store, &streams)
        VECTOR_EACH(other, &streams)
            if (store->is_store && !store->is_cell && !other->is_cell)
                expr_list_add(&conditions, keeps_apart(plan, store, other));
    return expr_list_has(&conditions, expr_truth(plan->lift->pool, false)) ? (expr_list){0}
                                                                           : conditions;
}
