/* Traits come from the undefined symbols, the stack note and the
   dynamic section. What is damaged counts as absent: the linker reports it. */

#include "config.h"

#include "libobj/traits.h"

#include "libisa/fat.h"

const char *const simulator_names[] = {FAT_ENTRY_SYMBOL,
                                       FAT_PROBE_SYMBOL,
                                       "pim_alloc",
                                       "pim_alloc_local",
                                       "pim_find_kernel",
                                       "pim_free",
                                       "pim_free_local",
                                       "pim_lane_count",
                                       "pim_lane_quadrant",
                                       "pim_launch",
                                       "pim_poll",
                                       "pim_run",
                                       "pim_set_launch_limit",
                                       "pim_sim_is_timed",
                                       "pim_sim_parameter",
                                       "pim_wait",
                                       NULL};

static bool is_simulators(const char *name)
{
    const char *const *known = simulator_names;
    while (*known && strcmp(*known, name) != 0)
        known++;
    return *known;
}

/* Manglings that the Itanium ABI gives to std::, operators new and delete, and
   the support for exceptions and casts. Other names are the user's to define. */
static bool is_cxx_run_time(const char *name)
{
    const char *mangled = skip_prefix(name, "_Z");
    if (!mangled)
        return (skip_prefix(name, "__cxa_") && !strstr(name, "atexit") &&
                !strstr(name, "finalize")) ||
               skip_prefix(name, "__gxx_") || skip_prefix(name, "__dynamic_cast");
    if (strstr(mangled, "__cxxabiv1") || strstr(mangled, "__gnu_cxx") || skip_prefix(mangled, "TI"))
        return true;
    mangled += strspn(mangled, "TVNKRO");
    return *mangled == 'S' || *mangled == 'n' || *mangled == 'd';
}

static void read_undefined(const struct image *image, const struct image_section *table,
                           struct traits *traits)
{
    Elf_Data *data = elf_getdata(table->section, NULL);
    GElf_Sym symbol;
    for (int i = (int)table->header.sh_info; gelf_getsym(data, i, &symbol); i++) {
        if (symbol.st_shndx != SHN_UNDEF || GELF_ST_BIND(symbol.st_info) == STB_WEAK)
            continue;
        const char *name = elf_strptr(image->elf, table->header.sh_link, symbol.st_name);
        /* What an object leaves undefined may be the user's own function of that name. */
        traits->calls_simulator |= name && !traits->is_relocatable && is_simulators(name);
        if (name && name[0] == '_') {
            traits->issues |=
                strcmp(name, FAT_ENTRY_SYMBOL) == 0 || strcmp(name, FAT_PROBE_SYMBOL) == 0;
            traits->needs_cxx |= is_cxx_run_time(name);
        }
    }
}

static void read_dynamic(struct arena *arena, const struct image *image,
                         const struct image_section *table, struct traits *traits)
{
    Elf_Data *data = elf_getdata(table->section, NULL);
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_SONAME)
            continue;
        const char *name = elf_strptr(image->elf, table->header.sh_link, entry.d_un.d_val);
        if (!name)
            continue;
        name = arena_strdup(arena, name);
        if (entry.d_tag == DT_SONAME)
            traits->soname = name;
        else
            VECTOR_PUSH(arena, &traits->needed, name);
    }
}

struct traits traits_read(struct arena *arena, const struct image *image)
{
    struct traits traits = {.is_relocatable = image->header.e_type == ET_REL};
    for (struct image_section section = {0}; image_next_section(image, &section);) {
        if (section.header.sh_type == (traits.is_relocatable ? SHT_SYMTAB : SHT_DYNSYM))
            read_undefined(image, &section, &traits);
        else if (section.header.sh_type == SHT_DYNAMIC)
            read_dynamic(arena, image, &section, &traits);
        else if (strcmp(section.name, ".note.GNU-stack") == 0)
            traits.executes_stack = section.header.sh_flags & SHF_EXECINSTR;
    }
    return traits;
}
