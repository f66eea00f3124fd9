/* libisa from the command line, for the test scripts. Each line of a file is
   parsed, encoded and decoded, and comes out as its bytes, a tab and its text.
   With no file, it prints the machine. */

#include "config.h"

#include "support/file.h"
#include "target/target.h"

#include <pim/bundle.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_SIZE = 4096 };

static bool round_trip(const struct pim_isa *isa, const char *line, size_t length, uint8_t *word,
                       char *text, struct pim_error *error)
{
    struct pim_bundle bundle;
    *error = (struct pim_error){.message = "the word does not decode"};
    return pim_bundle_parse(isa, line, length, &bundle, text, TEXT_SIZE, error) &&
           pim_bundle_encode(&bundle, word, error) &&
           pim_bundle_decode(isa, word, isa->word_bytes, &bundle) &&
           pim_bundle_print(&bundle, text, TEXT_SIZE);
}

static void probe_file(struct cli *cli, const struct pim_isa *isa, const struct file *file)
{
    struct place place = {file->name, 1, 0, file->bytes};
    for (; *place.line_text; place.line++) {
        const size_t length = strcspn(place.line_text, "\n");
        uint8_t word[PIM_MAX_WORD_BYTES];
        char text[TEXT_SIZE];
        struct pim_error error;
        if (round_trip(isa, place.line_text, length, word, text, &error)) {
            for (size_t i = 0; i < isa->word_bytes; i++)
                printf("%02x", word[i]);
            printf("\t%s\n", text);
        } else {
            place.column = error.column + 1;
            diag_error_at(&cli->diag, place, "%s", error.message);
        }
        place.line_text += length + 1;
    }
}

int main(int argc, char **argv)
{
    static const struct cli_option options[] = {TARGET_OPTIONS, {0}};
    static const struct cli_tool tool = {"probe", "[OPTION]... [FILE]", "Try libisa.", options};
    struct cli cli;
    struct target target = {0};
    const char *path = NULL;
    cli_start(&cli, &tool, argc, argv);
    for (int id; (id = cli_next(&cli)) != CLI_END;)
        if (!target_option(&target, &cli, id))
            path = cli.value;

    struct file file;
    char text[TEXT_SIZE];
    if (!target_resolve(&target, &cli.arena, &cli.diag))
        return cli_finish(&cli);
    if (!path)
        fwrite(text, 1, pim_machine_print(&target.machine, text, sizeof text), stdout);
    else if (file_read_text(&cli.arena, path, &file, &cli.diag))
        probe_file(&cli, target.isas.items[0], &file);
    return cli_finish(&cli);
}
