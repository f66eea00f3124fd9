/* Writes the copies that GNU as reads. Each line keeps its number and its file's
   name, so messages and line tables speak of the user's source.

   A PIM statement of the main file, outside any body, is replaced where it
   stands. Every other stays, and its mnemonic is a macro that picks the site by
   \@, the count of macros expanded so far. Either way GNU as evaluates the
   operands' expressions at the right point. It only reserves the records, and
   leaves the values after them for record.c. */

#include "config.h"

#include "libasm/job.h"
#include "libisa/fat.h"

#include <inttypes.h>
#include <string.h>

#define DISPATCH_MACRO "__pim_site_"

struct writer {
    struct job *job;
    bool tracing;
    struct text text;
    size_t next_instance;
    size_t batch, batch_offset; /* the instance that reserved the next record, and where that is */
};

static inline void put_number(struct text *text, const char *before, uint64_t number,
                              const char *after)
{
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    text_puts(text, before);
    text_append(text, first, (size_t)(digits + sizeof digits - first));
    text_puts(text, after);
}

static size_t site_bytes(const struct job *job)
{
    return job->device ? device_word_bytes(job) : FAT_SITE_BYTES;
}

static size_t record_bytes(const struct instance *instance)
{
    return FAT_TAG_BYTES + instance->isa->word_bytes;
}

/* The value is computed in another section, so the location counter is given by name. */
bool job_put_expression(struct text *text, const char *expression, size_t index)
{
    const char *at = expression, *copied = at, *word = NULL;
    for (size_t length = 0; source_next_word(&at, &word, &length);) {
        if (length == 1 && (*word == '.' || *word == '$')) {
            text_append(text, copied, (size_t)(word - copied));
            put_number(text, SITE_LABEL, index, "");
            copied = at;
        }
    }
    text_puts(text, copied);
    return copied != expression;
}

static void put_value(struct writer *writer, size_t index, size_t operand)
{
    struct instance *instance = &writer->job->instances.items[index];
    const struct pim_value *value = &instance->insn->values[operand];
    instance->is_labelled |= job_put_expression(&writer->text, value->expression, index);
    if (instance->insn->opcode->format->operands[operand]->type->kind == PIM_HOST_MEMORY &&
        value->memory.reference == PIM_REFERENCE_TPOFF)
        text_puts(&writer->text, "@tpoff");
}

static void put_values(struct writer *writer, size_t index)
{
    const struct instance *instance = &writer->job->instances.items[index];
    for (size_t i = 0; i < instance->insn->opcode->format->operand_count; i++) {
        if (!instance->insn->values[i].expression)
            continue;
        text_puts(&writer->text, ";.quad ");
        if (writer->job->omits_values)
            text_puts(&writer->text, "0");
        else
            put_value(writer, index, i);
    }
}

/* Changing section is slow, so one instance makes room for all that follow it. */
static void put_batch(struct writer *writer, size_t first)
{
    const struct instance *instances = writer->job->instances.items;
    size_t end = first, bytes = 0, values = 0;
    do {
        bytes += record_bytes(&instances[end]);
        values += instances[end].expressions;
    } while (++end < writer->job->instances.count && instances[end].follows);

    struct text *text = &writer->text;
    put_number(text, ".pushsection " FAT_TEXT_SECTION SECTION_SUFFIX, instances[first].section,
               ",\"a?\",@progbits;");
    put_number(text, RECORD_LABEL, first, ":");
    put_number(text, ".byte ", BATCH_MARK, ";.long ");
    put_number(text, "", first, "");
    if (bytes > BATCH_HEAD_BYTES)
        put_number(text, ";.skip ", bytes - BATCH_HEAD_BYTES, "");
    if (values)
        text_puts(text, ";.subsection 1");
    for (size_t i = first; i < end; i++)
        if (instances[i].expressions)
            put_values(writer, i);
    text_puts(text, ";.popsection;");
    writer->batch = first;
    writer->batch_offset = 0;
}

