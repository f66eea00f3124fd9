/* Makes room at the start of the function that --region names. */

#ifndef SIM_MOVE_ENTRY_H
#define SIM_MOVE_ENTRY_H

#include "libobj/symbols.h"
#include "sim/run.h"

/* Completes a PLAN that has the program's device and inode. False if not even one instruction
   can be moved. */
bool move_entry(struct object *program, const struct symbol *function, struct region_plan *plan);

#endif
