/* Host and device assembly, all the way: through GNU as, its trace, its messages and its
   object, and then through pim-opt. A description and a form feed may come first. Also
   pim-opt's options and tuning files. */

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

/* For the description in the file ISA, or for all that are built in if that is NULL. */
static bool assemble(const struct fuzz *fuzz, const char *path, const char *isa, bool profiles)
{
    struct target target = {0};
    if (isa)
        VECTOR_PUSH(fuzz->arena, &target.isa_names, isa);
    for (const struct pim_isa *const *each = pim_builtin_isas; !isa && *each; each++)
        VECTOR_PUSH(fuzz->arena, &target.isa_names, (*each)->name);

    const struct assemble_options options = {.target = &target};
    struct assembly assembly = {0};
    string_list paths = {0};
    VECTOR_PUSH(fuzz->arena, &paths, path);
    const bool is_assembled = target_resolve(&target, fuzz->arena, fuzz->diag) &&
                              (profiles ? profile_files : assemble_files)(
                                  fuzz->arena, &options, &paths, &assembly, fuzz->diag);
    if (!fuzz_verdict(fuzz->diag, is_assembled))
        return false;

    const struct file *made = &assembly.object;
    struct device_object object;
    REQUIRE(!device_is_object(made->bytes, made->length) ||
                device_read(fuzz->arena, "output", made->bytes, made->length, &object, fuzz->diag),
            "the device object cannot be read back: %s", text_string(&fuzz->diag->text));
    return true;
}

static bool optimize(const struct fuzz *fuzz)
{
    const char *path = fuzz->input.name;
    if (!fuzz_tool("pim-opt", "--remarks", path, "-o", "fuzz-output", NULL))
        return false;
    REQUIRE(assemble(fuzz, "fuzz-output", NULL, false) || !assemble(fuzz, path, NULL, false),
            "only pim-opt's output fails to assemble: %s", text_string(&fuzz->diag->text));
    return true;
}

bool fuzz_target(const struct fuzz *fuzz)
{
    const struct file *input = &fuzz->input;
    if (fuzz_is_command_line(fuzz))
        return read_options(fuzz);
    if (skip_prefix(input->bytes, TUNING_HEADING))
        return fuzz_tool("pim-opt", "--tuning", input->name, "no-such-file.s", NULL);

    fuzz_allow_children();
    const char *source = strchr(input->bytes, '\f');
    if (source) {
        fuzz_write("fuzz.isa", input->bytes, (size_t)(source - input->bytes));
        fuzz_write("fuzz.s", source + 1, strlen(source + 1));
        return assemble(fuzz, "fuzz.s", "fuzz.isa", false);
    }
    /* Each of these runs GNU as, so an input takes only one, chosen by its length. */
    return input->length % 4 ? assemble(fuzz, input->name, NULL, input->length % 4 == 1)
                             : optimize(fuzz);
}
