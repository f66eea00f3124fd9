/* The files of a job. Every .include that names its file outright is followed,
   reached or not, since the included text may need rewriting too. */

#include "config.h"

#include "libasm/job.h"
#include "support/limit.h"

#include <string.h>

/* Searches as GNU as does. NULL leaves the statement, and any error, to it. */
static const char *included_path(struct job *job, const struct unit *unit,
                                 const struct statement *statement)
{
    const char *operands = source_operands(job->arena, &unit->source, statement);
    if (*operands != '"')
        return NULL;
    const char *name = source_unquote(job->arena, operands);
    if (statement->in_body && strchr(operands, '\\'))
        return NULL;
    if (is_regular_file(name) || map_get(&job->units_by_path, name, strlen(name)))
        return name;
    VECTOR_EACH(directory, &job->options->include_directories) {
        const char *path = arena_printf(job->arena, "%s/%s", *directory, name);
        if (is_regular_file(path))
            return path;
    }
    return NULL;
}

struct unit *job_included_unit(struct job *job, const struct unit *unit,
                               const struct statement *statement)
{
    const char *path = included_path(job, unit, statement);
    return path ? map_get(&job->units_by_path, path, strlen(path)) : NULL;
}

static bool add_path(struct job *job, const char *path, uint32_t root_line);

static bool read_unit(struct job *job, struct unit *unit, struct file file)
{
    const char *const raw = file.bytes;
    if (!file_normalize(job->arena, &file, job->diag) ||
        !source_read(job->arena, job->options->target, &file, &unit->source, job->diag))
        return false;
    job->needs_copy |= file.bytes != raw;

    bool ok = true;
    VECTOR_EACH(statement, &unit->source.statements) {
        const enum directive directive = statement->directive;
        job->names_isa |= directive == DIRECTIVE_ISA;
        job->has_altmacro |= directive == DIRECTIVE_ALTMACRO;
        job->expands |= directive == DIRECTIVE_IF || directive == DIRECTIVE_MACRO ||
                        directive == DIRECTIVE_REPEAT || directive == DIRECTIVE_INCLUDE ||
                        directive == DIRECTIVE_END;
        const char *path =
            directive == DIRECTIVE_INCLUDE ? included_path(job, unit, statement) : NULL;
        if (!path)
            continue;
        ok &= ++job->include_depth <= limit_value(LIMIT_INCLUDE_DEPTH)
                  ? add_path(job, path, unit->index ? unit->root_line : statement->line)
                  : diag_error_at(job->diag, source_place(&unit->source, statement, 0),
                                  "files are included too deeply (%s)",
                                  limit_advice(LIMIT_INCLUDE_DEPTH).text);
        job->include_depth--;
    }
    return ok && (unit->index || bounds_check_source(job));
}

static struct unit *new_unit(struct job *job, uint32_t root_line)
{
    struct unit *unit = ARENA_NEW(job->arena, struct unit, 1);
    *unit = (struct unit){.index = job->units.count, .root_line = root_line};
    VECTOR_PUSH(job->arena, &job->units, unit);
    job->units_by_path.arena = job->arena;
    return unit;
}

static bool add_path(struct job *job, const char *path, uint32_t root_line)
{
    void **slot = map_slot(&job->units_by_path, path, strlen(path));
    if (*slot)
        return true;
    struct file file;
    struct unit *unit = *slot = new_unit(job, root_line);
    job->needs_copy |= !is_regular_file(path);
    return file_read(job->arena, path, &file, job->diag) && read_unit(job, unit, file);
}

bool job_add_main(struct job *job, const struct file *file)
{
    job->needs_copy = true;
    return read_unit(job, new_unit(job, 0), *file) && job_choose_isa(job);
}

/* Several files are one text to GNU as, so they become a file that includes each. */
bool job_add_paths(struct job *job, const string_list *paths)
{
    struct unit *root = new_unit(job, 0);
    struct file file;
    if (paths->count == 1) {
        const char *path = paths->items[0];
        job->needs_copy = path[0] == '-' || path[0] == '@' || !is_regular_file(path);
        return file_read(job->arena, path, &file, job->diag) && read_unit(job, root, file) &&
               job_choose_isa(job);
    }
    struct text list = {.arena = job->arena};
    bool ok = true;
    for (size_t i = 0; i < paths->count; i++) {
        ok &= add_path(job, paths->items[i], (uint32_t)i + 1);
        text_puts(&list, ".include ");
        source_put_quoted(&list, paths->items[i]);
        text_puts(&list, "\n");
    }
    job->needs_copy = true;
    file = (struct file){"{command line}", text_string(&list), list.length};
    return ok && read_unit(job, root, file) && job_choose_isa(job);
}

static bool shows_its_syntax(const struct job *job)
{
    VECTOR_EACH(unit, &job->units) {
        if ((*unit)->source.has_percent_register)
            return true;
        VECTOR_EACH(statement, &(*unit)->source.statements)
            if (statement->directive == DIRECTIVE_ATT_SYNTAX ||
                statement->directive == DIRECTIVE_INTEL_SYNTAX)
                return true;
    }
    return false;
}

static bool has_host_option(const struct job *job, const char *wanted)
{
    VECTOR_EACH(option, &job->options->host_options)
        if (strcmp(*option, wanted) == 0)
            return true;
    return false;
}

void job_choose_dialect(struct job *job, bool has_pim)
{
    struct dialect dialect = {PIM_SYNTAX_ATT, true};
    if (job->options->syntax_given && !job->device)
        dialect = (struct dialect){job->options->syntax, job->options->syntax == PIM_SYNTAX_ATT};
    else if (has_host_option(job, "-msyntax=intel"))
        dialect = (struct dialect){PIM_SYNTAX_INTEL, !has_host_option(job, "-mnaked-reg")};
    else if (has_pim && !has_host_option(job, "-msyntax=att") && !shows_its_syntax(job))
        dialect = (struct dialect){PIM_SYNTAX_INTEL, false};
    job->has_altmacro |= has_host_option(job, "--alternate");
    job->needs_copy |= dialect.syntax == PIM_SYNTAX_INTEL;
    source_set_dialects(&job->units.items[0]->source, dialect);
}
