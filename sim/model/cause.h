/* SPDX-License-Identifier: MIT */
/* What a run can be waiting for. Each picosecond is put down to one of these. */

#ifndef SIM_MODEL_CAUSE_H
#define SIM_MODEL_CAUSE_H

enum stall_cause {
    CAUSE_BANDWIDTH, /* a vault's bus was carrying other data */
    CAUSE_BANK,      /* a bank was busy with another row */
    CAUSE_LATENCY,   /* nothing was in the way: an access, a move or an operation takes time */
    CAUSE_ISSUE,     /* instructions could reach the VPUs no faster */
    CAUSE_COHERENCE, /* the host's cached lines were written back or dropped */
    CAUSE_HOST,      /* the host ran its own code, or waited for its own accesses */
    CAUSE_COUNT
};

#endif
