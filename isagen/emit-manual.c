/* An instruction set's reference page: how mnemonics are formed, what each
   operand is and where its bits are, and then every entry, group by group. */

#include "config.h"

#include "isagen/emit.h"
#include "isagen/example.h"
#include "libisa/print.h"
#include "support/map.h"

#include <inttypes.h>
#include <string.h>

/* Examples use this size where the ISA has it. */
enum { EXAMPLE_BYTES = 256 };

/* Prose, in which Markdown's marks stand for themselves. */
static void put_prose(struct text *out, const char *prose)
{
    for (; *prose; prose++)
        text_printf(out, strchr("\\`*_<|", *prose) ? "\\%c" : "%c", *prose);
}

static void put_range(struct text *out, struct pim_bit_range range)
{
    if (range.width > 1)
        text_printf(out, "%u:", range.low + range.width - 1U);
    text_printf(out, "%u", range.low);
}

static void put_field(struct text *out, const struct pim_field *field)
{
    for (size_t i = 0; i < field->range_count; i++) {
        text_puts(out, i ? ", " : "");
        put_range(out, field->ranges[i]);
    }
}

static void put_selector(struct text *out, const char *hole, const struct pim_selector *selector,
                         bool with_bits)
{
    if (!selector->count)
        return;
    text_printf(out, "- `{%s}` is in bits ", hole);
    put_field(out, &selector->field);
    text_puts(out, ". From code 0 up, it is ");
    for (size_t i = 0; i < selector->count; i++) {
        text_printf(out, "%s`%s`", i ? ", " : "", selector->selections[i].name);
        if (with_bits)
            text_printf(out, " (%" PRIu32 " bits)", 8 * selector->selections[i].bytes);
    }
    text_puts(out, ".\n");
}

static void put_introduction(struct text *out, const struct pim_isa *isa)
{
    text_printf(out, "# %s: ", isa->name);
    put_prose(out, isa->title);
    text_printf(out,
                "\n\nRevision %" PRIu32 ". A word has %" PRIu32 " bits; bit 0 is the low bit of "
                "its first byte. Operands are\nin Intel order, and those in [brackets] after a "
                "comma may be left out. An entry that names no\norigin is this project's design, "
                "as is every encoding unless its description says otherwise.\n\n",
                isa->revision, 8 * isa->word_bytes);
    put_selector(out, "bytes", &isa->sizes, false);
    put_selector(out, "lane", &isa->lanes, true);
    for (size_t i = 0; i < isa->slot_count; i++) {
        text_printf(out, "- Slot %zu, of kind `%s`, is bits ", i, isa->slots[i].name);
        put_range(out, isa->slots[i].bits);
        if (isa->slots[i].owner_name)
            text_printf(out, " and belongs to %s %u", isa->slots[i].owner_name,
                        isa->slots[i].owner);
        text_puts(out, ".\n");
    }
    if (isa->slot_count)
        text_puts(out, "- An atom's bits, and the bytes of its example, count from its slot.\n");
    if (isa->elf_machine)
        text_printf(out, "- Its objects have the ELF machine number %#x.\n", isa->elf_machine);
    if (isa->capacity)
        text_printf(out, "- A kernel has at most %" PRIu32 " words.\n", isa->capacity);
}

static void put_integer_type(struct text *out, const struct pim_operand_type *type)
{
    text_puts(out, type->lane_sized  ? "a constant as wide as a lane"
                   : type->is_signed ? "a signed constant"
                                     : "an unsigned constant");
    if (type->below_lanes)
        text_puts(out, " below the number of lanes");
    if (type->scale > 1 || type->bias)
        text_printf(out, ": the field times %" PRIu32 " plus %" PRId32, type->scale, type->bias);
    if (type->relocation)
        text_printf(out, "; %srelocation %" PRIu32,
                    type->pc_relative ? "PC-relative "
                    : type->indirect  ? "indirect "
                                      : "",
                    type->relocation);
}

