/* Writing an inner loop out by its modulo schedule:

           the first iterations start, one after another   -> drain 0, drain 1, ...
       top: a period of iterations                          -> a drain for each
           go to top
       each drain: finish the iterations that have started

   The count is tested before every iteration starts. So the loop may have any length, and
   nothing is loaded that the input would not load. Since a drain skips what follows its test,
   nothing that the host computes for one action may be taken as known by another. */

#include "opt/emit/modulo.h"

#include "opt/alloc/wish.h"

#include <stdlib.h>
#include <string.h>

struct instance {
    int64_t place, iteration;
    size_t action;
    int64_t wanted_by; /* it is done only if this iteration runs */
};

struct writer {
    struct vectors *vectors;
    const struct modulo *modulo;
    const struct action *actions;
    struct affine *affines; /* for each action, from parts that are at hand */
    vreg *names;            /* for each action, one for each iteration of a period */
    VECTOR(struct instance) instances;
    expr counter;    /* the host's */
    int64_t counted; /* what it holds at this point, the first time round */
    bool *primed;    /* for each action: its initial value is in place */
};

/* A way out, taken if iteration LAST is the last. */
struct drain {
    const char *label;
    int64_t last;
    size_t next; /* the first instance that has not been written */
    bool *primed;
};

static vreg name_of(const struct writer *writer, size_t action, int64_t iteration)
{
    const int64_t period = writer->modulo->period;
    return writer->names[(int64_t)action * period + (iteration % period + period) % period];
}

static expr in_iteration(const struct writer *writer, expr value, int64_t iteration)
{
    return expr_substitute(value,
                           expr_iteration(value->pool, writer->modulo->trace->inner->segment),
                           expr_offset(writer->counter, iteration - writer->counted));
}

static void prime(struct writer *writer, size_t action)
{
    expr initial = writer->actions[action].initial;
    if (!initial || writer->primed[action])
        return;
    const vreg name = name_of(writer, action, -1);
    const size_t known = writer->vectors->host->bindings.count;
    if (vector_is_uniform(initial))
        vector_broadcast(writer->vectors, initial, name);
    else
        vector_copy(writer->vectors, initial->bits, vector_of(writer->vectors, initial), &name);
    writer->primed[action] = true;
    writer->vectors->host->bindings.count = known;
}

static void write_action(struct writer *writer, size_t number, int64_t iteration)
{
    struct vectors *vectors = writer->vectors;
    const struct action *action = &writer->actions[number];
    const size_t known = vectors->host->bindings.count;
    const vreg result = name_of(writer, number, iteration);
    struct prepared prepared = action->prepared;
    prepared.operation.result = &result;
    for (const struct use *use = action->uses; use < action->uses + action->use_count; use++) {
        if (iteration < use->distance)
            prime(writer, use->maker);
        *action_operand(&prepared.operation, use->operand) =
            name_of(writer, use->maker, iteration - use->distance);
    }
    if (action->kind == ACTION_COMPUTE) {
        vector_emit(vectors, prepared.operation);
    } else if (action->kind == ACTION_BROADCAST) {
        vector_broadcast(vectors, in_iteration(writer, action->value, iteration), result);
    } else {
        prepared.affine = writer->affines[number];
        prepared.affine.base = in_iteration(writer, prepared.affine.base, iteration);
        vector_access(vectors, &prepared);
    }
    vectors->host->bindings.count = known;
}

/* The load that MAKER would have made AGO iterations before the loop. It is wanted by the first
   iteration that uses its row, or by -1 if none does. */
static struct instance earlier_row(const struct modulo *modulo, size_t maker, unsigned ago)
{
    const struct trace *trace = modulo->trace;
    const struct action *load = &trace->actions.items[maker];
    struct instance row = {modulo_place(modulo, maker, -(int64_t)ago), -(int64_t)ago, maker, -1};
    if (load->kind != ACTION_LOAD || load->initial)
        return row;
    VECTOR_EACH(action, &trace->actions)
        for (const struct use *use = action->uses; use < action->uses + action->use_count; use++)
            if (use->maker == maker && use->distance >= ago &&
                (row.wanted_by < 0 || use->distance - ago < row.wanted_by))
                row.wanted_by = use->distance - ago;
    return row;
}

/* Until its own place, the row's register belongs to other values. */
static bool must_wait(const struct modulo *modulo, struct instance row)
{
    return row.place > modulo_start(modulo, row.wanted_by);
}

/* Loads the rows that this iteration would find kept, had there been earlier ones. */
static void load_earlier_rows(struct writer *writer, int64_t iteration)
{
    const struct modulo *modulo = writer->modulo;
    for (unsigned ago = modulo->trace->reach; ago > 0; ago--)
        for (size_t i = 0; i < modulo->trace->actions.count; i++) {
            const struct instance row = earlier_row(modulo, i, ago);
            if (row.wanted_by == iteration && !must_wait(modulo, row))
                write_action(writer, i, row.iteration);
        }
}

