/* Values out of a report, and into words. */

#ifndef PAGE_VALUES_H
#define PAGE_VALUES_H

#include "support/text.h"

#include <jansson.h>

/* What is missing, or in an OBJECT that is NULL, reads as 0 or "". */
double number_at(const json_t *object, const char *key);
double number_in(const json_t *object, const char *part, const char *key);
const char *string_at(const json_t *object, const char *key);

/* "vault bandwidth" for the key vault_bandwidth, and "DRAM" for dram_nj. */
const char *key_words(struct arena *arena, const char *key);

const char *ratio_text(struct arena *arena, double ratio);                /* 0.98, 4.70, 15.8 */
const char *percent_text(struct arena *arena, double part, double whole); /* 31%, <1% */
const char *count_text(struct arena *arena, double count);                /* 1,200,000 */
const char *brief_text(struct arena *arena, double count);                /* 1.2M */
const char *time_text(struct arena *arena, double nanoseconds);
const char *energy_text(struct arena *arena, double nanojoules);

#endif
