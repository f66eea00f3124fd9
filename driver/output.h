/* What every mode of pim-compare writes alike. */

#ifndef DRIVER_OUTPUT_H
#define DRIVER_OUTPUT_H

#include "driver/comparison.h"
#include "driver/request.h"

/* Prints text for people: on standard error, if standard output is taken by a file. */
void output_show(const struct request *request, const struct text *text);

/* Releases JSON. */
void output_json(struct request *request, json_t *json);
bool output_text(struct request *request, const char *path, const char *text);

/* A JSON string of any bytes: if they are not UTF-8, those beyond ASCII become '?'. */
json_t *output_string(struct arena *arena, const char *text);

const char *output_title(struct request *request);

/* The caller releases it. It has the listing of hot loops only if a page needs that. */
json_t *output_comparison_json(struct request *request, const struct comparison *comparison);

/* Its warnings, its table and the files that were asked for. MORE, which may be NULL, has
   further keys for the JSON, and is released. Returns the exit status. */
int output_comparison(struct request *request, const struct comparison *comparison, json_t *more);

#endif
