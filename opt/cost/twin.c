/* Finding a file's twins, adding up each function's shares, and writing the code that chooses. */

#include "opt/cost/estimate.h"

#include "opt/emit/host.h"
#include "opt/loop/place.h"

#include <string.h>
#include <sys/param.h>

static struct twin *twin_named(const struct map *twins, const char *name)
{
    return name && has_suffix(name, TWIN_SUFFIX)
               ? map_get(twins, name, strlen(name) - strlen(TWIN_SUFFIX))
               : NULL;
}

struct twin *twin_of(const struct map *twins, const struct block *block)
{
    return block->function ? map_get(twins, block->function, strlen(block->function)) : NULL;
}

bool is_twin(const struct map *twins, const char *function)
{
    return twin_named(twins, function) != NULL;
}

void find_twins(struct arena *arena, const struct flow *flow, struct map *twins)
{
    struct map starts = {.arena = arena};
    *twins = starts;
    VECTOR_EACH(item, &flow->blocks) {
        const struct block *block = *item;
        const char *name = block->function;
        if (name && !map_get(&starts, name, strlen(name))) {
            *map_slot(&starts, name, strlen(name)) = *item;
            const size_t length = strlen(name) - strlen(TWIN_SUFFIX);
            const struct block *start =
                has_suffix(name, TWIN_SUFFIX) ? map_get(&starts, name, length) : NULL;
            if (start) {
                struct twin *twin = *map_slot(twins, name, length) =
                    ARENA_NEW(arena, struct twin, 1);
                *twin = (struct twin){
                    {arena, ARENA_NEW(arena, struct expr_pool, 1), flow}, start, block};
                expr_pool_init(twin->lift.pool, arena);
            }
        }
        struct twin *twin = block->loop ? twin_named(twins, name) : NULL;
        if (twin)
            twin->vector_bytes = MAX(twin->vector_bytes, widest_vector(block));
    }
}

size_t twin_statement(const struct twin *twin)
{
    const struct block *start = twin->start;
    if (start->predecessors.count || start->insns->kind != SURVEY_HOST || start->insn_count < 2)
        return SURVEY_NONE;
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    survey_decode(start->section, start->insns, &decoded, operands);
    const struct survey_insn *first = &start->insns[decoded.mnemonic == ZYDIS_MNEMONIC_ENDBR64];
    return opens_statement(twin->lift.flow->survey, start, first) ? first->statement : SURVEY_NONE;
}

static bool is_covered(const struct twin *twin, const struct share *share)
{
    VECTOR_EACH(outer, &twin->shares)
        if (outer != share && outer->own && loop_contains(outer->loop, share->loop->header))
            return true;
    return false;
}

/* Of the outermost loops that have shares. False if none is offloaded, or if an innermost one
   is not accounted for. */
static bool add_up(const struct twin *twin, struct share *total)
{
    total->own = total->in_twin = total->issue = expr_constant(twin->lift.pool, 64, 0);
    total->is_offloaded = false;
    VECTOR_EACH(share, &twin->shares) {
        total->is_offloaded |= share->is_offloaded;
        if (is_covered(twin, share) || (!share->own && share->loop->children.count))
            continue;
        if (!share->own)
            return false;
        total->own = expr_add(total->own, share->own);
        total->in_twin = expr_add(total->in_twin, share->in_twin);
        total->issue = expr_add(total->issue, share->issue);
    }
    return total->is_offloaded && !expr_is(total->issue, 0);
}

static expr as_number(expr node, void *data)
{
    return node->op == OP_ENTRY ? expr_like(node, *(const int64_t *)data) : NULL;
}

static bool holds_for(const void *context, expr condition, int64_t arguments)
{
    (void)context;
    return !expr_is(expr_rewrite(condition, as_number, &arguments), 0);
}

static const char *twin_label(const struct host *host, const struct twin *twin)
{
    return host_symbol(host, twin->twin_start->function);
}

/* A call whose sizes are all small goes to the twin with no frame. */
static void emit_shortcut(struct host *host, const struct twin *twin, expr stays)
{
    const int64_t least = break_even(holds_for, NULL, stays, false);
    const char *longer = host_new_label(host);
    expr_list arguments = {0};
    expr_collect(stays, OP_ENTRY, &arguments);
    if (least < 2)
        return;
    VECTOR_EACH(argument, &arguments) {
        host_emit(host, "cmp", gpr_operand((unsigned)(*argument)->number - SLOT_GPR, 4),
                  number_operand(least));
        host_jump(host, "ae", longer);
    }
    host_jump(host, "mp", twin_label(host, twin));
    host_label(host, longer);
}

static void emit_test(struct host *host, const struct twin *twin, expr stays)
{
    const uint16_t live = twin->start->live_in.gprs | twin->twin_start->live_in.gprs;
    const char *passed = host_new_label(host);
    for (unsigned gpr = X86_RAX; gpr <= X86_RDX; gpr++)
        host_borrow(host, gpr);
    host_open_frame(host, live);
    host_jump_unless(host, expr_not(stays), passed);
    host_leave_frame(host, live, twin_label(host, twin));
    host_label(host, passed);
    host_close_frame(host, live);
}

/* Each test has a frame of its own, so that a short call touches little of the stack. A draft
   finds its size. Nothing is in the red zone yet. */
static void add_test(struct host *host, const struct twin *twin, expr stays)
{
    struct host draft = {host->lift, host->setting, .code[LEVEL_SETUP].arena = host->lift->arena};
    if (expr_is(stays, -1))
        return;
    emit_test(&draft, twin, stays);
    *host = (struct host){host->lift, host->setting, .code[LEVEL_SETUP] = host->code[LEVEL_SETUP],
                          .labels = host->labels, .assumed = draft.actual};
    emit_test(host, twin, stays);
}

const char *choose_twin(struct twin *twin, const struct pim_machine *machine,
                        const struct setting *setting)
{
    struct share total;
    if (twin->is_overruled || !add_up(twin, &total))
        return NULL;
    const struct rates rates = rates_of(machine);
    expr gains = expr_compare(OP_ULT, total.own, total.in_twin);
    expr is_long = pays_for_checks(&rates, &(expr_list){&gains, 1}, total.issue, false);
    if (expr_is(gains, -1))
        return NULL;
    struct host host = {&twin->lift, setting, .code[LEVEL_SETUP].arena = twin->lift.arena};
    if (expr_is(gains, 0))
        return arena_printf(twin->lift.arena, "\tjmp\t%s " TWIN_ALWAYS "\n",
                            twin_label(&host, twin));
    emit_shortcut(&host, twin, expr_and(is_long, gains));
    add_test(&host, twin, is_long);
    add_test(&host, twin, gains);
    return twin->lift.refusal ? NULL : text_string(&host.code[LEVEL_SETUP]);
}
