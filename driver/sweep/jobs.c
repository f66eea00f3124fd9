/* A sweep as lines for a POSIX shell. Each stands alone: it needs neither this
   directory to start in, nor pim-compare on its PATH. */

#include "config.h"

#include "driver/sweep/sweep.h"

#include "support/compiler.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:"

static void put_quoted(struct text *text, const char *word)
{
    if (*word && *word != '=' && !word[strspn(word, PLAIN_CHARACTERS)]) {
        text_puts(text, word);
        return;
    }
    text_puts(text, "'");
    append_replacing(text, word, "'", "'\\''");
    text_puts(text, "'");
}

static void put_words(struct text *text, const string_list *words)
{
    VECTOR_EACH(word, words) {
        text_puts(text, " ");
        put_quoted(text, *word);
    }
}

bool print_jobs(const struct grid *grid)
{
    struct request *request = grid->request;
    struct cli *cli = &request->cli;
    struct text start = {.arena = &cli->arena}, end = start;
    const string_list program = tool_command(&cli->arena, compare_tool.name);
    const char *compiler = getenv(COMPILER_VARIABLE);
    char directory[PATH_MAX];
    if (!getcwd(directory, sizeof directory))
        return diag_error(&cli->diag, "cannot name the current directory: %s", strerror(errno));
    text_puts(&start, "cd ");
    put_quoted(&start, directory);
    text_puts(&start, " &&");
    if (compiler) {
        text_puts(&start, " " COMPILER_VARIABLE "=");
        put_quoted(&start, compiler);
    }
    put_words(&start, &program);
    put_words(&end, &request->for_jobs);
    text_puts(&end, " --");
    put_words(&end, &request->setup.cc_arguments);
    if (strchr(start.bytes, '\n') || strchr(end.bytes, '\n'))
        return diag_error(&cli->diag, "a job must fit on one line, but an argument has a newline");
    for (size_t job = 1; job <= grid->point_count; job++)
        printf("%s --job=%zu --jobs=1%s\n", start.bytes, job, end.bytes);
    return true;
}
