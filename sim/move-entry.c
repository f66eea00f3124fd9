/* libpimsim overwrites the start of the --region function, and runs what was there from a copy.
   This works out the copy. A jump is the better patch, since a program may block or ignore the
   signal of a breakpoint. But it is five bytes long, so nothing may branch to the other four. */

#include "config.h"

#include "sim/move-entry.h"

#include <Zydis/Zydis.h>
#include <string.h>

struct section_code {
    struct object *program;
    asection *section;
    const uint8_t *bytes;
    uint64_t start, end;
    ZydisDecoder decoder;
};

static bool decode(const struct section_code *code, uint64_t at, ZydisDecodedInstruction *insn)
{
    return at < code->end &&
           ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(
               &code->decoder, NULL, code->bytes + (at - code->start), code->end - at, insn));
}

static uint64_t target_of(const ZydisDecodedInstruction *branch, uint64_t at)
{
    return at + branch->length + (uint64_t)branch->raw.imm[0].value.s;
}

static void append(struct channel_region *region, const void *bytes, size_t count)
{
    memcpy(region->code + region->code_bytes, bytes, count);
    region->code_bytes += (uint8_t)count;
}

/* Sets the distance at FIELD, of the instruction that the copy now ends with. */
static void aim(struct channel_region *region, size_t field, uint64_t target)
{
    const uint32_t distance = (uint32_t)(target - region->address - region->code_bytes);
    memcpy(region->code + field, &distance, sizeof distance);
    region->distances |= UINT32_C(1) << field;
}

static bool move_branch(const ZydisDecodedInstruction *insn, uint64_t at,
                        struct channel_region *region)
{
    /* The callee returns to the original, which unwinders know. The push reads NEXT, which
       lies after the jump and after one that goes through it. */
    static const uint8_t push_and_jump[] = {0xff, 0x35, 5 + 6, 0, 0, 0, 0xe9, 0, 0, 0, 0};
    const uint8_t long_branch[] = {0x0f, 0x80 | (insn->opcode & 0x0f), 0, 0, 0, 0};
    if (insn->mnemonic == ZYDIS_MNEMONIC_JMP) {
        region->next = target_of(insn, at);
        return true;
    }
    if (insn->mnemonic == ZYDIS_MNEMONIC_CALL)
        append(region, push_and_jump, sizeof push_and_jump);
    else if (insn->opcode >> 4 == (insn->opcode_map == ZYDIS_OPCODE_MAP_0F ? 8 : 7))
        append(region, long_branch, sizeof long_branch);
    else
        return false;
    aim(region, region->code_bytes - sizeof(uint32_t), target_of(insn, at));
    return true;
}

/* Moves the instructions that begin in the first BYTES. Returns their end, or 0. */
static uint64_t move(const struct section_code *code, size_t bytes, struct channel_region *region)
{
    region->code_bytes = 0;
    region->distances = 0;
    uint64_t at = region->address;
    for (ZydisDecodedInstruction insn; at < region->address + bytes; at += insn.length) {
        if (!decode(code, at, &insn))
            return 0;
        region->next = at + insn.length;
        const ZydisInstructionCategory kind = insn.meta.category;
        const bool leaves = kind == ZYDIS_CATEGORY_RET || kind == ZYDIS_CATEGORY_UNCOND_BR;
        const bool is_direct = insn.raw.imm[0].is_relative;
        if ((leaves && region->next < region->address + bytes) ||
            (kind == ZYDIS_CATEGORY_CALL && !is_direct && at > region->address) ||
            (is_direct && !move_branch(&insn, at, region)))
            return 0;
        if (is_direct)
            continue;
        const size_t field = region->code_bytes + insn.raw.disp.offset;
        append(region, code->bytes + (at - code->start), insn.length);
        if (insn.attributes & ZYDIS_ATTRIB_IS_RELATIVE)
            aim(region, field, region->next + (uint64_t)insn.raw.disp.value);
    }
    return at;
}

/* May control come to a place after START and before END, other than from START? */
static bool has_side_entry(const struct section_code *code, uint64_t start, uint64_t end)
{
    const struct symbol_run last = symbols_near(code->program, code->section, end - 1);
    if (last.first != last.end && (*last.first)->address > start)
        return true;
    ZydisDecodedInstruction insn;
    for (uint64_t at = code->start; at < code->end; at += insn.length) {
        if (!decode(code, at, &insn)) {
            insn.length = 1;
        } else if (insn.raw.imm[0].is_relative) {
            if (target_of(&insn, at) > start && target_of(&insn, at) < end)
                return true;
        } else if (insn.mnemonic == ZYDIS_MNEMONIC_JMP &&
                   !(insn.attributes & ZYDIS_ATTRIB_IS_RELATIVE)) {
            const struct symbol *function = symbols_function_at(code->program, code->section, at);
            if (function && function->address == start)
                return true; /* perhaps through a table */
        }
    }
    return false;
}

/* REGION has one instruction, and so at most one distance, which is never its first byte. */
static struct channel_region_0_1 for_0_1(const struct channel_region *region)
{
    struct channel_region_0_1 old = {
        region->address,
        region->device,
        region->inode,
        region->next,
        .code_bytes = region->code_bytes,
        .distance_at = region->distances ? (uint8_t)__builtin_ctz(region->distances) : 0};
    memcpy(old.code, region->code, sizeof old.code);
    return old;
}

bool move_entry(struct object *program, const struct symbol *function, struct region_plan *plan)
{
    struct channel_region *region = &plan->newest;
    asection *section = bfd_asymbol_section(function->bfd);
    struct section_code code = {program, section, object_section_bytes(program, section),
                                bfd_section_vma(section),
                                bfd_section_vma(section) + bfd_section_size(section)};
    ZydisDecoderInit(&code.decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    const uint64_t start = region->address = function->address;
    if (!code.bytes || start < code.start)
        return false;

    const uint64_t first_end = move(&code, 1, region);
    plan->for_0_1 = for_0_1(region);
    const uint64_t end = move(&code, REGION_JUMP_BYTES, region);
    region->takes_jump = end && (end == first_end || !has_side_entry(&code, start, end));
    return region->takes_jump || move(&code, 1, region);
}
