/* The device link knows where code is, but not data, which the host's linker and loader
   place. So a relocation to code or to a number is finished here, and one to data
   becomes a pointer for them: in a data word, or in a slot that the instruction names. */

#include "config.h"

#include "ld/device/program.h"

#include <ctype.h>
#include <inttypes.h>
#include <pim/bundle.h>
#include <string.h>

struct site {
    struct program *program;
    struct piece *piece;
    const struct device_relocation *relocation;
    struct destination to;
};

static void PRINTF_LIKE(2) report(const struct site *site, const char *format, ...)
{
    struct arena *arena = site->program->arena;
    const uint64_t offset = site->relocation->offset;
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    diag_error_at(site->program->diag, piece_place(site->piece, offset), "%s %s",
                  piece_describe(arena, site->piece, offset), cause);
}

static bool is_weak(const struct site *site)
{
    return site->piece->unit->object->symbols.items[site->relocation->symbol].binding == STB_WEAK;
}

static bool is_undefined(const struct destination *to)
{
    return to->global && to->kind == TO_HOST && !to->global->host_definer && !to->global->is_common;
}

static int64_t known_value(const struct site *site)
{
    return destination_value(&site->to, site->relocation->addend);
}

/* An assembler gives a local symbol as an offset in its section. */
static void restore_name(struct destination *to, int64_t *addend)
{
    if (!to->piece || to->global || strcmp(to->name, to->piece->section->name) != 0)
        return;
    const struct device_symbol *symbol = piece_symbol_at(to->piece, (uint64_t)*addend);
    if (symbol && *addend >= 0) {
        to->name = symbol->name;
        to->value = symbol->value;
        *addend -= (int64_t)symbol->value;
    }
}

static int64_t slot_for(const struct site *site)
{
    struct arena *arena = site->program->arena;
    struct embedding *embedding = site->piece->unit->embedding;
    const struct destination *to = &site->to;
    const uint64_t key[] = {to->global ? (uintptr_t)to->global : (uintptr_t)to->piece,
                            to->value + (uint64_t)site->relocation->addend};
    void **known = map_slot(&embedding->slot_numbers, key, sizeof key);
    if (!*known) {
        int64_t *number = *known = ARENA_NEW(arena, int64_t, 1);
        *number = (int64_t)embedding->slots.count;
        struct pointer slot = {*to, site->relocation->addend, .bytes = sizeof(uint64_t)};
        restore_name(&slot.to, &slot.addend);
        VECTOR_PUSH(arena, &embedding->slots, slot);
    }
    return *(const int64_t *)*known;
}

static bool branch_distance(const struct site *site, int64_t *distance)
{
    const struct destination *to = &site->to;
    const uint64_t word_bytes = site->piece->unit->isa->word_bytes;
    if (to->kind == TO_CODE) {
        const uint64_t offset = to->value + (uint64_t)site->relocation->addend;
        if (offset >= to->piece->section->size) {
            report(site, "branches to '%s%+" PRId64 "', which is outside section '%s' of '%s'",
                   to->name, site->relocation->addend, to->piece->section->name,
                   to->piece->unit->object->name);
            return false;
        }
        *distance =
            (int64_t)((uint64_t)known_value(site) - site->piece->offset - site->relocation->offset);
        return true;
    }
    /* As on Arm, a call of a weak function that is absent does nothing. */
    *distance = (int64_t)word_bytes;
    if (is_undefined(to) && is_weak(site))
        return true;
    if (is_undefined(to))
        report(site, "refers to '%s', which is undefined", to->name);
    else if (to->global && to->kind == TO_HOST && to->global->host_type == STT_FUNC)
        report(site, "branches to '%s', a host function in '%s'; a device cannot run host code",
               to->name, to->global->host_definer);
    else
        report(site, "branches to '%s', which is not device code", to->name);
    return false;
}

static bool field_value(const struct site *site, const struct pim_operand_type *type,
                        int64_t *value)
{
    const struct destination *to = &site->to;
    if (type->pc_relative)
        return branch_distance(site, value);
    *value = type->indirect ? slot_for(site) : destination_is_known(to) ? known_value(site) : 0;
    if (type->indirect || destination_is_known(to) || (is_undefined(to) && is_weak(site)))
        return true;
    if (is_undefined(to))
        report(site, "refers to '%s', which is undefined", to->name);
    else
        report(site, "needs '%s' as a constant, but only the host's linker knows its value",
               to->name);
    return false;
}

