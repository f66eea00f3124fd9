/* Finds the hot loops, and lists them. A loop is the code from the target of a backward
   jump to that jump. Each site belongs to the smallest loop round it, or else to the rest of
   its function, so the loops' figures add up to the run's. */

#include "config.h"

#include "libobj/site.h"
#include "sim/code.h"
#include "sim/report.h"
#include "sim/source-lines.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LOOPS = 5, LEAST_PERCENT = 1, MOST_LINES = 96 };

struct candidate {
    struct loop_figures figures;
    struct code_span function;
    uint64_t start, end;
    VECTOR(const struct site_figures *) sites; /* by address */
};

typedef VECTOR(struct candidate *) candidate_list;

static uint64_t weight(const struct cost *cost, bool is_timed)
{
    return is_timed ? cost->time_ps : cost->pim_instructions + cost->host_instructions;
}

static struct candidate *new_candidate(struct arena *arena, const struct code_span *function,
                                       uint64_t start, uint64_t end)
{
    struct candidate *candidate = ARENA_NEW(arena, struct candidate, 1);
    *candidate = (struct candidate){.function = *function, .start = start, .end = end};
    return candidate;
}

/* The function itself comes first. Jumps back to one place make one loop. */
static candidate_list loops_of(struct arena *arena, const struct code_span *function)
{
    candidate_list loops = {0};
    struct map heads = {.arena = arena};
    VECTOR_PUSH(arena, &loops, new_candidate(arena, function, function->start, function->end));
    for (uint64_t at = function->start; at < function->end;) {
        const struct code_item item = code_at(function, at);
        at = item.end;
        if (!item.is_jump || item.target > item.address || item.target < function->start)
            continue;
        void **head = map_slot(&heads, &item.target, sizeof item.target);
        if (!*head) {
            *head = new_candidate(arena, function, item.target, item.end);
            VECTOR_PUSH(arena, &loops, *head);
        }
        struct candidate *loop = *head;
        loop->end = item.end;
        loop->figures.is_loop = true;
    }
    return loops;
}

static struct candidate *smallest_around(const candidate_list *loops, uint64_t address)
{
    struct candidate *smallest = NULL;
    VECTOR_EACH(each, loops) {
        struct candidate *loop = *each;
        if (address >= loop->start && address < loop->end &&
            (!smallest || loop->end - loop->start <= smallest->end - smallest->start))
            smallest = loop;
    }
    return smallest;
}

static candidate_list share_out_sites(struct run *run, const struct report *report)
{
    candidate_list used = {0}, loops = {0};
    struct code_span function = {0};
    VECTOR_EACH(site, &report->sites) {
        struct object *object = site_object(run, site->entry);
        const struct device_code *code = site_code(run, site->entry);
        const struct code_span around = code ? code_around_word(object, code, site->address)
                                             : code_around(object, site->address);
        if (!around.section)
            continue;
        if (around.section != function.section || around.start != function.start) {
            function = around;
            loops = loops_of(run->arena, &function);
        }
        struct candidate *loop = smallest_around(&loops, site->address);
        if (!loop)
            continue;
        if (!loop->sites.count) {
            loop->figures.function = site_function(run, site->entry);
            VECTOR_PUSH(run->arena, &used, loop);
        }
        VECTOR_PUSH(run->arena, &loop->sites, site);
        add_cost(&loop->figures.cost, &site->cost);
    }
    return used;
}

struct line {
    struct code_item item;
    const struct site_figures *site; /* or NULL */
    bool is_shown;
};

typedef VECTOR(struct line) line_list;

/* Host code without probes has no counts, but a loop makes little sense without it. */
static line_list read_lines(struct arena *arena, const struct candidate *loop)
{
    line_list lines = {0};
    const struct site_figures *site = NULL;
    size_t next = 0;
    uint64_t left = 0;
    bool has_probes = false;
    for (uint64_t at = loop->figures.is_loop ? loop->start : loop->sites.items[0]->address;
         at < loop->end && (loop->figures.is_loop || left || next < loop->sites.count);) {
        const struct code_item item = code_at(&loop->function, at);
        at = item.end;
        for (; next < loop->sites.count && loop->sites.items[next]->address <= item.address;
             next++) {
            site = loop->sites.items[next];
            left = site_instructions(site);
            has_probes |= site->is_host;
        }
        has_probes |= item.kind == CODE_PROBE;
        if (item.kind == CODE_PROBE || (item.kind == CODE_LANDING && !left))
            continue;
        VECTOR_PUSH(arena, &lines,
                    (struct line){item, left ? site : NULL,
                                  left || (item.kind == CODE_HOST && !has_probes)});
        left -= left > 0;
    }
    return lines;
}

