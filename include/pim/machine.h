/* SPDX-License-Identifier: MIT */
/* A machine: how many vaults and registers exist, and how long things take.
   A machine file is a list of KEY = VALUE lines. Each is applied over the
   default machine, so a file stays valid when later releases add parameters. */

#ifndef PIM_MACHINE_H
#define PIM_MACHINE_H

#include <pim/error.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PIM_MAX_UNITS = 32, PIM_NAME_SIZE = 64 };

struct pim_cache {
    uint32_t kib, ways, cycles, bytes_per_cycle;
};

/* Each member's path is its key. The default machine's file says what each means.
   Later releases add members only at the end. */
struct pim_machine {
    char name[PIM_NAME_SIZE];
    uint32_t vaults, banks, block_bytes;
    struct {
        uint32_t registers, bytes, clock_mhz, remote_cycles, queue, issue_ps;
    } vpu;
    struct {
        uint32_t burst_bytes, burst_ps, controller_ps, queue, write_batch;
        uint32_t trcd_ps, tcl_ps, tcwl_ps, trp_ps, tras_ps, trtp_ps, twr_ps, twtr_ps;
        uint32_t tccd_ps, trrd_ps, tfaw_ps, trfc_ps, trefi_ps, tck_ps;
    } dram;
    struct {
        uint32_t bytes_per_ns, latency_ps;
    } crossbar;
    struct {
        uint32_t count, bytes_per_ns, flit_bytes, latency_ps;
    } link;
    struct {
        uint32_t clock_mhz, issue_width, window, load_ports, store_ports, vector_ports;
        uint32_t store_buffer, fill_buffers, memory_requests, request_bytes, uncore_cycles;
        uint32_t prefetch_streams, prefetch_lines, divider_cycles, divider_bytes;
        struct pim_cache l1, l2, l3;
        struct {
            uint32_t int_alu, int_mul, int_div, fp_add, fp_mul, fp_div;
            uint32_t vector_alu, shuffle, convert, forward;
        } latency;
        struct {
            uint32_t sqrt, exp, log, pow, trig;
        } libm;
    } host;
    struct {
        uint32_t dram_fj_per_bit, link_fj_per_bit, crossbar_fj_per_bit, dram_standby_mw;
        uint32_t vpu_fj_per_byte, host_mw, host_fj_per_instruction;
    } energy;
    struct pim_aim {
        uint32_t tck_ps, queue, burst, tccd, tcl, tcwl, tcl_register, tcwl_register, trtw, twtr;
        uint32_t trcd_read, trcd_write, trcd_mac, trcd_multiply, trcd_activate;
        uint32_t trcd_copy_out, trcd_copy_in, tras, trp, trc, trrd, trtp, twr, tmod, host_unit;
        uint32_t open_fj, read_fj, write_fj, mac_fj, pins_fj, standby_mw;
    } aim;
    uint32_t unit_count;
    struct pim_unit {
        char name[PIM_NAME_SIZE];
        uint32_t latency, lane_fj; /* latency.NAME and energy.lane_fj.NAME */
    } units[PIM_MAX_UNITS];
    struct {
        uint32_t count, quadrants, clock_mhz, peak_flops, queue;
        uint32_t local_ps, remote_ps, link_bytes_per_ns, add_ps, launch_ps, limit;
        uint32_t word_fj, operation_fj, flop_fj, active_mw;
    } lane;
};

/* The machine files that are compiled in, ending with a NULL name; the default is first. */
extern const struct pim_machine_text {
    const char *name, *text;
} pim_builtin_machines[];

void pim_machine_default(struct pim_machine *machine);

/* Applies a machine file's text, or one KEY=VALUE, to MACHINE. */
bool pim_machine_apply(struct pim_machine *machine, const char *text, size_t length,
                       struct pim_error *error);

/* Are the parameters possible together? Call it after the last pim_machine_apply. */
bool pim_machine_check(const struct pim_machine *machine, struct pim_error *error);

/* Calls VISIT with the key of each parameter that MACHINE has. */
void pim_machine_each_key(const struct pim_machine *machine, void (*visit)(const char *, void *),
                          void *data);

/* Writes MACHINE as a machine file, as snprintf would, and returns the full length. */
size_t pim_machine_print(const struct pim_machine *machine, char *text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
