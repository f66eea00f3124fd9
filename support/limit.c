/* The limits' names and defaults. */

#include "config.h"

#include "support/limit.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VARIABLE "PIM_LIMITS"
#define SUFFIXES "KMGT" /* each is 1024 times the one before */
#define MEBI (UINT64_C(1) << 20)
#define GIBI (UINT64_C(1) << 30)
#define LARGEST (UINT64_C(1) << 50) /* so that sums of limits cannot wrap */

static struct {
    const char *name;
    uint64_t value;
} limits[LIMIT_COUNT] = {
    [LIMIT_MEMORY] = {"memory", 8 * GIBI},        [LIMIT_FILE] = {"file", GIBI},
    [LIMIT_STREAM] = {"stream", 256 * MEBI},      [LIMIT_INCLUDE_DEPTH] = {"include-depth", 200},
    [LIMIT_EXPANSION] = {"expansion", 32 * MEBI}, [LIMIT_AS_MEMORY] = {"as-memory", GIBI},
    [LIMIT_AS_SECONDS] = {"as-seconds", 20},
};

static bool read_value(const char *text, uint64_t *value)
{
    char *end = NULL;
    const uint64_t number = strtoull(text, &end, 10);
    const char *suffix = *end ? strchr(SUFFIXES, toupper((unsigned char)*end)) : NULL;
    const size_t shift = suffix ? 10 * (strlen(SUFFIXES) - strlen(suffix) + 1) : 0;
    if (!isdigit((unsigned char)*text) || end[suffix != NULL] || !number ||
        number > LARGEST >> shift)
        return false;
    *value = number << shift;
    return true;
}

static bool read_setting(struct arena *arena, const char *setting, struct diagnostics *diag)
{
    struct text names = {.arena = arena};
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        const char *rest = skip_prefix(setting, limits[i].name);
        if (rest && *rest == '=')
            return read_value(rest + 1, &limits[i].value) ||
                   diag_error(diag, VARIABLE ": %s takes a number such as 500 or 4G, not '%s'",
                              limits[i].name, rest + 1);
        text_printf(&names, "%s%s", i ? ", " : "", limits[i].name);
    }
    return diag_error(diag, VARIABLE ": '%s' is not NAME=NUMBER with one of the names %s", setting,
                      text_string(&names));
}

bool limits_read(struct arena *arena, struct diagnostics *diag)
{
    const char *at = getenv(VARIABLE);
    while (at && *(at += strspn(at, ", "))) {
        const size_t length = strcspn(at, ", ");
        if (!read_setting(arena, arena_strndup(arena, at, length), diag))
            return false;
        at += length;
    }
    return true;
}

uint64_t limit_value(enum limit limit)
{
    return limits[limit].value;
}

struct limit_advice limit_advice(enum limit limit)
{
    uint64_t value = limits[limit].value;
    const char *suffix = " " SUFFIXES;
    for (; value % 1024 == 0 && suffix[1]; suffix++)
        value /= 1024;
    struct limit_advice advice;
    snprintf(advice.text, sizeof advice.text,
             "the limit is %s=%" PRIu64 "%.*s; " VARIABLE " can raise it", limits[limit].name,
             value, *suffix != ' ', suffix);
    return advice;
}
