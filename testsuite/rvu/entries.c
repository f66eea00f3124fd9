/* Expands entries.def twice: into a function for each value, then into the table. */

#include "cases.h"
#include "x86.h"

#include <string.h>

static uint64_t to_float(int64_t value, unsigned bits)
{
    return bits == 32 ? FROM_INT64("cvtsi2ss", value) : FROM_INT64("cvtsi2sd", value);
}

/* Halving keeps the lost bit sticky, so the result rounds as the whole number would. */
static uint64_t unsigned_to_float(uint64_t value, unsigned bits)
{
    if (value <= INT64_MAX)
        return to_float((int64_t)value, bits);
    uint64_t half = to_float((int64_t)(value >> 1 | (value & 1)), bits);
    return SCALAR("add", half, half);
}

/* As AVX-512's vcvttsd2usi, which not every processor has. */
static uint64_t float_to_unsigned(uint64_t value, unsigned bits)
{
    uint64_t wide = bits == 32 ? SSE("cvtss2sd", value, value) : value;
    double number;
    memcpy(&number, &wide, sizeof number);
    bool fits = number > -1 && number < (bits == 32 ? 0x1p32 : 0x1p64);
    return fits ? (uint64_t)number : UINT64_MAX;
}

#define LANEWISE(name, operands, lanes, sources, result, value)                                    \
    static uint64_t value_of_##name(uint64_t a, uint64_t b, uint64_t c, unsigned bits)             \
    {                                                                                              \
        int64_t sa = extend_sign(a, bits), sb = extend_sign(b, bits);                              \
        (void)sa, (void)sb, (void)c;                                                               \
        return (uint64_t)(value);                                                                  \
    }
#define FOLD(...)
#define OTHER(...)
#include "entries.def"
#undef LANEWISE
#undef FOLD
#undef OTHER

#define LANEWISE(name, operands, lanes, sources, result, value)                                    \
    {#name, operands, lanes, LANES, sources, result, value_of_##name},
#define FOLD(name, step, sources, result)                                                          \
    {#name, "d a n", BOTH, FOLDS, sources, result, value_of_##step},
#define OTHER(name, operands, lanes, action) {#name, operands, lanes, action},

const struct entry entries[] = {
#include "entries.def"
};

const size_t entry_count = sizeof entries / sizeof *entries;
