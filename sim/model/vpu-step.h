/* SPDX-License-Identifier: MIT */
/* What the files of the VPU model share. An instruction runs in steps, and between them
   vpus->clocks[k] says how far its k-th VPU has got. */

#ifndef SIM_MODEL_VPU_STEP_H
#define SIM_MODEL_VPU_STEP_H

#include "sim/model/vpu.h"

enum { PORT_TIME_BYTES = 1024 };

/* The part of an instruction that ended last, and what held it up. */
struct outcome {
    uint64_t done, waited;
    enum stall_cause cause;
};

static inline uint64_t *ready_times(struct vpus *vpus, struct vpu_register reg)
{
    return &vpus->ready[((size_t)reg.index << vpus->index_shift) + reg.first_vpu];
}

/* Books a port of the crossbar from NOW, and returns when BYTES have passed. */
static inline uint64_t pass_port(const struct vpus *vpus, uint64_t *port_free, uint32_t bytes,
                                 uint64_t now)
{
    *port_free =
        later(*port_free, now) + (bytes * vpus->port_time + PORT_TIME_BYTES - 1) / PORT_TIME_BYTES;
    return *port_free;
}

/* These take the clocks from the instruction's start to its end. */
struct outcome pimsim_vpus_load(struct vpus *vpus, struct cube *cube, const struct vpu_job *job);
struct outcome pimsim_vpus_store(struct vpus *vpus, struct cube *cube, const struct vpu_job *job);
struct outcome pimsim_vpus_broadcast(struct vpus *vpus, struct cube *cube,
                                     const struct vpu_job *job);

#endif
