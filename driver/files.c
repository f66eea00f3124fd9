/* Files and their names. The compiler derives its side files' names from its output's,
   and those must come out as if pim-cc were not in between. */

#include "driver/cc.h"

#include <string.h>

const char *stem_of(struct arena *arena, const char *path)
{
    const char *name = base_name(path), *dot = strrchr(name, '.');
    return arena_strndup(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

const char *without_suffix(struct arena *arena, const char *path)
{
    return arena_printf(arena, "%.*s%s", (int)(base_name(path) - path), path, stem_of(arena, path));
}

const char *scratch_file(struct job *job, const char *suffix)
{
    static unsigned count;
    return temporary_path(&job->cli.arena, arena_printf(&job->cli.arena, "%u%s", count++, suffix),
                          &job->cli.diag);
}

const char *side_file_base(struct job *job, const struct input *input)
{
    struct arena *arena = &job->cli.arena;
    const char *stem = stem_of(arena, input->path), *output = job->output;
    if (output && (strcmp(output, "-") == 0 || skip_prefix(output, "/dev/")))
        output = NULL;
    if (job->goal != GOAL_LINK)
        return output ? without_suffix(arena, output) : stem;
    if (job->is_clang)
        return stem;
    /* gcc puts the program's name in front, unless that would only repeat it. */
    const char *program = output ? output : "a";
    return job->inputs.count == 1 && strcmp(base_name(program), stem) == 0
               ? program
               : arena_printf(arena, "%s-%s", program, stem);
}

const char *intermediate_file(struct job *job, const struct input *input, const char *suffix)
{
    struct arena *arena = &job->cli.arena;
    if (!job->saves_temps)
        return scratch_file(job, suffix);
    const char *base = side_file_base(job, input);
    const char *saved =
        arena_printf(arena, "%s%s", job->saves_temps_here ? base_name(base) : base, suffix);
    bool is_taken = job->goal == GOAL_ASSEMBLY && strcmp(suffix, ".s") == 0;
    VECTOR_EACH(other, &job->inputs)
        is_taken |= file_same(saved, other->path);
    /* Two sources of one name, from different directories, both go into the link. */
    VECTOR_EACH(argument, &job->for_link)
        is_taken |= strcmp(saved, *argument) == 0;
    return is_taken ? scratch_file(job, suffix) : saved;
}

bool write_text(struct job *job, const char *path, struct text text)
{
    return path && file_write(path, text_string(&text), text.length, &job->cli.diag);
}

bool copy_file(struct job *job, const char *from, const char *to)
{
    struct file file;
    return file_read(&job->cli.arena, from, &file, &job->cli.diag) &&
           file_write(to, file.bytes, file.length, &job->cli.diag);
}
