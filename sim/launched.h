/* The figures of launched kernels: in all, for each kernel and for each lane. */

#ifndef SIM_LAUNCHED_H
#define SIM_LAUNCHED_H

#include "sim/run.h"

/* Scripts depend on the keys. */
extern const struct lane_state_name {
    const char *key, *words;
} lane_state_names[LANE_STATES];

struct launched_figures {
    const char *name; /* of a kernel */
    uint32_t lane;    /* of a lane */
    uint64_t launches;
    uint64_t time_ps, held_ps; /* as in struct channel_kernel; a lane's are both its own time */
    struct lane_figures sum;
};

struct launched {
    const char *failure; /* why a job was stopped, or NULL if none was */
    struct launched_figures total;
    VECTOR(struct launched_figures) kernels; /* the longest first; empty if none ran */
    VECTOR(struct launched_figures) lanes;   /* those that had work, by number */
};

struct launched sum_launches(const struct run *run);

/* From 0 to 1: flops, over the most that the lanes could do while their jobs held them. */
double share_of_peak(const struct launched_figures *figures, const struct pim_machine *machine);

/* In picoseconds; 0 if there were no loads. */
uint64_t mean_load_latency(const struct lane_figures *figures);

#endif
