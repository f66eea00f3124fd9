/* SPDX-License-Identifier: MIT */
/* Randomisation starts the stack at any multiple of 16, and so changes how much padding
   an aligned frame gets. Where pim-sim may not turn it off, as in most containers, that
   would move the figures. So the shared library stands in for the function that calls
   main, and passes the call on from a frame that is aligned to a page. */

#include "config.h"

#include "sim/runtime/layout.h"

#include <dlfcn.h>

typedef int starter(void *main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                    void *stack_end);

/* Only the shared library's link gives it the C library's name. */
__attribute__((visibility("default"))) starter pimsim_start_main;

int pimsim_start_main(void *main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                      void *stack_end)
{
    _Alignas(PAGE_BYTES) starter *next;
    *(void **)&next = dlsym(RTLD_NEXT, "__libc_start_main");
    pimsim_move_stack_origin(&next);
    return next(main, argc, argv, init, fini, loader_fini, stack_end);
}
