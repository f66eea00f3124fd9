/* The meaning of PIM instructions, known only by the generic operation that each
   one's entry names. A register holds one expression, in terms of the lane
   number, so the work does not grow with the size. */

#include "opt/lift/step.h"

#include <string.h>

/* An instruction's operands, sorted by what they are for. */
struct arguments {
    expr sources[PIM_MAX_OPERANDS];
    size_t source_count;
    expr address, mask;
    expr scalar; /* a host register or an integer: what is broadcast, a stride or a scale */
    expr *result;
    unsigned result_bits;
};

static bool does(const struct pim_insn *insn, const char *operation)
{
    return insn->opcode->does && strcmp(insn->opcode->does, operation) == 0;
}

static const struct pim_operand *operand_of(const struct pim_insn *insn, size_t i)
{
    return insn->opcode->format->operands[i];
}

/* Copies and logic mean the same at any lane width, so they adopt the loop's. */
static bool ignores_lanes(const struct pim_insn *insn)
{
    for (size_t i = 0; i < insn->opcode->format->operand_count; i++)
        if (insn->values[i].present && operand_of(insn, i)->role != PIM_ROLE_PLAIN)
            return false;
    return does(insn, "load") || does(insn, "store") || does(insn, "move") || does(insn, "and") ||
           does(insn, "or") || does(insn, "xor") || does(insn, "andn") || does(insn, "not");
}

static unsigned lane_bits(const struct lift *lift, const struct pim_insn *insn, size_t operand)
{
    return 8 * pim_operand_bytes(insn, operand) / lift->pim_lanes;
}

static struct pim_register *find_register(struct lift *lift, struct pim_vector name)
{
    for (unsigned i = 0; i < lift->pim_register_count; i++) {
        const struct pim_vector *known = &lift->pim_registers[i].name;
        if (known->is_virtual == name.is_virtual && known->index == name.index &&
            (name.is_virtual || known->vault == name.vault))
            return &lift->pim_registers[i];
    }
    return NULL;
}

static bool note_registers(struct lift *lift, const struct pim_insn *insn)
{
    const uint32_t lane_bytes = insn->bytes / lift->pim_lanes;
    if (insn->isa != lift->pim_isa || !insn->lane_bytes)
        return lift_refuse(lift, "%s is not lane-wise", insn->opcode->name);
    if (lane_bytes != insn->lane_bytes &&
        !(ignores_lanes(insn) && (lane_bytes == 4 || lane_bytes == 8)))
        return lift_refuse(lift, "its PIM instructions differ in their number of lanes");

    for (size_t i = 0; i < insn->opcode->format->operand_count; i++) {
        if (operand_of(insn, i)->type->kind != PIM_VECTOR || !insn->values[i].present)
            continue;
        struct pim_register *known = find_register(lift, insn->values[i].vector);
        if (!known && lift->pim_register_count == MAX_PIM_REGISTERS)
            return lift_refuse(lift, "it uses more than %d PIM registers", MAX_PIM_REGISTERS);
        if (!known) {
            known = &lift->pim_registers[lift->pim_register_count++];
            *known = (struct pim_register){insn->values[i].vector, lane_bits(lift, insn, i)};
        }
        if (known->bits != lane_bits(lift, insn, i))
            return lift_refuse(lift, "it uses one PIM register at two sizes");
        known->written |= operand_of(insn, i)->writes;
    }
    return true;
}

bool scan_pim_instructions(struct lift *lift, const struct loop *loop)
{
    VECTOR(const struct pim_insn *) insns = {0};
    VECTOR_EACH(block, &loop->blocks)
        for (size_t i = 0; i < (*block)->insn_count; i++)
            if ((*block)->insns[i].kind == SURVEY_PIM)
                VECTOR_PUSH(lift->arena, &insns, (*block)->insns[i].pim);

    lift->pim_lanes = 1;
    VECTOR_EACH(insn, &insns) {
        if ((*insn)->lane_bytes && (!lift->pim_isa || !ignores_lanes(*insn)))
            lift->pim_lanes = (*insn)->bytes / (*insn)->lane_bytes;
        lift->pim_isa = (*insn)->isa;
    }
    VECTOR_EACH(insn, &insns)
        if (!note_registers(lift, *insn))
            return false;
    return true;
}

