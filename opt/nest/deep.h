/* Shapes for a loop round a nest. Its iterations are the rounds, and the loops inside
   it are the parts. Several rounds can be jammed into one, so that they share a load. */

#ifndef OPT_NEST_DEEP_H
#define OPT_NEST_DEEP_H

#include "opt/nest/shape.h"

/* deep.c. If it finds none, it sets the refusal in NEST's lift. */
shaper add_jammed;

/* jam.c: how many rounds of the part the registers can hold; 1 if they would share nothing. */
int64_t rounds_to_jam(const struct shape *shape, const struct plan *part);
/* Makes a part that was planned for one round do all of the shape's ROUND_STEP. */
void jam_part(const struct shape *shape, struct plan *part);

/* footprint.c: adds the checks that the parts leave the input's own loads and cells alone, and
   that jammed rounds are independent. The parts, and the checks, are as yet for one round. False,
   with the input's refusal set, if that cannot be. */
bool keep_rounds_apart(const struct shape *shape);

#endif
