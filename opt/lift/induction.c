/* Closed forms for a loop's variables, found by running its body again and again.

   At first every slot that the loop writes is an unknown phi. One that comes
   round as itself plus a fixed step gets the form "initial + step * iteration",
   and the next run, knowing that, may reveal more. A store whose address then
   stands still becomes a cell, and the search starts over. The last run is a
   proof by induction: each closed form must come round as its own next value. */

#include "opt/lift/step.h"

enum { MAX_RUNS = 40 };

/* How far the lift's lists went before this loop, so that a run can be undone. */
struct solver {
    struct lift *lift;
    struct body *body;
    struct state entry;
    unsigned varying; /* the traits of what changes in this loop */
    unsigned first_cell;
    size_t accesses, ranges, assumptions, bails, divisions, inners;
    expr stored[MAX_CELLS];
    expr_list entry_checks, used;
};

expr variable_part(const struct state *state, const struct variable *variable)
{
    expr whole = state->slots[variable->slot];
    return whole->bits == variable->phi->bits ? whole : expr_half(whole, variable->half);
}

static void add_variable(struct solver *solver, unsigned slot, unsigned half, unsigned bits)
{
    const unsigned segment = solver->body->segment;
    const unsigned traits = VARIES_OUTER | (segment ? VARIES_INNER : 0) | HAS_DATA | NEEDS_VPU;
    struct variable variable = {slot, half};
    variable.phi = expr_leaf(solver->lift->pool, OP_PHI, bits,
                             (segment * SLOT_COUNT + slot) * 2 + half, traits);
    variable.initial = variable_part(&solver->entry, &variable);
    VECTOR_PUSH(solver->lift->arena, &solver->body->variables, variable);
}

static void start_over(struct solver *solver)
{
    struct lift *lift = solver->lift;
    struct x86_registers written;
    loop_writes(solver->body->loop, &written);
    solver->body->variables.count = solver->entry_checks.count = 0;
    for (unsigned slot = 0; slot < SLOT_CELL + lift->cell_count; slot++) {
        if (!solver->entry.slots[slot])
            continue;
        if (slot >= SLOT_CELL || slot_halves(&written, slot) ||
            (is_pim_slot(slot) && lift->pim_registers[slot - SLOT_PIM].written))
            add_variable(solver, slot, 0, solver->entry.slots[slot]->bits);
    }
}

static expr masked(expr value, int64_t mask)
{
    return expr_integer(OP_AND, value, expr_like(value, mask));
}

static expr at_start(const struct variable *variable)
{
    if (!variable->is_byte)
        return variable->phi;
    return expr_integer(OP_OR, masked(variable->initial, ~0xff), masked(variable->phi, 0xff));
}

static bool is_reloaded(const struct solver *solver, const struct variable *variable)
{
    return solver->body->segment == 0 && variable->closed && variable->closed->op == OP_LOAD &&
           expr_varies(variable->closed);
}

static bool run(struct solver *solver)
{
    struct lift *lift = solver->lift;
    struct body *body = solver->body;
    lift->accesses.count = solver->accesses;
    lift->ranges.count = solver->ranges;
    lift->assumptions.count = solver->assumptions;
    lift->bails.count = solver->bails;
    lift->divisions.count = solver->divisions;
    lift->inners.count = solver->inners;
    lift->segment = body->segment;
    for (unsigned i = 0; i < lift->cell_count; i++)
        lift->cells[i].stored = solver->stored[i];

    body->start = solver->entry;
    for (unsigned flag = 0; flag < FLAG_COUNT; flag++)
        body->start.slots[SLOT_FLAG + flag] = lift->unknown_flag;
    VECTOR_EACH(variable, &body->variables) {
        expr *slot = &body->start.slots[variable->slot];
        expr value = variable->closed ? variable->closed : at_start(variable);
        if (is_reloaded(solver, variable))
            memory_load(lift, &body->start, value->args[0], value->bits, value->args[1]);
        if (value->bits == (*slot)->bits)
            *slot = value;
        else if (variable->half)
            *slot = expr_pair(expr_half(*slot, 0), value);
        else
            *slot = expr_pair(value, expr_half(*slot, 1));
    }
    if (!walk_body(lift, body))
        return false;
    VECTOR_EACH(variable, &body->variables)
        variable->next = variable_part(&body->latch, variable);
    return true;
}

