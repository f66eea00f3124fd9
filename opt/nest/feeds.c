/* Sharing the registers out among a row's loads.

   A VPU starts its instructions in order, so the only loads that overlap are those issued
   before the first is used. Each needs a register. A span therefore has as many chunks as
   there is room for, beside what the arithmetic and the gaps need. */

#include "opt/nest/rows.h"

/* More would only add instructions that most rows leave with no lanes. */
enum { MOST_CHUNKS = 4 };

static bool mentions_any(expr value, const definition_list *definitions)
{
    VECTOR_EACH(definition, definitions)
        if (expr_mentions(value, definition->name))
            return true;
    return false;
}

bool needs_total(const struct rows *rows, expr value)
{
    for (size_t i = 0; i < rows->count; i++)
        VECTOR_EACH(total, &rows->rows[i].totals)
            if (expr_mentions(value, *total))
                return true;
    return false;
}

bool is_used_from(const struct rows *rows, size_t first, expr name)
{
    for (size_t i = first; i <= rows->count; i++) {
        VECTOR_EACH(store, &rows->gaps[i].stores)
            if (expr_mentions(*store, name))
                return true;
        if (i < rows->count)
            VECTOR_EACH(constant, &rows->rows[i].constants)
                if (expr_mentions(constant->value, name))
                    return true;
    }
    return false;
}

static expr name_constant(expr node, void *data)
{
    struct row *row = data;
    if (!(node->traits & NEEDS_VPU))
        return node;
    if (node->bits == 1 || node->op == OP_STORE || expr_varies(node) ||
        mentions_any(node, &row->scalars))
        return NULL;
    VECTOR_EACH(constant, &row->constants)
        if (constant->value == node)
            return constant->name;
    expr name = expr_variable(node->pool, node->bits, NEEDS_VPU);
    VECTOR_PUSH(node->pool->arena, &row->constants, {name, node});
    return name;
}

static void name_constants(struct row *row)
{
    VECTOR_EACH(store, &row->part->stores)
        store->store = expr_rewrite(store->store, name_constant, row);
    VECTOR_EACH(accumulator, &row->part->accumulators)
        accumulator->term = expr_rewrite(accumulator->term, name_constant, row);
}

/* Compilers reach a fixed row from a moving one, by an offset that moves the other way.
   That the two cancel shows only at run time, so a difference is worth a try. */
static bool may_stand_still(expr address, expr round)
{
    expr base, slope;
    if (!expr_linear(address, round, &base, &slope))
        return false;
    bool rises = false, falls = false;
    for (size_t i = 0; slope->op == OP_SUM && i < slope->count; i++)
        *(slope->coefficients[i] > 0 ? &rises : &falls) = true;
    return expr_is(slope, 0) || (rises && falls);
}

static bool can_keep(const struct row *row, const struct feed *feed, expr round)
{
    VECTOR_EACH(stored, &row->stored)
        if (stored->low == feed->bytes.low)
            return false;
    return row->part->options->reuses && may_stand_still(feed->load->args[0], round) &&
           !expr_mentions(row->length, round);
}

static void find_feeds(struct row *row, expr round, bool is_only_row)
{
    const struct plan *part = row->part;
    struct arena *arena = part->lift->arena;
    expr steps = expr_offset(expr_scale(part->iterations, part->unroll), -1);
    expr_list accesses = {0};
    plan_accesses(part, &accesses);
    VECTOR_EACH(item, &accesses) {
        expr access = *item;
        struct affine affine;
        if (!affine_address(part->lift, access->args[0], 0, &affine))
            continue;
        const struct interval bytes = interval_sweep(
            (struct interval){affine.base, expr_offset(affine.base, access->bits / 8)},
            affine.stride, steps);
        if (access->op == OP_STORE)
            VECTOR_PUSH(arena, &row->stored, bytes);
        else if (expr_varies(access) && expr_is(access->args[1], -1))
            VECTOR_PUSH(arena, &row->feeds, {access, bytes});
    }
    VECTOR_EACH(feed, &row->feeds)
        feed->is_kept = is_only_row && can_keep(row, feed, round);
}

/* A chunk's arithmetic, run without instructions to count the registers that it needs. */
struct rehearsal {
    const struct row *row;
    expr_list uses, computed; /* USES has a value once for each time that it is yet to be read */
    int live, most;
};

static size_t first_source(expr value)
{
    if (value->op == OP_LOAD || value->op == OP_STORE)
        return 1;
    return value->traits & (VARIES_OUTER | NEEDS_VPU) ? 0 : value->count;
}

static void list_uses(expr_list *uses, expr value)
{
    const bool is_new = !expr_list_has(uses, value);
    VECTOR_PUSH(value->pool->arena, uses, value);
    for (size_t i = first_source(value); is_new && i < value->count; i++)
        list_uses(uses, value->args[i]);
}

