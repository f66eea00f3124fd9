/* --memory-trace: the requests that the vaults received, for another simulator. */

#ifndef SIM_WRITE_REQUESTS_H
#define SIM_WRITE_REQUESTS_H

#include "sim/channel.h"
#include "support/diag.h"

#include <stdio.h>

enum request_format { FORMAT_DRAMSIM3, FORMAT_RAMULATOR, FORMAT_RAMULATOR2 };
#define REQUEST_FORMATS "dramsim3|ramulator|ramulator2"

struct request_writer;

/* The formats have no sizes: each line stands for an aligned piece of LINE_BYTES. */
struct request_writer *start_requests(struct arena *arena, FILE *stream, enum request_format format,
                                      uint32_t line_bytes, uint32_t cycle_ps);
void write_request(struct request_writer *writer, const struct channel_event *request);

/* Warns if the lines stand for more bytes than were moved. */
void finish_requests(struct request_writer *writer, struct diagnostics *diag);

#endif