/* KEPT_LOADS also splits vectors that carry a load, of which one half may be all that is used. */
static bool split_variables(struct solver *solver, bool kept_loads)
{
    struct body *body = solver->body;
    const size_t count = body->variables.count;
    for (size_t i = 0; i < count; i++) {
        const struct variable whole = body->variables.items[i];
        if (whole.closed || whole.phi->bits != 64 || is_pim_slot(whole.slot) ||
            !(expr_is_made_of_halves(whole.next) ||
              (kept_loads && whole.next->op == OP_LOAD && expr_list_has(&solver->used, whole.phi))))
            continue;
        add_variable(solver, whole.slot, 0, 32);
        body->variables.items[i] = body->variables.items[--body->variables.count];
        add_variable(solver, whole.slot, 1, 32);
    }
    return body->variables.count != count;
}

static expr iteration_like(const struct solver *solver, expr model)
{
    return expr_resize(expr_iteration(model->pool, solver->body->segment), model->bits);
}

/* It may be given its first value again and again, as a conditional move does an upper half. */
static expr step_of(const struct variable *variable)
{
    const bool stays =
        variable->initial->op == OP_CONSTANT &&
        expr_substitute(variable->next, variable->phi, variable->initial) == variable->initial;
    return stays ? expr_like(variable->phi, 0) : expr_sub(variable->next, variable->phi);
}

static bool find_steps(struct solver *solver)
{
    bool found = false;
    VECTOR_EACH(variable, &solver->body->variables) {
        if (variable->closed || !variable->next)
            continue;
        expr step = step_of(variable);
        if (!variable->is_byte && variable->slot < SLOT_MASK && !expr_is(step, 0) &&
            masked(variable->next, ~0xff) == masked(variable->phi, ~0xff))
            found = variable->is_byte = true;
        if (step->traits & solver->varying || (is_pim_slot(variable->slot) && !expr_is(step, 0)))
            continue;
        if (solver->body->segment == 0 && step->traits & NEEDS_VPU)
            continue;
        variable->closed =
            expr_add(variable->initial, expr_mul(step, iteration_like(solver, step)));
        variable->step = step;
        found = true;
    }
    return found;
}

const struct variable *variable_of(const struct body *body, expr phi)
{
    VECTOR_EACH(variable, &body->variables)
        if (variable->phi == phi)
            return variable;
    return NULL;
}

void observed_values(const struct lift *lift, const struct body *body, expr_list *roots)
{
    VECTOR_EACH(access, &lift->accesses)
        if (!access->is_cell)
            VECTOR_PUSH(lift->arena, roots,
                        expr_store(access->address, access->condition,
                                   access->value ? access->value : access->address));
    VECTOR_EACH(exit, &body->exits)
        VECTOR_PUSH(lift->arena, roots, exit->condition);
    const expr_list *lists[] = {&lift->assumptions, &lift->bails, &lift->divisions,
                                &lift->handed_down};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VECTOR_EACH(item, lists[i])
            VECTOR_PUSH(lift->arena, roots, *item);
    VECTOR_EACH(inner, &lift->inners)
        VECTOR_PUSH(lift->arena, roots, (*inner)->trips);
}

static expr shifted(const struct solver *solver, expr value, int64_t iterations)
{
    expr iteration = expr_iteration(value->pool, solver->body->segment);
    return expr_substitute(value, iteration, expr_offset(iteration, iterations));
}

/* Compilers keep a loaded element for the next iteration, having loaded the first one
   before the loop. Loading it again is then as good, and touches nothing new. */
