/* SPDX-License-Identifier: MIT */
/* The names of x86-64's registers. Even those that no operand takes are known,
   so that none is ever mistaken for a symbol. */

#include "libisa/host.h"

#include <string.h>

enum { GPR_WIDTHS = 4, LONGEST_GPR_NAME = 4 };

// clang-format off
static const char gpr_names[GPR_WIDTHS][HOST_GPRS][LONGEST_GPR_NAME + 1] = {
    {"al",  "cl",  "dl",   "bl",   "spl",  "bpl",  "sil",  "dil",
     "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b"},
    {"ax",  "cx",  "dx",   "bx",   "sp",   "bp",   "si",   "di",
     "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"},
    {"eax", "ecx", "edx",  "ebx",  "esp",  "ebp",  "esi",  "edi",
     "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d"},
    {"rax", "rcx", "rdx",  "rbx",  "rsp",  "rbp",  "rsi",  "rdi",
     "r8",  "r9",  "r10",  "r11",  "r12",  "r13",  "r14",  "r15"},
};
// clang-format on

const char *const pim_reference_names[] = {"", "rel", "got", "tpoff"};

const char *pim_host_gpr_name(uint32_t number, uint32_t bytes)
{
    return gpr_names[__builtin_ctz(bytes | 8)][number % HOST_GPRS];
}

static struct host_register find_vector(struct span name)
{
    const char letter = to_lower(*name.start);
    uint64_t number = 0;
    if (letter < 'x' || letter > 'z' ||
        !span_is((struct span){name.start + 1, name.start + 3}, "mm") ||
        (name.start[3] == '0' && span_length(name) > 4) ||
        pim_scan_integer((struct span){name.start + 3, name.end}, &number) != LITERAL_OK ||
        number >= HOST_XMMS)
        return (struct host_register){HOST_NONE};
    return (struct host_register){HOST_VECTOR, (uint8_t)number, (uint8_t)(16 << (letter - 'x'))};
}

struct host_register pim_host_register(struct span name)
{
    const size_t length = span_length(name);
    if (length < 2 || length > LONGEST_GPR_NAME + 1 || is_digit(*name.start) || !name.end[-1])
        return (struct host_register){HOST_NONE};
    if (length <= LONGEST_GPR_NAME) {
        char lower[LONGEST_GPR_NAME] = {0};
        for (size_t i = 0; i < length; i++)
            lower[i] = to_lower(name.start[i]);
        for (size_t width = GPR_WIDTHS; width-- > 0;)
            for (size_t number = 0; number < HOST_GPRS; number++)
                if (memcmp(lower, gpr_names[width][number], sizeof lower) == 0)
                    return (struct host_register){HOST_GPR, (uint8_t)number, (uint8_t)(1 << width)};
    }
    if (span_is(name, "rip"))
        return (struct host_register){HOST_RIP, 0, 8};
    return length > 3 ? find_vector(name) : (struct host_register){HOST_NONE};
}
