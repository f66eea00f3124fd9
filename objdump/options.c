/* The options are spelt as GNU objdump spells them, and run together as in -dr. */

#include "config.h"

#include "objdump/options.h"

#include "objdump/annotate.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A flag's id is the place of its field; the other ids come after those. */
#define FLAG(field) ((int)offsetof(struct options, field))

enum {
    OPTION_FUNCTION = FLAG(syntax),
    OPTION_SECTION,
    OPTION_DIALECT,
    OPTION_INCLUDE,
    OPTION_ANNOTATE,
    OPTION_START,
    OPTION_STOP
};

static const struct cli_option table[] = {
    {FLAG(code), "-d", NULL, "disassemble the code, with PIM instructions in place"},
    {OPTION_FUNCTION, "--disassemble", "[SYM]", "the same; or only the symbol SYM"},
    {FLAG(all_as_code), "-D, --disassemble-all", NULL, "disassemble every section"},
    {FLAG(file_header), "-f, --file-headers", NULL, "show the file's header and its PIM notes"},
    {FLAG(section_headers), "-h, --section-headers, --headers", NULL, "list the sections"},
    {FLAG(symbols), "-t, --syms", NULL, "list the symbols"},
    {FLAG(dynamic_symbols), "-T, --dynamic-syms", NULL, "list the dynamic symbols"},
    {FLAG(relocations), "-r, --reloc", NULL, "list the relocations; with -d, among the code"},
    {FLAG(dynamic_relocations), "-R, --dynamic-reloc", NULL, "list the dynamic relocations"},
    {FLAG(contents), "-s, --full-contents", NULL, "show the bytes of the sections"},
    {OPTION_SECTION, "-j, --section", "NAME", "show only the section NAME; may be repeated"},
    {FLAG(line_numbers), "-l, --line-numbers", NULL, "show file names and line numbers"},
    {FLAG(source), "-S, --source", NULL, "disassemble, with the source among the code"},
    {OPTION_INCLUDE, "-I, --include", "DIR", "look for source files in DIR too"},
    {OPTION_DIALECT, "-M, --disassembler-options", "LIST", "the syntax: intel|att (default intel)"},
    {FLAG(demangle), "-C, --demangle", NULL, "decode C++ names"},
    {FLAG(wide), "-w, --wide", NULL, "do not fold long lines"},
    {FLAG(show_zeros), "-z, --disassemble-zeroes", NULL, "do not skip runs of zeros"},
    {FLAG(hide_bytes), "--no-show-raw-insn", NULL, "leave out the bytes of instructions"},
    {FLAG(raw_sites), "--raw-sites", NULL,
     "show issue sites and probes as x86, and .pim.text apart"},
    {OPTION_ANNOTATE, "--annotate", "REPORT", "disassemble, with the figures of pim-sim --json"},
    {OPTION_START, "--start-address", "ADDRESS", "show nothing below ADDRESS"},
    {OPTION_STOP, "--stop-address", "ADDRESS", "show nothing from ADDRESS on"},
    TARGET_OPTIONS,
    {0},
};

const struct cli_tool objdump_tool = {
    .name = "pim-objdump",
    .usage = "OPTION... [FILE]...",
    .purpose = "Show what is in objects, archives and programs (default a.out).",
    .options = table,
};

static bool is_flag_letter(char letter)
{
    for (const struct cli_option *option = table; option->name; option++)
        if (option->name[1] == letter && letter != '-')
            return !option->value;
    return false;
}

/* If the next argument is like -dr, makes it -d -r. */
static void split_flags(struct cli *cli)
{
    const char *argument = cli_take(cli);
    if (!argument)
        return;
    if (!cli->options_ended && argument[0] == '-' && is_flag_letter(argument[1]) &&
        isalpha((unsigned char)argument[2])) {
        VECTOR_PUSH(&cli->arena, &cli->pending, arena_printf(&cli->arena, "-%s", argument + 2));
        argument = arena_strndup(&cli->arena, argument, 2);
    }
    VECTOR_PUSH(&cli->arena, &cli->pending, argument);
}

