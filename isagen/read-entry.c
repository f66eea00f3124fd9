/* An entry is one instruction: a name, a format, values for the format's open
   fields, the lanes that it works on, a cost class and exactly one meaning. */

#include "config.h"

#include "isagen/reader.h"
#include "libisa/bits.h"
#include "libisa/mnemonic.h"

#include <string.h>

struct entry {
    struct reader *reader;
    struct statement *statement;
    const struct format *format;
    struct pim_opcode opcode;
    struct draft draft;
};

static bool read_fixed_bits(struct entry *entry)
{
    struct arena *arena = entry->reader->arena;
    const struct format *format = entry->format;
    const size_t size = entry->reader->isa->word_bytes;
    uint8_t *mask = memcpy(ARENA_NEW(arena, uint8_t, size), format->mask, size);
    uint8_t *match = memcpy(ARENA_NEW(arena, uint8_t, size), format->match, size);
    for (size_t i = 0; i < format->open_fields.count; i++) {
        const struct fixed_field *open = &format->open_fields.items[i];
        const bool may_choose = entry->reader->extended && !entry->draft.unchosen;
        const struct token *value = may_choose ? take_attribute(entry->statement, open->name)
                                               : need_attribute(entry->statement, open->name);
        if (!value && may_choose)
            entry->draft.unchosen = open;
        else if (!value || !fix_field(entry->reader, value, &open->field, mask, match))
            return false;
    }
    entry->opcode.mask = entry->draft.mask = mask;
    entry->opcode.match = entry->draft.match = match;
    return true;
}

static bool add_lane_type(struct entry *entry, const struct token *token)
{
    static const char *const names[] = {"u8",  "u16", "u32", "u64", "i8",  "i16", "i32",
                                        "i64", "f8",  "f16", "f32", "f64", NULL};
    struct pim_opcode *opcode = &entry->opcode;
    const int index = token_choice(entry->statement, token, names);
    if (index < 0)
        return false;
    const enum pim_number_class class = (enum pim_number_class)(index / 4);
    const uint8_t bytes = (uint8_t)(1 << index % 4);
    for (size_t i = 0; i < opcode->lane_type_count; i++)
        if (opcode->lane_types[i].bytes == bytes)
            return token_error(entry->statement, token,
                               "two lane types have %d bits, and the mnemonic gives only the width",
                               8 * bytes);
    opcode->lane_types[opcode->lane_type_count++] = (struct pim_lane_type){class, class, bytes};
    return true;
}

static bool read_lanes(struct entry *entry)
{
    static const char *const classes[] = {"unsigned", "signed", "float", NULL};
    const struct token *lanes = take_attribute(entry->statement, "lanes");
    if (!lanes)
        return true;
    token_list types = token_split(entry->statement, lanes, ',');
    VECTOR_EACH(type, &types)
        if (!add_lane_type(entry, type))
            return false;
    const struct token *result = take_attribute(entry->statement, "result");
    const int class = result ? token_choice(entry->statement, result, classes) : 0;
    for (size_t i = 0; result && class >= 0 && i < entry->opcode.lane_type_count; i++)
        entry->opcode.lane_types[i].result = (enum pim_number_class) class;
    return class >= 0;
}

static bool take_name(struct entry *entry, const char *key, const char **name)
{
    const struct token *token = take_attribute(entry->statement, key);
    if (token)
        *name = token->text;
    return !token || token_is_name(entry->statement, token);
}

static bool is_foldable(const struct pim_opcode *opcode)
{
    size_t sources = 0;
    for (size_t i = 0; i < opcode->format->operand_count; i++) {
        const struct pim_operand *operand = opcode->format->operands[i];
        sources += operand->type->kind == PIM_VECTOR && operand->reads && !operand->optional;
    }
    return opcode->expression && sources == 2;
}

