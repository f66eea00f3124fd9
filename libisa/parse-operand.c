/* SPDX-License-Identifier: MIT */
/* Registers, choices and constants. AT&T syntax insists on % and $: were they
   optional, a line in Intel order would quietly assemble backwards. */

#include "libisa/mnemonic.h"
#include "libisa/operand.h"
#include "libisa/parser.h"
#include "libisa/print.h"

#include <inttypes.h>

struct register_name {
    struct pim_vector vector; /* its vault holds an owner too */
    uint32_t bits;
    bool has_bits, too_large;
};

static bool take_decimal(struct span *text, uint32_t *number, bool *too_large)
{
    const char *const start = text->start;
    for (*number = 0; text->start < text->end && is_digit(*text->start); text->start++) {
        *too_large |= __builtin_mul_overflow(*number, 10, number);
        *too_large |= __builtin_add_overflow(*number, *text->start - '0', number);
    }
    return text->start > start;
}

static bool match_spelling(const char *spelling, struct span text, struct register_name *name)
{
    *name = (struct register_name){0};
    while (*spelling) {
        if (*spelling != '{') {
            if (span_is_empty(text) || !same_letter(*text.start++, *spelling++))
                return false;
            continue;
        }
        name->has_bits |= spelling[1] == 'b';
        uint32_t *number = spelling[1] == 'v' || spelling[1] == 'o' ? &name->vector.vault
                           : spelling[1] == 'b'                     ? &name->bits
                                                                    : &name->vector.index;
        if (!take_decimal(&text, number, &name->too_large))
            return false;
        spelling = skip_hole(spelling);
    }
    return span_is_empty(text);
}

static bool match_register(const struct pim_operand_type *type, struct span text,
                           struct register_name *name)
{
    if (match_spelling(type->spelling, text, name))
        return true;
    if (!type->virtual_spelling || !match_spelling(type->virtual_spelling, text, name))
        return false;
    name->vector.is_virtual = true;
    return true;
}

static struct span without(char prefix, struct span text)
{
    text.start += span_starts(text, prefix);
    return text;
}

bool pim_is_register(const struct pim_isa *isa, struct span text)
{
    struct register_name name;
    text = without('%', text);
    for (size_t i = 0; i < isa->type_count; i++)
        if (isa->types[i]->spelling && match_register(isa->types[i], text, &name))
            return true;
    return isa->model == PIM_ISSUED && pim_host_register(text).class != HOST_NONE;
}

static uint32_t find_choice(const struct pim_operand_type *type, struct span text)
{
    uint32_t code = 0;
    while (code < type->count && !span_is(text, type->choices[code]))
        code++;
    return code;
}

/* Drops Intel's "OFFSET" and "OFFSET FLAT:". */
static struct span without_offset(struct span text)
{
    struct span rest = text;
    if (!span_is(pim_take_token(&rest), "offset") || span_is_empty(rest) ||
        !is_blank(*rest.start) || !is_word_char(*span_trim(rest).start))
        return text;
    text = rest;
    return span_trim(span_is(pim_take_token(&rest), "flat") && span_take(&rest, ':') ? rest : text);
}

static bool looks_like_memory(const struct parser *parser, struct span text)
{
    if (span_starts(text, '$') || without_offset(text).start != text.start)
        return false;
    if (pim_has_memory_marks(text))
        return true;
    if (span_starts(text, '%') || pim_is_register(parser->insn->isa, text))
        return false;
    /* A bare Intel symbol is an address unless it could be meant as a constant. */
    return parser->syntax == PIM_SYNTAX_ATT ||
           (!parser->overloaded && is_word_char(*text.start) && !is_digit(*text.start));
}

bool pim_looks_like(const struct parser *parser, const struct pim_operand *operand,
                    struct span text)
{
    const struct pim_operand_type *type = operand->type;
    const bool att = parser->syntax == PIM_SYNTAX_ATT;
    const bool may_be_register = !att || span_starts(text, '%');
    struct register_name name;
    if (span_is_empty(text))
        return false;
    switch (type->kind) {
    case PIM_VECTOR:
    case PIM_REGISTER:
        return may_be_register && match_register(type, without('%', text), &name);
    case PIM_HOST_GPR:
        return may_be_register && pim_host_register(without('%', text)).class == HOST_GPR;
    case PIM_HOST_XMM:
        return may_be_register && pim_host_register(without('%', text)).class == HOST_VECTOR;
    case PIM_CHOICE:
        return find_choice(type, text) < type->count;
    case PIM_HOST_MEMORY:
        return looks_like_memory(parser, text);
    case PIM_INTEGER:
        break;
    }
    if (att || span_starts(text, '$') || span_starts(text, '%'))
        return att && span_starts(text, '$');
    return !pim_has_memory_marks(without_offset(text)) && !pim_is_register(parser->insn->isa, text);
}

static bool wrong_width(struct parser *parser, size_t operand, struct span text, uint32_t bytes)
{
    char right[64];
    struct writer writer = {right, sizeof right};
    pim_write_operand(&writer, parser->insn, operand, parser->syntax);
    write_end(&writer);
    return parser_fail(parser, text.start,
                       "'%.*s' has the wrong width: this operand has %" PRIu32 " bits, as in %s",
                       SPAN_ARGUMENTS(text), 8 * bytes, right);
}

