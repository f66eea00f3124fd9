/* Runs random words on random registers, and compares every register and all memory with the
   reference's. Each entry of the table leads several words, first alone and then in company.
   The image is built here, in memory, so that a word need not obey the pipeline's rules. */

#include "config.h"

#include "libisa/image.h"
#include "testsuite/launch/reference.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <pim/launch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 64, MOST_WORDS = 1 << 14, ROUNDS = 8, STATES = 2, WORDS_PER_CASE = 4 };

/* What each slice's registers are for. A word uses only the first few of any kind, so that its
   atoms often meet. */
enum { DATA = 0, POINTERS = 4, STRIDES = 8, COUNTS = 12, KIND_COUNT = 4, INDICES = 3 };
enum { TESTED_SCALARS = 16, UNTAKEN = 28 };

static struct {
    struct pim_image header;
    struct pim_image_part part;
    char strings[8];
    uint8_t code[MOST_WORDS][WORD_BYTES];
} image;

static const struct pim_isa *isa;
static struct state state, given, wanted;
static uint32_t load_routine, save_routine;

static uint64_t random_bits(void)
{
    static uint64_t seed = 0x2545f4914f6cdd1d;
    seed ^= seed << 13;
    seed ^= seed >> 7;
    return seed ^= seed << 17;
}

static int64_t between(int64_t least, int64_t most)
{
    return least + (int64_t)(random_bits() % (uint64_t)(most - least + 1));
}

