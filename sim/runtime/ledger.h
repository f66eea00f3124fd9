/* SPDX-License-Identifier: MIT */
/* What a process keeps for each kernel that it has launched. All need the timing's lock. */

#ifndef SIM_RUNTIME_LEDGER_H
#define SIM_RUNTIME_LEDGER_H

#include "libisa/image.h"
#include "sim/channel.h"

/* Lanes' time in one word, which the host has yet to wait for. */
struct word_time {
    struct channel_site *site; /* NULL if the word has not run */
    struct word_time *earlier; /* the one that first ran before it */
    uint64_t cause_ps[CAUSE_COUNT];
};

struct ledger {
    struct ledger *older;
    const uint8_t *code; /* of the kernel's first word */
    char name[CHANNEL_NAME_SIZE];
    struct channel_kernel *entry;
    struct channel_site *site; /* of that word, which also pays for launches and polls */
    uint32_t jobs;             /* that the host has not waited for */
    uint32_t word_count;
    struct word_time *latest; /* of those that have run, which may be few of a large image's */
    struct word_time words[]; /* for all of its image */
};

static inline struct word_time *time_of_word(struct ledger *ledger, uint32_t index,
                                             struct channel_site *site)
{
    struct word_time *word = &ledger->words[index];
    if (!word->site) {
        *word = (struct word_time){site, ledger->latest};
        ledger->latest = word;
    }
    return word;
}

struct ledger *pimsim_ledger_of(const struct pim_kernel *kernel);
void pimsim_forget_ledgers(void);

/* The host has waited LENGTH for a job. That is shared among the kernel's words and causes as
   its lanes' time was. */
void pimsim_blame_kernel(const struct ledger *ledger, uint64_t length);

void pimsim_clear_ledger(struct ledger *ledger);

#endif
