/* SPDX-License-Identifier: MIT */
/* An entry names its site by a file and an address as linked, so that pim-sim can look up the
   function and the source line. */

#include "config.h"

#include "sim/runtime/entries.h"

#include "sim/runtime/failure.h"
#include "sim/runtime/image.h"
#include "sim/runtime/system.h"

#include <string.h>

/* An image that this process has named in the channel. */
struct known_image {
    const struct known_image *older;
    uint32_t number;
    char name[];
};

static void write_path(char path[PATH_MAX], const char *name)
{
    if (!*name) {
        SYSCALL(readlink, "/proc/self/exe", path, PATH_MAX - 1);
        return;
    }
    size_t length = 0;
    if (*name != '/' && SYSCALL(getcwd, path, PATH_MAX - 1) > 0) {
        length = strlen(path);
        path[length++] = '/';
    }
    memcpy(path + length, name, smaller(strlen(name), PATH_MAX - 1 - length));
}

/* Names the image once, however many processes load it. */
static uint32_t publish(const char *name)
{
    struct channel *channel = pimsim_channel;
    char *path = pimsim_allocate(PATH_MAX);
    write_path(path, name);
    const uint64_t count = smaller(channel->image_count, CHANNEL_MAX_IMAGES);
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(channel->images[i], path) == 0)
            return i;

    const uint32_t number = atomic_fetch_add(&channel->image_count, 1);
    if (number >= CHANNEL_MAX_IMAGES)
        pimsim_refuse(NULL, "more than %d files have PIM code or probes", CHANNEL_MAX_IMAGES);
    memcpy(channel->images[number], path, strlen(path));
    return number;
}

static uint32_t image_number(const char *name)
{
    static const struct known_image *_Atomic newest;
    for (const struct known_image *known = newest; known; known = known->older)
        if (strcmp(known->name, name) == 0)
            return known->number;

    /* Its size must not depend on a path, since the simulator's mappings move the program's. */
    struct known_image *known = pimsim_allocate(sizeof *known + PATH_MAX);
    memcpy(known->name, name, smaller(strlen(name), PATH_MAX - 1));
    known->number = publish(name);
    known->older = newest;
    while (!atomic_compare_exchange_weak(&newest, &known->older, known))
        continue;
    return known->number;
}

struct channel_site *pimsim_register_site(const struct image *image, const uint8_t *code)
{
    if (!pimsim_channel)
        return NULL;
    const uint32_t number = atomic_fetch_add(&pimsim_channel->site_count, 1);
    if (number >= CHANNEL_MAX_SITES)
        pimsim_refuse(NULL, "more than %d different PIM instructions and probes ran",
                      CHANNEL_MAX_SITES);
    struct channel_site *entry = &pimsim_channel->sites[number];
    entry->address = (uintptr_t)code - image->base;
    entry->image = image_number(image->name);
    return entry;
}
