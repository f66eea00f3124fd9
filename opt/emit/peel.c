/* Choosing the stream to align, and finding at run time how far off it is. */

#include "opt/emit/peel.h"

enum {
    LONG_CHUNKS = 8, /* one chunk more hardly shows in this many */
    LOAD_WEIGHT = 2,
    STORE_WEIGHT = 3, /* a write keeps its bank for longer */
    INNER_WEIGHT = 8
};

struct candidate {
    expr base;
    int64_t bytes, weight;
};

static bool describe(const struct plan *plan, expr access, struct candidate *candidate)
{
    const unsigned segment = moving_segment(access->args[0]);
    const int64_t bytes = access->bits / 8;
    struct affine affine;
    /* The input need not load what a masked access's address is made from. */
    if (!affine_address(plan->lift, access->args[0], segment, &affine) ||
        !expr_is(affine.stride, plan->descends ? -bytes : bytes) ||
        (affine.base->traits & HAS_LOAD && !expr_is(access->args[1], -1)))
        return false;
    *candidate = (struct candidate){affine.base, bytes,
                                    bytes * (access->op == OP_STORE ? STORE_WEIGHT : LOAD_WEIGHT) *
                                        (segment ? INNER_WEIGHT : 1)};
    return true;
}

/* Accesses that are whole blocks apart are aligned together, so their weights add up. */
static bool choose_stream(const struct plan *plan, int64_t block, struct candidate *best)
{
    expr_list accesses = {0};
    VECTOR(struct candidate) candidates = {0};
    struct candidate found;
    plan_accesses(plan, &accesses);
    VECTOR_EACH(access, &accesses)
        if (describe(plan, *access, &found))
            VECTOR_PUSH(plan->lift->arena, &candidates, found);
    *best = (struct candidate){0};
    VECTOR_EACH(candidate, &candidates) {
        int64_t weight = 0, distance;
        VECTOR_EACH(other, &candidates)
            if (other->bytes == candidate->bytes &&
                expr_distance(other->base, candidate->base, &distance) && distance % block == 0)
                weight += other->weight;
        if (weight > best->weight)
            *best = (struct candidate){candidate->base, candidate->bytes, weight};
    }
    return best->weight > 0;
}

/* Lanes that stand for one iteration may be parted if no access can tell. A bail must hand back
   whole iterations, and a register that was set before the loop has a lane for each. */
static bool may_part_iterations(const struct plan *plan)
{
    expr_list roots = {0}, tiles = {0};
    plan_roots(plan, &roots);
    VECTOR_EACH(root, &roots)
        expr_collect(*root, OP_TILE, &tiles);
    VECTOR_EACH(tile, &tiles)
        if (!plan->lift->pim_registers[(*tile)->number - SLOT_PIM].is_uniform)
            return false;
    return !plan->bails.count && !plan->scattered && !plan->lift->inners.count &&
           !(plan->accumulators.count && (plan->descends || keeps_last_values(plan)));
}

static expr masked(expr value, int64_t period)
{
    return expr_integer(OP_AND, value, expr_like(value, period - 1));
}

static expr zero_unless(expr condition, expr value)
{
    return expr_select(condition, value, expr_like(value, 0));
}

/* A falling stream is a rising one in the mirror. */
static expr position_of(const struct plan *plan, struct candidate stream)
{
    expr edge =
        plan->descends ? expr_scale(expr_offset(stream.base, stream.bytes), -1) : stream.base;
    return expr_integer(OP_SHR, edge, expr_like(edge, __builtin_ctzll((uint64_t)stream.bytes)));
}

