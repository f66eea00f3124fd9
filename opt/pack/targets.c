/* Where control goes. A label moves with its block, so a branch to one stays right
   however the words are packed. A distance in bytes does not, and is refused. */

#include "config.h"

#include "opt/pack/program.h"

#include "support/map.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static int compare_place(const struct block *block, uint32_t section, uint64_t offset)
{
    const struct device_instruction *first = block->steps->instruction;
    if (first->section != section)
        return first->section < section ? -1 : 1;
    return (first->offset > offset) - (first->offset < offset);
}

static int compare_blocks(const void *left, const void *right)
{
    const struct device_instruction *other =
        (*(const struct block *const *)right)->steps->instruction;
    return compare_place(*(const struct block *const *)left, other->section, other->offset);
}

/* Padding may lie between a label and its block. */
static size_t block_from(const struct program *program, uint32_t section, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = program->blocks.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_place(program->order[middle], section, offset) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < program->blocks.count && block_section(program->order[low]) == section
               ? (size_t)(program->order[low] - program->blocks.items)
               : PIPELINE_ELSEWHERE;
}

/* A weak symbol may be replaced, so it is not known where that leads. */
static size_t linked_target(const struct program *program,
                            const struct device_instruction *instruction, size_t slot,
                            size_t operand)
{
    const struct device_object *object = &program->device.object;
    VECTOR_EACH(relocation, &object->sections.items[instruction->section].relocations) {
        const struct device_symbol *symbol = &object->symbols.items[relocation->symbol];
        if (relocation->offset == instruction->offset && relocation->slot == slot &&
            relocation->operand == operand && symbol->section == instruction->section &&
            symbol->binding != STB_WEAK)
            return block_from(program, symbol->section,
                              symbol->value + (uint64_t)relocation->addend);
    }
    return PIPELINE_ELSEWHERE;
}

static size_t target_of(const struct program *program, const struct device_instruction *instruction)
{
    for (size_t slot = 0; slot < pim_atom_count(program->device.isa); slot++) {
        const struct pim_insn *atom = &instruction->bundle.atoms[slot];
        for (size_t i = 0; i < atom->opcode->format->operand_count; i++) {
            if (atom->opcode->flow == PIM_FLOW_NEXT ||
                !atom->opcode->format->operands[i]->type->pc_relative)
                continue;
            return atom->values[i].expression
                       ? linked_target(program, instruction, slot, i)
                       : block_from(program, instruction->section,
                                    instruction->offset + (uint64_t)atom->values[i].integer);
        }
    }
    return PIPELINE_ELSEWHERE;
}

void targets_find(struct arena *arena, struct program *program)
{
    struct block *blocks = program->blocks.items;
    const size_t count = program->blocks.count;
    program->order = ARENA_NEW(arena, const struct block *, count);
    for (size_t i = 0; i < count; i++)
        program->order[i] = &blocks[i];
    qsort(program->order, count, sizeof(const struct block *), compare_blocks);
    for (size_t i = 0; i < count; i++)
        blocks[program->order[i] - blocks].rank = i;
    VECTOR_EACH(block, &program->blocks) {
        struct step *last = &block->steps[block->count - 1];
        last->target = target_of(program, last->instruction);
        if (last->target == PIPELINE_ELSEWHERE)
            continue;
        blocks[last->target].is_target = true;
        if (last->flow != PIM_FLOW_CALL)
            for (size_t rank = blocks[last->target].rank; rank <= block->rank; rank++)
                blocks[program->order[rank] - blocks].depth++;
    }
}

/* Is EXPRESSION just a label, such as next or 1b, and not one of the names in COMPUTED? */
static bool is_label(const struct map *computed, const char *expression)
{
    const char *at = expression += strspn(expression, " \t"), *name = NULL;
    size_t length = 0;
    if (!source_next_word(&at, &name, &length) || name != expression || at[strspn(at, " \t")])
        return false;
    if (isdigit((unsigned char)*name))
        return strspn(name, "0123456789") + 1 == length && strchr("bf", name[length - 1]);
    return !map_get(computed, name, length);
}

static void note_assignment(struct arena *arena, const struct source *source,
                            const struct statement *statement, struct map *computed)
{
    const char *at = source_operands(arena, source, statement);
    const char *name = source->file.bytes + statement->start;
    size_t length = statement->name_length;
    char *directive = arena_strndup(arena, name, length);
    for (char *letter = directive; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    if (*at != '=' &&
        !(is_word_of(".set .equ .equiv .eqv", directive) && source_next_word(&at, &name, &length)))
        return;
    if (!is_label(computed, at + strspn(at, " \t,=")))
        *map_slot(computed, name, length) = computed;
}

/* The names that are set to anything but a label, at first or second hand. */
static struct map find_computed(struct arena *arena, const struct source *source)
{
    struct map computed = {.arena = arena};
    for (size_t known = SIZE_MAX; known != computed.count;) {
        known = computed.count;
        VECTOR_EACH(statement, &source->statements)
            if (statement->kind == STATEMENT_DIRECTIVE)
                note_assignment(arena, source, statement, &computed);
    }
    return computed;
}

static bool names_own_place(const char *expression)
{
    const char *word = NULL;
    size_t length = 0;
    while (expression && source_next_word(&expression, &word, &length))
        if (length == 1 && *word == '.')
            return true;
    return false;
}

static bool atom_can_move(const struct map *computed, const struct pim_insn *atom)
{
    for (size_t i = 0; i < atom->opcode->format->operand_count; i++) {
        const char *expression = atom->values[i].expression;
        if (names_own_place(expression) || (atom->opcode->format->operands[i]->type->pc_relative &&
                                            !(expression && is_label(computed, expression))))
            return false;
    }
    return true;
}

bool targets_can_move(struct arena *arena, const struct program *program, struct diagnostics *diag)
{
    const struct pim_isa *isa = program->device.isa;
    const struct map computed = find_computed(arena, &program->source);
    bool ok = true;
    VECTOR_EACH(instruction, &program->device.instructions) {
        /* The assembler's own bundle has numbers in the place of the expressions. */
        const size_t length = strlen((*instruction)->text), room = 2 * length + 32;
        struct pim_bundle written;
        if (!pim_bundle_parse(isa, (*instruction)->text, length, &written,
                              ARENA_NEW(arena, char, room), room, NULL))
            written = (*instruction)->bundle;
        for (size_t slot = 0; slot < pim_atom_count(isa); slot++)
            if (!atom_can_move(&computed, &written.atoms[slot]))
                ok = diag_error_at(diag, (*instruction)->place,
                                   "this %s counts on where the words are, and packing moves "
                                   "them; name the place by a label alone",
                                   written.atoms[slot].opcode->name);
    }
    return ok;
}
