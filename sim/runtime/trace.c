/* SPDX-License-Identifier: MIT */
/* Sends each instruction to pim-sim, which has the symbols and source lines to print
   it with. The pipe is opened each time, so the program never meets a descriptor that
   is not its own, and cannot close ours. */

#include "config.h"

#include "sim/runtime/trace.h"

#include "sim/model/lane.h"
#include "sim/runtime/account.h"
#include "sim/runtime/entries.h"
#include "sim/runtime/failure.h"
#include "sim/runtime/session.h"
#include "sim/runtime/system.h"

#include <errno.h>
#include <fcntl.h>

_Static_assert(sizeof(struct trace_record) <= PIPE_BUF, "a record must be written in one piece");

/* One instruction's records, on their way into the pipe. */
struct tracer {
    long pipe;
    struct trace_record record;
};

static void start(struct tracer *tracer, const struct channel_site *entry, const struct site *site)
{
    *tracer = (struct tracer){SYSCALL(open, pimsim_channel->trace_path, O_WRONLY | O_CLOEXEC),
                              {.site = entry_number(entry)}};
    /* A daemon may outlive pim-sim. */
    if (tracer->pipe < 0 && tracer->pipe != -ENOENT)
        pimsim_refuse(site, "cannot send the trace: %s", strerror((int)-tracer->pipe));
}

static void send_record(struct tracer *tracer)
{
    while (SYSCALL(write, tracer->pipe, &tracer->record, sizeof tracer->record) == -EINTR)
        continue;
    tracer->record.continues = true;
    tracer->record.access_count = 0;
}

static void add_access(struct tracer *tracer, struct access access)
{
    if (tracer->record.access_count == CHANNEL_TRACE_ACCESSES)
        send_record(tracer);
    tracer->record.accesses[tracer->record.access_count++] = (struct trace_access){
        access.host_address, access.bytes,
        (uint16_t)vault_of(&pimsim_channel->machine, access.model_address), access.writes};
}

static void finish(struct tracer *tracer)
{
    send_record(tracer);
    SYSCALL(close, tracer->pipe);
}

void pimsim_trace(const struct execution *execution)
{
    struct tracer tracer;
    start(&tracer, execution->site->entry, execution->site);
    for (size_t i = 0; i < execution->access_count; i++)
        add_access(&tracer, execution->accesses[i]);
    finish(&tracer);
}

void pimsim_trace_word(const struct channel_site *entry, const struct timed_lane *lane)
{
    struct tracer tracer;
    start(&tracer, entry, NULL);
    tracer.record.lane = (uint8_t)lane->number;
    for (size_t i = 0; i < lane->request_count; i++) {
        const struct lane_request *request = &lane->requests[i];
        struct access access = {request->host_address, request->address, request->bytes};
        if (request->kind != LANE_STORE)
            add_access(&tracer, access);
        access.writes = true;
        if (request->kind != LANE_LOAD)
            add_access(&tracer, access);
    }
    finish(&tracer);
}