static void put_type(struct text *out, const struct pim_operand_type *type)
{
    switch (type->kind) {
    case PIM_VECTOR:
    case PIM_REGISTER:
        text_printf(out, "`%s`", type->spelling);
        if (type->elements > 1)
            text_printf(out, ", %u elements", type->elements);
        text_puts(out, type->is_private ? ", private" : "");
        break;
    case PIM_CHOICE:
        for (size_t i = 0; i < type->count; i++)
            text_printf(out, "%s`%s`", i ? ", " : "", type->choices[i]);
        break;
    case PIM_INTEGER:
        put_integer_type(out, type);
        break;
    case PIM_HOST_GPR:
        text_puts(out, type->lane_sized ? "a general register" : "a 64-bit general register");
        break;
    case PIM_HOST_XMM:
        text_puts(out, "an xmm register");
        break;
    case PIM_HOST_MEMORY:
        text_puts(out, "host memory");
        break;
    }
}

static void put_operand(struct text *out, const struct pim_operand *operand)
{
    static const char *const uses[] = {"", "read", "written", "read and written"};
    text_printf(out, "| `%s` | ", operand->name);
    put_type(out, operand->type);
    text_printf(out, " | %s | ", uses[operand->reads + 2 * operand->writes]);
    put_field(out, &operand->field);
    if (operand->optional)
        text_printf(out, "; bit %u is set if given", operand->present_bit);
    text_puts(out, " | ");
    if (strcmp(operand->variable, operand->name) != 0)
        text_printf(out, "`%s`%s", operand->variable, *operand->summary ? ": " : "");
    put_prose(out, operand->summary);
    text_puts(out, " |\n");
}

static void put_operands(struct text *out, const struct pim_isa *isa)
{
    struct map seen = {.arena = out->arena};
    for (size_t i = 0; i < isa->opcode_count; i++) {
        const struct pim_format *format = isa->opcodes[i].format;
        for (size_t j = 0; j < format->operand_count; j++) {
            const char *name = format->operands[j]->name;
            if (!seen.count)
                text_puts(out, "\n## Operands\n\n| name | written as | use | bits | meaning |\n"
                               "| --- | --- | --- | --- | --- |\n");
            void **slot = map_slot(&seen, name, strlen(name));
            if (!*slot)
                put_operand(out, format->operands[j]);
            *slot = out;
        }
    }
}

static void put_lanes(struct text *out, const struct pim_opcode *opcode)
{
    static const char letters[] = {[PIM_UNSIGNED] = 'u', [PIM_SIGNED] = 'i', [PIM_FLOAT] = 'f'};
    static const char *const classes[] = {
        [PIM_UNSIGNED] = "unsigned", [PIM_SIGNED] = "signed", [PIM_FLOAT] = "floating-point"};
    if (!opcode->lane_type_count)
        return;
    for (size_t i = 0; i < opcode->lane_type_count; i++)
        text_printf(out, "%s%c%d", i ? ", " : "- Lanes: ", letters[opcode->lane_types[i].source],
                    8 * opcode->lane_types[i].bytes);
    if (opcode->lane_types[0].result != opcode->lane_types[0].source)
        text_printf(out, "; the result is %s", classes[opcode->lane_types[0].result]);
    text_puts(out, "\n");
}

static void put_example(struct text *out, const struct pim_isa *isa,
                        const struct pim_opcode *opcode)
{
    const uint32_t lane_bytes = opcode->lane_types[0].bytes;
    const uint32_t bytes = opcode->format->has_size && pim_has_size(isa, EXAMPLE_BYTES)
                               ? EXAMPLE_BYTES
                               : example_sizes(isa, opcode, lane_bytes).largest;
    const struct pim_insn insn = example_of(isa, opcode, bytes, lane_bytes);
    uint8_t word[PIM_MAX_WORD_BYTES] = {0};
    size_t length = isa->word_bytes;
    for (size_t i = 0; i < isa->slot_count; i++)
        if (isa->slots[i].kind == opcode->format->slot_kind)
            length = (isa->slots[i].bits.width + 7U) / 8;
    pim_encode(&insn, word, NULL);
    text_printf(out, "`%s` is `", example_text(out->arena, &insn));
    for (size_t i = 0; i < length; i++)
        text_printf(out, "%s%02x", i ? " " : "", word[i]);
    text_puts(out, "`");
}

