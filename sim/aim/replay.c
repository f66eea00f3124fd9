/* AiM under --replay: every command of the trace is waiting from the start. */

#include "config.h"

#include "sim/aim/timing.h"
#include "sim/replayer.h"

REPLAYER(aim, struct aim_timing)
{
    struct aim_timing *timing = step->state;
    const struct pim_aim *aim = &step->machine->aim;
    struct aim_command command;
    if (!pimsim_aim_read_command(step->insn, NULL, &command, error))
        return false;
    step->energy_fj = pimsim_aim_time(timing, aim, &command, 0).energy_fj;
    step->end_ps = timing->done * aim->tck_ps;
    return true;
}
