/* Times that follow from the machine file alone. doc/model.md and doc/host-model.md say what
   the simulator does with the same parameters. */

#include "opt/cost/estimate.h"

#include <string.h>
#include <sys/param.h>

enum { PS_PER_NS = 1000, PS_PER_US = 1000000, KIB = 1024, ROWS_IN_TFAW = 4 };

static double bus_time(const struct pim_machine *machine, uint32_t bytes)
{
    return (double)bytes * machine->dram.burst_ps / machine->dram.burst_bytes;
}

static void set_cube_rates(const struct pim_machine *machine, struct rates *rates)
{
    const double refreshing = (double)machine->dram.trfc_ps + machine->dram.tras_ps;
    const double period = machine->dram.trefi_ps;
    const double stretch = period > refreshing ? period / (period - refreshing) : 1;
    const double opening = (double)machine->dram.controller_ps + machine->dram.trcd_ps;

    rates->issue = MAX(machine->vpu.issue_ps, rates->vpu_cycle);
    rates->port = (double)machine->vpu.bytes * PS_PER_NS / machine->crossbar.bytes_per_ns;
    rates->hop = machine->vpu.remote_cycles * rates->vpu_cycle;
    const double moving = bus_time(machine, machine->block_bytes) + 2 * rates->hop;
    rates->read = opening + machine->dram.tcl_ps + moving;
    rates->write = opening + machine->dram.tcwl_ps + moving + rates->port;
    rates->byte = stretch * bus_time(machine, 1);
    rates->request =
        stretch * MAX(MAX(machine->dram.tccd_ps, machine->dram.trrd_ps),
                      MAX(machine->dram.tfaw_ps / ROWS_IN_TFAW, machine->dram.burst_ps));
    rates->row_cycle = stretch * ((double)machine->dram.tras_ps + machine->dram.trp_ps);
}

struct rates rates_of(const struct pim_machine *machine)
{
    struct rates rates = {machine, (double)PS_PER_US / machine->host.clock_mhz,
                          (double)PS_PER_US / machine->vpu.clock_mhz};
    rates.trip = machine->host.uncore_cycles * rates.host_cycle / 2 + machine->link.latency_ps +
                 machine->crossbar.latency_ps;
    rates.latency[IN_L2] = machine->host.l2.cycles * rates.host_cycle;
    rates.latency[IN_L3] = machine->host.l3.cycles * rates.host_cycle;
    rates.latency[IN_MEMORY] = rates.latency[IN_L3] + 2 * rates.trip + machine->dram.controller_ps +
                               machine->dram.trcd_ps + machine->dram.tcl_ps +
                               bus_time(machine, LINE_BYTES);
    rates.first_lines = (int64_t)machine->host.l1.kib * KIB / LINE_BYTES;
    /* The third cache holds only what the second has evicted. */
    rates.held[IN_L2] = (int64_t)machine->host.l2.kib * KIB;
    rates.held[IN_L3] = rates.held[IN_L2] + (int64_t)machine->host.l3.kib * KIB;
    set_cube_rates(machine, &rates);
    return rates;
}

/* By Little's law, a level's rate is the lines in flight over their latency, up to that of
   its path. */
double host_byte_time(const struct rates *rates, enum depth depth, unsigned streams)
{
    const struct pim_machine *machine = rates->machine;
    const double paths[DEPTHS] = {rates->host_cycle / machine->host.l2.bytes_per_cycle,
                                  rates->host_cycle / machine->host.l3.bytes_per_cycle,
                                  (double)PS_PER_NS / machine->link.bytes_per_ns /
                                      machine->link.count};
    double latency = rates->latency[depth], lines = machine->host.fill_buffers;
    if (streams && depth != IN_L2) {
        const uint32_t request = MIN(machine->host.request_bytes, machine->block_bytes);
        lines = MAX(lines, MIN(machine->host.memory_requests,
                               (double)streams * machine->host.prefetch_lines));
        if (depth == IN_MEMORY && request > LINE_BYTES)
            latency += bus_time(machine, request - LINE_BYTES);
    }
    return MAX(paths[depth], latency / lines / LINE_BYTES);
}

double vpu_latency(const struct rates *rates, const struct pim_isa *isa, const char *does)
{
    const struct pim_machine *machine = rates->machine;
    const struct pim_opcode *opcode = pim_find_operation(isa, does, sizeof(uint64_t));
    for (uint32_t i = 0; opcode && opcode->unit && i < machine->unit_count; i++)
        if (strcmp(machine->units[i].name, opcode->unit) == 0)
            return machine->units[i].latency * rates->vpu_cycle;
    return rates->vpu_cycle;
}

/* Such a vector takes a write and a read, in which time the host streams this many of the
   widest elements from memory. */
int64_t least_dependent_lanes(const struct pim_machine *machine)
{
    const struct rates rates = rates_of(machine);
    return (int64_t)((rates.write + rates.read) / host_byte_time(&rates, IN_MEMORY, 2) /
                     sizeof(uint64_t));
}
