/* A format lays operands out twice, in text and in bits, and the two must
   agree. Each bit of the word has exactly one owner: a field, an operand or zero=. */

#include "config.h"

#include "isagen/reader.h"
#include "libisa/bits.h"
#include "libisa/scan.h"

#include <string.h>

struct layout {
    struct reader *reader;
    struct format *format;
    unsigned width; /* of the word, or of an atom's slot */
    const char *owners[8 * PIM_MAX_WORD_BYTES];
    size_t offsets[PIM_MAX_OPERANDS]; /* of each operand in the syntax */
    bool placed[PIM_MAX_OPERANDS];
};

static int operand_index(const struct pim_format *format, const struct pim_operand *operand)
{
    for (int i = 0; i < format->operand_count; i++)
        if (format->operands[i] == operand)
            return i;
    return -1;
}

static bool add_operand(struct layout *layout, const struct token *name)
{
    struct statement *statement = &layout->reader->statement;
    struct pim_format *format = &layout->format->table;
    const struct definition *definition = look_up(layout->reader, DEFINES_OPERAND, name);
    if (!definition)
        return false;
    if (operand_index(format, &definition->operand) >= 0)
        return token_error(statement, name, "operand '%s' is in the syntax twice", name->text);
    if (format->operand_count == PIM_MAX_OPERANDS)
        return token_error(statement, name, "a format has at most %d operands", PIM_MAX_OPERANDS);
    layout->offsets[format->operand_count] = name->text_offset;
    format->operands[format->operand_count++] = &definition->operand;
    return true;
}

static bool read_syntax(struct layout *layout, const struct token *syntax)
{
    struct statement *statement = &layout->reader->statement;
    struct pim_format *format = &layout->format->table;
    format->is_list = !take_flag(statement, "verbatim");
    for (const char *at = syntax->text;;) {
        const size_t length = strspn(at, " ,[]()+-*:=!<>"), index = format->operand_count;
        const char *hole = at + length, *end = *hole == '{' ? strchr(hole, '}') : NULL;
        const size_t offset = syntax->text_offset + (size_t)(hole - syntax->text);
        const bool between = index > 0 && *hole;
        const struct span marks = span_trim((struct span){at, hole});
        if (*hole && !end)
            return error_at_offset(statement, offset, "expected an {operand} or punctuation");
        if (between && !length)
            return error_at_offset(statement, offset, "nothing separates these operands");
        format->is_list &= span_is(marks, between ? "," : "");
        format->punctuation[index] =
            between || !span_is_empty(marks) ? arena_strndup(statement->arena, at, length) : "";
        if (!end)
            return format->operand_count || format->is_list ||
                   token_error(statement, syntax, "the syntax has punctuation but no operand");
        const struct token name = {
            .text = arena_strndup(statement->arena, hole + 1, (size_t)(end - hole) - 1),
            .text_offset = offset + 1};
        if (!add_operand(layout, &name))
            return false;
        at = end + 1;
    }
}

static bool is_after_last_comma(const struct pim_format *format, size_t operand)
{
    const char *comma = strchr(format->punctuation[operand], ',');
    return operand + 1 == format->operand_count && !*format->punctuation[operand + 1] && comma &&
           !comma[1 + strspn(comma + 1, " ")];
}

/* It must be plain from the text which of the optional operands are there. */
static bool check_optional(struct layout *layout)
{
    struct statement *statement = &layout->reader->statement;
    const struct pim_format *format = &layout->format->table;
    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        if (operand->optional && !format->is_list && !is_after_last_comma(format, i))
            return error_at_offset(statement, layout->offsets[i],
                                   "'%s' is optional, so only commas may separate the operands",
                                   operand->name);
        for (size_t j = i; j-- > 0 && format->operands[j]->optional;)
            if (operands_look_alike(format->operands[j], operand))
                return error_at_offset(statement, layout->offsets[i],
                                       "'%s' cannot be told from the optional '%s' before it",
                                       operand->name, format->operands[j]->name);
    }
    return true;
}

static bool claim(struct layout *layout, const struct token *token, const char *owner,
                  struct pim_bit_range range)
{
    for (unsigned bit = range.low; bit < range.low + range.width; bit++) {
        if (bit >= layout->width)
            return token_error(&layout->reader->statement, token,
                               "bit %u is outside the slot, which has %u bits", bit, layout->width);
        if (layout->owners[bit])
            return token_error(&layout->reader->statement, token,
                               "bit %u belongs to both '%s' and '%s'", bit, layout->owners[bit],
                               owner);
        layout->owners[bit] = owner;
    }
    return true;
}

static bool claim_field(struct layout *layout, const struct token *name,
                        const struct pim_field *field)
{
    for (size_t i = 0; i < field->range_count; i++)
        if (!claim(layout, name, name->text, field->ranges[i]))
            return false;
    return true;
}

static bool place_operand(struct layout *layout, const struct token *name,
                          const struct pim_operand *operand)
{
    const int index = operand_index(&layout->format->table, operand);
    if (index < 0)
        return token_error(&layout->reader->statement, name,
                           "operand '%s' is in the bits but not in the syntax", name->text);
    layout->placed[index] = true;
    return claim_field(layout, name, &operand->field) &&
           (!operand->optional ||
            claim(layout, name, name->text, (struct pim_bit_range){operand->present_bit, 1}));
}

