/* The preprocessor names the headers, and its macros show what -march=native meant.
   The user's files count by their bytes. Tools, which are large, count by size and
   date, as ccache counts a compiler. */

#include "config.h"

#include "driver/sweep/inputs.h"

#include "support/compiler.h"
#include "support/words.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* The Makefile gives the real one. */
#ifndef LIBDIR
#define LIBDIR "/usr/local/lib"
#endif

enum { MAX_NESTING = 8 };

struct input_file {
    const char *path, *stamp, *digest;
};

struct sources {
    struct digest digest;
    const char *trouble;
};

/* One digest in the making. */
struct scan {
    struct inputs *inputs;
    struct arena *arena;
    struct digest digest;
    string_list libraries, library_directories, include_directories;
    struct map seen;
};

const char *file_stamp(struct arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return "";
    return arena_printf(arena, "%ld %ld.%ld", status.st_size, status.st_ctim.tv_sec,
                        status.st_ctim.tv_nsec);
}

/* Empty if it cannot be read, which the build or the run will then report. */
static struct file read_quietly(struct arena *arena, const char *path)
{
    struct diagnostics unheard = {.tool = "", .text.arena = arena};
    struct file file;
    const bool is_read = strcmp(path, "-") != 0 && *file_stamp(arena, path) &&
                         file_read(arena, path, &file, &unheard);
    return is_read ? file : (struct file){NULL, ""};
}

const char *file_digest(struct arena *arena, const char *path)
{
    struct arena scratch = {0};
    const struct file file = read_quietly(&scratch, path);
    struct digest digest = digest_start();
    digest_add(&digest, file.bytes, file.length);
    arena_free(&scratch);
    return file.name ? digest_spell(arena, digest) : "";
}

/* NULL unless it is a regular file. */
static const struct input_file *watch(struct scan *scan, const char *path, bool is_tool)
{
    void **slot = map_slot(&scan->inputs->files, path, strlen(path));
    if (!*slot) {
        struct input_file *file = *slot = ARENA_NEW(scan->arena, struct input_file, 1);
        struct stat status;
        *file = (struct input_file){path, file_stamp(scan->arena, path)};
        file->digest = is_tool && stat(path, &status) == 0
                           ? arena_printf(scan->arena, "%ld %ld.%ld", status.st_size,
                                          status.st_mtim.tv_sec, status.st_mtim.tv_nsec)
                           : file_digest(scan->arena, path);
        if (*file->stamp)
            VECTOR_PUSH(scan->arena, &scan->inputs->watched, file);
    }
    const struct input_file *file = *slot;
    return *file->stamp ? file : NULL;
}

const char *inputs_changed(const struct inputs *inputs)
{
    VECTOR_EACH(file, &inputs->watched)
        if (strcmp((*file)->stamp, file_stamp(&inputs->request->cli.arena, (*file)->path)) != 0)
            return (*file)->path;
    return NULL;
}

static bool add_file(struct scan *scan, const char *path, bool is_tool)
{
    const struct input_file *file = watch(scan, path, is_tool);
    if (file)
        digest_add_string(&scan->digest, file->digest);
    return file != NULL;
}

static string_list split(struct arena *arena, const char *text, const char *separators)
{
    string_list words = {0};
    for (size_t length; text && *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        add_argument(arena, &words, arena_strndup(arena, text, length));
    }
    return words;
}

/* The first file of that name in the DIRECTORIES. */
static void add_found(struct scan *scan, const string_list *directories, const char *name,
                      bool is_tool)
{
    VECTOR_EACH(directory, directories)
        if (add_file(scan, arena_printf(scan->arena, "%s/%s", *directory, name), is_tool))
            return;
}

static void add_program(struct scan *scan, const char *name)
{
    const string_list path = split(scan->arena, getenv("PATH"), ":");
    if (strchr(name, '/'))
        add_file(scan, name, true);
    else
        add_found(scan, &path, name, true);
}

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
    if (*seen || !add_file(scan, path, false))
        return;
    *seen = scan;
    struct arena scratch = {0};
    const struct file file = read_quietly(&scratch, path);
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
    if (strcmp(path, "-") != 0 && *file_stamp(arena, path))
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
            parts = split(scan->arena, argument, ",");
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

static void add_words(struct scan *scan, const string_list *words)
{
    digest_add(&scan->digest, &words->count, sizeof words->count);
    VECTOR_EACH(word, words)
        digest_add_string(&scan->digest, *word);
}

/* What pim-cc prints for the QUESTION; or, if it fails, NULL and its complaint in TROUBLE. */
static const char *ask_compiler(struct scan *scan, const char *question,
                                const string_list *arguments, const char **trouble)
{
    struct cli *cli = &scan->inputs->request->cli;
    const string_list words = split(scan->arena, question, " ");
    struct process cc = {tool_command(scan->arena, "pim-cc"), "/dev/null",
                         temporary_path(scan->arena, "answer", &cli->diag),
                         temporary_path(scan->arena, "errors", &cli->diag),
                         .timeout_seconds = scan->inputs->request->timeout_seconds};
    add_arguments(scan->arena, &cc.arguments, &words);
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        if (skip_prefix(argument, "-M") || strcmp(argument, "-P") == 0)
            i += compiler_option_takes_value(argument);
        else
            add_argument(scan->arena, &cc.arguments, argument);
    }
    if (!cc.output || !cc.errors)
        return NULL;
    if (tool_run(cli, &cc, false))
        return read_quietly(scan->arena, cc.output).bytes;
    *trouble = read_quietly(scan->arena, cc.errors).bytes;
    return NULL;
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
        digest_add(&scan->digest, line, (size_t)(end - line));
        if (line[1] == ' ')
            add_source(scan, marked_file(scan->arena, line));
    }
}

