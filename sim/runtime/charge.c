/* SPDX-License-Identifier: MIT */
/* Joins the models to one another and to the channel. A PIM instruction leaves the host's
   core, takes its lines from the caches, and runs on the VPUs; each stall of the core goes
   to the site that was waited for.

   A program can end without warning. So between instructions the channel also holds a
   deposit: the wait that a fence would cost now. It is returned when the run goes on. */

#include "config.h"

#include "sim/runtime/charge.h"

#include "sim/runtime/account.h"
#include "sim/runtime/device.h"
#include "sim/runtime/entries.h"
#include "sim/runtime/failure.h"
#include "sim/runtime/kernel.h"
#include "sim/runtime/log.h"
#include "sim/runtime/session.h"
#include "sim/runtime/timing.h"

static struct {
    uint64_t *counter, amount;
} deposit;

static enum vpu_kind kind_of(const struct site *site)
{
    const struct pim_opcode *opcode = site->insn.opcode;
    if (opcode->folds)
        return VPU_FOLD;
    if (site_does(site, "fence"))
        return VPU_FENCE;
    if (site_does(site, "broadcast_memory"))
        return VPU_BROADCAST;
    if (site->memory != NO_OPERAND)
        return opcode->format->operands[site->memory]->writes ? VPU_STORE : VPU_LOAD;
    return site_does(site, "spill") ? VPU_STORE : site_does(site, "fill") ? VPU_LOAD : VPU_COMPUTE;
}

static void find_unit(struct site *site)
{
    const struct pim_machine *machine = &pimsim_channel->machine;
    const char *name = site->insn.opcode->unit;
    for (uint32_t i = 0; i < machine->unit_count; i++)
        if (strcmp(machine->units[i].name, name) == 0) {
            site->timed.unit = (int8_t)i;
            site->timed.cycles = machine->units[i].latency;
            return;
        }
    if (!site->device && (site->timed.kind == VPU_COMPUTE || site->timed.kind == VPU_FOLD))
        pimsim_refuse(site,
                      "%s has no latency.%s to time this with; give it in a machine file, or as "
                      "--set=latency.%s=CYCLES",
                      machine->name, name, name);
}

static struct vpu_register register_of(const struct site *site, size_t operand)
{
    const struct pim_vector *vector = &site->insn.values[operand].vector;
    return (struct vpu_register){(uint16_t)vector->vault, (uint8_t)vector->index,
                                 site->lane_bytes[operand]};
}

void pimsim_prepare_charge(struct site *site)
{
    struct vpu_instruction *timed = &site->timed;
    *timed = (struct vpu_instruction){.kind = kind_of(site),
                                      .site = entry_number(site->entry),
                                      .lanes = site->lanes,
                                      .word_bytes = site->insn.isa->word_bytes,
                                      .unit = -1,
                                      .has_result = site->result != NO_OPERAND};
    site->device = pimsim_device_of(site->insn.opcode);
    find_unit(site);
    if (site->anchor != NO_OPERAND)
        timed->anchor = register_of(site, (size_t)site->anchor);
    for (size_t i = 0; i < site->operand_count; i++) {
        const struct pim_operand *operand = site->insn.opcode->format->operands[i];
        if (site->homes[i] == HOME_REGISTERS && operand->reads)
            timed->sources[timed->source_count++] = register_of(site, i);
        timed->answers_host |= site->homes[i] == HOME_HOST && operand->writes;
    }
}

static void observe_stall(void *observer, uint32_t site, enum stall_cause cause, uint64_t length)
{
    (void)observer;
    channel_add(&pimsim_channel->sites[site].time_ps[cause], length);
}

static void observe_request(void *observer, const struct cube_event *event)
{
    (void)observer;
    if (pimsim_timing.is_counted)
        pimsim_log((struct channel_event){.start_ps = event->arrived,
                                          .end_ps = event->done,
                                          .address = event->address,
                                          .bytes = (uint16_t)event->bytes,
                                          .kind = event->writes ? EVENT_WRITE : EVENT_READ,
                                          .is_from_host = event->source == CUBE_FROM_HOST});
}

static void renew_deposit(uint64_t now)
{
    const struct vpus *vpus = pimsim_timing.vpus;
    if (deposit.amount)
        channel_add(deposit.counter, -deposit.amount);
    deposit.amount = later(vpus_busy_until(vpus, pimsim_timing.cube), now) - now;
    deposit.counter = &pimsim_channel->sites[vpus->last_site].time_ps[CAUSE_LATENCY];
    if (deposit.amount)
        channel_add(deposit.counter, deposit.amount);
}

