/* What is known of the registers when a loop is entered.

   The blocks that dominate the loop are executed in turn, forgetting whatever a
   path between two of them may write. That shows which registers are constants,
   which point into the same array, and which vectors have one value in all lanes. */

#include "opt/lift/step.h"

/* Bounds the work for each loop, and so keeps the whole run linear. */
enum { MAX_INSTRUCTIONS = 600 };

struct link {
    const struct block *block;
    struct x86_registers forgotten; /* on the way from it to the next */
    bool passes_pim;
};

typedef VECTOR(struct link) chain;
typedef VECTOR(const struct block *) block_list;

expr entry_value(struct lift *lift, unsigned slot)
{
    if (is_pim_slot(slot))
        return expr_leaf(lift->pool, OP_TILE, lift->pim_registers[slot - SLOT_PIM].bits, slot,
                         NEEDS_VPU);
    return expr_leaf(lift->pool, OP_ENTRY, 64, slot, 0);
}

void add_writes(const struct survey_section *section, const struct survey_insn *insn,
                struct x86_registers *set)
{
    enum { KEPT_BY_CALLS = 1 << X86_RBX | 1 << X86_RSP | 1 << X86_RBP | 0xf << X86_R12 };
    struct x86_effects effects;
    flow_effects(section, insn, &effects);
    const bool calls = effects.control == X86_CALL;
    set->gprs |= calls ? (uint16_t)~KEPT_BY_CALLS : effects.writes.gprs;
    set->masks |= calls ? UINT8_MAX : effects.writes.masks;
    for (size_t part = 0; part < X86_VECTOR_PARTS; part++)
        set->vectors[part] |= calls ? UINT32_MAX : effects.writes.vectors[part];
}

static void add_block_writes(const struct block *block, struct x86_registers *set)
{
    for (size_t i = 0; i < block->insn_count; i++)
        add_writes(block->section, &block->insns[i], set);
}

void loop_writes(const struct loop *loop, struct x86_registers *set)
{
    *set = (struct x86_registers){0};
    VECTOR_EACH(block, &loop->blocks)
        if (!block_sets_errno(*block))
            add_block_writes(*block, set);
}

static void add_block(struct lift *lift, block_list *list, const struct block *block)
{
    VECTOR_EACH(known, list)
        if (*known == block)
            return;
    VECTOR_PUSH(lift->arena, list, block);
}

/* Links BLOCK's dominator to it; BACK_EDGES_OF is a loop whose own edges to it do not count. */
static bool find_link(struct lift *lift, const struct block *block,
                      const struct loop *back_edges_of, struct link *link, size_t *spent)
{
    *link = (struct link){block->dominator};
    if (!link->block || block->is_entry || block->predecessors.count > MAX_INSTRUCTIONS)
        return false;
    block_list between = {0};
    VECTOR_EACH(from, &block->predecessors)
        if (!back_edges_of || !loop_contains(back_edges_of, *from))
            add_block(lift, &between, *from);
    for (size_t i = 0; i < between.count; i++) {
        const struct block *passed = between.items[i];
        *spent += passed->insn_count + passed->predecessors.count;
        if (*spent > MAX_INSTRUCTIONS || passed->order == SIZE_MAX)
            return false;
        if (passed == link->block)
            continue;
        add_block_writes(passed, &link->forgotten);
        for (size_t j = 0; j < passed->insn_count; j++)
            link->passes_pim |= passed->insns[j].kind == SURVEY_PIM;
        VECTOR_EACH(from, &passed->predecessors)
            add_block(lift, &between, *from);
    }
    return true;
}

static void forget(struct lift *lift, struct state *state, const struct x86_registers *set)
{
    for (unsigned slot = 0; slot < SLOT_PIM; slot++) {
        if (slot >= SLOT_FLAG && slot < SLOT_VECTOR)
            state->slots[slot] = lift->unknown_flag;
        else if (slot_halves(set, slot))
            state->slots[slot] = expr_opaque(lift->pool, 64);
    }
}

static void execute_link(struct lift *lift, const struct link *link, struct state *state)
{
    const struct block *block = link->block;
    struct step step = {lift, state, expr_truth(lift->pool, true), block->section};
    for (size_t i = 0; i < block->insn_count; i++) {
        const struct state before = *state;
        step_execute(&step, &block->insns[i]);
        if (!lift->refusal)
            continue;
        struct x86_registers written = {0};
        add_writes(block->section, &block->insns[i], &written);
        *state = before;
        forget(lift, state, &written);
        lift->refusal = NULL;
    }
    forget(lift, state, &link->forgotten);
    if (link->passes_pim)
        follow_broadcasts(lift, NULL);
}

static bool is_absolute(expr value)
{
    expr base = expr_variable_part(value);
    return base->op == OP_CONSTANT || base->op == OP_SYMBOL;
}

/* Restates each of the VALUES that is a constant away from an earlier one, in NAMES. */
static void relate(const expr *values, expr *names, size_t count)
{
    int64_t distance;
    for (size_t i = 0; i < count; i++) {
        if (is_absolute(values[i]))
            names[i] = values[i];
        for (size_t j = 0; j < i && !is_absolute(values[i]); j++)
            if (expr_distance(values[i], values[j], &distance))
                names[i] = expr_offset(names[j], distance);
    }
}

static int64_t leading_coefficient(expr value)
{
    return value->op == OP_SUM ? value->coefficients[0] : 1;
}

