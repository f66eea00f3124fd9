/* The trial link shows whose definition won and what garbage collection spared. The files
   that it took give the names for messages. */

#include "config.h"

#include "ld/device/host.h"

#include "libisa/image.h"

#include <string.h>

static size_t section_index(const struct image *image, const char *name)
{
    for (struct image_section section = {0}; image_next_section(image, &section);)
        if (strcmp(section.name, name) == 0)
            return elf_ndxscn(section.section);
    return SHN_UNDEF;
}

/* A stand-in has its object's absolute symbols just as they are. */
static bool is_same_number(const GElf_Sym *linked, const struct device_symbol *symbol)
{
    return linked->st_shndx == SHN_ABS && symbol->section == DEVICE_ABSOLUTE &&
           linked->st_value == symbol->value;
}

static void read_trial(struct program *program, const struct image *image)
{
    const size_t stand_ins = section_index(image, STAND_IN_SECTION);
    struct image_symbols table = image_symbols(image, SHT_SYMTAB);
    for (uint32_t i = 1; image_read_symbol(&table, i); i++) {
        struct global *global = program_find(program, table.name);
        if (!global || !global->unit || table.symbol.st_shndx == SHN_UNDEF)
            continue;
        if (table.symbol.st_shndx == stand_ins)
            global->is_root = true;
        else if (GELF_ST_BIND(table.symbol.st_info) != STB_LOCAL &&
                 global->symbol->binding == STB_WEAK &&
                 !is_same_number(&table.symbol, global->symbol))
            global->unit = NULL;
    }
}

/* Compilers call through the PLT or, with -fno-plt, through the GOT. */
static bool is_call(const GElf_Rela *relocation, const Elf_Data *code)
{
    const uint64_t type = GELF_R_TYPE(relocation->r_info), offset = relocation->r_offset;
    if (type != R_X86_64_GOTPCRELX && type != R_X86_64_GOTPCREL)
        return type == R_X86_64_PLT32 || type == R_X86_64_JUMP_SLOT;
    if (!code || !code->d_buf || offset < 2 || offset > code->d_size)
        return false;
    const char *opcode = (const char *)code->d_buf + offset - 2;
    return memcmp(opcode, "\xff\x15", 2) == 0 || memcmp(opcode, "\xff\x25", 2) == 0;
}

/* Reports each call of a name that KERNELS maps to the file that defines it, once. */
static void check_calls(struct image_symbols *table, const char *file, struct map *kernels,
                        struct diagnostics *diag)
{
    const struct image *image = table->image;
    for (struct image_section section = {0}; image_next_section(image, &section);) {
        if (section.header.sh_type != SHT_RELA)
            continue;
        Elf_Data *data = elf_getdata(section.section, NULL);
        const Elf_Data *code = elf_getdata(elf_getscn(image->elf, section.header.sh_info), NULL);
        GElf_Rela relocation;
        for (int i = 0; gelf_getrela(data, i, &relocation); i++) {
            if (!is_call(&relocation, code) ||
                !image_read_symbol(table, GELF_R_SYM(relocation.r_info)) ||
                table->symbol.st_shndx != SHN_UNDEF)
                continue;
            void **definer = map_slot(kernels, table->name, strlen(table->name));
            if (*definer)
                diag_error(diag,
                           "'%s' calls '%s', which is a device kernel in '%s'; "
                           "start it with pim_launch",
                           file, table->name, (const char *)*definer);
            *definer = NULL;
        }
    }
}

static void add_kernel(struct map *kernels, const char *name, const char *definer)
{
    *map_slot(kernels, name, strlen(name)) = arena_strdup(kernels->arena, definer);
}

static void note_definition(struct program *program, struct global *global, const char *file,
                            const GElf_Sym *symbol, bool is_shared)
{
    const uint8_t type = GELF_ST_TYPE(symbol->st_info);
    const bool is_strong = !is_shared && GELF_ST_BIND(symbol->st_info) != STB_WEAK;
    /* No library can meet a hidden reference. */
    if (is_shared && !global->unit && global->visibility != STV_DEFAULT)
        return;
    if (!global->host_definer || is_strong) {
        global->host_definer = file;
        global->host_type = type == STT_GNU_IFUNC ? STT_FUNC : type;
    }
    /* Else the callers of a library's function would be bound to a kernel of that name. */
    if (is_shared && global->host_type == STT_FUNC && global->unit)
        global->visibility = STV_HIDDEN;
    if (!global->unit || !is_strong)
        return;
    if (global->symbol->binding == STB_WEAK)
        global->unit = NULL;
    else if (symbol->st_shndx != SHN_COMMON && !program->allows_duplicates)
        diag_error_at(program->diag, global_place(global),
                      "'%s' is defined in both '%s' and, for the host, '%s'", global->name,
                      global->unit->object->name, file);
}

