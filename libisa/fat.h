/* SPDX-License-Identifier: MIT */
/* The fat ELF format, shared by all that write, read or run it (doc/elf.md).

   Each PIM instruction is a record in .pim.text: its ISA's 32-bit tag, then its
   word. In its place in the host's code stands an issue site:

       48 8d 64 24 80      lea   -128(%rsp), %rsp
       ff 15 <rel32>       call  *__pim_issue@GOTPCREL(%rip)
       0f 1f 80 <rel32>    nopl  record - .(%rax)

   The last four bytes hold the distance from themselves to the record. A linker
   may relax the call to 67 e8 <rel32>.

   A probe of host code has the same shape, but calls __pim_probe, has %rcx in its
   nop, and leads to a block's description in .pim.probe (libisa/probe.h). */

#ifndef LIBISA_FAT_H
#define LIBISA_FAT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define FAT_TEXT_SECTION ".pim.text"
#define FAT_NOTE_SECTION ".note.pim"
#define FAT_NOTE_OWNER "PIM"
#define FAT_DESCRIPTION_SECTION ".pim.isa"
#define FAT_MEANINGS_SECTION ".note.pim.meanings"
#define FAT_ENTRY_SYMBOL "__pim_issue"
#define FAT_PROBE_SECTION ".pim.probe"
#define FAT_PROBE_SYMBOL "__pim_probe"
#define FAT_BLANK_SITE "\x48\x8d\x64\x24\x80\xff\x15\0\0\0\0\x0f\x1f\x80\0\0\0\0"

enum {
    FAT_FORMAT_VERSION = 1,
    FAT_TAG_BYTES = 4,
    FAT_RED_ZONE_BYTES = 128,
    FAT_SITE_CALL = 5,    /* offset of the call */
    FAT_SITE_RETURN = 11, /* of the nop, where the call returns */
    FAT_SITE_LINK = 14,   /* of the distance to the record */
    FAT_SITE_BYTES = 18,
    FAT_NOTE_ISA = 1,     /* a note's type: one for each ISA that a file uses */
    FAT_NOTE_MEANINGS = 2 /* one for each user's description that it carries */
};

/* The descriptor of a FAT_NOTE_ISA note. The ISA's name follows, with its NUL. */
struct fat_note {
    uint32_t format_version;
    uint32_t revision;
    uint32_t vpu_bytes;
};

/* The descriptor of a FAT_NOTE_MEANINGS note. */
struct fat_meanings_note {
    uint32_t tag;
    int32_t link; /* from this field to a struct carried_isa */
};

static inline bool fat_has_shape(const uint8_t *code, const char nop[3])
{
    const uint8_t *call = code + FAT_SITE_CALL;
    return memcmp(code, FAT_BLANK_SITE, FAT_SITE_CALL) == 0 &&
           (memcmp(call, "\xff\x15", 2) == 0 || memcmp(call, "\x67\xe8", 2) == 0) &&
           memcmp(code + FAT_SITE_RETURN, nop, 3) == 0;
}

/* Do these FAT_SITE_BYTES bytes have the shape of a site, or of a probe? */
static inline bool fat_is_site(const uint8_t *code)
{
    return fat_has_shape(code, "\x0f\x1f\x80");
}

static inline bool fat_is_probe(const uint8_t *code)
{
    return fat_has_shape(code, "\x0f\x1f\x81");
}

#endif
