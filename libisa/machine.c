/* SPDX-License-Identifier: MIT */
/* Machine files. A new parameter takes a member of struct pim_machine, a row of
   the table below and a value in the default machine's file. Units are the
   exception: descriptions name their own, so any latency.UNIT is taken. */

#include "libisa/parameter.h"
#include "libisa/writer.h"

#include <pim/machine.h>
#include <string.h>

// clang-format off
/* The key is the member's own name. A member of any other type does not compile. */
#define OFFSET(member) \
    _Generic(((struct pim_machine *)0)->member, uint32_t: offsetof(struct pim_machine, member))
#define KEY(member, low, high) \
    .key = #member, .offset = OFFSET(member), .least = (low), .most = (high)

static const struct parameter parameters[] = {
    {KEY(vaults,                         1, 256), .power_of_two = true},
    {KEY(banks,                          1, 1024), .power_of_two = true},
    {KEY(block_bytes,                    8, 8192), .power_of_two = true},

    {KEY(vpu.registers,                  1, 256)},
    {KEY(vpu.bytes,                      8, 8192), .power_of_two = true},
    {KEY(vpu.clock_mhz,                  1, 100000)},
    {KEY(vpu.remote_cycles,              0, 1000000)},
    {KEY(vpu.queue,                      1, 256)},
    {KEY(vpu.issue_ps,                   0, 1000000)},

    {KEY(dram.burst_bytes,               1, 8192), .power_of_two = true},
    {KEY(dram.burst_ps,                  1, 1000000)},
    {KEY(dram.controller_ps,             0, 1000000)},
    {KEY(dram.queue,                     1, 256)},
    {KEY(dram.write_batch,               1, 32)},
    {KEY(dram.trcd_ps,                   0, 10000000)},
    {KEY(dram.tcl_ps,                    0, 10000000)},
    {KEY(dram.tcwl_ps,                   0, 10000000)},
    {KEY(dram.trp_ps,                    0, 10000000)},
    {KEY(dram.tras_ps,                   0, 10000000)},
    {KEY(dram.trtp_ps,                   0, 10000000)},
    {KEY(dram.twr_ps,                    0, 10000000)},
    {KEY(dram.twtr_ps,                   0, 10000000)},
    {KEY(dram.tccd_ps,                   0, 10000000)},
    {KEY(dram.trrd_ps,                   0, 10000000)},
    {KEY(dram.tfaw_ps,                   0, 10000000)},
    {KEY(dram.trfc_ps,                   0, 10000000)},
    {KEY(dram.trefi_ps,                  0, 4000000000)},
    {KEY(dram.tck_ps,                    1, 1000000)},

    {KEY(crossbar.bytes_per_ns,          1, 8192)},
    {KEY(crossbar.latency_ps,            0, 10000000)},
    {KEY(link.count,                     1, 16)},
    {KEY(link.bytes_per_ns,              1, 8192)},
    {KEY(link.flit_bytes,                1, 256), .power_of_two = true},
    {KEY(link.latency_ps,                0, 10000000)},

    {KEY(host.clock_mhz,                 1, 20000)},
    {KEY(host.issue_width,               1, 32)},
    {KEY(host.window,                    1, 4096)},
    {KEY(host.load_ports,                1, 16)},
    {KEY(host.store_ports,               1, 16)},
    {KEY(host.vector_ports,              1, 16)},
    {KEY(host.store_buffer,              1, 256)},
    {KEY(host.fill_buffers,              1, 256)},
    {KEY(host.memory_requests,           1, 256)},
    {KEY(host.request_bytes,             64, 4096), .power_of_two = true},
    {KEY(host.uncore_cycles,             0, 100000)},
    {KEY(host.prefetch_streams,          0, 64)},
    {KEY(host.prefetch_lines,            0, 256)},
    {KEY(host.divider_cycles,            0, 10000)},
    {KEY(host.divider_bytes,             8, 64), .power_of_two = true},
    {KEY(host.l1.kib,                    1, 1048576)},
    {KEY(host.l1.ways,                   1, 16)},
    {KEY(host.l1.cycles,                 1, 10000)},
    {KEY(host.l1.bytes_per_cycle,        1, 1024)},
    {KEY(host.l2.kib,                    1, 1048576)},
    {KEY(host.l2.ways,                   1, 16)},
    {KEY(host.l2.cycles,                 1, 10000)},
    {KEY(host.l2.bytes_per_cycle,        1, 1024)},
    {KEY(host.l3.kib,                    1, 1048576)},
    {KEY(host.l3.ways,                   1, 16)},
    {KEY(host.l3.cycles,                 1, 10000)},
    {KEY(host.l3.bytes_per_cycle,        1, 1024)},
    {KEY(host.latency.int_alu,           0, 10000)},
    {KEY(host.latency.int_mul,           0, 10000)},
    {KEY(host.latency.int_div,           0, 10000)},
    {KEY(host.latency.fp_add,            0, 10000)},
    {KEY(host.latency.fp_mul,            0, 10000)},
    {KEY(host.latency.fp_div,            0, 10000)},
    {KEY(host.latency.vector_alu,        0, 10000)},
    {KEY(host.latency.shuffle,           0, 10000)},
    {KEY(host.latency.convert,           0, 10000)},
    {KEY(host.latency.forward,           0, 10000)},
    {KEY(host.libm.sqrt,                 0, 100000)},
    {KEY(host.libm.exp,                  0, 100000)},
    {KEY(host.libm.log,                  0, 100000)},
    {KEY(host.libm.pow,                  0, 100000)},
    {KEY(host.libm.trig,                 0, 100000)},

    {KEY(energy.dram_fj_per_bit,         0, 1000000000)},
    {KEY(energy.link_fj_per_bit,         0, 1000000000)},
    {KEY(energy.crossbar_fj_per_bit,     0, 1000000000)},
    {KEY(energy.dram_standby_mw,         0, 1000000000)},
    {KEY(energy.vpu_fj_per_byte,         0, 1000000000)},
    {KEY(energy.host_mw,                 0, 1000000000)},
    {KEY(energy.host_fj_per_instruction, 0, 1000000000)},

    {KEY(lane.count,                     1, 64)},
    {KEY(lane.quadrants,                 1, 16), .power_of_two = true},
    {KEY(lane.clock_mhz,                 1, 100000)},
    {KEY(lane.peak_flops,                1, 1024)},
    {KEY(lane.queue,                     1, 1024)},
    {KEY(lane.local_ps,                  0, 10000000)},
    {KEY(lane.remote_ps,                 0, 10000000)},
    {KEY(lane.link_bytes_per_ns,         1, 8192)},
    {KEY(lane.add_ps,                    0, 10000000)},
    {KEY(lane.launch_ps,                 0, 4000000000)},
    {KEY(lane.limit,                     0, 4000000000)},
    {KEY(lane.word_fj,                   0, 1000000000)},
    {KEY(lane.operation_fj,              0, 1000000000)},
    {KEY(lane.flop_fj,                   0, 1000000000)},
    {KEY(lane.active_mw,                 0, 100000)},

    {KEY(aim.tck_ps,                     1, 1000000)},
    {KEY(aim.queue,                      1, 64)},
    {KEY(aim.burst,                      1, 1000)},
    {KEY(aim.tccd,                       1, 1000)},
    {KEY(aim.tcl,                        0, 10000)},
    {KEY(aim.tcwl,                       0, 10000)},
    {KEY(aim.tcl_register,               0, 10000)},
    {KEY(aim.tcwl_register,              0, 10000)},
    {KEY(aim.trtw,                       0, 10000)},
    {KEY(aim.twtr,                       0, 10000)},
    {KEY(aim.trcd_read,                  0, 10000)},
    {KEY(aim.trcd_write,                 0, 10000)},
    {KEY(aim.trcd_mac,                   0, 10000)},
    {KEY(aim.trcd_multiply,              0, 10000)},
    {KEY(aim.trcd_activate,              0, 10000)},
    {KEY(aim.trcd_copy_out,              0, 10000)},
    {KEY(aim.trcd_copy_in,               0, 10000)},
    {KEY(aim.tras,                       0, 10000)},
    {KEY(aim.trp,                        0, 10000)},
    {KEY(aim.trc,                        0, 10000)},
    {KEY(aim.trrd,                       0, 10000)},
    {KEY(aim.trtp,                       0, 10000)},
    {KEY(aim.twr,                        0, 10000)},
    {KEY(aim.tmod,                       0, 10000)},
    {KEY(aim.host_unit,                  0, 10000)},
    {KEY(aim.open_fj,                    0, 1000000000)},
    {KEY(aim.read_fj,                    0, 1000000000)},
    {KEY(aim.write_fj,                   0, 1000000000)},
    {KEY(aim.mac_fj,                     0, 1000000000)},
    {KEY(aim.pins_fj,                    0, 1000000000)},
    {KEY(aim.standby_mw,                 0, 100000)},
};

