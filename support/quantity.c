/* Chooses a quantity's unit. */

#include "config.h"

#include "support/quantity.h"

#include <stdio.h>

/* UNITS rise by thousands, and end with NULL. */
static struct quantity scaled(double value, const char *const *units)
{
    for (; value >= 999.95 && units[1]; units++)
        value /= 1000;
    const int decimals = value == 0 ? 0 : 1 + (value < 99.995) + (value < 9.9995);
    struct quantity quantity = {.unit = *units};
    snprintf(quantity.number, sizeof quantity.number, "%.*f", decimals, value);
    return quantity;
}

struct quantity time_quantity(double nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s", NULL};
    return scaled(nanoseconds, units);
}

struct quantity energy_quantity(double nanojoules)
{
    static const char *const units[] = {"nJ", "uJ", "mJ", "J", NULL};
    return scaled(nanojoules, units);
}