static bool can_reload(struct solver *solver, expr next, expr first)
{
    struct lift *lift = solver->lift;
    return !lift->has_bypass && solver->body->segment == 0 && next->op == OP_LOAD &&
           has_closed_form(next->args[0], 0) && first->op == OP_LOAD &&
           was_loaded_before_loop(lift, first);
}

/* A kept element is loaded again at the top of the loop, whichever segment first loaded it. */
static expr as_reloaded(const struct solver *solver, expr next)
{
    return next->op == OP_LOAD && solver->body->segment == 0
               ? expr_load(next->bits, next->args[0], next->args[1], 0)
               : next;
}

static bool try_trailer(struct solver *solver, struct variable *variable)
{
    const unsigned segment = solver->body->segment;
    expr iteration = expr_iteration(variable->phi->pool, segment);
    expr closed = shifted(solver, as_reloaded(solver, variable->next), -1);
    expr first = expr_substitute(closed, iteration, expr_like(iteration, 0));
    expr check = expr_compare(OP_EQ, variable->initial, first);
    /* An inner loop can carry floating point as it is, and so needs no guess. */
    const bool suits = segment ? variable->slot < SLOT_VECTOR : !(closed->traits & NEEDS_VPU);
    if (!suits || expr_is(check, 0) ||
        !(has_closed_form(variable->next, segment) || can_reload(solver, variable->next, first)))
        return false;
    variable->closed = closed;
    expr_list_add(&solver->entry_checks, check);
    return true;
}

/* A variable may trail a closed form by one iteration, as the zero upper half of
   a 32-bit index does. It has that form too, if it starts in step. */
static bool find_trailers(struct solver *solver)
{
    struct lift *lift = solver->lift;
    expr_list roots = {0};
    solver->used.count = 0;
    observed_values(lift, solver->body, &roots);
    phis_of_nest(lift, solver->body, &roots, &solver->used);
    bool found = false, reloads = false;
    VECTOR_EACH(variable, &solver->body->variables)
        if (!variable->closed && expr_list_has(&solver->used, variable->phi) &&
            !is_pim_slot(variable->slot) && try_trailer(solver, variable)) {
            found = true;
            reloads |= is_reloaded(solver, variable);
        }
    lift->reload_depth += reloads;
    return found;
}

static size_t load_count(expr address)
{
    expr_list loads = {0};
    expr_collect(address, OP_LOAD, &loads);
    return loads.count;
}

static bool has_cell_at(const struct lift *lift, expr address)
{
    for (unsigned i = 0; i < lift->cell_count; i++)
        if (lift->cells[i].address == address)
            return true;
    return false;
}

/* Only the most direct addresses are taken at once: the others may be loaded from them. */
static bool find_cells(struct solver *solver)
{
    struct lift *lift = solver->lift;
    VECTOR(struct access) stores = {0};
    size_t fewest_loads = SIZE_MAX;
    for (size_t i = solver->accesses; i < lift->accesses.count; i++) {
        const struct access *access = &lift->accesses.items[i];
        if (!access->value || access->is_cell || access->address->traits & solver->varying ||
            has_cell_at(lift, access->address))
            continue;
        VECTOR_PUSH(lift->arena, &stores, *access);
        if (load_count(access->address) < fewest_loads)
            fewest_loads = load_count(access->address);
    }

    /* A cell is loaded just before the loop. */
    lift->accesses.count = stores.count ? solver->accesses : lift->accesses.count;
    VECTOR_EACH(store, &stores) {
        if (load_count(store->address) != fewest_loads || has_cell_at(lift, store->address))
            continue;
        if (lift->cell_count == MAX_CELLS)
            return lift_refuse(lift, "it keeps more than %d variables in memory", MAX_CELLS);
        expr always = expr_truth(lift->pool, true);
        const unsigned segment = solver->body->segment, bits = 8 * store->bytes;
        lift->segment = segment ? segment - 1 : 0;
        solver->entry.slots[SLOT_CELL + lift->cell_count] =
            segment ? memory_load(lift, &solver->entry, store->address, bits, always)
                    : expr_load(bits, store->address, always, 0);
        solver->stored[lift->cell_count] = expr_not(always);
        lift->cells[lift->cell_count++] = (struct cell){store->address, bits};
        solver->accesses = lift->accesses.count;
    }
    return stores.count > 0;
}

