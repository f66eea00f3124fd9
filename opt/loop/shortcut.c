/* A loop that is mostly short should not pay for a frame and a guard on every
   entry. Where its trip count is a register, or the difference of two, a test of
   two to four instructions sends short runs straight to the original. It need not
   be exact, since staying on the host is always right. */

#include "opt/loop/shortcut.h"

#include "opt/emit/host.h"

/* "The count is at least LEAST" as "VALUE is at least LEAST", with the divisions undone. */
struct bound {
    expr value;
    int64_t least;
};

static struct bound unwrap(struct bound bound)
{
    expr value = bound.value;
    const bool by_constant = value->count == 2 && value->args[1]->op == OP_CONSTANT;
    const int64_t number = by_constant ? value->args[1]->number : expr_constant_part(value);
    if (bound.least < 0 || bound.least > INT32_MAX || number < INT32_MIN || number > INT32_MAX)
        return (struct bound){0};
    if (value->op == OP_SUM && number != 0)
        return unwrap((struct bound){expr_variable_part(value), bound.least - number});
    if (by_constant && (value->op == OP_UDIV || (value->op == OP_SHR && number < 31)))
        return unwrap((struct bound){value->args[0], value->op == OP_SHR ? bound.least << number
                                                                         : bound.least * number});
    if (value->op == OP_SEXT || (value->op == OP_PAIR && expr_is(value->args[1], 0)))
        return unwrap((struct bound){value->args[0], bound.least});
    return bound;
}

static bool is_register(expr value, struct operand *operand)
{
    expr whole = value->op == OP_LOW ? value->args[0] : value;
    *operand = gpr_operand((unsigned)whole->number, value->bits / 8);
    return whole->op == OP_ENTRY && whole->number < SLOT_MASK && whole->number != X86_RSP;
}

/* Returns the condition code for a short run, or NULL if there is no quick test. */
static const char *compare(struct host *host, struct bound bound)
{
    struct operand a, b;
    expr value = bound.value;
    if (is_register(value, &a)) {
        host_emit(host, "cmp", a, number_operand(bound.least));
        return "l";
    }
    if (value->op != OP_SUM || value->count > 2 || !is_register(value->args[0], &a) ||
        !is_register(value->args[value->count - 1], &b))
        return NULL;
    int64_t sign = value->coefficients[0];
    if (value->count == 1 && sign == -1) {
        host_emit(host, "cmp", a, number_operand(-bound.least));
        return "g";
    }
    if (value->count == 1 || (sign != 1 && sign != -1) || value->coefficients[1] != -sign)
        return NULL;

    /* The difference is made in a register that the loop writes anyway, and then undone. */
    struct x86_registers written;
    loop_writes(host->lift->outer.loop, &written);
    const bool swaps = !(written.gprs >> a.base & 1);
    const struct operand moving = swaps ? b : a, other = swaps ? a : b;
    sign = swaps ? -sign : sign;
    if (!(written.gprs >> moving.base & 1) || moving.base == X86_RBP)
        return NULL;
    host_emit(host, "sub", sized(moving, 8), sized(other, 8));
    host_emit(host, "cmp", moving, number_operand(sign * bound.least));
    host_emit(host, "lea", sized(moving, 8),
              (struct operand){OPERAND_MEMORY, 8, 0, moving.base, other.base, 1});
    return sign > 0 ? "l" : "g";
}

const char *with_shortcut(const struct plan *plan, const struct setting *setting, const char *code)
{
    struct lift *lift = plan->lift;
    struct host host = {lift, setting, .code[LEVEL_SETUP].arena = lift->arena};
    const struct bound bound =
        unwrap((struct bound){lift->outer.trips, plan->least_iterations - plan->beyond_trips});
    const char *is_short = plan->weighs_work && bound.value ? compare(&host, bound) : NULL;
    if (!is_short)
        return code;
    const char *label = arena_printf(lift->arena, "%sshort", setting->label_prefix);
    host_jump(&host, is_short, label);
    text_puts(&host.code[LEVEL_SETUP], code);
    host_label(&host, label);
    return text_string(&host.code[LEVEL_SETUP]);
}
