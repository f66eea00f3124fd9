/* What pim-sim's two kinds of JSON file share. */

#ifndef SIM_JSON_H
#define SIM_JSON_H

#include "support/diag.h"

#include <jansson.h>

/* A symbol may hold any bytes, but JSON holds only UTF-8. */
json_t *json_name(const char *name, struct arena *arena);

/* Writes ROOT, which is NULL if memory ran out, and releases it. FLAGS are jansson's. */
bool json_write(json_t *root, size_t flags, const char *path, struct diagnostics *diag);

#endif
