/* A type says how a value is written and which values there are. An operand
   puts a type in some bits, and says what the instruction does with it. */

#include "config.h"

#include "isagen/reader.h"
#include "libisa/bits.h"
#include "libisa/host.h"

#include <string.h>
#include <strings.h>

/* Bounds that keep a scaled and biased value within 64 bits. */
enum { LARGEST_SCALE = 1 << 16, WIDEST_SCALED_FIELD = 46, LARGEST_COUNT = 1 << 16 };

static bool read_register_spelling(struct reader *reader, const struct token *token,
                                   const char *const *holes, unsigned needed, const char **spelling)
{
    unsigned found = 0;
    if (!read_spelling(reader, token, holes, &found))
        return false;
    for (size_t i = 0; holes[i]; i++)
        if ((needed & ~found) >> i & 1)
            return token_error(&reader->statement, token, "the spelling needs {%s}", holes[i]);
    bool after_number = true;
    for (const char *at = token->text; *at; at++) {
        if (after_number && (*at == '{' || is_digit(*at)))
            return token_error(&reader->statement, token,
                               "a spelling starts with a letter, and no digit follows a hole");
        after_number = *at == '}';
    }
    *spelling = token->text;
    return true;
}

static bool need_number(struct statement *statement, const char *key, int64_t least, int64_t most,
                        int64_t *number)
{
    const struct token *token = need_attribute(statement, key);
    return token && token_number(statement, token, least, most, number);
}

/* An attribute that has one possible value. */
static bool take_switch(struct statement *statement, const char *key, const char *value, bool *on)
{
    const struct token *token = take_attribute(statement, key);
    *on = token != NULL;
    return !token || token_choice(statement, token, (const char *[]){value, NULL}) == 0;
}

static const char *const index_hole[] = {"index", NULL};

static bool read_vector(struct reader *reader, struct pim_operand_type *type)
{
    static const char *const holes[] = {"index", "vault", "bits", NULL};
    struct statement *statement = &reader->statement;
    const struct token *spelling = need_token(statement, TOKEN_STRING, "the spelling");
    const struct token *virtual = take_attribute(statement, "virtual");
    int64_t vault_bits = 0, index_bits = 0;
    if (!spelling || !need_number(statement, "vault", 0, 16, &vault_bits) ||
        !need_number(statement, "index", 1, 16, &index_bits))
        return false;
    type->vault_bits = (uint8_t)vault_bits;
    type->count = 1U << index_bits;
    return read_register_spelling(reader, spelling, holes, vault_bits ? 3 : 1, &type->spelling) &&
           (!virtual ||
            read_register_spelling(reader, virtual, index_hole, 1, &type->virtual_spelling));
}

static bool read_register_file(struct statement *statement, struct pim_operand_type *type)
{
    int64_t owners = 0, elements = 1;
    const int bits = take_choice(statement, "bits", (const char *[]){"64", "1", NULL});
    if (bits < 0 || !take_number(statement, "owners", 1, PIM_MAX_SLOTS, &owners) ||
        !take_number(statement, "elements", 1, UINT16_MAX, &elements))
        return false;
    type->owners = (uint8_t)owners;
    type->count *= owners ? type->owners : 1;
    type->elements = (uint16_t)elements;
    type->element_bits = bits ? 1 : 64;
    type->is_private = take_flag(statement, "private");
    return owners || !type->is_private ||
           statement_error(statement, "a private register needs owners=");
}

static bool read_register(struct reader *reader, struct pim_operand_type *type)
{
    const struct token *spelling = need_token(&reader->statement, TOKEN_STRING, "the spelling");
    int64_t count = 0;
    if (!spelling || !need_number(&reader->statement, "count", 1, LARGEST_COUNT, &count))
        return false;
    type->count = (uint32_t)count;
    if (reader->isa->model == PIM_LAUNCHED && !read_register_file(&reader->statement, type))
        return false;
    const char *const holes[] = {"index", type->owners ? "owner" : NULL, NULL};
    return read_register_spelling(reader, spelling, holes, type->owners ? 3 : 1, &type->spelling);
}

