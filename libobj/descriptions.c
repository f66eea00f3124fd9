/* The section is a list of strings, so linkers merge the repeats themselves. */

#include "config.h"

#include "libobj/descriptions.h"

#include "libisa/fat.h"

#include <string.h>

const struct description *descriptions_add(struct arena *arena, const char *record,
                                           description_list *list, struct diagnostics *diag)
{
    VECTOR_EACH(known, list)
        if (strcmp(description_record(arena, *known), record) == 0)
            return *known;
    const struct description *description = description_from_record(arena, record, diag);
    if (description)
        VECTOR_PUSH(arena, list, description);
    return description;
}

static bool read_section(struct arena *arena, Elf_Scn *section, description_list *list,
                         struct diagnostics *diag)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    if (!data || !data->d_buf)
        return false;
    const char *at = data->d_buf, *end = at + data->d_size;
    for (; at < end; at += strlen(at) + 1)
        if (!memchr(at, '\0', (size_t)(end - at)) ||
            (*at && !descriptions_add(arena, at, list, diag)))
            return false;
    return true;
}

bool descriptions_read(struct arena *arena, const struct image *image, description_list *list,
                       struct diagnostics *diag)
{
    for (struct image_section section = {0}; image_next_section(image, &section);)
        if (strcmp(section.name, FAT_DESCRIPTION_SECTION) == 0 &&
            !read_section(arena, section.section, list, diag))
            return diag_error(diag, "'%s' has a %s section that is damaged, or of a later release",
                              image->name, FAT_DESCRIPTION_SECTION);
    return true;
}

void descriptions_of_program(struct arena *arena, const char *path, description_list *list)
{
    struct diagnostics ignored = {.tool = "", .text.arena = arena};
    struct image image;
    if (!image_open(&image, path, 0))
        return;
    descriptions_read(arena, &image, list, &ignored);
    image_close(&image);
}
