/* Runs every case in the simulator and in the model, and reports the
   instructions on which they differ. An argument replaces the seed of the inputs. */

#include "config.h"

#include "state.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPORTS_PER_ENTRY = 3 };

static struct state model, real;
static struct memory memory;
static uint64_t seed = 1;
static bool avx512;
static unsigned long case_number, runs, failures;

static void fail(const struct instruction *insn, const char *what)
{
    static const struct entry *last;
    static unsigned reports;
    reports = insn->entry == last ? reports + 1 : 1;
    last = insn->entry;
    failures++;
    if (reports > REPORTS_PER_ENTRY)
        return;

    print_instruction(stdout, insn);
    printf(": %s\n  (mxcsr %#" PRIx64 ", %u lanes counted)\n", what, model.mxcsr,
           counted_lanes(insn, &model));
    fflush(stdout);
}

static bool is_nan(uint64_t value, unsigned bits)
{
    return low_bits(value, bits - 1) > (bits == 32 ? 0x7f800000 : 0x7ff0000000000000);
}

static void forgive_nan_payloads(const struct instruction *insn)
{
    unsigned bits = 8 * insn->arguments[D].lane_bytes;
    for (unsigned lane = 0; lane < insn->lanes; lane++) {
        uint64_t got = get_lane(insn, &real, D, lane);
        if (is_nan(got, bits) && is_nan(get_lane(insn, &model, D, lane), bits))
            set_lane(insn, &model, D, lane, got);
    }
}

/* Reports the first lane that differs, and makes the model agree so that later cases can pass. */
static bool agree(const struct instruction *insn, const char *name, const void *got, void *wanted,
                  size_t size)
{
    if (memcmp(got, wanted, size) == 0)
        return true;
    unsigned step = insn->lane_bytes == DWORD ? DWORD : QWORD;
    const uint8_t *left = got, *right = wanted;
    while (read_lane(left, step) == read_lane(right, step))
        left += step, right += step;

    char what[128];
    snprintf(what, sizeof what, "byte %td of %s holds %#" PRIx64 ", not %#" PRIx64,
             left - (const uint8_t *)got, name, read_lane(left, step), read_lane(right, step));
    fail(insn, what);
    memcpy(wanted, got, size);
    return false;
}

#define AGREE(part) agree(insn, #part, &real.part, &model.part, sizeof real.part)

static bool outcomes_agree(const struct instruction *insn)
{
    real.gpr[4] = model.gpr[4]; /* rsp */
    real.flags &= FLAGS_KEPT;
    real.mxcsr &= MXCSR_KEPT;
    if (insn->entry->result == ANY_NAN)
        forgive_nan_payloads(insn);

    bool good = true;
    for (unsigned i = 0; i < REGISTERS; i++) {
        char name[] = "V_0_R65536b_?";
        name[sizeof name - 2] = (char)('0' + i);
        good &= agree(insn, name, real.vectors[i], model.vectors[i], MAX_BYTES);
    }
    for (unsigned i = 0; i < (avx512 ? 32 : 16); i++)
        good &= agree(insn, "a host vector", real.zmm[i], model.zmm[i], avx512 ? 64 : 16);
    good &= AGREE(spill);
    good &= AGREE(gpr);
    good &= AGREE(flags);
    good &= AGREE(mxcsr);
    for (size_t start = PAGE; has(insn, M) && start < MEMORY; start += PERIOD)
        good &= agree(insn, "memory", memory.real + start, memory.model + start, WINDOW);
    return good;
}

static bool run_both(const struct instruction *insn)
{
    runs++;
    run_case(cases[case_number], &model, &real, avx512);
    run_model(insn, &model, &memory);
    return outcomes_agree(insn);
}

/* Every combination of edge values in the sources, in one floating-point mode. */
static bool check_edges(const struct instruction *insn, unsigned mode)
{
    enum sources sources = insn->entry->sources;
    unsigned bits = 8 * insn->arguments[A].lane_bytes, edges = edge_count(sources, bits);
    unsigned combinations = edges * (has(insn, B) ? edges : 1) * (has(insn, C) ? edges : 1);

    model.mxcsr = mxcsr_of_mode(mode);
    for (unsigned first = 0; first < combinations; first += insn->lanes) {
        for (unsigned lane = 0; lane < insn->lanes; lane++) {
            unsigned digits = first + lane;
            for (enum operand source = A; source <= C && has(insn, source); source++) {
                set_lane(insn, &model, source, lane, edge_value(sources, bits, digits % edges));
                digits /= edges;
            }
        }
        avoid_traps(insn, &model);
        if (!run_both(insn))
            return false;
    }
    return true;
}

/* Puts one bad division among good ones, in a child that should die of it. */
static void check_trap(const struct instruction *insn, uint64_t dividend, uint64_t divisor)
{
    unsigned lane = random_below(&seed, insn->lanes);
    choose_inputs(insn, 0, &model, &memory, &seed);
    set_lane(insn, &model, A, lane, dividend);
    set_lane(insn, &model, B, lane, divisor);

    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        run_case(cases[case_number], &model, &real, avx512);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || !WIFSIGNALED(status) || WTERMSIG(status) != SIGFPE)
        fail(insn, divisor ? "no SIGFPE on overflow" : "no SIGFPE on a zero divisor");
}

static void check_instruction(const struct instruction *insn)
{
    const struct entry *entry = insn->entry;
    for (unsigned round = 0; round < rounds_of(insn); round++) {
        choose_inputs(insn, round, &model, &memory, &seed);
        if (!run_both(insn))
            return;
    }
    if (entry->action != LANES || insn->placement != LOCAL || has(insn, N))
        return;

    if (entry->sources == DIVISORS || entry->sources == UDIVISORS)
        check_trap(insn, 1, 0);
    if (entry->sources == DIVISORS)
        check_trap(insn, sign_bit(8 * insn->lane_bytes), UINT64_MAX);
    for (unsigned mode = 0; insn->bytes == MAX_BYTES && mode < MODES; mode++) {
        if (!check_edges(insn, mode))
            return;
    }
}

static void visit(const struct instruction *insn)
{
    bool fused = insn->entry->sources == FLOATS && has(insn, C);
    if (!fused || __builtin_cpu_supports("fma"))
        check_instruction(insn);
    case_number++;
}

static bool map_memory(void)
{
    memory.real = mmap(NULL, MEMORY, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory.real == MAP_FAILED)
        return false;
    scramble(memory.model, MEMORY, &seed);
    for (size_t start = PAGE; start < MEMORY; start += PERIOD) {
        if (mprotect(memory.real + start, WINDOW, PROT_READ | PROT_WRITE) != 0)
            return false;
        memcpy(memory.real + start, memory.model + start, WINDOW);
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        seed = strtoull(argv[1], NULL, 0);
    if (!map_memory()) {
        perror("cannot map memory");
        return EXIT_FAILURE;
    }
    avx512 = __builtin_cpu_supports("avx512f");
    scramble(&model, sizeof model, &seed);
    each_instruction(visit);

    if (!__builtin_cpu_supports("fma"))
        puts("skipped the fused multiply-adds: this processor has none to compare with");
    printf("%lu instructions, %lu runs, %lu failures\n", case_number, runs, failures);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
