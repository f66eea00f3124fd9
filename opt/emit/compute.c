/* Host code for an integer expression or a condition. It runs once for a whole
   vector, so it is kept plain: one accumulator, and the frame for the rest. */

#include "opt/emit/host.h"

static bool fits_immediate(int64_t number)
{
    return number >= INT32_MIN && number <= INT32_MAX;
}

static struct operand scratch(unsigned gpr, expr model)
{
    return gpr_operand(gpr, model->bits / 8);
}

void host_bind(struct host *host, expr value, struct operand place)
{
    VECTOR_PUSH(host->lift->arena, &host->bindings, {value, place, host->level});
}

/* Where the value already is, if anywhere. */
static struct operand at_hand(struct host *host, expr value)
{
    const unsigned bytes = value->bits / 8;
    if (value->op == OP_CONSTANT && fits_immediate(value->number))
        return number_operand(value->number);
    for (size_t i = host->bindings.count; i-- > 0;)
        if (host->bindings.items[i].value == value && host->bindings.items[i].level <= host->level)
            return sized(host->bindings.items[i].place, bytes);
    if (value->op == OP_LOW)
        return sized(at_hand(host, value->args[0]), bytes);
    if (value->op != OP_ENTRY || value->number >= SLOT_MASK || value->number == SLOT_GPR + X86_RSP)
        return (struct operand){0};
    const unsigned gpr = (unsigned)value->number - SLOT_GPR;
    host->actual.read |= (1U << gpr) & host->borrowed;
    return host->borrowed >> gpr & 1 ? host->homes[gpr] : gpr_operand(gpr, bytes);
}

struct operand host_operand(struct host *host, expr value)
{
    struct operand place = at_hand(host, value);
    if (place.kind)
        return place;
    host_compute(host, value);
    place = sized(host_reserve(host, 8), value->bits / 8);
    host_emit(host, "mov", place, scratch(X86_RAX, value));
    host_bind(host, value, place);
    return place;
}

/* For instructions that take no immediate. */
static struct operand not_immediate(struct host *host, struct operand operand, expr model)
{
    if (operand.kind != OPERAND_NUMBER)
        return operand;
    host_emit(host, "mov", scratch(X86_RCX, model), operand);
    return scratch(X86_RCX, model);
}

static bool is_scale(int64_t number)
{
    return number == 1 || number == 2 || number == 4 || number == 8;
}

struct operand host_address(struct host *host, expr address)
{
    struct operand memory = {OPERAND_MEMORY, 8, expr_constant_part(address)};
    if (!fits_immediate(memory.number) || !fits_immediate(memory.number + host->assumed.bytes))
        memory.number = 0;
    expr rest = expr_offset(address, -memory.number);
    for (size_t i = rest->op == OP_SUM && rest->count > 1 ? rest->count : 0; i-- > 0;) {
        const struct operand term = at_hand(host, rest->args[i]);
        if (term.kind == OPERAND_GPR && is_scale(rest->coefficients[i])) {
            memory.index = term.base;
            memory.scale = (unsigned)rest->coefficients[i];
            rest = expr_sub(rest, expr_scale(rest->args[i], memory.scale));
            break;
        }
    }

    const struct operand base = at_hand(host, rest);
    if (rest == entry_value(host->lift, SLOT_GPR + X86_RSP)) {
        memory.base = X86_RSP;
        memory.number += host->assumed.bytes;
    } else if (base.kind == OPERAND_GPR) {
        memory.base = base.base;
    } else {
        host_compute(host, rest);
        memory.base = X86_RAX;
    }
    return memory;
}

static void multiply_by(struct host *host, struct operand target, struct operand source,
                        int64_t factor)
{
    if (fits_immediate(factor)) {
        host_emit3(host, "imul", target, source, number_operand(factor));
        return;
    }
    host_emit(host, "mov", gpr_operand(X86_RCX, 8), number_operand(factor));
    host_emit(host, "imul", gpr_operand(X86_RCX, 8), source);
    host_emit(host, "mov", target, gpr_operand(X86_RCX, 8));
}

