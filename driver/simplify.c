/* Asking the compiler for plainer code, one function at a time.

   pim-opt understands most of what -O3 makes. But a compiler may carry a load in a
   register, or vectorize the inner loop of a nest whose outer loop we want. So the
   file is compiled again with such passes off, and a function keeps that form only
   if more of it is then offloaded. Every other function stays as the user's own
   flags made it, at its full speed.

   A function whose guards may decline also gets a twin: its best code, with no guard in it.
   That is kept if pim-opt can choose between the two as the function starts. */

#include "config.h"

#include "driver/cc.h"

#include "support/map.h"

#include <stdlib.h>
#include <string.h>

/* gcc's passes, the mildest loss first. Each level includes those before it. */
static const char *const gcc_levels[] = {"pre pcom unrolljam split-paths",
                                         "ifcvt vect slp1 cunroll"};
/* This one turns loops into calls of memset and memcpy, which are hard to beat on small arrays. */
#define GCC_IDIOMS "ldist"

/* A line of pim-opt's --summary. */
struct score {
    unsigned long innermost, nests, nested, tangled;
};

struct function {
    const char *name;
    struct score best;
    size_t level; /* at which it scored that; 0 for the user's own flags */
    bool has_twin;
};

typedef VECTOR(struct function) function_list;

static bool read_scores(struct cli *cli, const char *path, struct map *scores)
{
    struct file summary;
    if (!file_read(&cli->arena, path, &summary, &cli->diag))
        return false;
    for (const char *line = summary.bytes; *line; line += strcspn(line, "\n") + 1) {
        struct score read;
        char *rest = NULL;
        read.innermost = strtoul(line, &rest, 10);
        read.nests = strtoul(rest, &rest, 10);
        read.nested = strtoul(rest, &rest, 10);
        read.tangled = strtoul(rest, &rest, 10);
        struct score *score = *map_slot(scores, rest + 1, strcspn(rest + 1, "\n")) =
            ARENA_NEW(&cli->arena, struct score, 1);
        *score = read;
    }
    return true;
}

static struct score score_of(const struct map *scores, const char *name)
{
    const struct score *score = map_get(scores, name, strlen(name));
    return score ? *score : (struct score){0};
}

static bool is_better(const struct job *job, struct score new, struct score old)
{
    if (new.nests != old.nests)
        return new.nests > old.nests;
    /* An unrolled inner loop has a remainder loop, which the guard must find entered too. */
    if (new.nested != old.nested)
        return new.nested < old.nested;
    return new.innermost &&
           (new.tangled < old.tangled || (job->offloads_all && new.innermost > old.innermost));
}

/* A function's name, and the text from its .type directive to the next one. */
struct function_text {
    const char *name, *start;
    size_t length;
};

typedef VECTOR(struct function_text) text_list;

static text_list split_functions(struct cli *cli, const char *path)
{
    static const char type[] = "\n\t.type\t";
    text_list texts = {0};
    struct file assembly;
    if (!file_read(&cli->arena, path, &assembly, &cli->diag))
        return texts;
    for (const char *at = strstr(assembly.bytes, type), *next; at; at = next) {
        const char *start = at + strlen(type);
        next = strstr(start, type);
        VECTOR_PUSH(&cli->arena, &texts,
                    {arena_strndup(&cli->arena, start, strcspn(start, ",\n")), start,
                     next ? (size_t)(next - start) : strlen(start)});
    }
    return texts;
}

static bool holds(const struct function_text *text, const char *string)
{
    return memmem(text->start, text->length, string, strlen(string)) != NULL;
}

/* The functions that have loops, or that may have had before they became library calls. */
static bool list_functions(const struct unit *unit, function_list *functions)
{
    struct cli *cli = &unit->job->cli;
    struct map scores = {.arena = &cli->arena};
    if (!read_scores(cli, unit->summary, &scores))
        return false;
    const text_list texts = split_functions(cli, unit->assembly);
    VECTOR_EACH(text, &texts) {
        const char *name = text->name;
        const bool calls_idiom = unit->job->offloads_all && holds(text, "\tmem");
        if ((map_get(&scores, name, strlen(name)) || calls_idiom) && !strstr(name, ".cold") &&
            !strpbrk(name, "\":"))
            VECTOR_PUSH(&cli->arena, functions, {name, score_of(&scores, name)});
    }
    return functions->count > 0;
}