void follow_broadcasts(struct lift *lift, const struct pim_insn *insn)
{
    bool broadcasts = insn && insn->opcode->does && skip_prefix(insn->opcode->does, "broadcast");
    size_t result = PIM_MAX_OPERANDS;
    for (size_t i = 0; insn && i < insn->opcode->format->operand_count; i++) {
        broadcasts &= !insn->values[i].present || operand_of(insn, i)->role == PIM_ROLE_PLAIN;
        if (operand_of(insn, i)->writes && operand_of(insn, i)->type->kind == PIM_VECTOR)
            result = i;
    }
    for (unsigned i = 0; i < lift->pim_register_count; i++) {
        struct pim_register *known = &lift->pim_registers[i];
        if (!insn)
            known->is_uniform = false;
        else if (result < PIM_MAX_OPERANDS &&
                 insn->values[result].vector.index == known->name.index)
            known->is_uniform =
                broadcasts && find_register(lift, insn->values[result].vector) == known &&
                lane_bits(lift, insn, result) == known->bits && 8 * insn->lane_bytes <= known->bits;
    }
}

static expr address_of(struct step *step, const struct pim_memory *memory)
{
    const expr *gprs = &step->state->slots[SLOT_GPR];
    expr address = step_constant(step, 64, memory->displacement);
    if (memory->fs || memory->reference == PIM_REFERENCE_TPOFF)
        lift_refuse(step->lift, "it uses thread-local memory");
    if (step->insn->pim_symbol || memory->reference != PIM_REFERENCE_NONE)
        address = expr_add(address, step_symbol(step, step->insn->pim_symbol));
    if (memory->base != PIM_NO_REGISTER)
        address = expr_add(address, gprs[memory->base]);
    if (memory->index != PIM_NO_REGISTER)
        address = expr_add(address, expr_scale(gprs[memory->index], memory->scale));
    return address;
}

/* Iterations that run every lane are widened, so a short count ends them as an exit would. */
static void stop_when_short(struct step *step, expr count)
{
    struct lift *lift = step->lift;
    expr lanes = expr_like(count, lift->pim_lanes);
    enum op less = OP_ULT;
    if ((count->op == OP_UMIN || count->op == OP_MIN) && count->args[1] == lanes) {
        less = count->op == OP_MIN ? OP_LT : OP_ULT;
        count = count->args[0];
    }
    expr is_short = expr_compare(less, count, lanes);
    if (!expr_varies(is_short))
        expr_list_add(&lift->assumptions, expr_not(is_short));
    else
        VECTOR_PUSH(lift->arena, &lift->outer.exits, {is_short});
}

static bool gather_arguments(struct step *step, struct arguments *arguments)
{
    struct lift *lift = step->lift;
    const struct pim_insn *insn = step->insn->pim;
    expr *slots = step->state->slots;
    for (size_t i = 0; i < insn->opcode->format->operand_count; i++) {
        const struct pim_operand *operand = operand_of(insn, i);
        const struct pim_value *value = &insn->values[i];
        const enum pim_operand_kind kind = operand->type->kind;
        if (!value->present)
            continue;
        if (kind == PIM_VECTOR) {
            expr *slot =
                &slots[SLOT_PIM + (find_register(lift, value->vector) - lift->pim_registers)];
            if (operand->role == PIM_ROLE_MASK)
                arguments->mask = expr_not(expr_compare(OP_EQ, *slot, expr_like(*slot, 0)));
            else if (operand->reads)
                arguments->sources[arguments->source_count++] = *slot;
            if (operand->writes) {
                arguments->result = slot;
                arguments->result_bits = lane_bits(lift, insn, i);
            }
        } else if (kind == PIM_HOST_MEMORY) {
            arguments->address = address_of(step, &value->memory);
        } else if (kind == PIM_INTEGER) {
            arguments->scalar = step_constant(step, 64, value->integer);
        } else if (operand->writes || (kind != PIM_HOST_GPR && kind != PIM_HOST_XMM)) {
            return false;
        } else if (operand->role == PIM_ROLE_COUNT) {
            stop_when_short(step, slots[SLOT_GPR + value->number]);
        } else {
            arguments->scalar = kind == PIM_HOST_GPR
                                    ? slots[SLOT_GPR + value->number]
                                    : slots[SLOT_VECTOR + value->number * SLOTS_PER_VECTOR];
        }
    }
    return true;
}