/* A shared register must be saved before the drain gives it to another action. */
static void save_if_final(struct writer *writer, size_t number, int64_t last, bool staying)
{
    const struct action *action = &writer->actions[number];
    if (action->final && writer->modulo->timings[number].stays == staying)
        vector_copy(writer->vectors, action->final->bits, name_of(writer, number, last),
                    &action->result);
}

static void write_drain(struct writer *writer, const struct drain *drain)
{
    const struct instance *rest = writer->instances.items + drain->next;
    writer->counted = drain->last + 1;
    writer->primed = drain->primed;
    for (const struct instance *done = writer->instances.items; done < rest; done++)
        if (done->iteration == drain->last)
            save_if_final(writer, done->action, drain->last, false);
    for (; rest < writer->instances.items + writer->instances.count; rest++) {
        if (rest->wanted_by <= drain->last)
            write_action(writer, rest->action, rest->iteration);
        if (rest->iteration == drain->last)
            save_if_final(writer, rest->action, drain->last, false);
    }
    for (size_t i = 0; i < writer->modulo->trace->actions.count; i++)
        save_if_final(writer, i, drain->last, true);
}

/* VALUE, from a place in the frame, so that the loop need not compute it again. */
static expr at_hand(struct host *host, expr value)
{
    expr part = expr_variable_part(value);
    if (value->op == OP_CONSTANT)
        return value;
    expr name = expr_variable(value->pool, value->bits, 0);
    host_bind(host, name, host_operand(host, part));
    return expr_offset(name, expr_constant_part(value));
}

static vreg choose_name(struct writer *writer, size_t action, size_t turn)
{
    const struct timing *timing = &writer->modulo->timings[action];
    if (writer->modulo->colours > 0 && vector_may_wish(writer->vectors))
        return wished_register(0, timing->colours[turn]);
    return timing->stays && turn > 0 ? writer->names[action * writer->modulo->period]
                                     : vector_new(writer->vectors);
}

static void prepare_action(struct writer *writer, size_t number)
{
    struct vectors *vectors = writer->vectors;
    const struct modulo *modulo = writer->modulo;
    const struct action *action = &writer->actions[number];
    for (size_t turn = 0; turn < modulo->period; turn++)
        writer->names[number * modulo->period + turn] = choose_name(writer, number, turn);
    if (modulo->timings[number].is_hoisted)
        vector_broadcast(vectors, action->value, writer->names[number * modulo->period]);
    else if (action_is_invariant(action) && action->value->count > 0 && action->value->op != OP_LOW)
        host_operand(vectors->host, action->value);

    struct affine *affine = &writer->affines[number];
    *affine = action->prepared.affine;
    if (action->kind < ACTION_LOAD || action->prepared.operation.does || action->is_dropped)
        return;
    expr index = expr_iteration(writer->counter->pool, modulo->trace->inner->segment);
    expr start = at_hand(vectors->host, expr_sub(affine->base, expr_mul(affine->pitch, index)));
    affine->base = expr_add(start, expr_mul(at_hand(vectors->host, affine->pitch), index));
}

static int by_place(const void *left, const void *right)
{
    const struct instance *a = left, *b = right;
    return (a->place > b->place) - (a->place < b->place);
}

static void list_instances(struct writer *writer, int64_t iterations)
{
    const struct modulo *modulo = writer->modulo;
    for (int64_t iteration = 0; iteration < iterations; iteration++)
        for (size_t i = 0; i < modulo->trace->actions.count; i++)
            if (modulo_runs(modulo, i))
                VECTOR_PUSH(writer->counter->pool->arena, &writer->instances,
                            {modulo_place(modulo, i, iteration), iteration, i, iteration});
    for (unsigned ago = modulo->trace->reach; ago > 0; ago--)
        for (size_t i = 0; i < modulo->trace->actions.count; i++) {
            const struct instance row = earlier_row(modulo, i, ago);
            if (row.wanted_by >= 0 && must_wait(modulo, row))
                VECTOR_PUSH(writer->counter->pool->arena, &writer->instances, row);
        }
    if (writer->instances.count > 0)
        qsort(writer->instances.items, writer->instances.count, sizeof(struct instance), by_place);
}

static void count_iteration(struct host *host, struct operand counter, struct operand trips)
{
    const struct operand rax = gpr_operand(X86_RAX, 8);
    host_emit(host, "mov", rax, counter);
    host_emit(host, "add", rax, number_operand(1));
    host_emit(host, "mov", counter, rax);
    host_emit(host, "cmp", rax, trips);
}