/* The site's first byte is written as an instruction, which gives it a line number.
   The rest is data, which no syntax changes and no option of GNU as pads. sites.c fills it in. */
static void put_site(struct writer *writer, size_t index)
{
    const struct instance *instance = &writer->job->instances.items[index];
    struct text *text = &writer->text;
    if (writer->job->device) {
        device_put_word(writer->job, index, text);
        return;
    }
    if (!instance->isa) {
        put_number(text, ".skip ", FAT_SITE_BYTES, "");
        return;
    }
    if (!instance->follows)
        put_batch(writer, index);
    if (instance->is_labelled)
        put_number(text, SITE_LABEL, index, ":");
    /* The entry's own rule undoes the lea, so ours ends in mid-call, where an unwinder looks. */
    if (instance->adjusts_cfa)
        put_number(text, "rex64;.long 0;.cfi_remember_state;.cfi_adjust_cfa_offset ",
                   FAT_RED_ZONE_BYTES, ";.byte 0;.cfi_restore_state");
    if (instance->adjoins) {
        text_puts(text, instance->adjusts_cfa ? ";.long 0,0,0" : "rex64;.byte 0;.quad 0,0");
    } else {
        text_puts(text, instance->adjusts_cfa ? ";.long " : "rex64;.byte 0;.long 0,");
        put_number(text, "", index, "," FAT_ENTRY_SYMBOL "@GOTPCREL,");
        put_number(text, RECORD_LABEL, writer->batch, "+");
        put_number(text, "", writer->batch_offset, "");
    }
    writer->batch_offset += record_bytes(instance);
}

static void put_marker(struct text *text, const char *name, uint32_t line)
{
    put_number(text, "# ", line, " ");
    source_put_quoted(text, name);
}

bool job_replaces_in_place(struct position position)
{
    return !position.unit->index && !position.statement->in_body;
}

/* A PIM statement that was never reached stays, to be skipped again. */
static bool put_in_place(struct writer *writer, const struct statement *statement)
{
    if (writer->tracing) {
        put_number(&writer->text, ".skip ", site_bytes(writer->job), "");
        return true;
    }
    const struct job *job = writer->job;
    size_t *next = &writer->next_instance;
    while (*next < job->instances.count && job->instances.items[*next].dispatched)
        ++*next;
    if (*next == job->instances.count ||
        job->instances.items[*next].position.statement != statement)
        return false;
    put_site(writer, (*next)++);
    return true;
}

/* Returns false if the statement stays as it is. */
static bool put_replacement(struct writer *writer, struct position position)
{
    const struct statement *statement = position.statement;
    if (statement->directive == DIRECTIVE_ISA ||
        (statement->kind == STATEMENT_PIM && job_replaces_in_place(position) &&
         put_in_place(writer, statement)) ||
        (writer->job->device && device_put_replacement(writer->job, position, &writer->text)))
        return true;
    if (statement->kind == STATEMENT_HOST)
        return hook_lengthen_branch(writer->job, position, &writer->text);
    const struct unit *included = statement->directive == DIRECTIVE_INCLUDE
                                      ? job_included_unit(writer->job, position.unit, statement)
                                      : NULL;
    if (included) {
        text_puts(&writer->text, ".include ");
        source_put_quoted(&writer->text, included->copy);
    }
    return included != NULL;
}

