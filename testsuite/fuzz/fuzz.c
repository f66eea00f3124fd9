/* Lets a tool's code run many times in one process. The linker sends its calls of exit
   and atexit here (local.mk), and what it prints is counted and dropped. */

#include "config.h"

#include "testsuite/fuzz/fuzz.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INPUT_NAME "fuzz-input"

int tool_main(int argc, char **argv) __asm__("__real_main");
_Noreturn void real_exit(int status) __asm__("__real_exit");
_Noreturn void caught_exit(int status) __asm__("__wrap_exit");
int real_atexit(void (*handler)(void)) __asm__("__real_atexit");
int caught_atexit(void (*handler)(void)) __asm__("__wrap_atexit");

static FILE *real_errors, *dropped_output, *dropped_errors;
static size_t error_bytes;
static const char *search_path;
static bool is_running;
static jmp_buf tool_exit;

void caught_exit(int status)
{
    if (!is_running)
        real_exit(status);
    longjmp(tool_exit, 1);
}

int caught_atexit(void (*handler)(void))
{
    return is_running ? 0 : real_atexit(handler);
}

static ssize_t drop(void *count, const char *bytes, size_t size)
{
    if (count)
        *(size_t *)count += size;
    if (getenv("FUZZ_VERBOSE"))
        fwrite(bytes, 1, size, real_errors);
    return (ssize_t)size;
}

void fuzz_start(void)
{
    real_errors = stderr;
    dropped_output = fopencookie(NULL, "w", (cookie_io_functions_t){.write = drop});
    dropped_errors = fopencookie(&error_bytes, "w", (cookie_io_functions_t){.write = drop});
    REQUIRE(dropped_output && dropped_errors && freopen("/dev/null", "r", stdin),
            "cannot replace the standard streams");
    setbuf(dropped_errors, NULL);
    search_path = getenv("PATH");
    setenv("PATH", "/nonexistent", 1);
    atexit(temporaries_remove);
}

void fuzz_allow_children(void)
{
    if (search_path)
        setenv("PATH", search_path, 1);
    search_path = NULL;
}

/* A tool exits only when it has been asked for help, or has no more memory. */
static bool run_to_exit(const struct fuzz *fuzz)
{
    if (setjmp(tool_exit) == 0)
        return fuzz_target(fuzz);
    REQUIRE(fuzz_is_command_line(fuzz), "the tool exited");
    return true;
}

bool fuzz_run(const uint8_t *bytes, size_t size)
{
    struct arena arena = {0};
    struct diagnostics diag = {.tool = "fuzz", .text.arena = &arena};
    const struct file input = {INPUT_NAME, arena_strndup(&arena, (const char *)bytes, size), size};
    FILE *const real_output = stdout;
    fuzz_write(input.name, bytes, size);

    stdout = dropped_output;
    stderr = dropped_errors;
    is_running = true;
    const bool is_accepted = run_to_exit(&(struct fuzz){&arena, &diag, input});
    is_running = false;
    fputs(text_string(&diag.text), stderr);
    stdout = real_output;
    stderr = real_errors;

    temporaries_remove();
    arena_free(&arena);
    return is_accepted;
}

void fuzz_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("finding: ", real_errors);
    vfprintf(real_errors, format, arguments);
    fputc('\n', real_errors);
    va_end(arguments);
    abort();
}

bool fuzz_verdict(const struct diagnostics *diag, bool is_accepted)
{
    REQUIRE(is_accepted || diag->errors, "a refusal has no message");
    return is_accepted;
}

void fuzz_write(const char *path, const void *bytes, size_t size)
{
    /* Some file systems wait for the disk when a file is cut short and written again. */
    remove(path);
    FILE *stream = fopen(path, "wb");
    REQUIRE(stream && (!size || fwrite(bytes, size, 1, stream) == 1) && fclose(stream) == 0,
            "cannot write '%s'", path);
}

bool fuzz_tool(const char *name, ...)
{
    char *words[16] = {(char *)name};
    int count = 1;
    va_list arguments;
    va_start(arguments, name);
    while ((words[count] = va_arg(arguments, char *)))
        count++;
    va_end(arguments);

    error_bytes = 0;
    const int status = tool_main(count, words);
    REQUIRE(status == 0 || error_bytes, "%s failed without a message", name);
    return status == 0;
}

bool fuzz_is_command_line(const struct fuzz *fuzz)
{
    return fuzz->input.bytes[0] == '-';
}

void fuzz_start_cli(const struct fuzz *fuzz, struct cli *cli, const struct cli_tool *tool)
{
    /* Without a slash, it can name no file outside this directory. */
    char *words[] = {(char *)tool->name, (char *)"@" INPUT_NAME, NULL};
    cli_start(cli, tool, memchr(fuzz->input.bytes, '/', fuzz->input.length) ? 1 : 2, words);
}

bool fuzz_finish_cli(struct cli *cli)
{
    return cli_finish(cli) == 0;
}
