/* Telling the user, and pim-cc, what became of each loop. */

#include "opt/loop/outcome.h"

#include "opt/loop/lines.h"

static void describe_plan(const struct plan *plan, struct text *text)
{
    const struct lift *lift = plan->lift;
    if (lift->inners.count == 1)
        text_puts(text, ", around its inner loop");
    else if (lift->inners.count)
        text_printf(text, ", around its %zu inner loops", lift->inners.count);
    if (plan->copies > 1)
        text_printf(text, ", rolled up from %u copies", plan->copies);
    if (plan->accumulators.count)
        text_printf(text, ", with a %sreduction",
                    op_is_float(plan->accumulators.items->op) ? "reassociated " : "");
    if (plan->scattered)
        text_printf(text, ", with %zu strided or indexed access%s", plan->scattered,
                    plan->scattered == 1 ? "" : "es");
}

void describe_shape(const struct shape *shape, const struct emitted *code, struct text *remark)
{
    if (shape->takes_leftovers && remark->length)
        return;
    if (remark->length)
        text_puts(remark, "; or else at ");
    else
        text_puts(remark, shape->input->lift->pim_isa ? "resized to " : "offloaded at ");
    if (code->least_bytes != code->most_bytes)
        text_printf(remark, "%u to ", code->least_bytes);
    text_printf(remark, "%u bytes", code->most_bytes);
    if (shape->manner)
        text_printf(remark, ", %s", shape->manner);
    else
        describe_plan(shape->input, remark);
    if (shape->verdict)
        text_puts(remark, shape->verdict);
}

static void dump_plan(const struct plan *plan, struct text *text)
{
    expr_list roots = {0};
    plan_roots(plan, &roots);
    const struct {
        const char *verb;
        const expr_list *list;
    } parts[] = {{"computes", &roots},
                 {"checks", &plan->checks},
                 {"cuts after", &plan->cuts},
                 {"limits chunks to", &(expr_list){(expr[]){plan->limit}, plan->limit != NULL}}};
    text_printf(text, "  %u lanes an iteration; %s\n", plan->unroll,
                plan->finishes ? "finishes the loop" : "leaves the last iteration");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        VECTOR_EACH(item, parts[i].list) {
            text_printf(text, "  %s ", parts[i].verb);
            expr_print(text, *item);
            text_puts(text, "\n");
        }
}

void dump_shape(const struct shape *shape, struct text *text)
{
    if (shape->manner)
        text_printf(text, "  %s:\n", shape->manner);
    dump_plan(shape->input, text);
    VECTOR_EACH(part, &shape->parts) {
        text_printf(text, "  part %d:\n", (int)(part - shape->parts.items) + 1);
        dump_plan(*part, text);
    }
}

/* A compiler gives the exit test the line of the "for"; in assembly, the top says most. */
struct place loop_place(const struct loop *loop, const struct place *lines, const char *own_file)
{
    const size_t top = loop->header->insns->statement;
    struct place place = top == SURVEY_NONE ? (struct place){own_file} : lines[top];
    VECTOR_EACH(block, &loop->blocks) {
        const struct block *at = *block;
        const size_t last = at->insns[at->insn_count - 1].statement;
        if (place.file != own_file && last != SURVEY_NONE && at->loop == loop &&
            at->control == X86_BRANCH && at->taken && at->next &&
            !(loop_contains(loop, at->taken) && loop_contains(loop, at->next)))
            place = lines[last];
    }
    return place;
}

void report_outcomes(struct arena *arena, const struct flow *flow, const struct outcome *outcomes,
                     struct diagnostics *diag)
{
    const struct source *source = &flow->survey->source;
    const struct place *lines = source_lines(arena, source);
    for (size_t i = 0; i < flow->loops.count; i++) {
        const struct loop *loop = flow->loops.items[i];
        const char *function = loop->header->function;
        if (outcomes[i].remark) /* a twin's loops have none */
            diag_report(diag, SEVERITY_REMARK, loop_place(loop, lines, source->file.name),
                        "loop%s%s %s", function ? " in " : "", function ? function : "",
                        outcomes[i].remark);
    }
}

const char *summarize_outcomes(struct arena *arena, const struct flow *flow,
                               const struct outcome *outcomes)
{
    struct text text = {.arena = arena};
    for (size_t i = 0; i < flow->loops.count;) {
        const char *function = flow->loops.items[i]->header->function;
        size_t innermost = 0, nests = 0, nested = 0, tangled = 0;
        for (; i < flow->loops.count && flow->loops.items[i]->header->function == function; i++) {
            const size_t children = flow->loops.items[i]->children.count;
            innermost += outcomes[i].rewritten && !children;
            nests += outcomes[i].rewritten && children;
            nested += outcomes[i].rewritten ? children : 0;
            tangled += outcomes[i].is_tangled && !children;
        }
        if (function)
            text_printf(&text, "%zu %zu %zu %zu %s\n", innermost, nests, nested, tangled, function);
    }
    return text_string(&text);
}
