/* SPDX-License-Identifier: MIT */
/* Start-up: join pim-sim's channel, if there is one, and prepare each part. */

#include "config.h"

#include "sim/runtime/session.h"

#include "sim/runtime/context.h"
#include "sim/runtime/debugger.h"
#include "sim/runtime/failure.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/probe.h"
#include "sim/runtime/region.h"
#include "sim/runtime/signals.h"
#include "sim/runtime/timing.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct channel *pimsim_channel;

/* A daemon may outlive pim-sim, whose process number may then go to a stranger. */
static bool is_gone(const char *path)
{
    static const char prefix[] = "/memfd:" CHANNEL_FILE_NAME " ";
    char target[sizeof prefix] = "";
    const long length = SYSCALL(readlink, path, target, sizeof target - 1);
    return length > 0 ? strcmp(target, prefix) != 0
                      : length == -ENOENT && SYSCALL(access, "/proc/self", F_OK) == 0;
}

/* NULL if this process must run without pim-sim. */
static struct channel *map_channel(const char *path)
{
    if (is_gone(path))
        return NULL;
    const long file = SYSCALL(open, path, O_RDWR | O_CLOEXEC);
    if (file < 0) {
        pimsim_warn("this process is not counted: cannot reach pim-sim at %s: %s", path,
                    strerror((int)-file));
        return NULL;
    }

    uint32_t revision = 0;
    SYSCALL(pread64, file, &revision, sizeof revision, offsetof(struct channel, revision));
    if (revision < CHANNEL_REVISION)
        pimsim_refuse(NULL, "this program's libpimsim is newer than pim-sim; use the pim-sim of "
                            "release " PACKAGE_VERSION " or later");

    const long area =
        SYSCALL(mmap, NULL, sizeof(struct channel), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    SYSCALL(close, file);
    if (area == -ENOMEM)
        pimsim_refuse_memory(sizeof(struct channel));
    if (area < 0)
        pimsim_refuse(NULL, "cannot share memory with pim-sim: %s", strerror((int)-area));
    /* A core dump would fill in all its holes. */
    SYSCALL(madvise, area, sizeof(struct channel), MADV_DONTDUMP);
    return (struct channel *)area;
}

void pimsim_count_process(void)
{
    pimsim_channel->check.processes++;
    pimsim_channel->processes++;
}

__attribute__((constructor(101))) void pimsim_start(void)
{
    static atomic_bool has_started;
    if (has_started || atomic_exchange(&has_started, true))
        return;

    const int program_errno = errno;
    const char *path = secure_getenv(CHANNEL_VARIABLE);
    pimsim_channel = path && *path ? map_channel(path) : NULL;
    if (pimsim_channel) {
        pimsim_count_process();
        pimsim_start_timing();
        /* It runs first at a fork, so no thread is still adding without a lock afterwards. */
        pthread_atfork(pimsim_count_process, NULL, NULL);
        pimsim_survey_layout();
        pimsim_arm_region();
    }
    pimsim_choose_simd();
    pimsim_start_contexts();
    pimsim_start_debugger();
    pimsim_start_signals();
    pimsim_takes_probes = pimsim_channel != NULL;
    errno = program_errno;
}
