/* A passage whose words have changed is written anew from its operations' own
   text, so symbols and expressions stay as they were spelt. A comment goes with
   its operation: one on the same line stays beside it, and one above stays above. */

#include "config.h"

#include "opt/pack/layout.h"

#include <string.h>
#include <strings.h>

enum { LINE_COLUMNS = 92, ATOM_TEXT_BYTES = 128 };

static const char blanks[] = " \t\f\n";

/* A step's text, in pieces. Those that it lacks are NULL. */
struct wording {
    const char *whole, *operation, *count;
    const char *above, *beside;
};

struct writer {
    struct arena *arena;
    const struct layout *layout;
    const struct source *source;
    const struct step *first; /* of the passage */
    struct wording *wordings; /* from there on */
    const char *new_line;     /* with the indentation */
    struct text text;
};

/* NULL if nothing is left once the bytes in JUNK are taken from both ends. */
static const char *trimmed(struct arena *arena, const char *start, const char *end,
                           const char *junk)
{
    while (start < end && strchr(junk, *start))
        start++;
    while (start < end && strchr(blanks, end[-1]))
        end--;
    return start < end ? arena_strndup(arena, start, (size_t)(end - start)) : NULL;
}

static const char *joined(struct arena *arena, const char *a, const char *between, const char *b)
{
    return a && b ? arena_printf(arena, "%s%s%s", a, between, b) : a ? a : b;
}

/* The next || that is outside parentheses and quotes, or the end. */
static const char *atom_end(const char *at)
{
    for (int depth = 0; *at && (depth || !skip_prefix(at, "||"));) {
        const char *word = NULL;
        size_t length = 0;
        depth += (*at == '(') - (*at == ')');
        if (*at == '"')
            source_next_word(&at, &word, &length);
        else
            at += *at == '\'' && at[1] ? 2 : 1;
    }
    return at;
}

static bool starts_with_name(const char *text, const struct pim_insn *atom)
{
    const size_t length = strlen(atom->opcode->name);
    return strncasecmp(text, atom->opcode->name, length) == 0 && !source_is_name_byte(text[length]);
}

/* Empty atoms may hold places around the operation. Those have no operands. */
static void split_atoms(struct arena *arena, const struct step *step, struct wording *wording)
{
    for (const char *at = wording->whole, *end = NULL; *at; at = *end ? end + 2 : end) {
        const char *piece = trimmed(arena, at, end = atom_end(at), blanks);
        if (piece && step->count && starts_with_name(piece, step->count))
            wording->count = piece;
        else if (piece && (!wording->operation || strpbrk(piece, blanks) ||
                           starts_with_name(piece, step->operation)))
            wording->operation = piece;
    }
}

/* The comments within a statement: on each line, from the first that CLEAN lacks to the last. */
static const char *inner_comments(struct arena *arena, const char *raw, const char *clean)
{
    const char *comments = NULL;
    const size_t length = strlen(clean);
    for (size_t first = 0; first < length; first++) {
        if (raw[first] == clean[first] || raw[first] == '\n')
            continue;
        size_t last = first;
        for (size_t i = first; i < length && raw[i] != '\n'; i++)
            last = raw[i] == clean[i] ? last : i;
        comments = joined(arena, comments, " ",
                          arena_printf(arena, "%s%.*s", raw[first] == '#' ? "" : "# ",
                                       (int)(last + 1 - first), raw + first));
        first = last;
    }
    return comments;
}

static const char *commented_out(const struct writer *writer, const char *at, const char *end)
{
    const char *lines = NULL;
    while (at < end) {
        const char *stop = memchr(at, '\n', (size_t)(end - at));
        const char *line = trimmed(writer->arena, at, stop ? stop : end, blanks);
        if (line)
            lines = joined(writer->arena, lines, writer->new_line,
                           arena_printf(writer->arena, "# %s", line));
        at = stop ? stop + 1 : end;
    }
    return lines;
}

/* Reads the text and the comments of the statement that made STEP. AT is where the one
   before it ended, and the result is where this one does, with any comment beside it. */
static const char *read_statement(struct writer *writer, const struct step *step, const char *at)
{
    struct arena *arena = writer->arena;
    const struct source *source = writer->source;
    const size_t index = step->instruction->statement;
    const struct statement *statement = &source->statements.items[index];
    const char *start = source->file.bytes + statement->start;
    const char *end =
        source->file.bytes + source->statements.items[construct_end(source, index)].end;
    const char *comment = end + strspn(end, " \t\f");
    const char *after = *comment == '#' ? strchr(comment, '\n') : end;
    struct wording *wording = &writer->wordings[step - writer->first];
    wording->above = trimmed(arena, at, start, " \t\f\n;");
    if (statement->kind != STATEMENT_PIM) {
        wording->above =
            joined(arena, wording->above, writer->new_line, commented_out(writer, start, after));
        return after;
    }
    wording->whole =
        arena_strndup(arena, source_text(arena, source, statement), (size_t)(end - start));
    wording->beside = joined(arena, inner_comments(arena, start, wording->whole), " ",
                             trimmed(arena, end, after, blanks));
    return after;
}

