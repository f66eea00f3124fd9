/* The pipeline rules on amc: worked cases, and random programs against a pipeline
   that is run cycle by cycle. */

#include "config.h"

#include "support/text.h"
#include "target/pipeline.h"
#include "target/target.h"
#include "testsuite/unit.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 8, ELEMENTS = 32, ROUNDS = 3000 };

static struct arena arena;
static struct pim_machine machine;
static const struct pim_isa *amc;
static struct pim_bundle bundles[MOST_WORDS];
static struct pipeline_word words[MOST_WORDS];
static size_t word_count;
static uint64_t state;

static void set_up(void)
{
    static const char latencies[] = "latency.lane_int=2\nlatency.lane_fp=6\nlatency.lane_div=24";
    pim_machine_default(&machine);
    ck_assert(pim_machine_apply(&machine, latencies, strlen(latencies), NULL));
    amc = target_isa_by_name(&(struct target){0}, "amc");
    state = 0x9e3779b97f4a7c15;
}

static void tear_down(void)
{
    arena_free(&arena);
}

/* A target is written @N for word N, and any other is elsewhere. */
static void add_word(const char *text, size_t length)
{
    char line[256], scratch[sizeof line];
    struct pim_error error;
    memcpy(line, text, length);
    line[length] = '\0';
    char *at = strchr(line, '@');
    words[word_count] = (struct pipeline_word){&bundles[word_count],
                                               at ? strtoul(at + 1, NULL, 10) : PIPELINE_ELSEWHERE};
    if (at)
        *at = 'L';
    if (!pim_bundle_parse(amc, line, length, &bundles[word_count++], scratch, sizeof scratch,
                          &error))
        ck_abort_msg("%s: %s", line, error.message);
}

static hazard_list check(const char *program)
{
    for (word_count = 0; *program; program += *program == ';') {
        const size_t length = strcspn(program, ";");
        add_word(program, length);
        program += length;
    }
    return pipeline_check(&arena, &machine, words, word_count);
}

#define SUM "fadd s0.r1, s0.r2, s0.r2"
#define USE "mov s0.r3, s0.r1"
#define VSUM "fadd s0.v1, s0.v2, s0.v2"
#define VUSE "mov s1.v3, s0.v1"

