/* Rolling an unrolled or vectorized loop back up to one element an iteration.

   A loop that does U elements at a time has its stores and reduction terms in
   families of U. For one member we guess the rolled form, by dividing each step
   by U, and then check the guess: its instances must be exactly the family. */

#include "opt/loop/plan.h"

enum item_kind { ITEM_STORE, ITEM_TERM, ITEM_BAIL };

struct item {
    enum item_kind kind;
    expr value;
    unsigned segment;
    const struct carry *owner;
    bool taken;
};

typedef VECTOR(struct item) item_list;

/* Which 64-bit stores are really two of 32 bits. */
enum splitting { SPLIT_PAIRS, SPLIT_NONE, SPLIT_ALL };

static expr divide_steps(expr node, void *data)
{
    const unsigned *unroll = data;
    if (node->op == OP_LANE)
        return expr_like(node, 0);
    if (!(node->traits & (VARIES_OUTER | VARIES_LANE)))
        return node;
    if (node->op != OP_SUM)
        return NULL;

    expr sum = expr_like(node, node->number), base, slope;
    for (size_t i = 0; i < node->count; i++) {
        expr term = node->args[i];
        if (term->traits & VARIES_OUTER &&
            expr_linear(term, expr_iteration(node->pool, 0), &base, &slope) && expr_is(base, 0))
            sum = expr_add(sum, expr_scale(term, node->coefficients[i] / *unroll));
        else
            sum = expr_add(
                sum, expr_scale(expr_rewrite(term, divide_steps, data), node->coefficients[i]));
    }
    return sum;
}

static struct item *find_instance(const struct plan *plan, item_list *items,
                                  const struct item *model, expr rolled, unsigned copy)
{
    struct lift *lift = plan->lift;
    expr iteration = expr_iteration(lift->pool, 0);
    expr lane = expr_offset(expr_scale(iteration, plan->unroll), copy * lift->pim_lanes);
    if (lift->pim_lanes > 1)
        lane = expr_add(lane, expr_lane(lift->pool));
    expr instance = expr_substitute(rolled, iteration, lane);
    VECTOR_EACH(item, items)
        if (!item->taken && item->value == instance && item->kind == model->kind &&
            (!item->owner || item->owner->op == model->owner->op))
            return item;
    return NULL;
}

static void add_rolled(struct plan *plan, const struct item *model, expr rolled,
                       const struct carry **owners)
{
    struct arena *arena = plan->lift->arena;
    if (model->kind == ITEM_STORE)
        VECTOR_PUSH(arena, &plan->stores, {rolled, model->segment});
    else if (model->owner)
        VECTOR_PUSH(arena, &plan->accumulators, {model->owner->op, rolled, owners});
    else
        VECTOR_PUSH(arena, &plan->bails, {rolled});
}

/* Takes the family of which FIRST is the first member, if there is one. */
static void take_family(struct plan *plan, item_list *items, struct item *first)
{
    struct arena *arena = plan->lift->arena;
    struct item **members = ARENA_NEW(arena, struct item *, plan->copies);
    const struct carry **owners = ARENA_NEW(arena, const struct carry *, plan->copies);
    expr rolled = expr_rewrite(first->value, divide_steps, &plan->unroll);
    for (unsigned copy = plan->copies; copy-- > 0;) {
        members[copy] = find_instance(plan, items, first, rolled, copy);
        if (!members[copy]) {
            while (++copy < plan->copies)
                members[copy]->taken = false;
            return;
        }
        members[copy]->taken = true;
        owners[copy] = members[copy]->owner;
    }
    for (unsigned copy = 1; first->kind == ITEM_STORE && copy < plan->copies; copy++)
        plan->reorders_stores |= members[copy] < members[copy - 1];
    add_rolled(plan, first, rolled, owners);
}

static bool roll(struct plan *plan, item_list *items, unsigned copies)
{
    plan->copies = copies;
    plan->reorders_stores = false;
    plan->unroll = copies * plan->lift->pim_lanes;
    plan->stores.count = plan->accumulators.count = plan->bails.count = 0;
    VECTOR_EACH(item, items)
        item->taken = false;
    VECTOR_EACH(item, items)
        if (!item->taken)
            take_family(plan, items, item);
    VECTOR_EACH(item, items)
        if (!item->taken)
            return false;
    return true;
}

/* Copies may extend their 32-bit indices at different points. The guard checks the same ranges. */
static expr widen_address(expr node, void *data)
{
    struct lift *lift = data;
    if ((node->op != OP_LOAD && node->op != OP_STORE) || !expr_varies(node))
        return expr_varies(node) ? NULL : node;
    struct affine affine;
    if (!affine_address(lift, node->args[0], 0, &affine))
        return NULL;
    expr address = widen_indices(node->args[0], VARIES_ANYHOW, NULL);
    expr condition = expr_rewrite(node->args[1], widen_address, lift);
    return node->op == OP_LOAD
               ? expr_load(node->bits, address, condition, 0)
               : expr_store(address, condition, expr_rewrite(node->args[2], widen_address, lift));
}

bool is_superseded(const struct lift *lift, const struct access *store)
{
    for (const struct access *later = store + 1;
         later < lift->accesses.items + lift->accesses.count; later++)
        if (later->value && !later->is_cell && later->segment == store->segment &&
            later->address == store->address && later->bytes == store->bytes)
            return true;
    return false;
}

