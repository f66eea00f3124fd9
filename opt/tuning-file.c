/* Lines are words between blanks, up to a '#'. The heading may come again, so that
   files can be joined with cat. */

#include "opt/tuning-file.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\f\v"

enum { WORD_UNIT = 1, WORD_FUNCTION, WORD_NUMBER, WORD_CODE, WORD_SETTINGS };

struct word {
    const char *text;
    struct place place;
};

struct line {
    VECTOR(struct word) words;
    const char *note;
};

/* PLACE is the start of the line. */
static struct line split_line(struct arena *arena, struct place place)
{
    struct line line = {0};
    const char *at = place.line_text;
    for (size_t length; (length = strcspn(at += strspn(at, BLANKS), BLANKS "#\n")); at += length) {
        place.column = (uint32_t)(at - place.line_text) + 1;
        VECTOR_PUSH(arena, &line.words, {arena_strndup(arena, at, length), place});
    }
    at += strspn(at, "#" BLANKS);
    line.note = arena_strndup(arena, at, strcspn(at, "\n"));
    return line;
}

static bool read_heading(struct arena *arena, const struct line *line, struct diagnostics *diag)
{
    const struct word *words = line->words.items;
    if (line->words.count != 2 || !is_word_of(TUNING_HEADING, words[0].text))
        return diag_error_at(diag, words[0].place,
                             "a tuning file starts with '" TUNING_HEADING "'");
    return strcmp(arena_printf(arena, "%s %s", words[0].text, words[1].text), TUNING_HEADING) ==
               0 ||
           diag_error_at(diag, words[1].place,
                         "this release reads '" TUNING_HEADING "', not version '%s'",
                         words[1].text);
}

static bool read_setting(struct arena *arena, const struct word *word, struct tuning_entry *entry,
                         struct diagnostics *diag)
{
    const size_t length = strcspn(word->text, "=");
    if (!length || !word->text[length])
        return diag_error_at(diag, word->place, "expected OPTION=VALUE, not '%s'", word->text);
    const char *key = arena_strndup(arena, word->text, length);
    VECTOR_EACH(earlier, &entry->settings)
        if (strcmp(earlier->key, key) == 0)
            return diag_error_at(diag, word->place, "'%s' is set twice", key);
    VECTOR_PUSH(arena, &entry->settings, {key, word->text + length + 1, word->place});
    return true;
}

static bool read_entry(struct arena *arena, const struct line *line, struct tuning_entry *entry,
                       struct diagnostics *diag)
{
    const struct word *words = line->words.items;
    if (strcmp(words[0].text, TUNING_LOOP) != 0 || line->words.count < WORD_SETTINGS)
        return diag_error_at(diag, words[0].place,
                             "expected '" TUNING_LOOP
                             " FILE FUNCTION NUMBER CODE OPTION=VALUE...'");
    const char *number = words[WORD_NUMBER].text, *code = words[WORD_CODE].text;
    const unsigned long value = strtoul(number, NULL, 10);
    if (number[strspn(number, "0123456789")] || value == 0 || value > UINT32_MAX)
        return diag_error_at(diag, words[WORD_NUMBER].place,
                             "expected the loop's number, from 1, not '%s'", number);
    if (strlen(code) != TUNING_CODE_DIGITS || code[strspn(code, "0123456789abcdef")])
        return diag_error_at(diag, words[WORD_CODE].place,
                             "expected the loop's code as --dump=tuning shows it, not '%s'", code);
    *entry = (struct tuning_entry){words[WORD_UNIT].text, words[WORD_FUNCTION].text,
                                   (uint32_t)value,       code,
                                   .note = line->note,    .place = words[0].place};
    for (size_t i = WORD_SETTINGS; i < line->words.count; i++)
        if (!read_setting(arena, &words[i], entry, diag))
            return false;
    return true;
}

static void add_entry(struct arena *arena, const struct line *line, tuning_list *entries,
                      struct diagnostics *diag)
{
    struct tuning_entry entry;
    if (!read_entry(arena, line, &entry, diag))
        return;
    VECTOR_EACH(earlier, entries)
        if (tuning_same_loop(earlier, &entry))
            diag_error_at(diag, entry.place, "this loop is in line %u already",
                          earlier->place.line);
    VECTOR_PUSH(arena, entries, entry);
}

bool tuning_read(struct arena *arena, const struct file *file, tuning_list *entries,
                 struct diagnostics *diag)
{
    const size_t errors = diag->errors;
    if (strlen(file->bytes) != file->length)
        return diag_error_at(diag, file_place(file, strlen(file->bytes)), "stray byte 0x00");
    bool has_heading = false;
    for (struct place place = {file->name, 1, 1, file->bytes}; *place.line_text; place.line++) {
        const struct line line = split_line(arena, place);
        place.line_text += strcspn(place.line_text, "\n") + 1;
        if (!line.words.count)
            continue;
        if (has_heading && !is_word_of(TUNING_HEADING, line.words.items->text))
            add_entry(arena, &line, entries, diag);
        else if (!(has_heading = read_heading(arena, &line, diag)))
            return false;
    }
    if (!has_heading)
        return diag_error_at(diag, ((struct place){file->name, 1}),
                             "a tuning file starts with '" TUNING_HEADING "'");
    return diag->errors == errors;
}

void tuning_write_entry(const struct tuning_entry *entry, struct text *text)
{
    text_printf(text, TUNING_LOOP " %s %s %u %s", entry->unit, entry->function, entry->number,
                entry->code);
    VECTOR_EACH(setting, &entry->settings)
        text_printf(text, " %s=%s", setting->key, setting->value);
    text_printf(text, "%s%s\n", *entry->note ? "  # " : "", entry->note);
}

const char *tuning_word(struct arena *arena, const char *name)
{
    struct text word = {.arena = arena};
    for (; name && *name; name++) {
        const unsigned char byte = (unsigned char)*name;
        if (byte <= ' ' || byte == '#' || byte == '%')
            text_printf(&word, "%%%02X", byte);
        else
            text_append(&word, name, 1);
    }
    return word.length ? word.bytes : "-";
}

bool tuning_same_loop(const struct tuning_entry *a, const struct tuning_entry *b)
{
    return a->number == b->number && strcmp(a->code, b->code) == 0 &&
           strcmp(a->function, b->function) == 0 && strcmp(a->unit, b->unit) == 0;
}
