/* One child runs at a time, through posix_spawn. */

#include "config.h"

#include "support/process.h"

#include "support/offspring.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SIGNALED = 128, SECTOR_BYTES = 512 };

static volatile pid_t running_child;

static int spawn(const struct process *process, char *const *argv, const sigset_t *mask,
                 pid_t *child)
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
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int cause = posix_spawnp(child, argv[0], &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void bound(pid_t child, unsigned resource, uint64_t most)
{
    struct rlimit limit;
    if (most && getrlimit(resource, &limit) == 0 && most < limit.rlim_cur) {
        limit.rlim_cur = most;
        prlimit(child, resource, &limit, NULL);
    }
}

/* No interrupt may come between the child's start and our knowing of it. */
static int start(const struct process *process, char *const *argv)
{
    sigset_t all, before;
    pid_t child = 0;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const int cause = spawn(process, argv, &before, &child);
    if (!cause) {
        running_child = child;
        bound(child, RLIMIT_DATA, process->max_data_bytes);
        bound(child, RLIMIT_FSIZE, process->max_file_bytes);
        bound(child, RLIMIT_CPU, process->max_processor_seconds);
        /* To be stopped at a bound is no crash. */
        if (process->max_file_bytes || process->max_processor_seconds)
            prlimit(child, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return cause;
}

static int64_t milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Leaves the child for waitpid. */
static bool ends_within(pid_t child, uint64_t seconds)
{
    sigset_t ending, before;
    sigemptyset(&ending);
    sigaddset(&ending, SIGCHLD);
    sigprocmask(SIG_BLOCK, &ending, &before);
    const int64_t deadline = milliseconds_now() + (int64_t)seconds * 1000;
    siginfo_t info = {0};
    while (waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && !info.si_pid) {
        const int64_t left = deadline - milliseconds_now();
        if (left <= 0)
            break;
        sigtimedwait(&ending, NULL, &(struct timespec){left / 1000, left % 1000 * 1000000});
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return info.si_pid != 0;
}

/* A file that the disk has cut short ends with a whole sector, and takes no more. */
static bool check_room(const char *path, const char *program, struct diagnostics *diag)
{
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size % SECTOR_BYTES)
        return true;
    const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    const bool has_room = file >= 0 && write(file, "", 1) == 1 && !ftruncate(file, status.st_size);
    const int cause = errno;
    if (file >= 0)
        close(file);
    return has_room || diag_error(diag, "cannot keep what '%s' prints in '%s': %s", program, path,
                                  strerror(cause));
}

bool process_run(struct arena *arena, struct process *process, struct diagnostics *diag)
{
    char **argv = ARENA_NEW(arena, char *, process->arguments.count + 1);
    memcpy(argv, process->arguments.items, process->arguments.count * sizeof *argv);
    const int cause = start(process, argv);
    if (cause)
        return diag_error(diag, "cannot run '%s': %s", argv[0], strerror(cause));

    const pid_t child = running_child;
    int status = 0;
    process->timed_out = process->timeout_seconds && !ends_within(child, process->timeout_seconds);
    if (process->timed_out)
        offspring_stop(child, NULL);
    const bool ended = process->timed_out || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) > 0;
    running_child = 0;
    if (!ended)
        return diag_error(diag, "cannot wait for '%s': %s", argv[0], strerror(errno));
    process->status = process->timed_out    ? SIGNALED + SIGTERM
                      : WIFSIGNALED(status) ? SIGNALED + WTERMSIG(status)
                                            : WEXITSTATUS(status);
    return check_room(process->output, argv[0], diag) && check_room(process->errors, argv[0], diag);
}

const char *process_describe(struct arena *arena, int status)
{
    const int number = status - SIGNALED;
    return number > 0 && number < NSIG
               ? arena_printf(arena, "signal %d, %s", number, strsignal(number))
               : arena_printf(arena, "exit status %d", status);
}

void process_interrupt(void (*when_slow)(void))
{
    const pid_t child = running_child;
    if (child > 0)
        offspring_stop(child, when_slow);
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
