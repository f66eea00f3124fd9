/* With --MD, GNU as writes a rule for make. It names the temporary files that it was
   given, and here each of them gives way to the user's. */

#include "config.h"

#include "libasm/job.h"

#include <string.h>
#include <unistd.h>

const char *job_dependency_file(const struct job *job)
{
    const string_list *options = &job->options->host_options;
    const char *path = NULL;
    for (size_t i = 0; i < options->count; i++) {
        const char *option = options->items[i] + strspn(options->items[i], "-");
        if (strcmp(option, "MD") == 0 && i + 1 < options->count)
            path = options->items[++i];
        else if (skip_prefix(option, "MD="))
            path = skip_prefix(option, "MD=");
    }
    return path;
}

/* As GNU as spells it: a blank is escaped, and so are the backslashes before it. */
static const char *make_name(struct arena *arena, const char *name)
{
    struct text text = {.arena = arena};
    for (; *name; name++) {
        const char next = name[strspn(name, "\\")];
        text_puts(&text, next == ' ' || next == '\t' ? "\\" : *name == '$' ? "$" : "");
        text_append(&text, name, 1);
    }
    return text_string(&text);
}

struct renaming {
    const char *temporary, *users;
};

bool job_rename_dependencies(struct job *job, const char *path, const char *object)
{
    struct file rule;
    if (!file_read(job->arena, path, &rule, job->diag))
        return false;
    struct arena *arena = job->arena;
    VECTOR(struct renaming) renamings = {0};
    VECTOR_PUSH(arena, &renamings, {make_name(arena, object), job->options->output});
    if (job->prelude)
        VECTOR_PUSH(arena, &renamings, {make_name(arena, job->prelude), ""});
    VECTOR_EACH(unit, &job->units) {
        const char *name = (*unit)->source.file.name;
        if ((*unit)->copy)
            VECTOR_PUSH(arena, &renamings,
                        {make_name(arena, (*unit)->copy), access(name, F_OK) ? "" : name});
    }
    struct text text = {.arena = arena};
    for (const char *at = rule.bytes; *at;) {
        const char *rest = NULL;
        VECTOR_EACH(renaming, &renamings)
            if (!rest && (rest = skip_prefix(at, renaming->temporary)))
                text_puts(&text, make_name(arena, renaming->users));
        if (!rest)
            text_append(&text, at, 1);
        at = rest ? rest : at + 1;
    }
    return file_write(path, text.bytes, text.length, job->diag);
}
