/* Draws a chart of columns as an SVG file. Standard input has it as JSON, with the names
   of struct bar_chart; null stands for a missing value. */

#include "config.h"

#include "page/chart.h"
#include "page/values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double *read_values(struct arena *arena, const json_t *array, size_t count)
{
    double *values = ARENA_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_array_get(array, i);
        values[i] = json_is_number(value) ? json_number_value(value) : (double)NAN;
    }
    return values;
}

static const char *optional(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static struct bar_chart read_chart(struct arena *arena, const json_t *root)
{
    const json_t *notes = json_object_get(root, "notes"), *level = json_object_get(root, "level");
    const json_t *series = json_object_get(root, "series"),
                 *groups = json_object_get(root, "groups");
    struct bar_chart chart = {.caption = {string_at(root, "title"), .stands_alone = true},
                              .axis = string_at(root, "axis"),
                              .series_title = optional(root, "series_title"),
                              .mark_name = optional(root, "mark_name"),
                              .level = {optional(level, "label"), number_at(level, "value")}};
    for (size_t i = 0; i < json_array_size(notes); i++)
        if (json_is_string(json_array_get(notes, i)))
            VECTOR_PUSH(arena, &chart.caption.notes, json_string_value(json_array_get(notes, i)));
    for (size_t i = 0; i < json_array_size(series); i++)
        VECTOR_PUSH(arena, &chart.series,
                    (struct series){json_string_value(json_array_get(series, i)), chart_colour(i)});
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        VECTOR_PUSH(arena, &chart.groups,
                    (struct bar_group){
                        string_at(group, "label"),
                        read_values(arena, json_object_get(group, "values"), chart.series.count),
                        read_values(arena, json_object_get(group, "marks"), chart.series.count),
                        .stands_apart = json_is_true(json_object_get(group, "stands_apart"))});
    }
    return chart;
}

int main(void)
{
    struct arena arena = {0};
    struct text svg = {.arena = &arena};
    json_t *root = json_loadf(stdin, 0, NULL);
    const struct bar_chart chart = read_chart(&arena, root);
    if (chart.series.count && chart.groups.count)
        chart_columns(&svg, &chart);
    else
        fputs("draw-columns: error: expected a chart in JSON, with series and groups\n", stderr);
    const bool is_drawn = svg.length && fputs(svg.bytes, stdout) != EOF && fflush(stdout) == 0;
    json_decref(root);
    arena_free(&arena);
    return is_drawn ? EXIT_SUCCESS : EXIT_FAILURE;
}
