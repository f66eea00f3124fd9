/* One C file holds the headers, the table and the lane loops, so its text and the
   compiler's identity are all that the cache's key needs. */

#include "config.h"

#include "isagen/compile.h"

#include "isagen/cache.h"
#include "isagen/embedded.h"
#include "isagen/emit.h"
#include "libisa/fat.h"
#include "support/compiler.h"
#include "support/map.h"
#include "support/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The floating-point options are those of the built-in loops (sim/local.mk). There is no
   PLT because lazy binding needs more stack than the simulator does. */
static const char *const options[] = {
    "-xc",
    "-std=gnu11",
    "-c",
    "-O2",
    "-fPIC",
    "-fwrapv",
    "-fno-lto",
    "-fno-plt",
    "-fno-strict-aliasing",
    "-fno-stack-protector",
    "-fopenmp-simd",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fdiagnostics-color=never",
    "-Werror=implicit-function-declaration",
    "-Werror=int-conversion",
    "-Werror=unused-value",
};

bool description_has_code(const struct description *description)
{
    const struct pim_isa *own = description->own;
    /* The simulator needs a launched ISA's table even if it has every meaning. */
    if (own->model == PIM_LAUNCHED)
        return true;
    for (size_t i = 0; i < own->opcode_count; i++)
        if (own->opcodes[i].expression)
            return true;
    return false;
}

static void put_headers(struct text *out)
{
    for (const struct embedded_file *header = embedded_headers; header->name; header++)
        for (const char *line = header->text, *end; (end = strchr(line, '\n')); line = end + 1)
            if (!skip_prefix(line, "#include \"") && !skip_prefix(line, "#include <pim/"))
                text_append(out, line, (size_t)(end + 1 - line));
}

/* One launched word may mix new entries with inherited ones, so its table has both. */
static const struct pim_isa *carried_table(const struct description *description)
{
    return description->isa->model == PIM_LAUNCHED ? description->isa : description->own;
}

/* They come first in that table. */
static size_t inherited_count(const struct description *description)
{
    return carried_table(description)->opcode_count - description->own->opcode_count;
}

/* The simulator has the loops of inherited entries already. */
static const struct pim_isa *entries_to_compile(struct arena *arena,
                                                const struct description *description)
{
    struct pim_isa *isa = ARENA_NEW(arena, struct pim_isa, 1);
    *isa = *carried_table(description);
    struct pim_opcode *opcodes = ARENA_NEW(arena, struct pim_opcode, isa->opcode_count);
    for (size_t i = inherited_count(description); i < isa->opcode_count; i++)
        opcodes[i] = isa->opcodes[i];
    isa->opcodes = opcodes;
    return isa;
}

static bool write_source(const struct description *description, struct text *out,
                         struct diagnostics *diag)
{
    const struct pim_isa *isa = entries_to_compile(out->arena, description);
    text_puts(out, "#include <errno.h>\n#include <math.h>\n");
    put_headers(out);
    emit_table_data(carried_table(description), out);
    text_puts(out, "static struct carried_imports imports_;\n"
                   "#define pimsim_fmaf imports_.fmaf\n#define pimsim_fma imports_.fma\n"
                   "#undef LANE_HAS_FMA\n#define LANE_HAS_FMA 0\n");
    if (!emit_carried_lanes(isa, "sse2_", "", out, diag))
        return false;
    text_puts(out, "#undef LANE_HAS_FMA\n#define LANE_HAS_FMA 1\n");
    if (!emit_carried_lanes(isa, "avx2_", "__attribute__((target(\"avx2,fma\"))) ", out, diag))
        return false;
    text_printf(out,
                "__attribute__((used)) static const struct carried_isa pim_carried_isa =\n"
                "    {CARRIED_LAYOUT, &%s_isa, sse2_, avx2_, &imports_};\n"
                "__asm__(\".pushsection " FAT_MEANINGS_SECTION ",\\\"a\\\",@note; .balign 4;\"\n"
                "        \".long %zu, %zu, %d; .asciz \\\"" FAT_NOTE_OWNER "\\\";\"\n"
                "        \".long %" PRIu32 ", pim_carried_isa - .; .popsection\");\n",
                isa->name, sizeof FAT_NOTE_OWNER, sizeof(struct fat_meanings_note),
                FAT_NOTE_MEANINGS, isa->tag);
    return true;
}

/* pim-cc would offload the simulator's own loops. */
static string_list compiler_command(struct arena *arena)
{
    string_list command = {0};
    compiler_add_command(arena, &command);
    VECTOR_EACH(word, &command)
        if (strcmp(*word, "pim-cc") == 0 || has_suffix(*word, "/pim-cc"))
            *word = "cc";
    for (size_t i = 0; i < COUNT_OF(options); i++)
        VECTOR_PUSH(arena, &command, options[i]);
    return command;
}

