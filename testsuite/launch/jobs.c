/* What <pim/launch.h> promises, with the kernels of jobs.s. */

#undef NDEBUG
#include <assert.h>
#include <errno.h>
#include <pim/launch.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern const struct pim_kernel describe, relay, tally, nested;
const int64_t from_host[] = {0, 40};

static _Thread_local struct pim_error error;

#define REFUSED(call, words) assert(!(call) && strstr(error.message, words))

static pim_job start(const struct pim_kernel *kernel, uint32_t first, uint32_t count,
                     const volatile int64_t *cell, int64_t number)
{
    const union pim_argument arguments[] = {pim_pointer(cell), pim_integer(number)};
    return pim_launch(kernel, pim_lane_range(first, count), arguments, 2, &error);
}

static void passes_arguments(void)
{
    static const uint32_t lanes[] = {31, 0, 7};
    struct {
        int64_t count, integer;
        double real;
        int64_t last, leftover;
    } seen[3];
    union pim_argument arguments[17] = {pim_pointer(seen), pim_integer(-5), pim_double(2.5)};
    arguments[15] = pim_integer(15);
    for (int round = 0; round < 2; round++) {
        memset(seen, 1, sizeof seen);
        assert(pim_run(&describe, pim_lane_list(lanes, 3), arguments, 16, NULL));
        for (int i = 0; i < 3; i++)
            assert(seen[i].count == 3 && seen[i].integer == -5 && seen[i].real == 2.5 &&
                   seen[i].last == 15 && seen[i].leftover == 0);
    }
    REFUSED(pim_run(&describe, pim_lane_range(0, 1), arguments, 17, &error), "at most 16");
}

static void calls_and_finds(void)
{
    int64_t sum = 0;
    assert(pim_wait(start(pim_find_kernel("nested", NULL), 3, 1, &sum, 0), NULL) && sum == 42);
    REFUSED(pim_find_kernel("outer", &error), "no kernel is named 'outer'");
}

static void refuses_misuse(void)
{
    static const uint32_t twice[] = {4, 5, 4};
    int64_t cell = 0;
    REFUSED(start(NULL, 0, 1, &cell, 1), "NULL");
    REFUSED(start((const void *)from_host, 0, 1, &cell, 1), "there is no kernel at");
    REFUSED(start(&tally, 0, 0, &cell, 1), "at least one lane");
    REFUSED(start(&tally, 30, 3, &cell, 1), "there is no lane 32; the last is 31");
    REFUSED(start(&tally, UINT32_MAX, 2, &cell, 1), "there is no lane 4294967295");
    REFUSED(pim_run(&tally, pim_lane_list(twice, 3), NULL, 0, &error), "lane 4 is listed twice");
    REFUSED(pim_run(&tally, pim_lane_range(0, 1), NULL, 2, &error), "are NULL");

    const pim_job job = start(&tally, 2, 2, &cell, 1);
    REFUSED(start(&tally, 0, 3, &cell, 1), "lane 2 is busy with job");
    REFUSED(pim_wait(0, &error), "there is no job 0");
    REFUSED(pim_wait(job + 1, &error), "there is no job");
    assert(pim_wait(job, &error) && cell == 64);
    REFUSED(pim_wait(job, &error), "waited for already");
    assert(pim_poll(job));
}

static void lanes_wait_for_each_other(void)
{
    int64_t turn = 0;
    const pim_job later = start(&relay, 0, 16, &turn, 31),
                  earlier = start(&relay, 16, 16, &turn, 15);
    assert(pim_wait(later, &error) && turn == 32 && pim_wait(earlier, &error));
}

static void host_and_lanes_take_turns(void)
{
    volatile int64_t turn = 0;
    const pim_job first = start(&relay, 0, 1, &turn, 0), third = start(&relay, 1, 1, &turn, 2);
    while (turn != 1)
        assert(!pim_poll(third));
    turn = 2;
    while (!pim_poll(third))
        continue;
    assert(turn == 3 && pim_wait(third, &error) && pim_wait(first, &error));
}

static void survives_a_fault(void)
{
    int64_t cell = 0;
    const pim_job good = start(&tally, 0, 2, &cell, 100), bad = start(&tally, 2, 2, NULL, 1);
    assert(pim_wait(good, &error) && cell == 6400);
    REFUSED(pim_wait(bad, &error), "cannot write address 0x0");

    const uint64_t former = pim_set_launch_limit(50);
    REFUSED(pim_wait(start(&relay, 2, 2, &cell, 0), &error), "raise it with pim_set_launch_limit");
    assert(pim_set_launch_limit(former) == 50);
    assert(pim_wait(start(&tally, 2, 2, &cell, 100), &error) && cell == 12800);
}

static volatile int64_t alarms;

static void count_signal(int number)
{
    if (number != SIGALRM)
        _exit(1);
    alarms = 1;
}

static void handlers_see_only_their_signals(void)
{
    signal(SIGALRM, count_signal);
    signal(SIGSEGV, count_signal);
    const pim_job job = start(&relay, 0, 1, &alarms, 1);
    ualarm(2000, 0);
    assert(pim_wait(job, &error) && alarms == 2);
    REFUSED(pim_wait(start(&relay, 0, 1, (const int64_t *)64, 1), &error), "read address 0x40");
}

static int64_t total;

static void *add_to_total(void *first_lane)
{
    for (int i = 0; i < 20; i++) {
        assert(pim_wait(start(&tally, (uint32_t)(uintptr_t)first_lane, 8, &total, 5), &error));
        __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
    }
    return NULL;
}

static void threads_share_the_lanes(void)
{
    pthread_t threads[4];
    for (uintptr_t i = 0; i < 4; i++)
        assert(pthread_create(&threads[i], NULL, add_to_total, (void *)(8 * i)) == 0);
    for (size_t i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    assert(total == 4 * 20 * (8 * 5 * 32 + 1));
}

static void a_child_has_no_jobs(void)
{
    volatile int64_t turn = 0;
    const pim_job job = start(&relay, 0, 1, &turn, 1);
    const pid_t child = fork();
    if (child == 0) {
        REFUSED(pim_wait(job, &error), "parent");
        _exit(!pim_wait(start(&tally, 0, 1, &turn, 1), &error) || turn != 32);
    }
    int status;
    assert(waitpid(child, &status, 0) == child && status == 0);
    turn = 1;
    assert(pim_wait(job, &error) && turn == 2);
}

static void allocates_in_a_quadrant(void)
{
    assert(pim_lane_count() == 32 && pim_lane_quadrant(7) == 0 && pim_lane_quadrant(8) == 1);
    assert(pim_lane_quadrant(32) == -1);
    int64_t *cells = pim_alloc_local(1000 * sizeof *cells, 9, &error);
    assert(cells && pim_wait(start(&tally, 9, 1, &cells[999], 1), &error) && cells[999] == 32);
    pim_free_local(cells);
    pim_free_local(NULL);
    REFUSED(pim_alloc_local(8, 32, &error), "there is no lane 32");
    REFUSED(pim_alloc_local(SIZE_MAX, 0, &error), "out of memory");
    REFUSED(pim_alloc_local(SIZE_MAX / 2, 0, &error), "out of memory");
}

int main(void)
{
    errno = EDOM;
    passes_arguments();
    calls_and_finds();
    refuses_misuse();
    lanes_wait_for_each_other();
    host_and_lanes_take_turns();
    survives_a_fault();
    allocates_in_a_quadrant();
    assert(errno == EDOM);
    handlers_see_only_their_signals();
    a_child_has_no_jobs();
    threads_share_the_lanes();
    return 0;
}
