/* Recording a chunk. Its body is emitted as usual, but the instructions come here. */

#include "opt/emit/pattern.h"

enum { MAX_STEPS = 128 };

/* A value made from nothing is made again for each reader, so that it never waits in a register. */
struct deferred {
    const struct pattern_value *value;
    struct pattern_step step;
};

struct recorder {
    struct arena *arena;
    struct pattern *pattern;
    uint32_t first_own; /* registers from this one up were named during the recording */
    VECTOR(struct pattern_value *) named;
    VECTOR(struct deferred) deferred;
    bool has_failed;
};

static struct pattern_value *find_value(const struct recorder *recorder, vreg name)
{
    for (size_t i = recorder->named.count; i-- > 0;) {
        const vreg known = recorder->named.items[i]->name;
        if (known.is_virtual == name.is_virtual && known.index == name.index &&
            known.vault == name.vault)
            return recorder->named.items[i];
    }
    return NULL;
}

static struct pattern_value *add_value(struct recorder *recorder, vreg name, uint32_t bytes,
                                       const struct pattern_step *maker)
{
    struct pattern *pattern = recorder->pattern;
    struct pattern_value *value = ARENA_NEW(recorder->arena, struct pattern_value, 1);
    *value = (struct pattern_value){name, bytes, pattern->values.count, maker};
    VECTOR_PUSH(recorder->arena, &pattern->values, value);
    pattern->residents += !maker;
    return value;
}

static struct pattern_value *name_value(struct recorder *recorder, vreg name, uint32_t bytes,
                                        const struct pattern_step *maker)
{
    struct pattern_value *value = add_value(recorder, name, bytes, maker);
    VECTOR_PUSH(recorder->arena, &recorder->named, value);
    return value;
}

static void append(struct recorder *recorder, struct pattern_step *step)
{
    step->number = recorder->pattern->steps.count;
    VECTOR_PUSH(recorder->arena, &recorder->pattern->steps, step);
}

static const struct pattern_value *value_read(struct recorder *recorder, vreg name, uint32_t bytes)
{
    const struct pattern_value *value = find_value(recorder, name);
    if (!value)
        return name_value(recorder, name, bytes, NULL);
    recorder->has_failed |= value->bytes != bytes;
    VECTOR_EACH(deferred, &recorder->deferred)
        if (deferred->value == value) {
            struct pattern_step *again = ARENA_NEW(recorder->arena, struct pattern_step, 1);
            *again = deferred->step;
            again->writes = add_value(recorder, name, bytes, again);
            append(recorder, again);
            return again->writes;
        }
    return value;
}

static const struct pattern_value *value_written(struct recorder *recorder, vreg name,
                                                 uint32_t bytes, const struct pattern_step *step)
{
    struct pattern_value *value = find_value(recorder, name);
    if (!value && (!name.is_virtual || name.index < recorder->first_own))
        value = name_value(recorder, name, bytes, NULL);
    if (!value || value->maker)
        return name_value(recorder, name, bytes, step);
    value->is_updated = true;
    return value;
}

/* The host would make such a load even for a chunk that has no lanes. */
static bool loads_for_chunk(expr value)
{
    expr_list loads = {0};
    if (value)
        expr_collect(value, OP_LOAD, &loads);
    VECTOR_EACH(load, &loads)
        if ((*load)->traits & VARIES_CHUNK)
            return true;
    return false;
}

static void add_operand(struct recorder *recorder, struct pattern_step *step,
                        const struct pim_insn *insn, size_t i)
{
    const struct pim_operand *operand = insn->opcode->format->operands[i];
    if (operand->type->kind == PIM_HOST_MEMORY) {
        *(operand->writes ? &step->stores : &step->loads) = true;
        recorder->has_failed |= !step->operation.address;
    } else if (operand->type->kind != PIM_VECTOR) {
        recorder->has_failed |= operand->writes && !step->operation.give_up;
    } else if (operand->reads && operand->role != PIM_ROLE_MASK) {
        step->reads[step->read_count++] =
            value_read(recorder, insn->values[i].vector, pim_operand_bytes(insn, i));
    }
}

