/* SPDX-License-Identifier: MIT */
/* The channel: memory that pim-sim shares with every process of the program.

   pim-sim fills in the request and names the channel in the environment.
   libpimsim counts straight into it, so the figures are whole however the
   program ends. It is sparse: only the pages in use exist. */

#ifndef SIM_CHANNEL_H
#define SIM_CHANNEL_H

#include <limits.h>
#include <pim/machine.h>
#include <stdatomic.h>

#define CHANNEL_VARIABLE "PIM_SIM_CHANNEL"

enum {
    CHANNEL_VERSION = 1, /* raise it with any change below */
    CHANNEL_MAX_VAULTS = 256,
    CHANNEL_MAX_IMAGES = 1024,
    CHANNEL_MAX_SITES = 1 << 22,
    CHANNEL_TRACE_ACCESSES = 64,
    SIM_FAILURE_STATUS = 125
};

/* The function that --region names, and how to run its first instruction elsewhere. */
struct channel_region {
    uint64_t address;       /* as linked; 0 if there is no region */
    uint64_t device, inode; /* of the program that it is in */
    uint64_t next;          /* where control goes after CODE, as linked */
    uint8_t code[15], code_bytes;
    uint8_t relative_at; /* where CODE has a 32-bit distance from its own end, or 0 */
};

/* One decoded site. Each process that runs a site adds an entry of its own. */
struct channel_site {
    uint64_t executions;
    uint64_t address; /* as linked */
    uint32_t image;
    uint16_t first_vpu, vpu_count;
};

/* The first thing that went wrong. */
struct channel_failure {
    atomic_bool is_claimed;
    bool is_fault; /* the program's fault, rather than the simulator's refusal */
    bool has_site;
    uint32_t site;
    char message[512];
};

struct channel {
    uint32_t version, machine_size; /* these two never move */

    /* The request. */
    struct pim_machine machine;
    struct channel_region region;
    char trace_path[64]; /* a pipe that takes trace records, or empty */

    /* The answer. */
    atomic_uint processes, image_count, site_count;
    struct channel_failure failure;
    uint64_t region_calls;
    uint64_t bytes_read, bytes_written, remote_bytes;
    uint64_t vault_bytes[CHANNEL_MAX_VAULTS];
    char images[CHANNEL_MAX_IMAGES][PATH_MAX];
    struct channel_site sites[CHANNEL_MAX_SITES];
};

/* One instruction, or more of its accesses. It is small enough to cross a pipe whole. */
struct trace_record {
    uint32_t site;
    uint16_t access_count;
    bool continues; /* it follows another record of the same instruction */
    struct trace_access {
        uint64_t address; /* the host's own */
        uint32_t bytes;
        uint16_t vault;
        bool writes;
    } accesses[CHANNEL_TRACE_ACCESSES];
};

#endif
