/* Decides where inserted bytes would change a program, and where they would not.

   They would in data that lies among the code, in a sequence that the linker or the
   run-time knows by its shape, and under a branch whose distance is given in bytes. */

#include "config.h"

#include "libasm/profile/profiler.h"

#include <ctype.h>
#include <string.h>

struct finder {
    struct surveyor *surveyor;
    const struct survey_section *section;
    struct spot *spots;                  /* with one more, for the section's end */
    const struct statement **statements; /* for each spot, that which made its first byte */
};

static bool is_in_debug_section(const struct survey *survey, size_t statement)
{
    const size_t section = survey->positions[statement].section;
    return section != SURVEY_NONE && skip_prefix(survey->sections.items[section].name, ".debug");
}

/* The difference of two labels leaves no relocation, so only the text shows their use. */
void mentions_find(const struct surveyor *surveyor, struct mentions *mentions)
{
    struct arena *arena = surveyor->job.arena;
    const struct source *source = &surveyor->survey->source;
    *mentions = (struct mentions){!surveyor->job.expands, {.arena = arena}};
    for (size_t i = 0; mentions->are_known && i < source->statements.count; i++) {
        const struct statement *statement = &source->statements.items[i];
        if (statement->kind == STATEMENT_LABEL || is_in_debug_section(surveyor->survey, i))
            continue;
        const char *at = source_operands(arena, source, statement);
        while ((at = strstr(at, ".L"))) {
            const char *name = at;
            while (source_is_name_byte(*at))
                at++;
            *map_slot(&mentions->names, name, (size_t)(at - name)) = mentions;
        }
    }
}

static bool may_be_entered(const struct survey_symbol *symbol, const struct mentions *mentions)
{
    return !mentions->are_known || !symbol->is_local || !symbol->name ||
           !skip_prefix(symbol->name, ".L") ||
           map_get(&mentions->names, symbol->name, strlen(symbol->name));
}

