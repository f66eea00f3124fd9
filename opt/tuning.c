/* Finding the loop that an entry means. Line numbers need debug information, and labels
   are renumbered by any change to the file, so a loop is known by its instructions. An
   entry then applies to the very code that was measured, or not at all. */

#include "opt/tuning.h"

#include "opt/loop/lines.h"
#include "opt/loop/outcome.h"
#include "opt/tuning-file.h"
#include "support/digest.h"

#include <ctype.h>
#include <string.h>

#define VPU_MARK "# pim-opt: vpu"
#define LOCAL_LABEL ".L"

struct tuning {
    tuning_list entries;
    const struct opt_options **options; /* by entry; NULL for one that the machine rules out */
};

static const struct opt_options *read_settings(struct arena *arena,
                                               const struct opt_options *common,
                                               const struct tuning_entry *entry,
                                               struct diagnostics *diag)
{
    struct opt_options *own = ARENA_NEW(arena, struct opt_options, 1);
    *own = *common;
    VECTOR_EACH(setting, &entry->settings) {
        const char *mistake = opt_set_for_loop(arena, own, setting->key, setting->value);
        if (mistake)
            diag_error_at(diag, setting->place, "%s", mistake);
    }
    /* That option promises the compiler's own code. */
    if (common->offload == OFFLOAD_OFF)
        own->offload = OFFLOAD_OFF;
    const char *misfit = opt_size_misfit(arena, own);
    if (misfit)
        diag_report(diag, SEVERITY_WARNING, entry->place, "this line is not used: %s", misfit);
    return misfit ? NULL : own;
}

bool tuning_load(struct arena *arena, struct opt_options *options, struct diagnostics *diag)
{
    struct file file;
    if (!options->tuning_path)
        return true;
    struct tuning *tuning = ARENA_NEW(arena, struct tuning, 1);
    options->tuning = tuning;
    if (!file_read_text(arena, options->tuning_path, &file, diag) ||
        !tuning_read(arena, &file, &tuning->entries, diag))
        return false;
    tuning->options = ARENA_NEW(arena, const struct opt_options *, tuning->entries.count);
    for (size_t i = 0; i < tuning->entries.count; i++)
        tuning->options[i] = read_settings(arena, options, &tuning->entries.items[i], diag);
    return !diag->errors;
}

/* The source file that the compiler names in its first .file, without a directory. */
static const char *unit_of(struct arena *arena, const struct source *source)
{
    VECTOR_EACH(statement, &source->statements) {
        if (statement->directive != DIRECTIVE_FILE)
            continue;
        const char *text = source_operands(arena, source, statement);
        if (*text++ != '"')
            continue;
        text = arena_strndup(arena, text, strcspn(text, "\""));
        return tuning_word(arena, base_name(text));
    }
    return tuning_word(arena, NULL);
}

/* Without blanks, and with every local label alike. */
static void add_statement(struct text *code, const struct source *source,
                          const struct statement *statement)
{
    const char *at = arena_strndup(code->arena, source_text(code->arena, source, statement),
                                   statement->end - statement->start);
    while (*at) {
        const bool is_label = skip_prefix(at, LOCAL_LABEL) != NULL;
        text_append(code, at, !isspace((unsigned char)*at));
        for (at++; is_label && (isalnum((unsigned char)*at) || *at == '_');)
            at++;
    }
    text_puts(code, "\n");
}

static const char *code_of(struct arena *arena, const struct source *source,
                           const struct loop *loop)
{
    struct arena scratch = {0};
    struct text code = {.arena = &scratch};
    VECTOR_EACH(block, &loop->blocks)
        for (size_t i = 0; i < (*block)->insn_count; i++) {
            const size_t at = (*block)->insns[i].statement;
            if (at != SURVEY_NONE && source->statements.items[at].kind != STATEMENT_DIRECTIVE)
                add_statement(&code, source, &source->statements.items[at]);
        }
    struct digest digest = digest_start();
    digest_add_string(&digest, text_string(&code));
    arena_free(&scratch);
    return arena_strndup(arena, digest_spell(arena, digest), TUNING_CODE_DIGITS);
}

/* One entry for each of the flow's loops. */
static struct tuning_entry *name_loops(struct arena *arena, const struct flow *flow)
{
    const struct source *source = &flow->survey->source;
    struct tuning_entry *names = ARENA_NEW(arena, struct tuning_entry, flow->loops.count);
    struct map last = {.arena = arena};
    const char *unit = unit_of(arena, source);
    for (size_t i = 0; i < flow->loops.count; i++) {
        const struct loop *loop = flow->loops.items[i];
        const char *function = tuning_word(arena, loop->header->function);
        void **slot = map_slot(&last, function, strlen(function));
        const struct tuning_entry *before = *slot;
        names[i] = (struct tuning_entry){unit, function, before ? before->number + 1 : 1,
                                         code_of(arena, source, loop)};
        *slot = &names[i];
    }
    return names;
}

