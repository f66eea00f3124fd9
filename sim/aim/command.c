/* SPDX-License-Identifier: MIT */
/* Sorts an instruction's operands by their names in the description, and makes the checks
   that the width of a field cannot. */

#include "config.h"

#include "sim/aim/command.h"

#include "libisa/writer.h"

#include <inttypes.h>
#include <string.h>

static void set_operand(struct aim_command *command, const char *name, uint64_t value)
{
    const struct {
        const char *name;
        uint64_t *member;
    } members[] = {
        {"n", &command->count},     {"k", &command->count},         {"g", &command->gpr},
        {"h", &command->other_gpr}, {"channel", &command->channel}, {"rc", &command->channel},
        {"bank", &command->bank},   {"rb", &command->bank},         {"row", &command->row},
        {"rr", &command->row},      {"cfr", &command->cfr},         {"value", &command->value},
    };
    if (strcmp(name, "mask") == 0)
        command->mask = (uint32_t)value;
    for (size_t i = 0; i < sizeof members / sizeof members[0]; i++)
        if (*name == *members[i].name && strcmp(name, members[i].name) == 0)
            *members[i].member = value;
}

static bool names_one_channel(enum aim_op op)
{
    return op == AIM_W_MEM || op == AIM_R_MEM || op == AIM_PUT_ROW || op == AIM_GET_ROW;
}

static uint64_t gprs_used(const struct aim_command *command)
{
    const enum aim_op op = command->op;
    if (op == AIM_WR_BIAS || op == AIM_RD_MAC || op == AIM_RD_AF || op == AIM_RD_SBK)
        return (uint64_t)__builtin_popcount(command->mask);
    return command->count;
}

static bool exists(const char *what, uint64_t number, unsigned count, struct pim_error *error)
{
    return number < count || pim_fail(error, 0, "there is no %s %" PRIu64 ": the last is %u", what,
                                      number, count - 1);
}

static bool check(const struct aim_command *command, struct pim_error *error)
{
    const unsigned settings = command->cfr == AIM_CFR_FUNCTION ? AIM_FUNCTIONS : 2;
    if (command->mask == 0)
        return pim_fail(error, 0, "the mask names no channel");
    if (command->op == AIM_WR_ABK && __builtin_popcount(command->mask) != 1)
        return pim_fail(error, 0, "the mask of WR_ABK must name one channel");
    return exists("channel", command->channel, AIM_CHANNELS, error) &&
           exists("bank", command->bank, AIM_BANKS, error) &&
           exists("row", command->row, AIM_ROWS, error) &&
           exists("GPR", command->gpr + gprs_used(command) - 1, AIM_GPRS, error) &&
           exists("GPR", command->other_gpr + command->count - 1, AIM_GPRS, error) &&
           exists("CFR", command->cfr, AIM_CFRS, error) &&
           (command->op != AIM_W_CFR || exists("setting", command->value, settings, error));
}

bool pimsim_aim_read_command(const struct pim_insn *insn, void *const *host,
                             struct aim_command *command, struct pim_error *error)
{
    const struct pim_format *format = insn->opcode->format;
    *command = (struct aim_command){
        .op = (enum aim_op)insn->opcode->match[0], .mask = UINT32_MAX, .count = 1};
    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        if (operand->type->kind == PIM_INTEGER)
            set_operand(command, operand->name, (uint64_t)insn->values[i].integer);
        else if (!host)
            return pim_fail(error, 0, "%s needs a host, so it cannot be in a trace",
                            insn->opcode->name);
        else if (operand->type->kind == PIM_HOST_MEMORY)
            command->memory = host[i];
        else
            set_operand(command, operand->name, *(const uint64_t *)host[i]);
    }
    if (!check(command, error))
        return false;
    if (names_one_channel(command->op))
        command->mask = UINT32_C(1) << (AIM_CHANNELS - 1 - command->channel);
    return true;
}
