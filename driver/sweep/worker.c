/* One trial, from its lock to its record. Options often make no difference to the
   program, so a run is also stored under the program's bytes, and is not repeated. */

#include "config.h"

#include "driver/sweep/batch.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAM_NAME "program"

struct worker {
    const struct inputs *inputs;
    struct request *request;
    struct arena *arena;
    const struct trial *trial;
    const char *program;
};

static void replace_in(struct arena *arena, struct file *file, const char *old)
{
    struct text text = {.arena = arena};
    const char *at = file->bytes, *const end = at + file->length;
    for (const char *found; (found = memmem(at, (size_t)(end - at), old, strlen(old)));
         at = found + strlen(old)) {
        text_append(&text, at, (size_t)(found - at));
        text_puts(&text, PROGRAM_NAME);
    }
    text_append(&text, at, (size_t)(end - at));
    *file = (struct file){file->name, text_string(&text), text.length};
}

/* Trials run at the same time, so each has a path of its own, which it may print. */
static void hide_path(const struct worker *worker, struct file *file)
{
    replace_in(worker->arena, file, worker->program);
    replace_in(worker->arena, file, base_name(worker->program));
}

/* Such an end says nothing about the program, so the trial counts as failed and is repeated. */
static bool was_stopped(const struct run *run)
{
    const int number = run_signal(run);
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

static struct record simulate(const struct worker *worker)
{
    struct arena *arena = worker->arena;
    struct request *request = worker->request;
    const string_list *arguments = &worker->trial->setup.program_arguments;
    string_list paths = {0}, stamps = {0};
    VECTOR_EACH(argument, arguments) {
        add_argument(arena, &paths, *argument);
        if (strchr(*argument, '='))
            add_argument(arena, &paths, strchr(*argument, '=') + 1);
    }
    VECTOR_EACH(path, &paths)
        add_argument(arena, &stamps, file_stamp(arena, *path));

    struct record record = {0};
    struct text said = {.arena = arena};
    if (trial_simulate(request, worker->trial, worker->program, &record.run, &said) &&
        trial_check_region(request, &record.run) &&
        (!was_stopped(&record.run) ||
         diag_error(&request->cli.diag, "the program was stopped by signal %d",
                    run_signal(&record.run)))) {
        hide_path(worker, &record.run.output);
        hide_path(worker, &record.run.errors);
    } else {
        json_decref(record.run.report);
        record.run = (struct run){0};
    }
    record.said = text_string(&said);
    for (size_t i = 0; i < stamps.count; i++)
        if (strcmp(stamps.items[i], file_stamp(arena, paths.items[i])) == 0) {
            add_argument(arena, &record.data, paths.items[i]);
            add_argument(arena, &record.data, file_digest(arena, paths.items[i]));
        }
    return record;
}

/* Moves the trial's own errors to its record, and saves that unless its key is out of date. */
static bool save(const struct worker *worker, const char *key, struct record *record)
{
    struct diagnostics *diag = &worker->request->cli.diag;
    record->said = arena_printf(worker->arena, "%s%s", record->said, text_string(&diag->text));
    *diag = (struct diagnostics){diag->tool, {.arena = worker->arena}};
    const char *changed = watch_find_changed(&worker->inputs->watch);
    if (changed)
        return diag_error(diag, "'%s' has changed since the runs began", changed);
    return store_save(worker->arena, worker->request->store, key, record, diag);
}

static bool load_success(const struct worker *worker, const char *key, struct record *record)
{
    return store_load(worker->arena, worker->request->store, key, record) && record->run.report;
}

static bool lock(const struct worker *worker, const char *key)
{
    return store_lock(worker->arena, worker->request->store, key, &worker->request->cli.diag);
}

static bool run_once(const struct worker *worker, struct digest digest, struct record *record)
{
    digest_add_string(&digest, file_digest(worker->arena, worker->program));
    const char *key = digest_spell(worker->arena, digest);
    if (!lock(worker, key))
        return false;
    if (load_success(worker, key, record))
        return true;
    *record = simulate(worker);
    return save(worker, key, record);
}

static bool fill_record(struct worker *worker, const struct keys *keys, struct record *record)
{
    struct diagnostics *diag = &worker->request->cli.diag;
    struct text said = {.arena = worker->arena};
    if (load_success(worker, keys->trial, record))
        return true;
    if (!(worker->program = temporary_path(worker->arena, PROGRAM_NAME, diag)))
        return false;
    *record = (struct record){.said = ""};
    if (keys->trouble) {
        text_puts(&said, keys->trouble);
        diag_error(diag, "the sources could not be preprocessed");
    } else if (trial_build(worker->request, worker->trial, worker->program, &said) &&
               !run_once(worker, keys->run, record)) {
        return false;
    }
    text_puts(&said, record->said);
    record->said = text_string(&said);
    return save(worker, keys->trial, record);
}

void work(const struct inputs *inputs, const struct task *task)
{
    struct cli *cli = &inputs->request->cli;
    struct worker worker = {inputs, inputs->request, &cli->arena, &task->trial};
    struct record record = {0};
    if (lock(&worker, task->keys.trial))
        fill_record(&worker, &task->keys, &record);
    json_decref(record.run.report);
    /* Not exit: what the parent holds is not ours to release, nor to be found leaked. */
    _Exit(cli_finish(cli));
}
