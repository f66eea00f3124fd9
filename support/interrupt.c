/* Everything that the handler calls is safe in one. */

#include "config.h"

#include "support/interrupt.h"

#include "support/file.h"
#include "support/process.h"

#include <signal.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

static const struct {
    int number;
    const char *message;
} fatal_signals[] = {
    {SIGHUP, ": interrupted by SIGHUP\n"},
    {SIGINT, ": interrupted by SIGINT\n"},
    {SIGQUIT, ": interrupted by SIGQUIT\n"},
    {SIGTERM, ": interrupted by SIGTERM\n"},
    {SIGXCPU, ": interrupted by SIGXCPU: out of processor time\n"},
    {SIGPIPE, NULL}, /* "| head" has what it wanted, and nothing is wrong */
};

static const char *speaker;

static void announce(int number)
{
    for (size_t i = 0; speaker && i < COUNT_OF(fatal_signals); i++) {
        const char *message = fatal_signals[i].message;
        if (fatal_signals[i].number != number || !message)
            continue;
        const struct iovec parts[] = {{(char *)speaker, strlen(speaker)},
                                      {(char *)message, strlen(message)}};
        if (writev(STDERR_FILENO, parts, COUNT_OF(parts)) < 0)
            return;
    }
}

static void interrupted(int number)
{
    /* While we wait for a slow child, a tool above may lose patience with us. */
    process_interrupt(temporaries_remove);
    temporaries_remove();
    announce(number);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
}

/* The write then fails, and is reported like any other. Children would inherit SIG_IGN. */
static void file_too_large(int number)
{
    (void)number;
}

static void catch_unless_ignored(int number, void (*handler)(int))
{
    struct sigaction old, action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    if (sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

void interrupts_catch(const char *tool_name)
{
    speaker = tool_name;
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        catch_unless_ignored(fatal_signals[i].number, interrupted);
    catch_unless_ignored(SIGXFSZ, file_too_large);
    signal(SIGCHLD, SIG_DFL); /* ignored, it would lose each child's status */
}

void interrupts_silence(void)
{
    speaker = NULL;
}
