/* The packer's steps: read, schedule, wait, write. The output is then assembled
   and checked once more, as pim-as will see it. */

#include "config.h"

#include "opt/pack/pack.h"

#include "opt/pack/layout.h"

#include <inttypes.h>

struct tally {
    size_t operations, words, idle_words;
    uint64_t cycles;
};

static void add_block(struct tally *tally, const struct layout *layout, size_t block)
{
    VECTOR_EACH(word, &layout->words[block]) {
        tally->words++;
        tally->idle_words += !(*word)->step_count;
        tally->cycles += (*word)->cycles;
        for (size_t i = 0; i < (*word)->step_count; i++)
            tally->operations += (*word)->steps[i]->operation != NULL;
    }
}

static const char *counted(struct arena *arena, uint64_t count, const char *noun)
{
    return arena_printf(arena, "%" PRIu64 " %s%s", count, noun, plural(count));
}

static void remark(struct arena *arena, struct place place, const char *lead,
                   const struct tally *before, const struct tally *after, struct diagnostics *diag)
{
    diag_report(diag, SEVERITY_REMARK, place,
                "%s%s: %s (%zu idle) and %s, from %s (%zu idle) and %s", lead,
                counted(arena, after->operations, "operation"),
                counted(arena, after->words, "word"), after->idle_words,
                counted(arena, after->cycles, "cycle"), counted(arena, before->words, "word"),
                before->idle_words, counted(arena, before->cycles, "cycle"));
}

/* The yardstick is the same program with one operation to a word. */
static void give_remarks(struct arena *arena, const struct layout *packed, struct diagnostics *diag)
{
    const struct program *program = packed->program;
    const struct layout spaced = layout_make(arena, program, false);
    struct tally all_before = {0}, all_after = {0};
    for (size_t i = 0; i < program->blocks.count; i++) {
        struct tally before = {0}, after = {0};
        add_block(&before, &spaced, i);
        add_block(&after, packed, i);
        add_block(&all_before, &spaced, i);
        add_block(&all_after, packed, i);
        const struct place use = program->blocks.items[i].steps->instruction->use;
        if (after.operations)
            remark(arena, (struct place){use.file, use.line}, "", &before, &after, diag);
    }
    remark(arena, (struct place){program->source.file.name}, "in all, ", &all_before, &all_after,
           diag);
}

/* A constant may depend on a label that has now moved. The user has seen any warnings. */
static bool check_output(struct arena *arena, const struct opt_options *options,
                         const struct draft *draft, struct diagnostics *diag)
{
    struct diagnostics complaints = {.tool = diag->tool, .text.arena = arena};
    struct program program;
    if (program_read(arena, &options->assemble, &draft->file, &program, &complaints)) {
        const struct layout layout = layout_as_written(arena, &program);
        if (layout_check(arena, &layout, &complaints))
            return true;
    }
    diag_error(diag, "'%s' does not assemble once it is packed:", draft->file.name);
    draft_renumber(draft, text_string(&complaints.text), &diag->text);
    return false;
}

bool pack_file(struct arena *arena, const struct opt_options *options, const struct file *original,
               const struct file *plain, struct diagnostics *diag)
{
    struct program program;
    if (!program_read(arena, &options->assemble, plain, &program, diag))
        return false;
    const struct layout layout = layout_make(arena, &program, options->packs);
    if (!layout_check(arena, &layout, diag))
        return false;

    struct edits edits = {.arena = arena, .source = &program.source};
    struct draft draft = {.source = &program.source, .file = program.source.file};
    layout_write(&layout, &edits);
    edits_apply(&edits, &draft);
    if (edits.list.count &&
        !(targets_can_move(arena, &program, diag) && check_output(arena, options, &draft, diag)))
        return false;
    if (options->remarks)
        give_remarks(arena, &layout, diag);
    const struct text text = draft_finish(arena, &draft, NULL, original);
    return (!options->summary || file_write(options->summary, "", 0, diag)) &&
           file_write(options->output, text_string(&text), text.length, diag);
}
