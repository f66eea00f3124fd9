/* Gives webs registers, wishes first, and then the widest since they are hardest to fit.

   A web that finds nothing free evicts the lightest set of webs in its way, or is
   spilled if it is lighter still. A spilled web leaves a temporary at each of its
   steps. Temporaries evict any web; one that even so finds no room, because the code
   names every register itself, borrows a register for the length of its step. */

#include "config.h"

#include "opt/alloc/allocator.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LOOP_WEIGHT = 100, DEEPEST_WEIGHED = 16 };

/* What it would cost the web in hand to take one location. */
struct price {
    size_t stamp; /* it is free unless this is the assigner's */
    double weight;
};

struct assigner {
    struct allocator *allocator;
    web_list *occupants;  /* by point: the webs that have been placed there */
    struct price *prices; /* by group of vaults and index */
    web_list neighbours;
    size_t stamp;
};

static void weigh(struct web *web)
{
    VECTOR_EACH(access, &web->accesses) {
        const struct loop *loop = access->step->block->loop;
        double frequency = 1;
        for (size_t depth = 0; loop && depth < loop->depth && depth < DEEPEST_WEIGHED; depth++)
            frequency *= LOOP_WEIGHT;
        web->weight += frequency / (double)web->points.count;
    }
}

static bool overlap(struct location a, struct location b)
{
    return a.index == b.index && a.vault < b.vault + b.span && b.vault < a.vault + a.span;
}

/* How many aligned groups of vaults a web may choose from. */
static uint32_t group_count(const struct allocator *allocator, const struct web *web)
{
    return web->vpu == VPU_OFF ? 1 : allocator->machine->vaults / web->location.span;
}

/* The locations that WEB may take, from its home onwards. False after the last. */
static bool candidate(const struct allocator *allocator, const struct web *web, uint32_t number,
                      struct location *location)
{
    const uint32_t registers = allocator->machine->vpu.registers, span = web->location.span;
    const uint32_t groups = group_count(allocator, web);
    *location = (struct location){(web->home / span + number / registers) % groups * span, span,
                                  number % registers};
    return number / registers < groups;
}

static struct price *price_at(const struct assigner *assigner, uint32_t group, uint32_t index)
{
    return &assigner->prices[group * assigner->allocator->machine->vpu.registers + index];
}

static void charge(const struct assigner *assigner, const struct web *web,
                   const struct web *neighbour)
{
    const struct location at = neighbour->location;
    const uint32_t span = web->location.span, groups = group_count(assigner->allocator, web);
    if (at.index >= assigner->allocator->machine->vpu.registers)
        return;
    for (uint32_t group = at.vault / span; group < groups && group * span < at.vault + at.span;
         group++) {
        struct price *price = price_at(assigner, group, at.index);
        if (price->stamp != assigner->stamp)
            *price = (struct price){assigner->stamp};
        price->weight += neighbour->kind == WEB_VIRTUAL ? neighbour->weight : HUGE_VAL;
    }
}

/* Lists the placed webs that share a point with WEB, and prices their locations. */
static void meet_neighbours(struct assigner *assigner, const struct web *web)
{
    assigner->stamp++;
    assigner->neighbours.count = 0;
    VECTOR_EACH(point, &web->points) {
        VECTOR_EACH(occupant, &assigner->occupants[*point]) {
            if ((*occupant)->stamp == assigner->stamp)
                continue;
            (*occupant)->stamp = assigner->stamp;
            VECTOR_PUSH(assigner->allocator->arena, &assigner->neighbours, *occupant);
            charge(assigner, web, *occupant);
        }
    }
}