static bool place(struct layout *layout, const struct token *name)
{
    struct reader *reader = layout->reader;
    struct format *format = layout->format;
    const struct definition *definition = look_up(reader, DEFINES_FIELD, name);
    if (!definition)
        return false;
    if (definition->kind == DEFINES_OPERAND)
        return place_operand(layout, name, &definition->operand);
    if (!claim_field(layout, name, &definition->field))
        return false;
    if (strcmp(name->text, SIZE_FIELD) == 0)
        return format->table.has_size = true;
    if (strcmp(name->text, LANE_FIELD) == 0)
        return format->table.has_lane = true;
    const struct token *value = take_attribute(&reader->statement, name->text);
    if (value)
        return fix_field(reader, value, &definition->field, format->mask, format->match);
    VECTOR_PUSH(reader->arena, &format->open_fields,
                (struct fixed_field){definition->name, definition->field});
    return true;
}

static bool place_zeros(struct layout *layout, const struct token *token)
{
    struct pim_bit_range range;
    if (!read_range(layout->reader, token, &range) || !claim(layout, token, "zero", range))
        return false;
    for (unsigned bit = range.low; bit < range.low + range.width; bit++)
        bits_put(layout->format->mask, bit, 1, 1);
    return true;
}

static bool place_each(struct layout *layout, const struct token *list,
                       bool (*place_one)(struct layout *, const struct token *))
{
    token_list parts = token_split(&layout->reader->statement, list, ',');
    VECTOR_EACH(part, &parts)
        if (!place_one(layout, part))
            return false;
    return true;
}

static bool check_complete(struct layout *layout)
{
    struct statement *statement = &layout->reader->statement;
    const struct pim_format *format = &layout->format->table;
    for (size_t i = 0; i < format->operand_count; i++)
        if (!layout->placed[i])
            return error_at_offset(statement, layout->offsets[i],
                                   "operand '%s' is in the syntax but not in the bits",
                                   format->operands[i]->name);

    struct text gaps = {.arena = statement->arena};
    const unsigned bits = layout->width;
    for (unsigned low = 0, end = 0; low < bits; low = end + 1) {
        for (end = low; end < bits && !layout->owners[end];)
            end++;
        if (end > low)
            text_printf(&gaps, "%s%u", gaps.length ? "," : "", end - 1);
        if (end > low + 1)
            text_printf(&gaps, ":%u", low);
    }
    return !gaps.length || statement_error(statement,
                                           "format '%s' does not account for bits %s; use them, or "
                                           "list them in zero=",
                                           format->name, text_string(&gaps));
}

static bool check_selector(struct statement *statement, const struct pim_format *format,
                           const char *name, bool in_bits)
{
    const bool spelt = strstr(format->mnemonic, arena_printf(statement->arena, "{%s}", name));
    return spelt == in_bits ||
           statement_error(statement, "field '%s' is in the %s but not in the %s", name,
                           spelt ? "mnemonic" : "bits", spelt ? "bits" : "mnemonic");
}

static bool choose_slot(struct layout *layout)
{
    struct reader *reader = layout->reader;
    layout->width = 8 * reader->isa->word_bytes;
    const struct token *name = reader->isa->slot_count ? need_attribute(&reader->statement, "slot")
                                                       : take_attribute(&reader->statement, "slot");
    const struct definition *slot = name ? look_up(reader, DEFINES_SLOT, name) : NULL;
    if (!slot)
        return !name && !reader->isa->slot_count;
    layout->format->table.slot_kind = slot->slot.kind;
    layout->width = slot->slot.bits.width;
    return true;
}

bool read_format(struct reader *reader)
{
    struct statement *statement = &reader->statement;
    struct definition *definition = define(reader, DEFINES_FORMAT);
    const struct token *syntax =
        definition ? need_token(statement, TOKEN_STRING, "the syntax") : NULL;
    const struct token *bits = syntax ? need_attribute(statement, "bits") : NULL;
    if (!bits)
        return false;
    const struct token *zeros = take_attribute(statement, "zero");
    const struct token *mnemonic = take_attribute(statement, "mnemonic");
    struct layout layout = {reader, &definition->format};
    struct pim_format *format = &definition->format.table;
    format->name = definition->name;
    format->repeats = reader->isa->model == PIM_LAUNCHED && take_flag(statement, "repeats");
    format->mnemonic = mnemonic ? mnemonic->text : reader->mnemonic;
    return definition->valid = (!mnemonic || read_mnemonic_spelling(reader, mnemonic)) &&
                               choose_slot(&layout) && read_syntax(&layout, syntax) &&
                               check_optional(&layout) && place_each(&layout, bits, place) &&
                               (!zeros || place_each(&layout, zeros, place_zeros)) &&
                               statement_finish(statement) && check_complete(&layout) &&
                               check_selector(statement, format, SIZE_FIELD, format->has_size) &&
                               check_selector(statement, format, LANE_FIELD, format->has_lane);
}
