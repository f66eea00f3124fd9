/* SPDX-License-Identifier: MIT */
/* Turns a record into a struct site: checks that it can run, and settles all that
   does not change from one execution to the next. */

#include "config.h"

#include "sim/runtime/account.h"
#include "sim/runtime/check.h"
#include "sim/runtime/context.h"
#include "sim/runtime/failure.h"
#include "sim/runtime/fold.h"
#include "sim/runtime/host.h"
#include "sim/runtime/image.h"
#include "sim/runtime/session.h"
#include "sim/runtime/site.h"

/* Sets *CARRIED if the ISA is a user's. */
static const struct pim_isa *isa_of(const struct site *site, const struct image *image,
                                    const struct carried_isa **carried)
{
    uint32_t tag;
    memcpy(&tag, site->record, sizeof tag);
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++)
        if ((*isa)->tag == tag)
            return *isa;

    const char *failure = NULL;
    *carried = pimsim_image_carried(image, tag, &failure);
    if (!*carried)
        pimsim_refuse(site, "%s", failure);
    return (*carried)->isa;
}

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

static meaning *built_in(const struct site *site, const struct pim_isa *isa, size_t opcode,
                         size_t type)
{
    for (const struct isa_meanings *set = pimsim_simd.isas; set; set = set->next)
        if (set->tag == isa->tag)
            return set->opcodes[opcode][type];
    pimsim_refuse(site, "libpimsim cannot run code for %s", isa->name);
}

/* A user's entry may borrow the run= function of a built-in one. */
static meaning *borrowed(const struct site *site, const char *function)
{
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++)
        for (size_t i = 0; i < (*isa)->opcode_count; i++)
            if ((*isa)->opcodes[i].function && strcmp((*isa)->opcodes[i].function, function) == 0)
                return built_in(site, *isa, i, 0);
    pimsim_refuse(site, "libpimsim has no function '%s'", function);
}

static meaning *meaning_of(const struct site *site, const struct carried_isa *carried,
                           const struct pim_opcode *opcode)
{
    const size_t index = (size_t)(opcode - site->insn.isa->opcodes);
    size_t type = 0;
    while (type + 1 < opcode->lane_type_count &&
           opcode->lane_types[type].bytes != site->insn.lane_bytes)
        type++;
    if (!carried)
        return built_in(site, site->insn.isa, index, type);
    if (opcode->function)
        return borrowed(site, opcode->function);
    const bool has_avx2 = pimsim_simd.isas != pimsim_simd_sse2.isas;
    return (has_avx2 ? carried->avx2 : carried->sse2)[index][type];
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
    const struct carried_isa *carried = NULL;
    const struct pim_isa *isa = isa_of(site, &image, &carried);
    const struct fat_note note = pimsim_image_note(&image, site, isa->name);
    site->vpu_bytes = note.vpu_bytes;
    read_record(site, isa, &note);
    check_machine(site);
    place_operands(site);

    const struct pim_opcode *opcode = site->insn.opcode;
    site->run = opcode->folds ? pimsim_fold : meaning_of(site, carried, opcode);
    site->folded = opcode->folds ? meaning_of(site, carried, opcode->folds) : NULL;
    for (size_t i = 0; i < opcode->lane_type_count; i++)
        site->uses_floats |=
            opcode->lane_types[i].source == PIM_FLOAT || opcode->lane_types[i].result == PIM_FLOAT;
    if (site->entry)
        pimsim_prepare_account(site);
    if (site->entry && pimsim_channel->checks)
        pimsim_check_site(site);
    return site;
}
