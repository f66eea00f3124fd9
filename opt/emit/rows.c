/* The rounds of a nest that runs row by row (opt/nest/rows.h). With one row:

           the first round's guard                      -> skip
           issue its loads
      top: the first gap
           the row, span after span
           the next round's guard                       -> last
           issue its loads
           fold the row, and the last gap               -> top
     last: fold the row, and the last gap

   So loads are issued before stores that come first in the input. After such stores the
   host compares the addresses, and issues again any load that they have made stale. */

#include "opt/emit/chunks.h"

#include "opt/nest/rows.h"

enum { LINE_BYTES = 64 };

/* The registers into which a row's loads are issued. */
struct supply {
    vreg *scalars, *feeds; /* a span's worth for each feed */
    struct reductions reductions;
};

struct runner {
    const struct shape *shape;
    const struct rows *rows;
    struct host *host;
    struct vectors vectors;
    uint32_t lanes;
    unsigned count_register;
    expr coming;     /* the round after this one */
    expr done, span; /* lanes of the row before this span, and in it */
    size_t known;    /* the host's bindings that hold everywhere */
    struct supply *supplies;
    vreg *opening; /* the first gap's scalars */
};

/* A row in one of the two rounds that are under way. */
struct visit {
    size_t index;
    expr round;
};

static const struct row *row_of(const struct runner *runner, struct visit visit)
{
    return &runner->rows->rows[visit.index];
}

static expr in_round(const struct runner *runner, expr value, expr round)
{
    for (size_t i = 0; i < runner->rows->count; i++) {
        const struct row *row = &runner->rows->rows[i];
        value = expr_substitute(value, row->part->iterations, row->length);
    }
    return expr_substitute(value, runner->shape->round, round);
}

static void forget(const struct runner *runner)
{
    runner->host->bindings.count = runner->known;
}

static void label(const struct runner *runner, const char *name)
{
    host_label(runner->host, name);
    forget(runner);
}

static void assign(const struct runner *runner, expr variable, expr value)
{
    host_assign(runner->host, host_operand(runner->host, variable), value);
    forget(runner);
}

static void require_all(const struct runner *runner, const expr_list *conditions, expr round,
                        const char *otherwise)
{
    VECTOR_EACH(condition, conditions) {
        expr restated = in_round(runner, *condition, round);
        if (round != runner->coming || expr_mentions(restated, round))
            host_jump_unless(runner->host, restated, otherwise);
    }
}

/* What does not depend on the round is checked only for the first. */
static void emit_guard(const struct runner *runner, expr round, const char *otherwise)
{
    const struct plan *input = runner->shape->input;
    expr_list conditions = {0};
    const expr_list *lists[] = {&input->lift->assumptions, &input->checks};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VECTOR_EACH(condition, lists[i])
            if (expr_mentions(in_round(runner, *condition, round), round))
                expr_list_add(&conditions, *condition);
    VECTOR_EACH(item, &runner->shape->parts) {
        const struct plan *part = *item;
        expr most = expr_like(round, INT32_MAX / part->unroll);
        expr_list_add(&conditions, expr_at_most(OP_ULT, expr_like(most, part->least_iterations),
                                                part->iterations));
        expr_list_add(&conditions, expr_compare(OP_ULT, part->iterations, most));
        VECTOR_EACH(check, &part->checks)
            expr_list_add(&conditions, *check);
    }
    require_all(runner, &conditions, round, otherwise);
    require_all(runner, &runner->rows->checks, round, otherwise);
}

static expr umin(expr a, expr b)
{
    return expr_integer(OP_UMIN, a, b);
}

static expr lanes_in_row(const struct runner *runner, struct visit visit)
{
    const struct plan *part = row_of(runner, visit)->part;
    return in_round(runner, expr_scale(part->iterations, part->unroll), visit.round);
}

/* A span is what the part's guard calls a chunk: all its loads may come before its stores. */
static expr span_from(const struct runner *runner, struct visit visit, expr done)
{
    const struct row *row = row_of(runner, visit);
    const struct plan *part = row->part;
    expr most = expr_like(done, row->chunks * runner->lanes / part->unroll);
    most = expr_scale(part->limit ? umin(part->limit, most) : most, part->unroll);
    expr span = umin(expr_sub(lanes_in_row(runner, visit), done), most);
    VECTOR_EACH(cut, &part->cuts)
        span = expr_offset(umin(expr_offset(span, -1), expr_sub(*cut, done)), 1);
    return in_round(runner, span, visit.round);
}

static void use_part(struct runner *runner, struct plan *part)
{
    runner->vectors.plan = part;
    if (!part->lift->refusal)
        part->lift->refusal = runner->host->lift->refusal;
    runner->host->lift = part->lift;
}

