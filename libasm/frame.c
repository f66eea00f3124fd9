/* Reads just enough of a CFI directive to know which register the frame is found from. */

#include "config.h"

#include "libasm/frame.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* DWARF's numbers. */
enum { DWARF_RSP = 7, DEF_CFA = 0x0c, DEF_CFA_REGISTER = 0x0d, DEF_CFA_EXPRESSION = 0x0f };

static bool names_rsp(const char *operand)
{
    operand += strspn(operand, " \t%");
    return strncasecmp(operand, "rsp", 3) == 0 || strtol(operand, NULL, 0) == DWARF_RSP;
}

static void follow_escape(struct cfi_frame *frame, const char *operands)
{
    char *rest = NULL;
    const long operation = strtol(operands, &rest, 0);
    if (operation == DEF_CFA_EXPRESSION)
        frame->on_rsp = false;
    else if (operation == DEF_CFA || operation == DEF_CFA_REGISTER)
        frame->on_rsp = names_rsp(rest + strspn(rest, " \t,"));
}

void cfi_follow(struct arena *arena, struct cfi_frame *frame, const struct source *source,
                const struct statement *statement)
{
    const char *text = source->file.bytes + statement->start;
    if (statement->kind != STATEMENT_DIRECTIVE || strncasecmp(text, ".cfi_", 5) != 0)
        return;
    const char *name = arena_strndup(arena, text, statement->name_length);
    const char *operands = text + statement->name_length;

    if (strcasecmp(name, ".cfi_startproc") == 0)
        /* Its one operand, "simple", leaves out the initial rule. */
        *frame = (struct cfi_frame){statement->start + statement->name_length == statement->end};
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
