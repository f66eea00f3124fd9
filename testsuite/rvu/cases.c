/* The instructions under test: each entry at each lane width and size, with and
   without each optional operand, in each placement. Which registers, constants
   and form of address it gets is left to a seeded generator. */

#include "cases.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { RSP = 4, GPRS = 16, MAX_OPERANDS = 6 };

static const struct spelling {
    const char *name;
    enum operand operand;
    bool half;
} spellings[] = {
    {"d", D}, {"dn", D, true}, {"v", V},     {"vn", V, true}, {"a", A},  {"an", A, true},
    {"b", B}, {"c", C},        {"x", X},     {"k", K},        {"n", N},  {"s", S},
    {"j", J}, {"g", G},        {"gd", G},    {"f", F},        {"fd", F}, {"w", W},
    {"p", P}, {"o", O},        {"imm", IMM}, {"m", M},        {"md", M},
};

/* SplitMix64 (Steele, Lea and Flood, OOPSLA 2014). */
uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

unsigned random_below(uint64_t *seed, size_t limit)
{
    return (unsigned)((random_bits(seed) >> 32) * limit >> 32);
}

/* Takes one name from a list of operands; NULL at its end. */
static const struct spelling *next_operand(const char **list)
{
    size_t length = strcspn(*list, " ");
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        if (strlen(spellings[i].name) == length && !memcmp(spellings[i].name, *list, length)) {
            *list += length + strspn(*list + length, " ");
            return &spellings[i];
        }
    }
    assert(length == 0);
    return NULL;
}

/* Draws from the numbers below LIMIT that are not yet in the set TAKEN. */
static unsigned take(uint64_t *seed, unsigned limit, unsigned *taken)
{
    unsigned number;
    do
        number = random_below(seed, limit);
    while (*taken >> number & 1);
    *taken |= 1U << number;
    return number;
}

/* The first vault of the operand's register that includes VAULT. */
static unsigned align_vault(const struct instruction *insn, enum operand operand, unsigned vault)
{
    unsigned vaults = insn->lanes * insn->arguments[operand].lane_bytes / VPU_BYTES;
    return vaults > 1 ? vault - vault % vaults : vault;
}

static void choose_vectors(struct instruction *insn, uint64_t *seed)
{
    struct argument *arguments = insn->arguments;
    unsigned home = random_below(seed, VAULTS), taken = 0, count = 0;
    enum operand sources[MAX_OPERANDS];

    for (enum operand operand = D; operand <= K; operand++) {
        if (!has(insn, operand))
            continue;
        unsigned vault = insn->placement == REMOTE ? random_below(seed, VAULTS) : home;
        arguments[operand].vault = align_vault(insn, operand, vault);
        arguments[operand].number = take(seed, REGISTERS, &taken);
        if (operand != D)
            sources[count++] = operand;
    }
    if (insn->placement == LOCAL || count == 0)
        return;
    /* In other vaults the same index is usually another register; in the same, it overlaps. */
    arguments[D].number = arguments[sources[random_below(seed, count)]].number;
    if (has(insn, B) && random_below(seed, 4) == 0)
        arguments[B].number = arguments[A].number;
}

static void choose_scalars(struct instruction *insn, uint64_t *seed)
{
    struct argument *arguments = insn->arguments;
    const unsigned factors[] = {0, 1, 3, insn->lane_bytes, insn->lane_bytes, 24, 128, 255};
    const unsigned scales[] = {0, 0, 1, 2, 4, 8};
    unsigned taken = 1U << RSP;

    for (enum operand operand = N; operand <= G; operand++)
        arguments[operand].number = take(seed, GPRS, &taken);
    if (insn->placement == OVERLAP && has(insn, J))
        arguments[G].number = arguments[J].number;
    arguments[F].number = random_below(seed, __builtin_cpu_supports("avx512f") ? 32 : 16);
    arguments[W].number = factors[random_below(seed, sizeof factors / sizeof *factors)];
    arguments[P].number = random_below(seed, insn->lanes);
    arguments[O].number = random_below(seed, SPILL_BYTES / insn->bytes) * insn->bytes;
    arguments[IMM].number = low_bits(random_bits(seed), 8 * insn->lane_bytes);
    arguments[M].number = take(seed, GPRS, &taken);
    insn->address.index = take(seed, GPRS, &taken);
    insn->address.scale = scales[random_below(seed, sizeof scales / sizeof *scales)];
    insn->address.displacement = random_below(seed, 2) ? (int32_t)random_bits(seed) : 0;
}

