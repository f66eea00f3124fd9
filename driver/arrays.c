/* Compilers put a file's zeroed arrays in one section, which the linker can only move
   whole. This gives each large one a section of its own, as -fdata-sections would, but
   only once the file is known to have PIM code. */

#include "config.h"

#include "driver/cc.h"

#include "sim/place/turns.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

/* A line of a compiler's output: a directive or a label, and what follows it. */
struct line {
    const char *text, *word, *operands;
};

struct array {
    const char *name;
    uint64_t bytes, alignment;
};

static struct line take_line(struct arena *arena, const char **cursor)
{
    const size_t length = strcspn(*cursor, "\n");
    const char *text = arena_strndup(arena, *cursor, length), *word = text + strspn(text, BLANKS);
    const size_t word_length = strcspn(word, BLANKS);
    *cursor += length + ((*cursor)[length] == '\n');
    return (struct line){text, arena_strndup(arena, word, word_length),
                         word + word_length + strspn(word + word_length, BLANKS)};
}

/* The symbol that starts TEXT; empty if that is an assembler's local label. */
static const char *leading_name(struct arena *arena, const char *text)
{
    return arena_strndup(arena, text, *text == '.' ? 0 : strcspn(text, BLANKS ",:;\"\\#"));
}

/* Reads the number after PREFIX and advances; 0 if there is none. */
static uint64_t take_number(const char **text, const char *prefix)
{
    const char *digits = skip_prefix(*text, prefix);
    char *end = NULL;
    const uint64_t number = digits ? strtoull(digits, &end, 0) : 0;
    *text = end ? end : *text;
    return number;
}

static bool is_end(const char *text)
{
    return strchr("#", text[strspn(text, BLANKS)]);
}

/* ".local NAME", then ".comm NAME,BYTES,ALIGNMENT". */
static bool read_local(struct arena *arena, const struct line *lines, struct array *array)
{
    if (strcmp(lines[0].word, ".local") != 0 || strcmp(lines[1].word, ".comm") != 0)
        return false;
    array->name = leading_name(arena, lines[0].operands);
    const char *rest = skip_prefix(lines[1].operands, array->name);
    if (!rest || !is_end(lines[0].operands + strlen(array->name)))
        return false;
    array->bytes = take_number(&rest, ",");
    array->alignment = take_number(&rest, ",");
    return is_end(rest);
}

/* "NAME:", then ".zero BYTES", then nothing that could belong to it, as a red zone does. */
static bool read_labelled(struct arena *arena, const struct line *lines, struct array *array)
{
    if (strcmp(lines[1].word, ".zero") != 0 ||
        !is_word_of(".size .globl .weak .hidden .local .comm .type .align .text .data .section "
                    ".ident",
                    lines[2].word))
        return false;
    array->name = leading_name(arena, lines[0].word);
    const char *rest = lines[1].operands;
    array->bytes = take_number(&rest, "");
    return strcmp(lines[0].word + strlen(array->name), ":") == 0 && is_end(lines[0].operands) &&
           is_end(rest);
}

/* In as many lines as it had, so that messages number the rest as before. */
static void write_array(struct text *text, const struct array *array)
{
    text_printf(text,
                "\t.pushsection .bss.%s,\"aw\",@nobits; .balign %" PRIu64
                "; .type %s,@object; .size %s,%" PRIu64 "\n%s:\t.zero %" PRIu64 "; .popsection\n",
                array->name, array->alignment, array->name, array->name, array->bytes, array->name,
                array->bytes);
}

/* What the lines so far mean for a label. */
struct state {
    bool is_in_bss, is_in_asm;
    uint64_t alignment;
};

static void follow(struct state *state, const struct line *line)
{
    if (is_word_of("#APP #NO_APP", line->word))
        state->is_in_asm = strcmp(line->word, "#APP") == 0;
    else if (is_word_of(".bss .text .data .section .pushsection .popsection .previous", line->word))
        state->is_in_bss = strcmp(line->word, ".bss") == 0;
    else if (strcmp(line->word, ".align") == 0)
        state->alignment = strtoull(line->operands, NULL, 0);
    else if (strcmp(line->word, ".p2align") == 0)
        state->alignment = UINT64_C(1) << strtoull(line->operands, NULL, 0) % 64;
}

struct text with_arrays_apart(struct arena *arena, const char *assembly)
{
    VECTOR(struct line) lines = {0};
    while (*assembly)
        VECTOR_PUSH(arena, &lines, take_line(arena, &assembly));

    struct text text = {.arena = arena};
    struct state state = {.alignment = 1};
    for (size_t i = 0; i < lines.count; i++) {
        const struct line *line = &lines.items[i];
        struct array array = {.alignment = state.alignment};
        follow(&state, line);
        const bool is_array =
            !state.is_in_asm &&
            ((i + 1 < lines.count && read_local(arena, line, &array)) ||
             (i + 2 < lines.count && state.is_in_bss && read_labelled(arena, line, &array)));
        if (is_array && *array.name && array.alignment && array.bytes >= LEAST_PLACED_BYTES) {
            write_array(&text, &array);
            i++;
        } else {
            text_printf(&text, "%s\n", line->text);
        }
    }
    return text;
}
