/* From an expression to the PIM instructions that compute it in every lane.

   What is the same in all lanes is computed by the host and broadcast. Each value
   is made once, and as far out of the loops as what it depends on allows. */

#include "opt/emit/trace.h"

bool vector_is_uniform(expr value)
{
    return !(value->traits & (VARIES_OUTER | NEEDS_VPU));
}

static bool is_recording(const struct vectors *vectors)
{
    return vectors->trace && vectors->host->level == LEVEL_INNER;
}

static vreg perform(struct vectors *vectors, struct operation operation)
{
    if (!is_recording(vectors))
        return vector_emit(vectors, operation);
    return trace_add(vectors, (struct action){ACTION_COMPUTE, {.operation = operation}});
}

static vreg binary(struct vectors *vectors, const char *does, unsigned bits, vreg a, vreg b)
{
    return perform(vectors, (struct operation){does, bits, {a, b}});
}

static const struct held *find_held(const struct vectors *vectors, expr value, unsigned bits)
{
    VECTOR_EACH(held, &vectors->held)
        if (held->value == value && held->bits == bits && held->level <= vectors->host->level)
            return held;
    return NULL;
}

void vector_hold(struct vectors *vectors, expr value, vreg in)
{
    VECTOR_PUSH(value->pool->arena, &vectors->held, {value, value->bits, in, vectors->host->level});
}

void vector_forget_cheap(struct vectors *vectors)
{
    size_t kept = 0;
    VECTOR_EACH(held, &vectors->held)
        if (held->level <= vectors->host->level && !vector_is_uniform(held->value))
            vectors->held.items[kept++] = *held;
    vectors->held.count = kept;
}

expr vector_name(struct vectors *vectors, unsigned bits, vreg in)
{
    expr name = expr_variable(vectors->plan->lift->pool, bits, VARIES_CHUNK | HAS_DATA | NEEDS_VPU);
    vector_hold(vectors, name, in);
    return name;
}

expr first_iteration(const struct vectors *vectors)
{
    return vectors->plan->descends ? expr_offset(expr_add(vectors->done, vectors->count), -1)
                                   : vectors->done;
}

/* A broadcast of a register or a constant is cheap to repeat, so it does not get
   to hold one of the last registers for a whole loop. */
static enum level level_for(struct vectors *vectors, expr value)
{
    const struct plan *plan = vectors->plan;
    const enum level current = vectors->host->level;
    /* An inner loop has better uses for registers, and hoists broadcasts if it has any left. */
    if (plan->lift->inners.count)
        return current < LEVEL_INNER || value->traits & VARIES_INNER || vector_is_uniform(value)
                   ? current
                   : LEVEL_CHUNK;
    enum level level = LEVEL_SETUP;
    if (value->traits & (VARIES_OUTER | VARIES_CHUNK) ||
        (value->traits & HAS_LOAD && plan->cuts.count))
        level = LEVEL_CHUNK;
    if (level >= current)
        return current;
    const bool numbers_lanes = (value->op == OP_LOW ? value->args[0] : value)->op == OP_LANE &&
                               plan->options->policy != POLICY_PRIMO;
    const bool is_cheap =
        numbers_lanes || (vector_is_uniform(value) && !(value->traits & HAS_LOAD));
    const uint32_t registers = plan->options->assemble.target->machine.vpu.registers;
    return vectors->hoisted++ >= registers / 2 && is_cheap ? current : level;
}

static vreg broadcast(struct vectors *vectors, expr value, const vreg *result, bool through_host)
{
    struct operation operation = {"broadcast_gpr", value->bits, .result = result};
    expr whole = value->op == OP_LOW ? value->args[0] : value;
    const int64_t place = whole->op == OP_ENTRY ? whole->number - SLOT_VECTOR : -1;
    if (value->op == OP_CONSTANT) {
        operation.does = "broadcast_immediate";
        operation.integer = value->number;
    } else if (value->op == OP_LOAD && !through_host &&
               vector_has(vectors, "broadcast_memory", value->bits)) {
        operation.does = "broadcast_memory";
        operation.address = value->args[0];
    } else if (place >= 0 && place % SLOTS_PER_VECTOR == 0 &&
               vector_has(vectors, "broadcast_xmm", value->bits)) {
        operation.does = "broadcast_xmm";
        operation.host_register = (int)(place / SLOTS_PER_VECTOR);
    } else {
        operation.scalar = value;
    }
    return vector_emit(vectors, operation);
}

void vector_broadcast(struct vectors *vectors, expr value, vreg result)
{
    broadcast(vectors, value, &result, true);
}

static vreg scaled(struct vectors *vectors, expr term, uint64_t factor)
{
    if (factor == 1)
        return vector_of(vectors, term);
    const bool shifts = (factor & (factor - 1)) == 0 && vector_has(vectors, "shl", term->bits);
    const vreg a = vector_of(vectors, term);
    const vreg b =
        vector_of(vectors, expr_like(term, shifts ? __builtin_ctzll(factor) : (int64_t)factor));
    return binary(vectors, shifts ? "shl" : "mul", term->bits, a, b);
}

