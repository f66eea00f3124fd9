/* One iteration of a loop, executed along all its paths at once.

   Blocks run in reverse postorder, each under the condition of reaching it, and
   where paths join, a register that differs becomes a selection. Three kinds of
   edge are not followed: an exit, which the trip count keeps away; a call that
   sets errno, which leaves the iteration to the host; and a bypass round an
   inner loop, which the guard rules out. */

#include "opt/lift/child.h"
#include "opt/lift/step.h"

/* The paths that have arrived at a block so far. */
struct arrival {
    expr path;
    struct state *state;
    uint64_t loops_ahead; /* bit N: the Nth inner loop can still be reached */
};

struct walk {
    struct lift *lift;
    struct body *body;
    struct arrival *arrivals; /* one for each block; the header's collects the back edges */
    size_t current;
};

static size_t index_of(const struct loop *loop, const struct block *block)
{
    size_t index = 0;
    while (index < loop->blocks.count && loop->blocks.items[index] != block)
        index++;
    return index;
}

static struct state *copy_state(struct lift *lift, const struct state *state)
{
    struct state *copy = ARENA_NEW(lift->arena, struct state, 1);
    *copy = *state;
    return copy;
}

static uint64_t loops_ahead_of(const struct walk *walk, const struct block *block)
{
    const struct loop *loop = walk->body->loop;
    size_t index = index_of(loop, block);
    return index == 0 || index == loop->blocks.count ? 0 : walk->arrivals[index].loops_ahead;
}

/* Of a block that the walk comes to. */
static bool starts_inner_loop(const struct walk *walk, const struct block *block)
{
    return walk->lift->is_deep ? child_at(walk->lift, block) != NULL
                               : block->loop != walk->body->loop;
}

static void find_loops_ahead(struct walk *walk)
{
    const struct loop *loop = walk->body->loop;
    for (size_t i = loop->blocks.count; loop->children.count && i-- > 1;) {
        const struct block *block = loop->blocks.items[i];
        uint64_t ahead = loops_ahead_of(walk, block->taken) | loops_ahead_of(walk, block->next);
        for (size_t child = 0; child < loop->children.count; child++)
            if (loop->children.items[child]->header == block && starts_inner_loop(walk, block))
                ahead |= UINT64_C(1) << child;
        walk->arrivals[i].loops_ahead = ahead;
    }
}

static void arrive(struct walk *walk, const struct block *block, expr path,
                   const struct state *state)
{
    const size_t index = index_of(walk->body->loop, block);
    if (expr_is(path, 0))
        return;
    if (index == walk->body->loop->blocks.count || (index != 0 && index <= walk->current)) {
        lift_refuse(walk->lift, "its control flow is too irregular");
        return;
    }
    struct arrival *arrival = &walk->arrivals[index];
    if (!arrival->state) {
        arrival->path = path;
        arrival->state = copy_state(walk->lift, state);
        return;
    }
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        if (arrival->state->slots[slot] != state->slots[slot])
            arrival->state->slots[slot] =
                expr_select(path, state->slots[slot], arrival->state->slots[slot]);
    arrival->path = expr_or(arrival->path, path);
}

/* Deals with an edge that is not to be followed; false if it is an ordinary one. */
static bool set_aside(struct walk *walk, const struct step *step, const struct block *from,
                      const struct block *to, expr condition)
{
    struct lift *lift = walk->lift;
    const struct loop *loop = walk->body->loop;
    const struct block *other = to == from->taken ? from->next : from->taken;
    if (!to || !loop_contains(loop, to)) {
        const bool is_certain = expr_is(step->path, -1);
        if (!expr_is(condition, 0))
            VECTOR_PUSH(lift->arena, &walk->body->exits,
                        {condition, copy_state(lift, step->state), from, to, is_certain,
                         is_certain && other == loop->header, lift->effects});
        return true;
    }
    if (block_sets_errno(to)) {
        expr_list_add(&lift->bails, expr_and(step->path, condition));
        return true;
    }
    if (!lift->follows_bypass && loops_ahead_of(walk, other) & ~loops_ahead_of(walk, to)) {
        expr_list_add(&lift->assumptions, expr_not(condition));
        lift->has_bypass = true;
        return true;
    }
    return false;
}

static void run_block(struct walk *walk, const struct block *block, const struct arrival *arrival)
{
    struct step step = {walk->lift, arrival->state, arrival->path, block->section};
    for (size_t i = 0; i < block->insn_count && !walk->lift->refusal; i++)
        step_execute(&step, &block->insns[i]);
    if (walk->lift->refusal)
        return;
    if (block->control != X86_BRANCH || block->taken == block->next) {
        arrive(walk, block->control == X86_JUMP ? block->taken : block->next, step.path,
               step.state);
        return;
    }

    expr taken = step_condition(&step), not_taken = expr_not(taken);
    if (set_aside(walk, &step, block, block->taken, taken)) {
        arrive(walk, block->next, step.path, step.state);
    } else if (set_aside(walk, &step, block, block->next, not_taken)) {
        arrive(walk, block->taken, step.path, step.state);
    } else {
        arrive(walk, block->taken, expr_and(step.path, taken), step.state);
        arrive(walk, block->next, expr_and(step.path, not_taken), step.state);
    }
}

static void run_inner(struct walk *walk, const struct loop *inner, const struct arrival *arrival)
{
    struct lift *lift = walk->lift;
    const size_t assumed = lift->assumptions.count;
    if (!expr_is(arrival->path, -1) && !lift->follows_bypass) {
        lift_refuse(walk->lift, "its inner loop runs in only some iterations");
        return;
    }
    const struct block *after =
        (walk->lift->is_deep ? run_child : run_inner_loop)(walk->lift, inner, arrival->state);
    if (lift->refusal)
        return;
    if (lift->follows_bypass) {
        lift->inners.items[lift->inners.count - 1]->entered = arrival->path;
        for (size_t i = assumed; i < lift->assumptions.count; i++)
            lift->assumptions.items[i] =
                expr_or(expr_not(arrival->path), lift->assumptions.items[i]);
    }
    arrive(walk, after, arrival->path, arrival->state);
}

bool walk_body(struct lift *lift, struct body *body)
{
    const struct loop *loop = body->loop;
    struct walk walk = {lift, body, ARENA_NEW(lift->arena, struct arrival, loop->blocks.count)};
    find_loops_ahead(&walk);
    forget_children(lift);
    body->exits.count = 0;
    run_block(&walk, loop->header,
              &(struct arrival){expr_truth(lift->pool, true), copy_state(lift, &body->start)});

    for (walk.current = 1; walk.current < loop->blocks.count && !lift->refusal; walk.current++) {
        const struct block *block = loop->blocks.items[walk.current];
        const struct arrival *arrival = &walk.arrivals[walk.current];
        if (arrival->state && starts_inner_loop(&walk, block))
            run_inner(&walk, block->loop, arrival);
        else if (arrival->state)
            run_block(&walk, block, arrival);
    }
    if (lift->pool->exhausted)
        return lift_refuse(lift, "its conditions are too involved");
    if (lift->refusal || !walk.arrivals[0].state)
        return lift_refuse(lift, "it never repeats");
    body->latch = *walk.arrivals[0].state;
    return true;
}
