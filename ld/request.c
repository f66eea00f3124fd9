/* Two dialects meet here. An option goes to the linker, behind -Xlinker, if it is
   one of ld's or has two dashes and is not one of cc's; all else goes to cc as it
   is. Whichever way a word reaches the linker, -Wl, included, it is looked at once. */

#include "config.h"

#include "ld/request.h"

#include "support/compiler.h"
#include "support/file.h"

#include <string.h>
#include <sys/stat.h>

/* A flag is listed only for --help. Its id is its row, which gives its spelling back. */
enum { OPTION_OUTPUT, OPTION_LIBRARY, OPTION_DIRECTORY, OPTION_MAP, OPTION_PLACEMENT, OPTION_FLAG };

static const struct cli_option options[] = {
    {OPTION_OUTPUT, "-o, --output", "FILE", "write FILE (default a.out)"},
    {OPTION_LIBRARY, "-l, --library", "NAME", "link the library NAME"},
    {OPTION_DIRECTORY, "-L, --library-path", "DIR", "look for libraries in DIR"},
    {OPTION_MAP, "-Map", "FILE", "write a link map"},
    {OPTION_PLACEMENT, "--placement", "auto|off", "align and stagger large arrays (default off)"},
    {OPTION_FLAG, "-r", NULL, "make one object, to be linked again"},
    {OPTION_FLAG + 1, "-shared", NULL, "make a shared library"},
    {OPTION_FLAG + 2, "-static", NULL, "make a program that needs no shared library"},
    {OPTION_FLAG + 3, "-static-pie", NULL, "the same, position-independent"},
    {OPTION_FLAG + 4, "-pie", NULL, "make a position-independent program"},
    {OPTION_FLAG + 5, "-no-pie", NULL, "make a program with fixed addresses"},
    {OPTION_FLAG + 6, "--gc-sections", NULL, "drop the sections that nothing uses"},
    TARGET_OPTIONS,
    {0},
};

const struct cli_tool ld_tool = {
    .name = "pim-ld",
    .usage = "[OPTION]... FILE...",
    .purpose =
        "Link host and PIM objects, with the C library and the simulator, into one ELF file.",
    .options = options,
    .epilogue = "Other options, spelt as for ld or as for cc, are passed on in their order.\n"
                "PIM_CC names the compiler that drives the link (default cc).",
    .passes_unknown = true,
};

/* Lists of names, between blanks. ld takes its long names after one dash or two. */
static const char ld_flags[] =
    " ( ) d dc dn dp dy E M n N q S t V x X Bdynamic Bgroup Bno-symbolic Bstatic Bsymbolic"
    " Bsymbolic-functions allow-multiple-definition allow-shlib-undefined as-needed build-id"
    " call_shared cref disable-new-dtags eh-frame-hdr emit-relocs enable-new-dtags end-group"
    " export-dynamic fatal-warnings gc-sections melf_x86_64 no-as-needed no-gc-sections"
    " no-undefined no-whole-archive non_shared pop-state print-gc-sections print-map push-state"
    " start-group strip-all strip-debug trace warn-common whole-archive ";
static const char ld_valued[] =
    " b e h m R T u y z Map Tbss Tdata Ttext Ttext-segment audit auxiliary compress-debug-sections"
    " default-script defsym depaudit dependency-file dynamic-linker dynamic-list entry"
    " exclude-libs export-dynamic-symbol export-dynamic-symbol-list filter fini format hash-style"
    " icf ignore-unresolved-symbol image-base init just-symbols keep-unique oformat"
    " orphan-handling plugin plugin-opt require-defined retain-symbols-file rpath rpath-link script"
    " section-ordering-file section-start soname sort-section symbol-ordering-file trace-symbol"
    " undefined unresolved-symbols version-script wrap ";
static const char cc_long[] =
    " all-warnings ansi config coverage debug define-macro extra-warnings gcc-install-dir"
    " gcc-toolchain imacros include include-directory ld-path no-standard-libraries"
    " no-sysroot-suffix no-warnings optimize param pedantic pedantic-errors pipe print-file-name"
    " print-libgcc-file-name print-prog-name print-search-dirs profile rtlib save-temps specs"
    " static-libgcc static-libstdc++ std stdlib sysroot target undefine-macro unwindlib ";

/* ld's names for what cc must know too, since it picks the start-up files. */
static const struct {
    const char *names, *for_cc;
} modes[] = {
    {" i r Ur relocatable ", "-r"},  {" shared Bshareable ", "-shared"}, {" static ", "-static"},
    {" static-pie ", "-static-pie"}, {" pie pic-executable ", "-pie"},   {" no-pie ", "-no-pie"},
    {" nostdlib ", "-nostdlib"},
};

