/* SPDX-License-Identifier: MIT */
/* From an instruction to text that parses back to the same bits. Even a link
   whose symbol is unknown has a spelling: its value, then @rel, @got or @tpoff. */

#include "libisa/print.h"

#include "libisa/bits.h"
#include "libisa/host.h"
#include "libisa/mnemonic.h"
#include "libisa/operand.h"

#include <string.h>

/* A lane constant beyond this is more likely a mask or a float than a count. */
enum { LARGEST_DECIMAL_CONSTANT = 0xffff };

static void write_register(struct writer *writer, const char *spelling, struct pim_vector vector,
                           uint32_t bytes)
{
    while (*spelling) {
        if (*spelling != '{') {
            write_char(writer, *spelling++);
            continue;
        }
        write_digits(writer,
                     spelling[1] == 'v' || spelling[1] == 'o' ? vector.vault
                     : spelling[1] == 'b'                     ? UINT64_C(8) * bytes
                                                              : vector.index,
                     10);
        spelling = skip_hole(spelling);
    }
}

static struct pim_vector split_number(const struct pim_operand_type *type, uint32_t number)
{
    if (!type->owners)
        return (struct pim_vector){.index = number};
    const uint32_t each = type->count / type->owners;
    return (struct pim_vector){number / each, number % each};
}

static void write_hex(struct writer *writer, uint64_t value)
{
    write_string(writer, "0x");
    write_digits(writer, value, 16);
}

static void write_integer(struct writer *writer, const struct pim_insn *insn, size_t operand)
{
    const struct pim_value *value = &insn->values[operand];
    const unsigned bits = pim_integer_bits(insn, operand);
    const int64_t lane = bits_sign_extend((uint64_t)value->integer, bits);
    if (value->expression)
        write_string(writer, value->expression);
    else if (!operand_of(insn, operand)->type->lane_sized ||
             !pim_check_integer(insn, operand, value->integer, NULL))
        write_signed(writer, value->integer);
    else if (lane >= -LARGEST_DECIMAL_CONSTANT && lane <= LARGEST_DECIMAL_CONSTANT)
        write_signed(writer, lane);
    else
        write_hex(writer, (uint64_t)lane & bits_ones(bits));
}

/* @tpoff belongs after the first symbol of an expression. */
static void write_thread_symbol(struct writer *writer, const char *expression)
{
    struct span rest = {expression, expression + strlen(expression)}, token;
    do
        token = pim_take_token(&rest);
    while (!span_is_empty(token) && *token.start != '"' &&
           (!is_word_char(*token.start) || is_digit(*token.start)));
    write_bytes(writer, expression, (size_t)(rest.start - expression));
    write_string(writer, "@tpoff");
    write_string(writer, rest.start);
}

/* The symbol and the constant. FOLLOWS says that a register stands before them. */
static void write_displacement(struct writer *writer, const struct pim_value *value, bool follows,
                               bool may_be_empty)
{
    const struct pim_memory *memory = &value->memory;
    const bool symbolic = value->expression || memory->reference != PIM_REFERENCE_NONE;
    if (symbolic && follows && !(value->expression && value->expression[0] == '-'))
        write_char(writer, '+');
    if (value->expression && memory->reference == PIM_REFERENCE_TPOFF) {
        write_thread_symbol(writer, value->expression);
    } else if (value->expression) {
        write_string(writer, value->expression);
    } else if (symbolic) {
        write_hex(writer, (uint32_t)memory->link);
        write_char(writer, '@');
        write_string(writer, pim_reference_names[memory->reference]);
    }
    if (memory->displacement > 0 && (symbolic || follows))
        write_char(writer, '+');
    if (memory->displacement || !(symbolic || may_be_empty))
        write_signed(writer, memory->displacement);
}

static bool is_rip_relative(const struct pim_value *value)
{
    const struct pim_memory *memory = &value->memory;
    return value->expression && memory->base == PIM_NO_REGISTER &&
           memory->index == PIM_NO_REGISTER &&
           (memory->reference == PIM_REFERENCE_RELATIVE || memory->reference == PIM_REFERENCE_GOT);
}

static const char *base_register(const struct pim_value *value)
{
    if (value->memory.base != PIM_NO_REGISTER)
        return pim_host_gpr_name((uint32_t)value->memory.base, 8);
    return is_rip_relative(value) ? "rip" : NULL;
}

