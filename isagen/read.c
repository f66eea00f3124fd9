/* A description is read in one pass, since a name is defined before its use.
   This file has the pass, the names, and the statements about the whole ISA. */

#include "config.h"

#include "isagen/reader.h"
#include "libisa/mnemonic.h"

#include <string.h>

static const char *const kind_names[] = {"field", "type", "operand", "format", "slot"};

static enum definition_kind name_space(enum definition_kind kind)
{
    return kind == DEFINES_OPERAND ? DEFINES_FIELD : kind;
}

static struct definition *find(struct reader *reader, enum definition_kind kind, const char *name)
{
    VECTOR_EACH(each, &reader->definitions)
        if (name_space((*each)->kind) == name_space(kind) && strcmp((*each)->name, name) == 0)
            return *each;
    return NULL;
}

struct definition *define(struct reader *reader, enum definition_kind kind)
{
    struct statement *statement = &reader->statement;
    const struct token *name = need_token(statement, TOKEN_WORD, "the name");
    if (!name || !token_is_name(statement, name))
        return NULL;
    const struct definition *earlier = find(reader, kind, name->text);
    if (earlier) {
        token_error(statement, name, "'%s' is defined twice", name->text);
        diag_report(statement->diag, SEVERITY_NOTE, file_place(earlier->file, earlier->offset),
                    "the first definition is here");
        return NULL;
    }
    struct definition *definition = ARENA_NEW(reader->arena, struct definition, 1);
    definition->kind = kind;
    definition->name = name->text;
    definition->file = statement->file;
    definition->offset = name->start;
    VECTOR_PUSH(reader->arena, &reader->definitions, definition);
    return definition;
}

struct definition *look_up(struct reader *reader, enum definition_kind kind,
                           const struct token *name)
{
    struct definition *definition = find(reader, kind, name->text);
    if (definition && (kind == DEFINES_FIELD || definition->kind == kind))
        return definition->valid ? definition : NULL;
    string_list names = {0};
    VECTOR_EACH(each, &reader->definitions)
        if (name_space((*each)->kind) == name_space(kind))
            VECTOR_PUSH(reader->arena, &names, (*each)->name);
    token_error(&reader->statement, name, "unknown %s '%s'%s",
                kind == DEFINES_FIELD ? "field or operand" : kind_names[kind], name->text,
                did_you_mean(reader->arena, name->text, &names));
    return NULL;
}

bool read_spelling(struct reader *reader, const struct token *token, const char *const *holes,
                   unsigned *found)
{
    struct statement *statement = &reader->statement;
    *found = 0;
    for (const char *at = token->text; *at; at++) {
        const size_t offset = token->text_offset + (size_t)(at - token->text);
        const char *end = *at == '{' ? strchr(at, '}') : NULL;
        if (!end && (!is_word_char(*at) || (unsigned char)*at >= 0x80))
            return error_at_offset(statement, offset,
                                   "a spelling has only letters, digits, '_', '.' and {holes}");
        if (!end)
            continue;
        const struct token hole = {.text =
                                       arena_strndup(reader->arena, at + 1, (size_t)(end - at) - 1),
                                   .text_offset = offset + 1};
        const int index = token_choice(statement, &hole, holes);
        if (index < 0)
            return false;
        if (*found >> index & 1)
            return token_error(statement, &hole, "{%s} appears twice", hole.text);
        *found |= 1U << index;
        at = end;
    }
    return true;
}

/* A second word follows one blank, and may open with a [prefix]. Where these marks are
   well placed they become letters, so that read_spelling objects only to the others. */
static const char *without_word_marks(struct arena *arena, const char *spelling)
{
    char *text = arena_strdup(arena, spelling), *blank = strchr(text, ' ');
    if (!blank || blank == text || !blank[1])
        return text;
    *blank = '_';
    char *close = blank + 1 + strcspn(blank + 1, "]{");
    if (blank[1] == '[' && *close == ']' && close[1])
        blank[1] = *close = '_';
    return text;
}

bool read_mnemonic_spelling(struct reader *reader, const struct token *token)
{
    unsigned found = 0;
    struct token plain = *token;
    plain.text = without_word_marks(reader->arena, token->text);
    if (!read_spelling(reader, &plain, (const char *[]){"name", SIZE_FIELD, LANE_FIELD, NULL},
                       &found))
        return false;
    return found & 1 || token_error(&reader->statement, token, "a mnemonic needs {name}");
}

static bool read_launched(struct statement *statement, struct pim_isa *isa)
{
    int64_t machine = 0, capacity = 0;
    if (!take_number(statement, "elf", 1, UINT16_MAX, &machine) ||
        !take_number(statement, "capacity", 1, UINT32_MAX, &capacity))
        return false;
    isa->elf_machine = (uint16_t)machine;
    isa->capacity = (uint32_t)capacity;
    return true;
}

