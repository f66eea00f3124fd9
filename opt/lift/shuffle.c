/* Shuffles. Each is reduced to a map: for every 32-bit element of the result, the
   element of the two sources that it copies. */

#include "opt/lift/simd.h"

#include <string.h>

/* In a map, the second source's elements follow the first's. */
enum { SECOND = MAX_ELEMENTS, ZERO = -1, UNKNOWN = -2 };

/* Of the 128-bit groups that most shuffles work within. */
static int within_group(const struct simd *simd, int element)
{
    const int group = element & ~3, place = element & 3, low = element & 1;
    const int bits = (int)simd->immediate, field = bits >> 2 * place & 3;
    const int pair = 2 * (bits >> element / 2 & 1) + low;
    if (simd_is(simd, "shufps"))
        return (place < 2 ? 0 : SECOND) + group + field;
    if (simd_is(simd, "shufpd"))
        return (place < 2 ? 0 : SECOND) + group + pair;
    if (simd->has_immediate && simd_is(simd, "pshufd permilps"))
        return SECOND + group + field;
    if (simd->has_immediate && simd_is(simd, "permilpd"))
        return SECOND + group + pair;
    if (simd_is(simd, "unpcklps punpckldq unpckhps punpckhdq"))
        return low * SECOND + group + place / 2 + (strchr(simd->name, 'h') ? 2 : 0);
    if (simd_is(simd, "unpcklpd punpcklqdq unpckhpd punpckhqdq"))
        return place / 2 * SECOND + group + low + (strchr(simd->name, 'h') ? 2 : 0);
    if (simd_is(simd, "movddup"))
        return SECOND + group + low;
    if (simd_is(simd, "movsldup movshdup"))
        return SECOND + (element & ~1) + (simd->name[4] == 'h');
    if (bits % 4 || !simd_is(simd, "psrldq pslldq palignr"))
        return UNKNOWN;

    const int from = simd_is(simd, "pslldq") ? place - bits / 4 : place + bits / 4;
    if (from >= 0 && from < 4)
        return SECOND + group + from;
    return simd_is(simd, "palignr") && from < 8 ? group + from - 4 : ZERO;
}

static int blended(const struct simd *simd, int element)
{
    const unsigned words = simd->immediate >> 2 * (element & 3) & 3;
    if (simd_is(simd, "blendps pblendd"))
        return element + (simd->immediate >> element & 1 ? SECOND : 0);
    if (simd_is(simd, "blendpd"))
        return element + (simd->immediate >> element / 2 & 1 ? SECOND : 0);
    if (simd_is(simd, "pblendw") && (words == 0 || words == 3))
        return element + (words ? SECOND : 0);
    return UNKNOWN;
}

/* How many elements an insertion or extraction moves. */
static int piece_size(const struct simd *simd)
{
    if (simd_is(simd, "pinsrd pextrd extractps"))
        return 1;
    if (simd_is(simd, "pinsrq pextrq"))
        return 2;
    return has_suffix(simd->name, "32x8") || has_suffix(simd->name, "64x4") ? 8 : 4;
}

static bool inserts(const struct simd *simd)
{
    return skip_prefix(simd->name, "insertf") || skip_prefix(simd->name, "inserti") ||
           simd_is(simd, "pinsrd pinsrq");
}

static bool extracts(const struct simd *simd)
{
    return skip_prefix(simd->name, "extract") || simd_is(simd, "pextrd pextrq");
}

static int across_groups(const struct simd *simd, int element)
{
    const int bits = (int)simd->immediate, count = (int)simd->width / 32, size = piece_size(simd);
    const int piece = bits * size % count, group = element / 4, place = element & 3;
    if (inserts(simd))
        return element >= piece && element < piece + size ? SECOND + element - piece : element;
    if (extracts(simd))
        return SECOND + piece + element;
    if (simd_is(simd, "insertps")) {
        const bool from_memory =
            simd_operand(simd, simd->count - 1)->type == ZYDIS_OPERAND_TYPE_MEMORY;
        if (bits >> element & 1)
            return ZERO;
        return element == (bits >> 4 & 3) ? SECOND + (from_memory ? 0 : bits >> 6) : element;
    }
    if (simd->has_immediate && simd_is(simd, "permq permpd"))
        return SECOND + (element & 8) + 2 * (bits >> (element & 6) & 3) + (element & 1);
    if (simd_is(simd, "perm2f128 perm2i128")) {
        const int choice = bits >> 4 * group;
        return choice & 8 ? ZERO : (choice & 2 ? SECOND : 0) + 4 * (choice & 1) + place;
    }
    if (simd_is(simd, "shuff32x4 shuff64x2 shufi32x4 shufi64x2")) {
        const int choice = count == 16 ? bits >> 2 * group & 3 : bits >> group & 1;
        return (element < count / 2 ? 0 : SECOND) + 4 * choice + place;
    }
    if (simd_is(simd, "alignd alignq")) {
        const int from = element + (simd_is(simd, "alignq") ? 2 * bits : bits) % count;
        return from < count ? SECOND + from : from - count;
    }
    return UNKNOWN;
}

