/* SPDX-License-Identifier: MIT */
/* __pim_debug lists, by name, where things are. So the script needs no debugging data for
   libpimsim, knows no layout, and calls nothing: it works on stripped files and on cores. */

#include "config.h"

#include "sim/runtime/debugger.h"

#include "sim/launch/fault.h"
#include "sim/launch/job.h"
#include "sim/launch/processor.h"
#include "sim/runtime/context.h"
#include "sim/runtime/session.h"
#include "sim/runtime/site.h"
#include "sim/runtime/timing.h"

#define EXPORTED __attribute__((visibility("default")))

/* The one layout that the script does know. VALUE is a constant, an address or an offset. */
struct debug_fact {
    char name[48];
    uintptr_t value;
    uint64_t bytes;
};

struct debugger pimsim_debugger;

static THREAD_LOCAL struct stop {
    enum stop_reason reason;
    const char *text;
} stop;

/* Of thread-local variables, from the thread pointer. */
static struct offsets {
    intptr_t context, has_lock, stop;
} offsets;

// clang-format off
#define NUMBER(name) {#name, (name)}
#define VARIABLE(name) {#name, (uintptr_t)&(name), sizeof(__typeof__(name))}
#define STRUCT(tag) {#tag, 0, sizeof(struct tag)}
#define FIELD(tag, field) \
    {#tag "." #field, offsetof(struct tag, field), sizeof(__typeof__(((struct tag *)0)->field))}

EXPORTED const struct debug_fact __pim_debug[] = {
    NUMBER(FAT_SITE_BYTES), NUMBER(MAX_VPUS), NUMBER(MAX_REGISTERS), NUMBER(ROW_SKEW_BYTES),
    NUMBER(PIM_VECTOR), NUMBER(PIM_UNSIGNED), NUMBER(PIM_SIGNED), NUMBER(PIM_FLOAT),
    NUMBER(STOP_LAUNCH), NUMBER(STOP_WORD), NUMBER(STOP_HALT), NUMBER(STOP_FAILURE),
    NUMBER(STOP_FINDING), NUMBER(MAX_WORD_BREAKPOINTS), NUMBER(PIM_SYMBOL_FUNCTION),

    VARIABLE(offsets.context), VARIABLE(offsets.has_lock), VARIABLE(offsets.stop),
    FIELD(stop, reason), FIELD(stop, text),
    VARIABLE(pimsim_debugger.watches_words), VARIABLE(pimsim_debugger.stepped_lane),
    VARIABLE(pimsim_debugger.breakpoints), VARIABLE(pimsim_debugger.lane),

    VARIABLE(pimsim_newest_context),
    FIELD(context, older), FIELD(context, state), FIELD(context, registers),

    VARIABLE(pimsim_site_buckets),
    FIELD(site, older), FIELD(site, code), FIELD(site, vpu_bytes), FIELD(site, result),
    FIELD(site, lanes), FIELD(site, lane_bytes), FIELD(site, insn.opcode), FIELD(site, insn.isa),
    FIELD(site, insn.values),
    STRUCT(pim_value), FIELD(pim_value, vector.vault), FIELD(pim_value, vector.index),
    FIELD(pim_isa, types), FIELD(pim_isa, type_count),
    FIELD(pim_opcode, format), FIELD(pim_opcode, lane_types[0].result),
    FIELD(pim_format, operands), FIELD(pim_operand, type),
    FIELD(pim_operand_type, name), FIELD(pim_operand_type, kind), FIELD(pim_operand_type, spelling),
    FIELD(pim_operand_type, count), FIELD(pim_operand_type, owners),
    FIELD(pim_operand_type, elements),

    VARIABLE(pimsim_job_lanes), VARIABLE(pimsim_stepping),
    STRUCT(job_lane), FIELD(job_lane, view.number), FIELD(job_lane, view.rank),
    FIELD(job_lane, view.job), FIELD(job_lane, processor), FIELD(job_lane, has_halted),
    FIELD(job, view.number), FIELD(job, view.name), FIELD(job, has_failed),
    FIELD(processor, program), FIELD(processor, next), FIELD(processor, plan),
    {"processor.cells", offsetof(struct processor, cells)},
    FIELD(plan, word.index),
    FIELD(program, image), FIELD(program, banks), FIELD(program, bank_count),
    STRUCT(bank), FIELD(bank, type), FIELD(bank, first_cell),

    FIELD(pim_image, word_bytes), FIELD(pim_image, code.offset), FIELD(pim_image, strings.offset),
    FIELD(pim_image, symbols.offset), FIELD(pim_image, symbols.count),
    FIELD(pim_image, lines.offset), FIELD(pim_image, lines.count),
    STRUCT(pim_image_symbol), FIELD(pim_image_symbol, name), FIELD(pim_image_symbol, address),
    FIELD(pim_image_symbol, flags),
    STRUCT(pim_image_line), FIELD(pim_image_line, address), FIELD(pim_image_line, file),
    FIELD(pim_image_line, line),
    {""}};
// clang-format on

EXPORTED void __pim_debug_stop(void);

/* Handing over the table keeps it in a static program that is linked with --gc-sections. */
__attribute__((noinline)) void __pim_debug_stop(void)
{
    __asm__ volatile("" : : "r"(__pim_debug) : "memory");
}

void pimsim_tell_debugger(enum stop_reason reason, const char *text)
{
    stop = (struct stop){reason, text};
    __pim_debug_stop();
    stop.reason = STOP_NONE;
}

void pimsim_tell_of_lane(enum stop_reason reason, const struct job_lane *lane, const char *text)
{
    pimsim_debugger.lane = lane;
    pimsim_tell_debugger(reason, text);
    pimsim_debugger.lane = NULL;
}

void pimsim_start_debugger(void)
{
    const intptr_t thread = (intptr_t)__builtin_thread_pointer();
    offsets = (struct offsets){(intptr_t)&pimsim_context - thread,
                               (intptr_t)&pimsim_turn.has_lock - thread, (intptr_t)&stop - thread};
    pimsim_debugger.watches_words |= pimsim_channel && pimsim_channel->checks;
}
