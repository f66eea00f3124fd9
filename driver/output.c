/* Tables go to the terminal, and JSON and pages to their files. */

#include "config.h"

#include "driver/output.h"

#include "page/page.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void output_show(const struct request *request, const struct text *text)
{
    const char *const paths[] = {request->json, request->csv, request->html, request->tuned};
    FILE *stream = stdout;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i] && strcmp(paths[i], "-") == 0)
            stream = stderr;
    fputs(text_string(text), stream);
    fflush(stream);
}

bool output_text(struct request *request, const char *path, const char *text)
{
    return file_write(path, text, strlen(text), &request->cli.diag);
}

void output_json(struct request *request, json_t *json)
{
    struct cli *cli = &request->cli;
    char *text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    const char *whole = text ? arena_printf(&cli->arena, "%s\n", text) : NULL;
    free(text);
    json_decref(json);
    if (whole)
        output_text(request, request->json, whole);
    else
        diag_error(&cli->diag, "cannot make the JSON report");
}

json_t *output_string(struct arena *arena, const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    char *plain = arena_strdup(arena, text);
    for (char *at = plain; *at; at++)
        if (*at & 0x80)
            *at = '?';
    return json_string(plain);
}

const char *output_title(struct request *request)
{
    struct text title = {.arena = &request->cli.arena};
    VECTOR_EACH(argument, &request->setup.cc_arguments)
        text_printf(&title, "%s%s", title.length ? " " : "", *argument);
    return text_string(&title);
}

json_t *output_comparison_json(struct request *request, const struct comparison *comparison)
{
    if (!request->html)
        json_object_del(comparison->offloaded.report, "loops");
    return comparison_json(&request->cli.arena, comparison);
}

int output_comparison(struct request *request, const struct comparison *comparison, json_t *more)
{
    struct cli *cli = &request->cli;
    comparison_warn(comparison, &cli->diag);
    cli_flush(cli);
    struct text table = {.arena = &cli->arena};
    comparison_print(comparison, &table);
    output_show(request, &table);

    json_t *json = output_comparison_json(request, comparison);
    if (more)
        json_object_update_new(json, more);
    if (request->html)
        output_text(request, request->html,
                    page_of_comparison(&cli->arena, output_title(request), json));
    if (request->json)
        output_json(request, json_incref(json));
    json_decref(json);
    if (cli->diag.errors)
        return STATUS_TROUBLE;
    return comparison_difference(&cli->arena, comparison) ? STATUS_DIFFERENT : EXIT_SUCCESS;
}
