/* A shape's time on the VPUs.

   A step is one chunk's pass through a segment. It takes as long as the vaults' buses and banks
   need for its lanes, but no less than a floor that does not depend on how many lanes there are:
   issuing its instructions, passing its registers through the ports, waiting for a bank that the
   step before has used, and that part of the latency which other steps in flight do not hide. */

#include "opt/cost/estimate.h"

#include "opt/nest/view.h"

#include <sys/param.h>

/* Registers that are not free to hold loads in flight: a result and an invariant. */
enum { BUSY_REGISTERS = 2 };

struct step_work {
    unsigned instructions, loads;
    unsigned ported[2];  /* registers that are loaded, and stored */
    double latency;      /* of its longest chain of arithmetic */
    bool revisits;       /* it loads from a block that the step before it did */
    expr_list addresses; /* of its loads of vectors */
    expr lane_time;      /* of buses and banks */
};

struct pricer {
    struct estimator *estimator;
    const struct plan *plan;
    struct lift *lift;       /* a copy of the plan's */
    struct step_work *steps; /* by segment; all outside the inner loops is in the first */
    struct map ready;        /* when each node that has been priced is, within its step */
    unsigned lane_bytes;     /* of the widest */
};

/* Lanes that are 2^k blocks apart meet in a 2^k-th of the vaults, and of the banks. */
static expr strided_time(const struct estimator *estimator, expr stride, unsigned bytes)
{
    const struct rates *rates = &estimator->rates;
    const struct pim_machine *machine = rates->machine;
    const double vaults = machine->vaults, banks = vaults * machine->banks;
    expr power = expr_integer(OP_AND, stride, expr_scale(stride, -1));
    expr crowding = most_of(divided(power, machine->block_bytes), amount(estimator, 1));
    expr apart =
        most_of(times(least_of(crowding, amount(estimator, vaults)), rates->request / vaults),
                times(least_of(crowding, amount(estimator, banks)), rates->row_cycle / banks));
    if (stride->op != OP_CONSTANT || stride->number >= machine->block_bytes)
        return apart;
    /* Lanes in one block share a request, which moves all that lies between them. */
    return amount(estimator, (double)MAX(stride->number, bytes) * rates->byte / vaults);
}

/* A request for each lane, among as many vaults and banks as the table has blocks. */
static expr indexed_time(const struct estimator *estimator)
{
    const struct rates *rates = &estimator->rates;
    expr least = amount(estimator, rates->request / rates->machine->vaults);
    if (!estimator->table_bytes)
        return least;
    expr blocks = expr_integer(
        OP_UMAX, divided(estimator->table_bytes, rates->machine->block_bytes), expr_like(least, 1));
    return most_of(expr_integer(OP_UDIV, amount(estimator, rates->row_cycle), blocks), least);
}

static expr access_time(const struct pricer *pricer, expr access, unsigned segment)
{
    struct estimator *estimator = pricer->estimator;
    const struct rates *rates = &estimator->rates;
    const struct pim_machine *machine = rates->machine;
    const unsigned bytes = access->bits / 8;
    struct affine affine;
    if (!affine_address(pricer->lift, access->args[0], segment, &affine))
        return indexed_time(estimator);
    expr stride = typical_step(estimator, affine.stride);
    if (!expr_is(stride, bytes))
        return strided_time(estimator, stride, bytes);
    /* A register that is not aligned makes two requests, of which one may be the least. */
    const double block = machine->block_bytes * rates->byte + rates->request;
    return amount(estimator, block * bytes / machine->block_bytes / machine->vaults);
}

static void add_load(struct pricer *pricer, expr load, unsigned segment)
{
    struct step_work *step = &pricer->steps[segment];
    struct affine affine;
    step->loads++;
    step->revisits |=
        segment && affine_address(pricer->lift, load->args[0], segment, &affine) &&
        affine.pitch->op == OP_CONSTANT &&
        expr_abs(affine.pitch)->number < pricer->estimator->rates.machine->block_bytes;
}

static void add_access(struct pricer *pricer, expr access, unsigned segment)
{
    struct step_work *step = &pricer->steps[segment];
    if (access->op == OP_LOAD) {
        add_load(pricer, access, segment);
        expr_list_add(&step->addresses, widen_indices(access->args[0], VARIES_ANYHOW, NULL));
    }
    step->ported[access->op == OP_STORE]++;
    step->lane_time = expr_add(step->lane_time, access_time(pricer, access, segment));
}

static bool is_in_lanes(expr value)
{
    return value->traits & (VARIES_OUTER | NEEDS_VPU);
}

static unsigned instructions_for(expr node)
{
    if (node->op == OP_SUM || node->op == OP_MUL)
        return MAX(1, (unsigned)node->count - 1);
    if (node->op == OP_DECISION)
        return node->args[1]->op != OP_CONSTANT || node->args[2]->op != OP_CONSTANT;
    return node->op != OP_PHI && node->op != OP_FINAL;
}

