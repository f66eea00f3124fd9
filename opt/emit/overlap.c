/* The code of a kernel:

            the steps that the first trip expects to have been done
       top: the kernel                 -> end, once the last chunk is finished
            go to top
       end:

   Each chunk is given its first lane and its count as it begins. One that lies past the end has
   a count of zero and touches nothing. So there is no epilogue, the first and last chunks may be
   short, and a row of two chunks overlaps them as a row of thousands does. */

#include "opt/emit/overlap.h"

#include "opt/alloc/wish.h"

#define NO_CHUNK UINT32_MAX

struct overlapper {
    struct vectors *vectors;
    struct host *host;
    const struct overlap *overlap;
    const struct kernel *kernel;
    const char *finished;

    /* Variables in the frame. Lanes from NEXT to END are not yet begun, and LEFT not finished. */
    expr next, end, left;
    expr front, back;        /* where the last chunk from each end would stop if it could */
    expr goes_back;          /* not zero if every other chunk comes from the back; NULL if never */
    struct operand bounds;   /* the first lane and count of each chunk that is under way */
    uint32_t begun, current; /* chunks, counting those of all groups */
};

static struct operand bound_of(const struct overlapper *writer, uint32_t chunk, bool is_count)
{
    const uint32_t ring = writer->kernel->copies * writer->kernel->groups;
    return displaced(writer->bounds, 8 * (2 * (int64_t)(chunk % ring) + is_count));
}

static void take_from_front(const struct overlapper *writer)
{
    struct host *host = writer->host;
    const struct vectors *vectors = writer->vectors;
    host_set(host, vectors->done, writer->next);
    host_set(host, writer->front, expr_offset(writer->front, writer->overlap->step));
    expr stop = writer->overlap->is_skewed_far ? expr_integer(OP_MAX, writer->front, vectors->done)
                                               : writer->front;
    host_set(host, writer->next, expr_integer(OP_MIN, stop, writer->end));
    host_set(host, vectors->count, expr_sub(writer->next, vectors->done));
}

static void take_from_back(const struct overlapper *writer)
{
    struct host *host = writer->host;
    const struct vectors *vectors = writer->vectors;
    host_set(host, writer->back, expr_offset(writer->back, -writer->overlap->step));
    host_set(host, vectors->done, expr_integer(OP_MAX, writer->back, writer->next));
    host_set(host, vectors->count, expr_sub(writer->end, vectors->done));
    host_set(host, writer->end, vectors->done);
}

static void begin_chunk(struct overlapper *writer)
{
    struct host *host = writer->host;
    const struct vectors *vectors = writer->vectors;
    if (writer->goes_back && writer->begun % writer->kernel->copies % 2) {
        const char *front = host_new_label(host), *taken = host_new_label(host);
        host_jump_unless(host, is_nonzero(writer->goes_back), front);
        take_from_back(writer);
        host_jump(host, "mp", taken);
        host_label(host, front);
        take_from_front(writer);
        host_label(host, taken);
    } else {
        take_from_front(writer);
    }
    writer->current = writer->begun++;
    host_assign(host, bound_of(writer, writer->current, false), vectors->done);
    host_assign(host, bound_of(writer, writer->current, true), vectors->count);
}

static void recall(struct host *host, expr variable, struct operand place)
{
    expr saved = expr_variable(variable->pool, 64, VARIES_CHUNK);
    host_bind(host, saved, place);
    host_set(host, variable, saved);
    host->bindings.count--;
}

static void turn_to(struct overlapper *writer, uint32_t chunk)
{
    while (writer->begun <= chunk)
        begin_chunk(writer);
    if (writer->current == chunk)
        return;
    recall(writer->host, writer->vectors->done, bound_of(writer, chunk, false));
    recall(writer->host, writer->vectors->count, bound_of(writer, chunk, true));
    writer->current = chunk;
}

/* Kernels take registers from the top, since people and the allocator start at the bottom. */
static vreg from_top(const struct overlapper *writer, uint32_t vault, uint32_t index)
{
    const struct opt_options *options = writer->vectors->plan->options;
    return wished_register(vault, options->assemble.target->machine.vpu.registers - 1 - index);
}

static vreg resident_in(const struct overlapper *writer, const struct pattern_value *value,
                        uint32_t group)
{
    const struct kernel *kernel = writer->kernel;
    uint32_t index = kernel->registers;
    for (size_t i = 0; i < value->number; i++)
        index += !kernel->pattern->values.items[i]->maker;
    return group ? from_top(writer, group * kernel->span, index) : value->name;
}

static vreg register_of(const struct overlapper *writer, const struct pattern_value *value,
                        uint32_t chunk)
{
    const struct kernel *kernel = writer->kernel;
    const uint32_t group = chunk % kernel->groups, copy = chunk / kernel->groups % kernel->copies;
    if (!value->maker)
        return resident_in(writer, value, group);
    const uint32_t half = kernel_halves(kernel, value) ? copy % 2 * kernel->span / 2 : 0;
    return from_top(writer, group * kernel->span + half,
                    kernel->indices[copy * kernel->pattern->values.count + value->number]);
}

static void finish_chunk(const struct overlapper *writer)
{
    host_set(writer->host, writer->left, expr_sub(writer->left, writer->vectors->count));
    host_jump_unless(writer->host, is_nonzero(writer->left), writer->finished);
}

