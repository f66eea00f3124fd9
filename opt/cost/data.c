/* Where the input's data is, and what that costs either side.

   Caches evict what was used least recently, so an array is found in the first that holds all
   that is touched between two uses of it. That working set is the footprint of the loops inside
   the first enclosing loop that leaves the array where it is. If every loop moves it, the use
   before was by other code, and the set is the whole nest's.

   Whatever is cached is taken to be dirty, as it is when a program has just computed it. */

#include "opt/cost/estimate.h"

#include "opt/loop/stream.h"
#include "opt/nest/view.h"

#include <sys/param.h>

/* The loops that may move an array, from the inside out. If the input is a loop round a nest,
   OWN is a child and the input itself comes first of those AROUND. */
enum { INNER, OWN, AROUND, DIMENSIONS = AROUND + 1 + MAX_LEVELS };

/* Streams that go through the same elements. */
struct array {
    expr base;
    int64_t span;
    bool is_stored;
    expr steps[DIMENSIONS]; /* in bytes; NULL if it moves unevenly */
    expr counts[DIMENSIONS];
    unsigned reuse; /* the first dimension from AROUND on in which it stays, if any */
};

struct data {
    struct estimator *estimator;
    unsigned outside, dimensions; /* the first that is not the input's, and how many in all */
    VECTOR(struct array) arrays;
    unsigned streams; /* that the prefetcher follows */
};

static bool moves(const struct array *array, unsigned dimension)
{
    return !array->steps[dimension] || !expr_is(array->steps[dimension], 0);
}

static bool is_known(expr step)
{
    return step && step->op == OP_CONSTANT;
}

static bool is_same(const struct data *data, const struct array *a, const struct array *b)
{
    for (unsigned i = 0; i < data->dimensions; i++)
        if (i < AROUND ? a->steps[i] != b->steps[i] : moves(a, i) != moves(b, i))
            return false;
    return in_same_array(&data->estimator->around, a->base, b->base);
}

static void follow_parent(struct estimator *estimator, struct array *array)
{
    const struct child *child = estimator->child;
    struct affine affine;
    array->base = in_parent(child, array->base);
    array->counts[AROUND] = estimator->iterations;
    if (!affine_address(estimator->lift, array->base, 0, &affine))
        return;
    array->base = expr_variable_part(affine.base);
    estimator->child = NULL;
    array->steps[AROUND] = typical_step(estimator, affine.stride);
    estimator->child = child;
}

static void add_stream(struct data *data, const struct stream *stream, expr count)
{
    struct estimator *estimator = data->estimator;
    struct array array = {stream->affine.base,
                          stream->high - stream->low,
                          stream->is_store,
                          {typical_step(estimator, stream->affine.pitch),
                           typical_step(estimator, stream->affine.stride)},
                          {typical_count(estimator, stream->pitches), count},
                          data->dimensions};
    if (!moves(&array, INNER) && !moves(&array, OWN))
        return;
    if (estimator->child)
        follow_parent(estimator, &array);
    for (unsigned i = data->outside; i < data->dimensions; i++) {
        array.steps[i] = step_around(estimator, array.base, i - data->outside);
        array.counts[i] = estimator->around.counts[i - data->outside];
    }
    for (unsigned i = data->dimensions; i-- > AROUND;)
        array.reuse = moves(&array, i) ? array.reuse : i;
    VECTOR_EACH(known, &data->arrays)
        if (is_same(data, known, &array)) {
            known->is_stored |= array.is_stored;
            return;
        }
    VECTOR_PUSH(estimator->lift->arena, &data->arrays, array);
}

/* The step of the innermost loop that moves it. */
static expr first_step(const struct array *array)
{
    return array->steps[moves(array, INNER) ? INNER : OWN];
}

static bool is_prefetched(const struct data *data, const struct array *array)
{
    const int64_t reach = data->estimator->rates.machine->host.prefetch_lines;
    return is_known(first_step(array)) && first_step(array)->number <= reach * LINE_BYTES;
}

