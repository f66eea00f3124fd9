/* Each trial gets a child process, and its result comes back through the store. So a
   report is made in the same way whether its trials ran just now, before an
   interruption, or on other computers. */

#include "config.h"

#include "driver/sweep/batch.h"

#include "support/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct progress {
    const char *title;
    size_t total, done, reused;
    bool is_hidden, is_on_terminal;
};

struct batch batch_start(struct inputs *inputs)
{
    return (struct batch){inputs, .keys.arena = &inputs->request->cli.arena};
}

const char *batch_add(struct batch *batch, const struct setup *setup, bool offloads)
{
    const struct trial trial = {*setup, offloads};
    struct keys keys;
    if (!inputs_keys(batch->inputs, &trial, &keys))
        return NULL;
    void **slot = map_slot(&batch->keys, keys.trial, strlen(keys.trial));
    if (!*slot)
        VECTOR_PUSH(batch->keys.arena, &batch->tasks, {trial, keys});
    *slot = batch;
    return keys.trial;
}

static bool has_succeeded(const char *store, const struct task *task)
{
    struct arena scratch = {0};
    struct record record;
    const bool succeeded =
        store_load(&scratch, store, task->keys.trial, &record) && record.run.report;
    json_decref(record.run.report);
    arena_free(&scratch);
    return succeeded;
}

static void show_progress(const struct progress *progress)
{
    if (progress->is_hidden)
        return;
    char reused[64] = "";
    if (progress->reused)
        snprintf(reused, sizeof reused, ", %zu from the store", progress->reused);
    fprintf(stderr, "%s%s: %zu of %zu runs done%s%s", progress->is_on_terminal ? "\r\033[K" : "",
            progress->title, progress->done, progress->total, reused,
            progress->is_on_terminal ? "" : "\n");
}

static bool start_worker(const struct batch *batch, const struct task *task)
{
    struct cli *cli = &batch->inputs->request->cli;
    const pid_t parent = getpid();
    sigset_t all, before;
    cli_flush(cli);
    fflush(NULL);
    /* Until the child has disowned our temporary files, a signal would make it remove them. */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const pid_t child = fork();
    const int cause = errno;
    if (child == 0) {
        temporaries_disown();
        interrupts_silence();
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (child != 0)
        return child > 0 || diag_error(&cli->diag, "cannot start a process: %s", strerror(cause));
    /* However the parent ends, its workers stop their tools and follow. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent)
        _exit(STATUS_TROUBLE);
    work(batch->inputs, task);
}

/* A worker that is killed only leaves its result missing. */
static bool await_worker(void)
{
    int status = 0;
    return TEMP_FAILURE_RETRY(wait(&status)) > 0 && (!WIFEXITED(status) || !WEXITSTATUS(status));
}

bool batch_run(struct batch *batch, const char *title)
{
    struct request *request = batch->inputs->request;
    struct cli *cli = &request->cli;
    if (!store_create(&cli->arena, request->store, &cli->diag))
        return false;
    VECTOR(const struct task *) waiting = {0};
    VECTOR_EACH(task, &batch->tasks)
        if (!has_succeeded(request->store, task))
            VECTOR_PUSH(&cli->arena, &waiting, task);
    const size_t reused = batch->tasks.count - waiting.count;
    struct progress progress = {title,
                                batch->tasks.count,
                                reused,
                                reused,
                                request->hides_progress || request->only_job,
                                isatty(STDERR_FILENO) && !request->verbose};
    show_progress(&progress);

    bool goes_on = true;
    for (size_t next = 0, running = 0; running || (goes_on && next < waiting.count);) {
        if (goes_on && next < waiting.count && running < request->jobs) {
            goes_on = start_worker(batch, waiting.items[next++]);
            running += goes_on;
            continue;
        }
        goes_on &= await_worker();
        running--;
        progress.done++;
        if (goes_on)
            show_progress(&progress);
    }
    if (progress.is_on_terminal && !progress.is_hidden)
        fputs("\r\033[K", stderr);
    return goes_on ||
           diag_error(&cli->diag, "stopped; the runs that ended are kept in '%s'", request->store);
}
