/* cc is run until it has been given all that the link needs (needs.h), and once more if
   there are arrays to place. Device objects add a trial link before the others
   (device/link.h). */

#include "config.h"

#include "ld/link.h"

#include "ld/check.h"
#include "ld/device/link.h"
#include "ld/needs.h"
#include "ld/placement.h"
#include "support/file.h"
#include "support/process.h"

#include <stdio.h>

struct link {
    struct cli *cli;
    const struct request *request;
    const char *path;
    struct needs needs;
    struct outcome outcome;
    struct trace trace;
    struct device_link *devices; /* NULL if no input holds a device object */
};

static bool run_cc(struct link *link, bool traced)
{
    if (link->cli->diag.errors ||
        !meanings_compile(&link->cli->arena, &link->needs.meanings, &link->cli->diag))
        return false;
    link->needs.additions.objects = link->needs.meanings.objects;
    return command_run(link->cli, link->request, link->needs.additions, link->path, traced,
                       &link->outcome);
}

/* Links again with what the first link shows may be placed. Placing only gains speed, so
   what the linker refuses is dropped: gold cannot insert a script, and padding may put
   an array out of reach. */
static bool place(struct link *link)
{
    struct cli *cli = link->cli;
    struct additions *additions = &link->needs.additions;
    const struct placement plan = placement_plan(&cli->arena, link->request, &link->trace);
    const bool is_news = needs_add_placed_heap(&link->needs, plan.may_wrap_allocators);
    if (plan.script) {
        additions->script = temporary_path(&cli->arena, "placement.ld", &cli->diag);
        if (!additions->script ||
            !file_write(additions->script, plan.script, strlen(plan.script), &cli->diag))
            return false;
    } else if (!is_news) {
        return true;
    }
    while (run_cc(link, true)) {
        if (link->outcome.succeeded || !(additions->script || additions->placed_heap))
            return true;
        additions->placed_heap &= additions->script != NULL;
        additions->script = NULL;
    }
    return false;
}

static bool run_traced(struct link *link)
{
    if (!run_cc(link, true))
        return false;
    link->trace = trace_parse(&link->cli->arena, link->outcome.printed);
    return true;
}

static bool run_until_settled(struct link *link)
{
    const struct outcome *outcome = &link->outcome;
    do {
        if (!run_traced(link))
            return false;
    } while (outcome->succeeded
                 ? needs_learn_from_output(&link->needs, link->path, &link->trace, outcome->errors)
                 : needs_learn_from_complaints(&link->needs, outcome->errors));
    return true;
}

static bool pass_on_errors(struct link *link)
{
    const struct outcome *outcome = &link->outcome;
    fputs(link->devices ? device_link_explain(link->devices, outcome->errors, !outcome->succeeded)
                        : outcome->errors,
          stderr);
    return outcome->succeeded || diag_error(&link->cli->diag, "the link failed (%s)",
                                            process_describe(&link->cli->arena, outcome->status));
}

/* Leaves LINK with a request in which images have taken the place of device objects. */
static bool link_devices(struct link *link, const device_files *files)
{
    struct cli *cli = link->cli;
    link->devices = ARENA_NEW(&cli->arena, struct device_link, 1);
    struct link trial = {cli,
                         &link->devices->stand_ins.request,
                         temporary_path(&cli->arena, "trial", &cli->diag),
                         {cli, link->request},
                         .devices = link->devices};
    if (!trial.path || !device_link_start(link->devices, cli, link->request, files))
        return false;
    needs_add_simulator(&trial.needs);
    do {
        if (!run_traced(&trial))
            return false;
    } while (!trial.outcome.succeeded &&
             needs_learn_from_complaints(&trial.needs, trial.outcome.errors));
    device_link_take(link->devices, &trial.trace);
    if (!trial.outcome.succeeded)
        return pass_on_errors(&trial);
    if (!device_link_run(link->devices, &trial.trace, trial.path))
        return false;
    link->request = trial.request;
    link->needs.additions.captured_output = true;
    if (link->devices->images.count)
        needs_add_simulator(&link->needs);
    return true;
}

/* The system's directories are searched for device code only if it has shown itself:
   elsewhere among the inputs, or perhaps by a failure. */
static bool link_host_and_devices(struct link *link)
{
    struct arena *arena = &link->cli->arena;
    needs_guess(&link->needs);
    if (!search_device_files(arena, link->request, false).count) {
        if (!run_until_settled(link))
            return false;
        if (link->outcome.succeeded)
            return true;
    }
    const device_files files = search_device_files(arena, link->request, true);
    return !files.count || (link_devices(link, &files) && run_until_settled(link));
}

/* A build would take a file of ours, once it is gone, for a reason to link again. */
static bool mend_dependencies(const struct link *link)
{
    struct cli *cli = link->cli;
    const struct additions *additions = &link->needs.additions;
    const char *path = link->request->dependencies;
    struct file file;
    if (!path || is_stream(path) ||
        !(link->devices || additions->script || additions->objects.count))
        return true;
    if (!file_read(&cli->arena, path, &file, &cli->diag))
        return false;
    const char *rules =
        link->devices ? device_link_dependencies(link->devices, file.bytes) : file.bytes;
    if (additions->script)
        rules = without_lines(&cli->arena, rules, additions->script);
    VECTOR_EACH(object, &additions->objects)
        rules = without_lines(&cli->arena, rules, *object);
    return file_write(path, rules, strlen(rules), &cli->diag);
}

static bool link_and_report(struct link *link)
{
    if (!link_host_and_devices(link))
        return false;
    if (link->outcome.succeeded && link->needs.has_code_to_place && !link->request->relocatable &&
        !place(link))
        return false;

    /* What the user asked the linker to print must not be mixed with the trace. */
    const bool prints = link->trace.has_other_text || link->request->traces;
    if (link->trace.files.count && prints && !run_cc(link, false))
        return false;
    if (!link->trace.files.count || prints)
        fputs(link->devices ? device_link_rename(link->devices, link->outcome.printed)
                            : link->outcome.printed,
              stdout);
    return pass_on_errors(link) && (!link->devices || device_link_finish(link->devices)) &&
           mend_dependencies(link);
}

bool link_run(struct cli *cli, const struct request *request, const char *path)
{
    struct link link = {cli, request, path, {cli, request}};
    if (!link_and_report(&link))
        return false;
    /* Some options make cc print something instead of linking, or link to another format. */
    struct image image;
    if (!link.trace.files.count || !image_open(&image, path, 0))
        return true;
    image.name = request->output;
    const bool ok = check_output(cli, request, &link.trace, link.devices, &image, path);
    image_close(&image);
    return ok;
}