/* Adds NODE's work to its step, and returns when its value is ready there. */
static double price(struct pricer *pricer, expr node, unsigned segment)
{
    if (!expr_varies(node) && node->op != OP_STORE)
        return 0;
    void **known = map_slot(&pricer->ready, &node->id, sizeof node->id);
    if (*known)
        return *(const double *)*known;
    double *ready = *known = ARENA_NEW(pricer->lift->arena, double, 1);
    segment = segment % 2 && node->traits & VARIES_INNER ? segment : 0;
    struct step_work *step = &pricer->steps[segment];
    if (!is_in_lanes(node)) { /* a broadcast */
        step->instructions++;
        if (node->op == OP_LOAD)
            add_load(pricer, node, segment);
        return 0;
    }

    const bool is_access = node->op == OP_LOAD || node->op == OP_STORE;
    const bool is_indexed = is_access && node->args[0]->traits & HAS_DATA;
    const bool is_lane_number = node->op == OP_LOW && node->args[0]->op == OP_ITERATION;
    for (size_t i = (is_access && !is_indexed) || is_lane_number; i < node->count; i++) {
        const double argument =
            price(pricer, node->args[i], node->op == OP_FINAL ? (unsigned)node->number : segment);
        *ready = MAX(*ready, argument);
    }
    if (is_access)
        add_access(pricer, node, segment);
    step->instructions += instructions_for(node);
    *ready += is_indexed
                  ? pricer->estimator->rates.read
                  : instructions_for(node) * vpu_latency(&pricer->estimator->rates,
                                                         pricer->plan->isa, op_name(node->op));
    step->latency = MAX(step->latency, *ready);
    if (node->op != OP_STORE || !is_indexed)
        pricer->lane_bytes = MAX(pricer->lane_bytes, node->bits / 8);
    return *ready;
}

static void price_steps(struct pricer *pricer)
{
    const struct plan *plan = pricer->plan;
    expr_list roots = {0};
    plan_roots(plan, &roots);
    VECTOR_EACH(store, &plan->stores)
        price(pricer, store->store, store->segment);
    VECTOR_EACH(inner, &plan->lift->inners)
        VECTOR_EACH(variable, &(*inner)->variables)
            if (expr_list_has(&roots, variable->next))
                price(pricer, variable->next, (*inner)->segment);
    VECTOR_EACH(root, &roots)
        price(pricer, *root, 0);
    pricer->steps->instructions += (unsigned)plan->accumulators.count;
}

/* The VPUs halve their number, and then the last one halves its lanes. */
static double fold_time(const struct pricer *pricer, enum op op, uint32_t size)
{
    const struct rates *rates = &pricer->estimator->rates;
    const double latency = vpu_latency(rates, pricer->plan->isa, op_name(op));
    double time = 0;
    for (; size > pricer->lane_bytes; size /= 2)
        time += latency + (size > rates->machine->vpu.bytes ? rates->port + rates->hop : 0);
    return time;
}

/* A chunk that may bail stops the host until it has the answer. */
static double bails_time(const struct pricer *pricer, uint32_t size)
{
    double time = 0;
    VECTOR_EACH(bail, &pricer->plan->bails)
        if (!bail->iteration && !expr_is(bail->condition, 0))
            time += 2 * pricer->estimator->rates.trip + fold_time(pricer, OP_OR, size);
    return time;
}

/* Neighbouring loads, as a stencil's are, each ask one bank for two blocks' parts in turn. */
static double crowded_time(const struct rates *rates, const struct step_work *step)
{
    unsigned most = 0;
    VECTOR_EACH(address, &step->addresses) {
        unsigned near = 0;
        int64_t distance;
        VECTOR_EACH(other, &step->addresses)
            near += expr_distance(*other, *address, &distance) && distance >= 0 &&
                    distance < rates->machine->block_bytes;
        most = MAX(most, near);
    }
    return most > 1 ? 2 * most * rates->row_cycle : 0;
}

/* How many steps are in flight. Chunks of a smaller size take other VPUs' registers in turn. */
static double overlap_of(const struct pricer *pricer, unsigned segment, uint32_t size)
{
    const struct plan *plan = pricer->plan;
    const struct pim_machine *machine = pricer->estimator->rates.machine;
    if (!plan->options->pipelines || bails_time(pricer, size) > 0 ||
        (segment == 0 && plan->lift->inners.count))
        return 1;
    const double groups =
        segment || pricer->estimator->shape->rows
            ? 1
            : (double)machine->vaults * machine->vpu.bytes / MAX(size, machine->vpu.bytes);
    const double registers = machine->vpu.registers * groups;
    const double free = registers - BUSY_REGISTERS - (double)plan->accumulators.count;
    return MAX(1, free / MAX(1, pricer->steps[segment].loads));
}

/* Rows of a constant length that are joined into one add no unknown of their own. */
static expr count_of(struct estimator *estimator, expr trips)
{
    expr own = estimator->shape->input->iterations, base, slope;
    if (trips == estimator->lift->outer.trips)
        return estimator->iterations;
    if (own->op != OP_CONSTANT && expr_linear(trips, own, &base, &slope) &&
        base->op == OP_CONSTANT && slope->op == OP_CONSTANT && slope->number > 0)
        return expr_offset(expr_add(base, expr_mul(slope, estimator->iterations)), 1);
    return typical_count(estimator, trips);
}