static bool read_fold(struct entry *entry, const struct token *name)
{
    struct reader *reader = entry->reader;
    string_list names = {0};
    VECTOR_EACH(draft, &reader->drafts) {
        const struct pim_opcode *opcode = &draft->opcode;
        VECTOR_PUSH(reader->arena, &names, opcode->name);
        if (strcmp(opcode->name, name->text) != 0)
            continue;
        if (!is_foldable(opcode))
            return token_error(entry->statement, name,
                               "%s cannot be folded: it needs an expression over two vectors",
                               name->text);
        entry->draft.folded = names.count;
        entry->opcode.unit = opcode->unit;
        entry->opcode.lane_type_count = opcode->lane_type_count;
        memcpy(entry->opcode.lane_types, opcode->lane_types, sizeof opcode->lane_types);
        return true;
    }
    VECTOR_EACH(failed, &reader->failed_entries)
        if (strcmp(*failed, name->text) == 0)
            return false;
    return token_error(entry->statement, name, "unknown instruction '%s'%s", name->text,
                       did_you_mean(reader->arena, name->text, &names));
}

static bool read_attributes(struct entry *entry)
{
    struct pim_opcode *opcode = &entry->opcode;
    const struct token *code = take_token(entry->statement, TOKEN_CODE);
    const struct token *folds = take_attribute(entry->statement, "folds");
    const struct token *origin = take_attribute(entry->statement, "origin");
    const struct token *summary = take_token(entry->statement, TOKEN_STRING);
    opcode->expression = code && *code->text ? code->text : NULL;
    entry->draft.expression_offset = code ? code->text_offset : 0;
    opcode->origin = origin ? origin->text : NULL;
    opcode->summary = summary ? summary->text : "";
    return (folds ? read_fold(entry, folds) : read_lanes(entry)) &&
           take_name(entry, "run", &opcode->function) && take_name(entry, "unit", &opcode->unit) &&
           take_name(entry, "does", &opcode->does);
}

static bool check_meaning(struct entry *entry)
{
    const struct pim_opcode *opcode = &entry->opcode;
    const int meanings = !!opcode->expression + !!opcode->function + !!entry->draft.folded;
    if (meanings != 1)
        return statement_error(entry->statement,
                               "%s has %s meaning: give one of { expression }, run= and folds=",
                               opcode->name, meanings ? "more than one" : "no");
    return opcode->unit || statement_error(entry->statement, "unit= is missing");
}

static bool check_operand(struct entry *entry, const struct pim_operand *operand)
{
    const struct pim_opcode *opcode = &entry->opcode;
    const struct pim_operand_type *type = operand->type;
    if ((type->kind == PIM_VECTOR || type->below_lanes) && !opcode->format->has_size)
        return statement_error(entry->statement, "operand '%s' needs the field '%s' in format '%s'",
                               operand->name, SIZE_FIELD, opcode->format->name);
    if ((type->lane_sized || type->below_lanes || operand->half) && !opcode->lane_type_count)
        return statement_error(entry->statement, "operand '%s' needs lanes=", operand->name);
    for (size_t i = 0; i < opcode->lane_type_count; i++) {
        const unsigned bits = 8U * opcode->lane_types[i].bytes >> operand->half;
        if (bits < 8 ||
            (type->kind == PIM_INTEGER && type->lane_sized && bits > field_width(&operand->field)))
            return statement_error(entry->statement, "operand '%s' cannot hold a lane of %u bits",
                                   operand->name, bits);
    }
    return true;
}

static bool has_size_for(const struct pim_selector *sizes, uint32_t lane_bytes)
{
    for (size_t i = 0; i < sizes->count; i++)
        if (sizes->selections[i].bytes >= lane_bytes)
            return true;
    return false;
}

