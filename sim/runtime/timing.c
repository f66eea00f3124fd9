/* SPDX-License-Identifier: MIT */
/* Builds the models, and sees that what they found reaches the channel. */

#include "config.h"

#include "sim/runtime/timing.h"

#include "sim/runtime/account.h"
#include "sim/runtime/kernel.h"
#include "sim/runtime/probe.h"
#include "sim/runtime/session.h"

#include <pthread.h>

struct timing pimsim_timing;
THREAD_LOCAL struct turn pimsim_turn;

static struct core_counters core_counters, published;

#define PUBLISH(total, counter, scale)                                                             \
    __atomic_fetch_add(&pimsim_channel->host.total,                                                \
                       (core_counters.counter - published.counter) * (scale), __ATOMIC_RELAXED)

void pimsim_publish_timing(void)
{
    if (!pimsim_timing.core)
        return;
    if (pimsim_timing.is_counted) {
        PUBLISH(bytes_read, lines_read, CORE_LINE_BYTES);
        PUBLISH(bytes_written, lines_written, CORE_LINE_BYTES);
        PUBLISH(lines_written_back, coherence_write_backs, 1);
        PUBLISH(lines_invalidated, coherence_invalidations, 1);
    }
    published = core_counters;
    pimsim_publish_account();
}

static void wait_for_vpus(void)
{
    if (pimsim_timing.core)
        pimsim_finish_account();
    pimsim_publish_timing();
}

static void wait_for_all(void)
{
    pimsim_finish_kernels();
    wait_for_vpus();
}

void pimsim_set_counted(bool is_counted)
{
    if (is_counted) {
        pimsim_publish_timing();
        pimsim_start_counting_kernels();
    } else {
        wait_for_all();
    }
    pimsim_timing.is_counted = is_counted;
}

static void finish_with(void (*wait)(void))
{
    if (!pimsim_channel || !timing_lock())
        return;
    pimsim_catch_up_all(0);
    if (pimsim_timing.is_counted)
        wait();
    timing_unlock();
}

void pimsim_finish_timing(void)
{
    finish_with(wait_for_all);
}

/* Jobs stay with the parent, and go on. */
static void prepare_fork(void)
{
    finish_with(wait_for_vpus);
}

__attribute__((destructor(101))) static void end_timing(void)
{
    if (!pimsim_channel || !timing_lock())
        return;
    pimsim_timing.has_ended = true;
    pimsim_catch_up(0);
    if (pimsim_context)
        close_batch(&pimsim_context->batch);
    timing_unlock();
    pimsim_finish_timing();
}

void pimsim_count_thread(void)
{
    pimsim_turn.is_counted = true;
    pimsim_channel->timed_threads++;
}

void pimsim_wait_for_timing(void)
{
    while (atomic_exchange_explicit(&pimsim_timing.is_locked, true, memory_order_acquire))
        SYSCALL(sched_yield, 0);
}

void pimsim_admit_signals(void)
{
    const uint64_t signals = __atomic_exchange_n(&pimsim_turn.deferred, 0, __ATOMIC_RELAXED);
    SYSCALL(rt_sigprocmask, SIG_UNBLOCK, &signals, NULL, sizeof signals);
}

/* A child goes on with a copy of the models. */
static void start_child(void)
{
    pimsim_timing.is_locked = false;
    pimsim_turn.is_counted = false;
    pimsim_forget_probes();
    pimsim_forget_kernels();
    published = core_counters;
}

static void build_models(const struct pim_machine *machine)
{
    struct timing *timing = &pimsim_timing;
    timing->cube = pimsim_map(sizeof *timing->cube);
    timing->vpus = pimsim_map(sizeof *timing->vpus);
    pimsim_cube_init(timing->cube, machine);
    pimsim_vpus_init(timing->vpus, machine);
    timing->core = pimsim_core_init(pimsim_map(pimsim_core_size(machine)), machine, timing->cube,
                                    &core_counters);
    pimsim_start_account();
}

void pimsim_start_timing(void)
{
    pimsim_timing.is_counted = !pimsim_channel->region.address;
    if (!pimsim_channel->is_functional)
        build_models(&pimsim_channel->machine);
    pimsim_watch_kernels();
    pthread_atfork(prepare_fork, NULL, start_child);
}
