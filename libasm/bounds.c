/* GNU as expands whatever it is given until the machine gives out. What is sure to be too
   much is refused here beforehand, at its line. The rest depends on expressions, which
   only GNU as can evaluate, so it runs under bounds that grow with the source. */

#include "config.h"

#include "libasm/job.h"
#include "support/limit.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* A compiler's output needs a small part of each. */
enum { MEMORY_PER_BYTE = 100, BYTES_PER_SECOND = 100 * 1000, BYTES_PER_INSTANCE = 100 };

/* Counts the statements that are reached whatever the symbols' values. */
struct census {
    struct job *job;
    struct tally {
        enum { UNSEEN, OPEN, COUNTED } state;
        double statements;
    } * tallies;                                          /* by unit */
    size_t conditions;                                    /* those that are open */
    bool has_ended;                                       /* what follows may not be reached */
    enum { TAKES_ROOM, MAY_BE_FREE, LOST_TRACK } section; /* .bss takes none in the file */
    double reserved_bytes;
};

/* The operand at *AT, if it is a number or one shifted left; else 0. Moves to the next. */
static double plain_operand(const char **at)
{
    char *end = NULL;
    double value = (double)strtoll(*at, &end, 0);
    end += strspn(end, " \t");
    if (skip_prefix(end, "<<")) {
        const unsigned long long shift = strtoull(end + 2, &end, 0);
        value = shift < 63 ? value * (double)(UINT64_C(1) << shift) : 0;
        end += strspn(end, " \t");
    }
    *at = end + (*end == ',');
    return (!*end || *end == ',') && value > 0 && value < 0x1p63 ? value : 0;
}

/* The least number of times that a .rept, .irp or .irpc gives its body. */
static double least_rounds(struct arena *arena, const struct source *source,
                           const struct statement *statement)
{
    const char *operands = source_operands(arena, source, statement);
    if (source_is_named(source, statement, ".rept") || source_is_named(source, statement, ".rep"))
        return plain_operand(&operands);
    if (strpbrk(operands, "\"'\\<("))
        return 1;
    const bool by_character =
        source_is_named(source, statement, ".irpc") || source_is_named(source, statement, ".irepc");
    double rounds = 0;
    for (const char *at = strchr(operands, ','); at && at[1]; at++)
        rounds += by_character ? !strchr(" \t", at[1]) : *at == ',';
    return rounds;
}

static void follow_section(struct census *census, const struct source *source,
                           const struct statement *statement)
{
    const enum directive directive = statement->directive;
    if (census->section == LOST_TRACK || directive == DIRECTIVE_MACRO ||
        directive == DIRECTIVE_INCLUDE || source_is_named(source, statement, ".struct") ||
        source_is_named(source, statement, ".offset"))
        census->section = LOST_TRACK;
    else if (directive_changes_section(directive))
        census->section = directive == DIRECTIVE_SECTION_NAME && !statement->in_body &&
                                  !census->conditions && !source_is_named(source, statement, ".bss")
                              ? TAKES_ROOM
                              : MAY_BE_FREE;
}

/* So that a mistyped size is refused before the disk has had to hold any of it. */
static bool count_reserved(struct census *census, const struct source *source,
                           const struct statement *statement)
{
    enum { MAX_FILL_BYTES = 8 };
    const bool fills = source_is_named(source, statement, ".fill"),
               moves = source_is_named(source, statement, ".org");
    if (!fills && !moves && !source_is_named(source, statement, ".skip") &&
        !source_is_named(source, statement, ".space") &&
        !source_is_named(source, statement, ".zero"))
        return true;
    const char *operands = source_operands(census->job->arena, source, statement);
    double bytes = plain_operand(&operands);
    if (fills && *operands) {
        const double size = plain_operand(&operands);
        bytes *= size < MAX_FILL_BYTES ? size : MAX_FILL_BYTES;
    }
    return (moves ? bytes : (census->reserved_bytes += bytes)) <= (double)limit_value(LIMIT_FILE) ||
           diag_error_at(census->job->diag, source_place(source, statement, 0),
                         "the object would be too large (%s)", limit_advice(LIMIT_FILE).text);
}

static bool count_unit(struct census *census, const struct unit *unit);

static bool count_included(struct census *census, const struct unit *unit,
                           const struct statement *statement, double *statements)
{
    const struct unit *included = job_included_unit(census->job, unit, statement);
    if (!included)
        return true;
    const struct tally *tally = &census->tallies[included->index];
    if (tally->state == OPEN)
        return diag_error_at(census->job->diag, source_place(&unit->source, statement, 0),
                             "'%s' includes itself without end", included->source.file.name);
    if (tally->state == UNSEEN && !count_unit(census, included))
        return false;
    *statements += tally->statements;
    return true;
}

