/* Reading the values: each block once, in reverse postorder. Where paths that disagree
   meet, and at a loop's header for all that the loop writes, a place gets a new unknown. */

#include "opt/cost/values.h"

#include <stdlib.h>

/* Bounds the work for each loop. */
enum { MAX_INSTRUCTIONS = 4000 };

struct reader {
    struct values *values;
    const struct block *block;
    struct places *places;
    const struct survey_insn *insn;
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static expr number(const struct values *values, int64_t value)
{
    return expr_constant(values->lift->pool, 64, value);
}

static expr new_unknown(struct values *values, const struct loop *loop, expr initial,
                        unsigned place)
{
    struct unknown *unknown = ARENA_NEW(values->lift->arena, struct unknown, 1);
    *unknown = (struct unknown){expr_opaque(values->lift->pool, 64), loop, initial, place};
    *map_slot(&values->unknowns, &unknown->name->id, sizeof unknown->name->id) = unknown;
    return unknown->name;
}

const struct unknown *values_unknown(const struct values *values, expr name)
{
    return map_get(&values->unknowns, &name->id, sizeof name->id);
}

const struct places *values_after(const struct values *values, const struct block *block)
{
    return map_get(&values->after, &block->number, sizeof block->number);
}

/* This and the other ways to a place give MAX_PLACES for what is none. */
static unsigned register_place(ZydisRegister name)
{
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64
               ? (unsigned)ZydisRegisterGetId(whole)
               : MAX_PLACES;
}

unsigned slot_place(const struct values *values, struct stack_slot slot)
{
    VECTOR_EACH(known, &values->slots)
        if (known->base == slot.base && known->offset == slot.offset)
            return PLACE_SLOT + (unsigned)(known - values->slots.items);
    return MAX_PLACES;
}

static bool is_slot(const struct values *values, const ZydisDecodedOperand *operand,
                    struct stack_slot *slot)
{
    if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.type != ZYDIS_MEMOP_TYPE_MEM)
        return false;
    *slot = (struct stack_slot){register_place(operand->mem.base), operand->mem.disp.value};
    return operand->mem.index == ZYDIS_REGISTER_NONE &&
           (slot->base == X86_RSP || (slot->base == X86_RBP && values->has_frame_pointer));
}

static unsigned place_of(const struct values *values, const ZydisDecodedOperand *operand)
{
    struct stack_slot slot;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return register_place(operand->reg.value);
    return is_slot(values, operand, &slot) ? slot_place(values, slot) : MAX_PLACES;
}

static bool decode(struct reader *reader, size_t index)
{
    reader->insn = &reader->block->insns[index];
    if (reader->insn->kind == SURVEY_HOST)
        survey_decode(reader->block->section, reader->insn, &reader->decoded, reader->operands);
    return reader->insn->kind == SURVEY_HOST;
}

/* A field of the instruction, or the symbol that the linker puts there. */
static expr field(const struct reader *reader, unsigned offset, int64_t value)
{
    const struct survey_reference *reference =
        offset ? survey_reference_at(reader->block->section, reader->insn->offset + offset) : NULL;
    return reference && reference->symbol && reference->symbol->name
               ? expr_symbol(reader->values->lift->pool, reference->symbol)
               : number(reader->values, value);
}

static expr address_of(const struct reader *reader, const ZydisDecodedOperandMem *memory)
{
    const unsigned base = register_place(memory->base), index = register_place(memory->index);
    expr address = field(reader, reader->decoded.raw.disp.offset, memory->disp.value);
    if (base != MAX_PLACES)
        address = expr_add(address, reader->places->values[base]);
    if (index != MAX_PLACES)
        address = expr_add(address, expr_scale(reader->places->values[index], memory->scale));
    return address;
}

static expr operand_value(const struct reader *reader, size_t index)
{
    const ZydisDecodedOperand *operand = &reader->operands[index];
    const unsigned place = place_of(reader->values, operand);
    if (place != MAX_PLACES)
        return reader->places->values[place];
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return field(reader, reader->decoded.raw.imm[0].offset, operand->imm.value.s);
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        return loaded_from(address_of(reader, &operand->mem));
    return new_unknown(reader->values, reader->block->loop, NULL, 0);
}

/* A conditional move between the two values just compared takes the less or the greater. */
static expr extreme_of(const struct reader *reader, expr a, expr b)
{
    const unsigned code = reader->decoded.opcode & 15, flag = code / 2;
    expr compared = reader->places->values[PLACE_COMPARED];
    const bool is_reversed = compared == expr_sub(b, a), moves_if_greater = code & 1;
    if (reader->decoded.meta.category != ZYDIS_CATEGORY_CMOV ||
        (!is_reversed && compared != expr_sub(a, b)) ||
        (flag != FLAG_BELOW && flag != FLAG_BELOW_OR_EQUAL && flag < FLAG_LESS))
        return NULL;
    return expr_integer(moves_if_greater != is_reversed ? OP_MIN : OP_MAX, a, b);
}

