/* An archive is a row of members, each behind a header of text. Three are special: "/"
   or "/SYM64/" is the index, and "//" holds long names. A thin archive has only those
   three inside it, and its other headers name files, or members of further archives. */

#include "config.h"

#include "ld/device/archive.h"

#include "libobj/device.h"
#include "support/map.h"

#include <ar.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define THIN_MAGIC "!<thin>\n"

struct span {
    const char *bytes;
    size_t length;
};

static struct span map_file(const char *path)
{
    /* Even opening a pipe would disturb its writer. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (struct span){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return (struct span){0};
    const char *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return bytes == MAP_FAILED ? (struct span){0} : (struct span){bytes, (size_t)status.st_size};
}

static void unmap_file(struct span file)
{
    if (file.bytes)
        munmap((void *)(uintptr_t)file.bytes, file.length); // NOLINT(performance-no-int-to-ptr)
}

struct walk {
    struct arena *arena;
    const char *path;
    struct span file, names, index;
    size_t index_word_bytes;
    bool is_thin;
    size_t next;

    /* The member that it has come to. */
    const char *name;
    size_t header;
    struct span contents;
    struct span outside; /* the file that holds a thin archive's member */
};

static bool start_walk(struct walk *walk, struct arena *arena, const char *path)
{
    *walk = (struct walk){.arena = arena, .path = path, .file = map_file(path), .next = SARMAG};
    if (walk->file.length < SARMAG)
        return false;
    walk->is_thin = memcmp(walk->file.bytes, THIN_MAGIC, SARMAG) == 0;
    return walk->is_thin || memcmp(walk->file.bytes, ARMAG, SARMAG) == 0;
}

static void end_walk(const struct walk *walk)
{
    unmap_file(walk->outside);
    unmap_file(walk->file);
}

/* The size in the header at OFFSET; false if there is no header there. */
static bool read_header(struct span file, size_t offset, struct ar_hdr *header, size_t *size)
{
    if (offset > file.length || file.length - offset < sizeof *header)
        return false;
    memcpy(header, file.bytes + offset, sizeof *header);
    char digits[sizeof header->ar_size + 1] = {0};
    memcpy(digits, header->ar_size, sizeof header->ar_size);
    *size = strtoull(digits, NULL, 10);
    return memcmp(header->ar_fmag, ARFMAG, sizeof header->ar_fmag) == 0;
}

static bool contents_after(struct span file, size_t header, size_t size, struct span *contents)
{
    const size_t start = header + sizeof(struct ar_hdr);
    *contents = (struct span){file.bytes + start, size};
    return size <= file.length - start;
}

/* NESTED is set to the offset of a header in the archive that the name leads to, or 0. */
static bool read_name(struct walk *walk, const char *field, size_t *nested)
{
    struct span name = {field, strcspn(field, strchr(field, '/') ? "/" : " ")};
    char *end = NULL;
    *nested = 0;
    if (field[0] == '/') {
        const size_t offset = strtoull(field + 1, &end, 10);
        if (offset >= walk->names.length)
            return false;
        name.bytes = walk->names.bytes + offset;
        const char *newline = memchr(name.bytes, '\n', walk->names.length - offset);
        if (!newline || newline == name.bytes)
            return false;
        name.length = (size_t)(newline - name.bytes) - (newline[-1] == '/');
        *nested = *end == ':' ? strtoull(end + 1, NULL, 10) : 0;
    }
    walk->name = arena_strndup(walk->arena, name.bytes, name.length);
    return true;
}

static bool open_outside(struct walk *walk, size_t nested)
{
    const char *slash = walk->name[0] == '/' ? NULL : strrchr(walk->path, '/');
    const int directory = slash ? (int)(slash + 1 - walk->path) : 0;
    unmap_file(walk->outside);
    walk->outside =
        map_file(arena_printf(walk->arena, "%.*s%s", directory, walk->path, walk->name));
    walk->contents = walk->outside;
    struct ar_hdr header;
    size_t size = 0;
    if (!nested)
        return walk->outside.bytes;
    return read_header(walk->outside, nested, &header, &size) &&
           contents_after(walk->outside, nested, size, &walk->contents);
}

enum step { STEP_MEMBER, STEP_END, STEP_DAMAGED, STEP_MISSING };

static enum step next_member(struct walk *walk)
{
    while (walk->next < walk->file.length) {
        struct ar_hdr header;
        size_t size = 0, nested = 0;
        walk->header = walk->next;
        if (!read_header(walk->file, walk->header, &header, &size))
            return STEP_DAMAGED;
        char field[sizeof header.ar_name + 1] = {0};
        memcpy(field, header.ar_name, sizeof header.ar_name);
        const bool is_special = field[0] == '/' && strchr(" /S", field[1]);
        const bool is_inside = is_special || !walk->is_thin;
        if (is_inside && !contents_after(walk->file, walk->header, size, &walk->contents))
            return STEP_DAMAGED;
        walk->next += sizeof header + (is_inside ? size + size % 2 : 0);
        if (!is_special) {
            if (!read_name(walk, field, &nested))
                return STEP_DAMAGED;
            return is_inside || open_outside(walk, nested) ? STEP_MEMBER : STEP_MISSING;
        }
        if (field[1] == '/') {
            walk->names = walk->contents;
        } else {
            walk->index = walk->contents;
            walk->index_word_bytes = field[1] == 'S' ? sizeof(uint64_t) : sizeof(uint32_t);
        }
    }
    return STEP_END;
}