/* A finding is its kind, its word, the word of its cause, and the cycles that are missing. */
static const char *const cases[][2] = {
    {SUM ";" USE, "read 1<0+5"},
    {SUM "; repeat 4;" USE, "read 2<0+1"},
    {SUM "; repeat 5;" USE, ""},
    {SUM "|| repeat 6;" USE, ""},
    {SUM "|| st s0.r1, [s0.r0]", ""},
    {SUM "; repeat 32 || bnez s0.r1, @2; halt", "read 1<0+5"},
    {"ld s0.r1, [s0.r2], 8; add s0.r3, s0.r1, s0.r2", ""},
    {"mov s0.r1, 4; repeat s0.r1", "read 1<0+1"},
    {"cmpeq s0.m0, s0.v0, 0; iota s0.v1, s0.m0", "read 1<0+1"},

    /* Vectors chain element by element. */
    {VSUM "|| repeat 6;" VUSE "|| repeat 32", ""},
    {VSUM "|| repeat 5;" VUSE, "read 1<0+1"},
    {VSUM "|| repeat 32; mov s0.r0, s0.v1[26]", ""},
    {VSUM "|| repeat 32; mov s0.r0, s0.v1[31]", "read 1<0+5"},
    {VSUM "|| repeat 32; mov s0.r0, s0.v1[s0.r9]", "read 1<0+5"},
    {VSUM "|| repeat 2; mov s0.r0, s0.v1[2]", ""},
    {"mov s0.v1[0], s0.r0;" VUSE "|| repeat 32", "read 1<0+1"},
    {"mov s0.v1[1], s0.r0;" VUSE "|| repeat 32", ""},

    /* A count in a register may be 1. */
    {VSUM "|| repeat s0.r9;" VUSE "|| repeat s0.r9", "read 1<0+5"},
    {VSUM "|| repeat s0.r9; repeat 5; mov s0.r0, s0.v1[31]", ""},
    {SUM "; repeat s0.r9;" USE, "read 2<0+4"},

    /* Paths. */
    {SUM "|| jump @2; repeat 32;" USE, "read 2<0+5"},
    {SUM "|| jump @2;" USE "; halt", ""},
    {SUM "|| beqz s0.r0, @3; repeat 2; nop; nop;" USE, "read 4<0+4"},
    {USE "; repeat 8;" SUM "|| loop s0.r9, @0; halt", "read 0<2+5"},
    {"fadd s0.r1, s0.r1, s0.r2 || loop s0.r9, @0; halt", "read 0<0+5"},
    {SUM "|| halt;" USE, ""},
    {SUM "|| call s0.r31, @2;" USE ";" USE "|| repeat 8 || ret s0.r31", "read 2<0+5"},
    {SUM "|| call s0.r31, @2; halt; ret s0.r31", "flight 2<0+4"},
    {SUM "; call s0.r31, other;" USE, "flight 1<0+4"},
    {VSUM "|| repeat 32 || ret s0.r31", "flight 0<0+5"},
    {VSUM "|| repeat 32; repeat 5 || ret s0.r31", ""},
    {"ld s0.v0, [s0.r0] || repeat 32 || call s0.r31, other", ""},

    /* Writes land in order. */
    {SUM "; mov s0.r1, 0", "write 1<0+4"},
    {SUM "; repeat 4; mov s0.r1, 0", ""},
    {SUM ";" SUM, ""},
    {SUM "; ld s0.r1, [s0.r0]", "write 1<0+5"},
    {SUM "|| ld s0.r1, [s0.r0]", "two 0<0+0"},
    {"ld s0.r1, [s0.r1], 8", "two 0<0+0"},
    {"const s2.r1, 0 || loop s2.r1, @1; halt", "two 0<0+0"},

    /* Owners. */
    {"mov s1.r1, 0; repeat 8; mov s0.r0, s1.r1", "foreign 2<0+0"},
    {"iota s0.v0, s1.m0", "foreign 0<0+0"},
    {"copy s0.r0, s1.r1 || copy s1.m0, s2.m0 || mov s2.v0, s3.v0 || beq s1.r0, s2.r0, @0", ""},
    {"ld s0.v0, [s1.r0], 8", "theirs 0<0+0"},
};

START_TEST(worked_cases)
{
    static const char *const kinds[] = {"read", "write", "flight", "two", "foreign", "theirs"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct text found = {.arena = &arena};
        hazard_list hazards = check(cases[i][0]);
        VECTOR_EACH(hazard, &hazards)
            text_printf(&found, "%s %zu<%zu+%u", kinds[hazard->kind], hazard->at.word,
                        hazard->cause.word, hazard->missing_cycles);
        ck_assert_msg(strcmp(text_string(&found), cases[i][1]) == 0, "%s: '%s'", cases[i][0],
                      text_string(&found));
    }
}
END_TEST

START_TEST(a_finding_names_both_instructions)
{
    const struct hazard *hazard = check(SUM ";" USE).items;
    ck_assert_str_eq(hazard->message, "mov reads s0.r1 5 cycles before it is ready");
    ck_assert_str_eq(hazard->note, "fadd writes s0.r1 here, with a latency of 6 cycles");
    hazard = check("mov s0.r0, s1.r1; ld s1.r1, [s1.r0]").items;
    ck_assert_str_eq(hazard->message,
                     "mov runs in slice 0, so it cannot read s1.r1, a scalar register of slice 1");
    ck_assert_str_eq(hazard->note, "ld writes s1.r1 here");
}
END_TEST

/* Only bytes can say this: in text, the result decides the slice. */
START_TEST(a_slice_writes_only_its_own_vectors)
{
    ck_assert_uint_eq(check("iota s0.v0").count, 0);
    bundles[0].atoms[0].values[0].number = 16;
    const hazard_list hazards = pipeline_check(&arena, &machine, words, 1);
    ck_assert_uint_eq(hazards.count, 1);
    ck_assert_int_eq(hazards.items[0].kind, HAZARD_FOREIGN_WRITE);
}
END_TEST

static uint32_t below(uint32_t count)
{
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return (uint32_t)(state >> 16) % count;
}