static expr segment_time(const struct pricer *pricer, unsigned segment, uint32_t size)
{
    struct estimator *estimator = pricer->estimator;
    const struct plan *plan = pricer->plan;
    const struct rates *rates = &estimator->rates;
    const struct step_work *step = &pricer->steps[segment];
    const int64_t width = MAX(1, size / pricer->lane_bytes);
    expr lanes = expr_scale(count_of(estimator, plan->lift->outer.trips), plan->unroll);
    expr chunks = divided(expr_offset(lanes, width - 1), width);

    const double overlap = overlap_of(pricer, segment, size);
    const double latency = (step->loads ? rates->read : 0) + step->latency;
    const double busy =
        MAX(step->instructions * rates->issue, MAX(step->ported[0], step->ported[1]) * rates->port);
    const double waiting = MAX(latency / overlap, step->revisits ? rates->row_cycle : 0);
    expr floor = times(chunks, MAX(busy, waiting) + (segment ? 0 : bails_time(pricer, size)));
    expr moving = expr_mul(lanes, step->lane_time);
    expr time = overlap < 2 ? expr_add(floor, moving) : most_of(floor, moving);
    const double crowded = crowded_time(rates, step) / overlap;
    if (crowded > MAX(busy, waiting))
        time = most_of(time, times(chunks, crowded));
    if (segment == 0)
        return time;
    expr trips = plan->lift->inners.items[segment / 2]->trips;
    return expr_mul(time, typical_count(estimator, trips));
}

static expr time_at_size(const struct pricer *pricer, uint32_t size)
{
    const struct plan *plan = pricer->plan;
    double ending = 0;
    VECTOR_EACH(accumulator, &plan->accumulators)
        ending += fold_time(pricer, accumulator->op, size);
    /* Row by row, a total stays in the VPUs, but the next row's loads follow this one's stores. */
    const struct rates *rates = &pricer->estimator->rates;
    const bool is_row = pricer->estimator->shape->rows != NULL;
    VECTOR_EACH(carry, &plan->carries)
        ending += carry_needs_vpu(carry) && !is_row ? 2 * rates->trip : 0;
    ending += is_row && plan->stores.count ? rates->write : 0;
    expr time = expr_add(amount(pricer->estimator, ending), segment_time(pricer, 0, size));
    VECTOR_EACH(inner, &plan->lift->inners)
        time = expr_add(time, segment_time(pricer, (*inner)->segment, size));
    return time;
}

/* A short row that is done many times gets the smallest size that holds it. The rows of one
   round must all have the same. */
static void choose_size(const struct pricer *pricer, struct plan *plan)
{
    const struct estimator *estimator = pricer->estimator;
    const struct pim_machine *machine = estimator->rates.machine;
    const struct shape *shape = estimator->shape;
    const int64_t count = plan->iterations->op == OP_CONSTANT ? plan->iterations->number
                          : plan == shape->input              ? estimator->most_iterations
                                                              : 0;
    if (plan->options->size != SIZE_AUTO || !plan->counted || count <= 0 || count > INT32_MAX ||
        !(shape->round || plan->lift->inners.count) || (shape->rows && shape->parts.count > 1))
        return;
    const int64_t bytes = count * plan->unroll * pricer->lane_bytes;
    for (uint32_t size = plan->sizes[0] / 2; size >= bytes && size >= machine->vpu.bytes; size /= 2)
        if (pim_has_size(plan->isa, size))
            plan->sizes[0] = size;
}

static expr plan_time(struct estimator *estimator, struct plan *plan)
{
    struct arena *arena = plan->lift->arena;
    const size_t segments = 2 * plan->lift->inners.count + 1;
    struct pricer pricer = {estimator,
                            plan,
                            lift_copy(plan->lift),
                            ARENA_NEW(arena, struct step_work, segments),
                            {.arena = arena},
                            sizeof(uint32_t)};
    for (size_t i = 0; i < segments; i++)
        pricer.steps[i].lane_time = amount(estimator, 0);
    price_steps(&pricer);
    choose_size(&pricer, plan);
    return time_at_size(&pricer, plan->sizes[0]);
}

expr shape_time(struct estimator *estimator, const struct shape *shape)
{
    const struct rates *rates = &estimator->rates;
    estimator->shape = shape;
    expr time = shape->parts.count ? amount(estimator, 0) : plan_time(estimator, shape->input);
    VECTOR_EACH(part, &shape->parts)
        time = expr_add(time, plan_time(estimator, *part));
    if (shape->round)
        time = expr_mul(time, divided(expr_offset(estimator->iterations, shape->round_step - 1),
                                      shape->round_step));
    /* Nothing hides the first load or the last store, if the host wants what it stored. */
    return expr_add(time, amount(estimator, 2 * rates->trip + rates->read + rates->write));
}
