/* Each update in turn: match it, find its place in the text, write it, and say what happened. */

#include "config.h"

#include "opt/atomics/atomics.h"

#include "opt/atomics/update.h"
#include "opt/loop/lines.h"

#include <string.h>

struct walk {
    struct atomics *pass;
    const struct place *lines; /* by statement; NULL without --remarks */
    bool has_frame_pointer;    /* the function in hand */
};

static struct x86_registers *live_after_each(struct arena *arena, const struct block *block)
{
    struct x86_registers *after = ARENA_NEW(arena, struct x86_registers, block->insn_count);
    struct x86_registers live = block->live_out;
    for (size_t i = block->insn_count; i--;) {
        struct x86_effects effects;
        after[i] = live;
        flow_effects(block->section, &block->insns[i], &effects);
        x86_remove(&live, &effects.kills);
        x86_add(&live, &effects.reads);
    }
    return after;
}

static bool sets_frame_pointer(const struct block *block, const struct survey_insn *insn)
{
    static const uint8_t mov_rbp_rsp[] = {0x48, 0x89, 0xe5};
    return insn->length == sizeof mov_rbp_rsp &&
           memcmp(block->section->bytes + insn->offset, mov_rbp_rsp, sizeof mov_rbp_rsp) == 0;
}

/* The last of the statements that make the COUNT instructions from INSN on, and nothing
   more. SURVEY_NONE if there are no such statements. */
static size_t last_statement(const struct survey *survey, const struct survey_section *section,
                             const struct survey_insn *insn, size_t count)
{
    const struct survey_position *positions = survey->positions;
    const size_t first = insn->statement, number = (size_t)(section - survey->sections.items);
    const uint64_t end = insn[count - 1].offset + insn[count - 1].length;
    if (first == SURVEY_NONE || survey->source.statements.items[first].kind != STATEMENT_HOST ||
        positions[first].offset != insn->offset)
        return SURVEY_NONE;
    for (size_t at = first; positions[at].section == number; at++) {
        const bool is_final = at + 1 == survey->source.statements.count;
        const struct survey_position next =
            is_final ? (struct survey_position){number, section->size} : positions[at + 1];
        if (is_final || next.offset >= end)
            return next.section == number && next.offset == end ? at : SURVEY_NONE;
    }
    return SURVEY_NONE;
}

static const struct pim_opcode *offload(const struct walk *walk, const struct block *block,
                                        const struct survey_insn *insn, struct update *update)
{
    const int8_t base = update->address.memory.base;
    const size_t last =
        last_statement(walk->pass->flow->survey, block->section, insn, update->insn_count);
    if (base == X86_RSP || (base == X86_RBP && walk->has_frame_pointer))
        update->refusal = "it is on the stack, which stays in the cache";
    else if (!update->refusal && last == SURVEY_NONE)
        update->refusal = "it is a part of a macro, a repeated block or an included file";
    return update->refusal ? NULL : write_update(walk->pass, update, insn->statement, last);
}

static void remark(const struct walk *walk, const struct block *block, size_t statement,
                   const struct update *update, const struct pim_opcode *opcode)
{
    const struct place own = {walk->pass->flow->survey->source.file.name};
    diag_report(walk->pass->diag, SEVERITY_REMARK,
                statement == SURVEY_NONE ? own : walk->lines[statement], "%s '%s'%s%s %s %s",
                update->is_locked ? "atomic" : "update", update->name,
                block->function ? " in " : "", block->function ? block->function : "",
                opcode ? "offloaded as" : "left alone:", opcode ? opcode->name : update->refusal);
}

static void walk_block(struct walk *walk, const struct block *block, const char *objection)
{
    struct arena *arena = walk->pass->arena;
    const struct x86_registers *live = live_after_each(arena, block);
    walk->has_frame_pointer &= !block->starts_function;
    for (size_t i = 0; i < block->insn_count; i++) {
        const struct survey_insn *insn = &block->insns[i];
        struct update update;
        walk->has_frame_pointer |= sets_frame_pointer(block, insn);
        if (!match_update(arena, block, i, live, &update))
            continue;
        if (objection)
            update.refusal = objection;
        const struct pim_opcode *opcode = offload(walk, block, insn, &update);
        if (walk->lines)
            remark(walk, block, insn->statement, &update, opcode);
        i += update.insn_count - 1;
    }
}

void offload_atomics(struct atomics *pass, const char *const *objections)
{
    const struct flow *flow = pass->flow;
    struct walk walk = {
        pass, pass->options->remarks ? source_lines(pass->arena, &flow->survey->source) : NULL};
    for (size_t i = 0; i < flow->blocks.count; i++)
        if (flow->blocks.items[i]->order != SIZE_MAX)
            walk_block(&walk, flow->blocks.items[i], objections[i]);
}
