/* pim-sim's end of --check. */

#ifndef SIM_FINDINGS_H
#define SIM_FINDINGS_H

#include "sim/run.h"

/* pim-sim's exit status if the check finds anything in a program that succeeds. */
enum { FINDINGS_STATUS = 1 };

/* A place that reads registers which hold nothing. */
struct finding {
    const struct site_place *place, *writer; /* the second is NULL unless they are dead */
    const char *cause;                       /* as a key of the JSON report */
    const char *message;
    string_list registers;
};

typedef VECTOR(struct finding) finding_list;

/* The program waits for this (sim/runtime/check.c). */
void answer_questions(struct run *run);

/* Lists each place once, in the order of their first findings, and describes it to the user. */
const finding_list *explain_findings(struct run *run);

#endif