static expr of_two_operands(const struct reader *reader, expr a, expr b)
{
    switch (reader->decoded.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_CDQE:
        return b;
    case ZYDIS_MNEMONIC_ADD:
        return expr_add(a, b);
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_CMP:
        return expr_sub(a, b);
    case ZYDIS_MNEMONIC_IMUL:
        return expr_mul(b,
                        reader->decoded.operand_count_visible == 3 ? operand_value(reader, 2) : a);
    case ZYDIS_MNEMONIC_SHL:
        return expr_integer(OP_SHL, a, b);
    case ZYDIS_MNEMONIC_SHR:
    case ZYDIS_MNEMONIC_SAR:
        return expr_integer(OP_SAR, a, b);
    case ZYDIS_MNEMONIC_AND:
    case ZYDIS_MNEMONIC_TEST:
        return expr_integer(OP_AND, a, b);
    case ZYDIS_MNEMONIC_XOR:
        return expr_integer(OP_XOR, a, b);
    default:
        return extreme_of(reader, a, b);
    }
}

/* NULL if it is not followed. */
static expr result_of(const struct reader *reader)
{
    const ZydisMnemonic mnemonic = reader->decoded.mnemonic;
    if (reader->decoded.operand_count < 2 ||
        reader->decoded.encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY ||
        reader->operands[0].size < 32 ||
        (mnemonic == ZYDIS_MNEMONIC_IMUL && reader->decoded.operand_count_visible == 1))
        return NULL;
    if (mnemonic == ZYDIS_MNEMONIC_LEA)
        return address_of(reader, &reader->operands[1].mem);
    expr a = operand_value(reader, 0);
    if (mnemonic == ZYDIS_MNEMONIC_INC || mnemonic == ZYDIS_MNEMONIC_DEC)
        return expr_offset(a, mnemonic == ZYDIS_MNEMONIC_INC ? 1 : -1);
    return mnemonic == ZYDIS_MNEMONIC_NEG ? expr_scale(a, -1)
                                          : of_two_operands(reader, a, operand_value(reader, 1));
}

/* Sets WRITTEN for each place that the instruction may change. */
static void find_writes(struct reader *reader, size_t index, bool *written)
{
    const struct values *values = reader->values;
    struct x86_registers registers = {0};
    add_writes(reader->block->section, &reader->block->insns[index], &registers);
    for (unsigned gpr = 0; gpr < X86_GPRS; gpr++)
        written[gpr] |= registers.gprs >> gpr & 1;
    for (size_t i = 0; i < values->slots.count; i++)
        written[PLACE_SLOT + i] |= registers.gprs >> values->slots.items[i].base & 1;
    if (!decode(reader, index))
        return;
    written[PLACE_COMPARED] |= reader->decoded.cpu_flags && reader->decoded.cpu_flags->modified;
    if (reader->decoded.operand_count_visible &&
        reader->operands[0].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
        place_of(values, &reader->operands[0]) != MAX_PLACES)
        written[place_of(values, &reader->operands[0])] = true;
}

static void note_touches(const struct reader *reader)
{
    struct stack_slot slot;
    for (size_t i = 0; i < reader->decoded.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &reader->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->actions && reader->block->loop &&
            !is_slot(reader->values, operand, &slot))
            VECTOR_PUSH(reader->values->lift->arena, &reader->values->touches,
                        {address_of(reader, &operand->mem), reader->block,
                         (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0});
    }
}

static void execute(struct reader *reader, size_t index)
{
    struct values *values = reader->values;
    bool written[MAX_PLACES] = {0};
    find_writes(reader, index, written);
    const bool is_host = reader->insn->kind == SURVEY_HOST;
    expr result = is_host ? result_of(reader) : NULL;
    const unsigned target = result ? place_of(values, &reader->operands[0]) : MAX_PLACES;
    if (is_host)
        note_touches(reader);
    for (unsigned place = 0; place < place_count(values); place++)
        if (written[place])
            reader->places->values[place] =
                result && (place == target || place == PLACE_COMPARED)
                    ? result
                    : new_unknown(values, reader->block->loop, NULL, place);
}

/* What the blocks that have been read leave for BLOCK. */
static void merge(struct values *values, const struct block *block, struct places *places)
{
    bool differs[MAX_PLACES] = {0}, is_first = true;
    *places = values->at_start;
    VECTOR_EACH(from, &block->predecessors) {
        const struct places *left = values_after(values, *from);
        for (size_t place = 0; left && place < place_count(values); place++) {
            differs[place] |= !is_first && places->values[place] != left->values[place];
            places->values[place] = left->values[place];
        }
        is_first &= !left;
    }
    const struct loop *loop = block->loop;
    loop = loop && loop->header == block ? loop->parent : loop;
    for (unsigned place = 0; place < place_count(values); place++)
        if (differs[place])
            places->values[place] = new_unknown(values, loop, NULL, place);
}