static const struct feed *feed_for(const struct row *row, expr value)
{
    VECTOR_EACH(feed, &row->feeds)
        if (feed->load == value)
            return feed;
    return NULL;
}

static bool takes_no_register(expr value)
{
    return (value->op == OP_VARIABLE && value->traits & NEEDS_VPU) || value->op == OP_STORE ||
           (value->op == OP_CONSTANT && value->bits == 1);
}

static void release(struct rehearsal *rehearsal, expr value)
{
    expr_list *uses = &rehearsal->uses;
    VECTOR_EACH(use, uses)
        if (*use == value) {
            *use = uses->items[--uses->count];
            break;
        }
    const struct feed *feed = feed_for(rehearsal->row, value);
    if (!expr_list_has(uses, value) && !takes_no_register(value) && !(feed && feed->is_kept))
        rehearsal->live--;
}

static void take_register(struct rehearsal *rehearsal)
{
    if (++rehearsal->live > rehearsal->most)
        rehearsal->most = rehearsal->live;
}

static void rehearse(struct rehearsal *rehearsal, expr value)
{
    if (expr_list_has(&rehearsal->computed, value) || feed_for(rehearsal->row, value))
        return;
    expr_list_add(&rehearsal->computed, value);
    for (size_t i = first_source(value); i < value->count; i++)
        rehearse(rehearsal, value->args[i]);
    /* A chunk's stores come last, so what they read stays. */
    for (size_t i = first_source(value); value->op != OP_STORE && i < value->count; i++)
        release(rehearsal, value->args[i]);
    if (!takes_no_register(value))
        take_register(rehearsal);
}

/* Beyond the feeds' own. */
static size_t temporaries_of(const struct row *row)
{
    struct rehearsal rehearsal = {row};
    expr_list roots = {0};
    plan_roots(row->part, &roots);
    VECTOR_EACH(root, &roots)
        list_uses(&rehearsal.uses, *root);
    VECTOR_EACH(root, &roots) {
        rehearse(&rehearsal, *root);
        if ((*root)->op == OP_STORE)
            continue;
        /* An accumulator's next value, and the mask that selects it. */
        release(&rehearsal, *root);
        take_register(&rehearsal);
        take_register(&rehearsal);
        rehearsal.live -= 2;
    }
    return (size_t)rehearsal.most;
}

/* The scalars and totals from before the row that are wanted after it. */
static size_t passing_by(const struct rows *rows, size_t index)
{
    size_t count = 0;
    for (size_t i = 0; i <= index; i++) {
        VECTOR_EACH(scalar, &rows->gaps[i].scalars)
            count += is_used_from(rows, index + 1, scalar->name);
        if (i < index)
            VECTOR_EACH(total, &rows->rows[i].totals)
                count += is_used_from(rows, index + 1, *total);
    }
    return count;
}

/* The feeds are in use while their row runs, and filling while the row before is folded. */
static unsigned chunks_for(const struct rows *rows, size_t index)
{
    const struct row *row = &rows->rows[index];
    const size_t previous = (index ? index : rows->count) - 1;
    const size_t in_row = passing_by(rows, index) + row->constants.count +
                          row->part->accumulators.count + temporaries_of(row);
    const size_t in_gap = passing_by(rows, previous) + rows->gaps[previous + 1].scalars.count +
                          rows->rows[previous].part->accumulators.count +
                          (index ? 0 : rows->gaps->scalars.count);
    const size_t taken = row->scalars.count + (in_row > in_gap ? in_row : in_gap);
    const size_t registers = row->part->options->assemble.target->machine.vpu.registers;
    unsigned chunks = 1;
    while (chunks < MOST_CHUNKS && taken + (chunks + 1) * row->feeds.count <= registers)
        chunks++;
    return chunks;
}

/* Does the last gap store its way along an array that the first row loads from its start? */
static bool seems_serial(const struct rows *rows, expr round)
{
    const struct row *row = rows->rows;
    VECTOR_EACH(store, &rows->gaps[rows->count].stores)
        VECTOR_EACH(feed, &row->feeds) {
            expr start, slope;
            if (expr_linear((*store)->args[0], round, &start, &slope) &&
                !expr_mentions(feed->load, round) && expr_mentions(row->length, round) &&
                as_first_entered(row->part->lift, expr_sub(start, feed->bytes.low))->op ==
                    OP_CONSTANT)
                return true;
        }
    return false;
}

void plan_feeds(struct rows *rows, expr round)
{
    for (size_t i = 0; i < rows->count; i++) {
        name_constants(&rows->rows[i]);
        find_feeds(&rows->rows[i], round, rows->count == 1);
    }
    for (size_t i = 0; i < rows->count; i++) {
        const uint32_t unroll = rows->rows[i].part->options->unroll;
        rows->rows[i].chunks = unroll ? unroll : chunks_for(rows, i);
    }
    rows->is_serial = seems_serial(rows, round);
}