static bool count_unit(struct census *census, const struct unit *unit)
{
    struct arena *arena = census->job->arena;
    const struct source *source = &unit->source;
    struct tally *tally = &census->tallies[unit->index];
    const double most = (double)limit_value(LIMIT_EXPANSION);
    VECTOR(double) outer_times = {0};
    double times = 1; /* 0 in a macro's definition, and where it is not known */
    tally->state = OPEN;
    VECTOR_EACH(statement, &source->statements) {
        const enum directive directive = statement->directive;
        if (statement->kind != STATEMENT_DIRECTIVE && !statement->in_body)
            continue;
        census->has_ended |= directive == DIRECTIVE_END ||
                             (times > 0 && source_is_named(source, statement, ".exitm"));
        if (census->has_ended)
            break;
        const bool is_reached = times > 0 && !census->conditions;
        double statements = statement->in_body;
        follow_section(census, source, statement);
        if (is_reached && !statement->in_body && census->section == TAKES_ROOM &&
            !count_reserved(census, source, statement))
            return false;
        if (directive == DIRECTIVE_IF) {
            census->conditions++;
        } else if (census->conditions && source_is_named(source, statement, ".endif")) {
            census->conditions--;
        } else if (directive == DIRECTIVE_MACRO || directive == DIRECTIVE_REPEAT) {
            VECTOR_PUSH(arena, &outer_times, times);
            times *= is_reached && directive == DIRECTIVE_REPEAT
                         ? least_rounds(arena, source, statement)
                         : 0;
            statements = 1;
        } else if (directive == DIRECTIVE_END_BODY && outer_times.count) {
            times = outer_times.items[--outer_times.count];
            statements = 0;
        } else if (directive == DIRECTIVE_INCLUDE && is_reached) {
            statements = 1;
            if (!count_included(census, unit, statement, &statements))
                return false;
        }
        if (is_reached && (tally->statements += times * statements) > most)
            return diag_error_at(census->job->diag, source_place(source, statement, 0),
                                 "the source expands to too many statements here (%s)",
                                 limit_advice(LIMIT_EXPANSION).text);
    }
    tally->state = COUNTED;
    return true;
}

bool bounds_check_source(struct job *job)
{
    struct census census = {job, ARENA_NEW(job->arena, struct tally, job->units.count)};
    return count_unit(&census, job->units.items[0]);
}

void bounds_set(const struct job *job, struct process *host)
{
    uint64_t bytes = job->instances.count * BYTES_PER_INSTANCE;
    VECTOR_EACH(unit, &job->units)
        bytes += (*unit)->source.file.length;
    const uint64_t allowance = bytes * MEMORY_PER_BYTE, most = limit_value(LIMIT_MEMORY);
    host->max_data_bytes = limit_value(LIMIT_AS_MEMORY) + (allowance < most ? allowance : most);
    host->max_processor_seconds = limit_value(LIMIT_AS_SECONDS) + bytes / BYTES_PER_SECOND;
    host->max_file_bytes = limit_value(LIMIT_FILE);
}

/* The user's own ulimit may have been the lower. */
static const char *name_bound(struct arena *arena, enum limit limit, unsigned resource,
                              uint64_t ours, const char *ulimit_option)
{
    struct rlimit users;
    return getrlimit(resource, &users) == 0 && users.rlim_cur <= ours
               ? arena_printf(arena, "see ulimit %s", ulimit_option)
               : arena_strdup(arena, limit_advice(limit).text);
}

static bool ran_out_of_memory(const struct host_run *run)
{
    return run->status && (strstr(run->errors.bytes, ": out of memory allocating ") ||
                           strstr(run->errors.bytes, "memory exhausted"));
}

bool bounds_check_run(struct job *job, const struct process *host, const struct host_run *run)
{
    struct arena *arena = job->arena;
    const struct place place = {job->units.items[0]->source.file.name};
    if (run->status == 128 + SIGXFSZ)
        diag_error_at(job->diag, place, "GNU as wrote too large a file (%s)",
                      name_bound(arena, LIMIT_FILE, RLIMIT_FSIZE, host->max_file_bytes, "-f"));
    else if (run->status == 128 + SIGXCPU)
        diag_error_at(
            job->diag, place, "GNU as took too long (%s)",
            name_bound(arena, LIMIT_AS_SECONDS, RLIMIT_CPU, host->max_processor_seconds, "-t"));
    else if (ran_out_of_memory(run))
        diag_error_at(job->diag, place, "GNU as needs too much memory (%s)",
                      name_bound(arena, LIMIT_AS_MEMORY, RLIMIT_AS, host->max_data_bytes, "-v"));
    /* A crash comes of one statement, so its other messages still hold. */
    else if (run->status > 128 && run->status != 128 + SIGSEGV && run->status != 128 + SIGABRT)
        return diag_error_at(job->diag, place, "GNU as was ended by %s",
                             process_describe(arena, run->status));
    else
        return true;
    diag_report(job->diag, SEVERITY_NOTE, place,
                "look for a macro, .rept or .include without end, or a huge .fill, .skip or .org");
    return false;
}
