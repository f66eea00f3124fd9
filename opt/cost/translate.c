/* Between the lift's expressions and the values. One way, each register or stack slot becomes what
   it holds as the loop is entered. The other way, a value must be found again among those, since
   the guard can read nothing else: a multiple of one of them, or of the distance between two. */

#include "opt/cost/values.h"

/* NULL for what is only arithmetic. */
static expr in_these_terms(const struct values *values, expr node)
{
    if (node->op == OP_ENTRY && node->number < SLOT_MASK)
        return values->at_guard.values[node->number - SLOT_GPR];
    if (node->op == OP_SEXT || node->op == OP_LOW ||
        (node->op == OP_PAIR && expr_is(node->args[1], 0)))
        return values_of(values, node->args[0]);
    /* A count's formula selects the sign of the distance to go. */
    if (node->op == OP_SELECT)
        return expr_abs(values_of(values, node->args[2]));
    if (node->op != OP_LOAD)
        return NULL;
    expr address = node->args[0], base = expr_variable_part(address);
    const unsigned place =
        base->op == OP_ENTRY ? slot_place(values, (struct stack_slot){(unsigned)base->number,
                                                                      expr_constant_part(address)})
                             : MAX_PLACES;
    return place == MAX_PLACES ? loaded_from(values_of(values, address))
                               : values->at_guard.values[place];
}

static expr translated(const struct values *values, expr lifted)
{
    expr known = in_these_terms(values, lifted);
    if (known)
        return known;
    const bool is_sum = lifted->op == OP_SUM || lifted->op == OP_CONSTANT;
    if (!is_sum && (lifted->op < OP_MUL || lifted->op > OP_SAR))
        return lifted->bits == 64 ? lifted : expr_zext(lifted);
    /* The count of a loop that is not entered may be below zero, and is to stay so. */
    const enum op op = lifted->op == OP_SHR ? OP_SAR : lifted->op == OP_UMIN ? OP_MIN : lifted->op;
    expr result = is_sum ? expr_constant(lifted->pool, 64, lifted->number)
                         : values_of(values, lifted->args[0]);
    for (size_t i = !is_sum; i < lifted->count; i++) {
        expr part = values_of(values, lifted->args[i]);
        result = is_sum ? expr_add(result, expr_scale(part, lifted->coefficients[i]))
                 : lifted->op == OP_MUL ? expr_mul(result, part)
                                        : expr_integer(op, result, part);
    }
    return result;
}

expr values_of(const struct values *values, expr lifted)
{
    expr value = map_get(values->translations, &lifted->id, sizeof lifted->id);
    if (!value) {
        value = translated(values, lifted);
        *map_slot(values->translations, &lifted->id, sizeof lifted->id) = (void *)value;
    }
    return value;
}

/* NULL if the guard cannot read the place, or would not find there what it did at first. */
static expr read_at_guard(const struct values *values, unsigned place)
{
    struct lift *lift = values->lift;
    const struct loop *loop = lift->outer.loop;
    if (place == PLACE_COMPARED ||
        (lift->retries && values_next(values, loop, place) != values->at_guard.values[place]))
        return NULL;
    if (place < PLACE_COMPARED)
        return loop->header->live_in.gprs >> place & 1
                   ? expr_half(entry_value(lift, SLOT_GPR + place), 0)
                   : NULL;
    const struct stack_slot slot = values->slots.items[place - PLACE_SLOT];
    /* Only rsp is sure to point into the stack. */
    if (slot.base != X86_RSP)
        return NULL;
    return expr_load(32, expr_offset(entry_value(lift, SLOT_GPR + slot.base), slot.offset),
                     expr_truth(lift->pool, true), 0);
}

static int64_t first_coefficient(expr value)
{
    return value->op == OP_SUM ? value->coefficients[0] : 1;
}

/* VALUE, if but for a constant it is a multiple or an even part of HELD, which READ gives. */
static expr in_proportion(expr value, expr held, expr read)
{
    expr wanted = expr_variable_part(value), had = expr_variable_part(held);
    const int64_t times = first_coefficient(wanted), per = first_coefficient(had);
    if (had->op == OP_CONSTANT || per != (int32_t)per || times != (int32_t)times ||
        expr_scale(wanted, per) != expr_scale(had, times))
        return NULL;
    read = expr_offset(read, -expr_constant_part(held));
    if (times % per == 0)
        read = expr_scale(read, times / per);
    else
        read = expr_scale(expr_integer(OP_DIV, read, expr_like(read, per)), times);
    return expr_offset(read, expr_constant_part(value));
}

static expr from_places(const struct values *values, expr value)
{
    const expr *held = values->at_guard.values;
    expr found = NULL;
    for (unsigned a = 0; a < place_count(values) && !found; a++)
        if (read_at_guard(values, a))
            found = in_proportion(value, held[a], read_at_guard(values, a));
    /* A length is often left only as the two ends of an array. */
    for (unsigned a = 0; a < place_count(values) && !found; a++)
        for (unsigned b = 0; held[a]->op == OP_SUM && b < place_count(values) && !found; b++)
            if (a != b && expr_mentions(held[a], expr_variable_part(held[b])) &&
                read_at_guard(values, a) && read_at_guard(values, b))
                found = in_proportion(value, expr_sub(held[a], held[b]),
                                      expr_sub(read_at_guard(values, a), read_at_guard(values, b)));
    return found;
}

expr values_for_guard(const struct values *values, expr value)
{
    expr found = value->op == OP_CONSTANT ? expr_half(value, 0) : from_places(values, value);
    if (found || (value->op != OP_SUM && value->op != OP_MUL))
        return found;
    found = expr_constant(value->pool, 32, value->op == OP_SUM ? value->number : 1);
    for (size_t i = 0; i < value->count; i++) {
        expr part = values_for_guard(values, value->args[i]);
        if (!part)
            return NULL;
        found = value->op == OP_SUM ? expr_add(found, expr_scale(part, value->coefficients[i]))
                                    : expr_mul(found, part);
    }
    return found;
}
