/* Fills the store, and then reads the points out of it. A job does only the first,
   for one point, and --collect only the second. */

#include "config.h"

#include "driver/sweep/sweep.h"

#include "driver/output.h"
#include "driver/sweep/batch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct collector {
    const struct grid *grid;
    struct cli *cli;
    struct map heard;   /* what the tools have said so far */
    struct map reports; /* of the baselines, by key, so that points share them */
};

static bool plan_points(const struct grid *grid, struct batch *batch, point_list *points)
{
    struct request *request = grid->request;
    if (request->only_job > grid->point_count)
        return diag_error(&request->cli.diag, "there is no job %" PRIu64 ": the last is %zu",
                          request->only_job, grid->point_count);
    const size_t end = request->only_job ? request->only_job : grid->point_count;
    for (size_t number = request->only_job ? end - 1 : 0; number < end; number++) {
        const struct setup setup = grid_setup(grid, number);
        struct point point = {number};
        /* A baseline is the slowest run, so one process starts it early. But of jobs that
           share it, all but one would wait for it. */
        if (request->only_job)
            batch_add(batch, &setup, true);
        if (!(point.baseline_key = batch_add(batch, &setup, false)) ||
            !(point.offloaded_key = batch_add(batch, &setup, true)))
            return false;
        VECTOR_PUSH(&request->cli.arena, points, point);
    }
    return true;
}

static void pass_on(struct collector *collector, const char *said)
{
    void **heard = map_slot(&collector->heard, said, strlen(said));
    if (!*heard)
        text_puts(&collector->cli->diag.text, said);
    *heard = collector;
}

/* The first error is the cause of the rest. */
static const char *first_error(struct arena *arena, const char *said)
{
    const char *error = strstr(said, "error: ");
    error = error ? error + strlen("error: ") : said;
    return arena_strndup(arena, error, strcspn(error, "\n"));
}

static void share_baseline(struct collector *collector, const char *key, struct run *baseline)
{
    void **first = map_slot(&collector->reports, key, strlen(key));
    if (*first) {
        json_decref(baseline->report);
        baseline->report = json_incref(*first);
    }
    *first = baseline->report;
}

static void compare_point(struct collector *collector, struct arena *scratch, struct point *point,
                          struct record *host, const struct record *pim)
{
    share_baseline(collector, point->baseline_key, &host->run);
    const struct comparison comparison = {host->run, pim->run, collector->grid->request->region};
    struct diagnostics warnings = {compare_tool.name, {.arena = scratch}};
    comparison_warn(&comparison, &warnings);
    pass_on(collector, text_string(&warnings.text));
    point->comparison = output_comparison_json(collector->grid->request, &comparison);
    point->message = comparison_difference(&collector->cli->arena, &comparison);
    point->status = point->message ? POINT_DIFFERENT : POINT_IDENTICAL;
}

static void collect_point(struct collector *collector, struct point *point)
{
    const char *store = collector->grid->request->store;
    struct arena scratch = {0};
    struct record host, pim;
    const bool has_pim = store_load(&scratch, store, point->offloaded_key, &pim),
               has_host = store_load(&scratch, store, point->baseline_key, &host);
    const struct record *failed = has_pim && !pim.run.report     ? &pim
                                  : has_host && !host.run.report ? &host
                                                                 : NULL;
    pass_on(collector, pim.said);
    if (failed != &pim)
        pass_on(collector, host.said);
    if (failed) {
        point->status = POINT_FAILED;
        point->message = first_error(&collector->cli->arena, failed->said);
    } else if (has_pim && has_host) {
        compare_point(collector, &scratch, point, &host, &pim);
    } else {
        point->status = POINT_MISSING;
        point->message = "the store has no result for these sources, options and tools";
    }
    json_decref(host.run.report);
    json_decref(pim.run.report);
    arena_free(&scratch);
}

/* As Slurm's --array takes them: "2,5-7". */
static const char *list_missing(struct arena *arena, const point_list *points)
{
    struct text list = {.arena = arena};
    for (size_t first = 0, end = 0; first < points->count; first = end + 1) {
        for (end = first; end < points->count && points->items[end].status == POINT_MISSING;)
            end++;
        if (end > first)
            text_printf(&list, "%s%zu", list.length ? "," : "", points->items[first].number + 1);
        if (end > first + 1)
            text_printf(&list, "-%zu", points->items[end - 1].number + 1);
    }
    return text_string(&list);
}

static int conclude(const struct grid *grid, const point_list *points)
{
    struct cli *cli = &grid->request->cli;
    bool differs = false;
    VECTOR_EACH(point, points) {
        if (point->status == POINT_FAILED)
            diag_error(&cli->diag, "%s failed: %s", grid_describe(grid, point->number),
                       point->message);
        else if (point->status == POINT_DIFFERENT)
            diag_report(&cli->diag, SEVERITY_WARNING, (struct place){0}, "%s is NOT identical: %s",
                        grid_describe(grid, point->number), point->message);
        differs |= point->status == POINT_DIFFERENT;
    }
    const char *missing = list_missing(&cli->arena, points);
    if (*missing)
        diag_error(&cli->diag,
                   "'%s' has no result, for these sources, options and tools, of job%s %s",
                   grid->request->store, strpbrk(missing, ",-") ? "s" : "", missing);
    return cli->diag.errors ? STATUS_TROUBLE : differs ? STATUS_DIFFERENT : EXIT_SUCCESS;
}

static int collect(const struct grid *grid, point_list *points)
{
    struct cli *cli = &grid->request->cli;
    struct collector collector = {grid, cli, {.arena = &cli->arena}, {.arena = &cli->arena}};
    VECTOR_EACH(point, points)
        collect_point(&collector, point);
    cli_flush(cli);
    if (!grid->request->only_job)
        write_results(grid, points);
    VECTOR_EACH(point, points)
        json_decref(point->comparison);
    return conclude(grid, points);
}

int sweep(struct request *request)
{
    struct grid grid;
    struct inputs inputs;
    point_list points = {0};
    /* A job was checked when it was printed. */
    if (!grid_read(request, &grid) || (!request->only_job && !grid_check(&grid)))
        return STATUS_TROUBLE;
    if (request->prints_jobs)
        return print_jobs(&grid) ? EXIT_SUCCESS : STATUS_TROUBLE;
    if (!inputs_start(&inputs, request))
        return STATUS_TROUBLE;
    struct batch batch = batch_start(&inputs);
    if (!plan_points(&grid, &batch, &points) ||
        (!request->collects && !batch_run(&batch, compare_tool.name)))
        return STATUS_TROUBLE;
    return collect(&grid, &points);
}
