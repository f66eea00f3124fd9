/* Assembly text cut into statements, as GNU as would cut it. This is the only
   lexer: it alone knows comments, strings, character constants and separators. */

#ifndef LIBASM_SOURCE_H
#define LIBASM_SOURCE_H

#include "support/file.h"
#include "target/target.h"

#include <pim/isa.h>

enum __attribute__((packed)) statement_kind {
    STATEMENT_LABEL,     /* "name:"; what follows on its line is another statement */
    STATEMENT_DIRECTIVE, /* also "name = value" */
    STATEMENT_HOST,      /* a host instruction or prefix, or a macro's use */
    STATEMENT_PIM
};

/* The directives that matter to more than GNU as. */
enum __attribute__((packed)) directive {
    DIRECTIVE_OTHER,
    DIRECTIVE_ALIGN,
    DIRECTIVE_ALTMACRO,
    DIRECTIVE_ATT_SYNTAX,
    DIRECTIVE_END,
    DIRECTIVE_END_BODY, /* .endm, .endr */
    DIRECTIVE_FILE,
    DIRECTIVE_IF, /* of any kind */
    DIRECTIVE_INCLUDE,
    DIRECTIVE_INTEL_SYNTAX,
    DIRECTIVE_ISA, /* our own */
    DIRECTIVE_MACRO,
    DIRECTIVE_REPEAT, /* .rept, .irp, .irpc */
    /* Those that change the section come last. */
    DIRECTIVE_POP_SECTION,
    DIRECTIVE_PREVIOUS,
    DIRECTIVE_PUSH_SECTION,
    DIRECTIVE_SECTION,
    DIRECTIVE_SECTION_NAME, /* .text, .data, .bss */
    DIRECTIVE_SUBSECTION
};

/* How a statement's operands are written. */
struct dialect {
    enum pim_syntax syntax : 8;
    bool prefixed; /* registers need '%' */
};

struct statement {
    size_t start, end; /* offsets in the file, without blanks or comments around it */
    uint32_t line;
    uint32_t name_length; /* of the label, directive or mnemonic at START */
    struct dialect dialect;
    enum statement_kind kind;
    enum directive directive;
    bool in_body; /* inside .macro, .rept, .irp or .irpc */
};

/* A line such as '# 12 "kernel.c"', which says where the lines after it came from. */
struct line_marker {
    uint32_t line; /* where it stands */
    size_t start, end;
    const char *name; /* NULL if it returns to the file itself */
    uint32_t next_line;
};

struct source {
    struct file file; /* normalized */
    VECTOR(struct statement) statements;
    struct dialect initial; /* in force at the top: by option, by inference, or AT&T */
    bool has_pim;

    VECTOR(struct line_marker) markers;
    bool has_percent_register;
};

/* Cuts a normalized FILE, taking AT&T syntax at its top. False if it has stray bytes. */
bool source_read(struct arena *arena, const struct target *target, const struct file *file,
                 struct source *source, struct diagnostics *diag);

/* Tells PIM instructions from the host's anew, for another target. */
void source_classify(struct source *source, const struct target *target);

/* Gives every statement its dialect anew, from INITIAL at the top. */
void source_set_dialects(struct source *source, struct dialect initial);

/* Applies STATEMENT to DIALECT, if it is a syntax directive. */
void source_follow_dialect(const struct source *source, const struct statement *statement,
                           struct dialect *dialect);

/* A statement's end - start bytes, with blanks for comments and newlines.
   No NUL need follow. */
const char *source_text(struct arena *arena, const struct source *source,
                        const struct statement *statement);

/* Is NAME its directive or mnemonic, in any letter case? A label has neither. */
bool source_is_named(const struct source *source, const struct statement *statement,
                     const char *name);

/* What follows a statement's name, without blanks around it. */
const char *source_operands(struct arena *arena, const struct source *source,
                            const struct statement *statement);

/* The place of a statement's byte, in the file that the line markers name. */
struct place source_place(const struct source *source, const struct statement *statement,
                          size_t offset);

/* The next name or number in an expression, from *AT on; false at the end. */
bool source_next_word(const char **at, const char **word, size_t *length);

/* The contents of the string that opens at QUOTE. */
const char *source_unquote(struct arena *arena, const char *quote);
void source_put_quoted(struct text *text, const char *string);

/* Can this byte be part of a name that has no quotes? */
static inline bool source_is_name_byte(char byte)
{
    const unsigned char code = (unsigned char)byte;
    return (unsigned)((code | 0x20) - 'a') < 26 || (unsigned)(code - '0') < 10 || code == '_' ||
           code == '.' || code == '$' || code >= 0x80;
}

/* Does a directive change the section or subsection that code goes to? */
static inline bool directive_changes_section(enum directive directive)
{
    return directive >= DIRECTIVE_POP_SECTION;
}

#endif
