/* What limits a loop whose data is in the first cache: width, ports or a chain. */

#include "config.h"

#include "testsuite/host/rig.h"

enum { ITERATIONS = 10000, MAX_BODY = 8 };

static double cycles_per_iteration(const struct core_instruction *body, size_t count)
{
    static const uint64_t addresses[MAX_BODY] = {0};
    const struct core_block *block = prepare(body, count);
    const uint64_t before = pimsim_core_now(core);
    for (size_t i = 0; i < ITERATIONS; i++)
        pimsim_core_run(core, block, addresses);
    return cycles_since(before) / ITERATIONS;
}

/* Each is repeated MAX_BODY times to make a loop. */
static const struct {
    const char *settings;
    struct core_instruction instruction;
    double cycles;
} repeats[] = {
    {"host.issue_width = 4", {.class = CORE_INT_ALU, .writes = RAX}, 0.25},
    {"host.issue_width = 2", {.class = CORE_INT_ALU, .writes = RAX}, 0.5},
    {"host.load_ports = 2", {.loads = 1, .access_bytes = 8}, 0.5},
    {"host.store_ports = 1", {.stores = 1, .access_bytes = 8}, 1},
    {"host.l1.bytes_per_cycle = 32", {.loads = 1, .access_bytes = 64}, 2},
    {"host.vector_ports = 2", {.class = CORE_FP_MUL, .writes = XMM(0)}, 0.5},
    {"host.divider_cycles = 4", {.class = CORE_FP_DIV}, 4},
    {"host.divider_cycles = 4", {.class = CORE_FP_DIV, .vector_bytes = 64}, 16},
    {"host.divider_bytes = 32", {.class = CORE_FP_DIV, .vector_bytes = 64}, 8},
    {"host.latency.int_mul = 7", {.class = CORE_INT_MUL, .reads = RAX, .writes = RAX}, 7},
    {"host.latency.fp_add = 9", {.class = CORE_FP_ADD, .reads = XMM(31), .writes = XMM(31)}, 9},
    /* A sum's loads are off its chain; a list's are on it. */
    {"host.latency.fp_add = 3",
     {.class = CORE_FP_ADD, .reads = XMM(0), .writes = XMM(0), .loads = 1, .access_bytes = 8},
     3},
    {"host.l1.cycles = 6", {.address_reads = RAX, .writes = RAX, .loads = 1, .access_bytes = 8}, 6},
    /* A counter in memory. */
    {"host.latency.forward = 8",
     {.class = CORE_INT_ALU, .loads = 1, .updates = true, .access_bytes = 8},
     8 + 1},
};

START_TEST(a_repeated_instruction_meets_its_bound)
{
    start(repeats[_i].settings);
    struct core_instruction body[MAX_BODY];
    for (size_t i = 0; i < MAX_BODY; i++)
        body[i] = repeats[_i].instruction;
    ASSERT_NEAR(cycles_per_iteration(body, MAX_BODY) / MAX_BODY, repeats[_i].cycles);
    ck_assert_uint_eq(counters.instructions, MAX_BODY * ITERATIONS);
}

START_TEST(chains_overlap_and_the_longest_decides)
{
    start("");
    const struct core_instruction body[] = {
        {.class = CORE_FP_MUL, .reads = XMM(0), .writes = XMM(1)},
        {.class = CORE_FP_ADD, .reads = XMM(2), .writes = XMM(2)},
        {.class = CORE_FP_ADD, .reads = XMM(1), .writes = XMM(0)},
        {.class = CORE_FP_DIV, .reads = XMM(0), .writes = XMM(3)},
    };
    ASSERT_NEAR(cycles_per_iteration(body, COUNT(body)),
                machine.host.latency.fp_mul + machine.host.latency.fp_add);
}

START_TEST(a_comparison_and_its_jump_take_one_slot)
{
    start("host.issue_width = 1");
    const struct core_instruction body[] = {
        {.class = CORE_INT_ALU, .reads = RAX, .writes = RAX | FLAGS},
        {.class = CORE_INT_ALU, .reads = RAX | RCX, .writes = FLAGS},
        {.reads = FLAGS},
    };
    ASSERT_NEAR(cycles_per_iteration(body, COUNT(body)), 2);
    ck_assert_uint_eq(counters.instructions, 3 * ITERATIONS);
}

START_TEST(a_library_call_waits_for_its_argument)
{
    start("");
    const struct core_instruction divide = {.class = CORE_FP_DIV, .writes = XMM(0)};
    pimsim_core_run(core, prepare(&divide, 1), NULL);
    const uint64_t argument = pimsim_core_now(core);
    pimsim_core_call(core, CORE_POW);
    ASSERT_NEAR(cycles_since(argument), machine.host.libm.pow);
}

START_TEST(work_goes_on_under_a_hold_but_not_under_an_advance)
{
    const struct core_instruction divide = {.class = CORE_INT_DIV};
    start("");
    pimsim_core_hold(core, MEMORY_PS);
    pimsim_core_run(core, prepare(&divide, 1), NULL);
    ck_assert_uint_eq(pimsim_core_now(core), MEMORY_PS);
    pimsim_core_advance(core, MEMORY_PS);
    pimsim_core_run(core, prepare(&divide, 1), NULL);
    ck_assert_double_ge(cycles_since(MEMORY_PS), machine.host.latency.int_div);
}

TCase *chain_tests(void)
{
    TCase *tests = tcase_create("chains");
    tcase_add_loop_test(tests, a_repeated_instruction_meets_its_bound, 0, COUNT(repeats));
    tcase_add_test(tests, chains_overlap_and_the_longest_decides);
    tcase_add_test(tests, a_comparison_and_its_jump_take_one_slot);
    tcase_add_test(tests, a_library_call_waits_for_its_argument);
    tcase_add_test(tests, work_goes_on_under_a_hold_but_not_under_an_advance);
    return tests;
}
