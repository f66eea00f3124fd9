/* Round numbers are 1, 2 and 5 times a power of ten. They are numbered, with 1 as number 0. */

#include "config.h"

#include "page/scale.h"

#include <math.h>

enum { ROUNDS_PER_DECADE = 3, LINEAR_STEPS = 6, FINE_TICKS = 12, FARTHEST_ROUND = 90 };

static double round_number(int number)
{
    static const double digits[ROUNDS_PER_DECADE] = {1, 2, 5};
    const int digit = (number % ROUNDS_PER_DECADE + ROUNDS_PER_DECADE) % ROUNDS_PER_DECADE;
    const int decade = (number - digit) / ROUNDS_PER_DECADE;
    return digits[digit] * pow(10, decade);
}

static int round_above(double value)
{
    int number = -FARTHEST_ROUND;
    while (number < FARTHEST_ROUND && round_number(number) < value)
        number++;
    return number;
}

struct scale linear_scale(double most, double from, double to)
{
    most = most > 0 ? most : 1;
    const double step = round_number(round_above(most / LINEAR_STEPS));
    struct scale scale = {.tick_count = 1, .from = from, .to = to};
    for (; scale.tick_count < MOST_TICKS && scale_most(&scale) < most; scale.tick_count++)
        scale.ticks[scale.tick_count] = step * (double)scale.tick_count;
    return scale;
}

struct scale logarithmic_scale(double least, double most, double from, double to)
{
    int first = round_above(least), step = 1;
    first -= round_number(first) > least;
    const int last = round_above(most) > first ? round_above(most) : first + 1;
    if (last - first > FINE_TICKS) {
        step = ROUNDS_PER_DECADE * (1 + (last - first) / (ROUNDS_PER_DECADE * FINE_TICKS));
        first -= (first % step + step) % step;
    }
    struct scale scale = {.is_logarithmic = true, .from = from, .to = to};
    for (int number = first; number < last + step; number += step)
        scale.ticks[scale.tick_count++] = round_number(number);
    return scale;
}

double scale_least(const struct scale *scale)
{
    return scale->ticks[0];
}

double scale_most(const struct scale *scale)
{
    return scale->ticks[scale->tick_count - 1];
}

double scale_place(const struct scale *scale, double value)
{
    const double least = scale_least(scale), most = scale_most(scale);
    value = fmin(fmax(value, least), most);
    const double part =
        scale->is_logarithmic ? log(value / least) / log(most / least) : value / most;
    return scale->from + part * (scale->to - scale->from);
}
