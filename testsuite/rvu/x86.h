/* Single x86 instructions on raw bits, for results that x86 defines. They are
   volatile because they depend on MXCSR, which the compiler does not know. */

#ifndef TESTSUITE_RVU_X86_H
#define TESTSUITE_RVU_X86_H

#include <stdint.h>

#define SSE(instruction, first, second)                                                            \
    __extension__({                                                                                \
        uint64_t result = (first);                                                                 \
        __asm__ volatile(instruction " %1, %0" : "+x"(result) : "x"(second));                      \
        result;                                                                                    \
    })

#define FMA(instruction, first, second, third)                                                     \
    __extension__({                                                                                \
        uint64_t result = (third);                                                                 \
        __asm__ volatile(instruction " %2, %1, %0" : "+x"(result) : "x"(first), "x"(second));      \
        result;                                                                                    \
    })

#define CONVERT(instruction, type, to, from, source)                                               \
    __extension__({                                                                                \
        type result;                                                                               \
        __asm__ volatile(instruction " %1, %0" : "=" to(result) : from(source));                   \
        (uint64_t) result;                                                                         \
    })

#define TO_INT32(instruction, source) CONVERT(instruction, uint32_t, "r", "x", source)
#define TO_INT64(instruction, source) CONVERT(instruction, uint64_t, "r", "x", source)
#define FROM_INT64(instruction, source) CONVERT(instruction, uint64_t, "x", "r", source)

/* These choose by a variable named bits. */
#define X86(narrow, wide, a, b) (bits == 32 ? SSE(narrow, a, b) : SSE(wide, a, b))
#define SCALAR(stem, a, b) X86(stem "ss", stem "sd", a, b)
#define FUSED(stem, a, b, c) (bits == 32 ? FMA(stem "231ss", a, b, c) : FMA(stem "231sd", a, b, c))

#endif
