/* Prints a struct pim_isa as constant C data, so that a built-in ISA costs
   nothing to load. Each object is named after its ISA, its kind and itself. */

#include "config.h"

#include "isagen/emit.h"
#include "support/map.h"

#include <inttypes.h>
#include <string.h>

struct tables {
    const struct pim_isa *isa;
    struct text *out;
    struct map done; /* the operands and formats that are already out */
};

/* STRING as a C literal, or NULL. */
static void put_c_string(struct text *out, const char *string)
{
    if (!string) {
        text_puts(out, "NULL");
        return;
    }
    text_puts(out, "\"");
    for (; *string; string++) {
        const unsigned char c = (unsigned char)*string;
        if (c == '\n')
            text_puts(out, string[1] ? "\\n\"\n     \"" : "\\n");
        else if (c < ' ' || c > '~')
            text_printf(out, "\\%03o", c);
        else
            text_printf(out, strchr("\"\\?", c) ? "\\%c" : "%c", c);
    }
    text_puts(out, "\"");
}

static void put_string(struct text *out, const char *member, const char *string)
{
    if (!string)
        return;
    text_printf(out, "    .%s = ", member);
    put_c_string(out, string);
    text_puts(out, ",\n");
}

static void put_number(struct text *out, const char *member, int64_t number)
{
    if (number)
        text_printf(out, "    .%s = %" PRId64 ",\n", member, number);
}

#define PUT_STRING(out, object, member) put_string(out, #member, (object)->member)
#define PUT_NUMBER(out, object, member) put_number(out, #member, (int64_t)(object)->member)

static void put_strings(struct text *out, const char *opening, const char *const *strings,
                        size_t count)
{
    text_printf(out, "    %s{", opening);
    for (size_t i = 0; i < count; i++) {
        text_puts(out, i ? ", " : "");
        put_c_string(out, strings[i]);
    }
    text_puts(out, "},\n");
}

static void put_field(struct text *out, const char *member, const struct pim_field *field)
{
    text_printf(out, "    .%s = {%u, {", member, field->range_count);
    for (size_t i = 0; i < field->range_count; i++)
        text_printf(out, "{%u, %u},", field->ranges[i].low, field->ranges[i].width);
    text_puts(out, "}},\n");
}

static void put_word(const struct tables *tables, const char *member, const uint8_t *word)
{
    text_printf(tables->out, "    .%s = (const uint8_t[]){", member);
    for (size_t i = 0; i < tables->isa->word_bytes; i++)
        text_printf(tables->out, "%#x,", word[i]);
    text_puts(tables->out, "},\n");
}

static bool is_new(struct tables *tables, const void *object)
{
    void **slot = map_slot(&tables->done, &object, sizeof object);
    const bool first = !*slot;
    *slot = tables;
    return first;
}

static void emit_type(const struct tables *tables, const struct pim_operand_type *type)
{
    struct text *out = tables->out;
    text_printf(out, "static const struct pim_operand_type %s_type_%s = {\n", tables->isa->name,
                type->name);
    PUT_STRING(out, type, name);
    PUT_NUMBER(out, type, kind);
    PUT_STRING(out, type, spelling);
    PUT_STRING(out, type, virtual_spelling);
    PUT_NUMBER(out, type, vault_bits);
    PUT_NUMBER(out, type, count);
    if (type->choices)
        put_strings(out, ".choices = (const char *const[])", type->choices, type->count);
    PUT_NUMBER(out, type, is_signed);
    PUT_NUMBER(out, type, lane_sized);
    PUT_NUMBER(out, type, below_lanes);
    PUT_NUMBER(out, type, scale);
    PUT_NUMBER(out, type, bias);
    PUT_NUMBER(out, type, relocation);
    PUT_NUMBER(out, type, pc_relative);
    PUT_NUMBER(out, type, indirect);
    PUT_NUMBER(out, type, data_bytes);
    PUT_NUMBER(out, type, owners);
    PUT_NUMBER(out, type, is_private);
    PUT_NUMBER(out, type, element_bits);
    PUT_NUMBER(out, type, elements);
    text_puts(out, "};\n\n");
}

