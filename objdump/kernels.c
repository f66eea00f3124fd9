/* Words are all of one size, so the listing just steps through them, and names
   each symbol as it arrives there. Addresses are those of the device's program
   counter, not the host's. */

#include "config.h"

#include "objdump/kernels.h"

#include "objdump/annotate.h"
#include "objdump/device.h"
#include "objdump/names.h"
#include "objdump/source.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { ROW_BYTES = 16, DIGIT_GROUP = 4 };

struct walk {
    struct object *object;
    const struct options *options;
    const struct device_code *code;
    struct annotations *annotations; /* or NULL */
    struct source_cursor source;
    struct text output, statement;
    size_t address_digits;
};

static void put_address(struct walk *walk, uint64_t address)
{
    names_hex(&walk->output, address, walk->address_digits, ' ');
    text_puts(&walk->output, ":\t");
}

static void put_bytes(struct walk *walk, uint64_t address, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        names_hex(&walk->output, walk->code->bytes[address + i], 2, '0');
        text_puts(&walk->output, " ");
    }
}

static void put_relocations(struct walk *walk, uint64_t address, size_t size)
{
    const struct device_code *code = walk->code;
    const struct device_relocation *relocation = code_relocation_from(code, address);
    for (; relocation && relocation->offset < address + size;
         relocation = code_relocation_after(code, relocation)) {
        text_puts(&walk->output, walk->options->wide ? "\t" : "\n\t\t\t");
        text_printf(&walk->output, "%" PRIx64 ": %s\t", relocation->offset,
                    device_type_name(&walk->object->arena, code_isa_at(code, address), relocation));
        device_put_value(&walk->output, code->object, relocation, 0);
    }
}

static void show_word(struct walk *walk, uint64_t address)
{
    const struct options *options = walk->options;
    const struct device_code *code = walk->code;
    struct text *output = &walk->output;
    const size_t size = MIN(code->word_bytes, code->size - address);
    const size_t shown = options->hide_bytes ? 0 : size;
    const size_t first_row = options->wide ? shown : MIN(shown, ROW_BYTES);
    if (options->line_numbers || options->source)
        source_show_device(&walk->source, code, address, output);
    walk->statement.length = 0;
    code_print(code, address, &walk->statement);
    if (walk->annotations)
        annotate_instruction(walk->annotations, code->section,
                             code->host_address - code->section->vma + address, output,
                             &walk->statement);
    put_address(walk, address);
    put_bytes(walk, address, first_row);
    text_printf(output, "%s%s", shown ? "\t" : "", text_string(&walk->statement));
    for (size_t done = first_row; done < shown; done += ROW_BYTES) {
        text_puts(output, "\n");
        if (walk->annotations)
            annotate_blank(output);
        put_address(walk, address + done);
        put_bytes(walk, address + done, MIN(shown - done, ROW_BYTES));
    }
    if (options->relocations)
        put_relocations(walk, address, size);
    puts(text_string(output));
    output->length = 0;
}

static void show_label(struct walk *walk, const char *name, uint64_t address, uint64_t offset)
{
    text_printf(&walk->output, "\n%016" PRIx64 " <%s", address,
                names_printable(&walk->object->arena, name));
    names_offset(&walk->output, offset, false, 0);
    text_puts(&walk->output, ">:\n");
    if (walk->annotations)
        annotate_heading(walk->annotations, &walk->output);
}

/* Where a symbol's code ends: a function takes in the labels inside it. */
static uint64_t end_of(const struct device_code *code, const struct code_symbol *symbol)
{
    if (symbol->bytes)
        return symbol->address + symbol->bytes;
    for (const struct code_symbol *next = symbol + 1;
         next < code->symbols.items + code->symbols.count; next++)
        if (next->address > symbol->address &&
            (next->flags & PIM_SYMBOL_FUNCTION || !(symbol->flags & PIM_SYMBOL_FUNCTION)))
            return next->address;
    return code->size;
}

