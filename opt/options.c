/* Reads pim-opt's command line. */

#include "config.h"

#include "opt/options.h"

#include "target/atomics.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PASSES "flow|lift|plan|allocate"

enum {
    OPTION_OUTPUT,
    OPTION_SIZE,
    OPTION_VPU,
    OPTION_OFFLOAD,
    OPTION_ATOMICS,
    OPTION_POLICY,
    OPTION_REASSOCIATE,
    OPTION_EXCLUDE,
    OPTION_REMARKS,
    OPTION_SUMMARY,
    OPTION_DUMP
};

/* Choices are in the order of their enums. */
#define VPU_CHOICES "auto|primo|off"
#define OFFLOAD_CHOICES "auto|always|off"
#define POLICY_CHOICES "auto|primo"

static const struct cli_option option_table[] = {
    {OPTION_OUTPUT, "-o", "FILE", "write there, not to standard output"},
    ASSEMBLE_OPTIONS,
    {OPTION_SIZE, "--vector-size", "auto|primo|BYTES", "how wide rewritten loops are"},
    {OPTION_VPU, "--vpu", VPU_CHOICES, "how vaults are chosen; 'off' uses the lowest only"},
    {OPTION_OFFLOAD, "--offload", OFFLOAD_CHOICES, "which host loops move to the PIM"},
    {OPTION_ATOMICS, "--offload-atomics", NULL, "do updates of memory in the memory, atomically"},
    {OPTION_POLICY, "--policy", POLICY_CHOICES, "'primo' decides all as the PRIMO paper does"},
    {OPTION_REASSOCIATE, "--reassociate", NULL, "allow floating-point operations to be reordered"},
    {OPTION_EXCLUDE, "--exclude", "FUNCTION,...", "leave the loops of these functions alone"},
    {OPTION_REMARKS, "--remarks", NULL, "say what was done, or why it was not"},
    {OPTION_SUMMARY, "--summary", "FILE", "write how each function's loops fared, for a script"},
    {OPTION_DUMP, "--dump", "PASS,...", "show what these passes found: " PASSES},
    TARGET_OPTIONS,
    {0}};

const struct cli_tool opt_tool = {
    .name = "pim-opt",
    .usage = "[OPTION]... [FILE]",
    .purpose = "Optimize assembly for processing in memory, and assign its virtual registers.",
    .options = option_table};

bool opt_dumps(const struct opt_options *options, const char *pass)
{
    return options->dump && is_word_of(options->dump, pass);
}

static void read_dump(struct cli *cli, struct opt_options *options)
{
    const char *at = cli->value;
    options->dump = options->dump ? arena_printf(&cli->arena, "%s,%s", options->dump, at) : at;
    do {
        const size_t length = strcspn(at, ",");
        cli->value = arena_strndup(&cli->arena, at, length);
        cli_choice(cli, "--dump", PASSES);
        at += length;
    } while (*at++);
}

static void read_size(struct cli *cli, struct opt_options *options)
{
    char *end = NULL;
    const unsigned long long bytes = strtoull(cli->value, &end, 10);
    if (strcmp(cli->value, "auto") == 0) {
        options->size = SIZE_AUTO;
    } else if (strcmp(cli->value, "primo") == 0) {
        options->size = SIZE_PRIMO;
    } else if (isdigit((unsigned char)*cli->value) && !*end && bytes <= UINT32_MAX) {
        options->size = SIZE_FIXED;
        options->fixed_bytes = (uint32_t)bytes;
    } else {
        diag_error(&cli->diag, "--vector-size takes auto, primo or a number of bytes, not '%s'",
                   cli->value);
    }
}

static void check_size(struct cli *cli, const struct opt_options *options)
{
    const struct target *target = options->assemble.target;
    const uint64_t widest = (uint64_t)target->machine.vaults * target->machine.vpu.bytes;
    if (!pim_has_size(target->isas.items[0], options->fixed_bytes))
        diag_error(&cli->diag, "--vector-size: %s has no instructions of %" PRIu32 " bytes",
                   target->isas.items[0]->name, options->fixed_bytes);
    else if (options->fixed_bytes > widest)
        diag_error(&cli->diag, "--vector-size: the machine's widest register has %" PRIu64 " bytes",
                   widest);
}

static void read_option(struct cli *cli, int id, struct opt_options *options)
{
    switch (id) {
    case CLI_OPERAND:
        if (options->input)
            diag_error(&cli->diag, "more than one input: '%s' and '%s'", options->input,
                       cli->value);
        options->input = cli->value;
        break;
    case OPTION_OUTPUT:
        options->output = cli->value;
        break;
    case OPTION_SIZE:
        read_size(cli, options);
        break;
    case OPTION_VPU:
        options->vpu = (enum vpu_choice)cli_choice(cli, "--vpu", VPU_CHOICES);
        break;
    case OPTION_OFFLOAD:
        options->offload = (enum offload_choice)cli_choice(cli, "--offload", OFFLOAD_CHOICES);
        break;
    case OPTION_ATOMICS:
        options->offloads_atomics = true;
        break;
    case OPTION_POLICY:
        options->policy = (enum policy_choice)cli_choice(cli, "--policy", POLICY_CHOICES);
        break;
    case OPTION_REASSOCIATE:
        options->reassociate = true;
        break;
    case OPTION_EXCLUDE:
        options->excluded = arena_printf(&cli->arena, "%s,%s", options->excluded, cli->value);
        break;
    case OPTION_SUMMARY:
        options->summary = cli->value;
        break;
    case OPTION_REMARKS:
        options->remarks = true;
        break;
    case OPTION_DUMP:
        read_dump(cli, options);
        break;
    default:
        assemble_option(&options->assemble, cli, id);
    }
}

bool opt_read_options(struct cli *cli, struct opt_options *options)
{
    struct target *target = ARENA_NEW(&cli->arena, struct target, 1);
    bool size_given = false, vpu_given = false;
    *options = (struct opt_options){.assemble.target = target, .output = "-", .excluded = ""};
    for (int id; (id = cli_next(cli)) != CLI_END;) {
        size_given |= id == OPTION_SIZE;
        vpu_given |= id == OPTION_VPU;
        if (!target_option(target, cli, id))
            read_option(cli, id, options);
    }
    if (!options->input)
        options->input = "-";
    if (options->policy == POLICY_PRIMO && !size_given)
        options->size = SIZE_PRIMO;
    if (options->policy == POLICY_PRIMO && !vpu_given)
        options->vpu = VPU_PRIMO;
    if (target_resolve(target, &cli->arena, &cli->diag) && options->size == SIZE_FIXED)
        check_size(cli, options);
    if (options->offloads_atomics)
        target_add_atomics(target, &cli->arena);
    return !cli->diag.errors;
}
