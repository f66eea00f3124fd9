/* Lifting a loop: first the cheap reasons to leave it alone, then the analysis. */

#include "opt/lift/child.h"
#include "opt/lift/step.h"

#include <string.h>

/* The analysis runs a body many times, and compares its accesses in pairs. */
enum { MAX_BLOCKS = 128, MAX_INSTRUCTIONS = 1000, MAX_INNER_LOOPS = 8 };

bool lift_refuse(struct lift *lift, const char *format, ...)
{
    if (lift->refusal)
        return false;
    va_list arguments;
    va_start(arguments, format);
    lift->refusal = arena_vprintf(lift->arena, format, arguments);
    va_end(arguments);
    return false;
}

const char *slot_name(const struct lift *lift, unsigned slot)
{
    if (slot < SLOT_MASK)
        return x86_gpr_name(slot - SLOT_GPR, 8);
    if (slot < SLOT_VECTOR)
        return arena_printf(lift->arena, "k%u", slot - SLOT_MASK);
    if (slot < SLOT_PIM)
        return arena_printf(lift->arena, "xmm%u", (slot - SLOT_VECTOR) / SLOTS_PER_VECTOR);
    return slot < SLOT_CELL ? "a PIM register" : "a variable in memory";
}

unsigned slot_halves(const struct x86_registers *registers, unsigned slot)
{
    if (slot < SLOT_MASK)
        return 3 * (registers->gprs >> (slot - SLOT_GPR) & 1);
    if (slot < SLOT_FLAG)
        return 3 * (registers->masks >> (slot - SLOT_MASK) & 1);
    if (slot < SLOT_VECTOR || slot >= SLOT_PIM)
        return 0;
    const unsigned vector = (slot - SLOT_VECTOR) / SLOTS_PER_VECTOR;
    const unsigned place = (slot - SLOT_VECTOR) % SLOTS_PER_VECTOR;
    if (place == 0)
        return (registers->vectors[0] >> vector & 1) | (registers->vectors[1] >> vector & 1) << 1;
    return 3 * (registers->vectors[place == 1 ? 2 : 3] >> vector & 1);
}

/* What a call instruction names: "" for something unnamed; NULL if it is not a call. */
static const char *callee_of(const struct block *block, const struct survey_insn *insn)
{
    if (!flow_is_call(block, insn))
        return NULL;
    const struct survey_reference *reference =
        insn->length > 4 ? survey_reference_at(block->section, insn->offset + insn->length - 4)
                         : NULL;
    return reference && reference->symbol && reference->symbol->name ? reference->symbol->name : "";
}

static bool is_square_root(const char *callee)
{
    return callee && (strcmp(callee, "sqrt") == 0 || strcmp(callee, "sqrtf") == 0);
}

bool block_sets_errno(const struct block *block)
{
    for (size_t i = 0; i < block->insn_count; i++)
        if (is_square_root(callee_of(block, &block->insns[i])))
            return true;
    return false;
}

static void note_vector_width(struct lift *lift, const struct block *block,
                              const struct survey_insn *insn)
{
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    survey_decode(block->section, insn, &decoded, operands);
    if (decoded.avx.vector_length / 64 > lift->vector_slots)
        lift->vector_slots = decoded.avx.vector_length / 64;
}

static bool check_block(struct lift *lift, const struct loop *loop, const struct block *block)
{
    if (block->is_entry && block != loop->header)
        return lift_refuse(lift, "it can be entered in mid-body");
    if (block->control == X86_JUMP_INDIRECT)
        return lift_refuse(lift, "it has an indirect jump");
    for (size_t i = 0; i < block->insn_count; i++) {
        const char *callee = callee_of(block, &block->insns[i]);
        if (callee && !is_square_root(callee))
            return lift_refuse(lift, "it calls %s", *callee ? callee : "a function");
        if (block->insns[i].kind == SURVEY_HOST)
            note_vector_width(lift, block, &block->insns[i]);
    }
    return true;
}