/* The cheapest location and its price: 0 if it is free, HUGE_VAL if none can be had. */
static double find_cheapest(struct assigner *assigner, const struct web *web, struct location *best)
{
    double least = HUGE_VAL;
    struct location at;
    meet_neighbours(assigner, web);
    for (uint32_t i = 0; least > 0 && candidate(assigner->allocator, web, i, &at); i++) {
        const struct price *price = price_at(assigner, at.vault / at.span, at.index);
        const double weight = price->stamp == assigner->stamp ? price->weight : 0;
        if (weight < least) {
            least = weight;
            *best = at;
        }
    }
    return least;
}

static void occupy(const struct assigner *assigner, struct web *web, struct location location)
{
    web->state = WEB_PLACED;
    web->location = location;
    VECTOR_EACH(point, &web->points)
        VECTOR_PUSH(assigner->allocator->arena, &assigner->occupants[*point], web);
}

static void vacate(const struct assigner *assigner, struct web *web)
{
    web->state = WEB_WAITING;
    VECTOR_EACH(point, &web->points) {
        web_list *occupants = &assigner->occupants[*point];
        size_t i = 0;
        while (occupants->items[i] != web)
            i++;
        occupants->items[i] = occupants->items[--occupants->count];
    }
}

static struct web *new_temporary(struct allocator *allocator, struct web *spilled,
                                 struct access access)
{
    const struct pim_operand *operand = step_vector(access.step, access.operand);
    const size_t point = 2 * (size_t)(access.step - allocator->steps.items);
    struct web *web = ARENA_NEW(allocator->arena, struct web, 1);
    *web = (struct web){.kind = WEB_TEMPORARY,
                        .number = allocator->temporaries.count,
                        .name = spilled->name,
                        .bytes = step_bytes(access.step, access.operand),
                        .first = operand->reads ? point : point + 1,
                        .last = operand->writes ? point + 1 : point,
                        .vpu = spilled->vpu,
                        .home = spilled->home,
                        .spilled = spilled};
    web->location.span = alloc_span(allocator, web->bytes);
    for (size_t at = web->first; at <= web->last; at++)
        VECTOR_PUSH(allocator->arena, &web->points, at);
    VECTOR_PUSH(allocator->arena, &allocator->temporaries, web);
    return web;
}

static void spill(struct allocator *allocator, struct web *web)
{
    struct web *temporary = NULL;
    web->state = WEB_SPILLED;
    VECTOR_EACH(access, &web->accesses) {
        /* Two reads by one step share a temporary. */
        const bool shares = temporary && temporary->accesses.items[0].step == access->step &&
                            temporary->last % 2 == 0 &&
                            temporary->bytes == step_bytes(access->step, access->operand) &&
                            !step_vector(access->step, access->operand)->writes;
        if (!shares)
            temporary = new_temporary(allocator, web, *access);
        VECTOR_PUSH(allocator->arena, &temporary->accesses, *access);
        access->step->webs[access->operand] = temporary;
    }
}

static void evict_for(struct assigner *assigner, struct web *web, struct location location)
{
    web_list evicted = {0};
    VECTOR_EACH(neighbour, &assigner->neighbours) {
        if (overlap((*neighbour)->location, location)) {
            vacate(assigner, *neighbour);
            VECTOR_PUSH(assigner->allocator->arena, &evicted, *neighbour);
        }
    }
    occupy(assigner, web, location);
    VECTOR_EACH(loser, &evicted) {
        if (find_cheapest(assigner, *loser, &location) > 0)
            spill(assigner->allocator, *loser);
        else
            occupy(assigner, *loser, location);
    }
}

static void place(struct assigner *assigner, struct web *web)
{
    struct location location = {0};
    const double price = find_cheapest(assigner, web, &location);
    if (price < (web->kind == WEB_TEMPORARY ? HUGE_VAL : web->weight))
        evict_for(assigner, web, location);
    else if (web->kind == WEB_VIRTUAL)
        spill(assigner->allocator, web);
}

