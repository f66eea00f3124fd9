/* Reads a trace in DRAMsim3's format as a stream, so it may be of any length. Each line
   is a hexadecimal address, READ or WRITE, and the first cycle at which it may be sent. */

#ifndef SIM_READ_REQUESTS_H
#define SIM_READ_REQUESTS_H

#include "support/diag.h"

struct trace_request {
    uint64_t address, cycle;
    bool writes;
};

struct request_reader {
    struct diagnostics *diag;
    const char *name;
    int descriptor;
    uint64_t last_cycle; /* a later one is an error */

    /* In BUFFER, whole lines lie before LINES_END, and part of one from there to END. */
    char *buffer;
    const char *next, *lines_end, *end;
    bool is_exhausted, follows_return;

    const char *line;
    uint64_t line_number;
};

/* Close it only if this succeeds. */
bool requests_open(struct request_reader *reader, const char *path, uint64_t last_cycle,
                   struct diagnostics *diag);
void requests_close(struct request_reader *reader);

/* False at the end, or after reporting a mistake. */
bool requests_next(struct request_reader *reader, struct trace_request *request);

#endif
