/* Conversions, whose mnemonics name both types: "cvt", "t" if it truncates, then
   FROM "2" TO. */

#include "opt/lift/simd.h"

#include <string.h>

struct type {
    const char *name;
    enum pim_number_class number_class;
    unsigned bits; /* 0 for that of a general register or memory operand */
    bool is_scalar;
};

static struct type type_named(const char *name, size_t length, const ZydisDecodedOperand *operand)
{
    static const struct type types[] = {{"ss", PIM_FLOAT, 32, true}, {"sd", PIM_FLOAT, 64, true},
                                        {"ps", PIM_FLOAT, 32},       {"pd", PIM_FLOAT, 64},
                                        {"si", PIM_SIGNED, 0, true}, {"usi", PIM_UNSIGNED, 0, true},
                                        {"dq", PIM_SIGNED, 32},      {"udq", PIM_UNSIGNED, 32},
                                        {"qq", PIM_SIGNED, 64},      {"uqq", PIM_UNSIGNED, 64}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strlen(types[i].name) == length && strncmp(types[i].name, name, length) == 0) {
            struct type type = types[i];
            type.bits = type.bits ? type.bits : operand->size;
            return type;
        }
    return (struct type){0};
}

static expr to_float(expr value, struct type from, struct type to)
{
    const bool widens = to.bits > from.bits, narrows = to.bits < from.bits;
    if (from.number_class == PIM_FLOAT)
        return expr_unary(widens ? OP_FEXT : OP_FTRUNC, value);
    if (from.number_class == PIM_SIGNED)
        return expr_unary(widens ? OP_ITOF_WIDE : narrows ? OP_ITOF_NARROW : OP_ITOF, value);
    return narrows ? NULL : expr_unary(OP_UTOF, expr_resize(value, to.bits));
}

static expr converted(expr value, struct type from, struct type to, bool truncates)
{
    if (to.number_class == PIM_FLOAT)
        return to_float(value, from, to);
    if (from.number_class != PIM_FLOAT)
        return from.number_class == PIM_SIGNED ? expr_sext(value) : expr_resize(value, to.bits);
    if (truncates && to.number_class == PIM_SIGNED && to.bits != from.bits)
        return expr_unary(to.bits > from.bits ? OP_FTOI_WIDE : OP_FTOI_NARROW, value);
    if (to.bits < from.bits || (!truncates && to.number_class == PIM_UNSIGNED))
        return NULL;
    value = to.bits > from.bits ? expr_unary(OP_FEXT, value) : value;
    return expr_unary(!truncates                      ? OP_FROUND
                      : to.number_class == PIM_SIGNED ? OP_FTOI
                                                      : OP_FTOU,
                      value);
}

bool execute_conversion(struct simd *simd)
{
    const char *name = skip_prefix(simd->name, "cvt");
    if (simd_is(simd, "pmovsxdq pmovzxdq pmovqd"))
        name = simd_is(simd, "pmovqd")     ? "uqq2udq"
               : simd_is(simd, "pmovsxdq") ? "dq2qq"
                                           : "udq2uqq";
    const char *two = name ? strchr(name, '2') : NULL;
    if (!two)
        return false;
    const bool truncates = name[0] == 't';
    const size_t last = simd->count - 1;
    const struct type from =
        type_named(name + truncates, (size_t)(two - name) - truncates, simd_operand(simd, last));
    const struct type to = type_named(two + 1, strlen(two + 1), simd_operand(simd, 0));
    if (!from.name || !to.name)
        return false;

    const unsigned widest = from.bits > to.bits ? from.bits : to.bits;
    struct elements result =
        simd_read(simd, last, from.bits, to.is_scalar ? 1 : simd->width / widest);
    result.bits = to.bits;
    for (unsigned i = 0; i < result.count; i++)
        if (!(result.at[i] = converted(result.at[i], from, to, truncates)))
            return false;
    if (to.is_scalar)
        simd_write_scalar(simd, result.at[0], last - 1);
    else
        simd_write(simd, &result);
    return true;
}
