/* pim-ld: links host and PIM objects into one fat ELF file, by way of cc. This
   file looks after the output, so that a failure leaves none. */

#include "config.h"

#include "ld/command.h"
#include "ld/link.h"
#include "support/file.h"

#include <signal.h>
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

static const char *unchecked_output;
static void (*usual_handler)(int);

/* The usual handler stops cc, and raises the signal again for when this one returns. */
static void interrupted(int signal_number)
{
    usual_handler(signal_number);
    file_discard(unchecked_output);
}

/* cc writes under the final name, which the link map and the linker's messages show. */
static bool link_to_file(struct cli *cli, const struct request *request)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGTERM};
    unchecked_output = request->output;
    struct sigaction usual[COUNT_OF(signals)];
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigaction(signals[i], NULL, &usual[i]);
        if (usual[i].sa_handler == SIG_IGN)
            continue;
        struct sigaction action = usual[i];
        usual_handler = action.sa_handler;
        action.sa_handler = interrupted;
        sigaction(signals[i], &action, NULL);
    }
    const bool ok = link_run(cli, request, request->output);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &usual[i], NULL);
    return ok;
}

static void run(struct cli *cli, struct request *request)
{
    if (!request->arguments.count && !cli->diag.errors)
        diag_error(&cli->diag, "no input files");
    if (!spares_inputs(request, &cli->diag))
        return;
    const bool ok =
        !cli->diag.errors && target_resolve(&request->target, &cli->arena, &cli->diag) &&
        command_prepare(cli) &&
        (is_stream(request->output) ? link_to_stream(cli, request) : link_to_file(cli, request));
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
