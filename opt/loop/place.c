/* Placing the vector code. Mostly the loop is entered one way, and the code goes
   on that path with no line changed. Otherwise it goes inside the header's label,
   and the back edges are pointed past it. */

#include "opt/loop/place.h"

#include <ctype.h>
#include <string.h>

static const struct survey_insn *last_of(const struct block *block)
{
    return &block->insns[block->insn_count - 1];
}

bool opens_statement(const struct survey *survey, const struct block *block,
                     const struct survey_insn *insn)
{
    if (insn->statement == SURVEY_NONE)
        return false;
    const struct survey_position *position = &survey->positions[insn->statement];
    return position->section != SURVEY_NONE && position->offset == insn->offset &&
           &survey->sections.items[position->section] == block->section;
}

static bool closes_statement(const struct block *block, const struct survey_insn *insn)
{
    const struct survey_insn *end = block->section->insns.items + block->section->insns.count;
    return insn + 1 == end || insn[1].statement != insn->statement;
}

/* Does it have a statement to itself, which is not a repeated block or an .include? */
static bool stands_alone(const struct survey *survey, const struct block *block,
                         const struct survey_insn *insn)
{
    return opens_statement(survey, block, insn) && closes_statement(block, insn) &&
           survey->source.statements.items[insn->statement].kind != STATEMENT_DIRECTIVE;
}

/* The first of the header's labels and alignments, if nothing else that matters is among them. */
static size_t before_labels(const struct survey *survey, size_t first_insn)
{
    const struct source *source = &survey->source;
    size_t found = first_insn;
    bool interrupted = false;
    for (size_t i = first_insn; i-- > 0;) {
        const struct statement *statement = &source->statements.items[i];
        const enum statement_kind kind = statement->kind;
        if (kind == STATEMENT_HOST || kind == STATEMENT_PIM)
            return found == first_insn ? SURVEY_NONE : found;
        if (kind == STATEMENT_LABEL || statement->directive == DIRECTIVE_ALIGN) {
            if (interrupted)
                return SURVEY_NONE;
            found = i;
        } else if (!source_is_named(source, statement, ".loc")) {
            interrupted = true;
        }
    }
    return SURVEY_NONE;
}

static bool names_label(struct arena *arena, const struct source *source, size_t jump, size_t label)
{
    const struct statement *named = &source->statements.items[label];
    const char *name = source->file.bytes + named->start, *word;
    const char *at = source_operands(arena, source, &source->statements.items[jump]);
    const size_t suffix = isdigit((unsigned char)*name) != 0; /* as in "1b" */
    for (size_t length; named->kind == STATEMENT_LABEL && source_next_word(&at, &word, &length);)
        if (length == named->name_length + suffix && memcmp(word, name, named->name_length) == 0 &&
            (!suffix || isalpha((unsigned char)word[length - 1])))
            return true;
    return false;
}

/* The header may have more labels before statement FIRST: in a macro, by ".set", or beyond a
   statement that makes no code. A back edge to one of them would run the vector code again. */
static bool back_edges_stay_after(const struct lift *lift, size_t first)
{
    const struct loop *loop = lift->outer.loop;
    VECTOR_EACH(from, &loop->header->predecessors) {
        const size_t jump = last_of(*from)->statement;
        bool stays = !loop_contains(loop, *from);
        for (size_t i = first; jump != SURVEY_NONE && i < loop->header->insns->statement; i++)
            stays = stays || names_label(lift->arena, &lift->flow->survey->source, jump, i);
        if (!stays)
            return false;
    }
    return true;
}

static size_t on_only_entry(const struct lift *lift)
{
    const struct survey *survey = lift->flow->survey;
    const struct loop *loop = lift->outer.loop;
    const struct block *header = loop->header, *entry = NULL;
    size_t entries = 0;
    VECTOR_EACH(from, &header->predecessors)
        if (!loop_contains(loop, *from) && entries++ == 0)
            entry = *from;
    if (entries != 1 || header->is_entry)
        return SURVEY_NONE;
    if (entry->control == X86_JUMP && stands_alone(survey, entry, last_of(entry)))
        return last_of(entry)->statement;
    if (entry->taken == header)
        return SURVEY_NONE;

    /* A block of nothing but padding has labels of its own, which jumps may name. */
    const size_t first =
        block_is_padding(entry) ? SURVEY_NONE : before_labels(survey, header->insns->statement);
    return back_edges_stay_after(lift, first) ? first : SURVEY_NONE;
}

static bool exit_takes_label(const struct lift *lift)
{
    const struct survey *survey = lift->flow->survey;
    const struct loop_exit *exit = lift->outer.exits.items;
    if (lift->pim_isa || lift->outer.exits.count != 1 || !exit->is_last || !exit->to ||
        !exit->from || exit->to->live_in.flags)
        return false;
    return exit->to == exit->from->next ? stands_alone(survey, exit->from, last_of(exit->from))
                                        : opens_statement(survey, exit->to, exit->to->insns);
}

bool place_on_entry(const struct lift *lift, struct placement *placement)
{
    const struct survey *survey = lift->flow->survey;
    const struct loop *loop = lift->outer.loop;
    const size_t outside = on_only_entry(lift);
    if (outside != SURVEY_NONE) {
        placement->statement = outside;
        return true;
    }
    VECTOR_EACH(from, &loop->header->predecessors)
        if (loop_contains(loop, *from) && !stands_alone(survey, *from, last_of(*from)))
            return false;
    placement->moves_back_edges = true;
    return true;
}

bool find_placement(struct lift *lift, struct placement *placement)
{
    const struct block *header = lift->outer.loop->header;
    if (!opens_statement(lift->flow->survey, header, header->insns))
        return lift_refuse(lift, "it starts inside a macro, a repeated block or an included file");
    *placement = (struct placement){header->insns->statement, false, exit_takes_label(lift)};
    return lift->retries || place_on_entry(lift, placement) ||
           lift_refuse(lift, "it ends inside a macro, a repeated block or an included file");
}

static void move_back_edge(struct arena *arena, const struct block *from,
                           const struct block *header, const char *label, struct edits *edits)
{
    const struct survey_insn *last = last_of(from);
    if (from->next == header)
        edit_insert_after(edits, last->statement, arena_printf(arena, "\tjmp\t%s\n", label));
    if (from->taken != header)
        return;
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    survey_decode(from->section, last, &decoded, operands);
    edit_replace(edits, last->statement,
                 arena_printf(arena, "%s\t%s", ZydisMnemonicGetString(decoded.mnemonic), label));
}

void place_code(const struct lift *lift, const struct placement *placement, const char *code,
                const char *loop_label, const char *exit_label, struct edits *edits)
{
    struct arena *arena = edits->arena;
    const struct loop *loop = lift->outer.loop;
    edit_insert_before(edits, placement->statement, arena_printf(arena, "%s", code));
    if (placement->moves_back_edges) {
        edit_insert_before(edits, placement->statement,
                           arena_printf(arena, "\t.p2align 4\n%s:\n", loop_label));
        VECTOR_EACH(from, &loop->header->predecessors)
            if (loop_contains(loop, *from))
                move_back_edge(arena, *from, loop->header, loop_label, edits);
    }
    if (!exit_label)
        return;
    const struct loop_exit *exit = lift->outer.exits.items;
    const char *line = arena_printf(arena, "%s:\n", exit_label);
    if (exit->to == exit->from->next)
        edit_insert_after(edits, last_of(exit->from)->statement, line);
    else
        edit_insert_before(edits, exit->to->insns->statement, line);
}