static bool read_choice(struct reader *reader, struct pim_operand_type *type)
{
    struct statement *statement = &reader->statement;
    const struct token *values = need_attribute(statement, "values");
    if (!values)
        return false;
    token_list words = token_split(statement, values, ',');
    const char **choices = ARENA_NEW(reader->arena, const char *, words.count);
    VECTOR_EACH(word, &words) {
        if (!token_is_name(statement, word))
            return false;
        for (size_t i = 0; i < type->count; i++)
            if (strcasecmp(choices[i], word->text) == 0)
                return token_error(statement, word, "'%s' repeats '%s'", word->text, choices[i]);
        choices[type->count++] = word->text;
    }
    type->choices = choices;
    return true;
}

static bool read_relocation(struct reader *reader, struct pim_operand_type *type)
{
    struct statement *statement = &reader->statement;
    const struct token *token = take_attribute(statement, "relocation");
    int64_t number = 0;
    if (!token)
        return true;
    /* An object has 16 bits for it (libobj/device-format.h). */
    const int64_t most = reader->isa->elf_machine ? UINT16_MAX : UINT32_MAX;
    if (!token_number(statement, token, 1, most, &number))
        return false;
    VECTOR_EACH(other, &reader->types)
        if ((*other)->relocation == number)
            return token_error(statement, token, "type '%s' already has relocation %s",
                               (*other)->name, token->text);
    type->relocation = (uint32_t)number;
    type->pc_relative = take_flag(statement, "pc-relative");
    type->indirect = take_flag(statement, "indirect");
    const int data =
        take_choice(statement, "data", (const char *[]){"0", "1", "2", "4", "8", NULL});
    if (data < 0)
        return false;
    type->data_bytes = (uint8_t)(1 << data >> 1);
    return !type->indirect || !(type->pc_relative || data) ||
           token_error(statement, token, "an indirect relocation is neither pc-relative nor data");
}

static bool read_integer(struct reader *reader, struct pim_operand_type *type)
{
    struct statement *statement = &reader->statement;
    int64_t scale = 1, bias = 0;
    type->is_signed = take_flag(statement, "signed");
    const bool is_unsigned = take_flag(statement, "unsigned");
    if (!take_switch(statement, "sized", "lane", &type->lane_sized))
        return false;
    if (type->is_signed + is_unsigned + type->lane_sized != 1)
        return statement_error(statement, "an integer is one of signed, unsigned and sized=lane");
    if (is_unsigned && !take_switch(statement, "below", "lanes", &type->below_lanes))
        return false;
    if (!type->lane_sized && !type->below_lanes &&
        !(take_number(statement, "scale", 1, LARGEST_SCALE, &scale) &&
          take_number(statement, "bias", INT32_MIN, INT32_MAX, &bias)))
        return false;
    type->scale = (uint32_t)scale;
    type->bias = (int32_t)bias;
    return read_relocation(reader, type);
}

static bool read_details(struct reader *reader, struct pim_operand_type *type)
{
    switch (type->kind) {
    case PIM_VECTOR:
        return read_vector(reader, type);
    case PIM_REGISTER:
        return read_register(reader, type);
    case PIM_CHOICE:
        return read_choice(reader, type);
    case PIM_INTEGER:
        return read_integer(reader, type);
    case PIM_HOST_GPR:
        type->count = HOST_GPRS;
        return take_switch(&reader->statement, "sized", "lane", &type->lane_sized);
    case PIM_HOST_XMM:
        type->count = HOST_XMMS;
        return true;
    case PIM_HOST_MEMORY:
        break;
    }
    return true;
}

bool read_type(struct reader *reader)
{
    static const char *const kinds[] = {"vector",   "register", "choice",      "integer",
                                        "host-gpr", "host-xmm", "host-memory", NULL};
    struct statement *statement = &reader->statement;
    struct definition *definition = define(reader, DEFINES_TYPE);
    const struct token *word = definition ? need_token(statement, TOKEN_WORD, "the kind") : NULL;
    const int kind = word ? token_choice(statement, word, kinds) : -1;
    if (kind < 0)
        return false;
    if (kind >= PIM_HOST_GPR && reader->isa->model != PIM_ISSUED)
        return token_error(statement, word, "only an issued instruction can have host operands");
    struct pim_operand_type *type = &definition->type;
    *type = (struct pim_operand_type){definition->name, (enum pim_operand_kind)kind};
    if (!read_details(reader, type) || !statement_finish(statement))
        return false;
    VECTOR_PUSH(reader->arena, &reader->types, type);
    return definition->valid = true;
}

