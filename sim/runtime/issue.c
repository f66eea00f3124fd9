/* SPDX-License-Identifier: MIT */
/* The simulator's inner loop: find the site, locate its operands, call its meaning,
   and go on while the next bytes of the program are another site. */

#include "config.h"

#include "sim/runtime/account.h"
#include "sim/runtime/context.h"
#include "sim/runtime/host.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/probe.h"
#include "sim/runtime/region.h"
#include "sim/runtime/session.h"
#include "sim/runtime/site.h"
#include "sim/runtime/timing.h"

#include <xmmintrin.h>

enum { USUAL_OPERANDS = 4 };

/* No value of MXCSR has all bits set. */
#define NOT_SAVED UINT32_MAX

static inline void *memory_address(const struct address_recipe *recipe, const struct host *host)
{
    uintptr_t address = recipe->constant + host->gprs[recipe->base] * recipe->base_scale +
                        host->gprs[recipe->index] * recipe->index_scale;
    if (recipe->got_slot)
        address += *recipe->got_slot;
    if (recipe->adds_thread_pointer)
        address += (uintptr_t)__builtin_thread_pointer();
    return (void *)address;
}

static inline void locate_operands(struct execution *execution, const uintptr_t homes[HOME_COUNT],
                                   const struct host *host)
{
    const struct site *site = execution->site;
#pragma GCC unroll 8
    for (size_t i = 0; i < PIM_MAX_OPERANDS; i++) {
        if (i == USUAL_OPERANDS && site->operand_count <= USUAL_OPERANDS)
            break;
        execution->operands[i] = (void *)(homes[site->homes[i]] + site->offsets[i]);
    }
    if (site->memory != NO_OPERAND)
        execution->operands[site->memory] = memory_address(&site->address, host);
    execution->lanes = site->lanes;
}

/* Runs an instruction that has a count, or whose result needs more than writing. */
static __attribute__((noinline)) void run_with_care(struct execution *execution)
{
    const struct site *site = execution->site;
    if (site->count != NO_OPERAND)
        execution->lanes =
            smaller(site->lanes, *(const uint64_t *)execution->operands[site->count]);
    if (site->result == NO_OPERAND) {
        site->run(execution);
        return;
    }

    uint8_t *result = execution->operands[site->result];
    const size_t written = execution->lanes * site->lane_bytes[site->result];
    if (site->stages_result)
        execution->operands[site->result] = execution->context->scratch;
    site->run(execution);
    if (site->stages_result)
        memcpy(result, execution->context->scratch, written);
    if (written < site->result_span)
        memset(result + written, 0, site->result_span - written);
}

/* The code may end soon, so read further only while it begins as a longer instruction. */
static inline bool starts_site(const uint8_t *code)
{
    const volatile uint8_t *first = code;
    return first[0] == 0x48 && first[1] == 0x8d && fat_is_site(code);
}

/* A debugger's breakpoint breaks a site's shape, and must not be jumped over. One
   may be in the rest of this site, too: that is how a debugger steps over a call. */
static inline struct site *following_site(struct site *site)
{
    const uint8_t *code = site->code + FAT_SITE_BYTES;
    if (site->code[FAT_SITE_RETURN] == BREAKPOINT)
        return NULL;
    struct site *next = atomic_load_explicit(&site->next, memory_order_acquire);
    if (next && memcmp(code, &next->head, sizeof next->head) == 0 && site_is_current(next))
        return next;
    if (!starts_site(code))
        return NULL;
    next = pimsim_find_site(code);
    atomic_store_explicit(&site->next, next, memory_order_release);
    return next;
}

/* Outside the region an instruction is not timed, but still takes lines from the caches.
   The host waits for that, so that none of it is left over for the region. */
static void disturb_caches(const struct execution *execution)
{
    struct core *core = pimsim_timing.core;
    for (size_t i = 0; core && pimsim_channel->host.is_modelled && i < execution->access_count;
         i++) {
        const struct access *access = &execution->accesses[i];
        const uint64_t address = model_address(execution->context, access->host_address);
        const uint64_t now = pimsim_core_now(core);
        const uint64_t yielded =
            pimsim_core_yield(core, address, access->bytes, access->writes, now);
        if (yielded > now)
            pimsim_core_hold(core, later(yielded, pimsim_cube_drain(pimsim_timing.cube)));
    }
}

/* The host's instructions before this one go through the models first. */
static inline void account(struct execution *execution, uintptr_t stack_pointer)
{
    if (!timing_lock())
        return;
    timing_count_thread();
    const struct batch *batch = &execution->context->batch;
    if (batch->unread != batch->cursor || batch->call.block)
        pimsim_catch_up(stack_pointer);
    if (pimsim_region_top != UINTPTR_MAX)
        pimsim_notice_longjmp(stack_pointer);
    if (pimsim_timing.is_counted)
        pimsim_account(execution);
    else
        disturb_caches(execution);
    timing_unlock();
}

const uint8_t *pimsim_exit_targets[EXIT_COUNT];

static const uint8_t *exit_after(struct site *site)
{
    static atomic_size_t taken;
    const uint8_t *way_out = atomic_load_explicit(&site->exit, memory_order_acquire);
    if (way_out)
        return way_out;
    const size_t number = taken++;
    way_out = pimsim_plain_exit;
    if (number < EXIT_COUNT) {
        pimsim_exit_targets[number] = site->code + FAT_SITE_RETURN;
        way_out = pimsim_exits[number];
    }
    atomic_store_explicit(&site->exit, way_out, memory_order_release);
    return way_out;
}

const uint8_t *pimsim_issue(struct host *host, const uint8_t *volatile *return_address)
{
    struct site *const first = pimsim_find_site(*return_address - FAT_SITE_RETURN);
    struct site *site = first, *last;
    struct context *context = pimsim_context;
    if (!context)
        context = pimsim_claim_context();
    if (!context->registers)
        pimsim_add_registers(context, site->vpu_bytes);
    const bool is_counted = site->entry != NULL;

    const uintptr_t homes[HOME_COUNT] = {
        [HOME_REGISTERS] = (uintptr_t)context->registers, [HOME_HOST] = (uintptr_t)host};
    struct execution execution;
    execution.context = context;
    execution.accesses = is_counted ? context->accesses : NULL;
    uint32_t mxcsr = NOT_SAVED;
    do {
        /* Kept up to date so that a backtrace from a fault shows the right line. */
        *return_address = site->code + FAT_SITE_RETURN;
        execution.site = last = site;
        execution.access_count = 0;
        locate_operands(&execution, homes, host);
        /* Keeping the host's exception flags is slow, so only floating point pays for it. */
        if (site->uses_floats && mxcsr == NOT_SAVED)
            mxcsr = _mm_getcsr();
        context->running = &execution;
        if (site->is_plain)
            site->run(&execution);
        else
            run_with_care(&execution);
        context->running = NULL;
        if (is_counted)
            account(&execution, host->gprs[HOST_RSP]);
    } while ((site = following_site(site)));
    if (mxcsr != NOT_SAVED)
        _mm_setcsr(mxcsr);
    return last == first ? pimsim_plain_exit : exit_after(last);
}
