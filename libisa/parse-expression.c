/* SPDX-License-Identifier: MIT */
/* Expressions are the assembler's to evaluate, since only it knows the symbols.
   They are checked for form here, where an error can still have a column, and
   because GNU as merely warns of a missing operand or a number that it cuts. */

#include "libisa/parser.h"

#include <string.h>

static bool is_operator_word(const struct parser *parser, struct span token)
{
    static const char *const words[] = {"and", "or", "xor", "not", "shl", "shr", "mod",
                                        "eq",  "ne", "lt",  "le",  "gt",  "ge"};
    if (parser->syntax != PIM_SYNTAX_INTEL)
        return false;
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++)
        if (span_is(token, words[i]))
            return true;
    return false;
}

/* A local label's number and direction, as in 1f. */
static bool is_local_label(struct span token)
{
    while (token.start < token.end && is_digit(*token.start))
        token.start++;
    return span_length(token) == 1 && strchr("bf$", *token.start);
}

static bool check_word(struct parser *parser, struct span token, bool after_percent)
{
    if (is_digit(*token.start)) {
        uint64_t number = 0;
        const enum literal literal = pim_scan_integer(token, &number);
        if (literal == LITERAL_OUT_OF_RANGE)
            return parser_fail(parser, token.start, "%.*s does not fit in 64 bits",
                               SPAN_ARGUMENTS(token));
        return literal == LITERAL_OK || is_local_label(token) ||
               parser_fail(parser, token.start, "'%.*s' is not an integer", SPAN_ARGUMENTS(token));
    }
    if ((after_percent || parser->syntax == PIM_SYNTAX_INTEL) &&
        pim_is_register(parser->insn->isa, token))
        return parser_fail(parser, token.start, "the register '%.*s' cannot be in an expression",
                           SPAN_ARGUMENTS(token));
    return true;
}

static bool unexpected(struct parser *parser, struct span token)
{
    const unsigned char c = (unsigned char)*token.start;
    if (c < ' ' || c == 0x7f)
        return parser_fail(parser, token.start, "stray byte 0x%02x", c);
    return parser_fail(parser, token.start, "unexpected '%.*s' in an expression",
                       SPAN_ARGUMENTS(token));
}

bool pim_check_expression(struct parser *parser, struct span text)
{
    bool after_value = false;
    char previous = '\0';
    size_t depth = 0;
    for (struct span token; token = pim_take_token(&text), !span_is_empty(token);) {
        const char c = *token.start;
        const bool is_value = is_word_char(c) || c == '"' || c == '\'';
        if (is_value ? (after_value || span_is(token, "not")) && is_operator_word(parser, token)
                     : c && strchr("+-*/%<>=|&^!~", c)) {
            after_value = false;
        } else if (is_value && !after_value) {
            if (c == '"' && (span_length(token) < 2 || token.end[-1] != '"'))
                return parser_fail(parser, token.start, "this quote is never closed");
            if (is_word_char(c) && !check_word(parser, token, previous == '%'))
                return false;
            after_value = true;
        } else if (c == '(' && !after_value) {
            depth++;
        } else if (c == ')' && after_value && depth) {
            depth--;
        } else {
            return unexpected(parser, token);
        }
        previous = c;
    }
    if (!after_value)
        return parser_fail(parser, text.end, "a value is missing");
    return !depth || parser_fail(parser, text.end, "expected ')'");
}

bool pim_finish_expression(struct parser *parser, size_t start, struct pim_value *value)
{
    write_char(&parser->scratch, '\0');
    if (parser->scratch.length > parser->scratch.size)
        return pim_fail(parser->error, value->column, "the expression is too long");
    value->expression = parser->scratch.text + start;
    return true;
}
