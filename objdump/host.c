/* libopcodes hands over its text in many small pieces, through printf-like
   functions. Nearly all are plain strings, which are copied without formatting. */

#include "config.h"

#include "objdump/host.h"

#include "objdump/names.h"

#include <inttypes.h>
#include <string.h>

static int append(struct host_printer *printer, const char *format, va_list arguments)
{
    struct text *text = printer->text;
    const size_t before = text->length;
    if (strcmp(format, "%.*s") == 0) {
        const size_t most = (size_t)va_arg(arguments, int);
        const char *piece = va_arg(arguments, const char *);
        text_append(text, piece, strnlen(piece, most));
    } else if (strcmp(format, "%s") == 0) {
        text_puts(text, va_arg(arguments, const char *));
    } else {
        text_vprintf(text, format, arguments);
    }
    return (int)(text->length - before);
}

static int print_plain(void *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = append(printer, format, arguments);
    va_end(arguments);
    return length;
}

static int print_styled(void *printer, enum disassembler_style style, const char *format, ...)
{
    (void)style;
    va_list arguments;
    va_start(arguments, format);
    const int length = append(printer, format, arguments);
    va_end(arguments);
    return length;
}

static void print_address(bfd_vma address, disassemble_info *info)
{
    struct host_printer *printer = info->stream;
    struct object *object = printer->object;
    const bool has_symbols = symbols_of(object)->count > 0;
    if (!has_symbols)
        text_puts(printer->text, "0x");
    names_hex(printer->text, address, 0, '0');
    if (has_symbols)
        names_place(printer->text, object, printer->options, info->section,
                    names_symbol_for(object, info->section, address, false), address);
}

bool host_start(struct host_printer *printer, struct object *object, const struct options *options)
{
    bfd *file = object->bfd;
    *printer = (struct host_printer){object, options};
    printer->print =
        disassembler(bfd_get_arch(file), bfd_big_endian(file), bfd_get_mach(file), file);
    if (!printer->print || bfd_get_arch(file) != bfd_arch_i386)
        return diag_error(object->diag, "cannot disassemble '%s': it is not for x86", object->name);

    disassemble_info *info = &printer->info;
    init_disassemble_info(info, printer, print_plain, print_styled);
    info->print_address_func = print_address;
    info->flavour = bfd_get_flavour(file);
    info->arch = bfd_get_arch(file);
    info->mach = bfd_get_mach(file);
    info->endian = info->endian_code = info->display_endian = BFD_ENDIAN_LITTLE;
    info->disassembler_options = options->host_options;
    disassemble_init_for_target(info);
    return true;
}

void host_finish(struct host_printer *printer)
{
    disassemble_free_target(&printer->info);
}

size_t host_print(struct host_printer *printer, asection *section, uint64_t offset, uint64_t stop,
                  struct text *text)
{
    disassemble_info *info = &printer->info;
    info->section = section;
    info->buffer = (bfd_byte *)object_section_bytes(printer->object, section);
    info->buffer_vma = section->vma;
    info->buffer_length = stop;
    printer->text = text;
    const size_t before = text->length;
    const int length = printer->print(section->vma + offset, info);
    if (length > 0 && (uint64_t)length <= stop - offset)
        return (size_t)length;
    text->length = before;
    text_printf(text, ".byte 0x%" PRIx8, info->buffer[offset]);
    return 1;
}