static bool read_isa(struct reader *reader)
{
    struct statement *statement = &reader->statement;
    struct pim_isa *isa = reader->isa;
    const struct token *name = NULL, *revision = NULL, *word = NULL, *title = NULL;
    int64_t revision_number = 0, bits = 0;
    if (isa->name)
        return statement_error(statement, "a description has only one isa line");
    if (!(name = need_token(statement, TOKEN_WORD, "the name")) ||
        !token_is_name(statement, name) || !(revision = need_attribute(statement, "revision")) ||
        !token_number(statement, revision, 1, UINT32_MAX, &revision_number) ||
        !(word = need_attribute(statement, "word")) ||
        !token_number(statement, word, 8, 8 * PIM_MAX_WORD_BYTES, &bits))
        return false;
    if (bits % 8)
        return token_error(statement, word, "a word is a whole number of bytes, not %s bits",
                           word->text);
    const int model = take_choice(statement, "model", (const char *[]){"issued", "launched", NULL});
    if (model < 0)
        return false;
    title = take_token(statement, TOKEN_STRING);
    isa->name = name->text;
    isa->title = title ? title->text : name->text;
    isa->revision = (uint32_t)revision_number;
    isa->tag = pim_hash((struct span){name->text, name->text + strlen(name->text)});
    isa->word_bytes = (uint32_t)bits / 8;
    isa->model = (enum pim_model)model;
    return (isa->model == PIM_ISSUED || read_launched(statement, isa)) &&
           statement_finish(statement);
}

static bool read_mnemonic(struct reader *reader)
{
    const struct token *spelling = need_token(&reader->statement, TOKEN_STRING, "the spelling");
    if (!spelling || !read_mnemonic_spelling(reader, spelling))
        return false;
    reader->mnemonic = spelling->text;
    return statement_finish(&reader->statement);
}

static bool read_group(struct reader *reader)
{
    const struct token *title = need_token(&reader->statement, TOKEN_STRING, "the title");
    if (!title)
        return false;
    reader->group = title->text;
    return statement_finish(&reader->statement);
}

static const struct keyword {
    const char *word;
    bool (*read)(struct reader *);
} keywords[] = {
    {"isa", read_isa},       {"mnemonic", read_mnemonic}, {"field", read_field},
    {"type", read_type},     {"operand", read_operand},   {"format", read_format},
    {"group", read_group},   {"slot", read_slot},         {"extend", read_extend},
    {"remove", read_remove},
};

static void read_statement(struct reader *reader)
{
    struct token *first = &reader->statement.tokens.items[0];
    const bool is_word = first->kind == TOKEN_WORD;
    if (!reader->isa->name && !(is_word && is_word_of("isa extend", first->text))) {
        statement_error(&reader->statement,
                        "a description starts with an isa line or an extend line");
        return;
    }
    if (!is_word) {
        statement_error(&reader->statement, "expected a keyword or an instruction's name");
        return;
    }
    const size_t earlier_errors = reader->statement.diag->errors;
    struct suggestion suggestion = {.word = first->text};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (first->text[0] == keywords[i].word[0])
            suggestion_offer(&suggestion, keywords[i].word);
        if (strcmp(first->text, keywords[i].word) == 0) {
            first->taken = true;
            keywords[i].read(reader);
            return;
        }
    }
    if (read_entry(reader))
        return;
    VECTOR_PUSH(reader->arena, &reader->failed_entries, first->text);
    if (suggestion.best[0] && reader->statement.diag->errors > earlier_errors)
        diag_report(reader->statement.diag, SEVERITY_NOTE,
                    file_place(reader->statement.file, first->start),
                    "'%s' is read as an instruction's name; did you mean '%s'?", first->text,
                    suggestion.best);
}

void read_statements(struct reader *reader)
{
    while (statement_next(&reader->statement)) {
        read_statement(reader);
        if (!reader->isa->name)
            return;
    }
}

struct place entry_place(const struct reader *reader, const struct pim_opcode *opcode)
{
    const bool is_inherited = opcode->file == reader->base.name;
    return file_place_in_line(is_inherited ? &reader->base : reader->statement.file, opcode->line,
                              0);
}

static void finish(struct reader *reader)
{
    struct pim_isa *isa = reader->isa;
    if (!choose_codes(reader))
        return;
    struct pim_opcode *opcodes = ARENA_NEW(reader->arena, struct pim_opcode, reader->drafts.count);
    for (size_t i = 0; i < reader->drafts.count; i++) {
        const struct draft *draft = &reader->drafts.items[i];
        opcodes[i] = draft->opcode;
        opcodes[i].folds = draft->folded ? &opcodes[draft->folded - 1] : NULL;
    }
    isa->opcode_count = reader->drafts.count;
    isa->opcodes = opcodes;
    isa->type_count = reader->types.count;
    isa->types = reader->types.items;
    index_build(reader->arena, isa);
    if (!reader->was_checked)
        check_conflicts(reader);
}

bool read_description(struct reader *reader, struct arena *arena, const struct file *file,
                      struct diagnostics *diag)
{
    reader->statement = (struct statement){arena, file, diag};
    reader->arena = arena;
    reader->isa = ARENA_NEW(arena, struct pim_isa, 1);
    reader->mnemonic = "{name}";
    reader->group = "Instructions";
    const size_t earlier_errors = diag->errors;
    read_statements(reader);
    if (reader->drafts.count)
        finish(reader);
    else if (diag->errors == earlier_errors)
        diag_error_at(diag, ((struct place){.file = file->name, .line = 1}),
                      "the description has no instructions");
    if (diag->errors == earlier_errors)
        check_slots(reader);
    if (diag->errors == earlier_errors && reader->isa->model == PIM_LAUNCHED)
        check_launched(reader);
    return diag->errors == earlier_errors;
}

const struct pim_isa *isagen_read(struct arena *arena, const struct file *file,
                                  struct diagnostics *diag)
{
    struct reader reader = {0};
    return read_description(&reader, arena, file, diag) ? reader.isa : NULL;
}