bool is_seldom_stored(const struct lift *lift, const struct variable *variable)
{
    return variable->slot >= SLOT_CELL &&
           !expr_is(lift->cells[variable->slot - SLOT_CELL].stored, -1);
}

static expr phi_as_initial(expr node, void *data)
{
    const struct variable *variable = node->op == OP_PHI ? variable_of(data, node) : NULL;
    return variable ? variable->initial : NULL;
}

/* The trip count may load or divide as the body does, which the input never gets to if it leaves
   at once. The first run has guessed nothing yet, so its tests are just the input's own. */
static void note_openings(const struct solver *solver)
{
    VECTOR_EACH(exit, &solver->body->exits) {
        expr leaves = expr_rewrite(exit->condition, phi_as_initial, solver->body);
        if (exit->state && !exit->is_last)
            expr_list_add(&solver->lift->openings, expr_not(leaves));
    }
}

static bool conclude(struct solver *solver)
{
    struct lift *lift = solver->lift;
    VECTOR_EACH(variable, &solver->body->variables)
        if (variable->closed && as_reloaded(solver, variable->next) !=
                                    (variable->step ? expr_add(variable->closed, variable->step)
                                                    : shifted(solver, variable->closed, 1)))
            return lift_refuse(lift, "%s does not step evenly", slot_name(lift, variable->slot));
    VECTOR_EACH(check, &solver->entry_checks)
        expr_list_add(&lift->assumptions, *check);
    /* A closed form or an inner loop would load the cell, and the input may never touch it. */
    VECTOR_EACH(variable, &solver->body->variables)
        if (variable->slot >= SLOT_CELL + solver->first_cell && is_seldom_stored(lift, variable) &&
            (variable->closed || solver->body->segment))
            return lift_refuse(lift, "only some iterations store to one fixed address");
    for (unsigned i = solver->first_cell; i < lift->cell_count; i++) {
        const struct cell *cell = &lift->cells[i];
        VECTOR_PUSH(lift->arena, &lift->accesses,
                    {cell->address, cell->stored, solver->body->latch.slots[SLOT_CELL + i],
                     cell->bits / 8, solver->body->segment, .is_cell = true});
    }
    return count_trips(lift, solver->body);
}

bool solve_loop(struct lift *lift, struct body *body, const struct state *entry)
{
    struct solver solver = {lift,
                            body,
                            *entry,
                            body->segment ? VARIES_INNER : VARIES_ANYHOW,
                            lift->cell_count,
                            lift->accesses.count,
                            lift->ranges.count,
                            lift->assumptions.count,
                            lift->bails.count,
                            lift->divisions.count,
                            lift->inners.count};
    for (unsigned i = 0; i < lift->cell_count; i++)
        solver.stored[i] = lift->cells[i].stored;
    start_over(&solver);

    const bool is_alone = body->segment == 0 && !body->loop->children.count;
    for (int runs = 0; runs < MAX_RUNS && !lift->refusal && run(&solver); runs++) {
        if (runs == 0 && body->segment == 0)
            note_openings(&solver);
        const bool split = split_variables(&solver, false);
        if (find_steps(&solver) || split || find_certain_loads(lift, solver.accesses))
            continue;
        if (find_cells(&solver))
            start_over(&solver);
        else if (!find_trailers(&solver) && !(is_alone && split_variables(&solver, true)))
            return !lift->refusal && conclude(&solver);
    }
    return lift_refuse(lift, "its variables depend on each other in too many steps");
}