static bool has_entry(const struct tuning *tuning, const struct tuning_entry *name)
{
    VECTOR_EACH(entry, &tuning->entries)
        if (tuning_same_loop(entry, name))
            return true;
    return false;
}

/* Why an ENTRY that fits none of the loops should have; NULL if it is another file's. */
static const char *staleness(struct arena *arena, const struct tuning *tuning,
                             const struct tuning_entry *entry, const char *unit,
                             const struct tuning_entry *names, size_t count)
{
    const bool is_here = strcmp(entry->unit, unit) == 0;
    bool has_function = false;
    for (const struct tuning_entry *name = names; name < names + count; name++) {
        if (strcmp(name->function, entry->function) != 0)
            continue;
        has_function = true;
        if (name->number != entry->number)
            continue;
        if (is_here)
            return arena_printf(arena, "the code of loop %u in %s has changed", entry->number,
                                entry->function);
        if (strcmp(name->code, entry->code) == 0 && !has_entry(tuning, name))
            return arena_printf(arena, "its loop is now in %s", unit);
    }
    if (is_here && has_function)
        return arena_printf(arena, "%s has no loop %u", entry->function, entry->number);
    /* Files without a name cannot be told apart. */
    if (is_here && strcmp(unit, tuning_word(arena, NULL)) != 0)
        return arena_printf(arena, "%s has no loop in %s", unit, entry->function);
    return NULL;
}

struct map tuning_match(struct arena *arena, const struct opt_options *options,
                        const struct flow *flow, struct diagnostics *diag)
{
    const struct tuning *tuning = options->tuning;
    struct map tuned = {.arena = arena};
    if (!tuning)
        return tuned;
    const struct tuning_entry *names = name_loops(arena, flow);
    const char *unit = unit_of(arena, &flow->survey->source);
    const size_t count = flow->loops.count;
    for (size_t i = 0; i < tuning->entries.count; i++) {
        const struct tuning_entry *entry = &tuning->entries.items[i];
        size_t at = 0;
        while (at < count && !tuning_same_loop(entry, &names[at]))
            at++;
        const char *why = NULL;
        if (at < count)
            *map_slot(&tuned, &flow->loops.items[at], sizeof(struct loop *)) =
                (void *)tuning->options[i];
        else if (entry->settings.count &&
                 (why = staleness(arena, tuning, entry, unit, names, count)))
            diag_report(diag, SEVERITY_WARNING, entry->place, "this line is not used: %s", why);
    }
    return tuned;
}

const struct opt_options *tuning_options(const struct map *tuned, const struct loop *loop,
                                         const struct opt_options *common)
{
    const struct opt_options *own = map_get(tuned, &loop, sizeof(struct loop *));
    return own ? own : common;
}

void tuning_dump(const struct flow *flow, const struct outcome *outcomes, struct text *text)
{
    const struct source *source = &flow->survey->source;
    const struct place *lines = source_lines(text->arena, source);
    struct tuning_entry *names = name_loops(text->arena, flow);
    text_puts(text, TUNING_HEADING "\n");
    for (size_t i = 0; i < flow->loops.count; i++) {
        const struct loop *loop = flow->loops.items[i];
        names[i].note = arena_printf(text->arena, "line %u, depth %zu, %s",
                                     loop_place(loop, lines, source->file.name).line, loop->depth,
                                     outcomes[i].rewritten ? "offloaded" : TUNING_ON_HOST);
        if (outcomes[i].remark) /* a twin's loops have none */
            tuning_write_entry(&names[i], text);
    }
}

const char *tuning_mark_vpu(struct arena *arena, const struct opt_options *own,
                            const struct opt_options *common, const char *code)
{
    return own->vpu == common->vpu ? code
                                   : arena_printf(arena, "\t" VPU_MARK "=%s\n%s\t" VPU_MARK "\n",
                                                  opt_vpu_name(own->vpu), code);
}

static enum vpu_choice marked_choice(const char *mark, enum vpu_choice otherwise)
{
    const char *name = skip_prefix(mark, VPU_MARK "=");
    for (enum vpu_choice choice = VPU_AUTO; name && choice <= VPU_OFF; choice++)
        if (skip_prefix(name, opt_vpu_name(choice)))
            return choice;
    return otherwise;
}

const enum vpu_choice *tuning_vpu_choices(struct arena *arena, const struct opt_options *common,
                                          const struct source *source)
{
    enum vpu_choice *choices = ARENA_NEW(arena, enum vpu_choice, source->statements.count);
    enum vpu_choice current = common->vpu;
    const char *text = source->file.bytes, *mark = strstr(text, VPU_MARK);
    for (size_t i = 0; i < source->statements.count; i++) {
        for (; mark && mark < text + source->statements.items[i].start;
             mark = strstr(mark + 1, VPU_MARK))
            current = marked_choice(mark, common->vpu);
        choices[i] = current;
    }
    return choices;
}
