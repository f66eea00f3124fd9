/* The rounds of a nest that runs row by row (opt/nest/rows.h). With one row:

           the first round's guard                      -> skip
           issue its loads
      top: the first gap
           the row, span after span
           the next round's guard                       -> last
           issue its loads
           fold the row, and the last gap               -> top
     last: fold the row, and the last gap */

#include "opt/emit/runner.h"

#include "opt/emit/chunks.h"

static void require_all(const struct runner *runner, const expr_list *conditions, expr round,
                        const char *otherwise)
{
    VECTOR_EACH(condition, conditions) {
        expr restated = runner_in_round(runner, *condition, round);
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
            if (expr_mentions(runner_in_round(runner, *condition, round), round))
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
    runner_label(runner, top);
    for (unsigned chunk = 0; chunk < row->chunks; chunk++)
        emit_chunk(runner, visit, chunk);
    runner_assign(runner, runner->done, expr_add(runner->done, runner->span));
    host_jump_unless(host, expr_compare(OP_ULT, runner->done, lanes_in_row(runner, visit)), end);
    issue_span(runner, visit);
    host_jump(host, "mp", top);
    runner_label(runner, end);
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
    runner_broadcast(runner, value->bits, place, all);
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
        refresh_row(runner, gap, *next);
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
    refresh_row(runner, rows->gaps, (struct visit){0, runner->shape->round});
}

static void emit_rounds(struct runner *runner)
{
    struct host *host = runner->host;
    const char *top = host_new_label(host), *last = host_new_label(host);
    expr round = runner->shape->round, coming = runner->coming;
    struct visit visit = {0, round};
    issue_row(runner, visit);
    runner_label(runner, top);
    open_round(runner);
    emit_row(runner, visit);
    for (struct visit next = {1, round}; next.index < runner->rows->count; next.index++) {
        cross_gap(runner, visit, &next);
        emit_row(runner, next);
        visit = next;
    }

    const size_t held = runner->vectors.held.count;
    runner_assign(runner, coming, expr_offset(round, 1));
    host_jump_unless(host, expr_compare(OP_ULT, coming, runner->shape->input->iterations), last);
    emit_guard(runner, coming, last);
    cross_gap(runner, visit, &(struct visit){0, coming});
    runner_assign(runner, round, coming);
    host_jump(host, "mp", top);

    runner_label(runner, last);
    runner->vectors.held.count = held;
    cross_gap(runner, visit, NULL);
    runner_assign(runner, round, coming);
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
