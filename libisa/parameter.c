/* SPDX-License-Identifier: MIT */
/* Parameters pass through a whole number of millionths. So no locale or
   rounding is involved, and a value reads back exactly as it was printed. */

#include "libisa/parameter.h"

#include <string.h>

enum { MILLION = 1000000 };

static uint64_t to_millionths(double value)
{
    if (!(value >= 0 && value <= UINT32_MAX))
        return UINT64_MAX;
    const uint64_t whole = (uint64_t)value;
    return whole * MILLION + ((uint64_t)((value - (double)whole) * 2 * MILLION) + 1) / 2;
}

static void write_millionths(struct writer *writer, uint64_t value)
{
    write_digits(writer, value / MILLION, 10);
    if (value % MILLION)
        write_char(writer, '.');
    for (uint64_t place = MILLION; value % place; place /= 10)
        write_digits(writer, value % place / (place / 10), 10);
}

static bool read_millionths(struct span text, uint64_t *value)
{
    bool has_digit = false;
    for (*value = 0; text.start < text.end && is_digit(*text.start); has_digit = true) {
        if (*value / MILLION > UINT32_MAX)
            return false;
        *value = *value * 10 + (uint64_t)(*text.start++ - '0') * MILLION;
    }
    if (span_starts(text, '.'))
        text.start++;
    for (uint64_t place = MILLION / 10; text.start < text.end; place /= 10, has_digit = true) {
        if (!is_digit(*text.start) || (!place && *text.start != '0'))
            return false;
        *value += place * (uint64_t)(*text.start++ - '0');
    }
    return has_digit;
}

static bool refuse(const struct parameter *parameter, struct span text, struct pim_error *error)
{
    char range[64];
    struct writer writer = {range, sizeof range};
    write_millionths(&writer, to_millionths(parameter->least));
    write_string(&writer, " to ");
    write_millionths(&writer, to_millionths(parameter->most));
    write_end(&writer);
    return pim_fail(error, 0, "%s must be %s from %s, not '%.*s'", parameter->key,
                    parameter->fractional     ? "a number of at most 6 decimal places"
                    : parameter->power_of_two ? "a power of two"
                                              : "a whole number",
                    range, SPAN_ARGUMENTS(text));
}

bool pim_parameter_read(const struct parameter *parameter, struct span text, void *owner,
                        struct pim_error *error)
{
    uint64_t value = 0;
    if (!read_millionths(text, &value) || value < to_millionths(parameter->least) ||
        value > to_millionths(parameter->most))
        return refuse(parameter, text, error);
    char *member = (char *)owner + parameter->offset;
    const uint32_t whole = (uint32_t)(value / MILLION);
    if (parameter->fractional) {
        const double real = (double)value / MILLION;
        memcpy(member, &real, sizeof real);
    } else if (value % MILLION || (parameter->power_of_two && (whole & (whole - 1)))) {
        return refuse(parameter, text, error);
    } else {
        memcpy(member, &whole, sizeof whole);
    }
    return true;
}

void pim_parameter_write(const struct parameter *parameter, const void *owner,
                         struct writer *writer)
{
    const char *member = (const char *)owner + parameter->offset;
    if (parameter->fractional) {
        double real = 0;
        memcpy(&real, member, sizeof real);
        write_millionths(writer, to_millionths(real));
    } else {
        uint32_t whole = 0;
        memcpy(&whole, member, sizeof whole);
        write_digits(writer, whole, 10);
    }
}
