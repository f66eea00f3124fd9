/* A sweep's points as a table, as CSV, as JSON and as a page. */

#include "config.h"

#include "driver/sweep/sweep.h"

#include "driver/output.h"
#include "page/page.h"
#include "support/quantity.h"

#include <string.h>

enum { FORMAT_VERSION = 1 };

static const char *const status_names[] = {"identical", "different", "failed", "missing"};

/* A column of the CSV, and where it is in a comparison's JSON. */
static const struct column {
    const char *name, *path[4];
} columns[] = {{"speedup", {"speedup"}},
               {"energy_gain", {"energy_gain"}},
               {"host_time_ns", {"baseline", "time_ns"}},
               {"pim_time_ns", {"offloaded", "time_ns"}},
               {"host_energy_nj", {"baseline", "energy_nj"}},
               {"pim_energy_nj", {"offloaded", "energy_nj"}},
               {"pim_instructions", {"offloaded", "pim", "instructions"}},
               {"bandwidth_gb_per_s", {"offloaded", "bandwidth_gb_per_s"}},
               {"vault_balance", {"offloaded", "vault_balance"}},
               {"limited_by", {"offloaded", "limited_by"}},
               {"costliest_function", {"offloaded", "functions", "name"}}};

/* An array stands for its first item. */
static const json_t *cell(const struct point *point, const char *name)
{
    const struct column *column = columns;
    while (strcmp(column->name, name) != 0)
        column++;
    const json_t *value = point->comparison;
    for (const char *const *key = column->path; *key; key++)
        value = json_object_get(json_is_array(value) ? json_array_get(value, 0) : value, *key);
    return value;
}

static double figure(const struct point *point, const char *name)
{
    return json_number_value(cell(point, name));
}

static int width_of(const struct axis *axis)
{
    size_t width = strlen(axis->key);
    VECTOR_EACH(value, &axis->values)
        width = strlen(*value) > width ? strlen(*value) : width;
    return (int)width;
}

static void print_figures(const struct point *point, struct text *text)
{
    const struct quantity host = time_quantity(figure(point, "host_time_ns")),
                          pim = time_quantity(figure(point, "pim_time_ns"));
    const char *limit = json_string_value(cell(point, "limited_by"));
    text_printf(text, "  %8s %-2s  %8s %-2s  %8.2f  %11.2f  %s%s", host.number, host.unit,
                pim.number, pim.unit, figure(point, "speedup"), figure(point, "energy_gain"),
                limit ? limit : "-", point->status == POINT_DIFFERENT ? "  NOT identical" : "");
}

static void print_table(const struct grid *grid, const point_list *points, struct text *text)
{
    const struct point *best = NULL;
    text_puts(text, "  job");
    VECTOR_EACH(axis, &grid->axes)
        text_printf(text, "  %-*s", width_of(axis), axis->key);
    text_puts(text, "    host only     with PIM  speed-up  energy gain  limited by\n");
    VECTOR_EACH(point, points) {
        text_printf(text, "%5zu", point->number + 1);
        VECTOR_EACH(axis, &grid->axes)
            text_printf(text, "  %-*s", width_of(axis), grid_value(axis, point->number));
        if (point->comparison)
            print_figures(point, text);
        else
            text_printf(text, "  %11s", status_names[point->status]);
        text_puts(text, "\n");
        if (point->status == POINT_IDENTICAL &&
            (!best || figure(point, "speedup") > figure(best, "speedup")))
            best = point;
    }
    if (best)
        text_printf(text, "The best speed-up with identical results is %.2f, in %s.\n",
                    figure(best, "speedup"), grid_describe(grid, best->number));
}

/* A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe
   comes first. A negative number is harmless. */
static bool looks_like_formula(const char *string)
{
    const char first = string[strspn(string, " \n")];
    const bool is_number =
        *string == '-' && string[1] && !string[1 + strspn(string + 1, "0123456789.")];
    return first && strchr("=+-@\t\r", first) && !is_number;
}

