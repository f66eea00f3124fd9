/* Additions that the user may override come before the user's arguments, and
   libraries come after them. */

#include "config.h"

#include "ld/command.h"

#include "ld/placement.h"
#include "support/compiler.h"
#include "support/file.h"
#include "support/process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The Makefile gives the real ones. */
#ifndef BINDIR
#define BINDIR "/usr/local/bin"
#define LIBDIR "/usr/local/lib"
#endif

#define RUNNING_VARIABLE "PIM_LD_RUNNING"

/* Far below any system's limit on a command line. */
enum { MAX_COMMAND_BYTES = 100 * 1000 };

struct builder {
    struct arena *arena;
    string_list words;
};

static void add(struct builder *builder, const char *word)
{
    VECTOR_PUSH(builder->arena, &builder->words, word);
}

static void add_for_linker(struct builder *builder, const char *word)
{
    add(builder, "-Xlinker");
    add(builder, word);
}

/* The way from BINDIR to LIBDIR, which holds when the prefix is moved. */
static const char *library_directory_from_own(struct arena *arena)
{
    const char *from = BINDIR "/", *to = LIBDIR "/";
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    struct text way = {.arena = arena};
    for (const char *at = from + shared; *at; at++)
        if (at[0] != '/' && at[1] == '/')
            text_puts(&way, "../");
    text_puts(&way, to + shared);
    return text_string(&way);
}

static const char *find_directory(struct cli *cli, const char *library)
{
    struct arena *arena = &cli->arena;
    const char *own = process_own_directory(arena);
    const char *installed =
        own ? arena_printf(arena, "%s/%s", own, library_directory_from_own(arena)) : LIBDIR;
    const char *built = own ? arena_printf(arena, "%s/../lib/" LT_OBJDIR, own) : LIBDIR;
    const char *const places[] = {built, installed, LIBDIR};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char real[PATH_MAX];
        if (realpath(places[i], real) &&
            access(arena_printf(arena, "%s/%s", real, library), R_OK) == 0)
            return arena_strdup(arena, real);
    }
    diag_error(&cli->diag, "cannot find the simulator, %s, in '%s'", library, installed);
    return NULL;
}

static bool add_library(struct cli *cli, const struct request *request, const char *name,
                        struct builder *builder)
{
    const bool is_static = request->is_static && !request->shared;
    const char *library = arena_printf(&cli->arena, "%s.%s", name, is_static ? "a" : "so");
    const char *directory = find_directory(cli, library);
    if (!directory)
        return false;
    const char *path = arena_printf(&cli->arena, "%s/%s", directory, library);
    if (is_static) {
        add_for_linker(builder, path);
        return true;
    }
    if (strchr(directory, ':'))
        return diag_error(&cli->diag, "the simulator is in '%s', but a run path cannot hold ':'",
                          directory);
    add(builder, "-Wl,--push-state,-Bdynamic,--no-as-needed");
    add_for_linker(builder, path);
    add(builder, "-Wl,--pop-state,-rpath");
    add_for_linker(builder, directory);
    return true;
}

/* The libraries that call malloc come later, so its wrappers are asked for at once. */
static bool add_placed_heap(struct cli *cli, const struct request *request, struct builder *builder)
{
    for (const char *at = PLACED_ALLOCATORS; request->is_static && *at; at += *at == ' ') {
        const int length = (int)strcspn(at, " ");
        add(builder,
            arena_printf(&cli->arena, "-Wl,--wrap=%.*s,-u,__wrap_%.*s", length, at, length, at));
        at += length;
    }
    return add_library(cli, request, "libpimplace", builder);
}

static void add_cxx_library(const struct request *request, struct builder *builder)
{
    add(builder, "-Wl,--push-state,--as-needed");
    if (request->static_cxx_library)
        add(builder, "-Wl,--push-state,-Bstatic");
    add(builder, request->llvm_cxx_library ? "-lc++" : "-lstdc++");
    if (request->static_cxx_library)
        add(builder, "-Wl,--pop-state");
    add(builder, "-lm");
    add(builder, "-Wl,--pop-state");
}

