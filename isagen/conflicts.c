/* Checks between entries. No word, no line of assembly and no generic operation
   may have two readings, so the order of a description never decides anything. */

#include "config.h"

#include "isagen/reader.h"
#include "libisa/mnemonic.h"

#include <string.h>

static void report(struct reader *reader, const struct pim_opcode *earlier,
                   const struct pim_opcode *later, const char *message)
{
    struct diagnostics *diag = reader->statement.diag;
    diag_error_at(diag, entry_place(reader, later), "%s", message);
    diag_report(diag, SEVERITY_NOTE, entry_place(reader, earlier), "%s is here%s", earlier->name,
                earlier->file == later->file ? "" : "; to replace it, remove it first");
}

static bool share_lane(const struct pim_opcode *a, const struct pim_opcode *b)
{
    for (size_t i = 0; i < a->lane_type_count; i++)
        for (size_t j = 0; j < b->lane_type_count; j++)
            if (a->lane_types[i].bytes == b->lane_types[j].bytes)
                return true;
    return !a->lane_type_count || !b->lane_type_count;
}

/* Two entries overlap when they agree on every bit that both of them fix. */
bool encodings_overlap(const struct pim_isa *isa, const struct pim_opcode *a,
                       const struct pim_opcode *b)
{
    for (size_t i = 0; i < isa->word_bytes; i++)
        if ((a->match[i] ^ b->match[i]) & a->mask[i] & b->mask[i])
            return false;
    return a->format->slot_kind == b->format->slot_kind;
}

static bool check_words(struct reader *reader, const struct pim_opcode *a,
                        const struct pim_opcode *b)
{
    const size_t size = reader->isa->word_bytes;
    if (!encodings_overlap(reader->isa, a, b))
        return true;
    struct text message = {.arena = reader->arena};
    text_printf(&message, "the encodings of %s and %s overlap: the word 0x", a->name, b->name);
    for (size_t i = size; i-- > 0;)
        text_printf(&message, "%02x", a->match[i] | b->match[i]);
    text_puts(&message, " matches both");
    report(reader, a, b, text_string(&message));
    return false;
}

static bool check_operations(struct reader *reader, const struct pim_opcode *a,
                             const struct pim_opcode *b)
{
    if (!a->does || !b->does || strcmp(a->does, b->does) != 0 || !share_lane(a, b))
        return true;
    report(reader, a, b,
           arena_printf(reader->arena, "both %s and %s have does=%s for the same lanes", a->name,
                        b->name, a->does));
    return false;
}

/* Could one list of operands serve for both A's from I on and B's from J on? */
static bool operands_collide(const struct pim_format *a, size_t i, const struct pim_format *b,
                             size_t j)
{
    const struct pim_operand *x = i < a->operand_count ? a->operands[i] : NULL;
    const struct pim_operand *y = j < b->operand_count ? b->operands[j] : NULL;
    return (!x && !y) || (x && x->optional && operands_collide(a, i + 1, b, j)) ||
           (y && y->optional && operands_collide(a, i, b, j + 1)) ||
           (x && y && operands_look_alike(x, y) && operands_collide(a, i + 1, b, j + 1));
}

/* A sign could be part of a number, and blanks mean nothing. */
static const char *significant(const char *punctuation)
{
    return punctuation + strspn(punctuation, " +-");
}

static bool same_punctuation(const struct pim_format *a, const struct pim_format *b)
{
    if (a->is_list && b->is_list)
        return true;
    if (a->operand_count != b->operand_count)
        return false;
    for (size_t i = 0; i <= a->operand_count; i++) {
        const char *x = significant(a->punctuation[i]), *y = significant(b->punctuation[i]);
        for (; *x && *x == *y; y = significant(y + 1))
            x = significant(x + 1);
        if (*x != *y)
            return false;
    }
    return true;
}

static void check_spelling(struct reader *reader, const struct pim_spelling *spelling,
                           bool *reported)
{
    const struct pim_isa *isa = reader->isa;
    struct pim_insn insn;
    char text[MNEMONIC_SIZE];
    struct writer writer = {text, sizeof text};
    pim_from_spelling(isa, spelling, &insn);
    pim_write_mnemonic(&writer, &insn);
    const struct span word = {text, text + write_end(&writer)};
    const struct span first = {text, text + strcspn(text, " ")};
    const struct pim_spelling *shorter = *first.end ? pim_next_spelling(isa, first, NULL) : NULL;
    if (shorter && !reported[spelling->opcode]) {
        reported[spelling->opcode] = true;
        report(reader, &isa->opcodes[shorter->opcode], insn.opcode,
               arena_printf(reader->arena, "the first word of %s is a whole mnemonic", text));
    }
    for (const struct pim_spelling *other = spelling;
         (other = pim_next_spelling(isa, word, other));) {
        const struct pim_opcode *later = &isa->opcodes[other->opcode];
        if (reported[other->opcode] || !same_punctuation(insn.opcode->format, later->format) ||
            !operands_collide(insn.opcode->format, 0, later->format, 0))
            continue;
        reported[other->opcode] = true;
        report(reader, insn.opcode, later,
               arena_printf(reader->arena,
                            "two entries are spelt %s, and their operands cannot be told apart",
                            text));
    }
}

void check_conflicts(struct reader *reader)
{
    const struct pim_isa *isa = reader->isa;
    bool *reported = ARENA_NEW(reader->arena, bool, isa->opcode_count);
    for (size_t later = 0; later < isa->opcode_count; later++) {
        reported[later] = later && reported[later - 1] &&
                          same_line(&isa->opcodes[later - 1], &isa->opcodes[later]);
        for (size_t earlier = 0; earlier < later && !reported[later]; earlier++)
            reported[later] =
                !check_words(reader, &isa->opcodes[earlier], &isa->opcodes[later]) ||
                !check_operations(reader, &isa->opcodes[earlier], &isa->opcodes[later]);
    }
    for (size_t i = 0; i < isa->spelling_capacity; i++)
        if (isa->spellings[i].hash)
            check_spelling(reader, &isa->spellings[i], reported);
}
