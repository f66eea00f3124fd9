/* An AMC lane in plain scalar C, written from the manual and not from the table's expressions.
   It really runs in lock step: one element of every atom, then the next. */

#ifndef TESTSUITE_LAUNCH_REFERENCE_H
#define TESTSUITE_LAUNCH_REFERENCE_H

#include <pim/bundle.h>

enum { SLICES = 4, VECTORS = 16, SCALARS = 32, MASKS = 4, ELEMENTS = 32, MEMORY_BYTES = 4096 };

/* Stands for a result that may be any NaN. */
#define ANY_NAN UINT64_C(0x7ff8dead0000beef)

struct state {
    uint64_t vectors[SLICES * VECTORS][ELEMENTS];
    uint64_t scalars[SLICES * SCALARS];
    uint64_t masks[SLICES * MASKS];
    uint8_t memory[MEMORY_BYTES];
};

struct outcome {
    bool is_taken, divides_badly;
    bool is_unsure; /* memory holds a NaN whose payload is not defined */
};

/* Addresses are those of STATE's own memory. Aborts on an entry that it does not know. */
struct outcome reference_run(const struct pim_bundle *word, struct state *state);

#endif
