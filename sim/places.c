/* Turns the channel's sites into functions, source lines and text. The program can
   write over the channel, so no number in it is trusted. */

#include "config.h"

#include "libobj/code.h"
#include "libobj/fingerprint.h"
#include "libobj/site.h"
#include "libobj/symbols.h"
#include "sim/code.h"
#include "sim/run.h"

#define UNKNOWN "??"

struct sim_image {
    const char *path, *fingerprint;
    bool is_open, has_read_codes;
    struct object object;
    device_codes codes;
    struct diagnostics ignored; /* a file that is gone or damaged only costs names */
};

size_t site_count(const struct run *run)
{
    const size_t count = run->channel->site_count;
    return count < CHANNEL_MAX_SITES ? count : CHANNEL_MAX_SITES;
}

const struct channel_site *site_entry(const struct run *run, size_t site)
{
    return &run->channel->sites[site % CHANNEL_MAX_SITES];
}

static struct sim_image *image_of(struct run *run, size_t site)
{
    const size_t number = site_entry(run, site)->image % CHANNEL_MAX_IMAGES;
    if (!run->images[number]) {
        struct sim_image *image = run->images[number] = ARENA_NEW(run->arena, struct sim_image, 1);
        image->path = arena_printf(run->arena, "%.*s", PATH_MAX, run->channel->images[number]);
        image->ignored = (struct diagnostics){.tool = run->diag->tool, .text.arena = run->arena};
        image->is_open = object_open(&image->object, image->path, image->path, &image->ignored);
    }
    return run->images[number];
}

struct object *site_object(struct run *run, size_t site)
{
    struct sim_image *image = image_of(run, site);
    return image->is_open ? &image->object : NULL;
}

const char *site_fingerprint(struct run *run, size_t site)
{
    struct sim_image *image = image_of(run, site);
    if (image->is_open && !image->fingerprint)
        image->fingerprint = object_fingerprint(&image->object);
    return image->fingerprint;
}

const struct device_code *site_code(struct run *run, size_t site)
{
    struct sim_image *image = image_of(run, site);
    const struct channel_site *entry = site_entry(run, site);
    if (!entry->is_launched || !image->is_open)
        return NULL;
    if (!image->has_read_codes)
        code_read_images(&image->object, &run->target, &image->codes);
    image->has_read_codes = true;
    VECTOR_EACH(code, &image->codes)
        if (entry->address - code->host_address < code->size)
            return code;
    return NULL;
}

const char *site_function(struct run *run, size_t site)
{
    struct sim_image *image = image_of(run, site);
    const uint64_t address = site_entry(run, site)->address;
    const struct device_code *code = site_code(run, site);
    if (code) {
        const struct code_symbol *function = code_function_at(code, address - code->host_address);
        return function ? function->name : UNKNOWN;
    }
    asection *section = image->is_open ? object_section_at(&image->object, address) : NULL;
    const struct symbol *symbol =
        section ? symbols_function_at(&image->object, section, address) : NULL;
    return symbol ? bfd_asymbol_name(symbol->bfd) : UNKNOWN;
}

const struct site_place *site_place(struct run *run, size_t site)
{
    void **known = map_slot(&run->places, &site, sizeof site);
    if (*known)
        return *known;

    struct sim_image *image = image_of(run, site);
    struct site_description found = {0};
    const struct device_code *code = site_code(run, site);
    if (code)
        found = describe_word(run->arena, code, site_entry(run, site)->address);
    else if (image->is_open)
        found = site_describe(&image->object, &run->target, site_entry(run, site)->address);
    struct site_place *place = *known = ARENA_NEW(run->arena, struct site_place, 1);
    place->function = site_function(run, site);
    place->instruction = found.text ? found.text : UNKNOWN;
    place->source = found.file && found.line ? (struct place){found.file, found.line}
                                             : (struct place){image->path};
    return place;
}

void close_images(struct run *run)
{
    for (size_t i = 0; i < CHANNEL_MAX_IMAGES; i++)
        if (run->images[i] && run->images[i]->is_open)
            object_close(&run->images[i]->object);
}
