/* Writes the code for one update. x86 takes any address and an atomic operation only an
   aligned one, so the input's instructions stay, behind a test:

           test address, 7;  jnz host;  OPERATION;  jmp done
       host:  the update
       done:

   Scratch registers are dead ones, or else are pushed below the red zone. */

#include "config.h"

#include "libisa/fat.h"
#include "opt/atomics/update.h"
#include "opt/emit/emit.h"

#include <inttypes.h>

enum { TEXT_SIZE = 256, SLOT_BYTES = 8, MAX_SCRATCH = 3 };

/* No unwinder looks for a value in these. */
static const int scratch_gprs[] = {X86_RAX, X86_RCX, X86_RDX, X86_RSI, X86_RDI,
                                   X86_R8,  X86_R9,  X86_R10, X86_R11};

struct writer {
    struct arena *arena;
    const struct update *update;
    struct dialect dialect;
    bool adjusts_cfi;
    struct text *text; /* where lines go now */
    uint16_t taken;
    int borrowed[MAX_SCRATCH], borrowed_count;
};

/* An operation's registers: that of its result, if any, and then its sources in order. */
struct operation {
    const char *does;
    int result, sources[2];
    size_t source_count;
};

static bool is_att(const struct writer *writer)
{
    return writer->dialect.syntax == PIM_SYNTAX_ATT;
}

static const char *named(const struct writer *writer, const char *name)
{
    return arena_printf(writer->arena, "%s%s", writer->dialect.prefixed ? "%" : "", name);
}

static const char *gpr(const struct writer *writer, int number)
{
    return named(writer, x86_gpr_name((unsigned)number, UPDATE_BYTES));
}

static const char *immediate(const struct writer *writer, uint64_t value)
{
    return arena_printf(writer->arena, "%s%" PRId64, is_att(writer) ? "$" : "", (int64_t)value);
}

static const char *memory(const struct writer *writer, const struct update_address *address)
{
    const struct pim_memory *parts = &address->memory;
    const char *symbol = address->symbol ? address->symbol->name : "";
    const char *base = address->is_relative             ? named(writer, "rip")
                       : parts->base != PIM_NO_REGISTER ? gpr(writer, parts->base)
                                                        : "";
    const char *index = parts->index == PIM_NO_REGISTER
                            ? ""
                            : arena_printf(writer->arena, is_att(writer) ? ",%s,%u" : "+%s*%u",
                                           gpr(writer, parts->index), parts->scale);
    if (!is_att(writer))
        return arena_printf(writer->arena, "%s[%s%s%+" PRId32 "]", symbol, *base ? base : "0",
                            index, parts->displacement);
    const char *offset = arena_printf(writer->arena, *symbol ? "%s%+" PRId32 : "%s%" PRId32, symbol,
                                      parts->displacement);
    return *base || *index ? arena_printf(writer->arena, "%s(%s%s)", offset, base, index) : offset;
}

static struct update_address based_on(int base, int32_t displacement)
{
    return (struct update_address){
        {.base = (int8_t)base, .index = PIM_NO_REGISTER, .scale = 1, .displacement = displacement}};
}

static void put1(struct writer *writer, const char *mnemonic, const char *operand)
{
    text_printf(writer->text, "\t%s\t%s\n", mnemonic, operand);
}

/* Operands come in Intel's order. */
static void put2(struct writer *writer, const char *mnemonic, const char *a, const char *b)
{
    text_printf(writer->text, "\t%s\t%s, %s\n", mnemonic, is_att(writer) ? b : a,
                is_att(writer) ? a : b);
}

static void note_frame_growth(struct writer *writer, int bytes)
{
    if (writer->adjusts_cfi)
        text_printf(writer->text, "\t.cfi_adjust_cfa_offset %d\n", bytes);
}

static void move_stack(struct writer *writer, int down)
{
    const struct update_address top = based_on(X86_RSP, -down);
    put2(writer, "lea", gpr(writer, X86_RSP), memory(writer, &top));
    note_frame_growth(writer, down);
}

