/* pim-sim --replay: machine files, and the traces of requests or of AiM instructions that
   then run on them. The lines up to the last '=' are the machine. Also pim-sim's options. */

#include "config.h"

#include "sim/options.h"
#include "testsuite/fuzz/fuzz.h"

#include <string.h>

static bool read_command_line(const struct fuzz *fuzz)
{
    struct cli cli;
    struct options options = {0};
    struct run run = {.arena = &cli.arena, .diag = &cli.diag};
    fuzz_start_cli(fuzz, &cli, &sim_tool);
    read_options(&cli, &options, &run);
    return fuzz_finish_cli(&cli);
}

bool fuzz_target(const struct fuzz *fuzz)
{
    if (fuzz_is_command_line(fuzz))
        return read_command_line(fuzz);
    const char *const start = fuzz->input.bytes, *const end = start + fuzz->input.length;
    const char *setting = memrchr(start, '=', fuzz->input.length);
    const char *trace = setting ? setting + strcspn(setting, "\r\n") : start;
    fuzz_write("fuzz.machine", start, (size_t)(trace - start));
    fuzz_write("fuzz.trace", trace, (size_t)(end - trace));
    /* The JSON shows the whole machine, and takes longer than all the rest. */
    return fuzz_tool("pim-sim", strstr(trace, "AiM") ? "--isa=aim" : "--request-size=8",
                     "--machine=fuzz.machine", "--replay=fuzz.trace",
                     fuzz->input.length % 8 ? "--no-progress" : "--json=fuzz-output", NULL);
}
