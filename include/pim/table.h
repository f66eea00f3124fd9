/* SPDX-License-Identifier: MIT */
/* An instruction set as data, in four layers: a field is a set of bits, an
   operand gives a field a type, a format arranges operands in text and in the
   word, and an opcode gives a format fixed bits and a meaning. pim-isagen builds
   these from a description; doc/descriptions.md has the language. */

#ifndef PIM_TABLE_H
#define PIM_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PIM_MAX_OPERANDS = 8, PIM_MAX_WORD_BYTES = 64, PIM_MAX_RANGES = 6, PIM_MAX_LANE_TYPES = 4 };

struct pim_bit_range {
    uint16_t low, width;
};

/* Bit 0 is the low bit of a word's first byte. The most significant range is first. */
struct pim_field {
    uint8_t range_count;
    struct pim_bit_range ranges[PIM_MAX_RANGES];
};

enum pim_operand_kind {
    PIM_VECTOR,   /* a register of one or more VPUs */
    PIM_REGISTER, /* a numbered register */
    PIM_CHOICE,   /* one of a list of words */
    PIM_INTEGER,
    PIM_HOST_GPR,
    PIM_HOST_XMM,
    PIM_HOST_MEMORY
};

struct pim_operand_type {
    const char *name;
    enum pim_operand_kind kind;

    /* Registers. A spelling has the holes {vault}, {bits} and {index}. */
    const char *spelling, *virtual_spelling;
    uint8_t vault_bits; /* a vector's vault is in the low bits, and its index above */

    uint32_t count;             /* of registers or choices */
    const char *const *choices; /* in the order of their codes */

    /* Integers: value = stored * scale + bias. */
    bool is_signed;
    bool lane_sized;  /* as wide as a lane; of general registers too */
    bool below_lanes; /* less than the number of lanes */
    uint32_t scale;
    int32_t bias;
    uint32_t relocation; /* its number in a device object, or 0 if it has none */
    bool pc_relative;    /* that relocation counts from the instruction's own word */

    bool indirect;      /* the field numbers a place in the image's table of addresses */
    uint8_t data_bytes; /* if not 0, the relocation is that of a data word of this size */

    /* Registers of a launched ISA. COUNT is that of all owners together, and a
       register's number is {owner} * (count / owners) + {index}. */
    uint8_t owners;       /* 0 if it has none. Only its owner's slots write a register. */
    bool is_private;      /* and only they read it */
    uint8_t element_bits; /* 64 or 1 */
    uint16_t elements;    /* 1 for a scalar */
};

enum pim_role {
    PIM_ROLE_PLAIN,
    PIM_ROLE_MASK,    /* selects the lanes that run */
    PIM_ROLE_COUNT,   /* limits how many lanes run; if launched, the repeats of the whole word */
    PIM_ROLE_ELEMENT, /* picks one element of the operand before it */

    /* Element I of an access is at base + offset + index[I] * its size, or else at
       base + offset + I * stride. With no stride, elements are adjacent. */
    PIM_ROLE_BASE, /* if it is written, it moves on by a stride for each repeat */
    PIM_ROLE_STRIDE,
    PIM_ROLE_OFFSET,
    PIM_ROLE_INDEX
};

struct pim_operand {
    const char *name, *summary;
    const struct pim_operand_type *type;
    struct pim_field field;
    bool reads, writes; /* of a memory operand: the memory, not its registers */
    bool half;          /* its lanes are half as wide as the mnemonic says */
    bool optional;
    uint16_t present_bit;
    enum pim_role role;
    const char *variable; /* its name in an expression */
    bool anywhere;        /* it may be another owner's private register */
};

/* In a long instruction word, a place for one short instruction, or atom. */
enum { PIM_MAX_SLOTS = 12 };

struct pim_slot {
    const char *name; /* slots of one kind share it */
    uint8_t kind;     /* from 1 */
    struct pim_bit_range bits;
    const char *owner_name; /* what an owner is called; NULL if it reaches every register */
    uint8_t owner;
};

struct pim_format {
    const char *name;
    uint8_t operand_count;
    const struct pim_operand *operands[PIM_MAX_OPERANDS]; /* in Intel order */

