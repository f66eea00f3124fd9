/* A stand-in keeps its object's note and description, so revisions are checked and
   meanings compiled just as for issued code. Common and absolute symbols stay as they
   are, for the host's linker to merge with the host's. An archive is copied with stand-ins
   for its device members, whose entries in the index are made anew. */

#include "config.h"

#include "ld/device/stand-in.h"

#include "ld/device/program.h"

#include <string.h>

struct archive_copy {
    const char *path, *copy;
    struct archive archive;
    struct stand_in **stand_ins; /* for each member, or NULL */
};

static bool is_in_section(const struct device_symbol *symbol)
{
    return symbol->section < DEVICE_COMMON;
}

static struct device_symbol imitate_symbol(const struct device_object *object,
                                           struct device_symbol symbol, enum stand_in_use use)
{
    if (symbol.section == DEVICE_UNDEFINED) {
        symbol.type = STT_NOTYPE;
        symbol.visibility = STV_DEFAULT;
    }
    if (!is_in_section(&symbol))
        return symbol;
    if (symbol.binding == STB_LOCAL)
        return (struct device_symbol){".Llocal", .section = symbol.section};
    const bool yields = use == STAND_IN_FINAL || object->sections.items[symbol.section].is_comdat;
    return (struct device_symbol){.name = symbol.name,
                                  .section = use == STAND_IN_FINAL ? 0 : symbol.section,
                                  .binding = yields ? STB_WEAK : symbol.binding,
                                  .type = STT_OBJECT,
                                  .visibility = symbol.visibility};
}

static struct device_section empty_section(const char *name, uint64_t flags, uint64_t size)
{
    static const uint8_t nothing[sizeof(uint64_t)];
    return (struct device_section){name, SHT_PROGBITS, flags, 1, .size = size, .bytes = nothing};
}

/* Its relocations are there for garbage collection to follow, so they share one place. */
static struct device_section mirror_section(struct arena *arena, const struct device_section *from)
{
    struct device_section mirror = empty_section(
        STAND_IN_SECTION, SHF_ALLOC | SHF_WRITE | (section_is_root(from) ? SHF_GNU_RETAIN : 0),
        sizeof(uint64_t));
    if (from->flags & SHF_ALLOC)
        VECTOR_EACH(relocation, &from->relocations)
            VECTOR_PUSH(
                arena, &mirror.relocations,
                (struct device_relocation){.type = R_X86_64_64, .symbol = relocation->symbol});
    return mirror;
}

static bool imitate(struct arena *arena, const struct device_object *object, enum stand_in_use use,
                    struct file *file, struct diagnostics *diag)
{
    struct device_object host = {object->name, EM_X86_64, object->isa, object->revision,
                                 .description = object->description};
    if (use == STAND_IN_FINAL)
        VECTOR_PUSH(arena, &host.sections, empty_section(".rodata" STAND_IN_SECTION, SHF_ALLOC, 0));
    else
        VECTOR_EACH(section, &object->sections)
            VECTOR_PUSH(arena, &host.sections, mirror_section(arena, section));
    VECTOR_PUSH(arena, &host.sections, empty_section(".note.GNU-stack", 0, 0));
    VECTOR_EACH(symbol, &object->symbols)
        if (use == STAND_IN_TRIAL || symbol->binding != STB_LOCAL)
            VECTOR_PUSH(arena, &host.symbols, imitate_symbol(object, *symbol, use));
    return device_write(arena, &host, file, diag);
}

static struct stand_in *add_stand_in(struct stand_ins *stand_ins, const char *name,
                                     const char *alias)
{
    struct stand_in *stand_in = ARENA_NEW(stand_ins->arena, struct stand_in, 1);
    stand_in->name = name;
    stand_in->alias = alias;
    *map_slot(&stand_ins->by_alias, alias, strlen(alias)) = stand_in;
    return stand_in;
}

static const char *read_object(struct stand_ins *stand_ins, const char *path,
                               struct diagnostics *diag)
{
    struct arena *arena = stand_ins->arena;
    const char *alias = temporary_path(arena, "device.o", diag);
    struct file file;
    if (!alias || !file_read(arena, path, &file, diag))
        return NULL;
    const char *input = stand_ins->original->standard_input;
    struct stand_in *stand_in = add_stand_in(stand_ins, path == input ? "-" : path, alias);
    VECTOR_PUSH(arena, &stand_ins->objects, stand_in);
    stand_ins_add_renaming(stand_ins, alias, stand_in->name);
    return device_read(arena, stand_in->name, file.bytes, file.length, &stand_in->object, diag)
               ? alias
               : NULL;
}

/* Members may share a name, so each stand-in gets one of its own. */
static struct stand_in *read_member(struct stand_ins *stand_ins, const char *archive,
                                    struct member *member, struct diagnostics *diag)
{
    struct arena *arena = stand_ins->arena;
    const char *alias = arena_printf(arena, "pim-device-%zu.o", stand_ins->by_alias.count);
    struct stand_in *stand_in = add_stand_in(stand_ins, member->name, alias);
    if (!device_read(arena, arena_printf(arena, "%s(%s)", archive, member->name), member->bytes,
                     member->length, &stand_in->object, diag))
        return NULL;
    member->name = alias;
    member->symbols.count = 0;
    VECTOR_EACH(symbol, &stand_in->object.symbols)
        if (symbol->binding != STB_LOCAL && symbol->section != DEVICE_UNDEFINED)
            VECTOR_PUSH(arena, &member->symbols, symbol->name);
    return stand_in;
}

