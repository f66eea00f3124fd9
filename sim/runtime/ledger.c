/* SPDX-License-Identifier: MIT */
/* Lanes cost a run time only while the host waits for them, so the times of all sites still add
   up to the run's. A kernel's own figures are in its entry of the channel. */

#include "config.h"

#include "sim/runtime/ledger.h"

#include "sim/runtime/failure.h"
#include "sim/runtime/session.h"
#include "sim/runtime/system.h"
#include "sim/runtime/word.h"

#include <string.h>

static struct ledger *newest;

static struct channel_kernel *register_kernel(const char name[CHANNEL_NAME_SIZE])
{
    const uint32_t number = atomic_fetch_add(&pimsim_channel->kernel_count, 1);
    if (number >= CHANNEL_MAX_KERNELS)
        pimsim_refuse(NULL, "more than %d different kernels ran", CHANNEL_MAX_KERNELS);
    memcpy(pimsim_channel->kernels[number].name, name, CHANNEL_NAME_SIZE);
    return &pimsim_channel->kernels[number];
}

struct ledger *pimsim_ledger_of(const struct pim_kernel *kernel)
{
    const struct pim_image *image = kernel->image;
    const uint8_t *code = (const uint8_t *)pim_image_items(image, image->code) + kernel->entry;
    /* Another library may have come to lie at the same address. */
    for (struct ledger *ledger = newest; ledger; ledger = ledger->older)
        if (ledger->code == code && ledger->word_count == image->code.count &&
            strncmp(ledger->name, kernel->name, CHANNEL_NAME_SIZE - 1) == 0)
            return ledger;

    struct ledger *ledger =
        pimsim_allocate(sizeof *ledger + image->code.count * sizeof *ledger->words);
    *ledger = (struct ledger){.older = newest,
                              .code = code,
                              .site = pimsim_register_word(code),
                              .word_count = image->code.count};
    memcpy(ledger->name, kernel->name, strnlen(kernel->name, CHANNEL_NAME_SIZE - 1));
    ledger->entry = register_kernel(ledger->name);
    return newest = ledger;
}

void pimsim_forget_ledgers(void)
{
    newest = NULL;
}

static void charge(struct channel_site *site, enum stall_cause cause, uint64_t length)
{
    if (length)
        __atomic_fetch_add(&site->time_ps[cause], length, __ATOMIC_RELAXED);
}

void pimsim_blame_kernel(const struct ledger *ledger, uint64_t length)
{
    uint64_t whole = 0, so_far = 0, charged = 0;
    for (const struct word_time *word = ledger->latest; word; word = word->earlier)
        for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
            whole += word->cause_ps[cause];

    /* Rounding the running sum loses no picosecond. */
    for (const struct word_time *word = ledger->latest; whole && word; word = word->earlier)
        for (enum stall_cause cause = 0; cause < CAUSE_COUNT; cause++) {
            so_far += word->cause_ps[cause];
            const uint64_t due = (uint64_t)((__uint128_t)length * so_far / whole);
            charge(word->site, cause, due - charged);
            charged = due;
        }
    charge(ledger->site, CAUSE_LATENCY, length - charged);
}

void pimsim_clear_ledger(struct ledger *ledger)
{
    for (; ledger->latest; ledger->latest = ledger->latest->earlier)
        ledger->latest->site = NULL;
}
