/* One assembly, as the files of libasm share it. Its steps, one to a file:

       input.c      read the files, and settle their syntax
       follow.c     keep the syntax, section and frame at each statement
       instance.c   parse and encode each PIM instruction
       trace.c      under macros and conditionals, ask GNU as which those are
       rewrite.c    write the source again, with issue sites for them
       hook.c       for --profile, make places where probes can go
       host.c       run GNU as
       bounds.c     keep it from expanding without end
       depend.c     put the user's names in its rule for make
       restate.c    read its messages
       suggest.c    find the mnemonic that was meant
       record.c     fill the records in, from the values that GNU as computed
       sites.c      fill the issue sites in
       report.c     put everyone's errors in the order of the source

   A source for a launched ISA shares most of them; device/steps.h has the rest. */

#ifndef LIBASM_JOB_H
#define LIBASM_JOB_H

#include "libasm/assemble.h"
#include "libasm/frame.h"
#include "libasm/object.h"
#include "libasm/source.h"
#include "support/map.h"
#include "support/process.h"

/* Labels that a rewritten source gains. Each is followed by a number. */
#define LABEL_PREFIX ".Lpim_"
#define RECORD_LABEL LABEL_PREFIX "r"           /* an instance's record */
#define SITE_LABEL LABEL_PREFIX "i"             /* an instance's site */
#define STATEMENT_LABEL_PREFIX LABEL_PREFIX "s" /* a statement of the main file */
#define HOOK_LABEL LABEL_PREFIX "h"             /* any other, each time that it is reached */

/* GNU as finds sections of one name by linear search. So where we need one for each of the
   host's, it is given names with this and a number added, which the object then loses. */
#define SECTION_SUFFIX LABEL_PREFIX

/* Starts each line that a traced source prints for us. */
#define TRACE_MARK "@pim "

/* Until record.c has run, a batch of records holds this byte and its first instance's
   number, which together just fit the smallest record. */
enum { BATCH_MARK = '@', BATCH_HEAD_BYTES = 1 + sizeof(uint32_t) };

/* The file that GNU as is told our mnemonic macros stand in. */
#define MACRO_FILE "{pim macros}"

/* The main file, which is first, or one that is included. */
struct unit {
    struct source source;
    size_t index;
    const char *copy;   /* the path of its rewritten text */
    uint32_t root_line; /* the line of the main file that first leads to it */
};

struct position {
    struct unit *unit; /* NULL if it is not known */
    const struct statement *statement;
};

/* One PIM instruction as it is assembled: a statement in a body may give many. */
struct instance {
    struct position position;
    const struct statement *use; /* the statement of the main file, outside any body, behind it */
    const char *expansion;       /* its text, if that is not what stands at POSITION */
    const struct pim_isa *isa;   /* NULL if it has an error */
    uint8_t *word;
    struct pim_insn *insn; /* kept only in a survey, or if it has expressions */
    uint32_t expressions;
    uint32_t section;      /* a number for the host's section */
    bool follows;          /* its record can be reserved with that of the instance before */
    bool adjoins;          /* it follows, and no other statement stands between their sites */
    bool is_labelled;      /* an expression names its site */
    bool adjusts_cfa;      /* the frame is found from rsp, which its site moves */
    bool dispatched;       /* it is reached through its mnemonic's macro, not replaced in place */
    uint64_t macro_number; /* then, the value of \@ in that macro */
    uint32_t symbol;       /* after record.c: its memory operand's, in the object */
    int32_t addend;        /* and the part of the constant that stays in the relocation */
    struct word *device;   /* in a device's source, this stands for ISA and INSN */
    uint32_t value_column; /* and this is where its expression is, if it has just one */
};

/* A place before a statement, on one of the times that it is reached. */
struct hook {
    struct position position;
    uint64_t macro_number; /* unless the statement is replaced in place */
    struct text text;      /* statements to insert, each ending in ';' */
};

typedef VECTOR(struct hook) hook_list;

struct message {
    uint32_t root_line, line; /* for sorting */
    size_t serial;
    struct diagnostics text;
};

struct job {
    struct arena *arena;
    const struct assemble_options *options;
    struct diagnostics *diag;
    bool surveying;
    bool names_isa;            /* a unit has a .isa directive */
    struct device_job *device; /* NULL unless the source is for a launched ISA */

    VECTOR(struct unit *) units;
    struct map units_by_path;
    size_t include_depth;
    bool needs_copy; /* GNU as cannot be given the main file itself */
    bool expands;    /* only GNU as can tell which statements are reached, and as what */
    bool has_altmacro;

    /* The assembler's state, followed statement by statement. */
    struct dialect dialect;
    struct section_pair {
        uint32_t current, previous;
    } sections;
    VECTOR(struct section_pair) section_stack;
    struct map section_numbers;
    uint32_t section_count;
    struct cfi_frame frame; /* the latest to have been opened, */
    uint32_t frame_section; /* in this section; 0 if there is none, or we have lost track of it */
    bool has_subsections;
    bool declares_stack;
    bool batch_ended;  /* an expression may no longer mean what it did at the last instance */
    bool omits_values; /* zero stands for every expression, in a run that only seeks errors */

