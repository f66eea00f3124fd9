/* Copying a function from one compilation of a file into another, as its twin
   (opt/cost/twin.h).

   The copy's own labels are renamed, and it brings its constants along. It shares every other
   symbol with the file that it joins. A function that needs anything else gets no twin. */

#include "config.h"

#include "driver/cc.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SYMBOL_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$"

struct span {
    const char *start, *end;
};

struct copier {
    struct arena *arena;
    const struct compilations *both;
    const char *name;
    struct span function;
    const char *place; /* for the twin, in the plain assembly */
    struct text code, constants;
    struct map brought; /* the constants so far */
};

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

static bool has(struct span span, const char *string)
{
    return memmem(span.start, (size_t)(span.end - span.start), string, strlen(string)) != NULL;
}

/* Where each symbol is defined, by its name. */
static struct map definitions_in(struct arena *arena, const char *assembly)
{
    struct map definitions = {.arena = arena};
    for (const char *line = assembly; *line; line = next_line(line)) {
        const char *set = skip_prefix(line, "\t.set\t"), *common = skip_prefix(line, "\t.comm\t");
        const char *name = set ? set : common ? common : line;
        const size_t length = strspn(name, SYMBOL_CHARACTERS);
        if (length && (name != line || name[length] == ':'))
            *map_slot(&definitions, name, length) = (void *)line;
    }
    return definitions;
}

struct compilations compilations_of(struct arena *arena, const char *best, const char *plain,
                                    bool is_clang)
{
    struct compilations both = {
        best, plain, definitions_in(arena, best), definitions_in(arena, plain), is_clang, true};
    for (const char *line = best; *line; line = next_line(line))
        if (skip_prefix(line, "\t.file") &&
            !memmem(plain, strlen(plain), line, (size_t)(next_line(line) - line)))
            both.numbers_files_alike = false;
    return both;
}

/* From after its label to after its size. START is NULL if there is no such function. */
static struct span function_in(struct arena *arena, const struct map *definitions, const char *name)
{
    const char *label = map_get(definitions, name, strlen(name));
    const char *size = label ? strstr(label, arena_printf(arena, "\t.size\t%s,", name)) : NULL;
    if (!size)
        return (struct span){0};
    const char *end = next_line(size);
    return (struct span){next_line(label),
                         skip_prefix(end, "\t.cfi_endproc") ? next_line(end) : end};
}

static bool is_directive_among(const char *line, const char *names)
{
    char name[16] = "";
    const char *start = skip_prefix(line, "\t.");
    const size_t length = start ? strspn(start, SYMBOL_CHARACTERS) : 0;
    return length && length < sizeof name && is_word_of(names, memcpy(name, start, length));
}

static bool is_data(const char *line)
{
    return *line == '\t' &&
           is_directive_among(line, "byte,value,short,long,quad,zero,string,ascii");
}

static bool ends_data(const char *line)
{
    return *line != '\t' ||
           is_directive_among(
               line, "align,p2align,section,text,data,bss,set,globl,local,hidden,weak,ident");
}

static bool copy_line(struct copier *copier, struct text *out, const char *line, size_t length);

/* One that holds an address would need another section. */
static bool bring_constant(struct copier *copier, const char *name, size_t length, const char *line)
{
    void **slot = map_slot(&copier->brought, name, length);
    if (*slot)
        return true;
    *slot = copier;
    struct text text = {.arena = copier->arena};
    if (*line != '\t')
        text_puts(&text, "\t.balign 64\n");
    if (!copy_line(copier, &text, line, strcspn(line, "\n")))
        return false;
    const bool is_alias = *line == '\t';
    for (line = next_line(line); !is_alias && is_data(line); line = next_line(line)) {
        const char *gap = line + 1 + strcspn(line + 1, "\t \n");
        const char first = gap[strspn(gap, "\t ")];
        if (!isdigit((unsigned char)first) && first != '-' && first != '"')
            return false;
        text_printf(&text, "%.*s", (int)(next_line(line) - line), line);
    }
    text_puts(&copier->constants, text_string(&text));
    return is_alias || ends_data(line);
}

static bool is_global(const struct copier *copier, const char *name, size_t length)
{
    return strstr(copier->both->best,
                  arena_printf(copier->arena, "\t.globl\t%.*s\n", (int)length, name)) ||
           strstr(copier->both->best,
                  arena_printf(copier->arena, "\t.globl\t%.*s ", (int)length, name));
}

/* Of a variable, in the compiler's own unit; 0 for anything else. */
static unsigned long alignment_of(const char *assembly, const char *definition)
{
    struct span line = {definition, next_line(definition)};
    if (is_directive_among(definition, "comm")) {
        const char *comma = memrchr(line.start, ',', (size_t)(line.end - line.start));
        return comma ? strtoul(comma + 1, NULL, 10) : 0;
    }
    do {
        line.end = line.start;
        while (line.start > assembly && (line.start == line.end || line.start[-1] != '\n'))
            line.start--;
    } while (is_directive_among(line.start, "type,size") && line.start > assembly &&
             !has(line, "@function"));
    return is_directive_among(line.start, "align,p2align")
               ? strtoul(line.start + 1 + strcspn(line.start + 1, "\t "), NULL, 10)
               : 0;
}

