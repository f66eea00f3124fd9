/* SPDX-License-Identifier: MIT */
/* A parameter is a whole number in decimal. A script may have computed it, so 16.0 is 16. */

#include "libisa/parameter.h"

#include "libisa/writer.h"

#include <inttypes.h>
#include <string.h>

static bool read_whole(struct span text, uint64_t *value)
{
    bool has_digit = false;
    for (*value = 0; text.start < text.end && is_digit(*text.start); has_digit = true) {
        if (*value > UINT32_MAX)
            return false;
        *value = *value * 10 + (uint64_t)(*text.start++ - '0');
    }
    if (span_starts(text, '.'))
        for (text.start++; span_starts(text, '0'); text.start++)
            has_digit = true;
    return has_digit && span_is_empty(text);
}

static bool allows(const struct parameter *parameter, uint64_t value)
{
    return value >= parameter->least && value <= parameter->most &&
           !(parameter->power_of_two && (value & (value - 1)));
}

static bool refuse(const struct parameter *parameter, struct span text, struct pim_error *error)
{
    return pim_fail(error, 0, "%s must be %s from %" PRIu32 " to %" PRIu32 ", not '%.*s'",
                    parameter->key, parameter->power_of_two ? "a power of two" : "a whole number",
                    parameter->least, parameter->most, SPAN_ARGUMENTS(text));
}

uint32_t pim_parameter_value(const struct parameter *parameter, const void *owner)
{
    uint32_t value = 0;
    memcpy(&value, (const char *)owner + parameter->offset, sizeof value);
    return value;
}

bool pim_parameter_read(const struct parameter *parameter, struct span text, void *owner,
                        struct pim_error *error)
{
    uint64_t value = 0;
    if (!read_whole(text, &value) || !allows(parameter, value))
        return refuse(parameter, text, error);
    const uint32_t member = (uint32_t)value;
    memcpy((char *)owner + parameter->offset, &member, sizeof member);
    return true;
}

bool pim_parameter_check(const struct parameter *parameter, const void *owner,
                         struct pim_error *error)
{
    const uint32_t value = pim_parameter_value(parameter, owner);
    if (allows(parameter, value))
        return true;
    char text[sizeof "4294967295"];
    struct writer writer = writer_into(text, sizeof text);
    write_digits(&writer, value, 10);
    return refuse(parameter, (struct span){text, text + write_end(&writer)}, error);
}
