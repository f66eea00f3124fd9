/* Each loop in turn: lift, plan, emit and place, or say why not. */

#include "opt/rewrite.h"

#include "libasm/cfi.h"
#include "opt/alloc/allocate.h"
#include "opt/atomics/atomics.h"
#include "opt/cost/cost.h"
#include "opt/emit/emit.h"
#include "opt/loop/jumps.h"
#include "opt/loop/outcome.h"
#include "opt/loop/place.h"
#include "opt/loop/shortcut.h"
#include "opt/tuning.h"

#include <stdlib.h>
#include <string.h>

#define EXCLUSION_MARK "pim-opt: exclude"

struct rewriter {
    struct arena *arena;
    const struct opt_options *options;
    const struct flow *flow;
    struct edits *edits;
    struct diagnostics *diag;
    const bool *cfi_follows_rsp;
    const bool *has_counted_jump; /* by block */
    struct map outcomes;          /* by loop */
    struct map marked;            /* the functions that hold an EXCLUSION_MARK */
    struct map tuned;             /* the loops that have options of their own */
    struct map twins;             /* by the function that has each */
    uint32_t first_register;
    unsigned long next_label;
};

/* New names must differ from the file's own, which an earlier run may have written. */
static void reserve_names(struct rewriter *rewriter)
{
    const struct survey *survey = rewriter->flow->survey;
    VECTOR_EACH(symbol, &survey->symbols) {
        const char *number = symbol->name ? skip_prefix(symbol->name, LABEL_PREFIX) : NULL;
        if (number && strtoul(number, NULL, 10) >= rewriter->next_label)
            rewriter->next_label = strtoul(number, NULL, 10) + 1;
    }
    rewriter->first_register = (uint32_t)virtual_registers_end(survey);
}

/* The mark is a comment, so it belongs to the function of the next instruction. */
static void find_marked_functions(struct rewriter *rewriter)
{
    const struct source *source = &rewriter->flow->survey->source;
    const char *text = source->file.bytes, *mark = strstr(text, EXCLUSION_MARK);
    if (!mark)
        return;
    const struct block **makes =
        ARENA_NEW(rewriter->arena, const struct block *, source->statements.count);
    VECTOR_EACH(block, &rewriter->flow->blocks)
        for (size_t i = 0; i < (*block)->insn_count; i++)
            if ((*block)->insns[i].statement != SURVEY_NONE &&
                (*block)->insns[i].kind != SURVEY_PADDING)
                makes[(*block)->insns[i].statement] = *block;
    for (size_t i = 0; mark && i < source->statements.count; i++) {
        const char *start = text + source->statements.items[i].start;
        if (!makes[i] || start < mark)
            continue;
        if (makes[i]->function)
            *map_slot(&rewriter->marked, makes[i]->function, strlen(makes[i]->function)) = rewriter;
        mark = strstr(start, EXCLUSION_MARK);
    }
}

/* A name also stands for the compiler's clones of the function, such as f.constprop.0. */
static bool is_excluded(const struct rewriter *rewriter, const char *function)
{
    const char *excluded = rewriter->options->excluded;
    return function &&
           (map_get(&rewriter->marked, function, strlen(function)) ||
            is_word_of(excluded, function) ||
            is_word_of(excluded, arena_strndup(rewriter->arena, function, strcspn(function, "."))));
}

static const char *objection_of_jumps(const struct rewriter *rewriter, const struct block *block)
{
    if (rewriter->has_counted_jump[block->number])
        return "a jump in its function counts bytes";
    return is_near_short_jump(block) ? "a 'loop' or 'jrcxz' is near it" : NULL;
}

static bool pim_registers_overlap(const struct lift *lift, uint32_t vpu_bytes)
{
    for (unsigned i = 0; i < lift->pim_register_count; i++)
        for (unsigned j = 0; j < lift->pim_register_count; j++) {
            const struct pim_register *a = &lift->pim_registers[i], *b = &lift->pim_registers[j];
            if (!a->name.is_virtual && !b->name.is_virtual && a->name.index == b->name.index &&
                a->name.vault < b->name.vault &&
                (b->name.vault - a->name.vault) * vpu_bytes < a->bits / 8 * lift->pim_lanes)
                return true;
        }
    return false;
}

