/* The program's code, read back from its file one instruction at a time. */

#ifndef SIM_CODE_H
#define SIM_CODE_H

#include "libobj/code.h"
#include "libobj/site.h"
#include "support/map.h"

/* From START up to END, in one section. */
struct code_span {
    struct object *object;
    asection *section;
    uint64_t start, end;
    const struct device_code *device; /* NULL for the host's code */
};

enum code_kind {
    CODE_HOST,
    CODE_PIM,
    CODE_PROBE,
    CODE_LANDING /* endbr64, which stands before its block's probe */
};

/* Of host code. A conditional branch goes on. */
enum code_flow { FLOW_GOES_ON, FLOW_JUMPS, FLOW_LEAVES, FLOW_UNKNOWN };

struct code_item {
    enum code_kind kind;
    uint64_t address, end;
    uint64_t target; /* of a direct jump or call, or 0 */
    bool is_jump;
    enum code_flow flow;
};

/* The function that holds ADDRESS, or its section if symbols do not say; empty if neither. */
struct code_span code_around(struct object *object, uint64_t address);

/* These take the address in the file of one of CODE's words. */
struct code_span code_around_word(struct object *object, const struct device_code *code,
                                  uint64_t address);
struct site_description describe_word(struct arena *arena, const struct device_code *code,
                                      uint64_t address);

/* ADDRESS must be in SPAN. What cannot be decoded is one byte of host code. */
struct code_item code_at(const struct code_span *span, uint64_t address);

/* A host instruction in Intel syntax. A jump's target is given past any probe there. */
const char *code_text(struct arena *arena, const struct code_span *span, struct code_item item);

#endif