static uint64_t random_value(void)
{
    static const double corners[] = {0.0, -0.0,   1.0,     -1.5,      INFINITY, -INFINITY,
                                     NAN, 0x1p63, -0x1p63, 0x1p-1074, 0x1p1023, 2.5};
    double real = (double)between(-1000000, 1000000) / 1024.5;
    uint64_t bits;
    switch (between(0, 7)) {
    case 0:
    case 1:
        return random_bits();
    case 2:
        return (uint64_t)between(-3, 3) | 1;
    case 3:
        real = corners[between(0, sizeof corners / sizeof *corners - 1)];
        break;
    default:
        break;
    }
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static void shuffle_state(void)
{
    for (size_t i = 0; i < SLICES * VECTORS; i++)
        for (size_t j = 0; i % VECTORS <= INDICES && j < ELEMENTS; j++)
            state.vectors[i][j] =
                i % VECTORS == INDICES ? (uint64_t)between(-20, 20) : random_value();
    for (uint64_t *slice = state.scalars; slice < state.scalars + SLICES * SCALARS;
         slice += SCALARS) {
        for (size_t i = 0; i < KIND_COUNT; i++) {
            slice[DATA + i] = between(0, 3) ? random_value() : (uint64_t)between(-1, 2);
            slice[POINTERS + i] = (uintptr_t)state.memory + MEMORY_BYTES / 2 +
                                  (uint64_t)(between(-60, 60) * (i ? 8 : 1));
            slice[STRIDES + i] = (uint64_t)(i ? 8 * between(-2, 3) : between(-24, 24));
            slice[COUNTS + i] = (uint64_t)between(-4, 40);
        }
        slice[UNTAKEN] = 0;
    }
    for (size_t i = 0; i < SLICES * MASKS; i++)
        state.masks[i] = i % MASKS ? (uint32_t)random_bits() : between(0, 1) ? UINT32_MAX : 0;
    for (size_t i = 0; i < MEMORY_BYTES; i += sizeof(uint64_t))
        memcpy(&state.memory[i], &(uint64_t){random_value()}, sizeof(uint64_t));
}

static void put_word(const struct pim_bundle *word)
{
    struct pim_error error = {.message = "the image is full"};
    if (image.header.code.count == MOST_WORDS ||
        !pim_bundle_encode(word, image.code[image.header.code.count++], &error)) {
        puts(error.message);
        exit(1);
    }
}

__attribute__((format(printf, 1, 2))) static void put(const char *format, ...)
{
    char text[128], scratch[512];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct pim_bundle word;
    struct pim_error error;
    if (!pim_bundle_parse(isa, text, (size_t)length, &word, scratch, sizeof scratch, &error)) {
        printf("%s: %s\n", text, error.message);
        exit(1);
    }
    put_word(&word);
}

static int distance_to(uint32_t word)
{
    return ((int)word - (int)image.header.code.count) * WORD_BYTES;
}

/* Between the lane's registers and STATE, through r31 and r29. */
static void put_transfer(bool loads)
{
    const char *move = loads ? "ld" : "st";
    for (int s = 0; s < SLICES; s++) {
        put("const s%d.r31, %p", s, (void *)state.vectors[s * VECTORS]);
        for (int i = 0; i <= INDICES; i++)
            put("%s s%d.v%d, [s%d.r31], 8 || repeat 32", move, s, i, s);
        put("const s%d.r31, %p", s, (void *)&state.scalars[s * SCALARS]);
        for (int i = 0; i < TESTED_SCALARS; i++)
            put("%s s%d.r%d, [s%d.r31, %d]", move, s, i, s, 8 * i);
        if (s == 1 && !loads)
            put("st s1.r%d, [s1.r31, %d]", UNTAKEN, 8 * UNTAKEN);
        put("const s%d.r31, %p", s, (void *)&state.masks[s * MASKS]);
        for (int i = 0; i < MASKS; i++) {
            if (!loads)
                put("mov s%d.r29, s%d.m%d", s, s, i);
            put("%s s%d.r29, [s%d.r31], 8", move, s, s);
            if (loads)
                put("mov s%d.m%d, s%d.r29 || repeat 32", s, i, s);
        }
    }
}

static struct pim_value random_operand(const struct pim_insn *atom, size_t i, uint32_t slice)
{
    const struct pim_operand *operand = atom->opcode->format->operands[i];
    const struct pim_operand_type *type = operand->type;
    const enum pim_role role = operand->role;
    struct pim_value value = {.present = !operand->optional || between(0, 1)};
    if (type->kind == PIM_REGISTER) {
        const bool is_own = operand->writes || (type->is_private && !operand->anywhere);
        const uint32_t kind = role == PIM_ROLE_BASE     ? POINTERS
                              : role == PIM_ROLE_STRIDE ? STRIDES
                              : role == PIM_ROLE_COUNT  ? COUNTS
                                                        : DATA;
        value.number =
            (is_own ? slice : (uint32_t)between(0, SLICES - 1)) * (type->count / SLICES) +
            (role == PIM_ROLE_INDEX ? INDICES : kind + (uint32_t)between(0, 3));
    } else if (type->pc_relative) {
        value.integer = 2 * WORD_BYTES;
    } else if (role == PIM_ROLE_STRIDE || role == PIM_ROLE_OFFSET) {
        value.integer = between(0, 1) ? 8 : between(-24, 24);
    } else if (type->lane_sized) {
        value.integer = (int64_t)random_value();
    } else {
        const struct pim_range range = pim_operand_range(atom, i);
        value.integer = between(0, 2) ? between(range.least, range.most) : range.most;
    }
    return value;
}

static bool has_two_writers(const struct pim_bundle *word)
{
    bool is_written[3][SLICES * SCALARS] = {{false}};
    for (const struct pim_insn *atom = word->atoms; atom < word->atoms + isa->slot_count; atom++) {
        for (size_t i = 0; i < atom->opcode->format->operand_count; i++) {
            const struct pim_operand *operand = atom->opcode->format->operands[i];
            if (!operand->writes)
                continue;
            const size_t bank = operand->type->element_bits == 1 ? 2 : operand->type->elements > 1;
            if (is_written[bank][atom->values[i].number])
                return true;
            is_written[bank][atom->values[i].number] = true;
        }
    }
    return false;
}

/* The rest need an image around them, and have scripts of their own. */
static bool stands_alone(const struct pim_opcode *opcode)
{
    return opcode->flow != PIM_FLOW_CALL && opcode->flow != PIM_FLOW_RETURN &&
           opcode->flow != PIM_FLOW_HALT && strcmp(opcode->name, "la") != 0;
}

static void try_adding(struct pim_bundle *word, const struct pim_opcode *opcode)
{
    struct pim_insn atom = {isa, opcode, 0, opcode->lane_types[0].bytes};
    const uint32_t slice = (uint32_t)between(0, SLICES - 1);
    for (size_t i = 0; i < opcode->format->operand_count; i++)
        atom.values[i] = random_operand(&atom, i, slice);
    const int slot = pim_bundle_find_slot(word, &atom, NULL);
    if (slot < 0 || !stands_alone(opcode))
        return;
    const struct pim_insn former = word->atoms[slot];
    word->atoms[slot] = atom;
    if (has_two_writers(word))
        word->atoms[slot] = former;
}

static const struct pim_opcode *random_entry(const char *name)
{
    for (;;) {
        const struct pim_opcode *opcode = &isa->opcodes[between(0, (int64_t)isa->opcode_count - 1)];
        if (!name || strcmp(opcode->name, name) == 0)
            return opcode;
    }
}

static void put_case(const struct pim_opcode *leader, int company)
{
    struct pim_bundle word;
    pim_bundle_clear(isa, &word);
    try_adding(&word, leader);
    try_adding(&word, random_entry("repeat"));
    for (int i = 0; i < company; i++)
        try_adding(&word, random_entry(NULL));
    put("call s0.r30, %d", distance_to(load_routine));
    put_word(&word);
    put("const s1.r%d, 1", UNTAKEN);
    put("jump %d", distance_to(save_routine));
}

static bool agree(const char *what, const uint64_t *got, const uint64_t *want, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const bool is_nan = got[i] << 1 > UINT64_C(0x7ff) << 53;
        if (want[i] == ANY_NAN ? !is_nan : got[i] != want[i]) {
            printf("%s, cell %zu: %#" PRIx64 ", not %#" PRIx64 "\n", what, i, got[i], want[i]);
            return false;
        }
    }
    return true;
}

