#!/bin/bash
# Each signal handler has its own registers, however it was installed or left.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

make_kernels
compile main <<'EOF'
#include "kernels.h"
#include <setjmp.h>
#include <sys/time.h>
static volatile int calls;
static sigjmp_buf escape;
static void plain(int number) { assert(hold(number, 0) == 2 * number); calls++; }
static void nesting(int number, siginfo_t *info, void *state)
{
    assert(info->si_signo == number && state && hold(500, SIGUSR1) == 1000);
}
static void leaving(int number) { plain(number); siglongjmp(escape, 1); }
static long pages(void)
{
    long count;
    FILE *file = fopen("/proc/self/statm", "r");
    assert(fscanf(file, "%ld", &count) == 1);
    fclose(file);
    return count;
}
int main(void)
{
    assert(signal(SIGSEGV, SIG_DFL) == SIG_DFL);
    assert(sysv_signal(SIGUSR1, plain) == SIG_DFL && hold(1, SIGUSR1) == 2);
    assert(signal(SIGUSR1, plain) == SIG_DFL && hold(2, SIGUSR1) == 4);
    assert(signal(SIGUSR1, plain) == plain && signal(SIGKILL, plain) == SIG_ERR);

    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = nesting, .sa_flags = SA_SIGINFO | SA_ONSTACK}, old;
    assert(sigaction(SIGUSR2, &action, NULL) == 0 && hold(3, SIGUSR2) == 6 && calls == 3);
    assert(sigaction(SIGUSR2, NULL, &old) == 0 && old.sa_sigaction == nesting);

    const long before = pages();
    signal(SIGUSR2, leaving);
    for (volatile int i = 0; i < 1000; i++)
        if (!sigsetjmp(escape, 1))
            hold(4, SIGUSR2);
    assert(pages() - before < 30000 && hold(5, SIGUSR1) == 10);

    /* These also arrive in the middle of instructions. */
    signal(SIGALRM, plain);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    for (int i = calls = 0; calls < 200; i = (i + 1) % 1000)
        assert(hold(i, 0) == 2 * i);
}
EOF
pim-ld main.o kernels.o -o prog
./prog
exits 0 pim-sim ./prog
pim-ld -static main.o kernels.o -o static
./static

# Here the C library comes before the simulator in the search for symbols.
pim-ld -shared kernels.o -o libkernels.so
cc main.o -L. -lkernels -Wl,-rpath,"$PWD",-z,now -o indirect
./indirect
