/* SPDX-License-Identifier: MIT */
/* How a model watches lanes and decides their order.

   Each lane has a clock, which is the observer's to move. The runtime always steps the lane
   whose clock is earliest, by one word, and then shows the observer what that word did. There
   is no thread behind the lanes: they run inside pim_wait, pim_poll and pimsim_run_lanes.
   Every call here, in either direction, is made under timing_lock. */

#ifndef SIM_LAUNCH_OBSERVER_H
#define SIM_LAUNCH_OBSERVER_H

#include <pim/bundle.h>
#include <pim/launch.h>

enum { MAX_DEVICE_LANES = 256 };

/* One word of a device's code. It is decoded once, and lasts as long as the process. */
struct word {
    const struct pim_isa *isa;
    const void *image;   /* the embedded image that holds it */
    const uint8_t *code; /* its bits, in that image */
    uint32_t index;      /* in words, from the start of the image's code */
    uint8_t atom_count;  /* one for each slot, or 1 if the ISA has no slots */
    const struct pim_insn *atoms;
    void *observed; /* the observer's own; NULL at first */
};

/* What one atom asked of memory. Element I is at FIRST + I * STRIDE, or else at ADDRESSES[I]. */
struct word_access {
    uint8_t atom;
    uint8_t bytes;      /* of each element */
    bool reads, writes; /* a store that adds does both */
    uint32_t count;     /* of elements, whether active or not */
    uint64_t active;    /* bit I: element I was not masked off; never 0 */
    uintptr_t first;
    int64_t stride;
    const uint64_t *addresses; /* NULL unless it gathers or scatters */
};

static inline uintptr_t element_address(const struct word_access *access, uint32_t element)
{
    return access->addresses ? access->addresses[element]
                             : access->first + element * (uintptr_t)access->stride;
}

/* One execution of one word. */
struct word_step {
    struct word *word;
    uint32_t repeat; /* how many elements each repeating atom ran; it may be 0 */
    bool halts;
    bool has_masks;
    uint8_t masked_off[PIM_MAX_SLOTS]; /* by atom, if there are masks: elements that did not run */
    uint8_t access_count;
    struct word_access accesses[PIM_MAX_SLOTS]; /* in the order of their atoms */
};

struct job_view {
    pim_job number;
    const struct pim_kernel *kernel;
    const char *name;
    uint32_t argument_count;
    uint32_t lane_count;
    struct lane_view *lanes[MAX_DEVICE_LANES]; /* by rank */
    void *observed;                            /* the observer's own */
};

struct lane_view {
    uint32_t number, rank;
    uint64_t clock_ps; /* it survives from one job to the next */
    struct job_view *job;
    bool is_midway; /* the observer's to set: it has yet to finish with the lane's last word */
};

struct lane_observer {
    /* Must move the lane's clock on, so that a lane which spins lets the others run. */
    void (*stepped)(struct lane_view *lane, const struct word_step *step);

    /* The turn of a lane that is midway, in place of its next word. */
    void (*resumed)(struct lane_view *lane);

    /* How far a lane may run ahead of the earliest other one. With 0 the order is strict. */
    uint64_t slack_ps;

    /* Sets the clocks of the job's lanes. */
    void (*launched)(struct job_view *job);

    /* The host looks at a job, for which it pays: returns its clock. Lanes then run up to that
       time, and the job has ended for the host once they have halted before it. It is NULL if
       the host has no clock. */
    uint64_t (*polled)(struct job_view *job);

    /* pim_wait is about to run lanes; and the job has ended, so that pim_wait will return. */
    void (*awaited)(void);
    void (*collected)(struct job_view *job);

    /* LANE stopped the job, and pim_wait will return MESSAGE. */
    void (*failed)(struct lane_view *lane, const char *message);
};

/* Set by pimsim_start. NULL without pim-sim: lanes then take turns of some thousand words. */
extern const struct lane_observer *pimsim_lane_observer;

/* The earliest clock of any lane that has yet to halt, or UINT64_MAX. */
extern uint64_t pimsim_earliest_lane_ps;

/* Runs the lanes of all jobs until each has halted or its clock has reached UNTIL_PS, so that
   their requests and the host's meet in order. It uses vector registers, and keeps MXCSR. */
void pimsim_run_lanes(uint64_t until_ps);

#endif
