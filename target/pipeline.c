/* The pipeline rules between two atoms. hazards.c applies them along a program's paths. */

#include "config.h"

#include "libisa/operand.h"
#include "target/access.h"

#include <string.h>

struct repeat pipeline_repeat(const struct pim_bundle *bundle)
{
    for (size_t slot = 0; slot < pim_atom_count(bundle->isa); slot++) {
        const struct pim_insn *atom = &bundle->atoms[slot];
        for (size_t i = 0; i < atom->opcode->format->operand_count; i++) {
            const struct pim_operand *operand = operand_of(atom, i);
            if (operand->role != PIM_ROLE_COUNT || !operand_is_given(atom, i))
                continue;
            if (operand->type->kind != PIM_INTEGER || atom->values[i].expression)
                return (struct repeat){0, pim_longest_register(bundle->isa)};
            const uint32_t count = (uint32_t)atom->values[i].integer;
            return (struct repeat){count, count};
        }
    }
    return (struct repeat){1, 1};
}

uint32_t pipeline_latency(const struct pim_machine *machine, const struct pim_opcode *opcode)
{
    for (size_t i = 0; !opcode->interlocked && i < machine->unit_count; i++)
        if (strcmp(machine->units[i].name, opcode->unit) == 0 && machine->units[i].latency)
            return machine->units[i].latency;
    return 1;
}

static struct register_access access_of(const struct pim_insn *atom, size_t position,
                                        uint32_t count)
{
    const struct pim_format *format = atom->opcode->format;
    const struct pim_operand *operand = format->operands[position];
    const uint32_t elements = operand->type->elements;
    struct register_access access = {operand, position, atom->values[position].number};
    if (elements <= 1)
        return access;

    /* Until something narrows it, any element may be meant. */
    access.last = elements - 1;
    const size_t next = position + 1;
    if (next < format->operand_count && format->operands[next]->role == PIM_ROLE_ELEMENT) {
        if (format->operands[next]->type->kind == PIM_INTEGER && !atom->values[next].expression)
            access.first = access.last = (uint32_t)atom->values[next].integer;
    } else if (format->repeats) {
        access.is_stepped = true;
        if (count && count < elements)
            access.last = count - 1;
    }
    return access;
}

struct register_accesses accesses_of(const struct pim_insn *atom, uint32_t count)
{
    struct register_accesses accesses = {0};
    for (size_t i = 0; i < atom->opcode->format->operand_count; i++)
        if (operand_of(atom, i)->type->kind == PIM_REGISTER && operand_is_given(atom, i))
            accesses.items[accesses.count++] = access_of(atom, i, count);
    return accesses;
}

bool same_register(const struct register_access *a, const struct register_access *b)
{
    return a->operand->type == b->operand->type && a->number == b->number;
}

bool access_lag(const struct register_access *earlier, const struct register_access *later,
                int64_t *lag)
{
    const int64_t first = earlier->first > later->first ? earlier->first : later->first;
    const int64_t last = earlier->last < later->last ? earlier->last : later->last;
    *lag = earlier->is_stepped == later->is_stepped ? 0 : earlier->is_stepped ? last : -first;
    return same_register(earlier, later) && first <= last;
}

static void require(struct spacing *spacing, enum dependence dependence, int64_t cycles)
{
    spacing->dependences |= dependence;
    if (cycles > spacing->cycles)
        spacing->cycles = (uint32_t)cycles;
}

/* However well the elements fall, a result is not seen in the word that makes it. */
static int64_t in_a_later_word(int64_t cycles)
{
    return cycles > 1 ? cycles : 1;
}

struct spacing pipeline_spacing(const struct pim_machine *machine, const struct pim_insn *earlier,
                                uint32_t earlier_count, const struct pim_insn *later,
                                uint32_t later_count)
{
    const struct register_accesses before = accesses_of(earlier, earlier_count);
    const struct register_accesses after = accesses_of(later, later_count);
    struct spacing spacing = {0};
    for (const struct register_access *a = before.items; a < before.items + before.count; a++) {
        for (const struct register_access *b = after.items; b < after.items + after.count; b++) {
            int64_t lag = 0;
            if (!same_register(a, b))
                continue;
            const bool overlap = access_lag(a, b, &lag);
            const uint32_t latency = pipeline_latency(machine, earlier->opcode);
            if (overlap && a->operand->writes && b->operand->reads)
                require(&spacing, READ_AFTER_WRITE,
                        in_a_later_word(cycles_before_read(lag, latency)));
            if (overlap && a->operand->reads && b->operand->writes)
                require(&spacing, WRITE_AFTER_READ, 0);
            if (!a->operand->writes || !b->operand->writes)
                continue;
            const int64_t cycles =
                cycles_before_write(lag, latency, pipeline_latency(machine, later->opcode));
            require(&spacing, WRITE_AFTER_WRITE, overlap ? in_a_later_word(cycles) : 1);
        }
    }
    return spacing;
}

uint32_t pipeline_drain(const struct pim_machine *machine, const struct pim_insn *atom,
                        uint32_t count)
{
    const struct register_accesses accesses = accesses_of(atom, count);
    uint32_t drain = 0;
    for (size_t i = 0; i < accesses.count; i++) {
        const struct register_access *access = &accesses.items[i];
        if (!access->operand->writes)
            continue;
        const uint32_t cycles =
            (access->is_stepped ? access->last : 0) + pipeline_latency(machine, atom->opcode);
        drain = cycles > drain ? cycles : drain;
    }
    return drain;
}
