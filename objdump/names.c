/* An address is named after the nearest symbol below it. In an object, where all
   sections start at zero, that is a symbol of the section being shown. */

#include "config.h"

#include "objdump/names.h"

#include "libobj/relocations.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* libiberty's DMGL_PARAMS | DMGL_ANSI, whose header is not installed with libbfd's. */
enum { DEMANGLE_AS_DECLARED = 3 };

void names_hex(struct text *text, uint64_t value, size_t width, char pad)
{
    char digits[MAX_HEX_DIGITS], *const end = digits + sizeof digits, *first = end;
    memset(digits, pad, sizeof digits);
    do
        *--first = "0123456789abcdef"[value % 16];
    while (value /= 16);
    if (first > end - width)
        first = end - width;
    text_append(text, first, (size_t)(end - first));
}

size_t names_address_digits(const struct object *object)
{
    return bfd_get_arch_size(object->bfd) == 64 ? MAX_HEX_DIGITS : MAX_HEX_DIGITS / 2;
}

const char *names_printable(struct arena *arena, const char *name)
{
    const char *at = name;
    while (!iscntrl((unsigned char)*at))
        at++;
    if (!*at)
        return name;
    struct text text = {.arena = arena};
    for (at = name; *at; at++) {
        if (iscntrl((unsigned char)*at))
            text_printf(&text, "^%c", *at ^ '@');
        else
            text_append(&text, at, 1);
    }
    return text_string(&text);
}

const char *names_demangled(struct object *object, const struct options *options, const char *name)
{
    char *decoded =
        options->demangle ? bfd_demangle(object->bfd, name, DEMANGLE_AS_DECLARED) : NULL;
    if (!decoded)
        return name;
    name = arena_strdup(&object->arena, decoded);
    free(decoded);
    return name;
}

static void append_symbol(struct text *text, struct object *object, const struct options *options,
                          asymbol *symbol)
{
    const char *name = symbol->name && symbol->name[0] ? symbol->name : symbol->section->name;
    text_puts(text, names_printable(&object->arena, names_demangled(object, options, name)));
    if (symbol->flags & (BSF_SECTION_SYM | BSF_SYNTHETIC) || !object_is_linked(object))
        return;
    bool is_hidden = false;
    const char *version = bfd_get_symbol_version_string(object->bfd, symbol, true, &is_hidden);
    if (version && version[0]) {
        text_puts(text, is_hidden || bfd_is_und_section(symbol->section) ? "@" : "@@");
        text_puts(text, names_printable(&object->arena, version));
    }
}

void names_offset(struct text *text, uint64_t offset, bool is_negative, size_t digits)
{
    if (!offset)
        return;
    text_puts(text, is_negative ? "-0x" : "+0x");
    names_hex(text, is_negative ? -offset : offset, digits, '0');
}

void names_relocation_value(struct text *text, struct object *object, const struct options *options,
                            const arelent *relocation, size_t digits)
{
    asymbol *symbol = relocation_symbol(relocation);
    if (symbol)
        append_symbol(text, object, options, symbol);
    else
        text_puts(text, "*unknown*");
    names_offset(text, relocation->addend, (int64_t)relocation->addend < 0, digits);
}

/* A slot of the GOT has no symbol, but the relocation that fills it has. */
static asymbol *symbol_of_slot(struct object *object, uint64_t address)
{
    const arelent *relocation = relocations_at(relocations_dynamic(object), address);
    asymbol *symbol = relocation ? relocation_symbol(relocation) : NULL;
    return symbol && !bfd_is_abs_section(symbol->section) ? symbol : NULL;
}

asymbol *names_symbol_for(struct object *object, asection *section, uint64_t address,
                          bool only_section)
{
    only_section |= object->bfd->flags & HAS_RELOC && address - section->vma < section->size;
    asection *scope = only_section ? section : NULL;
    const struct symbol_run run = symbols_near(object, scope, address);
    for (const struct symbol *const *at = run.first; at < run.end; at++)
        if ((*at)->bfd->section == section)
            return (*at)->bfd;
    if (symbols_near(object, scope, UINT64_MAX).end == run.first)
        return NULL;
    const struct symbol *nearest = *run.first;
    asymbol *slot =
        only_section || nearest->address == address || nearest->bfd->flags & BSF_SYNTHETIC
            ? NULL
            : symbol_of_slot(object, address);
    return slot ? slot : nearest->bfd;
}

void names_place(struct text *text, struct object *object, const struct options *options,
                 const asection *section, asymbol *symbol, uint64_t address)
{
    const uint64_t base = symbol ? bfd_asymbol_value(symbol) : section->vma;
    text_puts(text, " <");
    if (symbol)
        append_symbol(text, object, options, symbol);
    else
        text_puts(text, names_printable(&object->arena, section->name));
    if (!symbol || !bfd_is_und_section(symbol->section))
        names_offset(text, address - base, address < base, 0);
    text_puts(text, ">");
}
