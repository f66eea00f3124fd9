/* SPDX-License-Identifier: MIT */
/* From text to an instruction. The mnemonic gives a few candidate entries. The
   first whose operands look right is chosen, and only then are values read, so
   an error speaks of the entry that the writer meant. */

#include "libisa/mnemonic.h"
#include "libisa/operand.h"
#include "libisa/parser.h"
#include "libisa/print.h"

#include <string.h>

/* How a statement's text lines up with one entry. */
struct fit {
    size_t count;
    struct span pieces[PIM_MAX_OPERANDS + 1]; /* in Intel order */
    struct span operands[PIM_MAX_OPERANDS];   /* NULL where one is left out */

    /* If it does not: */
    size_t matched;                     /* how many pieces were good */
    const struct pim_operand *expected; /* what the next should be; NULL if nothing */
    struct span missing;                /* or else punctuation that is not there */
    const char *at;
};

/* Takes text up to STOP outside any brackets. A blank stops at any white space. */
static struct span take_piece(struct span *rest, char stop)
{
    *rest = span_trim(*rest);
    struct span piece = {rest->start, rest->start};
    for (int depth = 0; rest->start < rest->end; piece.end = rest->start) {
        struct span after = *rest;
        const struct span token = pim_take_token(&after);
        const char c = *token.start;
        if (depth <= 0 && (stop == ' ' ? token.start > rest->start || c == ',' : c == stop) &&
            !(span_is_empty(piece) && (c == '-' || c == '+')))
            break;
        depth += (c == '(' || c == '[') - (c == ')' || c == ']');
        *rest = after;
    }
    return piece;
}

static void split_list(struct span rest, enum pim_syntax syntax, struct fit *fit)
{
    for (bool more = !span_is_empty(rest); more && fit->count <= PIM_MAX_OPERANDS;) {
        fit->pieces[fit->count++] = take_piece(&rest, ',');
        more = span_take(&rest, ',');
    }
    for (size_t i = 0; syntax == PIM_SYNTAX_ATT && i < fit->count / 2; i++) {
        const struct span piece = fit->pieces[i];
        fit->pieces[i] = fit->pieces[fit->count - 1 - i];
        fit->pieces[fit->count - 1 - i] = piece;
    }
}

static struct span span_of(const char *string)
{
    return span_trim((struct span){string, string + strlen(string)});
}

static bool take_punctuation(struct span *rest, const char *punctuation, struct fit *fit)
{
    for (const char *c = punctuation; *c; c++) {
        if (*c != ' ' && !span_take(rest, *c)) {
            fit->missing = span_of(c);
            fit->at = span_trim(*rest).start;
            return false;
        }
    }
    return true;
}

static bool split_template(struct span rest, const struct pim_format *format, struct fit *fit)
{
    for (size_t i = 0; i < format->operand_count; i++) {
        if (!take_punctuation(&rest, format->punctuation[i], fit)) {
            /* An optional operand is last, and the comma before it goes with it. */
            if (!format->operands[i]->optional || *fit->missing.start != ',' ||
                !span_is_empty(span_trim(rest)))
                return false;
            fit->missing = (struct span){NULL, NULL};
            return true;
        }
        const char *next = format->punctuation[i + 1];
        const struct span marks = span_of(next);
        fit->pieces[fit->count++] = take_piece(&rest, *(span_is_empty(marks) ? next : marks.start));
    }
    if (!take_punctuation(&rest, format->punctuation[format->operand_count], fit))
        return false;
    if (!span_is_empty(span_trim(rest)))
        fit->pieces[fit->count++] = span_trim(rest);
    return true;
}

static bool try_entry(const struct parser *parser, struct span rest, struct fit *fit)
{
    const struct pim_format *format = parser->insn->opcode->format;
    fit->count = fit->matched = 0;
    fit->expected = NULL;
    fit->missing = (struct span){NULL, NULL};
    if (format->is_list)
        split_list(rest, parser->syntax, fit);
    else if (!split_template(rest, format, fit))
        return false;

    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        fit->operands[i] = (struct span){NULL, NULL};
        if (fit->matched < fit->count &&
            pim_looks_like(parser, operand, fit->pieces[fit->matched])) {
            fit->operands[i] = fit->pieces[fit->matched++];
        } else if (!operand->optional) {
            fit->expected = operand;
            break;
        }
    }
    fit->at = fit->matched < fit->count ? fit->pieces[fit->matched].start : rest.end;
    return !fit->expected && fit->matched == fit->count;
}

static void choose(struct parser *parser, const struct pim_spelling *spelling,
                   enum pim_syntax syntax)
{
    pim_from_spelling(parser->insn->isa, spelling, parser->insn);
    parser->syntax = syntax_of(parser->insn, syntax);
}

static void describe(struct writer *writer, const struct parser *parser,
                     const struct pim_operand *operand)
{
    static const char *const kinds[] = {[PIM_VECTOR] = "a vector register",
                                        [PIM_REGISTER] = "a register",
                                        [PIM_CHOICE] = "one of",
                                        [PIM_INTEGER] = "a constant",
                                        [PIM_HOST_GPR] = "a general register",
                                        [PIM_HOST_XMM] = "an xmm register",
                                        [PIM_HOST_MEMORY] = "a memory operand"};
    const struct pim_operand_type *type = operand->type;
    write_string(writer, type->owners ? "a " : kinds[type->kind]);
    write_string(writer, type->owners ? type->name : "");
    for (size_t i = 0; type->kind == PIM_CHOICE && i < type->count; i++) {
        write_string(writer, i ? "|" : " ");
        write_string(writer, type->choices[i]);
    }
    if (type->spelling || (type->kind == PIM_INTEGER && parser->syntax == PIM_SYNTAX_ATT)) {
        size_t index = 0;
        while (operand_of(parser->insn, index) != operand)
            index++;
        write_string(writer, " such as ");
        pim_write_operand(writer, parser->insn, index, parser->syntax);
    }
}