bool peel_start(struct vectors *vectors, expr total, struct peel *peel)
{
    const struct plan *plan = vectors->plan;
    struct host *host = vectors->host;
    const int64_t block = plan->options->assemble.target->machine.block_bytes;
    const int64_t lanes = vectors->lanes;
    struct candidate stream;
    if (!plan->options->peels || !plan->counted || lanes % plan->unroll ||
        (total->op == OP_CONSTANT && total->number <= lanes) ||
        !choose_stream(plan, block, &stream) || block <= stream.bytes)
        return false;

    expr start = position_of(plan, stream);
    *peel = (struct peel){expr_add(start, vectors->done), .lanes = lanes, .granule = plan->unroll};
    peel->block = block / stream.bytes < lanes ? block / stream.bytes : lanes;
    peel->is_long = expr_compare(OP_ULT, expr_like(total, LONG_CHUNKS * lanes), total);
    peel->is_allowed = expr_compare(OP_ULT, expr_like(total, lanes), total);
    if (plan->limit)
        peel->is_allowed =
            expr_and(peel->is_allowed,
                     expr_compare(OP_ULT, expr_like(total, lanes / plan->unroll), plan->limit));
    expr is_even = is_zero(masked(start, plan->unroll));
    host_operand(host, start);
    if (!may_part_iterations(plan)) {
        peel->is_allowed = expr_and(peel->is_allowed, is_even);
    } else if (plan->accumulators.count && plan->unroll > 1) {
        peel->is_allowed = expr_and(peel->is_allowed, expr_or(peel->is_long, is_even));
        peel->phase = host_variable(host, expr_like(total, 0));
    }

    /* A short loop is peeled only if its last chunk has room for the lanes that it gains. */
    expr has_room = expr_compare(OP_ULT, masked(expr_offset(total, -1), lanes),
                                 expr_like(total, lanes - peel->block + 1));
    peel->mask = host_variable(
        host, zero_unless(peel->is_allowed,
                          expr_select(peel->is_long, expr_like(total, lanes - 1),
                                      zero_unless(has_room, expr_like(total, peel->block - 1)))));
    return true;
}

expr peel_skew(const struct peel *peel)
{
    return expr_integer(OP_AND, peel->position, peel->mask);
}

/* Where several chunks are under way, one more that only reaches the next block costs nothing. */
expr peel_overlap_skew(const struct peel *peel, uint32_t groups, uint32_t window)
{
    expr within = masked(peel->position, peel->block);
    expr to_block = zero_unless(is_nonzero(within), expr_offset(within, peel->lanes - peel->block));
    return zero_unless(peel->is_allowed,
                       expr_select(peel->is_long, masked(peel->position, groups * peel->lanes),
                                   window > 2 ? to_block : peel_skew(peel)));
}

expr peel_needs_turn(const struct peel *peel)
{
    return peel->phase ? is_nonzero(masked(peel_skew(peel), peel->granule))
                       : expr_truth(peel->mask->pool, false);
}

/* An accumulator's lanes belong to the lanes of an iteration in rotation, and a chunk that stops
   within one shifts that. The shifts add up to whole iterations in the end. No instruction moves
   lanes sideways, so they go through the frame. */
void peel_turn_accumulators(struct vectors *vectors, const struct reductions *reductions,
                            const struct peel *peel)
{
    struct host *host = vectors->host;
    const struct plan *plan = vectors->plan;
    const int count_register = vectors->count_register;
    if (!peel->phase)
        return;
    const char *unturned = host_new_label(host);
    const struct operand buffer =
        host_reserve(host, (peel->lanes + peel->granule) * vectors->widest / 8);
    host_set(host, vectors->count, masked(expr_sub(vectors->done, peel->phase), peel->granule));
    host_jump_unless(host, is_nonzero(vectors->count), unturned);
    host_set(host, peel->phase, vectors->done);
    for (size_t i = 0; i < plan->accumulators.count; i++) {
        const unsigned bits = plan->accumulators.items[i].term->bits;
        const vreg *total = &reductions->accumulators[i];
        struct operand shifted = buffer;
        shifted.index = count_register;
        shifted.scale = bits / 8;
        vector_emit(
            vectors,
            (struct operation){
                "store", bits, {*total}, .memory = displaced(buffer, peel->lanes * bits / 8)});
        vectors->count_register = PIM_NO_REGISTER;
        vector_emit(vectors, (struct operation){"store", bits, {*total}, .memory = buffer});
        vector_emit(vectors, (struct operation){"load", bits, .result = total, .memory = shifted});
        vectors->count_register = count_register;
    }
    host_label(host, unturned);
}
