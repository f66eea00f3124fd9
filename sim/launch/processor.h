/* SPDX-License-Identifier: MIT */
/* One lane's registers and program counter, and what it shows to a run= function. */

#ifndef SIM_LAUNCH_PROCESSOR_H
#define SIM_LAUNCH_PROCESSOR_H

#include "sim/launch/program.h"

/* A run= function of a launched ISA gets the first member of this. */
struct activation {
    struct execution execution;
    const struct action *action;
    const struct word_access *access; /* the elements to move now, if the entry has memory= */
    uint64_t following;               /* the code address of the next word */
    int64_t target;                   /* the code address that a return sets */
};

static inline struct activation *activation_of(struct execution *execution)
{
    return (struct activation *)execution;
}

struct processor {
    size_t bytes;
    struct program *program;
    uint32_t next;     /* in words */
    struct plan *plan; /* the current one */
    struct activation activation;
    const struct action *movers[PIM_MAX_SLOTS]; /* of this step's accesses */
    struct word_access element;                 /* of colliding accesses, the one that is moving */
    uint64_t addresses[PIM_MAX_SLOTS][MAX_ELEMENTS];
    _Alignas(64) uint64_t cells[];
};

bool pimsim_takes_arguments(const struct program *program, const struct pim_kernel *kernel,
                            const union pim_argument *arguments, size_t count,
                            struct pim_error *error);

/* Readies LANE for its job's kernel. FORMER, if not NULL, is used again or released. */
struct processor *pimsim_start_processor(struct processor *former, struct program *program,
                                         const struct lane_view *lane,
                                         const union pim_argument *arguments);

/* Marks the cells that a lane starts with a value in. */
void pimsim_mark_given(const struct program *program, size_t argument_count, bool *is_given);

/* Of the current word, before it runs. */
uint32_t pimsim_repeat_count(const struct processor *processor);

/* Makes the word at the program counter current; then runs it. Either may fail the lane. */
void pimsim_fetch(struct processor *processor);
void pimsim_step(struct processor *processor, struct word_step *step);

struct word *pimsim_current_word(const struct processor *processor);

/* Corrects a fault's address and direction to those of the element that caused it. */
void pimsim_blame_access(const struct processor *processor, uintptr_t *address, bool *writes);

#endif
