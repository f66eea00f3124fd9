/* The assembler moves a label when code is put before it, and lengthens most jumps to suit.
   It can do neither for a jump that counts bytes, nor for one that has only a short form. */

#include "opt/loop/jumps.h"

#include <ctype.h>
#include <string.h>

/* The furthest that "loop" and "jrcxz" can jump. */
enum { SHORT_REACH = 130 };

static bool counts_bytes(struct arena *arena, const struct source *source,
                         const struct statement *jump)
{
    if (jump->kind == STATEMENT_DIRECTIVE)
        return jump->directive == DIRECTIVE_OTHER;
    const char *at = source_operands(arena, source, jump), *word;
    if (tolower((unsigned char)source->file.bytes[jump->start]) == 'j' && strpbrk(at, "+-"))
        return true;
    /* The arguments of a macro or a prefix may have signs for other reasons. */
    for (size_t length; source_next_word(&at, &word, &length);)
        if (length == 1 && *word == '.')
            return true;
    return false;
}

/* Marks the functions from that of block FIRST to that of block LAST. */
static void mark_functions(const struct flow *flow, size_t first, size_t last, bool *marked)
{
    struct block *const *blocks = flow->blocks.items;
    while (!marked[first] && !blocks[first]->starts_function)
        first--;
    while (last + 1 < flow->blocks.count && !marked[last + 1] && !blocks[last + 1]->starts_function)
        last++;
    memset(marked + first, true, last + 1 - first);
}

const bool *find_counted_jumps(struct arena *arena, const struct flow *flow)
{
    const struct source *source = &flow->survey->source;
    bool *marked = ARENA_NEW(arena, bool, flow->blocks.count);
    for (size_t from = 0; from < flow->blocks.count; from++) {
        const struct block *block = flow->blocks.items[from];
        const size_t last = block->insns[block->insn_count - 1].statement;
        if (!block->taken || last == SURVEY_NONE ||
            !counts_bytes(arena, source, &source->statements.items[last]))
            continue;
        const size_t to = block->taken->number;
        mark_functions(flow, from < to ? from : to, from < to ? to : from, marked);
    }
    return marked;
}

bool is_near_short_jump(const struct block *block)
{
    const struct survey_section *section = block->section;
    const struct survey_insn *insn = block->insns,
                             *end = section->insns.items + section->insns.count;
    while (insn > section->insns.items && insn->offset + 2 * SHORT_REACH > block->insns->offset)
        insn--;
    for (; insn < end && insn->offset < block->insns->offset + 2 * SHORT_REACH; insn++)
        if (insn->kind == SURVEY_HOST && insn->length == 2 &&
            (section->bytes[insn->offset] & 0xfc) == 0xe0)
            return true;
    return false;
}
