/* The records of .pim.text: a tag that names an ISA, then one of its words. */

#ifndef LIBOBJ_RECORD_H
#define LIBOBJ_RECORD_H

#include "libobj/object.h"
#include "target/target.h"

enum record_state { RECORD_VALID, RECORD_INVALID, RECORD_TRUNCATED, RECORD_UNKNOWN_ISA };

struct record {
    asection *section;
    uint64_t offset;
    const uint8_t *bytes; /* from the tag on */
    size_t size;          /* of an unknown ISA's: a few bytes, up to the next tag that is known */
    enum record_state state;
    const struct pim_isa *isa; /* if it is known */
    struct pim_insn insn;      /* if it is valid */
};

bool section_holds_records(const asection *section);

/* False only if SECTION has no byte at OFFSET. */
bool record_read(struct object *object, const struct target *target, asection *section,
                 uint64_t offset, struct record *record);

/* Appends a statement that assembles to the record: an instruction if it is
   valid, and otherwise a data directive. A comment may follow. */
void record_print(struct object *object, const struct record *record, enum pim_syntax syntax,
                  struct text *text);

#endif