static void put_text_cell(struct text *text, const char *string)
{
    const bool is_defused = looks_like_formula(string);
    const char *quote = is_defused || strpbrk(string, "\",; \t\r\n") ? "\"" : "";
    text_printf(text, ",%s%s", quote, is_defused ? "'" : "");
    append_replacing(text, string, "\"", "\"\"");
    text_puts(text, quote);
}

static void put_row(const struct grid *grid, const struct point *point, struct text *text)
{
    text_printf(text, "%zu", point->number + 1);
    VECTOR_EACH(axis, &grid->axes)
        put_text_cell(text, grid_value(axis, point->number));
    put_text_cell(text, status_names[point->status]);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const json_t *value = cell(point, columns[i].name);
        if (json_is_number(value))
            text_printf(text, ",%.12g", json_number_value(value));
        else
            put_text_cell(text, json_is_string(value) ? json_string_value(value) : "");
    }
    put_text_cell(text, point->message ? point->message : "");
    text_puts(text, "\n");
}

static const char *sweep_csv(const struct grid *grid, const point_list *points)
{
    struct text text = {.arena = &grid->request->cli.arena};
    text_puts(&text, "job");
    VECTOR_EACH(axis, &grid->axes)
        put_text_cell(&text, axis->key);
    put_text_cell(&text, "status");
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        put_text_cell(&text, columns[i].name);
    text_puts(&text, ",message\n");
    VECTOR_EACH(point, points)
        put_row(grid, point, &text);
    return text_string(&text);
}

static json_t *point_json(const struct grid *grid, const struct point *point, const json_t *keys)
{
    struct arena *arena = &grid->request->cli.arena;
    json_t *values = json_object();
    for (size_t i = 0; i < grid->axes.count; i++)
        json_object_set_new(values, json_string_value(json_array_get(keys, i)),
                            output_string(arena, grid_value(&grid->axes.items[i], point->number)));
    json_t *json = json_pack("{s:I, s:o, s:s}", "job", (json_int_t)point->number + 1, "values",
                             values, "status", status_names[point->status]);
    if (point->message)
        json_object_set_new(json, "message", output_string(arena, point->message));
    if (point->comparison)
        json_object_update(json, point->comparison);
    json_object_del(json, "format");
    return json;
}

static json_t *sweep_json(const struct grid *grid, const point_list *points)
{
    json_t *keys = json_array(), *items = json_array();
    VECTOR_EACH(axis, &grid->axes)
        json_array_append_new(keys, output_string(&grid->request->cli.arena, axis->key));
    VECTOR_EACH(point, points)
        json_array_append_new(items, point_json(grid, point, keys));
    return json_pack("{s:i, s:o, s:o}", "format", FORMAT_VERSION, "keys", keys, "points", items);
}

static const char *sweep_page(const struct grid *grid, const point_list *points)
{
    struct arena *arena = &grid->request->cli.arena;
    struct page_point *shown = ARENA_NEW(arena, struct page_point, points->count);
    string_list keys = {0};
    VECTOR_EACH(axis, &grid->axes)
        add_argument(arena, &keys, axis->key);
    for (size_t i = 0; i < points->count; i++) {
        string_list values = {0};
        VECTOR_EACH(axis, &grid->axes)
            add_argument(arena, &values, grid_value(axis, points->items[i].number));
        shown[i] = (struct page_point){values.items, points->items[i].comparison};
    }
    return page_of_sweep(arena, output_title(grid->request), &keys, shown, points->count);
}

void write_results(const struct grid *grid, const point_list *points)
{
    struct request *request = grid->request;
    struct text table = {.arena = &request->cli.arena};
    print_table(grid, points, &table);
    output_show(request, &table);
    request->has_results = true;
    if (request->csv)
        output_text(request, request->csv, sweep_csv(grid, points));
    if (request->html)
        output_text(request, request->html, sweep_page(grid, points));
    if (request->json)
        output_json(request, sweep_json(grid, points));
}