static void add_term(struct host *host, expr term, int64_t coefficient)
{
    const struct operand rax = scratch(X86_RAX, term), operand = host_operand(host, term);
    if (coefficient == 1 || coefficient == -1) {
        host_emit(host, coefficient == 1 ? "add" : "sub", rax, operand);
    } else if (operand.kind == OPERAND_GPR && is_scale(coefficient)) {
        host_emit(
            host, "lea", rax,
            (struct operand){OPERAND_MEMORY, 8, 0, X86_RAX, operand.base, (unsigned)coefficient});
    } else {
        multiply_by(host, scratch(X86_RDX, term), operand, coefficient);
        host_emit(host, "add", rax, scratch(X86_RDX, term));
    }
}

static void compute_sum(struct host *host, expr sum)
{
    /* The term to start from is one that has to be computed anyway, or else multiplied. */
    size_t first = 0;
    for (size_t i = 0; i < sum->count; i++)
        if (!at_hand(host, sum->args[i]).kind ||
            (at_hand(host, sum->args[first]).kind && sum->coefficients[first] == -1))
            first = i;
    for (size_t i = 0; i < sum->count; i++)
        if (i != first)
            host_operand(host, sum->args[i]);
    expr constant = expr_like(sum, sum->number);
    host_operand(host, constant);

    const struct operand rax = scratch(X86_RAX, sum), start = at_hand(host, sum->args[first]);
    if (!start.kind || sum->coefficients[first] == 1)
        host_compute(host, sum->args[first]);
    if (sum->coefficients[first] != 1)
        multiply_by(host, rax, start.kind ? start : rax, sum->coefficients[first]);
    for (size_t i = 0; i < sum->count; i++)
        if (i != first)
            add_term(host, sum->args[i], sum->coefficients[i]);
    if (sum->number)
        add_term(host, constant, 1);
}

static void compute_entry(struct host *host, expr entry)
{
    const struct operand rax = scratch(X86_RAX, entry);
    const unsigned slot = (unsigned)entry->number;
    if (slot == SLOT_GPR + X86_RSP) {
        host_emit(host, "lea", rax, host_address(host, entry));
    } else if (slot < SLOT_VECTOR) {
        host_emit(host, "kmovq", rax,
                  (struct operand){OPERAND_NAMED, .name = slot_name(host->lift, slot)});
    } else {
        const unsigned place = (slot - SLOT_VECTOR) % SLOTS_PER_VECTOR;
        const struct operand copy = host_reserve(host, 8 * SLOTS_PER_VECTOR);
        host_move_vector(host, (slot - SLOT_VECTOR) / SLOTS_PER_VECTOR, place + 1, copy, true);
        host_emit(host, "mov", rax, displaced(copy, 8 * place));
    }
}

static void compute_shift(struct host *host, expr shift)
{
    const char *mnemonic = op_name(shift->op);
    const struct operand rax = scratch(X86_RAX, shift), rcx = scratch(X86_RCX, shift);
    expr count = shift->args[1];
    if (shift->op == OP_SAR)
        count = expr_integer(OP_UMIN, count, expr_like(count, shift->bits - 1));
    const struct operand by = host_operand(host, count);
    host_compute(host, shift->args[0]);
    if (by.kind == OPERAND_NUMBER) {
        host_emit(host, mnemonic, rax, by);
        return;
    }
    /* x86 takes the count modulo the width, so a larger one must clear the result. */
    host_emit(host, "mov", rcx, by);
    host_emit(host, mnemonic, rax, gpr_operand(X86_RCX, 1));
    host_emit(host, "cmp", rcx, number_operand(shift->bits));
    host_emit(host, "sbb", rcx, rcx);
    host_emit(host, "and", rax, rcx);
}

static void compute_division(struct host *host, expr division)
{
    const bool is_signed = division->op == OP_DIV || division->op == OP_REM;
    const struct operand rdx = scratch(X86_RDX, division), rax = scratch(X86_RAX, division);
    const struct operand divisor = host_operand(host, division->args[1]);
    host_compute(host, division->args[0]);
    host_emit(host, is_signed ? "mov" : "xor", rdx, is_signed ? rax : rdx);
    if (is_signed)
        host_emit(host, "sar", rdx, number_operand(division->bits - 1));
    host_emit(host, is_signed ? "idiv" : "div", not_immediate(host, divisor, division),
              (struct operand){0});
    if (division->op == OP_REM || division->op == OP_UREM)
        host_emit(host, "mov", rax, rdx);
}