static void use_lanes(struct runner *runner, uint32_t lanes)
{
    runner->vectors.lanes = lanes;
    runner->vectors.count_register = PIM_NO_REGISTER;
}

static void use_count(struct runner *runner, expr count)
{
    use_lanes(runner, runner->lanes);
    runner->vectors.count = count;
    runner->vectors.count_register = (int)runner->count_register;
    host_assign(runner->host, gpr_operand(runner->count_register, 8), count);
}

static void use_chunk(struct runner *runner, struct visit visit, unsigned chunk)
{
    const int64_t before = (int64_t)chunk * runner->lanes;
    expr span = runner->span, left = expr_offset(span, -before);
    if (chunk)
        left = expr_integer(OP_MAX, left, expr_like(span, 0));
    use_part(runner, row_of(runner, visit)->part);
    use_count(runner, umin(left, expr_like(span, runner->lanes)));
    runner->vectors.done = expr_offset(runner->done, before);
}

static void broadcast(struct runner *runner, unsigned bits, struct operand memory, vreg into)
{
    use_lanes(runner, runner->lanes);
    vector_emit(&runner->vectors,
                (struct operation){"broadcast_memory", bits, .result = &into, .memory = memory});
}

static void issue_scalar(struct runner *runner, expr load, expr round, vreg into)
{
    broadcast(runner, load->bits,
              host_address(runner->host, in_round(runner, load->args[0], round)), into);
}

static void issue_scalars(struct runner *runner, const definition_list *scalars, expr round,
                          const vreg *into)
{
    for (size_t i = 0; i < scalars->count; i++)
        issue_scalar(runner, scalars->items[i].value, round, into[i]);
}

static vreg *feed_register(const struct runner *runner, struct visit visit, const struct feed *feed,
                           unsigned chunk)
{
    const struct row *row = row_of(runner, visit);
    return &runner->supplies[visit.index].feeds[(feed - row->feeds.items) * row->chunks + chunk];
}

static void issue_chunk(struct runner *runner, struct visit visit, const struct feed *feed,
                        unsigned chunk)
{
    struct prepared load =
        vector_prepare(&runner->vectors, in_round(runner, feed->load, visit.round));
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

/* Starts the span at DONE. For the coming round, the kept feeds are left as they are. */
static void issue_span(struct runner *runner, struct visit visit)
{
    const struct row *row = row_of(runner, visit);
    assign(runner, runner->span, span_from(runner, visit, runner->done));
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
    bytes =
        (struct interval){in_round(runner, bytes.low, round), in_round(runner, bytes.high, round)};
    VECTOR_EACH(other, stored)
        all = expr_and(all, in_round(runner, intervals_apart(*other, bytes), now));
    return all;
}

static expr equal(expr a, expr b)
{
    return expr_compare(OP_EQ, expr_sub(a, b), expr_like(a, 0));
}

/* A kept feed still holds the right elements if the row is one span in both rounds. */
static void issue_kept(struct runner *runner, const struct feed *feed)
{
    const struct visit now = {0, runner->shape->round}, coming = {0, runner->coming};
    expr lanes = lanes_in_row(runner, now), address = feed->load->args[0];
    expr is_fresh = expr_and(equal(span_from(runner, now, expr_like(lanes, 0)), lanes),
                             equal(runner->span, lanes));
    expr shift = expr_sub(expr_substitute(address, now.round, expr_offset(now.round, 1)), address);
    expr overwritten = misses(runner, &row_of(runner, now)->stored, feed->bytes, now.round);
    is_fresh = expr_and(is_fresh, expr_and(equal(shift, expr_like(shift, 0)), overwritten));
    const char *end = unless(runner, is_fresh);
    if (end) {
        issue_feed(runner, coming, feed);
        label(runner, end);
    }
}

static void issue_row(struct runner *runner, struct visit visit)
{
    if (visit.index == 0)
        issue_scalars(runner, &runner->rows->gaps->scalars, visit.round, runner->opening);
    assign(runner, runner->done, expr_like(runner->done, 0));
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
            label(runner, end);
        }
    }
}

/* Issues again what the gap's stores have made stale. */
static void refresh(struct runner *runner, const struct gap *gap, struct visit visit)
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
            label(runner, end);
        }
    }
}

static vreg *new_registers(struct runner *runner, size_t count)
{
    vreg *registers = ARENA_NEW(runner->host->lift->arena, vreg, count);
    for (size_t i = 0; i < count; i++)
        registers[i] = vector_new(&runner->vectors);
    return registers;
}

