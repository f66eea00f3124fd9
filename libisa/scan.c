/* SPDX-License-Identifier: MIT */
/* Tokens and literals. Whatever is not plainly a number, such as the label
   reference 1f or 0b, is left for the assembler's own expression evaluator. */

#include "libisa/scan.h"

#include "libisa/writer.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_character(const char *at, const char *end)
{
    if (at < end && *at == '\\')
        at++;
    return at < end ? at + 1 : at;
}

const char *pim_skip_quoted(const char *at, const char *end)
{
    const char quote = *at++;
    if (quote == '\'')
        at = skip_character(at, end);
    else
        while (at < end && *at != quote)
            at = skip_character(at, end);
    return at + (at < end && *at == quote);
}

#define WORD_1(c)                                                                                  \
    ((((c) | 0x20) >= 'a' && ((c) | 0x20) <= 'z') || ((c) >= '0' && (c) <= '9') || (c) == '_' ||   \
     (c) == '.' || (c) == '$' || (c) >= 0x80)
#define WORD_4(c) WORD_1(c), WORD_1((c) + 1), WORD_1((c) + 2), WORD_1((c) + 3)
#define WORD_16(c) WORD_4(c), WORD_4((c) + 4), WORD_4((c) + 8), WORD_4((c) + 12)
#define WORD_64(c) WORD_16(c), WORD_16((c) + 16), WORD_16((c) + 32), WORD_16((c) + 48)

const bool pim_word_chars[256] = {WORD_64(0), WORD_64(64), WORD_64(128), WORD_64(192)};

static unsigned digit_value(char c)
{
    if (is_digit(c))
        return (unsigned)(c - '0');
    c = to_lower(c);
    return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a' + 10) : 16;
}

enum literal pim_scan_integer(struct span text, uint64_t *value)
{
    unsigned base = 10;
    if (span_length(text) > 1 && *text.start == '0') {
        const char mark = to_lower(text.start[1]);
        base = mark == 'x' ? 16 : mark == 'b' ? 2 : 8;
        text.start += base == 8 ? 1 : 2;
    }
    if (span_is_empty(text))
        return LITERAL_NONE;
    bool overflow = false;
    for (*value = 0; text.start < text.end; text.start++) {
        const unsigned digit = digit_value(*text.start);
        if (digit >= base)
            return LITERAL_NONE;
        overflow |= __builtin_mul_overflow(*value, base, value);
        overflow |= __builtin_add_overflow(*value, digit, value);
    }
    return overflow ? LITERAL_OUT_OF_RANGE : LITERAL_OK;
}

/* No double needs more digits than this to be rounded rightly. */
enum { MAX_DIGITS = 800, MAX_EXPONENT = 100000 };

/* digits * 10^exponent */
struct decimal {
    struct writer digits;
    int64_t exponent;
    bool has_digit, has_point;
};

static void take_significand(struct span *text, struct decimal *decimal)
{
    bool inexact = false;
    for (; text->start < text->end; text->start++) {
        const char c = *text->start;
        if (c == '.' && !decimal->has_point) {
            decimal->has_point = true;
            continue;
        }
        if (!is_digit(c))
            break;
        decimal->has_digit = true;
        decimal->exponent -= decimal->has_point;
        if (decimal->digits.length == MAX_DIGITS) {
            decimal->exponent++;
            inexact |= c != '0';
        } else if (decimal->digits.length || c != '0') {
            write_char(&decimal->digits, c);
        }
    }
    if (inexact) {
        write_char(&decimal->digits, '1');
        decimal->exponent--;
    }
}

static bool read_exponent(struct span text, struct decimal *decimal)
{
    if (to_lower(*text.start++) != 'e')
        return false;
    const bool negative = span_starts(text, '-');
    text.start += negative || span_starts(text, '+');
    if (span_is_empty(text))
        return false;
    int64_t exponent = 0;
    for (; text.start < text.end; text.start++) {
        if (!is_digit(*text.start))
            return false;
        if (exponent < MAX_EXPONENT)
            exponent = exponent * 10 + (*text.start - '0');
    }
    decimal->exponent += negative ? -exponent : exponent;
    return true;
}

/* TEXT has no decimal point, so the locale has no say in it. */
static enum literal convert(const char *text, uint32_t bytes, uint64_t *bits)
{
    const int saved_errno = errno;
    double wide = 0;
    if (bytes == sizeof(float)) {
        const float narrow = strtof(text, NULL);
        uint32_t narrow_bits = 0;
        memcpy(&narrow_bits, &narrow, sizeof narrow);
        *bits = narrow_bits;
        wide = narrow;
    } else {
        wide = strtod(text, NULL);
        memcpy(bits, &wide, sizeof wide);
    }
    errno = saved_errno;
    return *bits == 0 || isinf(wide) ? LITERAL_OUT_OF_RANGE : LITERAL_OK;
}

enum literal pim_scan_fraction(struct span text, uint32_t bytes, uint64_t *bits)
{
    char buffer[MAX_DIGITS + 32];
    struct decimal decimal = {.digits = {buffer, sizeof buffer}};
    const bool negative = span_take(&text, '-');
    if (!negative)
        span_take(&text, '+');
    text = span_trim(text);
    take_significand(&text, &decimal);
    if (!decimal.has_digit ||
        !(span_is_empty(text) ? decimal.has_point : read_exponent(text, &decimal)))
        return LITERAL_NONE;

    enum literal result = LITERAL_OK;
    *bits = 0;
    if (decimal.digits.length) {
        write_char(&decimal.digits, 'e');
        write_signed(&decimal.digits, decimal.exponent);
        write_end(&decimal.digits);
        result = convert(buffer, bytes, bits);
    }
    *bits |= (uint64_t)negative << (bytes == sizeof(float) ? 31 : 63);
    return result;
}
