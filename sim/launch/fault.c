/* SPDX-License-Identifier: MIT */
/* Lanes reach memory and divide with the host's own instructions, so their faults cost nothing
   until one arrives, as a signal. The image's tables then give the place. */

#include "config.h"

#include "sim/launch/fault.h"

#include "libisa/writer.h"
#include "sim/launch/job.h"
#include "sim/launch/processor.h"
#include "sim/runtime/debugger.h"
#include "sim/runtime/timing.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    RED_ZONE_BYTES = 128,
    PAGE_FAULT_WRITES = 2, /* in x86's error code */
    LONGEST_FILE = 48      /* the cause must fit in the message too */
};

struct job_lane *volatile pimsim_stepping;
sigjmp_buf pimsim_lane_escape;

static const struct pim_image_symbol *symbol_at(const struct pim_image *image, uint32_t address)
{
    const struct pim_image_symbol *symbols = pim_image_items(image, image->symbols), *found = NULL;
    for (size_t i = 0; i < image->symbols.count && symbols[i].address <= address; i++) {
        const bool is_in_function =
            found && found->flags & PIM_SYMBOL_FUNCTION && address - found->address < found->bytes;
        if (!is_in_function)
            found = &symbols[i];
    }
    return found;
}

static const struct pim_image_line *line_at(const struct pim_image *image, uint32_t address)
{
    const struct pim_image_line *lines = pim_image_items(image, image->lines), *found = NULL;
    for (size_t i = 0; i < image->lines.count && lines[i].address <= address; i++)
        found = &lines[i];
    return found && found->line ? found : NULL;
}

static void write_place(const struct word *word, char *text, size_t size)
{
    const struct pim_image *image = word->image;
    const uint32_t address = word->index * image->word_bytes;
    const struct pim_image_symbol *symbol = symbol_at(image, address);
    const struct pim_image_line *line = line_at(image, address);
    const size_t length = (size_t)snprintf(text, size, "%.40s+0x%x",
                                           symbol ? pim_image_string(image, symbol->name) : "code",
                                           address - (symbol ? symbol->address : 0));
    if (!line)
        return;
    const char *file = pim_image_string(image, line->file), *slash = strrchr(file, '/');
    if (strlen(file) > LONGEST_FILE && slash)
        file = slash + 1;
    snprintf(text + length, size - length, " (%.*s:%u)", LONGEST_FILE, file, line->line);
}

void pimsim_fail_lane(const char *format, ...)
{
    const struct job_lane *lane = pimsim_stepping;
    struct job *job = job_of(lane);
    pimsim_stepping = NULL;

    char cause[sizeof job->failure.message], place[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    write_place(pimsim_current_word(lane->processor), place, sizeof place);
    pim_set_error(&job->failure, 0, "kernel '%.40s', lane %u, at %s: %s", job->view.name,
                  lane->view.number, place, cause);
    job->has_failed = true;
    pimsim_tell_of_lane(STOP_FAILURE, lane, cause);
    siglongjmp(pimsim_lane_escape, 1);
}

static _Noreturn void fail_by_signal(int number, uintptr_t address, bool writes)
{
    if (number == SIGFPE)
        pimsim_fail_lane("integer division by zero, or overflow");
    pimsim_blame_access(pimsim_stepping->processor, &address, &writes);
    pimsim_fail_lane("cannot %s address 0x%" PRIxPTR, writes ? "write" : "read", address);
}

/* The handler returns, so that the kernel and any sanitizer undo what they did to enter it. */
bool pimsim_catch_lane_fault(int number, ucontext_t *interrupted)
{
    if (!pimsim_turn.has_lock || !pimsim_stepping)
        return false;
    greg_t *registers = interrupted->uc_mcontext.gregs;
    registers[REG_RIP] = (greg_t)fail_by_signal;
    registers[REG_RSP] = ((registers[REG_RSP] - RED_ZONE_BYTES) & -16) - 8;
    registers[REG_RDI] = number;
    registers[REG_RSI] = registers[REG_CR2];
    registers[REG_RDX] = (registers[REG_ERR] & PAGE_FAULT_WRITES) != 0;
    return true;
}
