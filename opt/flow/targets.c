/* Finds every instruction that control can reach other than by falling into it.

   Branches and relocations show most of them. But the difference of two labels in
   one section, as in an exception table, leaves no trace in the object, so data
   directives are searched for the names of code labels too. */

#include "config.h"

#include "libisa/fat.h"
#include "opt/flow/passes.h"
#include "support/map.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

struct finder {
    struct arena *arena;
    const struct survey *survey;
    struct mark **marks;
    struct map code_labels;
    VECTOR(uint64_t) *data_labels; /* the offsets in each section without code */
};

/* The mark of the instruction that holds the byte at OFFSET, or NULL. */
static struct mark *mark_around(const struct finder *finder, size_t section, uint64_t offset,
                                bool *exact)
{
    *exact = false;
    if (section == SURVEY_NONE)
        return NULL;
    const struct survey_section *code = &finder->survey->sections.items[section];
    for (size_t low = 0, high = code->insns.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const struct survey_insn *insn = &code->insns.items[middle];
        if (offset < insn->offset) {
            high = middle;
        } else if (offset - insn->offset >= insn->length) {
            low = middle + 1;
        } else {
            *exact = offset == insn->offset;
            return &finder->marks[section][middle];
        }
    }
    return NULL;
}

static struct mark *mark_entry(const struct finder *finder, size_t section, uint64_t offset)
{
    bool exact = false;
    struct mark *mark = mark_around(finder, section, offset, &exact);
    if (mark)
        mark->is_entry = true;
    return mark;
}

static void mark_symbol(struct finder *finder, struct survey_symbol *symbol)
{
    bool exact = false;
    struct mark *mark = mark_around(finder, symbol->section, symbol->offset, &exact);
    if (!mark) {
        if (symbol->section != SURVEY_NONE)
            VECTOR_PUSH(finder->arena, &finder->data_labels[symbol->section], symbol->offset);
        return;
    }
    mark->is_labelled |= exact;
    if (symbol->name)
        *map_slot(&finder->code_labels, symbol->name, strlen(symbol->name)) = mark;
    if (symbol->is_function || !symbol->is_local) {
        if (!mark->function || symbol->is_function)
            mark->function = symbol->name;
        mark->is_entry = mark->starts_function = true;
    }
}

static bool is_relative(const struct survey_reference *reference)
{
    return reference->type == R_X86_64_PC32 || reference->type == R_X86_64_PLT32 ||
           reference->type == R_X86_64_PC64 || reference->type == R_X86_64_PC16 ||
           reference->type == R_X86_64_PC8;
}

/* The offset, in its symbol's section, that a relocation in an instruction ending at END means. */
static uint64_t referent(const struct survey_reference *reference, uint64_t end)
{
    const bool biased = is_relative(reference) || reference->type == R_X86_64_GOTPCREL ||
                        reference->type == R_X86_64_GOTPCRELX ||
                        reference->type == R_X86_64_REX_GOTPCRELX;
    return reference->symbol->offset + (uint64_t)reference->addend +
           (biased ? end - reference->offset : 0);
}

static void mark_transfer(const struct finder *finder, struct mark *from, size_t section,
                          uint64_t offset)
{
    bool exact = false;
    struct mark *to = mark_around(finder, section, offset, &exact);
    if (!to)
        return;
    if (from->control == X86_CALL) {
        to->is_entry = to->starts_function = true;
    } else if (exact) {
        to->is_target = true;
        from->target = to;
    } else {
        to->is_entry = true;
    }
}

/* REFERENCES are the COUNT relocations that lie in the instruction. */
static void mark_instruction(const struct finder *finder, size_t section, size_t index,
                             const struct survey_reference *references, size_t count)
{
    const struct survey_section *code = &finder->survey->sections.items[section];
    const struct survey_insn *insn = &code->insns.items[index];
    const uint64_t end = insn->offset + insn->length;
    struct mark *mark = &finder->marks[section][index];
    ZydisDecodedInstruction decoded = {0};
    if (insn->kind == SURVEY_HOST) {
        ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
        survey_decode(code, insn, &decoded, operands);
        mark->control = x86_control_of(&decoded);
    }

    const bool transfers = decoded.raw.imm[0].is_relative;
    for (size_t i = 0; i < count; i++) {
        const struct survey_symbol *symbol = references[i].symbol;
        /* The linker may give a global name another definition. */
        if (symbol && transfers && symbol->is_local)
            mark_transfer(finder, mark, symbol->section, referent(&references[i], end));
        else if (symbol)
            mark_entry(finder, symbol->section, referent(&references[i], end));
    }
    if (count && (transfers || references[0].offset == insn->offset + decoded.raw.disp.offset))
        return;
    if (transfers)
        mark_transfer(finder, mark, section, end + (uint64_t)decoded.raw.imm[0].value.s);
    else if (decoded.attributes & ZYDIS_ATTRIB_IS_RELATIVE)
        mark_entry(finder, section, end + (uint64_t)decoded.raw.disp.value);
}

