#!/bin/bash
# Threads may be cancelled anywhere and work until their very end; handlers need little stack.
# shellcheck source=testsuite/programs/lib.sh
. "$(dirname "$0")/lib.sh"

build <<'END'
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void locked(void *unused) { pthread_mutex_lock(&mutex); work(); pthread_mutex_unlock(&mutex); }
static void *rival(void *unused) { while (!stop) locked(NULL), usleep(10); return NULL; }
static void *victim(void *unused)
{
    pthread_cleanup_push(locked, NULL);
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    keep_busy(NULL);
    pthread_cleanup_pop(0);
    return NULL;
}
static void cancel(void)
{
    start(rival);
    for (int i = 0; i < 20; i++) {
        ticks = 0;
        const pthread_t thread = start(victim);
        while (!ticks)
            usleep(100);
        void *result;
        assert(!pthread_cancel(thread) && !pthread_join(thread, &result) && result == PTHREAD_CANCELED);
    }
}

static pthread_key_t key;
static void linger(void *value) { work(); pthread_setspecific(key, value); }
static void *lingering(void *unused) { linger(&key); return NULL; }
static void destructors(void)
{
    pthread_key_create(&key, linger);
    long pages[2];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 50; i++)
            pthread_join(start(lingering), NULL);
        assert(fscanf(fopen("/proc/self/statm", "r"), "%ld", &pages[round]) == 1);
    }
    assert(pages[1] - pages[0] < 100000);
}

static char *handler_frame;
static void handler(int number) { handler_frame = __builtin_frame_address(0); work(); }
static void small_stack(void)
{
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
    for (char *at = stack; at < handler_frame - 6144; at++)
        assert(!*at);
}

int main(int argc, char **argv) { CASE(cancel); CASE(destructors); CASE(small_stack); }
END
alike cancel
alike cancel --region=work
alike destructors
alike small_stack