static struct outcome *outcome_of(struct rewriter *rewriter, const struct loop *loop)
{
    void **slot = map_slot(&rewriter->outcomes, &loop, sizeof loop);
    if (!*slot)
        *slot = ARENA_NEW(rewriter->arena, struct outcome, 1);
    return *slot;
}

/* Of two loops that can both be widened, the one with fewer scattered accesses wins. */
static bool beats_inner_loops(struct rewriter *rewriter, const struct plan *plan)
{
    const struct loop *loop = plan->lift->outer.loop;
    size_t scattered = 0;
    VECTOR_EACH(inner, &loop->children) {
        const struct outcome *outcome = outcome_of(rewriter, *inner);
        if (!outcome->rewritten)
            return true;
        scattered += outcome->scattered;
    }
    return !loop->children.count || plan->scattered < scattered ||
           lift_refuse(plan->lift, "its inner loops are widened instead");
}

/* The code in front of one loop, as it grows shape by shape. */
struct front {
    struct rewriter *rewriter;
    struct placement placement;
    const char *prefix, *exit_label;
    struct text code, remark;
    size_t shapes, scattered;
    bool finishes;
};

static struct setting setting_of(const struct front *front)
{
    const struct rewriter *rewriter = front->rewriter;
    const size_t statement = front->placement.statement;
    return (struct setting){
        rewriter->flow->survey->source.statements.items[statement].dialect,
        rewriter->cfi_follows_rsp[statement],
        front->shapes ? arena_printf(front->code.arena, "%s%zu_", front->prefix, front->shapes)
                      : front->prefix,
        front->exit_label, rewriter->first_register};
}

static bool add_shape(struct front *front, const struct shape *shape)
{
    struct rewriter *rewriter = front->rewriter;
    const struct plan *plan = shape->input;
    const struct setting setting = setting_of(front);
    struct emitted code;
    if (!emit_shape(shape, &setting, &code))
        return false;
    if (opt_dumps(rewriter->options, "plan"))
        dump_shape(shape, &rewriter->diag->text);
    text_puts(&front->code, with_shortcut(plan, &setting, code.text));
    describe_shape(shape, &code, &front->remark);
    front->shapes++;
    front->scattered = plan->scattered;
    front->finishes |= plan->finishes;
    return true;
}

static bool can_emit(const struct front *front, const struct shape *shape)
{
    const struct setting setting = setting_of(front);
    return emit_shape(shape, &setting, &(struct emitted){0});
}

/* Adds it to the front, or to the SHAPES from which the cost model is to choose. */
static bool add_as_written(struct front *front, struct plan nest, bool finishes, shape_list *shapes)
{
    nest.finishes = finishes;
    struct shape *shape = shape_as_written(&nest);
    if (!shape)
        return false;
    if (cost_decides(&nest)
            ? can_emit(front, shape)
            : beats_inner_loops(front->rewriter, shape->input) && add_shape(front, shape)) {
        VECTOR_PUSH(nest.lift->arena, shapes, shape);
        return true;
    }
    nest.lift->refusal = shape->input->lift->refusal;
    nest.lift->is_tangled = shape->input->lift->is_tangled;
    return false;
}

static void add_those_that_pay(struct front *front, const struct plan *nest, shape_list *shapes)
{
    struct rewriter *rewriter = front->rewriter;
    const struct loop *loop = nest->lift->outer.loop;
    struct price *inner = ARENA_NEW(nest->lift->arena, struct price, loop->children.count);
    for (size_t i = 0; i < loop->children.count; i++)
        inner[i] = outcome_of(rewriter, loop->children.items[i])->price;
    weigh_shapes(nest, shapes, inner, twin_of(&rewriter->twins, loop->header),
                 opt_dumps(rewriter->options, "cost") ? &rewriter->diag->text : NULL);

    /* Asking again at each iteration is dear, so it is done only where the answer may change. */
    bool resumes = false;
    VECTOR_EACH(shape, shapes)
        resumes |= (*shape)->round || stores_may_cross((*shape)->input);
    if (nest->lift->retries && !resumes)
        place_on_entry(nest->lift, &front->placement);
    VECTOR_EACH(shape, shapes)
        if (!add_shape(front, *shape))
            nest->lift->refusal = (*shape)->input->lift->refusal;
}

