/* SPDX-License-Identifier: MIT */
/* A lane's shadow has a byte for each cell, which says whether the kernel or its launch has
   written it. An atom reads and writes only the elements that its count and its mask select. */

#include "config.h"

#include "sim/launch/watch.h"

#include "sim/launch/processor.h"
#include "sim/runtime/check.h"
#include "sim/runtime/debugger.h"
#include "sim/runtime/entries.h"
#include "sim/runtime/session.h"
#include "sim/runtime/system.h"
#include "sim/runtime/word.h"

static struct lane_shadow {
    bool *is_written;
    size_t cells;
} shadows[MAX_DEVICE_LANES];

/* One word, about to run. */
struct checker {
    const struct processor *processor;
    bool *is_written;
    uint32_t repeats;
};

/* Elements of the register that starts at CELL. */
struct use {
    uint32_t cell;
    uint64_t elements;
    bool is_whole; /* the table does not say which of them matter */
};

static bool checks(void)
{
    return pimsim_channel && pimsim_channel->checks;
}

void pimsim_start_watching(const struct job_lane *lane)
{
    if (!checks())
        return;
    struct lane_shadow *shadow = &shadows[lane->view.number];
    const size_t cells = lane->processor->program->register_cells;
    if (shadow->cells < cells)
        *shadow = (struct lane_shadow){pimsim_allocate(cells), cells};
    memset(shadow->is_written, false, cells);
    pimsim_mark_given(lane->processor->program, lane->view.job->argument_count, shadow->is_written);
}

static uint64_t first_elements(uint32_t count)
{
    return count ? UINT64_MAX >> (MAX_ELEMENTS - count) : 0;
}

/* NULL unless there is a register at POSITION. */
static const struct pim_operand *register_at(const struct pim_insn *atom, size_t position)
{
    const struct pim_format *format = atom->opcode->format;
    const struct pim_operand *operand = format->operands[position];
    return operand->type->kind == PIM_REGISTER &&
                   (!operand->optional || atom->values[position].present)
               ? operand
               : NULL;
}

static uint32_t cell_at(const struct checker *checker, const struct pim_insn *atom, size_t position)
{
    const struct pim_operand_type *type = atom->opcode->format->operands[position]->type;
    return pimsim_bank_of(checker->processor->program, type)->first_cell +
           atom->values[position].number * type->elements;
}

static uint64_t swept_elements(const struct checker *checker, const struct pim_insn *atom)
{
    return first_elements(atom->opcode->format->repeats ? checker->repeats : 1);
}

static uint64_t active_elements(const struct checker *checker, const struct pim_insn *atom)
{
    uint64_t active = swept_elements(checker, atom);
    for (size_t i = 0; i < atom->opcode->format->operand_count; i++) {
        if (!register_at(atom, i) || register_at(atom, i)->role != PIM_ROLE_MASK)
            continue;
        const uint64_t *mask = &checker->processor->cells[cell_at(checker, atom, i)];
        for (uint64_t left = active; left; left &= left - 1)
            if (!mask[__builtin_ctzll(left)])
                active &= ~(left & -left);
    }
    return active;
}

static struct use use_of(const struct checker *checker, const struct pim_insn *atom,
                         size_t position)
{
    const struct pim_format *format = atom->opcode->format;
    const struct pim_operand *operand = format->operands[position];
    const uint32_t cell = cell_at(checker, atom, position), count = operand->type->elements;
    const uint64_t active = operand->role == PIM_ROLE_MASK ? swept_elements(checker, atom)
                                                           : active_elements(checker, atom);
    if (!active || count == 1)
        return (struct use){cell, active != 0};
    if (position + 1 < format->operand_count &&
        format->operands[position + 1]->role == PIM_ROLE_ELEMENT) {
        const uint64_t picked =
            register_at(atom, position + 1)
                ? checker->processor->cells[cell_at(checker, atom, position + 1)]
                : (uint64_t)atom->values[position + 1].integer;
        return (struct use){cell, UINT64_C(1) << picked % count};
    }
    return format->repeats ? (struct use){cell, active}
                           : (struct use){cell, first_elements(count), true};
}

static void check_read(const struct checker *checker, const struct pim_insn *atom, size_t position,
                       struct channel_finding *finding)
{
    const struct use use = use_of(checker, atom, position);
    uint64_t written = 0;
    for (uint32_t i = 0; i < register_at(atom, position)->type->elements; i++)
        written |= (uint64_t)checker->is_written[use.cell + i] << i;
    if (!(use.elements & ~written) || (use.is_whole && written))
        return;
    const enum finding_cause cause = written ? FINDING_PARTLY_WRITTEN : FINDING_UNWRITTEN;
    if (!finding->register_count)
        finding->cause = (uint8_t)cause;
    if (cause == finding->cause)
        pimsim_name_register(finding, atom, position);
}

static void check_reads(const struct checker *checker, const struct job_lane *lane)
{
    struct plan *plan = checker->processor->plan;
    const struct word *word = &plan->word;
    struct channel_finding finding;
    memset(&finding, 0, offsetof(struct channel_finding, registers));
    for (const struct pim_insn *atom = word->atoms; atom < word->atoms + word->atom_count; atom++)
        for (size_t i = 0; i < atom->opcode->format->operand_count; i++)
            if (register_at(atom, i) && register_at(atom, i)->reads)
                check_read(checker, atom, i, &finding);
    if (!finding.register_count)
        return;
    plan->is_reported = true;
    finding.site = entry_number(pimsim_register_word(word->code));
    finding.lane = (uint8_t)lane->view.number;
    pimsim_report_finding(&finding);
}

/* All atoms see the registers as they were before the word, so the writes come second. */
static void check_word(const struct job_lane *lane)
{
    const struct checker checker = {lane->processor, shadows[lane->view.number].is_written,
                                    pimsim_repeat_count(lane->processor)};
    const struct word *word = &lane->processor->plan->word;
    if (!lane->processor->plan->is_reported)
        check_reads(&checker, lane);
    for (const struct pim_insn *atom = word->atoms; atom < word->atoms + word->atom_count; atom++) {
        for (size_t i = 0; i < atom->opcode->format->operand_count; i++) {
            if (!register_at(atom, i) || !register_at(atom, i)->writes)
                continue;
            const struct use use = use_of(&checker, atom, i);
            for (uint64_t left = use.elements; left; left &= left - 1)
                checker.is_written[use.cell + (uint32_t)__builtin_ctzll(left)] = true;
        }
    }
}

static bool has_breakpoint(const struct word *word)
{
    for (const uint8_t *const *code = pimsim_debugger.breakpoints; *code; code++)
        if (*code == word->code)
            return true;
    return false;
}

void pimsim_step_watched(struct job_lane *lane, struct word_step *step)
{
    if (lane == pimsim_debugger.stepped_lane || has_breakpoint(&lane->processor->plan->word))
        pimsim_tell_of_lane(STOP_WORD, lane, NULL);
    if (checks())
        check_word(lane);
    pimsim_step(lane->processor, step);
    if (step->halts && lane == pimsim_debugger.stepped_lane)
        pimsim_tell_of_lane(STOP_HALT, lane, NULL);
}
