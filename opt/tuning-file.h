/* The text of a tuning file, which gives loops options of their own:

       pim-tuning 1
       loop add.c add 1 5d0e17a2 vector-size=2048 unroll=4  # a note

   A loop is named by its source file, its function, its number there, and a digest of
   its code. Names are kept as they are written, with %XX for blanks, '#' and '%'. */

#ifndef OPT_TUNING_FILE_H
#define OPT_TUNING_FILE_H

#include "support/file.h"

#define TUNING_HEADING "pim-tuning 1"
#define TUNING_LOOP "loop"
/* How --dump=tuning ends the note of a loop that was left alone. */
#define TUNING_ON_HOST "on the host"

enum { TUNING_CODE_DIGITS = 8 };

struct tuning_setting {
    const char *key, *value;
    struct place place;
};

struct tuning_entry {
    const char *unit, *function;
    uint32_t number; /* from 1 */
    const char *code;
    VECTOR(struct tuning_setting) settings;
    const char *note; /* may be empty */
    struct place place;
};

typedef VECTOR(struct tuning_entry) tuning_list;

/* FILE is normalized. What the settings mean is not checked. */
bool tuning_read(struct arena *arena, const struct file *file, tuning_list *entries,
                 struct diagnostics *diag);
void tuning_write_entry(const struct tuning_entry *entry, struct text *text);

/* NAME as one word of a line; "-" if it is NULL or empty. */
const char *tuning_word(struct arena *arena, const char *name);
bool tuning_same_loop(const struct tuning_entry *a, const struct tuning_entry *b);

#endif
