/* Vector loads and stores: consecutive where the address steps by one element,
   strided where it steps evenly, and through indices otherwise. */

#include "opt/emit/vector.h"

enum { MAX_INDEX_SCALE = 255, MAX_TILE_COPIES = 32 };

static void address_evenly(struct vectors *vectors, expr access, const struct affine *affine,
                           struct operation *operation)
{
    const bool stores = access->op == OP_STORE;
    expr stride = expr_scale(affine->stride, vectors->plan->descends ? -1 : 1);
    operation->address = expr_add(affine->base, expr_mul(affine->stride, first_iteration(vectors)));
    if (expr_is(stride, access->bits / 8)) {
        operation->does = stores ? "store" : "load";
    } else {
        operation->does = stores ? "store_strided" : "load_strided";
        operation->stride = stride;
    }
}

/* Sees ADDRESS as BASE + SCALE * the index that it returns. */
static expr index_of(expr address, unsigned bits, expr *base, int64_t *scale)
{
    expr index = expr_terms_with(address, VARIES_OUTER | NEEDS_VPU);
    *base = expr_sub(address, index);
    *scale = 1;
    if (index->op == OP_SUM && index->count == 1 && index->coefficients[0] > 0 &&
        index->coefficients[0] <= MAX_INDEX_SCALE) {
        *scale = index->coefficients[0];
        index = index->args[0];
    }
    return index->op == OP_SEXT && bits == 32 ? index->args[0] : index;
}

unsigned moving_segment(expr address)
{
    expr_list iterations = {0};
    unsigned segment = 0;
    expr_collect(address, OP_ITERATION, &iterations);
    VECTOR_EACH(iteration, &iterations)
        segment |= (unsigned)(*iteration)->number;
    return segment;
}

/* The guard has checked the same addresses, so the ranges that this assumes are covered. */
static bool steps_evenly(struct lift *lift, expr address, struct affine *affine)
{
    const unsigned segment = moving_segment(address);
    if (!affine_address(lift, address, segment, affine))
        return false;
    if (segment)
        affine->base =
            expr_add(affine->base, expr_mul(affine->pitch, expr_iteration(lift->pool, segment)));
    return true;
}

struct prepared vector_prepare(struct vectors *vectors, expr access)
{
    static const char *const indexed[2][2] = {{"gather", "gather_narrow"},
                                              {"scatter", "scatter_narrow"}};
    const bool stores = access->op == OP_STORE;
    struct prepared prepared = {access, {.bits = access->bits}};
    struct operation *operation = &prepared.operation;
    if (stores)
        operation->sources[0] = vector_of(vectors, access->args[2]);
    if (!steps_evenly(vectors->plan->lift, access->args[0], &prepared.affine)) {
        expr index =
            index_of(access->args[0], access->bits, &prepared.affine.base, &operation->integer);
        operation->sources[stores] = vector_of(vectors, index);
        operation->bits = index->bits;
        operation->does = indexed[stores][index->bits != access->bits];
    }
    operation->is_masked = !expr_is(access->args[1], -1);
    if (operation->is_masked)
        operation->mask = mask_of(vectors, access->args[1], operation->bits);
    return prepared;
}

vreg vector_access(struct vectors *vectors, struct prepared *prepared)
{
    if (prepared->operation.does)
        prepared->operation.address = prepared->affine.base;
    else
        address_evenly(vectors, prepared->access, &prepared->affine, &prepared->operation);
    return vector_emit(vectors, prepared->operation);
}

static vreg broadcast_again(struct vectors *vectors, unsigned bits, vreg narrow)
{
    const uint32_t lanes = vectors->lanes;
    vectors->lanes = vectors->plan->lift->pim_lanes;
    vector_extract(vectors, bits, narrow, expr_like(vectors->done, 0));
    vectors->lanes = lanes;
    return vector_emit(vectors,
                       (struct operation){"broadcast_gpr", bits, .host_register = X86_RAX});
}

/* No instruction repeats lanes that differ, so they go through the frame. */
vreg vector_tile(struct vectors *vectors, expr tile)
{
    struct lift *lift = vectors->plan->lift;
    const struct pim_register *original = &lift->pim_registers[tile->number - SLOT_PIM];
    if (original->is_uniform)
        return broadcast_again(vectors, tile->bits, original->name);
    const uint32_t lanes = vectors->lanes;
    const int count_register = vectors->count_register;
    const struct operand buffer = host_reserve(vectors->host, lanes * tile->bits / 8);
    vreg pattern = original->name;
    if (lanes < lift->pim_lanes)
        lift_refuse(lift, "a register that is set before it cannot be made narrower");

    vectors->count_register = PIM_NO_REGISTER;
    for (vectors->lanes = lift->pim_lanes; vectors->lanes < lanes;) {
        const uint32_t wanted = lanes / vectors->lanes;
        const uint32_t copies = wanted < MAX_TILE_COPIES ? wanted : MAX_TILE_COPIES;
        for (uint32_t i = 0; i < copies; i++)
            vector_emit(vectors,
                        (struct operation){
                            "store",
                            tile->bits,
                            {pattern},
                            .memory = displaced(buffer, i * vectors->lanes * tile->bits / 8)});
        vectors->lanes *= copies;
        pattern = vector_emit(vectors, (struct operation){"load", tile->bits, .memory = buffer});
    }
    vectors->lanes = lanes;
    vectors->count_register = count_register;
    return pattern;
}
