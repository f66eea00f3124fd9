/* Starts the program with a channel, and waits for it. The program inherits no
   descriptor of ours: it opens the channel and the trace pipe through /proc, which
   still works after it closes its files or runs another program. */

#include "config.h"

#include "sim/findings.h"
#include "sim/relay.h"
#include "sim/report.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *shared_path(struct run *run, int descriptor)
{
    return arena_printf(run->arena, "/proc/%d/fd/%d", getpid(), descriptor);
}

/* Returns its path, or NULL. Its descriptor stays open until pim-sim ends. */
static const char *create_channel(struct run *run, const struct region_plan *region)
{
    const int file = memfd_create(CHANNEL_FILE_NAME, MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, sizeof *run->channel) != 0)
        return NULL;
    struct channel *channel =
        mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (channel == MAP_FAILED)
        return NULL;
    channel->magic = CHANNEL_MAGIC;
    channel->revision = CHANNEL_REVISION;
    channel->machine = run->target.machine;
    channel->machine_bytes_0_1 = sizeof channel->machine_0_1;
    memcpy(channel->machine_0_1, &channel->machine, sizeof channel->machine_0_1);
    channel->region = region->newest;
    channel->region_0_1 = region->for_0_1;
    channel->is_functional = run->is_functional;
    channel->checks = run->checks;
    channel->logs_requests = run->requests || run->timeline;
    channel->logs_sites = run->timeline;
    channel->reader = getpid();
    run->channel = channel;
    return shared_path(run, file);
}

/* Returns the end to read. The other stays open, so that it never reads as ended. */
static int create_trace_pipe(struct run *run)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return -1;
    snprintf(run->channel->trace_path, sizeof run->channel->trace_path, "%s",
             shared_path(run, ends[1]));
    return ends[0];
}

/* Prints one batch of records, and returns its bytes. */
static ssize_t read_trace(struct run *run, int pipe)
{
    struct trace_record records[64];
    const ssize_t bytes = pipe < 0 ? 0 : read(pipe, records, sizeof records);
    for (ssize_t i = 0; i < bytes / (ssize_t)sizeof *records; i++)
        print_trace(run, &records[i]);
    return bytes;
}

/* Only what is in the pipe now, for a child that outlives the program may never stop writing. */
static void finish_trace(struct run *run, int pipe)
{
    int waiting = 0;
    if (pipe >= 0)
        ioctl(pipe, FIONREAD, &waiting);
    for (ssize_t left = waiting, bytes; left > 0 && (bytes = read_trace(run, pipe)) > 0;)
        left -= bytes;
}

static void show_progress(struct run *run)
{
    uint64_t instructions = 0, time_ps = 0;
    for (size_t i = 0, count = site_count(run); i < count; i++) {
        const struct cost cost = site_cost(site_entry(run, i));
        instructions += cost.pim_instructions + cost.host_instructions;
        time_ps += cost.time_ps;
    }
    progress_show(&run->progress, instructions, "instructions", time_ps);
}

/* Does what no descriptor calls for. Returns the milliseconds until its next turn, or -1. */
static int attend(struct run *run)
{
    if (progress_is_due(&run->progress))
        show_progress(run);
    if (run->checks)
        answer_questions(run);
    if (run->requests || run->timeline)
        return take_events(run, false) ? 0 : 1;
    return run->progress.is_on || run->checks ? PROGRESS_PERIOD_MS : -1;
}

static void wait_for(struct run *run, pid_t child, struct relay *relay, int trace_pipe)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        struct pollfd sources[] = {{relay->descriptor, POLLIN}, {trace_pipe, POLLIN}};
        poll(sources, COUNT_OF(sources), attend(run));
        read_trace(run, trace_pipe);
        relay_pass_on(relay, child);
    }
    progress_erase(&run->progress);
    relay_end(relay);
    finish_trace(run, trace_pipe);
    take_events(run, true);
    run->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    run->exit_status = run->signal ? 128 + run->signal : WEXITSTATUS(status);
}

static int spawn(struct run *run, const char *channel_path, const sigset_t *mask, pid_t *child)
{
    char **arguments = ARENA_NEW(run->arena, char *, run->command.count + 1);
    memcpy(arguments, run->command.items, run->command.count * sizeof *arguments);

    /* Where this is forbidden, model addresses alone keep the figures steady. */
    personality((unsigned long)personality(0xffffffff) | ADDR_NO_RANDOMIZE);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int cause = posix_spawn(child, run->program, NULL, &attributes, arguments,
                                  program_environment(run, channel_path));
    posix_spawnattr_destroy(&attributes);
    return cause;
}

bool launch(struct run *run, const struct region_plan *region)
{
    const char *channel_path = create_channel(run, region);
    const int trace_pipe = channel_path && run->trace ? create_trace_pipe(run) : -1;
    if (!channel_path || (run->trace && trace_pipe < 0))
        return diag_error(run->diag, "cannot make a channel to the program: %s", strerror(errno));

    struct relay relay;
    if (!relay_start(&relay))
        return diag_error(run->diag, "cannot wait for signals: %s", strerror(errno));

    pid_t child = 0;
    const int cause = spawn(run, channel_path, &relay.earlier_mask, &child);
    if (cause)
        return diag_error(run->diag, "cannot run '%s': %s", run->program, strerror(cause));
    wait_for(run, child, &relay, trace_pipe);
    return true;
}
