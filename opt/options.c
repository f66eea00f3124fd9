/* Reads pim-opt's command line. */

#include "config.h"

#include "opt/options.h"

#include "opt/passes.h"
#include "target/atomics.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_OUTPUT,
    OPTION_SIZE,
    OPTION_VPU,
    OPTION_OFFLOAD,
    OPTION_ATOMICS,
    OPTION_POLICY,
    OPTION_UNROLL,
    OPTION_JAM,
    OPTION_PIPELINE,
    OPTION_PEEL,
    OPTION_REUSE,
    OPTION_HOIST,
    OPTION_FLATTEN,
    OPTION_SKEW,
    OPTION_PACK,
    OPTION_TUNING,
    OPTION_REASSOCIATE,
    OPTION_EXCLUDE,
    OPTION_REMARKS,
    OPTION_SUMMARY,
    OPTION_DUMP,
    OPTION_COUNT
};

/* Choices are in the order of their enums. */
#define VPU_CHOICES "auto|primo|off"
#define OFFLOAD_CHOICES "auto|always|off"
#define POLICY_CHOICES "auto|primo"
#define SWITCH_CHOICES "on|off"

/* Those that a tuning file may set. None of them changes what a loop computes. */
#define LOOP_OPTIONS                                                                               \
    "offload, vector-size, vpu, unroll, jam, pipeline, peel, reuse, hoist, flatten, skew"

enum { MAX_COPIES = 64 };

static const struct cli_option option_table[] = {
    {OPTION_OUTPUT, "-o", "FILE", "write there, not to standard output"},
    ASSEMBLE_OPTIONS,
    {OPTION_SIZE, "--vector-size", "auto|primo|BYTES", "how wide rewritten loops are"},
    {OPTION_VPU, "--vpu", VPU_CHOICES, "how vaults are chosen; 'off' uses the lowest only"},
    {OPTION_OFFLOAD, "--offload", OFFLOAD_CHOICES, "which host loops move to the PIM"},
    {OPTION_ATOMICS, "--offload-atomics", NULL, "do updates of memory in the memory, atomically"},
    {OPTION_POLICY, "--policy", POLICY_CHOICES, "'primo' decides all as the PRIMO paper does"},
    {OPTION_UNROLL, "--unroll", "auto|N", "vectors whose loads and stores are batched"},
    {OPTION_JAM, "--jam", "auto|N", "iterations of an enclosing loop that share each load"},
    {OPTION_PIPELINE, "--pipeline", SWITCH_CHOICES, "load a vector long before it is used"},
    {OPTION_PEEL, "--peel", SWITCH_CHOICES, "shorten the first vector to align the rest"},
    {OPTION_REUSE, "--reuse", SWITCH_CHOICES, "keep rows in registers across an enclosing loop"},
    {OPTION_HOIST, "--hoist", SWITCH_CHOICES, "run a nest's rows behind one guard"},
    {OPTION_FLATTEN, "--flatten", SWITCH_CHOICES, "join short rows into long vectors"},
    {OPTION_SKEW, "--skew", SWITCH_CHOICES, "run a sweep in place as a wavefront"},
    {OPTION_PACK, "--pack", SWITCH_CHOICES, "let a device's operations move and share words"},
    {OPTION_TUNING, "--tuning", "FILE", "give loops the options that pim-compare --tune found"},
    {OPTION_REASSOCIATE, "--reassociate", NULL, "allow floating-point operations to be reordered"},
    {OPTION_EXCLUDE, "--exclude", "FUNCTION,...", "leave the loops of these functions alone"},
    {OPTION_REMARKS, "--remarks", NULL, "say what was done, or why it was not"},
    {OPTION_SUMMARY, "--summary", "FILE", "write how each function's loops fared, for a script"},
    {OPTION_DUMP, "--dump", "PASS,...", "show what these passes found: " OPT_PASSES},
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
        cli_choice(cli, "--dump", OPT_PASSES);
        at += length;
    } while (*at++);
}

/* False unless the whole value is a decimal number. */
static bool read_number(const struct cli *cli, uint32_t *number)
{
    char *end = NULL;
    const unsigned long long read = strtoull(cli->value, &end, 10);
    *number = (uint32_t)read;
    return isdigit((unsigned char)*cli->value) && !*end && read <= UINT32_MAX;
}

static uint32_t read_copies(struct cli *cli, const char *option)
{
    uint32_t copies = 0;
    if (strcmp(cli->value, "auto") != 0 &&
        !(read_number(cli, &copies) && copies >= 1 && copies <= MAX_COPIES))
        diag_error(&cli->diag, "%s takes auto or a number from 1 to %d, not '%s'", option,
                   MAX_COPIES, cli->value);
    return copies;
}

static bool read_switch(struct cli *cli, const char *option)
{
    return cli_choice(cli, option, SWITCH_CHOICES) == 0;
}

static void read_size(struct cli *cli, struct opt_options *options)
{
    if (strcmp(cli->value, "auto") == 0) {
        options->size = SIZE_AUTO;
    } else if (strcmp(cli->value, "primo") == 0) {
        options->size = SIZE_PRIMO;
    } else if (read_number(cli, &options->fixed_bytes)) {
        options->size = SIZE_FIXED;
    } else {
        diag_error(&cli->diag, "--vector-size takes auto, primo or a number of bytes, not '%s'",
                   cli->value);
    }
}