static void save_borrowed(struct writer *writer)
{
    if (writer->borrowed_count)
        move_stack(writer, FAT_RED_ZONE_BYTES);
    for (int i = 0; i < writer->borrowed_count; i++) {
        put1(writer, "push", gpr(writer, writer->borrowed[i]));
        note_frame_growth(writer, SLOT_BYTES);
    }
}

static void restore_borrowed(struct writer *writer)
{
    for (int i = writer->borrowed_count; i--;) {
        put1(writer, "pop", gpr(writer, writer->borrowed[i]));
        note_frame_growth(writer, -SLOT_BYTES);
    }
    if (writer->borrowed_count)
        move_stack(writer, -FAT_RED_ZONE_BYTES);
}

/* An update reads four registers at most, so there are always enough. */
static int take_scratch(struct writer *writer)
{
    const unsigned live = writer->update->live_gprs;
    int best = PIM_NO_REGISTER;
    for (size_t i = COUNT_OF(scratch_gprs); i--;) {
        const int each = scratch_gprs[i];
        if (!(writer->taken >> each & 1) && (best == PIM_NO_REGISTER || !(live >> each & 1)))
            best = each;
    }
    const unsigned bit = 1U << (unsigned)best % X86_GPRS;
    writer->taken |= (uint16_t)bit;
    if (live & bit)
        writer->borrowed[writer->borrowed_count++] = best;
    return best;
}

static int scratch_holding(struct writer *writer, const char *value)
{
    const int scratch = take_scratch(writer);
    put2(writer, "mov", gpr(writer, scratch), value);
    return scratch;
}

/* Jumps to LABEL if the address is not aligned. Returns a form of it that has no symbol. */
static struct pim_memory test_alignment(struct writer *writer, const char *label)
{
    struct update_address address = writer->update->address;
    const struct pim_memory *parts = &address.memory;
    if (address.symbol || parts->base == PIM_NO_REGISTER || parts->displacement % UPDATE_BYTES ||
        (parts->index != PIM_NO_REGISTER && parts->scale % UPDATE_BYTES)) {
        const int scratch = take_scratch(writer);
        put2(writer, "lea", gpr(writer, scratch), memory(writer, &address));
        address = based_on(scratch, 0);
    }
    put2(writer, "test", named(writer, x86_gpr_name((unsigned)parts->base, 1)),
         immediate(writer, UPDATE_BYTES - 1));
    put1(writer, "jnz", label);
    return address.memory;
}

/* A write of bits keeps those that are set in its second source. "And x" writes x's zeros,
   and "or x" its ones. */
static struct operation prepare_bits(struct writer *writer)
{
    const struct update *update = writer->update;
    const bool is_constant = update->source == PIM_NO_REGISTER;
    const int data =
        is_constant ? scratch_holding(writer, immediate(writer, update->constant)) : update->source;
    int kept = data;
    if (update->kind == UPDATE_OR) {
        kept = scratch_holding(writer, gpr(writer, data));
        put1(writer, "not", gpr(writer, kept));
    }
    if (update->tests_bit)
        return (struct operation){"atomic_swap_bits", data, {data, kept}, 2};
    return (struct operation){update->is_locked ? "atomic_write_bits" : "posted_write_bits",
                              PIM_NO_REGISTER,
                              {data, kept},
                              2};
}

static struct operation prepare(struct writer *writer)
{
    const struct update *update = writer->update;
    const int source = update->source;
    switch (update->kind) {
    case UPDATE_INCREMENT:
        return (struct operation){update->is_locked ? "atomic_increment" : "posted_increment",
                                  PIM_NO_REGISTER};
    case UPDATE_SWAP:
        return (struct operation){
            "atomic_swap_bits", source, {source, scratch_holding(writer, immediate(writer, 0))}, 2};
    case UPDATE_COMPARE_SWAP:
        return (struct operation){
            "atomic_compare_swap", take_scratch(writer), {source, X86_RAX}, 2};
    default:
        return prepare_bits(writer);
    }
}

