/* Finds the webs. From each read, a walk goes backwards until it meets writes of
   the same register, and all that walks have in common is one web. So the work is
   proportional to how long values live, not to registers times blocks.

   Registers that the code names itself are walked in the same way, vault by vault. */

#include "config.h"

#include "opt/alloc/allocator.h"
#include "support/map.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The program, as far as it matters here. A block is its head and then its steps
   and calls. A function's hub joins its indirect jumps to its inner entries. */
struct node {
    enum { NODE_HEAD, NODE_STEP, NODE_CALL, NODE_HUB } kind;
    const struct block *block;
    const struct survey_insn *insn;
    size_t step;
    VECTOR(size_t) before; /* of a head or a hub; any other follows the node before it */
    bool is_outset;        /* control may arrive here with no register written */

    /* The last walk that came here: before crossing any call, and after. */
    struct sighting {
        size_t variable;
        struct web *web;
    } seen[2];
};

struct name {
    uint32_t is_virtual, vault, index;
};

struct use {
    struct access access;
    uint32_t bytes;
};

struct variable {
    struct name name;
    size_t number; /* from 1 */
    VECTOR(struct use) uses;
    struct web *fixed;
};

struct visit {
    size_t node;
    const struct survey_insn *call; /* that the walk has crossed, or NULL */
};

struct finder {
    struct allocator *allocator;
    struct arena *scratch; /* for all but the steps and the webs */
    VECTOR(struct node) nodes;
    VECTOR(size_t) node_of_step;
    VECTOR(struct variable *) variables;
    VECTOR(struct visit) pending;
};

/* What one walk met. */
struct findings {
    bool written, unwritten;
    struct use narrow;              /* a write that is too narrow */
    const struct survey_insn *call; /* between a write and the read */
};

static size_t add_node(struct finder *finder, struct node node)
{
    VECTOR_PUSH(finder->scratch, &finder->nodes, node);
    return finder->nodes.count - 1;
}

/* A function and its cold part share a hub. */
static size_t hub_of(struct finder *finder, struct map *hubs, const char *function)
{
    if (!function)
        return add_node(finder, (struct node){NODE_HUB});
    const char *cold = strstr(function, ".cold");
    void **slot = map_slot(hubs, function, cold ? (size_t)(cold - function) : strlen(function));
    if (!*slot)
        *slot = (void *)(add_node(finder, (struct node){NODE_HUB}) + 1);
    return (size_t)*slot - 1;
}

static void add_instructions(struct finder *finder, const struct block *block, size_t function)
{
    struct allocator *allocator = finder->allocator;
    for (size_t i = 0; i < block->insn_count; i++) {
        const struct survey_insn *insn = &block->insns[i];
        if (insn->kind == SURVEY_PIM) {
            VECTOR_PUSH(finder->scratch, &finder->node_of_step, finder->nodes.count);
            add_node(finder, (struct node){NODE_STEP, block, insn, allocator->steps.count});
            VECTOR_PUSH(allocator->arena, &allocator->steps, (struct step){insn, block, function});
        } else if (flow_is_call(block, insn)) {
            add_node(finder, (struct node){NODE_CALL, block, insn});
        }
    }
}

static void build_nodes(struct finder *finder)
{
    const struct flow *flow = finder->allocator->flow;
    struct {
        size_t hub, head, last;
    } *of = arena_alloc(finder->scratch, flow->blocks.count, sizeof(*of));
    struct map hubs = {finder->scratch};

    for (size_t i = 0; i < flow->blocks.count; i++) {
        const struct block *block = flow->blocks.items[i];
        of[i].hub = block->starts_function ? hub_of(finder, &hubs, block->function) : of[i - 1].hub;
        of[i].head = add_node(finder, (struct node){NODE_HEAD, block});
        add_instructions(finder, block, of[i].hub);
        of[i].last = finder->nodes.count - 1;
        if (block->control == X86_JUMP_INDIRECT)
            VECTOR_PUSH(finder->scratch, &finder->nodes.items[of[i].hub].before, of[i].last);
    }
    for (size_t i = 0; i < flow->blocks.count; i++) {
        const struct block *block = flow->blocks.items[i];
        struct node *head = &finder->nodes.items[of[i].head];
        VECTOR_EACH(predecessor, &block->predecessors)
            VECTOR_PUSH(finder->scratch, &head->before, of[(*predecessor)->number].last);
        const bool cold = block->function && strstr(block->function, ".cold");
        const bool jumped_to =
            cold ? !block->predecessors.count || !block->starts_function : !block->starts_function;
        if (block->is_entry && jumped_to)
            VECTOR_PUSH(finder->scratch, &head->before, of[i].hub);
        head->is_outset = block->starts_function && !cold;
        finder->nodes.items[of[i].hub].is_outset = !finder->nodes.items[of[i].hub].before.count;
    }
}

static struct web *new_web(const struct finder *finder, enum web_kind kind)
{
    struct web *web = ARENA_NEW(finder->allocator->arena, struct web, 1);
    web->kind = kind;
    return web;
}