static void put_synopsis(struct text *out, const struct pim_opcode *opcode)
{
    struct writer measure = {0};
    pim_write_synopsis(&measure, opcode->format, PIM_SYNTAX_INTEL);
    struct writer synopsis = {ARENA_NEW(out->arena, char, measure.length + 1), measure.length};
    pim_write_synopsis(&synopsis, opcode->format, PIM_SYNTAX_INTEL);
    const char *mnemonic = opcode->format->mnemonic, *hole = strstr(mnemonic, "{name}");
    text_printf(out, "`%.*s%s%s%s%s`", (int)(hole - mnemonic), mnemonic, opcode->name,
                hole + strlen("{name}"), synopsis.length ? " " : "", synopsis.text);
}

static void put_behaviour(struct text *out, const struct pim_isa *isa,
                          const struct pim_opcode *opcode)
{
    static const char *const flows[] = {[PIM_FLOW_JUMP] = "jumps",
                                        [PIM_FLOW_BRANCH] = "branches if `TAKEN`",
                                        [PIM_FLOW_CALL] = "calls",
                                        [PIM_FLOW_RETURN] = "returns",
                                        [PIM_FLOW_HALT] = "halts"};
    if (opcode->format->slot_kind)
        text_printf(out, "- Slot: `%s`\n", isa->slots[opcode->format->slot_kind - 1].name);
    if (opcode->flow != PIM_FLOW_NEXT)
        text_printf(out, "- Control: %s\n", flows[opcode->flow]);
    if (opcode->interlocked)
        text_puts(out, "- Interlocked: a use waits for the result\n");
}

static void put_forms(struct text *out, const struct pim_isa *isa, const struct pim_opcode *first,
                      size_t forms)
{
    text_puts(out, "\n| form | runs | example |\n| --- | --- | --- |\n");
    for (const struct pim_opcode *opcode = first; opcode < first + forms; opcode++) {
        text_puts(out, "| ");
        put_synopsis(out, opcode);
        text_printf(out, " | %s | ", opcode->format->repeats ? "for each repeat" : "once");
        put_example(out, isa, opcode);
        text_puts(out, " |\n");
    }
}

/* FORMS entries, from OPCODE on, differ only in their formats. */
static void put_entry(struct text *out, const struct pim_isa *isa, const struct pim_opcode *opcode,
                      size_t forms)
{
    text_puts(out, "\n### ");
    if (forms > 1)
        text_printf(out, "`%s`", opcode->name);
    else
        put_synopsis(out, opcode);
    text_puts(out, "\n\n");
    put_prose(out, opcode->summary);
    text_puts(out, *opcode->summary ? "\n\n" : "");
    if (opcode->origin)
        text_printf(out, "- **Origin: %s**\n", opcode->origin);
    if (opcode->expression) {
        text_puts(out, "- In each lane: `");
        for (const char *at = opcode->expression; *at; at++)
            text_append(out, *at == '\n' ? " " : at, 1);
        text_puts(out, "`\n");
    }
    if (opcode->folds)
        text_printf(out, "- Folds the lanes with `%s`\n", opcode->folds->name);
    put_lanes(out, opcode);
    text_printf(out, "- Unit: `%s`\n", opcode->unit);
    if (opcode->does)
        text_printf(out, "- Generic operation: `%s`\n", opcode->does);
    put_behaviour(out, isa, opcode);
    if (forms > 1) {
        put_forms(out, isa, opcode, forms);
        return;
    }
    text_puts(out, opcode->format->repeats ? "- Runs for each repeat\n- Example: " : "- Example: ");
    put_example(out, isa, opcode);
    text_puts(out, "\n");
}

bool emit_manual(const struct pim_isa *isa, struct text *out, struct diagnostics *diag)
{
    (void)diag;
    put_introduction(out, isa);
    put_operands(out, isa);
    for (size_t i = 0, forms = 0; i < isa->opcode_count; i += forms) {
        const struct pim_opcode *opcode = &isa->opcodes[i];
        for (forms = 1; i + forms < isa->opcode_count && same_line(opcode, opcode + forms);)
            forms++;
        if (i == 0 || strcmp(opcode->group, opcode[-1].group) != 0) {
            text_puts(out, "\n## ");
            put_prose(out, opcode->group);
            text_puts(out, "\n");
        }
        put_entry(out, isa, opcode, forms);
    }
    return true;
}