/* Products, logic and extrema, whose arguments may come in any order. */
static void compute_combination(struct host *host, expr value)
{
    static const char *const replaces_if[OP_COUNT] = {
        [OP_MIN] = "cmovg", [OP_MAX] = "cmovl", [OP_UMIN] = "cmova", [OP_UMAX] = "cmovb"};
    const struct operand rax = scratch(X86_RAX, value);
    const size_t last = value->count - 1, first = at_hand(host, value->args[last]).kind ? 0 : last;
    for (size_t i = 0; i < value->count; i++)
        if (i != first)
            host_operand(host, value->args[i]);
    host_compute(host, value->args[first]);
    for (size_t i = 0; i < value->count; i++) {
        if (i == first)
            continue;
        struct operand other = host_operand(host, value->args[i]);
        if (replaces_if[value->op]) {
            other = not_immediate(host, other, value);
            host_emit(host, "cmp", rax, other);
            host_emit(host, replaces_if[value->op], rax, other);
        } else {
            host_emit(host, value->op == OP_MUL ? "imul" : op_name(value->op), rax, other);
        }
    }
}

/* What is computed on only some paths is not there afterwards. */
static void on_one_path(struct host *host, expr condition, const char *label)
{
    const size_t known = host->bindings.count;
    host_jump_unless(host, condition, label);
    host->bindings.count = known;
}

static void compute_select(struct host *host, expr select)
{
    const struct operand rax = scratch(X86_RAX, select);
    const struct operand yes = host_operand(host, select->args[1]);
    const struct operand no = host_operand(host, select->args[2]);
    const char *otherwise = host_new_label(host), *end = host_new_label(host);
    on_one_path(host, select->args[0], otherwise);
    host_emit(host, "mov", rax, yes);
    host_jump(host, "mp", end);
    host_label(host, otherwise);
    host_emit(host, "mov", rax, no);
    host_label(host, end);
}

static void compute_halves(struct host *host, expr value)
{
    const struct operand rax = gpr_operand(X86_RAX, 8), eax = gpr_operand(X86_RAX, 4);
    const struct operand rdx = gpr_operand(X86_RDX, 8);
    const bool has_high = value->op == OP_PAIR && !expr_is(value->args[1], 0);
    const struct operand high = has_high ? host_operand(host, value->args[1]) : eax;
    host_compute(host, value->args[0]);
    if (value->op == OP_HIGH)
        host_emit(host, "shr", rax, number_operand(32));
    if (value->op == OP_SEXT)
        host_emit(host, "movsxd", rax, eax);
    if (value->op == OP_LOW)
        host_emit(host, "mov", eax, eax);
    if (has_high) {
        host_emit(host, "mov", sized(rdx, 4), high);
        host_emit(host, "shl", rdx, number_operand(32));
        host_emit(host, "or", rax, rdx);
    }
}

static void compute_symbol(struct host *host, const struct survey_symbol *symbol)
{
    const char *name = host_symbol(host, symbol->name);
    if (symbol->is_far) {
        host_emit(host, "movabs", gpr_operand(X86_RAX, 8),
                  (struct operand){OPERAND_NUMBER, 8, .name = name});
        return;
    }
    if (!symbol->is_local)
        name = arena_printf(host->lift->arena, "%s@GOTPCREL", name);
    host_emit(host, symbol->is_local ? "lea" : "mov", gpr_operand(X86_RAX, 8),
              (struct operand){OPERAND_MEMORY, 8, .name = name});
}

