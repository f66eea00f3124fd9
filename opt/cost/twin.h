/* A function NAME may have a twin, NAME.host, that does the same and is never offloaded.

   pim-cc makes one from the compiler's best code when it has had NAME compiled more plainly.
   No guard inside NAME could get back to that code. So the estimates of NAME's loops are
   restated in its arguments and added up, and NAME starts by going to its twin unless it
   expects to be the quicker. */

#ifndef OPT_COST_TWIN_H
#define OPT_COST_TWIN_H

#include "opt/nest/shape.h"
#include "opt/twin-name.h"

struct setting;

/* A loop's part in its function's time. All are NULL if the arguments do not tell. */
struct share {
    const struct loop *loop;
    expr own, in_twin; /* at best, and as the twin runs it */
    expr issue;        /* the least that the twin takes */
    bool is_offloaded;
};

struct twin {
    struct lift lift; /* has no loop: only a pool for the shares */
    const struct block *start, *twin_start;
    unsigned vector_bytes; /* of the twin's widest access in a loop */
    bool is_overruled;     /* a loop was offloaded whatever it costs */
    VECTOR(struct share) shares;
};

/* The twins of a file, by the name of the function that has each. */
void find_twins(struct arena *arena, const struct flow *flow, struct map *twins);
struct twin *twin_of(const struct map *twins, const struct block *block); /* or NULL */
bool is_twin(const struct map *twins, const char *function);

/* The statement before which the choice goes, or SURVEY_NONE. */
size_t twin_statement(const struct twin *twin);
/* The code for it, or NULL if the function is always to run itself. */
const char *choose_twin(struct twin *twin, const struct pim_machine *machine,
                        const struct setting *setting);

#endif
