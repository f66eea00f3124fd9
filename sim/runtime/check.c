/* SPDX-License-Identifier: MIT */
/* Each context has a shadow, which stamps every VPU's registers with the epoch of their last
   write. An epoch ends at a call or a return, so only a register with today's stamp is live.

   Host code runs natively, and its calls cannot be seen. But pim-sim can read it: for each pair
   of sites that run one after the other, it is asked once whether control can get from the first
   to the second without a call or a return (sim/paths.c). */

#include "config.h"

#include "sim/runtime/check.h"

#include "libisa/print.h"
#include "sim/runtime/context.h"
#include "sim/runtime/debugger.h"
#include "sim/runtime/entries.h"
#include "sim/runtime/log.h"
#include "sim/runtime/session.h"

#include <signal.h>

enum { SPILL_UNIT_BYTES = 4 };

struct stamp {
    uint64_t epoch;
    const struct site *writer;
};

/* It is sparse, and passes from one owner of the context to the next. */
struct shadow {
    uint64_t epoch, first_epoch; /* of this owner */
    struct stamp registers[MAX_REGISTERS][MAX_VPUS];

    /* For each unit of the spill area: its own stamp, and that of the register that it came from.
       They are NULL until there is a spill. */
    struct stamp *spills, *spilled;
};

/* A site that has run just before another. */
struct predecessor {
    const struct site *site;
    bool is_across_call;
    struct predecessor *older;
};

struct site_check {
    meaning *run;
    struct predecessor *_Atomic predecessors;
    bool ignores_sources;
    atomic_bool is_reported;
};

/* Without an answer, the registers have the benefit of the doubt. */
static bool ask_whether_across_call(const struct site *from, const struct site *to)
{
    struct channel_check *check = &pimsim_channel->check;
    const uint64_t number = check->question_count++;
    if (number >= CHANNEL_MAX_QUESTIONS)
        return false;
    struct channel_question *question = &check->questions[number];
    question->from = entry_number(from->entry);
    question->to = entry_number(to->entry);
    question->state = QUESTION_ASKED;
    SYSCALL(kill, pimsim_channel->reader, SIGCHLD); /* which wakes it */
    while (question->state == QUESTION_ASKED && pimsim_wait_for_reader())
        continue;
    return question->state == QUESTION_ACROSS_CALL;
}

static bool is_across_call(const struct site *from, const struct site *to)
{
    if (from->code + FAT_SITE_BYTES == to->code)
        return false;
    struct predecessor *known = to->check->predecessors;
    while (known && known->site != from)
        known = known->older;
    if (!known) {
        known = pimsim_allocate(sizeof *known);
        known->site = from;
        known->is_across_call = ask_whether_across_call(from, to);
        known->older = to->check->predecessors;
        while (!atomic_compare_exchange_weak(&to->check->predecessors, &known->older, known))
            continue;
    }
    return known->is_across_call;
}

static struct shadow *arrive(struct context *context, const struct site *site)
{
    if (!context->shadow)
        context->shadow = pimsim_map(sizeof *context->shadow);
    struct shadow *shadow = context->shadow;
    if (!context->last_checked)
        shadow->first_epoch = ++shadow->epoch;
    else if (is_across_call(context->last_checked, site))
        shadow->epoch++;
    context->last_checked = site;
    return shadow;
}

struct stamps {
    struct stamp *first;
    size_t count;
};

/* Of the VPUs that hold the first BYTES of a vector operand. */
static struct stamps register_stamps(struct shadow *shadow, const struct site *site, size_t operand,
                                     size_t bytes)
{
    const struct pim_vector *vector = &site->insn.values[operand].vector;
    return (struct stamps){&shadow->registers[vector->index][vector->vault],
                           (bytes + site->vpu_bytes - 1) / site->vpu_bytes};
}

static void stamp(const struct shadow *shadow, struct stamps stamps, const struct site *writer)
{
    for (size_t i = 0; i < stamps.count; i++)
        stamps.first[i] = (struct stamp){shadow->epoch, writer};
}

/* Is one of STAMPS stale? A finding has one cause, so it must be for that of any before it. */
static bool blame(const struct shadow *shadow, struct stamps stamps,
                  struct channel_finding *finding)
{
    const struct stamp *worst = NULL;
    bool has_any = false;
    for (const struct stamp *each = stamps.first; each < stamps.first + stamps.count; each++) {
        has_any |= each->epoch >= shadow->first_epoch;
        if (each->epoch != shadow->epoch && (!worst || each->epoch < worst->epoch))
            worst = each;
    }
    if (!worst)
        return false;
    const enum finding_cause cause = worst->epoch >= shadow->first_epoch ? FINDING_DEAD
                                     : has_any                           ? FINDING_PARTLY_WRITTEN
                                                                         : FINDING_UNWRITTEN;
    if (finding->register_count)
        return cause == finding->cause;
    finding->cause = (uint8_t)cause;
    finding->writer = cause == FINDING_DEAD ? entry_number(worst->writer->entry) : 0;
    return true;
}