static void hand_over(uint64_t *sums, uint64_t *own, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (own[i] && pimsim_timing.is_counted)
            channel_add(&sums[i], own[i]);
        own[i] = 0;
    }
}

/* What the cube counted by itself. All of it began with a packet on a link, or at a lane. */
static void publish_activity(void)
{
    struct activity *own = &pimsim_timing.cube->own_activity, *sum = &pimsim_channel->activity;
    const struct pim_machine *machine = &pimsim_channel->machine;
    if (own->link_bytes == 0 && own->crossbar_bytes == 0)
        return;
    hand_over(sum->dram_bytes, own->dram_bytes, machine->vaults);
    hand_over(sum->host_bytes, own->host_bytes, machine->vaults);
    hand_over(sum->unit_bytes, own->unit_bytes, machine->unit_count);
    hand_over(&sum->link_bytes, &own->link_bytes, 1);
    hand_over(&sum->crossbar_bytes, &own->crossbar_bytes, 1);
    hand_over(&sum->register_bytes, &own->register_bytes, 1);
}

static void take_lines(struct vpu_job *job)
{
    const uint64_t busy_until = pimsim_timing.cube->busy_until;
    uint64_t coherent = job->sent;
    for (const struct access *access = job->accesses; access < job->accesses + job->access_count;
         access++)
        coherent = later(coherent, pimsim_core_yield(pimsim_timing.core, access->model_address,
                                                     access->bytes, access->writes, job->sent));
    job->coherent = coherent;
    job->write_backs = pimsim_timing.cube->busy_until - busy_until;
}

static void announce_stores(const struct vpu_job *job)
{
    for (size_t i = 0; i < job->access_count; i++)
        pimsim_core_expect_store(pimsim_timing.core, job->accesses[i].model_address,
                                 job->accesses[i].bytes, job->done);
}

static inline void settle(uint32_t site, uint64_t started, uint64_t done, uint64_t resumed)
{
    publish_activity();
    renew_deposit(resumed);
    if (pimsim_channel->logs_sites)
        pimsim_log((struct channel_event){
            .start_ps = started, .end_ps = done, .site = site, .kind = EVENT_INSTRUCTION});
}

static inline void charge_vpus(const struct execution *execution)
{
    struct cube *cube = pimsim_timing.cube;
    struct core *core = pimsim_timing.core;
    const struct vpu_instruction *instruction = &execution->site->timed;
    struct vpu_job job = {.instruction = instruction,
                          .lanes = (uint32_t)execution->lanes,
                          .accesses = execution->accesses,
                          .access_count = execution->access_count};

    if (pimsim_channel->processes == 1)
        cube->activity = &pimsim_channel->activity;
    pimsim_vpus_send(pimsim_timing.vpus, &job, pimsim_core_now(core));
    take_lines(&job);
    const uint64_t resumed = pimsim_vpus_run(pimsim_timing.vpus, cube, &job);
    cube->activity = &cube->own_activity;

    if (instruction->kind == VPU_STORE)
        announce_stores(&job);
    if (instruction->answers_host || instruction->kind == VPU_FENCE)
        pimsim_core_advance(core, resumed);
    else
        pimsim_core_hold(core, resumed);
    settle(instruction->site, job.started, job.done, resumed);
}

static __attribute__((noinline)) void charge_device(const struct execution *execution)
{
    const struct device_job job = pimsim_run_device(execution);
    settle(execution->site->timed.site, job.started, job.done, job.resumed);
}

void pimsim_charge(const struct execution *execution)
{
    if (lanes_are_running())
        keep_lanes_abreast(pimsim_core_now(pimsim_timing.core));
    if (execution->site->device)
        charge_device(execution);
    else
        charge_vpus(execution);
}

void pimsim_start_account(void)
{
    pimsim_timing.vpus->blame.observe = observe_stall;
    if (pimsim_channel->logs_requests)
        pimsim_timing.cube->observe = observe_request;
}

void pimsim_forget_deposit(void)
{
    deposit.amount = 0;
}

void pimsim_publish_account(void)
{
    publish_activity();
    renew_deposit(pimsim_core_now(pimsim_timing.core));
}

void pimsim_finish_account(void)
{
    struct core *core = pimsim_timing.core;
    const uint64_t now = pimsim_core_now(core);
    const uint64_t resumed = pimsim_vpus_drain(pimsim_timing.vpus, pimsim_timing.cube, now);
    if (resumed > now)
        pimsim_core_advance(core, resumed);
    pimsim_publish_account();
}
