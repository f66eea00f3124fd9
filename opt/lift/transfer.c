/* Vector moves, broadcasts, masked moves, gathers and scatters. */

#include "opt/lift/simd.h"

#include <string.h>

static bool is_memory(const struct simd *simd, size_t operand)
{
    return simd_operand(simd, operand)->type == ZYDIS_OPERAND_TYPE_MEMORY;
}

/* 64 for a mnemonic that ends in "pd", "sd", "q" or "64". */
static unsigned element_bits(const struct simd *simd)
{
    return has_suffix(simd->name, "pd") || has_suffix(simd->name, "sd") ||
                   has_suffix(simd->name, "q") || has_suffix(simd->name, "64")
               ? 64
               : 32;
}

static void copy(const struct simd *simd, unsigned bits, unsigned count)
{
    const struct elements elements = simd_read(simd, simd->count - 1, bits, count);
    simd_write(simd, &elements);
}

/* Without a mask the elements' width does not matter, and 64 bits keeps any value whole. */
static bool move_whole(const struct simd *simd)
{
    const unsigned bits = simd->mask ? element_bits(simd) : 64;
    copy(simd, bits, simd->width / bits);
    return !simd->mask || !simd_is(simd, "movdqu8 movdqu16");
}

static void move_scalar(const struct simd *simd)
{
    expr value = simd_read(simd, simd->count - 1, element_bits(simd), 1).at[0];
    simd_write_scalar(simd, value,
                      is_memory(simd, simd->count - 1) ? simd->count - 1 : simd->count - 2);
}

static void move_half(const struct simd *simd, unsigned from, unsigned to)
{
    const size_t last = simd->count - 1;
    if (is_memory(simd, 0)) {
        simd_write(simd, &(struct elements){64, 1, {simd_read(simd, 1, 64, 2).at[to]}});
        return;
    }
    struct elements result = simd_read(simd, last - 1, 64, 2);
    result.at[to] = simd_read(simd, last, 64, from + 1).at[from];
    simd_write(simd, &result);
}

static bool broadcast(const struct simd *simd)
{
    const ZydisDecodedOperand *source = simd_operand(simd, 1);
    const bool is_single = simd_is(simd, "broadcastss broadcastsd pbroadcastd pbroadcastq");
    if (!is_single && (simd->mask || !skip_prefix(simd->name, "broadcast")))
        return false;
    const unsigned bits = is_single ? element_bits(simd) : 64;
    const unsigned period = is_single ? 1 : has_suffix(simd->name, "32x2") ? 1 : source->size / 64;

    /* The one element is read if any lane wants it. */
    struct simd reading = *simd;
    expr wanted = expr_truth(simd->step->lift->pool, false);
    struct elements result = {bits, simd->width / bits};
    for (unsigned i = 0; i < result.count; i++)
        wanted = expr_or(wanted, simd_enabled(simd, i));
    reading.mask = simd->mask ? mask_from(&wanted, 1) : NULL;
    const struct elements pattern = simd_read(&reading, 1, bits, period);
    for (unsigned i = 0; i < result.count; i++)
        result.at[i] = pattern.at[i % period];
    simd_write(simd, &result);
    return true;
}

static expr signs_of(const struct simd *simd, size_t operand, unsigned bits, unsigned count)
{
    struct elements signs = simd_read(simd, operand, bits, count);
    for (unsigned i = 0; i < count; i++)
        signs.at[i] = expr_compare(OP_LT, signs.at[i], expr_like(signs.at[i], 0));
    return mask_from(signs.at, count);
}

static void gather_signs(const struct simd *simd, unsigned bits)
{
    *mask_slot_of(simd, simd_operand(simd, 0)->reg.value) =
        signs_of(simd, 1, bits, simd->width / bits);
}