static void write_step(struct overlapper *writer, const struct pattern_step *step, uint32_t chunk)
{
    struct vectors *vectors = writer->vectors;
    const int count_register = vectors->count_register;
    struct operation operation = step->operation;
    const vreg result = step->writes ? register_of(writer, step->writes, chunk) : (vreg){0};
    operation.result = &result;
    operation.give_up = operation.give_up ? writer->finished : NULL;
    for (size_t i = 0; i < step->read_count; i++) {
        const bool is_mask = operation.is_masked && i == step->read_count - 1;
        *(is_mask ? &operation.mask : &operation.sources[i]) =
            register_of(writer, step->reads[i], chunk);
    }
    turn_to(writer, chunk);
    vectors->count_register = step->is_counted ? count_register : PIM_NO_REGISTER;
    vector_emit(vectors, operation);
    vectors->count_register = count_register;
    if (step->number == writer->kernel->pattern->steps.count - 1)
        finish_chunk(writer);
}

/* The issues of chunks from FIRST on, counted from there. Each run of one chunk's steps is
   written for every group in turn. */
static void write_issues(struct overlapper *writer, uint32_t first)
{
    const struct kernel *kernel = writer->kernel;
    const struct issue *const end = kernel->issues + kernel->count;
    for (const struct issue *run = kernel->issues, *stop = run; run < end; run = stop) {
        while (stop < end && stop->chunk == run->chunk)
            stop++;
        for (uint32_t group = 0; run->chunk >= first && group < kernel->groups; group++)
            for (const struct issue *issue = run; issue < stop; issue++)
                write_step(writer, issue->step, (run->chunk - first) * kernel->groups + group);
    }
}

static const struct accumulator *accumulator_in(const struct vectors *vectors,
                                                const struct reductions *reductions, vreg name)
{
    for (size_t i = 0; i < vectors->plan->accumulators.count; i++)
        if (reductions->accumulators[i].index == name.index)
            return &vectors->plan->accumulators.items[i];
    return NULL;
}

/* Each further group gets its own copy of what the chunks only read, and its own accumulators,
   which are merged in the end. */
static void share_residents(const struct overlapper *writer, const struct reductions *reductions,
                            bool is_end)
{
    struct vectors *vectors = writer->vectors;
    const int count_register = vectors->count_register;
    vectors->count_register = PIM_NO_REGISTER;
    for (uint32_t group = 1; group < writer->kernel->groups; group++)
        VECTOR_EACH(item, &writer->kernel->pattern->values) {
            const struct pattern_value *value = *item;
            if (value->maker || (is_end && !value->is_updated))
                continue;
            const vreg own = resident_in(writer, value, group);
            const unsigned bits = 8 * value->bytes / vectors->lanes;
            const struct accumulator *sum =
                value->is_updated ? accumulator_in(vectors, reductions, value->name) : NULL;
            if (!sum)
                vector_copy(vectors, bits, value->name, &own);
            else if (is_end)
                vector_emit(vectors, (struct operation){op_name(sum->op),
                                                        bits,
                                                        {own, value->name},
                                                        .result = &value->name});
            else
                vector_emit(
                    vectors,
                    (struct operation){"broadcast_immediate", bits, .result = &own,
                                       .integer = reduction_identity(sum->op, sum->term)->number});
        }
    vectors->count_register = count_register;
}

static void choose_ends(struct overlapper *writer)
{
    struct host *host = writer->host;
    const struct vectors *vectors = writer->vectors;
    const expr_list conditions =
        both_ends_conditions(vectors->plan, writer->kernel, vectors->lanes);
    if (!conditions.count)
        return;
    const char *chosen = host_new_label(host);
    expr step = expr_like(writer->end, writer->overlap->step);
    writer->goes_back = host_variable(host, expr_like(step, 0));
    writer->back = expr_variable(step->pool, 64, VARIES_CHUNK);
    const struct operand back = host_reserve(host, 8);
    host_bind(host, writer->back, back);

    const size_t known = host->bindings.count;
    VECTOR_EACH(condition, &conditions)
        host_jump_unless(host, *condition, chosen);
    expr last = expr_offset(writer->end, -1);
    host_assign(
        host, back,
        expr_add(expr_sub(last, expr_integer(OP_UREM, expr_sub(last, writer->front), step)), step));
    host_assign(host, host_operand(host, writer->goes_back), expr_like(step, 1));
    host_label(host, chosen);
    host->bindings.count = known;
}

void emit_overlap(struct vectors *vectors, const struct reductions *reductions,
                  const struct overlap *overlap)
{
    struct host *host = vectors->host;
    const struct kernel *kernel = overlap->kernel;
    const char *top = host_new_label(host);
    struct overlapper writer = {vectors, host, overlap, kernel, host_new_label(host)};
    writer.left = host_variable(host, overlap->lanes);
    writer.next = host_variable(host, vectors->done);
    writer.front = host_variable(host, expr_sub(vectors->done, overlap->skew));
    expr end = host_variable(host, expr_add(vectors->done, writer.left));
    writer.end = host_variable(host, end);
    writer.bounds = host_reserve(host, 16 * (int64_t)kernel->copies * kernel->groups);
    writer.current = NO_CHUNK;
    choose_ends(&writer);
    share_residents(&writer, reductions, false);
    write_issues(&writer, kernel->copies);

    writer.current = NO_CHUNK;
    host_label(host, top);
    write_issues(&writer, 0);
    host_jump(host, "mp", top);

    host_label(host, writer.finished);
    host_set(host, vectors->done, kernel->pattern->bails ? expr_sub(end, writer.left) : end);
    share_residents(&writer, reductions, true);
    if (kernel->pattern->bails)
        host_jump_unless(host, is_zero(writer.left), overlap->give_up);
}
