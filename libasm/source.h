/* Assembly text cut into statements, as GNU as would cut it. This is the only
   lexer: it alone knows comments, strings, character constants and separators. */

#ifndef LIBASM_SOURCE_H
#define LIBASM_SOURCE_H

#include "support/file.h"

#include <pim/isa.h>

enum statement_kind {
    STATEMENT_LABEL,     /* "name:"; what follows on its line is another statement */
    STATEMENT_DIRECTIVE, /* also "name = value" */
    STATEMENT_HOST,      /* a host instruction or prefix, or a macro's use */
    STATEMENT_PIM
};

/* How a statement's operands are written. */
struct dialect {
    enum pim_syntax syntax;
    bool prefixed; /* registers need '%' */
};

struct statement {
    enum statement_kind kind;
    uint32_t line;
    size_t start, end;    /* offsets in the file, without blanks or comments around it */
    uint32_t name_length; /* of the label, directive or mnemonic at START */
    bool in_body;         /* inside .macro, .rept, .irp or .irpc */
    struct dialect dialect;
};

struct source {
    struct file file; /* normalized */
    VECTOR(struct statement) statements;
    struct dialect initial; /* in force at the top: by option, by inference, or AT&T */
    bool has_pim;
};

#endif
