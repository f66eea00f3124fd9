/* The dependence test between rounds. A footprint is the bytes that a stream touches
   in the first round, and how far they move from one round to the next. Rounds are
   independent if each store's footprint misses every other altogether, or the two
   move as one and together are no longer than their step. */

#include "opt/loop/stream.h"
#include "opt/nest/deep.h"

/* Variables this close to each other are in one frame or structure, with no array between. */
enum { MAX_GAP = 256 };

struct footprint {
    struct interval first;
    expr step;
    bool is_store;
};

typedef VECTOR(struct footprint) footprint_list;

struct rounds {
    const struct shape *shape;
    struct lift *lift;
    expr last_round;
};

static void require(const struct rounds *rounds, expr condition, const char *otherwise)
{
    if (expr_is(condition, 0) || condition->traits & (VARIES_ANYHOW | NEEDS_VPU))
        lift_refuse(rounds->lift, "%s", otherwise);
    if (!expr_is(condition, -1))
        expr_list_add(&rounds->shape->input->checks, condition);
}

/* Splits ADDRESS, which is in terms of the input's iteration. */
static bool split_address(const struct rounds *rounds, expr address, expr *first, expr *step)
{
    struct lift *lift = rounds->lift;
    address = widen_indices(address, VARIES_ANYHOW, &lift->ranges);
    if (!expr_linear(address, expr_iteration(lift->pool, 0), first, step) ||
        ((*first)->traits | (*step)->traits) & (VARIES_ANYHOW | NEEDS_VPU))
        return lift_refuse(lift, "an address does not step evenly from one iteration to the next");
    /* Rounds that never run could wrap round, which would fool the intervals. */
    require(rounds, expr_compare(OP_ULT, expr_abs(*step), expr_like(*step, INT32_MAX)),
            "a stride is too long");
    return true;
}

/* Could it fault in a round that the input passes over, or never comes to? */
static bool may_fault_in(expr round, expr count)
{
    expr_list risks = {0};
    expr_collect(count, OP_LOAD, &risks);
    for (enum op op = OP_DIV; op <= OP_UREM; op++)
        expr_collect(count, op, &risks);
    VECTOR_EACH(risk, &risks)
        if (expr_mentions(*risk, round) &&
            ((*risk)->op == OP_LOAD || (*risk)->args[1]->op != OP_CONSTANT))
            return true;
    return false;
}

/* A count that changes with the round is taken to be greatest at one end, and held to that. */
static expr most_of(const struct rounds *rounds, expr count)
{
    expr round = rounds->shape->round;
    if (!expr_mentions(count, round))
        return count;
    expr most = expr_integer(OP_UMAX, expr_substitute(count, round, expr_like(round, 0)),
                             expr_substitute(count, round, rounds->last_round));
    const char *otherwise = "the length of a loop inside it changes unevenly";
    if (may_fault_in(round, count))
        lift_refuse(rounds->lift, "%s", otherwise);
    require(rounds, expr_compare(OP_ULT, most, expr_like(most, INT32_MAX)), otherwise);
    require(rounds, expr_at_most(OP_ULT, count, most), otherwise);
    return most;
}

static void add_stream(const struct rounds *rounds, const struct plan *part, struct stream stream,
                       footprint_list *footprints)
{
    struct lift *lift = rounds->lift;
    struct affine *affine = &stream.affine;
    expr round = rounds->shape->round, step;
    if (expr_mentions(affine->stride, round) || expr_mentions(affine->pitch, round))
        lift_refuse(lift, "a stride changes from one iteration to the next");
    if (!split_address(rounds, expr_substitute(affine->base, round, expr_iteration(lift->pool, 0)),
                       &affine->base, &step))
        return;
    stream.pitches = most_of(rounds, stream.pitches);
    expr trips = most_of(rounds, part->lift->outer.trips);
    const struct footprint added = {interval_sweep(stream_first(&stream), affine->stride, trips),
                                    step, stream.is_store};
    VECTOR_EACH(known, footprints)
        if (known->first.low == added.first.low && known->first.high == added.first.high &&
            known->step == step) {
            known->is_store |= added.is_store;
            return;
        }
    VECTOR_PUSH(lift->arena, footprints, added);
}

