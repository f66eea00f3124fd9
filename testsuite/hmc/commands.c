/* Runs every HMC command beside a model of it that works on bytes, and then from several
   threads at once. With an argument, it gives a command a misaligned address. */

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 2000, THREADS = 4, TURNS = 20000, AT = 16 };

struct state {
    _Alignas(16) uint8_t memory[48];
    uint64_t data[2], answer[2];
};

enum rule { PAIR, ADD, INC, XOR, OR, NOR, AND, NAND, GT, LT, CAS, ZERO, EQ, BITS, SWAP };

#define NO_DATA "(%2)"
#define NO_ANSWER "%4, %3, (%2)"
#define ONE_TO_ONE "%3, (%2), %0"
#define TWO_TO_ONE "%4, %3, (%2), %0"
#define TWO_TO_TWO "%4, %3, (%2), %1, %0"

/* Name, operands, rule, bytes of memory, bytes of it in the answer. */
#define COMMANDS(X)                                                                                \
    X(2ADD8, NO_ANSWER, PAIR, 16, 0)                                                               \
    X(P_2ADD8, NO_ANSWER, PAIR, 16, 0)                                                             \
    X(2ADDS8R, TWO_TO_TWO, PAIR, 16, 16)                                                           \
    X(ADD16, NO_ANSWER, ADD, 16, 0)                                                                \
    X(P_ADD16, NO_ANSWER, ADD, 16, 0)                                                              \
    X(ADDS16R, TWO_TO_TWO, ADD, 16, 16)                                                            \
    X(INC8, NO_DATA, INC, 8, 0)                                                                    \
    X(P_INC8, NO_DATA, INC, 8, 0)                                                                  \
    X(XOR16, TWO_TO_TWO, XOR, 16, 16)                                                              \
    X(OR16, TWO_TO_TWO, OR, 16, 16)                                                                \
    X(NOR16, TWO_TO_TWO, NOR, 16, 16)                                                              \
    X(AND16, TWO_TO_TWO, AND, 16, 16)                                                              \
    X(NAND16, TWO_TO_TWO, NAND, 16, 16)                                                            \
    X(CASGT8, ONE_TO_ONE, GT, 8, 8)                                                                \
    X(CASLT8, ONE_TO_ONE, LT, 8, 8)                                                                \
    X(CASGT16, TWO_TO_TWO, GT, 16, 16)                                                             \
    X(CASLT16, TWO_TO_TWO, LT, 16, 16)                                                             \
    X(CASEQ8, TWO_TO_ONE, CAS, 8, 8)                                                               \
    X(CASZERO16, TWO_TO_TWO, ZERO, 16, 16)                                                         \
    X(EQ16, TWO_TO_ONE, EQ, 16, 0)                                                                 \
    X(EQ8, ONE_TO_ONE, EQ, 8, 0)                                                                   \
    X(BWR, NO_ANSWER, BITS, 8, 0)                                                                  \
    X(P_BWR, NO_ANSWER, BITS, 8, 0)                                                                \
    X(BWR8R, TWO_TO_ONE, BITS, 8, 8)                                                               \
    X(SWAP16, TWO_TO_TWO, SWAP, 16, 16)

#define DEFINE(name, operands, ...)                                                                \
    static void run_##name(void *memory, struct state *state)                                      \
    {                                                                                              \
        __asm__ volatile("HMC_" #name " " operands                                                 \
                         : "+r"(state->answer[0]), "+r"(state->answer[1])                          \
                         : "r"(memory), "r"(state->data[0]), "r"(state->data[1])                   \
                         : "memory");                                                              \
    }
COMMANDS(DEFINE)

#define ROW(name, operands, rule, bytes, answered) {#name, run_##name, rule, bytes, answered},
static const struct command {
    const char *name;
    void (*run)(void *, struct state *);
    enum rule rule;
    size_t bytes, answered;
} commands[] = {COMMANDS(ROW)};

/* The addend has LENGTH bytes, and is signed. */
static void add(uint8_t *sum, size_t bytes, const uint8_t *addend, size_t length)
{
    unsigned carry = 0;
    for (size_t i = 0; i < bytes; i++, carry >>= 8) {
        carry += sum[i] + (i < length ? addend[i] : addend[length - 1] & 0x80 ? 0xffU : 0U);
        sum[i] = (uint8_t)carry;
    }
}

