/* Fields: named sets of bits. Most are fixed by each entry, as an opcode is.
   Two, "bytes" and "lane", list values instead, and the mnemonic picks one. */

#include "config.h"

#include "isagen/reader.h"
#include "libisa/bits.h"
#include "libisa/mnemonic.h"

#include <string.h>
#include <strings.h>

enum { LARGEST_SIZE = 1 << 20 };

bool read_range(struct reader *reader, const struct token *token, struct pim_bit_range *range)
{
    struct statement *statement = &reader->statement;
    token_list ends = token_split(statement, token, ':');
    const int64_t top = 8 * (int64_t)reader->isa->word_bytes - 1;
    int64_t high = 0, low = 0;
    if (ends.count > 2)
        return token_error(statement, token, "expected HIGH:LOW, not '%s'", token->text);
    if (!token_number(statement, &ends.items[0], 0, top, &high) ||
        !token_number(statement, &ends.items[ends.count - 1], 0, top, &low))
        return false;
    if (low > high)
        return token_error(statement, token, "the high bit comes first: write %s:%s",
                           ends.items[1].text, ends.items[0].text);
    *range = (struct pim_bit_range){(uint16_t)low, (uint16_t)(high - low + 1)};
    return true;
}

bool read_bits(struct reader *reader, const struct token *token, struct pim_field *field)
{
    struct statement *statement = &reader->statement;
    token_list parts = token_split(statement, token, ',');
    if (parts.count > PIM_MAX_RANGES)
        return token_error(statement, token, "a field has at most %d pieces", PIM_MAX_RANGES);
    VECTOR_EACH(part, &parts) {
        struct pim_bit_range range;
        if (!read_range(reader, part, &range))
            return false;
        for (size_t i = 0; i < field->range_count; i++)
            if (range.low < field->ranges[i].low + field->ranges[i].width &&
                field->ranges[i].low < range.low + range.width)
                return token_error(statement, part, "the pieces %s and %s share bits",
                                   parts.items[i].text, part->text);
        field->ranges[field->range_count++] = range;
    }
    return true;
}

bool fix_field(struct reader *reader, const struct token *token, const struct pim_field *field,
               uint8_t *mask, uint8_t *match)
{
    int64_t value = 0;
    if (!token_number(&reader->statement, token, 0, (int64_t)bits_ones(field_width(field)), &value))
        return false;
    field_put(mask, field, UINT64_MAX);
    field_put(match, field, (uint64_t)value);
    return true;
}

/* A size is a number of bytes, and a lane is NAME:BITS. */
static bool read_selection(struct reader *reader, const struct token *token, bool is_lane,
                           struct pim_selection *selection)
{
    struct statement *statement = &reader->statement;
    token_list parts = token_split(statement, token, ':');
    int64_t number = 0;
    if (parts.count != 1U + is_lane)
        return token_error(statement, token, "expected %s, not '%s'",
                           is_lane ? "NAME:BITS" : "a number of bytes", token->text);
    const struct token *size = &parts.items[is_lane];
    if ((is_lane && !token_is_name(statement, &parts.items[0])) ||
        !token_number(statement, size, is_lane ? 8 : 1, is_lane ? 64 : LARGEST_SIZE, &number))
        return false;
    if (number & (number - 1))
        return token_error(statement, size, "%s is not a power of two", size->text);
    *selection = (struct pim_selection){parts.items[0].text, (uint32_t)number / (is_lane ? 8 : 1)};
    return true;
}

static bool read_selector(struct reader *reader, const struct pim_field *field, bool is_lane)
{
    struct statement *statement = &reader->statement;
    const struct token *values = need_attribute(statement, "values");
    if (!values)
        return false;
    token_list parts = token_split(statement, values, ',');
    if (parts.count - 1 > bits_ones(field_width(field)))
        return token_error(statement, values, "%zu values do not fit in %u bits", parts.count,
                           field_width(field));
    struct pim_selection *selections = ARENA_NEW(reader->arena, struct pim_selection, parts.count);
    for (size_t i = 0; i < parts.count; i++) {
        if (!read_selection(reader, &parts.items[i], is_lane, &selections[i]))
            return false;
        for (size_t j = 0; j < i; j++)
            if (selections[j].bytes == selections[i].bytes ||
                strcasecmp(selections[j].name, selections[i].name) == 0)
                return token_error(statement, &parts.items[i], "'%s' repeats '%s'",
                                   parts.items[i].text, parts.items[j].text);
    }
    *(is_lane ? &reader->isa->lanes : &reader->isa->sizes) =
        (struct pim_selector){*field, (uint8_t)parts.count, selections};
    return true;
}

bool read_field(struct reader *reader)
{
    struct statement *statement = &reader->statement;
    struct definition *definition = define(reader, DEFINES_FIELD);
    const struct token *bits = definition ? need_token(statement, TOKEN_WORD, "the bits") : NULL;
    if (!bits || !read_bits(reader, bits, &definition->field))
        return false;
    if (field_width(&definition->field) > 63)
        return token_error(statement, bits, "a field has at most 63 bits");
    const bool is_lane = strcmp(definition->name, LANE_FIELD) == 0;
    if ((is_lane || strcmp(definition->name, SIZE_FIELD) == 0) &&
        !read_selector(reader, &definition->field, is_lane))
        return false;
    return definition->valid = statement_finish(statement);
}