/* A program is known by its size and date, so that a later run need not start it. */
static void identify(const char *word, struct text *key)
{
    const char *path = getenv("PATH");
    struct stat status;
    bool found = strchr(word, '/') && stat(word, &status) == 0;
    for (const char *at = *word == '-' ? NULL : path; at && *at && !found; at += *at == ':') {
        const size_t length = strcspn(at, ":");
        found = stat(arena_printf(key->arena, "%.*s/%s", (int)length, at, word), &status) == 0;
        at += length;
    }
    if (found)
        text_printf(key, "%jd %jd ", (intmax_t)status.st_size, (intmax_t)status.st_mtime);
    text_printf(key, "%s\n", word);
}

/* Reads "ENTRY_MARK N:LINE:COLUMN:" or the like, as emit_carried_lanes' #line makes it. */
static bool find_place(const struct description *description, const char *line, struct place *place)
{
    const char *inside = skip_prefix(line, EXPRESSION_MARK);
    const char *number = inside ? inside : skip_prefix(line, ENTRY_MARK);
    if (!number)
        return false;
    char *rest;
    const size_t index = strtoul(number, &rest, 10) - inherited_count(description);
    const size_t row = *rest == ':' ? strtoul(rest + 1, &rest, 10) : 0;
    const size_t column = *rest == ':' ? strtoul(rest + 1, &rest, 10) : 0;
    if (!row || index >= description->own->opcode_count || !description->expression_offsets[index])
        return false;

    const char *expression = description->own->opcodes[index].expression, *at = expression;
    if (inside) {
        for (size_t i = 1; i < row && *at; at++)
            i += *at == '\n';
        for (size_t i = 1; i < column && *at && *at != '\n'; i++)
            at++;
    }
    *place = file_place(&description->file,
                        description->expression_offsets[index] + (size_t)(at - expression));
    return true;
}

/* An expression is compiled several times over, so only the first error on each line is told.
   One inside a macro of ours has its place in a later note. */
static void report_errors(struct arena *arena, const struct description *description,
                          const char *printed, struct diagnostics *diag)
{
    static const char lead[] = "error: ";
    struct map told = {.arena = arena};
    const char *message = NULL;
    for (const char *next = printed; *next; next += *next == '\n') {
        const char *line = arena_strndup(arena, next, strcspn(next, "\n"));
        const char *error = strstr(line, lead);
        struct place place;
        next += strlen(line);
        if (error)
            message = error + strlen(lead);
        if (!message || !find_place(description, line, &place))
            continue;
        void **slot = map_slot(&told, &place.line, sizeof place.line);
        const char *option = strstr(message, " [-W");
        if (!*slot)
            diag_error_at(diag, place, "%.*s", (int)(option ? option - message : INT32_MAX),
                          message);
        *slot = &told;
        message = NULL;
    }
    if (!told.count)
        diag_error(diag, "the C compiler failed on the meanings in '%s':\n%s",
                   description->file.name, printed);
}

static bool run_compiler(struct arena *arena, const struct description *description,
                         string_list command, const struct text *source, const char *object,
                         struct diagnostics *diag)
{
    struct process process = {command, .input = temporary_path(arena, "meanings.c", diag),
                              .errors = temporary_path(arena, "errors", diag)};
    if (!process.input || !process.errors)
        return false;
    const char *const files[] = {"-o", object, "-"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        VECTOR_PUSH(arena, &process.arguments, files[i]);
    setenv("LANGUAGE", "C", 1); /* report_errors reads its messages */
    struct file printed;
    if (!file_write(process.input, source->bytes, source->length, diag) ||
        !process_run(arena, &process, diag) || !file_read(arena, process.errors, &printed, diag))
        return false;
    if (process.status)
        report_errors(arena, description, printed.bytes, diag);
    return process.status == 0;
}

bool description_check(struct arena *arena, const struct description *description,
                       struct diagnostics *diag)
{
    struct text source = {.arena = arena};
    string_list command = compiler_command(arena);
    VECTOR_PUSH(arena, &command, "-fsyntax-only");
    const char *unused = temporary_path(arena, "meanings.o", diag);
    return unused && write_source(description, &source, diag) &&
           run_compiler(arena, description, command, &source, unused, diag);
}

const char *description_compile(struct arena *arena, const struct description *description,
                                struct diagnostics *diag)
{
    struct text source = {.arena = arena}, key = {.arena = arena};
    const char *path = temporary_path(arena, "meanings.o", diag);
    if (!path || !write_source(description, &source, diag))
        return NULL;
    string_list command = compiler_command(arena);
    VECTOR_EACH(word, &command)
        identify(*word, &key);
    text_append(&key, source.bytes, source.length);

    struct file object;
    if (cache_get(arena, &key, &object))
        return file_write(path, object.bytes, object.length, diag) ? path : NULL;
    if (!run_compiler(arena, description, command, &source, path, diag) ||
        !file_read(arena, path, &object, diag))
        return NULL;
    cache_put(arena, &key, &object);
    return path;
}