    VECTOR(struct instance) instances;
    VECTOR(size_t) dispatches; /* the instances that are dispatched */
    struct text scratch;
    struct site_place {
        size_t section;
        uint64_t offset;
    } * site_places; /* by instance, in a survey */

    bool has_hooks;
    hook_list hooks;
    const char **insertions; /* their texts again, by statement of the main file */

    const char *prelude; /* the path of the macros that we define */
    VECTOR(struct message) messages;
    size_t error_count;
    VECTOR(struct position) silenced;
    struct map lines, suggestions; /* filled when first needed */
    bool failed;
};

struct host_run {
    const char *input;
    const char *object_path;
    bool traces;                        /* only its output matters */
    int status;                         /* afterwards, as are the rest */
    struct file output, errors, object; /* the object has no bytes if none was made */
};

/* input.c */
bool job_add_main(struct job *job, const struct file *file);
bool job_add_paths(struct job *job, const string_list *paths);
struct unit *job_included_unit(struct job *job, const struct unit *unit,
                               const struct statement *statement);
void job_choose_dialect(struct job *job, bool has_pim);

/* follow.c */
void job_start_following(struct job *job);
void job_follow(struct job *job, struct position position);
bool job_text_varies(const struct job *job, struct position position);

/* instance.c */
void job_add_instance(struct job *job, struct instance instance);
bool job_encode(const struct pim_insn *insn, uint8_t *word, struct pim_error *error);

/* trace.c */
bool job_trace(struct job *job);

/* rewrite.c */
bool job_replaces_in_place(struct position position);
/* Writes an expression of instance INDEX. True if it needs that one's SITE_LABEL. */
bool job_put_expression(struct text *text, const char *expression, size_t index);
bool job_rewrite(struct job *job, bool tracing);

/* hook.c */
bool hook_read_label(const struct job *job, const char *name, struct hook *hook);
void hooks_adopt(struct job *job, const hook_list *hooks);
void hooks_put_macros(const struct job *job, struct text *text);
void hook_put(const struct job *job, struct position position, struct text *text);
/* Has this branch arithmetic in its target? */
bool hook_counts_bytes(struct arena *arena, struct position position);
/* Replaces a branch that could not reach over probes; false for any other statement. */
bool hook_lengthen_branch(const struct job *job, struct position position, struct text *text);

/* host.c */
bool job_run_host(struct job *job, struct host_run *run);

/* bounds.c */
bool bounds_check_source(struct job *job);
void bounds_set(const struct job *job, struct process *host);
/* False, reported, if GNU as did not run to its end. */
bool bounds_check_run(struct job *job, const struct process *host, const struct host_run *run);

/* depend.c */
const char *job_dependency_file(const struct job *job); /* NULL without --MD */
bool job_rename_dependencies(struct job *job, const char *path, const char *object);

/* restate.c */
/* We have reported that statement, so what GNU as says of its line is left out. */
void job_silence_host(struct job *job, struct position position);
void job_report_host(struct job *job, const struct host_run *run);

/* suggest.c: NULL if none is near. */
const char *job_nearest_mnemonic(struct job *job, const char *word, size_t length);

/* record.c */
void job_fill_records(struct job *job, struct object *object);

/* sites.c: returns how many it filled. */
size_t job_fill_sites(struct job *job, struct object *object, const bool *holds_records);

/* report.c */
bool job_has_given_up(const struct job *job); /* there are too many errors to show more */
void job_error(struct job *job, const struct instance *instance, size_t column, const char *format,
               ...) PRINTF_LIKE(4);
/* Adds to the last error. */
void job_note(struct job *job, const struct instance *instance, size_t column, const char *text);
struct message *job_add_message(struct job *job, struct position position);
uint32_t job_root_line(struct position position);
size_t job_column_in_body(struct job *job, const struct instance *instance, size_t column);
bool job_finish(struct job *job);

/* device/choose.c: once the input has been added. */
bool job_choose_isa(struct job *job);

/* device/rewrite.c */
size_t device_word_bytes(const struct job *job);
void device_put_word(const struct job *job, size_t index, struct text *text);
void device_put_before(const struct job *job, struct position position, struct text *text);
bool device_put_replacement(const struct job *job, struct position position, struct text *text);
void device_put_trace(struct position position, struct text *text);
void device_check_directive(struct job *job, const struct instance *instance);
/* For a statement that was neither an instruction nor a macro's use. */
void device_check_name(struct job *job, const struct instance *instance, const char *expanded);
void device_check_trace(struct job *job, const struct host_run *run);

/* device/word.c: one that stays unparsed. */
struct word *device_blank_word(struct job *job);

/* device/run.c */
void device_add_instance(struct job *job, struct instance instance);
bool device_assemble(struct job *job, struct assembly *assembly);

/* assemble.c: every step after the input has been added. */
bool job_assemble(struct job *job, struct assembly *assembly, struct object *object);

#endif