/* clang has no switch for one function's passes, but this stops those that matter. */
static void hold_back_clang(struct arena *arena, const string_list *names, string_list *command)
{
    VECTOR_EACH(name, names)
        add_option(arena, command, "-mllvm",
                   arena_printf(arena, "-force-attribute=%s:optsize", *name));
}

static void hold_back_gcc(struct arena *arena, const string_list *names, const char *passes,
                          string_list *command)
{
    struct text list = {.arena = arena};
    VECTOR_EACH(name, names)
        text_printf(&list, "%s%s", list.length ? "," : "", *name);
    const string_list each = split_at(arena, names->count ? passes : "", " ");
    VECTOR_EACH(pass, &each)
        add_argument(arena, command,
                     arena_printf(arena, "-fdisable-tree-%s=%s", *pass, list.bytes));
}

/* LEVEL is for all the functions, or 0 for each to have its own. */
static void add_level_flags(struct job *job, const function_list *functions, size_t level,
                            string_list *command)
{
    struct arena *arena = &job->cli.arena;
    string_list names[COUNT_OF(gcc_levels)] = {0};
    VECTOR_EACH(function, functions)
        for (size_t at = 0; at < COUNT_OF(names) && at < (level ? level : function->level); at++)
            add_argument(arena, &names[at], function->name);
    if (job->is_clang) {
        hold_back_clang(arena, &names[0], command);
        return;
    }
    for (size_t at = 0; at < COUNT_OF(names); at++)
        hold_back_gcc(arena, &names[at], gcc_levels[at], command);
    if (job->offloads_all)
        hold_back_gcc(arena, &names[0], GCC_IDIOMS, command);
}

/* A trial that fails, as it may with another version of the compiler, is simply not used. */
static const char *compile_at(const struct unit *unit, const function_list *functions, size_t level,
                              bool for_twins)
{
    struct job *job = unit->job;
    const char *assembly = scratch_file(job, ".s");
    if (!assembly)
        return NULL;
    string_list command = compile_command(unit, assembly);
    add_level_flags(job, functions, level, &command);
    /* A caller must not rely on what one of two twins does with registers or the stack. */
    if (for_twins && !job->is_clang) {
        add_argument(&job->cli.arena, &command, "-fno-ipa-ra");
        add_argument(&job->cli.arena, &command, "-fno-ipa-stack-alignment");
    }
    return try_quietly(job, &command) && mend_assembly(unit, assembly) ? assembly : NULL;
}

static const char *try_level(const struct unit *unit, function_list *functions, size_t level)
{
    struct job *job = unit->job;
    const char *assembly = compile_at(unit, functions, level, false),
               *summary = scratch_file(job, ".summary");
    if (!assembly || !summary)
        return NULL;
    struct map scores = {.arena = &job->cli.arena};
    const string_list command = optimize_command(unit, assembly, "/dev/null", summary);
    if (!try_quietly(job, &command) || !read_scores(&job->cli, summary, &scores))
        return NULL;
    VECTOR_EACH(function, functions)
        if (is_better(job, score_of(&scores, function->name), function->best))
            *function = (struct function){function->name, score_of(&scores, function->name), level};
    return assembly;
}

static void note_fusing_functions(struct cli *cli, const char *assembly, struct map *fusing)
{
    const text_list texts = split_functions(cli, assembly);
    VECTOR_EACH(text, &texts)
        if (holds(text, "\tvfm") || holds(text, "\tvfnm"))
            *map_slot(fusing, text->name, strlen(text->name)) = fusing;
}

/* gcc chooses late which multiplications to fuse, so other passes can move its choice. */
static void report_changes(const struct unit *unit, const function_list *functions,
                           const char *simplified)
{
    struct job *job = unit->job;
    const struct place place = {unit->input->path};
    struct map fusing = {.arena = &job->cli.arena};
    if (!job->is_clang && !job->never_fuses && !job->reassociates && !job->hides_warnings) {
        note_fusing_functions(&job->cli, unit->assembly, &fusing);
        note_fusing_functions(&job->cli, simplified, &fusing);
    }
    VECTOR_EACH(function, functions) {
        if (function->level && job->remarks)
            diag_report(&job->cli.diag, SEVERITY_REMARK, place,
                        "%s was compiled more plainly, which lets more of it be offloaded",
                        function->name);
        if (function->level && map_get(&fusing, function->name, strlen(function->name)))
            diag_report(&job->cli.diag, SEVERITY_WARNING, place,
                        "gcc may fuse other multiplications in %s than it would alone, and so "
                        "round differently; -ffp-contract=off or --pim-strict prevents that",
                        function->name);
    }
}

