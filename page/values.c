/* Reading a report leniently, and printing numbers with no more digits than they deserve. */

#include "config.h"

#include "page/values.h"

#include "support/quantity.h"

#include <string.h>

double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

double number_in(const json_t *object, const char *part, const char *key)
{
    return number_at(json_object_get(object, part), key);
}

const char *string_at(const json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

const char *key_words(struct arena *arena, const char *key)
{
    char *words = arena_strndup(arena, key, strlen(key) - (has_suffix(key, "_nj") ? 3 : 0));
    for (char *at = words; (at = strchr(at, '_'));)
        *at = ' ';
    return strcmp(words, "dram") == 0 ? "DRAM" : strcmp(words, "vpus") == 0 ? "VPUs" : words;
}

const char *ratio_text(struct arena *arena, double ratio)
{
    if (ratio > 0 && ratio < 0.095)
        return arena_printf(arena, "%.2g", ratio);
    return arena_printf(arena, "%.*f", (ratio < 99.95) + (ratio < 9.995), ratio);
}

const char *percent_text(struct arena *arena, double part, double whole)
{
    const double percent = whole > 0 ? 100 * part / whole : 0;
    return percent > 0 && percent <= 0.5 ? "<1%" : arena_printf(arena, "%.0f%%", percent);
}

const char *count_text(struct arena *arena, double count)
{
    struct text text = {.arena = arena};
    for (const char *digit = arena_printf(arena, "%.0f", count); *digit; digit++)
        text_printf(&text, "%s%c", text.length && strlen(digit) % 3 == 0 ? "," : "", *digit);
    return text_string(&text);
}

const char *brief_text(struct arena *arena, double count)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    size_t power = 0;
    for (; count >= 999.5 && power + 1 < COUNT_OF(prefixes); power++)
        count /= 1000;
    return arena_printf(arena, "%.3g%s", count, prefixes[power]);
}

static const char *quantity_text(struct arena *arena, struct quantity quantity)
{
    const char *micro = skip_prefix(quantity.unit, "u");
    return arena_printf(arena, "%s %s%s", quantity.number, micro ? "µ" : "",
                        micro ? micro : quantity.unit);
}

const char *time_text(struct arena *arena, double nanoseconds)
{
    return quantity_text(arena, time_quantity(nanoseconds));
}

const char *energy_text(struct arena *arena, double nanojoules)
{
    return quantity_text(arena, energy_quantity(nanojoules));
}
