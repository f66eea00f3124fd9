/* SPDX-License-Identifier: MIT */
/* The vector units, and the path by which the host issues to them. Times are picoseconds.

   The host runs ahead of the VPUs until a queue fills, it needs a result, or it meets a
   fence. Each picosecond that it then stalls is blamed on one site and one cause, so a
   run's time is exactly the host's own time plus these stalls. */

#ifndef SIM_MODEL_VPU_H
#define SIM_MODEL_VPU_H

#include "sim/model/access.h"
#include "sim/model/blame.h"
#include "sim/model/cube.h"

#include <pim/table.h>

enum { VPU_MAX_REGISTERS = 256, VPU_MAX_QUEUE = 256 };

enum vpu_kind {
    VPU_COMPUTE,   /* lane by lane */
    VPU_FOLD,      /* halves its source until one lane is left */
    VPU_LOAD,      /* its accesses fill its lanes */
    VPU_BROADCAST, /* its one access fills every lane */
    VPU_STORE,
    VPU_FENCE
};

/* One index in consecutive VPUs. */
struct vpu_register {
    uint16_t first_vpu;
    uint8_t index, lane_bytes;
};

/* What does not change from one execution to the next. */
struct vpu_instruction {
    enum vpu_kind kind;
    uint32_t site;              /* for blame */
    uint32_t lanes, word_bytes; /* the latter of its encoding */
    uint32_t cycles;            /* its unit's latency */
    int8_t unit;                /* its index in the machine's units, or -1 if it has none */
    bool has_result;            /* it writes ANCHOR */
    bool answers_host;          /* the host waits for it */
    struct vpu_register anchor; /* it runs on these VPUs; on none if there are no lanes */
    uint8_t source_count;
    struct vpu_register sources[PIM_MAX_OPERANDS];
};

/* One execution. The caller sets the first group, and the model the second. */
struct vpu_job {
    const struct vpu_instruction *instruction;
    uint32_t lanes; /* that are active */
    const struct access *accesses;
    size_t access_count;
    uint64_t coherent;    /* when the host's caches allow the accesses; 0 if at once */
    uint64_t write_backs; /* how much the lines that they gave up added to the cube's work */

    uint32_t vpu_count;
    bool was_queued; /* behind a full queue */
    uint64_t sent, started, done;
};

struct vpus {
    struct blame blame; /* its observer sees the stalls */

    uint32_t vpu_shift, queue, index_shift;
    uint64_t cycle, hop;           /* the latter between vaults */
    uint64_t issue_interval, trip; /* the latter from the host's core to a VPU, or back */
    uint64_t port_time;            /* of PORT_TIME_BYTES */

    uint64_t issue_free;
    uint64_t issue_debt; /* issue intervals since the end of the work last moved */
    uint64_t coherent;   /* when the host's caches are done with all instructions so far */
    uint32_t last_site;
    bool is_busy; /* since the last drain */

    struct vpu {
        uint64_t free;              /* to start another instruction */
        uint64_t in_free, out_free; /* its port on the crossbar */
        uint32_t oldest;            /* in STARTED, the place in its queue that it will reuse next */
    } units[CUBE_MAX_VAULTS];
    uint64_t clocks[CUBE_MAX_VAULTS]; /* for each VPU of the instruction in hand */

    /* Rows of one time for each VPU. */
    uint64_t ready[VPU_MAX_REGISTERS * CUBE_MAX_VAULTS]; /* the scoreboard, by register */
    uint64_t started[VPU_MAX_QUEUE * CUBE_MAX_VAULTS];   /* by place in the queue */
};

/* VPUS must be all zeros. */
void pimsim_vpus_init(struct vpus *vpus, const struct pim_machine *machine);

/* The host wants to send JOB at NOW. Sets job->sent to when it can. */
void pimsim_vpus_send(struct vpus *vpus, struct vpu_job *job, uint64_t now);

/* Runs the job that was just sent. Returns when the host may go on. */
uint64_t pimsim_vpus_run(struct vpus *vpus, struct cube *cube, struct vpu_job *job);

/* The host waits from NOW for all PIM work, as at a fence, or the end of a region or of the
   program. Returns when it may go on. */
uint64_t pimsim_vpus_drain(struct vpus *vpus, struct cube *cube, uint64_t now);

/* The same time, to within a turn of a bus, without changing anything. */
static inline uint64_t vpus_busy_until(const struct vpus *vpus, const struct cube *cube)
{
    return vpus->is_busy ? later(vpus->blame.end, cube_busy_until(cube)) + vpus->trip : 0;
}

#endif
