/* Host and device assembly, all the way: through GNU as, its trace, its messages and its
   object, and then through pim-opt. Also pim-opt's options and tuning files. */

#include "config.h"

#include "libasm/profile.h"
#include "libobj/device.h"
#include "opt/options.h"
#include "opt/tuning-file.h"
#include "opt/tuning.h"
#include "testsuite/fuzz/fuzz.h"

#include <string.h>

static bool read_options(const struct fuzz *fuzz)
{
    struct cli cli;
    struct opt_options options;
    fuzz_start_cli(fuzz, &cli, &opt_tool);
    opt_read_options(&cli, &options);
    return fuzz_finish_cli(&cli);
}

static bool assemble(const struct fuzz *fuzz, bool profiles)
{
    struct target target = {0};
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++)
        VECTOR_PUSH(fuzz->arena, &target.isa_names, (*isa)->name);
    target_resolve(&target, fuzz->arena, fuzz->diag);

    const struct assemble_options options = {.target = &target};
    struct assembly assembly;
    string_list paths = {0};
    VECTOR_PUSH(fuzz->arena, &paths, fuzz->input.name);
    if (!fuzz_verdict(fuzz->diag, (profiles ? profile_files : assemble_files)(
                                      fuzz->arena, &options, &paths, &assembly, fuzz->diag)))
        return false;

    const struct file *made = &assembly.object;
    struct device_object object;
    REQUIRE(!device_is_object(made->bytes, made->length) ||
                device_read(fuzz->arena, "output", made->bytes, made->length, &object, fuzz->diag),
            "the device object cannot be read back: %s", text_string(&fuzz->diag->text));
    return true;
}

bool fuzz_target(const struct fuzz *fuzz)
{
    const struct file *input = &fuzz->input;
    if (fuzz_is_command_line(fuzz))
        return read_options(fuzz);
    if (skip_prefix(input->bytes, TUNING_HEADING))
        return fuzz_tool("pim-opt", "--tuning", input->name, "no-such-file.s", NULL);

    /* Each step runs GNU as, so an input takes only one, chosen by its length. */
    fuzz_allow_children();
    if (input->length % 4 == 0)
        return fuzz_tool("pim-opt", "--remarks", input->name, "-o", "fuzz-output", NULL);
    return assemble(fuzz, input->length % 4 == 1);
}
