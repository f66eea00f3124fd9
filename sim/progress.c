/* The program shares the terminal. So the text stands at the right end of the cursor's
   line, the cursor is put back, and nothing is drawn while the program only waits. */

#include "config.h"

#include "sim/progress.h"

#include "sim/units.h"
#include "support/quantity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define ERASE_FROM_COLUMN "\033[%dG\033[K"

enum { DELAY_MS = 1000, USUAL_COLUMNS = 80, TEXT_COLUMNS = 48 };

static uint64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void progress_start(struct progress *progress)
{
    const char *terminal = getenv("TERM");
    progress->is_on = isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0;
    progress->due_ms = now_ms() + DELAY_MS;
}

bool progress_is_due(struct progress *progress)
{
    if (!progress->is_on || now_ms() < progress->due_ms)
        return false;
    progress->due_ms = now_ms() + PROGRESS_PERIOD_MS;
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground < 0 || foreground == getpgrp();
}

static int terminal_columns(void)
{
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

void progress_show(struct progress *progress, uint64_t count, const char *things, uint64_t time_ps)
{
    const int column = terminal_columns() - TEXT_COLUMNS;
    if (count == progress->count || column < 1) {
        progress_erase(progress);
        return;
    }
    progress->count = count;
    progress->column = column;

    char text[2 * TEXT_COLUMNS], time[TEXT_COLUMNS] = "";
    const struct quantity modelled = time_quantity(nanoseconds(time_ps));
    if (time_ps)
        snprintf(time, sizeof time, ", %s %s", modelled.number, modelled.unit);
    snprintf(text, sizeof text, "[pim-sim: %.1f M %s%s]", (double)count / 1e6, things, time);
    fprintf(stderr, SAVE_CURSOR ERASE_FROM_COLUMN "%*.*s" RESTORE_CURSOR, column, TEXT_COLUMNS,
            TEXT_COLUMNS, text);
}

void progress_erase(struct progress *progress)
{
    if (progress->column)
        fprintf(stderr, SAVE_CURSOR ERASE_FROM_COLUMN RESTORE_CURSOR, progress->column);
    progress->column = 0;
}
