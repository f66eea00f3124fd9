/* SPDX-License-Identifier: MIT */
/* Turns a record into a struct site: checks that it can run, and settles all that
   does not change from one execution to the next. */

#include "config.h"

#include "sim/runtime/account.h"
#include "sim/runtime/check.h"
#include "sim/runtime/context.h"
#include "sim/runtime/dialect.h"
#include "sim/runtime/entries.h"
#include "sim/runtime/failure.h"
#include "sim/runtime/fold.h"
#include "sim/runtime/host.h"
#include "sim/runtime/image.h"
#include "sim/runtime/session.h"
#include "sim/runtime/site.h"

static void read_record(struct site *site, const struct pim_isa *isa, const struct fat_note *note)
{
    site->record_bytes = FAT_TAG_BYTES + isa->word_bytes;
    memcpy(site->record_copy, site->record, site->record_bytes);
    if (pim_decode(isa, site->record + FAT_TAG_BYTES, isa->word_bytes, &site->insn))
        return;
    site->insn.opcode = NULL;
    if (note->revision > isa->revision)
        pimsim_refuse(site, "this code needs revision %u of %s, and libpimsim has revision %u",
                      note->revision, isa->name, isa->revision);
    pimsim_refuse(site, "this is no instruction of %s", isa->name);
}

/* Without pim-sim there is no machine to model, so any that the encoding allows will do. */
static void check_machine(const struct site *site)
{
    static atomic_uint process_vpu_bytes;
    /* Static, since a machine is too large for a small stack. */
    static struct pim_machine largest = {
        .name = "the simulator", .vaults = MAX_VPUS, .vpu.registers = MAX_REGISTERS};
    const struct pim_machine *machine = pimsim_channel ? &pimsim_channel->machine : &largest;
    if (pimsim_channel && site->vpu_bytes != machine->vpu.bytes)
        pimsim_refuse(site, "this code was assembled for vpu.bytes=%u, and %s has vpu.bytes=%u",
                      site->vpu_bytes, machine->name, machine->vpu.bytes);

    unsigned earlier = 0;
    if (!atomic_compare_exchange_strong(&process_vpu_bytes, &earlier, site->vpu_bytes) &&
        earlier != site->vpu_bytes)
        pimsim_refuse(site, "this code was assembled for vpu.bytes=%u, and earlier code for %u",
                      site->vpu_bytes, earlier);

    largest.vpu.bytes = site->vpu_bytes;
    struct pim_error error;
    if (!pim_fits_machine(&site->insn, machine, &error) ||
        !pim_fits_machine(&site->insn, &largest, &error))
        pimsim_refuse(site, "%s", error.message);
}

static void place_vector(struct site *site, int8_t i)
{
    const struct pim_vector *vector = &site->insn.values[i].vector;
    site->homes[i] = HOME_REGISTERS;
    site->offsets[i] = register_offset(site->vpu_bytes, vector->vault, vector->index);
    site->lane_bytes[i] = (uint8_t)pim_operand_lane_bytes(&site->insn, (size_t)i);
    if (site->insn.opcode->format->operands[i]->writes) {
        site->result = site->anchor = i;
        site->result_span =
            (uint32_t)round_up(pim_operand_bytes(&site->insn, (size_t)i), site->vpu_bytes);
    } else if (site->anchor == NO_OPERAND) {
        site->anchor = i;
    }
}

static struct address_recipe address_recipe(const struct pim_memory *memory, const uint8_t *link)
{
    const bool has_base = memory->base != PIM_NO_REGISTER;
    const bool has_index = memory->index != PIM_NO_REGISTER;
    struct address_recipe recipe = {.constant = (uintptr_t)memory->displacement,
                                    .base = has_base ? (uint8_t)memory->base : 0,
                                    .base_scale = has_base,
                                    .index = has_index ? (uint8_t)memory->index : 0,
                                    .index_scale = has_index ? memory->scale : 0,
                                    .adds_thread_pointer = memory->fs};
    const uintptr_t target = (uintptr_t)link + (uintptr_t)memory->link;
    if (memory->reference == PIM_REFERENCE_RELATIVE)
        recipe.constant += target;
    else if (memory->reference == PIM_REFERENCE_TPOFF)
        recipe.constant += (uintptr_t)memory->link;
    else if (memory->reference == PIM_REFERENCE_GOT)
        recipe.got_slot = (const uintptr_t *)target;
    return recipe;
}

