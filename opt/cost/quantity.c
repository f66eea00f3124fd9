/* Arithmetic on estimates, and their unknowns.

   A quantity is kept as one node, so that products are not multiplied out through it and
   a scenario can stand a number in its place. */

#include "opt/cost/estimate.h"

/* Factors below this keep a few bits of their fraction. */
enum { FINE_FACTOR = 8, FRACTION = 16 };

enum { MOST_ITERATIONS = 1 << 24 };

static int64_t rounded(double number)
{
    return number < 0x1p62 ? (int64_t)(number + 0.5) : INT64_MAX / 2;
}

expr amount(const struct estimator *estimator, double number)
{
    return expr_constant(estimator->lift->pool, 64, rounded(number));
}

expr divided(expr a, int64_t divisor)
{
    return expr_integer(OP_UDIV, a, expr_like(a, divisor));
}

expr divided_safely(expr a, expr divisor)
{
    return expr_integer(OP_UDIV, a, expr_integer(OP_UMAX, divisor, expr_like(divisor, 1)));
}

expr times(expr a, double factor)
{
    if (factor < FINE_FACTOR && (double)rounded(factor) != factor)
        return divided(expr_scale(a, rounded(factor * FRACTION)), FRACTION);
    return expr_scale(a, rounded(factor));
}

expr least_of(expr a, expr b)
{
    return expr_is(a, 0) ? a : expr_is(b, 0) ? b : expr_integer(OP_UMIN, a, b);
}

/* No quantity is negative, so a sum of them whose coefficients are not is not either. */
static bool is_never_negative(expr a)
{
    for (size_t i = 0; a->op == OP_SUM && i < a->count; i++)
        if (a->coefficients[i] < 0)
            return false;
    return expr_constant_part(a) >= 0;
}

expr most_of(expr a, expr b)
{
    if (is_never_negative(expr_sub(a, b)))
        return a;
    return is_never_negative(expr_sub(b, a)) ? b : expr_integer(OP_MAX, a, b);
}

expr new_quantity(struct estimator *estimator, expr value, enum quantity_kind kind)
{
    if (value->op == OP_SUM || value->op == OP_MUL || value->op == OP_CONSTANT)
        value = least_of(value, expr_like(value, INT32_MAX));
    if (value->op != OP_CONSTANT && !quantity_at(estimator, value))
        VECTOR_PUSH(estimator->lift->arena, &estimator->quantities, {value, kind});
    return value;
}

/* Might a test of something else make the input pass over a row, without these LOADS? */
static bool may_skip(const struct lift *lift, const expr_list *loads)
{
    VECTOR_EACH(assumption, &lift->assumptions)
        if (expr_varies(*assumption) && !(expr_mentions(*assumption, loads->items[0]) &&
                                          expr_mentions(*assumption, loads->items[1])))
            return true;
    return false;
}

/* If each row starts where the last one ended, as a sparse matrix's do, their mean length
   follows from the first start and the last end, which the input loads too. Else NULL. */
static expr mean_length(const struct estimator *estimator, expr length, const expr_list *loads)
{
    expr iteration = expr_iteration(length->pool, 0), rows = estimator->iterations;
    for (size_t i = 0; loads->count == 2 && !estimator->child && i < 2; i++) {
        expr start = loads->items[i], end = loads->items[!i];
        if (start->number || !expr_is(end->args[1], -1) ||
            expr_substitute(start, iteration, expr_offset(iteration, 1)) != end)
            continue;
        if (may_skip(estimator->lift, loads))
            return NULL;
        length =
            expr_substitute(length, end, expr_substitute(end, iteration, expr_offset(rows, -1)));
        return divided_safely(length, rows);
    }
    return NULL;
}

static expr find_risk(expr node, void *data)
{
    const bool divides = node->op >= OP_DIV && node->op <= OP_UREM;
    *(bool *)data |=
        (node->op == OP_LOAD && expr_varies(node)) || (divides && expr_varies(node->args[1]));
    return NULL;
}

/* The middle iteration gives a triangle's mean. But the guard may load and divide only as the
   first one does. NULL if the host cannot compute it even so. */
static expr typical(const struct estimator *estimator, expr value)
{
    expr iteration = expr_iteration(value->pool, 0);
    expr_list loads = {0}, unknowns = {0};
    if (estimator->child)
        value = in_parent(estimator->child, value);
    const struct shape *shape = estimator->shape;
    if (shape && shape->round)
        value = expr_substitute(value, shape->round, iteration);
    if (shape && shape->input->iterations->op != OP_CONSTANT)
        value = expr_substitute(value, shape->input->iterations, estimator->iterations);
    expr_collect(value, OP_LOAD, &loads);
    expr mean = value->bits == 64 ? mean_length(estimator, value, &loads) : NULL;
    value = mean ? mean : value;
    bool is_risky = false;
    expr_rewrite(value, find_risk, &is_risky);
    expr middle = divided(estimator->iterations, 2);
    value = expr_substitute(value, iteration, is_risky ? expr_like(middle, 0) : middle);
    expr_collect(value, OP_OPAQUE, &unknowns);
    return unknowns.count || value->traits & (VARIES_ANYHOW | NEEDS_VPU) ? NULL : value;
}

