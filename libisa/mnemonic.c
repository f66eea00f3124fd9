/* SPDX-License-Identifier: MIT */
/* An entry has one spelling for each size and lane. The hash table holds them
   all but none of their text: a hit is confirmed by spelling it out again. */

#include "libisa/mnemonic.h"

#include <string.h>

uint32_t pim_hash(struct span word)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (; word.start < word.end; word.start++)
        hash = (hash ^ (unsigned char)to_lower(*word.start)) * 16777619U;
    return hash ? hash : 1;
}

int pim_selector_code(const struct pim_selector *selector, uint32_t bytes)
{
    for (int code = 0; code < selector->count; code++)
        if (selector->selections[code].bytes == bytes)
            return code;
    return -1;
}

bool pim_has_size(const struct pim_isa *isa, uint32_t bytes)
{
    return pim_selector_code(&isa->sizes, bytes) >= 0;
}

static bool has_lane(const struct pim_opcode *opcode, uint32_t lane_bytes)
{
    for (size_t i = 0; i < opcode->lane_type_count; i++)
        if (opcode->lane_types[i].bytes == lane_bytes)
            return true;
    return opcode->lane_type_count == 0;
}

bool pim_has_shape(const struct pim_insn *insn)
{
    return has_lane(insn->opcode, insn->lane_bytes) &&
           (!insn->opcode->format->has_size ||
            (insn->bytes >= insn->lane_bytes && pim_has_size(insn->isa, insn->bytes)));
}

const struct pim_opcode *pim_find_operation(const struct pim_isa *isa, const char *does,
                                            uint32_t lane_bytes)
{
    for (size_t i = 0; i < isa->opcode_count; i++) {
        const struct pim_opcode *opcode = &isa->opcodes[i];
        if (opcode->does && opcode->does[0] == does[0] && strcmp(opcode->does, does) == 0 &&
            has_lane(opcode, lane_bytes))
            return opcode;
    }
    return NULL;
}

void pim_from_spelling(const struct pim_isa *isa, const struct pim_spelling *spelling,
                       struct pim_insn *insn)
{
    const struct pim_opcode *opcode = &isa->opcodes[spelling->opcode];
    insn->isa = isa;
    insn->opcode = opcode;
    insn->bytes = opcode->format->has_size ? isa->sizes.selections[spelling->size].bytes : 0;
    insn->lane_bytes = opcode->format->has_lane ? isa->lanes.selections[spelling->lane].bytes
                                                : opcode->lane_types[0].bytes;
}

static const char *selection_name(const struct pim_selector *selector, uint32_t bytes)
{
    const int code = pim_selector_code(selector, bytes);
    return code < 0 ? "?" : selector->selections[code].name;
}

void pim_write_mnemonic(struct writer *writer, const struct pim_insn *insn)
{
    for (const char *at = insn->opcode->format->mnemonic; *at;) {
        if (*at != '{') {
            write_char(writer, *at++);
            continue;
        }
        write_string(writer, at[1] == 'n'   ? insn->opcode->name
                             : at[1] == 'b' ? selection_name(&insn->isa->sizes, insn->bytes)
                                            : selection_name(&insn->isa->lanes, insn->lane_bytes));
        at = skip_hole(at);
    }
}

static struct span spell(const struct pim_isa *isa, const struct pim_spelling *spelling,
                         char text[MNEMONIC_SIZE])
{
    struct pim_insn insn;
    struct writer writer = writer_into(text, MNEMONIC_SIZE);
    pim_from_spelling(isa, spelling, &insn);
    pim_write_mnemonic(&writer, &insn);
    return (struct span){text, text + write_end(&writer)};
}

const struct pim_spelling *pim_next_spelling(const struct pim_isa *isa, struct span word,
                                             const struct pim_spelling *after)
{
    const uint32_t hash = after ? after->hash : pim_hash(word);
    for (size_t at = after ? (size_t)(after - isa->spellings) + 1 : hash;; at++) {
        const struct pim_spelling *spelling = &isa->spellings[at & (isa->spelling_capacity - 1)];
        char text[MNEMONIC_SIZE];
        if (!spelling->hash)
            return NULL;
        if (spelling->hash == hash && span_is(word, spell(isa, spelling, text).start))
            return spelling;
    }
}

bool pim_is_mnemonic(const struct pim_isa *isa, const char *word, size_t length)
{
    return pim_next_spelling(isa, (struct span){word, word + length}, NULL) != NULL;
}

void pim_each_mnemonic(const struct pim_isa *isa, void (*visit)(const char *, void *), void *data)
{
    for (size_t i = 0; i < isa->spelling_capacity; i++) {
        const struct pim_spelling *spelling = &isa->spellings[i];
        char text[MNEMONIC_SIZE];
        if (spelling->hash && pim_next_spelling(isa, spell(isa, spelling, text), NULL) == spelling)
            visit(text, data);
    }
}