static void emit_operand(const struct tables *tables, const struct pim_operand *operand)
{
    struct text *out = tables->out;
    const char *prefix = tables->isa->name;
    text_printf(out, "static const struct pim_operand %s_operand_%s = {\n", prefix, operand->name);
    PUT_STRING(out, operand, name);
    PUT_STRING(out, operand, summary);
    text_printf(out, "    .type = &%s_type_%s,\n", prefix, operand->type->name);
    put_field(out, "field", &operand->field);
    PUT_NUMBER(out, operand, reads);
    PUT_NUMBER(out, operand, writes);
    PUT_NUMBER(out, operand, half);
    PUT_NUMBER(out, operand, optional);
    PUT_NUMBER(out, operand, present_bit);
    PUT_NUMBER(out, operand, role);
    PUT_STRING(out, operand, variable);
    PUT_NUMBER(out, operand, anywhere);
    text_puts(out, "};\n\n");
}

static void emit_format(struct tables *tables, const struct pim_format *format)
{
    struct text *out = tables->out;
    const char *prefix = tables->isa->name;
    for (size_t i = 0; i < format->operand_count; i++)
        if (is_new(tables, format->operands[i]))
            emit_operand(tables, format->operands[i]);
    text_printf(out, "static const struct pim_format %s_format_%s = {\n", prefix, format->name);
    PUT_STRING(out, format, name);
    PUT_NUMBER(out, format, operand_count);
    for (size_t i = 0; i < format->operand_count; i++)
        text_printf(out, "    .operands[%zu] = &%s_operand_%s,\n", i, prefix,
                    format->operands[i]->name);
    PUT_STRING(out, format, mnemonic);
    PUT_NUMBER(out, format, has_size);
    PUT_NUMBER(out, format, has_lane);
    PUT_NUMBER(out, format, slot_kind);
    PUT_NUMBER(out, format, is_list);
    PUT_NUMBER(out, format, repeats);
    put_strings(out, ".punctuation = ", format->punctuation, format->operand_count + 1U);
    text_puts(out, "};\n\n");
}

static void emit_opcode(const struct tables *tables, const struct pim_opcode *opcode)
{
    struct text *out = tables->out;
    const struct pim_isa *isa = tables->isa;
    text_puts(out, "{\n");
    PUT_STRING(out, opcode, name);
    PUT_STRING(out, opcode, summary);
    PUT_STRING(out, opcode, group);
    text_printf(out, "    .format = &%s_format_%s,\n", isa->name, opcode->format->name);
    PUT_NUMBER(out, opcode, lane_type_count);
    for (size_t i = 0; i < opcode->lane_type_count; i++)
        text_printf(out, "    .lane_types[%zu] = {%d, %d, %u},\n", i, opcode->lane_types[i].source,
                    opcode->lane_types[i].result, opcode->lane_types[i].bytes);
    PUT_STRING(out, opcode, unit);
    PUT_STRING(out, opcode, does);
    PUT_STRING(out, opcode, origin);
    PUT_STRING(out, opcode, expression);
    PUT_STRING(out, opcode, function);
    if (opcode->folds)
        text_printf(out, "    .folds = &%s_opcodes[%td],\n", isa->name,
                    opcode->folds - isa->opcodes);
    put_word(tables, "mask", opcode->mask);
    put_word(tables, "match", opcode->match);
    put_string(out, "file", base_name(opcode->file));
    PUT_NUMBER(out, opcode, line);
    PUT_NUMBER(out, opcode, flow);
    PUT_NUMBER(out, opcode, memory);
    PUT_NUMBER(out, opcode, interlocked);
    text_puts(out, "},\n");
}

static void put_selector(struct text *out, const char *member, const struct pim_selector *selector)
{
    if (!selector->count)
        return;
    text_printf(out, "    .%s = {\n", member);
    put_field(out, "field", &selector->field);
    PUT_NUMBER(out, selector, count);
    text_puts(out, "    .selections = (const struct pim_selection[]){");
    for (size_t i = 0; i < selector->count; i++)
        text_printf(out, "{\"%s\", %" PRIu32 "},", selector->selections[i].name,
                    selector->selections[i].bytes);
    text_puts(out, "}},\n");
}

static const char *gap(size_t index, size_t per_line)
{
    return index % per_line ? " " : "\n        ";
}

