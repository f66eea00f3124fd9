/* Interchange: the inner loop's iterations become the lanes, and the host counts the outer. */

#ifndef OPT_NEST_INTERCHANGE_H
#define OPT_NEST_INTERCHANGE_H

#include "opt/nest/shape.h"

/* A view of the first ITERATIONS of a nest that stores only in its one inner loop. NULL if
   it has another form. The view's own guard decides whether the new order is legal. */
struct lift *interchanged(const struct lift *nest, expr iterations);

shaper add_interchanged;

#endif
