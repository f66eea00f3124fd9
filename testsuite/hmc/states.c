/* Runs each case of offload.sh from many states, and prints a hash of what it leaves in the
   registers and in memory. The processor's own run gives the right hashes. */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { REGISTERS = 9, RSI = 3, RDI = 4, WORDS = 8, ROUNDS = 200 };

/* Loads rax, rcx, rdx, rsi, rdi and r8 to r11, calls CODE, and stores them again. */
void run_case(void (*code)(void), uint64_t registers[REGISTERS]);
extern void (*const cases[])(void);
_Alignas(64) uint64_t cells[WORDS];

static uint64_t draw(void)
{
    static const uint64_t edges[] = {0, UINT64_MAX, INT64_MAX};
    static uint64_t seed = 1;
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed >> 40) % 5 < 3 ? edges[(seed >> 40) % 5] : seed;
}

static uint64_t mix(uint64_t hash, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ hash >> 29 ^ words[i]) * 0x9e3779b97f4a7c15U;
    return hash;
}

int main(void)
{
    for (size_t number = 0; cases[number]; number++) {
        uint64_t hash = 0;
        for (unsigned round = 0; round < ROUNDS; round++) {
            uint64_t registers[REGISTERS];
            for (size_t i = 0; i < WORDS; i++)
                cells[i] = draw();
            for (size_t i = 0; i < REGISTERS; i++)
                registers[i] = draw();
            registers[RSI] = round % 3;
            registers[RDI] = (uintptr_t)cells + (round % 4 ? 8 : 8 + round / 4 % 8);
            run_case(cases[number], registers);
            registers[RDI] -= (uintptr_t)cells;
            hash = mix(mix(hash, registers, REGISTERS), cells, WORDS);
        }
        printf("%zu %" PRIx64 "\n", number, hash);
    }
    return 0;
}
