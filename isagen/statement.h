/* The form that every line of a description has: words, KEY=VALUE attributes,
   "strings" and { code }. A reader takes what it knows from a statement, and
   whatever is left over is an error. */

#ifndef ISAGEN_STATEMENT_H
#define ISAGEN_STATEMENT_H

#include "support/file.h"

struct token {
    enum token_kind { TOKEN_WORD, TOKEN_ATTRIBUTE, TOKEN_STRING, TOKEN_CODE } kind;
    const char *key;           /* of an attribute */
    const char *text;          /* without quotes or braces */
    size_t start, text_offset; /* in the file */
    bool taken;
};

typedef VECTOR(struct token) token_list;

struct statement {
    struct arena *arena;
    const struct file *file;
    struct diagnostics *diag;

    size_t next;        /* where the following statement starts */
    uint32_t line;      /* of the first token */
    size_t counted;     /* the offset up to which LINE has been counted */
    token_list tokens;  /* never empty */
    string_list wanted; /* the keys and flags that were asked for */
};

/* Reads the next well-formed statement, reporting others; false at the end. */
bool statement_next(struct statement *statement);

/* These are false. */
#define error_at_offset(statement, offset, ...)                                                    \
    diag_error_at((statement)->diag, file_place((statement)->file, offset), __VA_ARGS__)
#define token_error(statement, token, ...)                                                         \
    error_at_offset(statement, (token)->text_offset, __VA_ARGS__)
#define statement_error(statement, ...)                                                            \
    error_at_offset(statement, (statement)->tokens.items[0].start, __VA_ARGS__)

/* The first of its kind that is not yet taken, or NULL. */
const struct token *take_token(struct statement *statement, enum token_kind kind);
const struct token *take_attribute(struct statement *statement, const char *key);
bool take_flag(struct statement *statement, const char *flag);

/* The same, but an absence is reported, as WHAT or as the key. */
const struct token *need_token(struct statement *statement, enum token_kind kind, const char *what);
const struct token *need_attribute(struct statement *statement, const char *key);

/* Reports the first token that was not taken. */
bool statement_finish(struct statement *statement);

/* The parts of TOKEN between SEPARATORs. */
token_list token_split(struct statement *statement, const struct token *token, char separator);

bool token_number(struct statement *statement, const struct token *token, int64_t least,
                  int64_t most, int64_t *number);

/* The index of TOKEN among CHOICES, which end with NULL; -1, reported, if it is none. */
int token_choice(struct statement *statement, const struct token *token,
                 const char *const *choices);

/* Attributes that may be left out: then *NUMBER stays, and the choice is the first. */
bool take_number(struct statement *statement, const char *key, int64_t least, int64_t most,
                 int64_t *number);
int take_choice(struct statement *statement, const char *key, const char *const *choices);

/* Is TOKEN made as a C identifier is? Reported if not. */
bool token_is_name(struct statement *statement, const struct token *token);

/* "; did you mean 'x'?" for the nearest of CANDIDATES, or "". */
const char *did_you_mean(struct arena *arena, const char *word, const string_list *candidates);

#endif
