/* SPDX-License-Identifier: MIT */
/* The channel: memory that pim-sim shares with every process of the program.

   pim-sim fills in the request and names the channel in the environment.
   libpimsim counts straight into it, so the figures are whole however the
   program ends. It is sparse: only the pages in use exist.

   A program may hold the libpimsim of any earlier release, and one run may have several. So
   nothing here ever moves or changes its meaning. A release adds at the end of struct channel,
   or in padding, and raises CHANNEL_REVISION. What it adds must mean nothing when an older
   library leaves it alone. */

#ifndef SIM_CHANNEL_H
#define SIM_CHANNEL_H

#include "sim/model/activity.h"
#include "sim/model/cause.h"
#include "sim/model/lane-figures.h"

#include <limits.h>
#include <pim/machine.h>
#include <stdatomic.h>
#include <stddef.h>

#define CHANNEL_VARIABLE "PIM_SIM_CHANNEL"
#define CHANNEL_FILE_NAME "pim-sim"

enum {
    CHANNEL_MAGIC = 3,
    CHANNEL_REVISION = 2,
    CHANNEL_MACHINE_BYTES_0_1 = 2828,
    CHANNEL_MACHINE_ROOM = 1 << 14,
    CHANNEL_MAX_IMAGES = 1024,
    CHANNEL_MAX_SITES = 1 << 22,
    CHANNEL_MAX_KERNELS = 1 << 12,
    CHANNEL_MAX_FINDINGS = 1 << 16,
    CHANNEL_MAX_QUESTIONS = 1 << 22,
    CHANNEL_NAME_SIZE = 256,
    CHANNEL_TRACE_ACCESSES = 64,
    CHANNEL_EVENTS = 1 << 16,
    SIM_FAILURE_STATUS = 125
};

enum { REGION_JUMP_BYTES = 5 };

/* The function that --region names, and how to run its first instructions elsewhere. */
struct channel_region {
    uint64_t address;             /* as linked; 0 if there is no region */
    uint64_t device, inode;       /* of the program that it is in */
    uint64_t next;                /* where control goes after CODE, as linked */
    uint8_t code[32], code_bytes; /* as it would be at ADDRESS */
    uint32_t distances;           /* a bit for each byte of CODE that begins a 32-bit distance */
    bool takes_jump;              /* there is room for one, and not just for a breakpoint */
};

/* The same for release 0.1, which always uses a breakpoint. */
struct channel_region_0_1 {
    uint64_t address, device, inode, next;
    uint8_t code[15], code_bytes;
    uint8_t distance_at; /* the one byte of CODE that begins a distance, or 0 */
};

/* One PIM instruction, a kernel's word, or a piece of probed host code. Each process that runs it
   adds an entry of its own. Whatever takes the end of the run further is charged with the
   difference, so the times of all sites add up to the run's. */
struct channel_site {
    uint64_t executions;
    uint64_t time_ps[CAUSE_COUNT];
    uint64_t address; /* as linked */
    uint32_t image;
    uint16_t first_vpu, vpu_count;
    bool is_host, is_launched;
    uint64_t host_instructions; /* in all its executions */
    uint64_t calls_out;         /* how often its last instruction left probed code */
    bool is_charged;            /* those calls took time */
    char callee[47];            /* cut short if need be; empty if the call is indirect */
};

/* A kernel. Each process that launches it adds an entry of its own. */
struct channel_kernel {
    char name[CHANNEL_NAME_SIZE]; /* cut short if need be */
    uint64_t launches;
    uint64_t unfinished;             /* those jobs whose time is not in yet */
    uint64_t time_ps;                /* from the start of a job's lanes to the end of the last */
    uint64_t held_ps;                /* the same, times the number of those lanes */
    char failure[CHANNEL_NAME_SIZE]; /* why a job of it first failed, or empty */
    struct lane_figures lanes[CUBE_MAX_LANES];
};

/* What the host did, and which of it was seen. */
struct channel_host {
    bool is_modelled; /* some code has probes, whether or not the region ran it */
    uint64_t instructions;
    uint64_t charged_calls;             /* left probed code for a function whose cost is known */
    uint64_t uncharged_calls;           /* left it for any other, and took no time */
    uint64_t bytes_read, bytes_written; /* between its caches and the cube */
    uint64_t lines_written_back, lines_invalidated; /* for the sake of PIM accesses */
};

enum event_kind {
    EVENT_READ,
    EVENT_WRITE,
    EVENT_INSTRUCTION,
    EVENT_HOST,
    EVENT_WORD,  /* on a lane */
    EVENT_KERNEL /* a lane's whole part in a job */
};

/* For --memory-trace and --timeline: a request to a vault, or a site's time at work. */
struct channel_event {
    uint64_t start_ps, end_ps;
    union {
        uint64_t address; /* of a request, as the model sees it */
        uint64_t site;
    };
    uint16_t bytes; /* of a request */
    uint8_t kind;
    bool is_from_host;
    uint8_t lane;
};

/* A ring that the program fills and pim-sim empties. Event N goes in slot N modulo the
   ring's size, and is whole once the slot's stamp is N + 1. */
