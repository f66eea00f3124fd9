/* Reads the options, and refuses those that make no sense together. */

#include "config.h"

#include "sim/options.h"

#include "libobj/descriptions.h"
#include "sim/model/feed.h"
#include "sim/replay.h"

#include <inttypes.h>

enum {
    OPTION_REPORT,
    OPTION_JSON,
    OPTION_ANNOTATE,
    OPTION_HTML,
    OPTION_REGION,
    OPTION_FUNCTIONAL,
    OPTION_CHECK,
    OPTION_TRACE,
    OPTION_TIMELINE,
    OPTION_MEMORY_TRACE,
    OPTION_FORMAT,
    OPTION_REPLAY,
    OPTION_REQUEST_SIZE,
    OPTION_OUTSTANDING,
    OPTION_NO_PROGRESS
};

static const struct cli_option table[] = {
    {OPTION_REPORT, "--report", "FILE", "write the report to FILE, not to standard error"},
    {OPTION_JSON, "--json", "FILE", "also write the report to FILE, as JSON"},
    {OPTION_ANNOTATE, "--annotate", NULL, "add the hot loops' code to the JSON"},
    {OPTION_HTML, "--html", "FILE", "also write a page with charts and the hot loops"},
    {OPTION_REGION, "--region", "FUNCTION", "limit every figure to the calls of FUNCTION"},
    {OPTION_FUNCTIONAL, "--functional", NULL, "only count instructions and bytes"},
    {OPTION_CHECK, "--check", NULL, "report reads of PIM registers that were never written"},
    {OPTION_TRACE, "--trace", "[FILE]", "print each PIM instruction with its addresses"},
    {OPTION_TIMELINE, "--timeline", "FILE", "write a timeline that Perfetto opens"},
    {OPTION_MEMORY_TRACE, "--memory-trace", "FILE", "write the requests that the vaults received"},
    {OPTION_FORMAT, "--memory-trace-format", "NAME", REQUEST_FORMATS " (default dramsim3)"},
    {OPTION_REPLAY, "--replay", "TRACE", "time a DRAMsim3 trace, or one of --isa's instructions"},
    {OPTION_REQUEST_SIZE, "--request-size", "BYTES", "what one line of either trace stands for"},
    {OPTION_OUTSTANDING, "--outstanding", "N", "replay at most N requests at a time"},
    {OPTION_NO_PROGRESS, "--no-progress", NULL, "show no progress on a terminal"},
    TARGET_OPTIONS,
    {0},
};

const struct cli_tool sim_tool = {
    .name = "pim-sim",
    .usage = "[OPTION]... PROGRAM [ARG]...\n"
             "  or:  pim-sim [OPTION]... --replay=TRACE --request-size=BYTES\n"
             "  or:  pim-sim [OPTION]... --replay=TRACE --isa=NAME",
    .purpose = "Run PROGRAM, and report its modelled time and energy on standard error.",
    .options = table,
    .epilogue = "The exit status is PROGRAM's, or 125 if pim-sim itself fails.\n"
                "It is 1 in place of 0 if --check finds anything.",
    .stops_at_operand = true,
    .failure_status = SIM_FAILURE_STATUS,
};

static void read_option(struct cli *cli, int id, struct options *options, struct run *run)
{
    switch (id) {
    case CLI_OPERAND:
        VECTOR_PUSH(run->arena, &run->command, cli->value);
        break;
    case OPTION_REPORT:
        options->report = cli->value;
        break;
    case OPTION_JSON:
        options->json = cli->value;
        break;
    case OPTION_ANNOTATE:
        options->annotates = true;
        break;
    case OPTION_HTML:
        options->html = cli->value;
        break;
    case OPTION_REGION:
        run->region = cli->value;
        break;
    case OPTION_FUNCTIONAL:
        run->is_functional = true;
        break;
    case OPTION_CHECK:
        run->checks = true;
        break;
    case OPTION_TRACE:
        options->traces = true;
        options->trace = cli->value;
        break;
    case OPTION_TIMELINE:
        options->timeline = cli->value;
        break;
    case OPTION_MEMORY_TRACE:
        options->memory_trace = cli->value;
        break;
    case OPTION_FORMAT:
        options->has_format = true;
        options->format =
            (enum request_format)cli_choice(cli, "--memory-trace-format", REQUEST_FORMATS);
        break;
    case OPTION_REPLAY:
        options->replay = cli->value;
        break;
    case OPTION_REQUEST_SIZE:
        cli_number(cli, "--request-size", 1, UINT16_MAX, &options->request_bytes);
        break;
    case OPTION_OUTSTANDING:
        cli_number(cli, "--outstanding", 1, FEED_MAX_OUTSTANDING, &options->outstanding);
        break;
    case OPTION_NO_PROGRESS:
        options->hides_progress = true;
        break;
    default:
        target_option(&run->target, cli, id);
    }
}

static void check_combination(const struct options *options, const struct run *run)
{
    const bool replays = options->replay;
    const bool skips_vaults = replays && replays_instructions(&run->target);
    const struct {
        bool is_wrong;
        const char *message;
    } rules[] = {
        {!replays && !run->command.count, "no program to run"},
        {replays && run->command.count, "give a program or --replay, not both"},
        {skips_vaults && (options->request_bytes || options->outstanding || options->timeline ||
                          options->memory_trace),
         "a trace of instructions takes no --request-size, --outstanding, --timeline or "
         "--memory-trace"},
        {replays && !skips_vaults && !options->request_bytes,
         "--replay needs --request-size: a trace has no sizes"},
        {replays && run->region, "--region needs a program, not --replay"},
        {replays && run->checks, "--check needs a program, not --replay"},
        {replays && options->traces, "--trace needs a program, not --replay"},
        {replays && run->is_functional, "--replay needs the time that --functional leaves out"},
        {options->timeline && run->is_functional,
         "--timeline needs the time that --functional leaves out"},
        {options->memory_trace && run->is_functional,
         "--memory-trace needs the time that --functional leaves out"},
        {options->annotates && !options->json, "--annotate needs --json"},
        {options->outstanding && !replays, "--outstanding needs --replay"},
        {options->has_format && !options->memory_trace,
         "--memory-trace-format needs --memory-trace"},
        {options->request_bytes && !replays && !options->memory_trace,
         "--request-size needs --replay or --memory-trace"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].is_wrong)
            diag_error(run->diag, "%s", rules[i].message);
}

static bool settle_request_size(struct options *options, const struct run *run)
{
    const uint32_t block_bytes = run->target.machine.block_bytes;
    if (!options->request_bytes)
        options->request_bytes = block_bytes;
    if (options->request_bytes > block_bytes)
        return diag_error(run->diag,
                          "--request-size is %" PRIu64 ", but a request stays within one block, "
                          "and block_bytes is %" PRIu32,
                          options->request_bytes, block_bytes);
    if (options->memory_trace && block_bytes % options->request_bytes)
        return diag_error(run->diag, "for --memory-trace, --request-size must be a power of two");
    return true;
}

bool read_options(struct cli *cli, struct options *options, struct run *run)
{
    for (int id; (id = cli_next(cli)) != CLI_END;)
        read_option(cli, id, options, run);
    if (run->command.count) {
        run->program = find_program(run->arena, run->command.items[0]);
        descriptions_of_program(run->arena, run->program, &run->target.recorded);
    }
    if (cli->diag.errors || !target_resolve(&run->target, run->arena, run->diag))
        return false;
    check_combination(options, run);
    return !cli->diag.errors && settle_request_size(options, run);
}
