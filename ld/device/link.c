/* The steps of program.h in their order, each only if those before it found no fault. */

#include "config.h"

#include "ld/device/link.h"

#include "ld/command.h"
#include "ld/device/host.h"

#include <stdio.h>
#include <string.h>

bool device_link_start(struct device_link *link, struct cli *cli, const struct request *request,
                       const device_files *files)
{
    struct arena *arena = &cli->arena;
    link->program = (struct program){arena, &cli->diag, request->allows_duplicates,
                                     .by_name.arena = arena, .groups.arena = arena};
    return stand_ins_read(&link->stand_ins, arena, request, files, &cli->diag) &&
           stand_ins_write(&link->stand_ins, STAND_IN_TRIAL, &cli->diag);
}

void device_link_take(struct device_link *link, const struct trace *trace)
{
    const struct request *request = link->stand_ins.original;
    VECTOR_EACH(file, &trace->files) {
        struct stand_in *stand_in = stand_in_of(&link->stand_ins, file);
        if (!stand_in || stand_in->is_taken)
            continue;
        stand_in->is_taken = true;
        if (file->member)
            stand_ins_add_renaming(&link->stand_ins, stand_in->alias, stand_in->name);
        if (request->relocatable)
            diag_error(link->program.diag,
                       "-r cannot take '%s', a device object: give it to the final link, "
                       "alone or in an archive",
                       stand_in->object.name);
        else
            program_add(&link->program, &stand_in->object, &request->target);
    }
}

static void write_images(struct device_link *link)
{
    struct program *program = &link->program;
    VECTOR_EACH(embedding, &program->embeddings) {
        embedding_measure_kernels(program, *embedding);
        const char *path = temporary_path(program->arena, "image.o", program->diag);
        if (!path || !embedding_write(program, *embedding, path))
            return;
        VECTOR_PUSH(program->arena, &link->images, path);
        stand_ins_add_renaming(&link->stand_ins, path,
                               arena_printf(program->arena, "<%s image>", (*embedding)->isa_name));
    }
}

bool device_link_run(struct device_link *link, const struct trace *trace, const char *path)
{
    struct program *program = &link->program;
    const struct diagnostics *diag = program->diag;
    if (program->units.count)
        host_compare(program, &link->stand_ins, trace, path);
    if (!diag->errors) {
        program_mark(program, link->stand_ins.original->collects);
        program_lay_out(program);
    }
    if (!diag->errors)
        program_relocate(program);
    if (!diag->errors)
        write_images(link);
    if (diag->errors || !stand_ins_write(&link->stand_ins, STAND_IN_FINAL, program->diag))
        return false;
    VECTOR_EACH(image, &link->images) {
        VECTOR_PUSH(program->arena, &link->stand_ins.request.arguments, "-Xlinker");
        VECTOR_PUSH(program->arena, &link->stand_ins.request.arguments, *image);
    }
    return true;
}

static const char *without_images(const struct device_link *link, const char *text)
{
    VECTOR_EACH(image, &link->images)
        text = without_lines(link->program.arena, text, *image);
    return text;
}

const char *device_link_rename(const struct device_link *link, const char *text)
{
    return stand_ins_rename(&link->stand_ins,
                            without_lines(link->program.arena, text, STAND_IN_SECTION));
}

const char *device_link_dependencies(const struct device_link *link, const char *rules)
{
    return stand_ins_rename(&link->stand_ins, without_images(link, rules));
}

const char *device_link_explain(struct device_link *link, const char *complaints, bool failed)
{
    struct program *program = &link->program;
    if (!failed)
        return device_link_rename(link, complaints);
    if (link->images.count)
        program_report_undefined(program, complaints);
    if (program->diag->errors)
        complaints = without_images(link, complaints);
    return stand_ins_rename(&link->stand_ins, complaints);
}

static void print_collected(const struct program *program)
{
    VECTOR_EACH(unit, &program->units)
        EACH_PIECE(piece, *unit)
            if (piece_is_collected(piece))
                fprintf(stderr, "%s: removing unused section '%s' in file '%s'\n",
                        program->diag->tool, piece->section->name, (*unit)->object->name);
}

static bool finish_map(const struct device_link *link, const char *path)
{
    const struct program *program = &link->program;
    struct text map = {.arena = program->arena};
    struct file hosts = {.bytes = ""};
    if (!is_stream(path) && !file_read(program->arena, path, &hosts, program->diag))
        return false;
    text_puts(&map, device_link_rename(link, hosts.bytes));
    program_print_map(program, &map);
    if (!is_word_of("- /dev/stdout", path))
        return file_write(path, text_string(&map), map.length, program->diag);
    fputs(text_string(&map), stdout);
    return true;
}

bool device_link_finish(const struct device_link *link)
{
    const struct request *request = link->stand_ins.original;
    const char *map = request->map ? request->map : request->prints_map ? "-" : NULL;
    if (request->prints_collected)
        print_collected(&link->program);
    return !map || finish_map(link, map);
}
