/* What survey.c, which reads symbols and relocations, shares with code.c, which
   cuts code into instructions and ties them to statements. */

#ifndef LIBASM_SURVEYOR_H
#define LIBASM_SURVEYOR_H

#include "libasm/job.h"
#include "libasm/survey.h"

/* Something at an offset of a section: a statement's bytes, a site, a hook or a label. */
struct mark {
    uint64_t offset, end;
    size_t index; /* of the statement, instance, hook or symbol */
};

typedef VECTOR(struct mark) mark_list;

struct section_marks {
    mark_list claims, arrivals, sites, hooks;
    mark_list symbols,
        labels; /* the labels are the symbols that a reference may be restated against */
};

struct surveyor {
    struct job job;
    struct object object;
    struct survey *survey;
    struct section_marks *marks;          /* for each section */
    const struct survey_symbol **symbols; /* for each of the object's; NULL for our own labels */
    size_t *next_expanding; /* for each statement, the first from it on that may expand to others */
    hook_list hooks;        /* in the order that they were reached, if the job has any */
};

/* Surveys a job whose input has been added. */
bool surveyor_run(struct surveyor *surveyor);

void marks_sort(mark_list *marks);

/* How many of the sorted MARKS are at or before OFFSET. */
size_t marks_up_to(const mark_list *marks, int64_t offset);

/* Fills in the instructions of every executable section, but not what a site holds. */
void surveyor_cut_code(struct surveyor *surveyor);

#endif
