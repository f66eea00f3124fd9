/* libbfd takes a device object for ELF of no known machine. That serves for its
   sections, symbols and bytes, but loses the types of relocations, so those and
   the code come from the same reader that pim-ld uses. */

#include "config.h"

#include "objdump/device.h"

#include "objdump/kernels.h"
#include "objdump/names.h"
#include "objdump/source.h"
#include "objdump/tables.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

struct view {
    struct object *object;
    const struct options *options;
    struct device_object device;
    const struct pim_isa *isa; /* or NULL */
};

const char *device_type_name(struct arena *arena, const struct pim_isa *isa,
                             const struct device_relocation *relocation)
{
    for (size_t i = 0; isa && relocation->type && i < isa->type_count; i++) {
        if (isa->types[i]->relocation != relocation->type)
            continue;
        char *name = arena_printf(arena, "R_%s_%s", isa->name, isa->types[i]->name);
        for (char *at = name; *at; at++)
            *at = (char)toupper((unsigned char)*at);
        return name;
    }
    return arena_printf(arena, "*unknown:%u*", relocation->type);
}

void device_put_value(struct text *text, const struct device_object *device,
                      const struct device_relocation *relocation, size_t digits)
{
    text_puts(text, names_printable(text->arena, device->symbols.items[relocation->symbol].name));
    names_offset(text, (uint64_t)relocation->addend, relocation->addend < 0, digits);
}

static const struct pim_isa *find_isa(const struct view *view)
{
    struct object *object = view->object;
    if (!view->device.description)
        return target_isa_by_name(&view->options->target, view->device.isa);
    const struct description *description =
        description_from_record(&object->arena, view->device.description, object->diag);
    return description ? description->isa : NULL;
}

static void show_relocations(const struct view *view, size_t index)
{
    struct arena *arena = &view->object->arena;
    const struct options *options = view->options;
    const struct device_section *section = &view->device.sections.items[index];
    if (!section->relocations.count || !options_show_section(options, section->name))
        return;
    const struct device_code code = code_of_section(arena, &view->device, index, view->isa);
    struct source_cursor cursor = source_start(view->object, options);
    struct text rows = {.arena = arena};
    VECTOR_EACH(relocation, &section->relocations) {
        if (relocation->offset < options->start || relocation->offset > options->stop)
            continue;
        if (options->line_numbers)
            source_show_device(&cursor, &code, relocation->offset, &rows);
        text_printf(&rows, "%016" PRIx64 " %-16s  ", relocation->offset,
                    device_type_name(arena, view->isa, relocation));
        device_put_value(&rows, &view->device, relocation, MAX_HEX_DIGITS);
        text_puts(&rows, "\n");
    }
    printf("RELOCATION RECORDS FOR [%s]:\nOFFSET           TYPE              VALUE\n%s\n\n",
           names_printable(arena, section->name), text_string(&rows));
}

static void show_code(const struct view *view, size_t index)
{
    struct arena *arena = &view->object->arena;
    const struct options *options = view->options;
    const struct device_section *section = &view->device.sections.items[index];
    const bool is_wanted = options->sections.count
                               ? options_show_section(options, section->name)
                               : options->all_as_code || section->flags & SHF_EXECINSTR;
    if (!is_wanted || !section->bytes)
        return;
    const struct device_code code = code_of_section(arena, &view->device, index, view->isa);
    kernels_show(view->object, options, &code, arena_printf(arena, "section %s", section->name));
}

static void show(const struct view *view, const char *name)
{
    struct object *object = view->object;
    const struct options *options = view->options;
    const struct device_object *device = &view->device;
    const char *isa = names_printable(&object->arena, device->isa);
    printf("\n%s:     file format elf64-%s\n", name, isa);
    if (options->file_header) {
        tables_file_header(object, isa, &(isa_notes){0});
        printf("PIM device object: %s revision %" PRIu32 ", machine 0x%x\n", isa, device->revision,
               device->machine);
    }
    putchar('\n');
    if (options->section_headers)
        tables_sections(object, options);
    if (options->symbols)
        tables_symbols(object, options, false);
    if (options->dynamic_symbols || options->dynamic_relocations)
        tables_dynamic_relocations(object, options);
    for (size_t i = 0; options->relocations && !options->code && i < device->sections.count; i++)
        show_relocations(view, i);
    if (options->contents)
        tables_contents(object, options);
    if (options->code && !view->isa)
        diag_error(object->diag, "'%s' is for %s; give its description with --isa", object->name,
                   isa);
    for (size_t i = 0; options->code && view->isa && i < device->sections.count; i++)
        show_code(view, i);
}

static bool read_whole(const struct object *object, void *bytes, size_t size)
{
    uint64_t offset = 0;
    const int descriptor = open(object_container(object, &offset), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool ok = pread(descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
    close(descriptor);
    return ok;
}

bool device_show(struct object *object, const char *name, const struct options *options)
{
    bfd *file = object->bfd;
    if (bfd_get_arch(file) != bfd_arch_unknown)
        return false;
    const size_t size = bfd_get_file_size(file);
    void *bytes = arena_alloc(&object->arena, size, 1);
    if (!read_whole(object, bytes, size) || !device_is_object(bytes, size))
        return false;
    struct view view = {object, options};
    if (!device_read(&object->arena, object->name, bytes, size, &view.device, object->diag))
        return true;
    view.isa = find_isa(&view);
    if (view.isa && view.isa->revision < view.device.revision)
        diag_report(object->diag, SEVERITY_WARNING, (struct place){0},
                    "'%s' uses revision %" PRIu32 " of %s; give its description with --isa",
                    object->name, view.device.revision, view.isa->name);
    show(&view, name);
    return true;
}
