/* The search changes one option of one loop at a time. All its values run at once, and
   the fastest whose results are the host's is kept, if it beats what there was. So the
   end is never worse than the default, and does not depend on the order of the runs. */

#include "config.h"

#include "driver/sweep/tune.h"

#include "driver/output.h"
#include "driver/sweep/batch.h"
#include "opt/tuning-file.h"
#include "support/quantity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ROUNDS = 3, KNOB_OFFLOAD = 0 };

/* A function with less of the time is not searched, and a smaller gain is not kept. */
static const double least_share = 0.01, least_gain = 0.001;

#define SIZE_KEY "vector-size"

static const struct knob {
    const char *key, *values; /* the sizes come from the machine */
} knobs[] = {{"offload", "auto always off"},
             {SIZE_KEY, "auto"},
             {"unroll", "auto 1 2 4 8"},
             {"jam", "auto 1 2 4 8"},
             {"vpu", "auto primo off"}};

struct subject {
    struct tuning_entry entry;
    const char *values[COUNT_OF(knobs)]; /* NULL leaves the command line's */
    bool can_offload;
    double time_ns; /* of its function, by default */
};

struct tuner {
    struct request *request;
    struct arena *arena;
    struct inputs inputs;
    VECTOR(struct subject) loops;
    struct record host, best;
    double default_ns;
    size_t trials, differing;
};

static double time_of(const struct record *record)
{
    return run_figure(&record->run, NULL, "time_ns");
}

static bool is_changed(const struct subject *loop)
{
    for (size_t i = 0; i < COUNT_OF(knobs); i++)
        if (loop->values[i])
            return true;
    return false;
}

static void write_loop(const struct subject *loop, struct text *text)
{
    struct tuning_entry entry = loop->entry;
    for (size_t i = 0; i < COUNT_OF(knobs); i++)
        if (loop->values[i])
            VECTOR_PUSH(text->arena, &entry.settings, {knobs[i].key, loop->values[i]});
    tuning_write_entry(&entry, text);
}

static struct setup current_setup(const struct tuner *tuner)
{
    struct setup setup = copy_setup(tuner->arena, &tuner->request->setup);
    struct text text = {.arena = tuner->arena};
    VECTOR_EACH(loop, &tuner->loops)
        if (is_changed(loop))
            write_loop(loop, &text);
    setup.tuning =
        text.length ? arena_printf(tuner->arena, TUNING_HEADING "\n%s", text.bytes) : NULL;
    return setup;
}

/* Builds the program to hear from pim-opt what loops it has. */
static bool list_loops(struct tuner *tuner, tuning_list *entries)
{
    struct cli *cli = &tuner->request->cli;
    struct trial trial = {current_setup(tuner), true};
    remove_handed(&trial.setup, "dump");
    add_arguments(tuner->arena, &trial.setup.cc_arguments,
                  &(string_list){(const char *[]){"-w", "--pim-remarks", "--pim-dump=tuning"}, 3});
    struct text said = {.arena = tuner->arena}, lines = said;
    const char *program = temporary_path(tuner->arena, "program", &cli->diag);
    if (!program || !trial_build(tuner->request, &trial, program, &said)) {
        text_puts(&cli->diag.text, text_string(&said));
        return false;
    }
    text_puts(&lines, TUNING_HEADING "\n");
    struct map seen = {.arena = tuner->arena};
    for (const char *line = text_string(&said), *end; (end = strchr(line, '\n')); line = end + 1) {
        void **slot = map_slot(&seen, line, strcspn(line, "#\n"));
        const bool has_note = memmem(line, (size_t)(end - line), "  # ", strlen("  # ")) != NULL;
        if (skip_prefix(line, TUNING_LOOP " ") && has_note && !*slot)
            text_printf(&lines, "%.*s\n", (int)(end - line), line);
        *slot = tuner;
    }
    const struct file file = {"pim-opt's list of loops", lines.bytes, lines.length};
    return tuning_read(tuner->arena, &file, entries, &cli->diag);
}

static bool is_offloaded(const struct tuning_entry *entry)
{
    return !has_suffix(entry->note, TUNING_ON_HOST);
}

/* Some loops move only when told to, and some only once those inside them may not. */
static bool find_movable_loops(struct tuner *tuner)
{
    for (bool is_first = true, has_grown = true; has_grown; is_first = false) {
        tuning_list entries = {0};
        VECTOR_EACH(loop, &tuner->loops)
            loop->values[KNOB_OFFLOAD] = loop->can_offload ? "off" : "always";
        if (!list_loops(tuner, &entries))
            return false;
        has_grown = is_first && entries.count;
        for (size_t i = 0; i < entries.count; i++) {
            if (is_first)
                VECTOR_PUSH(tuner->arena, &tuner->loops, {entries.items[i]});
            VECTOR_EACH(loop, &tuner->loops)
                if (!loop->can_offload && is_offloaded(&entries.items[i]) &&
                    tuning_same_loop(&loop->entry, &entries.items[i]))
                    has_grown = loop->can_offload = true;
        }
    }
    VECTOR_EACH(loop, &tuner->loops)
        loop->values[KNOB_OFFLOAD] = NULL;
    return true;
}

