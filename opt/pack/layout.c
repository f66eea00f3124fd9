/* Blocks are scheduled one by one. What one leaves in flight for another is then
   found by the pipeline's own check, which follows every path, and cured by a wait
   at the end of the first or the start of the second, whichever runs less often. */

#include "config.h"

#include "opt/pack/layout.h"

#include "opt/pack/schedule.h"

#include <assert.h>

/* Cures so many words apart are taken not to make each other needless. */
enum { FAR_APART = 64 };

struct position {
    size_t block, word;
};

/* The words of one section, and what is wrong with them. */
struct verdict {
    VECTOR(struct position) positions;
    hazard_list hazards;
    size_t end; /* the rank of the next section's first block */
};

static struct verdict judge(struct arena *arena, const struct layout *layout, size_t first)
{
    const struct program *program = layout->program;
    const uint32_t section = block_section(program->order[first]);
    struct verdict verdict = {.end = first};
    VECTOR(size_t) starts = {0};
    for (; verdict.end < program->blocks.count &&
           block_section(program->order[verdict.end]) == section;
         verdict.end++) {
        const size_t block = (size_t)(program->order[verdict.end] - program->blocks.items);
        VECTOR_PUSH(arena, &starts, verdict.positions.count);
        for (size_t i = 0; i < layout->words[block].count; i++)
            VECTOR_PUSH(arena, &verdict.positions, {block, i});
    }
    VECTOR(struct pipeline_word) words = {0};
    VECTOR_EACH(position, &verdict.positions) {
        const struct block *block = &program->blocks.items[position->block];
        const size_t target = block->steps[block->count - 1].target;
        VECTOR_PUSH(arena, &words,
                    {&layout->words[position->block].items[position->word]->bundle,
                     target == PIPELINE_ELSEWHERE
                         ? target
                         : starts.items[program->blocks.items[target].rank - first]});
    }
    verdict.hazards = pipeline_check(arena, program->machine, words.items, words.count);
    return verdict;
}

static uint32_t slack_from(const struct layout *layout, struct position from)
{
    const word_list *words = &layout->words[from.block];
    uint32_t slack = 0;
    for (size_t i = from.word; i < words->count; i++)
        slack += word_slack(&layout->idling, words->items[i]);
    return slack;
}

/* Waits in the block of CAUSE, after it. */
static bool wait_after(struct arena *arena, struct layout *layout, struct position cause,
                       uint32_t cycles)
{
    word_list *words = &layout->words[cause.block];
    size_t end = words->count;
    if (slack_from(layout, cause) >= cycles)
        return !words_stretch(&layout->idling, words, cause.word, end, cycles);
    const struct block *block = &layout->program->blocks.items[cause.block];
    /* A wait behind a branch would be on only one of its paths. */
    if (!layout->idling.has_word || (!block->takes_wait_after && --end == cause.word))
        return false;
    words_wait(arena, &layout->idling, words, cause.word, end, cycles);
    return true;
}

static uint32_t cycles_before(const word_list *words, size_t end)
{
    uint32_t cycles = 0;
    for (size_t i = 0; i < end; i++)
        cycles += words->items[i]->cycles;
    return cycles;
}

/* Waits in the block of AT, between the words FROM and AT. */
static bool wait_before(struct arena *arena, struct layout *layout, size_t from, struct position at,
                        uint32_t cycles)
{
    word_list *words = &layout->words[at.block];
    if (!layout->program->blocks.items[at.block].takes_wait_before)
        return false;
    const uint32_t before = cycles_before(words, at.word);
    const size_t added = words_wait(arena, &layout->idling, words, from, at.word, cycles);
    return cycles_before(words, at.word + added) > before;
}

/* In a macro that stays, a wait can only go before the whole of it. That is no use if the
   cause is inside too, or jumps there. */
static struct position way_in(const struct layout *layout, struct position cause,
                              struct position at)
{
    const struct block *blocks = layout->program->blocks.items;
    size_t block = at.block;
    while (!blocks[block].takes_wait_before && block != cause.block && !blocks[block].is_target &&
           blocks[block - 1].rank + 1 == blocks[block].rank)
        block--;
    if (block == at.block || block == cause.block || !blocks[block].takes_wait_before)
        return at;
    size_t word = 0;
    while (!layout->words[block].items[word]->step_count)
        word++;
    return (struct position){block, word};
}

static bool cure(struct arena *arena, struct layout *layout, const struct hazard *hazard,
                 struct position cause, struct position at)
{
    const struct block *blocks = layout->program->blocks.items;
    const bool is_local = cause.block == at.block, leaves = hazard->kind == HAZARD_IN_FLIGHT;
    const uint32_t cycles = hazard->missing_cycles;
    if (leaves && words_stretch(&layout->idling, &layout->words[at.block], at.word, at.word + 1,
                                cycles) < cycles)
        return true;
    if (is_local && cause.word < at.word)
        return wait_before(arena, layout, cause.word, at, cycles);
    if (is_local && leaves && cause.word == at.word)
        return false;

    const uint32_t here = blocks[cause.block].depth, there = blocks[at.block].depth;
    const bool prefers_after =
        here < there || (here == there && slack_from(layout, cause) >= cycles);
    return (prefers_after && wait_after(arena, layout, cause, cycles)) ||
           wait_before(arena, layout, 0, at, cycles) || wait_after(arena, layout, cause, cycles);
}