struct reader {
    struct request *request;
    struct cli *cli;
    const char *awaited; /* the linker's option whose value comes next */
    bool has_language;   /* -x is in force */
};

static bool is_listed(const char *list, const char *name)
{
    const size_t length = strcspn(name, "=");
    for (const char *at = list; *++at; at = strchr(at, ' '))
        if (strncmp(at, name, length) == 0 && at[length] == ' ')
            return true;
    return false;
}

static const char *without_dashes(const char *option)
{
    return option + 1 + (option[1] == '-');
}

static void push(struct reader *reader, const char *argument)
{
    VECTOR_PUSH(&reader->cli->arena, &reader->request->arguments, argument);
}

static const char *take_value(struct reader *reader, const char *option)
{
    const char *value = cli_take(reader->cli);
    if (!value)
        diag_error(&reader->cli->diag, "option '%s' needs a value", option);
    return value ? value : "";
}

static void note_input(struct reader *reader, const char *name)
{
    struct request *request = reader->request;
    request->has_inputs = true;
    request->chooses_libraries |= strstr(name, "libstdc++.") || strstr(name, "libc++.") ||
                                  (skip_prefix(name, "-l") && has_suffix(name, "c++"));
    if (name[0] != '-')
        VECTOR_PUSH(&reader->cli->arena, &request->files, name);
}

static const char *mode_for_cc(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (is_listed(modes[i].names, name))
            return modes[i].for_cc;
    return NULL;
}

static void note_mode(struct request *request, const char *mode)
{
    request->relocatable |= strcmp(mode, "-r") == 0;
    request->shared |= strcmp(mode, "-shared") == 0;
    request->states_pie |= has_suffix(mode, "-pie");
}

static void note_switch(bool *state, const char *option, const char *name)
{
    const char *negated = skip_prefix(option, "no-");
    if (strcmp(negated ? negated : option, name) == 0)
        *state = !negated;
}

/* The device link follows these as the host's linker does. */
static void note_device_options(struct request *request, const char *option, const char *word)
{
    note_switch(&request->collects, option, "gc-sections");
    note_switch(&request->prints_collected, option, "print-gc-sections");
    note_switch(&request->allows_duplicates, option, "allow-multiple-definition");
    request->allows_duplicates |= option[0] == 'z' && has_suffix(word, "muldefs");
    request->prints_map |= is_listed(" M print-map ", option);
}

/* Returns false for the words that name the output, which is given to cc instead. */
static bool note_linker_word(struct reader *reader, const char *word)
{
    struct request *request = reader->request;
    const char *option = reader->awaited, *value = word;
    reader->awaited = NULL;
    if (!option) {
        if (word[0] != '-' || skip_prefix(word, "-l")) {
            note_input(reader, word);
            return true;
        }
        option = without_dashes(word);
        value = strchr(option, '=');
        if (value)
            value++;
        else if (is_listed(ld_valued, option) || is_listed(" o output ", option))
            reader->awaited = option;
    }
    if (mode_for_cc(option))
        note_mode(request, mode_for_cc(option));
    if (option[0] == 'z')
        request->states_stack |= has_suffix(word, "execstack");
    note_device_options(request, option, word);
    request->traces |= is_listed(" t trace verbose ", option);
    request->lays_out |=
        option[0] == 'T' || is_listed(" script default-script section-start defsym ", option);
    if (value && is_listed(" Map ", option))
        request->map = value;
    if (value && is_listed(" dependency-file ", option))
        request->dependencies = value;
    if (!is_listed(" o output ", option))
        return true;
    request->output = value ? value : request->output;
    return false;
}

static void to_linker(struct reader *reader, const char *word)
{
    if (note_linker_word(reader, word)) {
        push(reader, "-Xlinker");
        push(reader, word);
    }
}

static void to_linker_each(struct reader *reader, const char *words)
{
    do {
        const size_t length = strcspn(words, ",");
        if (length)
            to_linker(reader, arena_strndup(&reader->cli->arena, words, length));
        words += length;
    } while (*words++);
}

static void to_cc(struct reader *reader, const char *option)
{
    struct request *request = reader->request;
    const char *name = without_dashes(option);
    note_mode(request, mode_for_cc(name) ? option : "");
    request->is_static |= is_listed(" static static-pie ", name);
    request->chooses_libraries |= is_listed(" nostdlib nodefaultlibs nostdlib++ ", name);
    request->lays_out |= name[0] == 'T';
    request->static_cxx_library |= strcmp(name, "static-libstdc++") == 0;
    request->llvm_cxx_library |= strcmp(name, "stdlib=libc++") == 0;
    push(reader, option);
    if (compiler_option_takes_value(option) && !strchr(option, '='))
        push(reader, take_value(reader, option));
}