/* False if the entry lacks an optional operand that is asked for. */
static bool lay_out(struct instruction *insn, bool mask, bool count)
{
    const char *list = insn->entry->operands;
    for (const struct spelling *spelling; (spelling = next_operand(&list));) {
        insn->arguments[spelling->operand] = (struct argument){
            .present = true, .lane_bytes = insn->lane_bytes / (spelling->half ? 2 : 1)};
    }
    if ((mask && !has(insn, K)) || (count && !has(insn, N)))
        return false;
    insn->arguments[K].present = mask;
    insn->arguments[N].present = count;
    return true;
}

static void each_variant(struct instruction shape, uint64_t *seed,
                         void (*visit)(const struct instruction *))
{
    for (unsigned options = 0; options < 4; options++) {
        for (shape.placement = LOCAL; shape.placement < PLACEMENTS; shape.placement++) {
            struct instruction insn = shape;
            if (!lay_out(&insn, options & 2, options & 1))
                continue;
            choose_vectors(&insn, seed);
            choose_scalars(&insn, seed);
            visit(&insn);
        }
    }
}

void each_instruction(void (*visit)(const struct instruction *))
{
    uint64_t seed = 1;
    for (const struct entry *entry = entries; entry < entries + entry_count; entry++) {
        if (entry->lanes == NONE)
            visit(&(struct instruction){entry});
        for (unsigned lane = DWORD; lane <= QWORD; lane *= 2) {
            if (!(entry->lanes & lane))
                continue;
            for (unsigned bytes = lane; bytes <= MAX_BYTES; bytes *= 2)
                each_variant((struct instruction){entry, bytes, lane, bytes / lane}, &seed, visit);
        }
    }
}

static void print_gpr(FILE *stream, uint64_t number, unsigned bytes)
{
    static const char *const legacy[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
    if (number < 8)
        fprintf(stream, "%c%s", bytes == 4 ? 'e' : 'r', legacy[number]);
    else
        fprintf(stream, "r%" PRIu64 "%s", number, bytes == 4 ? "d" : "");
}

static void print_address(FILE *stream, const struct instruction *insn)
{
    fputc('[', stream);
    print_gpr(stream, insn->arguments[M].number, 8);
    if (insn->address.scale) {
        fputc('+', stream);
        print_gpr(stream, insn->address.index, 8);
        fprintf(stream, "*%u", insn->address.scale);
    }
    if (insn->address.displacement)
        fprintf(stream, "%+" PRId32, insn->address.displacement);
    fputc(']', stream);
}

static void print_operand(FILE *stream, const struct instruction *insn, enum operand operand)
{
    const struct argument *argument = &insn->arguments[operand];
    if (operand <= K)
        fprintf(stream, "V_%u_R%ub_%" PRIu64, argument->vault,
                8 * insn->lanes * argument->lane_bytes, argument->number);
    else if (operand <= G)
        print_gpr(stream, argument->number, operand == G ? insn->lane_bytes : 8);
    else if (operand == M)
        print_address(stream, insn);
    else
        fprintf(stream, "%s%" PRIu64, operand == F ? "xmm" : "", argument->number);
}

void print_instruction(FILE *stream, const struct instruction *insn)
{
    if (insn->entry->lanes == NONE)
        fprintf(stream, "PIM_%s", insn->entry->name);
    else
        fprintf(stream, "PIM_%uB_%s_%s", insn->bytes, insn->entry->name,
                insn->lane_bytes == DWORD ? "DWORD" : "QWORD");

    const char *list = insn->entry->operands, *separator = " ";
    for (const struct spelling *spelling; (spelling = next_operand(&list));) {
        if (has(insn, spelling->operand)) {
            fputs(separator, stream);
            print_operand(stream, insn, spelling->operand);
            separator = ", ";
        }
    }
}
