/* The pool of expressions: interning, leaves, and the operators that have no algebra. */

#include "opt/expr/expr.h"

#include <string.h>

enum { KEY_ARGUMENTS = 64, KEY_HEAD = 3 };

void expr_pool_init(struct expr_pool *pool, struct arena *arena)
{
    *pool = (struct expr_pool){.arena = arena, .nodes.arena = arena, .decisions.arena = arena};
}

const char *op_name(enum op op)
{
#define OPERATOR_NAME(id, name) name,
    static const char *const names[] = {OPERATORS(OPERATOR_NAME)};
    return names[op];
}

bool op_is_float(enum op op)
{
    return op >= OP_FEQ;
}

int64_t wrap_to_bits(uint64_t number, unsigned bits)
{
    return (int64_t)(number << (64 - bits)) >> (64 - bits);
}

static const void *copy_of(struct arena *arena, const void *items, size_t count, size_t size)
{
    return items && count ? memcpy(arena_alloc(arena, count, size), items, count * size) : NULL;
}

expr expr_intern(struct expr_pool *pool, struct expr shape)
{
    uint64_t small_key[KEY_HEAD + 2 * KEY_ARGUMENTS];
    uint64_t *key = shape.count <= KEY_ARGUMENTS
                        ? small_key
                        : ARENA_NEW(pool->arena, uint64_t, KEY_HEAD + 2 * shape.count);
    size_t length = 0;
    key[length++] = (uint64_t)shape.op << 8 | shape.bits;
    key[length++] = (uint64_t)shape.number;
    key[length++] = (uintptr_t)shape.symbol;
    for (size_t i = 0; i < shape.count; i++) {
        key[length++] = shape.args[i]->id;
        if (shape.coefficients)
            key[length++] = (uint64_t)shape.coefficients[i];
        shape.traits |= shape.args[i]->traits;
    }

    void **slot = map_slot(&pool->nodes, key, length * sizeof *key);
    if (*slot)
        return *slot;
    if (shape.op == OP_FINAL)
        shape.traits &= ~(unsigned)VARIES_INNER;
    shape.args = copy_of(pool->arena, shape.args, shape.count, sizeof(expr));
    shape.coefficients = copy_of(pool->arena, shape.coefficients, shape.count, sizeof(int64_t));
    shape.pool = pool;
    shape.id = pool->count++;
    shape.notes = ARENA_NEW(pool->arena, struct expr_notes, 1);
    struct expr *node = ARENA_NEW(pool->arena, struct expr, 1);
    *node = shape;
    *slot = node;
    return node;
}

expr expr_leaf(struct expr_pool *pool, enum op op, unsigned bits, int64_t number, unsigned traits)
{
    return expr_intern(pool, (struct expr){op, bits, traits, number});
}

expr expr_constant(struct expr_pool *pool, unsigned bits, int64_t number)
{
    return expr_leaf(pool, OP_CONSTANT, bits, wrap_to_bits((uint64_t)number, bits), 0);
}

expr expr_like(expr model, int64_t number)
{
    return expr_constant(model->pool, model->bits, number);
}

expr expr_sign_bit(expr model)
{
    return expr_like(model, (int64_t)(UINT64_C(1) << (model->bits - 1)));
}

expr expr_symbol(struct expr_pool *pool, const struct survey_symbol *symbol)
{
    return expr_intern(pool, (struct expr){OP_SYMBOL, 64, .symbol = symbol});
}

expr expr_iteration(struct expr_pool *pool, unsigned segment)
{
    return expr_leaf(pool, OP_ITERATION, 64, segment, segment ? VARIES_INNER : VARIES_OUTER);
}

expr expr_lane(struct expr_pool *pool)
{
    return expr_leaf(pool, OP_LANE, 64, 0, VARIES_LANE | NEEDS_VPU);
}