/* A 32-bit result has zeros above it. */
void host_compute(struct host *host, expr value)
{
    if (host->in_rax == value || host->lift->refusal)
        return;
    const struct operand rax = scratch(X86_RAX, value), place = at_hand(host, value);
    const enum op op = value->op;
    if (place.kind || op == OP_CONSTANT)
        host_emit(host, "mov", rax, place.kind ? place : number_operand(value->number));
    else if (op == OP_SYMBOL)
        compute_symbol(host, value->symbol);
    else if (op == OP_ENTRY)
        compute_entry(host, value);
    else if (op == OP_LOAD && expr_is(value->args[1], -1))
        host_emit(host, "mov", rax, host_address(host, value->args[0]));
    else if (op == OP_SUM)
        compute_sum(host, value);
    else if (op >= OP_DIV && op <= OP_UREM)
        compute_division(host, value);
    else if (op >= OP_MUL && op <= OP_XOR)
        compute_combination(host, value);
    else if (op >= OP_SHL && op <= OP_SAR)
        compute_shift(host, value);
    else if (op >= OP_PAIR && op <= OP_SEXT)
        compute_halves(host, value);
    else if (op == OP_SELECT)
        compute_select(host, value);
    else
        lift_refuse(host->lift, "the host would have to compute '%s' for it", op_name(op));
    host->in_rax = value;
}

void host_assign(struct host *host, struct operand place, expr value)
{
    struct operand source = at_hand(host, value);
    if (!source.kind || (source.kind == OPERAND_MEMORY && place.kind == OPERAND_MEMORY)) {
        host_compute(host, value);
        source = scratch(X86_RAX, value);
    }
    host_emit(host, "mov", sized(place, value->bits / 8), source);
    host->in_rax = NULL; /* it may have been computed from PLACE */
}

void host_set(struct host *host, expr variable, expr value)
{
    const struct operand place = at_hand(host, variable);
    const struct operand step = at_hand(host, expr_sub(value, variable));
    if (step.kind && place.kind == OPERAND_GPR)
        host_emit(host, "add", place, step);
    else
        host_assign(host, place, value);
    size_t kept = 0;
    VECTOR_EACH(binding, &host->bindings)
        if (binding->value == variable || !expr_mentions(binding->value, variable))
            host->bindings.items[kept++] = *binding;
    host->bindings.count = kept;
}

expr host_variable(struct host *host, expr initial)
{
    expr variable = expr_variable(host->lift->pool, 64, VARIES_CHUNK);
    const struct operand place = host_reserve(host, 8);
    host_assign(host, place, initial);
    host_bind(host, variable, place);
    return variable;
}

/* Sets the flags, and gives the condition codes for "it does not hold" and "it holds". */
static const char *const *compare(struct host *host, expr test)
{
    static const char *const codes[][2][2] = {
        {{"ne", "e"}, {"ne", "e"}}, {{"ge", "l"}, {"le", "g"}}, {{"ae", "b"}, {"be", "a"}}};
    if (op_is_float(test->op)) {
        lift_refuse(host->lift, "the host would have to compare floating point for it");
        return codes[0][0];
    }
    const bool swaps = test->args[0]->op == OP_CONSTANT;
    expr left = test->args[swaps];
    const struct operand right = host_operand(host, test->args[!swaps]);
    struct operand first = at_hand(host, left);
    /* The least of several distances is compared, and then wanted again. */
    if (!first.kind && left->op == OP_UMIN)
        host_operand(host, left);
    if (first.kind != OPERAND_GPR &&
        (first.kind != OPERAND_MEMORY || right.kind == OPERAND_MEMORY)) {
        host_compute(host, left);
        first = scratch(X86_RAX, left);
    }
    host_emit(host, "cmp", first, right);
    return codes[test->op - OP_EQ][swaps];
}

void host_jump_unless(struct host *host, expr condition, const char *label)
{
    if (expr_is(condition, 0))
        host_jump(host, "mp", label);
    if (condition->op == OP_CONSTANT || host->lift->refusal)
        return;
    const char *const *codes = compare(host, condition->args[0]);
    const expr rest[] = {condition->args[2], condition->args[1]};
    for (int holds = 0; holds < 2; holds++)
        if (expr_is(rest[holds], 0)) {
            host_jump(host, codes[holds], label);
            on_one_path(host, rest[!holds], label);
            return;
        }

    const int simpler = expr_is(rest[1], -1);
    const char *other = host_new_label(host);
    const char *end = expr_is(rest[simpler], -1) ? other : host_new_label(host);
    host_jump(host, codes[simpler], other);
    on_one_path(host, rest[!simpler], label);
    if (end != other) {
        host_jump(host, "mp", end);
        host_label(host, other);
        on_one_path(host, rest[simpler], label);
    }
    host_label(host, end);
}
