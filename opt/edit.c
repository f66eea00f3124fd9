/* An edit replaces a range of bytes, which is empty for an insertion. Applying
   them also notes where each line came from, for diagnostics and for line ends. */

#include "config.h"

#include "opt/edit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The order of edits at one offset. */
enum edit_kind { EDIT_AFTER, EDIT_BEFORE, EDIT_REPLACE };

struct edit {
    size_t start, end;
    enum edit_kind kind;
    size_t sequence;
    uint32_t line;
    const char *text;
};

static const char blanks[] = " \t\f\v";

static void add(struct edits *edits, enum edit_kind kind, const struct statement *statement,
                size_t start, size_t end, const char *text)
{
    VECTOR_PUSH(edits->arena, &edits->list,
                (struct edit){start, end, kind, edits->list.count, statement->line, text});
}

void edit_insert_before(struct edits *edits, size_t statement, const char *lines)
{
    const struct statement *at = &edits->source->statements.items[statement];
    const char *bytes = edits->source->file.bytes;
    size_t start = at->start;
    while (start && bytes[start - 1] && strchr(blanks, bytes[start - 1]))
        start--;
    const bool first = !start || bytes[start - 1] == '\n';
    add(edits, EDIT_BEFORE, at, start, start,
        arena_printf(edits->arena, "%s%s", first ? "" : "\n", lines));
}

void edit_insert_after(struct edits *edits, size_t statement, const char *lines)
{
    const struct statement *at = &edits->source->statements.items[statement];
    const struct file *file = &edits->source->file;
    const char *rest = file->bytes + at->end + strspn(file->bytes + at->end, blanks);
    const bool last = *rest == '\n' || *rest == '#';
    size_t end = at->end;
    if (last)
        while (file->bytes[end++] != '\n')
            continue;
    add(edits, EDIT_AFTER, at, end, end,
        arena_printf(edits->arena, "%s%s", last ? "" : "\n", lines));
}

void edit_replace_through(struct edits *edits, size_t statement, size_t end, const char *text)
{
    const struct statement *at = &edits->source->statements.items[statement];
    add(edits, EDIT_REPLACE, at, at->start, end, arena_strdup(edits->arena, text));
}

void edit_replace(struct edits *edits, size_t statement, const char *text)
{
    edit_replace_through(edits, statement, edits->source->statements.items[statement].end, text);
}

static int compare_edits(const void *left, const void *right)
{
    const struct edit *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return a->sequence < b->sequence ? -1 : 1;
}

static uint32_t draft_origin(const struct draft *draft, uint32_t line)
{
    return draft->origins ? draft->origins[line] : line;
}

static uint32_t count_lines(const char *bytes, size_t length)
{
    uint32_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += bytes[i] == '\n';
    return count;
}

void edits_apply(struct edits *edits, struct draft *draft)
{
    if (!edits->list.count)
        return;
    qsort(edits->list.items, edits->list.count, sizeof(struct edit), compare_edits);

    const struct file *file = &draft->file;
    struct text text = {.arena = edits->arena};
    VECTOR(uint32_t) origins = {0};
    VECTOR_PUSH(edits->arena, &origins, 0);
    size_t copied = 0;
    uint32_t line = 1;
    for (size_t i = 0;; i++) {
        const struct edit *edit = i < edits->list.count ? &edits->list.items[i] : NULL;
        const size_t length = (edit ? edit->start : file->length) - copied;
        text_append(&text, file->bytes + copied, length);
        for (uint32_t left = count_lines(file->bytes + copied, length); left; left--)
            VECTOR_PUSH(edits->arena, &origins, draft_origin(draft, line++));
        if (!edit)
            break;
        text_puts(&text, edit->text);
        for (uint32_t left = count_lines(edit->text, strlen(edit->text)); left; left--)
            VECTOR_PUSH(edits->arena, &origins, draft_origin(draft, edit->line));
        line += count_lines(file->bytes + edit->start, edit->end - edit->start);
        copied = edit->end;
    }
    *draft =
        (struct draft){draft->source, {file->name, text_string(&text), text.length}, origins.items};
}

/* The user's line is looked up again, since a line marker may stand before it. */
struct place draft_place(const struct draft *draft, const struct statement *statement,
                         size_t offset)
{
    const struct statement *statements = draft->source->statements.items;
    const uint32_t line = draft_origin(draft, statement->line);
    size_t low = 0;
    for (size_t high = draft->source->statements.count - 1; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (statements[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    struct place place = source_place(draft->source, &statements[low], 0);
    const char *byte = draft->file.bytes + statement->start + offset;
    const char *newline = memrchr(draft->file.bytes, '\n', statement->start + offset);
    place.line_text = newline ? newline + 1 : draft->file.bytes;
    place.column = (uint32_t)(byte - place.line_text) + 1;
    return place;
}

void draft_renumber(const struct draft *draft, const char *messages, struct text *text)
{
    const uint32_t lines = count_lines(draft->file.bytes, draft->file.length);
    while (*messages) {
        const char *number = skip_prefix(messages, draft->file.name);
        char *rest = NULL;
        const unsigned long line = number && *number == ':' ? strtoul(number + 1, &rest, 10) : 0;
        if (line && line <= lines) {
            text_printf(text, "%s:%" PRIu32, draft->file.name, draft_origin(draft, (uint32_t)line));
            messages = rest;
        }
        const char *end = strchrnul(messages, '\n');
        end += *end == '\n';
        text_append(text, messages, (size_t)(end - messages));
        messages = end;
    }
}

typedef VECTOR(const char *) line_ends;

/* What ends each line of FILE, from 1. A last line without an end takes that of the one before. */
static line_ends find_line_ends(struct arena *arena, const struct file *file)
{
    line_ends ends = {0};
    VECTOR_PUSH(arena, &ends, "\n");
    for (size_t i = 0; i < file->length; i++) {
        if (file->bytes[i] == '\n')
            VECTOR_PUSH(arena, &ends, i && file->bytes[i - 1] == '\r' ? "\r\n" : "\n");
        else if (file->bytes[i] == '\r' && file->bytes[i + 1] != '\n')
            VECTOR_PUSH(arena, &ends, "\r");
    }
    VECTOR_PUSH(arena, &ends, ends.items[ends.count - 1]);
    return ends;
}

static bool ends_last_line(const struct file *file)
{
    const char *last = file->length ? &file->bytes[file->length - 1] : "\n";
    return *last == '\n' || *last == '\r';
}

struct text draft_finish(struct arena *arena, const struct draft *draft, const char *heading,
                         const struct file *original)
{
    struct text text = {.arena = arena};
    if (!draft->origins && !heading) {
        text_append(&text, original->bytes, original->length);
        return text;
    }

    const line_ends ends = find_line_ends(arena, original);
    if (skip_prefix(original->bytes, BYTE_ORDER_MARK))
        text_puts(&text, BYTE_ORDER_MARK);
    if (heading)
        text_printf(&text, "%s%s", heading, ends.items[1]);
    const char *at = draft->file.bytes, *const end = at + draft->file.length, *newline = NULL;
    for (uint32_t line = 1; (newline = memchr(at, '\n', (size_t)(end - at))); line++) {
        text_append(&text, at, (size_t)(newline - at));
        at = newline + 1;
        if (at < end || ends_last_line(original))
            text_puts(&text, ends.items[draft_origin(draft, line)]);
    }
    return text;
}