expr expr_opaque(struct expr_pool *pool, unsigned bits)
{
    expr unknown = expr_leaf(pool, OP_OPAQUE, bits == 1 ? 32 : bits, pool->unique_count++,
                             VARIES_OUTER | HAS_DATA | NEEDS_VPU);
    return bits == 1 ? expr_compare(OP_EQ, unknown, expr_like(unknown, 0)) : unknown;
}

expr expr_variable(struct expr_pool *pool, unsigned bits, unsigned traits)
{
    return expr_leaf(pool, OP_VARIABLE, bits, pool->unique_count++, traits);
}

expr expr_load(unsigned bits, expr address, expr condition, unsigned segment)
{
    if (expr_is(condition, 0))
        return expr_constant(address->pool, bits, 0);
    unsigned traits = HAS_LOAD | address->traits | condition->traits;
    if (!expr_is(condition, -1))
        traits |= NEEDS_VPU | VARIES_OUTER; /* only a VPU can load under a mask */
    if (traits & VARIES_ANYHOW)
        traits |= HAS_DATA;
    else
        segment = 0; /* the guard shows that no store of the loop changes it */
    return expr_intern(address->pool, (struct expr){OP_LOAD, bits, traits, segment, .count = 2,
                                                    .args = (expr[]){address, condition}});
}

expr expr_store(expr address, expr condition, expr value)
{
    return expr_intern(address->pool, (struct expr){OP_STORE, value->bits, .count = 3,
                                                    .args = (expr[]){address, condition, value}});
}

expr expr_final(expr value, unsigned segment)
{
    if (!(value->traits & VARIES_INNER))
        return value;
    if (value->op == OP_PAIR)
        return expr_pair(expr_final(value->args[0], segment), expr_final(value->args[1], segment));
    return expr_intern(value->pool,
                       (struct expr){OP_FINAL, value->bits, VARIES_OUTER | HAS_DATA | NEEDS_VPU,
                                     segment, .count = 1, .args = &value});
}

/* Floating point is never simplified: even x + 0 changes a negative zero. */
static expr apply_float(enum op op, const expr *args, size_t count)
{
    unsigned bits = args[0]->bits;
    if (op >= OP_FEXT)
        bits = op >= OP_FTRUNC ? 32 : 64;

    expr ordered[3] = {args[0], count > 1 ? args[1] : NULL, count > 2 ? args[2] : NULL};
    bool commutes = op == OP_FADD || op == OP_FMUL || (op >= OP_FMADD && op <= OP_FNMSUB);
    if (commutes && count > 1 && args[0]->id > args[1]->id) {
        ordered[0] = args[1];
        ordered[1] = args[0];
    }
    return expr_intern(args[0]->pool,
                       (struct expr){op, bits, NEEDS_VPU, .count = count, .args = ordered});
}

expr expr_apply(enum op op, const expr *args, size_t count)
{
    switch (op) {
    case OP_MUL: {
        expr product = args[0];
        for (size_t i = 1; i < count; i++)
            product = expr_mul(product, args[i]);
        return product;
    }
    case OP_LOW:
    case OP_HIGH:
        return expr_half(args[0], op == OP_HIGH);
    case OP_SEXT:
        return expr_sext(args[0]);
    case OP_BITS:
        return expr_intern(args[0]->pool,
                           (struct expr){op, 64, NEEDS_VPU, .count = count, .args = args});
    default:
        break;
    }
    if (count == 3 && (op == OP_SELECT || op == OP_DECISION))
        return expr_select(args[0], args[1], args[2]);
    if (count != 2 || op >= OP_FADD)
        return apply_float(op, args, count);
    if (op == OP_PAIR)
        return expr_pair(args[0], args[1]);
    if (op == OP_SUM)
        return expr_add(args[0], args[1]);
    return op >= OP_EQ ? expr_compare(op, args[0], args[1]) : expr_integer(op, args[0], args[1]);
}

expr expr_unary(enum op op, expr a)
{
    return expr_apply(op, &a, 1);
}

expr expr_binary(enum op op, expr a, expr b)
{
    return expr_apply(op, (expr[]){a, b}, 2);
}
