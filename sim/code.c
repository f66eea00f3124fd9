/* Sites and probes are known by their shape; Zydis decodes the rest. */

#include "config.h"

#include "sim/code.h"

#include "libisa/fat.h"
#include "libobj/symbols.h"

#include <Zydis/Zydis.h>
#include <inttypes.h>
#include <pim/bundle.h>
#include <sys/param.h>

enum { LONGEST_TEXT = 256 };

struct code_span code_around(struct object *object, uint64_t address)
{
    asection *section = object ? object_section_at(object, address) : NULL;
    if (!section || !object_section_bytes(object, section))
        return (struct code_span){0};
    struct code_span span = {object, section, section->vma, section->vma + section->size};
    const struct symbol *function = symbols_function_at(object, section, address);
    if (function && function->address >= span.start) {
        span.start = function->address;
        if (address - span.start < function->size)
            span.end = span.start + MIN(function->size, span.end - span.start);
    }
    return span;
}

struct code_span code_around_word(struct object *object, const struct device_code *code,
                                  uint64_t address)
{
    const struct code_symbol *function = code_function_at(code, address - code->host_address);
    const uint64_t start = function ? function->address : 0, left = code->size - start;
    const uint64_t bytes = function && function->bytes ? MIN(function->bytes, left) : left;
    return (struct code_span){object, code->section, code->host_address + start,
                              code->host_address + start + bytes, code};
}

struct site_description describe_word(struct arena *arena, const struct device_code *code,
                                      uint64_t address)
{
    const uint64_t offset = (address - code->host_address) / code->word_bytes * code->word_bytes;
    const struct device_line *line = code_line_at(code, offset);
    struct text text = {.arena = arena};
    code_print(code, offset, &text);
    return (struct site_description){.text = text_string(&text),
                                     .file = line && line->line ? line->file : NULL,
                                     .line = line ? line->line : 0};
}

static struct code_item word_at(const struct device_code *code, uint64_t address)
{
    struct code_item item = {CODE_PIM, address, address + code->word_bytes};
    const uint64_t offset = address - code->host_address;
    const struct pim_isa *isa = code_isa_at(code, offset);
    struct pim_bundle bundle;
    if (!isa || !pim_bundle_decode(isa, code->bytes + offset, code->size - offset, &bundle))
        return item;
    for (const struct pim_insn *atom = bundle.atoms; atom < bundle.atoms + pim_atom_count(isa);
         atom++)
        for (size_t i = 0; i < atom->opcode->format->operand_count; i++)
            if (atom->opcode->format->operands[i]->type->pc_relative) {
                item.target = address + (uint64_t)atom->values[i].integer;
                item.is_jump =
                    atom->opcode->flow == PIM_FLOW_JUMP || atom->opcode->flow == PIM_FLOW_BRANCH;
            }
    return item;
}

static const uint8_t *bytes_at(const struct code_span *span, uint64_t address)
{
    return object_section_bytes(span->object, span->section) + (address - span->section->vma);
}

static bool decode(const struct code_span *span, uint64_t address,
                   ZydisDecodedInstruction *instruction, ZydisDecodedOperand *operands)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes_at(span, address),
                                               span->end - address, instruction, operands));
}

/* A jump through a fixed pointer, as in the PLT, is a tail call. */
static enum code_flow flow_of(const ZydisDecodedInstruction *instruction,
                              const ZydisDecodedOperand *operand)
{
    const ZydisInstructionCategory category = instruction->meta.category;
    if (category == ZYDIS_CATEGORY_CALL || category == ZYDIS_CATEGORY_RET ||
        instruction->mnemonic == ZYDIS_MNEMONIC_UD2)
        return FLOW_LEAVES;
    if (instruction->mnemonic != ZYDIS_MNEMONIC_JMP)
        return FLOW_GOES_ON;
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return FLOW_JUMPS;
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.base == ZYDIS_REGISTER_RIP
               ? FLOW_LEAVES
               : FLOW_UNKNOWN;
}

struct code_item code_at(const struct code_span *span, uint64_t address)
{
    if (span->device)
        return word_at(span->device, address);
    const uint8_t *bytes = bytes_at(span, address);
    if (span->end - address >= FAT_SITE_BYTES && (fat_is_site(bytes) || fat_is_probe(bytes)))
        return (struct code_item){fat_is_site(bytes) ? CODE_PIM : CODE_PROBE, address,
                                  address + FAT_SITE_BYTES};

    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (!decode(span, address, &instruction, operands))
        return (struct code_item){CODE_HOST, address, address + 1, .flow = FLOW_UNKNOWN};
    struct code_item item = {instruction.mnemonic == ZYDIS_MNEMONIC_ENDBR64 ? CODE_LANDING
                                                                            : CODE_HOST,
                             address, address + instruction.length};
    item.flow = flow_of(&instruction, operands);
    if (instruction.raw.imm[0].is_relative) {
        item.target = item.end + (uint64_t)instruction.raw.imm[0].value.s;
        item.is_jump = instruction.meta.category != ZYDIS_CATEGORY_CALL;
    }
    return item;
}

static const char *target_text(struct arena *arena, const struct code_span *span, uint64_t target)
{
    if (target >= span->start && target < span->end) {
        const struct code_item there = code_at(span, target);
        return arena_printf(arena, "%" PRIx64, there.kind == CODE_PROBE ? there.end : target);
    }
    asection *section = object_section_at(span->object, target);
    const struct symbol *function =
        section ? symbols_function_at(span->object, section, target) : NULL;
    return function && function->address == target ? bfd_asymbol_name(function->bfd)
                                                   : arena_printf(arena, "%" PRIx64, target);
}

const char *code_text(struct arena *arena, const struct code_span *span, struct code_item item)
{
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (!decode(span, item.address, &instruction, operands))
        return arena_printf(arena, ".byte 0x%02x", *bytes_at(span, item.address));
    if (item.target)
        return arena_printf(arena, "%s %s", ZydisMnemonicGetString(instruction.mnemonic),
                            target_text(arena, span, item.target));

    char text[LONGEST_TEXT] = "";
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterFormatInstruction(&formatter, &instruction, operands,
                                    instruction.operand_count_visible, text, sizeof text,
                                    ZYDIS_RUNTIME_ADDRESS_NONE, NULL);
    return arena_strdup(arena, text);
}
