/* SPDX-License-Identifier: MIT */
/* A memory operand is a sum. Intel syntax scatters its terms in and around
   brackets, as in 8[rax+rcx*4]; AT&T gathers the registers at the end. Either
   way the registers are taken out and the other terms form the displacement:
   a number if all are literals, or else an expression for the assembler. */

#include "libisa/operand.h"
#include "libisa/parser.h"

#include <string.h>

struct sum {
    struct parser *parser;
    struct pim_memory *memory;
    size_t start; /* of the displacement's text in the scratch space */
    uint64_t constant;
    bool symbolic, has_terms;
    const char *rip;      /* where it is written, if it is */
    const char *modifier; /* where the @ is */
};

static bool is_size(struct span word)
{
    static const char *const sizes[] = {"byte",  "word",  "dword",   "fword",   "qword",  "mmword",
                                        "tbyte", "oword", "xmmword", "ymmword", "zmmword"};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++)
        if (span_is(word, sizes[i]))
            return true;
    return false;
}

bool pim_has_memory_marks(struct span text)
{
    for (bool first = true;; first = false) {
        const struct span token = pim_take_token(&text);
        if (span_is_empty(token))
            return false;
        if (*token.start == '[' || *token.start == ':' || (!first && span_is(token, "ptr")))
            return true;
    }
}

/* Takes any segments and sizes. The mnemonic states the size, so that is ignored. */
static bool take_prefixes(struct sum *sum, struct span *rest)
{
    const bool intel = sum->parser->syntax == PIM_SYNTAX_INTEL;
    for (struct span after = *rest;; *rest = after) {
        const bool marked = span_take(&after, '%');
        const struct span word = pim_take_token(&after), next = pim_take_token(&after);
        if (intel && span_is(next, "ptr") && is_size(word))
            continue;
        if (!span_starts(next, ':') || !(intel || marked))
            return true;
        if (span_is(word, "fs"))
            sum->memory->fs = true;
        else if (!span_is(word, "ds") && !span_is(word, "ss") && !span_is(word, "es") &&
                 !span_is(word, "cs") && !span_is(word, "flat"))
            return parser_fail(sum->parser, word.start, "the segment can be fs, but not '%.*s'",
                               SPAN_ARGUMENTS(word));
    }
}

/* SCALE is 0 if none is written. */
static bool add_register(struct sum *sum, struct span name, uint8_t scale)
{
    const struct host_register found = pim_host_register(name);
    struct pim_memory *memory = sum->memory;
    if (found.class == HOST_NONE || found.bytes != 8)
        return parser_fail(sum->parser, name.start,
                           "an address needs a 64-bit general register, not '%.*s'",
                           SPAN_ARGUMENTS(name));
    const bool has_base = memory->base != PIM_NO_REGISTER;
    const bool has_index = memory->index != PIM_NO_REGISTER;
    if (sum->rip || (found.class == HOST_RIP && (scale || has_base || has_index)))
        return parser_fail(sum->parser, name.start, "rip takes no other register and no scale");
    if (found.class == HOST_RIP) {
        sum->rip = name.start;
    } else if (!scale && !has_base) {
        memory->base = (int8_t)found.number;
    } else if (has_index) {
        return parser_fail(sum->parser, name.start, "an address has only one base and one index");
    } else if (found.number != HOST_RSP) {
        memory->index = (int8_t)found.number;
        memory->scale = scale ? scale : 1;
    } else if (!scale && memory->base != HOST_RSP) {
        memory->index = memory->base;
        memory->base = HOST_RSP;
    } else {
        return parser_fail(sum->parser, name.start, "rsp cannot be an index");
    }
    return true;
}

static bool read_scale(struct sum *sum, struct span text, uint8_t *scale)
{
    uint64_t number = 0;
    text = span_trim(text);
    while (span_starts(text, '(') && text.end[-1] == ')')
        text = span_trim((struct span){text.start + 1, text.end - 1});
    if (pim_scan_integer(text, &number) != LITERAL_OK ||
        (number != 1 && number != 2 && number != 4 && number != 8))
        return parser_fail(sum->parser, text.start, "the scale must be 1, 2, 4 or 8, not '%.*s'",
                           SPAN_ARGUMENTS(text));
    *scale = (uint8_t)number;
    return true;
}

