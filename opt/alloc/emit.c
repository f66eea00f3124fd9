/* Writes the assignment into the text. Only the virtual operands of a statement
   change, so expressions and comments stay as the user wrote them.

   A statement in a macro or a repeated block stands for many steps. If they do not
   all come out alike, it becomes a chain of conditionals on a counter, which the
   assembler advances each time that it gets there. */

#include "config.h"

#include "opt/alloc/allocator.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct emitter {
    const struct allocator *allocator;
    struct arena *arena;
    const struct source *source;
    struct edits *edits;
    const char *counter_prefix; /* NULL until one is needed */
};

/* What stands in for one step: whole lines, the statement, and whole lines. */
struct rendering {
    const char *before, *own, *after;
};

struct extent {
    size_t start, end;
};

static bool is_virtual(const struct step *step)
{
    for (size_t i = 0; i < PIM_MAX_OPERANDS; i++)
        if (step->webs[i])
            return true;
    return false;
}

static struct access first_virtual(const struct step *step)
{
    size_t operand = 0;
    while (!step->webs[operand])
        operand++;
    return (struct access){(struct step *)step, operand};
}

static void print_insn(struct text *text, const struct pim_insn *insn, enum pim_syntax syntax)
{
    const size_t size = pim_print(insn, syntax, NULL, 0) + 1;
    char *printed = arena_alloc(text->arena, size, 1);
    pim_print(insn, syntax, printed, size);
    text_puts(text, printed);
}

static const char *print_lines(struct arena *arena, const insn_list *insns, enum pim_syntax syntax)
{
    struct text text = {.arena = arena};
    VECTOR_EACH(insn, insns) {
        text_puts(&text, "\t");
        print_insn(&text, insn, syntax);
        text_puts(&text, "\n");
    }
    return text_string(&text);
}

/* Cuts what follows the mnemonic at its commas. Returns how many operands there
   are, which may be more than EXTENTS holds. */
static size_t find_operands(const char *text, size_t length,
                            struct extent extents[PIM_MAX_OPERANDS])
{
    size_t at = 0, count = 0;
    while (at < length && !isspace((unsigned char)text[at]))
        at++;
    for (; at < length; at++, count++) {
        while (at < length && isspace((unsigned char)text[at]))
            at++;
        struct extent extent = {at, at};
        for (int depth = 0; at < length && (depth || text[at] != ','); at++) {
            depth += (text[at] == '(' || text[at] == '[') - (text[at] == ')' || text[at] == ']');
            if (!isspace((unsigned char)text[at]))
                extent.end = at + 1;
        }
        if (count < PIM_MAX_OPERANDS)
            extents[count] = extent;
    }
    return count;
}

/* The statement with the registers of ASSIGNED; NULL unless its operands stand apart,
   as they do not where one parameter of a macro holds several. */
static const char *substitute(const struct emitter *emitter, const struct statement *statement,
                              const struct step *step, const struct pim_insn *assigned)
{
    const struct pim_format *format = assigned->opcode->format;
    const enum pim_syntax syntax = statement->dialect.syntax;
    const size_t length = statement->end - statement->start;
    size_t operands[PIM_MAX_OPERANDS], count = 0, copied = 0;
    for (size_t i = 0; i < format->operand_count; i++) {
        const size_t operand = syntax == PIM_SYNTAX_ATT ? format->operand_count - 1 - i : i;
        if (assigned->values[operand].present)
            operands[count++] = operand;
    }
    struct extent extents[PIM_MAX_OPERANDS] = {0};
    if (!format->is_list || find_operands(source_text(emitter->arena, emitter->source, statement),
                                          length, extents) != count)
        return NULL;

    const char *written = emitter->source->file.bytes + statement->start;
    struct text text = {.arena = emitter->arena};
    for (size_t i = 0; i < count; i++) {
        if (!step->webs[operands[i]])
            continue;
        text_append(&text, written + copied, extents[i].start - copied);
        if (statement->dialect.prefixed && syntax == PIM_SYNTAX_INTEL)
            text_puts(&text, "%");
        text_puts(&text, alloc_spell(emitter->arena, assigned, operands[i], syntax));
        copied = extents[i].end;
    }
    text_append(&text, written + copied, length - copied);
    return text_string(&text);
}

static struct rendering render(const struct emitter *emitter, const struct statement *statement,
                               const struct step *step)
{
    const enum pim_syntax syntax = statement->dialect.syntax;
    if (!is_virtual(step))
        return (struct rendering){"",
                                  arena_strndup(emitter->arena,
                                                emitter->source->file.bytes + statement->start,
                                                statement->end - statement->start),
                                  ""};

    struct pim_insn assigned = *step->insn->pim;
    for (size_t i = 0; i < PIM_MAX_OPERANDS; i++)
        if (step->webs[i])
            assigned.values[i].vector =
                (struct pim_vector){step->webs[i]->location.vault, step->webs[i]->location.index};
    const char *own = substitute(emitter, statement, step, &assigned);
    if (!own) {
        if (step->insn->pim_symbol && !step->insn->pim_symbol->name)
            diag_error_at(emitter->allocator->diag,
                          alloc_place(emitter->allocator, first_virtual(step)),
                          "this instruction must be written anew, but its symbol has no name");
        struct text text = {.arena = emitter->arena};
        print_insn(&text, &assigned, syntax);
        own = text_string(&text);
    }
    insn_list before = {0}, after = {0};
    alloc_surround(emitter->allocator, step, &before, &after);
    return (struct rendering){print_lines(emitter->arena, &before, syntax), own,
                              print_lines(emitter->arena, &after, syntax)};
}

