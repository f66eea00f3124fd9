/* The model takes requests in program order, and times writes late. The readers of a
   trace keep its order, so the requests pass through a heap that sorts them by arrival.
   Its size is fixed: a request that is later still is dated with the line before it. */

#include "config.h"

#include "sim/write-requests.h"

#include <inttypes.h>

enum { WINDOW = 1 << 17 };

struct waiting {
    uint64_t arrival_ps, serial, address;
    uint16_t bytes;
    bool writes;
};

struct request_writer {
    FILE *stream;
    enum request_format format;
    uint32_t line_bytes, cycle_ps;
    uint64_t requests, lines, bytes;
    uint64_t first_ps, last_ps;
    size_t count;
    struct waiting heap[WINDOW];
};

struct request_writer *start_requests(struct arena *arena, FILE *stream, enum request_format format,
                                      uint32_t line_bytes, uint32_t cycle_ps)
{
    struct request_writer *writer = ARENA_NEW(arena, struct request_writer, 1);
    writer->stream = stream;
    writer->format = format;
    writer->line_bytes = line_bytes;
    writer->cycle_ps = cycle_ps;
    return writer;
}

static void print_line(struct request_writer *writer, uint64_t address, bool writes)
{
    switch (writer->format) {
    case FORMAT_DRAMSIM3:
        fprintf(writer->stream, "0x%" PRIx64 " %s %" PRIu64 "\n", address,
                writes ? "WRITE" : "READ", (writer->last_ps - writer->first_ps) / writer->cycle_ps);
        break;
    case FORMAT_RAMULATOR:
        fprintf(writer->stream, "0x%" PRIx64 " %c\n", address, writes ? 'W' : 'R');
        break;
    case FORMAT_RAMULATOR2:
        fprintf(writer->stream, "%s 0x%" PRIx64 "\n", writes ? "ST" : "LD", address);
        break;
    }
    writer->lines++;
}

static void print_request(struct request_writer *writer, const struct waiting *request)
{
    if (writer->lines == 0)
        writer->first_ps = request->arrival_ps;
    if (request->arrival_ps > writer->last_ps)
        writer->last_ps = request->arrival_ps;
    const uint64_t lead = request->address % writer->line_bytes;
    for (uint64_t done = 0; done < lead + request->bytes; done += writer->line_bytes)
        print_line(writer, request->address - lead + done, request->writes);
    writer->bytes += request->bytes;
}

static bool precedes(const struct waiting *a, const struct waiting *b)
{
    return a->arrival_ps != b->arrival_ps ? a->arrival_ps < b->arrival_ps : a->serial < b->serial;
}

static void print_earliest(struct request_writer *writer)
{
    struct waiting *heap = writer->heap;
    print_request(writer, heap);
    const struct waiting last = heap[--writer->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < writer->count; at = child) {
        child += child + 1 < writer->count && precedes(&heap[child + 1], &heap[child]);
        if (precedes(&last, &heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
}

void write_request(struct request_writer *writer, const struct channel_event *request)
{
    if (writer->count == WINDOW)
        print_earliest(writer);
    const struct waiting waiting = {request->start_ps, writer->requests++, request->address,
                                    request->bytes, request->kind == EVENT_WRITE};
    size_t at = writer->count++;
    for (; at > 0 && precedes(&waiting, &writer->heap[(at - 1) / 2]); at = (at - 1) / 2)
        writer->heap[at] = writer->heap[(at - 1) / 2];
    writer->heap[at] = waiting;
}

void finish_requests(struct request_writer *writer, struct diagnostics *diag)
{
    while (writer->count)
        print_earliest(writer);
    if (writer->lines * writer->line_bytes > writer->bytes)
        diag_report(diag, SEVERITY_WARNING, (struct place){0},
                    "the memory trace stands for %" PRIu64 " bytes, but %" PRIu64
                    " were moved: some requests were under %" PRIu32 " bytes; see --request-size",
                    writer->lines * writer->line_bytes, writer->bytes, writer->line_bytes);
}
