/* The parser and decoder of every built-in ISA. The input is tried as one line of
   text and as one word, and whatever is accepted must survive the way back. */

#include "config.h"

#include "testsuite/fuzz/round-trip.h"

bool fuzz_target(const struct fuzz *fuzz)
{
    const struct file *input = &fuzz->input;
    bool is_accepted = false;
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++) {
        is_accepted |= round_trip_text(fuzz, *isa, input->bytes, input->length);
        if (input->length == (*isa)->word_bytes)
            is_accepted |= round_trip_word(fuzz, *isa, (const uint8_t *)input->bytes);
    }
    return is_accepted;
}
