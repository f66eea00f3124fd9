/* SPDX-License-Identifier: MIT */
/* A signal may arrive between two PIM instructions, and the kernel knows nothing of
   PIM registers. So the simulator stands in for sigaction and signal, and wraps each
   handler in one that gives it registers of its own. It also takes the faults that
   the program leaves at their default, to explain them and to count the last probes. The
   program sees neither. */

#include "config.h"

#include "sim/runtime/signals.h"

#include "sim/launch/fault.h"
#include "sim/runtime/context.h"
#include "sim/runtime/failure.h"
#include "sim/runtime/region.h"
#include "sim/runtime/session.h"
#include "sim/runtime/timing.h"

#include <errno.h>
#include <signal.h>

/* The kernel passes every handler all three arguments, whichever kind it is. */
typedef void full_handler(int, siginfo_t *, void *);
#define AS(type, function) ((type)(void (*)(void))(function))

int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

static _Atomic sighandler_t program_handlers[NSIG];

static bool is_fault(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE;
}

/* The models cannot be entered twice, so a signal that finds its thread in them is sent
   again, and stays blocked until the thread comes out. */
static void defer(int number, const siginfo_t *info, ucontext_t *interrupted, full_handler *handler)
{
    const int program_errno = errno;
    const uint64_t mask = UINT64_C(1) << (number - 1);
    SYSCALL(rt_sigprocmask, SIG_BLOCK, &mask, NULL, sizeof mask);
    sigaddset(&interrupted->uc_sigmask, number);
    __atomic_fetch_or(&pimsim_turn.deferred, mask, __ATOMIC_RELAXED);

    struct sigaction action = {0};
    __sigaction(number, NULL, &action);
    if ((unsigned)action.sa_flags & SA_RESETHAND) {
        action.sa_sigaction = handler;
        __sigaction(number, &action, NULL);
    }
    const long process = SYSCALL(getpid, 0), thread = SYSCALL(gettid, 0);
    if (action.sa_flags & SA_SIGINFO)
        SYSCALL(rt_tgsigqueueinfo, process, thread, number, info);
    else
        SYSCALL(tgkill, process, thread, number);
    errno = program_errno;
}

static bool is_simulators_own(int number, ucontext_t *interrupted)
{
    return is_fault(number) ? pimsim_catch_lane_fault(number, interrupted)
                            : number == SIGTRAP && pimsim_region_trap(interrupted);
}

static void deliver(int number, siginfo_t *info, void *machine_state)
{
    if (is_simulators_own(number, machine_state))
        return;
    const bool had_lock = pimsim_turn.has_lock;
    if (had_lock && !is_fault(number)) {
        defer(number, info, machine_state, deliver);
        return;
    }
    /* The stack has overflowed in the models, and the handler may never return. */
    if (had_lock)
        timing_unlock();
    struct context *suspended = pimsim_suspend_context(machine_state);
    AS(full_handler *, program_handlers[number])(number, info, machine_state);
    pimsim_resume_context(suspended);
    if (had_lock)
        timing_lock();
}

static void act_by_default(int number, siginfo_t *info, void *machine_state)
{
    if (is_simulators_own(number, machine_state))
        return;
    if (is_fault(number))
        pimsim_explain_fault(info);
    pimsim_finish_timing();
    /* The signal is blocked until this returns, so a core shows where it arose. */
    __sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

static bool is_watched(int number)
{
    return is_fault(number) || (pimsim_channel && (number == SIGABRT || number == SIGILL)) ||
           (number == SIGTRAP && pimsim_has_breakpoint());
}

static bool is_program_function(sighandler_t handler)
{
    return handler != SIG_DFL && handler != SIG_IGN && handler != SIG_ERR &&
           handler != AS(sighandler_t, deliver) && handler != AS(sighandler_t, act_by_default);
}

static int wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (number <= 0 || number >= NSIG)
        return __sigaction(number, action, old);

    const sighandler_t previous = program_handlers[number];
    struct sigaction wrapped;
    if (action) {
        wrapped = *action;
        if (is_program_function(action->sa_handler)) {
            program_handlers[number] = action->sa_handler;
            wrapped.sa_sigaction = deliver;
        } else if (action->sa_handler == SIG_DFL && is_watched(number)) {
            wrapped = (struct sigaction){.sa_sigaction = act_by_default, .sa_flags = SA_SIGINFO};
            /* Another handler might come to the breakpoint while its signal is blocked. */
            sigfillset(&wrapped.sa_mask);
        }
    }
    if (__sigaction(number, action ? &wrapped : NULL, old) != 0)
        return -1;
    if (old && old->sa_sigaction == deliver)
        old->sa_handler = previous;
    else if (old && old->sa_sigaction == act_by_default)
        *old = (struct sigaction){.sa_handler = SIG_DFL};
    return 0;
}

static sighandler_t set_handler(int number, sighandler_t handler, unsigned flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags}, old;
    if (handler == SIG_ERR) {
        errno = EINVAL;
        return SIG_ERR;
    }
    return wrap_sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

static sighandler_t wrap_signal(int number, sighandler_t handler)
{
    if (number <= 0 || number >= NSIG || !is_program_function(handler))
        return set_handler(number, handler, SA_RESTART);

    /* Only the C library knows what siginterrupt asked for. This is its signal. */
    struct sigaction old;
    if (wrap_sigaction(number, NULL, &old) != 0)
        return SIG_ERR;
    program_handlers[number] = handler;
    return ssignal(number, AS(sighandler_t, deliver)) == SIG_ERR ? SIG_ERR : old.sa_handler;
}

/* What signal means in strict ISO C. */
static sighandler_t wrap_sysv_signal(int number, sighandler_t handler)
{
    return set_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}

#define EACH_STAND_IN(X)                                                                           \
    X(sigaction, wrap_sigaction)                                                                   \
    X(signal, wrap_signal)                                                                         \
    X(sysv_signal, wrap_sysv_signal)                                                               \
    X(__sysv_signal, wrap_sysv_signal)

/* Weak, so that a program with a function of such a name still links statically. */
#define EXPORT(name, function)                                                                     \
    extern __typeof__(name)(name) __attribute__((weak, alias(#function), visibility("default")));
EACH_STAND_IN(EXPORT)

#define LIST(name, function) {#name, (void (*)(void))(function)},

void pimsim_start_signals(void)
{
    __typeof__(sigaction) *const volatile resolved_sigaction = sigaction;
    static const struct stand_in stand_ins[] = {EACH_STAND_IN(LIST)};
    /* Any other function of this name, such as a sanitizer's, passes calls on to ours. */
    if (resolved_sigaction == __sigaction)
        pimsim_rebind(stand_ins, sizeof stand_ins / sizeof *stand_ins);

    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (__sigaction(number, NULL, &action) == 0 &&
            (is_program_function(action.sa_handler) ||
             (action.sa_handler == SIG_DFL && is_watched(number))))
            wrap_sigaction(number, &action, NULL);
    }
}
