/* SPDX-License-Identifier: MIT */
/* An entry has one spelling for each size and lane. The hash table holds them
   all but none of their text: a hit is confirmed by spelling it out again.
   Where a mnemonic has two words, only the first is hashed. */

#include "libisa/mnemonic.h"

#include <string.h>

uint32_t pim_hash(struct span word)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (; word.start < word.end && !is_blank(*word.start); word.start++)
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

static void write_spelling(struct writer *writer, const struct pim_insn *insn, bool in_full)
{
    for (const char *at = insn->opcode->format->mnemonic; *at;) {
        if (*at == '[' || *at == ']') {
            at += *at == '[' && !in_full ? strcspn(at, "]") : 1;
            continue;
        }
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

void pim_write_mnemonic(struct writer *writer, const struct pim_insn *insn)
{
    write_spelling(writer, insn, false);
}

/* Leaves the first word in TEXT, and returns the second or "". */
static const char *spell(const struct pim_isa *isa, const struct pim_spelling *spelling,
                         bool in_full, char text[MNEMONIC_SIZE])
{
    struct pim_insn insn;
    struct writer writer = writer_into(text, MNEMONIC_SIZE);
    pim_from_spelling(isa, spelling, &insn);
    write_spelling(&writer, &insn, in_full);
    write_end(&writer);
    char *blank = strchr(text, ' ');
    if (!blank)
        return "";
    *blank = '\0';
    return blank + 1;
}

/* SECOND is NULL if any second word will do. */
static const struct pim_spelling *next_with(const struct pim_isa *isa, struct span first,
                                            const struct span *second,
                                            const struct pim_spelling *after)
{
    const uint32_t hash = after ? after->hash : pim_hash(first);
    for (size_t at = after ? (size_t)(after - isa->spellings) + 1 : hash;; at++) {
        const struct pim_spelling *spelling = &isa->spellings[at & (isa->spelling_capacity - 1)];
        char text[MNEMONIC_SIZE];
        if (!spelling->hash)
            return NULL;
        if (spelling->hash != hash)
            continue;
        const char *own_second = spell(isa, spelling, false, text);
        if (span_is(first, text) && (!second || span_is(*second, own_second) ||
                                     span_is(*second, spell(isa, spelling, true, text))))
            return spelling;
    }
}

const struct pim_spelling *pim_next_spelling(const struct pim_isa *isa, struct span word,
                                             const struct pim_spelling *after)
{
    const struct span first = pim_take_token(&word), second = span_trim(word);
    return next_with(isa, first, &second, after);
}

bool pim_is_mnemonic(const struct pim_isa *isa, const char *word, size_t length)
{
    return next_with(isa, (struct span){word, word + length}, NULL, NULL) != NULL;
}

void pim_each_mnemonic(const struct pim_isa *isa, void (*visit)(const char *, void *), void *data)
{
    for (size_t i = 0; i < isa->spelling_capacity; i++) {
        const struct pim_spelling *spelling = &isa->spellings[i];
        char text[MNEMONIC_SIZE] = "";
        if (!spelling->hash)
            continue;
        spell(isa, spelling, false, text);
        if (next_with(isa, (struct span){text, text + strlen(text)}, NULL, NULL) == spelling)
            visit(text, data);
    }
}
