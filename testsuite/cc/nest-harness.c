/* Runs each generated nest beside its traced twin, on many sizes and overlaps.

   The twin shows which part of each buffer the nest touches. The nest itself then
   gets a copy of just that part, with one end against a page that it may not touch. */

#include "testsuite/cc/nests.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TRIALS = 10, PAGE = 4096, ROOM = 1 << 20, MOST_ITERATIONS = 40000 };

struct buffer {
    char *traced, *guarded;
    char *low, *high; /* of TRACED: what the twin has touched */
};

static struct buffer buffers[ARRAYS];
static char *original;
static size_t element_bytes;
static uint64_t state;
static char trial_name[128];

static long below(long limit)
{
    return next_random(&state, (uint32_t)limit);
}

void *touch(void *element)
{
    char *at = element;
    struct buffer *buffer = &buffers[(at - buffers[0].traced) / ROOM];
    buffer->low = at < buffer->low ? at : buffer->low;
    buffer->high = at + element_bytes > buffer->high ? at + element_bytes : buffer->high;
    return element;
}

static char *between_guards(size_t bytes)
{
    char *pages = mmap(NULL, bytes + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + PAGE, bytes, PROT_READ | PROT_WRITE) != 0)
        abort();
    return pages + PAGE;
}

static void fill(enum type type)
{
    for (size_t at = 0; at < ROOM + ARRAYS * PAGE; at += element_bytes) {
        const uint64_t whole = (uint64_t)below(20);
        const double wide = (double)(whole + 1) / 1.7;
        const float narrow = (float)wide;
        const void *value = type == FLOAT    ? (const void *)&narrow
                            : type == DOUBLE ? (const void *)&wide
                                             : &whole;
        memcpy(original + at, value, element_bytes);
    }
}

static struct sizes choose_sizes(void)
{
    static const long lengths[] = {1, 2, 3, 4, 5, 7, 8, 9, 13, 31, 34, 64, 66, 67, 129, 200, 300};
    struct sizes sizes;
    long longest;
    do {
        longest = 0;
        for (int i = 0; i < MAX_DEPTH; i++) {
            sizes.lengths[i] = lengths[below(sizeof lengths / sizeof *lengths)];
            longest = sizes.lengths[i] > longest ? sizes.lengths[i] : longest;
        }
    } while (sizes.lengths[0] * sizes.lengths[1] * sizes.lengths[2] > MOST_ITERATIONS * 4 ||
             sizes.lengths[0] * sizes.lengths[1] > MOST_ITERATIONS);
    /* Some rows run into the next. */
    sizes.pitch = (below(3) ? longest : sizes.lengths[1 + below(2)]) + below(MARGIN);
    if (below(12) == 0)
        sizes.pitch = below(MARGIN);
    sizes.other_pitch = below(2) ? sizes.pitch : sizes.pitch + below(MARGIN);
    if (below(10) == 0) {
        sizes.pitch = -sizes.pitch;
        sizes.other_pitch = -sizes.other_pitch;
    }
    return sizes;
}

/* A NaN's payload is not promised. */
static bool are_equal(enum type type, const char *a, const char *b, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += element_bytes) {
        float narrow[2] = {0};
        double wide[2] = {0};
        memcpy(type == FLOAT ? (void *)&narrow[0] : &wide[0], a + at, element_bytes);
        memcpy(type == FLOAT ? (void *)&narrow[1] : &wide[1], b + at, element_bytes);
        const bool are_nans = type == FLOAT ? narrow[0] != narrow[0] && narrow[1] != narrow[1]
                                            : wide[0] != wide[0] && wide[1] != wide[1];
        if (memcmp(a + at, b + at, element_bytes) != 0 && !(type >= FLOAT && are_nans))
            return false;
    }
    return true;
}

static const char *original_of(const struct buffer *buffer, const char *at)
{
    return original + (buffer - buffers) * PAGE + (at - buffer->traced);
}

