/* The words that a block is packed into, and the waits between them. */

#ifndef OPT_PACK_WORD_H
#define OPT_PACK_WORD_H

#include "opt/pack/program.h"

/* How an ISA lets time pass. */
struct idling {
    const struct pim_isa *isa;
    struct pim_insn count;  /* an atom that only repeats its word; its opcode may be NULL */
    uint32_t longest;       /* the most cycles that one word can wait */
    struct pim_bundle word; /* one that does nothing */
    bool has_word;
};

struct word {
    struct pim_bundle bundle;
    const struct step *steps[PIM_MAX_SLOTS]; /* none if it only waits */
    size_t step_count;
    const struct step *leader; /* a step that repeats or stays, and so fixes its length; or NULL */
    uint32_t cycles;           /* the fewest that it can take */
};

typedef VECTOR(struct word *) word_list;

void idling_find(const struct pim_isa *isa, struct idling *idling);

/* A word of just STEP, as it was written. */
struct word *word_of_step(struct arena *arena, const struct step *step);

/* Do these operations repeat equally often? */
bool steps_repeat_alike(const struct step *a, const struct step *b);

/* The slot that STEP's operation would take in WORD, or -1 if it cannot join. */
int word_slot_for(const struct word *word, const struct step *step);
void word_add(struct word *word, const struct step *step);

/* How many cycles longer WORD can be made, at no cost in space. */
uint32_t word_slack(const struct idling *idling, const struct word *word);

/* Lengthens the words from FROM up to TO by CYCLES in all, or by as many as they
   can take. Returns how many are left. */
uint32_t words_stretch(const struct idling *idling, const word_list *words, size_t from, size_t to,
                       uint32_t cycles);

/* The same, and puts idle words before TO for the rest. Returns how many. */
size_t words_wait(struct arena *arena, const struct idling *idling, word_list *words, size_t from,
                  size_t to, uint32_t cycles);

#endif