static void hold_all(struct runner *runner, const definition_list *definitions, const vreg *in)
{
    for (size_t i = 0; i < definitions->count; i++)
        vector_hold(&runner->vectors, definitions->items[i].name, in[i]);
}

static void emit_chunk(struct runner *runner, struct visit visit, unsigned chunk)
{
    const struct row *row = row_of(runner, visit);
    struct vectors *vectors = &runner->vectors;
    const size_t held = vectors->held.count;
    VECTOR(struct prepared) stores = {0};
    use_chunk(runner, visit, chunk);
    VECTOR_EACH(feed, &row->feeds)
        vector_hold(vectors, feed->load, *feed_register(runner, visit, feed, chunk));
    VECTOR_EACH(store, &row->part->stores)
        VECTOR_PUSH(runner->host->lift->arena, &stores, vector_prepare(vectors, store->store));
    reductions_update(vectors, &runner->supplies[visit.index].reductions);
    VECTOR_EACH(store, &stores)
        vector_access(vectors, store);
    vectors->held.count = held;
}

static void emit_row(struct runner *runner, struct visit visit)
{
    const struct row *row = row_of(runner, visit);
    struct supply *supply = &runner->supplies[visit.index];
    struct host *host = runner->host;
    const char *top = host_new_label(host), *end = host_new_label(host);
    use_part(runner, row->part);
    use_lanes(runner, runner->lanes);
    reductions_start(&runner->vectors, &supply->reductions);
    hold_all(runner, &row->scalars, supply->scalars);
    label(runner, top);
    for (unsigned chunk = 0; chunk < row->chunks; chunk++)
        emit_chunk(runner, visit, chunk);
    assign(runner, runner->done, expr_add(runner->done, runner->span));
    host_jump_unless(host, expr_compare(OP_ULT, runner->done, lanes_in_row(runner, visit)), end);
    issue_span(runner, visit);
    host_jump(host, "mp", top);
    label(runner, end);
}

static void fold_row(struct runner *runner, struct visit visit)
{
    const struct row *row = row_of(runner, visit);
    expr lanes = lanes_in_row(runner, visit);
    use_part(runner, row->part);
    for (size_t i = 0; i < row->totals.count; i++) {
        const size_t held = runner->vectors.held.count;
        use_count(runner, umin(lanes, expr_like(lanes, runner->lanes)));
        expr total = reduction_total(&runner->vectors, &runner->supplies[visit.index].reductions,
                                     &row->part->carries.items[i]);
        const vreg in = vector_of(&runner->vectors, total);
        runner->vectors.held.count = held;
        vector_hold(&runner->vectors, row->totals.items[i], in);
    }
}

/* Only through memory does one lane reach the others. The host must not share the line. */
static vreg spread(struct runner *runner, expr value)
{
    struct vectors *vectors = &runner->vectors;
    const struct operand place = displaced(host_reserve(runner->host, 2 * LINE_BYTES), LINE_BYTES);
    use_lanes(runner, 1);
    const vreg one = vector_of(vectors, value), all = vector_new(vectors);
    vector_emit(vectors, (struct operation){"store", value->bits, {one}, .memory = place});
    broadcast(runner, value->bits, place, all);
    return all;
}

static void store_scalar(struct runner *runner, expr store)
{
    struct vectors *vectors = &runner->vectors;
    const unsigned widest = vectors->widest;
    use_lanes(runner, 1);
    struct operation operation = {"store", store->bits, {vector_of(vectors, store->args[2])}};
    operation.is_masked = !expr_is(store->args[1], -1);
    if (operation.is_masked)
        operation.mask = mask_of(vectors, store->args[1], store->bits);
    operation.memory = host_address(runner->host, store->args[0]);
    vector_emit(vectors, operation);
    vectors->widest = widest;
}

/* The constants of the row after the gap, and its stores. What runs in all lanes comes first,
   so that it cannot use what was computed in one. */
static void emit_gap(struct runner *runner, size_t index)
{
    const struct rows *rows = runner->rows;
    struct vectors *vectors = &runner->vectors;
    const definition_list constants =
        index < rows->count ? rows->rows[index].constants : (definition_list){0};
    vreg *in = ARENA_NEW(runner->host->lift->arena, vreg, constants.count);
    const size_t held = vectors->held.count;
    use_lanes(runner, runner->lanes);
    for (int spreads = 0; spreads < 2; spreads++)
        for (size_t i = 0; i < constants.count; i++) {
            expr value = constants.items[i].value;
            if (needs_total(rows, value) == spreads)
                in[i] = spreads ? spread(runner, value) : vector_of(vectors, value);
        }
    VECTOR_EACH(store, &rows->gaps[index].stores)
        store_scalar(runner, *store);
    vectors->held.count = held;
    hold_all(runner, &constants, in);
}