static void write_intel_memory(struct writer *writer, const struct pim_value *value)
{
    const struct pim_memory *memory = &value->memory;
    const char *base = base_register(value);
    const bool indexed = memory->index != PIM_NO_REGISTER;
    write_string(writer, memory->fs ? "fs:[" : "[");
    if (base)
        write_string(writer, base);
    if (base && indexed)
        write_char(writer, '+');
    if (indexed)
        write_string(writer, pim_host_gpr_name((uint32_t)memory->index, 8));
    if (indexed && (memory->scale != 1 || !base)) {
        write_char(writer, '*');
        write_digits(writer, memory->scale, 10);
    }
    write_displacement(writer, value, base || indexed, base || indexed);
    write_char(writer, ']');
}

static void write_att_memory(struct writer *writer, const struct pim_value *value)
{
    const struct pim_memory *memory = &value->memory;
    const char *base = base_register(value);
    const bool indexed = memory->index != PIM_NO_REGISTER;
    if (memory->fs)
        write_string(writer, "%fs:");
    write_displacement(writer, value, false, base || indexed);
    if (!base && !indexed)
        return;
    write_string(writer, base ? "(%" : "(");
    if (base)
        write_string(writer, base);
    if (indexed) {
        write_string(writer, ",%");
        write_string(writer, pim_host_gpr_name((uint32_t)memory->index, 8));
        write_char(writer, ',');
        write_digits(writer, memory->scale, 10);
    }
    write_char(writer, ')');
}

void pim_write_operand(struct writer *writer, const struct pim_insn *insn, size_t operand,
                       enum pim_syntax syntax)
{
    const struct pim_operand_type *type = operand_of(insn, operand)->type;
    const struct pim_value *value = &insn->values[operand];
    if (syntax == PIM_SYNTAX_ATT && type->kind != PIM_HOST_MEMORY && type->kind != PIM_CHOICE)
        write_char(writer, type->kind == PIM_INTEGER ? '$' : '%');
    switch (type->kind) {
    case PIM_VECTOR:
        write_register(writer,
                       value->vector.is_virtual && type->virtual_spelling ? type->virtual_spelling
                                                                          : type->spelling,
                       value->vector, pim_operand_bytes(insn, operand));
        break;
    case PIM_REGISTER:
        write_register(writer, type->spelling, split_number(type, value->number), 0);
        break;
    case PIM_CHOICE:
        write_string(writer, value->number < type->count ? type->choices[value->number] : "?");
        break;
    case PIM_INTEGER:
        write_integer(writer, insn, operand);
        break;
    case PIM_HOST_GPR:
        write_string(writer, pim_host_gpr_name(value->number, operand_gpr_bytes(insn, operand)));
        break;
    case PIM_HOST_XMM:
        write_string(writer, "xmm");
        write_digits(writer, value->number, 10);
        break;
    case PIM_HOST_MEMORY:
        (syntax == PIM_SYNTAX_ATT ? write_att_memory : write_intel_memory)(writer, value);
        break;
    }
}

size_t pim_kept_punctuation(const struct pim_format *format, size_t operand)
{
    return format->is_list || !format->operands[operand]->optional
               ? 0
               : strcspn(format->punctuation[operand], ",");
}

void pim_write_synopsis(struct writer *writer, const struct pim_format *format,
                        enum pim_syntax syntax)
{
    const bool reversed = syntax == PIM_SYNTAX_ATT;
    for (size_t i = 0; i < format->operand_count; i++) {
        const size_t index = reversed ? format->operand_count - 1 - i : i;
        const struct pim_operand *operand = format->operands[index];
        const size_t kept = pim_kept_punctuation(format, index);
        write_bytes(writer, format->punctuation[index], kept);
        write_string(writer, operand->optional ? "[" : "");
        write_string(writer, reversed ? operand->name : format->punctuation[index] + kept);
        write_string(writer, reversed ? format->punctuation[index] : operand->name);
        write_string(writer, operand->optional ? "]" : "");
    }
    write_string(writer, format->punctuation[format->operand_count]);
}

size_t pim_print(const struct pim_insn *insn, enum pim_syntax syntax, char *text, size_t size)
{
    const struct pim_format *format = insn->opcode->format;
    struct writer writer = writer_into(text, size);
    syntax = syntax_of(insn, syntax);
    pim_write_mnemonic(&writer, insn);
    size_t written = 0;
    for (size_t i = 0; i < format->operand_count; i++) {
        const size_t operand = syntax == PIM_SYNTAX_ATT ? format->operand_count - 1 - i : i;
        if (!operand_is_given(insn, operand)) {
            write_bytes(&writer, format->punctuation[i], pim_kept_punctuation(format, operand));
            continue;
        }
        if (!written)
            write_char(&writer, ' ');
        write_string(&writer, format->punctuation[written++]);
        pim_write_operand(&writer, insn, operand, syntax);
    }
    write_string(&writer, format->punctuation[format->operand_count]);
    return write_end(&writer);
}
