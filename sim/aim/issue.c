/* SPDX-License-Identifier: MIT */
/* AiM in a program: each instruction changes the device's state, and is then timed. The host
   sends commands without waiting, except to move its own memory and at EOC. */

#include "config.h"

#include "sim/aim/state.h"
#include "sim/aim/timing.h"
#include "sim/model/core.h"
#include "sim/runtime/device.h"
#include "sim/runtime/failure.h"
#include "sim/runtime/session.h"
#include "sim/runtime/site.h"

#include <xmmintrin.h>

static struct aim_command command_of(const struct execution *execution)
{
    struct aim_command command;
    struct pim_error error;
    if (!pimsim_aim_read_command(&execution->site->insn, execution->operands, &command, &error))
        pimsim_refuse(execution->site, "%s", error.message);
    return command;
}

MEANING(aim_command)
{
    const struct aim_command command = command_of(execution);
    const struct site *site = execution->site;
    if (site->memory != NO_OPERAND)
        execution_touch(execution, command.memory, command.count * AIM_UNIT_BYTES, 0,
                        site->insn.opcode->format->operands[site->memory]->writes);

    /* The device has its own arithmetic, whatever the host's modes are. */
    const unsigned modes = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK);
    pimsim_aim_apply(&command);
    _mm_setcsr(modes);
}

DEVICE(aim)
{
    static struct aim_timing timing;
    const struct execution *execution = job->execution;
    const struct pim_aim *aim = &job->machine->aim;
    const struct aim_command command = command_of(execution);
    const struct access *access = execution->access_count ? execution->accesses : NULL;
    if (access)
        job->coherent = later(job->now, pimsim_core_yield(job->core, access->model_address,
                                                          access->bytes, access->writes, job->now));

    const uint64_t sent = (job->coherent + aim->tck_ps - 1) / aim->tck_ps;
    const struct aim_cost cost = pimsim_aim_time(&timing, aim, &command, sent);
    job->started = cost.started * aim->tck_ps;
    job->done = cost.done * aim->tck_ps;
    job->answers_host = command.op == AIM_EOC || (access && access->writes);
    if (access || job->answers_host)
        job->resumed = timing.dispatched * aim->tck_ps;
    __atomic_fetch_add(&pimsim_channel->device_fj, cost.energy_fj, __ATOMIC_RELAXED);
}