/* From the end of a row to the start of NEXT, which is NULL after the last round. */
static void cross_gap(struct runner *runner, struct visit from, const struct visit *next)
{
    const bool is_early = runner->shape->input->options->pipelines;
    const struct gap *gap = &runner->rows->gaps[from.index + 1];
    const vreg *scalars = new_registers(runner, gap->scalars.count);
    issue_scalars(runner, &gap->scalars, from.round, scalars);
    hold_all(runner, &gap->scalars, scalars);
    if (next && is_early)
        issue_row(runner, *next);
    fold_row(runner, from);
    emit_gap(runner, from.index + 1);
    if (next && !is_early)
        issue_row(runner, *next);
    if (next)
        refresh(runner, gap, *next);
}

/* The coming round's scalars arrive while the last gap may still want this one's. */
static void open_round(struct runner *runner)
{
    const struct rows *rows = runner->rows;
    use_lanes(runner, runner->lanes);
    for (size_t i = 0; i < rows->gaps->scalars.count; i++) {
        expr name = rows->gaps->scalars.items[i].name;
        vreg in = runner->opening[i];
        if (is_used_from(rows, rows->count, name))
            in = vector_copy(&runner->vectors, name->bits, in, NULL);
        vector_hold(&runner->vectors, name, in);
    }
    emit_gap(runner, 0);
    refresh(runner, rows->gaps, (struct visit){0, runner->shape->round});
}

static void emit_rounds(struct runner *runner)
{
    struct host *host = runner->host;
    const char *top = host_new_label(host), *last = host_new_label(host);
    expr round = runner->shape->round, coming = runner->coming;
    struct visit visit = {0, round};
    issue_row(runner, visit);
    label(runner, top);
    open_round(runner);
    emit_row(runner, visit);
    for (struct visit next = {1, round}; next.index < runner->rows->count; next.index++) {
        cross_gap(runner, visit, &next);
        emit_row(runner, next);
        visit = next;
    }

    const size_t held = runner->vectors.held.count;
    assign(runner, coming, expr_offset(round, 1));
    host_jump_unless(host, expr_compare(OP_ULT, coming, runner->shape->input->iterations), last);
    emit_guard(runner, coming, last);
    cross_gap(runner, visit, &(struct visit){0, coming});
    assign(runner, round, coming);
    host_jump(host, "mp", top);

    label(runner, last);
    runner->vectors.held.count = held;
    cross_gap(runner, visit, NULL);
    assign(runner, round, coming);
}

static expr bound_variable(struct host *host, expr variable)
{
    host_bind(host, variable, host_reserve(host, 8));
    return variable;
}

static void prepare_supplies(struct runner *runner)
{
    const struct rows *rows = runner->rows;
    runner->opening = new_registers(runner, rows->gaps->scalars.count);
    runner->supplies = ARENA_NEW(runner->host->lift->arena, struct supply, rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->rows[i];
        runner->supplies[i].scalars = new_registers(runner, row->scalars.count);
        runner->supplies[i].feeds = new_registers(runner, row->feeds.count * row->chunks);
        if (runner->lanes == 0 || runner->lanes % row->part->unroll)
            lift_refuse(runner->host->lift, "its iterations do not fit the vector size evenly");
    }
}

void emit_rows(const struct shape *shape, struct vector_loop *loop)
{
    struct host *host = loop->host;
    struct lift *input = host->lift;
    const uint32_t bytes = loop->plan->sizes[0];
    struct runner runner = {
        .shape = shape,
        .rows = shape->rows,
        .host = host,
        .vectors = {host, loop->plan, .next_register = host->setting->first_register},
        .lanes = bytes / (loop->widest / 8),
        .count_register = loop->count_register,
        .coming = bound_variable(host, expr_variable(input->pool, 64, 0)),
        .done = loop->done,
        .span = bound_variable(host, expr_variable(input->pool, 64, VARIES_CHUNK))};
    prepare_supplies(&runner);
    expr first = expr_like(bound_variable(host, shape->round), 0);
    host_assign(host, host_operand(host, shape->round), first);
    emit_guard(&runner, shape->round, loop->skip);
    /* Of what the guard computed, this keeps all that no round changes. */
    host_set(host, shape->round, first);
    runner.known = host->bindings.count;
    if (!input->refusal)
        emit_rounds(&runner);

    input->refusal = host->lift->refusal;
    host->lift = input;
    if (runner.vectors.widest > loop->widest_found)
        loop->widest_found = runner.vectors.widest;
    loop->emitted->least_bytes = loop->emitted->most_bytes = bytes;
}
