/* Cuts a surveyed section into instructions. Each statement claims the bytes from
   its own position to the next statement's. Decoding starts afresh at each claim,
   so data among the code cannot swallow the instruction that follows it. */

#include "config.h"

#include "libasm/surveyor.h"
#include "libisa/fat.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

/* Does this statement stand for other statements? */
static bool may_expand(const struct survey *survey, const struct map *macros, size_t index)
{
    const struct statement *statement = &survey->source.statements.items[index];
    char name[256];
    if (statement->in_body || statement->kind == STATEMENT_LABEL)
        return false;
    if (statement->directive == DIRECTIVE_REPEAT || statement->directive == DIRECTIVE_INCLUDE)
        return true;
    if (!macros->count || statement->name_length > sizeof name)
        return false;
    for (size_t i = 0; i < statement->name_length; i++)
        name[i] = (char)tolower((unsigned char)survey->source.file.bytes[statement->start + i]);
    return map_get(macros, name, statement->name_length) != NULL;
}

static void find_expanding(struct surveyor *surveyor)
{
    struct arena *arena = surveyor->job.arena;
    struct map macros = {.arena = arena};
    VECTOR_EACH(unit, &surveyor->job.units) {
        VECTOR_EACH(statement, &(*unit)->source.statements) {
            if (statement->directive != DIRECTIVE_MACRO)
                continue;
            const char *operands = source_operands(arena, &(*unit)->source, statement);
            char *name = arena_strndup(arena, operands, strcspn(operands, ", \t"));
            for (char *at = name; *at; at++)
                *at = (char)tolower((unsigned char)*at);
            *map_slot(&macros, name, strlen(name)) = name;
        }
    }
    const size_t count = surveyor->survey->source.statements.count;
    size_t *next = surveyor->next_expanding = ARENA_NEW(arena, size_t, count + 1);
    next[count] = SURVEY_NONE;
    for (size_t i = count; i-- > 0;)
        next[i] = may_expand(surveyor->survey, &macros, i) ? i : next[i + 1];
}

/* A macro may end in another section. Then its claim is open, and it arrives there. */
static void stake_claims(struct surveyor *surveyor)
{
    struct arena *arena = surveyor->job.arena;
    const struct survey *survey = surveyor->survey;
    struct survey_position next = {SURVEY_NONE, 0};
    for (size_t i = survey->source.statements.count; i-- > 0;) {
        const struct survey_position here = survey->positions[i], end = next;
        if (here.section == SURVEY_NONE)
            continue;
        next = here;
        if (directive_changes_section(survey->source.statements.items[i].directive))
            continue;
        const bool closed = end.section == here.section && end.offset >= here.offset;
        if (!closed || end.offset > here.offset)
            VECTOR_PUSH(arena, &surveyor->marks[here.section].claims,
                        {here.offset, closed ? end.offset : here.offset, i});
        if (!closed && end.section != SURVEY_NONE)
            VECTOR_PUSH(arena, &surveyor->marks[end.section].arrivals, {end.offset, end.offset, i});
    }
}

/* The owner of a byte that follows CLAIM, which may be NULL, and lies before LIMIT. */
static size_t statement_at(const struct surveyor *surveyor, const struct section_marks *marks,
                           const struct mark *claim, uint64_t offset, uint64_t limit)
{
    if (claim && (offset < claim->end || offset == claim->offset))
        return claim->index;
    const size_t passed = marks_up_to(&marks->arrivals, (int64_t)offset);
    if (passed < marks->arrivals.count && marks->arrivals.items[passed].offset <= limit)
        return marks->arrivals.items[passed].index;
    const size_t first = claim ? claim->index : 0;
    return surveyor->next_expanding[first] != SURVEY_NONE ? surveyor->next_expanding[first] : first;
}

static ZydisDecoder new_decoder(void)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return decoder;
}

void survey_decode(const struct survey_section *section, const struct survey_insn *insn,
                   ZydisDecodedInstruction *decoded,
                   ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT])
{
    const ZydisDecoder decoder = new_decoder();
    ZydisDecoderDecodeFull(&decoder, section->bytes + insn->offset, insn->length, decoded,
                           operands);
}

/* Only prefixes, or data that spells an instruction out, may run into the next claim. */
static bool may_cross(const struct surveyor *surveyor, const mark_list *claims, size_t next,
                      uint64_t offset, const ZydisDecodedInstruction *decoded)
{
    for (; next < claims->count && claims->items[next].offset < offset + decoded->length; next++) {
        const struct statement *statement =
            &surveyor->survey->source.statements.items[claims->items[next].index];
        if (statement->directive == DIRECTIVE_ALIGN ||
            (statement->kind != STATEMENT_DIRECTIVE &&
             claims->items[next].offset > offset + decoded->raw.prefix_count))
            return false;
    }
    return true;
}

static void cut_section(const struct surveyor *surveyor, struct survey_section *section,
                        const struct section_marks *marks)
{
    const ZydisDecoder decoder = new_decoder();
    const struct statement *statements = surveyor->survey->source.statements.items;
    const mark_list *claims = &marks->claims;
    size_t next_claim = 0, next_site = 0;
    for (uint64_t offset = 0; offset < section->size;) {
        while (next_claim < claims->count && claims->items[next_claim].offset <= offset)
            next_claim++;
        const uint64_t site =
            next_site < marks->sites.count ? marks->sites.items[next_site].offset : section->size;
        const uint64_t limit =
            next_claim < claims->count ? claims->items[next_claim].offset : section->size;
        const struct mark *claim = next_claim ? &claims->items[next_claim - 1] : NULL;
        struct survey_insn insn = {
            SURVEY_DATA, offset, (uint32_t)MIN(MIN(limit, site) - offset, UINT32_MAX),
            statement_at(surveyor, marks, claim, offset, limit), .pim_statement = SURVEY_NONE};
        ZydisDecodedInstruction decoded;
        if (offset == site) {
            insn.kind = SURVEY_PIM;
            insn.length = FAT_SITE_BYTES;
            next_site++;
        } else if (claim && statements[insn.statement].directive == DIRECTIVE_ALIGN) {
            insn.kind = SURVEY_PADDING;
            if (claim->end > offset)
                insn.length = (uint32_t)MIN(insn.length, claim->end - offset);
        } else if (ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(
                       &decoder, NULL, section->bytes + offset, site - offset, &decoded)) &&
                   may_cross(surveyor, claims, next_claim, offset, &decoded)) {
            insn.kind = SURVEY_HOST;
            insn.length = decoded.length;
        }
        VECTOR_PUSH(surveyor->job.arena, &section->insns, insn);
        offset += insn.length;
    }
}

void surveyor_cut_code(struct surveyor *surveyor)
{
    find_expanding(surveyor);
    stake_claims(surveyor);
    for (size_t i = 0; i < surveyor->survey->sections.count; i++) {
        struct survey_section *section = &surveyor->survey->sections.items[i];
        if (!(section->flags & SHF_EXECINSTR) || !section->bytes)
            continue;
        marks_sort(&surveyor->marks[i].claims);
        marks_sort(&surveyor->marks[i].arrivals);
        cut_section(surveyor, section, &surveyor->marks[i]);
    }
}