static void put_statement(struct writer *writer, const struct unit *unit, struct position position)
{
    const struct statement *statement = position.statement;
    const size_t index = (size_t)(statement - unit->source.statements.items);
    struct text *text = &writer->text;
    /* Nothing may come between a label and a .macro, which it can name. */
    const bool may_precede = statement->directive != DIRECTIVE_MACRO || !index ||
                             statement[-1].kind != STATEMENT_LABEL ||
                             statement[-1].line != statement->line;
    if (may_precede)
        hook_put(writer->job, position, text);
    if (writer->job->device)
        device_put_before(writer->job, position, text);
    if (writer->tracing && may_precede && statement->directive != DIRECTIVE_END_BODY) {
        put_number(text, ".print \"" TRACE_MARK, unit->index, " ");
        put_number(text, "", index, "\";");
    } else if (writer->job->surveying && may_precede && job_replaces_in_place(position) &&
               (statement->kind != STATEMENT_PIM || writer->job->has_hooks)) {
        put_number(text, STATEMENT_LABEL_PREFIX, index, ":;");
    }

    const char *start = unit->source.file.bytes + statement->start;
    const size_t length = statement->end - statement->start;
    if (!put_replacement(writer, position))
        text_append(text, start, length);
    else
        for (const char *at = start; (at = memchr(at, '\n', length - (size_t)(at - start))); at++)
            text_puts(text, "\n");
    if (writer->job->device && writer->tracing)
        device_put_trace(position, text);

    /* After a line marker, .file would rename the lines that follow. */
    if (statement->directive == DIRECTIVE_FILE && !statement->in_body) {
        const struct place place = source_place(&unit->source, statement, length);
        text_puts(text, "\n");
        put_marker(text, place.file, place.line);
        text_puts(text, "\n");
    }
}

/* Copies the text between statements. A marker that returns to the file itself
   would return to the copy, so it is given the name. */
static void put_gap(struct writer *writer, const struct source *source, size_t start, size_t end,
                    size_t *next_marker)
{
    for (; *next_marker < source->markers.count; ++*next_marker) {
        const struct line_marker *marker = &source->markers.items[*next_marker];
        if (marker->start >= end)
            break;
        if (marker->name)
            continue;
        text_append(&writer->text, source->file.bytes + start, marker->start - start);
        put_marker(&writer->text, source->file.name, marker->next_line);
        start = marker->end;
    }
    text_append(&writer->text, source->file.bytes + start, end - start);
}

static bool write_text(struct writer *writer, const char *path)
{
    const bool ok = file_write(path, writer->text.bytes, writer->text.length, writer->job->diag);
    writer->text.length = 0;
    return ok;
}

static bool write_unit(struct writer *writer, struct unit *unit)
{
    const struct source *source = &unit->source;
    put_marker(&writer->text, source->file.name, 1);
    text_puts(&writer->text, "\n");
    size_t copied = 0, next_marker = 0;
    VECTOR_EACH(statement, &source->statements) {
        put_gap(writer, source, copied, statement->start, &next_marker);
        put_statement(writer, unit, (struct position){unit, statement});
        copied = statement->end;
    }
    put_gap(writer, source, copied, source->file.length, &next_marker);
    return write_text(writer, unit->copy);
}

struct mnemonic_definer {
    struct writer *writer;
    struct map defined;
};

/* Both runs expand two macros for each instance, so \@ counts alike in them. */
static void define_mnemonic(const char *mnemonic, void *data)
{
    struct mnemonic_definer *definer = data;
    void **defined = map_slot(&definer->defined, mnemonic, strlen(mnemonic));
    if (*defined)
        return;
    *defined = definer;
    struct text *text = &definer->writer->text;
    text_printf(text, ".macro %s __pim_operands:vararg\n", mnemonic);
    if (definer->writer->tracing)
        text_printf(text, ".print \"" TRACE_MARK "= \\@ %s \\__pim_operands;\"\n" DISPATCH_MACRO,
                    mnemonic);
    else
        text_puts(text, "# 1 \"" MACRO_FILE "\"\n" DISPATCH_MACRO "\\@");
    text_puts(text, "\n.endm\n");
}

static void put_macros(struct writer *writer)
{
    const struct job *job = writer->job;
    VECTOR_EACH(index, &job->dispatches) {
        const struct instance *instance = &job->instances.items[*index];
        const struct place place =
            source_place(&instance->position.unit->source, instance->position.statement, 0);
        put_number(&writer->text, ".macro " DISPATCH_MACRO, instance->macro_number, "\n");
        put_marker(&writer->text, place.file, place.line);
        text_puts(&writer->text, "\n");
        put_site(writer, *index);
        text_puts(&writer->text, "\n.endm\n");
    }
    if (writer->tracing)
        put_number(&writer->text, ".macro " DISPATCH_MACRO "\n.skip ", site_bytes(job),
                   "\n.endm\n");
    struct mnemonic_definer definer = {writer, {.arena = job->arena}};
    VECTOR_EACH(isa, &job->options->target->isas)
        pim_each_mnemonic(*isa, define_mnemonic, &definer);
}

