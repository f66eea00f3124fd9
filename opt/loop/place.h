/* Where in the text a loop's vector code goes, so that every entry to the loop
   passes through it and, unless it is to be retried, no back edge does. */

#ifndef OPT_LOOP_PLACE_H
#define OPT_LOOP_PLACE_H

#include "opt/edit.h"
#include "opt/lift/lift.h"

struct placement {
    size_t statement; /* the code goes before it */
    bool moves_back_edges;
    bool can_finish; /* there is a place for a label at the loop's only exit */
};

/* Is the assembler just about to make this instruction when it reaches its statement? */
bool opens_statement(const struct survey *survey, const struct block *block,
                     const struct survey_insn *insn);

bool find_placement(struct lift *lift, struct placement *placement);
/* Moves code that would be retried to where it runs only once, if there is such a place. */
bool place_on_entry(const struct lift *lift, struct placement *placement);

/* EXIT_LABEL is NULL unless CODE jumps to it. */
void place_code(const struct lift *lift, const struct placement *placement, const char *code,
                const char *loop_label, const char *exit_label, struct edits *edits);

#endif