/* Splits a term that is REGISTER, REGISTER*SCALE or SCALE*REGISTER. */
static bool split_register_term(struct span term, struct span *name, struct span *scale)
{
    *scale = term;
    span_take(scale, '%');
    *name = pim_take_token(scale);
    if (pim_host_register(*name).class != HOST_NONE) {
        if (!span_is_empty(*scale))
            return span_take(scale, '*');
        *scale = (struct span){NULL, NULL};
        return true;
    }
    const char *star = memchr(term.start, '*', span_length(term));
    if (!star)
        return false;
    *scale = (struct span){term.start, star};
    *name = span_trim((struct span){star + 1, term.end});
    span_take(name, '%');
    return pim_host_register(*name).class != HOST_NONE;
}

/* Cuts a trailing @modifier off TERM, and notes it. */
static bool take_modifier(struct sum *sum, struct span *term)
{
    struct span rest = *term, token;
    do
        token = pim_take_token(&rest);
    while (!span_is_empty(token) && *token.start != '@');
    if (span_is_empty(token))
        return true;
    if (sum->modifier)
        return parser_fail(sum->parser, token.start, "an address can have only one @");
    sum->modifier = token.start;
    *term = span_trim((struct span){term->start, token.start});
    for (int reference = PIM_REFERENCE_RELATIVE; reference <= PIM_REFERENCE_TPOFF; reference++)
        if (span_is(span_trim(rest), pim_reference_names[reference]))
            sum->memory->reference = (enum pim_reference)reference;
    if (sum->memory->reference == PIM_REFERENCE_NONE)
        return parser_fail(sum->parser, token.start, "a symbol can take @tpoff, but not '@%.*s'",
                           SPAN_ARGUMENTS(rest));
    return true;
}

static bool add_displacement(struct sum *sum, char sign, struct span term)
{
    struct writer *scratch = &sum->parser->scratch;
    const char *const earlier_modifier = sum->modifier;
    if (!take_modifier(sum, &term))
        return false;
    const bool modified = sum->modifier != earlier_modifier;
    if (modified && sign == '-')
        return parser_fail(sum->parser, sum->modifier, "a term with @ cannot be subtracted");

    uint64_t number = 0;
    if (pim_scan_integer(term, &number) != LITERAL_OK) {
        if (!pim_check_expression(sum->parser, term))
            return false;
        sum->symbolic = true;
    } else if (modified && !sum->symbolic) {
        sum->memory->link = (int32_t)(uint32_t)number;
        return number <= UINT32_MAX ||
               parser_fail(sum->parser, term.start, "a link has only 32 bits");
    } else {
        sum->constant += sign == '-' ? -number : number;
    }
    if (scratch->length > sum->start || sign == '-')
        write_char(scratch, sign);
    write_bytes(scratch, term.start, span_length(term));
    return true;
}

/* Takes text up to a bracket, or a + or - that joins two terms. */
static struct span take_term(struct span *rest)
{
    *rest = span_trim(*rest);
    struct span term = {rest->start, rest->start};
    bool after_value = false;
    for (int depth = 0; rest->start < rest->end; term.end = rest->start) {
        struct span after = *rest;
        const char c = *pim_take_token(&after).start;
        if (c == '[' || c == ']' || (!depth && after_value && (c == '+' || c == '-')))
            break;
        depth += (c == '(') - (c == ')');
        after_value = is_word_char(c) || c == ')' || c == '"' || c == '\'';
        *rest = after;
    }
    return term;
}

static bool add_term(struct sum *sum, struct span *rest, bool in_brackets)
{
    char sign = '+';
    if (span_take(rest, '-'))
        sign = '-';
    else if (span_take(rest, '+') && span_starts(span_trim(*rest), '['))
        return true;
    if (sign == '+' && span_take(rest, '-'))
        sign = '-';
    const struct span term = take_term(rest);
    sum->has_terms = true;

    struct span name, scale_text;
    if (!in_brackets || !split_register_term(term, &name, &scale_text))
        return add_displacement(sum, sign, term);
    if (sign == '-')
        return parser_fail(sum->parser, term.start, "a register cannot be subtracted");
    uint8_t scale = 0;
    return (!scale_text.start || read_scale(sum, scale_text, &scale)) &&
           add_register(sum, name, scale);
}