/* Each key is followed by a unit's name. The first also introduces the unit. */
static const struct parameter unit_parameters[] = {
    {.key = "latency.",        .offset = offsetof(struct pim_unit, latency), .most = 1000000},
    {.key = "energy.lane_fj.", .offset = offsetof(struct pim_unit, lane_fj), .most = 1000000000},
};
// clang-format on

enum {
    PARAMETER_COUNT = sizeof parameters / sizeof parameters[0],
    UNIT_PARAMETER_COUNT = sizeof unit_parameters / sizeof unit_parameters[0],
    UNIT_KEY_SIZE = 2 * PIM_NAME_SIZE
};

static struct parameter unit_parameter(size_t row, const char *unit, char key[UNIT_KEY_SIZE])
{
    struct parameter parameter = unit_parameters[row];
    struct writer writer = writer_into(key, UNIT_KEY_SIZE);
    write_string(&writer, parameter.key);
    write_string(&writer, unit);
    write_end(&writer);
    parameter.key = key;
    return parameter;
}

static bool span_equals(struct span span, const char *string)
{
    return span_length(span) == strlen(string) && memcmp(span.start, string, strlen(string)) == 0;
}

static bool read_name(struct span text, char name[PIM_NAME_SIZE], struct pim_error *error)
{
    bool plain = !span_is_empty(text) && span_length(text) < PIM_NAME_SIZE;
    for (const char *at = text.start; at < text.end; at++)
        plain &= (is_word_char(*at) && (unsigned char)*at < 0x80) || *at == '-';
    if (!plain)
        return pim_fail(error, 0,
                        "a name is 1 to %d letters, digits and marks in '_-.', not '%.*s'",
                        PIM_NAME_SIZE - 1, SPAN_ARGUMENTS(text));
    memset(name, 0, PIM_NAME_SIZE);
    memcpy(name, text.start, span_length(text));
    return true;
}

