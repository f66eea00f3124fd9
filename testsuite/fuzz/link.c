/* All that pim-ld reads by itself: device objects and archives, through the whole device
   link; the notes, traits and descriptions of host files; the linker's words; its options. */

#include "config.h"

#include "ld/agreement.h"
#include "ld/device/host.h"
#include "ld/device/link.h"
#include "ld/placement.h"
#include "libobj/descriptions.h"
#include "testsuite/fuzz/fuzz.h"

#include <string.h>

/* The host's linker would have chosen among an archive's members. Here all are taken. */
static struct trace trace_of_all(struct arena *arena, const struct stand_ins *stand_ins)
{
    struct trace trace = {0};
    VECTOR_EACH(stand_in, &stand_ins->objects)
        VECTOR_PUSH(arena, &trace.files, {(*stand_in)->alias});
    for (size_t i = 0; i < stand_ins->by_alias.count; i++)
        VECTOR_PUSH(arena, &trace.files, {"", arena_printf(arena, "pim-device-%zu.o", i)});
    VECTOR_PUSH(arena, &trace.files, {"host.o"});
    return trace;
}

static void link_devices(struct cli *cli, const struct request *request, const device_files *files,
                         const char *complaints)
{
    struct device_link link = {0};
    if (!fuzz_verdict(&cli->diag, device_link_start(&link, cli, request, files)))
        return;
    const struct trace trace = trace_of_all(&cli->arena, &link.stand_ins);
    device_link_take(&link, &trace);
    if (fuzz_verdict(&cli->diag, device_link_run(&link, &trace, "host.o")))
        program_print_map(&link.program, &(struct text){.arena = &cli->arena});
    device_link_explain(&link, complaints, true);
}

/* Sets the file against a device object, as a host object, an archive or a library. */
static void read_host_file(struct cli *cli, const struct request *request, const char *path)
{
    struct arena *arena = &cli->arena;
    struct trace trace = {0};
    input_list inputs = {0};
    VECTOR_PUSH(arena, &trace.files, {path});
    VECTOR_PUSH(arena, &trace.files, {path, "host.o"});
    inputs_add_objects(arena, &trace, &inputs, &cli->diag);
    agreement_check(arena, &inputs, &request->target, &cli->diag);
    placement_plan(arena, request, &trace);

    struct file file;
    struct device_object object;
    struct program program = {arena, &cli->diag, .by_name.arena = arena, .groups.arena = arena};
    REQUIRE(file_read(arena, "device.o", &file, &cli->diag) &&
                device_read(arena, file.name, file.bytes, file.length, &object, &cli->diag),
            "cannot read device.o");
    program_add(&program, &object, &request->target);
    host_compare(&program, &(struct stand_ins){arena, .by_alias.arena = arena}, &trace, path);

    struct image image;
    if (!image_open(&image, path, 0))
        return;
    const struct traits traits = traits_read(arena, &image);
    input_list libraries = {0};
    inputs_add_libraries(arena, &trace, &traits.needed, &libraries, &cli->diag);
    VECTOR_PUSH(arena, &libraries, {path});
    host_check_library_calls(arena, &image, &libraries, &cli->diag);
    descriptions_read(arena, &image, &(description_list){0}, &cli->diag);

    isa_notes notes = {0};
    if (notes_read(arena, &image, &notes, &cli->diag) && notes.count && !cli->diag.errors) {
        const isa_notes merged = agreement_merge(arena, &notes);
        notes_replace(arena, &image, path, &merged, &cli->diag);
    }
    image_close(&image);
}

bool fuzz_target(const struct fuzz *fuzz)
{
    const struct file *input = &fuzz->input;
    struct cli cli;
    struct request request;
    if (fuzz_is_command_line(fuzz)) {
        fuzz_start_cli(fuzz, &cli, &ld_tool);
        request_read(&request, &cli);
        return fuzz_finish_cli(&cli);
    }
    /* As in object.c, ELF's padding makes a choice. */
    enum { PADDING = 15 };
    const bool collects = input->length > PADDING && input->bytes[PADDING] % 2;
    /* Text is what the host's linker said of a link. */
    const bool is_text = strlen(input->bytes) == input->length && input->bytes[0] != '!';
    char *words[] = {(char *)ld_tool.name, (char *)(is_text ? "device.o" : input->name),
                     (char *)"--gc-sections"};
    cli_start(&cli, &ld_tool, collects ? 3 : 2, words);
    request_read(&request, &cli);
    target_resolve(&request.target, &cli.arena, &cli.diag);
    const device_files files = search_device_files(&cli.arena, &request, false);
    if (files.count)
        link_devices(&cli, &request, &files, input->bytes);
    else
        read_host_file(&cli, &request, input->name);
    trace_parse(&cli.arena, input->bytes);
    return fuzz_finish_cli(&cli);
}