/* The reference knows these atoms by hand. All use one vector and one scalar. */
enum use { NONE, SCALAR, EACH, THIRD };
static const struct sample {
    const char *text;
    enum use reads, writes;
    int latency;
} samples[] = {
    {"nop", NONE, NONE, 1},
    {"fneg s0.v0, s0.v0", EACH, EACH, 6},
    {"fsqrt s0.v0, s0.v9", NONE, EACH, 24},
    {"iota s0.v0", NONE, EACH, 2},
    {"ld s0.v0, [s0.r9]", NONE, EACH, 1},
    {"st s0.v0, [s0.r9]", EACH, NONE, 1},
    {"mov s0.v0, s0.r0", SCALAR, EACH, 2},
    {"mov s0.r0, s0.v0[3]", THIRD, SCALAR, 2},
    {"mov s0.v0[3], s0.r0", SCALAR, THIRD, 2},
    {"fneg s0.v0, s0.v9", NONE, EACH, 6},
    {"fadd s0.v0, s0.v9, s0.v0[3]", THIRD, EACH, 6},
    {"fneg s0.r0, s0.r9", NONE, SCALAR, 6},
};

/* The cycle of its word in which USE touches CELL, or -1. The last cell is the scalar. */
static int cycle_of(enum use use, int cell, int count)
{
    if (use == EACH)
        return cell < count ? cell : -1;
    return cell == (use == SCALAR ? ELEMENTS : 3) && use != NONE ? 0 : -1;
}

static bool runs_safely(const struct sample *const *program, const int *counts, size_t length)
{
    int ready[ELEMENTS + 1] = {0};
    for (int now = 0; length--; now += *counts ? *counts : 1, counts++, program++) {
        for (int cell = 0; cell <= ELEMENTS; cell++) {
            const int read = cycle_of((*program)->reads, cell, *counts);
            const int write = cycle_of((*program)->writes, cell, *counts);
            if ((read >= 0 && now + read < ready[cell]) ||
                (write >= 0 && now + write + (*program)->latency <= ready[cell]))
                return false;
            if (write >= 0)
                ready[cell] = now + write + (*program)->latency;
        }
    }
    return true;
}

static bool is_spaced(const int *counts, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        uint32_t elapsed = 0;
        for (size_t j = i + 1; j < length; j++) {
            elapsed += (uint32_t)counts[j - 1];
            for (size_t a = 0; a < amc->slot_count; a += 4)
                for (size_t b = 0; b < amc->slot_count; b += 4)
                    if (pipeline_spacing(&machine, &bundles[i].atoms[a], (uint32_t)counts[i],
                                         &bundles[j].atoms[b], (uint32_t)counts[j])
                            .cycles > elapsed)
                        return false;
        }
    }
    return true;
}

/* The first word's count is in a register if _i is 1: then every count must be safe. */
START_TEST(the_rules_are_exact)
{
    enum { LENGTH = 3 };
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const struct sample *program[LENGTH];
        int counts[LENGTH];
        struct text text = {.arena = &arena};
        for (size_t i = 0; i < LENGTH; i++) {
            program[i] = &samples[below(COUNT_OF(samples))];
            counts[i] = 1 + (int)below(below(4) ? 8 : ELEMENTS);
            text_printf(&text, "%s || repeat %s%d;", program[i]->text, _i && !i ? "s1.r" : "",
                        _i && !i ? 0 : counts[i]);
        }
        const bool is_accepted = check(text_string(&text)).count == 0;
        bool is_safe = runs_safely(program, counts, LENGTH);
        for (int count = 0; _i && count <= ELEMENTS; count++) {
            counts[0] = count;
            is_safe &= runs_safely(program, counts, LENGTH);
        }
        if (is_accepted != is_safe || (!_i && is_spaced(counts, LENGTH) != is_safe))
            ck_abort_msg("%s is %s", text_string(&text), is_safe ? "safe" : "not safe");
        accepted += is_accepted;
    }
    ck_assert(accepted > ROUNDS / 10 && accepted < ROUNDS - ROUNDS / 10);
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("pipeline");
    TCase *tests = tcase_create("rules");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, worked_cases);
    tcase_add_test(tests, a_finding_names_both_instructions);
    tcase_add_test(tests, a_slice_writes_only_its_own_vectors);
    tcase_add_loop_test(tests, the_rules_are_exact, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
