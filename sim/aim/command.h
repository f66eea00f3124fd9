/* SPDX-License-Identifier: MIT */
/* An AiM instruction with its operands by name, which is the form that both the values
   (state.h) and the time (timing.h) are computed from. */

#ifndef SIM_AIM_COMMAND_H
#define SIM_AIM_COMMAND_H

#include <pim/isa.h>

enum {
    AIM_CHANNELS = 32,
    AIM_BANKS = 16,
    AIM_GROUP_BANKS = 4,
    AIM_ROWS = 1 << 14,
    AIM_ROW_UNITS = 64,
    AIM_LANES = 16,
    AIM_UNIT_BYTES = 2 * AIM_LANES,
    AIM_GPRS = 1 << 16,
    AIM_FUNCTIONS = 8
};

enum aim_cfr { AIM_CFR_PAIRS, AIM_CFR_ALL_GROUPS, AIM_CFR_FUNCTION, AIM_CFRS };

/* The field op of isa-spec/aim.isa. */
enum aim_op {
    AIM_WR_SBK = 1,
    AIM_WR_GB,
    AIM_WR_BIAS,
    AIM_WR_AFLUT,
    AIM_RD_MAC,
    AIM_RD_AF,
    AIM_RD_SBK,
    AIM_COPY_BKGB,
    AIM_COPY_GBBK,
    AIM_MAC_SBK,
    AIM_MAC_ABK,
    AIM_AF,
    AIM_EWMUL,
    AIM_EWADD,
    AIM_WR_ABK,
    AIM_EOC,
    AIM_SYNC,

    AIM_W_MEM = 32,
    AIM_R_MEM,
    AIM_W_GPR,
    AIM_R_GPR,
    AIM_W_CFR,
    AIM_R_CFR,

    AIM_PUT_GPR = 48,
    AIM_GET_GPR,
    AIM_PUT_ROW,
    AIM_GET_ROW
};

/* What the instruction does not name is 0, but COUNT is 1 and MASK has every channel. */
struct aim_command {
    enum aim_op op;
    uint32_t mask; /* of one channel, if the instruction gives a channel's number */
    uint64_t count, gpr, other_gpr, channel, bank, row, cfr, value;
    void *memory;
};

/* HOST has the operands of an execution; it may be NULL if INSN names nothing of the host's.
   It is an error to name what the device does not have. */
bool pimsim_aim_read_command(const struct pim_insn *insn, void *const *host,
                             struct aim_command *command, struct pim_error *error);

/* Takes the lowest bit from a mask that is not 0, and returns its channel. */
static inline unsigned aim_take_channel(uint32_t *mask)
{
    const unsigned bit = (unsigned)__builtin_ctz(*mask);
    *mask &= *mask - 1;
    return AIM_CHANNELS - 1 - bit;
}

#endif
