/* SPDX-License-Identifier: MIT */
/* The values. The banks hold 16 GiB, so a row gets its memory when it is first named. */

#include "config.h"

#include "sim/aim/state.h"

#include "sim/aim/activation.h"
#include "sim/runtime/system.h"

#include <stdatomic.h>

typedef struct aim_unit aim_row[AIM_ROW_UNITS];

struct channel_state {
    aim_row buffer;
    float accumulators[AIM_BANKS];
    struct aim_unit results;
};

struct device_state {
    struct aim_unit gprs[AIM_GPRS];
    struct channel_state channels[AIM_CHANNELS];
    void *_Atomic rows[AIM_ROWS]; /* each is that row of every bank of every channel */
    struct aim_table table;
    enum aim_function function;
    bool multiplies_pairs, uses_one_group;
};

/* The part of a command that falls to one channel. */
struct share {
    const struct aim_command *command;
    const struct device_state *device;
    struct channel_state *channel;
    aim_row *banks;           /* the command's row in each */
    struct aim_unit *gpr;     /* the command's first */
    struct aim_unit *own_gpr; /* this channel's, where each has one */
};

static void *map_once(void *_Atomic *slot, size_t bytes)
{
    void *area = atomic_load(slot);
    if (area)
        return area;
    void *fresh = pimsim_map(bytes);
    if (atomic_compare_exchange_strong(slot, &area, fresh))
        return fresh;
    SYSCALL(munmap, fresh, bytes);
    return area;
}

/* The products of a unit are added as a tree: the upper half onto the lower, until one is left. */
static float dot_product(const struct aim_unit *a, const struct aim_unit *b)
{
    float sums[AIM_LANES];
    for (size_t i = 0; i < AIM_LANES; i++)
        sums[i] = from_bf16(a->lanes[i]) * from_bf16(b->lanes[i]);
#pragma GCC unroll 4
    for (size_t half = AIM_LANES / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++)
            sums[i] += sums[i + half];
    return sums[0];
}

static void accumulate(const struct share *share, size_t bank)
{
    const struct aim_unit *other =
        share->device->multiplies_pairs ? share->banks[bank ^ 1] : share->channel->buffer;
    float sum = share->channel->accumulators[bank];
    for (size_t i = 0; i < share->command->count; i++)
        sum += dot_product(&share->banks[bank][i], &other[i]);
    share->channel->accumulators[bank] = sum;
}

static void multiply_in_group(aim_row *group, size_t units)
{
    for (size_t i = 0; i < units; i++)
        for (size_t lane = 0; lane < AIM_LANES; lane++)
            group[2][i].lanes[lane] =
                to_bf16(from_bf16(group[0][i].lanes[lane]) * from_bf16(group[1][i].lanes[lane]));
}

static void add_gprs(struct aim_unit *sums, const struct aim_unit *terms, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t lane = 0; lane < AIM_LANES; lane++)
            sums[i].lanes[lane] =
                to_bf16(from_bf16(sums[i].lanes[lane]) + from_bf16(terms[i].lanes[lane]));
}

/* The commands that do the same in all 16 banks of a channel. */
static void apply_to_bank(const struct share *share, size_t bank)
{
    const struct device_state *device = share->device;
    float *accumulator = &share->channel->accumulators[bank];
    switch (share->command->op) {
    case AIM_WR_BIAS:
        *accumulator = from_bf16(share->own_gpr->lanes[bank]);
        break;
    case AIM_RD_MAC:
        share->own_gpr->lanes[bank] = to_bf16(*accumulator);
        break;
    case AIM_AF:
        share->channel->results.lanes[bank] =
            pimsim_aim_activate(device->function, &device->table, to_bf16(*accumulator));
        break;
    case AIM_MAC_ABK:
        if (!device->multiplies_pairs || bank % 2 == 0)
            accumulate(share, bank);
        break;
    case AIM_EWMUL:
        if (device->uses_one_group ? bank == 0 : bank % AIM_GROUP_BANKS == 0)
            multiply_in_group(share->banks + bank, share->command->count);
        break;
    case AIM_WR_ABK:
        share->banks[bank][0] = *share->gpr;
        break;
    default:
        break;
    }
}

static void apply_to_channel(const struct share *share)
{
    const struct aim_command *command = share->command;
    struct aim_unit *row = share->banks[command->bank], *buffer = share->channel->buffer;
    const size_t bytes = command->count * AIM_UNIT_BYTES;
    switch (command->op) {
    case AIM_WR_SBK:
        *row = *share->gpr;
        break;
    case AIM_RD_SBK:
        *share->own_gpr = *row;
        break;
    case AIM_WR_GB:
        memcpy(buffer, share->gpr, bytes);
        break;
    case AIM_RD_AF:
        *share->own_gpr = share->channel->results;
        break;
    case AIM_COPY_BKGB:
        memcpy(buffer, row, bytes);
        break;
    case AIM_COPY_GBBK:
        memcpy(row, buffer, bytes);
        break;
    case AIM_MAC_SBK:
        accumulate(share, command->bank);
        break;
    case AIM_PUT_ROW:
        memcpy(row, command->memory, bytes);
        break;
    case AIM_GET_ROW:
        memcpy(command->memory, row, bytes);
        break;
    default:
        for (size_t bank = 0; bank < AIM_BANKS; bank++)
            apply_to_bank(share, bank);
    }
}

static void apply_to_channels(struct device_state *device, const struct aim_command *command)
{
    aim_row *rows = map_once(&device->rows[command->row], sizeof *rows * AIM_CHANNELS * AIM_BANKS);
    struct aim_unit *gpr = &device->gprs[command->gpr];
    struct share share = {.command = command, .device = device, .gpr = gpr};
    for (uint32_t mask = command->mask, rank = 0; mask; rank++) {
        const size_t channel = aim_take_channel(&mask);
        share.channel = &device->channels[channel];
        share.banks = rows + channel * AIM_BANKS;
        share.own_gpr = &device->gprs[(command->gpr + rank) % AIM_GPRS];
        apply_to_channel(&share);
    }
}

static void configure(struct device_state *device, const struct aim_command *command)
{
    if (command->cfr == AIM_CFR_PAIRS)
        device->multiplies_pairs = command->value == 1;
    else if (command->cfr == AIM_CFR_ALL_GROUPS)
        device->uses_one_group = command->value == 0;
    else
        device->function = (enum aim_function)command->value;
}

void pimsim_aim_apply(const struct aim_command *command)
{
    static void *_Atomic state;
    struct device_state *device = map_once(&state, sizeof *device);
    struct aim_unit *gpr = &device->gprs[command->gpr];
    const size_t bytes = command->count * AIM_UNIT_BYTES;
    switch (command->op) {
    case AIM_WR_AFLUT:
        memcpy(device->table.points, gpr, bytes);
        device->table.count = command->count * AIM_LANES;
        break;
    case AIM_EWADD:
        add_gprs(gpr, &device->gprs[command->other_gpr], command->count);
        break;
    case AIM_W_CFR:
        configure(device, command);
        break;
    case AIM_PUT_GPR:
        memcpy(gpr, command->memory, bytes);
        break;
    case AIM_GET_GPR:
        memcpy(command->memory, gpr, bytes);
        break;
    case AIM_EOC:
    case AIM_SYNC:
    case AIM_W_MEM:
    case AIM_R_MEM:
    case AIM_W_GPR:
    case AIM_R_GPR:
    case AIM_R_CFR:
        break;
    default:
        apply_to_channels(device, command);
    }
}
