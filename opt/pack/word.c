/* A word in which nothing repeats can still be given a count, and then it waits
   after its work. So a wait needs a word of its own only behind vector work. */

#include "config.h"

#include "opt/pack/word.h"

#include <string.h>
#include <sys/param.h>

static bool does_nothing(const struct pim_opcode *opcode)
{
    return opcode->flow == PIM_FLOW_NEXT && opcode->memory == PIM_MEMORY_NONE;
}

void idling_find(const struct pim_isa *isa, struct idling *idling)
{
    static const uint8_t zeros[PIM_MAX_WORD_BYTES];
    *idling = (struct idling){isa, .longest = 1};
    idling->has_word =
        isa->slot_count && pim_bundle_decode(isa, zeros, sizeof zeros, &idling->word);
    for (const struct pim_opcode *opcode = isa->opcodes; opcode < isa->opcodes + isa->opcode_count;
         opcode++) {
        const struct pim_format *format = opcode->format;
        if (!does_nothing(opcode))
            continue;
        if (!idling->has_word && !format->operand_count && !strcmp(opcode->unit, "none")) {
            idling->word = (struct pim_bundle){isa, {{isa, opcode}}};
            idling->has_word = true;
        }
        if (isa->slot_count && format->operand_count == 1 &&
            format->operands[0]->role == PIM_ROLE_COUNT &&
            format->operands[0]->type->kind == PIM_INTEGER) {
            idling->count = (struct pim_insn){isa, opcode, .values = {{.present = true}}};
            idling->longest = (uint32_t)MIN(pim_operand_range(&idling->count, 0).most, UINT16_MAX);
        }
    }
}

static bool fixes_length(const struct step *step)
{
    return !step->operation || step->operation->opcode->format->repeats;
}

static void note_step(struct word *word, const struct step *step)
{
    word->steps[word->step_count++] = step;
    if (!word->leader && fixes_length(step))
        word->leader = step;
    word->cycles = word->leader ? MAX(word->leader->repeat.least, 1) : 1;
}

struct word *word_of_step(struct arena *arena, const struct step *step)
{
    struct word *word = ARENA_NEW(arena, struct word, 1);
    word->bundle = step->instruction->bundle;
    note_step(word, step);
    return word;
}

bool steps_repeat_alike(const struct step *a, const struct step *b)
{
    if (a->repeat.least != b->repeat.least || a->repeat.most != b->repeat.most)
        return false;
    return a->repeat.least == a->repeat.most ||
           (a->count->opcode == b->count->opcode && !a->count->values[0].expression &&
            a->count->values[0].number == b->count->values[0].number);
}

static bool brings_count(const struct word *word, const struct step *step)
{
    return step->count && !word->leader;
}

int word_slot_for(const struct word *word, const struct step *step)
{
    if (word->leader && fixes_length(step) && !steps_repeat_alike(word->leader, step))
        return -1;
    const int slot = pim_bundle_find_slot(&word->bundle, step->operation, NULL);
    if (slot < 0 || !brings_count(word, step))
        return slot;
    const int count_slot = pim_bundle_find_slot(&word->bundle, step->count, NULL);
    return count_slot >= 0 && count_slot != slot ? slot : -1;
}

static void place(struct word *word, const struct pim_insn *atom)
{
    word->bundle.atoms[pim_bundle_find_slot(&word->bundle, atom, NULL)] = *atom;
}

void word_add(struct word *word, const struct step *step)
{
    place(word, step->operation);
    if (brings_count(word, step))
        place(word, step->count);
    note_step(word, step);
}

/* The slot that holds WORD's count, or is free to; -1 if there is none. */
static int count_slot(const struct idling *idling, const struct word *word)
{
    if (!idling->count.opcode || word->leader)
        return -1;
    for (int slot = 0; slot < idling->isa->slot_count; slot++)
        if (word->bundle.atoms[slot].opcode == idling->count.opcode)
            return slot;
    return pim_bundle_find_slot(&word->bundle, &idling->count, NULL);
}

uint32_t word_slack(const struct idling *idling, const struct word *word)
{
    return count_slot(idling, word) < 0 ? 0 : idling->longest - word->cycles;
}

static uint32_t stretch(const struct idling *idling, struct word *word, uint32_t cycles)
{
    const uint32_t taken = MIN(cycles, word_slack(idling, word));
    if (taken) {
        struct pim_insn *count = &word->bundle.atoms[count_slot(idling, word)];
        *count = idling->count;
        count->values[0].integer = word->cycles += taken;
    }
    return cycles - taken;
}

uint32_t words_stretch(const struct idling *idling, const word_list *words, size_t from, size_t to,
                       uint32_t cycles)
{
    while (cycles && to > from)
        cycles = stretch(idling, words->items[--to], cycles);
    return cycles;
}

size_t words_wait(struct arena *arena, const struct idling *idling, word_list *words, size_t from,
                  size_t to, uint32_t cycles)
{
    size_t added = 0;
    for (cycles = words_stretch(idling, words, from, to, cycles); cycles && idling->has_word;
         added++) {
        struct word *idle = ARENA_NEW(arena, struct word, 1);
        idle->bundle = idling->word;
        idle->cycles = 1;
        cycles = stretch(idling, idle, cycles - 1);
        VECTOR_PUSH(arena, words, idle);
        struct word **place = &words->items[to + added];
        memmove(place + 1, place, (words->count - 1 - to - added) * sizeof(struct word *));
        *place = idle;
    }
    return added;
}