static bool set_unit(struct pim_machine *machine, size_t row, struct span name, struct span value,
                     struct pim_error *error)
{
    struct pim_unit unit = {0};
    char key[UNIT_KEY_SIZE];
    if (!read_name(name, unit.name, error))
        return false;
    const struct parameter parameter = unit_parameter(row, unit.name, key);
    uint32_t index = 0;
    while (index < machine->unit_count && strcmp(machine->units[index].name, unit.name) != 0)
        index++;
    if (index < machine->unit_count)
        unit = machine->units[index];
    else if (row > 0)
        return pim_fail(error, 0, "unknown machine parameter '%s'", key);
    if (!pim_parameter_read(&parameter, value, &unit, error))
        return false;
    if (index == PIM_MAX_UNITS)
        return pim_fail(error, 0, "%s is one too many: a machine has at most %d latencies", key,
                        PIM_MAX_UNITS);
    machine->units[index] = unit;
    machine->unit_count += index == machine->unit_count;
    return true;
}

/* On failure, *BLAME is the key or the value. */
static bool apply_setting(struct pim_machine *machine, struct span setting, const char **blame,
                          struct pim_error *error)
{
    const char *equals = memchr(setting.start, '=', span_length(setting));
    *blame = setting.start;
    if (!equals)
        return pim_fail(error, 0, "expected KEY=VALUE, not '%.*s'", SPAN_ARGUMENTS(setting));
    const struct span key = span_trim((struct span){setting.start, equals});
    const struct span value = span_trim((struct span){equals + 1, setting.end});

    *blame = value.start;
    if (span_equals(key, "name"))
        return read_name(value, machine->name, error);
    for (size_t i = 0; i < PARAMETER_COUNT; i++)
        if (span_equals(key, parameters[i].key))
            return pim_parameter_read(&parameters[i], value, machine, error);
    for (size_t row = 0; row < UNIT_PARAMETER_COUNT; row++) {
        const size_t length = strlen(unit_parameters[row].key);
        if (span_length(key) > length && memcmp(key.start, unit_parameters[row].key, length) == 0)
            return set_unit(machine, row, (struct span){key.start + length, key.end}, value, error);
    }
    *blame = key.start;
    return pim_fail(error, 0, "unknown machine parameter '%.*s'", SPAN_ARGUMENTS(key));
}

