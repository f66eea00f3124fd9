/* Streamed outputs. One that could not be written whole is removed. */

#include "config.h"

#include "sim/output.h"

#include <errno.h>
#include <string.h>

bool output_open(struct output *output, struct diagnostics *diag)
{
    if (!output->path)
        return true;
    output->stream = strcmp(output->path, "-") == 0 ? stdout : fopen(output->path, "we");
    if (output->stream)
        file_begin(&output->unfinished, output->path);
    return output->stream ||
           diag_error(diag, "cannot write '%s': %s", output->path, strerror(errno));
}

static bool finish(struct output *output)
{
    FILE *stream = output->stream;
    output->stream = NULL;
    /* Standard output is for cli_finish to check. A failure's cause is provoked again. */
    const bool failed_earlier = stream != stdout && ferror(stream);
    errno = EIO;
    if (failed_earlier)
        fputc('\n', stream);
    const bool ok = stream == stdout || (fclose(stream) == 0 && !failed_earlier);
    file_end(&output->unfinished);
    return ok;
}

void output_close(struct output *output, struct diagnostics *diag)
{
    if (output->stream && !finish(output)) {
        diag_error(diag, "cannot write all of '%s': %s", output->path, strerror(errno));
        file_abandon(output->path);
    }
}

void output_abandon(struct output *output)
{
    if (output->stream) {
        finish(output);
        file_abandon(output->path);
    }
}
