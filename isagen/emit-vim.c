/* Highlighting for Vim, as an addition to its own syntax for GNU assembly.

   Thousands of spellings make a few patterns, because entries that differ only
   in their name share one:

       PIM_\%(8\|16\)B_\%(LOAD\|STORE\)_QWORD

   The patterns match no more than the assembler takes, so a slip stays plain. */

#include "config.h"

#include "isagen/emit.h"
#include "libisa/mnemonic.h"

#include <string.h>

/* Stands for {name} in a family's pattern. */
#define NAME_MARK "\n"

struct family {
    const char *pattern;
    string_list names;
};

typedef VECTOR(struct family) family_list;

/* Under \V, only the backslash and the pattern's delimiter are special. */
static void put_literal(struct text *out, char c)
{
    if (c == '\\' || c == '/')
        text_puts(out, "\\");
    text_append(out, &c, 1);
}

static void put_any_of(struct text *out, const char *const *words, size_t count)
{
    text_puts(out, count > 1 ? "\\%(" : "");
    for (size_t i = 0; i < count; i++) {
        text_puts(out, i ? "\\|" : "");
        for (const char *at = words[i]; *at; at++)
            put_literal(out, *at);
    }
    text_puts(out, count > 1 ? "\\)" : "");
}

/* The sizes in which an entry exists with lanes of this width. */
static string_list sizes_of(struct arena *arena, struct pim_insn insn)
{
    string_list sizes = {0};
    for (size_t i = 0; i < insn.isa->sizes.count; i++) {
        insn.bytes = insn.isa->sizes.selections[i].bytes;
        if (pim_has_shape(&insn))
            VECTOR_PUSH(arena, &sizes, insn.isa->sizes.selections[i].name);
    }
    return sizes;
}

/* NULL if the entry has no such lanes. */
static const char *mnemonic_pattern(struct arena *arena, const struct pim_isa *isa,
                                    const struct pim_opcode *opcode, uint8_t lane)
{
    struct pim_insn insn = {0};
    pim_from_spelling(
        isa, &(struct pim_spelling){.opcode = (uint16_t)(opcode - isa->opcodes), .lane = lane},
        &insn);
    const string_list sizes = sizes_of(arena, insn);
    if (opcode->format->has_size ? !sizes.count : !pim_has_shape(&insn))
        return NULL;

    struct text pattern = {.arena = arena};
    for (const char *at = opcode->format->mnemonic; *at; at = *at == '{' ? skip_hole(at) : at + 1) {
        if (skip_prefix(at, "{name}"))
            text_puts(&pattern, NAME_MARK);
        else if (skip_prefix(at, "{bytes}"))
            put_any_of(&pattern, sizes.items, sizes.count);
        else if (skip_prefix(at, "{lane}"))
            put_any_of(&pattern, &isa->lanes.selections[lane].name, 1);
        else if (*at == '[' || *at == ']')
            text_puts(&pattern, *at == '[' ? "\\%(" : "\\)\\=");
        else if (*at == ' ')
            text_puts(&pattern, "\\s\\+");
        else
            put_literal(&pattern, *at);
    }
    return text_string(&pattern);
}

static void join_family(struct arena *arena, family_list *families, const char *pattern,
                        const char *name)
{
    size_t i = 0;
    while (i < families->count && strcmp(families->items[i].pattern, pattern) != 0)
        i++;
    if (i == families->count)
        VECTOR_PUSH(arena, families, (struct family){.pattern = pattern});
    VECTOR_EACH(known, &families->items[i].names)
        if (strcmp(*known, name) == 0)
            return;
    VECTOR_PUSH(arena, &families->items[i].names, name);
}

static void open_match(struct text *out, const char *group)
{
    text_printf(out, "  syntax match %s /\\c\\V", group);
}

/* The word must end here, and not be a label. */
static void close_match(struct text *out)
{
    text_puts(out, "\\[0-9a-z_.$:]\\@!/\n");
}

static void emit_mnemonics(const struct pim_isa *isa, struct text *out)
{
    family_list families = {0};
    for (size_t i = 0; i < isa->opcode_count; i++) {
        const struct pim_opcode *opcode = &isa->opcodes[i];
        const uint8_t lanes = opcode->format->has_lane ? isa->lanes.count : 1;
        for (uint8_t lane = 0; lane < lanes; lane++) {
            const char *pattern = mnemonic_pattern(out->arena, isa, opcode, lane);
            if (pattern)
                join_family(out->arena, &families, pattern, opcode->name);
        }
    }
    VECTOR_EACH(family, &families) {
        open_match(out, "pimMnemonic");
        for (const char *at = family->pattern; *at; at++)
            if (*at == NAME_MARK[0])
                put_any_of(out, family->names.items, family->names.count);
            else
                text_append(out, at, 1);
        close_match(out);
    }
}

static void emit_register(const struct pim_isa *isa, const char *spelling, struct text *out)
{
    /* Device code may compute a register's number, in parentheses. */
    const char *number = isa->model == PIM_LAUNCHED ? "\\%(\\d\\+\\|(\\[^()]\\+)\\)" : "\\d\\+";
    open_match(out, "pimRegister");
    text_puts(out, "%\\=");
    for (const char *at = spelling; *at; at = *at == '{' ? skip_hole(at) : at + 1)
        if (*at == '{')
            text_puts(out, number);
        else
            put_literal(out, *at);
    close_match(out);
}

static void emit_operands(const struct pim_isa *isa, struct text *out)
{
    for (size_t i = 0; i < isa->type_count; i++) {
        const struct pim_operand_type *type = isa->types[i];
        if (type->spelling)
            emit_register(isa, type->spelling, out);
        if (type->virtual_spelling)
            emit_register(isa, type->virtual_spelling, out);
        if (type->kind == PIM_CHOICE) {
            open_match(out, "pimChoice");
            put_any_of(out, type->choices, type->count);
            close_match(out);
        }
    }
}

/* Device code has short mnemonics such as x86's own, so a file must ask for them. */
static void emit_condition(const struct pim_isa *isa, struct text *out)
{
    if (isa->model == PIM_LAUNCHED)
        text_printf(out,
                    "if get(b:, 'pim_isa', '') ==# '%s' ||"
                    " match(getline(1, '$'), '\\c^\\s*\\.isa\\s\\+%s\\>') >= 0\n",
                    isa->name, isa->name);
    else
        text_printf(out, "if get(b:, 'pim_isa', '%s') ==# '%s'\n", isa->name, isa->name);
}

bool emit_vim(const struct pim_isa *isa, struct text *out, struct diagnostics *diag)
{
    (void)diag;
    text_printf(out,
                "\" Vim syntax for the instruction set %s, made by pim-isagen.\n"
                "\" It belongs in after/syntax/asm/, where it adds to Vim's own.\n",
                isa->name);
    emit_condition(isa, out);
    emit_mnemonics(isa, out);
    emit_operands(isa, out);
    /* Vim would take a bar for the start of a comment. */
    if (isa->model == PIM_LAUNCHED)
        text_puts(out, "  syntax match pimSeparator /||\\=/\n");
    text_puts(out, "  highlight default link pimMnemonic Keyword\n"
                   "  highlight default link pimRegister Type\n"
                   "  highlight default link pimChoice Constant\n"
                   "  highlight default link pimSeparator Delimiter\n"
                   "endif\n");
    return true;
}
