/* pim-opt: assembly in, better assembly out, in two stages. The first rewrites loops,
   freely using virtual registers. The second reads the result as if a person had
   written it, and assigns them. A device's source goes to the packer instead. */

#include "config.h"

#include "libasm/device.h"
#include "opt/alloc/allocate.h"
#include "opt/pack/pack.h"
#include "opt/rewrite.h"
#include "opt/tuning.h"

#include <string.h>

/* The text as it stands, and what is known of it. */
struct stage {
    struct survey survey;
    struct flow flow;
    struct edits edits;
};

static struct stage *survey_stage(struct arena *arena, const struct assemble_options *options,
                                  const struct file *file, struct diagnostics *diag)
{
    struct stage *stage = ARENA_NEW(arena, struct stage, 1);
    stage->edits = (struct edits){.arena = arena, .source = &stage->survey.source};
    return survey_file(arena, options, file, &stage->survey, diag) ? stage : NULL;
}

/* The user has seen the warnings already, and an error can only be our own doing. */
static struct stage *survey_again(struct arena *arena, const struct opt_options *options,
                                  const struct draft *draft, struct diagnostics *diag)
{
    struct assemble_options assemble = options->assemble;
    assemble.syntax_given = true;
    assemble.syntax = draft->source->initial.syntax;
    struct diagnostics complaints = {.tool = diag->tool, .text.arena = arena};
    struct stage *stage = survey_stage(arena, &assemble, &draft->file, &complaints);
    if (!stage) {
        diag_error(diag, "'%s' does not assemble once its loops are rewritten:", draft->file.name);
        draft_renumber(draft, text_string(&complaints.text), &diag->text);
    }
    return stage;
}

/* The output must not depend on its syntax being inferred, or given, a second time. */
static const char *heading_for(const struct source *source)
{
    const bool says_so = source->statements.count &&
                         (source->statements.items[0].directive == DIRECTIVE_INTEL_SYNTAX ||
                          source->statements.items[0].directive == DIRECTIVE_ATT_SYNTAX);
    return source->initial.syntax == PIM_SYNTAX_INTEL && !says_so ? ".intel_syntax noprefix" : NULL;
}

/* The paper's compiler has no such knowledge. */
static const char *void_functions(struct arena *arena, const struct opt_options *options,
                                  const struct file *file)
{
    static const char mark[] = "\n# pim-opt: void ";
    const char *names = strstr(file->bytes, mark);
    if (!names || options->policy == POLICY_PRIMO)
        return "";
    names += strlen(mark);
    return arena_strndup(arena, names, strcspn(names, "\n"));
}

static bool optimize(struct arena *arena, const struct opt_options *options,
                     struct diagnostics *diag)
{
    struct file original;
    if (!file_read(arena, options->input, &original, diag))
        return false;
    struct file plain = original;
    const struct pim_isa *launched = NULL;
    if (!file_normalize(arena, &plain, diag) ||
        !device_isa_of(arena, &options->assemble, &plain, &launched, diag))
        return false;
    if (launched)
        return pack_file(arena, options, &original, &plain, diag);
    struct stage *stage = survey_stage(arena, &options->assemble, &plain, diag);
    if (!stage)
        return false;
    struct draft draft = {.source = &stage->survey.source, .file = stage->survey.source.file};
    const uint64_t users_end = virtual_registers_end(&stage->survey);

    flow_build(arena, &stage->survey, void_functions(arena, options, &plain), &stage->flow);
    if (opt_dumps(options, "flow"))
        flow_dump(&stage->flow, &diag->text);

    const char *summary = rewrite_loops(arena, options, &stage->flow, &stage->edits, diag);
    if (stage->edits.list.count) {
        edits_apply(&stage->edits, &draft);
        if (!(stage = survey_again(arena, options, &draft, diag)))
            return false;
        flow_build(arena, &stage->survey, NULL, &stage->flow);
    }
    if (virtual_registers_end(&stage->survey)) {
        if (!allocate_registers(arena, options, &draft, &stage->flow, users_end, &stage->edits,
                                diag))
            return false;
        edits_apply(&stage->edits, &draft);
    }

    const struct text text = draft_finish(arena, &draft, heading_for(draft.source), &original);
    if (options->summary && !file_write(options->summary, summary, strlen(summary), diag))
        return false;
    const bool written = file_write(options->output, text_string(&text), text.length, diag);
    if (!written && options->summary)
        file_discard(options->summary);
    return written;
}

static bool spares_inputs(const struct opt_options *options, struct diagnostics *diag)
{
    const char *const inputs[] = {options->input, options->tuning_path};
    for (size_t i = 0; i < COUNT_OF(inputs) && inputs[i]; i++)
        if (!file_spares_input(options->output, inputs[i], diag) ||
            !file_spares_input(options->summary, inputs[i], diag))
            return false;
    return true;
}

int main(int argc, char **argv)
{
    struct cli cli;
    struct opt_options options;
    cli_start(&cli, &opt_tool, argc, argv);
    const bool understood =
        opt_read_options(&cli, &options) && tuning_load(&cli.arena, &options, &cli.diag);
    if (spares_inputs(&options, &cli.diag) && understood &&
        !optimize(&cli.arena, &options, &cli.diag))
        file_discard(options.output);
    return cli_finish(&cli);
}