/* Reports a failure that needs no list of what was expected. */
static bool explain_plainly(struct parser *parser, const struct fit *fit)
{
    char synopsis[96];
    struct writer writer = {synopsis, sizeof synopsis};
    pim_write_synopsis(&writer, parser->insn->opcode->format, parser->syntax);
    const char *operands = write_end(&writer) ? synopsis : "none";
    const char *name = parser->insn->opcode->name;
    if (fit->missing.start)
        return parser_fail(parser, fit->at, "expected '%c': %s takes %s", *fit->missing.start, name,
                           operands);
    if (fit->matched == fit->count)
        return parser_fail(parser, fit->at, "too few operands: %s takes %s", name, operands);
    const struct span piece = fit->pieces[fit->matched];
    if (span_is_empty(piece))
        return parser_fail(parser, fit->at, "an operand is missing: %s takes %s", name, operands);
    return parser_fail(parser, fit->at, "unexpected operand '%.*s': %s takes %s",
                       SPAN_ARGUMENTS(piece), name, operands);
}

static bool lacks_percent(const struct parser *parser, struct span piece)
{
    return parser->syntax == PIM_SYNTAX_ATT && !span_starts(piece, '%') &&
           pim_is_register(parser->insn->isa, piece);
}

/* Types that a message tells apart have different bits. */
static uint64_t kind_bit(const struct pim_isa *isa, const struct pim_operand_type *type)
{
    size_t bit = type->kind;
    for (size_t i = 0; type->owners && i < isa->type_count; i++)
        if (isa->types[i] == type)
            bit = PIM_HOST_MEMORY + 1 + i;
    return UINT64_C(1) << bit % 64;
}

/* No entry fits: blames the operand at which the best of them stopped. */
static bool explain(struct parser *parser, struct span word, struct span rest,
                    enum pim_syntax syntax)
{
    const struct pim_isa *isa = parser->insn->isa;
    const struct pim_spelling *best = NULL;
    char wanted[160];
    struct writer writer = {wanted, sizeof wanted};
    struct fit fit;
    size_t furthest = 0;
    uint64_t kinds = 0;
    for (const struct pim_spelling *next = NULL; (next = pim_next_spelling(isa, word, next));) {
        choose(parser, next, syntax);
        try_entry(parser, rest, &fit);
        if (!best || fit.matched > furthest) {
            best = next;
            furthest = fit.matched;
            writer.length = 0;
            kinds = 0;
        }
        if (fit.matched == furthest && fit.expected &&
            !(kinds & kind_bit(isa, fit.expected->type))) {
            /* It says more than an entry that wanted nothing here. */
            if (!kinds && isa->model == PIM_LAUNCHED && fit.matched < fit.count)
                best = next;
            write_string(&writer, kinds ? " or " : "");
            describe(&writer, parser, fit.expected);
            kinds |= kind_bit(isa, fit.expected->type);
        }
    }
    write_end(&writer);
    choose(parser, best, syntax);
    try_entry(parser, rest, &fit);

    for (size_t i = fit.count; i-- > 0;)
        if (lacks_percent(parser, fit.pieces[i]))
            return parser_fail(parser, fit.pieces[i].start,
                               "'%.*s' needs a %% in AT&T syntax, where the destination is last",
                               SPAN_ARGUMENTS(fit.pieces[i]));
    if (!fit.expected || fit.matched == fit.count || span_is_empty(fit.pieces[fit.matched]))
        return explain_plainly(parser, &fit);
    return parser_fail(parser, fit.at, "expected %s, not '%.*s'", wanted,
                       SPAN_ARGUMENTS(fit.pieces[fit.matched]));
}

static bool read_values(struct parser *parser, const struct fit *fit)
{
    for (size_t i = 0; i < parser->insn->opcode->format->operand_count; i++)
        if (fit->operands[i].start && !pim_parse_operand(parser, i, fit->operands[i]))
            return false;
    return true;
}

bool pim_parse(const struct pim_isa *isa, const char *text, size_t length, enum pim_syntax syntax,
               struct pim_insn *insn, char *scratch, size_t scratch_size, struct pim_error *error)
{
    struct parser parser = {.text = text, .insn = insn, .error = error};
    parser.scratch = writer_into(scratch, scratch_size);
    *insn = (struct pim_insn){.isa = isa};

    struct span rest = {text, text + length};
    struct span word = pim_take_token(&rest);
    const struct pim_spelling *spelling = pim_next_spelling(isa, word, NULL);
    if (!spelling && pim_is_mnemonic(isa, word.start, span_length(word))) {
        word = span_trim((struct span){word.start, pim_take_token(&rest).end});
        spelling = pim_next_spelling(isa, word, NULL);
    }
    rest = span_trim(rest);
    if (span_is_empty(word))
        return parser_fail(&parser, word.start, "an instruction is missing");
    if (!spelling)
        return parser_fail(&parser, word.start, "unknown instruction '%.*s'", SPAN_ARGUMENTS(word));
    while (spelling) {
        const struct pim_spelling *next = pim_next_spelling(isa, word, spelling);
        struct fit fit;
        parser.overloaded |= next != NULL;
        choose(&parser, spelling, syntax);
        if (try_entry(&parser, rest, &fit))
            return read_values(&parser, &fit);
        spelling = next;
    }
    return explain(&parser, word, rest, syntax);
}