    const char *mnemonic; /* with the holes {name}, {bytes} and {lane} */
    bool has_size, has_lane;
    uint8_t slot_kind; /* of an atom, whose bits count from its slot; else 0 */
    bool is_list;      /* only commas separate its operands */
    const char *punctuation[PIM_MAX_OPERANDS + 1]; /* before each operand, and after the last */
    bool repeats; /* it runs once for each of the word's repeats, and not just once */
};

enum pim_number_class { PIM_UNSIGNED, PIM_SIGNED, PIM_FLOAT };

struct pim_lane_type {
    enum pim_number_class source, result; /* of operands that are read, and written */
    uint8_t bytes;
};

/* Where the program counter goes after the word. A target is the pc-relative operand. */
enum pim_flow {
    PIM_FLOW_NEXT,
    PIM_FLOW_JUMP,
    PIM_FLOW_BRANCH, /* to the target if the expression sets TAKEN */
    PIM_FLOW_CALL,
    PIM_FLOW_RETURN,
    PIM_FLOW_HALT
};

enum pim_memory_use {
    PIM_MEMORY_NONE,
    PIM_MEMORY_LOAD,
    PIM_MEMORY_STORE,
    PIM_MEMORY_UPDATE, /* read, changed and written at the memory, atomically */
    PIM_MEMORY_FENCE
};

struct pim_opcode {
    const char *name, *summary, *group;
    const struct pim_format *format;
    uint8_t lane_type_count;
    struct pim_lane_type lane_types[PIM_MAX_LANE_TYPES];
    const char *unit;   /* cost class */
    const char *does;   /* generic operation, or NULL */
    const char *origin; /* NULL if it is this project's design */

    /* The meaning: exactly one of these is set. */
    const char *expression;         /* C statements over one lane */
    const char *function;           /* a C function's name */
    const struct pim_opcode *folds; /* a reduction by that entry; its lanes and unit are copied */

    const uint8_t *mask, *match; /* a word is this entry if word & mask == match */

    const char *file; /* where the entry stands */
    uint32_t line;

    /* In a launched ISA. */
    enum pim_flow flow;
    enum pim_memory_use memory;
    bool interlocked; /* the hardware waits for its result, so no latency need be kept */
};

struct pim_selection {
    const char *name;
    uint32_t bytes;
};

/* A field that the mnemonic spells: the size, or the lane. */
struct pim_selector {
    struct pim_field field;
    uint8_t count;
    const struct pim_selection *selections; /* in the order of their codes */
};

/* One spelling of one entry, in a hash table with linear probing. */
struct pim_spelling {
    uint32_t hash; /* never 0, which marks a free place */
    uint16_t opcode;
    uint8_t size, lane; /* codes */
};

enum pim_model {
    PIM_ISSUED,  /* the host issues each instruction */
    PIM_LAUNCHED /* it has a program counter of its own */
};

struct pim_isa {
    const char *name, *title;
    uint32_t revision;
    uint32_t tag; /* a hash of the name, which marks this ISA's records in .pim.text */
    uint32_t word_bytes;
    size_t opcode_count;
    const struct pim_opcode *opcodes;

    enum pim_model model;
    size_t type_count;
    const struct pim_operand_type *const *types;
    struct pim_selector sizes, lanes;
    uint8_t slot_count; /* if not 0, every word is a bundle: see <pim/bundle.h> */
    struct pim_slot slots[PIM_MAX_SLOTS];

    /* From text to entries. The capacity is a power of two. */
    size_t spelling_capacity;
    const struct pim_spelling *spellings;

    /* From bits to entries: a word whose key byte is B can only be one of
       candidates[first_candidate[B]] up to candidates[first_candidate[B + 1]]. */
    uint32_t key_byte;
    const uint32_t *first_candidate;
    const uint16_t *candidates;

    /* Of a launched ISA. */
    uint16_t elf_machine; /* e_machine of its objects; 0 if it states none */
    uint32_t capacity;    /* the most words that a kernel may have; 0 if there is no limit */
};

#endif
