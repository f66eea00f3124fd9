/* SPDX-License-Identifier: MIT */
/* The host's registers, as __pim_issue leaves them on the stack. What is changed
   here is what the program finds when it goes on. Assembly includes this too. */

#ifndef SIM_RUNTIME_HOST_H
#define SIM_RUNTIME_HOST_H

#define HOST_VECTORS 0
#define HOST_MASKS 2048
#define HOST_GPRS 2112
#define HOST_BYTES 2240

#define EXIT_COUNT 512
#define EXIT_BYTES 16

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

enum { HOST_RAX, HOST_RCX, HOST_RDX, HOST_RSP = 4, HOST_RSI = 6, HOST_RDI };
enum { HOST_XMM_BYTES = 16, HOST_VECTOR_BYTES = 64, BREAKPOINT = 0xcc };

struct host {
    _Alignas(64) uint8_t vectors[32][HOST_VECTOR_BYTES]; /* as much of them as the host has */
    uint64_t masks[8];
    uint64_t gprs[16];
};

_Static_assert(offsetof(struct host, vectors) == HOST_VECTORS &&
                   offsetof(struct host, masks) == HOST_MASKS &&
                   offsetof(struct host, gprs) == HOST_GPRS && sizeof(struct host) == HOST_BYTES,
               "entry.S relies on this layout");

/* The ways out of __pim_issue. The plain one returns, which the processor mispredicts
   whenever a later site has run than the one that called. Each of the others jumps to its
   own target. That is set once, so no signal or thread can change it on the way. */
extern const uint8_t pimsim_plain_exit[], pimsim_exits[EXIT_COUNT][EXIT_BYTES];
extern const uint8_t *pimsim_exit_targets[EXIT_COUNT];

/* Runs the site that *RETURN_ADDRESS lies in, and those that follow it directly.
   Returns the exit to take. */
const uint8_t *pimsim_issue(struct host *host, const uint8_t *volatile *return_address);

#endif
#endif