/* Moves the words from FIRST on to a response file, if they are many. */
static bool shorten(struct cli *cli, struct builder *builder, size_t first)
{
    struct text text = {.arena = &cli->arena};
    for (size_t i = first; i < builder->words.count; i++) {
        text_puts(&text, "\"");
        for (const char *at = builder->words.items[i]; *at; at++) {
            if (*at == '"' || *at == '\\')
                text_puts(&text, "\\");
            text_append(&text, at, 1);
        }
        text_puts(&text, "\"\n");
    }
    if (text.length < MAX_COMMAND_BYTES)
        return true;
    const char *path = temporary_path(&cli->arena, "arguments", &cli->diag);
    if (!path || !file_write(path, text.bytes, text.length, &cli->diag))
        return false;
    builder->words.count = first;
    add(builder, arena_printf(&cli->arena, "@%s", path));
    return true;
}

static bool build(struct cli *cli, const struct request *request, struct additions additions,
                  const char *output, bool traced, struct builder *builder)
{
    compiler_add_command(&cli->arena, &builder->words);
    const size_t first = builder->words.count;
    add(builder, "-o");
    add(builder, output[0] == '@' ? arena_printf(&cli->arena, "./%s", output) : output);
    /* GNU ld lists an archive's members only if it is asked twice. */
    if (traced && request->has_inputs)
        add(builder, "-Wl,-t,-t");
    /* Else one input without a stack note would make the stack executable. */
    if (request->has_inputs && !request->states_stack)
        add(builder, "-Wl,-z,noexecstack");
    if (additions.fixed_addresses)
        add(builder, "-no-pie");
    if (additions.script) {
        add_for_linker(builder, "-T");
        add_for_linker(builder, additions.script);
    }
    VECTOR_EACH(object, &additions.objects)
        add_for_linker(builder, *object);
    /* The simulator wraps some of the C library's functions, so it must come before that. */
    const string_list *arguments = &request->arguments;
    size_t next = 0;
    while (next < arguments->count && strcmp(arguments->items[next], "-lc") != 0)
        add(builder, arguments->items[next++]);
    if (additions.placed_heap && !add_placed_heap(cli, request, builder))
        return false;
    if (additions.simulator && !add_library(cli, request, "libpimsim", builder))
        return false;
    while (next < arguments->count)
        add(builder, arguments->items[next++]);
    if (additions.objects.count)
        add(builder, "-Wl,--push-state,--as-needed,-lm,--pop-state");
    if (additions.cxx_library)
        add_cxx_library(request, builder);
    return shorten(cli, builder, first);
}

static bool read_stream(struct cli *cli, const char *path, const char **text)
{
    struct file file = {.bytes = ""};
    const bool ok = !path || file_read(&cli->arena, path, &file, &cli->diag);
    *text = file.bytes;
    return ok;
}

bool command_run(struct cli *cli, const struct request *request, struct additions additions,
                 const char *output, bool traced, struct outcome *outcome)
{
    struct builder builder = {.arena = &cli->arena};
    struct process process = {.input = request->standard_input};
    process.errors = temporary_path(&cli->arena, "errors", &cli->diag);
    if (!process.errors || !build(cli, request, additions, output, traced, &builder))
        return false;
    process.output = traced || additions.captured_output
                         ? temporary_path(&cli->arena, "trace", &cli->diag)
                         : NULL;
    process.arguments = builder.words;
    if (!process_run(&cli->arena, &process, &cli->diag))
        return false;
    *outcome = (struct outcome){.succeeded = process.status == 0, .status = process.status};
    return read_stream(cli, process.output, &outcome->printed) &&
           read_stream(cli, process.errors, &outcome->errors);
}

bool command_prepare(struct cli *cli)
{
    if (getenv(RUNNING_VARIABLE))
        return diag_error(&cli->diag, "the compiler that pim-ld runs has run pim-ld again; "
                                      "set " COMPILER_VARIABLE " to a host compiler");
    setenv(RUNNING_VARIABLE, "1", true);

    string_list compiler = {0};
    compiler_add_command(&cli->arena, &compiler);
    VECTOR_EACH(word, &compiler)
        if (strcmp(*word, "pim-cc") == 0 || has_suffix(*word, "/pim-cc"))
            unsetenv(COMPILER_VARIABLE);
    return true;
}

const char *without_lines(struct arena *arena, const char *text, const char *word)
{
    struct text result = {.arena = arena};
    for (const char *at; (at = strstr(text, word)); text = at + (*at == '\n')) {
        const char *before = memrchr(text, '\n', (size_t)(at - text));
        text_append(&result, text, before ? (size_t)(before + 1 - text) : 0);
        /* GNU ld's map breaks the line after a long name. */
        at += strlen(word);
        at += skip_prefix(at, "\n ") != NULL;
        at += strcspn(at, "\n");
    }
    text_puts(&result, text);
    return text_string(&result);
}
