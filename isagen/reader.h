/* What the parts of the description reader share. Each kind of statement has a
   function that adds to the ISA, or reports why it cannot and is false. */

#ifndef ISAGEN_READER_H
#define ISAGEN_READER_H

#include "isagen/isagen.h"
#include "isagen/statement.h"
#include "support/map.h"

enum definition_kind { DEFINES_FIELD, DEFINES_TYPE, DEFINES_OPERAND, DEFINES_FORMAT, DEFINES_SLOT };

/* A field whose value each entry gives, such as an opcode. */
struct fixed_field {
    const char *name;
    struct pim_field field;
};

struct format {
    struct pim_format table;
    VECTOR(struct fixed_field) open_fields; /* those that the format leaves to its entries */
    uint8_t mask[PIM_MAX_WORD_BYTES], match[PIM_MAX_WORD_BYTES];
};

struct definition {
    enum definition_kind kind;
    const char *name;
    const struct file *file;
    size_t offset;
    bool valid; /* if not, that has been reported, and its users fail quietly */
    union {
        struct pim_field field;
        struct pim_operand_type type;
        struct pim_operand operand;
        struct format format;
        struct pim_slot slot; /* the first of its kind */
    };
};

/* An entry, until the whole description has been read. */
struct draft {
    struct pim_opcode opcode;
    uint8_t *mask, *match;              /* the opcode's */
    const struct fixed_field *unchosen; /* the field whose value is left to be chosen, or NULL */
    size_t folded;                      /* 1 + the index of the entry that it folds, or 0 */
    size_t expression_offset;
};

struct reader {
    struct statement statement;
    struct arena *arena;
    struct pim_isa *isa;

    VECTOR(struct definition *) definitions;
    VECTOR(const struct pim_operand_type *) types;
    VECTOR(struct draft) drafts;
    string_list failed_entries;
    const char *mnemonic, *group;

    struct file base;     /* the text that is extended */
    const char *extended; /* that ISA's name, once it has been read */
    bool was_checked;     /* by an assembler, whose base may have had fewer entries */
};

/* Reads FILE into a reader that is zeroed but for was_checked. */
bool read_description(struct reader *reader, struct arena *arena, const struct file *file,
                      struct diagnostics *diag);
void read_statements(struct reader *reader);
struct place entry_place(const struct reader *reader, const struct pim_opcode *opcode);

/* The fields that a mnemonic spells. */
#define SIZE_FIELD "bytes"
#define LANE_FIELD "lane"

/* Takes the statement's next word as a new name. Fields and operands share their names. */
struct definition *define(struct reader *reader, enum definition_kind kind);

/* NULL, and reported, if NAME is not a valid definition of that kind. */
struct definition *look_up(struct reader *reader, enum definition_kind kind,
                           const struct token *name);

/* Bit ranges, as in 31:25,11:7. */
bool read_range(struct reader *reader, const struct token *token, struct pim_bit_range *range);
bool read_bits(struct reader *reader, const struct token *token, struct pim_field *field);

/* Checks a spelling made of word characters and HOLES, which end with NULL.
   Bit N of *FOUND is set if it has hole N. */
bool read_spelling(struct reader *reader, const struct token *token, const char *const *holes,
                   unsigned *found);
bool read_mnemonic_spelling(struct reader *reader, const struct token *token);

/* Gives FIELD the value that TOKEN has, in a mask and its match. */
bool fix_field(struct reader *reader, const struct token *token, const struct pim_field *field,
               uint8_t *mask, uint8_t *match);

bool read_field(struct reader *reader);
bool read_type(struct reader *reader);
bool read_operand(struct reader *reader);
bool read_slot(struct reader *reader);
bool read_format(struct reader *reader);
bool read_entry(struct reader *reader);
bool read_extend(struct reader *reader);
bool read_remove(struct reader *reader);

/* Gives a value to each field that an extension's entry left out. */
bool choose_codes(struct reader *reader);

/* Could one word be taken for either? */
bool encodings_overlap(const struct pim_isa *isa, const struct pim_opcode *a,
                       const struct pim_opcode *b);

/* Could one piece of text be taken for either? */
bool operands_look_alike(const struct pim_operand *a, const struct pim_operand *b);

/* Builds the tables that lead from text and from bits to entries. */
void index_build(struct arena *arena, struct pim_isa *isa);

/* Reports bits that are in no slot, and slots that cannot be left empty. */
void check_slots(struct reader *reader);

/* Reports the entries of a launched ISA whose attributes do not go together. */
void check_launched(struct reader *reader);

/* Reports entries that share a word, a syntax or a generic operation. */
void check_conflicts(struct reader *reader);

#endif
