/* Arguments wait on a stack, so a response file is expanded by pushing its
   words, and only when it is reached. */

#include "config.h"

#include "support/cli.h"

#include "support/file.h"
#include "support/interrupt.h"
#include "support/limit.h"
#include "support/words.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_RESPONSE_FILES = 2000, HELP_COLUMN = 28 };

static const struct cli_tool *running_tool;

static int failure_status(void)
{
    return running_tool->failure_status ? running_tool->failure_status : EXIT_FAILURE;
}

static void out_of_memory(void)
{
    if (arena_reached_limit())
        fprintf(stderr, "%s: error: the input needs too much memory (%s)\n", running_tool->name,
                limit_advice(LIMIT_MEMORY).text);
    else
        fprintf(stderr, "%s: error: out of memory\n", running_tool->name);
    exit(failure_status());
}

void cli_start(struct cli *cli, const struct cli_tool *tool, int argc, char **argv)
{
    *cli = (struct cli){.tool = tool, .diag = {.tool = tool->name, .text.arena = &cli->arena}};
    running_tool = tool;
    arena_on_exhaustion(out_of_memory);
    atexit(temporaries_remove);
    interrupts_catch(tool->name);
    if (!limits_read(&cli->arena, &cli->diag))
        exit(cli_finish(cli));
    while (--argc > 0)
        VECTOR_PUSH(&cli->arena, &cli->pending, argv[argc]);
}

static void push_response_file(struct cli *cli, const char *path)
{
    string_list words = {0};
    if (++cli->response_files > MAX_RESPONSE_FILES) {
        diag_error(&cli->diag, "more than %d response files; does '%s' name itself?",
                   MAX_RESPONSE_FILES, path);
        cli->pending.count = 0;
    } else if (words_read(&cli->arena, path, &words, &cli->diag)) {
        while (words.count)
            VECTOR_PUSH(&cli->arena, &cli->pending, words.items[--words.count]);
    }
}

const char *cli_take(struct cli *cli)
{
    while (cli->pending.count) {
        const char *argument = cli->pending.items[--cli->pending.count];
        if (cli->options_ended || argument[0] != '@' || !argument[1])
            return argument;
        push_response_file(cli, argument + 1);
    }
    return NULL;
}

static void print_option(const char *name, const char *value, const char *help)
{
    int width = printf("  %s", name);
    if (value && value[0] == '[')
        width += printf("[=%s", value + 1);
    else if (value)
        width += printf("%c%s", strstr(name, "--") ? '=' : ' ', value);
    if (width >= HELP_COLUMN - 1) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", help);
}

static void print_help(const struct cli_tool *tool)
{
    printf("Usage: %s %s\n%s\n\n", tool->name, tool->usage, tool->purpose);
    for (const struct cli_option *option = tool->options; option->name; option++)
        if (option->help)
            print_option(option->name, option->value, option->help);
    print_option("@FILE", NULL, "read more arguments from FILE");
    print_option("--help", NULL, "print this help");
    print_option("--version", NULL, "print the version");
    if (tool->epilogue)
        printf("\n%s\n", tool->epilogue);
}

/* The rest of ARGUMENT after one of OPTION's names, or NULL. Only a one-letter
   name may have its value joined to it without '='. */
static const char *match(const struct cli_option *option, const char *argument, bool joined)
{
    for (const char *name = option->name; *name; name += strspn(name, ", ")) {
        const size_t length = strcspn(name, ",");
        if (strncmp(argument, name, length) == 0) {
            const char *rest = argument + length;
            if (joined ? length == 2 && option->value : !*rest || (length > 2 && *rest == '='))
                return rest;
        }
        name += length;
    }
    return NULL;
}

static bool take_value(struct cli *cli, const struct cli_option *option, const char *argument,
                       const char *rest)
{
    const int length = (int)(rest - argument);
    cli->value = NULL;
    if (!option->value)
        return !*rest || diag_error(&cli->diag, "option '%.*s' takes no value", length, argument);
    if (*rest)
        cli->value = rest + (length > 2);
    else if (option->value[0] == '[')
        return true;
    else
        cli->value = cli_take(cli);
    return cli->value || diag_error(&cli->diag, "option '%s' needs a value", argument);
}

static const struct cli_option *find_option(const struct cli_tool *tool, const char *argument,
                                            const char **rest)
{
    for (int joined = 0; joined <= 1; joined++)
        for (const struct cli_option *option = tool->options; option->name; option++)
            if ((*rest = match(option, argument, joined)))
                return option;
    return NULL;
}

void cli_report_unknown(struct cli *cli, const char *argument)
{
    const char *word = arena_strndup(&cli->arena, argument, strcspn(argument, "="));
    struct suggestion suggestion = {.word = word};
    for (const struct cli_option *option = cli->tool->options; option->name; option++) {
        const char *long_name = strstr(option->name, "--");
        if (long_name)
            suggestion_offer(&suggestion, long_name);
    }
    const char *advice = suggestion_advice(&cli->arena, &suggestion);
    diag_error(&cli->diag, "unknown option '%s'%s", word, *advice ? advice : "; see --help");
}

int cli_next(struct cli *cli)
{
    for (const char *argument = NULL; (cli->value = argument = cli_take(cli));) {
        if (cli->options_ended || argument[0] != '-' || !argument[1]) {
            cli->options_ended |= cli->tool->stops_at_operand;
            return CLI_OPERAND;
        }
        const char *rest = NULL;
        const struct cli_option *option = find_option(cli->tool, argument, &rest);
        if (option) {
            if (take_value(cli, option, argument, rest))
                return option->id;
        } else if (strcmp(argument, "--") == 0) {
            cli->options_ended = true;
        } else if (strcmp(argument, "--help") == 0) {
            print_help(cli->tool);
            exit(cli_finish(cli));
        } else if (strcmp(argument, "--version") == 0) {
            printf("%s (%s) %s\n", cli->tool->name, PACKAGE_NAME, PACKAGE_VERSION);
            exit(cli_finish(cli));
        } else if (cli->tool->passes_unknown) {
            return CLI_UNKNOWN;
        } else {
            cli_report_unknown(cli, argument);
        }
    }
    return CLI_END;
}

int cli_choice(struct cli *cli, const char *option, const char *choices)
{
    const char *choice = choices;
    for (int index = 0; *choice; index++) {
        const size_t length = strcspn(choice, "|");
        if (strlen(cli->value) == length && strncmp(cli->value, choice, length) == 0)
            return index;
        choice += length + (choice[length] == '|');
    }
    diag_error(&cli->diag, "%s takes %s, not '%s'", option, choices, cli->value);
    return -1;
}

bool cli_number(struct cli *cli, const char *option, uint64_t least, uint64_t most,
                uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoull(cli->value, &end, 10);
    if (isdigit((unsigned char)cli->value[0]) && !*end && !errno && *number >= least &&
        *number <= most)
        return true;
    return diag_error(&cli->diag, "%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                      option, least, most, cli->value);
}

void cli_flush(struct cli *cli)
{
    fwrite(text_string(&cli->diag.text), 1, cli->diag.text.length, stderr);
    cli->diag.text.length = 0;
}

int cli_finish(struct cli *cli)
{
    /* The cause of an earlier failure is lost, so it is provoked again. */
    if (ferror(stdout)) {
        errno = EIO;
        putchar('\n');
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        diag_error(&cli->diag, "cannot write to standard output: %s", strerror(errno));
    cli_flush(cli);
    const bool failed = cli->diag.errors > 0;
    temporaries_remove();
    arena_free(&cli->arena);
    return failed ? failure_status() : EXIT_SUCCESS;
}
