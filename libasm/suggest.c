/* Finds the PIM mnemonic that an unknown word was meant to be. A mistake in a macro
   recurs, so each answer is kept. */

#include "config.h"

#include "libasm/job.h"

#include <ctype.h>
#include <string.h>

static size_t common_prefix(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && tolower((unsigned char)a[length]) == tolower((unsigned char)b[length]))
        length++;
    return length;
}

/* Many mnemonics are one letter apart. Of those equally near, take the one that agrees longest. */
static void offer(const char *mnemonic, void *data)
{
    struct suggestion *best = data, own = {.word = best->word};
    suggestion_offer(&own, mnemonic);
    if (own.best[0] && (!best->best[0] || own.distance < best->distance ||
                        (own.distance == best->distance &&
                         common_prefix(own.word, own.best) > common_prefix(own.word, best->best))))
        *best = own;
}

const char *job_nearest_mnemonic(struct job *job, const char *word, size_t length)
{
    job->suggestions.arena = job->arena;
    void **known = map_slot(&job->suggestions, word, length);
    if (!*known) {
        struct suggestion suggestion = {.word = arena_strndup(job->arena, word, length)};
        VECTOR_EACH(isa, &job->options->target->isas)
            pim_each_mnemonic(*isa, offer, &suggestion);
        *known = arena_strdup(job->arena, suggestion.best);
    }
    return *(const char *)*known ? *known : NULL;
}