void pimsim_name_register(struct channel_finding *finding, const struct pim_insn *insn,
                          size_t operand)
{
    if (finding->register_count == FINDING_MAX_REGISTERS)
        return;
    char *name = finding->registers[finding->register_count];
    struct writer writer = writer_into(name, sizeof *finding->registers);
    pim_write_operand(&writer, insn, operand, PIM_SYNTAX_INTEL);
    write_end(&writer);
    size_t same = 0;
    while (strcmp(finding->registers[same], name) != 0)
        same++;
    if (same == finding->register_count)
        finding->register_count++;
}

void pimsim_report_finding(const struct channel_finding *finding)
{
    struct channel_check *check = &pimsim_channel->check;
    const uint64_t number = check->finding_count++;
    if (number < CHANNEL_MAX_FINDINGS)
        check->findings[number] = *finding;
    pimsim_tell_debugger(STOP_FINDING, finding->registers[0]);
}

static void report(const struct site *site, struct channel_finding *finding)
{
    finding->site = entry_number(site->entry);
    if (!atomic_exchange(&site->check->is_reported, true))
        pimsim_report_finding(finding);
}

static __attribute__((noinline)) void check_sources(struct shadow *shadow,
                                                    const struct execution *execution)
{
    const struct site *site = execution->site;
    struct channel_finding finding;
    memset(&finding, 0, offsetof(struct channel_finding, registers));
    for (size_t i = 0; i < site->operand_count; i++) {
        const size_t bytes = execution->lanes * site->lane_bytes[i];
        if (site->homes[i] == HOME_REGISTERS && site->insn.opcode->format->operands[i]->reads &&
            blame(shadow, register_stamps(shadow, site, i, bytes), &finding))
            pimsim_name_register(&finding, &site->insn, i);
    }
    if (finding.register_count)
        report(site, &finding);
}

/* The spill area is as private, and as short-lived, as the registers. Saving a register and
   restoring it is no use of its value, so its stamps go with it. */
static __attribute__((noinline)) void follow_spill(struct shadow *shadow,
                                                   const struct execution *execution)
{
    enum { UNITS = PRIVATE_BYTES / SPILL_UNIT_BYTES };
    const struct site *site = execution->site;
    const struct access *access = execution->accesses;
    const uintptr_t offset = access->host_address - (uintptr_t)execution->context->private_memory;
    if (offset >= PRIVATE_BYTES || site->anchor == NO_OPERAND)
        return;
    if (!shadow->spills) {
        shadow->spills = pimsim_map(sizeof *shadow->spills * 2 * UNITS);
        shadow->spilled = shadow->spills + UNITS;
    }
    const size_t first = offset / SPILL_UNIT_BYTES;
    const struct stamps area = {shadow->spills + first, access->bytes / SPILL_UNIT_BYTES};
    struct channel_finding finding = {.registers = {"the spill area"}};
    if (access->writes) {
        stamp(shadow, area, site);
    } else if (blame(shadow, area, &finding)) {
        finding.register_count = 1;
        report(site, &finding);
        return;
    }
    struct stamp *vpus = register_stamps(shadow, site, (size_t)site->anchor, access->bytes).first;
    for (size_t i = 0; i < area.count; i++) {
        struct stamp *vpu = &vpus[i * SPILL_UNIT_BYTES / site->vpu_bytes];
        struct stamp *kept = &shadow->spilled[first + i];
        if (access->writes)
            *kept = *vpu;
        else if (kept->epoch < vpu->epoch)
            *vpu = *kept;
    }
}

/* The sources come first, since a stale one may be why the instruction faults. */
static void run_checked(struct execution *execution)
{
    const struct site *site = execution->site;
    struct shadow *shadow = arrive(execution->context, site);
    if (!site->check->ignores_sources && !site->check->is_reported)
        check_sources(shadow, execution);
    site->check->run(execution);
    if (site->result != NO_OPERAND)
        stamp(shadow, register_stamps(shadow, site, (size_t)site->result, site->result_span), site);
    if (execution->access_count && execution->context->private_memory)
        follow_spill(shadow, execution);
}

/* As on the host, a register is cleared by taking it from itself. */
static bool only_clears(const struct site *site)
{
    return (site_does(site, "xor") || site_does(site, "sub")) && site->homes[1] == HOME_REGISTERS &&
           site->homes[2] == HOME_REGISTERS && site->offsets[1] == site->offsets[2];
}

void pimsim_check_site(struct site *site)
{
    site->check = pimsim_allocate(sizeof *site->check);
    site->check->run = site->run;
    site->check->ignores_sources = only_clears(site) || site_does(site, "spill");
    site->run = run_checked;
}
