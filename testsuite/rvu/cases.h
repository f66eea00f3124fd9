/* The conformance test of RVU, in outline.

   entries.def says what each instruction should do. cases.c turns it into some
   thousands of concrete instructions, which generate.c prints for pim-as.
   conform.c runs each one several times: inputs.c fills a whole machine state,
   harness.s runs the instruction from that state, model.c does the same in
   scalar C, and every byte of the two outcomes must agree. */

#ifndef TESTSUITE_RVU_CASES_H
#define TESTSUITE_RVU_CASES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* The machine is hmc2. */
enum { VAULTS = 32, REGISTERS = 8, VPU_BYTES = 256, MAX_BYTES = VAULTS * VPU_BYTES };
enum { MAX_LANES = MAX_BYTES / 4, SPILL_BYTES = 2 * MAX_BYTES };

/* As rvu.isa names them, without the suffixes that mean "narrow" and "destination".
   D to K are vector registers, and N to G general ones. */
enum operand { D, V, A, B, C, X, K, N, S, J, G, F, W, P, O, IMM, M, OPERANDS };

enum action {
    LANES,
    FOLDS,
    NUMBER,
    REPEAT,
    REPEAT_MEMORY,
    EXTRACT,
    READ,
    WRITE,
    SPILL,
    FILL,
    NOTHING
};

struct entry {
    const char *name, *operands;
    enum { NONE = 0, DWORD = 4, QWORD = 8, BOTH = DWORD | QWORD } lanes;
    enum action action;
    enum sources { INTEGERS, DIVISORS, UDIVISORS, FLOATS } sources;
    enum { EXACT, ANY_NAN } result;
    uint64_t (*value)(uint64_t a, uint64_t b, uint64_t c, unsigned bits);
};

extern const struct entry entries[];
extern const size_t entry_count;

/* Where an instruction's vector registers lie. */
enum placement {
    LOCAL,   /* all different, in the same vaults */
    REMOTE,  /* anywhere */
    OVERLAP, /* the destination is also a source */
    PLACEMENTS
};

struct argument {
    bool present;
    unsigned vault, lane_bytes; /* of a vector register */
    uint64_t number;            /* a register's, or the constant itself */
};

struct instruction {
    const struct entry *entry;
    unsigned bytes, lane_bytes, lanes;
    enum placement placement;
    struct argument arguments[OPERANDS]; /* M's number is its base register */
    struct {
        unsigned index, scale; /* no index if the scale is 0 */
        int32_t displacement;
    } address;
};

/* Visits the same instructions, in the same order, in every program. */
void each_instruction(void (*visit)(const struct instruction *));
void print_instruction(FILE *stream, const struct instruction *insn);

/* Seeded random numbers: any 64 bits, or one below LIMIT. */
uint64_t random_bits(uint64_t *seed);
unsigned random_below(uint64_t *seed, size_t limit);

static inline bool has(const struct instruction *insn, enum operand operand)
{
    return insn->arguments[operand].present;
}

static inline uint64_t sign_bit(unsigned bits)
{
    return UINT64_C(1) << (bits - 1);
}

static inline uint64_t low_bits(uint64_t value, unsigned bits)
{
    return value & (UINT64_MAX >> (64 - bits));
}

static inline int64_t extend_sign(uint64_t value, unsigned bits)
{
    return bits == 32 ? (int32_t)value : (int64_t)value;
}

#endif
