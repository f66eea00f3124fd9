/* The device link: what its steps know of the objects that the host's linker took.

       resolve > collect > lay out > relocate > measure kernels > embed > map

   Host and device symbols share one name space. Each ISA gets an image of its own. */

#ifndef LD_DEVICE_PROGRAM_H
#define LD_DEVICE_PROGRAM_H

#include "libobj/device.h"
#include "support/map.h"
#include "target/target.h"

/* One section of one object. */
struct piece {
    struct unit *unit;
    const struct device_section *section;
    const struct unit *kept_copy; /* whose COMDAT group displaced it, or NULL */
    bool is_live;
    struct output *output; /* NULL unless it is live data */
    uint64_t offset;       /* there, or in the code */
    uint32_t node;         /* of its first word, or of all its data: see reach.c */
};

struct unit {
    const struct device_object *object;
    const struct pim_isa *isa;
    uint32_t tag;
    struct embedding *embedding;
    struct piece *pieces;    /* for each section */
    struct global **globals; /* for each symbol; NULL if it is local */
};

struct global {
    const char *name;
    struct unit *unit; /* that defines it; NULL if that is left to the host */
    const struct device_symbol *symbol;
    uint8_t visibility;
    bool is_common;   /* in some device object */
    bool is_required; /* by a live reference that is not weak */
    bool is_root;     /* the host's linker keeps it */
    bool is_missing;  /* the host's linker did not find it */

    const char *host_definer, *host_user; /* files, or NULL */
    uint8_t host_type;                    /* STT_* */

    uint32_t reach; /* of a kernel, in words */
};

/* Data sections of one kind, merged into a section of the host's. */
struct output {
    const char *name;
    uint32_t index; /* among its embedding's */
    bool has_contents, is_writable;
    uint64_t size, alignment;
    uint8_t *bytes;
    VECTOR(struct piece *) pieces;
};

/* Where a symbol leads. */
struct destination {
    enum { TO_CODE, TO_DATA, TO_NUMBER, TO_HOST, TO_DISCARDED } kind;
    const char *name;
    struct piece *piece;   /* unless it is a number or the host's */
    struct global *global; /* NULL for a local symbol */
    uint64_t value;        /* in the piece */
};

/* An address that only the host's linker or loader can fill in. */
struct pointer {
    struct destination to;
    int64_t addend;
    struct output *output; /* where it goes; NULL for a slot of the table of addresses */
    uint64_t offset;
    uint8_t bytes;
};

struct embedding {
    const char *isa_name;
    const struct unit *first;
    const struct pim_isa *isa; /* that unit's */
    uint32_t revision;
    VECTOR(struct piece *) code;
    uint8_t *words;
    uint64_t code_bytes;
    VECTOR(struct output *) outputs;
    VECTOR(struct pointer) slots, pointers;
    struct map slot_numbers;
    VECTOR(struct global *) kernels; /* by name */
};

struct program {
    struct arena *arena;
    struct diagnostics *diag;
    bool allows_duplicates;
    VECTOR(struct unit *) units;
    VECTOR(struct embedding *) embeddings;
    VECTOR(struct global *) globals;
    struct map by_name, groups;
    description_list descriptions;
};

#define EACH_PIECE(piece, unit)                                                                    \
    for (struct piece * (piece) = (unit)->pieces;                                                  \
         (piece) < (unit)->pieces + (unit)->object->sections.count; (piece)++)

static inline bool piece_is_code(const struct piece *piece)
{
    return piece->section->flags & SHF_EXECINSTR;
}

/* Code addresses and numbers are; the addresses of data are not. */
static inline bool destination_is_known(const struct destination *to)
{
    return to->kind == TO_CODE || to->kind == TO_NUMBER;
}

static inline int64_t destination_value(const struct destination *to, int64_t addend)
{
    return (int64_t)((to->piece ? to->piece->offset : 0) + to->value + (uint64_t)addend);
}

/* resolve.c */

/* Adds an object, in the order of the link. */
void program_add(struct program *program, const struct device_object *object,
                 const struct target *target);
struct global *program_find(const struct program *program, const char *name);
struct destination destination_of(const struct unit *unit, uint32_t symbol);

/* TO_HOST unless a device object defines it. */
struct destination destination_of_global(struct global *global);

/* The source line of the byte at OFFSET, if it is known. */
struct place piece_place(const struct piece *piece, uint64_t offset);
struct place global_place(struct global *global);

/* The symbol that covers OFFSET, or else the nearest before it, or NULL. */
const struct device_symbol *piece_symbol_at(const struct piece *piece, uint64_t offset);

/* "'object' (in 'function')", or with the section where there is no function. */
const char *piece_describe(struct arena *arena, const struct piece *piece, uint64_t offset);

/* layout.c */

/* Does garbage collection spare it, whatever refers to it? */
bool section_is_root(const struct device_section *section);

/* Marks what the roots lead to, or everything unless COLLECTS. */
void program_mark(struct program *program, bool collects);

/* Was it left out for want of a reference? */
bool piece_is_collected(const struct piece *piece);
void program_lay_out(struct program *program);

/* relocate.c */

void program_relocate(struct program *program);

/* Reports the references to the host that its linker's COMPLAINTS show to be undefined. */
void program_report_undefined(struct program *program, const char *complaints);

/* reach.c */

void embedding_measure_kernels(struct program *program, struct embedding *embedding);

/* embed.c */

/* The host object that holds the image. */
bool embedding_write(struct program *program, const struct embedding *embedding, const char *path);

/* map.c */

void program_print_map(const struct program *program, struct text *text);

#endif
