/* Descriptions and extensions: from a file, from the record in an object, and on
   through everything that pim-isagen makes of them. The description's own
   boundary tests then drive the engine over tables that nobody wrote by hand. */

#include "config.h"

#include "isagen/emit.h"
#include "testsuite/fuzz/round-trip.h"

#include <string.h>

static void try_boundaries(const struct fuzz *fuzz, const struct description *description,
                           const struct pim_isa *sample)
{
    struct text lines = {.arena = fuzz->arena};
    emit_tests(sample, &lines, fuzz->diag);
    for (const char *line = text_string(&lines), *end; (end = strchr(line, '\n')); line = end + 1) {
        const char *text = strchr(line, ' ') + 1;
        const int length = (int)(end - text);
        REQUIRE(round_trip_text(fuzz, description->isa, text, (size_t)length) ||
                    !skip_prefix(line, "accept"),
                "'%.*s' is within its limits, but is refused", length, text);
    }
}

static void use(const struct fuzz *fuzz, const struct description *description)
{
    struct text out = {.arena = fuzz->arena};
    emit_table_data(description->own, &out);
    emit_carried_lanes(description->own, "lanes", "", &out, fuzz->diag);

    /* The last entries stand for all, which would take most of the time. */
    enum { SAMPLED = 4 };
    struct pim_isa sample = *description->isa;
    if (sample.opcode_count > SAMPLED) {
        sample.opcodes += sample.opcode_count - SAMPLED;
        sample.opcode_count = SAMPLED;
    }
    try_boundaries(fuzz, description, &sample);

    static emitter *const emitters[] = {emit_manual, emit_header, emit_lanes};
    if (!description->base)
        emitters[fuzz->input.length % COUNT_OF(emitters)](description->isa, &out, fuzz->diag);
}

bool fuzz_target(const struct fuzz *fuzz)
{
    struct file file = fuzz->input;
    const struct description *description;
    if (skip_prefix(file.bytes, "pim-isa ")) {
        description = description_from_record(fuzz->arena, file.bytes, fuzz->diag);
        if (description)
            emit_table_data(description->own, &(struct text){.arena = fuzz->arena});
        return description;
    }
    description = file_normalize(fuzz->arena, &file, fuzz->diag)
                      ? description_read(fuzz->arena, &file, fuzz->diag)
                      : NULL;
    fuzz_verdict(fuzz->diag, description);
    if (description)
        use(fuzz, description);
    return description;
}
