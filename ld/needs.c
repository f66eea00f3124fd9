/* What a link needs depends on the archive members that it pulls, and only the
   linker knows those. So a look at the objects that are named gives a first
   guess, which is nearly always right, and if the linker's complaints or its
   output show that more is needed, it is run again with more. A link that needs
   nothing is thus cc's own, and costs what cc's does. */

#include "config.h"

#include "ld/needs.h"

#include <string.h>

/* Turns a kind of addition on where the user's options allow; true if that is news. */
static bool want(bool *addition, bool allowed)
{
    const bool is_news = allowed && !*addition;
    *addition |= allowed;
    return is_news;
}

static bool want_libraries(struct needs *needs, bool simulator, bool cxx_library)
{
    const struct request *request = needs->request;
    if (request->relocatable)
        return false;
    const bool is_news = want(&needs->additions.simulator, simulator);
    return want(&needs->additions.cxx_library, cxx_library && !request->chooses_libraries) ||
           is_news;
}

/* A partial link leaves the meanings to the final one. True if there are more to add. */
static bool want_meanings(struct needs *needs, const struct image *image)
{
    description_list *descriptions = &needs->meanings.descriptions;
    const size_t known = descriptions->count;
    return !needs->request->relocatable &&
           descriptions_read(&needs->cli->arena, image, descriptions, &needs->cli->diag) &&
           descriptions->count > known;
}

static bool has_notes(struct needs *needs, const struct image *image)
{
    struct arena *arena = &needs->cli->arena;
    struct diagnostics ignored = {.tool = "", .text.arena = arena};
    isa_notes notes = {0};
    return notes_read(arena, image, &notes, &ignored) && notes.count > 0;
}

/* A static program's allocator is known only from the trace. */
static bool may_interpose(const struct request *request)
{
    return request->places && !request->is_static && !request->shared && !request->relocatable;
}

void needs_guess(struct needs *needs)
{
    VECTOR_EACH(path, &needs->request->files) {
        struct image image;
        if (!image_open(&image, *path, 0))
            continue;
        const struct traits traits = traits_read(&needs->cli->arena, &image);
        want_libraries(needs, traits.issues, traits.is_relocatable && traits.needs_cxx);
        if (traits.is_relocatable && traits.issues && has_notes(needs, &image))
            needs->additions.placed_heap = may_interpose(needs->request);
        if (traits.is_relocatable)
            want_meanings(needs, &image);
        if (traits.executes_stack && !needs->request->states_stack)
            diag_report(&needs->cli->diag, SEVERITY_WARNING, (struct place){0},
                        "'%s' asks for an executable stack, which takes -z execstack", *path);
        image_close(&image);
    }
}

static bool want_fixed_addresses(struct needs *needs)
{
    const struct request *request = needs->request;
    return want(&needs->additions.fixed_addresses, !request->states_pie && !request->shared &&
                                                       !request->relocatable &&
                                                       !request->is_static);
}

/* Only names and options are looked for, which read the same in every language. */
static bool mentions_any(const char *complaints, const char *const *words)
{
    while (*words && !strstr(complaints, *words))
        words++;
    return *words;
}

bool needs_learn_from_complaints(struct needs *needs, const char *complaints)
{
    static const char *const cxx[] = {
        "std::",          "operator new", "operator delete", "typeinfo for", "__cxa_", "__cxxabiv1",
        "__dynamic_cast", "__gxx_",       "__gnu_cxx",       "_Z",           NULL};
    static const char *const position_independence[] = {"-fPI", "DT_TEXTREL", NULL};
    bool is_news = want_libraries(needs, mentions_any(complaints, simulator_names),
                                  mentions_any(complaints, cxx));
    is_news |= mentions_any(complaints, position_independence) && want_fixed_addresses(needs);
    return is_news;
}

static bool lacks_cxx_library(const struct traits *traits)
{
    VECTOR_EACH(needed, &traits->needed)
        if (strstr(*needed, "c++."))
            return false;
    return traits->needs_cxx;
}

/* A program that names the simulator itself has it loaded ahead of the C library. */
static bool uses_pim_library(struct needs *needs, const struct trace *trace,
                             const struct traits *traits)
{
    struct arena *arena = &needs->cli->arena;
    struct diagnostics ignored = {.tool = "", .text.arena = arena};
    input_list libraries = {0};
    inputs_add_libraries(arena, trace, &traits->needed, &libraries, &ignored);
    return libraries.count > 0;
}

bool needs_learn_from_output(struct needs *needs, const char *path, const struct trace *trace,
                             const char *complaints)
{
    struct image image;
    if (!trace->files.count || !image_open(&image, path, 0))
        return false;
    const struct traits traits = traits_read(&needs->cli->arena, &image);
    bool is_news = want_meanings(needs, &image);
    needs->has_code_to_place = needs->request->places && (has_notes(needs, &image) ||
                                                          uses_pim_library(needs, trace, &traits));
    image_close(&image);

    /* A shared library may leave names undefined without a complaint. */
    is_news |= needs->request->shared &&
               want_libraries(needs, traits.calls_simulator, lacks_cxx_library(&traits));
    if (!needs->additions.simulator && !needs->request->shared)
        is_news |= want_libraries(needs, uses_pim_library(needs, trace, &traits), false);
    if (needs->additions.simulator && strstr(complaints, "DT_TEXTREL"))
        is_news |= want_fixed_addresses(needs);
    return is_news;
}

void needs_add_simulator(struct needs *needs)
{
    want_libraries(needs, true, false);
}

bool needs_add_placed_heap(struct needs *needs, bool may_wrap_allocators)
{
    const struct request *request = needs->request;
    return want(&needs->additions.placed_heap, needs->additions.simulator && !request->shared &&
                                                   (may_interpose(request) || may_wrap_allocators));
}
