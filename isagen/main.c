/* pim-isagen: checks instruction set descriptions, and makes things from them. */

#include "config.h"

#include "isagen/compile.h"
#include "isagen/emit.h"
#include "support/cli.h"

#include <string.h>

static const struct kind {
    const char *name;
    emitter *emit;
} kinds[] = {
    {"tables", emit_tables}, {"lanes", emit_lanes},   {"manual", emit_manual},
    {"tests", emit_tests},   {"header", emit_header},
};

enum { OPTION_CHECK, OPTION_EMIT, OPTION_OUTPUT };

static const struct cli_option options[] = {
    {OPTION_CHECK, "--check", NULL, "only report the mistakes in each FILE"},
    {OPTION_EMIT, "--emit", "KIND", "make tables, lanes, manual, tests or header"},
    {OPTION_OUTPUT, "-o", "FILE", "write to FILE, not to standard output"},
    {0},
};

static const struct cli_tool tool = {
    .name = "pim-isagen",
    .usage = "--check|--emit=KIND [OPTION]... FILE...",
    .purpose = "Check instruction set descriptions, or generate from them.",
    .options = options,
};

struct job {
    struct cli cli;
    bool check;
    const struct kind *kind;
    const char *output;
    string_list paths;
    isa_list isas;
    file_list machines;
};

static const struct kind *choose_kind(struct cli *cli)
{
    struct text names = {.arena = &cli->arena};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        text_printf(&names, "%s%s", i ? "|" : "", kinds[i].name);
    const int index = cli_choice(cli, "--emit", text_string(&names));
    return index < 0 ? NULL : &kinds[index];
}

static bool read_options(struct job *job)
{
    struct cli *cli = &job->cli;
    for (int id; (id = cli_next(cli)) != CLI_END;) {
        if (id == OPTION_CHECK)
            job->check = true;
        else if (id == OPTION_EMIT)
            job->kind = choose_kind(cli);
        else if (id == OPTION_OUTPUT)
            job->output = cli->value;
        else
            VECTOR_PUSH(&cli->arena, &job->paths, cli->value);
    }
    if (cli->diag.errors)
        return false;
    if (job->check == (job->kind != NULL))
        return diag_error(&cli->diag, "give either --check or --emit=KIND");
    if (job->check && job->output)
        return diag_error(&cli->diag, "--check writes nothing, so -o has no use");
    VECTOR_EACH(path, &job->paths)
        if (job->output && file_same(*path, job->output))
            return diag_error(&cli->diag, "the output '%s' is also an input", job->output);
    return job->paths.count || diag_error(&cli->diag, "no input file");
}

static void read_input(struct job *job, const char *path)
{
    struct arena *arena = &job->cli.arena;
    struct diagnostics *diag = &job->cli.diag;
    struct file file;
    if (!file_read_text(arena, path, &file, diag))
        return;
    if (has_suffix(path, ".machine")) {
        if (!job->kind || job->kind->emit != emit_tables)
            diag_error(diag, "'%s' is a machine file, which only --emit=tables takes", path);
        VECTOR_PUSH(arena, &job->machines, file);
        return;
    }
    if (job->check) {
        const struct description *description = description_read(arena, &file, diag);
        if (description && description_has_code(description))
            description_check(arena, description, diag);
        return;
    }
    const struct pim_isa *isa = isagen_read(arena, &file, diag);
    if (!isa)
        return;
    VECTOR_EACH(other, &job->isas)
        if ((*other)->tag == isa->tag)
            diag_error(diag, "'%s' and '%s' give their instruction sets the same name or tag",
                       (*other)->opcodes[0].file, path);
    VECTOR_PUSH(arena, &job->isas, isa);
}

static bool generate(struct job *job)
{
    struct text out = {.arena = &job->cli.arena};
    VECTOR_EACH(isa, &job->isas)
        if (!job->kind->emit(*isa, &out, &job->cli.diag))
            return false;
    if (job->kind->emit == emit_tables)
        emit_builtins(&job->isas, &job->machines, &out);
    return file_write(job->output ? job->output : "-", text_string(&out), out.length,
                      &job->cli.diag);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    cli_start(&job.cli, &tool, argc, argv);
    if (read_options(&job)) {
        VECTOR_EACH(path, &job.paths)
            read_input(&job, *path);
        if (job.kind && (job.cli.diag.errors || !generate(&job)) && job.output)
            file_discard(job.output);
    }
    return cli_finish(&job.cli);
}