static bool is_early(const struct hazard *hazard)
{
    return hazard->kind == HAZARD_EARLY_READ || hazard->kind == HAZARD_EARLY_WRITE ||
           hazard->kind == HAZARD_IN_FLIGHT;
}

/* A cure shifts the words of its block, so each block is touched once before the next check. */
static bool cure_some(struct arena *arena, struct arena *scratch, struct layout *layout,
                      const struct verdict *verdict)
{
    bool *is_touched = ARENA_NEW(scratch, bool, layout->program->blocks.count);
    size_t clear_from = 0;
    VECTOR_EACH(hazard, &verdict->hazards) {
        if (!is_early(hazard) || hazard->at.word < clear_from)
            continue;
        const struct position cause = verdict->positions.items[hazard->cause.word];
        const struct position at = way_in(layout, cause, verdict->positions.items[hazard->at.word]);
        if (is_touched[cause.block] || is_touched[at.block] ||
            !cure(arena, layout, hazard, cause, at))
            continue;
        is_touched[cause.block] = is_touched[at.block] = true;
        clear_from = hazard->at.word + FAR_APART;
    }
    return clear_from;
}

/* Each round must leave fewer cycles missing, so the rounds end. What they could not cure is
   for layout_check to report. Returns the rank of the next section's first block. */
static size_t cure_section(struct arena *arena, struct layout *layout, size_t first)
{
    for (uint64_t missed = UINT64_MAX;;) {
        struct arena scratch = {0};
        const struct verdict verdict = judge(&scratch, layout, first);
        uint64_t missing = 0;
        VECTOR_EACH(hazard, &verdict.hazards)
            missing += hazard->missing_cycles;
        const bool goes_on = missing < missed && cure_some(arena, &scratch, layout, &verdict);
        arena_free(&scratch);
        if (!goes_on)
            return verdict.end;
        missed = missing;
    }
}

static struct layout start_layout(struct arena *arena, const struct program *program)
{
    struct layout layout = {program, .words = ARENA_NEW(arena, word_list, program->blocks.count)};
    idling_find(program->device.isa, &layout.idling);
    return layout;
}

struct layout layout_as_written(struct arena *arena, const struct program *program)
{
    const struct layout layout = start_layout(arena, program);
    VECTOR_EACH(block, &program->blocks)
        for (size_t i = 0; i < block->count; i++)
            VECTOR_PUSH(arena, &layout.words[block - program->blocks.items],
                        word_of_step(arena, &block->steps[i]));
    return layout;
}

struct layout layout_make(struct arena *arena, const struct program *program, bool packs)
{
    struct layout layout = start_layout(arena, program);
    for (size_t i = 0; i < program->blocks.count; i++)
        layout.words[i] = schedule_block(arena, program->machine, &layout.idling,
                                         &program->blocks.items[i], packs);
    for (size_t first = 0; first < program->blocks.count;)
        first = cure_section(arena, &layout, first);
    return layout;
}

static bool is_same_atom(const struct pim_insn *a, const struct pim_insn *b)
{
    return a && a->opcode == b->opcode && a->values[0].number == b->values[0].number;
}

/* The instruction that an atom came from. An idle word has no part in any hazard. */
static const struct device_instruction *
origin_of(const struct layout *layout, const struct verdict *verdict, struct atom_place place)
{
    assert(place.word < verdict->positions.count);
    const struct position position = verdict->positions.items[place.word];
    const struct word *word = layout->words[position.block].items[position.word];
    size_t i = word->step_count - 1;
    while (i && !is_same_atom(word->steps[i]->operation, &word->bundle.atoms[place.slot]))
        i--;
    return word->steps[i]->instruction;
}

static void report(const struct layout *layout, const struct verdict *verdict,
                   const struct hazard *hazard, struct diagnostics *diag)
{
    const struct device_instruction *at = origin_of(layout, verdict, hazard->at);
    diag_error_at(diag, at->place, "%s", hazard->message);
    if (hazard->has_cause)
        diag_report(diag, SEVERITY_NOTE, origin_of(layout, verdict, hazard->cause)->place, "%s",
                    hazard->note);
    if (!is_early(hazard))
        return;
    if (!layout->idling.has_word)
        diag_report(diag, SEVERITY_NOTE, (struct place){0},
                    "%s has no instruction to wait with: one of unit=none, without operands",
                    layout->idling.isa->name);
    else if (layout->program->source.statements.items[at->statement].kind != STATEMENT_PIM)
        diag_report(diag, SEVERITY_NOTE, at->use,
                    "no wait can be put inside this: an expansion is packed only if it has an "
                    "operation on a line of its own, no label and no directive, and its text is "
                    "in this file");
}

bool layout_check(struct arena *arena, const struct layout *layout, struct diagnostics *diag)
{
    bool ok = true;
    for (size_t first = 0; first < layout->program->blocks.count;) {
        const struct verdict verdict = judge(arena, layout, first);
        VECTOR_EACH(hazard, &verdict.hazards)
            report(layout, &verdict, hazard, diag);
        ok &= !verdict.hazards.count;
        first = verdict.end;
    }
    return ok;
}
