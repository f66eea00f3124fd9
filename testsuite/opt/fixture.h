/* Surveys Intel-syntax text for a unit test, which fails if it does not assemble. */

#ifndef TESTSUITE_OPT_FIXTURE_H
#define TESTSUITE_OPT_FIXTURE_H

#include "opt/flow.h"
#include "testsuite/unit.h"

/* Each test has this to itself. */
extern struct arena test_arena;

const struct survey *survey_of(const char *text);
const struct flow *flow_of(const char *text);

/* The block that starts at a label. */
const struct block *block_at(const struct flow *flow, const char *label);

/* Adds a case whose tests have the arena. */
TCase *add_case(Suite *suite, const char *name);

/* A fixed sequence for each STATE. */
uint32_t next_random(uint64_t *state);

#endif
