/* Reading --vary, and turning a point's number into the options that it stands for. */

#include "config.h"

#include "driver/sweep/grid.h"

#include "support/file.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_POINTS = 100 * 1000 };

/* At commas, but for "\,". */
static string_list split_values(struct arena *arena, const char *text)
{
    string_list values = {0};
    do {
        struct text value = {.arena = arena};
        for (; *text && *text != ','; text++) {
            text += text[0] == '\\' && text[1] == ',';
            text_append(&value, text, 1);
        }
        add_argument(arena, &values, text_string(&value));
    } while (*text++);
    return values;
}

static bool classify(struct request *request, struct axis *axis)
{
    const char *position = skip_prefix(axis->key, "arg");
    if (is_word_of("remarks dump set", axis->key))
        return diag_error(&request->cli.diag, "--vary: '%s' cannot be varied%s", axis->key,
                          *axis->key == 's' ? "; name the parameter, as in vaults=16,32" : "");
    if ((axis->option = find_handed(axis->key))) {
        axis->kind = AXIS_OPTION;
    } else if (position && !position[strspn(position, "0123456789")]) {
        axis->kind = AXIS_ARGUMENT;
        axis->position =
            *position ? strtoul(position, NULL, 10) : request->setup.program_arguments.count + 1;
    } else if (skip_prefix(axis->key, "-D") && axis->key[2]) {
        axis->kind = AXIS_MACRO;
    } else {
        axis->kind = strcmp(axis->key, "cc") == 0 ? AXIS_COMPILER : AXIS_PARAMETER;
    }
    return true;
}

static void check_value(struct request *request, const struct axis *axis, const char *value)
{
    struct cli *cli = &request->cli;
    const char *name = arena_printf(&cli->arena, "--vary %s", axis->key);
    cli->value = value;
    if (axis->kind == AXIS_COMPILER && skip_prefix(value, "--pim-"))
        diag_error(&cli->diag, "%s: vary '%s' under its own name", name, value);
    else if (axis->kind == AXIS_COMPILER)
        check_cc_argument(value, &cli->diag);
    else if (axis->option && !axis->option->value)
        cli_choice(cli, name, "on|off");
    else if (axis->option && (axis->option->id & FOR_ALL) == FOR_ALL && strcmp(value, "help") == 0)
        answer_if_help(cli, axis->option->id, arena_printf(&cli->arena, "--%s=help", axis->key));
    else if (axis->option && !(axis->option->id & FOR_OPT) && *value)
        cli_choice(cli, name, axis->option->value);
    if (axis->kind != AXIS_MACRO && axis->kind != AXIS_PARAMETER)
        spare_input(request, value);
}

static void read_axis(struct grid *grid, const char *text)
{
    struct cli *cli = &grid->request->cli;
    const size_t length = strcspn(text, "=");
    if (!length || !text[length] || !text[length + 1]) {
        diag_error(&cli->diag, "--vary takes KEY=A,B,..., not '%s'", text);
        return;
    }
    struct axis axis = {arena_strndup(&cli->arena, text, length),
                        split_values(&cli->arena, text + length + 1)};
    if (!classify(grid->request, &axis))
        return;
    VECTOR_EACH(other, &grid->axes)
        if (strcmp(other->key, axis.key) == 0 ||
            (axis.position && other->position == axis.position))
            diag_error(&cli->diag, "--vary: '%s' is varied twice", axis.key);
    VECTOR_EACH(value, &axis.values) {
        check_value(grid->request, &axis, *value);
        for (const char **earlier = axis.values.items; earlier < value; earlier++)
            if (strcmp(*earlier, *value) == 0)
                diag_error(&cli->diag, "--vary %s: '%s' is there twice", axis.key, *value);
    }
    VECTOR_PUSH(&cli->arena, &grid->axes, axis);
}

/* Those of --arg, and those that are varied after them without a gap. */
static size_t argument_count(const struct grid *grid)
{
    size_t count = grid->request->setup.program_arguments.count;
    for (size_t before = SIZE_MAX; before != count;) {
        before = count;
        VECTOR_EACH(axis, &grid->axes)
            count += axis->kind == AXIS_ARGUMENT && axis->position == count + 1;
    }
    return count;
}

bool grid_read(struct request *request, struct grid *grid)
{
    struct diagnostics *diag = &request->cli.diag;
    *grid = (struct grid){request, .point_count = 1};
    VECTOR_EACH(text, &request->varied)
        read_axis(grid, *text);
    const size_t arguments = argument_count(grid);
    for (size_t i = grid->axes.count; i-- > 0;) {
        struct axis *axis = &grid->axes.items[i];
        if (axis->kind == AXIS_ARGUMENT && (!axis->position || axis->position > arguments))
            diag_error(diag, "--vary %s: arguments count from arg1, and the next is arg%zu",
                       axis->key, arguments + 1);
        axis->stride = grid->point_count;
        grid->point_count *= axis->values.count;
        if (grid->point_count > MAX_POINTS)
            return diag_error(diag, "a sweep has at most %d points", MAX_POINTS);
    }
    return !diag->errors;
}

