/* SPDX-License-Identifier: MIT */
/* The models of one process. Its threads take turns at them, as if on one core.

   They run outside --region too, so that a call finds the caches as the program left
   them, but nothing of that reaches the channel. */

#ifndef SIM_RUNTIME_TIMING_H
#define SIM_RUNTIME_TIMING_H

#include "sim/model/core.h"
#include "sim/model/vpu.h"
#include "sim/runtime/system.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/single_threaded.h>

struct timing {
    struct cube *cube; /* all three are NULL under --functional */
    struct vpus *vpus;
    struct core *core; /* idle, with empty caches, if the program has no probes */
    bool is_counted;   /* what the models do now belongs in the channel */
    bool has_ended;    /* exit has come as far as the simulator's destructor */
    atomic_bool is_locked;
};

/* One thread's part in it. */
struct turn {
    volatile bool has_lock;
    bool is_counted;            /* among the channel's timed threads */
    bool cancels_at_once;       /* it did so before it took the lock, and will again */
    volatile uint64_t deferred; /* signals that came meanwhile, as the kernel's mask */
};

extern struct timing pimsim_timing;
extern THREAD_LOCAL struct turn pimsim_turn;

void pimsim_start_timing(void);

/* Brings the channel up to date with all threads, and waits for VPUs and lanes, because the
   program may be about to end. It takes the lock. */
void pimsim_finish_timing(void);

/* These need the lock. */
void pimsim_publish_timing(void);
void pimsim_set_counted(bool is_counted);
void pimsim_count_thread(void);

void pimsim_wait_for_timing(void);
void pimsim_admit_signals(void);
void pimsim_unlock_and_admit_cancellation(void);

/* These bracket every use of the models. Signals and cancellation wait meanwhile. Locking fails
   only in a handler that the simulator could not wrap, and so could not keep waiting. */
static inline bool timing_lock(void)
{
    if (pimsim_turn.has_lock)
        return false;
    /* If the stack is about to overflow, let it be now: a fault cannot wait. */
    __asm__ volatile("cmpb $0, -2048(%%rsp)" ::: "cc", "memory");
    if (__libc_single_threaded)
        pimsim_turn.has_lock = true;
    else
        pimsim_wait_for_timing();
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

static inline void timing_unlock(void)
{
    if (__builtin_expect(pimsim_turn.cancels_at_once, false)) {
        pimsim_unlock_and_admit_cancellation();
        return;
    }
    atomic_store_explicit(&pimsim_timing.is_locked, false, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    pimsim_turn.has_lock = false;
    if (pimsim_turn.deferred)
        pimsim_admit_signals();
}

static inline void timing_count_thread(void)
{
    if (!pimsim_turn.is_counted)
        pimsim_count_thread();
}

#endif