/* libopcodes would pass over a word that it does not know. */
static void read_dialect(struct options *options, struct cli *cli)
{
    for (const char *rest = cli->value; *(rest += strspn(rest, ", "));) {
        const char *word = cli->value = arena_strndup(&cli->arena, rest, strcspn(rest, ", "));
        rest += strlen(word);
        if (cli_choice(cli, "-M",
                       "intel|att|intel-mnemonic|att-mnemonic|suffix|x86-64|i386|i8086|amd64|"
                       "intel64|addr64|addr32|addr16|data32|data16") < 0)
            continue;
        if (skip_prefix(word, "att"))
            options->syntax = PIM_SYNTAX_ATT;
        else if (skip_prefix(word, "intel") && !has_suffix(word, "64"))
            options->syntax = PIM_SYNTAX_INTEL;
        options->host_options = arena_printf(&cli->arena, "%s,%s", options->host_options, word);
    }
}

static uint64_t read_address(struct cli *cli, const char *option)
{
    char *end = NULL;
    errno = 0;
    const uint64_t address = strtoull(cli->value, &end, 0);
    if (!isdigit((unsigned char)cli->value[0]) || *end || errno)
        diag_error(&cli->diag, "%s takes a number, such as 0x1000, not '%s'", option, cli->value);
    return address;
}

static void read_option(struct options *options, struct cli *cli, int id)
{
    struct arena *arena = &cli->arena;
    switch (id) {
    case CLI_OPERAND:
        VECTOR_PUSH(arena, &options->files, cli->value);
        break;
    case OPTION_FUNCTION:
        options->code = true;
        if (cli->value)
            VECTOR_PUSH(arena, &options->functions, (struct choice){cli->value});
        break;
    case OPTION_SECTION:
        VECTOR_PUSH(arena, &options->sections, (struct choice){cli->value});
        break;
    case OPTION_DIALECT:
        read_dialect(options, cli);
        break;
    case OPTION_INCLUDE:
        VECTOR_PUSH(arena, &options->source_directories, cli->value);
        break;
    case OPTION_ANNOTATE:
        options->code = true;
        options->annotations = annotations_read(arena, cli->value, &cli->diag);
        break;
    case OPTION_START:
        options->start = read_address(cli, "--start-address");
        break;
    case OPTION_STOP:
        options->stop = read_address(cli, "--stop-address");
        break;
    default:
        if (!target_option(&options->target, cli, id))
            *((bool *)options + id) = true;
    }
}

void options_read(struct options *options, struct cli *cli)
{
    *options = (struct options){.host_options = "intel", .stop = UINT64_MAX};
    for (int id = 0; split_flags(cli), (id = cli_next(cli)) != CLI_END;)
        read_option(options, cli, id);
    options->code |= options->all_as_code || options->source;
    if (!options->files.count)
        VECTOR_PUSH(&cli->arena, &options->files, "a.out");
    if (cli->diag.errors || !target_resolve(&options->target, &cli->arena, &cli->diag))
        return;
    if (options->start >= options->stop)
        diag_error(&cli->diag, "the stop address must lie above the start address");
    if (!(options->file_header || options->section_headers || options->symbols ||
          options->dynamic_symbols || options->relocations || options->dynamic_relocations ||
          options->contents || options->code))
        diag_error(&cli->diag, "say what to show, with -d, -h, -t, -r or -s; see --help");
}

bool choices_find(const choice_list *choices, const char *name)
{
    bool found = false;
    VECTOR_EACH(choice, choices)
        if (strcmp(choice->name, name) == 0)
            found = choice->was_found = true;
    return found;
}

bool options_show_section(const struct options *options, const char *name)
{
    return !options->sections.count || choices_find(&options->sections, name);
}
