/* What an x86 instruction does to registers, flags and control, from Zydis.

   A vector register is tracked in four parts (bytes 0-3, 4-7, 8-15 and 16-63),
   since scalar code writes the low part and leaves the rest as it finds it. */

#ifndef LIBASM_X86_H
#define LIBASM_X86_H

#include <Zydis/Zydis.h>
#include <stdbool.h>
#include <stdint.h>

enum x86_gpr {
    X86_RAX,
    X86_RCX,
    X86_RDX,
    X86_RBX,
    X86_RSP,
    X86_RBP,
    X86_RSI,
    X86_RDI,
    X86_R8,
    X86_R9,
    X86_R10,
    X86_R11,
    X86_R12,
    X86_R13,
    X86_R14,
    X86_R15,
    X86_GPRS
};

enum { X86_VECTORS = 32, X86_MASKS = 8, X86_VECTOR_PARTS = 4 };

enum {
    X86_STATUS_FLAGS = ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_PF | ZYDIS_CPUFLAG_AF | ZYDIS_CPUFLAG_ZF |
                       ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_OF
};

/* A set of registers: bit N stands for register N. */
struct x86_registers {
    uint16_t gprs;
    uint8_t masks;
    uint32_t flags; /* ZYDIS_CPUFLAG_*: the six status flags only */
    uint32_t vectors[X86_VECTOR_PARTS];
};

extern const struct x86_registers x86_all_registers;

void x86_add(struct x86_registers *set, const struct x86_registers *more);
void x86_remove(struct x86_registers *set, const struct x86_registers *gone);
void x86_remove_results(struct x86_registers *set); /* where a function may leave one */
bool x86_includes(const struct x86_registers *set, const struct x86_registers *subset);

/* Adds, of each register in VECTORS, the parts that hold bytes FROM up to TO. */
void x86_add_vectors(struct x86_registers *set, uint32_t vectors, unsigned from, unsigned to);

enum x86_control {
    X86_NEXT,
    X86_BRANCH, /* conditional, to a relative target */
    X86_JUMP,   /* to a relative target */
    X86_JUMP_INDIRECT,
    X86_CALL,
    X86_RETURN,
    X86_STOP /* ud2, hlt */
};

struct x86_effects {
    enum x86_control control;
    struct x86_registers reads;  /* whose old value matters: not so in "xor eax, eax" */
    struct x86_registers writes; /* that may change */
    struct x86_registers kills;  /* whose old value is certainly gone */
};

enum x86_control x86_control_of(const ZydisDecodedInstruction *decoded);
void x86_effects_of(const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operands,
                    struct x86_effects *effects);

/* The name of a general register of 1, 2, 4 or 8 bytes, without '%'. */
const char *x86_gpr_name(unsigned gpr, unsigned bytes);

#endif
