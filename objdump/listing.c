/* An issue site is listed as the PIM instruction that it stands for: the address
   is the site's, and the bytes, the text and the relocations are its record's.
   A probe was not written by anyone, so it is left out. */

#include "config.h"

#include "objdump/listing.h"

#include "libisa/fat.h"
#include "libobj/relocations.h"
#include "libobj/site.h"
#include "objdump/annotate.h"
#include "objdump/names.h"

#include <ctype.h>
#include <stdio.h>
#include <sys/param.h>

enum {
    CODE_ROW_BYTES = 7,
    DATA_ROW_BYTES = 16,
    COLUMNS_PER_BYTE = 3,
    DIGIT_GROUP = 4,
    /* So many zeros are skipped, in whole words; and so few at the end are padding. */
    LEAST_SKIPPED_ZEROS = 8,
    MOST_PADDING_ZEROS = 2,
    SKIP_WORD_BYTES = 4,
    FLUSH_BYTES = 64 * 1024
};

/* Bytes of some section, which one line describes. */
struct item {
    asection *section;
    uint64_t offset;
    const uint8_t *bytes;
    size_t size;
};

static void flush(struct listing *listing)
{
    fwrite(text_string(&listing->output), 1, listing->output.length, stdout);
    listing->output.length = 0;
}

bool listing_start(struct listing *listing, struct object *object, const struct options *options)
{
    *listing = (struct listing){object, options, .source = source_start(object, options),
                                .output.arena = &object->arena, .statement.arena = &object->arena};
    return host_start(&listing->host, object, options);
}

void listing_finish(struct listing *listing)
{
    flush(listing);
    host_finish(&listing->host);
}

void listing_enter(struct listing *listing, asection *section)
{
    listing->section = section;
    listing->bytes = object_section_bytes(listing->object, section);
    listing->holds_records = section_holds_records(section);
    size_t digits = DIGIT_GROUP;
    while (digits < names_address_digits(listing->object) &&
           (section->vma + section->size) >> 4 * (digits - 1))
        digits += DIGIT_GROUP;
    listing->address_digits = digits;
    text_printf(&listing->output, "\nDisassembly of section %s:\n",
                names_printable(&listing->object->arena, section->name));
}

/* Starts a row that has no figures. */
static void put_margin(struct listing *listing)
{
    if (listing->options->annotations)
        annotate_blank(&listing->output);
}

static void put_address(struct listing *listing, uint64_t offset)
{
    names_hex(&listing->output, listing->section->vma + offset, listing->address_digits, ' ');
    text_append(&listing->output, ":\t", 2);
}

/* Appends COUNT bytes, and blanks for as many as that is short of LEAST, at most a row of data. */
static void put_bytes(struct listing *listing, const uint8_t *bytes, size_t count, size_t least)
{
    static const char digits[] = "0123456789abcdef";
    char row[COLUMNS_PER_BYTE * (FAT_TAG_BYTES + PIM_MAX_WORD_BYTES)], *at = row;
    count = MIN(count, sizeof row / COLUMNS_PER_BYTE);
    /* A fill of fixed length is a few stores; one of any length is far slower to start. */
    memset(row, ' ', (size_t)COLUMNS_PER_BYTE * DATA_ROW_BYTES);
    for (size_t i = 0; i < count; i++) {
        *at++ = digits[bytes[i] / 16];
        *at++ = digits[bytes[i] % 16];
        *at++ = ' ';
    }
    text_append(&listing->output, row, COLUMNS_PER_BYTE * MAX(count, least));
}

/* The room of an address and its colon. */
static void put_no_address(struct listing *listing)
{
    static const char blanks[MAX_HEX_DIGITS + sizeof ":\t"] = "                 \t";
    text_append(&listing->output, blanks + MAX_HEX_DIGITS - listing->address_digits,
                listing->address_digits + strlen(":\t"));
}

static void put_relocations(struct listing *listing, const struct item *item)
{
    struct text *output = &listing->output;
    struct relocations *relocations = relocations_of(listing->object, item->section);
    for (size_t i = relocations_from(relocations, item->offset); i < relocations->count; i++) {
        const arelent *relocation = relocations->by_address[i];
        if (relocation->address >= item->offset + item->size)
            break;
        text_puts(output, listing->options->wide ? "\t" : "\n\t\t\t");
        if (item->section != listing->section)
            text_puts(output, FAT_TEXT_SECTION "+0x");
        names_hex(output, item->section->vma + relocation->address, 0, '0');
        text_puts(output, ": ");
        text_puts(output, relocation_type_name(relocation));
        text_puts(output, "\t");
        names_relocation_value(output, listing->object, listing->options, relocation, 0);
    }
}

static void end_line(struct listing *listing, const struct item *item)
{
    if (listing->options->relocations)
        put_relocations(listing, item);
    text_append(&listing->output, "\n", 1);
    if (listing->output.length >= FLUSH_BYTES)
        flush(listing);
}

static bool starts_probe(const struct listing *listing, uint64_t offset)
{
    return offset + FAT_SITE_BYTES <= listing->section->size &&
           fat_is_probe(listing->bytes + offset);
}

/* Is it one of the three instructions of a probe? */
static bool is_probe(const struct listing *listing, uint64_t offset)
{
    return starts_probe(listing, offset) ||
           (offset >= FAT_SITE_CALL && starts_probe(listing, offset - FAT_SITE_CALL)) ||
           (offset >= FAT_SITE_RETURN && starts_probe(listing, offset - FAT_SITE_RETURN));
}