static void mark_from_code(const struct finder *finder, size_t section)
{
    const struct survey_section *code = &finder->survey->sections.items[section];
    size_t next = 0;
    finder->marks[section][0].is_entry = finder->marks[section][0].starts_function = true;
    for (size_t i = 0; i < code->insns.count; i++) {
        const struct survey_insn *insn = &code->insns.items[i];
        const size_t first = next;
        while (next < code->references.count &&
               code->references.items[next].offset < insn->offset + insn->length)
            next++;
        if (insn->kind != SURVEY_PIM)
            mark_instruction(finder, section, i,
                             next > first ? &code->references.items[first] : NULL, next - first);
    }
}

static int compare_offsets(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* A relative entry counts either from its table's label or from itself. */
static void mark_from_data(const struct finder *finder, size_t section)
{
    uint64_t *labels = finder->data_labels[section].items, table = 0;
    const size_t label_count = finder->data_labels[section].count;
    size_t next = 0;
    if (labels)
        qsort(labels, label_count, sizeof(*labels), compare_offsets);

    VECTOR_EACH(reference, &finder->survey->sections.items[section].references) {
        while (labels && next < label_count && labels[next] <= reference->offset)
            table = labels[next++];
        if (!reference->symbol)
            continue;
        const size_t target = reference->symbol->section;
        const uint64_t offset = referent(reference, reference->offset);
        if (is_relative(reference)) {
            bool exact = false;
            struct mark *mark =
                mark_around(finder, target, offset - (reference->offset - table), &exact);
            if (exact && mark->is_labelled) {
                mark->is_entry = true;
                continue;
            }
        }
        mark_entry(finder, target, offset);
    }
}

/* Could the program itself jump through an address that is kept in this section? */
static bool holds_addresses(const struct survey_section *section)
{
    return (section->flags & SHF_ALLOC) && !skip_prefix(section->name, ".eh_frame") &&
           !skip_prefix(section->name, ".sframe") && !skip_prefix(section->name, FAT_TEXT_SECTION);
}

/* The operands of a statement that emits integers into such a section; NULL for any other. */
static const char *data_operands(const struct finder *finder, size_t index)
{
    static const char *const directives[] = {".byte",  ".short",   ".word",   ".value", ".hword",
                                             ".2byte", ".long",    ".int",    ".4byte", ".quad",
                                             ".8byte", ".uleb128", ".sleb128"};
    const struct survey *survey = finder->survey;
    if (index >= survey->source.statements.count)
        return NULL;
    const struct statement *statement = &survey->source.statements.items[index];
    const size_t section = survey->positions[index].section;
    if (statement->kind != STATEMENT_DIRECTIVE ||
        (section != SURVEY_NONE && !holds_addresses(&survey->sections.items[section])))
        return NULL;
    const char *text = survey->source.file.bytes + statement->start;
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (source_is_named(&survey->source, statement, directives[i]))
            return text + statement->name_length + strspn(text + statement->name_length, " \t");
    return NULL;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (source_is_name_byte(text[length]))
        length++;
    return length;
}

/* An exception table gives a range of calls as "START-function", then "end-START".
   Nothing jumps to those two labels. */
static bool starts_call_range(const struct finder *finder, size_t index, const char *start)
{
    const size_t section = finder->survey->positions[index].section;
    if (section == SURVEY_NONE ||
        !skip_prefix(finder->survey->sections.items[section].name, ".gcc_except_table"))
        return false;
    const char *end = data_operands(finder, index + 1);
    if (!end)
        return false;
    const size_t length = name_length(start);
    end += name_length(end);
    return start[length] == '-' && *end == '-' && name_length(end + 1) == length &&
           memcmp(start, end + 1, length) == 0;
}

static void mark_from_directives(const struct finder *finder)
{
    const struct source *source = &finder->survey->source;
    for (size_t i = 0; i < source->statements.count; i++) {
        const char *at = data_operands(finder, i);
        if (at && starts_call_range(finder, i, at)) {
            i++;
            continue;
        }
        while (at && at < source->file.bytes + source->statements.items[i].end) {
            const size_t length = name_length(at);
            struct mark *mark = length ? map_get(&finder->code_labels, at, length) : NULL;
            if (mark)
                mark->is_entry = true;
            at += length + 1;
        }
    }
}

struct mark **flow_mark_targets(struct arena *arena, const struct survey *survey)
{
    const size_t count = survey->sections.count;
    struct finder finder = {arena, survey, ARENA_NEW(arena, struct mark *, count), {arena}};
    finder.data_labels = arena_alloc(arena, count, sizeof(*finder.data_labels));
    for (size_t i = 0; i < count; i++)
        finder.marks[i] = ARENA_NEW(arena, struct mark, survey->sections.items[i].insns.count);

    VECTOR_EACH(symbol, &survey->symbols)
        mark_symbol(&finder, symbol);
    for (size_t i = 0; i < count; i++) {
        if (survey->sections.items[i].insns.count)
            mark_from_code(&finder, i);
        else if (holds_addresses(&survey->sections.items[i]))
            mark_from_data(&finder, i);
    }
    mark_from_directives(&finder);

    /* A local function that is known only by being called takes its label's name. */
    VECTOR_EACH(symbol, &survey->symbols) {
        bool exact = false;
        struct mark *mark = mark_around(&finder, symbol->section, symbol->offset, &exact);
        if (exact && mark->starts_function && !mark->function && symbol->name &&
            symbol->name[0] != '.')
            mark->function = symbol->name;
    }
    return finder.marks;
}
