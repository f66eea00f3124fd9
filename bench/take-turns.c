/* take-turns ROUNDS COMMAND... vs COMMAND...: runs two commands in turn, so that a busy spell
   slows both alike, and prints each one's least CPU seconds and its peak KiB. Both figures take
   in a command's children; the memory is that of the largest process. Their output is dropped. */

#include "config.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct contender {
    char **command;
    double seconds;
    long kibibytes;
};

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static bool run(struct contender *contender, const posix_spawn_file_actions_t *actions)
{
    pid_t child = 0;
    int status = 0;
    struct rusage usage;
    if (posix_spawnp(&child, contender->command[0], actions, NULL, contender->command, environ) ||
        wait4(child, &status, 0, &usage) < 0 || status)
        return false;
    const double seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    contender->seconds = contender->kibibytes ? MIN(contender->seconds, seconds) : seconds;
    contender->kibibytes = MAX(contender->kibibytes, usage.ru_maxrss);
    return true;
}

int main(int argc, char **argv)
{
    int versus = 3;
    while (versus < argc - 1 && strcmp(argv[versus], "vs") != 0)
        versus++;
    if (versus >= argc - 1) {
        fputs("usage: take-turns ROUNDS COMMAND... vs COMMAND...\n", stderr);
        return EXIT_FAILURE;
    }
    argv[versus] = NULL;
    struct contender contenders[] = {{.command = argv + 2}, {.command = argv + versus + 1}};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    const long rounds = strtol(argv[1], NULL, 10);
    for (long turn = 0; turn < 2 * rounds; turn++) {
        if (!run(&contenders[turn % 2], &actions)) {
            fprintf(stderr, "take-turns: '%s' failed\n", contenders[turn % 2].command[0]);
            return EXIT_FAILURE;
        }
    }
    posix_spawn_file_actions_destroy(&actions);
    printf("%f %ld %f %ld\n", contenders[0].seconds, contenders[0].kibibytes, contenders[1].seconds,
           contenders[1].kibibytes);
    return EXIT_SUCCESS;
}
