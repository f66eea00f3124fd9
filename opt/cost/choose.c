/* Comparing the estimates, and leaving to the guard what only it can know.

   Where a loop's own count is the only unknown, the comparison comes down to a least count.
   Otherwise the guard makes it, in three stages so that declining costs the host little: the
   count alone (shortcut.c), the work of the whole nest, and then the estimates. Each stage is
   reached only by a run that is long enough to pay for it. */

#include "opt/cost/estimate.h"

#include "opt/nest/view.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    GUARD_SHARE = 12,        /* a guard that declines may cost this part of the host's time */
    FRAME_INSTRUCTIONS = 16, /* to open and close its frame, and to bound the count */
    NODE_INSTRUCTIONS = 2,   /* for each operator in a check */
    NODE_BYTES = 2,          /* of the frame: one operator in four is kept there */
    MARGIN = 8,              /* the PIM must seem quicker by this part of its time */
    ROW_BYTES = 16000,       /* a stride that reaches all vaults */
    CROWDED_BYTES = 1 << 20
};

/* Where shapes are ranked: a large square array. */
static const struct scenario large = {{2000, 2000, 16, ROW_BYTES}};

struct offer {
    struct shape *shape;
    expr time; /* without coherence */
};

struct chooser {
    struct estimator estimator;
    struct core_time core;
    struct data_time data;
    expr host;
    expr inner_time; /* if the inner loops ran in memory instead; or NULL */
    VECTOR(struct offer) offers;
};

bool cost_decides(const struct plan *plan)
{
    return !plan->lift->pim_isa && plan->options->offload == OFFLOAD_AUTO &&
           plan->options->policy == POLICY_AUTO;
}

static bool holds_in(const struct chooser *chooser, expr condition, struct scenario scenario)
{
    return value_in(&chooser->estimator, condition, scenario) != 0;
}

/* With this many iterations, and all else as favourable as it may be. */
static bool can_hold(const void *chooser, expr condition, int64_t iterations)
{
    enum { MANY = 1 << 18 };
    return holds_in(chooser, condition, (struct scenario){{iterations, MANY, 16, ROW_BYTES}}) ||
           holds_in(chooser, condition, (struct scenario){{iterations, MANY, 16, 8}});
}

static bool holds_if_square(const void *chooser, expr condition, int64_t side)
{
    return holds_in(chooser, condition, (struct scenario){{side, side, 1, ROW_BYTES}});
}

/* Over arrays of many sizes, proportions and strides. */
static bool ever_holds(const struct chooser *chooser, expr condition)
{
    static const int64_t counts[] = {8, 128, 2000, 1 << 20};
    static const int64_t steps[] = {ROW_BYTES, 8, CROWDED_BYTES};
    for (size_t i = 0; i < COUNT_OF(counts) * COUNT_OF(counts); i++)
        for (size_t j = 0; j < COUNT_OF(steps); j++)
            if (holds_in(chooser, condition,
                         (struct scenario){{counts[i / COUNT_OF(counts)],
                                            counts[i % COUNT_OF(counts)], 16, steps[j]}}))
                return true;
    return false;
}

static expr count_operator(expr node, void *data)
{
    *(size_t *)data += node->op == OP_SUM || node->op == OP_MUL ? node->count : node->count > 0;
    return NULL;
}

expr pays_for_checks(const struct rates *rates, const expr_list *checks, expr issue,
                     bool is_repeated)
{
    size_t operators = 0;
    VECTOR_EACH(check, checks)
        expr_rewrite(*check, count_operator, &operators);
    const double lines = 1 + (double)operators * NODE_BYTES / LINE_BYTES;
    const double time = (double)(FRAME_INSTRUCTIONS + NODE_INSTRUCTIONS * operators) *
                            rates->host_cycle / rates->machine->host.issue_width +
                        (is_repeated ? 0 : lines * rates->latency[IN_MEMORY]);
    return expr_compare(OP_ULT, expr_like(issue, (int64_t)(GUARD_SHARE * time)), issue);
}

static bool only_own_count_matters(const struct estimator *estimator, expr condition)
{
    VECTOR_EACH(quantity, &estimator->quantities)
        if (quantity->kind != COUNT_OWN && expr_mentions(condition, quantity->value))
            return false;
    return true;
}

static const char *time_text(const struct chooser *chooser, expr time)
{
    const double ns = (double)value_in(&chooser->estimator, time, large) / 1000;
    return arena_printf(chooser->estimator.lift->arena, ns < 1e4 ? "%.0f ns" : "%.0f us",
                        ns < 1e4 ? ns : ns / 1000);
}

static const char *both_times(const struct chooser *chooser, expr time)
{
    if (time->op != OP_CONSTANT || chooser->host->op != OP_CONSTANT)
        return "";
    return arena_printf(time->pool->arena, ", at an estimated %s against the host's %s",
                        time_text(chooser, time), time_text(chooser, chooser->host));
}

static expr with_margin(expr time)
{
    return divided(expr_scale(time, MARGIN + 1), MARGIN);
}