static void show_words(struct walk *walk, uint64_t start, uint64_t stop)
{
    const struct device_code *code = walk->code;
    start = MAX(start, MIN(walk->options->start, code->size));
    start -= start % code->word_bytes;
    stop = MIN(MIN(stop, code->size), walk->options->stop);
    const struct code_symbol *shown = NULL;
    for (uint64_t address = start; address < stop; address += code->word_bytes) {
        const struct code_symbol *symbol = code_symbol_near(code, address);
        if (symbol != shown)
            show_label(walk, symbol->name, address, address - symbol->address);
        else if (address == start)
            show_label(walk, code->source ? code->source->name : code->isa_name, address, address);
        shown = symbol;
        show_word(walk, address);
    }
}

void kernels_show(struct object *object, const struct options *options,
                  const struct device_code *code, const char *heading)
{
    struct walk walk = {object,
                        options,
                        code,
                        code->section ? options->annotations : NULL,
                        source_start(object, options),
                        .output.arena = &object->arena,
                        .statement.arena = &object->arena,
                        .address_digits = DIGIT_GROUP};
    while (walk.address_digits < MAX_HEX_DIGITS && code->size >> 4 * (walk.address_digits - 1))
        walk.address_digits += DIGIT_GROUP;
    if (options->start >= code->size)
        return;
    printf("\nDisassembly of %s:\n", names_printable(&object->arena, heading));
    if (!options->functions.count)
        show_words(&walk, 0, code->size);
    uint64_t done = 0;
    VECTOR_EACH(symbol, &code->symbols)
        if (choices_find(&options->functions, symbol->name)) {
            show_words(&walk, MAX(done, symbol->address), end_of(code, symbol));
            done = MAX(done, end_of(code, symbol));
        }
}

device_codes kernels_read_images(struct object *object, const struct options *options)
{
    device_codes codes = {0};
    if (bfd_get_section_by_name(object->bfd, PIM_IMAGE_SECTION) &&
        options_show_section(options, PIM_IMAGE_SECTION))
        code_read_images(object, &options->target, &codes);
    return codes;
}

void kernels_show_images(struct object *object, const struct options *options,
                         const device_codes *codes)
{
    VECTOR_EACH(code, codes)
        kernels_show(object, options, code,
                     arena_printf(&object->arena, "%s code in section %s", code->isa_name,
                                  PIM_IMAGE_SECTION));
}

void kernels_summarize(struct object *object, const device_codes *codes)
{
    VECTOR_EACH(code, codes)
        printf("PIM image %d: %s revision %" PRIu32 ", %" PRIu64 " words at 0x%" PRIx64 "\n",
               PIM_IMAGE_VERSION, names_printable(&object->arena, code->isa_name), code->revision,
               code->size / code->word_bytes, code->host_address);
}

void kernels_list_symbols(struct object *object, const device_codes *codes)
{
    VECTOR_EACH(code, codes) {
        const char *isa = names_printable(&object->arena, code->isa_name);
        printf("DEVICE SYMBOL TABLE:\n%s", code->symbols.count ? "" : "no symbols\n");
        VECTOR_EACH(symbol, &code->symbols) {
            const char *binding = symbol->flags & PIM_SYMBOL_WEAK     ? " w"
                                  : symbol->flags & PIM_SYMBOL_GLOBAL ? "g "
                                                                      : "l ";
            printf("%016" PRIx64 " %s    %c %s\t%016" PRIx64 " %s\n", symbol->address, binding,
                   symbol->flags & PIM_SYMBOL_FUNCTION ? 'F' : ' ', isa, symbol->bytes,
                   names_printable(&object->arena, symbol->name));
        }
        fputs("\n\n", stdout);
    }
}

void kernels_list_data(struct object *object, const device_codes *codes)
{
    VECTOR_EACH(code, codes) {
        if (!code->data.count)
            continue;
        struct text rows = {.arena = &object->arena};
        VECTOR_EACH(datum, &code->data) {
            text_printf(&rows, "%5td %s", datum - code->data.items,
                        names_printable(&object->arena, datum->symbol));
            names_offset(&rows, (uint64_t)datum->addend, datum->addend < 0, MAX_HEX_DIGITS);
            text_puts(&rows, "\n");
        }
        printf("ADDRESS TABLE FOR [%s]:\nENTRY VALUE\n%s\n\n",
               names_printable(&object->arena, code->isa_name), text_string(&rows));
    }
}