static void write_loop(struct vectors *vectors, const struct modulo *modulo)
{
    struct host *host = vectors->host;
    struct arena *arena = host->lift->arena;
    const struct trace *trace = modulo->trace;
    const size_t count = trace->actions.count, known = host->bindings.count;
    const int64_t first = modulo->lag + 1 >= trace->reach ? modulo->lag : trace->reach - 1;
    const int64_t end = first + modulo->period;
    struct writer writer = {vectors,
                            modulo,
                            trace->actions.items,
                            ARENA_NEW(arena, struct affine, count),
                            ARENA_NEW(arena, vreg, count * modulo->period),
                            .counter = expr_variable(host->lift->pool, 64, 0),
                            .primed = ARENA_NEW(arena, bool, count)};
    for (size_t i = 0; i < count; i++)
        prepare_action(&writer, i);
    list_instances(&writer, end);
    const struct operand counter = host_reserve(host, 8);
    const struct operand trips = host_operand(host, trace->inner->trips);
    host_bind(host, writer.counter, counter);
    host_assign(host, counter, expr_like(writer.counter, 0));

    const char *top = host_new_label(host), *done = host_new_label(host);
    struct drain *drains = ARENA_NEW(arena, struct drain, (size_t)end);
    for (size_t next = 0; writer.counted < end; writer.counted++) {
        load_earlier_rows(&writer, writer.counted);
        for (size_t i = 0; writer.counted == first && i < count; i++)
            prime(&writer, i);
        if (writer.counted == first)
            host_label(host, top);
        for (const int64_t stop = modulo_start(modulo, writer.counted + 1);
             next < writer.instances.count && writer.instances.items[next].place < stop; next++)
            write_action(&writer, writer.instances.items[next].action,
                         writer.instances.items[next].iteration);
        struct drain *drain = &drains[writer.counted];
        *drain = (struct drain){host_new_label(host), writer.counted, next,
                                memcpy(ARENA_NEW(arena, bool, count), writer.primed, count)};
        count_iteration(host, counter, trips);
        host_jump(host, writer.counted + 1 < end ? "a" : "be",
                  writer.counted + 1 < end ? drain->label : top);
    }
    for (int64_t last = end; last-- > 0;) {
        host_label(host, drains[last].label);
        write_drain(&writer, &drains[last]);
        if (last > 0)
            host_jump(host, "mp", done);
    }
    host_label(host, done);
    host->bindings.count = known;
}

/* The best schedule of the trace, or of one that keeps rows. */
static struct modulo best_schedule(const struct vectors *vectors, const struct trace *trace)
{
    struct modulo best = modulo_schedule(vectors, trace, false);
    size_t most_dropped = 0;
    for (unsigned reach = 1; vectors->plan->options->reuses && reach <= MOST_REACH; reach++) {
        struct trace *reusing = ARENA_NEW(vectors->plan->lift->arena, struct trace, 1);
        *reusing = trace_reusing(vectors, trace, reach);
        size_t dropped = 0;
        VECTOR_EACH(action, &reusing->actions)
            dropped += action->is_dropped;
        if (dropped == most_dropped)
            continue;
        most_dropped = dropped;
        const struct modulo other = modulo_schedule(vectors, reusing, false);
        best = other.cost < best.cost ? other : best;
    }
    return best;
}

void emit_inner_loop(const struct chunk *chunk, const struct body *inner)
{
    struct vectors *vectors = chunk->vectors;
    struct host *host = vectors->host;
    const struct trace trace = trace_inner_loop(chunk, inner);
    if (host->lift->refusal || trace.actions.count == 0)
        return;

    const struct modulo best = best_schedule(vectors, &trace);
    expr_list conditions = best.trace->checks;
    if (best.lag + best.trace->reach > 0)
        trace_independence(vectors, &trace, best.lag + best.trace->reach, &conditions);
    bool is_possible = true, is_certain = true;
    VECTOR_EACH(condition, &conditions) {
        is_possible &= !expr_is(*condition, 0);
        is_certain &= expr_is(*condition, -1);
    }

    const char *otherwise = host_new_label(host), *end = host_new_label(host);
    if (is_possible) {
        const size_t known = host->bindings.count;
        VECTOR_EACH(condition, &conditions)
            host_jump_unless(host, *condition, otherwise);
        write_loop(vectors, &best);
        host->bindings.count = known;
    }
    if (is_certain)
        return;
    if (is_possible) {
        host_jump(host, "mp", end);
        host_label(host, otherwise);
    }
    const struct modulo ordered = modulo_schedule(vectors, &trace, true);
    write_loop(vectors, &ordered);
    host_label(host, end);
}
