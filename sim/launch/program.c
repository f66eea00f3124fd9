/* SPDX-License-Identifier: MIT */
/* Finds kernels and their images, and settles what all the words of an image share: their
   instruction sets, and where each register lies. */

#include "config.h"

#pragma GCC visibility push(default)
#include <pim/launch.h>
#pragma GCC visibility pop

#include "libisa/writer.h"
#include "sim/launch/program.h"
#include "sim/runtime/image.h"
#include "sim/runtime/system.h"

#include <string.h>

enum { CELLS_PER_LINE = 8 };

static struct program *newest;

struct search {
    const char *name;
    const struct pim_kernel *kernel;
};

static int search_file(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    const struct image file = {info->dlpi_addr, info->dlpi_name, info->dlpi_phdr, info->dlpi_phnum};
    for (struct note_cursor cursor = {&file}; pimsim_next_note(&cursor, PIM_IMAGE_NOTE);) {
        const struct pim_image *image = pim_image_of_note((const void *)cursor.descriptor);
        for (size_t i = 0; image->version == PIM_IMAGE_VERSION && i < image->kernel_count; i++) {
            if (strcmp(pim_image_kernels(image)[i].name, search->name) == 0) {
                search->kernel = &pim_image_kernels(image)[i];
                return 1;
            }
        }
    }
    return 0;
}

const struct pim_kernel *pim_find_kernel(const char *name, struct pim_error *error)
{
    struct search search = {name ? name : "", NULL};
    if (!dl_iterate_phdr(search_file, &search))
        pim_set_error(error, 0, "no kernel is named '%s' in the program or its libraries",
                      search.name);
    return search.kernel;
}

/* By name, since an extension has its own copy of its base's types. */
const struct bank *pimsim_bank_of(const struct program *program,
                                  const struct pim_operand_type *type)
{
    for (size_t i = 0; i < program->bank_count; i++) {
        const struct pim_operand_type *known = program->banks[i].type;
        if (strcmp(known->name, type->name) == 0 && known->count == type->count &&
            known->elements == type->elements)
            return &program->banks[i];
    }
    return NULL;
}

static bool add_bank(struct program *program, const struct pim_operand_type *type,
                     struct pim_error *error)
{
    if (type->kind != PIM_REGISTER || pimsim_bank_of(program, type))
        return true;
    if (program->bank_count == MAX_BANKS || type->elements > MAX_ELEMENTS ||
        type->count > UINT16_MAX)
        return pim_fail(
            error, 0,
            "the simulator has no room for the registers of type '%s': it takes %d types, "
            "each of %d registers with %d elements",
            type->name, MAX_BANKS, UINT16_MAX, MAX_ELEMENTS);
    program->banks[program->bank_count++] = (struct bank){type, program->register_cells};
    program->register_cells += (uint32_t)round_up(type->count * type->elements, CELLS_PER_LINE);
    if (type->elements > program->most_elements)
        program->most_elements = type->elements;
    return true;
}

static bool add_banks(struct program *program, const struct pim_isa *isa, struct pim_error *error)
{
    for (size_t i = 0; i < isa->type_count; i++)
        if (!add_bank(program, isa->types[i], error))
            return false;
    return true;
}

static size_t address_bytes(const struct pim_image *image)
{
    return image->slots.count * sizeof(uint64_t);
}

static bool is_current(const struct program *program, const struct pim_image *image)
{
    const struct pim_image *copy = program->image_copy;
    return program->image == image && copy->bytes == image->bytes &&
           memcmp(copy, image, image->bytes) == 0 &&
           memcmp(program->addresses_copy, pim_image_addresses(image), address_bytes(image)) == 0;
}

static const void *keep(const void *bytes, size_t size)
{
    return memcpy(pimsim_allocate(size), bytes, size);
}

static struct program *prepare(const struct pim_image *image, struct pim_error *error)
{
    const struct pim_image_part *parts = pim_image_items(image, image->parts);
    struct program *program = pimsim_allocate(sizeof *program);
    program->dialects = pimsim_allocate(image->parts.count * sizeof *program->dialects);
    struct image file;
    pimsim_find_image(image, &file);
    for (size_t i = 0; i < image->parts.count; i++) {
        const char *failure = pimsim_find_dialect(&file, parts[i].tag, &program->dialects[i]);
        if (failure)
            pim_set_error(error, 0, "%s", failure);
        if (failure || !add_banks(program, program->dialects[i].isa, error))
            return NULL;
    }
    program->image = image;
    program->isa = program->dialects[0].isa;
    program->plans = pimsim_allocate(image->code.count * sizeof *program->plans);
    program->image_copy = keep(image, image->bytes);
    program->addresses_copy = keep(pim_image_addresses(image), address_bytes(image));
    program->older = newest;
    return newest = program;
}

static bool is_kernel(const struct pim_kernel *kernel, struct pim_error *error)
{
    if (!kernel)
        return pim_fail(error, 0, "the kernel is NULL");
    if ((uintptr_t)kernel % _Alignof(struct pim_kernel) || kernel->magic != PIM_KERNEL_MAGIC)
        return pim_fail(error, 0,
                        "there is no kernel at %p; pim-ld makes one of a global device function",
                        (const void *)kernel);
    if (kernel->version != PIM_IMAGE_VERSION)
        return pim_fail(error, 0, "this kernel is in version %u of the format, not %d",
                        kernel->version, PIM_IMAGE_VERSION);
    if (kernel->entry / kernel->image->word_bytes >= kernel->image->code.count)
        return pim_fail(error, 0, "kernel '%s' has no code", kernel->name);
    return true;
}

struct program *pimsim_load_program(const struct pim_kernel *kernel, struct pim_error *error)
{
    if (!is_kernel(kernel, error))
        return NULL;
    for (struct program *program = newest; program; program = program->older)
        if (is_current(program, kernel->image))
            return program;
    return prepare(kernel->image, error);
}
