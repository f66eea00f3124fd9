/* Finds the function that --region names. */

#include "config.h"

#include "libobj/symbols.h"
#include "sim/move-entry.h"
#include "sim/run.h"

#include <string.h>
#include <sys/stat.h>

static bool is_code(const struct symbol *symbol)
{
    return bfd_asymbol_section(symbol->bfd)->flags & SEC_CODE;
}

/* Sets *FOUND to the function called NAME, if there is any. A global one hides local ones. */
static bool look_up(struct run *run, struct object *program, const char *name,
                    const struct symbol **found)
{
    const struct symbols *symbols = symbols_of(program);
    bool is_ambiguous = false;
    for (size_t i = 0; i < symbols->count; i++) {
        const struct symbol *symbol = symbols->by_address[i];
        if (!is_code(symbol) || strcmp(bfd_asymbol_name(symbol->bfd), name) != 0)
            continue;
        is_ambiguous |= *found && (*found)->address != symbol->address;
        *found = symbol;
        if (!(symbol->bfd->flags & BSF_LOCAL))
            return true;
    }
    return !is_ambiguous ||
           diag_error(run->diag, "'%s' has several functions called '%s'", run->program, name);
}

/* Does SUFFIX, as in ".constprop.0.isra.0", mark a copy of a whole function? Others, such
   as ".cold", ".part.0" and "._omp_fn.0", mark only a piece. */
static bool marks_clone(const char *suffix)
{
    static const char *const marks[] = {".constprop.", ".isra.", ".lto_priv.", ".llvm.",
                                        ".specialized."};
    do {
        const char *number = NULL;
        for (size_t i = 0; i < COUNT_OF(marks) && !number; i++)
            number = skip_prefix(suffix, marks[i]);
        if (!number)
            return false;
        suffix = number + strspn(number, "0123456789");
    } while (*suffix);
    return true;
}

/* Returns how many copies the compiler made of the region's function, and lists their NAMES. */
static size_t find_clones(struct run *run, struct object *program, struct text *names,
                          const struct symbol **last)
{
    const struct symbols *symbols = symbols_of(program);
    size_t count = 0;
    for (size_t i = 0; i < symbols->count; i++) {
        const struct symbol *symbol = symbols->by_address[i];
        const char *name = bfd_asymbol_name(symbol->bfd), *suffix = skip_prefix(name, run->region);
        if (is_code(symbol) && suffix && marks_clone(suffix)) {
            text_printf(names, "%s'%s'", count++ ? ", " : "", name);
            *last = symbol;
        }
    }
    return count;
}

static void report_missing(struct run *run, struct object *program)
{
    const struct symbols *symbols = symbols_of(program);
    struct suggestion suggestion = {.word = run->region};
    for (size_t i = 0; i < symbols->count; i++)
        if (is_code(symbols->by_address[i]))
            suggestion_offer(&suggestion, bfd_asymbol_name(symbols->by_address[i]->bfd));
    diag_error(run->diag, "'%s' has no function '%s'%s", run->program, run->region,
               suggestion_advice(run->arena, &suggestion));
    diag_report(run->diag, SEVERITY_NOTE, (struct place){0},
                symbols->regular.count ? INLINING_ADVICE : "its symbols have been stripped");
}

/* NULL after a mistake, which is reported. */
static const struct symbol *choose_function(struct run *run, struct object *program)
{
    /* A shared library's function is watched where the program calls it. */
    const struct symbol *symbol = NULL, *clone = NULL;
    if (!look_up(run, program, run->region, &symbol) ||
        (!symbol &&
         !look_up(run, program, arena_printf(run->arena, "%s@plt", run->region), &symbol)))
        return NULL;

    struct text names = {.arena = run->arena};
    const size_t clones = find_clones(run, program, &names, &clone);
    if (symbol && clones)
        diag_report(run->diag, SEVERITY_WARNING, (struct place){0},
                    "the compiler copied '%s', and calls of %s are left out", run->region,
                    text_string(&names));
    if (symbol || clones == 1)
        return symbol ? symbol : clone;
    if (clones)
        diag_error(run->diag, "'%s' has only copies of '%s'; choose one of %s", run->program,
                   run->region, text_string(&names));
    else
        report_missing(run, program);
    return NULL;
}

static bool find_in(struct run *run, struct object *program, struct region_plan *region)
{
    const struct symbol *symbol = choose_function(run, program);
    if (!symbol)
        return false;

    return move_entry(program, symbol, region) ||
           diag_error(run->diag, "cannot watch '%s': its first instruction cannot be moved",
                      run->region);
}

bool find_region(struct run *run, struct region_plan *region)
{
    struct stat status = {0};
    struct object program;
    if (!object_open(&program, run->program, run->program, run->diag))
        return false;
    stat(run->program, &status);
    region->newest.device = status.st_dev;
    region->newest.inode = status.st_ino;
    const bool found = object_is_linked(&program)
                           ? find_in(run, &program, region)
                           : diag_error(run->diag, "'%s' is not a program", run->program);
    object_close(&program);
    return found;
}