static void put_indexes(struct text *out, const struct pim_isa *isa)
{
    PUT_NUMBER(out, isa, spelling_capacity);
    text_puts(out, "    .spellings = (const struct pim_spelling[]){");
    for (size_t i = 0; i < isa->spelling_capacity; i++) {
        const struct pim_spelling *spelling = &isa->spellings[i];
        text_printf(out, "%s{%#" PRIx32 ", %u, %u, %u},", gap(i, 4), spelling->hash,
                    spelling->opcode, spelling->size, spelling->lane);
    }
    text_puts(out, "},\n");
    PUT_NUMBER(out, isa, key_byte);
    text_puts(out, "    .first_candidate = (const uint32_t[]){");
    for (size_t i = 0; i <= UINT8_MAX + 1; i++)
        text_printf(out, "%s%" PRIu32 ",", gap(i, 16), isa->first_candidate[i]);
    text_puts(out, "},\n    .candidates = (const uint16_t[]){");
    for (size_t i = 0; i < isa->first_candidate[UINT8_MAX + 1]; i++)
        text_printf(out, "%s%u,", gap(i, 16), isa->candidates[i]);
    text_puts(out, "},\n");
}

static void emit_isa(struct text *out, const struct pim_isa *isa)
{
    text_printf(out, "static const struct pim_isa %s_isa = {\n", isa->name);
    PUT_STRING(out, isa, name);
    PUT_STRING(out, isa, title);
    PUT_NUMBER(out, isa, revision);
    PUT_NUMBER(out, isa, tag);
    PUT_NUMBER(out, isa, word_bytes);
    PUT_NUMBER(out, isa, opcode_count);
    text_printf(out, "    .opcodes = %s_opcodes,\n", isa->name);
    PUT_NUMBER(out, isa, model);
    PUT_NUMBER(out, isa, elf_machine);
    PUT_NUMBER(out, isa, capacity);
    PUT_NUMBER(out, isa, type_count);
    text_puts(out, "    .types = (const struct pim_operand_type *const[]){");
    for (size_t i = 0; i < isa->type_count; i++)
        text_printf(out, "%s&%s_type_%s,", gap(i, 4), isa->name, isa->types[i]->name);
    text_puts(out, " NULL},\n");
    put_selector(out, "sizes", &isa->sizes);
    put_selector(out, "lanes", &isa->lanes);
    PUT_NUMBER(out, isa, slot_count);
    for (size_t i = 0; i < isa->slot_count; i++) {
        const struct pim_slot *slot = &isa->slots[i];
        text_printf(out, "    .slots[%zu] = {\"%s\", %u, {%u, %u}, ", i, slot->name, slot->kind,
                    slot->bits.low, slot->bits.width);
        put_c_string(out, slot->owner_name);
        text_printf(out, ", %u},\n", slot->owner);
    }
    put_indexes(out, isa);
    text_puts(out, "};\n\n");
}

void emit_table_data(const struct pim_isa *isa, struct text *out)
{
    struct tables tables = {isa, out, {.arena = out->arena}};
    for (size_t i = 0; i < isa->type_count; i++)
        emit_type(&tables, isa->types[i]);
    for (size_t i = 0; i < isa->opcode_count; i++)
        if (is_new(&tables, isa->opcodes[i].format))
            emit_format(&tables, isa->opcodes[i].format);
    text_printf(out, "static const struct pim_opcode %s_opcodes[%zu] = {\n", isa->name,
                isa->opcode_count);
    for (size_t i = 0; i < isa->opcode_count; i++)
        emit_opcode(&tables, &isa->opcodes[i]);
    text_puts(out, "};\n\n");
    emit_isa(out, isa);
}

bool emit_tables(const struct pim_isa *isa, struct text *out, struct diagnostics *diag)
{
    (void)diag;
    text_printf(out, "/* Made by pim-isagen from %s. */\n\n#include <pim/isa.h>\n\n",
                base_name(isa->opcodes[0].file));
    emit_table_data(isa, out);
    return true;
}

void emit_builtins(const isa_list *isas, const file_list *machines, struct text *out)
{
    text_puts(out, "#include <pim/isa.h>\n\nconst struct pim_isa *const pim_builtin_isas[] = {");
    for (size_t i = 0; i < isas->count; i++)
        text_printf(out, "&%s_isa, ", isas->items[i]->name);
    text_puts(out, "NULL};\n\nconst struct pim_machine_text pim_builtin_machines[] = {\n");
    for (size_t i = 0; i < machines->count; i++) {
        const struct file *machine = &machines->items[i];
        const char *name = base_name(machine->name);
        text_puts(out, "    {");
        put_c_string(out, arena_strndup(out->arena, name, (size_t)(strrchr(name, '.') - name)));
        text_puts(out, ",\n     ");
        put_c_string(out, machine->bytes);
        text_puts(out, "},\n");
    }
    text_puts(out, "    {NULL, NULL},\n};\n");
}
