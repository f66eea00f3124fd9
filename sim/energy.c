/* The sums are in femtojoules, which are also milliwatts times picoseconds. */

#include "config.h"

#include "sim/energy.h"

enum { FJ_PER_NJ = 1000000, BYTE_BITS = 8, PRICED_LANE_BYTES = 4 };

const struct energy_name energy_names[ENERGY_PARTS] = {
    [ENERGY_DRAM] = {"dram_nj", "DRAM"},
    [ENERGY_LINKS] = {"links_nj", "links"},
    [ENERGY_CROSSBAR] = {"crossbar_nj", "crossbar"},
    [ENERGY_VPUS] = {"vpus_nj", "VPUs"},
    [ENERGY_HOST] = {"host_nj", "host"},
    [ENERGY_DEVICE] = {"device_nj", "device"},
    [ENERGY_LANES] = {"lanes_nj", "lanes"},
};

static double times(uint64_t count, uint32_t price)
{
    return (double)count * price;
}

static double dram_fj(const struct pim_machine *machine, const struct activity *activity,
                      uint64_t time_ps)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < machine->vaults; i++)
        bytes += activity->dram_bytes[i];
    return times(bytes, machine->energy.dram_fj_per_bit) * BYTE_BITS +
           times(time_ps, machine->energy.dram_standby_mw) * machine->vaults;
}

static double vpus_fj(const struct pim_machine *machine, const struct activity *activity)
{
    double sum = times(activity->register_bytes, machine->energy.vpu_fj_per_byte);
    for (size_t i = 0; i < machine->unit_count; i++)
        sum += times(activity->unit_bytes[i], machine->units[i].lane_fj) / PRICED_LANE_BYTES;
    return sum;
}

static double host_fj(const struct pim_machine *machine, const struct channel_host *host,
                      uint64_t time_ps)
{
    return times(time_ps, machine->energy.host_mw) +
           times(host->instructions, machine->energy.host_fj_per_instruction);
}

struct energy estimate_energy(const struct pim_machine *machine, const struct activity *activity,
                              const struct channel_host *host, uint64_t time_ps)
{
    const double fj[ENERGY_PARTS] = {
        [ENERGY_DRAM] = dram_fj(machine, activity, time_ps),
        [ENERGY_LINKS] = times(activity->link_bytes, machine->energy.link_fj_per_bit) * BYTE_BITS,
        [ENERGY_CROSSBAR] =
            times(activity->crossbar_bytes, machine->energy.crossbar_fj_per_bit) * BYTE_BITS,
        [ENERGY_VPUS] = vpus_fj(machine, activity),
        [ENERGY_HOST] = host->is_modelled ? host_fj(machine, host, time_ps) : 0,
    };
    struct energy energy = {0};
    for (size_t i = 0; i < ENERGY_PARTS; i++)
        energy.total_nj += energy.part_nj[i] = fj[i] / FJ_PER_NJ;
    return energy;
}

static void add_part(struct energy *energy, enum energy_part part, double fj)
{
    energy->part_nj[part] += fj / FJ_PER_NJ;
    energy->total_nj += fj / FJ_PER_NJ;
}

void add_device_energy(struct energy *energy, double fj)
{
    add_part(energy, ENERGY_DEVICE, fj);
}

void add_lane_energy(struct energy *energy, const struct pim_machine *machine,
                     const struct lane_figures *lanes)
{
    add_part(energy, ENERGY_LANES,
             times(lanes->words, machine->lane.word_fj) +
                 times(lanes->operations, machine->lane.operation_fj) +
                 times(lanes->flops, machine->lane.flop_fj) +
                 times(lane_time(lanes), machine->lane.active_mw));
}
