/* An extension is read as if it stood at the end of its base's text, so it may use
   every name there. It may also remove entries, and leave opcodes to be chosen. */

#include "config.h"

#include "isagen/embedded.h"
#include "isagen/reader.h"
#include "libisa/bits.h"

#include <ctype.h>
#include <string.h>

static const struct embedded_file *find_base(struct statement *statement, const struct token *name)
{
    string_list names = {0};
    for (const struct embedded_file *each = embedded_descriptions; each->name; each++)
        VECTOR_PUSH(statement->arena, &names,
                    arena_strndup(statement->arena, each->name, strcspn(each->name, ".")));
    VECTOR_PUSH(statement->arena, &names, NULL);
    const int index = token_choice(statement, name, names.items);
    return index < 0 ? NULL : &embedded_descriptions[index];
}

/* An extension of rvu in sat.isa is rvu_sat. */
static const char *name_after_file(struct arena *arena, const char *base, const char *path)
{
    const char *file = base_name(path);
    char *name = arena_printf(arena, "%s_%.*s", base, (int)strcspn(file, "."), file);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    return name;
}

bool read_extend(struct reader *reader)
{
    struct statement *statement = &reader->statement;
    struct pim_isa *isa = reader->isa;
    if (isa->name)
        return statement_error(statement, "extend comes first, in place of an isa line");
    const struct token *name = need_token(statement, TOKEN_WORD, "the built-in ISA's name");
    const struct embedded_file *base = name ? find_base(statement, name) : NULL;
    const struct token *title = take_token(statement, TOKEN_STRING);
    if (!base || !statement_finish(statement))
        return false;

    const struct statement own = *statement;
    reader->base = (struct file){arena_printf(reader->arena, "<built-in %s>", name->text),
                                 base->text, strlen(base->text)};
    *statement = (struct statement){own.arena, &reader->base, own.diag};
    read_statements(reader);
    *statement = own;

    reader->extended = isa->name;
    reader->group = "Extensions";
    isa->name = name_after_file(reader->arena, isa->name, own.file->name);
    isa->title = title ? title->text : arena_printf(reader->arena, "%s, extended", isa->title);
    isa->revision = 1;
    return true;
}

static void remove_entry(struct reader *reader, size_t index)
{
    struct draft *drafts = reader->drafts.items;
    for (size_t i = reader->drafts.count; --i > index;)
        if (drafts[i].folded == index + 1)
            remove_entry(reader, i);
    memmove(&drafts[index], &drafts[index + 1], (--reader->drafts.count - index) * sizeof *drafts);
    VECTOR_EACH(draft, &reader->drafts)
        draft->folded -= draft->folded > index;
}

static bool is_named(const struct pim_opcode *opcode, const struct token *name,
                     const struct token *format)
{
    return strcmp(opcode->name, name->text) == 0 &&
           (!format || strcmp(opcode->format->name, format->text) == 0);
}

static bool check_removable(struct reader *reader, const struct token *name,
                            const struct token *format)
{
    string_list names = {0};
    VECTOR_EACH(draft, &reader->drafts) {
        if (is_named(&draft->opcode, name, format))
            return true;
        VECTOR_PUSH(reader->arena, &names, draft->opcode.name);
    }
    return token_error(&reader->statement, name, "there is no instruction '%s'%s%s to remove%s",
                       name->text, format ? " of format " : "", format ? format->text : "",
                       did_you_mean(reader->arena, name->text, &names));
}

bool read_remove(struct reader *reader)
{
    struct statement *statement = &reader->statement;
    if (!reader->extended)
        return statement_error(statement, "only an extension can remove an instruction");
    const struct token *format = take_attribute(statement, "format");
    token_list names = {0};
    for (const struct token *name = need_token(statement, TOKEN_WORD, "the instruction's name");
         name; name = take_token(statement, TOKEN_WORD))
        if (check_removable(reader, name, format))
            VECTOR_PUSH(reader->arena, &names, *name);
    VECTOR_EACH(name, &names)
        for (size_t i = reader->drafts.count; i-- > 0;)
            if (is_named(&reader->drafts.items[i].opcode, name, format))
                remove_entry(reader, i);
    return statement_finish(statement);
}

static bool is_taken(const struct reader *reader, const struct pim_opcode *opcode)
{
    VECTOR_EACH(other, &reader->drafts)
        if (!other->unchosen && encodings_overlap(reader->isa, opcode, &other->opcode))
            return true;
    return false;
}

/* Bases grow from low codes, so the search starts at the highest. */
static bool choose_code(struct reader *reader, struct draft *draft)
{
    enum { MOST_TRIES = 1 << 16 };
    const struct pim_field *field = &draft->unchosen->field;
    const uint64_t highest = bits_ones(field_width(field));
    field_put(draft->mask, field, UINT64_MAX);
    for (uint64_t tries = 0; tries <= highest && tries < MOST_TRIES; tries++) {
        field_put(draft->match, field, highest - tries);
        if (!is_taken(reader, &draft->opcode)) {
            draft->unchosen = NULL;
            return true;
        }
    }
    return diag_error_at(reader->statement.diag, entry_place(reader, &draft->opcode),
                         "no value of %s= is free for %s", draft->unchosen->name,
                         draft->opcode.name);
}

bool choose_codes(struct reader *reader)
{
    VECTOR_EACH(draft, &reader->drafts)
        if (draft->unchosen && !choose_code(reader, draft))
            return false;
    return true;
}