static unsigned masked_bits(const struct simd *simd)
{
    return strstr(simd->name, "64") || has_suffix(simd->name, "pd") ||
                   has_suffix(simd->name, "qdq") ||
                   simd_is(simd, "permq alignq movddup permt2q permi2q")
               ? 64
               : 32;
}

/* A permutation by indices in a register, which must be constants. */
static int permuted(const struct simd *simd, int element, size_t sources[2])
{
    const bool by_result = skip_prefix(simd->name, "permi2"),
               two = by_result || skip_prefix(simd->name, "permt2");
    if (simd->has_immediate ||
        !simd_is(simd, "permd permps permq permpd permt2d permt2q permt2ps permt2pd permi2d "
                       "permi2q permi2ps permi2pd"))
        return UNKNOWN;
    const int size = (int)masked_bits(simd) / 32, count = (int)simd->width / 32;
    const expr *indices = vector_slots_of(simd, simd_operand(simd, !by_result)->reg.value);
    expr index = expr_half(indices[element / 2], size == 1 ? (unsigned)element % 2 : 0);
    if (index->op != OP_CONSTANT)
        return UNKNOWN;
    sources[0] = by_result;
    const int from = (int)(index->number & 0xff) * size + element % size;
    return from % count + (!two || from & count ? SECOND : 0);
}

/* A source as 64-bit slots. Memory is read whatever the mask. */
static struct elements slots_of(const struct simd *simd, size_t operand)
{
    struct simd unmasked = *simd;
    const ZydisDecodedOperand *source = simd_operand(simd, operand);
    const bool repeats = simd->step->decoded.avx.broadcast.mode != ZYDIS_BROADCAST_MODE_INVALID &&
                         !simd->step->decoded.avx.broadcast.is_static;
    const unsigned bits = is_vector_register(source) || repeats ? simd->width : source->size;
    unmasked.mask = NULL;
    if (source->size != 32 || is_vector_register(source))
        return simd_read(&unmasked, operand, 64, bits / 64);
    struct elements slots = {64, repeats ? bits / 64 : 1};
    expr single = simd_read(&unmasked, operand, 32, 1).at[0];
    for (unsigned i = 0; i < slots.count; i++)
        slots.at[i] = expr_pair(single, single);
    return slots;
}

static expr slot_at(const struct elements sources[2], int element)
{
    return sources[element / SECOND].at[element % SECOND / 2];
}

static expr element_at(const struct simd *simd, const struct elements sources[2], int element)
{
    return element == ZERO ? step_constant(simd->step, 32, 0)
                           : expr_half(slot_at(sources, element), (unsigned)element % 2);
}

bool execute_shuffle(struct simd *simd)
{
    const int count = extracts(simd) ? piece_size(simd) : (int)simd->width / 32;
    size_t operands[2] = {simd->count > 1 ? simd->count - 2 : 0, simd->count - 1};
    int map[MAX_ELEMENTS] = {0};
    bool uses_first = false;
    for (int i = 0; i < count; i++) {
        map[i] = within_group(simd, i);
        map[i] = map[i] != UNKNOWN ? map[i] : blended(simd, i);
        map[i] = map[i] != UNKNOWN ? map[i] : across_groups(simd, i);
        map[i] = map[i] != UNKNOWN ? map[i] : permuted(simd, i, operands);
        if (map[i] == UNKNOWN || (simd->mask && simd_is(simd, "palignr")))
            return false;
        uses_first |= map[i] != ZERO && map[i] < SECOND;
    }

    struct elements sources[2] = {{0}, slots_of(simd, operands[1])};
    if (uses_first)
        sources[0] = slots_of(simd, operands[0]);
    const bool by_halves = count == 1 || (simd->mask && masked_bits(simd) == 32);
    struct elements result = {by_halves ? 32 : 64, (unsigned)(by_halves ? count : count / 2)};
    for (size_t i = 0; i < result.count; i++) {
        const int low = map[by_halves ? i : 2 * i];
        if (by_halves)
            result.at[i] = element_at(simd, sources, low);
        else if (low != ZERO && low % 2 == 0 && map[2 * i + 1] == low + 1)
            result.at[i] = slot_at(sources, low); /* so that a 64-bit value stays whole */
        else
            result.at[i] = expr_pair(element_at(simd, sources, low),
                                     element_at(simd, sources, map[2 * i + 1]));
    }
    simd_write(simd, &result);
    return true;
}
