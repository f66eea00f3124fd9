/* Any word of the command that is a file's name counts. The preprocessor names the headers,
   and its macros show what -march=native meant. What the assembler reads is found by its
   directives, and libraries where the compiler says that it looks. */

#include "config.h"

#include "driver/sweep/sources.h"

#include "support/compiler.h"
#include "support/words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_NESTING = 8 };

struct scan {
    struct arena *arena;
    struct watch *watch;
    struct digest *digest;
    string_list libraries, library_directories, include_directories;
    struct map seen;
};

static void add_source(struct scan *scan, const char *path);

/* The assembler reads files too. In an asm statement, a backslash goes before each quote. */
static void add_assembler_files(struct scan *scan, const struct file *file, const char *directive)
{
    const char *const end = file->bytes + file->length;
    for (const char *at = file->bytes; (at = memchr(at, '.', (size_t)(end - at)));) {
        if (strncasecmp(at, directive, strlen(directive)) != 0) {
            at++;
            continue;
        }
        at += strlen(directive);
        at += strspn(at, " \t\\\"");
        const char *name = arena_strndup(scan->arena, at, strcspn(at, "\\\"\n"));
        add_source(scan, name);
        VECTOR_EACH(directory, &scan->include_directories)
            add_source(scan, arena_printf(scan->arena, "%s/%s", *directory, name));
    }
}

static void add_source(struct scan *scan, const char *path)
{
    void **seen = map_slot(&scan->seen, path, strlen(path));
    if (*seen || !watch_add(scan->watch, path, BY_BYTES, scan->digest))
        return;
    *seen = scan;
    struct arena scratch = {0};
    const struct file file = file_or_nothing(&scratch, path);
    add_assembler_files(scan, &file, ".include");
    add_assembler_files(scan, &file, ".incbin");
    arena_free(&scratch);
}

