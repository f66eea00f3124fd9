/* SPDX-License-Identifier: MIT */
/* Machine files. A new parameter takes a member of struct pim_machine, a row of
   the table below and a value in the default machine's file. Latencies are the
   exception: descriptions name their own units, so any latency.UNIT is taken. */

#include "libisa/parameter.h"

#include <pim/machine.h>
#include <string.h>

#define KEY(member, least, most) PARAMETER_OF(struct pim_machine, member, least, most)

// clang-format off
static const struct parameter parameters[] = {
    {KEY(vaults,            1, 256),  .power_of_two = true},
    {KEY(banks,             1, 1024), .power_of_two = true},
    {KEY(block_bytes,       8, 8192), .power_of_two = true},
    {KEY(vpu.registers,     1, 256)},
    {KEY(vpu.bytes,         8, 8192), .power_of_two = true},
    {KEY(vpu.clock_mhz,     1, 100000)},
    {KEY(vpu.remote_cycles, 0, 1000000)},
};
// clang-format on

#define LATENCY_PREFIX "latency."

enum {
    PARAMETER_COUNT = sizeof parameters / sizeof parameters[0],
    LATENCY_PREFIX_LENGTH = sizeof LATENCY_PREFIX - 1,
    LATENCY_KEY_SIZE = LATENCY_PREFIX_LENGTH + PIM_NAME_SIZE
};

static struct parameter latency_parameter(const char *unit, char key[LATENCY_KEY_SIZE])
{
    struct writer writer = writer_into(key, LATENCY_KEY_SIZE);
    write_string(&writer, LATENCY_PREFIX);
    write_string(&writer, unit);
    write_end(&writer);
    struct parameter parameter = {PARAMETER_OF(struct pim_unit, latency, 0, 1000000)};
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

static bool set_latency(struct pim_machine *machine, struct span name, struct span value,
                        struct pim_error *error)
{
    struct pim_unit unit;
    char key[LATENCY_KEY_SIZE];
    if (!read_name(name, unit.name, error))
        return false;
    const struct parameter parameter = latency_parameter(unit.name, key);
    if (!pim_parameter_read(&parameter, value, &unit, error))
        return false;
    uint32_t index = 0;
    while (index < machine->unit_count && strcmp(machine->units[index].name, unit.name) != 0)
        index++;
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
    if (span_length(key) > LATENCY_PREFIX_LENGTH &&
        memcmp(key.start, LATENCY_PREFIX, LATENCY_PREFIX_LENGTH) == 0)
        return set_latency(machine, (struct span){key.start + LATENCY_PREFIX_LENGTH, key.end},
                           value, error);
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

/* A program may have filled in the struct itself, so each value is read back. */
bool pim_machine_check(const struct pim_machine *machine, struct pim_error *error)
{
    struct pim_machine copy;
    for (size_t i = 0; i < PARAMETER_COUNT; i++) {
        char text[32];
        struct writer writer = {text, sizeof text};
        pim_parameter_write(&parameters[i], machine, &writer);
        const struct span value = {text, text + write_end(&writer)};
        if (!pim_parameter_read(&parameters[i], value, &copy, error))
            return false;
    }
    return true;
}

void pim_machine_each_key(const struct pim_machine *machine, void (*visit)(const char *, void *),
                          void *data)
{
    char key[LATENCY_KEY_SIZE];
    visit("name", data);
    for (size_t i = 0; i < PARAMETER_COUNT; i++)
        visit(parameters[i].key, data);
    for (size_t i = 0; i < machine->unit_count; i++)
        visit(latency_parameter(machine->units[i].name, key).key, data);
}

static void write_setting(struct writer *writer, const struct parameter *parameter,
                          const void *owner)
{
    write_string(writer, parameter->key);
    write_string(writer, " = ");
    pim_parameter_write(parameter, owner, writer);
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
    for (size_t i = 0; i < machine->unit_count; i++) {
        char key[LATENCY_KEY_SIZE];
        const struct parameter latency = latency_parameter(machine->units[i].name, key);
        write_setting(&writer, &latency, &machine->units[i]);
    }
    return write_end(&writer);
}
