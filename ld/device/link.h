/* The device link as the host link sees it: a trial with stand-ins shows which objects
   take part, and their images then join the final link. */

#ifndef LD_DEVICE_LINK_H
#define LD_DEVICE_LINK_H

#include "ld/device/program.h"
#include "ld/device/stand-in.h"

struct device_link {
    struct stand_ins stand_ins; /* its request is the one to give cc */
    struct program program;
    string_list images; /* host objects */
};

/* Readies the trial link. */
bool device_link_start(struct device_link *link, struct cli *cli, const struct request *request,
                       const device_files *files);

/* Adds the objects that the trial took, even if it then failed. */
void device_link_take(struct device_link *link, const struct trace *trace);

/* Links them, by what the trial at PATH shows, and readies the final link. */
bool device_link_run(struct device_link *link, const struct trace *trace, const char *path);

/* What the host's linker wrote, with the user's names and nothing about stand-ins. */
const char *device_link_rename(const struct device_link *link, const char *text);

/* The same for its COMPLAINTS. If it FAILED for want of a symbol that
   the device needs, that is reported as an error of the device link. */
const char *device_link_explain(struct device_link *link, const char *complaints, bool failed);

/* The linker's dependency RULES, with only the user's files. */
const char *device_link_dependencies(const struct device_link *link, const char *rules);

/* Completes the map and the list of collected sections, if asked for. */
bool device_link_finish(const struct device_link *link);

#endif