static bool check_shape(struct lift *lift, const struct loop *loop)
{
    VECTOR_EACH(inner, &loop->children)
        VECTOR_EACH(deeper, &(*inner)->children) {
            if ((*deeper)->children.count)
                return lift_refuse(lift, "it has three levels of loops inside it");
            lift->is_deep = true;
        }
    if (loop->blocks.count > MAX_BLOCKS || loop->children.count > MAX_INNER_LOOPS)
        return lift_refuse(lift, "it has more than %d blocks or %d inner loops", MAX_BLOCKS,
                           MAX_INNER_LOOPS);
    size_t size = 0;
    VECTOR_EACH(block, &loop->blocks)
        size += (*block)->insn_count;
    if (size > MAX_INSTRUCTIONS)
        return lift_refuse(lift, "it has more than %d instructions", MAX_INSTRUCTIONS);
    VECTOR_EACH(block, &loop->blocks)
        if (!check_block(lift, loop, *block))
            return false;
    return !loop->header->live_in.flags ||
           lift_refuse(lift, "flags are live from one iteration to the next");
}

/* A bit for each vector register that the block names with more than BITS. */
static uint32_t named_wider(const struct block *block, unsigned bits)
{
    uint32_t vectors = 0;
    for (size_t i = 0; i < block->insn_count; i++) {
        if (block->insns[i].kind != SURVEY_HOST)
            continue;
        ZydisDecodedInstruction decoded;
        ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
        survey_decode(block->section, &block->insns[i], &decoded, operands);
        for (size_t k = 0; k < decoded.operand_count_visible; k++)
            if (operands[k].type == ZYDIS_OPERAND_TYPE_REGISTER && operands[k].size > bits)
                vectors |= UINT32_C(1) << ZydisRegisterGetId(operands[k].reg.value);
    }
    return vectors;
}

/* Any call or return might seem to read such a part, so the function must show a use for it. */
bool clears_live_upper_part(const struct lift *lift, const struct block *block, uint32_t vectors)
{
    const struct loop *loop = lift->outer.loop;
    struct x86_registers written;
    loop_writes(loop, &written);
    const size_t upper = X86_VECTOR_PARTS - 1;
    const uint32_t doubtful = vectors & written.vectors[upper] & block->live_in.vectors[upper];
    if (!doubtful || lift->vector_slots == SLOTS_PER_VECTOR)
        return false;
    struct block *const *blocks = lift->flow->blocks.items;
    size_t at = loop->header->number;
    while (at > 0 && !blocks[at]->starts_function)
        at--;
    do {
        if (named_wider(blocks[at], 64 * lift->vector_slots) & doubtful)
            return true;
    } while (++at < lift->flow->blocks.count && !blocks[at]->starts_function);
    return false;
}

bool lift_prepare(struct arena *arena, const struct flow *flow, const struct loop *loop,
                  struct lift *lift)
{
    *lift = (struct lift){.arena = arena, .flow = flow, .outer.loop = loop, .vector_slots = 2};
    lift->pool = ARENA_NEW(arena, struct expr_pool, 1);
    expr_pool_init(lift->pool, arena);
    lift->unknown_flag = expr_opaque(lift->pool, 1);
    lift->retries = loop->children.count > 0;
    if (!check_shape(lift, loop))
        return false;
    /* It is live at the top only if an iteration may skip all that would clear it. */
    if (clears_live_upper_part(lift, loop->header, UINT32_MAX))
        return lift_refuse(lift, "it may or may not clear the upper part of a live vector");
    if (!scan_pim_instructions(lift, loop))
        return false;
    return !lift->pim_isa || !loop->children.count ||
           lift_refuse(lift, "it has both PIM instructions and an inner loop");
}

