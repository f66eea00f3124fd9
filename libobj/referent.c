/* Only a symbol at exactly the right place will do. One nearby would need its
   distance added to the operand's displacement, which changes the encoding. */

#include "config.h"

#include "libobj/referent.h"

#include "libobj/relocations.h"
#include "libobj/symbols.h"

#include <string.h>

/* Of symbols at one place, the likeliest is a variable, bound as the reference
   implies, and none of those that the linker and the start-up files add. */
static unsigned likelihood(const struct symbol *symbol, enum pim_reference reference)
{
    const bool is_local = symbol->bfd->flags & BSF_LOCAL;
    return 4U * (symbol->size > 0) + 2U * (symbol->bfd->name[0] != '_') +
           (is_local == (reference == PIM_REFERENCE_RELATIVE));
}

static const char *name_at(struct object *object, asection *section, uint64_t address,
                           enum pim_reference reference)
{
    const struct symbol *best = NULL;
    const struct symbol_run run = symbols_near(object, section, address);
    for (const struct symbol *const *at = run.first; at < run.end; at++) {
        const struct symbol *symbol = *at;
        const bool is_thread_local = symbol->bfd->section->flags & SEC_THREAD_LOCAL;
        if (symbol->address == address && !(symbol->bfd->flags & BSF_SYNTHETIC) &&
            is_thread_local == (reference == PIM_REFERENCE_TPOFF) &&
            (!best || likelihood(symbol, reference) > likelihood(best, reference)))
            best = symbol;
    }
    return best ? best->bfd->name : NULL;
}

/* The assembler refers to a local symbol as its section plus an addend. */
static struct referent from_relocation(struct object *object, const arelent *relocation,
                                       enum pim_reference reference)
{
    const asymbol *symbol = relocation_symbol(relocation);
    if (!symbol)
        return (struct referent){0};
    if (!(symbol->flags & BSF_SECTION_SYM) && relocation->addend == 0)
        return (struct referent){.name = symbol->name};

    const uint64_t offset = symbol->value + relocation->addend;
    const char *name = name_at(object, symbol->section, symbol->section->vma + offset, reference);
    if (name)
        return (struct referent){.name = name};
    return (struct referent){.section = symbol->flags & BSF_SECTION_SYM ? symbol->section->name
                                                                        : symbol->name,
                             .address = relocation->addend};
}

static struct referent at_address(struct object *object, uint64_t address,
                                  enum pim_reference reference)
{
    return (struct referent){.name = name_at(object, NULL, address, reference), .address = address};
}

static struct referent through_slot(struct object *object, uint64_t slot)
{
    const arelent *relocation = relocations_at(relocations_dynamic(object), slot);
    const asymbol *symbol = relocation ? relocation_symbol(relocation) : NULL;
    if (symbol && !(symbol->flags & BSF_SECTION_SYM))
        return (struct referent){.name = symbol->name};
    if (relocation)
        return at_address(object, relocation->addend, PIM_REFERENCE_GOT);

    asection *table = object_section_at(object, slot);
    const uint8_t *bytes = table ? object_section_bytes(object, table) : NULL;
    if (!bytes || slot - table->vma + sizeof(uint64_t) > table->size)
        return (struct referent){0};
    return at_address(object, bfd_getl64(bytes + (slot - table->vma)), PIM_REFERENCE_GOT);
}

/* The thread pointer lies just past the program's thread-local block. */
static struct referent in_thread_block(struct object *object, int64_t offset)
{
    GElf_Phdr block;
    if (!image_find_segment(&object->image, PT_TLS, &block))
        return (struct referent){0};
    const uint64_t padding = block.p_align ? -block.p_memsz % block.p_align : 0;
    return at_address(object, block.p_memsz + padding + (uint64_t)offset, PIM_REFERENCE_TPOFF);
}

struct referent referent_find(struct object *object, asection *section, uint64_t field,
                              const struct pim_memory *memory)
{
    const uint64_t address = section->vma + field, target = address + (uint64_t)memory->link;
    if (!object_is_linked(object)) {
        const arelent *relocation = relocations_at(relocations_of(object, section), field);
        return relocation ? from_relocation(object, relocation, memory->reference)
                          : (struct referent){0};
    }
    if (memory->reference == PIM_REFERENCE_GOT)
        return through_slot(object, target);
    if (memory->reference == PIM_REFERENCE_TPOFF)
        return in_thread_block(object, memory->link);
    return at_address(object, target, memory->reference);
}
