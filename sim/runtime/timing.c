/* SPDX-License-Identifier: MIT */
/* Builds the models, and sees that what they found reaches the channel. */

#include "config.h"

#include "sim/runtime/timing.h"

#include "sim/runtime/account.h"
#include "sim/runtime/kernel.h"
#include "sim/runtime/probe.h"
#include "sim/runtime/session.h"

#include <pthread.h>
#include <sys/mman.h>

struct timing pimsim_timing;
THREAD_LOCAL struct turn pimsim_turn;

static struct core_counters core_counters, published;

/* The kernel clears this in a child, which tells of _Fork and clone: they run no handlers. */
static atomic_bool *is_same_process;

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

void pimsim_admit_signals(void)
{
    const uint64_t signals = __atomic_exchange_n(&pimsim_turn.deferred, 0, __ATOMIC_RELAXED);
    SYSCALL(rt_sigprocmask, SIG_UNBLOCK, &signals, NULL, sizeof signals);
}

void pimsim_unlock_and_admit_cancellation(void)
{
    pimsim_turn.cancels_at_once = false;
    timing_unlock();
    /* NOLINTNEXTLINE(cert-pos47-c, concurrency-thread-canceltype-asynchronous): as it was */
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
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

/* A child goes on with a copy of the models, unless another thread was in the midst of them.
   Holding the lock across the fork would avoid that, but a thread that waits for it may hold one
   that fork needs. */
static void start_child(void)
{
    const bool had_lock = pimsim_turn.has_lock;
    pimsim_turn.has_lock = true;
    *is_same_process = true;
    pimsim_turn.is_counted = false;
    pimsim_forget_probes();
    pimsim_forget_kernels();
    pimsim_forget_deposit();
    if (pimsim_timing.is_locked && pimsim_timing.core) {
        const uint64_t now = pimsim_core_now(pimsim_timing.core);
        build_models(&pimsim_channel->machine);
        pimsim_core_advance(pimsim_timing.core, now);
    }
    published = core_counters;
    pimsim_timing.is_locked = false;
    if (!had_lock)
        timing_unlock();
}

void pimsim_wait_for_timing(void)
{
    int cancel_type;
    pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &cancel_type);
    pimsim_turn.has_lock = true;
    atomic_signal_fence(memory_order_seq_cst);
    if (is_same_process && !*is_same_process) {
        pimsim_count_process();
        start_child();
    }
    while (atomic_exchange_explicit(&pimsim_timing.is_locked, true, memory_order_acquire))
        SYSCALL(sched_yield, 0);
    pimsim_turn.cancels_at_once = cancel_type == PTHREAD_CANCEL_ASYNCHRONOUS;
}

void pimsim_start_timing(void)
{
    is_same_process = pimsim_map(PAGE_BYTES);
    *is_same_process = true;
    SYSCALL(madvise, is_same_process, PAGE_BYTES, MADV_WIPEONFORK);
    pimsim_timing.is_counted = !pimsim_channel->region.address;
    if (!pimsim_channel->is_functional)
        build_models(&pimsim_channel->machine);
    pimsim_watch_kernels();
    pthread_atfork(prepare_fork, NULL, start_child);
}
