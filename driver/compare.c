/* pim-compare: builds a program for the host alone and for PIM, and runs both in
   the same model. The two take turns under one path, so that nothing but their
   code differs, not even argv[0]. */

#include "config.h"

#include "driver/comparison.h"
#include "driver/tool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OPTION_JSON, OPTION_REGION, OPTION_ARGUMENT, OPTION_STDIN, OPTION_VERBOSE };
enum { STATUS_DIFFERENT = 1, STATUS_TROUBLE = 2 };

static const struct cli_option options[] = {
    {OPTION_REGION, "--region", "FUNCTION", "time only the calls of this function"},
    {OPTION_ARGUMENT, "--arg", "ARG", "give the program this argument; may be repeated"},
    {OPTION_STDIN, "--stdin", "FILE", "give the program this input"},
    {OPTION_JSON, "--json", "FILE", "write the comparison and both reports as JSON"},
    {OPTION_VERBOSE, "--verbose", NULL, "show the commands"},
    HANDED_OPTIONS("--"),
    {0}};

static const struct cli_tool compare_tool = {
    .name = "pim-compare",
    .usage = "[OPTION]... -- CC-ARGUMENT...",
    .purpose = "Build a program for the host and for PIM, run both, and compare them.",
    .options = options,
    .epilogue = "The exit status is 0 if the results are identical, 1 if not, and 2 for trouble.",
    .failure_status = STATUS_TROUBLE};

struct request {
    struct cli cli;
    string_list for_both, for_offloaded, for_sim, cc_arguments, program_arguments;
    const char *json, *region, *input, *relayed;
    bool verbose;
};

static void hand_on(struct request *request, int id)
{
    struct cli *cli = &request->cli;
    const bool shapes_host_code = (id & FOR_AS) && id != HANDED_ATOMICS;
    answer_if_help(cli, id, respell_option(cli, id, 2, "--"));
    add_argument(&cli->arena, shapes_host_code ? &request->for_both : &request->for_offloaded,
                 respell_option(cli, id, 2, "--pim-"));
    if (id & FOR_SIM)
        add_argument(&cli->arena, &request->for_sim, respell_option(cli, id, 2, "--"));
}

/* pim-cc's spelling of an option means the same as ours: a machine must reach pim-sim too. */
static void read_cc_argument(struct request *request)
{
    struct cli *cli = &request->cli;
    const char *argument = cli->value, *own = skip_prefix(argument, "--pim-");
    for (const struct cli_option *option = options; own && option->name; option++) {
        const char *rest = option->id & HANDED_ON ? skip_prefix(own, option->name + 2) : NULL;
        if (rest && (option->value ? *rest == '=' : !*rest)) {
            cli->value = option->value ? rest + 1 : NULL;
            hand_on(request, option->id);
            return;
        }
    }
    if (is_word_of("-c -S -E -shared", argument) || skip_prefix(argument, "-o"))
        diag_error(&cli->diag, "'%s' has no place here: the programs are built, run and removed",
                   argument);
    else if (strcmp(argument, "-") == 0)
        diag_error(&cli->diag, "the source is compiled twice, so it must be a file, not '-'");
    add_argument(&cli->arena, &request->cc_arguments, argument);
}

static void spare_input(struct request *request, const char *path)
{
    if (request->json && path && file_same(request->json, path)) {
        diag_error(&request->cli.diag, "the output would overwrite the input '%s'", path);
        request->json = NULL;
    }
}

/* Both runs need the input, and a pipe can be read only once. */
static bool keep_input(struct request *request)
{
    struct cli *cli = &request->cli;
    struct file input;
    if (!request->input) {
        request->input = "/dev/null";
        return true;
    }
    return file_read(&cli->arena, request->input, &input, &cli->diag) &&
           (request->input = temporary_path(&cli->arena, "input", &cli->diag)) &&
           file_write(request->input, input.bytes, input.length, &cli->diag);
}

static bool read_request(struct request *request)
{
    struct cli *cli = &request->cli;
    for (int id; (id = cli_next(cli)) != CLI_END;) {
        if (id == CLI_OPERAND)
            read_cc_argument(request);
        else if (id == OPTION_ARGUMENT)
            add_argument(&cli->arena, &request->program_arguments, cli->value);
        else if (id == OPTION_JSON)
            request->json = cli->value;
        else if (id == OPTION_REGION)
            request->region = cli->value;
        else if (id == OPTION_STDIN)
            request->input = cli->value;
        else if (id == OPTION_VERBOSE)
            request->verbose = true;
        else
            hand_on(request, id);
    }
    VECTOR_EACH(argument, &request->cc_arguments)
        spare_input(request, *argument);
    spare_input(request, request->input);
    if (!request->cc_arguments.count && !cli->diag.errors)
        diag_error(&cli->diag, "nothing to build; try: pim-compare -- -O3 program.c");
    return !cli->diag.errors && keep_input(request);
}

