/* SPDX-License-Identifier: MIT */
/* An operation is one element of an atom that has a unit. Its flops are the arithmetic that its
   entry's expression spells out, so a description need not state them a second time. */

#include "config.h"

#include "sim/runtime/word.h"

#include "sim/runtime/entries.h"
#include "sim/runtime/image.h"
#include "sim/runtime/layout.h"

#include <string.h>

struct channel_site *pimsim_register_word(const uint8_t *code)
{
    struct image image;
    pimsim_find_image(code, &image);
    struct channel_site *site = pimsim_register_site(&image, code);
    site->is_launched = true;
    return site;
}

static uint32_t occurrences(const char *text, const char *part)
{
    uint32_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* A sign is no flop. It follows another operator, where an operation follows its operand. */
static uint32_t arithmetic_in(const char *expression)
{
    uint32_t count = 2 * occurrences(expression, "fma(") + occurrences(expression, "sqrt(");
    char previous = '=';
    for (const char *at = expression; *at; at++) {
        count += strchr("+-*/", *at) && !strchr("+-*/=<>(,?:", previous);
        if (*at != ' ')
            previous = *at;
    }
    return count;
}

static uint32_t flops_of(const struct pim_opcode *opcode)
{
    if (opcode->lane_type_count == 0 || opcode->lane_types[0].result != PIM_FLOAT)
        return 0;
    return opcode->expression ? arithmetic_in(opcode->expression)
                              : opcode->memory == PIM_MEMORY_UPDATE;
}

static void count_work(struct word_digest *digest, const struct pim_opcode *opcode, size_t slot)
{
    struct word_work *work = opcode->format->repeats ? &digest->each_repeat : &digest->once;
    work->operations += strcmp(opcode->unit, "none") != 0;
    digest->flops[slot] = flops_of(opcode);
    work->flops += digest->flops[slot];
    digest->fences |= opcode->memory == PIM_MEMORY_FENCE;
}

/* The registers of all types, numbered one after another. */
static uint32_t register_number(const struct pim_insn *atom, size_t operand)
{
    const struct pim_operand_type *type = atom->opcode->format->operands[operand]->type;
    uint32_t number = atom->values[operand].number;
    for (size_t i = 0; i < atom->isa->type_count && atom->isa->types[i] != type; i++)
        if (atom->isa->types[i]->kind == PIM_REGISTER)
            number += atom->isa->types[i]->count;
    return number;
}

/* An element that a register picks might be any. */
static struct lane_elements elements_of(const struct pim_insn *atom, size_t operand)
{
    const struct pim_format *format = atom->opcode->format;
    const struct pim_operand *picker =
        operand + 1 < format->operand_count ? format->operands[operand + 1] : NULL;
    struct lane_elements elements = {register_number(atom, operand), 0, LANE_ELEMENTS};
    if (picker && picker->role == PIM_ROLE_ELEMENT && picker->type->kind == PIM_INTEGER) {
        elements.first = (uint8_t)atom->values[operand + 1].integer;
        elements.count = 1;
    } else {
        elements.is_swept = format->repeats;
    }
    return elements;
}

static void add_use(struct word_digest *digest, struct lane_elements use)
{
    for (const struct lane_elements *known = digest->uses; known < digest->uses + digest->use_count;
         known++)
        if (known->reg == use.reg && known->first == use.first && known->count == use.count &&
            known->is_swept == use.is_swept)
            return;
    digest->uses[digest->use_count++] = use;
}

/* A result is a use too, or a late load would overwrite it. */
static void find_uses(struct word_digest *digest, const struct pim_insn *atom, size_t slot)
{
    const struct pim_format *format = atom->opcode->format;
    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        if (operand->type->kind != PIM_REGISTER || (operand->optional && !atom->values[i].present))
            continue;
        if (atom->opcode->interlocked && operand->writes && operand->role == PIM_ROLE_PLAIN)
            digest->loaded[slot] = register_number(atom, i);
        else
            add_use(digest, elements_of(atom, i));
    }
}

struct word_digest *pimsim_digest_word(const struct word *word)
{
    size_t operands = 0;
    for (size_t i = 0; i < word->atom_count; i++)
        operands += word->atoms[i].opcode->format->operand_count;
    struct word_digest *digest = pimsim_allocate(sizeof *digest + operands * sizeof *digest->uses);
    digest->site = pimsim_register_word(word->code);
    for (size_t i = 0; i < word->atom_count; i++) {
        digest->loaded[i] = LANE_NO_REGISTER;
        count_work(digest, word->atoms[i].opcode, i);
        find_uses(digest, &word->atoms[i], i);
    }
    return digest;
}

/* Makes REQUEST of the element FIRST and those after it that lie in its block. An element that
   straddles two blocks counts as lying in the first. */
static void fill_request(const struct lanes *lanes, const struct word_access *access,
                         uint32_t first, struct lane_request *request)
{
    const uint64_t block_bytes = lanes->block_bytes;
    const uintptr_t address = element_address(access, first);
    const uint64_t model = model_host_address(address);
    const uint32_t most = (uint32_t)smaller(access->count - first, lanes->queue);
    uint64_t low = model & (block_bytes - 1), high = low;
    const uintptr_t block = address - low;
    uint32_t count = 1, moved = 1;
    if (!access->addresses && access->stride == access->bytes &&
        (access->active & (access->active + 1)) == 0) {
        const uint32_t left = (uint32_t)(64 - __builtin_clzll(access->active)) - first;
        const uint64_t fit = ((block_bytes - low - 1) >> __builtin_ctz(access->bytes)) + 1;
        count = moved = (uint32_t)smaller(smaller(most, left), fit);
        high += (uint64_t)(count - 1) * access->bytes;
    } else {
        for (uint32_t i = 1; i < most; i++) {
            if (!(access->active >> (first + i) & 1))
                continue;
            const uint64_t offset = element_address(access, first + i) - block;
            if (offset >= block_bytes)
                break;
            low = earlier(low, offset);
            high = later(high, offset);
            count = i + 1;
            moved++;
        }
    }
    request->host_address = block + low;
    request->address = (model & -block_bytes) + low;
    request->placed = placed_address(&lanes->quadrants, request->address);
    request->bytes = (uint32_t)(smaller(high + access->bytes, block_bytes) - low);
    request->payload = moved * access->bytes;
    request->elements.first = (uint8_t)first;
    request->elements.count = (uint8_t)count;
}

void pimsim_coalesce(const struct lanes *lanes, struct timed_lane *lane,
                     const struct word_digest *digest, const struct word_access *access)
{
    const uint8_t kind = !access->writes ? LANE_LOAD : access->reads ? LANE_STORE_ADD : LANE_STORE;
    for (uint32_t first = 0; first < access->count && access->active >> first;) {
        first += (uint32_t)__builtin_ctzll(access->active >> first);
        if (first >= access->count)
            return;
        struct lane_request *request = &lane->requests[lane->request_count++];
        request->kind = kind;
        request->elements.reg = digest->loaded[access->atom];
        fill_request(lanes, access, first, request);
        first += request->elements.count;
    }
}
