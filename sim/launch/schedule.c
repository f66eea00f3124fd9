/* SPDX-License-Identifier: MIT */
/* Whose turn it is. Running lanes form a heap by their clocks, and every word moves a clock on,
   so a lane that spins on memory cannot keep out the one that it waits for. */

#include "config.h"

#include "sim/launch/fault.h"
#include "sim/launch/job.h"
#include "sim/launch/processor.h"
#include "sim/launch/watch.h"
#include "sim/runtime/debugger.h"

#include <inttypes.h>
#include <xmmintrin.h>

enum {
    SLICE_WORDS = 1 << 15,
    TURN_WORDS = 1 << 10 /* without an observer, a clock counts words */
};

const struct lane_observer *pimsim_lane_observer;
uint64_t pimsim_earliest_lane_ps = UINT64_MAX;

/* The lane's number is in the key's low bits, which makes the order total. */
enum { NUMBER_BITS = 8 };
_Static_assert(MAX_DEVICE_LANES <= 1 << NUMBER_BITS, "a key holds a lane's number");

static uint64_t heap[MAX_DEVICE_LANES + 1]; /* UINT64_MAX follows the last */
static struct job_lane *numbered[MAX_DEVICE_LANES];
static size_t heap_count;

static uint64_t key_of(const struct job_lane *lane)
{
    return lane->view.clock_ps << NUMBER_BITS | lane->view.number;
}

static struct job_lane *lane_at(size_t place)
{
    return numbered[heap[place] % (1 << NUMBER_BITS)];
}

static void note_earliest(void)
{
    pimsim_earliest_lane_ps = heap_count ? heap[0] >> NUMBER_BITS : UINT64_MAX;
}

static void replace_earliest(uint64_t key)
{
    size_t place = 0;
    for (size_t child = 1; child < heap_count; place = child, child = 2 * place + 1) {
        child += heap[child + 1] < heap[child];
        if (key <= heap[child])
            break;
        heap[place] = heap[child];
    }
    heap[place] = key;
    note_earliest();
}

static void remove_earliest(void)
{
    const uint64_t last = heap[--heap_count];
    heap[heap_count] = UINT64_MAX;
    replace_earliest(last);
}

void pimsim_schedule_lane(struct job_lane *lane)
{
    const uint64_t key = key_of(lane);
    size_t place = heap_count++;
    for (; place > 0 && key < heap[(place - 1) / 2]; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = key;
    heap[heap_count] = UINT64_MAX;
    numbered[lane->view.number] = lane;
    note_earliest();
}

void pimsim_unschedule_all(void)
{
    heap_count = 0;
    note_earliest();
}

static void stop_job(struct job *job)
{
    const size_t count = heap_count;
    struct job_lane *others[MAX_DEVICE_LANES];
    for (size_t i = 0; i < count; i++)
        others[i] = lane_at(i);
    pimsim_unschedule_all();
    for (size_t i = 0; i < count; i++)
        if (job_of(others[i]) != job)
            pimsim_schedule_lane(others[i]);
    job->running = 0;
}

/* The clock at which the earliest lane must give way. */
static uint64_t end_of_turn(uint64_t until_ps)
{
    if (heap_count < 2)
        return until_ps;
    const uint64_t next_ps = (heap[1] < heap[2] ? heap[1] : heap[2]) >> NUMBER_BITS;
    const uint64_t slack_ps = pimsim_lane_observer ? pimsim_lane_observer->slack_ps : TURN_WORDS;
    return next_ps < until_ps && slack_ps < until_ps - next_ps ? next_ps + slack_ps : until_ps;
}

static inline void run_word(struct job_lane *lane)
{
    struct job *job = job_of(lane);
    struct word_step step;
    pimsim_stepping = lane;
    pimsim_fetch(lane->processor);
    if (job->words_left-- == 0)
        pimsim_fail_lane("still running at the limit of %" PRIu64
                         " instructions; raise it with %s (0 for none)",
                         job->limit, job->limit_advice);
    if (__builtin_expect(pimsim_debugger.watches_words, false))
        pimsim_step_watched(lane, &step);
    else
        pimsim_step(lane->processor, &step);
    pimsim_stepping = NULL;
    lane->has_halted = step.halts;
    if (pimsim_lane_observer)
        pimsim_lane_observer->stepped(&lane->view, &step);
    else
        lane->view.clock_ps++;
}

static bool is_done(const struct job_lane *lane)
{
    return lane->has_halted && !lane->view.is_midway;
}

/* Runs the earliest lane for at least one word, or part of one, and at most MOST. Returns how
   many. */
static uint32_t take_turn(struct job_lane *lane, uint64_t end_ps, uint32_t most)
{
    uint32_t words = 0;
    do {
        if (lane->view.is_midway)
            pimsim_lane_observer->resumed(&lane->view);
        else
            run_word(lane);
    } while (++words < most && !is_done(lane) && lane->view.clock_ps < end_ps);

    if (is_done(lane)) {
        job_of(lane)->running--;
        remove_earliest();
    } else {
        replace_earliest(key_of(lane));
    }
    return words;
}

static void take_turns(const struct job *awaited, uint64_t until_ps)
{
    const struct job *latest = NULL;
    for (uint32_t left = SLICE_WORDS;
         left && pimsim_earliest_lane_ps < until_ps && (!awaited || awaited->running);) {
        struct job_lane *lane = lane_at(0);
        if (job_of(lane) != latest) {
            latest = job_of(lane);
            _mm_setcsr(latest->mxcsr);
        }
        left -= take_turn(lane, end_of_turn(until_ps), left);
    }
}

void pimsim_run_slice(const struct job *job, uint64_t until_ps)
{
    const uint32_t host_mxcsr = _mm_getcsr();
    if (sigsetjmp(pimsim_lane_escape, 0) == 0) {
        take_turns(job, until_ps);
    } else {
        struct job_lane *lane = lane_at(0);
        stop_job(job_of(lane));
        if (pimsim_lane_observer)
            pimsim_lane_observer->failed(&lane->view, job_of(lane)->failure.message);
    }
    _mm_setcsr(host_mxcsr);
}

void pimsim_run_lanes(uint64_t until_ps)
{
    while (pimsim_earliest_lane_ps < until_ps)
        pimsim_run_slice(NULL, until_ps);
}
