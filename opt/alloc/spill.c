/* The spill area: which bytes of it each spilled value has, and the instructions
   that move values in and out. Slots are dealt in one sweep over the points, and
   reused once their value is dead. */

#include "config.h"

#include "opt/alloc/allocator.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char spill[] = "spill", fill[] = "fill";

/* The operand of a spill or a fill that is of this kind. */
static size_t operand_of_kind(const struct pim_opcode *opcode, enum pim_operand_kind kind)
{
    size_t i = 0;
    while (i < opcode->format->operand_count && opcode->format->operands[i]->type->kind != kind)
        i++;
    return i;
}

/* The entry that DOES this with a register and an offset, in the narrowest lanes. */
static struct pim_insn find_transfer(const struct pim_isa *isa, const char *does, uint32_t bytes)
{
    for (uint32_t lane = 1; lane <= bytes; lane *= 2) {
        const struct pim_opcode *opcode = pim_find_operation(isa, does, lane);
        if (opcode && opcode->format->operand_count == 2 &&
            operand_of_kind(opcode, PIM_VECTOR) < 2 && operand_of_kind(opcode, PIM_INTEGER) < 2)
            return (struct pim_insn){isa, opcode, bytes, lane};
    }
    return (struct pim_insn){0};
}

static const struct pim_isa *isa_of(const struct web *web)
{
    return web->accesses.items[0].step->insn->pim->isa;
}

static void add_transfer(const struct allocator *allocator, insn_list *list, const char *does,
                         const struct web *temporary, uint32_t bytes, int64_t slot)
{
    struct pim_insn insn = find_transfer(isa_of(temporary), does, bytes);
    insn.values[operand_of_kind(insn.opcode, PIM_VECTOR)] = (struct pim_value){
        .present = true, .vector = {temporary->location.vault, temporary->location.index}};
    insn.values[operand_of_kind(insn.opcode, PIM_INTEGER)] =
        (struct pim_value){.present = true, .integer = slot};
    VECTOR_PUSH(allocator->arena, list, insn);
}

static uint32_t slot_bytes(const struct allocator *allocator, const struct web *web)
{
    return web->state == WEB_SPILLED ? web->bytes
                                     : web->location.span * allocator->machine->vpu.bytes;
}

/* A narrow write's zeros are part of its value, if a wider read may see them. */
static uint32_t written_bytes(const struct allocator *allocator, const struct web *temporary)
{
    const uint32_t whole = slot_bytes(allocator, temporary);
    return temporary->spilled->bytes < whole ? temporary->spilled->bytes : whole;
}

void alloc_surround(const struct allocator *allocator, const struct step *step, insn_list *before,
                    insn_list *after)
{
    const struct web *temporaries[PIM_MAX_OPERANDS];
    size_t count = 0;
    for (size_t i = 0; i < PIM_MAX_OPERANDS; i++)
        if (step->webs[i] && step->webs[i]->spilled &&
            step->webs[i]->accesses.items[0].operand == i)
            temporaries[count++] = step->webs[i];

    for (const struct web **web = temporaries; web < temporaries + count; web++)
        if ((*web)->state == WEB_BORROWING)
            add_transfer(allocator, before, spill, *web, slot_bytes(allocator, *web), (*web)->slot);
    for (const struct web **web = temporaries; web < temporaries + count; web++) {
        const int64_t slot = (*web)->spilled->slot;
        if ((*web)->first % 2 == 0)
            add_transfer(allocator, before, fill, *web, (*web)->bytes, slot);
        if ((*web)->last % 2 == 1)
            add_transfer(allocator, after, spill, *web, written_bytes(allocator, *web), slot);
    }
    for (const struct web **web = temporaries; web < temporaries + count; web++)
        if ((*web)->state == WEB_BORROWING)
            add_transfer(allocator, after, fill, *web, slot_bytes(allocator, *web), (*web)->slot);
}

/* The end of what the code itself keeps in the spill area. */
static int64_t first_free_offset(const struct allocator *allocator)
{
    int64_t end = 0;
    VECTOR_EACH(step, &allocator->steps) {
        const struct pim_insn *insn = step->insn->pim;
        if (!insn->opcode->does || strcmp(insn->opcode->does, spill) != 0)
            continue;
        const size_t offset = operand_of_kind(insn->opcode, PIM_INTEGER);
        if (offset < insn->opcode->format->operand_count &&
            insn->values[offset].integer + insn->bytes > end)
            end = insn->values[offset].integer + insn->bytes;
    }
    return end;
}

static int by_first_step(const void *left, const void *right)
{
    const struct web *a = *(struct web *const *)left, *b = *(struct web *const *)right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : a->number < b->number ? -1 : 1;
}

static bool check_slot(const struct allocator *allocator, const struct web *web, uint32_t bytes)
{
    const struct access access = web->accesses.items[0];
    const struct pim_isa *isa = isa_of(web);
    const struct pim_insn insn = find_transfer(isa, spill, bytes);
    if (!insn.opcode || !find_transfer(isa, fill, bytes).opcode || !pim_has_size(isa, bytes))
        return diag_error_at(allocator->diag, alloc_place(allocator, access),
                             "no register is left for %s, and %s cannot spill %" PRIu32 " bytes",
                             alloc_name(allocator, access), isa->name, bytes);
    const int64_t most = pim_operand_range(&insn, operand_of_kind(insn.opcode, PIM_INTEGER)).most;
    return web->slot + bytes - 1 <= most ||
           diag_error_at(allocator->diag, alloc_place(allocator, access),
                         "no register is left for %s, and the spill area's %" PRId64
                         " bytes are full",
                         alloc_name(allocator, access), most + 1);
}

bool alloc_lay_out_slots(const struct allocator *allocator)
{
    web_list waiting = {0}, holders = {0}; /* the last web to take each slot */
    VECTOR_EACH(web, &allocator->webs)
        if ((*web)->state == WEB_SPILLED)
            VECTOR_PUSH(allocator->arena, &waiting, *web);
    VECTOR_EACH(web, &allocator->temporaries)
        if ((*web)->state == WEB_BORROWING)
            VECTOR_PUSH(allocator->arena, &waiting, *web);
    if (!waiting.count)
        return true;
    qsort(waiting.items, waiting.count, sizeof(struct web *), by_first_step);

    int64_t end = first_free_offset(allocator);
    for (size_t i = 0; i < waiting.count; i++) {
        struct web *web = waiting.items[i];
        const uint32_t bytes = slot_bytes(allocator, web);
        size_t slot = 0;
        while (slot < holders.count && (holders.items[slot]->last / 2 >= web->first / 2 ||
                                        slot_bytes(allocator, holders.items[slot]) != bytes))
            slot++;
        if (slot < holders.count) {
            web->slot = holders.items[slot]->slot;
            holders.items[slot] = web;
        } else {
            web->slot = (end + bytes - 1) / bytes * bytes;
            end = web->slot + bytes;
            VECTOR_PUSH(allocator->arena, &holders, web);
        }
        if (!check_slot(allocator, web, bytes))
            return false;
    }
    return true;
}
