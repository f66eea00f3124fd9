/* Finding and running a sibling tool. */

#include "driver/tool.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An exit status above this stands for a signal. */
enum { STATUS_KILLED = 128 };

const char *respell_option(struct cli *cli, int id, size_t skipped, const char *prefix)
{
    const struct cli_option *option = cli->tool->options;
    while (option->id != id)
        option++;
    return arena_printf(&cli->arena, "%s%s%s%s", prefix, option->name + skipped,
                        option->value ? "=" : "", option->value ? cli->value : "");
}

void answer_if_help(struct cli *cli, int id, const char *option)
{
    if ((id & FOR_ALL) != FOR_ALL || strcmp(cli->value, "help") != 0)
        return;
    struct process opt = {tool_command(&cli->arena, "pim-opt")};
    add_argument(&cli->arena, &opt.arguments, option);
    const bool answered = tool_run(cli, &opt, false);
    const int status = cli_finish(cli);
    exit(answered ? status : EXIT_FAILURE);
}

void append_replacing(struct text *text, const char *string, const char *old, const char *new)
{
    for (const char *found; (found = strstr(string, old)); string = found + strlen(old))
        text_printf(text, "%.*s%s", (int)(found - string), string, new);
    text_puts(text, string);
}

string_list split_at(struct arena *arena, const char *text, const char *separators)
{
    string_list words = {0};
    for (size_t length; text && *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        add_argument(arena, &words, arena_strndup(arena, text, length));
    }
    return words;
}

void add_argument(struct arena *arena, string_list *command, const char *argument)
{
    VECTOR_PUSH(arena, command, argument);
}

void add_option(struct arena *arena, string_list *command, const char *option, const char *value)
{
    add_argument(arena, command, option);
    if (value)
        add_argument(arena, command, value);
}

void add_arguments(struct arena *arena, string_list *command, const string_list *arguments)
{
    VECTOR_EACH(argument, arguments)
        VECTOR_PUSH(arena, command, *argument);
}

string_list tool_command(struct arena *arena, const char *name)
{
    string_list command = {0};
    const char *directory = process_own_directory(arena);
    const char *path = directory ? arena_printf(arena, "%s/%s", directory, name) : name;
    add_argument(arena, &command, access(path, X_OK) == 0 ? path : name);
    return command;
}

void show_command(const string_list *command)
{
    VECTOR_EACH(argument, command)
        fprintf(stderr, !**argument || strpbrk(*argument, " \t'$") ? " \"%s\"" : " %s", *argument);
    fputc('\n', stderr);
}

bool tool_was_in_time(struct cli *cli, const struct process *process, const char *name)
{
    return !process->timed_out ||
           diag_error(&cli->diag, "%s was stopped after --timeout=%" PRIu64 " seconds", name,
                      process->timeout_seconds);
}

bool tool_run(struct cli *cli, struct process *process, bool verbose)
{
    if (verbose)
        show_command(&process->arguments);
    if (!process_run(&cli->arena, process, &cli->diag) ||
        !tool_was_in_time(cli, process, process->arguments.items[0]))
        return false;
    if (process->status > STATUS_KILLED)
        diag_error(&cli->diag, "%s was ended by %s", process->arguments.items[0],
                   process_describe(&cli->arena, process->status));
    return process->status == 0;
}
