/* The file is mapped here and libelf given the memory, so that a member of an
   archive is opened like any other file and no descriptor stays open. */

#include "config.h"

#include "libobj/image.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool map_file(struct image *image, const char *path)
{
    /* Even opening a pipe would disturb its writer. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    void *mapping = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
    close(descriptor);
    if (mapping == MAP_FAILED)
        return false;
    image->mapping = mapping;
    image->mapped_bytes = (size_t)status.st_size;
    return true;
}

bool image_open(struct image *image, const char *path, uint64_t offset)
{
    *image = (struct image){.name = path};
    elf_version(EV_CURRENT);
    if (map_file(image, path) && offset < image->mapped_bytes)
        image->elf = elf_memory((char *)image->mapping + offset, image->mapped_bytes - offset);
    if (image->elf && gelf_getclass(image->elf) == ELFCLASS64 &&
        gelf_getehdr(image->elf, &image->header) && image->header.e_machine == EM_X86_64 &&
        image->header.e_ident[EI_DATA] == ELFDATA2LSB)
        return true;
    image_close(image);
    return false;
}

void image_close(struct image *image)
{
    elf_end(image->elf);
    if (image->mapping)
        munmap(image->mapping, image->mapped_bytes);
    *image = (struct image){.name = image->name};
}

bool image_next_section(const struct image *image, struct image_section *cursor)
{
    size_t names = 0;
    if (elf_getshdrstrndx(image->elf, &names) != 0)
        return false;
    cursor->section = elf_nextscn(image->elf, cursor->section);
    if (!gelf_getshdr(cursor->section, &cursor->header))
        return false;
    const char *name = elf_strptr(image->elf, names, cursor->header.sh_name);
    cursor->name = name ? name : "";
    return true;
}

bool image_find_section(const struct image *image, uint32_t type, struct image_section *found)
{
    for (*found = (struct image_section){0}; image_next_section(image, found);)
        if (found->header.sh_type == type)
            return true;
    return false;
}

bool image_find_segment(const struct image *image, uint32_t type, GElf_Phdr *found)
{
    for (int i = 0; gelf_getphdr(image->elf, i, found); i++)
        if (found->p_type == type)
            return true;
    return false;
}

struct image_symbols image_symbols(const struct image *image, uint32_t type)
{
    struct image_section table;
    if (!image_find_section(image, type, &table))
        return (struct image_symbols){.image = image};
    return (struct image_symbols){image, elf_getdata(table.section, NULL), .header = table.header};
}

bool image_read_symbol(struct image_symbols *symbols, uint64_t index)
{
    if (!gelf_getsym(symbols->data, (int)index, &symbols->symbol))
        return false;
    const char *name =
        elf_strptr(symbols->image->elf, symbols->header.sh_link, symbols->symbol.st_name);
    symbols->name = name ? name : "";
    return true;
}