/* The registers that were supposed to keep in step with another, and were not shown to. */
static uint16_t out_of_step(struct lift *lift, const struct state *entry)
{
    uint16_t strays = 0;
    for (unsigned gpr = 0; lift->retries && gpr < X86_GPRS; gpr++) {
        expr start = entry->slots[SLOT_GPR + gpr], leader = expr_variable_part(start);
        const expr *latch = lift->outer.latch.slots;
        int64_t distance;
        if (leader->op == OP_ENTRY && leader->number != SLOT_GPR + gpr &&
            (lift->refusal ||
             !expr_distance(latch[SLOT_GPR + gpr], latch[leader->number], &distance) ||
             distance != expr_constant_part(start)))
            strays |= (uint16_t)(1U << gpr);
    }
    return strays;
}

/* A bypass is not followed, so an iteration that took it may have moved the registers apart. */
static void check_in_step(struct lift *lift, const struct state *entry)
{
    VECTOR_EACH(variable, &lift->outer.variables)
        if (variable->slot < SLOT_MASK)
            expr_list_add(&lift->openings, expr_compare(OP_EQ, entry_value(lift, variable->slot),
                                                        entry->slots[variable->slot]));
}

bool lift_loop(struct lift *lift)
{
    if (lift->is_deep && !lift_children(lift))
        return false;
    const struct lift fresh = *lift;
    struct state entry;
    for (uint16_t in_step = lift->outer.loop->header->live_in.gprs, strays = 1; strays;
         in_step &= (uint16_t)~strays) {
        *lift = fresh;
        entry_state(lift, lift->outer.loop, in_step, &entry);
        /* Packed code on the way counts against a lone loop, which is likely to be its tail. */
        lift->is_packed &= !lift->outer.loop->children.count && !lift->is_child;
        solve_loop(lift, &lift->outer, &entry);
        strays = out_of_step(lift, &entry) & in_step;
    }
    /* Even if it moves it back, what it keeps down there would share our frame. */
    struct x86_registers written;
    loop_writes(lift->outer.loop, &written);
    if (written.gprs >> X86_RSP & 1)
        return lift_refuse(lift, "it moves the stack pointer");
    if (lift->has_bypass && lift->retries)
        check_in_step(lift, &entry);
    /* Over a rectangle, a guard that fails for the first row would fail for each. */
    if (lift->is_deep && !lift->refusal)
        lift->retries = children_change_length(lift);
    return !lift->refusal;
}

static void dump_line(struct text *text, const char *name, expr value)
{
    text_printf(text, "  %s ", name);
    expr_print(text, value);
    text_puts(text, "\n");
}

static void dump_body(const struct lift *lift, const struct body *body, struct text *text)
{
    dump_line(text, arena_printf(lift->arena, "i%u repeats", body->segment), body->trips);
    VECTOR_EACH(variable, &body->variables) {
        const char *name =
            arena_printf(lift->arena, "%s (phi%d.%u)", slot_name(lift, variable->slot),
                         (int)variable->phi->number, variable->phi->bits);
        if (!variable->closed)
            dump_line(text, arena_printf(lift->arena, "%s becomes", name), variable->next);
        else if (variable->closed != variable->initial)
            dump_line(text, arena_printf(lift->arena, "%s is", name), variable->closed);
    }
}

void lift_dump(const struct lift *lift, struct text *text)
{
    dump_body(lift, &lift->outer, text);
    VECTOR_EACH(inner, &lift->inners)
        dump_body(lift, *inner, text);
    VECTOR_EACH(child, &lift->children)
        if ((*child)->has_run)
            dump_line(text, "runs a loop that repeats",
                      in_parent(*child, (*child)->lift->outer.trips));
    VECTOR_EACH(access, &lift->accesses)
        dump_line(text, arena_printf(lift->arena, "segment %u:", access->segment),
                  access->value
                      ? expr_store(access->address, access->condition, access->value)
                      : expr_load(8 * access->bytes, access->address, access->condition, 0));
    VECTOR_EACH(assumption, &lift->assumptions)
        if (!expr_is(*assumption, -1))
            dump_line(text, "assumes", *assumption);
}
