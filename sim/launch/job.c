/* SPDX-License-Identifier: MIT */
/* <pim/launch.h>'s jobs. A launch only prepares its lanes; whichever thread waits or polls then
   runs the lanes of every job. So a run is repeatable, and the program gains no thread. */

#include "config.h"

#pragma GCC visibility push(default)
#include <pim/launch.h>
#pragma GCC visibility pop

#include "libisa/writer.h"
#include "sim/launch/job.h"
#include "sim/launch/processor.h"
#include "sim/launch/watch.h"
#include "sim/runtime/debugger.h"
#include "sim/runtime/session.h"
#include "sim/runtime/timing.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <xmmintrin.h>

#define LIMIT_VARIABLE "PIM_LAUNCH_LIMIT"

struct job_lane pimsim_job_lanes[MAX_DEVICE_LANES];
static struct job *jobs[MAX_DEVICE_LANES]; /* by the number of their first lane */
static pim_job newest_job;

static atomic_bool has_own_limit;
static _Atomic uint64_t own_limit;

static struct pim_machine default_machine;

static void read_default_machine(void)
{
    pim_machine_default(&default_machine);
}

const struct pim_machine *pimsim_lane_machine(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pimsim_start();
    if (pimsim_channel)
        return &pimsim_channel->machine;
    pthread_once(&once, read_default_machine);
    return &default_machine;
}

uint32_t pim_lane_count(void)
{
    return pimsim_lane_machine()->lane.count;
}

/* Jobs are the parent's, as its threads are. */
static void start_child(void)
{
    pimsim_timing.is_locked = false;
    pimsim_unschedule_all();
    for (size_t i = 0; i < MAX_DEVICE_LANES; i++) {
        pimsim_job_lanes[i].view.job = NULL;
        if (jobs[i])
            jobs[i]->view.number = 0;
    }
}

__attribute__((constructor(102))) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, start_child);
}

static bool read_limit(const char *text, uint64_t *limit, struct pim_error *error)
{
    uint64_t number = 0;
    for (const char *digit = text; *digit; digit++)
        if (*digit < '0' || *digit > '9' || __builtin_mul_overflow(number, 10U, &number) ||
            __builtin_add_overflow(number, (unsigned)(*digit - '0'), &number))
            return pim_fail(error, 0, LIMIT_VARIABLE " is '%s', not a number of instructions",
                            text);
    *limit = number;
    return true;
}

/* Under pim-sim the environment has no say, so that it cannot change a report. */
static bool choose_limit(uint64_t *limit, const char **advice, struct pim_error *error)
{
    if (has_own_limit) {
        *limit = own_limit;
        *advice = "pim_set_launch_limit";
        return true;
    }
    *limit = pimsim_lane_machine()->lane.limit;
    *advice = pimsim_channel ? "--set=lane.limit=N" : LIMIT_VARIABLE "=N";
    const char *text = pimsim_channel ? NULL : getenv(LIMIT_VARIABLE);
    return !text || !*text || read_limit(text, limit, error);
}

uint64_t pim_set_launch_limit(uint64_t instructions)
{
    uint64_t former;
    const char *advice;
    choose_limit(&former, &advice, NULL);
    own_limit = instructions;
    has_own_limit = true;
    return former;
}

static uint64_t lane_number(struct pim_lane_set set, uint32_t rank)
{
    return set.list ? set.list[rank] : (uint64_t)set.first + rank;
}

static bool are_free(struct pim_lane_set set, struct pim_error *error)
{
    const uint32_t count = pim_lane_count();
    bool is_chosen[MAX_DEVICE_LANES] = {false};
    if (set.count == 0)
        return pim_fail(error, 0, "a job needs at least one lane");
    for (uint32_t rank = 0; rank < set.count; rank++) {
        const uint64_t number = lane_number(set, rank);
        if (number >= count)
            return pim_fail(error, 0, "there is no lane %" PRIu64 "; the last is %u", number,
                            count - 1);
        if (is_chosen[number])
            return pim_fail(error, 0, "lane %" PRIu64 " is listed twice", number);
        is_chosen[number] = true;
        const struct job_view *owner = pimsim_job_lanes[number].view.job;
        if (owner)
            return pim_fail(error, 0,
                            "lane %" PRIu64 " is busy with job %" PRIu64 ", kernel '%s', until "
                            "pim_wait collects it",
                            number, owner->number, owner->name);
    }
    return true;
}

static void release(struct job *job)
{
    for (uint32_t rank = 0; rank < job->view.lane_count; rank++)
        job->view.lanes[rank]->job = NULL;
    job->view.number = 0;
}

/* Without an observer, new lanes join the others' turns. */
static void set_clocks(struct job *job)
{
    if (pimsim_lane_observer) {
        pimsim_lane_observer->launched(&job->view);
        return;
    }
    for (uint32_t rank = 0; rank < job->view.lane_count; rank++)
        job->view.lanes[rank]->clock_ps =
            pimsim_earliest_lane_ps == UINT64_MAX ? 0 : pimsim_earliest_lane_ps;
}

