/* What assembly does not show: that a function returns nothing.

   pim-opt must otherwise take the last value that a loop leaves in xmm0 or rax for
   the function's result, and have the host wait for it. gcc lists prototypes with
   -aux-info, one to a line, with a comment before each that ends in F for a definition. */

#include "config.h"

#include "driver/cc.h"

#include "support/map.h"

#include <string.h>

static bool is_c(const struct input *input)
{
    const char *suffix = strrchr(input->path, '.');
    return input->language ? is_word_of("c cpp-output", input->language)
                           : suffix && is_word_of(".c .i", suffix);
}

/* A nested function is listed as any other, so one name may have several definitions. Whatever
   might be the name of one that returns a value goes to OTHERS. */
static void sort_definition(const char *line, string_list *voids, struct map *others)
{
    const char *after = strstr(line, "F */ ");
    const char *type = after ? strchr(after + strlen("F */ "), ' ') : NULL;
    const char *name = type ? skip_prefix(type, " void ") : NULL;
    size_t length = name ? strcspn(name, " (*") : 0;
    if (length && skip_prefix(name + length, " (") && name[length + 2] != '*') {
        VECTOR_PUSH(others->arena, voids, arena_strndup(others->arena, name, length));
        return;
    }
    for (name = type; name && *(name += strspn(name, " (*")); name += length) {
        length = strcspn(name, " (*");
        if (skip_prefix(name + length, " ("))
            *map_slot(others, name, length) = others;
    }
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

    string_list voids = {0};
    struct map others = {.arena = arena};
    for (const char *line = prototypes.bytes; *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        sort_definition(arena_strndup(arena, line, length), &voids, &others);
        line += length;
    }
    struct text names = {.arena = arena};
    VECTOR_EACH(name, &voids)
        if (!map_get(&others, *name, strlen(*name)))
            text_printf(&names, " %s", *name);
    return names.length ? text_string(&names) : NULL;
}