/* Copies what the twin touched, as it was before, and returns how far the copy is from it. */
static ptrdiff_t copy_to_guarded(const struct buffer *buffer)
{
    const ptrdiff_t bytes = buffer->high > buffer->low ? buffer->high - buffer->low : 0;
    char *start = below(2) ? buffer->guarded : buffer->guarded + ROOM - bytes;
    memcpy(start, original_of(buffer, buffer->low), (size_t)bytes);
    return start - buffer->low;
}

static bool run_trial(const struct nest *nest, const struct nest *twin)
{
    const struct sizes sizes = choose_sizes();
    const bool overlaps = nest->may_overlap && below(3) == 0;
    const long origin = sizes.other_pitch < 0 ? ROOM - ROOM / 8 : ROOM / 8;
    void *arrays[ARRAYS];
    long owners[ARRAYS];
    snprintf(trial_name, sizeof trial_name, "nest%u, %ld by %ld by %ld, pitches %ld and %ld%s\n",
             nest->seed, sizes.lengths[0], sizes.lengths[1], sizes.lengths[2], sizes.pitch,
             sizes.other_pitch, overlaps ? ", overlapping" : "");
    for (int i = 0; i < ARRAYS; i++) {
        const long shift = below(3) ? (below(5) - 2) * sizes.pitch + below(5) - 2 : 0;
        owners[i] = overlaps && below(2) ? 0 : i;
        arrays[i] = buffers[owners[i]].traced + origin + shift * (long)element_bytes;
        buffers[i].low = buffers[i].traced + ROOM;
        buffers[i].high = buffers[i].traced;
    }
    twin->run(arrays, &sizes);

    ptrdiff_t distances[ARRAYS];
    for (int i = 0; i < ARRAYS; i++)
        distances[i] = copy_to_guarded(&buffers[i]);
    for (int i = 0; i < ARRAYS; i++)
        arrays[i] = (char *)arrays[i] + distances[owners[i]];
    nest->run(arrays, &sizes);

    bool is_right = true;
    for (struct buffer *buffer = buffers; buffer < buffers + ARRAYS; buffer++) {
        if (buffer->high <= buffer->low)
            continue;
        const size_t bytes = (size_t)(buffer->high - buffer->low);
        is_right &=
            are_equal(nest->type, buffer->low, buffer->low + distances[buffer - buffers], bytes);
        memcpy(buffer->low, original_of(buffer, buffer->low), bytes);
    }
    return is_right;
}

static void report_fault(int number)
{
    static const char heading[] = "a fault in ";
    if (write(STDOUT_FILENO, heading, sizeof heading - 1) < 0 ||
        write(STDOUT_FILENO, trial_name, strlen(trial_name)) < 0)
        number = 0;
    _exit(1 + number);
}

static bool run_all_of(enum type type)
{
    bool is_right = true;
    element_bytes = type == UINT64 || type == DOUBLE ? 8 : 4;
    state = type;
    fill(type);
    for (int i = 0; i < ARRAYS; i++)
        memcpy(buffers[i].traced, original_of(&buffers[i], buffers[i].traced), ROOM);
    for (size_t i = 0; nests[i].run; i++) {
        state = nests[i].seed;
        for (int trial = 0; trial < TRIALS && nests[i].type == type; trial++)
            if (!run_trial(&nests[i], &traced_nests[i])) {
                printf("a wrong result in %s", trial_name);
                is_right = false;
                break;
            }
    }
    return is_right;
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    signal(SIGSEGV, report_fault);
    original = between_guards(ROOM + ARRAYS * PAGE);
    char *traced = between_guards((size_t)ARRAYS * ROOM);
    for (int i = 0; i < ARRAYS; i++)
        buffers[i] = (struct buffer){traced + (size_t)i * ROOM, between_guards(ROOM)};
    bool is_right = true;
    for (enum type type = UINT32; type < TYPES; type++)
        is_right &= type == INT64 || run_all_of(type);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