/* A program without symbols has all its time under one name, which may be any function's. */
static double function_time(const struct run *run, const char *name)
{
    const json_t *functions = json_object_get(run->report, "functions");
    double time_ns = 0;
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        const char *own = json_string_value(json_object_get(function, "name"));
        if (own && (strcmp(own, name) == 0 || strcmp(own, "??") == 0))
            time_ns += json_number_value(json_object_get(function, "time_ns"));
    }
    return time_ns;
}

/* Keeps the loops that are worth a search, the costliest first. */
static void choose_loops(struct tuner *tuner)
{
    size_t kept = 0;
    for (size_t i = 0; i < tuner->loops.count; i++) {
        struct subject loop = tuner->loops.items[i];
        loop.time_ns = function_time(&tuner->best.run, loop.entry.function);
        if (!loop.can_offload || loop.time_ns < least_share * tuner->default_ns)
            continue;
        size_t at = kept++;
        for (; at > 0 && tuner->loops.items[at - 1].time_ns < loop.time_ns; at--)
            tuner->loops.items[at] = tuner->loops.items[at - 1];
        tuner->loops.items[at] = loop;
    }
    tuner->loops.count = kept;
}

static uint64_t parameter(const struct tuner *tuner, const char *key)
{
    return (uint64_t)run_figure(&tuner->best.run, "parameters", key);
}

static const char *given_value(const struct tuner *tuner, const char *key)
{
    const char *value = "auto";
    VECTOR_EACH(option, &tuner->request->setup.options)
        value = strcmp(option->name, key) == 0 ? option->value : value;
    return value;
}

/* Is that what the loop has already? Another policy has defaults of its own. */
static bool is_in_force(const struct tuner *tuner, const struct subject *loop, size_t knob,
                        const char *value)
{
    if (loop->values[knob])
        return strcmp(loop->values[knob], value) == 0;
    return strcmp(given_value(tuner, "policy"), "auto") == 0 &&
           strcmp(given_value(tuner, knobs[knob].key), value) == 0;
}

static string_list values_of(const struct tuner *tuner, const struct knob *knob)
{
    string_list values = split_at(tuner->arena, knob->values, " ");
    const uint64_t least = parameter(tuner, "vpu.bytes"), most = least * parameter(tuner, "vaults");
    for (uint64_t bytes = least; strcmp(knob->key, SIZE_KEY) == 0 && bytes && bytes <= most;
         bytes *= 2)
        add_argument(tuner->arena, &values, arena_printf(tuner->arena, "%" PRIu64, bytes));
    return values;
}

/* The loop with one value changed. A size, say, can only show its worth on the PIM. */
static struct subject variant_of(const struct subject *loop, size_t knob, const char *value)
{
    struct subject variant = *loop;
    const char *offload = loop->values[KNOB_OFFLOAD];
    if (offload ? strcmp(offload, "off") == 0 : !is_offloaded(&loop->entry))
        variant.values[KNOB_OFFLOAD] = "always";
    if (knob == KNOB_OFFLOAD && strcmp(value, "off") == 0)
        memset(variant.values, 0, sizeof variant.values);
    variant.values[knob] = value;
    return variant;
}

/* Makes the trial's record the best, if it is. */
static bool wins(struct tuner *tuner, const char *key)
{
    struct arena scratch = {0};
    struct record record;
    bool is_best = false;
    tuner->trials++;
    if (store_load(&scratch, tuner->request->store, key, &record) && record.run.report) {
        const bool differs =
            comparison_difference(&scratch, &(struct comparison){tuner->host.run, record.run});
        tuner->differing += differs;
        is_best = !differs && time_of(&record) < (1 - least_gain) * time_of(&tuner->best);
    }
    json_decref(record.run.report);
    arena_free(&scratch);
    if (!is_best || !store_load(tuner->arena, tuner->request->store, key, &record))
        return false;
    json_decref(tuner->best.run.report);
    tuner->best = record;
    return true;
}

