/* SPDX-License-Identifier: MIT */
/* Runs blocks through the core's model, and charges each with the time by which it took
   the core's clock forward.

   Whether a call left probed code shows in the next probe's stack pointer. A probed
   callee reports just below the return address; after any other, the caller reports, or
   a function that was called back from deeper down. */

#include "config.h"

#include "sim/runtime/probe.h"

#include "libisa/fat.h"
#include "sim/runtime/block.h"
#include "sim/runtime/entries.h"
#include "sim/runtime/kernel.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/log.h"
#include "sim/runtime/region.h"
#include "sim/runtime/routine.h"
#include "sim/runtime/session.h"
#include "sim/runtime/timing.h"

bool pimsim_takes_probes;

/* Blocks that run one after another, with no PIM instruction between. */
struct spell {
    struct context *context;
    struct core *core;
    bool is_shared; /* another process may be adding to the same counters */
    uint64_t start, now;
    uint64_t longest; /* the most time that one block took, which names the spell */
    const struct channel_site *busiest;
};

static inline void add(const struct spell *spell, uint64_t *counter, uint64_t amount)
{
    if (spell->is_shared)
        __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
    else
        *counter += amount;
}

static struct spell begin_spell(struct context *context)
{
    struct core *core = pimsim_timing.core;
    const uint64_t now = core ? pimsim_core_now(core) : 0;
    return (struct spell){context, core, pimsim_channel->processes > 1, now, now};
}

static void end_spell(const struct spell *spell)
{
    if (spell->busiest && pimsim_channel->logs_sites)
        pimsim_log((struct channel_event){
            spell->start, spell->now, .site = entry_number(spell->busiest), .kind = EVENT_HOST});
}

static inline void charge_time(struct spell *spell, struct channel_site *entry)
{
    const uint64_t now = pimsim_core_now(spell->core), elapsed = now - spell->now;
    spell->now = now;
    keep_lanes_abreast(now);
    if (!pimsim_timing.is_counted)
        return;
    add(spell, &entry->time_ps[CAUSE_HOST], elapsed);
    if (elapsed > spell->longest) {
        spell->longest = elapsed;
        spell->busiest = entry;
    }
}

static void settle_call(struct spell *spell, uintptr_t stack_pointer)
{
    struct record *call = &spell->context->batch.call;
    const struct block *block = call->block;
    call->block = NULL;
    const uintptr_t pushed = block->kind == PROBE_CALL ? sizeof(void *) : 0;
    if (block->kind != PROBE_SYSTEM_CALL && stack_pointer == call->gprs[HOST_RSP] - pushed)
        return;

    const bool is_charged = routine_is_charged(block->routine);
    if (is_charged && spell->core) {
        pimsim_charge_routine(spell->core, block->routine, call->gprs);
        charge_time(spell, block->entry);
    }
    if (pimsim_timing.is_counted) {
        struct channel_host *host = &pimsim_channel->host;
        add(spell, &block->entry->calls_out, 1);
        add(spell, is_charged ? &host->charged_calls : &host->uncharged_calls, 1);
    }
}

static inline void locate(const struct spell *spell, const struct block *block,
                          const uint64_t *gprs, const struct host *host)
{
    uint64_t *out = block->located;
    const struct block_address *address = block->addresses, *end = address + block->address_count;
    for (; address < end; address++) {
        if (address->is_plain)
            *out++ = model_host_address(block_address_sum(address, gprs));
        else
            out = pimsim_locate_with_care(address, gprs, host, spell->context->thread_pointer, out);
    }
}

/* The timeline has no place for a spell that is half outside the region. */
static __attribute__((cold)) void leave_region(struct spell *spell)
{
    end_spell(spell);
    pimsim_leave_region();
    *spell = begin_spell(spell->context);
}

static void run_block(struct spell *spell, const struct block *block, const uint64_t *gprs,
                      const struct host *host)
{
    struct record *call = &spell->context->batch.call;
    if (call->block)
        settle_call(spell, gprs[HOST_RSP]);
    if (gprs[HOST_RSP] > pimsim_region_top && spell->context == pimsim_context)
        leave_region(spell);

    struct channel_site *entry = block->entry;
    if (pimsim_timing.is_counted) {
        add(spell, &entry->executions, 1);
        add(spell, &entry->host_instructions, block->instruction_count);
        add(spell, &pimsim_channel->host.instructions, block->instruction_count);
    }
    const bool is_string = block->kind == PROBE_COPY || block->kind == PROBE_FILL;
    if (spell->core) {
        locate(spell, block, gprs, host);
        if (is_string)
            pimsim_charge_string(spell->core, block->kind == PROBE_COPY, block->step, gprs);
        pimsim_core_run(spell->core, block->timing, block->located);
        charge_time(spell, entry);
    }
    if (block->kind != PROBE_PLAIN && !is_string) {
        call->block = block;
        memcpy(call->gprs, gprs, sizeof call->gprs);
    }
}

