/* SPDX-License-Identifier: MIT */
/* What .pim.probe says of each block of probed host code (doc/elf.md).

   A probe hands over the registers as they are at the start of its block, and a block
   ends before any instruction whose address cannot be worked out from those. So one
   probe tells all that the block will do.

   A description is a probe_block, its instructions, their addresses in program order
   (loads before stores), and the callee's name, padded with NULs to a multiple of 8. */

#ifndef LIBISA_PROBE_H
#define LIBISA_PROBE_H

#include <stdint.h>

enum { PROBE_FORMAT_VERSION = 1 };

/* Registers' numbers, which are also their bits in a set. */
enum probe_register {
    PROBE_GENERAL = 0, /* in x86's order */
    PROBE_VECTOR = 16,
    PROBE_MASK = 48,
    PROBE_FLAGS = 56,
    PROBE_X87 = 57,
    PROBE_NO_REGISTER = 255
};

/* What an instruction does, apart from loading and storing. */
enum probe_class {
    PROBE_MOVE,
    PROBE_INT_ALU,
    PROBE_INT_MUL,
    PROBE_INT_DIV,
    PROBE_FP_ADD,
    PROBE_FP_MUL,
    PROBE_FP_DIV,
    PROBE_VECTOR_ALU,
    PROBE_SHUFFLE,
    PROBE_CONVERT,
    PROBE_CLASSES
};

/* An instruction of any kind but the first is a block by itself. */
enum probe_kind {
    PROBE_PLAIN,
    PROBE_CALL, /* these two may lead to code that has no probes */
    PROBE_JUMP,
    PROBE_COPY, /* rep movs */
    PROBE_FILL, /* rep stos */
    PROBE_SYSTEM_CALL
};

struct probe_block {
    uint64_t reserved; /* zero; the simulator's to write */
    uint16_t version;
    uint16_t instruction_count, address_count;
    uint8_t kind;
    int8_t step; /* from one element of a copy or a fill to the next */
};

enum { PROBE_UPDATES = 1, PROBE_STREAMS = 2 };

struct probe_instruction {
    uint64_t reads, writes, address_reads;
    uint8_t class;
    uint8_t vector_bytes;  /* 0 if it is scalar */
    uint8_t loads, stores; /* a gather or a scatter has one for each lane */
    uint8_t access_bytes;  /* of each */
    uint8_t flags;         /* it stores back where it loads; its stores are non-temporal */
    uint8_t padding[2];
};

enum { PROBE_ADDS_FS = 1, PROBE_WRAPS_AT_32_BITS = 2 };

/* constant + field + base + index * scale. The field is a displacement that only the
   linker knows, so it is read from the block's code. */
struct probe_address {
    int64_t constant;
    uint16_t field_at;    /* from the end of the probe */
    uint8_t field_bytes;  /* 0, 4 or 8 */
    uint8_t field_origin; /* how far past its start it counts from; 0 if it is absolute */
    uint8_t base, index, scale, flags;
    uint8_t index_bytes;       /* of a lane, if the index is a vector */
    uint8_t mask;              /* a mask register, or a vector whose lanes' signs are the mask */
    uint8_t lanes, lane_bytes; /* if there is either */
    uint8_t padding[4];
};

_Static_assert(sizeof(struct probe_block) == 16 && sizeof(struct probe_instruction) == 32 &&
                   sizeof(struct probe_address) == 24,
               "files hold these");

#endif
