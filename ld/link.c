/* What a link needs depends on the archive members that it pulls, and only the
   linker knows those. So a look at the objects that are named gives a first
   guess, which is nearly always right, and if the linker's complaints or its
   output show that more is needed, it is run again with more. A link that needs
   nothing is thus cc's own, and costs what cc's does. Device objects add a trial
   link before the others (ld/device/link.h). */

#include "config.h"

#include "ld/link.h"

#include "ld/agreement.h"
#include "ld/command.h"
#include "ld/device/host.h"
#include "ld/device/link.h"
#include "ld/meanings.h"
#include "ld/placement.h"
#include "support/file.h"
#include "support/process.h"

#include <stdio.h>

struct link {
    struct cli *cli;
    const struct request *request;
    const char *path;
    struct additions additions;
    struct meanings meanings;
    struct outcome outcome;
    struct trace trace;
    struct device_link *devices; /* NULL if no input holds a device object */
    bool has_pim_code;           /* in the output, or in a library that it needs */
};

/* Turns a kind of addition on where the user's options allow; true if that is news. */
static bool want(bool *addition, bool allowed)
{
    const bool is_news = allowed && !*addition;
    *addition |= allowed;
    return is_news;
}

static bool want_libraries(struct link *link, bool simulator, bool cxx_library)
{
    const struct request *request = link->request;
    if (request->relocatable)
        return false;
    const bool is_news = want(&link->additions.simulator, simulator);
    return want(&link->additions.cxx_library, cxx_library && !request->chooses_libraries) ||
           is_news;
}

/* A partial link leaves the meanings to the final one. True if there are more to add. */
static bool want_meanings(struct link *link, const struct image *image)
{
    description_list *descriptions = &link->meanings.descriptions;
    const size_t known = descriptions->count;
    return !link->request->relocatable &&
           descriptions_read(&link->cli->arena, image, descriptions, &link->cli->diag) &&
           descriptions->count > known;
}

static bool has_notes(struct link *link, const struct image *image)
{
    struct arena *arena = &link->cli->arena;
    struct diagnostics ignored = {.tool = "", .text.arena = arena};
    isa_notes notes = {0};
    return notes_read(arena, image, &notes, &ignored) && notes.count > 0;
}

/* A static program's allocator is known only from the trace. */
static bool may_interpose(const struct request *request)
{
    return request->places && !request->is_static && !request->shared && !request->relocatable;
}

static void guess_from_objects(struct link *link)
{
    VECTOR_EACH(path, &link->request->files) {
        struct image image;
        if (!image_open(&image, *path, 0))
            continue;
        const struct traits traits = traits_read(&link->cli->arena, &image);
        want_libraries(link, traits.issues, traits.is_relocatable && traits.needs_cxx);
        if (traits.is_relocatable && traits.issues && has_notes(link, &image))
            link->additions.placed_heap = may_interpose(link->request);
        if (traits.is_relocatable)
            want_meanings(link, &image);
        if (traits.executes_stack && !link->request->states_stack)
            diag_report(&link->cli->diag, SEVERITY_WARNING, (struct place){0},
                        "'%s' asks for an executable stack, which takes -z execstack", *path);
        image_close(&image);
    }
}

/* Only names and options are looked for, which read the same in every language. */
static bool complains_of(const struct link *link, const char *word)
{
    return strstr(link->outcome.errors, word);
}