/* A rival's guard may fail in its turn, so it must be clearly quicker to be waited for. */
static expr loses_to(expr time, expr rival)
{
    return expr_compare(OP_ULT, expr_scale(rival, 4), expr_scale(time, 3));
}

static expr unless_beaten(const struct chooser *chooser, expr pays, expr time, expr rival)
{
    expr loses = loses_to(time, rival);
    return ever_holds(chooser, expr_and(pays, loses)) ? expr_and(pays, expr_not(loses)) : pays;
}

/* CHECKS go before the plan's own, which are dearer and seldom fail. */
static void add_checks(const struct chooser *chooser, const struct shape *shape,
                       const expr_list *checks)
{
    struct plan *plan = shape->input;
    expr_list all = {0};
    /* What the first round assumes may be what makes it safe to load a count. */
    VECTOR_EACH(check, checks)
        VECTOR_EACH(assumption, &plan->lift->assumptions)
            if (shape->round && (*check)->traits & HAS_LOAD &&
                expr_mentions(*assumption, shape->round))
                expr_list_add(
                    &all, expr_substitute(*assumption, shape->round, expr_like(shape->round, 0)));
    VECTOR_EACH(check, checks)
        expr_list_add(
            &all,
            plan->iterations->op == OP_CONSTANT || chooser->estimator.iterations->op == OP_CONSTANT
                ? *check
                : expr_substitute(*check, chooser->estimator.iterations, plan->iterations));
    VECTOR_EACH(check, &plan->checks)
        expr_list_add(&all, *check);
    plan->checks = all;
}

static void decide_in_guard(const struct chooser *chooser, struct shape *shape, expr pays)
{
    struct plan *plan = shape->input;
    const struct rates *rates = &chooser->estimator.rates;
    expr_list checks = {0};
    expr_list_add(&checks, pays);
    expr is_long = pays_for_checks(rates, &checks, chooser->core.issue,
                                   plan->lift->outer.loop->parent != NULL);
    checks.count = 0;
    if (only_own_count_matters(&chooser->estimator, is_long) && plan->weighs_work) {
        plan->least_iterations =
            MAX(plan->least_iterations, break_even(can_hold, chooser, is_long, false));
    } else {
        expr can_start =
            pays_for_checks(rates, &plan->lift->assumptions, chooser->core.issue, true);
        if (plan->weighs_work)
            plan->least_iterations =
                MAX(plan->least_iterations, break_even(holds_if_square, chooser, can_start, false));
        expr_list_add(&checks, is_long);
    }
    expr_list_add(&checks, pays);
    add_checks(chooser, shape, &checks);
}

/* Returns why the offer is never taken, or NULL. */
static const char *decide(const struct chooser *chooser, const struct offer *offer)
{
    const struct estimator *estimator = &chooser->estimator;
    struct arena *arena = estimator->lift->arena;
    struct shape *shape = offer->shape;
    struct plan *plan = shape->input;
    expr time = expr_add(offer->time, chooser->data.coherence);
    expr pays = expr_compare(OP_ULT, with_margin(time), chooser->host);
    const int64_t first = break_even(can_hold, chooser, pays, false);
    if (!first || (estimator->most_iterations && first > estimator->most_iterations))
        return arena_printf(arena, "it would be slower in memory%s; --offload=always takes it",
                            both_times(chooser, time));
    if (chooser->inner_time) {
        expr alone = pays;
        pays = unless_beaten(chooser, pays, offer->time, chooser->inner_time);
        if (pays != alone && !ever_holds(chooser, pays))
            return "its inner loops are widened instead";
    }
    for (const struct offer *later = offer + 1;
         later < chooser->offers.items + chooser->offers.count; later++)
        if (!later->shape->takes_leftovers)
            pays = unless_beaten(chooser, pays, offer->time, later->time);

    const bool is_simple = only_own_count_matters(estimator, pays);
    const int64_t least = break_even(can_hold, chooser, pays, is_simple);
    if (!least && is_simple && !ever_holds(chooser, pays))
        return "another shape is quicker";
    plan->weighs_work = plan->iterations->op != OP_CONSTANT;
    if (plan->weighs_work)
        plan->least_iterations = MAX(plan->least_iterations, least);
    if (!is_simple || !least)
        decide_in_guard(chooser, shape, pays);
    const char *otherwise = is_simple && least ? "" : " over enough data";
    shape->verdict = plan->weighs_work
                         ? arena_printf(arena, ", when it runs %" PRId64 " times or more%s",
                                        plan->least_iterations, otherwise)
                     : *otherwise ? ", when it runs over enough data"
                                  : both_times(chooser, time);
    return NULL;
}

/* A straight line through the estimate, for the loop around this one to compare with. */
static struct price price_of(const struct chooser *chooser, const struct offer *offer)
{
    enum { LONG = 1 << 16 };
    const struct estimator *estimator = &chooser->estimator;
    struct scenario scenario = large;
    scenario.values[COUNT_OWN] = 1;
    const int64_t fixed = value_in(estimator, offer->time, scenario);
    scenario.values[COUNT_OWN] += LONG;
    return (struct price){offer->shape->input->least_iterations, fixed,
                          (value_in(estimator, offer->time, scenario) - fixed) / LONG};
}

