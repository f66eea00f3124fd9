/* A section is cut at its symbols, and each piece is listed under its name.
   Decoding starts afresh at each, so stray data cannot derail it for long. */

#include "config.h"

#include "objdump/disassemble.h"

#include "libobj/record.h"
#include "objdump/listing.h"
#include "objdump/names.h"

#include <sys/param.h>

static const struct symbol *find_chosen(struct listing *listing, struct symbol_run run)
{
    const struct options *options = listing->options;
    const struct symbol *chosen = NULL;
    for (const struct symbol *const *at = run.first; at < run.end; at++) {
        const char *name = (*at)->bfd->name;
        if (choices_find(&options->functions, name) ||
            choices_find(&options->functions, names_demangled(listing->object, options, name)))
            chosen = *at;
    }
    return chosen;
}

/* Does the piece at ADDRESS, which RUN names, belong to a chosen symbol? A
   function takes in the labels inside it; any other symbol ends at the next. */
static bool select_piece(struct listing *listing, struct symbol_run run, uint64_t address,
                         const struct symbol **chosen)
{
    const struct symbol *found = find_chosen(listing, run), *current = *chosen;
    if (found || !current)
        *chosen = found;
    else if (current->size
                 ? address - current->address >= current->size
                 : !(current->bfd->flags & BSF_FUNCTION) || (*run.first)->bfd->flags & BSF_FUNCTION)
        *chosen = NULL;
    return *chosen;
}

static void show_piece(struct listing *listing, struct span piece)
{
    struct object *object = listing->object;
    const uint64_t address = listing->section->vma + piece.start;
    asymbol *symbol = names_symbol_for(object, listing->section, address, true);
    text_puts(&listing->output, "\n");
    names_hex(&listing->output, address, names_address_digits(object), '0');
    names_place(&listing->output, object, listing->options, listing->section, symbol, address);
    text_puts(&listing->output, ":\n");
    const bool is_data = !listing->options->all_as_code && symbol && symbol->flags & BSF_OBJECT &&
                         bfd_asymbol_value(symbol) <= address;
    listing_show(listing, piece, is_data);
}

static void show_section(struct listing *listing, asection *section, struct span span)
{
    struct object *object = listing->object;
    const struct symbol *const *end = symbols_near(object, section, UINT64_MAX).end, *chosen = NULL;
    listing_enter(listing, section);
    while (span.start < span.stop) {
        const uint64_t address = section->vma + span.start;
        const struct symbol_run run = symbols_near(object, section, address);
        const uint64_t next = run.end < end ? (*run.end)->address - section->vma : span.stop;
        struct span piece = {span.start, next > span.start ? MIN(next, span.stop) : span.stop};
        span.start = piece.stop;
        if (listing->options->functions.count && !select_piece(listing, run, address, &chosen))
            continue;
        if (chosen && chosen->size)
            piece.stop = MIN(piece.stop, chosen->address - section->vma + chosen->size);
        show_piece(listing, piece);
    }
}

static bool is_wanted(const asection *section, const struct options *options)
{
    if (options->sections.count)
        return options_show_section(options, section->name);
    return options->all_as_code || section->flags & SEC_CODE ||
           (options->raw_sites && section_holds_records(section));
}

void disassemble(struct object *object, const struct options *options)
{
    struct listing listing;
    if (!listing_start(&listing, object, options))
        return;
    for (asection *section = object->bfd->sections; section; section = section->next) {
        const struct span span = span_of(section, options);
        if (strcmp(section->name, PIM_IMAGE_SECTION) != 0 && is_wanted(section, options) &&
            span.start < span.stop && object_section_bytes(object, section))
            show_section(&listing, section, span);
    }
    listing_finish(&listing);
}
