/* The cost model: whether a loop should run in memory, in which shape, and how wide.

   It estimates the host's time for the loop and each shape's time on the PIM, from the
   machine file and the loop alone. The estimates are expressions in the trip counts and
   strides. Where those are constants the choice is made here, and otherwise in the guard.

       rates.c      times that follow from the machine file
       quantity.c   the unknowns of an estimate, and trying values for them
       values.c     what the code around the loop keeps in its registers
       translate.c  between those values and the lift's expressions
       around.c     from that, the enclosing loops' counts and steps
       core.c       the host's instructions
       data.c       the host's caches, and coherence
       cube.c       a shape on the VPUs
       choose.c     the comparison, and the guard's part in it
       share.c      a loop's estimates in its function's arguments
       twin.c       from those, the choice for a whole function that has a twin */

#ifndef OPT_COST_COST_H
#define OPT_COST_COST_H

#include "opt/cost/twin.h"

/* Whether the options leave the choice of loops to the model. */
bool cost_decides(const struct plan *plan);

/* Drops the SHAPES of NEST that never pay, sorts the rest with the quickest first, and gives
   each the checks, size and verdict that follow. INNER has the price of each of the loop's
   children. If none is left, NEST's lift has the refusal. TWIN, its function's, and DUMP may be
   NULL. */
void weigh_shapes(const struct plan *nest, shape_list *shapes, const struct price *inner,
                  struct twin *twin, struct text *dump);

/* The fewest lanes that pay in a vector that must wait for the one before it. */
int64_t least_dependent_lanes(const struct pim_machine *machine);

#endif
