/* Spelling x86 instructions in either syntax, and keeping the frame. */

#include "opt/emit/host.h"

#include <inttypes.h>

enum { MAX_LINES = 20000 };

struct operand gpr_operand(unsigned gpr, unsigned bytes)
{
    return (struct operand){OPERAND_GPR, bytes, .base = (int)gpr};
}

struct operand number_operand(int64_t number)
{
    return (struct operand){OPERAND_NUMBER, .number = number};
}

struct operand sized(struct operand operand, unsigned bytes)
{
    operand.bytes = bytes;
    return operand;
}

struct operand displaced(struct operand memory, int64_t by)
{
    memory.number += by;
    return memory;
}

static struct text *text_of(struct host *host)
{
    return &host->code[host->level];
}

static bool is_att(const struct host *host)
{
    return host->setting->dialect.syntax == PIM_SYNTAX_ATT;
}

static const char *prefix_of(const struct host *host)
{
    return host->setting->dialect.prefixed ? "%" : "";
}

const char *host_symbol(const struct host *host, const char *name)
{
    return is_att(host) && *name == '$' ? arena_printf(host->lift->arena, "(%s)", name) : name;
}

static void print_memory(struct host *host, struct operand memory, bool needs_size)
{
    struct text *text = text_of(host);
    const char *prefix = prefix_of(host);
    if (needs_size && !is_att(host))
        text_puts(text, memory.bytes == 8 ? "QWORD PTR " : "DWORD PTR ");
    if (memory.name) {
        text_printf(text, is_att(host) ? "%s(%srip)" : "%s[%srip]", memory.name, prefix);
        return;
    }
    if (is_att(host) && memory.number)
        text_printf(text, "%" PRId64, memory.number);
    text_printf(text, "%c%s%s", is_att(host) ? '(' : '[', prefix,
                x86_gpr_name((unsigned)memory.base, 8));
    if (memory.scale)
        text_printf(text, is_att(host) ? ",%s%s,%u" : "+%s%s*%u", prefix,
                    x86_gpr_name((unsigned)memory.index, 8), memory.scale);
    if (!is_att(host) && memory.number)
        text_printf(text, "%+" PRId64, memory.number);
    text_puts(text, is_att(host) ? ")" : "]");
}

static void print_operand(struct host *host, struct operand operand, bool needs_size)
{
    if (operand.kind == OPERAND_MEMORY)
        print_memory(host, operand, needs_size);
    else if (operand.kind == OPERAND_NUMBER && operand.name)
        text_printf(text_of(host), "%s%s", is_att(host) ? "$" : "OFFSET ", operand.name);
    else if (operand.kind == OPERAND_NUMBER)
        text_printf(text_of(host), "%s%" PRId64, is_att(host) ? "$" : "", operand.number);
    else
        text_printf(text_of(host), "%s%s", prefix_of(host),
                    operand.name ? operand.name
                                 : x86_gpr_name((unsigned)operand.base, operand.bytes));
}

void host_emit3(struct host *host, const char *mnemonic, struct operand a, struct operand b,
                struct operand c)
{
    const struct operand operands[] = {a, b, c};
    const size_t count = c.kind ? 3 : b.kind ? 2 : 1;
    const bool needs_size = a.kind == OPERAND_MEMORY && (!b.kind || b.kind == OPERAND_NUMBER);
    text_printf(text_of(host), "\t%s%s\t", mnemonic,
                needs_size && is_att(host) ? (a.bytes == 8 ? "q" : "l") : "");
    for (size_t i = 0; i < count; i++) {
        text_puts(text_of(host), i ? ", " : "");
        print_operand(host, operands[is_att(host) ? count - 1 - i : i], needs_size);
    }
    host_line(host, "%s", "");
    if (a.kind == OPERAND_GPR) {
        host->actual.written |= (1U << a.base) & host->borrowed;
        host->in_rax = NULL;
    }
}

void host_emit(struct host *host, const char *mnemonic, struct operand a, struct operand b)
{
    host_emit3(host, mnemonic, a, b, (struct operand){0});
}