/* The order around a step is: save, fill, the instruction, spill, restore. */
static bool may_borrow(const struct allocator *allocator, const struct web *temporary,
                       struct location location)
{
    const struct step *step = temporary->accesses.items[0].step;
    const bool is_read = temporary->first % 2 == 0, is_written = temporary->last % 2 == 1;
    for (size_t i = 0; i < PIM_MAX_OPERANDS; i++) {
        const struct pim_operand *operand = step_vector(step, i);
        const struct web *other = step->webs[i];
        if (!operand || (other && other->state == WEB_WAITING))
            continue;
        const bool stays = !other || other->kind != WEB_TEMPORARY;
        if (((operand->reads && is_read) || (operand->writes && (is_written || stays))) &&
            overlap(step_location(allocator, step, i), location))
            return false;
    }
    return true;
}

static bool borrow(const struct allocator *allocator, struct web *temporary)
{
    struct location at;
    for (uint32_t i = 0; candidate(allocator, temporary, i, &at); i++) {
        if (may_borrow(allocator, temporary, at)) {
            temporary->state = WEB_BORROWING;
            temporary->location = at;
            return true;
        }
    }
    const struct access access = temporary->accesses.items[0];
    return diag_error_at(allocator->diag, alloc_place(allocator, access),
                         "no register is left for %s: this instruction needs more than the %" PRIu32
                         " of %" PRIu32 " bytes that %s",
                         alloc_name(allocator, access),
                         group_count(allocator, temporary) * allocator->machine->vpu.registers,
                         temporary->bytes,
                         temporary->vpu == VPU_OFF ? "--vpu=off allows" : "the machine has");
}

static void grant_wish(struct assigner *assigner, struct web *web)
{
    const struct location at = web->location;
    meet_neighbours(assigner, web);
    if (price_at(assigner, at.vault / at.span, at.index)->stamp != assigner->stamp)
        occupy(assigner, web, at);
}

/* Then it has only the few registers that they leave to choose from. */
static bool lives_among_wishes(const struct assigner *assigner, const struct web *web)
{
    VECTOR_EACH(point, &web->points)
        VECTOR_EACH(occupant, &assigner->occupants[*point])
            if ((*occupant)->has_wish)
                return true;
    return false;
}

static int widest_first(const void *left, const void *right)
{
    const struct web *a = *(struct web *const *)left, *b = *(struct web *const *)right;
    if (a->location.span != b->location.span)
        return a->location.span > b->location.span ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

bool alloc_assign(struct allocator *allocator)
{
    const struct pim_machine *machine = allocator->machine;
    struct arena *arena = allocator->arena;
    struct assigner assigner = {
        allocator, ARENA_NEW(arena, web_list, 2 * allocator->steps.count),
        ARENA_NEW(arena, struct price, (size_t)machine->vaults * machine->vpu.registers)};
    VECTOR_EACH(web, &allocator->fixed)
        occupy(&assigner, *web, (*web)->location);

    const size_t count = allocator->webs.count;
    struct web **queue = ARENA_NEW(arena, struct web *, count);
    for (size_t i = 0; i < count; i++)
        weigh(queue[i] = allocator->webs.items[i]);
    qsort(queue, count, sizeof(struct web *), widest_first);
    for (size_t i = 0; i < count; i++)
        if (queue[i]->has_wish)
            grant_wish(&assigner, queue[i]);
    for (size_t i = 0; i < count; i++)
        if (queue[i]->state == WEB_WAITING && lives_among_wishes(&assigner, queue[i]))
            place(&assigner, queue[i]);
    for (size_t i = 0; i < count; i++)
        if (queue[i]->state == WEB_WAITING)
            place(&assigner, queue[i]);

    /* The list grows as temporaries evict more webs. */
    for (size_t i = 0; i < allocator->temporaries.count; i++)
        place(&assigner, allocator->temporaries.items[i]);
    VECTOR_EACH(temporary, &allocator->temporaries)
        if ((*temporary)->state == WEB_WAITING && !borrow(allocator, *temporary))
            return false;
    return true;
}
