/* SPDX-License-Identifier: MIT */
/* Sends each instruction to pim-sim, which has the symbols and source lines to print
   it with. The pipe is opened each time, so the program never meets a descriptor that
   is not its own, and cannot close ours. */

#include "config.h"

#include "sim/runtime/trace.h"

#include "sim/runtime/account.h"
#include "sim/runtime/failure.h"
#include "sim/runtime/session.h"
#include "sim/runtime/system.h"

#include <errno.h>
#include <fcntl.h>

_Static_assert(sizeof(struct trace_record) <= PIPE_BUF, "a record must be written in one piece");

void pimsim_trace(const struct execution *execution)
{
    const struct channel *channel = pimsim_channel;
    const long pipe = SYSCALL(open, channel->trace_path, O_WRONLY | O_CLOEXEC);
    if (pipe < 0)
        pimsim_refuse(execution->site, "cannot send the trace: %s", strerror((int)-pipe));

    struct trace_record record = {.site = (uint32_t)(execution->site->entry - channel->sites)};
    size_t sent = 0;
    do {
        record.continues = sent > 0;
        record.access_count =
            (uint16_t)smaller(execution->access_count - sent, CHANNEL_TRACE_ACCESSES);
        for (size_t i = 0; i < record.access_count; i++) {
            const struct access *access = &execution->accesses[sent++];
            record.accesses[i] = (struct trace_access){
                access->host_address, access->bytes,
                (uint16_t)vault_of(&channel->machine, access->model_address), access->writes};
        }
        while (SYSCALL(write, pipe, &record, sizeof record) == -EINTR)
            continue;
    } while (sent < execution->access_count);
    SYSCALL(close, pipe);
}