static void place_operand(struct site *site, int8_t i)
{
    const struct pim_operand *operand = site->insn.opcode->format->operands[i];
    struct pim_value *value = &site->insn.values[i];
    switch (operand->type->kind) {
    case PIM_VECTOR:
        place_vector(site, i);
        break;
    case PIM_HOST_GPR:
        if (operand->writes && value->number == HOST_RSP)
            pimsim_refuse(site, "the stack pointer cannot be a destination");
        site->homes[i] = HOME_HOST;
        site->offsets[i] = offsetof(struct host, gprs) + value->number * sizeof(uint64_t);
        break;
    case PIM_HOST_XMM:
        site->homes[i] = HOME_HOST;
        site->offsets[i] = offsetof(struct host, vectors) + value->number * HOST_VECTOR_BYTES;
        break;
    case PIM_HOST_MEMORY:
        site->memory = i;
        site->address =
            address_recipe(&value->memory, site->record + FAT_TAG_BYTES + pim_link_offset(operand));
        break;
    case PIM_REGISTER:
    case PIM_CHOICE:
        value->integer = value->number;
        site->offsets[i] = (uintptr_t)&value->integer;
        break;
    case PIM_INTEGER:
        site->offsets[i] = (uintptr_t)&value->integer;
        break;
    }
    if (operand->role == PIM_ROLE_MASK)
        site->mask = i;
    if (operand->role == PIM_ROLE_COUNT)
        site->count = i;
}

/* Registers of one width coincide or lie apart, so lane-wise work is safe in place. */
static bool result_overlaps_other_width(const struct site *site)
{
    if (site->result == NO_OPERAND)
        return false;
    const uintptr_t result = site->offsets[site->result];
    for (size_t i = 0; i < site->operand_count; i++)
        if (site->homes[i] == HOME_REGISTERS &&
            site->lane_bytes[i] != site->lane_bytes[site->result] &&
            site->offsets[i] < result + site->result_span &&
            result < site->offsets[i] + pim_operand_bytes(&site->insn, i))
            return true;
    return false;
}

static void place_operands(struct site *site)
{
    const struct pim_insn *insn = &site->insn;
    if (insn->bytes > MAX_VECTOR_BYTES)
        pimsim_refuse(site, "the simulator's registers hold at most %d bytes", MAX_VECTOR_BYTES);
    site->lanes = insn->lane_bytes ? insn->bytes / insn->lane_bytes : 0;
    site->operand_count = insn->opcode->format->operand_count;
    site->result = site->memory = site->mask = site->count = site->anchor = NO_OPERAND;
    for (uint8_t i = 0; i < site->operand_count; i++)
        if (insn->values[i].present)
            place_operand(site, (int8_t)i);
    site->stages_result = result_overlaps_other_width(site);
    site->is_plain = site->count == NO_OPERAND && !site->stages_result &&
                     (site->result == NO_OPERAND ||
                      site->result_span == pim_operand_bytes(insn, (size_t)site->result));
}

static struct dialect dialect_of(const struct site *site, const struct image *image)
{
    uint32_t tag;
    memcpy(&tag, site->record, sizeof tag);
    struct dialect dialect;
    const char *failure = pimsim_find_dialect(image, tag, &dialect);
    if (failure)
        pimsim_refuse(site, "%s", failure);
    return dialect;
}

static meaning *meaning_of(const struct site *site, const struct dialect *dialect,
                           const struct pim_opcode *opcode)
{
    meaning *found = pimsim_meaning_of(dialect, opcode, site->insn.lane_bytes);
    if (!found)
        pimsim_refuse(site, "libpimsim has no meaning for %s", opcode->name);
    return found;
}

struct site *pimsim_decode_site(const uint8_t *code)
{
    pimsim_start();
    struct site *site = pimsim_allocate(sizeof *site);
    site->code = code;
    if (fat_is_site(code))
        memcpy(&site->head, code, sizeof site->head);
    site->link = site_link(code);
    site->record = code + FAT_SITE_LINK + site->link;

    struct image image;
    pimsim_find_image(code, &image);
    site->is_permanent = !*image.name;
    site->entry = pimsim_register_site(&image, code);
    const struct dialect dialect = dialect_of(site, &image);
    const struct fat_note note = pimsim_image_note(&image, site, dialect.isa->name);
    site->vpu_bytes = note.vpu_bytes;
    read_record(site, dialect.isa, &note);
    check_machine(site);
    place_operands(site);

    const struct pim_opcode *opcode = site->insn.opcode;
    site->run = opcode->folds ? pimsim_fold : meaning_of(site, &dialect, opcode);
    site->folded = opcode->folds ? meaning_of(site, &dialect, opcode->folds) : NULL;
    for (size_t i = 0; i < opcode->lane_type_count; i++)
        site->uses_floats |=
            opcode->lane_types[i].source == PIM_FLOAT || opcode->lane_types[i].result == PIM_FLOAT;
    if (site->entry)
        pimsim_prepare_account(site);
    if (site->entry && pimsim_channel->checks)
        pimsim_check_site(site);
    return site;
}
