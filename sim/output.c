/* Streamed outputs. One that could not be written whole is removed. */

#include "config.h"

#include "sim/output.h"

#include "support/file.h"

#include <errno.h>
#include <string.h>

bool output_open(struct output *output, struct diagnostics *diag)
{
    if (!output->path)
        return true;
    output->stream = strcmp(output->path, "-") == 0 ? stdout : fopen(output->path, "we");
    return output->stream ||
           diag_error(diag, "cannot write '%s': %s", output->path, strerror(errno));
}

static bool finish(struct output *output)
{
    FILE *stream = output->stream;
    output->stream = NULL;
    if (stream == stdout)
        return true; /* cli_finish checks it */
    const bool failed_earlier = ferror(stream);
    return fclose(stream) == 0 && !failed_earlier;
}

void output_close(struct output *output, struct diagnostics *diag)
{
    if (output->stream && !finish(output)) {
        diag_error(diag, "cannot write all of '%s'", output->path);
        file_discard(output->path);
    }
}

void output_abandon(struct output *output)
{
    if (output->stream) {
        finish(output);
        file_discard(output->path);
    }
}
