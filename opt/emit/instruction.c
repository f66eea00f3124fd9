/* One PIM instruction: find the entry, fill in its operands by their kinds, print. */

#include "opt/emit/pattern.h"

#include "opt/alloc/wish.h"

enum { TEXT_SIZE = 512 };

vreg vector_new(struct vectors *vectors)
{
    return (vreg){.index = vectors->next_register++, .is_virtual = true};
}

bool vector_may_wish(const struct vectors *vectors)
{
    return vectors->host->setting->first_register < FIRST_WISH / 2;
}

static struct pim_memory memory_of(struct operand memory)
{
    return (struct pim_memory){.base = (int8_t)memory.base,
                               .index = (int8_t)(memory.scale ? memory.index : PIM_NO_REGISTER),
                               .scale = (uint8_t)(memory.scale ? memory.scale : 1),
                               .displacement = (int32_t)memory.number};
}

/* False if the format lacks a mask or a count that the operation needs. */
static bool fill_operands(struct vectors *vectors, const struct operation *operation, vreg result,
                          struct pim_insn *insn, bool *writes_host)
{
    const struct pim_format *format = insn->opcode->format;
    bool masked = !operation->is_masked, counted = vectors->count_register == PIM_NO_REGISTER;
    size_t sources = 0;
    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        struct pim_value *value = &insn->values[i];
        value->present = true;
        if (operand->role == PIM_ROLE_MASK) {
            value->present = !masked;
            value->vector = operation->mask;
            masked = true;
        } else if (operand->role == PIM_ROLE_COUNT) {
            value->present = !counted;
            value->number = (uint32_t)vectors->count_register;
            counted = true;
        } else if (operand->type->kind == PIM_VECTOR) {
            if (operand->reads && (operand->writes || sources == COUNT_OF(operation->sources)))
                return false;
            value->vector = operand->writes ? result : operation->sources[sources++];
        } else if (operand->type->kind == PIM_HOST_MEMORY) {
            value->memory = memory_of(operation->memory);
        } else if (operand->type->kind == PIM_INTEGER) {
            value->integer = operation->integer;
        } else {
            *writes_host |= operand->writes;
            value->number = operand->writes ? X86_RAX : (uint32_t)operation->host_register;
        }
    }
    return masked && (counted || *writes_host);
}

static void compute_host_operands(struct host *host, struct operation *operation)
{
    if (operation->scalar) {
        host_compute(host, operation->scalar);
        operation->host_register = X86_RAX;
    }
    const struct operand step =
        operation->stride ? host_operand(host, operation->stride) : (struct operand){0};
    if (operation->address)
        operation->memory = host_address(host, operation->address);
    if (!operation->stride)
        return;
    operation->host_register = step.kind == OPERAND_GPR ? step.base : X86_RDX;
    if (step.kind != OPERAND_GPR) {
        const expr in_rax = host->in_rax;
        host_emit(host, "mov", gpr_operand(X86_RDX, 8), step);
        host->in_rax = in_rax;
    }
}

vreg vector_emit(struct vectors *vectors, struct operation operation)
{
    struct host *host = vectors->host;
    const struct pim_isa *isa = vectors->plan->isa;
    const uint32_t lane_bytes = operation.bits / 8;
    const vreg result = operation.result ? *operation.result : vector_new(vectors);
    struct pim_insn insn = {isa, pim_find_operation(isa, operation.does, lane_bytes),
                            vectors->lanes * lane_bytes, lane_bytes};
    bool writes_host = false;
    if (operation.bits > vectors->widest)
        vectors->widest = operation.bits;
    if (!insn.opcode && vector_substitute(vectors, &operation, result))
        return result;
    const bool is_recorded = vectors->recorder && host->level == LEVEL_CHUNK;
    if (!is_recorded)
        compute_host_operands(host, &operation);
    if (!insn.opcode || !fill_operands(vectors, &operation, result, &insn, &writes_host)) {
        lift_refuse(host->lift, "%s has no instruction that does '%s' as needed on %u-bit lanes",
                    isa->name, operation.does, operation.bits);
        return result;
    }
    if (is_recorded) {
        pattern_add(vectors, &operation, &insn);
        return result;
    }

    char text[TEXT_SIZE];
    pim_print(&insn, host->setting->dialect.syntax, text, sizeof text);
    host_line(host, "\t%s", text);
    if (writes_host) {
        host->actual.written |= 1U << X86_RAX;
        host->in_rax = NULL;
    }
    if (operation.give_up) {
        host_emit(host, "test", gpr_operand(X86_RAX, 4), gpr_operand(X86_RAX, 4));
        host_jump(host, "ne", operation.give_up);
    }
    return result;
}

vreg vector_binary(struct vectors *vectors, const char *does, unsigned bits, vreg a, vreg b)
{
    return vector_emit(vectors, (struct operation){does, bits, {a, b}});
}

vreg vector_copy(struct vectors *vectors, unsigned bits, vreg source, const vreg *result)
{
    return vector_emit(vectors, (struct operation){"move", bits, {source}, .result = result});
}

void vector_extract(struct vectors *vectors, unsigned bits, vreg source, expr lane)
{
    if (lane->op == OP_CONSTANT) {
        vector_emit(vectors,
                    (struct operation){"extract_gpr", bits, {source}, .integer = lane->number});
        return;
    }
    host_compute(vectors->host, lane);
    vector_emit(vectors,
                (struct operation){"extract_gpr_at", bits, {source}, .host_register = X86_RAX});
}
