/* SPDX-License-Identifier: MIT */
/* An issue site, decoded once into the form that is quickest to run. */

#ifndef SIM_RUNTIME_SITE_H
#define SIM_RUNTIME_SITE_H

#include "libisa/fat.h"
#include "sim/channel.h"
#include "sim/model/vpu.h"
#include "sim/runtime/meaning.h"

#include <pim/isa.h>

/* What an operand's offset counts from. */
enum operand_home { HOME_NOWHERE, HOME_REGISTERS, HOME_HOST, HOME_COUNT };

enum { NO_OPERAND = -1 };

/* A memory operand, in a form that usually needs no decisions. A missing register has scale 0. */
struct address_recipe {
    uintptr_t constant;
    uint8_t base, base_scale, index, index_scale;
    bool adds_thread_pointer;
    const uintptr_t *got_slot; /* or NULL */
};

struct site {
    const uint8_t *code;
    uint64_t head;               /* the first bytes of the code, or 0 if they held a breakpoint */
    struct site *_Atomic next;   /* the site that last followed this one directly */
    const uint8_t *_Atomic exit; /* the way out to its end (host.h), or NULL until one is needed */
    meaning *run;

    uint32_t lanes;
    uint8_t operand_count;
    int8_t result, memory, mask, count; /* which operand is which, or NO_OPERAND */
    bool is_plain;      /* every lane runs, and any result goes straight to whole registers */
    bool stages_result; /* it overlaps a source whose lanes have another width */
    bool uses_floats;
    bool is_permanent; /* it is in the program itself, which is never unloaded */
    uint8_t homes[PIM_MAX_OPERANDS], lane_bytes[PIM_MAX_OPERANDS];
    uintptr_t offsets[PIM_MAX_OPERANDS];
    struct address_recipe address;
    uint32_t result_span; /* bytes that a write replaces: whole registers of VPUs */
    uint32_t vpu_bytes;

    /* The record as it was, since another library may come to lie at the same address. */
    int32_t link;
    uint32_t record_bytes;
    const uint8_t *record;
    uint8_t record_copy[FAT_TAG_BYTES + PIM_MAX_WORD_BYTES];

    /* The vector operand on whose VPUs it runs, or NO_OPERAND. */
    int8_t anchor;
    bool has_remote_source;
    struct vpu_instruction timed;
    const struct device *device; /* times it in place of the VPUs, or NULL */
    struct channel_site *entry;  /* NULL without pim-sim */

    meaning *folded;          /* what a fold applies */
    struct site_check *check; /* NULL without --check */
    struct site *older;       /* in the same bucket of the cache */
    struct pim_insn insn;
};

enum { SITE_BUCKET_COUNT = 1 << 16 };
extern struct site *_Atomic pimsim_site_buckets[SITE_BUCKET_COUNT];

/* The site that starts at CODE, from the cache if it is there. */
struct site *pimsim_find_site(const uint8_t *code);

/* Decodes the site at CODE, or ends the program with the reason why it cannot run. */
struct site *pimsim_decode_site(const uint8_t *code);

/* Is its entry marked as this generic operation? */
static inline bool site_does(const struct site *site, const char *operation)
{
    return site->insn.opcode->does && strcmp(site->insn.opcode->does, operation) == 0;
}

static inline int32_t site_link(const uint8_t *code)
{
    int32_t link;
    memcpy(&link, code + FAT_SITE_LINK, sizeof link);
    return link;
}

/* Is the instruction at its address still the one that was decoded? */
static inline bool site_is_current(const struct site *site)
{
    if (site->is_permanent)
        return true;
    if (site_link(site->code) != site->link)
        return false;
    uint64_t difference = 0;
    for (uint32_t end = site->record_bytes; end > 0; end = end > 8 ? end - 8 : 0) {
        /* The first piece may overlap the second; a record is never shorter than one. */
        const uint32_t start = end > 8 ? end - 8 : 0;
        uint64_t now, then;
        memcpy(&now, site->record + start, sizeof now);
        memcpy(&then, site->record_copy + start, sizeof then);
        difference |= now ^ then;
    }
    return difference == 0;
}

#endif
