/* Reads pim-compare's command line, and refuses what makes no sense together. */

#include "config.h"

#include "driver/request.h"

#include "support/compiler.h"
#include "support/file.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_STORE "pim-sweep"
#define DEFAULT_TUNING "pim.tuning"

enum { MAX_JOBS = 4096 };

enum {
    OPTION_REGION,
    OPTION_ARGUMENT,
    OPTION_STDIN,
    OPTION_VARY,
    OPTION_TIMEOUT,
    OPTION_VERBOSE,
    OPTION_JSON,
    OPTION_CSV,
    OPTION_HTML,
    OPTION_TUNE,
    OPTION_JOBS,
    OPTION_STORE,
    OPTION_PRINT_JOBS,
    OPTION_JOB,
    OPTION_COLLECT,
    OPTION_NO_PROGRESS
};

static const struct cli_option options[] = {
    {OPTION_REGION, "--region", "FUNCTION", "time only the calls of this function"},
    {OPTION_ARGUMENT, "--arg", "ARG", "give the program this argument; may be repeated"},
    {OPTION_STDIN, "--stdin", "FILE", "give the program this input"},
    {OPTION_TIMEOUT, "--timeout", "SECONDS", "stop a build or a run that takes longer"},
    {OPTION_JSON, "--json", "FILE", "write the comparison and both reports as JSON"},
    {OPTION_HTML, "--html", "FILE", "write a page of pictures"},
    {OPTION_VERBOSE, "--verbose", NULL, "show the commands"},
    {OPTION_VARY, "--vary", "KEY=A,B,...", "sweep over these values; may be repeated"},
    {OPTION_CSV, "--csv", "FILE", "write a row for each point of the sweep"},
    {OPTION_TUNE, "--tune", "[FILE]", "save each loop's best options (" DEFAULT_TUNING ")"},
    {OPTION_JOBS, "--jobs, -j", "N", "run N at a time (default: one for each core)"},
    {OPTION_STORE, "--store", "DIRECTORY", "keep results there, to resume (" DEFAULT_STORE ")"},
    {OPTION_PRINT_JOBS, "--print-jobs", NULL, "only print a shell command for each point"},
    {OPTION_JOB, "--job", "N", "only run point N, as those commands do"},
    {OPTION_COLLECT, "--collect", NULL, "only report the results that are in the store"},
    {OPTION_NO_PROGRESS, "--no-progress", NULL, "do not count the runs as they end"},
    HANDED_OPTIONS("--"),
    {0}};

const struct cli_tool compare_tool = {
    .name = "pim-compare",
    .usage = "[OPTION]... -- CC-ARGUMENT...",
    .purpose = "Build a program for the host and for PIM, run both, and compare them.",
    .options = options,
    .epilogue = "A KEY is an option from --offload on, a machine's parameter, arg, argN, -DNAME or "
                "cc.\n"
                "The exit status is 0 if the results are identical, 1 if not, and 2 for trouble.",
    .passes_unknown = true,
    .failure_status = STATUS_TROUBLE};

const struct cli_option *find_handed(const char *name)
{
    for (const struct cli_option *option = options; option->name; option++)
        if (option->id & HANDED_ON && strcmp(option->name + 2, name) == 0)
            return option;
    return NULL;
}

const char *spell_handed(struct arena *arena, const struct handed *option, const char *prefix)
{
    return arena_printf(arena, "%s%s%s%s", prefix, option->name, option->value ? "=" : "",
                        option->value ? option->value : "");
}

struct setup copy_setup(struct arena *arena, const struct setup *setup)
{
    struct setup copy = {.tuning = setup->tuning};
    VECTOR_EACH(option, &setup->options)
        VECTOR_PUSH(arena, &copy.options, *option);
    add_arguments(arena, &copy.cc_arguments, &setup->cc_arguments);
    add_arguments(arena, &copy.program_arguments, &setup->program_arguments);
    return copy;
}

void remove_handed(struct setup *setup, const char *name)
{
    size_t kept = 0;
    VECTOR_EACH(option, &setup->options)
        if (strcmp(option->name, name) != 0)
            setup->options.items[kept++] = *option;
    setup->options.count = kept;
}

static void hand_on(struct request *request, int id)
{
    struct cli *cli = &request->cli;
    const struct cli_option *row = options;
    while (row->id != id)
        row++;
    const struct handed option = {id, row->name + 2, cli->value};
    const char *spelt = spell_handed(&cli->arena, &option, "--");
    answer_if_help(cli, id, spelt);
    VECTOR_PUSH(&cli->arena, &request->setup.options, option);
    add_argument(&cli->arena, &request->for_jobs, spelt);
}

bool check_cc_argument(const char *argument, struct diagnostics *diag)
{
    if (is_word_of("-c -S -E -shared", argument) || skip_prefix(argument, "-o"))
        return diag_error(diag, "'%s' has no place here: the programs are built, run and removed",
                          argument);
    return strcmp(argument, "-") != 0 ||
           diag_error(diag, "the source is compiled twice, so it must be a file, not '-'");
}

/* pim-cc's spelling of an option means the same as ours: a machine must reach pim-sim too. */
static void read_cc_argument(struct request *request)
{
    struct cli *cli = &request->cli;
    const char *argument = cli->value, *own = skip_prefix(argument, "--pim-");
    const size_t length = own ? strcspn(own, "=") : 0;
    const struct cli_option *option =
        own ? find_handed(arena_strndup(&cli->arena, own, length)) : NULL;
    if (option && !option->value == !own[length]) {
        cli->value = option->value ? own + length + 1 : NULL;
        hand_on(request, option->id);
        return;
    }
    check_cc_argument(argument, &cli->diag);
    add_argument(&cli->arena, &request->setup.cc_arguments, argument);
}

