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

static size_t place_count(const struct values *values)
{
    return PLACE_SLOT + values->slots.count;
}

/* Each of these gives MAX_PLACES for what is not a place. */
static unsigned register_place(ZydisRegister name)
{
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64
               ? (unsigned)ZydisRegisterGetId(whole)
               : MAX_PLACES;
}

static unsigned slot_place(const struct values *values, struct stack_slot slot)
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

static expr loaded_from(expr address)
{
    return expr_load(64, address, expr_truth(address->pool, true), 0);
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
    *values = (struct values){lift, .after.arena = lift->arena, .unknowns.arena = lift->arena};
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

/* NULL for what is only arithmetic. */
static expr in_these_terms(const struct values *values, expr node)
{
    if (node->op == OP_ENTRY && node->number < SLOT_MASK)
        return values->at_guard.values[node->number - SLOT_GPR];
    if (node->op == OP_SEXT || node->op == OP_LOW ||
        (node->op == OP_PAIR && expr_is(node->args[1], 0)))
        return values_of(values, node->args[0]);
    /* A count's formula selects the sign of the distance to go. */
    if (node->op == OP_SELECT)
        return expr_abs(values_of(values, node->args[2]));
    if (node->op != OP_LOAD)
        return NULL;
    expr address = node->args[0], base = expr_variable_part(address);
    const unsigned place =
        base->op == OP_ENTRY ? slot_place(values, (struct stack_slot){(unsigned)base->number,
                                                                      expr_constant_part(address)})
                             : MAX_PLACES;
    return place == MAX_PLACES ? loaded_from(values_of(values, address))
                               : values->at_guard.values[place];
}

expr values_of(const struct values *values, expr lifted)
{
    expr known = in_these_terms(values, lifted);
    if (known)
        return known;
    const bool is_sum = lifted->op == OP_SUM || lifted->op == OP_CONSTANT;
    if (!is_sum && (lifted->op < OP_MUL || lifted->op > OP_SAR))
        return lifted->bits == 64 ? lifted : expr_zext(lifted);
    /* The count of a loop that is not entered may be below zero, and is to stay so. */
    const enum op op = lifted->op == OP_SHR ? OP_SAR : lifted->op == OP_UMIN ? OP_MIN : lifted->op;
    expr result = is_sum ? number(values, lifted->number) : values_of(values, lifted->args[0]);
    for (size_t i = !is_sum; i < lifted->count; i++) {
        expr part = values_of(values, lifted->args[i]);
        result = is_sum ? expr_add(result, expr_scale(part, lifted->coefficients[i]))
                 : lifted->op == OP_MUL ? expr_mul(result, part)
                                        : expr_integer(op, result, part);
    }
    return result;
}

/* NULL if the guard cannot read the place, or would not find there what it did at first. */
static expr read_at_guard(const struct values *values, unsigned place)
{
    struct lift *lift = values->lift;
    const struct loop *loop = lift->outer.loop;
    if (place == PLACE_COMPARED ||
        (lift->retries && values_next(values, loop, place) != values->at_guard.values[place]))
        return NULL;
    if (place < PLACE_COMPARED)
        return loop->header->live_in.gprs >> place & 1
                   ? expr_half(entry_value(lift, SLOT_GPR + place), 0)
                   : NULL;
    const struct stack_slot slot = values->slots.items[place - PLACE_SLOT];
    /* Only rsp is sure to point into the stack. */
    if (slot.base != X86_RSP)
        return NULL;
    return expr_load(32, expr_offset(entry_value(lift, SLOT_GPR + slot.base), slot.offset),
                     expr_truth(lift->pool, true), 0);
}

static int64_t first_coefficient(expr value)
{
    return value->op == OP_SUM ? value->coefficients[0] : 1;
}

/* VALUE, if but for a constant it is a multiple or an even part of HELD, which READ gives. */
static expr in_proportion(expr value, expr held, expr read)
{
    expr wanted = expr_variable_part(value), had = expr_variable_part(held);
    const int64_t times = first_coefficient(wanted), per = first_coefficient(had);
    if (had->op == OP_CONSTANT || per != (int32_t)per || times != (int32_t)times ||
        expr_scale(wanted, per) != expr_scale(had, times))
        return NULL;
    read = expr_offset(read, -expr_constant_part(held));
    if (times % per == 0)
        read = expr_scale(read, times / per);
    else
        read = expr_scale(expr_integer(OP_DIV, read, expr_like(read, per)), times);
    return expr_offset(read, expr_constant_part(value));
}

static expr from_places(const struct values *values, expr value)
{
    const expr *held = values->at_guard.values;
    expr found = NULL;
    for (unsigned a = 0; a < place_count(values) && !found; a++)
        if (read_at_guard(values, a))
            found = in_proportion(value, held[a], read_at_guard(values, a));
    /* A length is often left only as the two ends of an array. */
    for (unsigned a = 0; a < place_count(values) && !found; a++)
        for (unsigned b = 0; held[a]->op == OP_SUM && b < place_count(values) && !found; b++)
            if (a != b && expr_mentions(held[a], expr_variable_part(held[b])) &&
                read_at_guard(values, a) && read_at_guard(values, b))
                found = in_proportion(value, expr_sub(held[a], held[b]),
                                      expr_sub(read_at_guard(values, a), read_at_guard(values, b)));
    return found;
}

expr values_for_guard(const struct values *values, expr value)
{
    expr found = value->op == OP_CONSTANT ? expr_half(value, 0) : from_places(values, value);
    if (found || (value->op != OP_SUM && value->op != OP_MUL))
        return found;
    found = expr_constant(value->pool, 32, value->op == OP_SUM ? value->number : 1);
    for (size_t i = 0; i < value->count; i++) {
        expr part = values_for_guard(values, value->args[i]);
        if (!part)
            return NULL;
        found = value->op == OP_SUM ? expr_add(found, expr_scale(part, value->coefficients[i]))
                                    : expr_mul(found, part);
    }
    return found;
}