static string_list search_path(struct arena *arena, const char *answer, const char *heading)
{
    const char *line = strstr(answer, heading);
    line = line ? line + strlen(heading) : "";
    return split(arena, arena_strndup(arena, line, strcspn(line, "\n")), ":");
}

/* ANSWER is the compiler's, to -print-search-dirs. */
static void add_searched_files(struct scan *scan, const char *answer)
{
    struct arena *arena = scan->arena;
    const string_list programs = search_path(arena, answer, "programs: ="),
                      parts = split(arena, "cc1 cc1plus as ld", " "),
                      system = search_path(arena, answer, "libraries: ="),
                      loaded = split(arena, getenv("LD_LIBRARY_PATH"), ":");
    VECTOR_EACH(part, &parts)
        add_found(scan, &programs, *part, true);
    add_arguments(arena, &scan->library_directories, &system);
    VECTOR_EACH(name, &scan->libraries) {
        const char *shared = **name == ':' ? *name + 1 : arena_printf(arena, "lib%s.so", *name);
        add_found(scan, &scan->library_directories, shared, false);
        add_found(scan, &scan->library_directories, arena_printf(arena, "lib%s.a", *name), false);
        add_found(scan, &loaded, shared, false);
    }
}

static struct scan start_scan(struct inputs *inputs, struct digest digest)
{
    struct arena *arena = &inputs->request->cli.arena;
    return (struct scan){inputs, arena, digest, .seen.arena = arena};
}

static const struct sources *sources_of(struct inputs *inputs, const string_list *arguments)
{
    struct scan scan = start_scan(inputs, inputs->common);
    add_words(&scan, arguments);
    void **slot = map_slot(&inputs->sources, &scan.digest, sizeof scan.digest);
    if (*slot)
        return *slot;
    struct sources *sources = *slot = ARENA_NEW(scan.arena, struct sources, 1);
    add_named_files(&scan, arguments);
    const char *answer = ask_compiler(&scan, "-E -dD -w", arguments, &sources->trouble);
    if (answer)
        add_directives(&scan, answer);
    if (answer &&
        (answer = ask_compiler(&scan, "-print-search-dirs", arguments, &sources->trouble)))
        add_searched_files(&scan, answer);
    sources->digest = scan.digest;
    return sources;
}

bool inputs_keys(struct inputs *inputs, const struct trial *trial, struct keys *keys)
{
    const struct sources *sources = sources_of(inputs, &trial->setup.cc_arguments);
    struct scan scan = start_scan(inputs, sources->digest);
    const string_list for_sim = trial_sim_arguments(inputs->request, trial),
                      for_cc = trial_cc_arguments(scan.arena, trial);
    add_words(&scan, &for_sim);
    add_words(&scan, &trial->setup.program_arguments);
    VECTOR_EACH(option, &trial->setup.options)
        if (is_word_of("isa machine", option->name))
            add_file(&scan, option->value, false);
    keys->run = scan.digest;
    add_words(&scan, &for_cc);
    VECTOR_EACH(option, &trial->setup.options)
        if (trial->offloads && strcmp(option->name, "tuning") == 0)
            add_file(&scan, option->value, false);
    if (trial->offloads && trial->setup.tuning)
        digest_add_string(&scan.digest, trial->setup.tuning);
    keys->trial = digest_spell(scan.arena, scan.digest);
    keys->trouble = sources->trouble;
    return !inputs->request->cli.diag.errors;
}

static void add_own_tools(struct scan *scan)
{
    struct arena *arena = scan->arena;
    const string_list tools = split(arena, "pim-compare pim-cc pim-opt pim-as pim-ld pim-sim", " ");
    VECTOR_EACH(tool, &tools)
        add_program(scan, tool_command(arena, *tool).items[0]);
    const char *own = process_own_directory(arena);
    const char *places[] = {arena_printf(arena, "%s/../lib/" LT_OBJDIR, own ? own : "."),
                            arena_printf(arena, "%s/../lib", own ? own : "."), LIBDIR};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        add_file(scan, arena_printf(arena, "%s/libpimsim.so", places[i]), true);
        add_file(scan, arena_printf(arena, "%s/libpimsim.a", places[i]), true);
    }
}

bool inputs_start(struct inputs *inputs, struct request *request)
{
    struct arena *arena = &request->cli.arena;
    *inputs = (struct inputs){request, .sources.arena = arena, .files.arena = arena};
    struct scan scan = start_scan(inputs, digest_start());
    const char *trouble = "",
               *version = ask_compiler(&scan, "--version", &(string_list){0}, &trouble);
    if (!version) {
        text_puts(&request->cli.diag.text, trouble);
        return diag_error(&request->cli.diag, "the compiler cannot be run");
    }
    digest_add_string(&scan.digest, version);
    add_own_tools(&scan);
    string_list programs = split(arena, "as ld", " ");
    compiler_add_command(arena, &programs);
    add_words(&scan, &programs);
    VECTOR_EACH(program, &programs)
        add_program(&scan, *program);
    char directory[PATH_MAX];
    digest_add_string(&scan.digest, getcwd(directory, sizeof directory) ? directory : "");
    add_file(&scan, request->input, false);
    inputs->common = scan.digest;
    return true;
}
