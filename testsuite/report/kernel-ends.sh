#!/bin/bash
# The figures stay whole however a job ends, and whichever process or thread launched it.
# shellcheck source=testsuite/report/launched.sh
. "$(dirname "$0")/launched.sh"

host main --profile <<'EOF'
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile pim_job job;
void leave(char mode)
{
    job = mode == 'l' ? start(&spin, 0, 4, 1L << 60, 0) : start(&scale, 0, 4, 8, 1);
}
static void *run(void *lane)
{
    finish(start(&spin, (int)(long)lane, 1, 100, 0));
    return NULL;
}
int main(int argc, char **argv)
{
    pthread_t thread;
    if (*argv[1] == 'f') {
        job = start(&spin, 0, 1, 100, 0);
        if (fork() == 0)
            return run(NULL) != NULL;
        finish(job);
        wait(NULL);
    } else if (*argv[1] == 't') {
        pthread_create(&thread, NULL, run, (void *)1);
        run(NULL);
        pthread_join(thread, NULL);
    } else if (*argv[1] == 'd') {
        leave('l');
        kill(getpid(), SIGKILL);
    } else {
        leave(*argv[1]);
        assert(argc == 2 || !pim_wait(job, NULL));
    }
    return 0;
}
EOF
adds_up() {
    holds report.json '[.functions[].time_ns] | add | near(report.time_ns)'
    holds report.json '.pim.instructions == .launched.bundles'
}

for scope in --no-progress --region=leave; do
    for wait in "" wait; do
        exits 0 pim-sim --json=report.json --set=lane.limit=1000 $scope ./main limit $wait
        matches err "^  A job was stopped: kernel 'spin', .* limit of 1000 "
        holds report.json '.launched.bundles == 1000 and .time_ns > 250 * 25.6'
        adds_up
        exits 0 pim-sim --json=report.json $scope ./main bad $wait
        holds report.json '.launched.failure | test("cannot read address")'
        adds_up
    done
done

exits 137 pim-sim --json=report.json ./main die
matches err "^  A job was stopped: kernel 'spin' outlived its process"

for mode in fork thread; do
    exits 0 pim-sim --json=report.json ./main $mode
    holds report.json '[.launched.kernels[] | [.name, .launches, .bundles]] == [["spin", 2, 202]]'
    holds report.json '.launched | has("failure") | not'
    adds_up
done