static bool try_shapes(struct rewriter *rewriter, struct lift *lift,
                       const struct placement *placement)
{
    const struct opt_options *options =
        tuning_options(&rewriter->tuned, lift->outer.loop, rewriter->options);
    const struct plan nest = {lift, options,
                              lift->pim_isa ? lift->pim_isa : opt_vector_isa(options),
                              placement->can_finish};
    const char *prefix = arena_printf(lift->arena, LABEL_PREFIX "%lu_", rewriter->next_label);
    struct front front = {rewriter,
                          *placement,
                          prefix,
                          arena_printf(lift->arena, "%sexit", prefix),
                          {.arena = lift->arena},
                          {.arena = rewriter->arena}};
    shape_list found = {0}, shapes = {0};
    find_shapes(&nest, &found);
    VECTOR_EACH(shape, &found)
        if (cost_decides(&nest) ? can_emit(&front, *shape) : add_shape(&front, *shape))
            VECTOR_PUSH(lift->arena, &shapes, *shape);
    if (lift->is_deep && found.count)
        lift->refusal = found.items[0]->input->lift->refusal;
    else if (!lift->is_deep && !(nest.finishes && add_as_written(&front, nest, true, &shapes)))
        add_as_written(&front, nest, false, &shapes);
    if (cost_decides(&nest) && shapes.count)
        add_those_that_pay(&front, &nest, &shapes);
    if (!front.shapes)
        return false;

    struct twin *twin = twin_of(&rewriter->twins, lift->outer.loop->header);
    if (twin && !cost_decides(&nest))
        twin->is_overruled = true;
    place_code(lift, &front.placement,
               tuning_mark_vpu(lift->arena, options, rewriter->options, text_string(&front.code)),
               arena_printf(lift->arena, "%sloop", prefix),
               front.finishes ? front.exit_label : NULL, rewriter->edits);
    rewriter->next_label++;
    *outcome_of(rewriter, lift->outer.loop) = (struct outcome){
        text_string(&front.remark), true, front.scattered, .price = shapes.items[0]->price};
    return true;
}

static bool try_loop(struct rewriter *rewriter, struct arena *arena, const struct loop *loop,
                     struct lift *lift)
{
    const struct opt_options *options = tuning_options(&rewriter->tuned, loop, rewriter->options);
    struct placement placement;
    if (!lift_prepare(arena, rewriter->flow, loop, lift) || !policy_considers(options, lift))
        return false;
    if (lift->is_deep && options->jam == 1)
        return lift_refuse(lift, "it has two levels of loops inside it, and --jam is off");
    if (is_excluded(rewriter, loop->header->function))
        return lift_refuse(lift, "its function is excluded");
    if (!lift_loop(lift))
        return false;
    if (opt_dumps(options, "lift"))
        lift_dump(lift, &rewriter->diag->text);
    if (pim_registers_overlap(lift, options->assemble.target->machine.vpu.bytes))
        return lift_refuse(lift, "one of its PIM registers is a part of another");
    const char *objection = objection_of_jumps(rewriter, loop->header);
    if (objection)
        return lift_refuse(lift, "%s", objection);
    return find_placement(lift, &placement) && try_shapes(rewriter, lift, &placement);
}