const struct pim_isa *opt_vector_isa(const struct opt_options *options)
{
    const struct target *target = options->assemble.target;
    VECTOR_EACH(isa, &target->isas)
        if (pim_find_operation(*isa, "load", 4))
            return *isa;
    return target->isas.items[0];
}

const char *opt_size_misfit(struct arena *arena, const struct opt_options *options)
{
    const struct target *target = options->assemble.target;
    const uint64_t widest = (uint64_t)target->machine.vaults * target->machine.vpu.bytes;
    if (options->size != SIZE_FIXED)
        return NULL;
    const struct pim_isa *isa = opt_vector_isa(options);
    if (!pim_has_size(isa, options->fixed_bytes))
        return arena_printf(arena, "%s has no instructions of %" PRIu32 " bytes", isa->name,
                            options->fixed_bytes);
    if (options->fixed_bytes > widest)
        return arena_printf(arena, "the machine's widest register has %" PRIu64 " bytes", widest);
    return NULL;
}

const char *opt_vpu_name(enum vpu_choice choice)
{
    static const char *const names[] = {
        [VPU_AUTO] = "auto", [VPU_PRIMO] = "primo", [VPU_OFF] = "off"};
    return names[choice];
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
    case OPTION_UNROLL:
        options->unroll = read_copies(cli, "--unroll");
        break;
    case OPTION_JAM:
        options->jam = read_copies(cli, "--jam");
        break;
    case OPTION_PIPELINE:
        options->pipelines = read_switch(cli, "--pipeline");
        break;
    case OPTION_PEEL:
        options->peels = read_switch(cli, "--peel");
        break;
    case OPTION_REUSE:
        options->reuses = read_switch(cli, "--reuse");
        break;
    case OPTION_HOIST:
        options->hoists = read_switch(cli, "--hoist");
        break;
    case OPTION_SKEW:
        options->skews = read_switch(cli, "--skew");
        break;
    case OPTION_FLATTEN:
        options->flattens = read_switch(cli, "--flatten");
        break;
    case OPTION_PACK:
        options->packs = read_switch(cli, "--pack");
        break;
    case OPTION_TUNING:
        options->tuning_path = cli->value;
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

const char *opt_set_for_loop(struct arena *arena, struct opt_options *options, const char *name,
                             const char *value)
{
    struct cli cli = {&opt_tool, .diag = {"", {.arena = arena}}, .value = value};
    for (const struct cli_option *option = option_table; option->name; option++)
        if (is_word_of(LOOP_OPTIONS, name) && strcmp(option->name + 2, name) == 0) {
            read_option(&cli, option->id, options);
            const char *mistake = strstr(text_string(&cli.diag.text), name);
            return mistake ? arena_strndup(arena, mistake, strcspn(mistake, "\n")) : NULL;
        }
    return arena_printf(arena, "a loop has no option '%s'; it has " LOOP_OPTIONS, name);
}

/* The policy decides whatever no option does. The paper has none of our passes. */
static void apply_policy(struct opt_options *options, const bool *given)
{
    const bool is_primo = options->policy == POLICY_PRIMO;
    if (is_primo && !given[OPTION_SIZE])
        options->size = SIZE_PRIMO;
    if (is_primo && !given[OPTION_VPU])
        options->vpu = VPU_PRIMO;
    if (is_primo && !given[OPTION_UNROLL])
        options->unroll = 1;
    if (is_primo && !given[OPTION_JAM])
        options->jam = 1;
    options->pipelines |= !is_primo && !given[OPTION_PIPELINE];
    options->peels |= !is_primo && !given[OPTION_PEEL];
    options->reuses |= !is_primo && !given[OPTION_REUSE];
    options->hoists |= !is_primo && !given[OPTION_HOIST];
    options->flattens |= !is_primo && !given[OPTION_FLATTEN];
    options->skews |= !is_primo && !given[OPTION_SKEW];
}

bool opt_read_options(struct cli *cli, struct opt_options *options)
{
    struct target *target = ARENA_NEW(&cli->arena, struct target, 1);
    bool given[OPTION_COUNT] = {0};
    *options = (struct opt_options){
        .assemble.target = target, .output = "-", .excluded = "", .packs = true};
    for (int id; (id = cli_next(cli)) != CLI_END;) {
        if (id >= 0 && id < OPTION_COUNT)
            given[id] = true;
        if (!target_option(target, cli, id))
            read_option(cli, id, options);
    }
    if (!options->input)
        options->input = "-";
    apply_policy(options, given);
    const char *misfit = target_resolve(target, &cli->arena, &cli->diag)
                             ? opt_size_misfit(&cli->arena, options)
                             : NULL;
    if (misfit)
        diag_error(&cli->diag, "--vector-size: %s", misfit);
    if (options->offloads_atomics)
        target_add_atomics(target, &cli->arena);
    return !cli->diag.errors;
}
