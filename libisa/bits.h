/* SPDX-License-Identifier: MIT */
/* Bits of a little-endian word, which may be far wider than an integer. */

#ifndef LIBISA_BITS_H
#define LIBISA_BITS_H

#include <pim/table.h>

static inline uint64_t bits_ones(unsigned width)
{
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

static inline int64_t bits_sign_extend(uint64_t value, unsigned width)
{
    const uint64_t sign = bits_ones(width) ^ (bits_ones(width) >> 1);
    return (int64_t)(((value & bits_ones(width)) ^ sign) - sign);
}

static inline uint64_t bits_get(const uint8_t *word, unsigned low, unsigned width)
{
    const uint8_t *byte = word + low / 8;
    uint64_t value = *byte >> low % 8;
    for (unsigned got = 8 - low % 8; got < width; got += 8)
        value |= (uint64_t) * ++byte << got;
    return value & bits_ones(width);
}

static inline void bits_put(uint8_t *word, unsigned low, unsigned width, uint64_t value)
{
    uint8_t *byte = word + low / 8;
    uint64_t mask = bits_ones(width);
    value &= mask;
    for (unsigned shift = low % 8; mask; shift = 0, byte++) {
        *byte = (uint8_t)((*byte & ~(mask << shift)) | value << shift);
        mask >>= 8 - shift;
        value >>= 8 - shift;
    }
}

static inline unsigned field_width(const struct pim_field *field)
{
    unsigned width = 0;
    for (size_t i = 0; i < field->range_count; i++)
        width += field->ranges[i].width;
    return width;
}

/* These two are for fields of at most 64 bits. */
static inline uint64_t field_get(const uint8_t *word, const struct pim_field *field)
{
    uint64_t value = 0;
    for (size_t i = 0; i < field->range_count; i++) {
        const struct pim_bit_range range = field->ranges[i];
        value = value << range.width % 64 | bits_get(word, range.low, range.width);
    }
    return value;
}

static inline void field_put(uint8_t *word, const struct pim_field *field, uint64_t value)
{
    for (size_t i = field->range_count; i-- > 0;) {
        const struct pim_bit_range range = field->ranges[i];
        bits_put(word, range.low, range.width, value);
        value >>= range.width % 64;
    }
}

#endif