static void add_use(struct finder *finder, struct map *variables, struct name name,
                    struct access access)
{
    void **slot = map_slot(variables, &name, sizeof(name));
    struct variable *variable = *slot;
    if (!variable) {
        *slot = variable = ARENA_NEW(finder->scratch, struct variable, 1);
        *variable = (struct variable){name, finder->variables.count + 1};
        VECTOR_PUSH(finder->scratch, &finder->variables, variable);
    }
    if (!name.is_virtual && !variable->fixed) {
        variable->fixed = new_web(finder, WEB_FIXED);
        variable->fixed->state = WEB_PLACED;
        variable->fixed->location = (struct location){name.vault, 1, name.index};
        VECTOR_PUSH(finder->allocator->arena, &finder->allocator->fixed, variable->fixed);
    }
    VECTOR_PUSH(finder->scratch, &variable->uses,
                (struct use){access, step_bytes(access.step, access.operand)});
}

/* Each virtual operand starts as a web of its own. */
static void collect_uses(struct finder *finder)
{
    struct map variables = {finder->scratch};
    VECTOR_EACH(step, &finder->allocator->steps) {
        for (size_t i = 0; i < PIM_MAX_OPERANDS; i++) {
            if (!step_vector(step, i))
                continue;
            const struct pim_vector *vector = &step->insn->pim->values[i].vector;
            const struct access access = {step, i};
            if (vector->is_virtual) {
                step->webs[i] = new_web(finder, WEB_VIRTUAL);
                step->webs[i]->name = vector->index;
                add_use(finder, &variables, (struct name){true, 0, vector->index}, access);
                continue;
            }
            const struct location at = step_location(finder->allocator, step, i);
            for (uint32_t vault = at.vault; vault < at.vault + at.span; vault++)
                add_use(finder, &variables, (struct name){false, vault, at.index}, access);
        }
    }
}

static bool writes(const struct finder *finder, const struct step *step, size_t operand,
                   struct name name)
{
    const struct pim_operand *vector = step_vector(step, operand);
    if (!vector || !vector->writes)
        return false;
    if (step->webs[operand] || name.is_virtual)
        return step->webs[operand] && name.is_virtual && step->webs[operand]->name == name.index;
    const struct location at = step_location(finder->allocator, step, operand);
    return at.index == name.index && name.vault - at.vault < at.span;
}

static void join(struct web *a, struct web *b)
{
    a = web_leader(a);
    b = web_leader(b);
    if (a != b)
        b->leader = a;
}

static void visit_before(struct finder *finder, size_t number, const struct survey_insn *call)
{
    const struct node *node = &finder->nodes.items[number];
    if (node->kind == NODE_STEP || node->kind == NODE_CALL)
        VECTOR_PUSH(finder->scratch, &finder->pending, (struct visit){number - 1, call});
    VECTOR_EACH(before, &node->before)
        VECTOR_PUSH(finder->scratch, &finder->pending, (struct visit){*before, call});
}

/* Takes the walk from READ through one step. False if that writes the register. */
static bool cross_step(const struct finder *finder, const struct variable *variable,
                       const struct use *read, struct web *web, struct visit visit,
                       struct findings *findings)
{
    const size_t number = finder->nodes.items[visit.node].step;
    struct step *step = &finder->allocator->steps.items[number];
    for (size_t i = 0; i < PIM_MAX_OPERANDS; i++) {
        if (!writes(finder, step, i, variable->name))
            continue;
        if (visit.call) {
            findings->call = visit.call;
        } else if (!variable->fixed) {
            join(web, step->webs[i]);
            /* A write zeroes the rest of one vault's register, but no other vault's. */
            if (alloc_span(finder->allocator, step_bytes(step, i)) <
                alloc_span(finder->allocator, read->bytes))
                findings->narrow = (struct use){{step, i}, step_bytes(step, i)};
        }
        return false;
    }
    if (!visit.call) {
        VECTOR_PUSH(finder->allocator->arena, &web->points, 2 * number);
        VECTOR_PUSH(finder->allocator->arena, &web->points, 2 * number + 1);
    }
    return true;
}

static struct findings walk(struct finder *finder, const struct variable *variable,
                            const struct use *read, struct web *web)
{
    struct findings findings = {0};
    visit_before(finder,
                 finder->node_of_step.items[read->access.step - finder->allocator->steps.items],
                 NULL);
    while (finder->pending.count) {
        struct visit visit = finder->pending.items[--finder->pending.count];
        struct node *node = &finder->nodes.items[visit.node];
        struct sighting *seen = &node->seen[visit.call != NULL];
        if (seen->variable == variable->number) {
            if (!visit.call)
                join(seen->web, web);
            /* An earlier walk has reported whatever lies beyond. */
            findings.written |= seen->web != web;
            continue;
        }
        *seen = (struct sighting){variable->number, web};

        if (node->kind == NODE_STEP && !cross_step(finder, variable, read, web, visit, &findings)) {
            findings.written = true;
            continue;
        }
        if (node->kind == NODE_CALL && !variable->fixed && !visit.call)
            visit.call = node->insn;
        findings.unwritten |= node->is_outset;
        visit_before(finder, visit.node, visit.call);
    }
    return findings;
}

