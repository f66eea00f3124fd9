/* pim-as: assembly with PIM instructions to an ELF object. libasm does the work;
   this file reads the command line and writes the result. */

#include "config.h"

#include "isagen/compile.h"
#include "libasm/assemble.h"
#include "libasm/profile.h"
#include "target/atomics.h"

#include <stdio.h>
#include <string.h>

enum { OPTION_OUTPUT, OPTION_DEBUG, OPTION_PROFILE, OPTION_ATOMICS };

static const struct cli_option option_table[] = {
    {OPTION_OUTPUT, "-o", "FILE", "write the object there, not to a.out"},
    {OPTION_DEBUG, "-g", NULL, "record the source's line numbers"},
    {OPTION_PROFILE, "--profile", NULL, "add probes, so that pim-sim times the host's code too"},
    {OPTION_ATOMICS, "--offload-atomics", NULL, "accept what pim-opt writes with this option"},
    ASSEMBLE_OPTIONS,
    TARGET_OPTIONS,
    {0},
};

static const struct cli_tool tool = {
    .name = "pim-as",
    .usage = "[OPTION]... [FILE]...",
    .purpose = "Assemble x86-64 and PIM instructions into an ELF object.",
    .options = option_table,
    .epilogue = "With no FILE, or when FILE is -, read standard input.\n"
                "Other options go to GNU as, which the variable PIM_AS may name.",
    .passes_unknown = true,
};

/* Options of GNU as whose value may be the next argument. */
static bool takes_value(const char *option)
{
    static const char *const names[] = {"MD",
                                        "debug-prefix-map",
                                        "elf-stt-common",
                                        "gdwarf-cie-version",
                                        "generate-missing-build-notes",
                                        "hash-size",
                                        "listing-cont-lines",
                                        "listing-lhs-width",
                                        "listing-lhs-width2",
                                        "listing-rhs-width",
                                        "march",
                                        "mtune",
                                        "multibyte-handling",
                                        "size-check"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(option + strspn(option, "-"), names[i]) == 0)
            return true;
    return false;
}

static void pass_on(struct cli *cli, const char *option, string_list *host_options)
{
    VECTOR_PUSH(&cli->arena, host_options, option);
    if (!takes_value(option))
        return;
    const char *value = cli_take(cli);
    if (value)
        VECTOR_PUSH(&cli->arena, host_options, value);
    else
        diag_error(&cli->diag, "option '%s' needs a value", option);
}

static bool spares_inputs(struct cli *cli, const string_list *inputs, const char *output)
{
    VECTOR_EACH(input, inputs)
        if (!file_spares_input(output, *input, &cli->diag))
            return false;
    return true;
}

/* pim-ld needs the code, and will find it in the cache. The user needs the errors now. */
static bool check_meanings(struct cli *cli, const struct target *target)
{
    VECTOR_EACH(description, &target->descriptions)
        if (description_has_code(*description) &&
            !description_compile(&cli->arena, *description, &cli->diag))
            return false;
    return true;
}

static bool resolve(struct cli *cli, struct target *target, bool has_atomics)
{
    const bool ok = target_resolve(target, &cli->arena, &cli->diag);
    if (has_atomics)
        target_add_atomics(target, &cli->arena);
    return ok;
}

static bool assemble(struct cli *cli, const struct assemble_options *options,
                     const string_list *inputs, bool profiles)
{
    struct assembly assembly;
    const bool ok = (profiles ? profile_files : assemble_files)(&cli->arena, options, inputs,
                                                                &assembly, &cli->diag);
    const bool object_is_stdout = strcmp(options->output, "-") == 0;
    if (assembly.printed.length)
        fwrite(assembly.printed.bytes, 1, assembly.printed.length,
               object_is_stdout ? stderr : stdout);
    /* Renaming over an older file would make ext4 write the new one to disk at once. */
    file_discard(options->output);
    return ok && fflush(stdout) == 0 && !ferror(stdout) &&
           file_write(options->output, assembly.object.bytes, assembly.object.length, &cli->diag);
}

int main(int argc, char **argv)
{
    struct cli cli;
    struct target target = {0};
    struct assemble_options options = {.target = &target, .output = "a.out"};
    string_list inputs = {0};
    bool profiles = false, has_atomics = false;

    cli_start(&cli, &tool, argc, argv);
    for (int id = 0; (id = cli_next(&cli)) != CLI_END;) {
        if (id == CLI_OPERAND)
            VECTOR_PUSH(&cli.arena, &inputs, cli.value);
        else if (id == OPTION_OUTPUT)
            options.output = cli.value;
        else if (id == OPTION_PROFILE)
            profiles = true;
        else if (id == OPTION_ATOMICS)
            has_atomics = true;
        else if (id == OPTION_DEBUG || id == CLI_UNKNOWN)
            pass_on(&cli, id == OPTION_DEBUG ? "-g" : cli.value, &options.host_options);
        else if (!assemble_option(&options, &cli, id))
            target_option(&target, &cli, id);
    }
    if (!inputs.count)
        VECTOR_PUSH(&cli.arena, &inputs, "-");

    if (spares_inputs(&cli, &inputs, options.output) &&
        (cli.diag.errors || !resolve(&cli, &target, has_atomics) ||
         !check_meanings(&cli, &target) || !assemble(&cli, &options, &inputs, profiles)))
        file_discard(options.output);
    return cli_finish(&cli);
}
