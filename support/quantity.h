/* Quantities as people read them: four significant digits, and a unit to suit. */

#ifndef SUPPORT_QUANTITY_H
#define SUPPORT_QUANTITY_H

struct quantity {
    char number[32];
    const char *unit;
};

struct quantity time_quantity(double nanoseconds);
struct quantity energy_quantity(double nanojoules);

#endif
