/* The engine's promise: whatever it reads, as text or as bits, survives the way back. */

#ifndef TESTSUITE_FUZZ_ROUND_TRIP_H
#define TESTSUITE_FUZZ_ROUND_TRIP_H

#include "testsuite/fuzz/fuzz.h"

#include <pim/isa.h>

/* Each says whether it was read at all. */
bool round_trip_text(const struct fuzz *fuzz, const struct pim_isa *isa, const char *text,
                     size_t length);
bool round_trip_word(const struct fuzz *fuzz, const struct pim_isa *isa, const uint8_t *word);

#endif
