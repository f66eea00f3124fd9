/* They are macros because a size and a register's number become part of the instruction's
   text, and so must be constants even at -O0.

   Each is one volatile asm statement. The compiler knows nothing of PIM registers,
   but it keeps such statements in order, and pim-opt follows the values afterwards. */

#include "config.h"

#include "isagen/macro.h"

#include "libisa/mnemonic.h"
#include "libisa/operand.h"
#include "libisa/print.h"

#include <string.h>

const char macro_preamble[] =
    "#ifndef PIM_NEW_REGISTER\n"
    "/* A register number that nothing else in this file has, as in\n"
    "   enum { X = PIM_NEW_REGISTER }. Numbers below 1000 are left to you. */\n"
    "#define PIM_NEW_REGISTER (1000 + __COUNTER__)\n"
    "/* Widens an integer, and refuses a float or a pointer. */\n"
    "#define PIM_ASM_INTEGER(x) ((x) | 0LL)\n"
    "#define PIM_ASM_WORD(x) #x\n"
    "#define PIM_ASM_PICK(last, count, macro, ...) macro\n"
    "#endif\n";

/* Starts another item of a list. */
static struct text *next_item(struct text *list)
{
    text_puts(list, list->length ? ", " : "");
    return list;
}

/* The asm template. Its operands are named after the description's, with a
   trailing _ that keeps the preprocessor from taking them for parameters. */

static void put_literal(struct text *out, char c)
{
    if (strchr("%{|}\"\\", c))
        text_puts(out, c == '"' || c == '\\' ? "\\" : "%");
    text_append(out, &c, 1);
}

static void put_mnemonic(struct text *out, const struct form *form)
{
    const struct pim_insn *insn = &form->insn;
    const struct pim_selector *lanes = &insn->isa->lanes;
    for (const char *at = insn->opcode->format->mnemonic; *at;) {
        if (*at == '[') { /* a part that may be left out */
            at = strchr(at, ']') + 1;
            continue;
        }
        if (*at != '{') {
            put_literal(out, *at++);
            continue;
        }
        if (at[1] == 'l')
            text_puts(out, lanes->selections[pim_selector_code(lanes, insn->lane_bytes)].name);
        else
            text_puts(out, at[1] == 'n' ? insn->opcode->name : "%c[bytes_]");
        at = skip_hole(at);
    }
}

static const char *spelling_of(const struct pim_operand_type *type)
{
    return type->virtual_spelling ? type->virtual_spelling : type->spelling;
}

static void put_register(struct text *out, const struct pim_operand *operand)
{
    for (const char *at = spelling_of(operand->type); *at;) {
        if (*at != '{') {
            put_literal(out, *at++);
            continue;
        }
        text_printf(out, "%%c[%s_%s]", operand->name,
                    at[1] == 'v'   ? "vault_"
                    : at[1] == 'b' ? "bits_"
                                   : "");
        at = skip_hole(at);
    }
}

static void put_operand(struct text *out, const struct form *form, size_t index, bool att)
{
    static const char width_modifiers[] = {[1] = 'b', [2] = 'w', [4] = 'k', [8] = 'q'};
    const struct pim_operand *operand = operand_of(&form->insn, index);
    const char *name = operand->name;
    switch (operand->type->kind) {
    case PIM_VECTOR:
    case PIM_REGISTER:
        text_puts(out, att ? "%%" : "");
        put_register(out, operand);
        break;
    case PIM_CHOICE:
        text_printf(out, "\" PIM_ASM_WORD(%s) \"", name);
        break;
    case PIM_INTEGER:
        text_printf(out, att ? "%%[%s_]" : "%%P[%s_]", name);
        break;
    case PIM_HOST_GPR:
        text_printf(out, "%%%c[%s_]", width_modifiers[operand_gpr_bytes(&form->insn, index)], name);
        break;
    case PIM_HOST_XMM:
        text_printf(out, "%%[%s_]", name);
        break;
    case PIM_HOST_MEMORY:
        text_printf(out, att ? "(%%[%s_])" : "[%%[%s_]]", name);
        break;
    }
}

static const char *operand_list(const struct form *form, bool att)
{
    struct text list = {.arena = form->arena};
    for (size_t i = 0; i < operand_count(form); i++) {
        const size_t index = att ? operand_count(form) - 1 - i : i;
        if (form->insn.values[index].present)
            put_operand(next_item(&list), form, index, att);
    }
    return text_string(&list);
}

static void put_template(struct text *out, const struct form *form)
{
    const struct pim_format *format = form->insn.opcode->format;
    put_mnemonic(out, form);
    if (!format->operand_count)
        return;
    if (format->is_list) {
        text_printf(out, " {%s|%s}", operand_list(form, true), operand_list(form, false));
        return;
    }
    text_puts(out, " ");
    for (size_t i = 0; i < format->operand_count; i++) {
        const char *before = format->punctuation[i];
        const bool is_present = form->insn.values[i].present;
        text_append(out, before, is_present ? strlen(before) : pim_kept_punctuation(format, i));
        if (is_present)
            put_operand(out, form, i, false);
    }
    text_puts(out, format->punctuation[format->operand_count]);
}

/* Parameters and constraints. */

static void add_parameter(struct macro *macro, const char *name)
{
    text_puts(next_item(&macro->parameters), name);
    macro->last_parameter = name;
}