static void report(const struct allocator *allocator, const struct use *read,
                   const struct findings *findings)
{
    if (findings->written && !findings->unwritten && !findings->call && !findings->narrow.bytes)
        return;
    struct diagnostics *diag = allocator->diag;
    const struct place place = alloc_place(allocator, read->access);
    const char *name = alloc_name(allocator, read->access);
    if (findings->call) {
        diag_error_at(diag, place, "%s is live across a call, which PIM registers do not survive",
                      name);
        diag_report(diag, SEVERITY_NOTE, alloc_insn_place(allocator, findings->call),
                    "the call is here");
    } else if (findings->narrow.bytes) {
        diag_error_at(diag, place,
                      "%s is read as %" PRIu32 " bytes, but only %" PRIu32 " were written", name,
                      read->bytes, findings->narrow.bytes);
        diag_report(diag, SEVERITY_NOTE, alloc_place(allocator, findings->narrow.access),
                    "the write is here");
    } else if (!findings->written) {
        diag_error_at(diag, place, "%s is read but never written", name);
    } else if (read->access.step->webs[read->access.operand]->name < allocator->users_end) {
        /* Our own code skips a write only on a path that also skips the read. */
        diag_report(diag, SEVERITY_WARNING, place, "%s may be read before it is written", name);
    }
}

/* The widest is first, so that each write is compared with the widest read that it reaches. */
static int compare_uses(const void *left, const void *right)
{
    const struct use *a = left, *b = right;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    if (a->access.step != b->access.step)
        return a->access.step < b->access.step ? -1 : 1;
    return (a->access.operand > b->access.operand) - (a->access.operand < b->access.operand);
}

static void walk_variable(struct finder *finder, const struct variable *variable)
{
    const struct allocator *allocator = finder->allocator;
    qsort(variable->uses.items, variable->uses.count, sizeof(struct use), compare_uses);
    VECTOR_EACH(use, &variable->uses) {
        const struct step *step = use->access.step;
        const struct pim_operand *operand = step_vector(step, use->access.operand);
        const size_t point = 2 * (size_t)(step - allocator->steps.items);
        struct web *web = variable->fixed ? variable->fixed : step->webs[use->access.operand];
        if (operand->writes)
            VECTOR_PUSH(allocator->arena, &web->points, point + 1);
        if (!operand->reads)
            continue;
        VECTOR_PUSH(allocator->arena, &web->points, point);
        const struct findings findings = walk(finder, variable, use, web);
        if (!variable->fixed)
            report(allocator, use, &findings);
    }
}

/* Moves what an operand's own web found to its leader, which becomes the operand's web. */
static void gather(struct allocator *allocator, struct step *step, size_t operand)
{
    struct web *own = step->webs[operand], *web = step->webs[operand] = web_leader(own);
    if (!web->accesses.count)
        VECTOR_PUSH(allocator->arena, &allocator->webs, web);
    VECTOR_PUSH(allocator->arena, &web->accesses, (struct access){step, operand});
    if (step_bytes(step, operand) > web->bytes)
        web->bytes = step_bytes(step, operand);
    for (size_t i = 0; own != web && i < own->points.count; i++)
        VECTOR_PUSH(allocator->arena, &web->points, own->points.items[i]);
}

static void measure(const struct allocator *allocator, struct web *web, size_t *owners)
{
    size_t kept = 0;
    web->first = SIZE_MAX;
    VECTOR_EACH(point, &web->points) {
        if (owners[*point] == web->number + 1)
            continue;
        owners[*point] = web->number + 1;
        web->points.items[kept++] = *point;
        web->first = *point < web->first ? *point : web->first;
        web->last = *point > web->last ? *point : web->last;
    }
    web->points.count = kept;

    web->location.span = alloc_span(allocator, web->bytes);
    if (web->location.span > allocator->machine->vaults)
        diag_error_at(allocator->diag, alloc_place(allocator, web->accesses.items[0]),
                      "%s needs %" PRIu32 " vaults for its %" PRIu32
                      " bytes, but the machine has %" PRIu32,
                      alloc_name(allocator, web->accesses.items[0]), web->location.span, web->bytes,
                      allocator->machine->vaults);
}

bool alloc_find_webs(struct allocator *allocator)
{
    struct arena scratch = {0};
    struct finder finder = {allocator, &scratch};
    const size_t errors = allocator->diag->errors;
    build_nodes(&finder);
    collect_uses(&finder);
    VECTOR_EACH(variable, &finder.variables)
        walk_variable(&finder, *variable);
    arena_free(&scratch);

    VECTOR_EACH(step, &allocator->steps)
        for (size_t i = 0; i < PIM_MAX_OPERANDS; i++)
            if (step->webs[i])
                gather(allocator, step, i);
    size_t *owners = ARENA_NEW(allocator->arena, size_t, 2 * allocator->steps.count);
    for (size_t i = 0; i < allocator->webs.count; i++) {
        allocator->webs.items[i]->number = i;
        measure(allocator, allocator->webs.items[i], owners);
    }
    return allocator->diag->errors == errors;
}
