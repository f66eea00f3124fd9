/* SSE, AVX and AVX-512 instructions, executed one element at a time.

   Their mnemonics are regular, so they are read by parts: "vaddpd" is "add" on
   packed doubles. Once the operands are lined up and masking is applied in one
   place, all three encodings of an instruction share one meaning. */

#ifndef OPT_LIFT_SIMD_H
#define OPT_LIFT_SIMD_H

#include "opt/lift/step.h"

enum { MAX_ELEMENTS = 16 };

struct simd {
    struct step *step;
    const char *name;          /* the mnemonic, without the "v" of AVX */
    size_t operands[4], count; /* leaving out the mask and the immediate */
    unsigned immediate;
    bool has_immediate, is_legacy;
    unsigned width; /* in bits */
    expr mask;      /* NULL if there is none */
};

struct elements {
    unsigned bits, count;
    expr at[MAX_ELEMENTS];
};

/* simd.c. Operands are numbered as in the list above. */
const ZydisDecodedOperand *simd_operand(const struct simd *simd, size_t operand);
bool is_vector_register(const ZydisDecodedOperand *operand);
expr *vector_slots_of(const struct simd *simd, ZydisRegister name);
bool simd_is(const struct simd *simd, const char *names); /* one of these, between spaces */
expr simd_enabled(const struct simd *simd, unsigned element);
/* Memory is read only for the elements that the mask enables. */
struct elements simd_read(const struct simd *simd, size_t operand, unsigned bits, unsigned count);
/* To operand 0, under the mask. The rest of an xmm register is zeroed. */
void simd_write(const struct simd *simd, const struct elements *result);
/* Likewise one element, with the rest of the xmm register from operand MERGED. */
void simd_write_scalar(const struct simd *simd, expr result, size_t merged);

/* masks.c */
expr mask_bit(expr mask, unsigned bit);
expr mask_from(const expr *conditions, unsigned count);
expr *mask_slot_of(const struct simd *simd, ZydisRegister name);

/* Each is false for an instruction that is not of its kind. */
bool execute_mask_operation(struct simd *simd);
bool execute_arithmetic(struct simd *simd);
bool execute_conversion(struct simd *simd);
bool execute_transfer(struct simd *simd);
bool execute_shuffle(struct simd *simd);

#endif