static bool copy_symbol(struct copier *copier, struct text *out, const char *name, size_t length)
{
    const struct compilations *both = copier->both;
    const char *definition = map_get(&both->in_best, name, length);
    text_printf(out, "%.*s", (int)length, name);
    if (!definition)
        return true;
    const bool is_own = definition >= copier->function.start && definition < copier->function.end;
    if (is_own || (skip_prefix(name, ".LC") && !skip_prefix(name, ".LCOLD"))) {
        text_printf(out, ".%s" TWIN_SUFFIX, copier->name);
        return is_own || bring_constant(copier, name, length, definition);
    }
    /* A vectorizer may have aligned an array further, and then relied on that. */
    const char *shared = map_get(&both->in_plain, name, length);
    if (!shared || alignment_of(both->plain, shared) < alignment_of(both->best, definition))
        return false;
    /* clang may have given a static function or variable another form. */
    return both->is_clang ? is_global(copier, name, length) : !skip_prefix(name, ".L");
}

static bool copy_line(struct copier *copier, struct text *out, const char *line, size_t length)
{
    const char *end = line + length;
    for (const char *at = line + (*line == '\t' ? 1 + strcspn(line + 1, "\t \n") : 0);
         line < end;) {
        /* The mnemonic is no symbol, and nor is a register, a kind of relocation or a '$'. */
        const size_t word = *at == '$' ? 0 : strspn(at, SYMBOL_CHARACTERS);
        const bool is_symbol = word && (at == line || (at[-1] != '%' && at[-1] != '@'));
        if (at >= end || *at == '#')
            at = end;
        if (at < end && !is_symbol) {
            at += word ? word : 1;
            continue;
        }
        text_printf(out, "%.*s", (int)(at - line), line);
        if (at < end && !copy_symbol(copier, out, at, word))
            return false;
        line = at += word;
    }
    text_puts(out, "\n");
    return true;
}

/* The labels that it may go to could be listed outside the function. */
static bool jumps_indirectly(const struct copier *copier, const char *line)
{
    const char *jump = skip_prefix(line + strspn(line, "\t"), "jmp");
    if (!jump)
        return skip_prefix(line, "\tnotrack") != NULL;
    const char *target = jump + strcspn(jump, "\t ") + 1;
    const size_t length = strspn(target, SYMBOL_CHARACTERS);
    return !map_get(&copier->both->in_best, target, length) && target[length] != '@';
}

/* Line numbers are kept where the file that they name is known by then. Their views are not,
   since only the other compilation's debugging information could use them. */
static void copy_location(struct copier *copier, const char *line, size_t length)
{
    const struct span before = {copier->both->plain, copier->place};
    const unsigned long file = strtoul(line + strlen("\t.loc"), NULL, 10);
    const char *view = memmem(line, length, " view ", strlen(" view "));
    if (copier->both->numbers_files_alike &&
        (has(before, arena_printf(copier->arena, "\t.file %lu ", file)) ||
         has(before, arena_printf(copier->arena, "\t.file\t%lu ", file))))
        text_printf(&copier->code, "%.*s\n", (int)(view ? (size_t)(view - line) : length), line);
}

static bool copy_function(struct copier *copier)
{
    for (const char *line = copier->function.start; line < copier->function.end;
         line = next_line(line)) {
        const size_t length = strcspn(line, "\n");
        if (is_directive_among(line, "loc"))
            copy_location(copier, line, length);
        else if (is_directive_among(line, "section"))
            text_printf(&copier->code, "%.*s\n", (int)length, line);
        else if (!is_directive_among(line, "size,file") &&
                 (jumps_indirectly(copier, line) ||
                  !copy_line(copier, &copier->code, line, length)))
            return false;
    }
    return true;
}

struct twin_text twin_text(struct arena *arena, const struct compilations *both, const char *name)
{
    const struct span plain = function_in(arena, &both->in_plain, name);
    struct copier copier = {arena,
                            both,
                            name,
                            function_in(arena, &both->in_best, name),
                            plain.end,
                            {.arena = arena},
                            {.arena = arena},
                            {.arena = arena}};
    const char *twin = arena_printf(arena, "%s" TWIN_SUFFIX, name);
    /* An asm statement may do what must not be done twice. */
    if (!copier.function.start || !plain.start || has(copier.function, "#APP") ||
        map_get(&both->in_plain, twin, strlen(twin)) ||
        (both->is_clang && both->best != both->plain && !is_global(&copier, name, strlen(name))) ||
        !copy_function(&copier))
        return (struct twin_text){0};
    return (struct twin_text){
        (size_t)(plain.end - both->plain),
        arena_printf(arena,
                     "\t.p2align 4\n\t.type\t%s, @function\n%s:\n%s\t.size\t%s, .-%s\n"
                     "\t.pushsection .rodata\n%s\t.popsection\n",
                     twin, twin, text_string(&copier.code), twin, twin,
                     text_string(&copier.constants))};
}
