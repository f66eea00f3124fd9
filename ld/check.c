/* The output holds the note of every object that went into it, so it can stand
   for them all. The inputs are read only when there is a fault to name. */

#include "config.h"

#include "ld/check.h"

#include "ld/agreement.h"
#include "ld/device/host.h"

#include <string.h>

static bool holds_note(const isa_notes *notes, const struct isa_note *wanted)
{
    VECTOR_EACH(note, notes)
        if (strcmp(note->isa, wanted->isa) == 0 &&
            memcmp(&note->fields, &wanted->fields, sizeof note->fields) == 0)
            return true;
    return false;
}

/* The objects that may be behind a disagreement. The trace cannot tell apart two members
   with one name, so a note counts only if it reached the output. */
static input_list linked_objects(struct cli *cli, const struct trace *trace,
                                 const struct device_link *devices, const isa_notes *linked)
{
    input_list inputs = {0};
    inputs_add_objects(&cli->arena, trace, &inputs, &cli->diag);
    VECTOR_EACH(input, &inputs) {
        if (devices)
            input->name = device_link_rename(devices, input->name);
        VECTOR_EACH(note, &input->notes)
            if (!holds_note(linked, note))
                input->notes.count = 0;
    }
    return inputs;
}

bool check_output(struct cli *cli, const struct request *request, const struct trace *trace,
                  const struct device_link *devices, const struct image *image, const char *path)
{
    struct arena *arena = &cli->arena;
    const string_list needs = traits_read(arena, image).needed;
    input_list libraries = {0}, all = {0};
    inputs_add_libraries(arena, trace, &needs, &libraries, &cli->diag);
    host_check_library_calls(arena, image, &libraries, &cli->diag);

    struct diagnostics unnamed = {.tool = cli->diag.tool, .text.arena = arena};
    struct input output = {.name = image->name};
    notes_read(arena, image, &output.notes, &unnamed);
    VECTOR_PUSH(arena, &all, output);
    VECTOR_EACH(library, &libraries)
        VECTOR_PUSH(arena, &all, *library);
    if (unnamed.errors || !agreement_check(arena, &all, &request->target, &unnamed)) {
        input_list inputs = linked_objects(cli, trace, devices, &output.notes);
        VECTOR_EACH(library, &libraries)
            VECTOR_PUSH(arena, &inputs, *library);
        agreement_check(arena, &inputs, &request->target, &cli->diag);
        if (!cli->diag.errors) {
            text_puts(&cli->diag.text, text_string(&unnamed.text));
            cli->diag.errors = unnamed.errors;
        }
    }
    if (cli->diag.errors)
        return false;

    const isa_notes merged = agreement_merge(arena, &output.notes);
    return merged.count == output.notes.count ||
           notes_replace(arena, image, path, &merged, &cli->diag);
}
