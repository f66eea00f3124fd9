/* Strings and files for jansson. */

#include "config.h"

#include "sim/json.h"

#include "support/file.h"

#include <float.h>
#include <stdlib.h>

json_t *json_name(const char *name, struct arena *arena)
{
    json_t *string = json_string(name);
    if (string)
        return string;
    struct text escaped = {.arena = arena};
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++)
        text_printf(&escaped, *byte < 0x80 ? "%c" : "\\x%02x", *byte);
    return json_string(text_string(&escaped));
}

bool json_write(json_t *root, size_t flags, const char *path, struct diagnostics *diag)
{
    /* With more digits, 53.6 would print as 53.600000000000001. */
    char *dump = root ? json_dumps(root, flags | JSON_REAL_PRECISION(DBL_DIG)) : NULL;
    json_decref(root);
    if (!dump)
        return diag_error(diag, "out of memory for '%s'", path);
    struct text text = {.arena = diag->text.arena};
    text_printf(&text, "%s\n", dump);
    free(dump);
    return file_write(path, text.bytes, text.length, diag);
}
