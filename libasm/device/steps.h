/* A job for a launched ISA. GNU as lays the whole file out, with a blank word
   for each instruction, and computes the operands into a section of their own.
   Its object is then made into the device's. The steps, one to a file:

       choose.c    settle the ISA, and with it what is an instruction
       rewrite.c   say what GNU as is given in place of a statement
       word.c      parse and encode each instruction
       fill.c      put the words in, with the values that GNU as computed
       convert.c   restate the relocations of data, and drop what is the host's
       hazards.c   apply the pipeline's rules
       run.c       the order of all that */

#ifndef LIBASM_DEVICE_STEPS_H
#define LIBASM_DEVICE_STEPS_H

#include "libasm/device.h"
#include "libasm/job.h"

/* For each instance, 64-bit numbers: its own address, and then its values. */
#define VALUES_SECTION ".pim.values"
/* For each directive that is reached: its address, its unit and its statement. */
#define MARKS_SECTION ".pim.marks"

/* A register's number that is written as "(expression)". */
struct computed_number {
    size_t name_start, start, end; /* in the text: the register's name, and the parentheses */
};

struct word {
    struct device_instruction instruction;
    VECTOR(struct computed_number) numbers;
    string_list values; /* for GNU as to compute: NUMBERS, and then the operands' expressions */
    bool is_parsed, is_placed;
};

/* What GNU as made of an expression. */
struct value {
    const struct device_symbol *symbol; /* NULL if it is a constant */
    int64_t number;                     /* the constant, or the addend */
};

struct device_job {
    struct device_program program;
    bool marks_data;  /* this run writes MARKS_SECTION */
    bool has_foreign; /* a statement was no instruction, so the layout means little */
};

/* word.c */
void word_parse(struct job *job, struct instance *instance);
void word_set_numbers(struct job *job, struct instance *instance, const struct value *values);

/* fill.c. The first calls VISIT with each instance's values, after placing its word. */
typedef void value_visitor(struct job *job, struct instance *instance, const struct value *values);
bool fill_each(struct job *job, value_visitor *visit);
void fill_word(struct job *job, struct instance *instance, const struct value *values);
const struct device_section *fill_find_section(const struct device_object *object,
                                               const char *name);
struct value fill_value_at(const struct device_object *object, const struct device_section *section,
                           uint64_t offset);

/* convert.c */
bool convert_is_possible(const struct job *job);
void convert_explain(struct job *job);
void convert_data(struct job *job);
void convert_finish(struct job *job);

/* hazards.c */
void hazards_report(struct job *job);

#endif