static const char *read_archive(struct stand_ins *stand_ins, const char *path,
                                struct diagnostics *diag)
{
    struct arena *arena = stand_ins->arena;
    VECTOR_EACH(known, &stand_ins->archives)
        if (file_same((*known)->path, path))
            return (*known)->copy;
    struct archive_copy *copy = ARENA_NEW(arena, struct archive_copy, 1);
    *copy = (struct archive_copy){path, .copy = temporary_path(arena, "device.a", diag)};
    if (!copy->copy || !archive_read(arena, path, &copy->archive, diag))
        return NULL;
    copy->stand_ins = ARENA_NEW(arena, struct stand_in *, copy->archive.members.count);
    for (size_t i = 0; i < copy->archive.members.count; i++) {
        struct member *member = &copy->archive.members.items[i];
        if (device_is_object(member->bytes, member->length)) {
            copy->stand_ins[i] = read_member(stand_ins, path, member, diag);
        } else if (!copy->archive.has_index) {
            diag_error(diag, "the archive '%s' has no index; run ranlib to add one", path);
            return NULL;
        }
    }
    VECTOR_PUSH(arena, &stand_ins->archives, copy);
    stand_ins_add_renaming(stand_ins, copy->copy, path);
    return copy->copy;
}

bool stand_ins_read(struct stand_ins *stand_ins, struct arena *arena, const struct request *request,
                    const device_files *files, struct diagnostics *diag)
{
    *stand_ins = (struct stand_ins){arena, request, .by_alias.arena = arena};
    VECTOR_EACH(argument, &request->arguments)
        VECTOR_PUSH(arena, &stand_ins->arguments, *argument);
    VECTOR_EACH(file, files)
        stand_ins->arguments.items[file->argument] = file->is_archive
                                                         ? read_archive(stand_ins, file->path, diag)
                                                         : read_object(stand_ins, file->path, diag);
    return !diag->errors;
}

/* A trial link is read by its symbols, so it leaves out the options that remove any. */
static string_list without_stripping(struct arena *arena, const string_list *arguments)
{
    string_list kept = {0};
    bool drops_value = false;
    for (size_t i = 0; i < arguments->count; i++) {
        const bool is_linkers = strcmp(arguments->items[i], "-Xlinker") == 0;
        const char *word = arguments->items[i += is_linkers];
        const char *name = word[0] == '-' ? word + strspn(word, "-") : "";
        const char *value = skip_prefix(name, "retain-symbols-file");
        if (!drops_value && !value &&
            !is_word_of(is_linkers ? "s x strip-all discard-all" : "s", name)) {
            if (is_linkers)
                VECTOR_PUSH(arena, &kept, "-Xlinker");
            VECTOR_PUSH(arena, &kept, word);
        }
        drops_value = value && !*value;
    }
    return kept;
}

static bool write_archive(struct arena *arena, struct archive_copy *copy, enum stand_in_use use,
                          struct diagnostics *diag)
{
    for (size_t i = 0; i < copy->archive.members.count; i++) {
        struct file file;
        if (!copy->stand_ins[i])
            continue;
        if (!imitate(arena, &copy->stand_ins[i]->object, use, &file, diag))
            return false;
        copy->archive.members.items[i].bytes = file.bytes;
        copy->archive.members.items[i].length = file.length;
    }
    return archive_write(arena, &copy->archive, copy->copy, diag);
}

bool stand_ins_write(struct stand_ins *stand_ins, enum stand_in_use use, struct diagnostics *diag)
{
    struct arena *arena = stand_ins->arena;
    stand_ins->request = *stand_ins->original;
    stand_ins->request.arguments = stand_ins->arguments;
    if (use == STAND_IN_TRIAL) {
        /* What is missing is for the final link to tell. */
        string_list *arguments = &stand_ins->request.arguments;
        *arguments = without_stripping(arena, arguments);
        VECTOR_PUSH(arena, arguments, "-Wl,--unresolved-symbols=ignore-all,--noinhibit-exec");
    }
    VECTOR_EACH(stand_in, &stand_ins->objects) {
        struct file file;
        if (!imitate(arena, &(*stand_in)->object, use, &file, diag) ||
            !file_write((*stand_in)->alias, file.bytes, file.length, diag))
            return false;
    }
    VECTOR_EACH(copy, &stand_ins->archives)
        if (!write_archive(arena, *copy, use, diag))
            return false;
    return true;
}

struct stand_in *stand_in_of(const struct stand_ins *stand_ins, const struct traced_file *file)
{
    const char *alias = file->member ? file->member : file->path;
    return map_get(&stand_ins->by_alias, alias, strlen(alias));
}

void stand_ins_add_renaming(struct stand_ins *stand_ins, const char *from, const char *to)
{
    VECTOR_PUSH(stand_ins->arena, &stand_ins->renamings, (struct renaming){from, to});
}

const char *stand_ins_rename(const struct stand_ins *stand_ins, const char *text)
{
    struct text result = {.arena = stand_ins->arena};
    while (*text) {
        const struct renaming *found = NULL;
        VECTOR_EACH(renaming, &stand_ins->renamings)
            if (*text == *renaming->from && skip_prefix(text, renaming->from))
                found = renaming;
        if (found)
            text_puts(&result, found->to);
        else
            text_append(&result, text, 1);
        text += found ? strlen(found->from) : 1;
    }
    return text_string(&result);
}