static void put_note(struct text *text, const struct pim_isa *isa, uint32_t vpu_bytes)
{
    text_printf(text,
                ".pushsection " FAT_NOTE_SECTION ",\"a\",@note\n.balign 4\n"
                ".long %zu,%zu,%d\n.asciz \"" FAT_NOTE_OWNER "\"\n.balign 4\n"
                ".long %d,%" PRIu32 ",%" PRIu32 "\n.asciz \"%s\"\n.balign 4\n.popsection\n",
                sizeof FAT_NOTE_OWNER, sizeof(struct fat_note) + strlen(isa->name) + 1,
                FAT_NOTE_ISA, FAT_FORMAT_VERSION, isa->revision, vpu_bytes, isa->name);
}

static void put_description(struct text *text, const struct description *description)
{
    text_puts(text, ".pushsection " FAT_DESCRIPTION_SECTION ",\"MS\",@progbits,1\n.asciz \"");
    for (const char *at = description_record(text->arena, description); *at; at++)
        text_printf(text, "\\%03o", (unsigned char)*at);
    text_puts(text, "\"\n.popsection\n");
}

static void put_isas(const struct job *job, struct text *text)
{
    const struct target *target = job->options->target;
    struct map done = {.arena = job->arena};
    const struct pim_isa *last = NULL;
    VECTOR_EACH(instance, &job->instances) {
        if (!instance->isa || instance->isa == last)
            continue;
        last = instance->isa;
        void **slot = map_slot(&done, &last->tag, sizeof last->tag);
        if (*slot)
            continue;
        *slot = instance;
        put_note(text, last, target->machine.vpu.bytes);
        const struct description *description = target_description(target, last);
        if (description)
            put_description(text, description);
    }
}

static void put_header(struct writer *writer)
{
    const struct job *job = writer->job;
    struct text *text = &writer->text;
    put_isas(job, text);
    if (job->instances.count && !job->declares_stack)
        text_puts(text, ".pushsection .note.GNU-stack,\"\",@progbits\n.popsection\n");
    const struct dialect dialect = job->units.items[0]->source.initial;
    if (dialect.syntax == PIM_SYNTAX_INTEL)
        text_puts(text, dialect.prefixed ? ".intel_syntax\n" : ".intel_syntax noprefix\n");
}

bool job_rewrite(struct job *job, bool tracing)
{
    VECTOR_EACH(unit, &job->units)
        if (!(*unit)->copy && !((*unit)->copy = temporary_path(job->arena, "input.s", job->diag)))
            return false;
    struct arena arena = {0};
    struct writer writer = {.job = job, .tracing = tracing, .text.arena = &arena};
    /* Room that stays unused costs nothing, and growing would copy the text. */
    writer.text.capacity =
        2 * job->units.items[0]->source.file.length + 256 * job->instances.count + 1;
    writer.text.bytes = arena_alloc(&arena, writer.text.capacity, 1);
    bool ok = true;
    if (tracing || job->dispatches.count) {
        put_macros(&writer);
        job->prelude = temporary_path(job->arena, "macros.s", job->diag);
        ok = job->prelude && write_text(&writer, job->prelude);
        text_puts(&writer.text, ".include ");
        source_put_quoted(&writer.text, ok ? job->prelude : "");
        text_puts(&writer.text, "\n");
    }
    hooks_put_macros(job, &writer.text);
    put_header(&writer);
    VECTOR_EACH(unit, &job->units)
        ok = ok && write_unit(&writer, *unit);
    arena_free(&arena);
    return ok;
}
