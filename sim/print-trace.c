/* The text of --trace: a line for each instruction, and one under it for each access. */

#include "config.h"

#include "sim/run.h"

#include <inttypes.h>

void print_trace(struct run *run, const struct trace_record *record)
{
    if (!record->continues) {
        const struct site_place *place = site_place(run, record->site);
        if (place->source.line)
            fprintf(run->trace, "%s:%" PRIu32 ": ", place->source.file, place->source.line);
        fprintf(run->trace, "%s: ", place->function);
        if (site_entry(run, record->site)->is_launched)
            fprintf(run->trace, "lane %u: ", record->lane);
        fprintf(run->trace, "%s\n", place->instruction);
    }
    for (size_t i = 0; i < record->access_count && i < CHANNEL_TRACE_ACCESSES; i++) {
        const struct trace_access *access = &record->accesses[i];
        fprintf(run->trace, "    %s 0x%" PRIx64 ", %" PRIu32 " bytes, vault %u\n",
                access->writes ? "write" : "read", access->address, access->bytes, access->vault);
    }
}