/* Restates the iteration as the chunk's first plus or minus the lane. */
static expr in_lanes(const struct vectors *vectors, expr sum)
{
    struct expr_pool *pool = sum->pool;
    expr iteration = expr_resize(expr_iteration(pool, 0), sum->bits);
    expr lane = expr_scale(expr_lane(pool), vectors->plan->descends ? -1 : 1);
    expr restated = expr_resize(expr_add(first_iteration(vectors), lane), sum->bits);
    for (size_t i = 0; sum->op == OP_SUM && i < sum->count; i++)
        if (sum->args[i] == iteration)
            return expr_add(sum, expr_scale(expr_sub(restated, iteration), sum->coefficients[i]));
    return sum == iteration ? restated : sum;
}

static vreg compute_sum(struct vectors *vectors, expr sum)
{
    expr varying = expr_terms_with(sum, VARIES_OUTER | NEEDS_VPU), uniform = expr_sub(sum, varying);
    bool started = !expr_is(uniform, 0);
    vreg total = started ? vector_of(vectors, uniform) : (vreg){0};
    for (int subtracts = 0; subtracts < 2; subtracts++)
        for (size_t i = 0; i < sum->count; i++) {
            const uint64_t coefficient = (uint64_t)sum->coefficients[i];
            if (vector_is_uniform(sum->args[i]) || (sum->coefficients[i] < 0) != subtracts)
                continue;
            if (subtracts && !started)
                total = vector_of(vectors, uniform);
            const vreg term = scaled(vectors, sum->args[i], subtracts ? -coefficient : coefficient);
            total = started || subtracts
                        ? binary(vectors, subtracts ? "sub" : "add", sum->bits, total, term)
                        : term;
            started = true;
        }
    return total;
}

static vreg compute_halves(struct vectors *vectors, expr value)
{
    expr source = value->args[0], thirty_two = expr_constant(value->pool, 64, 32);
    if (source->op == OP_LANE && value->op == OP_LOW)
        return perform(vectors, (struct operation){"index", 32});
    vreg result = vector_of(vectors, source);
    if (value->op == OP_HIGH)
        result = binary(vectors, "shr", 64, result, vector_of(vectors, thirty_two));
    result =
        perform(vectors, (struct operation){value->op == OP_PAIR ? "zext" : "trunc", 64, {result}});
    if (value->op != OP_PAIR || expr_is(value->args[1], 0))
        return result;
    const vreg high = vector_of(vectors, expr_scale(expr_zext(value->args[1]), INT64_C(1) << 32));
    return binary(vectors, "or", 64, result, high);
}

static bool is_one_instruction(expr value)
{
    return value->op >= OP_FADD || value->op == OP_SEXT ||
           (value->op >= OP_MUL && value->op <= OP_SAR && value->count == 2);
}

static vreg compute_plain(struct vectors *vectors, expr value)
{
    struct operation operation = {op_name(value->op), value->bits};
    for (size_t i = 0; i < value->count; i++) {
        operation.sources[i] = vector_of(vectors, value->args[i]);
        if (value->args[i]->bits > operation.bits)
            operation.bits = value->args[i]->bits;
    }
    return perform(vectors, operation);
}

/* A masked load gives zero in the lanes that it skips, and so does whatever it is a factor of. */
static bool is_zero_unless(expr value, expr condition)
{
    expr_list factors = {0};
    expr_list_add(&factors, value);
    for (size_t i = 0; i < factors.count; i++) {
        expr factor = factors.items[i];
        if (factor->op == OP_LOAD && factor->args[1] == condition)
            return condition->traits & VARIES_OUTER;
        const bool keeps_zero = factor->op == OP_MUL || factor->op == OP_AND ||
                                factor->op == OP_SEXT ||
                                (factor->op == OP_PAIR && expr_is(factor->args[1], 0));
        for (size_t j = 0; keeps_zero && j < factor->count; j++)
            expr_list_add(&factors, factor->args[j]);
    }
    return false;
}

static vreg compute_select(struct vectors *vectors, expr select)
{
    const struct plan *plan = vectors->plan;
    if (plan->options->policy != POLICY_PRIMO && !plan->lift->inners.count &&
        expr_is(select->args[2], 0) && is_zero_unless(select->args[1], select->args[0]))
        return vector_of(vectors, select->args[1]);
    const vreg mask = mask_of(vectors, select->args[0], select->bits);
    if (expr_is(select->args[1], -1) && expr_is(select->args[2], 0))
        return mask;
    const vreg yes = vector_of(vectors, select->args[1]);
    if (expr_is(select->args[2], 0))
        return binary(vectors, "and", select->bits, mask, yes);
    const vreg no = vector_of(vectors, select->args[2]);
    return perform(vectors, (struct operation){"select", select->bits, {mask, yes, no}});
}