static void move_under_signs(const struct simd *simd)
{
    const unsigned bits = element_bits(simd), count = simd->width / bits;
    struct simd masked = *simd;
    masked.mask = signs_of(simd, 1, bits, count);
    struct elements elements = simd_read(&masked, 2, bits, count);
    for (unsigned i = 0; is_memory(simd, 2) && i < count; i++)
        elements.at[i] =
            expr_select(simd_enabled(&masked, i), elements.at[i], expr_like(elements.at[i], 0));
    simd_write(is_memory(simd, 2) ? simd : &masked, &elements);
}

static void clear_used_mask(const struct simd *simd)
{
    struct step *step = simd->step;
    expr zero = step_constant(step, 64, 0);
    if (simd->mask) {
        *mask_slot_of(simd, step->decoded.avx.mask.reg) = zero;
        return;
    }
    for (unsigned i = 0; i < step->lift->vector_slots; i++)
        vector_slots_of(simd, simd_operand(simd, 2)->reg.value)[i] = zero;
}

/* KIND is what follows "gather" or "scatter": the index's type and then the data's. */
static bool move_indexed(const struct simd *simd, const char *kind)
{
    struct step *step = simd->step;
    const bool scatters = is_memory(simd, 0);
    if (kind[0] != 'd' && kind[0] != 'q')
        return false;
    const ZydisDecodedOperandMem *memory = &simd_operand(simd, !scatters)->mem;
    const unsigned index_bits = kind[0] == 'q' ? 64 : 32;
    const unsigned bits = strcmp(kind + 1, "pd") == 0 || kind[1] == 'q' ? 64 : 32;
    const unsigned count = simd->width / (bits > index_bits ? bits : index_bits);
    struct simd masked = *simd;
    masked.mask = simd->mask ? simd->mask : signs_of(simd, 2, bits, count);

    const expr *indices = vector_slots_of(simd, memory->index);
    expr base = step_address(step, simd->operands[!scatters]);
    struct elements data = simd_read(simd, scatters, bits, count);
    for (unsigned i = 0; i < count; i++) {
        expr index = index_bits == 64 ? indices[i] : expr_sext(expr_half(indices[i / 2], i % 2));
        expr address = expr_add(base, expr_scale(index, memory->scale));
        expr condition = expr_and(step->path, simd_enabled(&masked, i));
        if (scatters)
            memory_store(step->lift, step->state, address, data.at[i], condition);
        else
            data.at[i] = memory_load(step->lift, step->state, address, bits, condition);
    }
    if (!scatters)
        simd_write(&masked, &data);
    clear_used_mask(simd);
    return true;
}

bool execute_transfer(struct simd *simd)
{
    const char *name = simd->name + (simd->name[0] == 'p'), *kind;
    if (simd_is(simd, "movaps movapd movups movupd movdqa movdqu movdqa32 movdqa64 movdqu8 "
                      "movdqu16 movdqu32 movdqu64 lddqu movntps movntpd movntdq movntdqa"))
        return move_whole(simd);
    if (simd->count > 1 &&
        ((kind = skip_prefix(name, "gather")) || (kind = skip_prefix(name, "scatter"))))
        return move_indexed(simd, kind);
    if (skip_prefix(name, "broadcast"))
        return broadcast(simd);

    if (simd_is(simd, "movss movsd"))
        move_scalar(simd);
    else if (simd_is(simd, "movd movq"))
        copy(simd, element_bits(simd), 1);
    else if (simd_is(simd, "movlps movlpd movhlps"))
        move_half(simd, simd_is(simd, "movhlps"), 0);
    else if (simd_is(simd, "movhps movhpd movlhps"))
        move_half(simd, 0, 1);
    else if (simd_is(simd, "pmovd2m pmovq2m"))
        gather_signs(simd, simd_is(simd, "pmovq2m") ? 64 : 32);
    else if (simd_is(simd, "maskmovps maskmovpd pmaskmovd pmaskmovq"))
        move_under_signs(simd);
    else
        return false;
    return true;
}
