/* Finding twins, restating a loop's estimates in its function's arguments, and the choice. */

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

/* Copies expressions to the twin's pool. */
struct importer {
    const struct estimator *estimator;
    struct twin *twin;
    struct map copies;
    bool is_in_quantity, has_failed;
};

static expr import(struct importer *importer, expr node);

/* An argument may be an int, with anything in its upper half. */
static expr import_whole(struct importer *importer, expr node)
{
    expr copy = import(importer, node);
    const bool is_polynomial = node->op == OP_SUM || node->op == OP_MUL || node->op == OP_OPAQUE;
    return importer->is_in_quantity && is_polynomial ? expr_sext(expr_half(copy, 0)) : copy;
}

static expr import_quantity(struct importer *importer, expr quantity)
{
    if (quantity_at(importer->estimator, quantity)->kind == TABLE_BYTES)
        return expr_constant(importer->twin->lift.pool, 64, LARGE_TABLE_BYTES);
    importer->is_in_quantity = true;
    expr copy = import_whole(importer, at_function_start(importer->estimator, quantity));
    importer->is_in_quantity = false;
    /* What is made from 32 bits needs no upper bound. */
    if (copy->op == OP_MIN && expr_is(copy->args[1], INT32_MAX))
        copy = copy->args[0];
    return expr_integer(OP_MAX, copy, expr_like(copy, 0));
}

static bool may_trap(expr node)
{
    if (node->op < OP_DIV || node->op > OP_UREM)
        return false;
    expr divisor = node->args[1];
    if (divisor->op == OP_UMAX && (node->op == OP_UDIV || node->op == OP_UREM))
        divisor = divisor->args[1];
    return divisor->op != OP_CONSTANT || (int32_t)divisor->number <= 0;
}

static expr import_operator(struct importer *importer, expr node)
{
    struct lift *lift = &importer->twin->lift;
    expr *args = ARENA_NEW(lift->arena, expr, node->count);
    for (size_t i = 0; i < node->count; i++)
        args[i] = node->op == OP_SUM || node->op == OP_MUL ? import(importer, node->args[i])
                                                           : import_whole(importer, node->args[i]);
    if (node->op == OP_DECISION)
        return expr_select(args[0], args[1], args[2]);
    if (node->op != OP_SUM && node->op != OP_CONSTANT)
        return expr_apply(node->op, args, node->count);
    expr sum = expr_constant(lift->pool, node->bits, node->number);
    for (size_t i = 0; i < node->count; i++)
        sum = expr_add(sum, expr_scale(args[i], node->coefficients[i]));
    return sum;
}

static expr import(struct importer *importer, expr node)
{
    const struct values *values = &importer->estimator->around.values;
    struct lift *lift = &importer->twin->lift;
    const size_t key[] = {node->id, importer->is_in_quantity};
    expr copy = map_get(&importer->copies, key, sizeof key);
    for (unsigned gpr = 0; gpr < X86_GPRS; gpr++)
        if (node == values->at_start.values[gpr] && gpr != X86_RSP)
            copy = entry_value(lift, SLOT_GPR + gpr);
    if (copy)
        return copy;
    if (!importer->is_in_quantity && quantity_at(importer->estimator, node)) {
        copy = import_quantity(importer, node);
    } else if ((node->op >= OP_SUM && !may_trap(node)) || node->op == OP_CONSTANT) {
        copy = import_operator(importer, node);
    } else {
        importer->has_failed = true;
        copy = expr_opaque(lift->pool, node->bits);
    }
    *map_slot(&importer->copies, key, sizeof key) = (void *)copy;
    return copy;
}

void add_share(const struct estimator *estimator, struct twin *twin, struct share share)
{
    const struct surroundings *around = &estimator->around;
    struct importer importer = {estimator, twin, {.arena = estimator->lift->arena}};
    importer.has_failed = !around->is_read || around->values.blocks.items[0] != twin->start;
    expr *times[] = {&share.own, &share.in_twin, &share.issue};
    for (size_t i = 0; i < COUNT_OF(times) && !importer.has_failed; i++) {
        *times[i] = import(&importer, *times[i]);
        for (unsigned level = 0; level < around->levels; level++)
            *times[i] = expr_mul(*times[i], import(&importer, around->counts[level]));
    }
    if (!importer.has_failed || share.is_offloaded)
        VECTOR_PUSH(twin->lift.arena, &twin->shares,
                    importer.has_failed ? (struct share){share.loop, .is_offloaded = true} : share);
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
    host_jump(host, "mp", twin->twin_start->function);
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
    host_leave_frame(host, live, twin->twin_start->function);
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
    if (expr_is(gains, 0))
        return arena_printf(twin->lift.arena, "\tjmp\t%s " TWIN_ALWAYS "\n",
                            twin->twin_start->function);

    struct host host = {&twin->lift, setting, .code[LEVEL_SETUP].arena = twin->lift.arena};
    emit_shortcut(&host, twin, expr_and(is_long, gains));
    add_test(&host, twin, is_long);
    add_test(&host, twin, gains);
    return twin->lift.refusal ? NULL : text_string(&host.code[LEVEL_SETUP]);
}
