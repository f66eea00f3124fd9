/* What the fuzz targets share. Each is a program made of one tool's objects, with
   main.c's main in place of the tool's. fuzz.sh tells how to run them. */

#ifndef TESTSUITE_FUZZ_FUZZ_H
#define TESTSUITE_FUZZ_FUZZ_H

#include "support/cli.h"
#include "support/file.h"

/* One input's turn with a target. */
struct fuzz {
    struct arena *arena;
    struct diagnostics *diag;
    struct file input; /* any bytes; its name is that of a file in the current directory */
};

/* Each target defines this. It says whether the input was accepted. */
bool fuzz_target(const struct fuzz *fuzz);

/* A property that does not hold is a finding, as a crash is. */
#define REQUIRE(condition, ...) ((condition) ? (void)0 : fuzz_fail(__VA_ARGS__))
_Noreturn void fuzz_fail(const char *format, ...) PRINTF_LIKE(1);

/* Passes on a reader's verdict, and requires a refusal to have a message. */
bool fuzz_verdict(const struct diagnostics *diag, bool is_accepted);

void fuzz_write(const char *path, const void *bytes, size_t size);

/* Runs the tool's own main, and gives its verdict. The arguments end with NULL. */
bool fuzz_tool(const char *name, ...) __attribute__((sentinel));

/* An input that starts with a dash is a response file, which only the tool's reader of
   options may see: it could name any output. */
bool fuzz_is_command_line(const struct fuzz *fuzz);
void fuzz_start_cli(const struct fuzz *fuzz, struct cli *cli, const struct cli_tool *tool);
bool fuzz_finish_cli(struct cli *cli);

/* Until this is called, no child process can be found. */
void fuzz_allow_children(void);

/* For main.c. */
void fuzz_start(void);
bool fuzz_run(const uint8_t *bytes, size_t size);

#endif