struct channel_log {
    _Alignas(64) _Atomic uint64_t claimed;
    _Alignas(64) _Atomic uint64_t taken;
    _Alignas(64) struct channel_slot {
        struct channel_event event;
        _Atomic uint64_t stamp;
    } slots[CHANNEL_EVENTS];
};

/* The first thing that went wrong. */
struct channel_failure {
    atomic_bool is_claimed;
    bool is_fault; /* the program's fault, rather than the simulator's refusal */
    bool has_site;
    uint32_t site;
    char message[512];
};

enum finding_cause { FINDING_UNWRITTEN, FINDING_PARTLY_WRITTEN, FINDING_DEAD, FINDING_CAUSE_COUNT };
enum { FINDING_MAX_REGISTERS = 6 };

/* For --check: a site read registers that hold nothing. */
struct channel_finding {
    uint32_t site, writer; /* the second wrote the first register, if that is dead */
    uint8_t cause, lane, register_count;
    char registers[FINDING_MAX_REGISTERS][24];
};

enum question_state { QUESTION_UNASKED, QUESTION_ASKED, QUESTION_DIRECT, QUESTION_ACROSS_CALL };

struct channel_check {
    _Alignas(64) _Atomic uint64_t finding_count;
    _Atomic uint64_t question_count;
    atomic_uint processes; /* whose libpimsim can check */
    struct channel_finding findings[CHANNEL_MAX_FINDINGS];

    /* Must there have been a call or a return between two sites? pim-sim answers. */
    struct channel_question {
        uint32_t from, to;
        atomic_uint state;
    } questions[CHANNEL_MAX_QUESTIONS];
};

struct channel {
    /* The request, as release 0.1 reads it. That insists on the first two. */
    uint32_t magic, machine_bytes_0_1;
    uint8_t machine_0_1[CHANNEL_MACHINE_BYTES_0_1]; /* the start of MACHINE */
    struct channel_region_0_1 region_0_1;
    char trace_path[64]; /* a pipe that takes trace records, or empty */
    bool is_functional;  /* count, and model nothing */
    bool logs_requests, logs_sites;
    int32_t reader; /* pim-sim's process */

    /* The answer. */
    atomic_uint timed_threads; /* that ran PIM or probed code, in all processes */
    atomic_uint processes, image_count, site_count;
    struct channel_failure failure;
    uint64_t region_calls;
    uint64_t bytes_read, bytes_written, remote_bytes;
    uint64_t vault_bytes[CUBE_MAX_VAULTS]; /* that PIM instructions asked for */
    uint64_t sat_out[CUBE_MAX_VAULTS];     /* executions that a count kept off each VPU */
    uint64_t device_fj;                    /* the energy of devices that are apart from the cube */
    struct channel_host host;
    struct activity activity;
    struct channel_log log;
    char images[CHANNEL_MAX_IMAGES][PATH_MAX];
    struct channel_site sites[CHANNEL_MAX_SITES];

    /* Revision 2, of release 0.2: more of the request, and then of the answer. */
    uint32_t revision; /* pim-sim's; release 0.1's channel has none */
    union {
        struct pim_machine machine; /* it grows only at its end, and raises the revision */
        uint8_t machine_room[CHANNEL_MACHINE_ROOM];
    };
    struct channel_region region;
    bool checks;
    atomic_uint kernel_count;
    struct channel_kernel kernels[CHANNEL_MAX_KERNELS];
    struct channel_check check;
};

/* One instruction, or more of its accesses. It is small enough to cross a pipe whole. */
struct trace_record {
    uint32_t site;
    uint16_t access_count;
    bool continues; /* it follows another record of the same instruction */
    uint8_t lane;   /* that ran it, if it is a kernel's */
    struct trace_access {
        uint64_t address; /* the host's own */
        uint32_t bytes;
        uint16_t vault;
        bool writes;
    } accesses[CHANNEL_TRACE_ACCESSES];
};

/* Each release adds its own line here, and changes no earlier one. */
#define CHANNEL_HAS(member, offset) (offsetof(struct channel, member) == (offset))
_Static_assert(offsetof(struct pim_machine, lane) == CHANNEL_MACHINE_BYTES_0_1 &&
                   CHANNEL_HAS(failure, 2984) && CHANNEL_HAS(activity, 7704) &&
                   CHANNEL_HAS(images, 2633664) && CHANNEL_HAS(sites[1], 6828112) &&
                   sizeof(struct trace_record) == 1032,
               "the libpimsim of release 0.1 relies on this layout");
_Static_assert(CHANNEL_HAS(revision, 610807744) && CHANNEL_HAS(region, 610824136) &&
                   CHANNEL_HAS(kernels[1], 610831936) && CHANNEL_HAS(check.questions, 652636244),
               "the libpimsim of release 0.2 relies on this layout");

_Static_assert(CHANNEL_REVISION == 2 && sizeof(struct channel) == 702967936 &&
                   sizeof(struct pim_machine) == 2888,
               "if either has grown since the last release, raise CHANNEL_REVISION");

#endif
