/* Loads and stores in the symbolic state.

   A load gives memory as its segment found it, unless a cell or an earlier store
   plainly names the same bytes. That is right only if no other store overlaps
   it. Every access is listed, so that the dependence test can make sure. */

#include "opt/lift/step.h"

#include "libisa/fat.h"

#include <elf.h>
#include <string.h>

static bool holds(expr start, unsigned size, expr address, unsigned bytes, int64_t *offset)
{
    return expr_distance(address, start, offset) &&
           ((*offset == 0 && bytes <= size) || (*offset == 4 && bytes + 4 == size));
}

static expr part_of(expr value, int64_t offset, unsigned bits)
{
    return value->bits == bits ? value : expr_half(value, offset != 0);
}

bool store_covers(const struct access *store, expr address, unsigned bytes)
{
    int64_t offset;
    return holds(store->address, store->bytes, address, bytes, &offset);
}

/* The section of this file in which the bytes lie for certain, or NULL. */
static const struct survey_section *own_bytes(const struct lift *lift, expr address, unsigned bytes,
                                              uint64_t *offset)
{
    expr base = expr_variable_part(address);
    if (base->op != OP_SYMBOL || !base->symbol->is_local || base->symbol->section == SURVEY_NONE)
        return NULL;
    const struct survey_section *section =
        &lift->flow->survey->sections.items[base->symbol->section];
    *offset = base->symbol->offset + (uint64_t)expr_constant_part(address);
    return *offset < section->size && bytes <= section->size - *offset ? section : NULL;
}

static expr literal_at(struct lift *lift, expr address, unsigned bits)
{
    uint64_t offset;
    const struct survey_section *section = own_bytes(lift, address, bits / 8, &offset);
    if (!section || !section->bytes || (section->flags & (SHF_WRITE | SHF_EXECINSTR)))
        return NULL;
    for (uint64_t at = offset < 7 ? 0 : offset - 7; at < offset + bits / 8; at++)
        if (survey_reference_at(section, at))
            return NULL;
    int64_t number = 0;
    memcpy(&number, section->bytes + offset, bits / 8);
    return expr_constant(lift->pool, bits, number);
}

/* Reading the frame or this file's own data when the input would not is harmless. */
static bool is_always_readable(struct lift *lift, expr address, unsigned bytes)
{
    int64_t distance;
    uint64_t offset;
    if (expr_distance(address, entry_value(lift, SLOT_GPR + X86_RSP), &distance))
        return distance >= -FAT_RED_ZONE_BYTES;
    return own_bytes(lift, address, bytes, &offset) != NULL;
}

static expr load_in_segment(struct lift *lift, expr address, unsigned bits, expr condition)
{
    const struct access *store = NULL;
    int64_t offset, stored_offset = 0;
    VECTOR_EACH(earlier, &lift->accesses) {
        if (earlier->segment != lift->segment || earlier->is_cell ||
            !holds(earlier->address, earlier->bytes, address, bits / 8, &offset))
            continue;
        if (earlier->value) {
            store = earlier;
            stored_offset = offset;
        } else if (expr_implies(condition, earlier->condition)) {
            condition = earlier->condition; /* so that the two loads are one */
        }
    }
    expr loaded = expr_load(bits, address, condition, lift->segment);
    if (!store)
        return loaded;
    expr stored = part_of(store->value, stored_offset, bits);
    return expr_implies(condition, store->condition)
               ? stored
               : expr_select(store->condition, stored, loaded);
}

/* Before the loop, a variable stands for a load that is likely to give the same every time. */
static expr unknown_at(struct lift *lift, expr address, unsigned bits)
{
    VECTOR_PUSH(lift->arena, &lift->earlier_loads, {address, .bytes = bits / 8});
    const bool is_steady = expr_variable_part(address)->op == OP_SYMBOL ||
                           expr_variable_part(address)->op == OP_VARIABLE;
    return is_steady ? expr_variable(lift->pool, bits, 0) : expr_opaque(lift->pool, bits);
}

bool find_certain_loads(struct lift *lift, size_t first)
{
    const size_t known = lift->certain_loads.count;
    if (first == lift->accesses.count)
        return false;
    const struct access *end = lift->accesses.items + lift->accesses.count;
    for (const struct access *load = lift->accesses.items + first; load < end; load++) {
        expr somewhere = load->condition;
        if (load->value || expr_is(somewhere, -1) || !expr_varies(load->address))
            continue;
        for (const struct access *other = load + 1; other < end; other++)
            if (other->address == load->address && other->bytes == load->bytes &&
                other->segment == load->segment && !other->is_cell)
                somewhere = expr_or(somewhere, other->condition);
        if (expr_is(somewhere, -1))
            expr_list_add(&lift->certain_loads,
                          expr_load(8 * load->bytes, load->address, somewhere, load->segment));
    }
    return lift->certain_loads.count > known;
}

expr memory_load(struct lift *lift, const struct state *state, expr address, unsigned bits,
                 expr condition)
{
    expr literal = literal_at(lift, address, bits);
    if (literal)
        return literal;
    if (lift->before_loop)
        return expr_is(condition, -1) ? unknown_at(lift, address, bits)
                                      : expr_opaque(lift->pool, bits);
    int64_t offset;
    for (unsigned i = 0; i < lift->cell_count; i++)
        if (holds(lift->cells[i].address, lift->cells[i].bits / 8, address, bits / 8, &offset))
            return part_of(state->slots[SLOT_CELL + i], offset, bits);

    if (is_always_readable(lift, address, bits / 8))
        condition = expr_truth(lift->pool, true);
    else
        lift->effects++;
    expr always = expr_truth(lift->pool, true);
    if (condition != always && expr_varies(address) &&
        expr_list_has(&lift->certain_loads, expr_load(bits, address, always, lift->segment)))
        condition = always;
    expr value = load_in_segment(lift, address, bits, condition);
    if (!expr_is(condition, 0))
        VECTOR_PUSH(lift->arena, &lift->accesses,
                    {address, condition, NULL, bits / 8, lift->segment});
    return value;
}

void memory_store(struct lift *lift, struct state *state, expr address, expr value, expr condition)
{
    if (lift->before_loop || expr_is(condition, 0))
        return;
    lift->effects++;
    for (unsigned i = 0; i < lift->cell_count; i++) {
        struct cell *cell = &lift->cells[i];
        if (cell->address == address && cell->bits == value->bits) {
            expr *slot = &state->slots[SLOT_CELL + i];
            *slot = expr_select(condition, value, *slot);
            cell->stored = expr_or(cell->stored, condition);
            return;
        }
    }

    struct access store = {address, condition, value, value->bits / 8, lift->segment};
    VECTOR_EACH(earlier, &lift->accesses)
        if (earlier->value && !earlier->is_cell && earlier->segment == store.segment &&
            earlier->address == address && earlier->bytes == store.bytes) {
            store.value = expr_select(condition, value, earlier->value);
            store.condition = expr_or(condition, earlier->condition);
        }
    VECTOR_PUSH(lift->arena, &lift->accesses, store);
}
