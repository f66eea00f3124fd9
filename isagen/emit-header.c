/* A C header with a macro for each entry and lane, so that a programmer need not write
   assembly. This file chooses the forms of each entry and names them; macro.c writes each. */

#include "config.h"

#include "isagen/emit.h"
#include "isagen/macro.h"
#include "libisa/operand.h"
#include "support/map.h"

#include <ctype.h>
#include <string.h>

struct header {
    struct text *out;
    struct diagnostics *diag;
    struct map names; /* of the macros so far, each to its entry */
};

static const char *identifier(struct arena *arena, const char *name, int (*convert)(int))
{
    char *copy = arena_strdup(arena, name);
    for (char *c = copy; *c; c++)
        *c = (char)(isalnum((unsigned char)*c) ? convert((unsigned char)*c) : '_');
    return copy;
}

static void put_comment_text(struct text *out, const char *text)
{
    for (const char *c = text; *c; c++) {
        text_append(out, c, 1);
        if ((c[0] == '*' && c[1] == '/') || (c[0] == '/' && c[1] == '*'))
            text_puts(out, " ");
    }
}

/* A count that comes last is an optional argument. Other optional operands are in the name. */
static bool has_trailing_count(const struct form *form)
{
    const size_t count = operand_count(form);
    return count > 1 && !operand_of(&form->insn, 0)->optional &&
           operand_of(&form->insn, count - 1)->optional &&
           operand_of(&form->insn, count - 1)->role == PIM_ROLE_COUNT &&
           (count > 2 || !operand_of(&form->insn, 0)->writes ||
            !is_host_register(operand_of(&form->insn, 0)));
}

/* Entries that share a name go by their generic operations, or else by their formats. */
static const char *entry_name(const struct form *form)
{
    const struct pim_isa *isa = form->insn.isa;
    const struct pim_opcode *opcode = form->insn.opcode;
    for (const struct pim_opcode *other = isa->opcodes; other < isa->opcodes + isa->opcode_count;
         other++)
        if (other != opcode && strcmp(other->name, opcode->name) == 0)
            return opcode->does
                       ? opcode->does
                       : arena_printf(form->arena, "%s_%s", opcode->name, opcode->format->name);
    return opcode->name;
}

static const char *macro_name(const struct form *form)
{
    struct text name = {.arena = form->arena};
    text_printf(&name, "%s_%s", form->insn.isa->name, entry_name(form));
    if (form->insn.opcode->format->has_lane)
        text_printf(&name, "%s%u", isdigit((unsigned char)name.bytes[name.length - 1]) ? "_" : "",
                    8 * form->insn.lane_bytes);
    for (size_t i = 0; i < operand_count(form); i++) {
        const struct pim_operand *operand = operand_of(&form->insn, i);
        if (operand->optional && form->insn.values[i].present)
            text_printf(&name, "_%s", operand->role == PIM_ROLE_MASK ? "masked" : operand->name);
    }
    return identifier(form->arena, text_string(&name), tolower);
}

static bool claim_name(struct header *header, const char *name, const struct pim_opcode *opcode)
{
    void **slot = map_slot(&header->names, name, strlen(name));
    const struct pim_opcode *other = *slot;
    if (other)
        return diag_error_at(header->diag, ((struct place){opcode->file, opcode->line}),
                             "the macro for %s would be %s, as is that for %s at %s:%u",
                             opcode->name, name, other->name, other->file, other->line);
    *slot = (void *)opcode;
    return true;
}

static bool put_form(struct header *header, struct form form)
{
    struct text *out = header->out;
    const char *name = macro_name(&form);
    const struct macro macro = macro_of(&form);
    const char *parameters = text_string(&macro.parameters);
    if (!claim_name(header, name, form.insn.opcode))
        return false;
    text_printf(out, "\n/* %s %s(%s", macro.result_type, name, parameters);
    if (has_trailing_count(&form))
        text_printf(out, " [, %s]", operand_of(&form.insn, operand_count(&form) - 1)->name);
    text_puts(out, ")\n   ");
    put_comment_text(out, form.insn.opcode->summary);
    text_puts(out, " */\n");
    if (!has_trailing_count(&form)) {
        macro_define(out, name, &form);
        return true;
    }
    /* The last fixed argument goes with the optional one, as C wants something for the dots. */
    const int leading = (int)(macro.parameters.length - strlen(macro.last_parameter));
    text_printf(out, "#define %s(%.*s...) \\\n", name, leading, parameters);
    text_printf(out, "    PIM_ASM_PICK(__VA_ARGS__, %s_some_, %s_all_, )(%.*s__VA_ARGS__)\n", name,
                name, leading, parameters);
    macro_define(out, arena_printf(form.arena, "%s_all_", name), &form);
    form.insn.values[operand_count(&form) - 1].present = true;
    macro_define(out, arena_printf(form.arena, "%s_some_", name), &form);
    return true;
}

/* Every choice of the optional operands from INDEX on. */
static bool put_forms(struct header *header, struct form form, size_t index)
{
    if (index + has_trailing_count(&form) == operand_count(&form))
        return put_form(header, form);
    if (operand_of(&form.insn, index)->optional && !put_forms(header, form, index + 1))
        return false;
    form.insn.values[index].present = true;
    return put_forms(header, form, index + 1);
}

static bool put_entry(struct header *header, const struct pim_isa *isa,
                      const struct pim_opcode *opcode)
{
    const size_t lanes = opcode->format->has_lane ? opcode->lane_type_count : 1;
    for (size_t i = 0; i < lanes; i++) {
        const struct pim_insn insn = {isa, opcode, 0, opcode->lane_types[i].bytes};
        if (!put_forms(header, (struct form){header->out->arena, insn}, 0))
            return false;
    }
    return true;
}

bool emit_header(const struct pim_isa *isa, struct text *out, struct diagnostics *diag)
{
    if (isa->model != PIM_ISSUED)
        return diag_error(
            diag, "%s has no header, as its instructions cannot stand among the host's", isa->name);
    const char *guard = identifier(out->arena, isa->name, toupper);
    text_printf(out, "/* SPDX-License-Identifier: MIT */\n/* The instructions of %s, ", isa->name);
    put_comment_text(out, isa->title);
    text_printf(out,
                ", for C and C++.\n   Compile with pim-cc; libraries.md has the rules. "
                "Made by pim-isagen: do not edit. */\n\n"
                "#ifndef PIM_%s_MACROS_H\n#define PIM_%s_MACROS_H\n\n#include <stdint.h>\n\n%s",
                guard, guard, macro_preamble);
    struct header header = {out, diag, {.arena = out->arena}};
    for (size_t i = 0; i < isa->opcode_count; i++)
        if (!put_entry(&header, isa, &isa->opcodes[i]))
            return false;
    text_puts(out, "\n#endif\n");
    return true;
}
