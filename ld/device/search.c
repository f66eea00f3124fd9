/* -l is followed as the host's linker follows it: the first directory that has the
   library wins, and there a shared one is preferred unless -Bstatic is in force. */

#include "config.h"

#include "ld/device/search.h"

#include "ld/device/archive.h"
#include "support/compiler.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct search {
    struct arena *arena;
    string_list directories;
    bool is_static;
    VECTOR(bool) saved; /* by --push-state */
};

static void add_directories(struct search *search, const char *list)
{
    for (const char *at = list; at && *at && *at != '\n'; at += *at == ':') {
        const size_t length = strcspn(at, ":\n");
        VECTOR_PUSH(search->arena, &search->directories, arena_strndup(search->arena, at, length));
        at += length;
    }
}

static void add_compilers_directories(struct search *search, const string_list *arguments)
{
    struct diagnostics ignored = {.tool = "", .text.arena = search->arena};
    struct process process = {.errors = "/dev/null"};
    process.output = temporary_path(search->arena, "directories", &ignored);
    compiler_add_command(search->arena, &process.arguments);
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        const bool has_value = compiler_option_takes_value(argument) && i + 1 < arguments->count;
        if (skip_prefix(argument, "-B") || skip_prefix(argument, "--sysroot")) {
            VECTOR_PUSH(search->arena, &process.arguments, argument);
            if (has_value)
                VECTOR_PUSH(search->arena, &process.arguments, arguments->items[i + 1]);
        }
        i += has_value || strcmp(argument, "-Xlinker") == 0;
    }
    VECTOR_PUSH(search->arena, &process.arguments, "-print-search-dirs");
    struct file printed;
    if (process.output && process_run(search->arena, &process, &ignored) &&
        file_read(search->arena, process.output, &printed, &ignored)) {
        const char *libraries = strrchr(printed.bytes, '='); /* the last line */
        add_directories(search, libraries ? libraries + 1 : NULL);
    }
    add_directories(search, "/usr/local/lib"); /* GNU ld's own */
}

static void add_named_directories(struct search *search, const string_list *arguments)
{
    bool is_awaited = false;
    VECTOR_EACH(argument, arguments) {
        if (strcmp(*argument, "-Xlinker") == 0)
            continue;
        const char *directory = is_awaited ? *argument : skip_prefix(*argument, "-L");
        if (!directory)
            directory = skip_prefix(*argument, "--library-path=");
        is_awaited = directory && !*directory;
        if (directory && *directory)
            VECTOR_PUSH(search->arena, &search->directories, directory);
    }
}

static const char *library_of(const char *argument)
{
    const char *name = skip_prefix(argument, "--library=");
    return name ? name : skip_prefix(argument, "-l");
}

static bool names_library(const string_list *arguments)
{
    VECTOR_EACH(argument, arguments)
        if (library_of(*argument))
            return true;
    return false;
}

static const char *find_library(const struct search *search, const char *name)
{
    struct arena *arena = search->arena;
    VECTOR_EACH(directory, &search->directories) {
        if (name[0] != ':' && !search->is_static &&
            access(arena_printf(arena, "%s/lib%s.so", *directory, name), F_OK) == 0)
            return NULL;
        const char *path = name[0] == ':' ? arena_printf(arena, "%s/%s", *directory, name + 1)
                                          : arena_printf(arena, "%s/lib%s.a", *directory, name);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

static void follow_state(struct search *search, const char *option)
{
    const char *name = option + strspn(option, "-");
    if (is_word_of("Bstatic dn non_shared static", name))
        search->is_static = true;
    else if (is_word_of("Bdynamic dy call_shared", name))
        search->is_static = false;
    else if (strcmp(name, "push-state") == 0)
        VECTOR_PUSH(search->arena, &search->saved, search->is_static);
    else if (strcmp(name, "pop-state") == 0 && search->saved.count)
        search->is_static = search->saved.items[--search->saved.count];
}

device_files search_device_files(struct arena *arena, const struct request *request, bool thorough)
{
    struct search search = {arena, .is_static = request->is_static || request->relocatable};
    add_named_directories(&search, &request->arguments);
    if (thorough && names_library(&request->arguments))
        add_compilers_directories(&search, &request->arguments);
    else
        add_directories(&search, getenv("LIBRARY_PATH"));

    device_files found = {0};
    size_t next_file = 0;
    for (size_t i = 0; i < request->arguments.count; i++) {
        const char *argument = request->arguments.items[i], *path = NULL;
        const char *library = library_of(argument);
        if (next_file < request->files.count && argument == request->files.items[next_file])
            path = request->files.items[next_file++];
        else if (library)
            path = find_library(&search, library);
        else if (argument[0] == '-')
            follow_state(&search, argument);
        if (path && file_is_device_object(path))
            VECTOR_PUSH(arena, &found, (struct device_file){i, path, false});
        else if (path && archive_has_device_object(arena, path))
            VECTOR_PUSH(arena, &found, (struct device_file){i, path, true});
    }
    return found;
}
