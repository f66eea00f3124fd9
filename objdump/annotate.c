/* A report lists sites by the fingerprint of their file and their address. A PIM site is
   one instruction. A host site is a block: each of its instructions has its count, and
   the first has the time of them all. */

#include "config.h"

#include "objdump/annotate.h"

#include "libisa/fat.h"
#include "libobj/fingerprint.h"
#include "support/file.h"
#include "support/map.h"
#include "support/quantity.h"

#include <ctype.h>
#include <jansson.h>

/* The margin ends at a tab stop, so the listing keeps its columns. */
#define MARGIN "%13s %9s %5s | "
#define ENDBR64 "\xf3\x0f\x1e\xfa"

enum { REPORT_FORMAT = 1, ENDBR64_BYTES = sizeof ENDBR64 - 1 };

struct site {
    json_int_t executions, instructions;
    double time_ns;
    const char *limit; /* or NULL */
};

struct annotations {
    struct arena *arena;
    const char *name;
    bool is_timed;
    double time_ns;
    struct map files; /* from a fingerprint to a map from addresses to sites */

    struct object *object;
    const struct map *sites;
    const struct site *current;
    json_int_t instructions_left;
};

static const char *key_as_words(struct arena *arena, const char *key)
{
    char *words = arena_strdup(arena, key);
    for (char *at = words; *at; at++)
        if (!isalpha((unsigned char)*at))
            *at = ' ';
    return words;
}

static bool read_site(struct arena *arena, json_t *entry, struct map *sites)
{
    struct site *site = ARENA_NEW(arena, struct site, 1);
    json_int_t address = 0;
    site->instructions = 1;
    if (json_unpack(entry, "{sI sI s?I s?F}", "address", &address, "executions", &site->executions,
                    "instructions", &site->instructions, "time_ns", &site->time_ns) != 0)
        return false;
    const char *limit = json_string_value(json_object_get(entry, "limited_by"));
    /* Host code has only the one cause. */
    site->limit =
        limit && !json_object_get(entry, "instructions") ? key_as_words(arena, limit) : NULL;
    *map_slot(sites, &address, sizeof address) = site;
    return site->executions >= 0 && site->instructions >= 0 && site->time_ns >= 0;
}

static bool read_files(struct annotations *annotations, json_t *files)
{
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        const char *fingerprint = json_object_iter_key(at);
        const json_t *entries = json_object_iter_value(at);
        struct map *sites = ARENA_NEW(annotations->arena, struct map, 1);
        sites->arena = annotations->arena;
        *map_slot(&annotations->files, fingerprint, strlen(fingerprint)) = sites;
        if (!json_is_array(entries))
            return false;
        for (size_t i = 0; i < json_array_size(entries); i++)
            if (!read_site(annotations->arena, json_array_get(entries, i), sites))
                return false;
    }
    return true;
}

static bool read_report(struct annotations *annotations, json_t *root, struct diagnostics *diag)
{
    const char *name = annotations->name;
    json_int_t format = 0;
    json_t *files = NULL;
    if (json_unpack(root, "{sI s?o}", "format", &format, "sites", &files) == 0 &&
        format > REPORT_FORMAT)
        return diag_error(diag, "'%s' is a report in format %lld, but this release reads %d", name,
                          (long long)format, REPORT_FORMAT);
    if (format != REPORT_FORMAT || !json_is_object(files))
        return diag_error(diag, "'%s' is not a report that pim-sim --json wrote", name);
    if (!read_files(annotations, files))
        return diag_error(diag, "the \"sites\" of '%s' are damaged", name);
    const json_t *time = json_object_get(root, "time_ns");
    annotations->is_timed = json_is_number(time);
    annotations->time_ns = json_number_value(time);
    return annotations->files.count ||
           diag_error(diag, "'%s' has no figures to show: no PIM or probed code ran", name);
}