static bool turn_knob(struct tuner *tuner, struct subject *loop, size_t knob, bool *has_gained)
{
    const string_list values = values_of(tuner, &knobs[knob]);
    const char **keys = ARENA_NEW(tuner->arena, const char *, values.count);
    const struct subject before = *loop;
    struct batch batch = batch_start(&tuner->inputs);
    for (size_t i = 0; i < values.count; i++) {
        if (is_in_force(tuner, &before, knob, values.items[i]))
            continue;
        *loop = variant_of(&before, knob, values.items[i]);
        const struct setup setup = current_setup(tuner);
        if (!(keys[i] = batch_add(&batch, &setup, true)))
            return false;
    }
    *loop = before;
    if (!batch_run(&batch, arena_printf(tuner->arena, "%s: %s of loop %u in %s", compare_tool.name,
                                        knobs[knob].key, loop->entry.number, loop->entry.function)))
        return false;
    for (size_t i = 0; i < values.count; i++)
        if (keys[i] && wins(tuner, keys[i])) {
            *loop = variant_of(&before, knob, values.items[i]);
            *has_gained = true;
        }
    return true;
}

/* Goes round until every knob has been turned since the last gain. */
static bool search(struct tuner *tuner)
{
    const size_t steps = tuner->loops.count * COUNT_OF(knobs);
    for (size_t step = 0, end = steps; step < end && step < MAX_ROUNDS * steps; step++) {
        bool has_gained = false;
        if (!turn_knob(tuner, &tuner->loops.items[step % steps / COUNT_OF(knobs)],
                       step % COUNT_OF(knobs), &has_gained))
            return false;
        end = has_gained ? step + steps : end;
    }
    return true;
}

static bool load_first(struct tuner *tuner, const char *key, struct record *record)
{
    struct diagnostics *diag = &tuner->request->cli.diag;
    store_load(tuner->arena, tuner->request->store, key, record);
    text_puts(&diag->text, record->said);
    return record->run.report || diag_error(diag, "there is nothing to tune");
}

static bool run_default(struct tuner *tuner)
{
    struct batch batch = batch_start(&tuner->inputs);
    const char *host = batch_add(&batch, &tuner->request->setup, false),
               *pim = batch_add(&batch, &tuner->request->setup, true);
    return host && pim && batch_run(&batch, compare_tool.name) &&
           load_first(tuner, pim, &tuner->best) && load_first(tuner, host, &tuner->host);
}

static const char *spell_time(struct arena *arena, double time_ns)
{
    const struct quantity time = time_quantity(time_ns);
    return arena_printf(arena, "%s %s", time.number, time.unit);
}

static bool save(struct tuner *tuner)
{
    struct request *request = tuner->request;
    struct text file = {.arena = tuner->arena}, summary = file;
    const char *times = arena_printf(tuner->arena, "%s by default, %s tuned",
                                     spell_time(tuner->arena, tuner->default_ns),
                                     spell_time(tuner->arena, time_of(&tuner->best)));
    text_printf(&file, TUNING_HEADING "\n# On %s: %s. A note says what the default does.\n",
                json_string_value(json_object_get(tuner->best.run.report, "machine")), times);
    size_t changed = 0;
    VECTOR_EACH(loop, &tuner->loops) {
        write_loop(loop, &file);
        changed += is_changed(loop);
    }
    if (!output_text(request, request->tuned, file.bytes))
        return false;
    if (tuner->differing)
        diag_report(&request->cli.diag, SEVERITY_WARNING, (struct place){0},
                    "trials that were passed over, as their results differ from the host's: %zu",
                    tuner->differing);
    text_printf(&summary, "Loops searched: %zu, in %zu trials; changed: %zu. Time: %s.\n",
                tuner->loops.count, tuner->trials, changed, times);
    text_printf(&summary, "For this program, give pim-cc the same options and --pim-tuning=%s\n\n",
                request->tuned);
    output_show(request, &summary);
    return true;
}

static int tune_program(struct tuner *tuner)
{
    struct request *request = tuner->request;
    if (!inputs_start(&tuner->inputs, request) || !run_default(tuner))
        return STATUS_TROUBLE;
    struct comparison comparison = {tuner->host.run, tuner->best.run, request->region};
    if (comparison_difference(tuner->arena, &comparison)) {
        diag_report(&request->cli.diag, SEVERITY_WARNING, (struct place){0},
                    "nothing is tuned, since the default's results differ from the host's");
        return output_comparison(request, &comparison, NULL);
    }
    tuner->default_ns = time_of(&tuner->best);
    if (!find_movable_loops(tuner))
        return STATUS_TROUBLE;
    choose_loops(tuner);
    if (!search(tuner) || !save(tuner))
        return STATUS_TROUBLE;
    comparison.offloaded = tuner->best.run;
    return output_comparison(request, &comparison,
                             json_pack("{s:{s:f, s:I, s:I}}", "tuning", "default_time_ns",
                                       tuner->default_ns, "loops", (json_int_t)tuner->loops.count,
                                       "trials", (json_int_t)tuner->trials));
}

int tune(struct request *request)
{
    struct tuner tuner = {request, &request->cli.arena};
    const int status = tune_program(&tuner);
    json_decref(tuner.host.run.report);
    json_decref(tuner.best.run.report);
    return status;
}