void pattern_add(struct vectors *vectors, const struct operation *operation,
                 const struct pim_insn *insn)
{
    struct recorder *recorder = vectors->recorder;
    const struct pim_format *format = insn->opcode->format;
    struct pattern_step *step = ARENA_NEW(recorder->arena, struct pattern_step, 1);
    *step =
        (struct pattern_step){*operation, .is_counted = recorder->pattern->is_whole ||
                                                        vectors->count_register != PIM_NO_REGISTER};
    recorder->has_failed |= loads_for_chunk(operation->address) ||
                            loads_for_chunk(operation->scalar) ||
                            recorder->pattern->steps.count > MAX_STEPS;
    if (recorder->has_failed)
        return;
    for (size_t i = 0; i < format->operand_count; i++)
        add_operand(recorder, step, insn, i);
    for (size_t i = 0; operation->is_masked && i < format->operand_count; i++)
        if (format->operands[i]->role == PIM_ROLE_MASK)
            step->reads[step->read_count++] =
                value_read(recorder, operation->mask, pim_operand_bytes(insn, i));
    for (size_t i = 0; i < format->operand_count; i++)
        if (format->operands[i]->type->kind == PIM_VECTOR && format->operands[i]->writes)
            step->writes =
                value_written(recorder, insn->values[i].vector, pim_operand_bytes(insn, i), step);

    if (!step->read_count && !step->loads && step->writes && step->writes->maker &&
        !(operation->scalar && operation->scalar->traits & HAS_LOAD))
        VECTOR_PUSH(recorder->arena, &recorder->deferred, {step->writes, *step});
    else
        append(recorder, step);
}

static void summarize(struct recorder *recorder)
{
    struct pattern *pattern = recorder->pattern;
    size_t kept = 0;
    VECTOR_EACH(value, &pattern->values) {
        bool is_used = true;
        VECTOR_EACH(deferred, &recorder->deferred)
            is_used &= deferred->value != *value;
        if (is_used)
            pattern->values.items[(*value)->number = kept++] = *value;
    }
    pattern->values.count = kept;
    VECTOR_EACH(value, &pattern->values)
        pattern->bytes = (*value)->bytes > pattern->bytes ? (*value)->bytes : pattern->bytes;
    VECTOR_EACH(value, &pattern->values)
        pattern->has_halves |= (*value)->maker && (*value)->bytes < pattern->bytes;
    VECTOR_EACH(step, &pattern->steps)
        pattern->bails |= (*step)->operation.give_up != NULL;
}

static void forget_chunk(struct vectors *vectors)
{
    size_t kept = 0;
    VECTOR_EACH(held, &vectors->held)
        if (held->level < LEVEL_CHUNK)
            vectors->held.items[kept++] = *held;
    vectors->held.count = kept;
}

const struct pattern *pattern_record(struct vectors *vectors, struct reductions *reductions,
                                     bool is_whole)
{
    struct host *host = vectors->host;
    struct arena *arena = host->lift->arena;
    struct recorder recorder = {arena, ARENA_NEW(arena, struct pattern, 1), vectors->next_register};
    const int count_register = vectors->count_register;
    recorder.pattern->is_whole = is_whole;
    vectors->recorder = &recorder;
    vectors->hoisted = vectors->plan->options->assemble.target->machine.vpu.registers;
    if (is_whole)
        vectors->count_register = PIM_NO_REGISTER;

    host_switch(host, LEVEL_CHUNK);
    emit_body(vectors, reductions, "");
    recorder.has_failed |= host->code[LEVEL_CHUNK].length || host->lift->refusal;
    host->code[LEVEL_CHUNK] = (struct text){.arena = arena};
    host_close_level(host);
    forget_chunk(vectors);
    vectors->recorder = NULL;
    vectors->count_register = count_register;

    summarize(&recorder);
    return recorder.has_failed || !recorder.pattern->steps.count ? NULL : recorder.pattern;
}
