/* --offload-atomics brings its own instruction set, so that no --isa need name it. */

#ifndef TARGET_ATOMICS_H
#define TARGET_ATOMICS_H

#include "target/target.h"

/* Adds to a resolved target the first built-in ISA with atomic operations, unless it has one. */
void target_add_atomics(struct target *target, struct arena *arena);

#endif