static int heaviest_first(const void *left, const void *right, void *is_timed)
{
    const struct line *a = *(struct line *const *)left, *b = *(struct line *const *)right;
    const uint64_t first = a->site ? weight(&a->site->cost, *(bool *)is_timed) + 1 : 0;
    const uint64_t second = b->site ? weight(&b->site->cost, *(bool *)is_timed) + 1 : 0;
    return first != second ? (first < second) - (first > second) : (a > b) - (a < b);
}

static void hide_the_lightest(struct arena *arena, line_list *lines, bool is_timed)
{
    VECTOR(struct line *) shown = {0};
    VECTOR_EACH(line, lines)
        if (line->is_shown)
            VECTOR_PUSH(arena, &shown, line);
    if (shown.count > MOST_LINES)
        qsort_r(shown.items, shown.count, sizeof *shown.items, heaviest_first, &is_timed);
    for (size_t i = MOST_LINES; i < shown.count; i++)
        shown.items[i]->is_shown = false;
}

static struct listed_line describe(struct run *run, const struct code_span *function,
                                   const struct line *line)
{
    const struct site_description found =
        function->device ? describe_word(run->arena, function->device, line->item.address)
                         : site_describe(function->object, &run->target, line->item.address);
    return (struct listed_line){.address = line->item.address,
                                .is_host = line->item.kind != CODE_PIM,
                                .text = found.text ? found.text
                                                   : code_text(run->arena, function, line->item),
                                .site = line->site,
                                .place = {found.file, found.line}};
}

/* A loop that pim-opt wrote has only the line of the loop's head, so it gets the body too. */
static void add_source(struct map *sources, struct loop_figures *loop)
{
    VECTOR(struct listed_line *) arrivals = {0};
    struct place last = {""};
    VECTOR_EACH(line, &loop->lines)
        if (line->place.file &&
            (line->place.line != last.line || strcmp(line->place.file, last.file) != 0)) {
            VECTOR_PUSH(sources->arena, &arrivals, line);
            last = line->place;
        }
    VECTOR_EACH(line, &arrivals)
        (*line)->source =
            source_lines(sources, (*line)->place, loop->is_loop && arrivals.count == 1);
}

static void list(struct run *run, struct map *sources, struct candidate *loop)
{
    line_list lines = read_lines(run->arena, loop);
    hide_the_lightest(run->arena, &lines, !run->is_functional);
    uint64_t omitted = 0;
    VECTOR_EACH(line, &lines) {
        omitted += !line->is_shown;
        if (omitted && (line->is_shown || line == &lines.items[lines.count - 1])) {
            VECTOR_PUSH(run->arena, &loop->figures.lines, (struct listed_line){.omitted = omitted});
            omitted = 0;
        }
        if (line->is_shown)
            VECTOR_PUSH(run->arena, &loop->figures.lines, describe(run, &loop->function, line));
    }
    add_source(sources, &loop->figures);
}

loop_list hot_loops(struct run *run, const struct report *report)
{
    const candidate_list candidates = share_out_sites(run, report);
    const uint64_t least = weight(&report->total, report->is_timed) / 100 * LEAST_PERCENT;
    struct map sources = {.arena = run->arena};
    loop_list loops = {0};
    while (loops.count < MOST_LOOPS) {
        struct candidate *hottest = NULL;
        uint64_t most = least;
        VECTOR_EACH(each, &candidates) {
            const uint64_t own = weight(&(*each)->figures.cost, report->is_timed);
            if ((*each)->sites.count && own > most) {
                hottest = *each;
                most = own;
            }
        }
        if (!hottest)
            break;
        list(run, &sources, hottest);
        VECTOR_PUSH(run->arena, &loops, hottest->figures);
        hottest->sites.count = 0;
    }
    return loops;
}