static void read_option(struct request *request, int id)
{
    struct cli *cli = &request->cli;
    const char **const texts[] = {
        [OPTION_REGION] = &request->region, [OPTION_STDIN] = &request->input,
        [OPTION_JSON] = &request->json,     [OPTION_CSV] = &request->csv,
        [OPTION_HTML] = &request->html,     [OPTION_STORE] = &request->store};
    if ((size_t)id < COUNT_OF(texts) && texts[id])
        *texts[id] = cli->value;
    else if (id == OPTION_ARGUMENT)
        add_argument(&cli->arena, &request->setup.program_arguments, cli->value);
    else if (id == OPTION_VARY)
        add_argument(&cli->arena, &request->varied, cli->value);
    else if (id == OPTION_TUNE)
        request->tuned = cli->value ? cli->value : DEFAULT_TUNING;
    else if (id == OPTION_JOBS)
        cli_number(cli, "--jobs", 1, MAX_JOBS, &request->jobs);
    else if (id == OPTION_TIMEOUT)
        cli_number(cli, "--timeout", 1, UINT32_MAX, &request->timeout_seconds);
    else if (id == OPTION_JOB)
        cli_number(cli, "--job", 1, UINT32_MAX, &request->only_job);
    request->verbose |= id == OPTION_VERBOSE;
    request->prints_jobs |= id == OPTION_PRINT_JOBS;
    request->collects |= id == OPTION_COLLECT;
    request->hides_progress |= id == OPTION_NO_PROGRESS;
    if (id <= OPTION_VERBOSE || id == OPTION_STORE)
        add_argument(&cli->arena, &request->for_jobs, respell_option(cli, id, 0, ""));
}

void spare_input(struct request *request, const char *path)
{
    const char **outputs[] = {&request->json, &request->csv, &request->html, &request->tuned};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (!file_spares_input(*outputs[i], path, &request->cli.diag))
            *outputs[i] = NULL;
}

static void check_outputs(struct request *request)
{
    VECTOR_EACH(argument, &request->setup.cc_arguments)
        spare_input(request, *argument);
    VECTOR_EACH(option, &request->setup.options)
        spare_input(request, option->value);
    spare_input(request, request->input);
    const char *outputs[] = {request->json, request->csv, request->html, request->tuned};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        for (size_t j = 0; j < i; j++)
            if (outputs[i] && outputs[j] &&
                (strcmp(outputs[i], outputs[j]) == 0 || file_same(outputs[i], outputs[j])))
                diag_error(&request->cli.diag, "two outputs would go to '%s'", outputs[i]);
}

static void check_combination(struct request *request)
{
    const bool sweeps = request->varied.count;
    const int parts = request->prints_jobs + request->collects + (request->only_job > 0);
    bool has_tuning = false;
    VECTOR_EACH(option, &request->setup.options)
        has_tuning |= strcmp(option->name, "tuning") == 0;
    const struct {
        bool is_wrong;
        const char *message;
    } rules[] = {
        {!request->setup.cc_arguments.count && !request->cli.diag.errors,
         "nothing to build; try: pim-compare -- -O3 program.c"},
        {request->tuned && sweeps, "give --tune or --vary, not both"},
        {request->tuned && has_tuning, "--tune starts from the default, so it takes no --tuning"},
        {request->csv && !sweeps, "--csv needs --vary"},
        {parts && !sweeps, "--print-jobs, --job and --collect need --vary"},
        {parts > 1, "give only one of --print-jobs, --job and --collect"},
        {request->only_job && (request->json || request->csv || request->html),
         "--job only fills the store; --collect writes the reports"},
        {request->prints_jobs && request->input && !is_regular_file(request->input),
         "jobs can only take --stdin from a regular file"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].is_wrong)
            diag_error(&request->cli.diag, "%s", rules[i].message);
}

/* Every run needs the input, and a pipe can be read only once. */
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

static uint64_t core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint64_t)CPU_COUNT(&cores) : 1;
}

static void report_unknown(struct cli *cli)
{
    if (skip_prefix(cli->value, "--"))
        cli_report_unknown(cli, cli->value);
    else
        diag_error(&cli->diag, "unknown option '%s'; the compiler's options go after '--'",
                   cli->value);
}

static void warn_if_unoptimized(struct request *request)
{
    const char *compiler = getenv(COMPILER_VARIABLE);
    bool has_source = false, may_optimize = compiler && strstr(compiler, " -O");
    VECTOR_EACH(varied, &request->varied)
        may_optimize |= skip_prefix(*varied, "cc=") != NULL;
    VECTOR_EACH(argument, &request->setup.cc_arguments) {
        const char *suffix = strrchr(*argument, '.');
        has_source |= **argument != '-' && suffix && is_word_of(".c .cc .cpp .cxx", suffix);
        may_optimize |= skip_prefix(*argument, "-O") || **argument == '@';
    }
    if (has_source && !may_optimize && !request->only_job)
        diag_report(&request->cli.diag, SEVERITY_WARNING, (struct place){0},
                    "with no -O option the host's code is unoptimized, which inflates the "
                    "speed-up; try -O3");
}

bool read_request(struct request *request)
{
    struct cli *cli = &request->cli;
    request->store = DEFAULT_STORE;
    request->jobs = core_count();
    for (int id; (id = cli_next(cli)) != CLI_END;) {
        if (id == CLI_OPERAND)
            read_cc_argument(request);
        else if (id == CLI_UNKNOWN)
            report_unknown(cli);
        else if (id & HANDED_ON)
            hand_on(request, id);
        else
            read_option(request, id);
    }
    check_outputs(request);
    check_combination(request);
    if (!cli->diag.errors)
        warn_if_unoptimized(request);
    return !cli->diag.errors && keep_input(request);
}
