/* What pim-compare reads back: pim-sim's reports, on their way to tables and pages; a
   sweep's stored results; tuning files. Also its options, with a sweep's grid. */

#include "config.h"

#include "driver/sweep/store.h"
#include "driver/sweep/sweep.h"
#include "opt/tuning-file.h"
#include "page/page.h"
#include "support/digest.h"
#include "testsuite/fuzz/fuzz.h"

#include <string.h>

#define STORE_HEADING "pim-compare result 1 "

static bool read_command_line(const struct fuzz *fuzz)
{
    struct request request = {0};
    struct grid grid;
    fuzz_start_cli(fuzz, &request.cli, &compare_tool);
    if (read_request(&request) && grid_read(&request, &grid)) {
        grid_setup(&grid, grid.point_count - 1);
        grid_describe(&grid, grid.point_count - 1);
    }
    return fuzz_finish_cli(&request.cli);
}

static struct file tuning_text(struct arena *arena, const tuning_list *entries)
{
    struct text text = {.arena = arena};
    text_puts(&text, TUNING_HEADING "\n");
    VECTOR_EACH(entry, entries)
        tuning_write_entry(entry, &text);
    return (struct file){"written", text.bytes, text.length};
}

static bool read_tuning(const struct fuzz *fuzz)
{
    struct file file = fuzz->input;
    tuning_list entries = {0}, again = {0};
    if (!fuzz_verdict(fuzz->diag, file_normalize(fuzz->arena, &file, fuzz->diag) &&
                                      tuning_read(fuzz->arena, &file, &entries, fuzz->diag)))
        return false;
    file = tuning_text(fuzz->arena, &entries);
    REQUIRE(tuning_read(fuzz->arena, &file, &again, fuzz->diag) &&
                strcmp(file.bytes, tuning_text(fuzz->arena, &again).bytes) == 0,
            "this does not read back as it was written:\n%s", file.bytes);
    return true;
}

/* Takes the report from RUN, and sets it against itself. */
static bool show(const struct fuzz *fuzz, struct run run)
{
    if (!run.report)
        return false;
    struct arena *arena = fuzz->arena;
    const struct comparison comparison = {run, run};
    comparison_warn(&comparison, fuzz->diag);
    comparison_print(&comparison, &(struct text){.arena = arena});
    json_t *json = comparison_json(arena, &comparison);

    const char *key = "key";
    const struct page_point points[] = {{&key, json}, {&key, NULL}};
    page_of_run(arena, "run", run.report);
    page_of_comparison(arena, "comparison", json);
    page_of_sweep(arena, "sweep", &(string_list){&key, 1}, points, COUNT_OF(points));
    json_decref(json);
    json_decref(run.report);
    return true;
}

/* No damaged result would get past its digest, so the input is given the right one. */
static bool load_result(const struct fuzz *fuzz)
{
    const struct file *body = &fuzz->input;
    struct digest digest = digest_start();
    digest_add_string(&digest, ".");
    digest_add(&digest, body->bytes, body->length);
    struct text text = {.arena = fuzz->arena};
    text_printf(&text, STORE_HEADING "%s\n", digest_spell(fuzz->arena, digest));
    text_append(&text, body->bytes, body->length);
    fuzz_write("result", text.bytes, text.length);

    struct record record;
    return store_load(fuzz->arena, ".", ".", &record) && show(fuzz, record.run);
}

bool fuzz_target(const struct fuzz *fuzz)
{
    const struct file *input = &fuzz->input;
    if (fuzz_is_command_line(fuzz))
        return read_command_line(fuzz);
    if (input->bytes[0] == '{')
        return show(fuzz, (struct run){{.bytes = ""},
                                       {.bytes = ""},
                                       .report = json_loadb(input->bytes, input->length, 0, NULL)});
    return strstr(input->bytes, "tuning") ? read_tuning(fuzz) : load_result(fuzz);
}
