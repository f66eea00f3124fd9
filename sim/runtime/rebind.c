/* SPDX-License-Identifier: MIT */
/* When only a shared library has PIM code, the C library comes before libpimsim in
   the dynamic linker's search, and the program's calls miss the stand-ins. This does
   what the dynamic linker would have done in the other order: it rewrites the slots
   of the global offset tables. */

#include "config.h"

#include "sim/runtime/signals.h"
#include "sim/runtime/system.h"

#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

struct rebinding {
    const struct stand_in *stand_ins;
    size_t count;

    uintptr_t base, read_only_start, read_only_end;
    uintptr_t tags[DT_NUM]; /* the dynamic section's values */
};

static const void *table(const struct rebinding *job, int tag)
{
    /* The dynamic linker relocates these in place, unless the section is read-only. */
    const uintptr_t address = job->tags[tag];
    return (const void *)(address < job->base ? job->base + address : address);
}

static void rewrite(const struct rebinding *job, uintptr_t slot, void (*function)(void))
{
    const uintptr_t page = slot & -(uintptr_t)PAGE_BYTES;
    const bool is_read_only = page >= job->read_only_start && page < job->read_only_end;
    if (is_read_only && SYSCALL(mprotect, page, PAGE_BYTES, PROT_READ | PROT_WRITE) < 0)
        return;
    *(void (**)(void))slot = function;
    if (is_read_only)
        SYSCALL(mprotect, page, PAGE_BYTES, PROT_READ);
}

static void rebind_table(const struct rebinding *job, int table_tag, int size_tag)
{
    const Elf64_Rela *relocations = table(job, table_tag);
    const Elf64_Sym *symbols = table(job, DT_SYMTAB);
    const char *names = table(job, DT_STRTAB);
    for (size_t i = 0; i < job->tags[size_tag] / sizeof *relocations; i++) {
        const uint64_t type = ELF64_R_TYPE(relocations[i].r_info);
        if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT)
            continue;
        const char *name = names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
        for (size_t j = 0; j < job->count; j++)
            if (strcmp(name, job->stand_ins[j].name) == 0)
                rewrite(job, job->base + relocations[i].r_offset, job->stand_ins[j].function);
    }
}

static int rebind_image(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct rebinding job = *(const struct rebinding *)data;
    job.base = info->dlpi_addr;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        const uintptr_t start = job.base + segment->p_vaddr;
        if (segment->p_type == PT_GNU_RELRO) {
            job.read_only_start = start & -(uintptr_t)PAGE_BYTES;
            job.read_only_end = (start + segment->p_memsz) & -(uintptr_t)PAGE_BYTES;
        } else if (segment->p_type == PT_DYNAMIC) {
            for (const Elf64_Dyn *entry = (const void *)start; entry->d_tag != DT_NULL; entry++)
                if (entry->d_tag > 0 && entry->d_tag < DT_NUM)
                    job.tags[entry->d_tag] = entry->d_un.d_val;
        }
    }
    rebind_table(&job, DT_RELA, DT_RELASZ);
    rebind_table(&job, DT_JMPREL, DT_PLTRELSZ);
    return 0;
}

void pimsim_rebind(const struct stand_in *stand_ins, size_t count)
{
    dl_iterate_phdr(rebind_image, &(struct rebinding){.stand_ins = stand_ins, .count = count});
}
