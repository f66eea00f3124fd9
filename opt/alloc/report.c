/* What the allocator did: a remark for each function, and a dump of every web. */

#include "config.h"

#include "opt/alloc/allocator.h"

#include <inttypes.h>

struct tally {
    size_t values, spilled, spills, fills;
    uint32_t lowest_vault, highest_vault, registers;
    struct text names; /* of the values that are spilled */
};

static void count_register(struct tally *tally, struct location at)
{
    if (!tally->registers || at.vault < tally->lowest_vault)
        tally->lowest_vault = at.vault;
    if (at.vault + at.span - 1 > tally->highest_vault)
        tally->highest_vault = at.vault + at.span - 1;
    if (at.index >= tally->registers)
        tally->registers = at.index + 1;
}

static void count_step(const struct allocator *allocator, struct step *step, struct tally *tally)
{
    for (size_t i = 0; i < PIM_MAX_OPERANDS; i++) {
        const struct web *web = step->webs[i];
        if (!web)
            continue;
        count_register(tally, web->location);
        if (web->spilled && web->accesses.items[0].operand == i) {
            const bool borrows = web->state == WEB_BORROWING;
            tally->fills += (size_t)((web->first % 2 == 0) + borrows);
            tally->spills += (size_t)((web->last % 2 == 1) + borrows);
        }
        const struct access first = (web->spilled ? web->spilled : web)->accesses.items[0];
        if (first.step != step || first.operand != i)
            continue;
        tally->values++;
        if (web->spilled)
            text_printf(&tally->names, "%s%s", tally->spilled++ ? " " : "",
                        alloc_name(allocator, first));
    }
}

static void print_vaults(struct text *text, uint32_t lowest, uint32_t highest)
{
    if (lowest == highest)
        text_printf(text, "vault %" PRIu32, lowest);
    else
        text_printf(text, "vaults %" PRIu32 "-%" PRIu32, lowest, highest);
}

static void remark(const struct allocator *allocator, const struct step *first,
                   const struct tally *tally)
{
    struct text text = {.arena = allocator->arena};
    if (first->block->function)
        text_printf(&text, "%s: ", first->block->function);
    text_printf(&text, "assigned %zu value%s to %" PRIu32 " register%s of ", tally->values,
                plural(tally->values), tally->registers, plural(tally->registers));
    print_vaults(&text, tally->lowest_vault, tally->highest_vault);
    if (tally->spilled)
        text_printf(&text, "; spilled %zu (%s) with %zu spill%s and %zu fill%s", tally->spilled,
                    text_string(&tally->names), tally->spills, plural(tally->spills), tally->fills,
                    plural(tally->fills));
    else
        text_puts(&text, "; spilled none");
    const struct place place = alloc_insn_place(allocator, first->insn);
    diag_report(allocator->diag, SEVERITY_REMARK, (struct place){place.file, place.line}, "%s",
                text_string(&text));
}

void alloc_remark(const struct allocator *allocator)
{
    struct step *step = allocator->steps.items, *const end = step + allocator->steps.count;
    while (step < end) {
        struct tally tally = {.names.arena = allocator->arena};
        const struct step *first = step;
        for (const size_t function = step->function; step < end && step->function == function;
             step++) {
            if (!tally.values)
                first = step;
            count_step(allocator, step, &tally);
        }
        if (tally.values)
            remark(allocator, first, &tally);
    }
}

static uint32_t line_at(const struct allocator *allocator, size_t point)
{
    return alloc_insn_place(allocator, allocator->steps.items[point / 2].insn).line;
}

void alloc_dump(const struct allocator *allocator)
{
    struct text *text = &allocator->diag->text;
    for (size_t i = 0; i < allocator->webs.count; i++) {
        const struct web *web = allocator->webs.items[i];
        const struct location at = web->location;
        text_printf(text, "%s: lines %" PRIu32 "-%" PRIu32 ", %" PRIu32 " bytes, weight %.3g, ",
                    alloc_name(allocator, web->accesses.items[0]), line_at(allocator, web->first),
                    line_at(allocator, web->last), web->bytes, web->weight);
        if (web->state == WEB_SPILLED) {
            text_printf(text, "spilled at %" PRId64, web->slot);
        } else {
            text_printf(text, "register %" PRIu32 " of ", at.index);
            print_vaults(text, at.vault, at.vault + at.span - 1);
        }
        text_puts(text, "\n");
    }
}
