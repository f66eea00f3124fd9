/* pim-ld: links host and PIM objects into one fat ELF file, by way of cc. This
   file looks after the output, so that a failure leaves none. */

#include "config.h"

#include "ld/command.h"
#include "ld/link.h"
#include "support/file.h"

#include <unistd.h>

static bool spares_inputs(const struct request *request, struct diagnostics *diag)
{
    VECTOR_EACH(path, &request->files)
        if (file_same(*path, request->output) || (request->map && file_same(*path, request->map)))
            return diag_error(diag, "'%s' is both an input and an output", *path);
    return true;
}

/* The output must be read back, which a device or a pipe does not allow. */
static bool link_to_stream(struct cli *cli, const struct request *request)
{
    const char *path = temporary_path(&cli->arena, "output", &cli->diag);
    if (!path || !link_run(cli, request, path))
        return false;
    struct file linked;
    return access(path, F_OK) != 0 ||
           (file_read(&cli->arena, path, &linked, &cli->diag) &&
            file_write(request->output, linked.bytes, linked.length, &cli->diag));
}

/* cc writes under the final name, which the link map and the linker's messages show. */
static bool link_to_file(struct cli *cli, const struct request *request)
{
    struct unfinished output;
    file_begin(&output, request->has_inputs ? request->output : NULL);
    const bool ok = link_run(cli, request, request->output);
    file_end(&output);
    return ok;
}

static void run(struct cli *cli, struct request *request)
{
    if (!request->arguments.count && !cli->diag.errors)
        diag_error(&cli->diag, "no input files");
    if (!spares_inputs(request, &cli->diag))
        return;
    struct unfinished map;
    file_begin(&map, request->has_inputs ? request->map : NULL);
    const bool ok =
        !cli->diag.errors && target_resolve(&request->target, &cli->arena, &cli->diag) &&
        command_prepare(cli) &&
        (is_stream(request->output) ? link_to_stream(cli, request) : link_to_file(cli, request));
    file_end(&map);
    if (!ok && request->has_inputs) {
        file_discard(request->output);
        if (request->map)
            file_discard(request->map);
    }
}

int main(int argc, char **argv)
{
    struct cli cli;
    struct request request;
    cli_start(&cli, &ld_tool, argc, argv);
    request_read(&request, &cli);
    run(&cli, &request);
    return cli_finish(&cli);
}
