/* How code that has worked out its own registers tells the allocator. A virtual register with a
   very high number wishes for the vault and index in that number. It gets them if they are free
   for as long as it lives, and is otherwise assigned like any other. */

#ifndef OPT_ALLOC_WISH_H
#define OPT_ALLOC_WISH_H

#include "pim/isa.h"

enum { FIRST_WISH = 1 << 30, WISHES_PER_VAULT = 1 << 16 };

static inline struct pim_vector wished_register(uint32_t vault, uint32_t index)
{
    return (struct pim_vector){.index = FIRST_WISH + vault * WISHES_PER_VAULT + index,
                               .is_virtual = true};
}

/* False if the virtual register NUMBER has no wish. */
static inline bool read_wish(uint32_t number, uint32_t *vault, uint32_t *index)
{
    *vault = (number - FIRST_WISH) / WISHES_PER_VAULT;
    *index = number % WISHES_PER_VAULT;
    return number >= FIRST_WISH;
}

#endif