static struct job *new_job(const struct pim_kernel *kernel, struct program *program,
                           struct pim_lane_set set, size_t argument_count)
{
    struct job **home = &jobs[lane_number(set, 0)];
    if (!*home)
        *home = pimsim_allocate(sizeof **home);
    struct job *job = *home;
    *job = (struct job){.view = {.number = ++newest_job,
                                 .kernel = kernel,
                                 .name = kernel->name,
                                 .argument_count = (uint32_t)argument_count,
                                 .lane_count = set.count},
                        .program = program,
                        .mxcsr = _mm_getcsr() | _MM_MASK_MASK,
                        .running = set.count};
    for (uint32_t rank = 0; rank < set.count; rank++) {
        const uint32_t number = (uint32_t)lane_number(set, rank);
        struct lane_view *view = job->view.lanes[rank] = &pimsim_job_lanes[number].view;
        *view = (struct lane_view){number, rank, view->clock_ps, &job->view};
    }
    return job;
}

static pim_job launch(const struct pim_kernel *kernel, struct pim_lane_set set,
                      const union pim_argument *arguments, size_t count, struct pim_error *error)
{
    uint64_t limit;
    const char *advice;
    struct program *program = pimsim_load_program(kernel, error);
    if (!program || !pimsim_takes_arguments(program, kernel, arguments, count, error) ||
        !are_free(set, error) || !choose_limit(&limit, &advice, error))
        return 0;

    struct job *job = new_job(kernel, program, set, count);
    job->words_left = job->limit = limit ? limit : UINT64_MAX;
    job->limit_advice = advice;
    set_clocks(job);
    for (uint32_t rank = 0; rank < set.count; rank++) {
        struct job_lane *lane = (struct job_lane *)job->view.lanes[rank];
        lane->processor = pimsim_start_processor(lane->processor, program, &lane->view, arguments);
        lane->has_halted = false;
        pimsim_start_watching(lane);
        pimsim_schedule_lane(lane);
    }
    pimsim_tell_debugger(STOP_LAUNCH, NULL);
    return job->view.number;
}

static bool enter(struct pim_error *error)
{
    pimsim_lane_machine();
    return timing_lock() ||
           pim_fail(error, 0, "a signal handler cannot launch or wait for a kernel");
}

pim_job pim_launch(const struct pim_kernel *kernel, struct pim_lane_set lanes,
                   const union pim_argument *arguments, size_t count, struct pim_error *error)
{
    struct pim_error unwanted;
    if (!enter(error))
        return 0;
    const pim_job job = launch(kernel, lanes, arguments, count, error ? error : &unwanted);
    timing_unlock();
    return job;
}

static struct job *find_job(pim_job number)
{
    for (size_t i = 0; number && i < MAX_DEVICE_LANES; i++)
        if (jobs[i] && jobs[i]->view.number == number)
            return jobs[i];
    return NULL;
}

/* Signals and other threads get their turn. */
static void pause_lanes(void)
{
    timing_unlock();
    if (!__libc_single_threaded)
        SYSCALL(sched_yield, 0);
    timing_lock();
}

static bool collect(pim_job number, struct pim_error *error)
{
    struct job *job = find_job(number);
    if (number == 0 || number > newest_job)
        return pim_fail(error, 0, "there is no job %" PRIu64, number);
    if (!job)
        return pim_fail(error, 0,
                        "job %" PRIu64 " has been waited for already, or is the parent process's",
                        number);
    if (job->is_awaited)
        return pim_fail(error, 0, "job %" PRIu64 " is being waited for already", number);

    const struct lane_observer *observer = pimsim_lane_observer;
    job->is_awaited = true;
    if (observer)
        observer->awaited();
    for (pimsim_run_slice(job, UINT64_MAX); job->running; pimsim_run_slice(job, UINT64_MAX))
        pause_lanes();
    if (observer)
        observer->collected(&job->view);
    release(job);
    if (job->has_failed && error)
        *error = job->failure;
    return !job->has_failed;
}

bool pim_wait(pim_job job, struct pim_error *error)
{
    if (!enter(error))
        return false;
    const bool has_succeeded = collect(job, error);
    timing_unlock();
    return has_succeeded;
}

static bool has_ended(struct job *job)
{
    const struct lane_observer *observer = pimsim_lane_observer;
    if (!observer || !observer->polled) {
        pimsim_run_slice(job, UINT64_MAX);
        return !job->running;
    }
    const uint64_t now_ps = observer->polled(&job->view);
    pimsim_run_lanes(now_ps);
    for (uint32_t rank = 0; rank < job->view.lane_count; rank++)
        if (job->view.lanes[rank]->clock_ps > now_ps)
            return false;
    return !job->running;
}

bool pim_poll(pim_job job)
{
    if (!enter(NULL))
        return true;
    struct job *found = find_job(job);
    const bool is_over = !found || has_ended(found);
    timing_unlock();
    if (!is_over && !__libc_single_threaded)
        SYSCALL(sched_yield, 0);
    return is_over;
}

bool pim_run(const struct pim_kernel *kernel, struct pim_lane_set lanes,
             const union pim_argument *arguments, size_t count, struct pim_error *error)
{
    const pim_job job = pim_launch(kernel, lanes, arguments, count, error);
    return job && pim_wait(job, error);
}
