/* Packing one block. */

#ifndef OPT_PACK_SCHEDULE_H
#define OPT_PACK_SCHEDULE_H

#include "opt/pack/word.h"

/* BLOCK's words, with the waits that its own results need. Unless PACKS, each
   operation keeps its place and has a word to itself. */
word_list schedule_block(struct arena *arena, const struct pim_machine *machine,
                         const struct idling *idling, const struct block *block, bool packs);

#endif
