/* A hook is a place just before a statement where text can be inserted. A survey finds
   the offset of each, and a second assembly fills some in.

   A statement in a body or an included file may be reached many times, and needs a hook
   for each. So a macro stands before it, which tells them apart by \@. It always expands
   exactly one other macro, which keeps that count the same in every run. */

#include "config.h"

#include "libasm/job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define HOOK_MACRO "__pim_hook"
#define FILLED_SYMBOL LABEL_PREFIX "f"

static bool has_hook(struct position position)
{
    const enum directive directive = position.statement->directive;
    if (job_replaces_in_place(position))
        return !directive_changes_section(directive);
    return directive == DIRECTIVE_OTHER || directive == DIRECTIVE_ALIGN;
}

bool hook_read_label(const struct job *job, const char *name, struct hook *hook)
{
    const char *own = skip_prefix(name, STATEMENT_LABEL_PREFIX);
    const char *counted = skip_prefix(name, HOOK_LABEL);
    if (!job->has_hooks || (!own && !counted))
        return false;
    *hook = (struct hook){.text.arena = job->arena};
    size_t unit = 0;
    if (counted) {
        char *next = NULL;
        hook->macro_number = strtoull(counted, &next, 10);
        unit = strtoul(next + (*next == '_'), &next, 10);
        own = next + (*next == '_');
    }
    const size_t statement = strtoul(own, NULL, 10);
    if (unit >= job->units.count || statement >= job->units.items[unit]->source.statements.count)
        return false;
    hook->position.unit = job->units.items[unit];
    hook->position.statement = &hook->position.unit->source.statements.items[statement];
    return has_hook(hook->position);
}

void hooks_adopt(struct job *job, const hook_list *hooks)
{
    const struct source *source = &job->units.items[0]->source;
    job->hooks = *hooks;
    job->insertions = ARENA_NEW(job->arena, const char *, source->statements.count);
    VECTOR_EACH(hook, hooks)
        if (job_replaces_in_place(hook->position))
            job->insertions[hook->position.statement - source->statements.items] = hook->text.bytes;
}

void hooks_put_macros(const struct job *job, struct text *text)
{
    if (!job->has_hooks || !job->expands)
        return;
    text_puts(text, ".macro " HOOK_MACRO "_empty\n.endm\n.macro " HOOK_MACRO " __pim_place\n");
    if (job->surveying)
        text_puts(text, HOOK_LABEL "\\@_\\__pim_place:\n");
    text_puts(text, ".ifdef " FILLED_SYMBOL "\\@\n" HOOK_MACRO "_\\@\n"
                    ".else\n" HOOK_MACRO "_empty\n.endif\n.endm\n");
    VECTOR_EACH(hook, &job->hooks) {
        if (!hook->text.length || job_replaces_in_place(hook->position))
            continue;
        const struct place place =
            source_place(&hook->position.unit->source, hook->position.statement, 0);
        text_printf(text,
                    ".set " FILLED_SYMBOL "%" PRIu64 ",1\n.macro " HOOK_MACRO "_%" PRIu64
                    "\n# %" PRIu32 " ",
                    hook->macro_number, hook->macro_number, place.line);
        source_put_quoted(text, place.file);
        text_printf(text, "\n%s\n.endm\n", hook->text.bytes);
    }
}

void hook_put(const struct job *job, struct position position, struct text *text)
{
    if (!job->has_hooks || !has_hook(position))
        return;
    const size_t index = (size_t)(position.statement - position.unit->source.statements.items);
    if (!job_replaces_in_place(position))
        text_printf(text, HOOK_MACRO " %zu_%zu;", position.unit->index, index);
    else if (job->insertions && job->insertions[index])
        text_puts(text, job->insertions[index]);
}

bool hook_counts_bytes(struct arena *arena, struct position position)
{
    const char *operands = source_operands(arena, &position.unit->source, position.statement);
    return *operands != '"' && strpbrk(operands, "+-");
}

static bool is_short_branch(struct position position)
{
    static const char *const names[] = {"jrcxz", "jecxz",  "loop",  "loope",
                                        "loopz", "loopne", "loopnz"};
    const struct statement *statement = position.statement;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (statement->kind == STATEMENT_HOST &&
            source_is_named(&position.unit->source, statement, names[i]))
            return true;
    return false;
}

/* It goes by way of a jump that has a long form. */
bool hook_lengthen_branch(const struct job *job, struct position position, struct text *text)
{
    if (!job->has_hooks || !is_short_branch(position) || hook_counts_bytes(job->arena, position))
        return false;
    const struct source *source = &position.unit->source;
    const struct statement *statement = position.statement;
    const char *target = source_operands(job->arena, source, statement);
    if (job->surveying || strcmp(target, ".") == 0 || strcmp(target, "$") == 0)
        return false;
    const char *name = source->file.bytes + statement->start;
    const int prefix_bytes = strncasecmp(name, "je", 2) == 0;
    text_printf(text, "%.*s .+%d;.byte 0xeb,5;{disp32} jmp %s", (int)statement->name_length, name,
                4 + prefix_bytes, target);
    return true;
}