static bool add_terms(struct sum *sum, struct span rest)
{
    struct parser *parser = sum->parser;
    size_t depth = 0;
    bool after_bracket = false;
    while (rest = span_trim(rest), !span_is_empty(rest)) {
        const char c = *rest.start;
        const bool is_bracket = c == '[' || c == ']';
        if (is_bracket && parser->syntax == PIM_SYNTAX_ATT)
            return parser_fail(parser, rest.start,
                               "brackets are Intel syntax, but this is AT&T syntax");
        if ((c == ']' && (!depth || !sum->has_terms)) ||
            (after_bracket && !is_bracket && c != '+' && c != '-'))
            return parser_fail(parser, rest.start, "unexpected '%c' in an address", c);
        after_bracket = c == ']';
        rest.start += is_bracket;
        if (c == ']') {
            depth--;
        } else if (c == '[') {
            depth++;
            sum->has_terms = false;
            if (!take_prefixes(sum, &rest))
                return false;
        } else if (!add_term(sum, &rest, depth > 0)) {
            return false;
        }
    }
    return !depth || parser_fail(parser, rest.end, "expected ']'");
}

/* Cuts "(base,index,scale)" off the end of TEXT, and gives what follows the '('. */
static struct span cut_att_registers(struct span *text)
{
    for (struct span rest = *text, token; token = pim_take_token(&rest), !span_is_empty(token);) {
        const struct span inside = span_trim(rest);
        if (*token.start == '(' && (span_starts(inside, '%') || span_starts(inside, ','))) {
            text->end = token.start;
            return inside;
        }
    }
    return (struct span){text->end, text->end};
}

static bool add_att_registers(struct sum *sum, struct span rest)
{
    struct parser *parser = sum->parser;
    sum->has_terms = true;
    if (rest.end[-1] != ')')
        return parser_fail(parser, rest.end, "expected ')' to end the address");
    rest.end--;
    if (span_take(&rest, '%') && !add_register(sum, pim_take_token(&rest), 0))
        return false;
    if (span_take(&rest, ',')) {
        if (!span_take(&rest, '%'))
            return parser_fail(parser, span_trim(rest).start, "expected an index register");
        const struct span index = pim_take_token(&rest);
        uint8_t scale = 1;
        if (span_take(&rest, ',') && !span_is_empty(span_trim(rest)))
            return read_scale(sum, rest, &scale) && add_register(sum, index, scale);
        if (!add_register(sum, index, scale))
            return false;
    }
    rest = span_trim(rest);
    return span_is_empty(rest) ||
           parser_fail(parser, rest.start, "unexpected '%.*s' in an address", SPAN_ARGUMENTS(rest));
}

static bool finish(struct sum *sum, size_t operand, struct span text)
{
    struct parser *parser = sum->parser;
    struct pim_memory *memory = sum->memory;
    if (!sum->has_terms)
        return parser_fail(parser, text.end, "the address is missing");
    if (sum->rip && (!sum->symbolic || sum->modifier))
        return parser_fail(parser, sum->rip, "rip needs a plain symbol to go with it");
    if (sum->symbolic &&
        (memory->link || (sum->modifier && memory->reference != PIM_REFERENCE_TPOFF)))
        return parser_fail(parser, sum->modifier,
                           "a symbol can take only @tpoff, written after it");
    if (sum->rip)
        memory->reference = PIM_REFERENCE_RELATIVE;
    if (sum->symbolic)
        return pim_finish_expression(parser, sum->start, &parser->insn->values[operand]);
    parser->scratch.length = sum->start;
    memory->displacement = (int32_t)sum->constant;
    return pim_check_integer(parser->insn, operand, (int64_t)sum->constant, parser->error);
}

bool pim_parse_memory(struct parser *parser, size_t operand, struct span text)
{
    struct sum sum = {parser, &parser->insn->values[operand].memory, parser->scratch.length};
    *sum.memory =
        (struct pim_memory){.base = PIM_NO_REGISTER, .index = PIM_NO_REGISTER, .scale = 1};
    struct span terms = text, registers = {NULL, NULL};
    if (!take_prefixes(&sum, &terms))
        return false;
    if (parser->syntax == PIM_SYNTAX_ATT)
        registers = cut_att_registers(&terms);
    return add_terms(&sum, terms) &&
           (span_is_empty(registers) || add_att_registers(&sum, registers)) &&
           finish(&sum, operand, text);
}
