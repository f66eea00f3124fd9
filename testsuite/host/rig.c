/* The rig for the host model's unit tests, and its stand-in for the cube. */

#include "config.h"

#include "testsuite/host/rig.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct pim_machine machine;
struct core *core;
struct core_counters counters;
uint64_t requests;

uint64_t pimsim_cube_host_read(struct cube *cube, uint64_t address, uint32_t bytes, uint64_t now)
{
    (void)cube;
    if (bytes == 0 || address % machine.block_bytes + bytes > machine.block_bytes)
        ck_abort_msg("a request is not within one block");
    requests++;
    return now + MEMORY_PS;
}

uint64_t pimsim_cube_host_write(struct cube *cube, uint64_t address, uint32_t bytes, uint64_t now)
{
    return pimsim_cube_host_read(cube, address, bytes, now);
}

void finish(void)
{
    if (core)
        munmap(core, pimsim_core_size(&machine));
    core = NULL;
}

void start(const char *settings)
{
    finish();
    struct pim_error error;
    pim_machine_default(&machine);
    ck_assert(pim_machine_apply(&machine, settings, strlen(settings), &error));
    ck_assert(pim_machine_check(&machine, &error));
    void *memory = mmap(NULL, pimsim_core_size(&machine), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(memory, MAP_FAILED);
    counters = (struct core_counters){0};
    requests = 0;
    core = pimsim_core_init(memory, &machine, NULL, &counters);
}

const struct core_block *prepare(const struct core_instruction *instructions, size_t count)
{
    static uint64_t memory[256];
    if (pimsim_core_block_size(count) > sizeof memory)
        abort();
    return pimsim_core_prepare(core, memory, instructions, count);
}

double cycles_since(uint64_t time)
{
    return (double)(pimsim_core_now(core) - time) * machine.host.clock_mhz / 1e6;
}

double memory_cycles(void)
{
    return machine.host.l3.cycles + machine.host.uncore_cycles +
           (double)MEMORY_PS * machine.host.clock_mhz / 1e6;
}

static double run_alone(const struct core_instruction *instruction, uint64_t address)
{
    const uint64_t before = pimsim_core_now(core);
    pimsim_core_advance(core, before);
    pimsim_core_run(core, prepare(instruction, 1), &address);
    return cycles_since(before);
}

double load(uint64_t address)
{
    return run_alone(&(struct core_instruction){.loads = 1, .access_bytes = 8}, address);
}

double store(uint64_t address)
{
    return run_alone(&(struct core_instruction){.stores = 1, .access_bytes = 8}, address);
}

Suite *unit_suite(void)
{
    Suite *suite = suite_create("host model");
    TCase *cases[] = {cache_tests(), chain_tests(), miss_tests(), coherence_tests()};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tcase_add_checked_fixture(cases[i], NULL, finish);
        tcase_set_timeout(cases[i], 60);
        suite_add_tcase(suite, cases[i]);
    }
    return suite;
}
