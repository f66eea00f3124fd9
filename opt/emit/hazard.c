/* Which of an inner loop's accesses meet in memory.

   The guard keeps lanes apart, but lets an iteration load what an earlier one stored in its
   own lane. So before loads may run ahead, each chunk tests that this does not happen. */

#include "opt/emit/trace.h"

#include "opt/loop/stream.h"

/* What one chunk's access covers in the first iteration, and how that moves. */
struct row {
    struct interval bytes;
    expr pitch;
};

static bool find_row(const struct vectors *vectors, const struct trace *trace, expr access,
                     struct row *row)
{
    struct affine affine;
    if (!affine_address(vectors->plan->lift, access->args[0], trace->inner->segment, &affine))
        return false;
    expr start = expr_add(affine.base, expr_mul(affine.stride, vectors->done));
    row->bytes = interval_sweep((struct interval){start, expr_offset(start, access->bits / 8)},
                                affine.stride, expr_offset(vectors->count, -1));
    row->pitch = affine.pitch;
    return true;
}

static expr never_follows(const struct vectors *vectors, const struct trace *trace, expr load,
                          expr store, unsigned span)
{
    struct row read, written;
    if (!find_row(vectors, trace, load, &read) || !find_row(vectors, trace, store, &written))
        return expr_truth(load->pool, false);
    if (read.pitch == written.pitch) {
        const struct interval next = {expr_add(read.bytes.low, read.pitch),
                                      expr_add(read.bytes.high, read.pitch)};
        read.bytes = interval_sweep(next, read.pitch, expr_like(read.pitch, span - 1));
    } else {
        read.bytes = interval_sweep(read.bytes, read.pitch, trace->inner->trips);
        written.bytes = interval_sweep(written.bytes, written.pitch, trace->inner->trips);
    }
    return intervals_apart(written.bytes, read.bytes);
}

void trace_independence(const struct vectors *vectors, const struct trace *trace, unsigned span,
                        expr_list *conditions)
{
    expr_list loads = {0};
    VECTOR_EACH(action, &trace->actions)
        if (action->kind != ACTION_COMPUTE)
            expr_collect(action->value ? action->value : action->prepared.access, OP_LOAD, &loads);
    VECTOR_EACH(action, &trace->actions)
        VECTOR_EACH(load, &loads)
            if (action->kind == ACTION_STORE && (*load)->traits & VARIES_INNER &&
                (*load)->number == trace->inner->segment)
                expr_list_add(conditions,
                              never_follows(vectors, trace, *load, action->prepared.access, span));
}
