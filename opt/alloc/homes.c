/* The VPU selectors: which vault each web should live in. A home is a wish; a web
   whose home is full goes to another vault before it goes to the spill area. */

#include "config.h"

#include "opt/alloc/allocator.h"
#include "opt/alloc/wish.h"

/* Deals out aligned groups of vaults in turn, starting again in each function. */
struct dealer {
    size_t function;
    uint32_t next;
};

static uint32_t deal(const struct allocator *allocator, struct dealer *dealer,
                     const struct web *web, uint32_t span)
{
    const size_t function = web->accesses.items[0].step->function;
    uint32_t vault = (dealer->next + span - 1) / span * span;
    if (function != dealer->function || vault + span > allocator->machine->vaults)
        vault = 0;
    *dealer = (struct dealer){function, vault + span};
    return vault;
}

/* Section IV-C of the PRIMO paper. A register depends on an earlier one if its live
   interval starts or ends where that one's ends, and then takes its vault. Any other
   takes the vault after that of the register before it. */
static void choose_as_primo(const struct allocator *allocator)
{
    const struct web **ends_at =
        ARENA_NEW(allocator->arena, const struct web *, allocator->steps.count);
    struct dealer dealer = {0};
    for (size_t i = 0; i < allocator->webs.count; i++) {
        struct web *web = allocator->webs.items[i];
        const uint32_t span = web->location.span;
        const struct web *partner =
            ends_at[web->first / 2] ? ends_at[web->first / 2] : ends_at[web->last / 2];
        if (partner) {
            web->home = partner->home / span * span;
            dealer.next = web->home + span;
        } else {
            web->home = deal(allocator, &dealer, web, span);
        }
        if (!ends_at[web->last / 2])
            ends_at[web->last / 2] = web;
    }
}

/* Webs that meet in an instruction. */
struct chain {
    uint32_t span, home;
    bool has_home;
};

static void link_chains(const struct allocator *allocator)
{
    VECTOR_EACH(step, &allocator->steps) {
        struct web *first = NULL;
        for (size_t i = 0; i < PIM_MAX_OPERANDS; i++) {
            struct web *leader =
                step->webs[i] && !step->webs[i]->has_wish ? web_leader(step->webs[i]) : NULL;
            if (!first)
                first = leader;
            else if (leader && leader != first)
                leader->leader = first;
        }
    }
}

/* A chain that meets a register which the code names itself stays beside that. */
static void pin_chain(const struct web *web, struct chain *chain)
{
    VECTOR_EACH(access, &web->accesses) {
        for (size_t i = 0; i < PIM_MAX_OPERANDS && !chain->has_home; i++) {
            if (step_vector(access->step, i) && !access->step->webs[i]) {
                chain->home = access->step->insn->pim->values[i].vector.vault;
                chain->has_home = true;
            }
        }
    }
}

/* One that meets wishes serves the first of their groups, since the others have copies of it. */
static void draw_chain(const struct web *web, struct chain *chain)
{
    VECTOR_EACH(access, &web->accesses)
        for (size_t i = 0; i < PIM_MAX_OPERANDS; i++)
            if (access->step->webs[i] && access->step->webs[i]->has_wish)
                *chain = (struct chain){chain->span, 0, true};
}

static void choose_by_chains(const struct allocator *allocator)
{
    struct chain *chains = ARENA_NEW(allocator->arena, struct chain, allocator->webs.count);
    link_chains(allocator);
    VECTOR_EACH(web, &allocator->webs) {
        struct chain *chain = &chains[web_leader(*web)->number];
        if ((*web)->location.span > chain->span)
            chain->span = (*web)->location.span;
        pin_chain(*web, chain);
        draw_chain(*web, chain);
    }

    struct dealer dealer = {0};
    VECTOR_EACH(web, &allocator->webs) {
        struct chain *chain = &chains[web_leader(*web)->number];
        if ((*web)->has_wish)
            continue;
        if (!chain->has_home)
            chain->home = deal(allocator, &dealer, *web, chain->span);
        chain->has_home = true;
        (*web)->home = chain->home;
    }
}

/* The paper's selector has its own say if there is a choice, and --vpu=off allows only the first
   vaults. */
static void hear_wish(const struct allocator *allocator, struct web *web)
{
    const enum vpu_choice vpu = web->vpu;
    uint32_t vault, index;
    web->has_wish = read_wish(web->name, &vault, &index) &&
                    (vpu != VPU_PRIMO || web->location.span == allocator->machine->vaults) &&
                    (vpu == VPU_AUTO || vault == 0) && vault % web->location.span == 0 &&
                    vault < allocator->machine->vaults && index < allocator->machine->vpu.registers;
    if (web->has_wish) {
        web->home = web->location.vault = vault;
        web->location.index = index;
    }
}

/* Each selector sees every web, and has its way with those that are its own. */
void alloc_choose_homes(const struct allocator *allocator)
{
    uint32_t *primo_homes = ARENA_NEW(allocator->arena, uint32_t, allocator->webs.count);
    choose_as_primo(allocator);
    VECTOR_EACH(web, &allocator->webs)
        primo_homes[(*web)->number] = (*web)->home;
    VECTOR_EACH(web, &allocator->webs)
        hear_wish(allocator, *web);
    choose_by_chains(allocator);
    VECTOR_EACH(web, &allocator->webs)
        if ((*web)->vpu != VPU_AUTO)
            (*web)->home = (*web)->vpu == VPU_PRIMO ? primo_homes[(*web)->number] : 0;
}