static expr inner_loops_time(struct estimator *estimator, const struct price *prices)
{
    const struct loop *loop = estimator->lift->outer.loop;
    expr time = amount(estimator, 0), never = expr_like(time, INT64_C(1) << 32);
    for (size_t i = 0; i < loop->children.count; i++)
        VECTOR_EACH(inner, &estimator->lift->inners) {
            const struct price price = prices[i];
            if ((*inner)->loop != loop->children.items[i])
                continue;
            if (!price.least)
                return NULL;
            expr count = typical_count(estimator, (*inner)->trips);
            expr is_short = expr_compare(OP_ULT, count, expr_like(count, price.least));
            time = expr_add(
                time, expr_select(is_short, never,
                                  expr_offset(expr_scale(count, price.iteration), price.fixed)));
        }
    return expr_is(time, 0) ? NULL : expr_mul(time, estimator->iterations);
}

/* The quickest first. Of two that are equal, the one that was offered first stays so. */
static void add_offer(struct chooser *chooser, struct shape *shape)
{
    struct estimator *estimator = &chooser->estimator;
    const struct offer offer = {shape,
                                noted(estimator, shape->manner ? shape->manner : "as written",
                                      shape_time(estimator, shape))};
    const int64_t time = value_in(estimator, offer.time, large);
    VECTOR_PUSH(estimator->lift->arena, &chooser->offers, offer);
    struct offer *offers = chooser->offers.items;
    for (size_t i = chooser->offers.count - 1;
         i > 0 && !shape->takes_leftovers && time < value_in(estimator, offers[i - 1].time, large);
         i--) {
        offers[i] = offers[i - 1];
        offers[i - 1] = offer;
    }
}

static void price_host(struct chooser *chooser)
{
    struct estimator *estimator = &chooser->estimator;
    chooser->core = core_time(estimator, 0);
    noted(estimator, "host's instructions", chooser->core.chained);
    chooser->data = data_time(estimator);
    chooser->host = most_of(chooser->core.chained, chooser->data.host);
}

static void tell_twin(struct chooser *chooser, struct twin *twin, bool is_offloaded)
{
    struct estimator *estimator = &chooser->estimator;
    estimator->shape = NULL;
    estimator->dump = NULL;
    const struct core_time core = core_time(estimator, twin->vector_bytes);
    expr best = chooser->inner_time;
    VECTOR_EACH(offer, &chooser->offers)
        if (!offer->shape->takes_leftovers &&
            (!best || ever_holds(chooser, loses_to(best, offer->time))))
            best = best ? least_of(best, offer->time) : offer->time;
    /* In place, the guard may well find that only the input's own order is safe. */
    VECTOR_EACH(offer, &chooser->offers)
        if (chooser->data.is_in_place && offer->shape->rows)
            best = offer->time;
    add_share(estimator, twin,
              (struct share){
                  estimator->lift->outer.loop,
                  least_of(with_margin(expr_add(best, chooser->data.coherence)), chooser->host),
                  most_of(core.chained, chooser->data.host), core.issue, is_offloaded});
}

void weigh_shapes(const struct plan *nest, shape_list *shapes, const struct price *inner,
                  struct twin *twin, struct text *dump)
{
    struct chooser chooser = {{lift_copy(nest->lift), nest->options,
                               rates_of(&nest->options->assemble.target->machine), .dump = dump}};
    struct estimator *estimator = &chooser.estimator;
    estimator->iterations = new_quantity(estimator, shapes->items[0]->input->iterations, COUNT_OWN);
    noted(estimator, "iterations", estimator->iterations);
    /* A nest's guard counts the iterations that are left, even where their total is fixed. */
    expr trips = as_first_entered(estimator->lift, estimator->lift->outer.trips);
    if (trips->op == OP_CONSTANT && trips->number >= 0 && trips->number < INT32_MAX)
        estimator->most_iterations = trips->number + 1;
    find_surroundings(estimator, twin != NULL);
    price_host(&chooser);
    chooser.inner_time = inner_loops_time(estimator, inner);
    /* The shape whose leftovers the first would take may have had no code. */
    shapes->items[0]->takes_leftovers = false;
    VECTOR_EACH(shape, shapes)
        add_offer(&chooser, *shape);

    const char *refusal = NULL;
    shapes->count = 0;
    VECTOR_EACH(offer, &chooser.offers) {
        const char *objection = decide(&chooser, offer);
        offer->shape->price = price_of(&chooser, offer);
        refusal = refusal ? refusal : objection;
        if (!objection)
            shapes->items[shapes->count++] = offer->shape;
    }
    if (twin)
        tell_twin(&chooser, twin, shapes->count > 0);
    if (shapes->count)
        shapes->items[0]->takes_leftovers = false;
    else
        nest->lift->refusal = refusal;
}
