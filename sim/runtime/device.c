/* SPDX-License-Identifier: MIT */
/* Finds an instruction's device, and enters its work in the same ledger as the VPUs'. */

#include "config.h"

#include "sim/runtime/device.h"

#include "sim/runtime/session.h"
#include "sim/runtime/site.h"
#include "sim/runtime/timing.h"

/* The linker defines the ends of the list. */
extern const struct device *const first_device[] __asm__("__start_pimsim_devices");
extern const struct device *const devices_end[] __asm__("__stop_pimsim_devices");

const struct device *pimsim_device_of(const struct pim_opcode *opcode)
{
    const char *function = opcode->function;
    for (const struct device *const *device = first_device; function && device < devices_end;
         device++) {
        const size_t length = strlen((*device)->name);
        if (strncmp(function, (*device)->name, length) == 0 && function[length] == '_')
            return *device;
    }
    return NULL;
}

static void take_blame(struct vpus *vpus, const struct device_job *job, uint32_t site)
{
    struct blame *blame = &vpus->blame;
    const uint64_t end = later(job->done, job->resumed);
    blame_extend(blame, earlier(end, job->coherent), site, CAUSE_COHERENCE);
    vpus->issue_debt += job->issue_time;
    if (end > blame->end) {
        blame_extend(blame, earlier(end, blame->end + vpus->issue_debt), site, CAUSE_ISSUE);
        vpus->issue_debt = 0;
    }
    blame_extend(blame, earlier(end, blame->end + job->waited), site, job->cause);
    blame_extend(blame, end, site, CAUSE_LATENCY);
    blame_stall(blame, job->now, job->resumed);
    vpus->last_site = site;
    vpus->is_busy |= job->done > job->resumed;
}

struct device_job pimsim_run_device(const struct execution *execution)
{
    struct core *core = pimsim_timing.core;
    const uint64_t now = pimsim_core_now(core);
    struct device_job job = {.execution = execution,
                             .machine = &pimsim_channel->machine,
                             .cube = pimsim_timing.cube,
                             .core = core,
                             .now = now,
                             .coherent = now,
                             .started = now,
                             .done = now,
                             .resumed = now,
                             .cause = CAUSE_LATENCY};
    execution->site->device->time(&job);
    job.resumed = later(job.resumed, now);
    take_blame(pimsim_timing.vpus, &job, execution->site->timed.site);
    if (job.answers_host)
        pimsim_core_advance(core, job.resumed);
    else
        pimsim_core_hold(core, job.resumed);
    return job;
}
