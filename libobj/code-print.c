/* A word is printed as an instruction only if that text assembles to the same
   bits, and a place is called only by a name that leads nowhere else. */

#include "config.h"

#include "libobj/code.h"
#include "libobj/spelling.h"

#include <inttypes.h>
#include <pim/bundle.h>
#include <string.h>
#include <sys/param.h>

static const char *plus(struct arena *arena, const char *name, int64_t offset)
{
    return offset ? arena_printf(arena, "%s%c0x%" PRIx64, name, offset < 0 ? '-' : '+',
                                 offset < 0 ? -(uint64_t)offset : (uint64_t)offset)
                  : name;
}

static const char *name_address(struct arena *arena, const struct pim_isa *isa, const char *symbol,
                                int64_t offset)
{
    return strcmp(symbol, DEVICE_ZERO_NAME) == 0
               ? arena_printf(arena, "%" PRId64, offset)
               : plus(arena, spelling_of(arena, isa, symbol), offset);
}

/* Local labels of different objects meet in an image. */
static bool is_unique(const struct device_code *code, const struct code_symbol *symbol)
{
    VECTOR_EACH(other, &code->symbols)
        if (other->address != symbol->address && strcmp(other->name, symbol->name) == 0)
            return false;
    return true;
}

static const char *name_target(struct arena *arena, const struct device_code *code,
                               const struct pim_isa *isa, uint64_t address, int64_t distance)
{
    const uint64_t target = address + (uint64_t)distance;
    const struct code_symbol *symbol = code_symbol_near(code, target);
    if (symbol && (symbol->address != target || !is_unique(code, symbol)))
        symbol = code_function_at(code, target);
    /* In an object, the name of a weak symbol would ask for a relocation. */
    if (!symbol || target > code->size || !is_unique(code, symbol) ||
        (code->object && symbol->flags & PIM_SYMBOL_WEAK))
        return plus(arena, ".", distance);
    return plus(arena, spelling_of(arena, isa, symbol->name), (int64_t)(target - symbol->address));
}

/* An assembler counts a local label from its section; this finds the label again. */
static const char *name_relocated(struct arena *arena, const struct device_code *code,
                                  const struct pim_isa *isa,
                                  const struct device_relocation *relocation)
{
    const struct device_symbol *named = &code->object->symbols.items[relocation->symbol];
    const struct device_symbol *best = named;
    if (named->type == STT_SECTION && relocation->addend >= 0)
        VECTOR_EACH(symbol, &code->object->symbols)
            if (symbol->section == named->section && symbol->binding == STB_LOCAL &&
                symbol->type != STT_SECTION && symbol->name[0] && symbol->value >= best->value &&
                symbol->value <= (uint64_t)relocation->addend)
                best = symbol;
    return name_address(arena, isa, best->name,
                        (int64_t)((uint64_t)relocation->addend - (best->value - named->value)));
}

static const char *name_operand(struct arena *arena, const struct device_code *code,
                                uint64_t address, const struct pim_bundle *bundle, size_t slot,
                                size_t operand)
{
    const struct pim_insn *atom = &bundle->atoms[slot];
    const struct pim_operand_type *type = atom->opcode->format->operands[operand]->type;
    if (type->kind != PIM_INTEGER || !atom->values[operand].present)
        return NULL;
    for (const struct device_relocation *relocation = code_relocation_from(code, address);
         relocation && relocation->offset == address;
         relocation = code_relocation_after(code, relocation))
        if (relocation->slot == slot && relocation->operand == operand &&
            relocation->type == type->relocation)
            return name_relocated(arena, code, bundle->isa, relocation);
    const int64_t value = atom->values[operand].integer;
    if (type->pc_relative)
        return name_target(arena, code, bundle->isa, address, value);
    if (!type->indirect || (uint64_t)value >= code->data.count)
        return NULL;
    const struct code_datum *datum = &code->data.items[value];
    return name_address(arena, bundle->isa, datum->symbol, datum->addend);
}

/* False if a slot of the table of addresses has no name: its number would read as an address. */
static bool name_operands(struct arena *arena, const struct device_code *code, uint64_t address,
                          struct pim_bundle *bundle)
{
    bool all_named = true;
    for (size_t slot = 0; slot < pim_atom_count(bundle->isa); slot++) {
        struct pim_insn *atom = &bundle->atoms[slot];
        for (size_t i = 0; i < atom->opcode->format->operand_count; i++) {
            struct pim_value *value = &atom->values[i];
            value->expression = name_operand(arena, code, address, bundle, slot, i);
            all_named &= value->expression || !value->present ||
                         !atom->opcode->format->operands[i]->type->indirect;
        }
    }
    return all_named;
}

static const char *text_of(struct arena *arena, const struct pim_bundle *bundle)
{
    char first = 0;
    const size_t size = pim_bundle_print(bundle, &first, 1) + 1;
    char *text = ARENA_NEW(arena, char, size);
    pim_bundle_print(bundle, text, size);
    return text;
}

/* Bits can put an atom in a slot that its text would not. */
static bool reads_back(struct arena *arena, const struct pim_bundle *bundle, const uint8_t *word)
{
    const char *text = text_of(arena, bundle);
    const size_t length = strlen(text), room = 2 * length + 32;
    struct pim_bundle again;
    uint8_t bits[PIM_MAX_WORD_BYTES];
    return pim_bundle_parse(bundle->isa, text, length, &again, ARENA_NEW(arena, char, room), room,
                            NULL) &&
           pim_bundle_encode(&again, bits, NULL) &&
           memcmp(bits, word, bundle->isa->word_bytes) == 0;
}

static void print_data(const uint8_t *bytes, size_t size, struct text *text)
{
    const bool in_quads = size % sizeof(uint64_t) == 0;
    text_puts(text, in_quads ? ".quad " : ".byte ");
    for (size_t i = 0; i < size; i += in_quads ? sizeof(uint64_t) : 1)
        text_printf(text, "%s0x%" PRIx64, i ? ", " : "",
                    in_quads ? (uint64_t)bfd_getl64(bytes + i) : bytes[i]);
}

void code_print(const struct device_code *code, uint64_t address, struct text *text)
{
    const struct pim_isa *isa = code_isa_at(code, address);
    const uint8_t *word = code->bytes + address;
    const size_t size = MIN(code->word_bytes, code->size - address);
    struct arena scratch = {0};
    struct pim_bundle bundle;
    if (!isa || !pim_bundle_decode(isa, word, size, &bundle)) {
        print_data(word, size, text);
        if (isa)
            text_printf(text, "  # not an instruction of %s", isa->name);
        else
            text_puts(text, "  # of no known ISA");
    } else if (!reads_back(&scratch, &bundle, word) ||
               !name_operands(&scratch, code, address, &bundle)) {
        print_data(word, size, text);
        text_printf(text, "  # not as it would assemble: %s", text_of(&scratch, &bundle));
    } else {
        text_puts(text, text_of(&scratch, &bundle));
    }
    arena_free(&scratch);
}
