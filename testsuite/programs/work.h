/* What the ordinary programs share: a loop to offload, in a function to watch. */

#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 4096 };

static int zeros[COUNT], sums[COUNT];
static volatile long count = COUNT;
static void (*volatile inside)(void);
static _Atomic int stop, ticks;

__attribute__((noinline)) int work(void)
{
    for (long i = 0, end = count; i < end; i++)
        sums[i] = zeros[i] + 42;
    if (inside)
        inside();
    return sums[COUNT - 1];
}

static void *tick(void *result)
{
    assert(work() == 42);
    ticks++;
    return result;
}

static void *keep_busy(void *result)
{
    while (!stop)
        tick(NULL);
    return result;
}

static pthread_t start(void *(*function)(void *))
{
    pthread_t thread;
    assert(pthread_create(&thread, NULL, function, NULL) == 0);
    return thread;
}

#define CASE(name)                                                                                 \
    if (strcmp(argv[1], #name) == 0)                                                               \
    return name(), puts("done"), 0
