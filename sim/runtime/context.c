/* SPDX-License-Identifier: MIT */
/* The pool of contexts: a list that only grows, whose members are claimed by
   changing their state. So it needs no lock, and signal handlers can use it. */

#include "config.h"

#include "sim/runtime/context.h"

#include "sim/runtime/probe.h"
#include "sim/runtime/region.h"
#include "sim/runtime/timing.h"

#include <errno.h>
#include <pthread.h>

enum { CONTEXT_FREE, CONTEXT_IN_USE };

/* No signal frame is smaller, so two handlers that are both running are never this close. */
enum { LEAST_SIGNAL_FRAME_BYTES = 512 };

THREAD_LOCAL struct context *pimsim_context;

struct context *_Atomic pimsim_newest_context;
static pthread_key_t exit_key;
static bool has_exit_key;
static THREAD_LOCAL bool is_exiting;

static void drain(struct context *context)
{
    if (!context || !pimsim_takes_probes || !timing_lock())
        return;
    pimsim_drain_probes(context);
    pimsim_publish_timing();
    timing_unlock();
}

static void release(void)
{
    struct context *context = pimsim_context;
    drain(context);
    pimsim_context = NULL;
    if (!context)
        return;
    context->last_thread = 0;
    context->state = CONTEXT_FREE;
}

static void at_thread_exit(void *unused)
{
    (void)unused;
    is_exiting = true;
    /* It has the lock already if a handler that was not wrapped ended it in the models. */
    if (pimsim_takes_probes && (timing_lock() || pimsim_turn.has_lock)) {
        pimsim_catch_up(0);
        pimsim_leave_region();
        timing_unlock();
    }
    release();
}

void pimsim_start_contexts(void)
{
    has_exit_key = pthread_key_create(&exit_key, at_thread_exit) == 0;
}

static struct context *reuse(void)
{
    for (struct context *context = pimsim_newest_context; context; context = context->older) {
        uintptr_t expected = CONTEXT_FREE;
        if (atomic_compare_exchange_strong(&context->state, &expected, CONTEXT_IN_USE))
            return context;
    }
    return NULL;
}

/* The program's own destructors, and its own free, may run after the last of ours. */
static struct context *inherit(void)
{
    for (struct context *context = pimsim_newest_context; context; context = context->older) {
        int thread = context->last_thread;
        if (thread && SYSCALL(tkill, thread, 0) == -ESRCH &&
            atomic_compare_exchange_strong(&context->last_thread, &thread, 0)) {
            drain(context);
            return context;
        }
    }
    return NULL;
}

static struct context *create(void)
{
    struct context *context = pimsim_map(sizeof *context);
    context->state = CONTEXT_IN_USE;
    context->older = pimsim_newest_context;
    while (!atomic_compare_exchange_weak(&pimsim_newest_context, &context->older, context))
        continue;
    return context;
}

struct context *pimsim_claim_context(void)
{
    struct context *context = reuse();
    if (!context)
        context = inherit();
    if (!context)
        context = create();
    if (pimsim_takes_probes && timing_lock()) {
        close_batch(&context->batch);
        timing_unlock();
    }
    context->thread_pointer = (uintptr_t)__builtin_thread_pointer();
    context->running = NULL;
    context->last_checked = NULL;
    context->last_thread = is_exiting ? (int)SYSCALL(gettid, 0) : 0;
    /* First, since setting a key may call the program's own calloc, which may have probes. */
    pimsim_context = context;
    if (has_exit_key)
        pthread_setspecific(exit_key, context);
    return context;
}

void pimsim_add_registers(struct context *context, size_t vpu_bytes)
{
    context->registers = pimsim_map(register_offset(vpu_bytes, 0, MAX_REGISTERS));
}

uint8_t *pimsim_private_memory(struct context *context)
{
    if (!context->private_memory)
        context->private_memory = pimsim_map(PRIVATE_BYTES);
    return context->private_memory;
}

/* A handler that leaves by longjmp never resumes the context that it suspended.
   That shows when a new handler's frame lies where the old one's did. */
static void free_abandoned(uintptr_t frame)
{
    for (struct context *context = pimsim_newest_context; context; context = context->older) {
        uintptr_t state = context->state;
        if ((state > frame ? state - frame : frame - state) < LEAST_SIGNAL_FRAME_BYTES)
            atomic_compare_exchange_strong(&context->state, &state, CONTEXT_FREE);
    }
}

struct context *pimsim_suspend_context(const void *frame)
{
    struct context *suspended = pimsim_context;
    drain(suspended);
    pimsim_context = NULL;
    free_abandoned((uintptr_t)frame);
    if (suspended)
        suspended->state = (uintptr_t)frame;
    return suspended;
}

void pimsim_resume_context(struct context *suspended)
{
    release();
    if (suspended)
        suspended->state = CONTEXT_IN_USE;
    pimsim_context = suspended;
}
