/* Everything that an instruction may read or change, and the steps of one run. */

#ifndef TESTSUITE_RVU_STATE_H
#define TESTSUITE_RVU_STATE_H

#include "cases.h"

#include <string.h>

/* harness.s knows this layout. */
struct state {
    uint8_t vectors[REGISTERS][MAX_BYTES]; /* one index of every vault, side by side */
    uint8_t spill[SPILL_BYTES];
    uint64_t zmm[32][8];
    uint64_t gpr[16];
    uint64_t flags, mxcsr;
};

/* The arithmetic flags, and MXCSR without its exception flags. */
enum { FLAGS_KEPT = 0x8d5, MXCSR_KEPT = 0xffc0, MXCSR_DEFAULT = 0x1f80 };

/* Memory is two windows, with an unmapped page before, between and after them. */
enum { PAGE = 4096, WINDOW = 4 * MAX_BYTES, PERIOD = PAGE + WINDOW, MEMORY = 2 * PERIOD + PAGE };

struct memory {
    uint8_t *real;         /* the instruction's */
    uint8_t model[MEMORY]; /* the model's */
};

/* harness.s: loads BEFORE, runs one of the cases, and saves the outcome in AFTER. */
extern const void *const cases[];
void run_case(const void *code, const struct state *before, struct state *after, bool avx512);

/* model.c */
void run_model(const struct instruction *insn, struct state *state, struct memory *memory);
unsigned counted_lanes(const struct instruction *insn, const struct state *state);
bool lane_runs(const struct instruction *insn, struct state *state, unsigned lane);
uint64_t lane_address(const struct instruction *insn, struct state *state, unsigned lane);
unsigned access_bytes(const struct instruction *insn);

/* values.c */
enum flavour {
    WILD,   /* edge values and random ones of every magnitude */
    TAME,   /* a long sum or product of these still depends on every lane */
    SPARSE, /* nearly all alike, so that one lane decides an and, an or or a minimum */
    FLAVOURS
};
unsigned edge_count(enum sources sources, unsigned bits);
uint64_t edge_value(enum sources sources, unsigned bits, unsigned number);
void random_values(uint64_t *values, unsigned count, enum sources sources, unsigned bits,
                   enum flavour flavour, uint64_t *seed);

/* inputs.c */
enum { MODES = 16 }; /* each rounding mode, with and without each of FTZ and DAZ */
uint64_t mxcsr_of_mode(unsigned mode);
void scramble(void *bytes, size_t size, uint64_t *seed);
void choose_inputs(const struct instruction *insn, unsigned round, struct state *state,
                   const struct memory *memory, uint64_t *seed);
unsigned rounds_of(const struct instruction *insn);
void avoid_traps(const struct instruction *insn, struct state *state);

static inline uint8_t *vector_of(const struct instruction *insn, struct state *state,
                                 enum operand operand)
{
    const struct argument *argument = &insn->arguments[operand];
    return &state->vectors[argument->number][argument->vault * VPU_BYTES];
}

static inline uint64_t read_lane(const uint8_t *bytes, unsigned size)
{
    uint32_t halves[2] = {0};
    memcpy(&halves[0], bytes, 4);
    if (size == 8)
        memcpy(&halves[1], bytes + 4, 4);
    return (uint64_t)halves[1] << 32 | halves[0];
}

static inline void write_lane(uint8_t *bytes, unsigned size, uint64_t value)
{
    if (size == 8)
        memcpy(bytes, &value, 8);
    else
        memcpy(bytes, &value, 4);
}

/* Zero for an operand that the instruction lacks. */
static inline uint64_t get_lane(const struct instruction *insn, struct state *state,
                                enum operand operand, unsigned lane)
{
    unsigned size = insn->arguments[operand].lane_bytes;
    return has(insn, operand) ? read_lane(vector_of(insn, state, operand) + lane * size, size) : 0;
}

static inline void set_lane(const struct instruction *insn, struct state *state,
                            enum operand operand, unsigned lane, uint64_t value)
{
    unsigned size = insn->arguments[operand].lane_bytes;
    write_lane(vector_of(insn, state, operand) + lane * size, size, value);
}

#endif
