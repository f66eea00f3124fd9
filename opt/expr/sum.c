/* Integer sums and products as polynomials, modulo the width.

   A sum is a constant plus terms in order of id, each with a coefficient that is
   not zero. Products of indices are multiplied out, so (i + 1) * n - i * n is n.
   Products of data are not, since that would only make work for the VPUs. */

#include "opt/expr/expr.h"

enum { MAX_FACTORS = 4, MAX_EXPANDED_TERMS = 24 };

/* Any integer seen as a sum. It may point at the variable that holds the expression. */
struct terms {
    size_t count;
    const expr *args;
    const int64_t *coefficients;
    int64_t constant;
};

static struct terms terms_of(const expr *a)
{
    static const int64_t one = 1;
    if ((*a)->op == OP_SUM || (*a)->op == OP_CONSTANT)
        return (struct terms){(*a)->count, (*a)->args, (*a)->coefficients, (*a)->number};
    return (struct terms){1, a, &one, 0};
}

static expr from_terms(expr model, struct terms terms)
{
    if (terms.count == 0)
        return expr_like(model, terms.constant);
    if (terms.count == 1 && terms.coefficients[0] == 1 && terms.constant == 0)
        return terms.args[0];
    return expr_intern(model->pool, (struct expr){OP_SUM, model->bits, .number = terms.constant,
                                                  .count = terms.count, .args = terms.args,
                                                  .coefficients = terms.coefficients});
}

/* A + FACTOR * B, by merging their terms. */
static expr add_scaled(expr a, int64_t factor, expr b)
{
    const struct terms x = terms_of(&a), y = terms_of(&b);
    expr *args = ARENA_NEW(a->pool->arena, expr, x.count + y.count);
    int64_t *coefficients = ARENA_NEW(a->pool->arena, int64_t, x.count + y.count);
    size_t count = 0;
    for (size_t i = 0, j = 0; i < x.count || j < y.count;) {
        bool from_x = j == y.count || (i < x.count && x.args[i]->id <= y.args[j]->id);
        expr term = from_x ? x.args[i] : y.args[j];
        uint64_t coefficient = from_x ? (uint64_t)x.coefficients[i++] : 0;
        if (j < y.count && y.args[j] == term)
            coefficient += (uint64_t)factor * (uint64_t)y.coefficients[j++];
        args[count] = term;
        coefficients[count] = wrap_to_bits(coefficient, a->bits);
        count += coefficients[count] != 0;
    }
    uint64_t constant = (uint64_t)x.constant + (uint64_t)factor * (uint64_t)y.constant;
    return from_terms(a,
                      (struct terms){count, args, coefficients, wrap_to_bits(constant, a->bits)});
}

expr expr_add(expr a, expr b)
{
    return add_scaled(a, 1, b);
}

expr expr_sub(expr a, expr b)
{
    return add_scaled(a, -1, b);
}

expr expr_offset(expr a, int64_t number)
{
    if (number == 0)
        return a;
    struct terms terms = terms_of(&a);
    terms.constant = wrap_to_bits((uint64_t)terms.constant + (uint64_t)number, a->bits);
    return from_terms(a, terms);
}

expr expr_scale(expr a, int64_t factor)
{
    return factor == 1 ? a : add_scaled(expr_like(a, 0), factor, a);
}

static size_t factors_of(expr a, expr *factors, size_t count, bool flatten)
{
    bool is_product = flatten && a->op == OP_MUL;
    for (size_t i = 0; i < (is_product ? a->count : 1); i++) {
        expr factor = is_product ? a->args[i] : a;
        size_t place = count++;
        for (; place > 0 && factors[place - 1]->id > factor->id; place--)
            factors[place] = factors[place - 1];
        factors[place] = factor;
    }
    return count;
}

static expr product_of(expr a, expr b)
{
    expr factors[MAX_FACTORS];
    size_t total = (a->op == OP_MUL ? a->count : 1) + (b->op == OP_MUL ? b->count : 1);
    bool flatten = total <= MAX_FACTORS && !((a->traits | b->traits) & HAS_DATA);
    size_t count = factors_of(b, factors, factors_of(a, factors, 0, flatten), flatten);
    return expr_intern(a->pool, (struct expr){OP_MUL, a->bits, .count = count, .args = factors});
}

expr expr_mul(expr a, expr b)
{
    if (a->op == OP_CONSTANT)
        return expr_scale(b, a->number);
    if (b->op == OP_CONSTANT)
        return expr_scale(a, b->number);
    const struct terms x = terms_of(&a), y = terms_of(&b);
    if (((a->traits | b->traits) & HAS_DATA) || x.count * y.count > MAX_EXPANDED_TERMS)
        return product_of(a, b);

    expr result = add_scaled(expr_scale(b, x.constant), y.constant, expr_variable_part(a));
    for (size_t i = 0; i < x.count; i++)
        for (size_t j = 0; j < y.count; j++) {
            uint64_t coefficient = (uint64_t)x.coefficients[i] * (uint64_t)y.coefficients[j];
            result = add_scaled(result, (int64_t)coefficient, product_of(x.args[i], y.args[j]));
        }
    return result;
}

int64_t expr_constant_part(expr a)
{
    return terms_of(&a).constant;
}

expr expr_variable_part(expr a)
{
    struct terms terms = terms_of(&a);
    terms.constant = 0;
    return from_terms(a, terms);
}

expr expr_terms_with(expr a, unsigned traits)
{
    const struct terms terms = terms_of(&a);
    expr result = expr_like(a, 0);
    for (size_t i = 0; i < terms.count; i++)
        if (terms.args[i]->traits & traits)
            result = add_scaled(result, terms.coefficients[i], terms.args[i]);
    return result;
}

bool expr_distance(expr a, expr b, int64_t *distance)
{
    const struct terms x = terms_of(&a), y = terms_of(&b);
    if (x.count != y.count)
        return false;
    for (size_t i = 0; i < x.count; i++)
        if (x.args[i] != y.args[i] || x.coefficients[i] != y.coefficients[i])
            return false;
    *distance = wrap_to_bits((uint64_t)x.constant - (uint64_t)y.constant, a->bits);
    return true;
}

/* TERM / VARIABLE, if VARIABLE is one of its factors; else NULL. */
static expr cofactor(expr term, expr variable)
{
    if (term == variable)
        return expr_like(term, 1);
    if (term->op != OP_MUL)
        return NULL;
    expr rest = expr_like(term, 1);
    bool found = false;
    for (size_t i = 0; i < term->count; i++) {
        if (!found && term->args[i] == variable)
            found = true;
        else
            rest = expr_mul(rest, term->args[i]);
    }
    return found ? rest : NULL;
}

bool expr_linear(expr a, expr variable, expr *base, expr *slope)
{
    const struct terms terms = terms_of(&a);
    expr constant = expr_like(a, terms.constant), factor = expr_like(a, 0);
    expr resized = expr_resize(variable, a->bits);
    for (size_t i = 0; i < terms.count; i++) {
        expr rest = cofactor(terms.args[i], resized);
        if (expr_mentions(rest ? rest : terms.args[i], variable))
            return false;
        if (rest)
            factor = add_scaled(factor, terms.coefficients[i], rest);
        else
            constant = add_scaled(constant, terms.coefficients[i], terms.args[i]);
    }
    *base = constant;
    *slope = factor;
    return true;
}