expr typical_count(struct estimator *estimator, expr trips)
{
    expr count = typical(estimator, expr_offset(trips, 1));
    if (!count)
        return amount(estimator, 1);
    expr_list products = {0};
    expr_collect(count, OP_MUL, &products);
    VECTOR_EACH(product, &products)
        if (estimator->iterations->op != OP_CONSTANT &&
            expr_mentions(*product, estimator->iterations))
            return new_quantity(estimator, count, COUNT_AREA);
    return new_quantity(estimator, count, COUNT_NEAR);
}

expr typical_step(struct estimator *estimator, expr step)
{
    step = typical(estimator, step);
    return step ? new_quantity(estimator, expr_abs(step), STEP_BYTES)
                : amount(estimator, LINE_BYTES);
}

/* The first iterations may change what a later one loads, so nothing that could then fault may
   depend on it: no second load, and no division. */
static expr find_hazard(expr node, void *data)
{
    const bool divides = node->op >= OP_DIV && node->op <= OP_UREM;
    if (node->op == OP_LOAD)
        *(bool *)data |= node->args[0]->traits & HAS_DATA || !expr_is(node->args[1], -1);
    else if (divides)
        *(bool *)data |= node->args[1]->op != OP_CONSTANT || node->args[1]->number <= 0;
    return NULL;
}

/* Three samples span half of a table, on average. */
expr sampled_table(struct estimator *estimator, const struct access *access)
{
    bool is_hazardous =
        !expr_is(access->condition, -1) || estimator->lift->outer.loop->children.count;
    expr_rewrite(access->address, find_hazard, &is_hazardous);
    expr last = expr_offset(estimator->iterations, -1), low = NULL, high = NULL;
    const expr samples[] = {expr_like(last, 0), divided(last, 2), last};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        expr address = expr_substitute(access->address, expr_iteration(last->pool, 0), samples[i]);
        if (is_hazardous || !typical(estimator, address))
            return NULL;
        low = i ? least_of(low, address) : address;
        high = i ? expr_integer(OP_UMAX, high, address) : address;
    }
    return new_quantity(estimator, expr_scale(expr_sub(high, low), 2), TABLE_BYTES);
}

struct trial {
    const struct estimator *estimator;
    const struct scenario *scenario; /* NULL to give the quantities names */
};

const struct quantity *quantity_at(const struct estimator *estimator, expr node)
{
    VECTOR_EACH(quantity, &estimator->quantities)
        if (quantity->value == node)
            return quantity;
    return NULL;
}

static expr stand_in(expr node, void *data)
{
    const struct trial *trial = data;
    const struct quantity *quantity = quantity_at(trial->estimator, node);
    if (!quantity)
        return NULL;
    if (trial->scenario && quantity->kind == TABLE_BYTES)
        return expr_like(node, LARGE_TABLE_BYTES);
    if (trial->scenario) {
        const int64_t *values = trial->scenario->values;
        return expr_like(node, quantity->kind == COUNT_AREA ? values[COUNT_OWN] * values[COUNT_NEAR]
                                                            : values[quantity->kind]);
    }
    struct arena *arena = node->pool->arena;
    struct survey_symbol *name = ARENA_NEW(arena, struct survey_symbol, 1);
    name->name = arena_printf(arena, "%s%d",
                              quantity->kind == STEP_BYTES    ? "step"
                              : quantity->kind == TABLE_BYTES ? "table"
                                                              : "n",
                              (int)(quantity - trial->estimator->quantities.items));
    return expr_symbol(node->pool, name);
}

int64_t value_in(const struct estimator *estimator, expr estimate, struct scenario scenario)
{
    return expr_rewrite(estimate, stand_in, &(struct trial){estimator, &scenario})->number;
}

int64_t break_even(count_test *passes, const void *context, expr condition, bool is_sure)
{
    int64_t high = 0;
    for (int64_t count = 1; count <= MOST_ITERATIONS && (is_sure || !high); count *= 2)
        high = !passes(context, condition, count) ? 0 : high ? high : count;
    for (int64_t low = high / 2; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        *(passes(context, condition, middle) ? &high : &low) = middle;
    }
    return high;
}

expr noted(const struct estimator *estimator, const char *name, expr term)
{
    if (!estimator->dump)
        return term;
    const bool is_definition = quantity_at(estimator, term) != NULL;
    text_printf(estimator->dump, "  %s: ", name);
    expr_print(estimator->dump, expr_rewrite(term, stand_in, &(struct trial){estimator}));
    if (is_definition) {
        text_puts(estimator->dump, " = ");
        expr_print(estimator->dump, term);
    }
    text_puts(estimator->dump, "\n");
    return term;
}
