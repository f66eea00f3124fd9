/* The two tables that keep libisa from searching: a hash table of every
   spelling, and the entries sorted by the byte that best tells them apart. */

#include "config.h"

#include "isagen/reader.h"
#include "libisa/mnemonic.h"

typedef VECTOR(struct pim_spelling) spelling_list;

static void add_spelling(struct arena *arena, const struct pim_isa *isa,
                         struct pim_spelling spelling, spelling_list *list)
{
    struct pim_insn insn;
    pim_from_spelling(isa, &spelling, &insn);
    if (!pim_has_shape(&insn))
        return;
    char text[MNEMONIC_SIZE];
    struct writer writer = {text, sizeof text};
    pim_write_mnemonic(&writer, &insn);
    spelling.hash = pim_hash((struct span){text, text + write_end(&writer)});
    VECTOR_PUSH(arena, list, spelling);
}

static void index_spellings(struct arena *arena, struct pim_isa *isa)
{
    spelling_list list = {0};
    for (size_t i = 0; i < isa->opcode_count; i++) {
        const struct pim_format *format = isa->opcodes[i].format;
        const uint8_t sizes = format->has_size ? isa->sizes.count : 1;
        const uint8_t lanes = format->has_lane ? isa->lanes.count : 1;
        for (uint8_t size = 0; size < sizes; size++)
            for (uint8_t lane = 0; lane < lanes; lane++)
                add_spelling(arena, isa, (struct pim_spelling){0, (uint16_t)i, size, lane}, &list);
    }

    size_t capacity = 2;
    while (2 * capacity <= 3 * list.count)
        capacity *= 2;
    struct pim_spelling *table = ARENA_NEW(arena, struct pim_spelling, capacity);
    VECTOR_EACH(spelling, &list) {
        size_t at = spelling->hash % capacity;
        while (table[at].hash)
            at = (at + 1) % capacity;
        table[at] = *spelling;
    }
    isa->spelling_capacity = capacity;
    isa->spellings = table;
}

static bool may_have(const struct pim_opcode *opcode, size_t byte, unsigned value)
{
    return (value & opcode->mask[byte]) == opcode->match[byte];
}

/* The most entries that any one value of this byte leaves to be tried. */
static size_t worst_crowd(const struct pim_isa *isa, size_t byte)
{
    size_t worst = 0;
    for (unsigned value = 0; value <= UINT8_MAX; value++) {
        size_t crowd = 0;
        for (size_t i = 0; i < isa->opcode_count; i++)
            crowd += may_have(&isa->opcodes[i], byte, value);
        worst = crowd > worst ? crowd : worst;
    }
    return worst;
}

static void index_words(struct arena *arena, struct pim_isa *isa)
{
    size_t best = SIZE_MAX;
    for (uint32_t byte = 0; byte < isa->word_bytes && best > 1; byte++) {
        const size_t crowd = worst_crowd(isa, byte);
        if (crowd < best) {
            best = crowd;
            isa->key_byte = byte;
        }
    }

    VECTOR(uint16_t) candidates = {0};
    uint32_t *first = ARENA_NEW(arena, uint32_t, UINT8_MAX + 2);
    for (unsigned value = 0; value <= UINT8_MAX; value++) {
        for (size_t i = 0; i < isa->opcode_count; i++)
            if (may_have(&isa->opcodes[i], isa->key_byte, value))
                VECTOR_PUSH(arena, &candidates, (uint16_t)i);
        first[value + 1] = (uint32_t)candidates.count;
    }
    isa->first_candidate = first;
    isa->candidates = candidates.items;
}

void index_build(struct arena *arena, struct pim_isa *isa)
{
    index_spellings(arena, isa);
    index_words(arena, isa);
}
