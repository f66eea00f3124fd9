/* Code that runs row by row goes back and forth between two rounds, several parts, and vectors of
   all lanes or one. These functions make each turn. */

#include "opt/emit/runner.h"

expr runner_in_round(const struct runner *runner, expr value, expr round)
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

void runner_label(const struct runner *runner, const char *name)
{
    host_label(runner->host, name);
    forget(runner);
}

void runner_assign(const struct runner *runner, expr variable, expr value)
{
    host_assign(runner->host, host_operand(runner->host, variable), value);
    forget(runner);
}

expr lanes_in_row(const struct runner *runner, struct visit visit)
{
    const struct plan *part = row_of(runner, visit)->part;
    return runner_in_round(runner, expr_scale(part->iterations, part->unroll), visit.round);
}

void use_part(struct runner *runner, struct plan *part)
{
    runner->vectors.plan = part;
    if (!part->lift->refusal)
        part->lift->refusal = runner->host->lift->refusal;
    runner->host->lift = part->lift;
}

void use_lanes(struct runner *runner, uint32_t lanes)
{
    runner->vectors.lanes = lanes;
    runner->vectors.count_register = PIM_NO_REGISTER;
}

void use_count(struct runner *runner, expr count)
{
    use_lanes(runner, runner->lanes);
    runner->vectors.count = count;
    runner->vectors.count_register = (int)runner->count_register;
    host_assign(runner->host, gpr_operand(runner->count_register, 8), count);
}

void use_chunk(struct runner *runner, struct visit visit, unsigned chunk)
{
    const int64_t before = (int64_t)chunk * runner->lanes;
    expr span = runner->span, left = expr_offset(span, -before);
    if (chunk)
        left = expr_integer(OP_MAX, left, expr_like(span, 0));
    use_part(runner, row_of(runner, visit)->part);
    use_count(runner, umin(left, expr_like(span, runner->lanes)));
    runner->vectors.done = expr_offset(runner->done, before);
}

void runner_broadcast(struct runner *runner, unsigned bits, struct operand memory, vreg into)
{
    use_lanes(runner, runner->lanes);
    vector_emit(&runner->vectors,
                (struct operation){"broadcast_memory", bits, .result = &into, .memory = memory});
}