struct annotations *annotations_read(struct arena *arena, const char *path,
                                     struct diagnostics *diag)
{
    struct file file;
    if (!file_read_text(arena, path, &file, diag))
        return NULL;
    json_error_t error;
    json_t *root = json_loadb(file.bytes, file.length, 0, &error);
    if (!root) {
        const struct place place = {file.name, error.line > 0 ? (uint32_t)error.line : 0,
                                    error.column > 0 ? (uint32_t)error.column : 0};
        diag_error_at(diag, place, "expected a report in JSON: %s", error.text);
        return NULL;
    }
    struct annotations *annotations = ARENA_NEW(arena, struct annotations, 1);
    *annotations = (struct annotations){.arena = arena, .name = file.name, .files.arena = arena};
    const bool ok = read_report(annotations, root, diag);
    json_decref(root);
    return ok ? annotations : NULL;
}

bool annotations_choose(struct annotations *annotations, struct object *object)
{
    if (object->is_archive || !object_is_linked(object))
        return diag_error(object->diag, "--annotate needs a program or shared library, not '%s'",
                          object->name);
    const char *fingerprint = object_fingerprint(object);
    annotations->object = object;
    annotations->sites = map_get(&annotations->files, fingerprint, strlen(fingerprint));
    annotations->instructions_left = 0;
    return annotations->sites ||
           diag_error(object->diag,
                      "'%s' has no figures for '%s': it is the report of another program, "
                      "or of another build",
                      annotations->name, object->name);
}

void annotate_heading(const struct annotations *annotations, struct text *output)
{
    const bool is_timed = annotations->is_timed;
    text_printf(output, MARGIN "\n", "count", is_timed ? "time" : "", is_timed ? "share" : "");
}

void annotate_blank(struct text *output)
{
    text_printf(output, MARGIN, "", "", "");
}

static const struct site *site_at(const struct annotations *annotations, uint64_t address)
{
    const json_int_t key = (json_int_t)address;
    return map_get(annotations->sites, &key, sizeof key);
}

static void put_figures(const struct annotations *annotations, const struct site *site,
                        bool has_time, struct text *output)
{
    char count[24], time[48] = "", share[16] = "";
    snprintf(count, sizeof count, "%lld", (long long)site->executions);
    if (has_time && site->time_ns > 0 && annotations->time_ns > 0) {
        const struct quantity quantity = time_quantity(site->time_ns);
        snprintf(time, sizeof time, "%s %-2s", quantity.number, quantity.unit);
        snprintf(share, sizeof share, "%.0f%%", 100 * site->time_ns / annotations->time_ns);
    }
    text_printf(output, MARGIN, count, time, share);
}

/* An indirect branch must land on endbr64, so that stands before its block's probe. */
static const struct site *block_after(const struct annotations *annotations, asection *section,
                                      uint64_t offset)
{
    const uint8_t *code = object_section_bytes(annotations->object, section) + offset;
    const uint64_t block = offset + ENDBR64_BYTES + FAT_SITE_BYTES;
    if (block > section->size || memcmp(code, ENDBR64, ENDBR64_BYTES) != 0 ||
        !fat_is_probe(code + ENDBR64_BYTES))
        return NULL;
    return site_at(annotations, section->vma + block);
}

void annotate_instruction(struct annotations *annotations, asection *section, uint64_t offset,
                          struct text *output, struct text *statement)
{
    const struct site *site = site_at(annotations, section->vma + offset);
    const bool has_time = site;
    if (!site)
        site = block_after(annotations, section, offset);
    if (site && (site != annotations->current || annotations->instructions_left == 0)) {
        annotations->current = site;
        annotations->instructions_left = site->instructions;
    }
    if (annotations->instructions_left == 0) {
        annotate_blank(output);
        return;
    }
    annotations->instructions_left--;
    put_figures(annotations, annotations->current, has_time, output);
    if (has_time && site->limit)
        text_printf(statement, "  # %s", site->limit);
}