/* Does the option name no file, or one that the build writes? */
static bool names_no_input(const char *option)
{
    static const char *const prefixes[] = {
        "-D", "-U", "-M", "-Wp,-M", "-fopt-info", "-fdump-", "-Wl,-Map", "-Wl,--dependency-file"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (skip_prefix(option, prefixes[i]))
            return true;
    return false;
}

static string_list response_words(struct arena *arena, const char *path)
{
    struct diagnostics unheard = {.tool = "", .text.arena = arena};
    string_list words = {0};
    if (is_regular_file(path))
        words_read(arena, path, &words, &unheard);
    return words;
}

/* Appends each word and each part of one, as in -Wl,-T,FILE, with response files opened. */
static void gather_words(struct scan *scan, const string_list *arguments, unsigned depth,
                         string_list *words)
{
    for (size_t i = 0; i < arguments->count && depth < MAX_NESTING; i++) {
        const char *argument = arguments->items[i], *value = strchr(argument, '=');
        if (names_no_input(argument)) {
            i += compiler_option_takes_value(argument);
            continue;
        }
        add_argument(scan->arena, words, argument + (*argument == '@'));
        string_list parts = {0};
        if (*argument == '@')
            parts = response_words(scan->arena, argument + 1);
        else if (skip_prefix(argument, "-W") && strchr(argument, ','))
            parts = split_at(scan->arena, argument, ",");
        else if (*argument == '-' && value)
            add_argument(scan->arena, words, value + 1);
        gather_words(scan, &parts, depth + 1, words);
    }
}

static void note_value(struct scan *scan, const string_list *words, size_t at, const char *option,
                       string_list *values)
{
    const char *value = skip_prefix(words->items[at], option);
    if (value && (*value || at + 1 < words->count))
        add_argument(scan->arena, values, *value ? value : words->items[at + 1]);
}

/* The files that the arguments name. */
static void add_named_files(struct scan *scan, const string_list *arguments)
{
    string_list words = {0}, scripts = {0};
    gather_words(scan, arguments, 0, &words);
    for (size_t i = 0; i < words.count; i++) {
        note_value(scan, &words, i, "-l", &scan->libraries);
        note_value(scan, &words, i, "-L", &scan->library_directories);
        note_value(scan, &words, i, "-I", &scan->include_directories);
        note_value(scan, &words, i, "-T", &scripts);
    }
    add_arguments(scan->arena, &words, &scripts);
    VECTOR_EACH(word, &words)
        add_source(scan, *word);
}

/* The name in a line such as '# 1 "kernel.h" 1', which is written as a C string. */
static const char *marked_file(struct arena *arena, const char *line)
{
    struct text name = {.arena = arena};
    const char *at = line + strspn(line, "# 0123456789");
    if (*at != '"')
        return "";
    for (at++; *at && *at != '"'; at++) {
        char byte = *at;
        if (byte == '\\' && strspn(at + 1, "01234567") >= 3) {
            byte = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 3;
        } else if (byte == '\\' && at[1]) {
            byte = *++at;
        }
        text_append(&name, &byte, 1);
    }
    return text_string(&name);
}

/* The other lines follow from these, but for __TIME__ and its like. */
static void add_directives(struct scan *scan, const char *preprocessed)
{
    for (const char *line = preprocessed, *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        if (*line != '#')
            continue;
        digest_add(scan->digest, line, (size_t)(end - line));
        if (line[1] == ' ')
            add_source(scan, marked_file(scan->arena, line));
    }
}

static string_list search_path(struct arena *arena, const char *answer, const char *heading)
{
    const char *line = strstr(answer, heading);
    line = line ? line + strlen(heading) : "";
    return split_at(arena, arena_strndup(arena, line, strcspn(line, "\n")), ":");
}

/* ANSWER is the compiler's, to -print-search-dirs. */
static void add_searched_files(struct scan *scan, const char *answer)
{
    struct arena *arena = scan->arena;
    const string_list programs = search_path(arena, answer, "programs: ="),
                      parts = split_at(arena, "cc1 cc1plus as ld", " "),
                      system = search_path(arena, answer, "libraries: ="),
                      loaded = split_at(arena, getenv("LD_LIBRARY_PATH"), ":");
    VECTOR_EACH(part, &parts)
        watch_add_first(scan->watch, &programs, *part, BY_DATE, scan->digest);
    add_arguments(arena, &scan->library_directories, &system);
    VECTOR_EACH(name, &scan->libraries) {
        const char *shared = **name == ':' ? *name + 1 : arena_printf(arena, "lib%s.so", *name);
        watch_add_first(scan->watch, &scan->library_directories, shared, BY_BYTES, scan->digest);
        watch_add_first(scan->watch, &scan->library_directories,
                        arena_printf(arena, "lib%s.a", *name), BY_BYTES, scan->digest);
        watch_add_first(scan->watch, &loaded, shared, BY_BYTES, scan->digest);
    }
}

const char *ask_compiler(struct request *request, const char *question,
                         const string_list *arguments, const char **trouble)
{
    struct cli *cli = &request->cli;
    struct arena *arena = &cli->arena;
    const string_list words = split_at(arena, question, " ");
    struct process cc = {
        tool_command(arena, "pim-cc"), "/dev/null", temporary_path(arena, "answer", &cli->diag),
        temporary_path(arena, "errors", &cli->diag), .timeout_seconds = request->timeout_seconds};
    add_arguments(arena, &cc.arguments, &words);
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        if (skip_prefix(argument, "-M") || strcmp(argument, "-P") == 0)
            i += compiler_option_takes_value(argument);
        else
            add_argument(arena, &cc.arguments, argument);
    }
    if (!cc.output || !cc.errors)
        return NULL;
    if (tool_run(cli, &cc, false))
        return file_or_nothing(arena, cc.output).bytes;
    *trouble = file_or_nothing(arena, cc.errors).bytes;
    return NULL;
}

const char *sources_add(struct request *request, struct watch *watch, const string_list *arguments,
                        struct digest *digest)
{
    struct arena *arena = &request->cli.arena;
    struct scan scan = {arena, watch, digest, .seen.arena = arena};
    const char *trouble = NULL;
    add_named_files(&scan, arguments);
    const char *answer = ask_compiler(request, "-E -dD -w", arguments, &trouble);
    if (!answer)
        return trouble;
    add_directives(&scan, answer);
    if ((answer = ask_compiler(request, "-print-search-dirs", arguments, &trouble)))
        add_searched_files(&scan, answer);
    return trouble;
}