static void use_result(struct writer *writer, int old)
{
    if (writer->update->tests_bit) {
        put2(writer, "bt", gpr(writer, old), immediate(writer, writer->update->bit));
    } else if (writer->update->kind == UPDATE_COMPARE_SWAP) {
        put2(writer, "cmp", gpr(writer, X86_RAX), gpr(writer, old));
        put2(writer, "mov", gpr(writer, X86_RAX), gpr(writer, old));
    }
}

/* False if the entry's operands are not those of the generic operation. */
static bool fill_operands(struct pim_insn *insn, const struct operation *operation,
                          struct pim_memory address)
{
    const struct pim_format *format = insn->opcode->format;
    size_t sources = 0, results = 0, addresses = 0;
    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        struct pim_value *value = &insn->values[i];
        value->present = true;
        if (operand->type->kind == PIM_HOST_MEMORY) {
            value->memory = address;
            addresses++;
        } else if (operand->type->kind != PIM_HOST_GPR || operand->reads == operand->writes) {
            return false;
        } else if (operand->writes) {
            value->number = (uint32_t)operation->result;
            results++;
        } else {
            value->number = (uint32_t)operation->sources[sources++ % COUNT_OF(operation->sources)];
        }
    }
    return !format->has_size && addresses == 1 && sources == operation->source_count &&
           results == (operation->result != PIM_NO_REGISTER);
}

static const struct pim_opcode *put_operation(struct writer *writer, const struct target *target,
                                              const struct operation *operation,
                                              struct pim_memory address)
{
    VECTOR_EACH(isa, &target->isas) {
        struct pim_insn insn = {*isa, pim_find_operation(*isa, operation->does, UPDATE_BYTES)};
        if (!insn.opcode || !fill_operands(&insn, operation, address))
            continue;
        char line[TEXT_SIZE];
        insn.lane_bytes = insn.opcode->format->has_lane ? UPDATE_BYTES : 0;
        pim_print(&insn, writer->dialect.syntax, line, sizeof line);
        text_printf(writer->text, "\t%s\n", line);
        return insn.opcode;
    }
    return NULL;
}

const struct pim_opcode *write_update(struct atomics *pass, struct update *update, size_t first,
                                      size_t last)
{
    struct arena *arena = pass->arena;
    const char *host = arena_printf(arena, LABEL_PREFIX "%lu_host", pass->next_label);
    const char *done = arena_printf(arena, LABEL_PREFIX "%lu_done", pass->next_label);
    struct text body = {.arena = arena}, whole = {.arena = arena};
    struct writer writer = {arena,
                            update,
                            pass->flow->survey->source.statements.items[first].dialect,
                            pass->cfi_follows_rsp[first],
                            &body,
                            update->read_gprs};

    const struct pim_memory address = test_alignment(&writer, host);
    const struct operation operation = prepare(&writer);
    const struct pim_opcode *opcode =
        put_operation(&writer, pass->options->assemble.target, &operation, address);
    if (!opcode) {
        update->refusal = arena_printf(arena, "no instruction does '%s'", operation.does);
        return NULL;
    }
    use_result(&writer, operation.result);

    writer.text = &whole;
    save_borrowed(&writer);
    text_puts(&whole, text_string(&body));
    restore_borrowed(&writer);
    put1(&writer, "jmp", done);
    text_printf(&whole, "%s:\n", host);
    if (writer.borrowed_count)
        note_frame_growth(&writer, FAT_RED_ZONE_BYTES + SLOT_BYTES * writer.borrowed_count);
    restore_borrowed(&writer);

    edit_insert_before(pass->edits, first, text_string(&whole));
    edit_insert_after(pass->edits, last, arena_printf(arena, "%s:\n", done));
    pass->next_label++;
    return opcode;
}
