/* Building one program with pim-cc, and running it under pim-sim. */

#include "config.h"

#include "driver/trial.h"

#include <string.h>
#include <unistd.h>

static bool shapes_host_code(int id)
{
    return (id & FOR_AS) && id != HANDED_ATOMICS;
}

string_list trial_cc_arguments(struct arena *arena, const struct trial *trial)
{
    string_list arguments = {0};
    add_argument(arena, &arguments, "--pim-profile");
    VECTOR_EACH(option, &trial->setup.options)
        if (shapes_host_code(option->id))
            add_argument(arena, &arguments, spell_handed(arena, option, "--pim-"));
    add_arguments(arena, &arguments, &trial->setup.cc_arguments);
    VECTOR_EACH(option, &trial->setup.options)
        if (trial->offloads && !shapes_host_code(option->id))
            add_argument(arena, &arguments, spell_handed(arena, option, "--pim-"));
    if (!trial->offloads)
        add_arguments(arena, &arguments,
                      &(string_list){(const char *[]){"--pim-offload=off", "-w"}, 2});
    return arguments;
}

string_list trial_sim_arguments(struct request *request, const struct trial *trial)
{
    struct arena *arena = &request->cli.arena;
    string_list arguments = {0};
    VECTOR_EACH(option, &trial->setup.options)
        if (option->id & FOR_SIM)
            add_argument(arena, &arguments, spell_handed(arena, option, "--"));
    if (request->region)
        add_argument(arena, &arguments, arena_printf(arena, "--region=%s", request->region));
    /* A page may be made from a stored run long after its program is gone. */
    if (trial->offloads && (request->html || request->varied.count || request->tuned))
        add_argument(arena, &arguments, "--annotate");
    return arguments;
}

static bool add_tuning(struct cli *cli, const char *tuning, string_list *command)
{
    const char *path = temporary_path(&cli->arena, "tuning", &cli->diag);
    if (!path || !file_write(path, tuning, strlen(tuning), &cli->diag))
        return false;
    add_argument(&cli->arena, command, arena_printf(&cli->arena, "--pim-tuning=%s", path));
    return true;
}

bool trial_build(struct request *request, const struct trial *trial, const char *program,
                 struct text *said)
{
    struct cli *cli = &request->cli;
    struct arena *arena = &cli->arena;
    struct process cc = {tool_command(arena, "pim-cc"),
                         .errors = said ? arena_printf(arena, "%s.err", program) : NULL,
                         .timeout_seconds = request->timeout_seconds};
    const string_list arguments = trial_cc_arguments(arena, trial);
    add_arguments(arena, &cc.arguments, &arguments);
    if (trial->offloads && trial->setup.tuning &&
        !add_tuning(cli, trial->setup.tuning, &cc.arguments))
        return false;
    add_option(arena, &cc.arguments, "-o", program);
    const bool is_built = tool_run(cli, &cc, request->verbose);
    struct file errors;
    if (said && file_read(arena, cc.errors, &errors, &cli->diag))
        text_puts(said, errors.bytes);
    return is_built || diag_error(&cli->diag, "the %s program could not be built",
                                  trial->offloads ? "PIM" : "host");
}

/* Where pim-sim's account of a PIM instruction's fault starts, or else the end:
   "PLACE: error: CAUSE", and on the next line "    in FUNCTION: INSTRUCTION". */
static const char *find_fault(const struct run *run)
{
    static const char error[] = ": error: ";
    const char *const start = run->errors.bytes, *const end = start + run->errors.length;
    const char *fault = end;
    for (const char *at = start;
         run_signal(run) && (at = memmem(at, (size_t)(end - at), error, strlen(error))); at++)
        if (skip_prefix(at + strcspn(at, "\n"), "\n    in ")) {
            const char *newline = memrchr(start, '\n', (size_t)(at - start));
            fault = newline ? newline + 1 : start;
        }
    return fault;
}

/* pim-sim shares standard error with the program. Its lines are no part of the result. */
static const char *take_simulator_lines(struct arena *arena, struct run *run)
{
    struct file *errors = &run->errors;
    static const char prefix[] = "pim-sim: ";
    struct text own = {.arena = arena}, kept = own;
    const char *at = errors->bytes, *const end = find_fault(run);
    for (const char *found; (found = memmem(at, (size_t)(end - at), prefix, strlen(prefix)));) {
        text_append(&kept, at, (size_t)(found - at));
        const char *newline = memchr(found, '\n', (size_t)(end - found));
        at = newline ? newline + 1 : end;
        text_append(&own, found, (size_t)(at - found));
    }
    text_append(&kept, at, (size_t)(end - at));
    text_puts(&own, end);
    *errors = (struct file){errors->name, text_string(&kept), kept.length};
    return text_string(&own);
}

/* MESSAGES name the temporary program. */
static void relay(struct text *said, const char *program, const char *messages)
{
    struct text text = {.arena = said->arena};
    append_replacing(&text, messages, arena_printf(said->arena, "'%s'", program), "the program");
    append_replacing(said, text_string(&text), program, "the program");
}

bool trial_simulate(struct request *request, const struct trial *trial, const char *program,
                    struct run *run, struct text *said)
{
    struct cli *cli = &request->cli;
    struct arena *arena = &cli->arena;
    const char *report = arena_printf(arena, "%s.json", program);
    struct process sim = {
        tool_command(arena, "pim-sim"), request->input, arena_printf(arena, "%s.out", program),
        arena_printf(arena, "%s.err", program), .timeout_seconds = request->timeout_seconds};
    const string_list arguments = trial_sim_arguments(request, trial);
    add_arguments(arena, &sim.arguments, &arguments);
    add_argument(arena, &sim.arguments, "--report=/dev/null");
    add_argument(arena, &sim.arguments, arena_printf(arena, "--json=%s", report));
    add_argument(arena, &sim.arguments, program);
    add_arguments(arena, &sim.arguments, &trial->setup.program_arguments);
    unlink(report);
    if (request->verbose)
        show_command(&sim.arguments);
    if (!process_run(arena, &sim, &cli->diag) || !tool_was_in_time(cli, &sim, "the program") ||
        !file_read(arena, sim.output, &run->output, &cli->diag) ||
        !file_read(arena, sim.errors, &run->errors, &cli->diag))
        return false;

    run->status = sim.status;
    run->report = json_load_file(report, 0, NULL);
    relay(said, program, run->report ? take_simulator_lines(arena, run) : run->errors.bytes);
    return run->report || diag_error(&cli->diag, "the program could not be simulated");
}

bool trial_check_region(struct request *request, const struct run *run)
{
    /* A program that failed may not have got that far, and its failure is the news. */
    return !request->region || run->status || run_figure(run, "region", "calls") > 0 ||
           diag_error(&request->cli.diag, "there is nothing to compare: '%s' was never called",
                      request->region);
}
