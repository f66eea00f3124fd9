/* Headers, symbols, relocations and bytes, in GNU objdump's columns. */

#include "config.h"

#include "objdump/tables.h"

#include "libobj/relocations.h"
#include "objdump/names.h"
#include "objdump/source.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

enum { SECTION_NAME_COLUMNS = 13, ROW_BYTES = 16, GROUP_BYTES = 4, LEAST_ROW_DIGITS = 4 };

struct flag_name {
    flagword flag;
    const char *name;
};

static const struct flag_name file_flags[] = {
    {HAS_RELOC, "HAS_RELOC"}, {EXEC_P, "EXEC_P"},   {HAS_SYMS, "HAS_SYMS"},
    {DYNAMIC, "DYNAMIC"},     {D_PAGED, "D_PAGED"}, {0},
};

static const struct flag_name section_flags[] = {
    {SEC_HAS_CONTENTS, "CONTENTS"},
    {SEC_ALLOC, "ALLOC"},
    {SEC_LOAD, "LOAD"},
    {SEC_RELOC, "RELOC"},
    {SEC_READONLY, "READONLY"},
    {SEC_CODE, "CODE"},
    {SEC_DATA, "DATA"},
    {SEC_DEBUGGING, "DEBUGGING"},
    {SEC_EXCLUDE, "EXCLUDE"},
    {SEC_ELF_OCTETS, "OCTETS"},
    {SEC_THREAD_LOCAL, "THREAD_LOCAL"},
    {SEC_GROUP, "GROUP"},
    {SEC_LINK_ONCE, "LINK_ONCE_DISCARD"},
    {0},
};

static void print_flags(flagword flags, const struct flag_name *names)
{
    for (const char *separator = ""; names->name; names++) {
        if (flags & names->flag) {
            printf("%s%s", separator, names->name);
            separator = ", ";
        }
    }
}

static void print_text(struct text *text)
{
    fwrite(text_string(text), 1, text->length, stdout);
    text->length = 0;
}

void tables_file_header(struct object *object, const char *architecture, const isa_notes *notes)
{
    bfd *file = object->bfd;
    const flagword flags = file->flags & ~(flagword)BFD_FLAGS_FOR_BFD_USE_MASK;
    printf("architecture: %s, flags 0x%08x:\n", architecture, flags);
    print_flags(flags, file_flags);
    putchar('\n');
    printf("start address 0x%0*" PRIx64 "\n", (int)names_address_digits(object),
           (uint64_t)bfd_get_start_address(file));
    VECTOR_EACH(note, notes) {
        printf("PIM format %" PRIu32, note->fields.format_version);
        if (note->fields.format_version == FAT_FORMAT_VERSION)
            printf(": %s revision %" PRIu32 ", %" PRIu32 "-byte VPUs",
                   names_printable(&object->arena, note->isa), note->fields.revision,
                   note->fields.vpu_bytes);
        putchar('\n');
    }
}

void tables_sections(struct object *object, const struct options *options)
{
    const int digits = (int)names_address_digits(object);
    int columns = SECTION_NAME_COLUMNS;
    for (const asection *section = object->bfd->sections; section; section = section->next)
        if (options->wide && options_show_section(options, section->name))
            columns = MAX(columns, (int)strlen(section->name));
    printf("Sections:\nIdx %-*s Size      %-*s  %-*s  File off  Algn%s\n", columns, "Name", digits,
           "VMA", digits, "LMA", options->wide ? "  Flags" : "");
    for (const asection *section = object->bfd->sections; section; section = section->next) {
        if (!options_show_section(options, section->name))
            continue;
        printf("%3u %-*s %08" PRIx64 "  %0*" PRIx64 "  %0*" PRIx64 "  %08" PRIx64 "  2**%u%s  ",
               section->index, columns, names_printable(&object->arena, section->name),
               (uint64_t)section->size, digits, (uint64_t)section->vma, digits,
               (uint64_t)section->lma, (uint64_t)section->filepos, section->alignment_power,
               options->wide ? "" : "\n                ");
        print_flags(section->flags, section_flags);
        puts(section->compressed_size ? ", COMPRESSED" : "");
    }
}

static bool check_dynamic(struct object *object)
{
    return symbols_of(object)->dynamic.is_present ||
           diag_error(object->diag, "'%s' is not a dynamic object", object->name);
}

