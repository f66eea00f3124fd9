/* SPDX-License-Identifier: MIT */
/* Words for refusals and faults. */

#include "config.h"

#include "sim/runtime/failure.h"

#include "sim/runtime/context.h"
#include "sim/runtime/entries.h"
#include "sim/runtime/session.h"
#include "sim/runtime/site.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { MESSAGE_BYTES = sizeof pimsim_channel->failure.message };

static void print(const struct site *site, const char *message)
{
    char instruction[256] = "", line[sizeof instruction + MESSAGE_BYTES + 64];
    if (site && site->insn.opcode)
        pim_print(&site->insn, PIM_SYNTAX_INTEL, instruction, sizeof instruction);
    if (site)
        snprintf(line, sizeof line, "libpimsim: error: %s\n    at %p: %s\n", message,
                 (const void *)site->code, instruction);
    else
        snprintf(line, sizeof line, "libpimsim: error: %s\n", message);
    SYSCALL(write, STDERR_FILENO, line, strlen(line));
}

static void tell(const struct site *site, const char *message, bool is_fault)
{
    if (!pimsim_channel) {
        print(site, message);
        return;
    }
    struct channel_failure *failure = &pimsim_channel->failure;
    if (atomic_exchange(&failure->is_claimed, true))
        return;
    failure->is_fault = is_fault;
    failure->has_site = site != NULL;
    failure->site = site ? entry_number(site->entry) : 0;
    memcpy(failure->message, message, strlen(message) + 1);
}

void pimsim_refuse(const struct site *site, const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tell(site, message, false);
    _exit(SIM_FAILURE_STATUS);
}

void pimsim_warn(const char *format, ...)
{
    char line[MESSAGE_BYTES] = "libpimsim: warning: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length++] = '\n';
    SYSCALL(write, STDERR_FILENO, line, length);
}

/* A copy may meet a bad page at any of its bytes, so name the first. The processor
   gives no address at all for one outside the address space. */
static uintptr_t bad_address(const siginfo_t *info, uintptr_t access_start)
{
    const uintptr_t page = (uintptr_t)info->si_addr & -(uintptr_t)PAGE_BYTES;
    return page > access_start ? page : access_start;
}

void pimsim_explain_fault(const siginfo_t *info)
{
    const struct execution *execution = pimsim_context ? pimsim_context->running : NULL;
    if (!execution || info->si_code <= 0)
        return;

    const struct site *site = execution->site;
    if (info->si_signo == SIGFPE) {
        tell(site,
             info->si_code == FPE_INTDIV ? "integer division by zero, or overflow"
                                         : "floating-point exception",
             true);
    } else if (site->memory != NO_OPERAND) {
        char message[64];
        snprintf(message, sizeof message, "cannot %s address 0x%" PRIxPTR,
                 site->insn.opcode->format->operands[site->memory]->writes ? "write" : "read",
                 bad_address(info, execution->touching));
        tell(site, message, true);
    }
}
