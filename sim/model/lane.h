/* SPDX-License-Identifier: MIT */
/* The lanes that run launched kernels. Times are picoseconds.

   A word takes a cycle for each repeat, and a lane stalls as a whole: for an element that has
   not arrived, or for room in its load-store queue. The cube wants requests roughly in order
   of time, and a stall can be long. So a word is timed in parts, which end at its stalls,
   and between them the caller lets any earlier lane go first. */

#ifndef SIM_MODEL_LANE_H
#define SIM_MODEL_LANE_H

#include "sim/model/cube.h"
#include "sim/model/lane-figures.h"
#include "sim/model/quadrant.h"

#include <pim/table.h>

struct core;

enum {
    LANE_ELEMENTS = 64,   /* the most that a word repeats */
    LANE_REGISTERS = 256, /* a register's number may be shared, at a cost in speed alone */
    LANE_MAX_QUEUE = 1024,
    LANE_MAX_REQUESTS = PIM_MAX_SLOTS * LANE_ELEMENTS
};

enum lane_request_kind { LANE_LOAD, LANE_STORE, LANE_STORE_ADD };

#define LANE_NO_REGISTER UINT32_MAX

/* Elements of one register. */
struct lane_elements {
    uint32_t reg;
    uint8_t first, count;
    bool is_swept; /* element I is used in the word's I-th cycle, and not all in the first */
};

/* Consecutive elements of one access, within one block. */
struct lane_request {
    uint64_t address, placed;      /* in the model, and in the cube */
    uintptr_t host_address;        /* for the trace alone */
    uint32_t bytes, payload;       /* from its lowest element to its highest, and of them alone */
    uint8_t kind;                  /* enum lane_request_kind */
    struct lane_elements elements; /* element I is issued in the word's I-th cycle */
};

/* A request in the load-store queue. */
struct lane_entry {
    uint64_t done;
    uint64_t waited;               /* how much of its time to blame on CAUSE */
    struct lane_elements elements; /* their register is LANE_NO_REGISTER unless it loads one */
    uint8_t cause;
};

struct timed_lane {
    /* The caller sets these before each word. */
    struct lane_figures *figures;
    uint64_t *cause_ps; /* gains the word's time, by enum stall_cause */
    uint32_t cycles, request_count;

    uint64_t clock;
    uint32_t number, quadrant;
    uint32_t sent;                     /* of the word's requests */
    uint64_t in_free, out_free;        /* its port on the crossbar */
    uint64_t loaded, stored;           /* when all its loads so far are done, and all its stores */
    uint32_t first, next;              /* in QUEUE */
    uint32_t queued;                   /* elements */
    uint64_t arrivals[LANE_REGISTERS]; /* by register, modulo their number: of its last load */
    bool has_written[CUBE_MAX_VAULTS];
    struct lane_entry queue[LANE_MAX_QUEUE]; /* a ring */
    struct lane_request requests[LANE_MAX_REQUESTS];
};

struct lanes {
    struct cube *cube;
    struct core *core; /* whose caches are kept coherent, or NULL */
    struct quadrants quadrants;
    uint32_t queue, block_bytes;
    uint64_t cycle, local, remote, add;
    uint64_t trip;                                  /* between the host's core and the crossbar */
    uint64_t port_time, link_time;                  /* of 1024 bytes */
    struct bus links[MAX_QUADRANTS][MAX_QUADRANTS]; /* from one to another */
    struct timed_lane lanes[CUBE_MAX_LANES];
};

/* LANES must be all zeros. Without a CUBE, nothing can be timed. */
void pimsim_lanes_init(struct lanes *lanes, const struct pim_machine *machine, struct cube *cube);

/* Fills the instruction buffer with the BYTES at ADDRESS. */
void pimsim_lane_fetch(struct lanes *lanes, struct timed_lane *lane, uint64_t address,
                       uint64_t bytes);

/* Moves the clock to where a word can begin: its COUNT USES will arrive in time, and its first
   request has room. No request may have more elements than the queue. */
void pimsim_lane_begin(struct lanes *lanes, struct timed_lane *lane,
                       const struct lane_elements *uses, size_t count);

/* Sends the word's requests, and moves the clock to its end. Returns false if it has stalled for
   room on the way; it must then be called again. */
bool pimsim_lane_end(struct lanes *lanes, struct timed_lane *lane);

/* Moves the clock to when the lane's last access is done. */
void pimsim_lane_drain(struct lanes *lanes, struct timed_lane *lane);

#endif