static void relocate_word(const struct site *site)
{
    const struct device_relocation *relocation = site->relocation;
    const struct pim_isa *isa = site->piece->unit->isa;
    struct pim_bundle bundle;
    const bool is_at_atom = piece_is_code(site->piece) &&
                            relocation->offset % isa->word_bytes == 0 &&
                            relocation->slot < pim_atom_count(isa) &&
                            pim_bundle_decode(isa, site->piece->section->bytes + relocation->offset,
                                              isa->word_bytes, &bundle);
    const struct pim_format *format =
        is_at_atom ? bundle.atoms[relocation->slot].opcode->format : NULL;
    const struct pim_operand_type *type = format && relocation->operand < format->operand_count
                                              ? format->operands[relocation->operand]->type
                                              : NULL;
    if (!type || !type->relocation || type->relocation != relocation->type) {
        report(site, "has a relocation of type %d that does not suit its place", relocation->type);
        return;
    }
    uint8_t *word = site->piece->unit->embedding->words + site->piece->offset + relocation->offset;
    struct pim_error error;
    int64_t value = 0;
    if (field_value(site, type, &value) &&
        !pim_bundle_relocate(&bundle, relocation->slot, relocation->operand, value, word, &error))
        report(site, "cannot reach '%s'%s: %s", site->to.name,
               type->indirect ? ", as the table of addresses is full" : "", error.message);
}

/* To libisa, a data word is an instruction whose one operand fills it. */
static bool insert_data(const struct pim_isa *isa, const struct pim_operand_type *type,
                        int64_t value, uint8_t *bytes, struct pim_error *error)
{
    const struct pim_operand operand = {type->name, .type = type,
                                        .field = {1, {{0, (uint16_t)(8 * type->data_bytes)}}}};
    const struct pim_format format = {.operand_count = 1, .operands = {&operand}};
    const struct pim_opcode opcode = {type->name, .format = &format};
    return pim_relocate(&(struct pim_insn){isa, .opcode = &opcode}, 0, value, bytes, error);
}

static void relocate_data(const struct site *site, const struct pim_operand_type *type)
{
    const struct piece *piece = site->piece;
    struct embedding *embedding = piece->unit->embedding;
    const uint64_t offset = piece->offset + site->relocation->offset;
    struct pim_error error;
    if (type->data_bytes > piece->section->size - site->relocation->offset) {
        report(site, "has a relocation that runs past the end of its section");
    } else if (destination_is_known(&site->to)) {
        uint8_t *bytes = piece->output ? piece->output->bytes : embedding->words;
        if (!insert_data(piece->unit->isa, type, known_value(site), bytes + offset, &error))
            report(site, "cannot hold '%s': %s", site->to.name, error.message);
    } else if (!piece->output) {
        report(site, "has the address of '%s' among its code; put it in a data section",
               site->to.name);
    } else {
        VECTOR_PUSH(site->program->arena, &embedding->pointers,
                    (struct pointer){site->to, site->relocation->addend, piece->output, offset,
                                     type->data_bytes});
    }
}

static const struct pim_operand_type *data_type(const struct pim_isa *isa, uint32_t relocation)
{
    for (size_t i = 0; i < isa->type_count; i++)
        if (isa->types[i]->data_bytes && isa->types[i]->relocation == relocation)
            return isa->types[i];
    return NULL;
}

static void relocate(const struct site *site)
{
    const struct destination *to = &site->to;
    const struct unit *unit = site->piece->unit;
    const struct pim_operand_type *type = data_type(unit->isa, site->relocation->type);
    if (to->global)
        to->global->is_required |= !is_weak(site);
    if (to->kind == TO_DISCARDED && to->piece->kept_copy)
        report(site, "refers to '%s' in group '%s', which gave way to the one in '%s'", to->name,
               to->piece->section->group, to->piece->kept_copy->object->name);
    else if (to->kind == TO_DISCARDED)
        report(site, "refers to '%s', whose section is not loaded", to->name);
    else if (to->kind == TO_CODE && to->piece->unit->embedding != unit->embedding)
        report(site, "refers to '%s' in '%s', which is code for another ISA", to->name,
               to->piece->unit->object->name);
    else if (to->global && to->global->host_type == STT_TLS)
        report(site, "refers to '%s', which is thread-local in '%s'", to->name,
               to->global->host_definer);
    else if (type)
        relocate_data(site, type);
    else
        relocate_word(site);
}

static void each_site(struct program *program, void (*visit)(const struct site *))
{
    VECTOR_EACH(unit, &program->units)
        EACH_PIECE(piece, *unit)
            if (piece->is_live)
                VECTOR_EACH(relocation, &piece->section->relocations)
                    visit(&(struct site){program, piece, relocation,
                                         destination_of(*unit, relocation->symbol)});
}

void program_relocate(struct program *program)
{
    each_site(program, relocate);
}

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || (character && strchr("_./$", character));
}

static bool mentions(const char *text, const char *name)
{
    for (const char *at = text; *name && (at = strstr(at, name)); at++)
        if ((at == text || !is_name_character(at[-1])) && !is_name_character(at[strlen(name)]))
            return true;
    return false;
}

static void report_if_missing(const struct site *site)
{
    if (site->to.global && site->to.global->is_missing && !is_weak(site))
        report(site, "refers to '%s', which neither device code nor the host defines",
               site->to.name);
}

void program_report_undefined(struct program *program, const char *complaints)
{
    VECTOR_EACH(global, &program->globals) {
        const struct destination to = destination_of_global(*global);
        (*global)->is_missing = is_undefined(&to) && mentions(complaints, to.name);
    }
    each_site(program, report_if_missing);
}
