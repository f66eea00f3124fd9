#!/bin/bash
# Threads, signal handlers and child processes lose no count and gain none.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

make_spin
make_kernels
compile main <<'EOF'
#include "kernels.h"
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <sys/wait.h>
void spin(long n);
static atomic_long expected, ticks, parked;
static void work(long n)
{
    spin(n);
    assert(hold(21, 0) == 42);
    expected += 2 * n + 1;
}
static void tick(int number)
{
    work(200);
    ticks++;
}
static void tick_once(int number, siginfo_t *info, void *state)
{
    assert(info->si_code == SI_KERNEL);
    tick(number);
}
static void *worker(void *parks)
{
    for (int i = 0; i < 200; i++)
        work(1001);
    spin(7);
    expected += 15;
    for (parked++; parks;)
        pause();
    return NULL;
}
int main(int argc, char **argv)
{
    if (strcmp(argv[1], "threads") == 0) {
        pthread_t threads[4];
        for (long i = 0; i < 4; i++)
            pthread_create(&threads[i], NULL, worker, (void *)(i & 1));
        while (parked < 4)
            usleep(1000);
    } else if (strcmp(argv[1], "signals") == 0) {
        signal(SIGALRM, tick);
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
        while (ticks < 100)
            work(5000);
        signal(SIGALRM, SIG_IGN);
        setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
        for (long until = ticks + 20, before; (before = ticks) < until;) {
            const int flags = SA_SIGINFO | SA_RESETHAND | SA_NODEFER;
            sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = tick_once, .sa_flags = flags}, NULL);
            ualarm(200, 0);
            while (ticks == before)
                work(5000);
        }
    } else {
        spin(5);
        const pid_t child = fork();
        spin(300000);
        if (child == 0)
            exit(0);
        wait(NULL);
        expected = 11 + 2 * 600001;
    }
    printf("%ld\n", expected);
}
EOF
pim-ld main.o spin.o kernels.o -pthread -o prog
for kind in threads signals fork; do
    ./prog $kind >/dev/null
    counted=$(counts .host.instructions ./prog $kind)
    equal "$counted" "$(cat out)"
done