void host_line(struct host *host, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text_of(host), format, arguments);
    va_end(arguments);
    text_puts(text_of(host), "\n");
    if (++host->lines > MAX_LINES)
        lift_refuse(host->lift, "its vector code would be too long");
}

const char *host_new_label(struct host *host)
{
    return arena_printf(host->lift->arena, "%s%zu", host->setting->label_prefix, host->labels++);
}

void host_label(struct host *host, const char *label)
{
    host_line(host, "%s:", label);
    host->in_rax = NULL;
}

void host_jump(struct host *host, const char *condition, const char *label)
{
    host_line(host, "\tj%s\t%s", condition, label);
}

enum level host_switch(struct host *host, enum level level)
{
    const enum level previous = host->level;
    host->level = level;
    if (level != previous)
        host->in_rax = NULL;
    return previous;
}

void host_forget_level(struct host *host)
{
    size_t kept = 0;
    VECTOR_EACH(binding, &host->bindings)
        if (binding->level < host->level)
            host->bindings.items[kept++] = *binding;
    host->bindings.count = kept;
}

void host_close_level(struct host *host)
{
    struct text *closed = text_of(host);
    host_forget_level(host);
    host_switch(host, host->level - 1);
    text_puts(text_of(host), text_string(closed));
    *closed = (struct text){.arena = closed->arena};
}

struct operand host_reserve(struct host *host, int64_t bytes)
{
    host->actual.bytes += bytes;
    return (struct operand){OPERAND_MEMORY, 8, host->actual.bytes - bytes, X86_RSP};
}

void host_move_vector(struct host *host, unsigned vector, unsigned slots, struct operand memory,
                      bool to_memory)
{
    /* The SSE form leaves the rest of the register as it is, and the AVX form clears it. We do
       as the loop does. */
    struct x86_registers written;
    loop_writes(host->lift->outer.loop, &written);
    const bool clears = slot_halves(&written, SLOT_VECTOR + vector * SLOTS_PER_VECTOR + 2);
    const bool is_sse = slots <= 2 && vector < 16 && !clears;
    const unsigned width = is_sse ? 2 : host->lift->vector_slots;
    const char *name = arena_printf(host->lift->arena, "%cmm%u", "xyz"[width / 4], vector);
    const struct operand named = {OPERAND_NAMED, .name = name};
    host_emit(host, is_sse ? "movups" : "vmovups", to_memory ? memory : named,
              to_memory ? named : memory);
}

void host_borrow(struct host *host, unsigned gpr)
{
    host->borrowed |= 1U << gpr;
    host->homes[gpr] = host_reserve(host, 8);
}

static void note_stack_growth(struct host *host, int64_t bytes)
{
    if (host->setting->cfi_follows_rsp)
        host_line(host, "\t.cfi_adjust_cfa_offset %" PRId64, bytes);
}

static void move_stack(struct host *host, int64_t by)
{
    host_emit(host, "lea", gpr_operand(X86_RSP, 8),
              (struct operand){OPERAND_MEMORY, 8, by, X86_RSP});
    note_stack_growth(host, -by);
}

void host_open_frame(struct host *host, uint16_t live)
{
    move_stack(host, -host->assumed.bytes);
    for (unsigned gpr = 0; gpr < X86_GPRS; gpr++)
        if ((host->assumed.read | (host->assumed.written & live)) >> gpr & 1)
            host_emit(host, "mov", host->homes[gpr], gpr_operand(gpr, 8));
}

void host_close_frame(struct host *host, uint16_t live)
{
    for (unsigned gpr = 0; gpr < X86_GPRS; gpr++)
        if ((host->assumed.written & live) >> gpr & 1)
            host_emit(host, "mov", gpr_operand(gpr, 8), host->homes[gpr]);
    move_stack(host, host->assumed.bytes);
}

void host_leave_frame(struct host *host, uint16_t live, const char *label)
{
    host_close_frame(host, live);
    host_jump(host, "mp", label);
    note_stack_growth(host, host->assumed.bytes);
}
