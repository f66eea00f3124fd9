/* Symbols among device objects, by ELF's rules: a strong definition beats a common one,
   that beats a weak one, and of equals the first stands. Of COMDAT groups with one
   signature, all but the first are discarded, and what they define counts as a reference. */

#include "config.h"

#include "ld/device/program.h"

#include "libobj/descriptions.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

/* Sets the unit's table and tag, and returns the name of the ISA whose image it joins. */
static const char *find_isa(struct program *program, struct unit *unit, const struct target *target)
{
    const struct device_object *object = unit->object;
    const char *name = object->isa;
    if (object->description) {
        const struct description *description = descriptions_add(
            program->arena, object->description, &program->descriptions, program->diag);
        if (!description) {
            diag_error(program->diag, "'%s' records a description that cannot be read",
                       object->name);
            return NULL;
        }
        unit->isa = description->isa;
        unit->tag = description->own->tag;
        name = description->base ? description->base : name;
    } else if ((unit->isa = target_isa_by_name(target, name))) {
        const struct pim_isa *built_in = target_isa_by_name(&(struct target){0}, name);
        unit->tag = (built_in ? built_in : unit->isa)->tag;
    }
    if (!unit->isa)
        diag_error(program->diag, "'%s' uses the unknown ISA %s; give its description with --isa",
                   object->name, name);
    else if (unit->isa->model != PIM_LAUNCHED || unit->isa->elf_machine != object->machine)
        diag_error(program->diag, "'%s' is for ELF machine %#x, which is not that of %s",
                   object->name, object->machine, name);
    else if (!object->description && unit->isa->revision < object->revision)
        diag_error(program->diag,
                   "'%s' uses revision %" PRIu32 " of %s, but revision %" PRIu32
                   " is the one known; give the newer description with --isa",
                   object->name, object->revision, name, unit->isa->revision);
    else
        return name;
    return NULL;
}

static struct embedding *join_embedding(struct program *program, const struct unit *unit,
                                        const char *name)
{
    struct embedding *embedding = NULL;
    VECTOR_EACH(known, &program->embeddings)
        if (strcmp((*known)->isa_name, name) == 0 &&
            (*known)->isa->word_bytes == unit->isa->word_bytes)
            embedding = *known;
    if (!embedding) {
        embedding = ARENA_NEW(program->arena, struct embedding, 1);
        *embedding =
            (struct embedding){name, unit, unit->isa, .slot_numbers.arena = program->arena};
        VECTOR_PUSH(program->arena, &program->embeddings, embedding);
    }
    if (strcmp(unit->object->isa, name) == 0)
        embedding->revision = MAX(embedding->revision, unit->object->revision);
    return embedding;
}

static void add_pieces(struct program *program, struct unit *unit)
{
    const struct device_object *object = unit->object;
    unit->pieces = ARENA_NEW(program->arena, struct piece, object->sections.count);
    for (size_t i = 0; i < object->sections.count; i++) {
        const struct device_section *section = &object->sections.items[i];
        unit->pieces[i] = (struct piece){unit, .section = section};
        if (!section->group || !section->is_comdat)
            continue;
        const char *key =
            arena_printf(program->arena, "%s %s", unit->embedding->isa_name, section->group);
        void **owner = map_slot(&program->groups, key, strlen(key));
        if (!*owner)
            *owner = unit;
        unit->pieces[i].kept_copy = *owner == unit ? NULL : *owner;
    }
}

static struct global *intern(struct program *program, const char *name)
{
    void **slot = map_slot(&program->by_name, name, strlen(name));
    if (!*slot) {
        struct global *global = *slot = ARENA_NEW(program->arena, struct global, 1);
        global->name = name;
        VECTOR_PUSH(program->arena, &program->globals, global);
    }
    return *slot;
}

static void report_duplicate(struct program *program, struct global *first, struct global *second)
{
    diag_error_at(program->diag, global_place(second), "'%s' is defined in both '%s' and '%s'",
                  first->name, first->unit->object->name, second->unit->object->name);
    const struct place place = global_place(first);
    if (place.file)
        diag_report(program->diag, SEVERITY_NOTE, place, "the first definition is here");
}