bool file_is_device_object(const char *path)
{
    const struct span file = map_file(path);
    const bool is_device = file.bytes && device_is_object(file.bytes, file.length);
    unmap_file(file);
    return is_device;
}

bool archive_has_device_object(struct arena *arena, const char *path)
{
    struct walk walk;
    bool found = false;
    if (start_walk(&walk, arena, path))
        while (!found && next_member(&walk) == STEP_MEMBER)
            found = device_is_object(walk.contents.bytes, walk.contents.length);
    end_walk(&walk);
    return found;
}

static size_t index_word(const struct walk *walk, size_t position)
{
    size_t word = 0;
    for (size_t i = 0; i < walk->index_word_bytes; i++)
        word = word << 8 | (uint8_t)walk->index.bytes[position * walk->index_word_bytes + i];
    return word;
}

/* The index is a count, the offset of a member for each symbol, and the symbols' names. */
static bool read_index(const struct walk *walk, struct archive *archive)
{
    struct map by_header = {.arena = walk->arena};
    VECTOR_EACH(member, &archive->members)
        *map_slot(&by_header, &member->header, sizeof member->header) = member;
    const size_t words = walk->index.length / walk->index_word_bytes;
    if (!words || index_word(walk, 0) >= words)
        return false;
    const size_t count = index_word(walk, 0);
    const char *name = walk->index.bytes + (count + 1) * walk->index_word_bytes;
    const char *end = walk->index.bytes + walk->index.length;
    for (size_t i = 1; i <= count; i++) {
        const size_t header = index_word(walk, i), length = strnlen(name, (size_t)(end - name));
        struct member *member = map_get(&by_header, &header, sizeof header);
        if (!member || name + length == end)
            return false;
        VECTOR_PUSH(walk->arena, &member->symbols, arena_strndup(walk->arena, name, length));
        name += length + 1;
    }
    return true;
}

bool archive_read(struct arena *arena, const char *path, struct archive *archive,
                  struct diagnostics *diag)
{
    struct walk walk;
    *archive = (struct archive){0};
    enum step step = start_walk(&walk, arena, path) ? next_member(&walk) : STEP_DAMAGED;
    for (; step == STEP_MEMBER; step = next_member(&walk)) {
        struct text copy = {.arena = arena};
        text_append(&copy, walk.contents.bytes, walk.contents.length);
        VECTOR_PUSH(arena, &archive->members,
                    (struct member){walk.name, text_string(&copy), copy.length, walk.header, {0}});
    }
    archive->has_index = walk.index.bytes;
    if (step == STEP_END && archive->has_index && !read_index(&walk, archive))
        step = STEP_DAMAGED;
    end_walk(&walk);
    if (step == STEP_MISSING)
        return diag_error(diag, "cannot read '%s', a member of the thin archive '%s'", walk.name,
                          path);
    return step == STEP_END || diag_error(diag, "the archive '%s' is damaged", path);
}

static size_t room_for(size_t length)
{
    return sizeof(struct ar_hdr) + length + length % 2;
}

static void put_member(struct text *file, const char *name, const char *bytes, size_t length)
{
    text_printf(file, "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG, name, 0, 0, 0, 644, length);
    text_append(file, bytes, length);
    text_append(file, "\n", length % 2);
}

static void put_index_word(struct text *index, size_t word)
{
    const char bytes[] = {(char)(word >> 24), (char)(word >> 16), (char)(word >> 8), (char)word};
    text_append(index, bytes, sizeof bytes);
}

bool archive_write(struct arena *arena, const struct archive *archive, const char *path,
                   struct diagnostics *diag)
{
    struct text names = {.arena = arena}, symbols = names, index = names, file = names;
    size_t count = 0;
    VECTOR_EACH(member, &archive->members) {
        text_printf(&names, "%s/\n", member->name);
        count += member->symbols.count;
        VECTOR_EACH(symbol, &member->symbols)
            text_append(&symbols, *symbol, strlen(*symbol) + 1);
    }
    size_t offset =
        SARMAG + room_for((count + 1) * sizeof(uint32_t) + symbols.length) + room_for(names.length);
    put_index_word(&index, count);
    VECTOR_EACH(member, &archive->members) {
        for (size_t i = 0; i < member->symbols.count; i++)
            put_index_word(&index, offset);
        offset += room_for(member->length);
    }
    if (offset > UINT32_MAX)
        return diag_error(diag, "an archive with device objects must be smaller than 4 GiB");
    text_append(&index, text_string(&symbols), symbols.length);

    text_puts(&file, ARMAG);
    put_member(&file, "/", index.bytes, index.length);
    put_member(&file, "//", text_string(&names), names.length);
    size_t name = 0;
    VECTOR_EACH(member, &archive->members) {
        put_member(&file, arena_printf(arena, "/%zu", name), member->bytes, member->length);
        name += strlen(member->name) + strlen("/\n");
    }
    return file_write(path, file.bytes, file.length, diag);
}
