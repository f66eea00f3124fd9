/* Choosing a modulo schedule.

   A VPU starts instructions in order, so it stands idle whenever the next one's source is not
   ready. Each action is therefore put a latency before its first user, and no sooner, which
   keeps lives short. A load's latency is whatever lead the registers allow. All intervals and
   leads worth trying are tried, and each schedule is coloured to see if it fits. */

#include "opt/emit/modulo.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ACTIONS = 96, /* a longer iteration gains too little for the code that it would take */
    MOST_LAG = 8,
    MOST_BATCH = 8,
    USUAL_BATCH = 4,
    CROWDING = 2, /* a load in a busy vault takes about this many times as long as in an idle one */
    LEADS_PER_INTERVAL = 4,
    ITERATION_RANGE = 256 /* more than two iterations with actions at one time can differ by */
};

/* A longer lead makes more code, so it must promise to be this much quicker. */
static const double least_gain = 0.98;

/* One value's life, on the circle of a period. */
struct arc {
    int64_t start, length;
    uint8_t *colour;
};

struct search {
    const struct vectors *vectors;
    const struct pim_machine *machine;
    struct modulo trial, best;
    bool overlaps;
    bool spreads; /* independent chains follow one another, which is slower but takes fewer
                     registers */
    int64_t *latencies, *deadlines;
    bool *taken; /* for each cycle of the interval */
    struct arc *arcs;
};

bool modulo_runs(const struct modulo *modulo, size_t action)
{
    return !modulo->timings[action].is_hoisted && !modulo->trace->actions.items[action].is_dropped;
}

static bool is_free_load(const struct action *action)
{
    return action->kind == ACTION_LOAD && action->use_count == 0;
}

static int64_t wrapped(int64_t number, int64_t modulus)
{
    return (number % modulus + modulus) % modulus;
}

int64_t modulo_place(const struct modulo *modulo, size_t action, int64_t iteration)
{
    const struct action *what = &modulo->trace->actions.items[action];
    const int64_t first = iteration - wrapped(iteration, modulo->batch);
    const int64_t turn = is_free_load(what)           ? first
                         : what->kind == ACTION_STORE ? first + modulo->batch - 1
                                                      : iteration;
    const int64_t time = turn * modulo->interval + modulo->timings[action].offset;
    return (time * ITERATION_RANGE + iteration) * (int64_t)modulo->trace->actions.count +
           (int64_t)action;
}