static void add_symbol(struct program *program, struct unit *unit, struct global *global,
                       const struct device_symbol *symbol)
{
    /* Of those that restrict at all, the lowest restricts most. */
    if (symbol->visibility && (!global->visibility || symbol->visibility < global->visibility))
        global->visibility = symbol->visibility;
    if (symbol->section == DEVICE_UNDEFINED ||
        (symbol->section < DEVICE_COMMON && unit->pieces[symbol->section].kept_copy))
        return;

    const bool has_strong = global->unit && global->symbol->binding != STB_WEAK;
    if (symbol->section == DEVICE_COMMON) {
        global->is_common = true;
        global->unit = has_strong ? global->unit : NULL;
    } else if (symbol->binding == STB_WEAK ? !global->unit && !global->is_common : !has_strong) {
        global->unit = unit;
        global->symbol = symbol;
    } else if (symbol->binding != STB_WEAK && !program->allows_duplicates &&
               !(symbol->section == DEVICE_ABSOLUTE && global->symbol->section == DEVICE_ABSOLUTE &&
                 symbol->value == global->symbol->value)) {
        report_duplicate(program, global, &(struct global){.unit = unit, .symbol = symbol});
    }
}

void program_add(struct program *program, const struct device_object *object,
                 const struct target *target)
{
    struct unit *unit = ARENA_NEW(program->arena, struct unit, 1);
    unit->object = object;
    const char *isa = find_isa(program, unit, target);
    if (!isa)
        return;
    unit->embedding = join_embedding(program, unit, isa);
    VECTOR_PUSH(program->arena, &program->units, unit);
    add_pieces(program, unit);
    unit->globals = ARENA_NEW(program->arena, struct global *, object->symbols.count);
    for (size_t i = 0; i < object->symbols.count; i++) {
        const struct device_symbol *symbol = &object->symbols.items[i];
        if (symbol->binding == STB_LOCAL)
            continue;
        unit->globals[i] = intern(program, symbol->name);
        add_symbol(program, unit, unit->globals[i], symbol);
    }
}

struct global *program_find(const struct program *program, const char *name)
{
    return map_get(&program->by_name, name, strlen(name));
}

static struct destination defined_by(const struct unit *unit, const struct device_symbol *symbol,
                                     struct global *global)
{
    struct destination to = {TO_NUMBER, symbol->name, NULL, global, symbol->value};
    if (symbol->section < DEVICE_COMMON) {
        to.piece = &unit->pieces[symbol->section];
        to.kind = to.piece->kept_copy || !(to.piece->section->flags & SHF_ALLOC) ? TO_DISCARDED
                  : piece_is_code(to.piece)                                      ? TO_CODE
                                                                                 : TO_DATA;
    }
    return to;
}

struct destination destination_of_global(struct global *global)
{
    return global->unit ? defined_by(global->unit, global->symbol, global)
                        : (struct destination){TO_HOST, global->name, .global = global};
}

struct destination destination_of(const struct unit *unit, uint32_t symbol)
{
    return unit->globals[symbol] ? destination_of_global(unit->globals[symbol])
                                 : defined_by(unit, &unit->object->symbols.items[symbol], NULL);
}

struct place piece_place(const struct piece *piece, uint64_t offset)
{
    struct place place = {0};
    VECTOR_EACH(line, &piece->section->lines)
        if (line->offset <= offset)
            place = (struct place){line->file, .line = line->line};
    return place;
}

struct place global_place(struct global *global)
{
    const struct destination to = destination_of_global(global);
    return to.piece ? piece_place(to.piece, to.value) : (struct place){0};
}

const struct device_symbol *piece_symbol_at(const struct piece *piece, uint64_t offset)
{
    const struct device_symbol *best = NULL;
    const size_t index = (size_t)(piece - piece->unit->pieces);
    VECTOR_EACH(symbol, &piece->unit->object->symbols) {
        if (symbol->section != index || symbol->type == STT_SECTION || symbol->value > offset)
            continue;
        if (offset - symbol->value < symbol->size)
            return symbol;
        if (!best || symbol->value > best->value)
            best = symbol;
    }
    return best;
}

const char *piece_describe(struct arena *arena, const struct piece *piece, uint64_t offset)
{
    const struct device_symbol *symbol = piece_symbol_at(piece, offset);
    const char *object = piece->unit->object->name;
    return symbol ? arena_printf(arena, "'%s' (in '%s')", object, symbol->name)
                  : arena_printf(arena, "'%s' (at %s+%#" PRIx64 ")", object, piece->section->name,
                                 offset);
}