/* The bytes of cache that each element takes: up to the next one, or else whole lines. */
static expr element_bytes(const struct data *data, const struct array *array)
{
    const int64_t lines = MAX(array->span, LINE_BYTES);
    int64_t bytes = lines;
    for (unsigned i = 0; i < array->reuse; i++)
        if (moves(array, i) && is_known(array->steps[i]))
            bytes = MIN(bytes, array->steps[i]->number);
    expr known = amount(data->estimator, (double)bytes);
    return bytes < lines || is_known(first_step(array)) ? known
                                                        : least_of(first_step(array), known);
}

/* In the dimensions below LIMIT. It is no more than the elements that it visits, nor than the
   distance that it covers. The first is the smaller for rows, so it alone is worked out. */
static expr footprint(const struct data *data, const struct array *array, unsigned limit)
{
    expr visited = element_bytes(data, array), covered = expr_like(visited, 0);
    unsigned known = 0, unknown = 0;
    for (unsigned i = 0; i < limit; i++) {
        if (!moves(array, i))
            continue;
        visited = expr_mul(visited, array->counts[i]);
        covered = covered && array->steps[i]
                      ? expr_add(covered, expr_mul(array->steps[i], array->counts[i]))
                      : NULL;
        *(is_known(array->steps[i]) ? &known : &unknown) += 1;
    }
    return covered && (known > 1 || unknown > 1) ? least_of(visited, covered) : visited;
}

static expr working_set(const struct data *data, unsigned limit)
{
    expr bytes = amount(data->estimator, 0);
    VECTOR_EACH(array, &data->arrays)
        bytes = expr_add(bytes, footprint(data, array, limit));
    return bytes;
}

/* One of the TIMES, by where a working set of so many BYTES lies. */
static expr by_depth(const struct estimator *estimator, expr bytes, const double times[DEPTHS])
{
    expr time = amount(estimator, times[IN_MEMORY]);
    for (enum depth depth = IN_MEMORY; depth-- > 0;)
        if (times[depth] != times[depth + 1])
            time = expr_select(
                expr_compare(OP_ULT, bytes, expr_like(bytes, estimator->rates.held[depth])),
                amount(estimator, times[depth]), time);
    return time;
}

static expr byte_time(const struct estimator *estimator, expr set, unsigned streams)
{
    double each[DEPTHS];
    for (enum depth depth = 0; depth < DEPTHS; depth++)
        each[depth] = host_byte_time(&estimator->rates, depth, streams);
    return by_depth(estimator, set, each);
}

static expr fetching(const struct data *data, const struct array *array, expr set)
{
    const unsigned streams = is_prefetched(data, array) ? data->streams : 0;
    expr time = expr_mul(footprint(data, array, AROUND), byte_time(data->estimator, set, streams));
    if (streams || !is_known(element_bytes(data, array)) ||
        element_bytes(data, array)->number >= LINE_BYTES)
        return time;
    /* Down a long column, each line has left the first cache by when it is next wanted. */
    const struct rates *rates = &data->estimator->rates;
    expr column = array->counts[moves(array, INNER) ? INNER : OWN];
    expr fits = expr_compare(OP_ULT, column, expr_like(column, rates->first_lines));
    expr again = expr_select(fits, expr_like(column, 0),
                             amount(data->estimator, host_byte_time(rates, IN_L2, 0) * LINE_BYTES));
    return expr_add(time, expr_mul(expr_mul(array->counts[INNER], array->counts[OWN]), again));
}

/* The bytes that are handed over for each run of the input. Runs that meet the array again,
   with no other code at it in between, share that. */
static expr handed_over(const struct data *data, const struct array *array)
{
    expr bytes = footprint(data, array, data->outside), runs = expr_like(bytes, 1);
    for (unsigned i = MAX(array->reuse, data->outside); i < data->dimensions && !moves(array, i);
         i++) {
        if (is_shared(&data->estimator->around, array->base, i - data->outside, array->is_stored))
            break;
        runs = expr_mul(runs, array->counts[i]);
    }
    return divided_safely(bytes, runs);
}

/* What the PIM stores, the host must next fetch from memory and not from a cache. */
static expr later_misses(const struct data *data, expr bytes, expr set)
{
    const struct rates *rates = &data->estimator->rates;
    const double extra =
        MAX(0, host_byte_time(rates, IN_MEMORY, 2) - host_byte_time(rates, IN_L3, 2));
    return expr_mul(bytes, by_depth(data->estimator, set, (double[DEPTHS]){extra, extra, 0}));
}

