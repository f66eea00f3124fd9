/* pim-objdump on any file: host and device objects, programs with their images, archives,
   notes and recorded descriptions. Also its options, and the report that it annotates by. */

#include "config.h"

#include "objdump/options.h"
#include "testsuite/fuzz/fuzz.h"

bool fuzz_target(const struct fuzz *fuzz)
{
    const struct file *input = &fuzz->input;
    if (fuzz_is_command_line(fuzz)) {
        struct cli cli;
        struct options options;
        fuzz_start_cli(fuzz, &cli, &objdump_tool);
        options_read(&options, &cli);
        return fuzz_finish_cli(&cli);
    }
    if (input->bytes[0] == '{')
        return fuzz_tool("pim-objdump", "--annotate", input->name, "program", NULL);

    /* The padding of ELF's identification, which no reader looks at, picks the options. */
    static const char *const choices[][2] = {
        {"-fhtrd", "-l"}, {"-fhtrs", "-wTR"}, {"-drzC", "-Matt"}, {"-Dw", "--raw-sites"}};
    enum { PADDING = 15 };
    const char *const *chosen =
        choices[input->length > PADDING ? (uint8_t)input->bytes[PADDING] % COUNT_OF(choices) : 0];
    return fuzz_tool("pim-objdump", chosen[0], chosen[1], input->name, NULL);
}
