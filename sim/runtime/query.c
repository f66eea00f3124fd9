/* SPDX-License-Identifier: MIT */
/* The answers to <pim/sim.h>. Parameters go by key, and not as a struct, so that a
   program keeps working when a later release adds some. */

#include "config.h"

#include "sim/runtime/session.h"

#include <alloca.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <pim/sim.h>
#pragma GCC visibility pop

bool pim_sim_is_timed(void)
{
    pimsim_start();
    return pimsim_channel && !pimsim_channel->is_functional;
}

static bool read_number(const char *digits, uint32_t *value)
{
    uint32_t number = 0;
    for (; *digits >= '0' && *digits <= '9'; digits++)
        number = 10 * number + (uint32_t)(*digits - '0');
    if (*digits == '\n')
        *value = number;
    return *digits == '\n';
}

bool pim_sim_parameter(const char *key, uint32_t *value)
{
    struct pim_machine machine;
    pimsim_start();
    if (pimsim_channel)
        machine = pimsim_channel->machine;
    else
        pim_machine_default(&machine);

    const size_t size = pim_machine_print(&machine, NULL, 0) + 1, length = strlen(key);
    char *text = alloca(size);
    pim_machine_print(&machine, text, size);
    /* Each line is KEY = NUMBER, except the first, which has the name. */
    for (const char *line = strchr(text, '\n') + 1; *line; line = strchr(line, '\n') + 1)
        if (strncmp(line, key, length) == 0 && strncmp(line + length, " = ", 3) == 0)
            return read_number(line + length + 3, value);
    return false;
}