int64_t modulo_start(const struct modulo *modulo, int64_t iteration)
{
    int64_t start = INT64_MAX;
    for (size_t i = 0; i < modulo->trace->actions.count; i++)
        if (modulo_runs(modulo, i) && modulo_place(modulo, i, iteration) < start)
            start = modulo_place(modulo, i, iteration);
    return start;
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* Brings the deadlines of the action's makers forward. False if one has gone by. */
static bool press_makers(struct search *search, size_t user, int64_t lead)
{
    const struct modulo *trial = &search->trial;
    const struct action *actions = trial->trace->actions.items, *action = &actions[user];
    for (const struct use *use = action->uses; use < action->uses + action->use_count; use++) {
        const struct action *maker = &actions[use->maker];
        const int64_t deadline =
            trial->timings[user].offset + use->distance * trial->interval -
            (maker->kind == ACTION_LOAD ? lead : search->latencies[use->maker]);
        if (use->maker >= user && !is_free_load(maker) &&
            trial->timings[use->maker].offset > deadline)
            return false;
        if (deadline < search->deadlines[use->maker])
            search->deadlines[use->maker] = deadline;
    }
    return true;
}

/* From the last action back. False if a carried value cannot be ready in time. */
static bool place_actions(struct search *search, int64_t lead)
{
    struct modulo *trial = &search->trial;
    const struct action *actions = trial->trace->actions.items;
    const size_t count = trial->trace->actions.count;
    memset(search->taken, 0, (size_t)trial->interval * sizeof *search->taken);
    for (size_t i = 0; i < count; i++)
        search->deadlines[i] = search->spreads && actions[i].kind != ACTION_STORE
                                   ? -trial->interval * (int64_t)(count - 1 - i) / (int64_t)count
                                   : 0;
    for (size_t i = count; i-- > 0;) {
        int64_t time = search->deadlines[i];
        if (modulo_runs(trial, i) && actions[i].kind <= ACTION_BROADCAST) {
            while (search->taken[wrapped(time, trial->interval)])
                time--;
            search->taken[wrapped(time, trial->interval)] = true;
        }
        trial->timings[i].offset = time;
        if (!press_makers(search, i, lead))
            return false;
    }
    /* A row that is kept may have users that stand before its load. */
    for (size_t i = 0; i < count; i++)
        if (is_free_load(&actions[i]))
            trial->timings[i].offset = search->deadlines[i];
    return true;
}

static int64_t last_use(const struct modulo *modulo, size_t maker, int64_t iteration)
{
    const struct action *actions = modulo->trace->actions.items;
    int64_t last = modulo_place(modulo, maker, iteration);
    for (size_t i = 0; i < modulo->trace->actions.count; i++)
        for (size_t j = 0; j < actions[i].use_count; j++)
            if (actions[i].uses[j].maker == maker)
                last =
                    larger(last, modulo_place(modulo, i, iteration + actions[i].uses[j].distance));
    return last;
}

/* Sets the lag and the period, and which carried values can be updated in place. */
static void measure(struct modulo *modulo)
{
    modulo->lag = 0;
    modulo->period = 1;
    for (size_t i = 0; i < modulo->trace->actions.count; i++)
        modulo->timings[i].stays =
            modulo->timings[i].is_hoisted || modulo->trace->actions.items[i].initial;
    for (int64_t iteration = 0; iteration < modulo->batch; iteration++) {
        int64_t end = INT64_MIN;
        for (size_t i = 0; i < modulo->trace->actions.count; i++) {
            if (!modulo_runs(modulo, i))
                continue;
            const int64_t last = last_use(modulo, i, iteration);
            unsigned turns = 1;
            while (modulo_place(modulo, i, iteration + turns) < last)
                turns++;
            modulo->timings[i].stays &= turns == 1;
            modulo->period = turns > modulo->period ? turns : modulo->period;
            end = larger(end, modulo_place(modulo, i, iteration));
        }
        while (modulo_start(modulo, iteration + modulo->lag + 1) < end)
            modulo->lag++;
    }
    modulo->period = (modulo->period + modulo->batch - 1) / modulo->batch * modulo->batch;
}

static int longest_first(const void *left, const void *right)
{
    const struct arc *a = left, *b = right;
    if (a->length != b->length)
        return a->length > b->length ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

static bool is_free(const struct arc *arcs, const struct arc *arc, int64_t circle)
{
    for (const struct arc *other = arcs; other < arc; other++)
        if (*other->colour == *arc->colour &&
            (wrapped(arc->start - other->start, circle) < other->length ||
             wrapped(other->start - arc->start, circle) < arc->length))
            return false;
    return true;
}

/* Numbers the registers. Returns how many it took, or more than MOST if it gave up. */
static unsigned colour(struct modulo *modulo, struct arc *arcs, unsigned most)
{
    const struct action *actions = modulo->trace->actions.items;
    const int64_t circle = modulo_place(modulo, 0, modulo->period) - modulo_place(modulo, 0, 0);
    size_t count = 0;
    uint8_t staying = 0;
    for (size_t i = 0; i < modulo->trace->actions.count; i++) {
        if (modulo->timings[i].stays)
            memset(modulo->timings[i].colours, staying++, MOST_PERIOD);
        if (modulo->timings[i].stays || actions[i].is_dropped || actions[i].kind == ACTION_STORE)
            continue;
        for (int64_t turn = 0; turn < modulo->period; turn++) {
            const int64_t start = modulo_place(modulo, i, turn);
            int64_t end = larger(last_use(modulo, i, turn), start + 1);
            /* Until the next iteration starts, this one may be the last. */
            if (actions[i].final)
                end = larger(end, modulo_start(modulo, turn + 1));
            arcs[count++] = (struct arc){start, end - start, &modulo->timings[i].colours[turn]};
        }
    }
    qsort(arcs, count, sizeof *arcs, longest_first);
    unsigned colours = staying;
    for (struct arc *arc = arcs; arc < arcs + count && colours <= most; arc++) {
        *arc->colour = staying;
        while (!is_free(arcs, arc, circle))
            ++*arc->colour;
        colours = *arc->colour < colours ? colours : *arc->colour + 1U;
    }
    return colours;
}

static bool fits(struct search *search)
{
    struct modulo *trial = &search->trial;
    int64_t left = (int64_t)search->machine->vpu.registers - trial->trace->occupied;
    /* A last value that has no register of its own is saved while the others are still in use. */
    for (size_t i = 0; i < trial->trace->actions.count; i++)
        left -= trial->trace->actions.items[i].final && !trial->timings[i].stays;
    if (left < 0 || trial->period > MOST_PERIOD)
        return false;
    const unsigned most = left < UINT8_MAX ? (unsigned)left : UINT8_MAX - 1;
    trial->colours = colour(trial, search->arcs, most);
    return trial->colours <= most;
}

/* An iteration takes as long as its instructions, its bytes or its share of a load's latency,
   whichever is most, and somewhat longer if they are close. */
static double cost_of(const struct search *search, int64_t lead)
{
    const struct pim_machine *machine = search->machine;
    const struct modulo *trial = &search->trial;
    const double cycle_ps = 1e6 / machine->vpu.clock_mhz;
    const double row =
        (double)machine->vpu.bytes / machine->dram.burst_bytes * machine->dram.burst_ps / cycle_ps;
    const double latency = (machine->dram.trcd_ps + machine->dram.tcl_ps) / cycle_ps + row +
                           2.0 * machine->vpu.remote_cycles;
    double loads = 0, stores = 0;
    VECTOR_EACH(action, &trial->trace->actions) {
        loads += action->kind == ACTION_LOAD && !action->is_dropped && !action->value;
        stores += action->kind == ACTION_STORE;
    }
    const double ahead = (double)lead / (double)trial->interval + trial->batch - 1;
    const double issue = (double)trial->interval + loads + stores;
    const double waiting = loads > 0 ? CROWDING * latency / (ahead + 1 / loads) : 0;
    const double moving = (loads + stores) * row;
    return issue * issue + moving * moving + waiting * waiting;
}

static void keep_trial(struct search *search)
{
    struct timing *timings = search->best.timings;
    memcpy(timings, search->trial.timings, search->trial.trace->actions.count * sizeof *timings);
    search->best = search->trial;
    search->best.timings = timings;
}

static void try_leads(struct search *search)
{
    struct modulo *trial = &search->trial;
    const int64_t step = larger(1, trial->interval / LEADS_PER_INTERVAL);
    for (int64_t lead = 1; lead <= MOST_LAG * trial->interval; lead += step) {
        trial->cost = cost_of(search, lead);
        if (trial->cost >= search->best.cost * least_gain || !place_actions(search, lead))
            continue;
        measure(trial);
        if (trial->lag > (search->overlaps ? MOST_LAG : trial->batch - 1) || !fits(search))
            return;
        keep_trial(search);
    }
}

/* Hoists as many invariants as may be, then one fewer, and so on. */
static void try_intervals(struct search *search, int64_t longest)
{
    struct modulo *trial = &search->trial;
    const struct action *actions = trial->trace->actions.items;
    for (unsigned allowed = search->machine->vpu.registers, hoisted = 1; hoisted > 0;
         allowed = hoisted - 1) {
        int64_t slots = 0;
        hoisted = 0;
        for (size_t i = 0; i < trial->trace->actions.count; i++) {
            trial->timings[i].is_hoisted = action_is_invariant(&actions[i]) && hoisted < allowed;
            hoisted += trial->timings[i].is_hoisted;
            slots += modulo_runs(trial, i) && actions[i].kind <= ACTION_BROADCAST;
        }
        for (trial->interval = larger(slots, 1); trial->interval <= longest;
             trial->interval += 1 + trial->interval / 8)
            try_leads(search);
    }
}

static int64_t latency_of(const struct search *search, const struct action *action)
{
    const struct operation *operation = &action->prepared.operation;
    const struct pim_opcode *opcode =
        action->kind == ACTION_COMPUTE
            ? pim_find_operation(search->vectors->plan->isa, operation->does, operation->bits / 8)
            : NULL;
    for (uint32_t i = 0; opcode && i < search->machine->unit_count; i++)
        if (strcmp(search->machine->units[i].name, opcode->unit) == 0)
            return larger(1, search->machine->units[i].latency);
    return 1;
}

struct modulo modulo_schedule(const struct vectors *vectors, const struct trace *trace,
                              bool in_order)
{
    const struct opt_options *options = vectors->plan->options;
    struct arena *arena = vectors->plan->lift->arena;
    const size_t count = trace->actions.count;
    struct search search = {vectors,
                            &options->assemble.target->machine,
                            {trace, ARENA_NEW(arena, struct timing, count)},
                            {trace, ARENA_NEW(arena, struct timing, count), .interval = 1,
                             .batch = 1, .cost = HUGE_VAL},
                            options->pipelines && !in_order,
                            .latencies = ARENA_NEW(arena, int64_t, count),
                            .deadlines = ARENA_NEW(arena, int64_t, count)};
    measure(&search.best);
    if (count > MOST_ACTIONS)
        return search.best;

    int64_t longest = 1;
    for (size_t i = 0; i < count; i++) {
        search.latencies[i] = latency_of(&search, &trace->actions.items[i]);
        longest += 2 * search.latencies[i];
    }
    search.taken = ARENA_NEW(arena, bool, (size_t)longest);
    search.arcs = ARENA_NEW(arena, struct arc, count * MOST_PERIOD);
    unsigned batch = options->unroll ? options->unroll : options->pipelines ? 1 : USUAL_BATCH;
    batch = in_order ? 1 : batch < MOST_BATCH ? batch : MOST_BATCH;
    for (; batch > 0 && search.best.cost == HUGE_VAL; batch--) {
        search.trial.batch = batch;
        for (int spreads = 0; spreads < 2; spreads++) {
            search.spreads = spreads;
            try_intervals(&search, longest);
        }
    }
    return search.best;
}
