/* SPDX-License-Identifier: MIT */
/* How a target's own folder times its instructions, in place of the model of the VPUs.

   A device called NAME times every entry whose run= function begins "NAME_", so it also
   times those of a description that extends the target. It says when the work ends and
   when the host may go on; the simulator stalls the host, blames the stall, and waits for
   the work at a fence and at the end of a region or of the program. */

#ifndef SIM_RUNTIME_DEVICE_H
#define SIM_RUNTIME_DEVICE_H

#include "sim/model/cause.h"
#include "sim/runtime/meaning.h"

#include <pim/machine.h>

struct core;
struct cube;

/* One execution, after its meaning has run. Times are picoseconds. */
struct device_job {
    const struct execution *execution; /* its accesses have their model addresses */
    const struct pim_machine *machine;
    struct cube *cube; /* count work for the energy estimate in its activity */
    struct core *core; /* for pimsim_core_yield and pimsim_core_expect_store */
    uint64_t now;      /* when the host's earlier instructions have retired */

    /* The device's answer. Each moment is NOW until it is set. */
    uint64_t coherent;      /* when the host's caches had given up the lines */
    uint64_t started, done; /* of the device's work */
    uint64_t resumed;       /* when the instruction retires */
    bool answers_host;      /* later instructions cannot even start before that */
    uint64_t issue_time;    /* how long the mere sending held the host, if nothing else did */
    uint64_t waited;        /* how much of its time to blame on CAUSE and not on latency */
    enum stall_cause cause;
};

/* Calls come one at a time, in program order, and never under --functional. */
struct device {
    const char *name;
    void (*time)(struct device_job *job);
};

/* Defines the function that times the device NAME. The linker gathers them into a list. */
#define DEVICE(name)                                                                               \
    static void time_##name(struct device_job *job);                                               \
    const struct device pimsim_device_##name = {#name, time_##name};                               \
    static const struct device *const listed_##name                                                \
        __attribute__((used, section("pimsim_devices"))) = &pimsim_device_##name;                  \
    static void time_##name(struct device_job *job)

/* For a file of meanings, since a static link takes only the files that are referred to. */
#define TIMED_BY(name)                                                                             \
    extern const struct device pimsim_device_##name;                                               \
    static const struct device *const needed_##name __attribute__((used)) = &pimsim_device_##name

/* The device that times OPCODE, or NULL if the VPUs do. */
const struct device *pimsim_device_of(const struct pim_opcode *opcode);

/* Times one execution on its site's device, and stalls the host. */
struct device_job pimsim_run_device(const struct execution *execution);

#endif
