/* Which host registers may still be read. Each block is reduced to what it reads
   first and what it kills, and a worklist carries that backwards to a fixed point.
   Where control leaves our sight, everything but the flags is live. */

#include "config.h"

#include "opt/flow/passes.h"

#include "support/map.h"

#include <ctype.h>
#include <string.h>

static void add_gpr(struct x86_registers *set, int gpr)
{
    if (gpr != PIM_NO_REGISTER)
        set->gprs |= (uint16_t)(1U << gpr);
}

static void pim_effects(const struct pim_insn *insn, struct x86_effects *effects)
{
    const struct pim_format *format = insn->opcode->format;
    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        const struct pim_value *value = &insn->values[i];
        if (!value->present)
            continue;
        if (operand->type->kind == PIM_HOST_MEMORY) {
            add_gpr(&effects->reads, value->memory.base);
            add_gpr(&effects->reads, value->memory.index);
        } else if (operand->type->kind == PIM_HOST_GPR) {
            if (operand->reads)
                add_gpr(&effects->reads, (int)value->number);
            if (operand->writes)
                add_gpr(&effects->writes, (int)value->number);
        } else if (operand->type->kind == PIM_HOST_XMM) {
            if (operand->reads)
                x86_add_vectors(&effects->reads, 1U << value->number, 0,
                                insn->lane_bytes ? insn->lane_bytes : 16);
            if (operand->writes)
                x86_add_vectors(&effects->writes, 1U << value->number, 0, 16);
        }
    }
    effects->kills = effects->writes;
}

void flow_effects(const struct survey_section *section, const struct survey_insn *insn,
                  struct x86_effects *effects)
{
    *effects = (struct x86_effects){X86_NEXT};
    if (insn->kind == SURVEY_HOST) {
        ZydisDecodedInstruction decoded;
        ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
        survey_decode(section, insn, &decoded, operands);
        x86_effects_of(&decoded, operands, effects);
    } else if (insn->kind == SURVEY_PIM) {
        pim_effects(insn->pim, effects);
    } else if (insn->kind == SURVEY_DATA) {
        effects->reads = effects->writes = x86_all_registers;
    }
}

bool flow_is_call(const struct block *block, const struct survey_insn *insn)
{
    struct x86_effects effects = {X86_NEXT};
    if (block->has_call)
        flow_effects(block->section, insn, &effects);
    return effects.control == X86_CALL;
}

struct summary {
    struct x86_registers reads, kills;
    bool queued;
};

/* Adds to CLOBBERED what the block certainly changes, as a compiler counts it. */
static void summarize(const struct block *block, bool is_void, struct summary *summary,
                      struct x86_registers *clobbered)
{
    for (size_t i = block->insn_count; i--;) {
        struct x86_effects effects;
        flow_effects(block->section, &block->insns[i], &effects);
        if (is_void && effects.control == X86_RETURN)
            x86_remove_results(&effects.reads);
        x86_remove(&summary->reads, &effects.kills);
        x86_add(&summary->reads, &effects.reads);
        x86_add(&summary->kills, &effects.kills);
        x86_add(clobbered, &effects.kills);
    }
}

static bool leaves_sight(const struct block *block)
{
    switch (block->control) {
    case X86_NEXT:
        return !block->next;
    case X86_BRANCH:
        return !block->next || !block->taken;
    case X86_JUMP:
        return !block->taken;
    case X86_STOP:
        return false;
    default:
        return true;
    }
}

/* Sets what is live beyond the ways out of the function that starts at block
   FIRST, and returns the block after its last. */
static size_t seed_function(const struct flow *flow, size_t first, bool is_void,
                            struct summary *summaries)
{
    struct x86_registers clobbered = {0};
    size_t end = first;
    do {
        summarize(flow->blocks.items[end], is_void, &summaries[end], &clobbered);
    } while (++end < flow->blocks.count && !flow->blocks.items[end]->starts_function);
    const uint32_t clobbered_vectors = clobbered.vectors[0];
    for (size_t part = 0; part < X86_VECTOR_PARTS; part++)
        clobbered.vectors[part] = clobbered_vectors;

    for (size_t i = first; i < end; i++) {
        struct block *block = flow->blocks.items[i];
        if (!leaves_sight(block))
            continue;
        block->live_out = x86_all_registers;
        block->live_out.flags = 0;
        if (block->control == X86_RETURN)
            x86_remove(&block->live_out, &clobbered);
    }
    return end;
}

/* STACK has room for every block. */
static void propagate(struct block_order order, struct summary *summaries, struct block **stack)
{
    size_t depth = 0;
    for (; depth < order.count; depth++) {
        stack[depth] = order.blocks[depth];
        summaries[stack[depth]->number].queued = true;
    }
    while (depth) {
        struct block *block = stack[--depth];
        struct summary *summary = &summaries[block->number];
        summary->queued = false;
        block->live_in = block->live_out;
        x86_remove(&block->live_in, &summary->kills);
        x86_add(&block->live_in, &summary->reads);

        for (size_t i = 0; i < block->predecessors.count; i++) {
            struct block *before = block->predecessors.items[i];
            if (x86_includes(&before->live_out, &block->live_in))
                continue;
            x86_add(&before->live_out, &block->live_in);
            if (!summaries[before->number].queued)
                stack[depth++] = before;
            summaries[before->number].queued = true;
        }
    }
}

/* An indirect jump may carry flags to any entry inside a function. True if that is news. */
static bool carry_flags(struct block_order order)
{
    uint32_t wanted = 0;
    bool changed = false;
    for (size_t i = 0; i < order.count; i++)
        if (order.blocks[i]->is_entry && !order.blocks[i]->starts_function)
            wanted |= order.blocks[i]->live_in.flags;
    for (size_t i = 0; i < order.count; i++) {
        struct block *block = order.blocks[i];
        if (block->control == X86_JUMP_INDIRECT) {
            changed |= block->live_out.flags != wanted;
            block->live_out.flags = wanted;
        }
    }
    return changed;
}

/* A name also stands for clones, as f.constprop.0, but not for the nested function f.0. */
static bool is_among(const struct map *names, const char *function)
{
    const size_t stem = function ? strcspn(function, ".") : 0;
    return stem && map_get(names, function, stem) &&
           !(function[stem] && isdigit((unsigned char)function[stem + 1]));
}

void flow_find_liveness(struct arena *arena, const struct flow *flow, struct block_order order,
                        const char *void_functions)
{
    struct summary *summaries = ARENA_NEW(arena, struct summary, flow->blocks.count);
    struct block **stack = ARENA_NEW(arena, struct block *, order.count);
    struct map voids = {.arena = arena};
    for (const char *at = void_functions; *(at += strspn(at, " ")); at += strcspn(at, " "))
        *map_slot(&voids, at, strcspn(at, " ")) = &voids;
    for (size_t first = 0; first < flow->blocks.count;)
        first = seed_function(flow, first, is_among(&voids, flow->blocks.items[first]->function),
                              summaries);
    do {
        propagate(order, summaries, stack);
    } while (carry_flags(order));
}