static bool complains_of_cxx(const struct link *link)
{
    static const char *const words[] = {
        "std::",      "operator new",   "operator delete", "typeinfo for", "__cxa_",
        "__cxxabiv1", "__dynamic_cast", "__gxx_",          "__gnu_cxx",    "_Z"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (complains_of(link, words[i]))
            return true;
    return false;
}

static bool want_fixed_addresses(struct link *link)
{
    const struct request *request = link->request;
    return want(&link->additions.fixed_addresses, !request->states_pie && !request->shared &&
                                                      !request->relocatable && !request->is_static);
}

static bool complains_of_simulator(const struct link *link)
{
    static const char *const words[] = {
        FAT_ENTRY_SYMBOL, FAT_PROBE_SYMBOL, "pim_alloc", "pim_free", "pim_find_kernel",
        "pim_lane_",      "pim_launch",     "pim_poll",  "pim_run",  "pim_set_launch_limit",
        "pim_wait"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (complains_of(link, words[i]))
            return true;
    return false;
}

static bool learn_from_complaints(struct link *link)
{
    const bool wants_pic = complains_of(link, "-fPI") || complains_of(link, "DT_TEXTREL");
    bool is_news = want_libraries(link, complains_of_simulator(link), complains_of_cxx(link));
    is_news |= wants_pic && want_fixed_addresses(link);
    return is_news;
}

static bool lacks_cxx_library(const struct traits *traits)
{
    VECTOR_EACH(needed, &traits->needed)
        if (strstr(*needed, "c++."))
            return false;
    return traits->needs_cxx;
}

/* A program that names the simulator itself has it loaded ahead of the C library. */
static bool needs_pim_library(struct link *link, const struct traits *traits)
{
    struct arena *arena = &link->cli->arena;
    struct diagnostics ignored = {.tool = "", .text.arena = arena};
    input_list libraries = {0};
    inputs_add_libraries(arena, &link->trace, &traits->needed, &libraries, &ignored);
    return libraries.count > 0;
}

static bool learn_from_output(struct link *link)
{
    struct image image;
    if (!link->trace.files.count || !image_open(&image, link->path, 0))
        return false;
    const struct traits traits = traits_read(&link->cli->arena, &image);
    bool is_news = want_meanings(link, &image);
    link->has_pim_code =
        link->request->places && (has_notes(link, &image) || needs_pim_library(link, &traits));
    image_close(&image);

    /* A shared library may leave names undefined without a complaint. */
    is_news |=
        link->request->shared && want_libraries(link, traits.issues, lacks_cxx_library(&traits));
    if (!link->additions.simulator && !link->request->shared)
        is_news |= want_libraries(link, needs_pim_library(link, &traits), false);
    if (link->additions.simulator && complains_of(link, "DT_TEXTREL"))
        is_news |= want_fixed_addresses(link);
    return is_news;
}

static bool run_cc(struct link *link, bool traced)
{
    if (link->cli->diag.errors ||
        !meanings_compile(&link->cli->arena, &link->meanings, &link->cli->diag))
        return false;
    link->additions.objects = link->meanings.objects;
    return command_run(link->cli, link->request, link->additions, link->path, traced,
                       &link->outcome);
}

/* Links again with what the first link shows may be placed. Placing only gains speed, so
   what the linker refuses is dropped: gold cannot insert a script, and padding may put
   an array out of reach. */
static bool place(struct link *link)
{
    struct cli *cli = link->cli;
    const struct request *request = link->request;
    struct additions *additions = &link->additions;
    const struct placement plan = placement_plan(&cli->arena, request, &link->trace);
    const bool is_news =
        want(&additions->placed_heap, additions->simulator && !request->shared &&
                                          (may_interpose(request) || plan.may_wrap_allocators));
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
    do {
        if (!run_traced(link))
            return false;
    } while (link->outcome.succeeded ? learn_from_output(link) : learn_from_complaints(link));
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
    struct link trial = {cli, &link->devices->stand_ins.request,
                         temporary_path(&cli->arena, "trial", &cli->diag),
                         .devices = link->devices};
    if (!trial.path || !device_link_start(link->devices, cli, link->request, files))
        return false;
    want_libraries(&trial, true, false);
    do {
        if (!run_traced(&trial))
            return false;
    } while (!trial.outcome.succeeded && learn_from_complaints(&trial));
    device_link_take(link->devices, &trial.trace);
    if (!trial.outcome.succeeded)
        return pass_on_errors(&trial);
    if (!device_link_run(link->devices, &trial.trace, trial.path))
        return false;
    link->request = trial.request;
    link->additions.captured_output = true;
    want_libraries(link, link->devices->images.count > 0, false);
    return true;
}

/* The system's directories are searched for device code only if it has shown itself:
   elsewhere among the inputs, or perhaps by a failure. */
static bool link_host_and_devices(struct link *link)
{
    struct arena *arena = &link->cli->arena;
    guess_from_objects(link);
    if (!search_device_files(arena, link->request, false).count) {
        if (!run_until_settled(link))
            return false;
        if (link->outcome.succeeded)
            return true;
    }
    const device_files files = search_device_files(arena, link->request, true);
    return !files.count || (link_devices(link, &files) && run_until_settled(link));
}

static bool link_and_report(struct link *link)
{
    if (!link_host_and_devices(link))
        return false;
    if (link->outcome.succeeded && link->has_pim_code && !link->request->relocatable &&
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
    return pass_on_errors(link) && (!link->devices || device_link_finish(link->devices));
}

static bool holds_note(const isa_notes *notes, const struct isa_note *wanted)
{
    VECTOR_EACH(note, notes)
        if (strcmp(note->isa, wanted->isa) == 0 &&
            memcmp(&note->fields, &wanted->fields, sizeof note->fields) == 0)
            return true;
    return false;
}

/* Finds the files behind a disagreement. The trace cannot tell apart two members
   with one name, so a note counts only if it reached the output. */
static void name_culprits(struct link *link, const isa_notes *linked, const input_list *libraries)
{
    struct cli *cli = link->cli;
    input_list inputs = {0};
    inputs_add_objects(&cli->arena, &link->trace, &inputs, &cli->diag);
    VECTOR_EACH(input, &inputs) {
        if (link->devices)
            input->name = device_link_rename(link->devices, input->name);
        VECTOR_EACH(note, &input->notes)
            if (!holds_note(linked, note))
                input->notes.count = 0;
    }
    VECTOR_EACH(library, libraries)
        VECTOR_PUSH(&cli->arena, &inputs, *library);
    agreement_check(&cli->arena, &inputs, &link->request->target, &cli->diag);
}

/* The output holds the note of every object that went into it, so it can stand
   for them all until there is a fault to name. */
static bool check_and_merge(struct link *link, const struct image *image)
{
    struct cli *cli = link->cli;
    struct arena *arena = &cli->arena;
    const string_list needs = traits_read(arena, image).needed;
    input_list libraries = {0}, all = {0};
    inputs_add_libraries(arena, &link->trace, &needs, &libraries, &cli->diag);
    host_check_library_calls(arena, image, &libraries, &cli->diag);

    struct diagnostics unnamed = {.tool = cli->diag.tool, .text.arena = arena};
    struct input output = {.name = image->name};
    notes_read(arena, image, &output.notes, &unnamed);
    VECTOR_PUSH(arena, &all, output);
    VECTOR_EACH(library, &libraries)
        VECTOR_PUSH(arena, &all, *library);
    if (unnamed.errors || !agreement_check(arena, &all, &link->request->target, &unnamed)) {
        name_culprits(link, &output.notes, &libraries);
        if (!cli->diag.errors) {
            text_puts(&cli->diag.text, text_string(&unnamed.text));
            cli->diag.errors = unnamed.errors;
        }
    }
    if (cli->diag.errors)
        return false;

    const isa_notes merged = agreement_merge(arena, &output.notes);
    return merged.count == output.notes.count ||
           notes_replace(arena, image, link->path, &merged, &cli->diag);
}

bool link_run(struct cli *cli, const struct request *request, const char *path)
{
    struct link link = {.cli = cli, .request = request, .path = path};
    if (!link_and_report(&link))
        return false;
    /* Some options make cc print something instead of linking, or link to another format. */
    struct image image;
    if (!link.trace.files.count || !image_open(&image, path, 0))
        return true;
    image.name = request->output;
    const bool ok = check_and_merge(&link, &image);
    image_close(&image);
    return ok;
}