static bool alike(const struct rendering *a, const struct rendering *b)
{
    return strcmp(a->own, b->own) == 0 && strcmp(a->before, b->before) == 0 &&
           strcmp(a->after, b->after) == 0;
}

static const char *new_counter(struct emitter *emitter, size_t statement)
{
    const struct file *file = &emitter->source->file;
    if (!emitter->counter_prefix) {
        const char *prefix = ".Lpim_pass_";
        while (memmem(file->bytes, file->length, prefix, strlen(prefix)))
            prefix = arena_printf(emitter->arena, "%s_", prefix);
        emitter->counter_prefix = prefix;
    }
    const char *counter = arena_printf(emitter->arena, "%s%zu", emitter->counter_prefix, statement);
    edit_insert_before(emitter->edits, 0, arena_printf(emitter->arena, "\t.set %s, 0\n", counter));
    return counter;
}

static bool has_one_syntax(const struct emitter *emitter, const struct step *const *steps,
                           size_t count)
{
    const struct statement *statements = emitter->source->statements.items;
    for (size_t i = 1; i < count; i++) {
        const size_t use = steps[i]->insn->statement, last_use = steps[i - 1]->insn->statement;
        if (statements[use].dialect.syntax != statements[last_use].dialect.syntax)
            return diag_error_at(emitter->allocator->diag,
                                 alloc_insn_place(emitter->allocator, steps[i]->insn),
                                 "a macro with virtual registers cannot be used in both syntaxes");
    }
    return true;
}

static void dispatch(struct emitter *emitter, size_t statement, const struct rendering *renderings,
                     size_t count)
{
    const char *counter = new_counter(emitter, statement);
    struct text text = {.arena = emitter->arena};
    const char *directive = ".if";
    text_printf(&text, ".set %s, %s + 1\n", counter, counter);
    for (size_t i = 0; i < count; i++) {
        const struct rendering *rendering = &renderings[i];
        if (i + 1 < count && alike(rendering, rendering + 1))
            continue;
        if (i + 1 < count)
            text_printf(&text, "\t%s %s <= %zu\n", directive, counter, i + 1);
        else
            text_puts(&text, "\t.else\n");
        text_printf(&text, "%s\t%s\n%s", rendering->before, rendering->own, rendering->after);
        directive = ".elseif";
    }
    text_puts(&text, "\t.endif");
    edit_replace(emitter->edits, statement, text_string(&text));
}

/* STEPS are all that one statement stands for, in the assembler's order. */
static void emit_statement(struct emitter *emitter, const struct step *const *steps, size_t count)
{
    const size_t index = steps[0]->insn->pim_statement;
    const struct statement *statement = &emitter->source->statements.items[index];
    bool changes = false, varies = false;
    for (size_t i = 0; i < count; i++)
        changes |= is_virtual(steps[i]);
    if (!changes || !has_one_syntax(emitter, steps, count))
        return;

    struct rendering *renderings = ARENA_NEW(emitter->arena, struct rendering, count);
    for (size_t i = 0; i < count; i++) {
        renderings[i] = render(emitter, statement, steps[i]);
        varies |= !alike(&renderings[0], &renderings[i]);
    }
    if (varies) {
        dispatch(emitter, index, renderings, count);
        return;
    }
    if (*renderings->before)
        edit_insert_before(emitter->edits, index, renderings->before);
    edit_replace(emitter->edits, index, renderings->own);
    if (*renderings->after)
        edit_insert_after(emitter->edits, index, renderings->after);
}

static int by_statement(const void *left, const void *right)
{
    const struct survey_insn *a = (*(const struct step *const *)left)->insn;
    const struct survey_insn *b = (*(const struct step *const *)right)->insn;
    if (a->pim_statement != b->pim_statement)
        return a->pim_statement < b->pim_statement ? -1 : 1;
    return a->pim_order < b->pim_order ? -1 : 1;
}

bool alloc_emit(const struct allocator *allocator, struct edits *edits)
{
    struct emitter emitter = {allocator, allocator->arena, edits->source, edits};
    const struct step **steps =
        ARENA_NEW(allocator->arena, const struct step *, allocator->steps.count);
    const size_t errors = allocator->diag->errors;
    size_t count = 0, refused = SURVEY_NONE;
    VECTOR_EACH(step, &allocator->steps) {
        if (step->insn->pim_statement != SURVEY_NONE) {
            steps[count++] = step;
        } else if (is_virtual(step) && step->insn->statement != refused) {
            refused = step->insn->statement;
            diag_error_at(allocator->diag, alloc_insn_place(allocator, step->insn),
                          "%s is in an instruction of an included file, which cannot be changed",
                          alloc_name(allocator, first_virtual(step)));
        }
    }
    qsort(steps, count, sizeof(const struct step *), by_statement);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && steps[end]->insn->pim_statement == steps[first]->insn->pim_statement)
            end++;
        emit_statement(&emitter, steps + first, end - first);
    }
    return allocator->diag->errors == errors;
}