static bool access_memory(struct step *step, const struct arguments *arguments)
{
    const struct pim_insn *insn = step->insn->pim;
    const bool stores = !arguments->result;
    if (stores && arguments->source_count == 0)
        return false;
    const unsigned bits = stores ? arguments->sources[0]->bits : arguments->result_bits;
    expr lane = expr_lane(step->lift->pool), offset;
    if (does(insn, "load") || does(insn, "store"))
        offset = expr_scale(lane, bits / 8);
    else if (arguments->scalar && (does(insn, "load_strided") || does(insn, "store_strided")))
        offset = expr_mul(lane, arguments->scalar);
    else if (arguments->scalar && arguments->source_count > stores &&
             (does(insn, "gather") || does(insn, "gather_narrow") || does(insn, "scatter") ||
              does(insn, "scatter_narrow")))
        offset = expr_mul(expr_sext(arguments->sources[stores]), arguments->scalar);
    else if (does(insn, "broadcast_memory"))
        offset = expr_like(lane, 0);
    else
        return false;

    expr address = expr_add(arguments->address, offset);
    expr condition = arguments->mask ? expr_and(step->path, arguments->mask) : step->path;
    if (stores) {
        memory_store(step->lift, step->state, address, arguments->sources[0], condition);
        return expr_mentions(address, lane);
    }
    expr loaded = memory_load(step->lift, step->state, address, bits, condition);
    *arguments->result =
        arguments->mask ? expr_select(arguments->mask, loaded, expr_like(loaded, 0)) : loaded;
    return true;
}

/* The operations that expressions spell in terms of others. */
static expr derived(const struct pim_insn *insn, const expr *sources, size_t count)
{
    expr a = sources[0], b = sources[count - 1];
    expr sign = expr_sign_bit(a);
    if (does(insn, "move"))
        return a;
    if (does(insn, "sub"))
        return expr_sub(a, b);
    if (does(insn, "abs"))
        return expr_abs(a);
    if (does(insn, "not"))
        return expr_complement(a);
    if (does(insn, "andn"))
        return expr_integer(OP_AND, expr_complement(a), b);
    if (does(insn, "fabs"))
        return expr_integer(OP_AND, a, expr_complement(sign));
    if (does(insn, "fneg"))
        return expr_integer(OP_XOR, a, sign);
    if (does(insn, "zext"))
        return expr_zext(a);
    if (does(insn, "ne") || does(insn, "fne"))
        return expr_not(expr_compare(does(insn, "ne") ? OP_EQ : OP_FEQ, a, b));
    if (does(insn, "le") || does(insn, "ule"))
        return expr_at_most(does(insn, "le") ? OP_LT : OP_ULT, a, b);
    if (does(insn, "select") && count == 3)
        return expr_select(expr_compare(OP_EQ, a, expr_like(a, 0)), b, sources[1]);
    return NULL;
}

static expr compute(struct step *step, const struct arguments *arguments)
{
    const struct pim_insn *insn = step->insn->pim;
    const expr *sources = arguments->sources;
    if (does(insn, "index"))
        return expr_lane(step->lift->pool);
    if (arguments->source_count == 0)
        return does(insn, "broadcast_gpr") || does(insn, "broadcast_xmm") ||
                       does(insn, "broadcast_immediate")
                   ? arguments->scalar
                   : NULL;

    expr result = derived(insn, sources, arguments->source_count);
    for (enum op op = OP_SUM; !result && op < OP_COUNT; op++) {
        if (!does(insn, op_name(op)))
            continue;
        if (op >= OP_DIV && op <= OP_UREM)
            return step_divide(step, op, sources[0], sources[1]);
        result = expr_apply(op, sources, arguments->source_count);
    }
    return result && result->bits == 1 ? expr_mask(result, arguments->result_bits) : result;
}

void execute_pim(struct step *step)
{
    struct arguments arguments = {0};
    if (step->lift->before_loop) {
        follow_broadcasts(step->lift, step->insn->pim);
        lift_refuse(step->lift, "values in PIM registers are not followed before the loop");
        return;
    }
    bool understood = gather_arguments(step, &arguments);
    if (understood && arguments.address) {
        understood = access_memory(step, &arguments);
    } else if (understood) {
        /* Only for memory is it settled what becomes of the lanes that a mask leaves out. */
        expr result = arguments.result && !arguments.mask ? compute(step, &arguments) : NULL;
        understood = result != NULL;
        if (result)
            *arguments.result = expr_resize(result, arguments.result_bits);
    }
    if (!understood)
        lift_refuse(step->lift, "%s is not lane-wise", step->insn->pim->opcode->name);
}
