#include "config.h"

#include "testsuite/opt/fixture.h"

#include <string.h>

struct arena test_arena;

const struct survey *survey_of(const char *text)
{
    struct diagnostics diag = {.tool = "test", .text.arena = &test_arena};
    struct target *target = ARENA_NEW(&test_arena, struct target, 1);
    struct survey *survey = ARENA_NEW(&test_arena, struct survey, 1);
    const struct assemble_options options = {target, true, PIM_SYNTAX_INTEL};
    struct file file = {"test.s", text, strlen(text)};
    const bool ok = target_resolve(target, &test_arena, &diag) &&
                    file_normalize(&test_arena, &file, &diag) &&
                    survey_file(&test_arena, &options, &file, survey, &diag);
    temporaries_remove();
    ck_assert_msg(ok, "%s", text_string(&diag.text));
    return survey;
}

const struct flow *flow_of(const char *text)
{
    struct flow *flow = ARENA_NEW(&test_arena, struct flow, 1);
    flow_build(&test_arena, survey_of(text), "", flow);
    return flow;
}

const struct block *block_at(const struct flow *flow, const char *label)
{
    VECTOR_EACH(symbol, &flow->survey->symbols) {
        if (!symbol->name || strcmp(symbol->name, label) != 0)
            continue;
        VECTOR_EACH(block, &flow->blocks)
            if ((*block)->section == &flow->survey->sections.items[symbol->section] &&
                (*block)->insns[0].offset == symbol->offset)
                return *block;
    }
    return NULL;
}

static void free_arena(void)
{
    arena_free(&test_arena);
}

TCase *add_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_set_timeout(tests, 120);
    suite_add_tcase(suite, tests);
    return tests;
}

uint32_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 32);
}
