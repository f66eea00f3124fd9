/* The meaning of each entry, by its name. */

#include "config.h"

#include "testsuite/launch/reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(text) (strcmp(name, text) == 0)
#define MEANS(text, value)                                                                         \
    if (IS(text))                                                                                  \
    return value

static double real_of(uint64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static uint64_t bits_of(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return isnan(real) ? ANY_NAN : bits;
}

static uint64_t real_result(const char *name, double a, double b, double c)
{
    MEANS("fadd", bits_of(a + b));
    MEANS("fsub", bits_of(a - b));
    MEANS("fmul", bits_of(a * b));
    MEANS("fdiv", bits_of(a / b));
    MEANS("fmin", bits_of(isless(a, b) ? a : b));
    MEANS("fmax", bits_of(isgreater(a, b) ? a : b));
    MEANS("fma", bits_of(fma(a, b, c)));
    MEANS("fms", bits_of(fma(a, b, -c)));
    MEANS("fnma", bits_of(fma(-a, b, c)));
    MEANS("fsqrt", bits_of(sqrt(a)));
    MEANS("ftoi", fabs(a) < 0x1p63 ? (uint64_t)(int64_t)a : UINT64_C(1) << 63);
    MEANS("fcmpeq", a == b);
    MEANS("fcmpne", a != b);
    MEANS("fcmplt", a < b);
    MEANS("fcmple", a <= b);
    MEANS("fcmpgt", a > b);
    MEANS("fcmpge", a >= b);
    fprintf(stderr, "the reference has no meaning for %s\n", name);
    abort();
}

static uint64_t result(const char *name, const uint64_t sources[3], unsigned element)
{
    const uint64_t a = sources[0], b = sources[1], c = sources[2], sign = UINT64_C(1) << 63;
    const int64_t x = (int64_t)a, y = (int64_t)b;
    if (IS("mov") || IS("copy") || IS("const"))
        return a;
    MEANS("iota", element);
    MEANS("sel", c ? a : b);
    MEANS("add", a + b);
    MEANS("sub", a - b);
    MEANS("mul", a * b);
    if (y != 0) {
        MEANS("div", (uint64_t)(x / y));
        MEANS("rem", (uint64_t)(x % y));
    }
    MEANS("min", x < y ? a : b);
    MEANS("max", x < y ? b : a);
    MEANS("and", a & b);
    MEANS("or", a | b);
    MEANS("xor", a ^ b);
    MEANS("shl", a << b % 64);
    MEANS("shr", a >> b % 64);
    MEANS("sar", x < 0 ? ~(~a >> b % 64) : a >> b % 64);
    MEANS("not", a ^ 1);
    MEANS("fneg", a ^ sign);
    MEANS("fabs", a & ~sign);
    MEANS("itof", bits_of((double)x));
    MEANS("cmpeq", a == b);
    MEANS("cmpne", a != b);
    MEANS("cmplt", x < y);
    MEANS("cmple", x <= y);
    MEANS("cmpgt", x > y);
    MEANS("cmpge", x >= y);
    MEANS("cmpltu", a < b);
    return real_result(name, real_of(a), real_of(b), real_of(c));
}

static bool is_taken(const char *name, int64_t a, int64_t b)
{
    MEANS("jump", true);
    MEANS("loop", (int64_t)((uint64_t)a - 1) > 0);
    MEANS("beqz", a == 0);
    MEANS("bnez", a != 0);
    MEANS("bgtz", a > 0);
    MEANS("blez", a <= 0);
    MEANS("beq", a == b);
    MEANS("bne", a != b);
    MEANS("blt", a < b);
    MEANS("bge", a >= b);
    fprintf(stderr, "the reference has no meaning for %s\n", name);
    abort();
}

/* One element of one atom. */
struct tick {
    const struct pim_insn *atom;
    const struct state *before;
    struct state *after;
    struct outcome *outcome;
    unsigned element, count;
};

static const struct pim_operand *operand_at(const struct tick *tick, size_t i)
{
    return tick->atom->opcode->format->operands[i];
}

static bool has_type(const struct tick *tick, size_t i, const char *name)
{
    return IS(operand_at(tick, i)->type->name);
}

static uint64_t read_operand(const struct tick *tick, size_t i);

static unsigned element_of(const struct tick *tick, size_t i)
{
    const bool is_picked = i + 1 < tick->atom->opcode->format->operand_count &&
                           operand_at(tick, i + 1)->role == PIM_ROLE_ELEMENT;
    return is_picked ? (unsigned)(read_operand(tick, i + 1) % ELEMENTS) : tick->element;
}

static uint64_t read_operand(const struct tick *tick, size_t i)
{
    const struct pim_value *value = &tick->atom->values[i];
    if (has_type(tick, i, "vector"))
        return tick->before->vectors[value->number][element_of(tick, i)];
    if (has_type(tick, i, "mask"))
        return tick->before->masks[value->number] >> tick->element & 1;
    return has_type(tick, i, "scalar") ? tick->before->scalars[value->number]
                                       : (uint64_t)value->integer;
}

static void write_operand(const struct tick *tick, size_t i, uint64_t bits)
{
    const uint32_t number = tick->atom->values[i].number;
    uint64_t *masks = tick->after->masks;
    if (has_type(tick, i, "vector"))
        tick->after->vectors[number][element_of(tick, i)] = bits;
    else if (has_type(tick, i, "mask"))
        masks[number] = (masks[number] & ~(UINT64_C(1) << tick->element)) | bits << tick->element;
    else
        tick->after->scalars[number] = bits;
}

static uint64_t read_role(const struct tick *tick, enum pim_role role, uint64_t otherwise)
{
    for (size_t i = 0; i < tick->atom->opcode->format->operand_count; i++)
        if (operand_at(tick, i)->role == role &&
            (!operand_at(tick, i)->optional || tick->atom->values[i].present))
            return read_operand(tick, i);
    return otherwise;
}

static void access_memory(const struct tick *tick)
{
    const char *name = tick->atom->opcode->name;
    const size_t bytes = IS("ldw") || IS("stw") ? 4 : 8;
    const uint64_t base = read_role(tick, PIM_ROLE_BASE, 0);
    const uint64_t stride = read_role(tick, PIM_ROLE_STRIDE, bytes);
    if (operand_at(tick, 1)->writes)
        write_operand(tick, 1, base + (tick->element + 1) * stride);
    if (!read_role(tick, PIM_ROLE_MASK, true))
        return;

    uint8_t *address =
        tick->after->memory +
        (base - (uintptr_t)tick->after->memory + read_role(tick, PIM_ROLE_OFFSET, 0) +
         read_role(tick, PIM_ROLE_INDEX, tick->element) * stride);
    uint64_t held = 0, data = read_operand(tick, 0);
    memcpy(&held, address, bytes);
    if (IS("ld") || IS("ldw")) {
        write_operand(tick, 0, IS("ld") ? held : (uint64_t)(int32_t)held);
        return;
    }
    if (IS("stfadd")) {
        const double sum = real_of(held) + real_of(data);
        tick->outcome->is_unsure |= isnan(real_of(held)) && isnan(real_of(data));
        memcpy(&data, &sum, sizeof data);
    }
    data += IS("stadd") ? held : 0;
    memcpy(address, &data, bytes);
}

static void compute(const struct tick *tick)
{
    const struct pim_opcode *opcode = tick->atom->opcode;
    const char *name = opcode->name;
    uint64_t sources[3] = {0};
    for (size_t i = 0, count = 0; i < opcode->format->operand_count; i++)
        if (operand_at(tick, i)->role == PIM_ROLE_PLAIN && (i > 0 || opcode->flow))
            sources[count++] = read_operand(tick, i);

    if (opcode->flow) {
        tick->outcome->is_taken = is_taken(name, (int64_t)sources[0], (int64_t)sources[1]);
        if (IS("loop"))
            write_operand(tick, 0, sources[0] - 1);
    } else if (IS("mov") && has_type(tick, 0, "scalar") && has_type(tick, 1, "mask")) {
        write_operand(tick, 0, tick->before->masks[tick->atom->values[1].number]);
    } else if (IS("mov") && has_type(tick, 0, "mask") && has_type(tick, 1, "scalar")) {
        write_operand(tick, 0, sources[0] >> tick->element & 1);
    } else if (read_role(tick, PIM_ROLE_MASK, true)) {
        const bool overflows = sources[0] == UINT64_C(1) << 63 && sources[1] == UINT64_MAX;
        if ((IS("div") || IS("rem")) && (sources[1] == 0 || overflows))
            tick->outcome->divides_badly = true;
        else
            write_operand(tick, 0, result(name, sources, tick->element));
    }
}

struct outcome reference_run(const struct pim_bundle *word, struct state *state)
{
    static struct state before;
    struct outcome outcome = {false};
    struct tick tick = {NULL, &before, state, &outcome, 0, 1};
    const struct pim_insn *end = word->atoms + word->isa->slot_count;
    before = *state;
    for (tick.atom = word->atoms; tick.atom < end; tick.atom++) {
        const int64_t count = (int64_t)read_role(&tick, PIM_ROLE_COUNT, tick.count);
        tick.count = count < 0 ? 0 : count > ELEMENTS ? ELEMENTS : (unsigned)count;
    }
    for (; tick.element < ELEMENTS; tick.element++) {
        for (tick.atom = word->atoms; tick.atom < end; tick.atom++) {
            const struct pim_opcode *opcode = tick.atom->opcode;
            if (tick.element >= (opcode->format->repeats ? tick.count : 1) ||
                !opcode->format->operand_count || strcmp(opcode->name, "repeat") == 0)
                continue;
            if (opcode->memory)
                access_memory(&tick);
            else
                compute(&tick);
        }
    }
    return outcome;
}
