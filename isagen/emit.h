/* What pim-isagen can make from a description. Each emitter appends to OUT, or
   reports why it cannot. */

#ifndef ISAGEN_EMIT_H
#define ISAGEN_EMIT_H

#include "isagen/isagen.h"

typedef bool emitter(const struct pim_isa *isa, struct text *out, struct diagnostics *diag);

emitter emit_tables; /* C: the struct pim_isa itself */
emitter emit_manual; /* Markdown: a page of reference */
emitter emit_tests;  /* lines of "accept TEXT" and "reject TEXT", at every limit */
emitter emit_lanes;  /* C: the simulator's loops over lanes */
emitter emit_header; /* C: a macro for each entry, for programs to call */
emitter emit_vim;    /* Vim script: highlighting for assembly */

/* For a user's description: the table without its #include, and the loops as an
   array NAME of functions that have ATTRIBUTES. The compiler's messages about
   entry N then name a file that is one of these marks followed by N. */
#define ENTRY_MARK "pim-entry-"
#define EXPRESSION_MARK "pim-expression-"
void emit_table_data(const struct pim_isa *isa, struct text *out);
bool emit_carried_lanes(const struct pim_isa *isa, const char *name, const char *attributes,
                        struct text *out, struct diagnostics *diag);

/* Where the parts of one such loop collect. */
struct loop {
    struct text setup, reads, writes, ending;
    const char *count; /* NULL if the execution gives it */
    bool is_serial;    /* one iteration may depend on another */
};

/* NULL if C has no such type. */
const char *emit_c_type(struct arena *arena, enum pim_number_class class, unsigned bytes);

/* Returns an operand that an expression cannot use, or else NULL. */
const struct pim_operand *build_launched_loop(struct loop *loop, const struct pim_opcode *opcode,
                                              const struct pim_lane_type *lane);

/* The tables end with lists of everything that is built in. */
typedef VECTOR(const struct pim_isa *) isa_list;
typedef VECTOR(struct file) file_list;
void emit_builtins(const isa_list *isas, const file_list *machines, struct text *out);

#endif