/* What run_block does, for as long as nothing out of the ordinary comes. Returns where it stopped.
 */
static struct record *run_plain_records(struct spell *spell, struct record *record,
                                        const struct record *end)
{
    struct core *core = spell->core;
    struct channel_site uncounted = {0};
    const uintptr_t top = pimsim_region_top;
    const bool is_counted = pimsim_timing.is_counted;
    uint64_t now = spell->now, instructions = 0;
    for (; record != end && record; record = record->next) {
        const struct block *block = record->block;
        if (!block->is_plain || record->gprs[HOST_RSP] > top)
            break;
        for (size_t i = 0, count = block->address_count; i < count; i++) {
            const uintptr_t address = block_address_sum(&block->addresses[i], record->gprs);
            const uint64_t located = model_host_address(address);
            /* A stream would stall on real misses in its next batch. They can overlap this work. */
            if (located - block->located[i] == CORE_LINE_BYTES)
                __builtin_prefetch((const void *)(address + BATCH_RECORDS * CORE_LINE_BYTES), 0, 2);
            block->located[i] = located;
        }
        pimsim_core_run(core, block->timing, block->located);

        const uint64_t before = now;
        struct channel_site *entry = is_counted ? block->entry : &uncounted;
        now = pimsim_core_now(core);
        entry->time_ps[CAUSE_HOST] += now - before;
        entry->executions++;
        entry->host_instructions += block->instruction_count;
        instructions += block->instruction_count;
    }
    if (is_counted)
        pimsim_channel->host.instructions += instructions;
    spell->now = now;
    return record;
}

static void run_records(struct spell *spell)
{
    struct batch *batch = &spell->context->batch;
    const struct record *const end = batch->cursor;
    const bool may_hurry =
        !spell->is_shared && !pimsim_channel->logs_sites && !(spell->core && lanes_are_running());
    for (struct record *record; (record = batch->unread) != end && record;) {
        if (may_hurry && record->block->is_plain && !batch->call.block &&
            record->gprs[HOST_RSP] <= pimsim_region_top) {
            batch->unread = run_plain_records(spell, record, end);
        } else {
            batch->unread = record->next;
            run_block(spell, record->block, record->gprs, NULL);
        }
    }
}

void pimsim_drain_probes(struct context *context)
{
    if (!context || context->batch.unread == context->batch.cursor)
        return;
    struct spell spell = begin_spell(context);
    run_records(&spell);
    end_spell(&spell);
}

void pimsim_catch_up(uintptr_t stack_pointer)
{
    struct context *context = pimsim_context;
    pimsim_drain_probes(context);
    if (!context || !context->batch.call.block)
        return;
    struct spell spell = begin_spell(context);
    settle_call(&spell, stack_pointer);
    end_spell(&spell);
}

void pimsim_catch_up_all(uintptr_t stack_pointer)
{
    for (struct context *context = pimsim_newest_context; context; context = context->older)
        if (context != pimsim_context)
            pimsim_drain_probes(context);
    pimsim_catch_up(stack_pointer);
}

void pimsim_forget_probes(void)
{
    for (struct context *context = pimsim_newest_context; context; context = context->older)
        close_batch(&context->batch);
}

static void restart(struct batch *batch)
{
    if (!batch->records[0].next)
        for (size_t i = 1; i < BATCH_RECORDS; i++)
            batch->records[i - 1].next = &batch->records[i];
    /* Once the program is ending, no later chance to drain is certain. */
    batch->unread = pimsim_timing.has_ended ? NULL : batch->records;
    atomic_store_explicit(&batch->cursor, batch->unread, memory_order_relaxed);
}

static bool is_last(const struct block *block, const struct host *host)
{
    if (!block->routine)
        return false;
    const uint64_t number = host->gprs[block->kind == PROBE_SYSTEM_CALL ? HOST_RAX : HOST_RDI];
    return block->routine->kind == ROUTINE_LAST ||
           (block->routine->kind == ROUTINE_SYSTEM_CALL && pimsim_is_last_system_call(number));
}

void pimsim_probe(struct host *host, const uint8_t *volatile *return_address)
{
    const struct block *block = pimsim_find_block(*return_address - FAT_SITE_RETURN);
    struct context *context = pimsim_context ? pimsim_context : pimsim_claim_context();
    if (!timing_lock())
        return;
    timing_count_thread();
    struct spell spell = begin_spell(context);
    run_records(&spell);
    restart(&context->batch);
    run_block(&spell, block, host->gprs, host);
    end_spell(&spell);
    pimsim_publish_timing();
    timing_unlock();
    if (is_last(block, host))
        pimsim_finish_timing();
}
