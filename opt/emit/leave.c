/* Leaving the vector loop: each carried variable gets the value that the input
   would have given it by now. The new values are made from the old ones, so
   nothing is overwritten while another may still need it. */

#include "opt/emit/vector.h"

struct update {
    unsigned slot, offset;
    expr value, address; /* only a cell has an address */
};

typedef VECTOR(struct update) update_list;

static expr value_of(struct host *host, const struct plan *plan, const struct carry *carry,
                     expr iterations, const struct operand *results)
{
    struct expr_pool *pool = host->lift->pool;
    if (carry->kind == CARRY_FORMULA)
        return expr_substitute(carry->value, expr_iteration(pool, 0), iterations);
    VECTOR_EACH(other, &plan->carries)
        if (carry->kind == CARRY_COPY && other->variable == carry->original)
            return value_of(host, plan, other, iterations, results);
    expr result = expr_variable(pool, carry->variable->phi->bits, 0);
    host_bind(host, result, results[carry - plan->carries.items]);
    return result;
}

/* A general or mask register is written whole. A half that nothing wants becomes zero. */
static void add_update(struct lift *lift, update_list *updates, const struct variable *variable,
                       expr value)
{
    struct update update = {variable->slot, 4 * variable->half, value};
    if (variable->slot >= SLOT_CELL)
        update.address =
            expr_offset(lift->cells[variable->slot - SLOT_CELL].address, update.offset);
    if (variable->slot < SLOT_VECTOR && value->bits == 32) {
        expr zero = expr_like(value, 0);
        VECTOR_EACH(other, updates)
            if (other->slot == update.slot) {
                other->value = variable->half ? expr_pair(expr_half(other->value, 0), value)
                                              : expr_pair(value, expr_half(other->value, 1));
                return;
            }
        update.value = variable->half ? expr_pair(zero, value) : expr_pair(value, zero);
    }
    VECTOR_PUSH(lift->arena, updates, update);
}

static expr set_aside(struct host *host, expr value)
{
    const struct operand place = host_reserve(host, 8);
    expr copy = expr_variable(value->pool, value->bits, 0);
    host_assign(host, place, value);
    host_bind(host, copy, place);
    return copy;
}

static bool is_needed_later(struct lift *lift, const update_list *updates,
                            const struct update *update)
{
    for (const struct update *later = update + 1; later < updates->items + updates->count; later++)
        if (later->slot < SLOT_MASK && expr_mentions(later->value, entry_value(lift, update->slot)))
            return true;
    return false;
}

static void update_gpr(struct host *host, const struct update *update)
{
    const unsigned gpr = update->slot - SLOT_GPR;
    const bool is_borrowed = host->borrowed >> gpr & 1;
    host_assign(host, is_borrowed ? host->homes[gpr] : gpr_operand(gpr, 8), update->value);
    if (is_borrowed)
        host->actual.written |= 1U << gpr;
}

static void update_vector(struct host *host, const update_list *updates, unsigned vector)
{
    const unsigned first = SLOT_VECTOR + vector * SLOTS_PER_VECTOR;
    unsigned slots = 0;
    VECTOR_EACH(update, updates)
        if (update->slot >= first + slots && update->slot < first + SLOTS_PER_VECTOR)
            slots = update->slot - first + 1;
    if (slots == 0)
        return;
    const struct operand copy = host_reserve(host, 8 * SLOTS_PER_VECTOR);
    host_move_vector(host, vector, slots, copy, true);
    VECTOR_EACH(update, updates)
        if (update->slot >= first && update->slot < first + slots)
            host_assign(host, displaced(copy, 8 * (update->slot - first) + update->offset),
                        update->value);
    host_move_vector(host, vector, slots, copy, false);
}

static void update_elsewhere(struct host *host, const struct update *update)
{
    const struct operand rax = gpr_operand(X86_RAX, update->value->bits / 8);
    if (update->address) {
        host_assign(host, gpr_operand(X86_RDX, 8), update->address);
        host_compute(host, update->value);
        host_emit(host, "mov", (struct operand){OPERAND_MEMORY, rax.bytes, 0, X86_RDX}, rax);
    } else if (update->slot >= SLOT_MASK && update->slot < SLOT_FLAG) {
        host_compute(host, update->value);
        host_emit(host, "kmovq",
                  (struct operand){OPERAND_NAMED, .name = slot_name(host->lift, update->slot)},
                  rax);
    }
}

void emit_carries(struct host *host, const struct plan *plan, expr iterations,
                  const struct operand *results, const struct block *going_to)
{
    struct lift *lift = host->lift;
    update_list updates = {0};
    VECTOR_EACH(carry, &plan->carries) {
        const struct variable *variable = carry->variable;
        const bool is_unchanged =
            variable->closed == variable->initial && variable->slot >= SLOT_VECTOR;
        const bool is_done = is_pim_slot(variable->slot) || is_seldom_stored(lift, variable);
        if (!is_done && !is_unchanged && is_live_at(going_to, variable))
            add_update(lift, &updates, variable, value_of(host, plan, carry, iterations, results));
    }

    VECTOR_EACH(update, &updates) {
        if (update->address)
            update->address = set_aside(host, update->address);
        if ((update->slot >= SLOT_MASK && update->value->op != OP_VARIABLE) ||
            (update->slot < SLOT_MASK && is_needed_later(lift, &updates, update)))
            update->value = set_aside(host, update->value);
    }
    for (int last = 0; last < 2; last++)
        VECTOR_EACH(update, &updates)
            if (update->slot < SLOT_MASK && (update->value->op == OP_VARIABLE) == last &&
                update->value != entry_value(lift, update->slot))
                update_gpr(host, update);
    for (unsigned vector = 0; vector < X86_VECTORS; vector++)
        update_vector(host, &updates, vector);
    VECTOR_EACH(update, &updates)
        update_elsewhere(host, update);
}