static item_list list_items(const struct plan *plan, enum splitting splitting)
{
    struct lift *lift = plan->lift;
    item_list items = {0};
    VECTOR_EACH(access, &lift->accesses) {
        if (!access->value || access->is_cell || is_superseded(lift, access))
            continue;
        const bool splits = access->bytes == 8 && splitting != SPLIT_NONE &&
                            (splitting == SPLIT_ALL || expr_is_made_of_halves(access->value));
        for (unsigned half = 0; half <= splits; half++)
            VECTOR_PUSH(lift->arena, &items,
                        {ITEM_STORE,
                         expr_store(expr_offset(access->address, 4 * half), access->condition,
                                    splits ? expr_half(access->value, half) : access->value),
                         access->segment});
    }
    VECTOR_EACH(carry, &plan->carries)
        VECTOR_EACH(term, &carry->terms)
            VECTOR_PUSH(lift->arena, &items, {ITEM_TERM, *term, 0, carry});
    VECTOR_EACH(bail, &lift->bails)
        VECTOR_PUSH(lift->arena, &items, {ITEM_BAIL, *bail});
    VECTOR_EACH(item, &items)
        if (!lift->inners.count)
            item->value = expr_rewrite(item->value, widen_address, lift);
    return items;
}

static bool roll_somehow(struct plan *plan, item_list *items, unsigned least_copies)
{
    for (size_t copies = items->count; copies >= least_copies; copies--)
        if (items->count % copies == 0 && roll(plan, items, (unsigned)copies))
            return true;
    return false;
}

/* A PIM loop that walks downwards still has rising lanes, so they are numbered backwards. */
static bool roll_pim(struct plan *plan, item_list *items)
{
    if (roll_somehow(plan, items, 1))
        return true;
    expr lane = expr_lane(plan->lift->pool);
    expr backwards = expr_sub(expr_like(lane, plan->lift->pim_lanes - 1), lane);
    VECTOR_EACH(item, items)
        item->value = expr_substitute(item->value, lane, backwards);
    plan->descends = true;
    return roll_somehow(plan, items, 1) ||
           lift_refuse(plan->lift, "its iterations do not continue each other lane by lane");
}

static void keep_as_it_is(struct plan *plan, const item_list *items)
{
    plan->copies = plan->unroll = 1;
    plan->reorders_stores = false;
    plan->stores.count = plan->accumulators.count = plan->bails.count = 0;
    VECTOR_EACH(item, items) {
        struct accumulator *last = plan->accumulators.count
                                       ? &plan->accumulators.items[plan->accumulators.count - 1]
                                       : NULL;
        if (item->owner && last && last->owners[0] == item->owner) {
            last->term = expr_binary(last->op, last->term, item->value);
            continue;
        }
        const struct carry **owners = ARENA_NEW(plan->lift->arena, const struct carry *, 1);
        owners[0] = item->owner;
        add_rolled(plan, item, item->value, owners);
    }
}

static bool roll_host(struct plan *plan, item_list *unsplit)
{
    const struct lift *lift = plan->lift;
    const bool may_roll = !lift->inners.count && !keeps_last_values(plan);
    const enum splitting last = lift->is_packed ? SPLIT_ALL : SPLIT_NONE;
    for (enum splitting splitting = SPLIT_PAIRS; may_roll && splitting <= last; splitting++) {
        item_list items = splitting == SPLIT_NONE ? *unsplit : list_items(plan, splitting);
        if (roll_somehow(plan, &items, 2))
            return true;
    }
    keep_as_it_is(plan, unsplit);
    plan->lift->is_tangled = lift->is_packed;
    return !lift->is_packed || (!plan->finishes && plan->options->offload == OFFLOAD_ALWAYS) ||
           lift_refuse(plan->lift, "the lanes of its x86 vectors do not all do the same work");
}

static void choose_direction(struct plan *plan)
{
    expr_list accesses = {0};
    size_t rising = 0, falling = 0, still = 0;
    bool scatters = false;
    plan_accesses(plan, &accesses);
    VECTOR_EACH(access, &accesses) {
        expr address = (*access)->args[0], base, stride;
        expr iteration = expr_iteration(address->pool, 0);
        address = widen_indices(address, VARIES_ANYHOW, NULL);
        if (!expr_linear(address, iteration, &base, &stride) ||
            (base->traits | stride->traits) & VARIES_OUTER) {
            scatters |= (*access)->op == OP_STORE;
            continue;
        }
        rising += expr_is(stride, (*access)->bits / 8);
        falling += expr_is(stride, -(int64_t)(*access)->bits / 8);
        still += expr_is(stride, 0);
    }
    if (!plan->lift->pim_isa)
        plan->descends = falling > rising && !scatters;
    if (plan->descends && scatters)
        lift_refuse(plan->lift, "it scatters while walking downwards");
    plan->scattered = accesses.count - still - (plan->descends ? falling : rising);
}

bool plan_lanes(struct plan *plan)
{
    struct lift *lift = plan->lift;
    item_list items = list_items(plan, SPLIT_NONE);
    if (items.count == 0 && !keeps_last_values(plan))
        return lift_refuse(lift, "it has nothing for a VPU to do");
    if (lift->pim_isa && keeps_last_values(plan))
        return lift_refuse(lift, "it sets a host register in only some iterations");
    if (!(lift->pim_isa ? roll_pim(plan, &items) : roll_host(plan, &items)))
        return false;
    choose_direction(plan);
    return !lift->refusal;
}
