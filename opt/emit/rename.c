/* Registers for a kernel. Time is a circle, with two points for each issue: it reads at the first
   and writes at the second. Each copy of a value takes an arc, and arcs that meet need different
   registers. Moving a value instead would wait for its load, which is what a kernel avoids.

   The allocator takes values one by one and would not close the circle, so the search is here. */

#include "opt/emit/kernel.h"

#include <stdlib.h>

enum { TRIES_PER_ARC = 32 };

struct arc {
    size_t slot;        /* among the kernel's indices */
    size_t start, end;  /* END is past the last point, and past the circle's end if it wraps */
    unsigned low, high; /* the halves of the group that it takes, from LOW to HIGH */
    bool wraps;
};

struct circle {
    const struct kernel *kernel;
    size_t points, count;
    struct arc *arcs;
    uint32_t (*busy)[2]; /* by point and half: a bit for each register */
    size_t tries;
};

static size_t slot_of(const struct kernel *kernel, const struct pattern_value *value,
                      uint32_t chunk)
{
    return chunk % kernel->copies * kernel->pattern->values.count + value->number;
}

static size_t wrapped(const struct circle *circle, size_t point)
{
    return point < circle->points ? point : point - circle->points;
}

/* Points count from the start of the trip before, in which the first values were made. */
static struct circle draw_arcs(struct arena *arena, const struct kernel *kernel)
{
    const size_t slots = kernel->copies * kernel->pattern->values.count;
    struct circle circle = {kernel, 2 * kernel->count, 0, ARENA_NEW(arena, struct arc, slots)};
    for (size_t i = 0; i < kernel->count; i++) {
        const struct issue *issue = &kernel->issues[i];
        const struct pattern_value *value = issue->step->writes;
        const size_t point = 2 * i + (issue->chunk < kernel->copies ? circle.points : 0);
        for (size_t j = 0; j < issue->step->read_count; j++) {
            struct arc *arc = &circle.arcs[slot_of(kernel, issue->step->reads[j], issue->chunk)];
            arc->end = point + 1 > arc->end ? point + 1 : arc->end;
        }
        if (value && value->maker) {
            struct arc *arc = &circle.arcs[slot_of(kernel, value, issue->chunk)];
            const bool is_half = kernel_halves(kernel, value);
            *arc = (struct arc){slot_of(kernel, value, issue->chunk), point + 1,
                                arc->end > point + 2 ? arc->end : point + 2,
                                is_half ? issue->chunk % 2 : 0, is_half ? issue->chunk % 2 : 1};
        }
    }
    for (size_t i = 0; i < slots; i++) {
        struct arc arc = circle.arcs[i];
        if (!arc.start)
            continue;
        arc.end -= arc.start - wrapped(&circle, arc.start);
        arc.start = wrapped(&circle, arc.start);
        arc.wraps = arc.end > circle.points;
        circle.arcs[circle.count++] = arc;
    }
    return circle;
}

bool kernel_fits(struct arena *arena, const struct kernel *kernel)
{
    const struct circle circle = draw_arcs(arena, kernel);
    uint32_t(*live)[2] = arena_alloc(arena, circle.points, sizeof *live);
    for (const struct arc *arc = circle.arcs; arc < circle.arcs + circle.count; arc++)
        for (unsigned half = arc->low; half <= arc->high; half++)
            for (size_t point = arc->start; point < arc->end; point++)
                if (++live[wrapped(&circle, point)][half] > kernel->registers)
                    return false;
    return true;
}

static uint32_t busy_at(const struct circle *circle, const struct arc *arc, size_t point)
{
    const uint32_t *busy = circle->busy[wrapped(circle, point)];
    return busy[arc->low] | busy[arc->high];
}

static void toggle(const struct circle *circle, const struct arc *arc, unsigned index)
{
    for (unsigned half = arc->low; half <= arc->high; half++)
        for (size_t point = arc->start; point < arc->end; point++)
            circle->busy[wrapped(circle, point)][half] ^= UINT32_C(1) << index;
}

/* The one that is wanted again soonest, which leaves the longer gaps for longer arcs. A half
   value goes beside another if it can, which leaves whole registers for whole values. */
static unsigned tightest(const struct circle *circle, const struct arc *arc, uint32_t choices)
{
    const uint32_t shared = choices & circle->busy[arc->start][!arc->low];
    choices = shared ? shared : choices;
    for (size_t point = arc->end; point < circle->points; point++)
        if (choices & busy_at(circle, arc, point))
            return (unsigned)__builtin_ctz(choices & busy_at(circle, arc, point));
    return (unsigned)__builtin_ctz(choices);
}

static bool place_from(struct circle *circle, size_t first)
{
    if (first == circle->count)
        return true;
    const struct arc *arc = &circle->arcs[first];
    uint32_t choices = (uint32_t)((UINT64_C(1) << circle->kernel->registers) - 1);
    for (size_t point = arc->start; point < arc->end; point++)
        choices &= ~busy_at(circle, arc, point);
    while (choices && circle->tries) {
        const unsigned index = tightest(circle, arc, choices);
        circle->tries--;
        circle->kernel->indices[arc->slot] = (uint8_t)index;
        toggle(circle, arc, index);
        if (place_from(circle, first + 1))
            return true;
        toggle(circle, arc, index);
        choices &= ~(UINT32_C(1) << index);
    }
    return false;
}

static int wrapping_first(const void *left, const void *right)
{
    const struct arc *a = left, *b = right;
    if (a->wraps != b->wraps)
        return a->wraps ? -1 : 1;
    return a->start < b->start ? -1 : 1;
}

bool kernel_rename(struct arena *arena, struct kernel *kernel)
{
    struct circle circle = draw_arcs(arena, kernel);
    kernel->indices = ARENA_NEW(arena, uint8_t, kernel->copies * kernel->pattern->values.count);
    circle.busy = arena_alloc(arena, circle.points, sizeof *circle.busy);
    circle.tries = TRIES_PER_ARC * circle.count;
    qsort(circle.arcs, circle.count, sizeof *circle.arcs, wrapping_first);
    return place_from(&circle, 0);
}