static bool check_lanes(struct entry *entry)
{
    const struct pim_opcode *opcode = &entry->opcode;
    const struct pim_format *format = opcode->format;
    if (!opcode->lane_type_count && (format->has_lane || opcode->expression))
        return statement_error(entry->statement, "lanes= is missing");
    if (opcode->lane_type_count > 1 && !format->has_lane)
        return statement_error(entry->statement,
                               "several lane types need the field '%s' in format '%s'", LANE_FIELD,
                               format->name);
    for (size_t i = 0; format->has_lane && i < opcode->lane_type_count; i++)
        if (pim_selector_code(&entry->reader->isa->lanes, opcode->lane_types[i].bytes) < 0)
            return statement_error(entry->statement, "the field '%s' has no value for %d bits",
                                   LANE_FIELD, 8 * opcode->lane_types[i].bytes);
    for (size_t i = 0; format->has_size && i < opcode->lane_type_count; i++)
        if (!has_size_for(&entry->reader->isa->sizes, opcode->lane_types[i].bytes))
            return statement_error(entry->statement, "no size holds a lane of %d bits",
                                   8 * opcode->lane_types[i].bytes);
    for (size_t i = 0; i < format->operand_count; i++)
        if (!check_operand(entry, format->operands[i]))
            return false;
    return true;
}

static size_t longest_selection(const struct pim_selector *selector)
{
    size_t longest = 0;
    for (size_t i = 0; i < selector->count; i++)
        if (strlen(selector->selections[i].name) > longest)
            longest = strlen(selector->selections[i].name);
    return longest;
}

static bool check_name(struct entry *entry, const struct token *name)
{
    const struct pim_isa *isa = entry->reader->isa;
    unsigned holes = 0;
    if (!read_spelling(entry->reader, name, (const char *[]){NULL}, &holes))
        return false;
    if (strlen(name->text) + strlen(entry->format->table.mnemonic) +
            longest_selection(&isa->sizes) + longest_selection(&isa->lanes) >=
        MNEMONIC_SIZE)
        return token_error(entry->statement, name, "the mnemonic is too long");
    return entry->reader->drafts.count < UINT16_MAX ||
           token_error(entry->statement, name, "there are too many instructions");
}

static bool read_behaviour(struct entry *entry)
{
    static const char *const flows[] = {"next", "jump", "branch", "call", "return", "halt", NULL};
    static const char *const uses[] = {"none", "load", "store", "update", "fence", NULL};
    if (entry->reader->isa->model != PIM_LAUNCHED)
        return true;
    const int flow = take_choice(entry->statement, "flow", flows);
    const int use = take_choice(entry->statement, "memory", uses);
    if (flow < 0 || use < 0)
        return false;
    entry->opcode.flow = (enum pim_flow)flow;
    entry->opcode.memory = (enum pim_memory_use)use;
    entry->opcode.interlocked = take_flag(entry->statement, "interlocked");
    return true;
}

static bool read_in_format(struct reader *reader, const struct token *name,
                           const struct token *format_name)
{
    struct statement *statement = &reader->statement;
    const struct definition *format = look_up(reader, DEFINES_FORMAT, format_name);
    if (!format)
        return false;
    struct entry entry = {reader, statement, &format->format,
                          .opcode = {.name = name->text,
                                     .group = reader->group,
                                     .format = &format->format.table,
                                     .file = statement->file->name,
                                     .line = statement->line}};
    if (!check_name(&entry, name) || !read_fixed_bits(&entry) || !read_attributes(&entry) ||
        !read_behaviour(&entry) || !statement_finish(statement) || !check_meaning(&entry) ||
        !check_lanes(&entry))
        return false;
    entry.draft.opcode = entry.opcode;
    VECTOR_PUSH(reader->arena, &reader->drafts, entry.draft);
    return true;
}

/* A line that lists several formats is read once for each. */
bool read_entry(struct reader *reader)
{
    struct statement *statement = &reader->statement;
    const struct token *name = take_token(statement, TOKEN_WORD);
    const struct token *list = need_token(statement, TOKEN_WORD, "the format");
    if (!list)
        return false;
    token_list formats = token_split(statement, list, ',');
    VECTOR_EACH(format, &formats) {
        VECTOR_EACH(token, &statement->tokens)
            token->taken = token == name || token == list;
        if (!read_in_format(reader, name, format))
            return false;
    }
    return true;
}
