/* A key is built in layers, each worked out once: what every trial has, what a set of the
   compiler's arguments reads, how the program is run, and last how it is built. */

#include "config.h"

#include "driver/sweep/inputs.h"

#include "driver/sweep/sources.h"
#include "support/compiler.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The Makefile gives the real one. */
#ifndef LIBDIR
#define LIBDIR "/usr/local/lib"
#endif

struct sources {
    struct digest digest;
    const char *trouble;
};

static void add_words(struct digest *digest, const string_list *words)
{
    digest_add(digest, &words->count, sizeof words->count);
    VECTOR_EACH(word, words)
        digest_add_string(digest, *word);
}

static void add_program(struct inputs *inputs, const char *name)
{
    const string_list path = split_at(&inputs->request->cli.arena, getenv("PATH"), ":");
    if (strchr(name, '/'))
        watch_add(&inputs->watch, name, BY_DATE, &inputs->common);
    else
        watch_add_first(&inputs->watch, &path, name, BY_DATE, &inputs->common);
}

static void add_own_tools(struct inputs *inputs)
{
    struct arena *arena = &inputs->request->cli.arena;
    const string_list tools =
        split_at(arena, "pim-compare pim-cc pim-opt pim-as pim-ld pim-sim", " ");
    VECTOR_EACH(tool, &tools)
        add_program(inputs, tool_command(arena, *tool).items[0]);
    const char *own = process_own_directory(arena);
    const char *places[] = {arena_printf(arena, "%s/../lib/" LT_OBJDIR, own ? own : "."),
                            arena_printf(arena, "%s/../lib", own ? own : "."), LIBDIR};
    const string_list libraries =
        split_at(arena, "libpimsim.so libpimsim.a libpimplace.so libpimplace.a", " ");
    for (size_t i = 0; i < COUNT_OF(places); i++)
        VECTOR_EACH(library, &libraries)
            add_program(inputs, arena_printf(arena, "%s/%s", places[i], *library));
}

bool inputs_start(struct inputs *inputs, struct request *request)
{
    struct arena *arena = &request->cli.arena;
    *inputs = (struct inputs){request, digest_start(), .sources.arena = arena,
                              .watch.by_path.arena = arena};
    const char *trouble = "",
               *version = ask_compiler(request, "--version", &(string_list){0}, &trouble);
    if (!version) {
        text_puts(&request->cli.diag.text, trouble);
        return diag_error(&request->cli.diag, "the compiler cannot be run");
    }
    digest_add_string(&inputs->common, version);
    add_own_tools(inputs);
    string_list programs = split_at(arena, "as ld", " ");
    compiler_add_command(arena, &programs);
    add_words(&inputs->common, &programs);
    VECTOR_EACH(program, &programs)
        add_program(inputs, *program);

    char directory[PATH_MAX];
    digest_add_string(&inputs->common, getcwd(directory, sizeof directory) ? directory : "");
    watch_add(&inputs->watch, request->input, BY_BYTES, &inputs->common);
    return true;
}

static const struct sources *sources_of(struct inputs *inputs, const string_list *arguments)
{
    struct digest digest = inputs->common;
    add_words(&digest, arguments);
    void **slot = map_slot(&inputs->sources, &digest, sizeof digest);
    if (!*slot) {
        struct sources *sources = *slot = ARENA_NEW(inputs->sources.arena, struct sources, 1);
        sources->digest = digest;
        sources->trouble =
            sources_add(inputs->request, &inputs->watch, arguments, &sources->digest);
    }
    return *slot;
}

/* The files of those options that have one of the NAMES. */
static void add_option_files(struct inputs *inputs, const struct setup *setup, const char *names,
                             struct digest *digest)
{
    VECTOR_EACH(option, &setup->options)
        if (is_word_of(names, option->name))
            watch_add(&inputs->watch, option->value, BY_BYTES, digest);
}

bool inputs_keys(struct inputs *inputs, const struct trial *trial, struct keys *keys)
{
    struct cli *cli = &inputs->request->cli;
    const struct setup *setup = &trial->setup;
    const struct sources *sources = sources_of(inputs, &setup->cc_arguments);
    const string_list for_sim = trial_sim_arguments(inputs->request, trial),
                      for_cc = trial_cc_arguments(&cli->arena, trial);
    struct digest digest = sources->digest;
    add_words(&digest, &for_sim);
    add_words(&digest, &setup->program_arguments);
    add_option_files(inputs, setup, "isa machine", &digest);
    keys->run = digest;

    add_words(&digest, &for_cc);
    if (trial->offloads)
        add_option_files(inputs, setup, "tuning", &digest);
    if (trial->offloads && setup->tuning)
        digest_add_string(&digest, setup->tuning);
    keys->trial = digest_spell(&cli->arena, digest);
    keys->trouble = sources->trouble;
    return !cli->diag.errors;
}
