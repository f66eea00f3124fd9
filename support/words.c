/* GNU's rules: blanks separate, quotes group anywhere in a word, and a backslash escapes. */

#include "config.h"

#include "support/words.h"

#include "support/character.h"
#include "support/file.h"

#include <string.h>
#include <unistd.h>

#define BLANKS " \t\n\f\v"

/* Does WORD name something that exists, up to the first '/' after OFFSET? The name may
   follow an option's letter, a '=' or a ','. */
static bool is_in_a_path(struct arena *arena, const char *word, size_t offset)
{
    const char *path = arena_strndup(arena, word, offset + strcspn(word + offset, "/"));
    for (size_t i = 0; i <= offset; i++)
        if ((!i || (i == 2 && *path == '-') || strchr("=,@", path[i - 1])) &&
            access(path + i, F_OK) == 0)
            return true;
    return false;
}

/* Moves *NEXT past a word. A pasted blank would join two words unseen, and a pasted dash
   or quote would turn an option into a file's name. */
static bool read_word(const struct file *file, const char **next, struct text *word,
                      struct diagnostics *diag)
{
    const char *at = *next, *quote = NULL, *pasted = NULL;
    size_t pasted_offset = 0;
    while (*at && (quote || !strchr(BLANKS, *at))) {
        if (quote ? *at == *quote : *at == '"' || *at == '\'') {
            quote = quote ? NULL : at;
            at++;
            continue;
        }
        const struct lookalike *lookalike = quote || pasted ? NULL : lookalike_at(at);
        if (lookalike && (lookalike->is_unseen || at == *next)) {
            pasted = at;
            pasted_offset = word->length;
        }
        at += *at == '\\' && at[1];
        const size_t length = character_at(at).length;
        text_append(word, at, length);
        at += length;
    }
    *next = at;
    if (quote)
        return diag_error_at(diag, file_place(file, (size_t)(quote - file->bytes)),
                             "this quote is never closed");
    return !pasted || is_in_a_path(word->arena, word->bytes, pasted_offset) ||
           diag_error_at(diag, file_place(file, (size_t)(pasted - file->bytes)),
                         "stray character; if it is meant, put the word in quotes");
}

bool words_read(struct arena *arena, const char *path, string_list *words, struct diagnostics *diag)
{
    struct file file;
    if (!file_read_text(arena, path, &file, diag))
        return false;
    const char *at = file.bytes;
    while (*(at += strspn(at, BLANKS))) {
        struct text word = {.arena = arena};
        if (!read_word(&file, &at, &word, diag))
            return false;
        VECTOR_PUSH(arena, words, text_string(&word));
    }
    const size_t read = (size_t)(at - file.bytes);
    return read == file.length || diag_error_at(diag, file_place(&file, read), "stray byte 0x00");
}