void tables_symbols(struct object *object, const struct options *options, bool dynamic)
{
    if (dynamic && !check_dynamic(object))
        return;
    const struct symbols *symbols = symbols_of(object);
    const struct symbol_table *table = dynamic ? &symbols->dynamic : &symbols->regular;
    printf("%sSYMBOL TABLE:\n%s", dynamic ? "DYNAMIC " : "", table->count ? "" : "no symbols\n");
    for (size_t i = 0; i < table->count; i++) {
        asymbol *symbol = table->items[i];
        if (!options_show_section(options, symbol->section->name))
            continue;
        const char *name = symbol->name;
        symbol->name = names_printable(&object->arena, names_demangled(object, options, name));
        bfd_print_symbol(object->bfd, stdout, symbol, bfd_print_symbol_all);
        symbol->name = name;
        putchar('\n');
    }
    fputs("\n\n", stdout);
}

/* SECTION is NULL for the dynamic relocations. */
static void print_relocations(struct object *object, const struct options *options,
                              asection *section, const struct relocations *relocations)
{
    if (!relocations->count) {
        fputs(" (none)\n\n", stdout);
        return;
    }
    const size_t digits = names_address_digits(object);
    struct text row = {.arena = &object->arena};
    struct source_cursor cursor = source_start(object, options);
    printf("\n%-*s TYPE              VALUE\n", (int)digits, "OFFSET");
    for (size_t i = 0; i < relocations->count; i++) {
        const arelent *relocation = relocations->in_file_order[i];
        if (relocation->address < options->start || relocation->address > options->stop)
            continue;
        if (section && options->line_numbers)
            source_show(&cursor, section, relocation->address, &row);
        names_hex(&row, relocation->address, digits, '0');
        text_printf(&row, " %-16s  ", relocation_type_name(relocation));
        names_relocation_value(&row, object, options, relocation, digits);
        text_puts(&row, "\n");
        print_text(&row);
    }
    fputs("\n\n", stdout);
}

void tables_relocations(struct object *object, const struct options *options)
{
    for (asection *section = object->bfd->sections; section; section = section->next) {
        if (!options_show_section(options, section->name) || !(section->flags & SEC_RELOC))
            continue;
        printf("RELOCATION RECORDS FOR [%s]:", names_printable(&object->arena, section->name));
        print_relocations(object, options, section, relocations_of(object, section));
    }
}

void tables_dynamic_relocations(struct object *object, const struct options *options)
{
    if (!check_dynamic(object))
        return;
    fputs("DYNAMIC RELOCATION RECORDS", stdout);
    print_relocations(object, options, NULL, relocations_dynamic(object));
}

struct span span_of(const asection *section, const struct options *options)
{
    const uint64_t start = options->start > section->vma ? options->start - section->vma : 0;
    const uint64_t stop = options->stop > section->vma ? options->stop - section->vma : 0;
    return (struct span){start, MIN(stop, section->size)};
}

static void append_row(struct text *row, const uint8_t *bytes, size_t count)
{
    char characters[] = "                 \n";
    for (size_t i = 0; i < ROW_BYTES; i++) {
        if (i % GROUP_BYTES == 0)
            text_puts(row, " ");
        if (i < count) {
            names_hex(row, bytes[i], 2, '0');
            characters[1 + i] = (char)(isprint(bytes[i]) ? bytes[i] : '.');
        } else {
            text_puts(row, "  ");
        }
    }
    text_puts(row, " ");
    text_puts(row, characters);
}

void tables_contents(struct object *object, const struct options *options)
{
    struct text row = {.arena = &object->arena};
    for (asection *section = object->bfd->sections; section; section = section->next) {
        if (!options_show_section(options, section->name))
            continue;
        const uint8_t *bytes = object_section_bytes(object, section);
        const struct span span = span_of(section, options);
        if (!bytes || span.start >= span.stop)
            continue;
        printf("Contents of section %s:\n", names_printable(&object->arena, section->name));
        names_hex(&row, section->vma + span.stop - 1, LEAST_ROW_DIGITS, '0');
        const size_t digits = row.length;
        row.length = 0;
        for (uint64_t offset = span.start; offset < span.stop; offset += ROW_BYTES) {
            text_puts(&row, " ");
            names_hex(&row, section->vma + offset, digits, '0');
            append_row(&row, bytes + offset, MIN(span.stop - offset, ROW_BYTES));
            print_text(&row);
        }
    }
}
