/* SPDX-License-Identifier: MIT */
/* Decoded sites by address, shared by all threads. Entries are only ever added,
   newest first, so readers need no lock. Two threads may both decode a site; that
   is harmless. */

#include "config.h"

#include "sim/runtime/site.h"

#include <errno.h>

struct site *_Atomic pimsim_site_buckets[SITE_BUCKET_COUNT];

static __attribute__((noinline, cold)) struct site *add(struct site *_Atomic *bucket,
                                                        const uint8_t *code)
{
    const int program_errno = errno;
    struct site *site = pimsim_decode_site(code);
    errno = program_errno;

    site->older = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &site->older, site))
        continue;
    return site;
}

struct site *pimsim_find_site(const uint8_t *code)
{
    /* Sites are over 16 bytes long, so neighbours get neighbouring buckets. */
    struct site *_Atomic *bucket = &pimsim_site_buckets[(uintptr_t)code / 16 % SITE_BUCKET_COUNT];
    for (struct site *site = *bucket; site; site = site->older)
        if (site->code == code && site_is_current(site))
            return site;
    return add(bucket, code);
}