static void add_part(const struct rounds *rounds, struct plan *part, footprint_list *footprints)
{
    stream_list streams = {0};
    size_t members = 0;
    find_streams(part, &streams);
    VECTOR_EACH(stream, &streams) {
        add_stream(rounds, part, *stream, footprints);
        members += stream->members.count;
    }
    if (members != part->lift->accesses.count)
        lift_refuse(rounds->lift, "a loop inside it has an address that is not affine");
}

static void add_own_accesses(const struct rounds *rounds, footprint_list *footprints)
{
    VECTOR_EACH(access, &rounds->lift->accesses) {
        expr first, step;
        if (access->value && !access->is_cell)
            lift_refuse(rounds->lift, "it stores outside the loops inside it");
        if (split_address(rounds, access->address, &first, &step))
            VECTOR_PUSH(rounds->lift->arena, footprints,
                        {{first, expr_offset(first, access->bytes)}, step, access->value != NULL});
    }
}

/* Joins neighbours, so that a frame full of variables costs the guard no more than one. */
static footprint_list joined(struct arena *arena, const footprint_list *footprints)
{
    footprint_list result = {0};
    VECTOR_EACH(next, footprints) {
        struct footprint *near = NULL;
        int64_t above, below;
        VECTOR_EACH(known, &result)
            if (known->step == next->step && known->is_store == next->is_store &&
                expr_distance(next->first.low, known->first.high, &above) && above < MAX_GAP &&
                expr_distance(known->first.low, next->first.high, &below) && below < MAX_GAP)
                near = known;
        if (!near) {
            VECTOR_PUSH(arena, &result, *next);
            continue;
        }
        if (expr_sub(next->first.low, near->first.low)->number < 0)
            near->first.low = next->first.low;
        if (expr_sub(next->first.high, near->first.high)->number > 0)
            near->first.high = next->first.high;
    }
    return result;
}

static expr never_meet(const struct rounds *rounds, const struct footprint *a,
                       const struct footprint *b)
{
    return intervals_apart(interval_sweep(a->first, a->step, rounds->last_round),
                           interval_sweep(b->first, b->step, rounds->last_round));
}

static void require_apart(const struct rounds *rounds, const footprint_list *own,
                          const footprint_list *others)
{
    VECTOR_EACH(a, own)
        VECTOR_EACH(b, others)
            if ((a->is_store || b->is_store) && (own != others || a < b))
                require(rounds, never_meet(rounds, a, b),
                        "it stores where it keeps a variable or loads a fixed value");
}

/* The guard would find that too, but every time, and the user would be told of a jam. */
static bool is_next_row(struct lift *lift, const struct footprint *a, const struct footprint *b)
{
    expr distance = as_first_entered(lift, expr_sub(a->first.low, b->first.low));
    expr step = as_first_entered(lift, a->step);
    return !expr_is(step, 0) && (distance == step || distance == expr_scale(step, -1));
}

static void require_independent(const struct rounds *rounds, const footprint_list *footprints)
{
    VECTOR_EACH(a, footprints)
        VECTOR_EACH(b, footprints) {
            if (!a->is_store || (b->is_store && b < a))
                continue;
            if (is_next_row(rounds->lift, a, b))
                lift_refuse(rounds->lift, "each iteration uses the row that its neighbour stores");
            expr independent = a == b ? expr_truth(a->step->pool, false) : never_meet(rounds, a, b);
            if (!expr_is(a->step, 0) && !expr_is(b->step, 0))
                independent =
                    expr_or(independent, expr_and(expr_compare(OP_EQ, a->step, b->step),
                                                  intervals_within(a->first, b->first, a->step)));
            require(rounds, independent, "one iteration stores where another loads or stores");
        }
}

/* Unless the rounds may stop early, a cell need not be written back. So the iterations left to
   the host must not load it either. */
static expr last_round_of(const struct plan *input)
{
    const bool covers_host = input->lift->cell_count && !input->stops_early;
    return expr_offset(input->iterations, covers_host ? -input->beyond_trips : -1);
}

bool keep_rounds_apart(const struct shape *shape)
{
    const struct rounds rounds = {shape, shape->input->lift, last_round_of(shape->input)};
    footprint_list own = {0}, parts = {0};
    add_own_accesses(&rounds, &own);
    VECTOR_EACH(part, &shape->parts)
        add_part(&rounds, *part, &parts);
    const footprint_list frames = joined(rounds.lift->arena, &own);
    require_apart(&rounds, &own, &own);
    require_apart(&rounds, &frames, &parts);
    if (shape->round_step > 1)
        require_independent(&rounds, &parts);
    return !rounds.lift->refusal;
}