/* A sparse matrix's row starts where an index says, but is then read in order. */
static bool is_along_row(struct lift *lift, const struct access *access)
{
    expr start, step;
    return access->segment % 2 &&
           expr_linear(access->address, expr_iteration(lift->pool, access->segment), &start,
                       &step) &&
           expr_is(step, access->bytes);
}

/* A nest's indices cannot be sampled. Its table is taken to have an element for each row, as
   that of a square sparse matrix has. */
static expr table_of(struct estimator *estimator, const struct access *access)
{
    expr bytes = access->segment % 2 ? expr_scale(estimator->iterations, access->bytes)
                                     : sampled_table(estimator, access);
    return bytes ? noted(estimator, "indexed bytes", bytes) : NULL;
}

/* How many loads and stores go through indices. The first of them stands for all. */
static expr indexed_accesses(struct estimator *estimator)
{
    struct lift *lift = estimator->lift;
    expr accesses = amount(estimator, 0);
    struct affine affine;
    VECTOR_EACH(access, &lift->accesses) {
        if (affine_address(lift, access->address, access->segment, &affine) ||
            is_along_row(lift, access))
            continue;
        if (expr_is(accesses, 0))
            estimator->table_bytes = table_of(estimator, access);
        expr trips = access->segment % 2 ? lift->inners.items[access->segment / 2]->trips
                                         : amount(estimator, 0);
        accesses = expr_add(accesses, typical_count(estimator, trips));
    }
    return expr_mul(accesses, estimator->iterations);
}

static void add_streams(struct data *data, const struct lift *lift, expr count)
{
    stream_list streams = {0};
    find_streams(&(struct plan){lift_copy(lift)}, &streams);
    VECTOR_EACH(stream, &streams)
        add_stream(data, stream, count);
}

static void find_arrays(struct data *data)
{
    struct estimator *estimator = data->estimator;
    data->outside = AROUND + estimator->lift->is_deep;
    data->dimensions = data->outside + estimator->around.levels;
    if (!estimator->lift->is_deep)
        add_streams(data, estimator->lift, estimator->iterations);
    VECTOR_EACH(child, &estimator->lift->children) {
        estimator->child = *child;
        if ((*child)->has_run)
            add_streams(data, (*child)->lift,
                        typical_count(estimator, (*child)->lift->outer.trips));
    }
    estimator->child = NULL;
    VECTOR_EACH(array, &data->arrays)
        data->streams += is_prefetched(data, array);
}

static bool is_in_place(const struct data *data)
{
    VECTOR_EACH(stored, &data->arrays)
        VECTOR_EACH(other, &data->arrays)
            if (stored->is_stored && other != stored &&
                in_same_array(&data->estimator->around, stored->base, other->base))
                return true;
    return false;
}

struct data_time data_time(struct estimator *estimator)
{
    const struct rates *rates = &estimator->rates;
    struct data data = {estimator};
    find_arrays(&data);
    /* A table of unknown size is taken to be where the host does best by it. */
    expr lines = expr_scale(indexed_accesses(estimator), LINE_BYTES), misses = amount(estimator, 0);
    expr table = estimator->table_bytes ? estimator->table_bytes : misses;
    expr host = expr_mul(lines, byte_time(estimator, table, 0)), handed = least_of(lines, table);
    expr sets[DIMENSIONS + 1] = {0};
    VECTOR_EACH(array, &data.arrays) {
        expr *set = &sets[array->reuse], bytes = handed_over(&data, array);
        if (!*set)
            *set = noted(estimator, "working set", working_set(&data, array->reuse));
        expr each = fetching(&data, array, *set);
        host = expr_add(host, data.outside > AROUND ? expr_mul(each, array->counts[AROUND]) : each);
        handed = expr_add(handed, bytes);
        if (array->is_stored)
            misses = expr_add(misses, later_misses(&data, bytes, *set));
    }
    /* Lines leave at the last cache's rate. */
    expr flush = times(least_of(handed, expr_like(handed, rates->held[IN_L3])),
                       rates->host_cycle / rates->machine->host.l3.bytes_per_cycle);
    return (struct data_time){
        noted(estimator, "host's data", host),
        expr_add(noted(estimator, "write-backs", flush), noted(estimator, "later misses", misses)),
        is_in_place(&data)};
}