const struct survey_reference *reference_in(const struct survey_section *section,
                                            const struct survey_insn *insn)
{
    size_t low = 0, high = section->references.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (section->references.items[middle].offset < insn->offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < section->references.count &&
                   section->references.items[low].offset < insn->offset + insn->length
               ? &section->references.items[low]
               : NULL;
}

/* The instruction that holds the byte at OFFSET; their count, if none does. */
static size_t insn_at(const struct survey_section *section, uint64_t offset)
{
    size_t low = 0, high = section->insns.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const struct survey_insn *insn = &section->insns.items[middle];
        if (insn->offset + insn->length <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void mark_labels(const struct finder *finder, const struct mentions *mentions, size_t number)
{
    VECTOR_EACH(mark, &finder->surveyor->marks[number].symbols) {
        const struct survey_symbol *symbol = &finder->surveyor->survey->symbols.items[mark->index];
        if (!may_be_entered(symbol, mentions))
            continue;
        struct spot *spot = &finder->spots[insn_at(finder->section, symbol->offset)];
        spot->is_label = spot->is_entry = true;
        spot->is_target |= symbol->is_function;
    }
}

/* A label such as "1:" leaves no symbol. */
static bool may_be_numbered(struct position position)
{
    const char first = position.unit->source.file.bytes[position.statement->start];
    return position.statement->kind == STATEMENT_LABEL &&
           (isdigit((unsigned char)first) || position.statement->in_body);
}

/* Of the hooks at one offset, the last is that of the statement which made the byte. */
static void mark_hooks(const struct finder *finder, const mark_list *marks)
{
    struct hook *hooks = finder->surveyor->hooks.items;
    const struct statement *maker = NULL;
    for (size_t i = 0, next = 0; i < finder->section->insns.count; i++) {
        const struct survey_insn *insn = &finder->section->insns.items[i];
        const uint64_t end = insn->offset + insn->length;
        struct spot *spot = &finder->spots[i];
        finder->statements[i] = maker;
        for (; next < marks->count && marks->items[next].offset < end; next++) {
            struct hook *hook = &hooks[marks->items[next].index];
            maker = hook->position.statement;
            if (may_be_numbered(hook->position))
                spot->is_label = spot->is_entry = true;
            if (marks->items[next].offset == insn->offset) {
                spot->hook = hook;
                finder->statements[i] = maker;
            }
        }
        if (next < marks->count && marks->items[next].offset == end)
            spot->after = &hooks[marks->items[next].index];
        spot->is_written = insn->kind == SURVEY_HOST && maker && maker->kind == STATEMENT_HOST;
    }
}

static ZydisDecodedInstruction decode(const struct finder *finder, size_t index)
{
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    survey_decode(finder->section, &finder->section->insns.items[index], &decoded, operands);
    return decoded;
}

/* Where a branch or call goes, if the assembler settled that; else SURVEY_NONE. */
static size_t target_of(const struct finder *finder, size_t index,
                        const ZydisDecodedInstruction *decoded)
{
    const struct survey_insn *insn = &finder->section->insns.items[index];
    if (!decoded->raw.imm[0].is_relative || reference_in(finder->section, insn))
        return SURVEY_NONE;
    return insn_at(finder->section,
                   insn->offset + insn->length + (uint64_t)decoded->raw.imm[0].value.s);
}

static void mark_targets(const struct finder *finder)
{
    for (size_t i = 0; i < finder->section->insns.count; i++) {
        if (!finder->spots[i].is_written)
            continue;
        const ZydisDecodedInstruction decoded = decode(finder, i);
        const size_t target = target_of(finder, i, &decoded);
        if (target != SURVEY_NONE)
            finder->spots[target].is_target = finder->spots[target].is_entry = true;
    }
}

/* A call within the file may be no more than a way to get the address of what follows. */
static bool falls_through(const struct finder *finder, size_t index,
                          const ZydisDecodedInstruction *decoded)
{
    const enum x86_control control = x86_control_of(decoded);
    return control == X86_NEXT || control == X86_BRANCH ||
           (control == X86_CALL && target_of(finder, index, decoded) == SURVEY_NONE);
}

static bool is_padding(const struct finder *finder, size_t index)
{
    return finder->section->insns.items[index].kind == SURVEY_PADDING ||
           (finder->statements[index] && finder->statements[index]->directive == DIRECTIVE_ALIGN);
}

/* Bytes that a directive made are code only if control plainly reaches them. */
static void mark_code(const struct finder *finder)
{
    bool is_reached = false;
    for (size_t i = 0; i < finder->section->insns.count; i++) {
        const enum survey_kind kind = finder->section->insns.items[i].kind;
        struct spot *spot = &finder->spots[i];
        is_reached = spot->is_target || kind == SURVEY_PIM || (is_reached && !spot->is_label);
        if (kind == SURVEY_PIM || is_padding(finder, i))
            continue;
        spot->is_reached = is_reached;
        spot->is_code = kind == SURVEY_HOST && (spot->is_written || is_reached);
        is_reached = spot->is_code;
        if (spot->is_code && !spot[1].is_written) {
            const ZydisDecodedInstruction decoded = decode(finder, i);
            is_reached = falls_through(finder, i, &decoded);
        }
    }
}

/* Keeps the instructions from FIRST to LAST together. */
static void join(const struct finder *finder, size_t first, size_t last)
{
    for (size_t i = first; i < last; i++)
        finder->spots[i].after = finder->spots[i + 1].hook = NULL;
}

static bool counts_bytes(const struct finder *finder, size_t index, size_t target)
{
    const struct spot *spot = &finder->spots[index];
    if (!spot->is_written || !finder->spots[target].is_label)
        return true;
    return spot->hook && hook_counts_bytes(finder->surveyor->job.arena, spot->hook->position);
}

static void warn_inexact(const struct finder *finder, size_t index, const char *cause)
{
    const struct source *source = &finder->surveyor->survey->source;
    const size_t statement = finder->section->insns.items[index].statement;
    diag_report(finder->surveyor->job.diag, SEVERITY_WARNING,
                source_place(source, &source->statements.items[statement], 0),
                "%s, so the code that it spans is not counted exactly", cause);
}

static void join_under_branch(const struct finder *finder, size_t index, size_t target)
{
    if (target == index + 1 || !counts_bytes(finder, index, target))
        return;
    warn_inexact(finder, index, "this branch goes to no label");
    if (target > index)
        join(finder, index, target - 1);
    else
        join(finder, target, index);
}

/* An opcode that is written as data may take the next instruction for its operand, as a way
   to skip it: ".byte 0xa8; stc". The survey never decodes across a statement like that. */
static void join_swallowed(const struct finder *finder, size_t index)
{
    const struct survey_section *section = finder->section;
    const uint64_t offset = section->insns.items[index].offset;
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, section->bytes + offset,
                                                    section->size - offset, &decoded)))
        return;
    const size_t last = insn_at(section, offset + decoded.length - 1);
    if (!finder->spots[last].is_code)
        return;
    warn_inexact(finder, index, "this data begins an instruction");
    join(finder, index, last);
}