/* To cc, -x names a language; to ld it is a flag, and a file or an option follows. */
static bool read_language(struct reader *reader, const char *option)
{
    const char *language = option + 2;
    if (!*language) {
        const string_list *pending = &reader->cli->pending;
        const char *next = pending->count ? pending->items[pending->count - 1] : "-";
        if (next[0] == '-' || strpbrk(next, "./@"))
            return false;
        language = cli_take(reader->cli);
    }
    reader->has_language = strcmp(language, "none") != 0;
    push(reader, "-x");
    push(reader, language);
    return true;
}

static void read_other_option(struct reader *reader, const char *option)
{
    const char *name = without_dashes(option), *words = skip_prefix(option, "-Wl,");
    if (words) {
        to_linker_each(reader, words);
    } else if (strcmp(option, "-Xlinker") == 0) {
        to_linker(reader, take_value(reader, option));
    } else if (mode_for_cc(name)) {
        to_cc(reader, mode_for_cc(name));
    } else if (skip_prefix(option, "-x") && read_language(reader, option)) {
        return;
    } else if (is_listed(ld_valued, name)) {
        to_linker(reader, option);
        if (reader->awaited)
            to_linker(reader, take_value(reader, option));
    } else if (option[1] == '-' ? !is_listed(cc_long, name)
                                : is_listed(ld_flags, name) || name[0] == 'z') {
        to_linker(reader, option);
    } else {
        to_cc(reader, option);
    }
}

/* The link may be run more than once, so standard input is kept in a file. */
static const char *keep_standard_input(struct reader *reader)
{
    struct cli *cli = reader->cli;
    struct file input;
    const char *copy = temporary_path(&cli->arena, "standard-input", &cli->diag);
    if (!copy || !file_read(&cli->arena, "-", &input, &cli->diag) ||
        !file_write(copy, input.bytes, input.length, &cli->diag))
        return "-";
    reader->request->standard_input = copy;
    return reader->has_language ? "-" : copy;
}

static void read_operand(struct reader *reader, const char *path)
{
    if (strcmp(path, "-") == 0)
        path = keep_standard_input(reader);
    else if (path[0] == '-' || path[0] == '@')
        path = arena_printf(&reader->cli->arena, "./%s", path);
    note_input(reader, path);
    push(reader, path);
}

/* GNU ld names the map after the output if it is given a directory, or a '%'. */
static const char *real_map_name(struct arena *arena, const char *map, const char *output)
{
    const char *percent = strchr(map, '%');
    struct stat status;
    if (percent)
        return arena_printf(arena, "%.*s%s%s", (int)(percent - map), map, output,
                            percent[1] ? percent + 1 : ".map");
    if (stat(map, &status) == 0 && S_ISDIR(status.st_mode))
        return arena_printf(arena, "%s/%s.map", map, base_name(output));
    return map;
}

static void read_option(struct reader *reader, int id, const char *spelling)
{
    struct cli *cli = reader->cli;
    switch (id) {
    case OPTION_OUTPUT:
        reader->request->output = cli->value;
        break;
    case OPTION_LIBRARY:
        push(reader, arena_printf(&cli->arena, "-l%s", cli->value));
        note_input(reader, arena_printf(&cli->arena, "-l%s", cli->value));
        break;
    case OPTION_DIRECTORY:
        push(reader, "-L");
        push(reader, cli->value);
        break;
    case OPTION_MAP:
        to_linker(reader, arena_printf(&cli->arena, "-Map=%s", cli->value));
        break;
    case OPTION_PLACEMENT:
        reader->request->places = cli_choice(cli, "--placement", "auto|off") == 0;
        break;
    case CLI_OPERAND:
        read_operand(reader, cli->value);
        break;
    default:
        if (!target_option(&reader->request->target, cli, id))
            read_other_option(reader, spelling);
    }
}

bool is_stream(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || skip_prefix(path, "/dev/std") ||
           skip_prefix(path, "/dev/fd/") || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

void request_read(struct request *request, struct cli *cli)
{
    struct reader reader = {.request = request, .cli = cli};
    *request = (struct request){.output = "a.out"};
    for (int id; (id = cli_next(cli)) != CLI_END;) {
        const bool is_flag = id >= OPTION_FLAG && id < (int)COUNT_OF(options);
        read_option(&reader, id, is_flag ? options[id].name : cli->value);
    }
    if (reader.awaited)
        diag_error(&cli->diag, "the linker's option '-%s' needs a value", reader.awaited);
    if (request->map)
        request->map = real_map_name(&cli->arena, request->map, request->output);
}
