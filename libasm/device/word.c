/* From an instruction's text to its atoms. Any number in a register's name may be
   an expression in parentheses, as in v(n+1). Such an instruction is parsed only
   once GNU as has computed those, and they have been written into its text. */

#include "config.h"

#include "libasm/device/steps.h"
#include "libisa/parser.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static bool is_register(const struct job *job, const char *text, size_t length)
{
    return pim_is_register(job->device->program.isa, (struct span){text, text + length});
}

/* Past the parenthesis that closes the one at OPEN, or NULL. */
static const char *skip_group(const char *open)
{
    size_t depth = 0;
    for (const char *at = open; *at; at++) {
        depth += *at == '(';
        if (*at == ')' && !--depth)
            return at + 1;
    }
    return NULL;
}

/* Notes the groups in the name at START if it would be a register with a number for each.
   Returns where to scan on. */
static const char *scan_name(struct job *job, struct word *word, const char *start)
{
    const char *const text = word->instruction.text, *at = start;
    const size_t before = word->numbers.count;
    struct text *name = &job->scratch;
    for (name->length = 0; source_is_name_byte(*at) || *at == '(';) {
        const char *end = *at == '(' ? skip_group(at) : at + 1;
        /* A register in parentheses is a base, with a displacement before it. */
        if (!end || (*at == '(' && is_register(job, at + 1, (size_t)(end - at - 2))))
            break;
        if (*at == '(')
            VECTOR_PUSH(job->arena, &word->numbers,
                        {(size_t)(start - text), (size_t)(at - text), (size_t)(end - text)});
        text_append(name, *at == '(' ? "0" : at, 1);
        at = end;
    }
    if (word->numbers.count == before || is_register(job, name->bytes, name->length))
        return at;
    word->numbers.count = before;
    return strchr(start, '(');
}

static void find_numbers(struct job *job, struct word *word)
{
    const char *const text = word->instruction.text, *name = NULL;
    if (!strchr(text, '('))
        return;
    size_t length = 0;
    for (const char *at = text; source_next_word(&at, &name, &length);)
        if (isalpha((unsigned char)*name))
            at = scan_name(job, word, name);
    VECTOR_EACH(number, &word->numbers)
        VECTOR_PUSH(job->arena, &word->values,
                    arena_strndup(job->arena, text + number->start, number->end - number->start));
}

/* The field of an indirect operand holds no address, so even a number is left to the link. */
static void defer_addresses(struct job *job, struct pim_bundle *bundle)
{
    for (size_t slot = 0; slot < pim_atom_count(bundle->isa); slot++) {
        struct pim_insn *atom = &bundle->atoms[slot];
        for (size_t i = 0; i < atom->opcode->format->operand_count; i++) {
            struct pim_value *value = &atom->values[i];
            if (!atom->opcode->format->operands[i]->type->indirect || !value->present ||
                value->expression)
                continue;
            value->expression = arena_printf(job->arena, "%" PRId64, value->integer);
            value->integer = 0;
        }
    }
}

static void parse_atoms(struct job *job, struct instance *instance)
{
    const struct pim_isa *isa = job->device->program.isa;
    struct word *word = instance->device;
    struct pim_bundle *bundle = &word->instruction.bundle;
    const char *text = word->instruction.text;
    const size_t length = strlen(text), room = 2 * length + 32;
    struct pim_error error = {0};
    const bool is_read =
        pim_bundle_parse(isa, text, length, bundle, arena_alloc(job->arena, room, 1), room, &error);
    if (is_read)
        defer_addresses(job, bundle);
    if (!is_read || !pim_bundle_encode(bundle, instance->word, &error)) {
        job_error(job, instance, error.column, "%s", error.message);
        return;
    }
    word->is_parsed = true;
    for (size_t slot = 0; slot < pim_atom_count(isa); slot++) {
        const struct pim_insn *atom = &bundle->atoms[slot];
        for (size_t i = 0; i < atom->opcode->format->operand_count; i++) {
            if (!atom->values[i].expression)
                continue;
            VECTOR_PUSH(job->arena, &word->values, atom->values[i].expression);
            instance->value_column = atom->values[i].column;
        }
    }
}

static void count_values(struct instance *instance)
{
    const struct word *word = instance->device;
    instance->expressions = (uint32_t)word->values.count;
    if (word->values.count != 1)
        instance->value_column = 0;
    else if (word->numbers.count)
        instance->value_column = (uint32_t)word->numbers.items[0].start;
}

struct word *device_blank_word(struct job *job)
{
    return ARENA_NEW(job->arena, struct word, 1);
}

void word_parse(struct job *job, struct instance *instance)
{
    const struct source *source = &instance->position.unit->source;
    const struct statement *statement = instance->position.statement;
    struct word *word = instance->device = device_blank_word(job);
    instance->word = arena_alloc(job->arena, device_word_bytes(job), 1);
    word->instruction.place = source_place(source, statement, 0);
    if (instance->use) {
        const struct source *root = &job->units.items[0]->source;
        word->instruction.use = source_place(root, instance->use, 0);
        word->instruction.statement = (size_t)(instance->use - root->statements.items);
    }
    word->instruction.text =
        instance->expansion ? instance->expansion
                            : arena_strndup(job->arena, source_text(job->arena, source, statement),
                                            statement->end - statement->start);
    find_numbers(job, word);
    if (!word->numbers.count)
        parse_atoms(job, instance);
    count_values(instance);
}

/* Blanks after each name make up for its parentheses, so that columns stay true. */
void word_set_numbers(struct job *job, struct instance *instance, const struct value *values)
{
    struct word *word = instance->device;
    const char *old = word->instruction.text;
    struct text text = {.arena = job->arena};
    size_t copied = 0;
    for (size_t i = 0; i < word->numbers.count; i++) {
        const struct computed_number *number = &word->numbers.items[i];
        if (values[i].symbol) {
            job_error(job, instance, number->start,
                      "a register's number must be a constant, but '%s' is not one",
                      word->values.items[i]);
            return;
        }
        if (values[i].number < 0) {
            job_error(job, instance, number->start, "a register's number cannot be %" PRId64,
                      values[i].number);
            return;
        }
        text_printf(&text, "%.*s%" PRId64, (int)(number->start - copied), old + copied,
                    values[i].number);
        for (copied = number->end; source_is_name_byte(old[copied]); copied++)
            text_append(&text, old + copied, 1);
        const bool is_last = i + 1 == word->numbers.count || number[1].name_start > copied;
        while (is_last && text.length < copied)
            text_puts(&text, " ");
    }
    if (!word->numbers.count)
        return;
    text_puts(&text, old + copied);
    word->instruction.text = text.bytes;
    parse_atoms(job, instance);
    count_values(instance);
}