static bool no_such_register(struct parser *parser, size_t operand, struct span text)
{
    char last[64];
    struct writer writer = {last, sizeof last};
    const struct pim_operand_type *type = operand_of(parser->insn, operand)->type;
    parser->insn->values[operand].number = type->count - 1;
    pim_write_operand(&writer, parser->insn, operand, parser->syntax);
    write_end(&writer);
    return parser_fail(parser, text.start, "there is no register '%.*s': the last %s is %s",
                       SPAN_ARGUMENTS(text), type->name, last);
}

static bool parse_register(struct parser *parser, size_t operand, struct span text)
{
    const struct pim_operand_type *type = operand_of(parser->insn, operand)->type;
    struct pim_value *value = &parser->insn->values[operand];
    const uint32_t bytes = pim_operand_bytes(parser->insn, operand);
    struct register_name name;
    match_register(type, without('%', text), &name);
    if (name.too_large)
        return parser_fail(parser, text.start, "a number in '%.*s' is too large",
                           SPAN_ARGUMENTS(text));
    const uint32_t each = type->owners ? type->count / type->owners : 0;
    if (type->owners && (name.vector.vault >= type->owners || name.vector.index >= each))
        return no_such_register(parser, operand, text);
    if (type->kind == PIM_VECTOR)
        value->vector = name.vector;
    else
        value->number = name.vector.vault * each + name.vector.index;
    if (name.has_bits && name.bits != 8 * bytes)
        return wrong_width(parser, operand, text, bytes);
    return name.vector.is_virtual || pim_check_value(parser->insn, operand, parser->error);
}

static bool parse_host_register(struct parser *parser, size_t operand, struct span text)
{
    const struct host_register found = pim_host_register(without('%', text));
    const uint32_t bytes = found.class == HOST_GPR ? operand_gpr_bytes(parser->insn, operand) : 16;
    parser->insn->values[operand].number = found.number;
    if (found.bytes != bytes)
        return wrong_width(parser, operand, text, bytes);
    return pim_check_value(parser->insn, operand, parser->error);
}

static bool parse_fraction(struct parser *parser, size_t operand, struct span text,
                           enum literal literal)
{
    const unsigned bits = pim_integer_bits(parser->insn, operand);
    if (!operand_of(parser->insn, operand)->type->lane_sized || bits < 32)
        return parser_fail(parser, text.start, "expected an integer, not '%.*s'",
                           SPAN_ARGUMENTS(text));
    return literal == LITERAL_OK ||
           parser_fail(parser, text.start, "%.*s is out of range for a %u-bit float",
                       SPAN_ARGUMENTS(text), bits);
}

static bool parse_integer(struct parser *parser, size_t operand, struct span text)
{
    struct pim_insn *insn = parser->insn;
    struct pim_value *value = &insn->values[operand];
    text = parser->syntax == PIM_SYNTAX_ATT ? span_trim(without('$', text)) : without_offset(text);

    struct span digits = text;
    const bool negative = span_take(&digits, '-');
    if (!negative)
        span_take(&digits, '+');
    uint64_t number = 0;
    enum literal literal = pim_scan_integer(span_trim(digits), &number);
    if (literal != LITERAL_NONE) {
        const struct pim_range range = pim_operand_range(insn, operand);
        const uint64_t largest = negative                   ? UINT64_C(1) << 63
                                 : range.least == INT64_MIN ? UINT64_MAX
                                                            : INT64_MAX;
        if (literal == LITERAL_OUT_OF_RANGE || number > largest)
            return parser_fail(
                parser, text.start, "%s %.*s is out of range: %" PRId64 " to %" PRIu64,
                operand_of(insn, operand)->type->name, SPAN_ARGUMENTS(text), range.least,
                range.least == INT64_MIN ? UINT64_MAX : (uint64_t)range.most);
        value->integer = (int64_t)(negative ? -number : number);
        return pim_check_integer(insn, operand, value->integer, parser->error);
    }

    literal = pim_scan_fraction(text, pim_operand_lane_bytes(insn, operand), &number);
    if (literal != LITERAL_NONE) {
        value->integer = (int64_t)number;
        return parse_fraction(parser, operand, text, literal);
    }

    const size_t start = parser->scratch.length;
    write_bytes(&parser->scratch, text.start, span_length(text));
    return pim_check_expression(parser, text) && pim_finish_expression(parser, start, value);
}

bool pim_parse_operand(struct parser *parser, size_t operand, struct span text)
{
    const struct pim_operand_type *type = operand_of(parser->insn, operand)->type;
    struct pim_value *value = &parser->insn->values[operand];
    value->present = true;
    value->column = (uint32_t)(text.start - parser->text);
    switch (type->kind) {
    case PIM_VECTOR:
    case PIM_REGISTER:
        return parse_register(parser, operand, text);
    case PIM_HOST_GPR:
    case PIM_HOST_XMM:
        return parse_host_register(parser, operand, text);
    case PIM_INTEGER:
        return parse_integer(parser, operand, text);
    case PIM_HOST_MEMORY:
        return pim_parse_memory(parser, operand, text);
    case PIM_CHOICE:
        break;
    }
    value->number = find_choice(type, text);
    return true;
}
