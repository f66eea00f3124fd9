/* Assembly text, as far as it is read without GNU as: the scanner, the instances and the
   rewriting, and pim-cc's own readers of a compiler's output. Also pim-cc's options. */

#include "config.h"

#include "driver/cc.h"
#include "libasm/assemble.h"
#include "libasm/source.h"
#include "testsuite/fuzz/fuzz.h"

#include <string.h>

static void check_statements(const struct fuzz *fuzz, const struct source *source)
{
    size_t done = 0;
    VECTOR_EACH(statement, &source->statements) {
        REQUIRE(done <= statement->start && statement->end <= source->file.length &&
                    statement->start + statement->name_length <= statement->end,
                "the statement on line %u is out of place", statement->line);
        done = statement->end;
        source_place(source, statement, 0);
        const char *operands = source_operands(fuzz->arena, source, statement), *word;
        if (*operands == '"')
            source_unquote(fuzz->arena, operands);
        for (size_t length; source_next_word(&operands, &word, &length);)
            REQUIRE(length, "an expression on line %u has an empty word", statement->line);
    }
}

static void read_as_compiled(struct arena *arena, const struct file *file)
{
    const struct text whole = without_zero_bytes(arena, file);
    const char *text = text_string(&whole), *half = text + whole.length / 2;
    half += strcspn(half, "\n");
    half += *half == '\n';
    without_gather_sizes(arena, text);
    with_arrays_apart(arena, text);
    with_line_markers(arena, file->name, half, text);
    const struct compilations both = compilations_of(arena, half, text, file->length % 2);
    twin_text(arena, &both, "kernel");
}

bool fuzz_target(const struct fuzz *fuzz)
{
    if (fuzz_is_command_line(fuzz)) {
        struct job job = {0};
        fuzz_start_cli(fuzz, &job.cli, &cc_tool);
        read_command_line(&job);
        return fuzz_finish_cli(&job.cli);
    }
    struct target target = {0};
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++)
        VECTOR_PUSH(fuzz->arena, &target.isa_names, (*isa)->name);
    target_resolve(&target, fuzz->arena, fuzz->diag);

    struct file file = fuzz->input;
    struct source source = {0};
    if (!fuzz_verdict(fuzz->diag,
                      file_normalize(fuzz->arena, &file, fuzz->diag) &&
                          source_read(fuzz->arena, &target, &file, &source, fuzz->diag)))
        return false;
    check_statements(fuzz, &source);
    read_as_compiled(fuzz->arena, &file);

    /* This ends when it fails to find GNU as. */
    struct assembly assembly;
    string_list paths = {0};
    VECTOR_PUSH(fuzz->arena, &paths, file.name);
    assemble_files(fuzz->arena, &(struct assemble_options){.target = &target}, &paths, &assembly,
                   fuzz->diag);
    return true;
}
