/* What GNU as, which knows only x86, is given of a device's source, and what of
   that source it must not be allowed to take for x86. */

#include "config.h"

#include "libasm/device/steps.h"

#include <string.h>
#include <strings.h>

/* Any number will do that no source is likely to use. */
#define MARK_LABEL "1886350701"

size_t device_word_bytes(const struct job *job)
{
    return job->device->program.isa->word_bytes;
}

/* The first byte is written as an instruction, which gives it a line number. */
void device_put_word(const struct job *job, size_t index, struct text *text)
{
    text_printf(text, SITE_LABEL "%zu:rex64;.fill %zu;", index, device_word_bytes(job) - 1);
    text_printf(text, ".pushsection " VALUES_SECTION ",\"\",@progbits;.quad " SITE_LABEL "%zu",
                index);
    VECTOR_EACH(value, &job->instances.items[index].device->values) {
        text_puts(text, ";.quad ");
        job_put_expression(text, *value, index);
    }
    text_puts(text, ";.popsection");
}

void device_put_before(const struct job *job, struct position position, struct text *text)
{
    const struct statement *statement = position.statement;
    if (job->device->marks_data && statement->directive == DIRECTIVE_OTHER &&
        (statement->kind == STATEMENT_DIRECTIVE || statement->kind == STATEMENT_HOST))
        text_printf(text,
                    MARK_LABEL ":.pushsection " MARKS_SECTION ",\"\",@progbits;.quad " MARK_LABEL
                               "b,%zu,%td;.popsection;",
                    position.unit->index, statement - position.unit->source.statements.items);
}

/* A macro's body says that it was entered. So a statement that is followed at once by
   its own name was neither a macro's use nor one of our instructions. */
void device_put_trace(struct position position, struct text *text)
{
    const struct statement *statement = position.statement;
    const char *name = position.unit->source.file.bytes + statement->start;
    if (statement->directive == DIRECTIVE_MACRO)
        text_puts(text, ";.print \"" TRACE_MARK "-\"");
    else if (statement->kind == STATEMENT_HOST)
        text_printf(text, ";.print \"" TRACE_MARK "?%.*s\"",
                    *name == '"' ? 0 : (int)statement->name_length, name);
}

/* Left to itself, GNU as would pad code with x86's no-ops. */
static bool put_zero_fill(const struct job *job, struct position position, struct text *text)
{
    const struct source *source = &position.unit->source;
    const char *operands = source_operands(job->arena, source, position.statement);
    const size_t first = strcspn(operands, ",");
    const char *rest = operands + first + (operands[first] == ',');
    rest += strspn(rest, " \t");
    if (!first || (*rest && *rest != ','))
        return false;
    text_printf(text, "%.*s %.*s,0%s", (int)position.statement->name_length,
                source->file.bytes + position.statement->start, (int)first, operands, rest);
    return true;
}

static bool is_hosts_directive(struct position position)
{
    static const char *const hosts[] = {".arch",         ".att_syntax", ".code16",
                                        ".code32",       ".code64",     ".largecomm",
                                        ".intel_syntax", ".nop",        ".nops"};
    const struct source *source = &position.unit->source;
    const char *name = source->file.bytes + position.statement->start;
    bool is_hosts = strncasecmp(name, ".cfi_", strlen(".cfi_")) == 0;
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        is_hosts |= source_is_named(source, position.statement, hosts[i]);
    return is_hosts && position.statement->kind == STATEMENT_DIRECTIVE;
}

bool device_put_replacement(const struct job *job, struct position position, struct text *text)
{
    const struct statement *statement = position.statement;
    const struct source *source = &position.unit->source;
    const size_t length = statement->end - statement->start;
    if (is_hosts_directive(position))
        return true;
    if (statement->directive == DIRECTIVE_ALIGN)
        return put_zero_fill(job, position, text);
    if (statement->kind == STATEMENT_DIRECTIVE ||
        !memchr(source->file.bytes + statement->start, '\n', length))
        return false;
    text_append(text, source_text(job->arena, source, statement), length);
    return true;
}

static void refuse(struct job *job, const struct instance *instance, const char *message)
{
    job->device->has_foreign = true;
    job_error(job, instance, 0, "%s", message);
    job_silence_host(job, instance->position);
}

/* Such a macro would be used or not by where its name stood in a long instruction. */
static void check_macro(struct job *job, const struct instance *instance)
{
    const char *name =
        source_operands(job->arena, &instance->position.unit->source, instance->position.statement);
    const size_t length = strcspn(name, " \t,");
    if (length && pim_is_mnemonic(job->device->program.isa, name, length))
        refuse(job, instance,
               arena_printf(job->arena, "a macro cannot take the name of the instruction '%.*s'",
                            (int)length, name));
}

void device_check_directive(struct job *job, const struct instance *instance)
{
    const struct statement *statement = instance->position.statement;
    if (statement->directive == DIRECTIVE_MACRO)
        check_macro(job, instance);
    if (is_hosts_directive(instance->position))
        refuse(job, instance,
               arena_printf(job->arena, "'%.*s' is for the host's code, but this source is for %s",
                            (int)statement->name_length,
                            instance->position.unit->source.file.bytes + statement->start,
                            job->device->program.isa->name));
}

void device_check_name(struct job *job, const struct instance *instance, const char *expanded)
{
    expanded += strspn(expanded, " \t");
    size_t length = 0;
    while (source_is_name_byte(expanded[length]))
        length++;
    /* A parameter may stand for nothing, a directive, a label or an assignment. */
    const char next = expanded[length + strspn(expanded + length, " \t")];
    if (job_text_varies(job, instance->position) &&
        (!length || *expanded == '.' || next == ':' || next == '='))
        return;
    const char *isa = job->device->program.isa->name;
    const char *nearest = length ? job_nearest_mnemonic(job, expanded, length) : NULL;
    struct text message = {.arena = job->arena};
    if (length)
        text_printf(&message, "'%.*s' is not an instruction of %s", (int)length, expanded, isa);
    else
        text_printf(&message, "expected an instruction of %s", isa);
    if (nearest)
        text_printf(&message, "; did you mean '%s'?", nearest);
    refuse(job, instance, message.bytes);
}

/* The trace has no x86 instruction of ours, and runs with -g. So if GNU as made a table of
   lines that the source did not ask for, it met one that no statement showed. */
void device_check_trace(struct job *job, const struct host_run *run)
{
    VECTOR_EACH(unit, &job->units)
        VECTOR_EACH(statement, &(*unit)->source.statements)
            if (statement->directive == DIRECTIVE_FILE)
                return;
    struct diagnostics unheard = {.tool = job->diag->tool, .text.arena = job->arena};
    struct device_object object;
    if (job->device->has_foreign || !run->object.bytes ||
        !device_read_plain(job->arena, "", run->object.bytes, run->object.length, &object,
                           &unheard) ||
        !fill_find_section(&object, ".debug_line"))
        return;
    job->device->has_foreign = true;
    job_error(job, NULL, 0,
              "'%s' has an x86 instruction in a macro's argument, or in a file that a macro names",
              job->units.items[0]->source.file.name);
}