/* Compilers keep a row's length both in elements and in bytes. Restates the larger in NAMES. */
static void relate_multiples(const expr *values, expr *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int64_t largest = 1, distance;
        for (size_t j = 0; j < count && !is_absolute(values[i]); j++) {
            const int64_t unit = leading_coefficient(values[j]);
            const int64_t factor = unit > 0 ? leading_coefficient(values[i]) / unit : 0;
            if (factor != INT64_MIN && (factor < 0 ? -factor : factor) > largest &&
                expr_distance(values[i], expr_scale(values[j], factor), &distance)) {
                largest = factor < 0 ? -factor : factor;
                names[i] = expr_offset(expr_scale(names[j], factor), distance);
            }
        }
    }
}

static void relate_gprs(const struct lift *lift, const struct state *found, struct state *state)
{
    /* With rsp first, an address in the frame is known as one. */
    expr values[X86_GPRS], names[X86_GPRS];
    for (unsigned i = 0; i < X86_GPRS; i++) {
        values[i] = found->slots[SLOT_GPR + (i + X86_RSP) % X86_GPRS];
        names[i] = state->slots[SLOT_GPR + (i + X86_RSP) % X86_GPRS];
    }
    relate(values, names, X86_GPRS);
    if (lift->retries)
        relate_multiples(values, names, X86_GPRS);
    for (unsigned i = 0; i < X86_GPRS; i++)
        state->slots[SLOT_GPR + (i + X86_RSP) % X86_GPRS] = names[i];
}

static void relate_lanes(const expr *values, expr *names, size_t count)
{
    expr halves[2 * SLOTS_PER_VECTOR] = {0}, half_names[2 * SLOTS_PER_VECTOR] = {0};
    for (unsigned i = 0; i < 2 * count; i++) {
        halves[i] = expr_half(values[i / 2], i % 2);
        half_names[i] = expr_half(names[i / 2], i % 2);
    }
    relate(halves, half_names, 2 * count);
    for (size_t i = 0; i < count; i++)
        if (values[i]->op == OP_PAIR)
            names[i] = expr_pair(half_names[2 * i], half_names[2 * i + 1]);
    relate(values, names, count);
}

/* A guard that is retried may find any iteration. Registers of IN_STEP keep their distances. */
static void allow_for_iterations(struct lift *lift, const struct loop *loop, uint16_t in_step,
                                 struct state *found)
{
    struct x86_registers written = {0};
    VECTOR_EACH(block, &loop->blocks)
        add_block_writes(*block, &written);
    forget(lift, found, &written);
    in_step &= written.gprs;
    int64_t distance;
    for (unsigned i = 0; i < X86_GPRS; i++)
        for (unsigned j = 0; j < i; j++)
            if (in_step >> i & in_step >> j & 1 &&
                expr_distance(lift->before.slots[SLOT_GPR + i], lift->before.slots[SLOT_GPR + j],
                              &distance))
                found->slots[SLOT_GPR + i] = expr_offset(found->slots[SLOT_GPR + j], distance);
}

/* Vector code earlier on the way may have used a dead register, or not troubled to set it. */
static void forget_dead(struct lift *lift, const struct x86_registers *live, struct state *found)
{
    for (unsigned slot = 0; slot < SLOT_PIM; slot++) {
        const unsigned halves = slot_halves(live, slot);
        expr *value = &found->slots[slot];
        if (halves == 3 || (*value)->bits != 64)
            continue;
        expr unknown = expr_opaque(lift->pool, 64);
        *value = expr_pair(expr_half(halves & 1 ? *value : unknown, 0),
                           expr_half(halves & 2 ? *value : unknown, 1));
    }
}

void entry_state(struct lift *lift, const struct loop *loop, uint16_t in_step, struct state *state)
{
    *state = (struct state){0};
    for (unsigned slot = 0; slot < SLOT_PIM + lift->pim_register_count; slot++)
        state->slots[slot] = entry_value(lift, slot);
    forget(lift, state, &(struct x86_registers){0});

    chain links = {0};
    struct link link = {loop->header};
    size_t spent = 0;
    while (find_link(lift, link.block, links.count ? NULL : loop, &link, &spent))
        VECTOR_PUSH(lift->arena, &links, link);

    struct state found = *state;
    const unsigned vector_slots = lift->vector_slots;
    lift->before_loop = true;
    lift->vector_slots = SLOTS_PER_VECTOR;
    while (links.count)
        execute_link(lift, &links.items[--links.count], &found);
    lift->before_loop = false;
    lift->vector_slots = vector_slots;
    lift->divisions.count = 0;
    if (lift->pool->exhausted) {
        lift->earlier_loads.count = 0;
        return;
    }

    lift->before = found;
    if (lift->retries)
        allow_for_iterations(lift, loop, in_step, &found);
    forget_dead(lift, &loop->header->live_in, &found);
    relate_gprs(lift, &found, state);
    for (unsigned slot = SLOT_MASK; slot < SLOT_FLAG; slot++)
        relate(&found.slots[slot], &state->slots[slot], 1);
    for (unsigned slot = SLOT_VECTOR; slot < SLOT_PIM; slot += SLOTS_PER_VECTOR)
        relate_lanes(&found.slots[slot], &state->slots[slot], vector_slots);
}

static expr in_earlier_terms(expr node, void *data)
{
    const struct lift *lift = data;
    return node->op == OP_ENTRY ? lift->before.slots[node->number] : NULL;
}

expr as_first_entered(struct lift *lift, expr value)
{
    return lift->before.slots[SLOT_GPR] ? expr_rewrite(value, in_earlier_terms, lift) : value;
}

bool was_loaded_before_loop(struct lift *lift, expr load)
{
    expr address = as_first_entered(lift, load->args[0]);
    int64_t offset;
    VECTOR_EACH(earlier, &lift->earlier_loads)
        if (expr_distance(address, earlier->address, &offset) && offset >= 0 &&
            offset + load->bits / 8 <= earlier->bytes)
            return true;
    return false;
}
