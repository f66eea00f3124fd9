/* SPDX-License-Identifier: MIT */
/* The vector units, and the path by which the host issues to them. Times are picoseconds.

   The host runs ahead of the VPUs until a queue fills, it needs a result, or it meets a
   fence. Each picosecond that it then stalls is blamed on one site and one cause, so a
   run's time is exactly the host's own time plus these stalls. */

#ifndef SIM_MODEL_VPU_H
#define SIM_MODEL_VPU_H

#include "sim/model/cause.h"
#include "sim/model/cube.h"

struct vpu_counters {
    uint64_t stall_ps[CAUSE_COUNT];
    uint64_t remote_bytes; /* of lanes, between a VPU and another vault's memory or VPU */
    uint64_t lane_bytes;   /* of the active lanes of instructions that compute, for energy */
    uint64_t operations[CUBE_MAX_VAULTS]; /* instructions that each VPU took part in */
};

/* One instruction, from its start on the first of its VPUs to its end on the last. */
struct vpu_event {
    uint64_t issued, started, done;
    uint32_t site;
    uint16_t first_vpu, vpu_count;
};

struct vpus {
    struct vpu_counters counters;

    /* Each may be NULL. A stall names the site that was waited for, not the one that waited. */
    void (*observe)(void *observer, const struct vpu_event *event);
    void (*observe_stall)(void *observer, uint32_t site, enum stall_cause cause, uint64_t start,
                          uint64_t length);
    void *observer;
};

/* VPUS must be all zeros. Like a cube, it holds no pointer but its observer's. */
void pimsim_vpus_init(struct vpus *vpus, const struct pim_machine *machine);

/* The host waits from NOW for all PIM work, as at a fence, or the end of a region or of the
   program. Returns when it may go on. */
uint64_t pimsim_vpus_drain(struct vpus *vpus, struct cube *cube, uint64_t now);

#endif
