/* Seeded properties of RVU, amc and the sketches: text and bits convert to each
   other without loss, and damaged words, lines and descriptions do no harm. */

#include "config.h"

#include "isagen/isagen.h"
#include "testsuite/unit.h"

#include <pim/bundle.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 40000, TEXT_SIZE = 1024 };

/* Check records each of its own assertions in a file, which is too slow for these loops. */
#define EXPECT(condition, ...) ((condition) ? (void)0 : (void)ck_abort_msg(__VA_ARGS__))

static const char *const descriptions[] = {"isa-spec/rvu.isa", "testsuite/isa/sketches/aim.isa",
                                           "testsuite/isa/sketches/split.isa", "isa-spec/amc.isa"};
enum { RVU = 0, AMC = 3 };

static struct arena arena;
static uint64_t state;

static void set_up(void)
{
    state = 0x9e3779b97f4a7c15;
}

static void tear_down(void)
{
    arena_free(&arena);
}

static uint64_t random_bits(void)
{
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static uint32_t below(size_t count)
{
    return (uint32_t)((random_bits() >> 16) % count);
}

static struct file read_description(int index)
{
    struct diagnostics diag = {"test", {&arena}};
    struct file file;
    const char *top = getenv("top_srcdir");
    const char *path = arena_printf(&arena, "%s/%s", top ? top : ".", descriptions[index]);
    EXPECT(file_read_text(&arena, path, &file, &diag), "%s", text_string(&diag.text));
    return file;
}

static const struct pim_isa *load(int index)
{
    struct diagnostics diag = {"test", {&arena}};
    const struct file file = read_description(index);
    const struct pim_isa *isa = isagen_read(&arena, &file, &diag);
    EXPECT(isa, "%s", text_string(&diag.text));
    return index == RVU ? pim_builtin_isas[0] : isa;
}

static int64_t random_in(struct pim_range range)
{
    const uint64_t steps = ((uint64_t)range.most - (uint64_t)range.least) / (uint64_t)range.step;
    const uint64_t bits = random_bits() >> below(64);
    const uint64_t offset =
        (steps == UINT64_MAX ? bits : bits % (steps + 1)) * (uint64_t)range.step;
    return (int64_t)(below(2) ? (uint64_t)range.least + offset : (uint64_t)range.most - offset);
}

static struct pim_memory random_memory(void)
{
    struct pim_memory memory = {(int8_t)((int)below(17) - 1), (int8_t)((int)below(17) - 1)};
    if (memory.index == 4 || !below(3))
        memory.index = PIM_NO_REGISTER;
    memory.scale = (uint8_t)(1 << below(4));
    memory.fs = below(2);
    memory.reference = (enum pim_reference)below(4);
    memory.displacement = below(3) ? (int32_t)random_bits() : 0;
    memory.link = (int32_t)random_bits();
    return memory;
}

static void randomize(struct pim_insn *insn, size_t index)
{
    const struct pim_operand *operand = insn->opcode->format->operands[index];
    const struct pim_operand_type *type = operand->type;
    struct pim_value *value = &insn->values[index];
    value->present = !operand->optional || below(2);
    if (type->kind == PIM_VECTOR) {
        value->vector.vault = below(1U << type->vault_bits);
        value->vector.index = below(type->count);
    } else if (type->kind == PIM_INTEGER) {
        value->integer = random_in(pim_operand_range(insn, index));
    } else if (type->kind == PIM_HOST_MEMORY) {
        value->memory = random_memory();
    } else {
        value->number = below(type->count);
    }
}

static struct pim_insn random_insn(const struct pim_isa *isa, unsigned slot_kind)
{
    struct pim_insn insn = {isa};
    do
        insn.opcode = &isa->opcodes[below(isa->opcode_count)];
    while (insn.opcode->format->slot_kind != slot_kind);
    if (insn.opcode->lane_type_count)
        insn.lane_bytes = insn.opcode->lane_types[below(insn.opcode->lane_type_count)].bytes;
    while (insn.opcode->format->has_size && (!insn.bytes || insn.bytes < insn.lane_bytes))
        insn.bytes = isa->sizes.selections[below(isa->sizes.count)].bytes;
    for (size_t i = 0; i < insn.opcode->format->operand_count; i++)
        randomize(&insn, i);
    return insn;
}

/* INSN's text must give WORD, and WORD must give that text. */
static void check_both_ways(const struct pim_insn *insn, const uint8_t *word)
{
    const struct pim_isa *isa = insn->isa;
    for (enum pim_syntax syntax = PIM_SYNTAX_INTEL; syntax <= PIM_SYNTAX_ATT; syntax++) {
        char text[TEXT_SIZE], again[TEXT_SIZE];
        uint8_t bits[PIM_MAX_WORD_BYTES];
        struct pim_insn read;
        struct pim_error error;
        const size_t length = pim_print(insn, syntax, text, sizeof text);
        EXPECT(pim_parse(isa, text, length, syntax, &read, again, sizeof again, &error) &&
                   pim_encode(&read, bits, &error),
               "%s: %s", text, error.message);
        EXPECT(memcmp(bits, word, isa->word_bytes) == 0, "%s gives other bits", text);
        EXPECT(pim_decode(isa, bits, isa->word_bytes, &read), "%s does not decode", text);
        pim_print(&read, syntax, again, sizeof again);
        EXPECT(strcmp(text, again) == 0, "%s came back as %s", text, again);
    }
}

START_TEST(text_survives_the_bits)
{
    const struct pim_isa *isa = load(_i);
    for (int round = 0; round < ROUNDS; round++) {
        const struct pim_insn insn = random_insn(isa, 0);
        uint8_t word[PIM_MAX_WORD_BYTES];
        struct pim_error error;
        EXPECT(pim_encode(&insn, word, &error), "%s", error.message);
        check_both_ways(&insn, word);
    }
}
END_TEST

/* Uniform words would hardly ever decode, so most are a few bits from a real one. */
static void damage_word(uint8_t *word, size_t size)
{
    for (uint32_t flips = below(8) ? 1 + below(3) : 400; flips; flips--) {
        const uint32_t bit = below(8 * size);
        word[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
}

START_TEST(a_word_round_trips_or_does_not_decode)
{
    const struct pim_isa *isa = load(_i);
    int decoded = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct pim_insn insn = random_insn(isa, 0);
        uint8_t word[PIM_MAX_WORD_BYTES];
        pim_encode(&insn, word, NULL);
        damage_word(word, isa->word_bytes);
        if (pim_decode(isa, word, isa->word_bytes, &insn)) {
            check_both_ways(&insn, word);
            decoded++;
        }
    }
    ck_assert(decoded > ROUNDS / 20 && decoded < ROUNDS - ROUNDS / 20);
}
END_TEST

/* Text cannot put an atom in another owner's slot. */
static bool is_in_place(const struct pim_insn *atom, const struct pim_slot *slot)
{
    const int owner = pim_atom_owner(atom);
    return !slot->owner_name || owner == PIM_NO_OWNER || owner == slot->owner;
}

static struct pim_bundle random_bundle(const struct pim_isa *isa)
{
    struct pim_bundle bundle;
    pim_bundle_clear(isa, &bundle);
    for (size_t i = 0; i < isa->slot_count; i++) {
        if (!below(4))
            continue;
        do
            bundle.atoms[i] = random_insn(isa, isa->slots[i].kind);
        while (!is_in_place(&bundle.atoms[i], &isa->slots[i]));
    }
    return bundle;
}

static bool are_in_place(const struct pim_bundle *bundle)
{
    for (size_t i = 0; i < bundle->isa->slot_count; i++)
        if (!is_in_place(&bundle->atoms[i], &bundle->isa->slots[i]))
            return false;
    return true;
}

START_TEST(bundles_round_trip)
{
    const struct pim_isa *isa = load(AMC);
    for (int round = 0; round < ROUNDS / 10; round++) {
        struct pim_bundle bundle = random_bundle(isa);
        uint8_t word[PIM_MAX_WORD_BYTES], again[PIM_MAX_WORD_BYTES];
        char text[TEXT_SIZE], scratch[TEXT_SIZE];
        struct pim_error error;
        EXPECT(pim_bundle_encode(&bundle, word, &error), "%s", error.message);
        if (round % 2)
            damage_word(word, isa->word_bytes);
        if (!pim_bundle_decode(isa, word, isa->word_bytes, &bundle) || !are_in_place(&bundle)) {
            EXPECT(round % 2, "a bundle does not decode");
            continue;
        }
        const size_t length = pim_bundle_print(&bundle, text, sizeof text);
        EXPECT(pim_bundle_parse(isa, text, length, &bundle, scratch, sizeof scratch, &error) &&
                   pim_bundle_encode(&bundle, again, &error),
               "%s: %s", text, error.message);
        EXPECT(memcmp(word, again, isa->word_bytes) == 0, "%s gives other bits", text);
    }
}
END_TEST

START_TEST(a_bundle_relocates_in_its_slot)
{
    static const char text[] = "ld s0.v0, [s0.r0], (A||B) || loop s0.r1, top - .";
    struct pim_bundle bundle;
    struct pim_error error;
    uint8_t word[PIM_MAX_WORD_BYTES];
    char scratch[TEXT_SIZE];
    ck_assert(
        pim_bundle_parse(load(AMC), text, strlen(text), &bundle, scratch, sizeof scratch, &error));
    ck_assert_str_eq(bundle.atoms[4].values[2].expression, "(A||B)");
    ck_assert_str_eq(bundle.atoms[10].values[1].expression, "top - .");
    ck_assert(pim_bundle_encode(&bundle, word, &error));
    ck_assert(pim_bundle_relocate(&bundle, 10, 1, -128, word, &error));
    ck_assert(!pim_bundle_relocate(&bundle, 10, 1, -96, word, &error));
    ck_assert_str_eq(text + error.column, "top - .");
    static const uint8_t expected[PIM_MAX_WORD_BYTES] = {[6] = 0x41, [59] = 6, 2, 0, 0xff, 0xff};
    ck_assert_mem_eq(word, expected, sizeof expected);
}
END_TEST

/* A copy with a few slips and no NUL after it, so that a sanitizer sees any over-read. */
static char *mistype(const char *text, size_t *length)
{
    static const char marks[] = " ,[]()+-*%$@:'\"\\.0189exr{}=#\n";
    if (!below(4))
        *length = 1 + below(*length);
    char *copy = malloc(*length);
    if (!copy)
        abort();
    memcpy(copy, text, *length);
    for (uint32_t slips = below(3); slips; slips--) {
        const uint32_t at = below(*length);
        copy[at] = marks[below(sizeof marks)];
    }
    return copy;
}

START_TEST(a_mistyped_line_is_read_or_refused)
{
    const struct pim_isa *isa = load(_i);
    for (int round = 0; round < ROUNDS; round++) {
        const enum pim_syntax syntax = (enum pim_syntax)(round % 2);
        struct pim_insn insn = random_insn(isa, 0);
        struct pim_error error = {0};
        char text[TEXT_SIZE];
        size_t length = pim_print(&insn, syntax, text, sizeof text);
        char *line = mistype(text, &length);
        EXPECT(pim_parse(isa, line, length, syntax, &insn, text, 2 * length + 32, &error) ||
                   (error.message[0] && error.column <= length),
               "no place or cause for %.*s", (int)length, line);
        free(line);
    }
}
END_TEST

START_TEST(a_mistyped_bundle_is_read_or_refused)
{
    const struct pim_isa *isa = load(AMC);
    for (int round = 0; round < ROUNDS / 20; round++) {
        struct pim_bundle bundle = random_bundle(isa);
        struct pim_error error = {0};
        char text[2 * TEXT_SIZE];
        size_t length = pim_bundle_print(&bundle, text, sizeof text);
        char *line = mistype(text, &length);
        EXPECT(pim_bundle_parse(isa, line, length, &bundle, text, 2 * length + 32, &error) ||
                   (error.message[0] && error.column <= length),
               "no place or cause for %.*s", (int)length, line);
        free(line);
    }
}
END_TEST

START_TEST(a_mistyped_description_is_read_or_refused)
{
    const struct file original = read_description(_i);
    for (int round = 0; round < (_i == RVU ? 50 : _i == AMC ? 10 : 1000); round++) {
        struct arena brief = {0};
        struct diagnostics diag = {"test", {&brief}};
        struct file file = original;
        char *text = mistype(original.bytes, &file.length);
        file.bytes = memcpy(ARENA_NEW(&brief, char, file.length + 1), text, file.length);
        EXPECT(!isagen_read(&brief, &file, &diag) == (diag.errors > 0), "round %d", round);
        free(text);
        arena_free(&brief);
    }
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("properties");
    TCase *cases = tcase_create("seeded");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_loop_test(cases, text_survives_the_bits, 0, AMC);
    tcase_add_loop_test(cases, a_word_round_trips_or_does_not_decode, 0, AMC);
    tcase_add_loop_test(cases, a_mistyped_line_is_read_or_refused, 0, AMC);
    tcase_add_loop_test(cases, a_mistyped_description_is_read_or_refused, 0, AMC + 1);
    tcase_add_test(cases, bundles_round_trip);
    tcase_add_test(cases, a_mistyped_bundle_is_read_or_refused);
    tcase_add_test(cases, a_bundle_relocates_in_its_slot);
    suite_add_tcase(suite, cases);
    return suite;
}
