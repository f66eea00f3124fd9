/* The flow graph as text: one line for each block and one for each loop. Blocks go
   by the line of their first instruction, which a reader can look up. */

#include "config.h"

#include "opt/flow.h"

#include <inttypes.h>

static void dump_block_name(const struct flow *flow, const char *word, const struct block *block,
                            struct text *text)
{
    if (!block)
        return;
    const size_t statement = block->insns[0].statement;
    text_printf(text, "%s%" PRIu32, word,
                statement == SURVEY_NONE ? 0
                                         : flow->survey->source.statements.items[statement].line);
}

/* A vector register that is only partly live is followed by the bytes that are. */
static void dump_registers(const struct x86_registers *set, struct text *text)
{
    static const char *const bytes[X86_VECTOR_PARTS] = {":0-3", ":4-7", ":8-15", ":16-63"};
    for (unsigned gpr = 0; gpr < X86_GPRS; gpr++)
        if (set->gprs >> gpr & 1)
            text_printf(text, " %s", x86_gpr_name(gpr, 8));
    for (unsigned vector = 0; vector < X86_VECTORS; vector++) {
        unsigned live = 0;
        for (unsigned part = 0; part < X86_VECTOR_PARTS; part++)
            live += set->vectors[part] >> vector & 1;
        if (live)
            text_printf(text, " xmm%u", vector);
        for (unsigned part = 0; live < X86_VECTOR_PARTS && part < X86_VECTOR_PARTS; part++)
            if (set->vectors[part] >> vector & 1)
                text_puts(text, bytes[part]);
    }
    for (unsigned mask = 0; mask < X86_MASKS; mask++)
        if (set->masks >> mask & 1)
            text_printf(text, " k%u", mask);
    if (set->flags)
        text_puts(text, " flags");
}

void flow_dump(const struct flow *flow, struct text *text)
{
    for (size_t i = 0; i < flow->blocks.count; i++) {
        const struct block *block = flow->blocks.items[i];
        if (block->order == SIZE_MAX)
            continue;
        dump_block_name(flow, "block ", block, text);
        if (block->function)
            text_printf(text, " in %s", block->function);
        text_puts(text, block->is_entry ? ": entry" : ":");
        dump_block_name(flow, " taken=", block->taken, text);
        dump_block_name(flow, " next=", block->next, text);
        dump_block_name(flow, " dominator=", block->dominator, text);
        text_puts(text, "; live");
        dump_registers(&block->live_in, text);
        text_puts(text, "\n");
    }
    VECTOR_EACH(loop, &flow->loops) {
        dump_block_name(flow, "loop ", (*loop)->header, text);
        text_printf(text, ": depth=%zu blocks", (*loop)->depth);
        VECTOR_EACH(block, &(*loop)->blocks)
            dump_block_name(flow, " ", *block, text);
        text_puts(text, "\n");
    }
}
