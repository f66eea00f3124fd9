/* Finds the file that the command's first word names: as a shell would, or else here. */

#include "config.h"

#include "sim/run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool find_program(struct run *run)
{
    const char *name = run->program = run->command.items[0];
    if (strchr(name, '/'))
        return access(name, X_OK) == 0 ||
               diag_error(run->diag, "cannot run '%s': %s", name, strerror(errno));

    const char *search = getenv("PATH");
    for (search = search ? search : "/bin:/usr/bin";; search++) {
        const int length = (int)strcspn(search, ":");
        run->program =
            arena_printf(run->arena, "%.*s%s/%s", length, search, length ? "" : ".", name);
        if (is_program(run->program))
            return true;
        if (!*(search += length))
            break;
    }
    /* Debuggers, too, take a bare name for a file here. */
    run->program = arena_printf(run->arena, "./%s", name);
    return is_program(run->program) ||
           diag_error(run->diag, "cannot run '%s': %s", name,
                      access(run->program, F_OK) == 0 ? "it is not an executable file"
                                                      : "it is neither here nor on PATH");
}
