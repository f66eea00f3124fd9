/* Signals are blocked, and read from a descriptor. Those of job control are not, so that
   pim-sim stops with the program's job. */

#include "config.h"

#include "sim/relay.h"

#include "support/arena.h"

#include <sys/signalfd.h>
#include <unistd.h>

bool relay_start(struct relay *relay)
{
    static const int left_alone[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT,
                                     SIGSEGV, SIGBUS,  SIGFPE,  SIGILL};
    sigset_t caught;
    sigfillset(&caught);
    for (size_t i = 0; i < COUNT_OF(left_alone); i++)
        sigdelset(&caught, left_alone[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &caught, &relay->earlier_mask);
    sigemptyset(&relay->passed_on);
    relay->descriptor = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
    return relay->descriptor >= 0;
}

/* A signal that came from a terminal, or that the program sent to its process group, has
   reached the program anyway. An alarm that was set before pim-sim began has not. Any of the
   program's processes may send SIGCHLD, just to wake pim-sim. */
static bool is_for_program(const struct signalfd_siginfo *info, pid_t program)
{
    if (info->ssi_code > 0)
        return info->ssi_signo == SIGALRM;
    return (pid_t)info->ssi_pid != program && info->ssi_signo != SIGCHLD;
}

void relay_pass_on(struct relay *relay, pid_t program)
{
    struct signalfd_siginfo info;
    if (read(relay->descriptor, &info, sizeof info) > 0 && is_for_program(&info, program)) {
        kill(program, (int)info.ssi_signo);
        sigaddset(&relay->passed_on, (int)info.ssi_signo);
    }
}

/* One that is waiting came with the program's end, which it must not rob of its report. Nor
   must the echo of one that was passed on: timeout(1) signals its child, and then its group. */
void relay_end(const struct relay *relay)
{
    static const int interrupts[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};
    sigset_t admitted;
    sigemptyset(&admitted);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (!sigismember(&relay->earlier_mask, interrupts[i]) &&
            !sigismember(&relay->passed_on, interrupts[i]))
            sigaddset(&admitted, interrupts[i]);
    while (sigtimedwait(&admitted, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_UNBLOCK, &admitted, NULL);
}

void admit_closed_pipe(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
}
