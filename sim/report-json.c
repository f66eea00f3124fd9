/* The report as JSON. Scripts depend on these keys: add to them, and change none. */

#include "config.h"

#include "sim/report.h"
#include "support/file.h"

#include <jansson.h>
#include <stdlib.h>

enum { REPORT_FORMAT = 1 };

/* A symbol may hold any bytes, but JSON holds only UTF-8. */
static json_t *json_name(const char *name, struct arena *arena)
{
    json_t *string = json_string(name);
    if (string)
        return string;
    struct text escaped = {.arena = arena};
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++)
        text_printf(&escaped, *byte < 0x80 ? "%c" : "\\x%02x", *byte);
    return json_string(text_string(&escaped));
}

static json_t *json_vaults(const struct report *report)
{
    json_t *vaults = json_array();
    for (size_t i = 0; i < report->vault_count; i++)
        json_array_append_new(vaults,
                              json_pack("{sI sI}", "bytes", (json_int_t)report->vaults[i].bytes,
                                        "operations", (json_int_t)report->vaults[i].operations));
    return vaults;
}

static json_t *json_functions(const struct report *report, struct arena *arena)
{
    json_t *functions = json_array();
    VECTOR_EACH(function, &report->functions)
        json_array_append_new(functions,
                              json_pack("{so sI}", "name", json_name((*function)->name, arena),
                                        "pim_instructions", (json_int_t)(*function)->instructions));
    return functions;
}

static json_t *json_report(const struct report *report, struct arena *arena)
{
    json_t *region = report->region ? json_pack("{so sI}", "name", json_name(report->region, arena),
                                                "calls", (json_int_t)report->region_calls)
                                    : NULL;
    // clang-format off
    return json_pack("{si so si so* s{sI sI sI sI} s{sb si} so so}",
                     "format", REPORT_FORMAT,
                     "machine", json_name(report->machine, arena),
                     "exit_status", report->exit_status,
                     "region", region,
                     "pim",
                         "instructions", (json_int_t)report->instructions,
                         "bytes_read", (json_int_t)report->bytes_read,
                         "bytes_written", (json_int_t)report->bytes_written,
                         "remote_bytes", (json_int_t)report->remote_bytes,
                     "host", "modelled", false, "instructions", 0,
                     "vaults", json_vaults(report),
                     "functions", json_functions(report, arena));
    // clang-format on
}

bool write_json_report(const struct report *report, const char *path, struct diagnostics *diag)
{
    struct text text = {.arena = diag->text.arena};
    json_t *root = json_report(report, text.arena);
    char *dump = root ? json_dumps(root, JSON_INDENT(2)) : NULL;
    json_decref(root);
    if (!dump)
        return diag_error(diag, "out of memory for the report");
    text_printf(&text, "%s\n", dump);
    free(dump);
    return file_write(path, text.bytes, text.length, diag);
}