static const char *read_wordings(struct writer *writer, size_t count, const char *at)
{
    writer->wordings = ARENA_NEW(writer->arena, struct wording, count);
    for (size_t i = 0; i < count; i++) {
        const struct step *step = &writer->first[i];
        writer->wordings[i].whole = step->instruction->text;
        if (!i || step->instruction->statement != step[-1].instruction->statement)
            at = read_statement(writer, step, at);
        if (step->operation)
            split_atoms(writer->arena, step, &writer->wordings[i]);
    }
    return at;
}

static const char *idle_text(struct arena *arena, const struct word *word)
{
    char text[ATOM_TEXT_BYTES];
    pim_bundle_print(&word->bundle, text, sizeof text);
    return arena_strdup(arena, text);
}

static const char *count_text(const struct writer *writer, const struct word *word)
{
    if (word->leader)
        return writer->wordings[word->leader - writer->first].count;
    if (word->cycles == 1)
        return NULL;
    struct pim_insn count = writer->layout->idling.count;
    char text[ATOM_TEXT_BYTES];
    count.values[0].integer = word->cycles;
    pim_print(&count, PIM_SYNTAX_INTEL, text, sizeof text);
    return arena_strdup(writer->arena, text);
}

static void start_line(struct writer *writer)
{
    if (writer->text.length)
        text_puts(&writer->text, writer->new_line);
}

/* Atoms are written in the order that they were given their slots, so they get the same again.
   A line that ends in || goes on in the next. */
static void write_word(struct writer *writer, const struct word *word)
{
    struct text *text = &writer->text;
    for (size_t i = 0; i < word->step_count; i++) {
        const char *above = writer->wordings[word->steps[i] - writer->first].above;
        if (above) {
            start_line(writer);
            text_puts(text, above);
        }
    }
    start_line(writer);
    size_t line_start = text->length;
    const char *count =
        word->step_count && word->steps[0]->operation ? count_text(writer, word) : NULL;
    const char *beside = NULL;
    text_puts(text, count ? count : word->step_count ? "" : idle_text(writer->arena, word));
    for (size_t i = 0; i < word->step_count; i++) {
        const struct wording *wording = &writer->wordings[word->steps[i] - writer->first];
        const char *atom = wording->operation ? wording->operation : wording->whole;
        if (i && (beside || text->length - line_start + strlen(atom) > LINE_COLUMNS)) {
            text_printf(text, " ||%s%s%s", beside ? "  " : "", beside ? beside : "",
                        writer->new_line);
            line_start = text->length;
            text_puts(text, "    ");
        } else if (i || count) {
            text_puts(text, " || ");
        }
        text_puts(text, atom);
        beside = wording->beside;
    }
    if (beside)
        text_printf(text, "  %s", beside);
}

static bool is_as_written(const struct block *block, const word_list *words)
{
    if (words->count != block->count)
        return false;
    for (size_t i = 0; i < words->count; i++) {
        const struct word *word = words->items[i];
        if (word->steps[0] != &block->steps[i] || (!word->leader && word->cycles > 1))
            return false;
    }
    return true;
}

static const char *new_line_for(struct arena *arena, const struct source *source, size_t statement)
{
    const char *line = source_place(source, &source->statements.items[statement], 0).line_text;
    const size_t indentation = strspn(line, " \t");
    return indentation || line == source->file.bytes + source->statements.items[statement].start
               ? arena_printf(arena, "\n%.*s", (int)indentation, line)
               : "\n\t";
}

static void rewrite(struct writer *writer, const struct passage *passage, struct edits *edits)
{
    const struct block *blocks = &writer->layout->program->blocks.items[passage->first_block];
    const word_list *words = &writer->layout->words[passage->first_block];
    size_t steps = 0;
    bool has_changed = false;
    for (size_t i = 0; i < passage->block_count; i++) {
        steps += blocks[i].count;
        has_changed |= !is_as_written(&blocks[i], &words[i]);
    }
    if (!has_changed)
        return;
    const char *bytes = writer->source->file.bytes;
    writer->first = blocks->steps;
    const char *end = read_wordings(writer, steps,
                                    bytes + writer->source->statements.items[passage->first].start);
    for (size_t i = 0; i < passage->block_count; i++)
        VECTOR_EACH(word, &words[i])
            write_word(writer, *word);
    /* What follows on the line must not fall into a comment. */
    if (end[strspn(end, " \t\f")] != '\n')
        start_line(writer);
    edit_replace_through(edits, passage->first, (size_t)(end - bytes), text_string(&writer->text));
}

/* A passage that stays may have idle words before it and after it. */
static void surround(struct writer *writer, const struct passage *passage, struct edits *edits)
{
    bool has_started = false;
    for (size_t i = 0; i < passage->block_count; i++) {
        VECTOR_EACH(word, &writer->layout->words[passage->first_block + i]) {
            has_started |= (*word)->step_count > 0;
            if ((*word)->step_count)
                continue;
            const char *line = arena_printf(writer->arena, "%s%s\n", writer->new_line + 1,
                                            idle_text(writer->arena, *word));
            if (has_started)
                edit_insert_after(edits, passage->last, line);
            else
                edit_insert_before(edits, passage->first, line);
        }
    }
}

void layout_write(const struct layout *layout, struct edits *edits)
{
    const struct source *source = &layout->program->source;
    VECTOR_EACH(passage, &layout->program->passages) {
        struct writer writer = {edits->arena, layout, source,
                                .new_line = new_line_for(edits->arena, source, passage->first),
                                .text.arena = edits->arena};
        (passage->is_rewritable ? rewrite : surround)(&writer, passage, edits);
    }
}
