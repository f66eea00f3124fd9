/* pim-isagen: checks instruction set descriptions, and makes things from them. */

#include "config.h"

#include "isagen/compile.h"
#include "isagen/emit.h"
#include "support/cli.h"

#include <string.h>

#define KINDS "tables|lanes|manual|tests|header|vim"
static emitter *const emitters[] = {emit_tables, emit_lanes,  emit_manual,
                                    emit_tests,  emit_header, emit_vim};

enum { OPTION_CHECK, OPTION_EMIT, OPTION_OUTPUT };

static const struct cli_option options[] = {
    {OPTION_CHECK, "--check", NULL, "only report the mistakes in each FILE"},
    {OPTION_EMIT, "--emit", "KIND", "what to make: " KINDS},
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
    emitter *emit;
    const char *output;
    string_list paths;
    isa_list isas;
    file_list machines;
};

static emitter *choose_emitter(struct cli *cli)
{
    const int index = cli_choice(cli, "--emit", KINDS);
    return index < 0 ? NULL : emitters[index];
}

static bool read_options(struct job *job)
{
    struct cli *cli = &job->cli;
    for (int id; (id = cli_next(cli)) != CLI_END;) {
        if (id == OPTION_CHECK)
            job->check = true;
        else if (id == OPTION_EMIT)
            job->emit = choose_emitter(cli);
        else if (id == OPTION_OUTPUT)
            job->output = cli->value;
        else
            VECTOR_PUSH(&cli->arena, &job->paths, cli->value);
    }
    if (cli->diag.errors)
        return false;
    if (job->check == (job->emit != NULL))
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
        if (job->emit != emit_tables)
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
        if (!job->emit(*isa, &out, &job->cli.diag))
            return false;
    if (job->emit == emit_tables)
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
        if (job.emit && (job.cli.diag.errors || !generate(&job)) && job.output)
            file_discard(job.output);
    }
    return cli_finish(&job.cli);
}
