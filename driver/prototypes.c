/* What assembly does not show: that a function returns nothing.

   pim-opt must otherwise take the last value that a loop leaves in xmm0 or rax for
   the function's result, and have the host wait for it. gcc lists prototypes with
   -aux-info, one to a line, with a comment before each that ends in F for a definition. */

#include "config.h"

#include "driver/cc.h"

#include <string.h>

static bool is_c(const struct input *input)
{
    const char *suffix = strrchr(input->path, '.');
    return input->language ? is_word_of("c cpp-output", input->language)
                           : suffix && is_word_of(".c .i", suffix);
}

static void add_if_void(const char *line, struct text *names)
{
    const char *after = strstr(line, "F */ ");
    const char *type = after ? strchr(after + strlen("F */ "), ' ') : NULL;
    const char *name = type ? skip_prefix(type, " void ") : NULL;
    const size_t length = name ? strcspn(name, " (*") : 0;
    if (length && skip_prefix(name + length, " (") && name[length + 2] != '*')
        text_printf(names, " %.*s", (int)length, name);
}

const char *void_functions(const struct unit *unit)
{
    struct job *job = unit->job;
    struct arena *arena = &job->cli.arena;
    if (job->is_clang || !job->offloads || !job->optimizes || !can_compile_again(unit) ||
        !is_c(unit->input))
        return NULL;
    const char *listing = scratch_file(job, ".prototypes");
    if (!listing)
        return NULL;
    string_list command = compile_command(unit, "/dev/null");
    add_arguments(arena, &command,
                  &(string_list){(const char *[]){"-fsyntax-only", "-aux-info", listing}, 3});
    struct diagnostics unheard = {.tool = cc_tool.name, .text.arena = arena};
    struct file prototypes;
    if (!try_quietly(job, &command) || !file_read(arena, listing, &prototypes, &unheard))
        return NULL;

    struct text names = {.arena = arena};
    for (const char *line = prototypes.bytes; *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        add_if_void(arena_strndup(arena, line, length), &names);
        line += length;
    }
    return names.length ? text_string(&names) : NULL;
}
