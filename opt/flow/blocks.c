/* Cuts each section's instructions into basic blocks, and joins them with edges. */

#include "config.h"

#include "opt/flow/passes.h"

/* A call with only padding between it and the next function does not return. */
static bool ends_function(const struct survey_section *section, const struct mark *marks,
                          size_t index)
{
    for (index++; index < section->insns.count; index++) {
        if (marks[index].starts_function || marks[index].is_target || marks[index].is_entry)
            return marks[index].starts_function && marks[index].function;
        if (section->insns.items[index].kind != SURVEY_PADDING)
            return false;
    }
    return true;
}

static void cut_section(struct arena *arena, struct flow *flow,
                        const struct survey_section *section, struct mark *marks)
{
    struct block *block = NULL;
    const char *function = NULL;
    for (size_t i = 0; i < section->insns.count; i++) {
        struct mark *mark = &marks[i];
        if (mark->starts_function)
            function = mark->function;
        if (!block || block->control != X86_NEXT || mark->is_target || mark->is_entry) {
            mark->block = ARENA_NEW(arena, struct block, 1);
            if (block && (block->control == X86_NEXT || block->control == X86_BRANCH))
                block->next = mark->block;
            block = mark->block;
            *block = (struct block){.number = flow->blocks.count,
                                    .section = section,
                                    .insns = &section->insns.items[i],
                                    .is_entry = mark->is_entry,
                                    .starts_function = mark->starts_function,
                                    .function = function,
                                    .order = SIZE_MAX};
            VECTOR_PUSH(arena, &flow->blocks, block);
        }
        block->insn_count++;
        block->has_call |= mark->control == X86_CALL;
        if (mark->control != X86_CALL || ends_function(section, marks, i))
            block->control = mark->control;
    }
}

bool block_is_padding(const struct block *block)
{
    for (size_t i = 0; i < block->insn_count; i++)
        if (block->insns[i].kind != SURVEY_PADDING)
            return false;
    return true;
}

/* STACK has room for every block. */
static void reach(struct block *root, bool *reached, struct block **stack)
{
    size_t depth = 0;
    if (!reached[root->number])
        stack[depth++] = root;
    reached[root->number] = true;
    while (depth) {
        const struct block *block = stack[--depth];
        struct block *const successors[] = {block->taken, block->next};
        for (size_t i = 0; i < COUNT_OF(successors); i++) {
            if (successors[i] && !reached[successors[i]->number]) {
                reached[successors[i]->number] = true;
                stack[depth++] = successors[i];
            }
        }
    }
}

/* Code that nothing visibly reaches may be reached in a way that we missed. */
static const bool *adopt_strays(struct arena *arena, const struct flow *flow)
{
    bool *reached = ARENA_NEW(arena, bool, flow->blocks.count);
    struct block **stack = ARENA_NEW(arena, struct block *, flow->blocks.count);
    VECTOR_EACH(block, &flow->blocks)
        if ((*block)->is_entry)
            reach(*block, reached, stack);
    VECTOR_EACH(block, &flow->blocks) {
        if (!reached[(*block)->number] && !block_is_padding(*block)) {
            (*block)->is_entry = true;
            reach(*block, reached, stack);
        }
    }
    return reached;
}

void flow_find_blocks(struct arena *arena, struct flow *flow, struct mark *const *marks)
{
    const struct survey_section *sections = flow->survey->sections.items;
    for (size_t i = 0; i < flow->survey->sections.count; i++)
        cut_section(arena, flow, &sections[i], marks[i]);

    for (size_t i = 0; i < flow->blocks.count; i++) {
        struct block *block = flow->blocks.items[i];
        const size_t last =
            (size_t)(block->insns - block->section->insns.items) + block->insn_count;
        const struct mark *target = marks[block->section - sections][last - 1].target;
        block->taken = target ? target->block : NULL;
    }

    const bool *reached = adopt_strays(arena, flow);
    for (size_t i = 0; i < flow->blocks.count; i++) {
        struct block *block = flow->blocks.items[i];
        if (!reached[i])
            block->next = NULL;
        if (block->next)
            VECTOR_PUSH(arena, &block->next->predecessors, block);
        if (block->taken && block->taken != block->next)
            VECTOR_PUSH(arena, &block->taken->predecessors, block);
    }
}

void flow_build(struct arena *arena, const struct survey *survey, const char *void_functions,
                struct flow *flow)
{
    struct arena scratch = {0};
    *flow = (struct flow){.survey = survey};
    flow_find_blocks(arena, flow, flow_mark_targets(&scratch, survey));
    const struct block_order order = flow_find_dominators(&scratch, flow);
    flow_find_loops(arena, flow, order);
    if (void_functions)
        flow_find_liveness(&scratch, flow, order, void_functions);
    arena_free(&scratch);
}
