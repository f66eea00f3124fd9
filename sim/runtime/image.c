/* SPDX-License-Identifier: MIT */
/* Finds images through the dynamic linker's list, and reads their notes. */

#include "config.h"

#include "sim/runtime/image.h"

#include "sim/runtime/failure.h"
#include "sim/runtime/system.h"

#include <dlfcn.h>
#include <sys/auxv.h>

struct search {
    uintptr_t address;
    struct image *image;
};

static int match_image(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    const struct search *search = data;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            search->address - info->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            *search->image =
                (struct image){info->dlpi_addr, info->dlpi_name, info->dlpi_phdr, info->dlpi_phnum};
            return 1;
        }
    }
    return 0;
}

/* dl_iterate_phdr takes a lock. A signal handler may have interrupted its holder, and in the
   child of a fork its holder may be gone. This takes none, but needs an image that has its
   headers in its first page, as all do that were linked without a script of their own. */
static bool search_without_lock(struct search *search)
{
#if __GLIBC_PREREQ(2, 35)
    struct dl_find_object found;
    if (_dl_find_object((void *)search->address, &found) != 0)
        return false;
    struct dl_phdr_info info = {.dlpi_addr = found.dlfo_link_map->l_addr,
                                .dlpi_name = found.dlfo_link_map->l_name};
    const ElfW(Ehdr) *header = found.dlfo_map_start;
    if (!*info.dlpi_name) {
        info.dlpi_phdr = (const void *)getauxval(AT_PHDR);
        info.dlpi_phnum = (uint16_t)getauxval(AT_PHNUM);
    } else if (memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
               header->e_phoff + header->e_phnum * sizeof *info.dlpi_phdr <= PAGE_BYTES) {
        info.dlpi_phdr = (const void *)((const char *)header + header->e_phoff);
        info.dlpi_phnum = header->e_phnum;
    }
    return match_image(&info, sizeof info, search);
#else
    (void)search;
    return false;
#endif
}

void pimsim_find_image(const void *address, struct image *image)
{
    struct search search = {(uintptr_t)address, image};
    if (!search_without_lock(&search) && !dl_iterate_phdr(match_image, &search))
        pimsim_refuse(NULL, "the PIM code at %p is in no program or library", address);
}

bool pimsim_next_note(struct note_cursor *cursor, uint32_t type)
{
    const struct image *image = cursor->image;
    for (; cursor->segment < image->segment_count; cursor->segment++, cursor->offset = 0) {
        const ElfW(Phdr) *segment = &image->segments[cursor->segment];
        const size_t alignment = segment->p_align == 8 ? 8 : 4;
        while (segment->p_type == PT_NOTE &&
               cursor->offset + sizeof(ElfW(Nhdr)) <= segment->p_memsz) {
            const ElfW(Nhdr) *note =
                (const void *)(image->base + segment->p_vaddr + cursor->offset);
            const size_t start = round_up(sizeof *note + note->n_namesz, alignment);
            if (cursor->offset + start + note->n_descsz > segment->p_memsz)
                break;
            cursor->offset += round_up(start + note->n_descsz, alignment);
            cursor->descriptor = (const uint8_t *)note + start;
            cursor->size = note->n_descsz;
            if (note->n_type == type && note->n_namesz == sizeof FAT_NOTE_OWNER &&
                memcmp(note + 1, FAT_NOTE_OWNER, sizeof FAT_NOTE_OWNER) == 0)
                return true;
        }
    }
    return false;
}

struct fat_note pimsim_image_note(const struct image *image, const struct site *site,
                                  const char *isa)
{
    const size_t isa_size = strlen(isa) + 1;
    for (struct note_cursor cursor = {image}; pimsim_next_note(&cursor, FAT_NOTE_ISA);) {
        const struct fat_note *note = (const void *)cursor.descriptor;
        if (cursor.size >= sizeof(uint32_t) && note->format_version != FAT_FORMAT_VERSION)
            pimsim_refuse(site, "this file is in version %u of the format, not %d",
                          note->format_version, FAT_FORMAT_VERSION);
        if (cursor.size < sizeof *note + isa_size || memcmp(note + 1, isa, isa_size) != 0)
            continue;
        if (__builtin_popcount(note->vpu_bytes) != 1)
            pimsim_refuse(site, FAT_NOTE_SECTION " gives a VPU %u bytes", note->vpu_bytes);
        return *note;
    }
    pimsim_refuse(site, "this file's " FAT_NOTE_SECTION " does not describe its code for %s", isa);
}