/* The dynamic models' sequences end in a call, a few instructions on. */
static void join_tls_sequence(const struct finder *finder, size_t first)
{
    size_t last = first;
    for (; finder->spots[last].is_code; last++) {
        finder->spots[last].is_tls = true;
        if (decode(finder, last).mnemonic == ZYDIS_MNEMONIC_CALL)
            break;
    }
    join(finder, first, last);
}

static void join_sequences(const struct finder *finder)
{
    for (size_t i = 0; i < finder->section->insns.count; i++) {
        if (finder->spots[i].is_reached && !finder->spots[i].is_code)
            join_swallowed(finder, i);
        if (!finder->spots[i].is_code)
            continue;
        const struct survey_reference *reference =
            reference_in(finder->section, &finder->section->insns.items[i]);
        if (!reference) {
            const ZydisDecodedInstruction decoded = decode(finder, i);
            const size_t target = target_of(finder, i, &decoded);
            if (target != SURVEY_NONE)
                join_under_branch(finder, i, target);
        } else if (reference->type == R_X86_64_TLSGD || reference->type == R_X86_64_TLSLD) {
            join_tls_sequence(finder, i);
        } else if (reference->type == R_X86_64_TLSDESC_CALL) {
            finder->spots[i].is_tls = true;
        } else if (reference->symbol && reference->symbol->name &&
                   skip_prefix(reference->symbol->name, "__morestack")) {
            join(finder, i, i + 1); /* it steps over the ret that follows its call */
        }
    }
}

/* cmp rsp, fs:[limit]; or for a large frame, lea r10 or r11, [rsp - size]. */
static bool is_stack_check(const struct finder *finder, size_t index)
{
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    survey_decode(finder->section, &finder->section->insns.items[index], &decoded, operands);
    if (decoded.mnemonic == ZYDIS_MNEMONIC_CMP)
        return decoded.attributes & ZYDIS_ATTRIB_HAS_SEGMENT_FS;
    return decoded.mnemonic == ZYDIS_MNEMONIC_LEA && operands[1].mem.base == ZYDIS_REGISTER_RSP;
}

static bool splits_stack(const struct survey *survey)
{
    VECTOR_EACH(section, &survey->sections)
        if (strcmp(section->name, ".note.GNU-split-stack") == 0)
            return true;
    return false;
}

/* Under -fsplit-stack the linker rewrites a function's first instruction, so the probe follows. */
static void spare_prologues(const struct finder *finder, size_t number)
{
    VECTOR_EACH(mark, &finder->surveyor->marks[number].symbols) {
        const size_t first = insn_at(finder->section, mark->offset);
        struct spot *spot = &finder->spots[first];
        if (!finder->surveyor->survey->symbols.items[mark->index].is_function || !spot->is_code)
            continue;
        const size_t last = first + (decode(finder, first).mnemonic == ZYDIS_MNEMONIC_ENDBR64);
        if (!finder->spots[last].is_code || !is_stack_check(finder, last))
            continue;
        struct hook *hook = finder->spots[last].after;
        join(finder, first, last);
        spot->hook = spot->after = hook;
    }
}

struct spot *places_find(struct surveyor *surveyor, const struct mentions *mentions, size_t section)
{
    struct arena *arena = surveyor->job.arena;
    const size_t count = surveyor->survey->sections.items[section].insns.count;
    const struct finder finder = {surveyor, &surveyor->survey->sections.items[section],
                                  ARENA_NEW(arena, struct spot, count + 1),
                                  ARENA_NEW(arena, const struct statement *, count)};
    marks_sort(&surveyor->marks[section].hooks);
    mark_labels(&finder, mentions, section);
    mark_hooks(&finder, &surveyor->marks[section].hooks);
    mark_targets(&finder);
    mark_code(&finder);
    join_sequences(&finder);
    if (splits_stack(surveyor->survey))
        spare_prologues(&finder, section);
    return finder.spots;
}
