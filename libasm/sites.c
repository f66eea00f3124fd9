/* GNU as is slow to make relocations, so it is asked for little more than room for each site.
   Only the first of a run of adjoining sites is an anchor, which ends in three 32-bit fields:

       the instance's number    __pim_issue@GOTPCREL    its record

   Here every site of the run gets its bytes, and its two relocations are derived from those. */

#include "config.h"

#include "libasm/job.h"
#include "libisa/fat.h"

#include <string.h>

enum { FIELD = sizeof(uint32_t), ANCHOR_NUMBER = FAT_SITE_LINK - 2 * FIELD };

struct table {
    Elf64_Rela *first, *end;
};

/* Takes back the relocation at OFFSET. It is the last, unless a .reloc came between. */
static bool take_call(struct table *table, uint64_t offset, Elf64_Rela *call)
{
    for (Elf64_Rela *at = table->end; at > table->first;) {
        if ((--at)->r_offset == offset && ELF64_R_TYPE(at->r_info) == R_X86_64_GOTPCREL) {
            *call = *at;
            memmove(at, at + 1, (size_t)(--table->end - at) * sizeof *at);
            return true;
        }
    }
    return false;
}

/* LINK is the anchor's last field. Returns how many sites it filled, which is at most MOST. */
static size_t fill_run(const struct job *job, const struct object *object, size_t index,
                       Elf64_Rela link, size_t most, struct table *table)
{
    const struct object_section *section = &object->sections[index];
    const uint64_t size = section->bytes ? section->header->sh_size : 0;
    uint64_t site = link.r_offset - FAT_SITE_LINK;
    Elf64_Rela call;
    if (site > size || size - site < FAT_SITE_BYTES ||
        !take_call(table, link.r_offset - FIELD, &call))
        return 0;
    uint32_t first = 0;
    memcpy(&first, section->bytes + site + ANCHOR_NUMBER, sizeof first);
    link.r_info = ELF64_R_INFO(ELF64_R_SYM(link.r_info), R_X86_64_PC32);
    call.r_addend = -FIELD;

    size_t count = 0;
    for (; count < most && first + count < job->instances.count; count++) {
        const struct instance *instance = &job->instances.items[first + count];
        if (!instance->isa || (count && !instance->adjoins) || size - site < FAT_SITE_BYTES)
            break;
        if (job->surveying)
            job->site_places[first + count] = (struct site_place){index, site};
        memcpy(section->bytes + site, FAT_BLANK_SITE, FAT_SITE_BYTES);
        call.r_offset = site + FAT_SITE_RETURN - FIELD;
        link.r_offset = site + FAT_SITE_LINK;
        *table->end++ = call;
        *table->end++ = link;
        link.r_addend += FAT_TAG_BYTES + instance->isa->word_bytes;
        site += FAT_SITE_BYTES;
    }
    return count;
}

size_t job_fill_sites(struct job *job, struct object *object, const bool *holds_records)
{
    size_t room = 2 * job->instances.count, filled = 0, count = 0;
    for (size_t i = 0; i < object->section_count; i++) {
        object_relocations(object, i, &count);
        room += count;
    }
    if (job->surveying)
        job->site_places = ARENA_NEW(job->arena, struct site_place, job->instances.count);
    struct table table = {.end = ARENA_NEW(job->arena, Elf64_Rela, room)};
    for (size_t i = 0; i < object->section_count; i++) {
        const Elf64_Rela *entries = object_relocations(object, i, &count);
        table.first = table.end;
        /* Only an anchor can name our labels, and so refer to the records. */
        for (size_t j = 0; j < count; j++) {
            if (ELF64_R_TYPE(entries[j].r_info) == R_X86_64_32 &&
                holds_records[object_symbol_section(object, ELF64_R_SYM(entries[j].r_info))])
                filled +=
                    fill_run(job, object, i, entries[j], job->instances.count - filled, &table);
            else
                *table.end++ = entries[j];
        }
        if (count)
            object_set_relocations(object, i, table.first, (size_t)(table.end - table.first));
    }
    return filled;
}