static vreg compute(struct vectors *vectors, expr value)
{
    if (vector_is_uniform(value))
        return is_recording(vectors)
                   ? trace_add(vectors, (struct action){ACTION_BROADCAST, .value = value})
                   : broadcast(vectors, value, NULL, false);
    expr restated = in_lanes(vectors, value), sources[2];
    if (restated != value)
        return vector_of(vectors, restated);
    struct operation idiom = {find_idiom(vectors, value, sources), value->bits};
    for (size_t i = 0; idiom.does && i < COUNT_OF(sources) && sources[i]; i++)
        idiom.sources[i] = vector_of(vectors, sources[i]);
    if (idiom.does)
        return perform(vectors, idiom);
    if (is_one_instruction(value))
        return compute_plain(vectors, value);

    switch (value->op) {
    case OP_LANE:
        return perform(vectors, (struct operation){"index", 64});
    case OP_TILE:
        return vector_tile(vectors, value);
    case OP_LOAD: {
        struct prepared load = vector_prepare(vectors, value);
        return is_recording(vectors) ? trace_add(vectors, (struct action){ACTION_LOAD, load})
                                     : vector_access(vectors, &load);
    }
    case OP_SUM:
        return compute_sum(vectors, value);
    case OP_MUL: {
        vreg product = vector_of(vectors, value->args[0]);
        for (size_t i = 1; i < value->count; i++)
            product =
                binary(vectors, "mul", value->bits, product, vector_of(vectors, value->args[i]));
        return product;
    }
    case OP_PAIR:
    case OP_LOW:
    case OP_HIGH:
        return compute_halves(vectors, value);
    case OP_SELECT:
        return compute_select(vectors, value);
    default:
        lift_refuse(vectors->plan->lift, "it needs a value that no lane can compute");
        return vector_new(vectors);
    }
}

vreg vector_of(struct vectors *vectors, expr value)
{
    const struct held *held = find_held(vectors, value, value->bits);
    if (held || vectors->plan->lift->refusal)
        return held ? held->in : vector_new(vectors);
    const enum level previous = host_switch(vectors->host, level_for(vectors, value));
    const vreg result = compute(vectors, value);
    vector_hold(vectors, value, result);
    host_switch(vectors->host, previous);
    return result;
}

static vreg compare(struct vectors *vectors, expr test, bool negated, unsigned bits)
{
    static const char *const opposites[OP_COUNT] = {
        [OP_EQ] = "ne", [OP_LT] = "le", [OP_ULT] = "ule", [OP_FEQ] = "fne"};
    const unsigned own_bits = test->args[0]->bits;
    const vreg a = vector_of(vectors, test->args[0]), b = vector_of(vectors, test->args[1]);
    vreg mask = negated && opposites[test->op]
                    ? binary(vectors, opposites[test->op], own_bits, b, a)
                    : binary(vectors, op_name(test->op), own_bits, a, b);
    if (negated && !opposites[test->op])
        mask = perform(vectors, (struct operation){"not", own_bits, {mask}});
    if (own_bits == bits)
        return mask;
    return perform(vectors, (struct operation){bits == 64 ? "sext" : "trunc", 64, {mask}});
}

static vreg compute_mask(struct vectors *vectors, expr condition, unsigned bits)
{
    bool negated;
    if (vector_is_uniform(condition))
        return vector_of(vectors, expr_mask(condition, bits));
    const struct held *other = find_held(vectors, condition, bits == 64 ? 32 : 64);
    if (other && vectors->plan->options->policy != POLICY_PRIMO)
        return perform(vectors, (struct operation){bits == 64 ? "sext" : "trunc", 64, {other->in}});
    if (expr_comparison(condition, &negated))
        return compare(vectors, condition->args[0], negated, bits);

    expr test = expr_apply(condition->args[0]->op, condition->args[0]->args, 2);
    expr yes = condition->args[1], no = condition->args[2];
    if (yes->op != OP_CONSTANT && no->op != OP_CONSTANT) {
        struct operation select = {"select", bits, {mask_of(vectors, test, bits)}};
        select.sources[1] = mask_of(vectors, yes, bits);
        select.sources[2] = mask_of(vectors, no, bits);
        return perform(vectors, select);
    }
    expr settled = yes->op == OP_CONSTANT ? yes : no, rest = settled == yes ? no : yes;
    const bool is_union = expr_is(settled, -1);
    const vreg first = mask_of(vectors, (settled == yes) == is_union ? test : expr_not(test), bits);
    return binary(vectors, is_union ? "or" : "and", bits, first, mask_of(vectors, rest, bits));
}

vreg mask_of(struct vectors *vectors, expr condition, unsigned bits)
{
    const struct held *held = find_held(vectors, condition, bits);
    if (held || vectors->plan->lift->refusal)
        return held ? held->in : vector_new(vectors);
    const enum level previous = host_switch(vectors->host, level_for(vectors, condition));
    const vreg mask = compute_mask(vectors, condition, bits);
    VECTOR_PUSH(condition->pool->arena, &vectors->held,
                {condition, bits, mask, vectors->host->level});
    host_switch(vectors->host, previous);
    return mask;
}