#define AGREE(member)                                                                              \
    agree(#member, (const void *)state.member, (const void *)wanted.member,                        \
          sizeof state.member / sizeof(uint64_t))

static bool run_case(uint32_t entry, const struct pim_bundle *word)
{
    static const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const struct pim_kernel kernel = {PIM_KERNEL_MAGIC, PIM_IMAGE_VERSION, &image.header, "case",
                                      entry * WORD_BYTES};
    shuffle_state();
    given = state;
    fesetround(roundings[between(0, 3)]);
    const struct outcome outcome = reference_run(word, &state);
    wanted = state;
    wanted.scalars[SCALARS + UNTAKEN] = !outcome.is_taken;
    state = given;

    struct pim_error error;
    const pim_job job = pim_launch(&kernel, pim_lane_range(entry % 32, 1), NULL, 0, &error);
    fesetround(FE_TONEAREST);
    if (job && pim_wait(job, &error))
        return !outcome.divides_badly && (outcome.is_unsure || (AGREE(vectors) && AGREE(scalars) &&
                                                                AGREE(masks) && AGREE(memory)));
    if (outcome.divides_badly && strstr(error.message, "division"))
        return true;
    puts(error.message);
    return false;
}

int main(void)
{
    for (const struct pim_isa *const *each = pim_builtin_isas; !isa; each++)
        isa = strcmp((*each)->name, "amc") == 0 ? *each : NULL;
    image.part.tag = isa->tag;
    image.header = (struct pim_image){
        .version = PIM_IMAGE_VERSION,
        .bytes = (uint32_t)((char *)image.code - (char *)&image),
        .word_bytes = WORD_BYTES,
        .code = {(uint32_t)((char *)image.code - (char *)&image), 0},
        .parts = {(uint32_t)((char *)&image.part - (char *)&image), 1},
        .strings = {(uint32_t)(image.strings - (char *)&image), sizeof image.strings}};
    load_routine = image.header.code.count;
    put_transfer(true);
    put("ret s0.r30");
    save_routine = image.header.code.count;
    put_transfer(false);
    put("halt");

    const uint32_t first = image.header.code.count;
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < isa->opcode_count; i++)
            put_case(&isa->opcodes[i], round < ROUNDS / 2 ? 0 : 3 * round);

    unsigned failures = 0;
    for (uint32_t entry = first; entry < image.header.code.count; entry += WORDS_PER_CASE) {
        struct pim_bundle word;
        char text[1024];
        pim_bundle_decode(isa, image.code[entry + 1], WORD_BYTES, &word);
        for (int i = 0; i < STATES; i++) {
            if (!run_case(entry, &word)) {
                pim_bundle_print(&word, text, sizeof text);
                printf("wrong: %s\n", text);
                failures++;
            }
        }
    }
    printf("%u words, %u wrong\n", (image.header.code.count - first) / WORDS_PER_CASE, failures);
    return failures != 0;
}