static const char *text_of(struct job *job, const char *path)
{
    struct file file;
    return path && file_read(&job->cli.arena, path, &file, &job->cli.diag) ? file.bytes : NULL;
}

/* Returns the file, or NULL if no function has a twin. FUNCTIONS are in the file's order. */
static const char *write_twins(struct job *job, const struct compilations *both,
                               function_list *functions)
{
    struct text joined = {.arena = &job->cli.arena};
    size_t done = 0;
    VECTOR_EACH(function, functions) {
        const struct twin_text twin = function->has_twin
                                          ? twin_text(joined.arena, both, function->name)
                                          : (struct twin_text){0};
        function->has_twin = twin.text && twin.place > done;
        if (!function->has_twin)
            continue;
        text_printf(&joined, "%.*s%s", (int)(twin.place - done), both->plain + done, twin.text);
        done = twin.place;
    }
    text_puts(&joined, both->plain + done);
    const char *path = done ? scratch_file(job, ".s") : NULL;
    return write_text(job, path, joined) ? path : NULL;
}

static bool compile_both(const struct unit *unit, const function_list *functions,
                         struct compilations *both)
{
    struct job *job = unit->job;
    bool is_plain = false;
    VECTOR_EACH(function, functions)
        is_plain |= function->level != 0;
    const char *best =
        text_of(job, is_plain ? compile_at(unit, &(function_list){0}, 0, true) : unit->assembly);
    const char *plain = is_plain ? text_of(job, compile_at(unit, functions, 0, true)) : best;
    if (best && plain)
        *both = compilations_of(&job->cli.arena, best, plain, job->is_clang);
    return best && plain;
}

/* Drops the twins to which OPTIMIZED never jumps. A plain function whose twin is always the
   quicker goes back to the user's own flags, and then the result is true. */
static bool drop_idle_twins(struct arena *arena, const char *optimized, function_list *functions)
{
    bool has_gone_back = false;
    VECTOR_EACH(function, functions) {
        const char *jump = arena_printf(arena, "\tjmp\t%s" TWIN_SUFFIX, function->name);
        const bool always_jumps = strstr(optimized, arena_printf(arena, "%s " TWIN_ALWAYS, jump));
        function->has_twin &= always_jumps || strstr(optimized, arena_printf(arena, "%s\n", jump));
        has_gone_back |= always_jumps && function->level;
        function->level = always_jumps ? 0 : function->level;
    }
    return has_gone_back;
}

/* NULL if no twin would be used. */
static const char *with_useful_twins(const struct unit *unit, function_list *functions)
{
    struct job *job = unit->job;
    struct compilations both;
    const char *optimized;
    bool is_wanted = false;
    VECTOR_EACH(function, functions)
        is_wanted |= function->has_twin = function->level || function->best.nests;
    do {
        if (!is_wanted || !compile_both(unit, functions, &both))
            return NULL;
        const char *trial = write_twins(job, &both, functions), *output = scratch_file(job, ".s");
        if (!trial || !output)
            return NULL;
        const string_list command = optimize_command(unit, trial, output, "/dev/null");
        optimized = try_quietly(job, &command) ? text_of(job, output) : NULL;
    } while (optimized && drop_idle_twins(&job->cli.arena, optimized, functions));
    return optimized ? write_twins(job, &both, functions) : NULL;
}

const char *simplified_assembly(const struct unit *unit)
{
    const struct job *job = unit->job;
    function_list functions = {0};
    if (job->strict || !job->offloads || !job->optimizes || !can_compile_again(unit) ||
        !list_functions(unit, &functions))
        return NULL;

    const char *trials[COUNT_OF(gcc_levels) + 1] = {0};
    for (size_t level = 1; level <= (job->is_clang ? 1 : COUNT_OF(gcc_levels)); level++)
        trials[level] = try_level(unit, &functions, level);
    const char *assembly = job->weighs ? with_useful_twins(unit, &functions) : NULL;
    bool levels_differ = false;
    VECTOR_EACH(function, &functions)
        levels_differ |= function->level != functions.items->level;
    if (!assembly)
        assembly =
            levels_differ ? compile_at(unit, &functions, 0, false) : trials[functions.items->level];
    if (assembly)
        report_changes(unit, &functions, assembly);
    return assembly;
}