static void add_integer(struct macro *macro, const char *name, const char *constraint)
{
    add_parameter(macro, name);
    text_printf(next_item(&macro->inputs), "[%s_] \"%s\"(PIM_ASM_INTEGER(%s))", name, constraint,
                name);
}

/* An argument that initialises a local gets C's own checks and conversions. */
static void add_typed(struct macro *macro, const char *type, const char *name,
                      const char *constraint)
{
    add_parameter(macro, name);
    text_printf(&macro->locals, "    %s const pim_%s_ = (%s); \\\n", type, name, name);
    text_printf(next_item(&macro->inputs), "[%s_] \"%s\"(pim_%s_)", name, constraint, name);
}

static void add_register(struct macro *macro, const struct form *form, size_t index)
{
    const struct pim_operand *operand = operand_of(&form->insn, index);
    const char *spelling = spelling_of(operand->type);
    if (strstr(spelling, "{vault}"))
        add_integer(macro, arena_printf(form->arena, "%s_vault", operand->name), "n");
    add_integer(macro, operand->name, "n");
    if (strstr(spelling, "{bits}"))
        text_printf(next_item(&macro->inputs), "[%s_bits_] \"n\"(%d * (bytes))", operand->name,
                    operand->half ? 4 : 8);
}

static size_t host_results(const struct form *form)
{
    size_t count = 0;
    for (size_t i = 0; i < operand_count(form); i++)
        count += is_host_register(operand_of(&form->insn, i)) && operand_of(&form->insn, i)->writes;
    return count;
}

/* The argument is a variable, which need not be as wide as the register. */
static void add_variable(struct macro *macro, const char *type, const struct pim_operand *operand,
                         const char *constraint)
{
    const char *name = operand->name;
    add_parameter(macro, name);
    text_printf(&macro->locals, "    __typeof__(%s) *const pim_%s_at_ = &(%s); \\\n", name, name,
                name);
    text_printf(&macro->locals, "    %s pim_%s_", type, name);
    if (operand->reads)
        text_printf(&macro->locals, " = *pim_%s_at_", name);
    text_puts(&macro->locals, "; \\\n");
    text_printf(next_item(&macro->outputs), "[%s_] \"%c%s\"(pim_%s_)", name,
                operand->reads ? '+' : '=', constraint, name);
    text_printf(&macro->afterwards, "    (void)(*pim_%s_at_ = pim_%s_); \\\n", name, name);
}

/* A lone result becomes the macro's value. */
static void add_host_register(struct macro *macro, const struct form *form, size_t index)
{
    const struct pim_operand *operand = operand_of(&form->insn, index);
    const char *name = operand->name;
    const bool is_gpr = operand->type->kind == PIM_HOST_GPR;
    const char *constraint = is_gpr ? "r" : "x";
    const char *type =
        is_gpr ? arena_printf(form->arena, "uint%u_t", 8 * operand_gpr_bytes(&form->insn, index))
        : pim_operand_lane_bytes(&form->insn, index) == 4 ? "float"
                                                          : "double";
    if (!operand->writes && is_gpr) {
        add_integer(macro, name, constraint);
    } else if (!operand->writes) {
        add_typed(macro, type, name, constraint);
    } else if (!operand->reads && !operand->optional && host_results(form) == 1) {
        text_printf(&macro->afterwards, "    pim_%s_; \\\n", name);
        macro->result_type = type;
        text_printf(&macro->locals, "    %s pim_%s_; \\\n", type, name);
        text_printf(next_item(&macro->outputs), "[%s_] \"=%s\"(pim_%s_)", name, constraint, name);
    } else {
        add_variable(macro, type, operand, constraint);
    }
}

struct macro macro_of(const struct form *form)
{
    const struct text empty = {.arena = form->arena};
    struct macro macro = {empty, empty, empty, empty, empty, .result_type = "void"};
    if (form->insn.opcode->format->has_size)
        add_integer(&macro, "bytes", "n");
    for (size_t i = 0; i < operand_count(form); i++) {
        const struct pim_operand *operand = operand_of(&form->insn, i);
        if (!form->insn.values[i].present)
            continue;
        if (is_host_register(operand))
            add_host_register(&macro, form, i);
        else if (operand->type->spelling)
            add_register(&macro, form, i);
        else if (operand->type->kind == PIM_CHOICE)
            add_parameter(&macro, operand->name);
        else if (operand->type->kind == PIM_INTEGER)
            add_integer(&macro, operand->name, "n");
        else
            add_typed(&macro, operand->writes ? "volatile void *" : "const volatile void *",
                      operand->name, "r");
        macro.touches_memory |= operand->type->kind == PIM_HOST_MEMORY;
    }
    /* What has no operands, such as a fence, can only be there to order other things. */
    macro.touches_memory |= !operand_count(form);
    return macro;
}

void macro_define(struct text *out, const char *name, const struct form *form)
{
    const struct macro macro = macro_of(form);
    text_printf(out, "#define %s(%s) __extension__({ \\\n%s    __asm__ __volatile__(\"", name,
                text_string(&macro.parameters), text_string(&macro.locals));
    put_template(out, form);
    text_printf(out, "\" \\\n        : %s: %s%s); \\\n", text_string(&macro.outputs),
                text_string(&macro.inputs), macro.touches_memory ? " : \"memory\"" : "");
    text_printf(out, "%s})\n", text_string(&macro.afterwards));
}
