/* One child runs at a time, through posix_spawn. */

#include "config.h"

#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile pid_t running_child;

static int spawn(const struct process *process, char *const *argv, pid_t *child)
{
    const int create = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (process->input)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, process->input, O_RDONLY, 0);
    if (process->output)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, process->output, create, 0666);
    if (process->errors)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, process->errors, create, 0666);
    const int cause = posix_spawnp(child, argv[0], &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

bool process_run(struct arena *arena, struct process *process, struct diagnostics *diag)
{
    char **argv = ARENA_NEW(arena, char *, process->arguments.count + 1);
    memcpy(argv, process->arguments.items, process->arguments.count * sizeof *argv);

    pid_t child = 0;
    const int cause = spawn(process, argv, &child);
    if (cause)
        return diag_error(diag, "cannot run '%s': %s", argv[0], strerror(cause));

    int status = 0;
    running_child = child;
    const pid_t ended = (pid_t)TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    running_child = 0;
    if (ended < 0)
        return diag_error(diag, "cannot wait for '%s': %s", argv[0], strerror(errno));
    process->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return true;
}

void process_interrupt(int signal_number)
{
    const pid_t child = running_child;
    if (child > 0 && kill(child, signal_number) == 0)
        waitpid(child, NULL, 0);
}

void process_add_command(struct arena *arena, string_list *arguments, const char *variable,
                         const char *fallback)
{
    const char *command = getenv(variable);
    if (!command || !command[strspn(command, " \t")])
        command = fallback;
    if (access(command, X_OK) == 0) {
        VECTOR_PUSH(arena, arguments, command);
        return;
    }
    while (*(command += strspn(command, " \t"))) {
        const size_t length = strcspn(command, " \t");
        VECTOR_PUSH(arena, arguments, arena_strndup(arena, command, length));
        command += length;
    }
}

const char *process_own_directory(struct arena *arena)
{
    char path[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    const char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    return slash ? arena_strndup(arena, path, (size_t)(slash - path)) : NULL;
}