static bool check_width(struct statement *statement, const struct token *bits,
                        const struct pim_operand *operand)
{
    const struct pim_operand_type *type = operand->type;
    const unsigned width = field_width(&operand->field);
    if (type->kind == PIM_HOST_MEMORY)
        return (width == MEMORY_BITS && operand->field.range_count == 1 &&
                operand->field.ranges[0].low % 8 == 0) ||
               token_error(statement, bits, "host memory takes %d bits in a row, from a whole byte",
                           MEMORY_BITS);
    unsigned least = 1, most = 32;
    if (type->kind == PIM_INTEGER) {
        most = type->scale != 1 || type->bias || type->below_lanes ? WIDEST_SCALED_FIELD : 64;
    } else {
        while (UINT64_C(1) << least < (uint64_t)type->count << type->vault_bits)
            least++;
    }
    if (width < least || width > most)
        return token_error(statement, bits, "type '%s' takes %s %u bits, not %u", type->name,
                           width < least ? "at least" : "at most", width < least ? least : most,
                           width);
    return true;
}

static bool read_use(struct reader *reader, struct pim_operand *operand)
{
    struct statement *statement = &reader->statement;
    const enum pim_operand_kind kind = operand->type->kind;
    const bool is_constant = kind == PIM_INTEGER || kind == PIM_CHOICE;
    operand->reads = take_flag(statement, "reads");
    operand->writes = !is_constant && take_flag(statement, "writes");
    operand->half = take_flag(statement, "half");

    int64_t present = -1;
    if (!take_number(statement, "present", 0, 8 * (int64_t)reader->isa->word_bytes - 1, &present))
        return false;
    operand->optional = present >= 0;
    operand->present_bit = operand->optional ? (uint16_t)present : 0;

    const bool launched = reader->isa->model == PIM_LAUNCHED;
    const int role =
        take_choice(statement, "role",
                    (const char *[]){"plain", "mask", "count", launched ? "element" : NULL, "base",
                                     "stride", "offset", "index", NULL});
    const struct token *variable = take_attribute(statement, "as");
    if (role < 0 || (variable && !token_is_name(statement, variable)))
        return false;
    operand->role = (enum pim_role)role;
    operand->variable = variable ? variable->text : operand->name;
    operand->anywhere = operand->type->owners && take_flag(statement, "anywhere");

    const struct token *summary = take_token(statement, TOKEN_STRING);
    operand->summary = summary ? summary->text : "";
    return statement_finish(statement) &&
           (is_constant || operand->reads || operand->writes ||
            statement_error(statement, "operand '%s' needs reads, writes or both", operand->name));
}

bool read_operand(struct reader *reader)
{
    struct statement *statement = &reader->statement;
    struct definition *definition = define(reader, DEFINES_OPERAND);
    const struct token *name = definition ? need_token(statement, TOKEN_WORD, "the type") : NULL;
    const struct definition *type = name ? look_up(reader, DEFINES_TYPE, name) : NULL;
    const struct token *bits = type ? need_token(statement, TOKEN_WORD, "the bits") : NULL;
    if (!bits)
        return false;
    struct pim_operand *operand = &definition->operand;
    operand->name = definition->name;
    operand->type = &type->type;
    return definition->valid = read_bits(reader, bits, &operand->field) &&
                               check_width(statement, bits, operand) && read_use(reader, operand);
}

static bool is_register(const struct pim_operand_type *type)
{
    return type->kind == PIM_VECTOR || type->kind == PIM_REGISTER;
}

static bool same_spelling(const char *a, const char *b)
{
    return a && b && strcasecmp(a, b) == 0;
}

bool operands_look_alike(const struct pim_operand *a, const struct pim_operand *b)
{
    const struct pim_operand_type *x = a->type, *y = b->type;
    if (is_register(x) && is_register(y))
        return same_spelling(x->spelling, y->spelling) ||
               same_spelling(x->virtual_spelling, y->virtual_spelling);
    if (x->kind == PIM_CHOICE && y->kind == PIM_CHOICE) {
        for (size_t i = 0; i < x->count; i++)
            for (size_t j = 0; j < y->count; j++)
                if (same_spelling(x->choices[i], y->choices[j]))
                    return true;
        return false;
    }
    /* A choice's word could also be a symbol. */
    if (x->kind == PIM_CHOICE || y->kind == PIM_CHOICE)
        return x->kind == PIM_INTEGER || y->kind == PIM_INTEGER || x->kind == PIM_HOST_MEMORY ||
               y->kind == PIM_HOST_MEMORY;
    return x->kind == y->kind;
}
