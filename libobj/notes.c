/* A linker concatenates its inputs' notes, and no script that would merge them
   suits every linker. So they are merged afterwards, in place: nothing moves,
   and the section gives up the room that is left at its end. Where another note
   follows in the same segment, a gap would hide it, so there the last name is
   padded with NULs instead. */

#include "config.h"

#include "libobj/notes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

enum { NOTE_ALIGNMENT = 4 };

struct raw_note {
    Elf64_Nhdr header;
    const char *start, *descriptor;
    size_t size;
    bool is_isa;
};

static bool holds_notes(const struct image_section *section)
{
    return section->header.sh_type == SHT_NOTE && strcmp(section->name, FAT_NOTE_SECTION) == 0;
}

/* Reads the note at OFFSET and steps over it. */
static bool next_note(Elf_Data *data, size_t *offset, struct raw_note *note)
{
    size_t owner = 0, descriptor = 0;
    const size_t next = gelf_getnote(data, *offset, &note->header, &owner, &descriptor);
    if (!next)
        return false;
    const char *bytes = data->d_buf;
    note->start = bytes + *offset;
    note->descriptor = bytes + descriptor;
    note->size = next - *offset;
    note->is_isa = note->header.n_type == FAT_NOTE_ISA &&
                   note->header.n_namesz == sizeof FAT_NOTE_OWNER &&
                   memcmp(bytes + owner, FAT_NOTE_OWNER, sizeof FAT_NOTE_OWNER) == 0;
    *offset = next;
    return true;
}

static bool parse_note(struct arena *arena, const struct raw_note *raw, struct isa_note *note)
{
    const size_t size = raw->header.n_descsz, fixed = sizeof note->fields;
    *note = (struct isa_note){.isa = ""};
    memcpy(&note->fields, raw->descriptor, MIN(size, fixed));
    if (note->fields.format_version != FAT_FORMAT_VERSION)
        return size >= sizeof note->fields.format_version;
    if (size <= fixed)
        return false;
    const size_t length = strnlen(raw->descriptor + fixed, size - fixed);
    note->isa = arena_strndup(arena, raw->descriptor + fixed, length);
    return length > 0 && length < size - fixed;
}

static bool read_section(struct arena *arena, Elf_Scn *section, isa_notes *notes)
{
    Elf_Data *data = elf_getdata(section, NULL);
    size_t offset = 0;
    for (struct raw_note raw; data && next_note(data, &offset, &raw);) {
        struct isa_note note;
        if (!raw.is_isa)
            continue;
        if (!parse_note(arena, &raw, &note))
            return false;
        VECTOR_PUSH(arena, notes, note);
    }
    return data && offset == data->d_size;
}

bool notes_read(struct arena *arena, const struct image *image, isa_notes *notes,
                struct diagnostics *diag)
{
    for (struct image_section section = {0}; image_next_section(image, &section);)
        if (holds_notes(&section) && !read_section(arena, section.section, notes))
            return diag_error(diag, "'%s' has a damaged %s section", image->name, FAT_NOTE_SECTION);
    return true;
}

static void pad_to(struct text *text, size_t length)
{
    while (text->length < length)
        text_append(text, "", 1);
}

/* Appends NOTE, stretched if need be so that CONTENTS become at least LEAST bytes long. */
static void append_note(struct text *contents, const struct isa_note *note, size_t least)
{
    const size_t descriptor = contents->length + sizeof(Elf64_Nhdr) + sizeof FAT_NOTE_OWNER;
    const size_t end = MAX(descriptor + sizeof note->fields + strlen(note->isa) + 1, least);
    const Elf64_Nhdr header = {sizeof FAT_NOTE_OWNER, (uint32_t)(end - descriptor), FAT_NOTE_ISA};
    text_append(contents, (const char *)&header, sizeof header);
    text_append(contents, FAT_NOTE_OWNER, sizeof FAT_NOTE_OWNER);
    text_append(contents, (const char *)&note->fields, sizeof note->fields);
    text_puts(contents, note->isa);
    pad_to(contents, end + -end % NOTE_ALIGNMENT);
}

/* The index of the note segment that holds the section, or -1. */
static int find_segment(const struct image *image, const GElf_Shdr *section, GElf_Phdr *segment)
{
    for (int i = 0; gelf_getphdr(image->elf, i, segment); i++)
        if (segment->p_type == PT_NOTE &&
            section->sh_offset - segment->p_offset < segment->p_filesz)
            return i;
    return -1;
}

static bool put(int descriptor, const void *bytes, size_t size, uint64_t offset)
{
    return pwrite(descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

static bool rewrite_section(struct arena *arena, const struct image *image, int descriptor,
                            const struct image_section *section, const isa_notes *notes)
{
    GElf_Shdr header = section->header;
    GElf_Phdr segment;
    const int segment_index = find_segment(image, &header, &segment);
    const size_t room = header.sh_size;
    const bool ends_segment =
        segment_index >= 0 && header.sh_offset + room == segment.p_offset + segment.p_filesz;
    const size_t least = segment_index < 0 || ends_segment ? 0 : room;

    struct text contents = {.arena = arena};
    Elf_Data *data = elf_getdata(section->section, NULL);
    size_t offset = 0;
    for (struct raw_note raw; next_note(data, &offset, &raw);)
        if (!raw.is_isa)
            text_append(&contents, raw.start, raw.size);
    for (size_t i = 0; i < notes->count; i++)
        append_note(&contents, &notes->items[i], i + 1 == notes->count ? least : 0);
    if (contents.length > room) {
        errno = EOVERFLOW;
        return false;
    }
    header.sh_size = contents.length;
    pad_to(&contents, room);

    if (ends_segment) {
        segment.p_memsz = segment.p_filesz -= room - header.sh_size;
        if (!put(descriptor, &segment, sizeof segment,
                 image->header.e_phoff + (size_t)segment_index * sizeof segment))
            return false;
    }
    return put(descriptor, contents.bytes, room, header.sh_offset) &&
           put(descriptor, &header, sizeof header,
               image->header.e_shoff + elf_ndxscn(section->section) * sizeof header);
}

bool notes_replace(struct arena *arena, const struct image *image, const char *path,
                   const isa_notes *notes, struct diagnostics *diag)
{
    struct image_section found = {0};
    for (struct image_section section = {0}; image_next_section(image, &section);) {
        if (!holds_notes(&section))
            continue;
        /* Only notes written by hand, with flags of their own, can end up apart. */
        if (found.section)
            return diag_error(diag, "the inputs' %s sections differ in their flags or groups",
                              FAT_NOTE_SECTION);
        found = section;
    }
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 && rewrite_section(arena, image, descriptor, &found, notes);
    ok = descriptor >= 0 && close(descriptor) == 0 && ok;
    return ok || diag_error(diag, "cannot write '%s': %s", image->name, strerror(errno));
}
