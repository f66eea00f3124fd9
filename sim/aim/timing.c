/* SPDX-License-Identifier: MIT */
/* Which column accesses each command stands for, and what the dispatcher waits for. */

#include "config.h"

#include "sim/aim/timing.h"

/* A command that is not here reaches no channel. */
static const enum gddr6_access accesses[UINT8_MAX + 1] = {
    [AIM_WR_SBK] = GDDR6_WRITE,
    [AIM_WR_GB] = GDDR6_WRITE_REGISTER,
    [AIM_WR_BIAS] = GDDR6_WRITE_REGISTER,
    [AIM_WR_AFLUT] = GDDR6_WRITE_ALL,
    [AIM_RD_MAC] = GDDR6_READ_REGISTER,
    [AIM_RD_AF] = GDDR6_READ_REGISTER,
    [AIM_RD_SBK] = GDDR6_READ,
    [AIM_COPY_BKGB] = GDDR6_COPY_OUT,
    [AIM_COPY_GBBK] = GDDR6_COPY_IN,
    [AIM_MAC_SBK] = GDDR6_MAC,
    [AIM_MAC_ABK] = GDDR6_MAC_ALL,
    [AIM_AF] = GDDR6_ACTIVATE,
    [AIM_EWMUL] = GDDR6_MULTIPLY,
    [AIM_WR_ABK] = GDDR6_WRITE_ALL,
    [AIM_W_MEM] = GDDR6_WRITE,
    [AIM_R_MEM] = GDDR6_READ,
    [AIM_PUT_ROW] = GDDR6_WRITE,
    [AIM_GET_ROW] = GDDR6_READ,
};

/* Each activation function has a row of its own, past those that hold data. */
static uint32_t row_of(const struct aim_timing *timing, const struct aim_command *command)
{
    if (command->op == AIM_WR_AFLUT)
        return AIM_ROWS + AIM_FUNCTIONS - 1;
    return command->op == AIM_AF ? AIM_ROWS + timing->function : (uint32_t)command->row;
}

static void hand_out(struct aim_timing *timing, const struct pim_aim *aim,
                     const struct aim_command *command, struct aim_cost *cost)
{
    struct gddr6_run run = {accesses[command->op], (uint32_t)command->count,
                            (uint32_t)command->bank, row_of(timing, command), timing->dispatched};
    for (uint32_t mask = command->mask; mask;) {
        pimsim_gddr6_time(&timing->channels[aim_take_channel(&mask)], aim, &run);
        timing->dispatched = later(timing->dispatched, run.queued);
        cost->done = later(cost->done, run.done);
        cost->energy_fj += run.energy_fj;
    }
}

/* When the dispatcher may go on, for the commands that hold it up. */
static uint64_t held_until(const struct aim_timing *timing, const struct pim_aim *aim,
                           const struct aim_command *command, const struct aim_cost *cost)
{
    const uint64_t transfer = command->count * aim->host_unit;
    switch (command->op) {
    case AIM_EOC:
    case AIM_SYNC:
        return timing->done;
    case AIM_RD_MAC:
    case AIM_RD_AF:
        return cost->done;
    case AIM_PUT_GPR:
    case AIM_PUT_ROW:
        return cost->started + transfer;
    case AIM_GET_GPR:
        return later(cost->started, timing->gprs_ready) + transfer;
    case AIM_GET_ROW:
        return later(cost->started + transfer, cost->done + aim->host_unit);
    default:
        return 0;
    }
}

struct aim_cost pimsim_aim_time(struct aim_timing *timing, const struct pim_aim *aim,
                                const struct aim_command *command, uint64_t sent)
{
    struct aim_cost cost = {.started = later(sent, timing->dispatched)};
    timing->dispatched = cost.started + 1;
    if (accesses[command->op] != GDDR6_NOTHING)
        hand_out(timing, aim, command, &cost);
    timing->dispatched = later(timing->dispatched, held_until(timing, aim, command, &cost));
    cost.done = later(cost.done, timing->dispatched);

    if (command->op == AIM_RD_SBK)
        timing->gprs_ready = later(timing->gprs_ready, cost.done);
    if (command->op == AIM_W_CFR && command->cfr == AIM_CFR_FUNCTION)
        timing->function = (uint32_t)command->value;

    /* Milliwatts times picoseconds, for as much longer as the device is now busy. */
    const uint64_t idle_from = later(timing->done, cost.started);
    timing->done = later(timing->done, cost.done);
    cost.energy_fj += (timing->done - idle_from) * aim->tck_ps * aim->standby_mw * AIM_CHANNELS;
    return cost;
}