static void rewrite_nest(struct rewriter *rewriter, const struct loop *loop)
{
    struct outcome *outcome = outcome_of(rewriter, loop);
    if (outcome->remark || is_twin(&rewriter->twins, loop->header->function))
        return;
    /* Only an innermost loop's outcome matters to its parent, so this goes one level down. */
    VECTOR_EACH(inner, &loop->children)
        if (!(*inner)->children.count)
            rewrite_nest(rewriter, *inner);

    if (opt_dumps(rewriter->options, "lift") || opt_dumps(rewriter->options, "plan") ||
        opt_dumps(rewriter->options, "cost"))
        text_printf(&rewriter->diag->text, "loop at block %zu:\n", loop->header->number);
    struct arena scratch = {0};
    struct lift *lift = ARENA_NEW(&scratch, struct lift, 1);
    if (!try_loop(rewriter, &scratch, loop, lift))
        *outcome = (struct outcome){arena_printf(rewriter->arena, "left alone: %s", lift->refusal),
                                    .is_tangled = lift->is_tangled};
    arena_free(&scratch);
}

static void choose_twins(struct rewriter *rewriter)
{
    const struct source *source = &rewriter->flow->survey->source;
    VECTOR_EACH(block, &rewriter->flow->blocks) {
        struct twin *twin = twin_of(&rewriter->twins, *block);
        const size_t at = twin && twin->start == *block ? twin_statement(twin) : SURVEY_NONE;
        if (at == SURVEY_NONE || objection_of_jumps(rewriter, *block))
            continue;
        const struct setting setting = {
            source->statements.items[at].dialect, rewriter->cfi_follows_rsp[at],
            arena_printf(rewriter->arena, LABEL_PREFIX "%lu_", rewriter->next_label++)};
        const char *code =
            choose_twin(twin, &rewriter->options->assemble.target->machine, &setting);
        if (code)
            edit_insert_before(rewriter->edits, at, code);
    }
}

static const char *objection_to_atomics(struct rewriter *rewriter, const struct block *block)
{
    for (const struct loop *loop = block->loop; loop; loop = loop->parent)
        if (outcome_of(rewriter, loop)->rewritten)
            return "its loop is offloaded";
    if (is_excluded(rewriter, block->function))
        return "its function is excluded";
    return objection_of_jumps(rewriter, block);
}

static void rewrite_atomics(struct rewriter *rewriter)
{
    const struct flow *flow = rewriter->flow;
    const char **objections = ARENA_NEW(rewriter->arena, const char *, flow->blocks.count);
    for (size_t i = 0; i < flow->blocks.count; i++)
        objections[i] = objection_to_atomics(rewriter, flow->blocks.items[i]);
    offload_atomics(&(struct atomics){rewriter->arena, rewriter->options, flow, rewriter->edits,
                                      rewriter->diag, rewriter->cfi_follows_rsp,
                                      rewriter->next_label},
                    objections);
}

const char *rewrite_loops(struct arena *arena, const struct opt_options *options,
                          const struct flow *flow, struct edits *edits, struct diagnostics *diag)
{
    struct rewriter rewriter = {arena,
                                options,
                                flow,
                                edits,
                                diag,
                                cfi_follows_rsp(arena, flow->survey),
                                find_counted_jumps(arena, flow),
                                {.arena = arena},
                                {.arena = arena}};
    struct outcome *outcomes = ARENA_NEW(arena, struct outcome, flow->loops.count);
    rewriter.tuned = tuning_match(arena, options, flow, diag);
    reserve_names(&rewriter);
    find_marked_functions(&rewriter);
    find_twins(arena, flow, &rewriter.twins);
    for (size_t i = 0; i < flow->loops.count; i++) {
        rewrite_nest(&rewriter, flow->loops.items[i]);
        outcomes[i] = *outcome_of(&rewriter, flow->loops.items[i]);
    }
    choose_twins(&rewriter);
    if (options->remarks)
        report_outcomes(arena, flow, outcomes, diag);
    if (opt_dumps(options, "tuning"))
        tuning_dump(flow, outcomes, &diag->text);
    if (options->offloads_atomics)
        rewrite_atomics(&rewriter);
    return summarize_outcomes(arena, flow, outcomes);
}