static int compare_signed(const uint8_t *a, const uint8_t *b, size_t bytes)
{
    int order = (a[bytes - 1] ^ 0x80) - (b[bytes - 1] ^ 0x80);
    for (size_t i = bytes - 1; !order && i--;)
        order = a[i] - b[i];
    return order;
}

static int new_byte(enum rule rule, const uint8_t *old, const uint8_t *data, size_t bytes, size_t i)
{
    static const uint8_t zeros[16];
    const int m = old[i], x = data[i];
    switch (rule) {
    case XOR:
        return m ^ x;
    case OR:
        return m | x;
    case NOR:
        return ~m & ~x;
    case AND:
        return m & x;
    case NAND:
        return ~m | ~x;
    case GT:
        return compare_signed(data, old, bytes) > 0 ? x : m;
    case LT:
        return compare_signed(data, old, bytes) < 0 ? x : m;
    case CAS:
        return memcmp(old, data + 8, bytes) == 0 ? x : m;
    case ZERO:
        return memcmp(old, zeros, bytes) == 0 ? x : m;
    case BITS:
        return x ^ ((x ^ m) & data[8 + i]);
    default:
        return rule == SWAP ? x : m;
    }
}

static void model(const struct command *command, size_t at, struct state *state)
{
    uint8_t *memory = state->memory + at, old[16] = {0}, data[16];
    memcpy(old, memory, command->bytes);
    memcpy(data, state->data, sizeof data);
    memcpy(state->answer, old, command->answered);
    for (size_t i = 0; i < command->bytes; i++)
        memory[i] = (uint8_t)new_byte(command->rule, old, data, command->bytes, i);
    if (command->rule == EQ)
        state->answer[0] = memcmp(old, data, command->bytes) == 0;
    if (command->rule == INC)
        add(memory, 8, (const uint8_t[]){1}, 1);
    if (command->rule == ADD)
        add(memory, 16, data, 16);
    for (size_t half = 0; command->rule == PAIR && half < 16; half += 8)
        add(memory + half, 8, data + half, 4);
}

/* Mostly a few edges, so that values often are equal and carries run far. */
static uint64_t draw(void)
{
    static const uint64_t edges[] = {0, 0, 1, UINT64_MAX, INT64_MAX, 1ULL << 63, 1ULL << 31};
    static uint64_t seed = 1;
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed >> 40) % 10 < 7 ? edges[(seed >> 40) % 10] : seed;
}

static bool conforms(const struct command *command)
{
    for (size_t round = 0; round < ROUNDS; round++) {
        uint64_t words[sizeof(struct state) / 8];
        struct state got, wanted;
        for (size_t i = 0; i < sizeof words / 8; i++)
            words[i] = draw();
        memcpy(&got, words, sizeof got);
        wanted = got;
        const size_t at = AT + round % 2 * command->bytes;
        command->run(got.memory + at, &got);
        model(command, at, &wanted);
        if (memcmp(&got, &wanted, sizeof got) != 0) {
            printf("%s is wrong in round %zu\n", command->name, round);
            return false;
        }
    }
    return true;
}

static _Alignas(16) uint64_t shared[4];

static void *contend(void *unused)
{
    struct state state = {.data = {2, 3}};
    for (int turn = 0; turn < TURNS; turn++) {
        run_P_2ADD8(shared, &state);
        run_INC8(shared + 1, &state);
        __atomic_fetch_add(shared, 1, __ATOMIC_RELAXED);
        run_ADDS16R(shared + 2, &state);
        if (state.answer[0] * 3 != state.answer[1] * 2)
            __builtin_trap();
    }
    return unused;
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        run_SWAP16(shared + 1, &(struct state){.data = {0}});
    bool ok = true;
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        ok &= conforms(&commands[i]);

    static const _Alignas(16) uint64_t constant[2] = {5, 6};
    struct state state = {.data = {5, 6}};
    run_EQ16((void *)(uintptr_t)constant, &state);

    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, contend, NULL) != 0)
            return 1;
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    const uint64_t turns = (uint64_t)THREADS * TURNS;
    return !(ok && state.answer[0] == 1 && shared[0] == 3 * turns && shared[1] == 4 * turns &&
             shared[2] == 2 * turns && shared[3] == 3 * turns);
}
