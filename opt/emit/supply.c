/* The loads of a nest that runs row by row. They are issued before stores that come first in the
   input. After such stores the host compares the addresses, and issues again any load that they
   have made stale. */

#include "opt/emit/runner.h"

#include "opt/emit/chunks.h"

/* A span is what the part's guard calls a chunk: all its loads may come before its stores. */
static expr span_from(const struct runner *runner, struct visit visit, expr done)
{
    const struct row *row = row_of(runner, visit);
    const struct plan *part = row->part;
    expr most = expr_like(done, row->chunks * runner->lanes / part->unroll);
    most = expr_scale(part->limit ? umin(part->limit, most) : most, part->unroll);
    expr span = umin(expr_sub(lanes_in_row(runner, visit), done), most);
    return runner_in_round(runner, up_to_cut(part, done, span), visit.round);
}

static void issue_scalar(struct runner *runner, expr load, expr round, vreg into)
{
    runner_broadcast(runner, load->bits,
                     host_address(runner->host, runner_in_round(runner, load->args[0], round)),
                     into);
}

void issue_scalars(struct runner *runner, const definition_list *scalars, expr round,
                   const vreg *into)
{
    for (size_t i = 0; i < scalars->count; i++)
        issue_scalar(runner, scalars->items[i].value, round, into[i]);
}

vreg *feed_register(const struct runner *runner, struct visit visit, const struct feed *feed,
                    unsigned chunk)
{
    const struct row *row = row_of(runner, visit);
    return &runner->supplies[visit.index].feeds[(feed - row->feeds.items) * row->chunks + chunk];
}

static void issue_chunk(struct runner *runner, struct visit visit, const struct feed *feed,
                        unsigned chunk)
{
    struct prepared load =
        vector_prepare(&runner->vectors, runner_in_round(runner, feed->load, visit.round));
    load.operation.result = feed_register(runner, visit, feed, chunk);
    vector_access(&runner->vectors, &load);
}

static void issue_feed(struct runner *runner, struct visit visit, const struct feed *feed)
{
    for (unsigned chunk = 0; chunk < row_of(runner, visit)->chunks; chunk++) {
        use_chunk(runner, visit, chunk);
        issue_chunk(runner, visit, feed, chunk);
    }
}

void issue_span(struct runner *runner, struct visit visit)
{
    const struct row *row = row_of(runner, visit);
    runner_assign(runner, runner->span, span_from(runner, visit, runner->done));
    issue_scalars(runner, &row->scalars, visit.round, runner->supplies[visit.index].scalars);
    for (unsigned chunk = 0; chunk < row->chunks; chunk++) {
        use_chunk(runner, visit, chunk);
        VECTOR_EACH(feed, &row->feeds)
            if (!feed->is_kept || visit.round != runner->coming)
                issue_chunk(runner, visit, feed, chunk);
    }
}

/* Opens code that runs only if IS_FRESH does not hold. Returns its end, or NULL for no code. */
static const char *unless(const struct runner *runner, expr is_fresh)
{
    if (expr_is(is_fresh, -1))
        return NULL;
    const char *end = host_new_label(runner->host);
    host_jump_unless(runner->host, expr_not(is_fresh), end);
    return end;
}

/* Do this round's stores miss the bytes that ROUND loads? */
static expr misses(const struct runner *runner, const interval_list *stored, struct interval bytes,
                   expr round)
{
    expr now = runner->shape->round, all = expr_truth(now->pool, true);
    bytes = (struct interval){runner_in_round(runner, bytes.low, round),
                              runner_in_round(runner, bytes.high, round)};
    VECTOR_EACH(other, stored)
        all = expr_and(all, runner_in_round(runner, intervals_apart(*other, bytes), now));
    return all;
}

/* A kept feed still holds the right elements if the row is one span in both rounds. */
static void issue_kept(struct runner *runner, const struct feed *feed)
{
    const struct visit now = {0, runner->shape->round}, coming = {0, runner->coming};
    expr lanes = lanes_in_row(runner, now), address = feed->load->args[0];
    expr is_fresh = expr_and(is_zero(expr_sub(span_from(runner, now, expr_like(lanes, 0)), lanes)),
                             is_zero(expr_sub(runner->span, lanes)));
    expr shift = expr_sub(expr_substitute(address, now.round, expr_offset(now.round, 1)), address);
    expr overwritten = misses(runner, &row_of(runner, now)->stored, feed->bytes, now.round);
    is_fresh = expr_and(is_fresh, expr_and(is_zero(shift), overwritten));
    const char *end = unless(runner, is_fresh);
    if (end) {
        issue_feed(runner, coming, feed);
        runner_label(runner, end);
    }
}

void issue_row(struct runner *runner, struct visit visit)
{
    if (visit.index == 0)
        issue_scalars(runner, &runner->rows->gaps->scalars, visit.round, runner->opening);
    runner_assign(runner, runner->done, expr_like(runner->done, 0));
    issue_span(runner, visit);
    VECTOR_EACH(feed, &row_of(runner, visit)->feeds)
        if (feed->is_kept && visit.round == runner->coming)
            issue_kept(runner, feed);
}

static void refresh_scalars(struct runner *runner, const interval_list *stored,
                            const definition_list *scalars, expr round, const vreg *in)
{
    for (size_t i = 0; i < scalars->count; i++) {
        expr load = scalars->items[i].value;
        /* The guard has seen to those with a fixed address. */
        const char *end = expr_mentions(load, runner->shape->round)
                              ? unless(runner, misses(runner, stored, bytes_of(load), round))
                              : NULL;
        if (end) {
            issue_scalar(runner, load, round, in[i]);
            runner_label(runner, end);
        }
    }
}

void refresh_row(struct runner *runner, const struct gap *gap, struct visit visit)
{
    const struct row *row = row_of(runner, visit);
    interval_list stored = {0};
    VECTOR_EACH(store, &gap->stores)
        VECTOR_PUSH(runner->host->lift->arena, &stored, bytes_of(*store));
    if (visit.round == runner->coming)
        refresh_scalars(runner, &stored, &runner->rows->gaps->scalars, visit.round,
                        runner->opening);
    refresh_scalars(runner, &stored, &row->scalars, visit.round,
                    runner->supplies[visit.index].scalars);
    VECTOR_EACH(feed, &row->feeds) {
        const char *end = unless(runner, misses(runner, &stored, feed->bytes, visit.round));
        if (end) {
            issue_feed(runner, visit, feed);
            runner_label(runner, end);
        }
    }
}