/* Such a reference was made to some other library's symbol. */
static bool is_versioned(const struct image *image, uint32_t symbol)
{
    struct image_section table;
    GElf_Versym version = 0;
    return image_find_section(image, SHT_GNU_versym, &table) &&
           gelf_getversym(elf_getdata(table.section, NULL), (int)symbol, &version) &&
           version > VER_NDX_GLOBAL;
}

struct comparison {
    struct program *program;
    const struct stand_ins *stand_ins;
};

static void compare_file(const struct image *image, const struct traced_file *traced, void *data)
{
    const struct comparison *comparison = data;
    struct program *program = comparison->program;
    if (!image || stand_in_of(comparison->stand_ins, traced))
        return;
    const char *file = stand_ins_rename(comparison->stand_ins, image->name);
    const bool is_shared = image->header.e_type == ET_DYN;
    struct image_symbols table = image_symbols(image, is_shared ? SHT_DYNSYM : SHT_SYMTAB);
    struct map kernels = {.arena = program->arena};
    for (uint32_t i = table.header.sh_info; image_read_symbol(&table, i); i++) {
        struct global *global = program_find(program, table.name);
        if (!global)
            continue;
        if (table.symbol.st_shndx != SHN_UNDEF) {
            note_definition(program, global, file, &table.symbol, is_shared);
            continue;
        }
        global->host_user = file;
        if (destination_of_global(global).kind != TO_CODE)
            continue;
        if (is_shared && is_versioned(image, i) && GELF_ST_TYPE(table.symbol.st_info) == STT_FUNC)
            global->visibility = STV_HIDDEN;
        else if (strcmp(global->name, "main") == 0) /* the start-up code calls it by a pointer */
            diag_error_at(program->diag, global_place(global),
                          "'main' in '%s' is a device kernel, but a program starts on the host",
                          global->unit->object->name);
        else
            add_kernel(&kernels, global->name, global->unit->object->name);
    }
    if (kernels.count)
        check_calls(&table, file, &kernels, program->diag);
}

void host_compare(struct program *program, const struct stand_ins *stand_ins,
                  const struct trace *trace, const char *path)
{
    struct image trial;
    if (image_open(&trial, path, 0)) {
        read_trial(program, &trial);
        image_close(&trial);
    }
    inputs_visit(program->arena, trace, compare_file, &(struct comparison){program, stand_ins});
}

static bool is_kernel(const struct image_symbols *table)
{
    const GElf_Sym *symbol = &table->symbol;
    if (symbol->st_size != sizeof(struct pim_kernel) || GELF_ST_TYPE(symbol->st_info) != STT_OBJECT)
        return false;
    Elf_Scn *section = elf_getscn(table->image->elf, symbol->st_shndx);
    const Elf_Data *data = elf_getdata(section, NULL);
    GElf_Shdr header;
    const uint32_t magic = PIM_KERNEL_MAGIC;
    if (!data || !data->d_buf || data->d_size < sizeof magic || !gelf_getshdr(section, &header))
        return false;
    const uint64_t offset = symbol->st_value - header.sh_addr;
    return offset <= data->d_size - sizeof magic &&
           memcmp((const char *)data->d_buf + offset, &magic, sizeof magic) == 0;
}

void host_check_library_calls(struct arena *arena, const struct image *output,
                              const input_list *libraries, struct diagnostics *diag)
{
    struct map kernels = {.arena = arena};
    VECTOR_EACH(library, libraries) {
        struct image image;
        if (!image_open(&image, library->name, 0))
            continue;
        struct image_symbols table = image_symbols(&image, SHT_DYNSYM);
        for (uint32_t i = table.header.sh_info; image_read_symbol(&table, i); i++)
            if (is_kernel(&table))
                add_kernel(&kernels, table.name, library->name);
        image_close(&image);
    }
    struct image_symbols table = image_symbols(output, SHT_DYNSYM);
    if (kernels.count)
        check_calls(&table, output->name, &kernels, diag);
}
