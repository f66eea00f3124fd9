/* pim-objdump: shows what is in objects, archives and programs. For a file with
   no PIM code it prints what GNU objdump prints, so scripts can read either. */

#include "config.h"

#include "libobj/notes.h"
#include "objdump/annotate.h"
#include "objdump/device.h"
#include "objdump/disassemble.h"
#include "objdump/kernels.h"
#include "objdump/names.h"
#include "objdump/tables.h"
#include "support/file.h"

#include <inttypes.h>
#include <stdio.h>

struct run {
    struct cli *cli;
    const struct options *options;
};

static bool is_recorded(struct object *object, const struct isa_note *note)
{
    const description_list *descriptions = object_descriptions(object);
    VECTOR_EACH(description, descriptions)
        if (strcmp((*description)->isa->name, note->isa) == 0 &&
            (*description)->isa->revision == note->fields.revision)
            return true;
    return false;
}

/* False if the records cannot be trusted to mean what this release takes them to. */
static bool check_notes(struct object *object, const isa_notes *notes, const struct target *target)
{
    VECTOR_EACH(note, notes) {
        if (note->fields.format_version != FAT_FORMAT_VERSION)
            return diag_error(object->diag,
                              "'%s' is in PIM format version %" PRIu32
                              ", but this release reads %d",
                              object->name, note->fields.format_version, FAT_FORMAT_VERSION);
        const struct pim_isa *isa = target_isa_by_name(target, note->isa);
        if ((!isa || isa->revision < note->fields.revision) && !is_recorded(object, note))
            diag_report(object->diag, SEVERITY_WARNING, (struct place){0},
                        "'%s' uses revision %" PRIu32 " of %s; give its description with --isa",
                        object->name, note->fields.revision, note->isa);
    }
    return true;
}

static void show_object(struct object *object, const struct options *options)
{
    const device_codes images = kernels_read_images(object, options);
    isa_notes notes = {0};
    if (object->image.elf && (options->code || options->file_header))
        notes_read(&object->arena, &object->image, &notes, object->diag);
    if (options->file_header) {
        tables_file_header(object, bfd_printable_name(object->bfd), &notes);
        kernels_summarize(object, &images);
    }
    putchar('\n');
    if (options->section_headers)
        tables_sections(object, options);
    if (options->symbols) {
        tables_symbols(object, options, false);
        kernels_list_symbols(object, &images);
    }
    if (options->dynamic_symbols)
        tables_symbols(object, options, true);
    if (options->relocations && !options->code) {
        tables_relocations(object, options);
        kernels_list_data(object, &images);
    }
    if (options->dynamic_relocations)
        tables_dynamic_relocations(object, options);
    if (options->contents)
        tables_contents(object, options);
    if (options->code && check_notes(object, &notes, &options->target)) {
        disassemble(object, options);
        kernels_show_images(object, options, &images);
    }
}

static void show(struct object *object, void *data)
{
    const struct run *run = data;
    const bool is_member = object->bfd->my_archive;
    const char *name =
        names_printable(&object->arena, is_member ? bfd_get_filename(object->bfd) : object->name);
    if (object->is_archive) {
        printf("In %sarchive %s:\n", is_member ? "nested " : "", name);
        object_each_member(object, show, data);
    } else if (!device_show(object, name, run->options)) {
        printf("\n%s:     file format %s\n", name, bfd_get_target(object->bfd));
        show_object(object, run->options);
    }
    if (run->cli->diag.text.length) {
        fflush(stdout);
        cli_flush(run->cli);
    }
}

static void show_file(struct run *run, const char *path)
{
    struct cli *cli = run->cli;
    struct file file = {.name = path};
    /* libbfd seeks, so standard input is copied first. */
    if (strcmp(path, "-") == 0 && !(file_read(&cli->arena, path, &file, &cli->diag) &&
                                    (path = temporary_path(&cli->arena, "input", &cli->diag)) &&
                                    file_write(path, file.bytes, file.length, &cli->diag)))
        return;
    struct object object;
    if (!object_open(&object, path, file.name, &cli->diag))
        return;
    if (!run->options->annotations || annotations_choose(run->options->annotations, &object))
        show(&object, run);
    object_close(&object);
}

static void report_missing(struct cli *cli, const choice_list *choices, const char *kind)
{
    VECTOR_EACH(choice, choices)
        if (!choice->was_found)
            diag_error(&cli->diag, "found no %s '%s' to show", kind, choice->name);
}

int main(int argc, char **argv)
{
    struct cli cli;
    struct options options;
    cli_start(&cli, &objdump_tool, argc, argv);
    options_read(&options, &cli);
    if (cli.diag.errors)
        return cli_finish(&cli);
    struct run run = {&cli, &options};
    VECTOR_EACH(path, &options.files)
        show_file(&run, *path);
    if (!cli.diag.errors) {
        report_missing(&cli, &options.sections, "section");
        report_missing(&cli, &options.functions, "symbol");
    }
    return cli_finish(&cli);
}