static void enter_loop(struct values *values, const struct loop *loop, struct places *places)
{
    bool written[MAX_PLACES] = {0};
    if (loop == values->lift->outer.loop)
        values->at_guard = *places;
    VECTOR_EACH(block, &loop->blocks)
        for (size_t i = 0; i < (*block)->insn_count && !block_sets_errno(*block); i++)
            find_writes(&(struct reader){values, *block}, i, written);
    for (unsigned place = 0; place < place_count(values); place++)
        if (written[place])
            places->values[place] = new_unknown(values, loop, places->values[place], place);
}

static void read_block(struct values *values, const struct block *block)
{
    struct places *places = ARENA_NEW(values->lift->arena, struct places, 1);
    merge(values, block, places);
    if (block->loop && block->loop->header == block)
        enter_loop(values, block->loop, places);
    /* The compiler saves and restores all that matters around such a call. */
    for (size_t i = 0; i < block->insn_count && !block_sets_errno(block); i++)
        execute(&(struct reader){values, block, places}, i);
    *map_slot(&values->after, &block->number, sizeof block->number) = places;
}

static void find_slots(struct values *values, const struct block *block)
{
    struct reader reader = {values, block};
    const ZydisDecodedOperand *operands = reader.operands;
    struct stack_slot slot;
    for (size_t i = 0; i < block->insn_count; i++) {
        if (!decode(&reader, i))
            continue;
        values->has_frame_pointer |= reader.decoded.mnemonic == ZYDIS_MNEMONIC_MOV &&
                                     place_of(values, &operands[0]) == X86_RBP &&
                                     place_of(values, &operands[1]) == X86_RSP;
        for (size_t j = 0; j < reader.decoded.operand_count_visible; j++)
            if (is_slot(values, &operands[j], &slot) && slot_place(values, slot) == MAX_PLACES &&
                place_count(values) < MAX_PLACES)
                VECTOR_PUSH(values->lift->arena, &values->slots, slot);
    }
}

static int by_order(const void *a, const void *b)
{
    const size_t x = (*(const struct block *const *)a)->order;
    const size_t y = (*(const struct block *const *)b)->order;
    return (x > y) - (x < y);
}

/* All that can reach the loop's header, or else only the blocks of WITHIN. */
static bool find_blocks(struct values *values, const struct loop *within)
{
    struct arena *arena = values->lift->arena;
    const struct block *header = values->lift->outer.loop->header;
    struct map seen = {.arena = arena};
    size_t instructions = 0;
    values->blocks.count = 0;
    VECTOR_PUSH(arena, &values->blocks, header);
    *map_slot(&seen, &header->number, sizeof header->number) = values;
    for (size_t i = 0; i < values->blocks.count; i++) {
        const struct block *block = values->blocks.items[i];
        instructions += block->insn_count + block->predecessors.count;
        if (instructions > MAX_INSTRUCTIONS)
            return false;
        VECTOR_EACH(from, &block->predecessors) {
            void **slot = map_slot(&seen, &(*from)->number, sizeof(*from)->number);
            if (!*slot && (!within || loop_contains(within, *from)))
                VECTOR_PUSH(arena, &values->blocks, *from);
            *slot = values;
        }
    }
    qsort(values->blocks.items, values->blocks.count, sizeof(const struct block *), by_order);
    return true;
}

bool values_read(struct lift *lift, struct values *values)
{
    const struct loop *parent = lift->outer.loop->parent;
    *values = (struct values){lift, .after.arena = lift->arena, .unknowns.arena = lift->arena,
                              .translations = ARENA_NEW(lift->arena, struct map, 1)};
    values->translations->arena = lift->arena;
    if (!find_blocks(values, NULL) && !(parent && find_blocks(values, parent)))
        return false;
    VECTOR_EACH(block, &values->blocks)
        find_slots(values, *block);
    for (unsigned place = 0; place < place_count(values); place++)
        values->at_start.values[place] = new_unknown(values, NULL, NULL, place);
    VECTOR_EACH(block, &values->blocks)
        read_block(values, *block);
    return true;
}

expr values_next(const struct values *values, const struct loop *loop, unsigned place)
{
    expr next = NULL;
    VECTOR_EACH(from, &loop->header->predecessors) {
        const struct places *left = values_after(values, *from);
        if (!left || !loop_contains(loop, *from))
            continue;
        if (next && next != left->values[place])
            return NULL;
        next = left->values[place];
    }
    return next;
}
