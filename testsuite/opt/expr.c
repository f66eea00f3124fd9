/* Simplification must never change a value. Random expressions are built over
   unknowns, beside their values in C; giving the unknowns their values afterwards
   must fold each expression to the same number. */

#include "opt/expr/expr.h"
#include "testsuite/unit.h"

enum { UNKNOWNS = 4, STEPS = 60, SEEDS = 1000 };

struct known {
    expr form;
    uint64_t value; /* zero-extended */
};

static struct arena arena;
static struct expr_pool pool;
static uint64_t seed;
static struct known made[UNKNOWNS + STEPS];
static size_t made_count;

static uint64_t random_below(uint64_t limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed >> 33) % limit;
}

static uint64_t edgy_number(void)
{
    const uint64_t near = random_below(5) - 2,
                   shift = random_below(2) ? random_below(64) : random_below(3) * 31;
    const uint64_t choices[] = {near, (UINT64_C(1) << shift) + near, UINT64_C(1) << 32, 31, 32, 255,
                                seed};
    return choices[random_below(COUNT_OF(choices))];
}

static struct known known_of(expr form, uint64_t value)
{
    return (struct known){form,
                          form->bits == 64 ? value : value & ((UINT64_C(1) << form->bits) - 1)};
}

static struct known pick(unsigned bits)
{
    if (random_below(4) == 0) {
        const uint64_t number = edgy_number();
        return known_of(expr_constant(&pool, bits, (int64_t)number), number);
    }
    const struct known any = made[made_count - 1 - random_below(random_below(made_count) + 1)];
    return known_of(expr_resize(any.form, bits), any.value);
}

static int64_t signed_of(struct known a)
{
    return wrap_to_bits(a.value, a.form->bits);
}

static struct known condition(unsigned bits, int depth)
{
    const struct known a = pick(bits), b = pick(bits);
    const uint64_t kind = random_below(depth ? 6 : 3);
    if (kind == 0)
        return known_of(expr_compare(OP_EQ, a.form, b.form), a.value == b.value);
    if (kind == 1)
        return known_of(expr_compare(OP_LT, a.form, b.form), signed_of(a) < signed_of(b));
    if (kind == 2)
        return known_of(expr_at_most(OP_ULT, a.form, b.form), a.value <= b.value);
    const struct known p = condition(bits, depth - 1), q = condition(bits, depth - 1);
    if (kind == 3)
        return known_of(expr_not(p.form), !p.value);
    return kind == 4 ? known_of(expr_and(p.form, q.form), p.value & q.value)
                     : known_of(expr_or(p.form, q.form), p.value | q.value);
}

static struct known random_step(void)
{
    const unsigned bits = random_below(2) ? 32 : 64;
    const struct known a = pick(bits), b = pick(bits), p = condition(bits, 2), low = pick(32),
                       high = pick(32);
    const uint64_t x = a.value, y = b.value, divisor = y | 1;
    expr f = a.form, g = b.form, odd = expr_integer(OP_OR, g, expr_like(g, 1));
    expr less = expr_compare(OP_LT, f, g);
    const struct known choices[] = {
        {expr_add(f, g), x + y},
        {expr_sub(f, g), x - y},
        {expr_mul(f, g), x * y},
        {expr_integer(OP_AND, f, g), x & y},
        {expr_integer(OP_OR, f, g), x | y},
        {expr_integer(OP_XOR, f, g), x ^ y},
        {expr_integer(OP_SHL, f, g), y < bits ? x << y : 0},
        {expr_integer(OP_SHR, f, g), y < bits ? x >> y : 0},
        {expr_integer(OP_SAR, f, g), (uint64_t)(signed_of(a) >> (y < bits ? y : 63))},
        {expr_integer(OP_UMIN, f, g), x < y ? x : y},
        {expr_integer(OP_UDIV, f, odd), x / divisor},
        {expr_integer(OP_UREM, f, odd), x % divisor},
        {expr_select(less, g, f), signed_of(a) < signed_of(b) ? y : x},
        {expr_select(p.form, f, g), p.value ? x : y},
        {expr_mask(p.form, bits), -p.value},
        {expr_half(expr_zext(f), 1), x >> 32},
        {expr_sext(low.form), (uint64_t)signed_of(low)},
        {expr_pair(low.form, high.form), high.value << 32 | low.value},
        {expr_pair(expr_resize(f, 32), expr_half(expr_zext(f), 1)), x}};
    const struct known chosen = choices[random_below(COUNT_OF(choices))];
    return known_of(chosen.form, chosen.value);
}

static expr give_values(expr node, void *data)
{
    (void)data;
    return node->op == OP_ENTRY ? expr_like(node, (int64_t)made[node->number].value) : NULL;
}

static void start(void)
{
    expr_pool_init(&pool, &arena);
}

static void finish(void)
{
    arena_free(&arena);
}

START_TEST(simplifying_keeps_values)
{
    for (uint64_t run = 0; run < SEEDS; run++) {
        seed = run;
        for (made_count = 0; made_count < UNKNOWNS; made_count++)
            made[made_count] =
                known_of(expr_leaf(&pool, OP_ENTRY, 64, (int64_t)made_count, 0), edgy_number());
        for (; made_count < COUNT_OF(made) && !pool.exhausted; made_count++) {
            const struct known next = made[made_count] = random_step();
            if (!pool.exhausted &&
                !expr_is(expr_rewrite(next.form, give_values, NULL), signed_of(next)))
                ck_abort_msg("seed %d, step %zu", (int)run, made_count);
        }
        finish();
        start();
    }
}
END_TEST

START_TEST(polynomials_are_canonical)
{
    expr i = expr_iteration(&pool, 0), n = expr_leaf(&pool, OP_ENTRY, 64, 0, 0), base, slope;
    ck_assert(expr_sub(expr_mul(expr_offset(i, 1), n), expr_mul(n, i)) == n);
    ck_assert(expr_linear(expr_mul(expr_offset(i, 2), expr_scale(n, 8)), i, &base, &slope));
    ck_assert(base == expr_scale(n, 16) && slope == expr_scale(n, 8));
    ck_assert(!expr_linear(expr_mul(i, i), i, &base, &slope));
}
END_TEST

START_TEST(conditions_are_canonical)
{
    expr a = expr_leaf(&pool, OP_ENTRY, 64, 0, 0), b = expr_leaf(&pool, OP_ENTRY, 64, 1, 0);
    expr p = expr_compare(OP_LT, a, b), q = expr_compare(OP_FLT, a, b);
    ck_assert(expr_or(expr_and(p, q), expr_and(expr_not(q), p)) == p);
    ck_assert(expr_select(expr_not(p), b, a) == expr_integer(OP_MIN, b, a));
    ck_assert(expr_implies(expr_and(p, q), q) && !expr_implies(q, p));
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("expressions");
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, start, finish);
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, simplifying_keeps_values);
    tcase_add_test(tests, polynomials_are_canonical);
    tcase_add_test(tests, conditions_are_canonical);
    suite_add_tcase(suite, tests);
    return suite;
}