/* Takes a line that ends in LF, CRLF or CR, and gives it without its comment. */
static struct span take_line(struct span *rest)
{
    struct span line = {rest->start, rest->start};
    while (line.end < rest->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    rest->start = line.end;
    rest->start += span_starts(*rest, '\r');
    rest->start += span_starts(*rest, '\n');
    const char *comment = memchr(line.start, '#', span_length(line));
    return (struct span){line.start, comment ? comment : line.end};
}

bool pim_machine_apply(struct pim_machine *machine, const char *text, size_t length,
                       struct pim_error *error)
{
    struct span rest = {text, text + length};
    if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        rest.start += 3;
    for (uint32_t number = 1; !span_is_empty(rest); number++) {
        const struct span line = take_line(&rest), setting = span_trim(line);
        const char *blame = NULL;
        if (span_is_empty(setting) || apply_setting(machine, setting, &blame, error))
            continue;
        if (error) {
            error->line = number;
            error->column = (uint32_t)(blame - line.start);
        }
        return false;
    }
    return true;
}

void pim_machine_default(struct pim_machine *machine)
{
    const char *text = pim_builtin_machines[0].text;
    memset(machine, 0, sizeof *machine);
    pim_machine_apply(machine, text, strlen(text), NULL);
}

static bool check_at_most(const char *key, uint32_t value, const char *other_key, uint32_t other,
                          struct pim_error *error)
{
    return value <= other ||
           pim_fail(error, 0, "%s (%u) cannot be more than %s (%u)", key, value, other_key, other);
}

#define AT_MOST(key, other) check_at_most(#key, machine->key, #other, machine->other, error)

static bool check_refresh(const struct pim_machine *machine, struct pim_error *error)
{
    const uint32_t pause = machine->dram.trfc_ps + machine->dram.tras_ps + machine->dram.trp_ps;
    return machine->dram.trefi_ps == 0 || machine->dram.trefi_ps / 2 >= pause ||
           pim_fail(error, 0,
                    "dram.trefi_ps (%u) must be 0, for no refresh, or at least twice "
                    "dram.trfc_ps + dram.tras_ps + dram.trp_ps (%u)",
                    machine->dram.trefi_ps, pause);
}

static bool check_cache(const char *key, const struct pim_cache *cache, struct pim_error *error)
{
    enum { LINES_PER_KIB = 16 };
    return cache->kib * LINES_PER_KIB % cache->ways == 0 ||
           pim_fail(error, 0, "the 64-byte lines of %s.kib (%u) do not divide into %s.ways (%u)",
                    key, cache->kib, key, cache->ways);
}

static bool check_together(const struct pim_machine *machine, struct pim_error *error)
{
    return AT_MOST(dram.burst_bytes, block_bytes) && AT_MOST(dram.trcd_ps, dram.tras_ps) &&
           check_refresh(machine, error) && check_cache("host.l1", &machine->host.l1, error) &&
           check_cache("host.l2", &machine->host.l2, error) &&
           check_cache("host.l3", &machine->host.l3, error) &&
           AT_MOST(lane.quadrants, lane.count) && AT_MOST(host.l1.cycles, host.l2.cycles) &&
           AT_MOST(host.l2.cycles, host.l3.cycles);
}

/* A program may have filled in the struct itself, so each value is checked again. */
bool pim_machine_check(const struct pim_machine *machine, struct pim_error *error)
{
    for (size_t i = 0; i < PARAMETER_COUNT; i++)
        if (!pim_parameter_check(&parameters[i], machine, error))
            return false;
    return check_together(machine, error);
}

void pim_machine_each_key(const struct pim_machine *machine, void (*visit)(const char *, void *),
                          void *data)
{
    char key[UNIT_KEY_SIZE];
    visit("name", data);
    for (size_t i = 0; i < PARAMETER_COUNT; i++)
        visit(parameters[i].key, data);
    for (size_t row = 0; row < UNIT_PARAMETER_COUNT; row++)
        for (size_t i = 0; i < machine->unit_count; i++)
            visit(unit_parameter(row, machine->units[i].name, key).key, data);
}

static void write_setting(struct writer *writer, const struct parameter *parameter,
                          const void *owner)
{
    write_string(writer, parameter->key);
    write_string(writer, " = ");
    write_digits(writer, pim_parameter_value(parameter, owner), 10);
    write_char(writer, '\n');
}

size_t pim_machine_print(const struct pim_machine *machine, char *text, size_t size)
{
    struct writer writer = writer_into(text, size);
    write_string(&writer, "name = ");
    write_string(&writer, machine->name);
    write_char(&writer, '\n');
    for (size_t i = 0; i < PARAMETER_COUNT; i++)
        write_setting(&writer, &parameters[i], machine);
    for (size_t row = 0; row < UNIT_PARAMETER_COUNT; row++)
        for (size_t i = 0; i < machine->unit_count; i++) {
            char key[UNIT_KEY_SIZE];
            const struct parameter parameter = unit_parameter(row, machine->units[i].name, key);
            write_setting(&writer, &parameter, &machine->units[i]);
        }
    return write_end(&writer);
}
