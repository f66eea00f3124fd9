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

const char *find_program(struct arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return name;
    const char *search = getenv("PATH");
    for (search = search ? search : "/bin:/usr/bin";; search++) {
        const int length = (int)strcspn(search, ":");
        const char *path =
            arena_printf(arena, "%.*s%s/%s", length, search, length ? "" : ".", name);
        if (is_program(path))
            return path;
        if (!*(search += length))
            break;
    }
    /* Debuggers, too, take a bare name for a file here. */
    return arena_printf(arena, "./%s", name);
}

bool check_program(const struct run *run)
{
    const char *name = run->command.items[0];
    if (strchr(name, '/'))
        return access(name, X_OK) == 0 ||
               diag_error(run->diag, "cannot run '%s': %s", name, strerror(errno));
    return is_program(run->program) ||
           diag_error(run->diag, "cannot run '%s': %s", name,
                      access(run->program, F_OK) == 0 ? "it is not an executable file"
                                                      : "it is neither here nor on PATH");
}