static bool build(struct request *request, const char *program, bool offloads)
{
    struct arena *arena = &request->cli.arena;
    struct process cc = {tool_command(arena, "pim-cc")};
    add_argument(arena, &cc.arguments, "--pim-profile");
    add_arguments(arena, &cc.arguments, &request->for_both);
    add_arguments(arena, &cc.arguments, &request->cc_arguments);
    if (offloads)
        add_arguments(arena, &cc.arguments, &request->for_offloaded);
    else
        add_arguments(arena, &cc.arguments,
                      &(string_list){(const char *[]){"--pim-offload=off", "-w"}, 2});
    add_arguments(arena, &cc.arguments, &(string_list){(const char *[]){"-o", program}, 2});
    return tool_run(&request->cli, &cc, request->verbose) ||
           diag_error(&request->cli.diag, "the %s program could not be built",
                      offloads ? "PIM" : "host");
}

/* Where pim-sim's account of a PIM instruction's fault starts, or else the end:
   "PLACE: error: CAUSE", and on the next line "    in FUNCTION: INSTRUCTION". */
static const char *find_fault(const struct run *run)
{
    static const char error[] = ": error: ";
    const char *const start = run->errors.bytes, *const end = start + run->errors.length;
    const char *fault = end;
    for (const char *at = start;
         run->status > STATUS_KILLED && (at = memmem(at, (size_t)(end - at), error, strlen(error)));
         at++)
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

/* Passes MESSAGES on, unless the other run had the same. They name the temporary program. */
static void relay(struct request *request, const char *program, const char *messages)
{
    struct arena *arena = &request->cli.arena;
    struct text text = {.arena = arena};
    append_replacing(&text, messages, arena_printf(arena, "'%s'", program), "the program");
    if (!request->relayed || strcmp(request->relayed, text_string(&text)) != 0)
        append_replacing(&request->cli.diag.text, text_string(&text), program, "the program");
    request->relayed = text_string(&text);
}

static bool simulate(struct request *request, const char *program, struct run *run)
{
    struct cli *cli = &request->cli;
    struct arena *arena = &cli->arena;
    const char *report = arena_printf(arena, "%s.json", program);
    struct process sim = {tool_command(arena, "pim-sim"), request->input,
                          arena_printf(arena, "%s.out", program),
                          arena_printf(arena, "%s.err", program)};
    add_arguments(arena, &sim.arguments, &request->for_sim);
    if (request->region)
        add_argument(arena, &sim.arguments, arena_printf(arena, "--region=%s", request->region));
    add_argument(arena, &sim.arguments, "--report=/dev/null");
    add_argument(arena, &sim.arguments, arena_printf(arena, "--json=%s", report));
    add_argument(arena, &sim.arguments, program);
    add_arguments(arena, &sim.arguments, &request->program_arguments);
    unlink(report);
    if (request->verbose)
        show_command(&sim.arguments);
    if (!process_run(arena, &sim, &cli->diag) ||
        !file_read(arena, sim.output, &run->output, &cli->diag) ||
        !file_read(arena, sim.errors, &run->errors, &cli->diag))
        return false;

    run->status = sim.status;
    run->report = json_load_file(report, 0, NULL);
    if (!run->report) {
        relay(request, program, run->errors.bytes);
        return diag_error(&cli->diag, "the program could not be simulated");
    }
    relay(request, program, take_simulator_lines(arena, run));
    /* A program that failed may not have got that far, and its failure is the news. */
    return !request->region || run->status || run_figure(run, "region", "calls") > 0 ||
           diag_error(&cli->diag, "there is nothing to compare: '%s' was never called",
                      request->region);
}

static bool write_json(struct request *request, const struct comparison *comparison)
{
    struct cli *cli = &request->cli;
    json_t *json = comparison_json(&cli->arena, comparison);
    char *text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    const char *whole = text ? arena_printf(&cli->arena, "%s\n", text) : NULL;
    free(text);
    json_decref(json);
    return whole ? file_write(request->json, whole, strlen(whole), &cli->diag)
                 : diag_error(&cli->diag, "cannot make the JSON report");
}

/* The PIM version goes first, since it is the one that an option can make fail. */
static bool compare(struct request *request, struct comparison *comparison)
{
    struct cli *cli = &request->cli;
    const char *program = temporary_path(&cli->arena, "program", &cli->diag);
    comparison->region = request->region;
    if (!program || !build(request, program, true) ||
        !simulate(request, program, &comparison->offloaded) || !build(request, program, false) ||
        !simulate(request, program, &comparison->baseline))
        return false;
    comparison_warn(comparison, &cli->diag);
    cli_flush(cli);
    struct text table = {.arena = &cli->arena};
    comparison_print(comparison, &table);
    fputs(text_string(&table), request->json && strcmp(request->json, "-") == 0 ? stderr : stdout);
    return !request->json || write_json(request, comparison);
}

int main(int argc, char **argv)
{
    struct request request = {0};
    struct comparison comparison = {0};
    cli_start(&request.cli, &compare_tool, argc, argv);
    const bool compared = read_request(&request) && compare(&request, &comparison);
    const bool differs = compared && comparison_difference(&request.cli.arena, &comparison);
    if (!compared && request.json)
        file_discard(request.json);
    json_decref(comparison.baseline.report);
    json_decref(comparison.offloaded.report);
    const int status = cli_finish(&request.cli);
    return status ? status : differs ? STATUS_DIFFERENT : EXIT_SUCCESS;
}
