/* The passes whose findings pim-opt can dump. The drivers' help lists them too. */

#ifndef OPT_PASSES_H
#define OPT_PASSES_H

#define OPT_PASSES "flow|lift|plan|cost|allocate|tuning"

#endif