const char *grid_value(const struct axis *axis, size_t point)
{
    return axis->values.items[point / axis->stride % axis->values.count];
}

static void apply(struct arena *arena, const struct axis *axis, const char *value,
                  struct setup *setup)
{
    const char *assignment = arena_printf(arena, "%s=%s", axis->key, value);
    switch (axis->kind) {
    case AXIS_OPTION:
        remove_handed(setup, axis->key);
        if (axis->option->value ? *value : strcmp(value, "on") == 0)
            VECTOR_PUSH(arena, &setup->options,
                        {axis->option->id, axis->key, axis->option->value ? value : NULL});
        break;
    case AXIS_PARAMETER:
        VECTOR_PUSH(arena, &setup->options, {find_handed("set")->id, "set", assignment});
        break;
    case AXIS_ARGUMENT:
        while (setup->program_arguments.count < axis->position)
            add_argument(arena, &setup->program_arguments, "");
        setup->program_arguments.items[axis->position - 1] = value;
        break;
    case AXIS_MACRO:
        add_argument(arena, &setup->cc_arguments, assignment);
        break;
    case AXIS_COMPILER:
        if (*value)
            add_argument(arena, &setup->cc_arguments, value);
    }
}

struct setup grid_setup(const struct grid *grid, size_t point)
{
    struct arena *arena = &grid->request->cli.arena;
    struct setup setup = copy_setup(arena, &grid->request->setup);
    VECTOR_EACH(axis, &grid->axes)
        apply(arena, axis, grid_value(axis, point), &setup);
    return setup;
}

const char *grid_describe(const struct grid *grid, size_t point)
{
    struct text text = {.arena = &grid->request->cli.arena};
    text_printf(&text, "job %zu (", point + 1);
    VECTOR_EACH(axis, &grid->axes)
        text_printf(&text, "%s%s=%s", axis == grid->axes.items ? "" : " ", axis->key,
                    grid_value(axis, point));
    text_puts(&text, ")");
    return text_string(&text);
}

/* Why pim-opt refuses the options; empty if it takes them. */
static const char *objection(struct cli *cli, const struct setup *setup)
{
    struct process opt = {tool_command(&cli->arena, "pim-opt"), "/dev/null", "/dev/null",
                          temporary_path(&cli->arena, "errors", &cli->diag)};
    struct file errors;
    VECTOR_EACH(option, &setup->options)
        if (option->id & FOR_OPT)
            add_argument(&cli->arena, &opt.arguments, spell_handed(&cli->arena, option, "--"));
    const bool is_refused = opt.errors && !tool_run(cli, &opt, false) && !cli->diag.errors &&
                            file_read(&cli->arena, opt.errors, &errors, &cli->diag);
    return is_refused ? errors.bytes : "";
}

/* OBJECTIONS, by point, are found when first needed. NULL if some point takes the value. */
static const char *objection_to_value(const struct grid *grid, const struct axis *axis,
                                      const char *value, const char **objections)
{
    const char *first = NULL;
    for (size_t point = 0; point < grid->point_count; point++) {
        if (grid_value(axis, point) != value)
            continue;
        if (!objections[point]) {
            const struct setup setup = grid_setup(grid, point);
            objections[point] = objection(&grid->request->cli, &setup);
        }
        if (!*objections[point])
            return NULL;
        first = first ? first : objections[point];
    }
    return first;
}

/* An unknown key is taken for a parameter, but may be a misspelt option. */
static void suggest_options(const struct grid *grid)
{
    VECTOR_EACH(axis, &grid->axes) {
        struct suggestion suggestion = {.word = axis->key + strspn(axis->key, "-")};
        for (const struct cli_option *option = compare_tool.options; option->name; option++)
            if (option->id & HANDED_ON)
                suggestion_offer(&suggestion, option->name + 2);
        if (axis->kind == AXIS_PARAMETER && suggestion.best[0])
            diag_report(&grid->request->cli.diag, SEVERITY_NOTE, (struct place){0},
                        "'%s' is taken for a parameter; did you mean the option '%s'?", axis->key,
                        suggestion.best);
    }
}

bool grid_check(const struct grid *grid)
{
    struct cli *cli = &grid->request->cli;
    const char **objections = ARENA_NEW(&cli->arena, const char *, grid->point_count);
    VECTOR_EACH(axis, &grid->axes)
        VECTOR_EACH(value, &axis->values) {
            const char *refusal = objection_to_value(grid, axis, *value, objections);
            if (cli->diag.errors)
                return false;
            if (refusal) {
                text_puts(&cli->diag.text, refusal);
                suggest_options(grid);
                return diag_error(&cli->diag, "the sweep was not started");
            }
        }
    return true;
}
