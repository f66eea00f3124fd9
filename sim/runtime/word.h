/* SPDX-License-Identifier: MIT */
/* A launched kernel's words, in the terms of the lanes' model. All comes from the ISA's table. */

#ifndef SIM_RUNTIME_WORD_H
#define SIM_RUNTIME_WORD_H

#include "sim/channel.h"
#include "sim/launch/observer.h"
#include "sim/model/lane.h"

struct word_work {
    uint32_t operations, flops;
};

/* What does not change from one execution to the next. */
struct word_digest {
    struct channel_site *site;
    struct word_work once, each_repeat;
    bool fences;
    uint32_t loaded[PIM_MAX_SLOTS]; /* the register that each atom would load */
    uint32_t flops[PIM_MAX_SLOTS];  /* of each atom, for one element */
    uint32_t use_count;
    struct lane_elements uses[]; /* what the interlock watches */
};

/* A new entry in the channel for the word at CODE. */
struct channel_site *pimsim_register_word(const uint8_t *code);

struct word_digest *pimsim_digest_word(const struct word *word);

/* Appends to LANE's requests those of ACCESS, one of the word's. */
void pimsim_coalesce(const struct lanes *lanes, struct timed_lane *lane,
                     const struct word_digest *digest, const struct word_access *access);

#endif