/* Bytes that do not fit go on in further rows. A record's have no address there,
   since they are not in this section. */
static void put_statement(struct listing *listing, uint64_t offset, const struct item *item)
{
    const struct options *options = listing->options;
    struct text *output = &listing->output;
    const size_t shown = options->hide_bytes ? 0 : item->size;
    const size_t first_row = options->wide ? shown : MIN(shown, CODE_ROW_BYTES);
    if (options->annotations && !is_probe(listing, offset))
        annotate_instruction(options->annotations, listing->section, offset, output,
                             &listing->statement);
    else
        put_margin(listing);
    put_address(listing, offset);
    if (shown) {
        put_bytes(listing, item->bytes, first_row, CODE_ROW_BYTES);
        text_append(output, "\t", 1);
    }
    text_append(output, listing->statement.bytes, listing->statement.length);
    for (size_t done = first_row; done < shown; done += CODE_ROW_BYTES) {
        text_append(output, "\n", 1);
        put_margin(listing);
        if (item->section == listing->section)
            put_address(listing, offset + done);
        else
            put_no_address(listing);
        put_bytes(listing, item->bytes + done, MIN(shown - done, CODE_ROW_BYTES), 0);
    }
    end_line(listing, item);
}

static struct item item_here(const struct listing *listing, uint64_t offset, size_t size)
{
    return (struct item){listing->section, offset, listing->bytes + offset, size};
}

static size_t show_data(struct listing *listing, uint64_t offset, uint64_t stop)
{
    const struct item item = item_here(listing, offset, MIN(stop - offset, DATA_ROW_BYTES));
    put_margin(listing);
    put_address(listing, offset);
    if (!listing->options->hide_bytes) {
        put_bytes(listing, item.bytes, item.size, DATA_ROW_BYTES);
        text_puts(&listing->output, "    ");
    }
    for (size_t i = 0; i < item.size; i++)
        text_append(&listing->output, isprint(item.bytes[i]) ? (const char *)item.bytes + i : ".",
                    1);
    end_line(listing, &item);
    return item.size;
}

static size_t show_record(struct listing *listing, uint64_t offset)
{
    struct record record;
    record_read(listing->object, &listing->options->target, listing->section, offset, &record);
    record_print(listing->object, &record, listing->options->syntax, &listing->statement);
    const struct item item = item_here(listing, offset, record.size);
    put_statement(listing, offset, &item);
    return record.size;
}

static size_t show_site(struct listing *listing, uint64_t offset, const struct record *record)
{
    const size_t tag = record->state == RECORD_VALID ? FAT_TAG_BYTES : 0;
    const struct item word = {record->section, record->offset + tag, record->bytes + tag,
                              record->size - tag};
    record_print(listing->object, record, listing->options->syntax, &listing->statement);
    put_statement(listing, offset, &word);
    return FAT_SITE_BYTES;
}

static size_t show_instruction(struct listing *listing, uint64_t offset, uint64_t stop)
{
    const struct options *options = listing->options;
    struct record record;
    const bool is_site =
        site_read(listing->object, &options->target, listing->section, offset, &record);
    if (is_site && !options->raw_sites)
        return show_site(listing, offset, &record);

    const size_t size =
        host_print(&listing->host, listing->section, offset, stop, &listing->statement);
    if (is_site) {
        text_puts(&listing->statement, "        # ");
        record_print(listing->object, &record, options->syntax, &listing->statement);
    }
    const struct item item = item_here(listing, offset, size);
    put_statement(listing, offset, &item);
    return size;
}

/* How many bytes from OFFSET on are zeros not worth listing. */
static size_t zeros_to_skip(const struct listing *listing, uint64_t offset, uint64_t stop)
{
    if (listing->options->show_zeros || listing->holds_records)
        return 0;
    size_t count = 0;
    while (offset + count < stop && !listing->bytes[offset + count])
        count++;
    if (offset + count == stop)
        return count >= LEAST_SKIPPED_ZEROS || count <= MOST_PADDING_ZEROS ? count : 0;
    return count >= LEAST_SKIPPED_ZEROS ? count - count % SKIP_WORD_BYTES : 0;
}

void listing_show(struct listing *listing, struct span span, bool is_data)
{
    const struct options *options = listing->options;
    if (options->annotations)
        annotate_heading(options->annotations, &listing->output);
    for (uint64_t offset = span.start; offset < span.stop;) {
        const size_t zeros = zeros_to_skip(listing, offset, span.stop);
        if (zeros) {
            const struct item item = item_here(listing, offset, zeros);
            text_puts(&listing->output, "\t...");
            end_line(listing, &item);
            offset += zeros;
            continue;
        }
        if (!is_data && !options->raw_sites && starts_probe(listing, offset)) {
            offset += FAT_SITE_BYTES;
            continue;
        }
        if (options->line_numbers || options->source)
            source_show(&listing->source, listing->section, offset, &listing->output);
        listing->statement.length = 0;
        if (listing->holds_records)
            offset += show_record(listing, offset);
        else if (is_data)
            offset += show_data(listing, offset, span.stop);
        else
            offset += show_instruction(listing, offset, span.stop);
    }
}
