/* Follows the CFI directives in the order that the assembler meets them. As in
   GNU as, each section has a frame of its own. */

#include "config.h"

#include "libasm/cfi.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* DWARF's numbers. */
enum { DWARF_RSP = 7, DEF_CFA = 0x0c, DEF_CFA_REGISTER = 0x0d, DEF_CFA_EXPRESSION = 0x0f };

struct frame {
    bool on_rsp;
    VECTOR(bool) remembered;
};

static bool names_rsp(const char *operand)
{
    operand += strspn(operand, " \t%");
    return strncasecmp(operand, "rsp", 3) == 0 || strtol(operand, NULL, 0) == DWARF_RSP;
}

static void follow_escape(struct frame *frame, const char *operands)
{
    char *rest = NULL;
    const long operation = strtol(operands, &rest, 0);
    if (operation == DEF_CFA_EXPRESSION)
        frame->on_rsp = false;
    else if (operation == DEF_CFA || operation == DEF_CFA_REGISTER)
        frame->on_rsp = names_rsp(rest + strspn(rest, " \t,"));
}

static void follow(struct arena *arena, struct frame *frame, const struct source *source,
                   const struct statement *statement)
{
    const char *text = source->file.bytes + statement->start;
    const char *name = arena_strndup(arena, text, statement->name_length);
    const char *operands = text + statement->name_length;

    if (strcasecmp(name, ".cfi_startproc") == 0)
        /* Its one operand, "simple", leaves out the initial rule. */
        *frame = (struct frame){statement->start + statement->name_length == statement->end};
    else if (strcasecmp(name, ".cfi_endproc") == 0)
        frame->on_rsp = false;
    else if (strcasecmp(name, ".cfi_def_cfa") == 0 ||
             strcasecmp(name, ".cfi_def_cfa_register") == 0)
        frame->on_rsp = names_rsp(operands);
    else if (strcasecmp(name, ".cfi_escape") == 0)
        follow_escape(frame, operands);
    else if (strcasecmp(name, ".cfi_remember_state") == 0)
        VECTOR_PUSH(arena, &frame->remembered, frame->on_rsp);
    else if (strcasecmp(name, ".cfi_restore_state") == 0 && frame->remembered.count)
        frame->on_rsp = frame->remembered.items[--frame->remembered.count];
}

const bool *cfi_follows_rsp(struct arena *arena, const struct survey *survey)
{
    const struct source *source = &survey->source;
    bool *follows = ARENA_NEW(arena, bool, source->statements.count);
    struct frame *frames = ARENA_NEW(arena, struct frame, survey->sections.count);
    const struct frame *current = NULL;

    for (size_t i = 0; i < source->statements.count; i++) {
        const struct statement *statement = &source->statements.items[i];
        const size_t section = survey->positions[i].section;
        if (section != SURVEY_NONE)
            current = &frames[section];
        follows[i] = current && current->on_rsp;
        if (section != SURVEY_NONE && statement->kind == STATEMENT_DIRECTIVE &&
            strncasecmp(source->file.bytes + statement->start, ".cfi_", 5) == 0)
            follow(arena, &frames[section], source, statement);
    }
    return follows;
}
