/* An axis: which values it spans, where its ticks are, and where a value lands. */

#ifndef PAGE_SCALE_H
#define PAGE_SCALE_H

#include "support/text.h"

enum { MOST_TICKS = 16 };

struct scale {
    bool is_logarithmic;
    double ticks[MOST_TICKS]; /* the first and the last are its ends */
    size_t tick_count;
    double from, to; /* those ends, in pixels */
};

/* Each spans its values between round numbers. A linear one starts at zero. */
struct scale linear_scale(double most, double from, double to);
struct scale logarithmic_scale(double least, double most, double from, double to);

double scale_least(const struct scale *scale);
double scale_most(const struct scale *scale);

/* A value beyond an end lands on that end. */
double scale_place(const struct scale *scale, double value);

#endif
