#!/bin/bash
# A child is counted, inherits no lock that it cannot get, and may signal or outlive pim-sim.
# shellcheck source=testsuite/programs/lib.sh
. "$(dirname "$0")/lib.sh"

build <<'END'
#include <link.h>
#include <spawn.h>
static void reap(pid_t child)
{
    int status;
    if (child == 0)
        _exit(work() != 42);
    assert(waitpid(child, &status, 0) == child && status == 0);
}
static void forks(void)
{
    start(keep_busy);
    for (int i = 0; i < 10; i++)
        reap(fork()), reap(_Fork());
}

static int hold_list(struct dl_phdr_info *info, size_t size, void *data)
{
    for (ticks++; !stop;)
        usleep(100);
    return 1;
}
static void *walk(void *unused) { dl_iterate_phdr(hold_list, NULL); return NULL; }
static void loader_lock(void)
{
    const pthread_t thread = start(walk);
    while (!ticks)
        usleep(100);
    reap(fork());
    stop = 1;
    pthread_join(thread, NULL);
}

static void successor(void) { work(); }
static void children(void)
{
    char *const words[] = {"prog", "successor", NULL};
    work();
    reap(fork());
    pid_t child = vfork();
    if (child == 0)
        work(), execv("/proc/self/exe", words), _exit(1);
    reap(child);
    assert(posix_spawn(&child, "/proc/self/exe", NULL, NULL, words, environ) == 0);
    reap(child);
    work();
}
static void outlive(void)
{
    const pid_t parent = getpid(), launcher = getenv("PIM_SIM_CHANNEL") ? getppid() : parent;
    work();
    if (fork() != 0)
        return;
    while (kill(launcher, 0) == 0 && ticks++ < 5000)
        usleep(1000);
    execl("/proc/self/exe", "prog", "successor", NULL);
}

static void note(int number) { ticks++; }
static void group(void)
{
    work();
    signal(SIGTERM, note), signal(SIGUSR1, note);
    kill(0, SIGTERM), kill(0, SIGUSR1);
    usleep(50000);
    assert(ticks == 2);
}

/* Under --check a child wakes pim-sim, of which the parent must hear nothing. */
static void no_sigchld(void)
{
    int ends[2];
    assert(pipe(ends) == 0);
    signal(SIGCHLD, note);
    const pid_t child = fork();
    if (child == 0)
        work(), work(), close(ends[1]), pause();
    close(ends[1]);
    assert(read(ends[0], &(char){0}, 1) == 0);
    usleep(50000);
    const int heard = ticks;
    kill(child, SIGKILL);
    assert(heard == 0);
}

int main(int argc, char **argv)
{
    CASE(forks); CASE(loader_lock); CASE(outlive); CASE(successor); CASE(group);
    CASE(children); CASE(no_sigchld);
}
END
alike forks
alike loader_lock
# Each call is counted once, in whichever process, and before or after an exec.
alike successor --region=work
once=$(jq -c '[.region.calls, .pim.instructions, .host.instructions]' report.json)
alike children --region=work
equal "$(jq -c '[.region.calls, .pim.instructions, .host.instructions | . / 6]' report.json)" "$once"
alike outlive --trace=/dev/null
alike group
alike no_sigchld --check
