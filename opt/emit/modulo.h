/* A modulo schedule for an inner loop: every iteration does its actions at the same offsets,
   and one starts each INTERVAL. Sorting all iterations' actions by time gives the code. Times
   are cycles of a VPU that never waits for memory. */

#ifndef OPT_EMIT_MODULO_H
#define OPT_EMIT_MODULO_H

#include "opt/emit/trace.h"

enum { MOST_PERIOD = 16 };

struct timing {
    int64_t offset;               /* at most 0, which is when the stores go */
    bool is_hoisted;              /* it is done once, before the loop */
    bool stays;                   /* it has one register to itself */
    uint8_t colours[MOST_PERIOD]; /* its register in each turn of the period */
};

struct modulo {
    const struct trace *trace;
    struct timing *timings; /* one for each action */
    int64_t interval;
    unsigned batch;   /* iterations whose loads go together, as their stores do */
    unsigned period;  /* iterations after which the same registers come round */
    unsigned lag;     /* the most earlier iterations that are unfinished when one starts */
    unsigned colours; /* how many registers that takes; 0 if they are left to the allocator */
    double cost;      /* of an iteration, to compare schedules by */
};

/* modulo.c: the best schedule that fits the registers, or else the trace's own order. If it is
   to be IN_ORDER, each iteration ends before the next starts. */
struct modulo modulo_schedule(const struct vectors *vectors, const struct trace *trace,
                              bool in_order);
bool modulo_runs(const struct modulo *modulo, size_t action);
/* A number that grows in the order of the code. */
int64_t modulo_place(const struct modulo *modulo, size_t action, int64_t iteration);
int64_t modulo_start(const struct modulo *modulo, int64_t iteration); /* its least place */

#endif
